//! Types, arguments and attributes against the provider's schemas.

use unclick_model::rules::{self, FROM_STATE, Rules, TypeRules, USERS};
use unclick_model::{Attribute, Block, Pattern, Type, glob_matches};
use unclick_plugin::Provider;

use super::{Lint, PARENT, label_arguments, link_targets};
use crate::query::Template;
use crate::{Lookup, Section, Settings};

impl<S: Section> Lint<'_, S> {
    /// Returns the type of the resource's state, if the provider has the resource.
    pub(super) fn arguments(&mut self, provider: &Provider) -> Option<Type> {
        let (entry, rules) = (self.entry, self.rules());
        let schema = provider.schema(&entry.ty).map_err(|error| self.fault("type", error)).ok()?;
        let identity = provider.identity_schema(&entry.ty).ok().flatten().unwrap_or_default();
        for name in entry.identity.keys().filter(|name| !identity.attributes.contains_key(*name)) {
            self.fault("identity", format!("the provider's has no {name}"));
        }
        let (block, state) = (&schema.block, schema.block.ty());

        entry.settings.iter().for_each(|settings| self.settings_arguments(settings, block));
        self.cloud.schema(self, block);
        for lookup in entry.skip.iter().filter_map(|skip| skip.lookup.as_ref()) {
            self.skip_lookup(lookup, provider);
        }
        rules.lookup.iter().for_each(|lookup| self.code_lookup(lookup, &state, provider));
        rules.outputs.iter().for_each(|name| self.attribute("code.outputs", &entry.ty, &state, name));
        for path in rules.links.keys() {
            self.require(reaches_into(block, path), "code.links", format!("there is no argument {path}"));
        }
        for name in rules.identifiers.iter().chain(&rules.provides).chain(&rules.beside) {
            self.attribute("code", &entry.ty, &state, name);
        }
        for path in &rules.elements {
            let is_there = path.split_once('.').is_some_and(|(set, name)| {
                matches!(block.attributes.get(set).map(|attribute| &attribute.ty), Some(Type::Set(inner)) if has_scalar(inner, name))
            });
            self.require(is_there, "code.identifiers", format!("{path} is no attribute of a set's elements"));
        }
        for name in rules.waits.iter().flat_map(|wait| wait.condition.keys()) {
            self.argument("code.waits", block, &name.as_str().into());
        }
        for name in label_arguments(rules).filter_map(|name| name.strip_prefix(FROM_STATE)) {
            self.attribute("code.label", &entry.ty, &state, name);
        }
        self.link_attributes(provider);
        self.names_and_order(provider);
        Some(state)
    }

    fn settings_arguments(&mut self, settings: &Settings, block: &Block) {
        let lists = [
            ("omit", &settings.omit),
            ("keep", &settings.keep),
            ("masked", &settings.masked),
            ("encoding", &settings.verbatim),
            ("encoding", &settings.sparse_json),
            ("encoding", &settings.base64),
            ("secret", &settings.secret),
            ("secret", &settings.public),
        ];
        for (field, paths) in lists {
            for path in paths {
                self.argument(field, block, path);
            }
        }
        for path in &settings.unreadable {
            let (ty, names) = (block.ty(), path.names());
            let is_key = types_at(&ty, &names[..names.len() - 1]).iter().any(|ty| matches!(ty, Type::Map(_)));
            if !is_key {
                self.argument("unreadable", block, path);
            }
        }
        for (field, values) in [("defaults", &settings.defaults), ("supply", &settings.supply)] {
            for (path, value) in values {
                self.valued_argument(field, block, path, value);
            }
        }
        settings
            .misread
            .iter()
            .for_each(|(name, value)| self.valued_argument("misread", block, &name.as_str().into(), value));
        settings.misread.keys().for_each(|name| self.own_argument("misread", block, name));
        settings.download.iter().for_each(|download| self.argument("download", block, &download.argument));
        let moved = settings.moved.iter().flat_map(|moved| &moved.arguments).map(|name| ("moved", name));
        for (field, name) in moved.chain(settings.to_change.keys().map(|name| ("to_change", name))) {
            // Ignoring a computed attribute keeps it from turning unknown. The usual step to change it would be wrong.
            let may_be_other = name.contains('.') || settings.moved.is_some() && settings.to_change.contains_key(name);
            let exists = is_own_argument(block, name) || may_be_other && has_scalar(&block.ty(), name);
            self.require(exists, field, format!("there is no argument {name}"));
        }
        settings.recorded.keys().for_each(|name| self.own_argument("recorded", block, name));
        settings.resent_with.iter().for_each(|name| self.own_argument("resent_with", block, name));
        settings.comment.keys().for_each(|name| self.own_argument("comment", block, name));
        for path in settings.elsewhere.keys() {
            self.argument("omit", block, path);
            let is_cleared = attribute_at(block, path.names()).is_some_and(|attribute| !attribute.computed);
            let fault = format!("{path} is not computed, so leaving it out would clear it");
            self.require(!is_cleared, "omit", fault);
        }
    }

    fn argument(&mut self, field: &str, block: &Block, path: &Pattern) {
        let exists = !types_at(&block.ty(), path.names()).is_empty();
        self.require(exists, field, format!("there is no argument {path}"));
    }

    pub(super) fn own_argument(&mut self, field: &str, block: &Block, name: &str) {
        self.require(is_own_argument(block, name), field, format!("there is no argument {name}"));
    }

    /// A map that is given for a block names the block's own arguments.
    fn valued_argument(&mut self, field: &str, block: &Block, path: &Pattern, value: &Template) {
        self.argument(field, block, path);
        let is_block = types_at(&block.ty(), path.names()).iter().any(|ty| matches!(element(ty), Type::Object(_)));
        if let (Template::Map(members), true) = (value, is_block) {
            for (name, member) in members {
                self.valued_argument(field, block, &format!("{path}.{name}").into(), member);
            }
        }
    }

    /// Something that a reference can stand for.
    fn attribute(&mut self, field: &str, owner: &str, state: &Type, dotted: &str) {
        self.require(has_scalar(state, dotted), field, format!("{owner} has no single value {dotted}"));
    }

    fn skip_lookup(&mut self, lookup: &Lookup, provider: &Provider) {
        const FIELD: &str = "skip.lookup";
        let schema = match provider.data_source_schema(&lookup.data) {
            Ok(schema) => schema,
            Err(error) => return self.fault(FIELD, error),
        };
        let block = &schema.block;
        for (name, value) in &lookup.arguments {
            self.own_argument(FIELD, block, name);
            self.valued_argument(FIELD, block, &name.as_str().into(), value);
        }
        self.required_arguments(FIELD, &lookup.data, block, |name| lookup.arguments.contains_key(name));
        lookup.gives.keys().for_each(|name| self.attribute(FIELD, &lookup.data, &block.ty(), name));
    }

    /// The data source has the resource's name, and stands in for it.
    fn code_lookup(&mut self, lookup: &rules::Lookup, state: &Type, provider: &Provider) {
        const FIELD: &str = "code.lookup";
        let (ty, data) = (&self.entry.ty, format!("data.{}", self.entry.ty));
        let schema = match provider.data_source_schema(ty) {
            Ok(schema) => schema,
            Err(error) => return self.fault(FIELD, error),
        };
        let (block, found) = (&schema.block, schema.block.ty());
        let argument = |dotted: &'_ str| dotted.split('.').next().unwrap_or_default().to_owned();
        for (name, attribute) in &lookup.by {
            let is_taken = is_own_argument(block, &argument(name)) && has_scalar(&found, name);
            self.require(is_taken, FIELD, format!("{data} takes no {name}"));
            self.attribute(FIELD, ty, state, attribute);
        }
        self.required_arguments(FIELD, &data, block, |name| lookup.by.keys().any(|key| argument(key) == name));
        for name in &lookup.gives {
            self.attribute(FIELD, &data, &found, name);
            self.attribute(FIELD, ty, state, name);
        }
    }

    fn required_arguments(&mut self, field: &str, owner: &str, block: &Block, is_given: impl Fn(&str) -> bool) {
        for (name, _) in block.attributes.iter().filter(|(_, attribute)| attribute.required) {
            self.require(is_given(name), field, format!("{owner} requires {name}"));
        }
    }

    fn link_attributes(&mut self, provider: &Provider) {
        for (ty, name) in link_targets(self.rules()).into_iter().filter_map(|target| target.split_once('.')) {
            let types = if ty == PARENT { self.entry.parent.to_vec() } else { vec![ty.to_owned()] };
            // An unknown type is another check's fault.
            for (ty, schema) in types.iter().filter_map(|ty| Some((ty, provider.schema(ty).ok()?))) {
                self.attribute("code.links", ty, &schema.block.ty(), name);
            }
        }
    }

    /// Entries of one file can share these lists through a YAML anchor, and then a name need only fit one of them.
    fn names_and_order(&mut self, provider: &Provider) {
        let (catalog, entry, rules) = (self.catalog, self.entry, self.rules());
        let fits_a_sharer = |list: fn(&TypeRules) -> &Vec<String>, fits: &dyn Fn(&Block) -> bool| {
            let neighbours = catalog.entries.values().filter(|other| other.service == entry.service);
            let sharers = neighbours.filter(|other| list(&catalog.rules().types[&other.ty]) == list(rules));
            sharers.filter_map(|other| provider.schema(&other.ty).ok()).any(|schema| fits(&schema.block))
        };
        for name in &rules.first {
            let exists = fits_a_sharer(|rules| &rules.first, &|block| is_own_argument(block, name));
            self.require(exists, "code.first", format!("there is no argument {name}"));
        }
        let is_argument = |name: &str| name != PARENT && !name.starts_with(FROM_STATE) && !name.starts_with(USERS);
        for name in label_arguments(rules).filter(|name| is_argument(name)) {
            let exists = fits_a_sharer(|rules| &rules.label, &|block| reaches_into(block, &name.into()));
            self.require(exists, "code.label", format!("there is no argument {name}"));
        }
    }
}

pub(super) fn missing_ambient_sources(rules: &Rules, provider: &Provider) -> Vec<String> {
    let missing = rules.ambient.iter().filter(|ambient| {
        !provider.data_source_schema(&ambient.data).is_ok_and(|found| has_scalar(&found.block.ty(), &ambient.attribute))
    });
    missing
        .map(|ambient| format!("general.yaml: ambient: there is no {}.{}", ambient.data, ambient.attribute))
        .collect()
}

fn element(ty: &Type) -> &Type {
    if let Type::List(inner) | Type::Set(inner) = ty { inner } else { ty }
}

/// The types at a path of names, which may hold `*`.
fn types_at<'t>(ty: &'t Type, names: &[String]) -> Vec<&'t Type> {
    match (names.split_first(), element(ty)) {
        (None, _) => vec![ty],
        (Some((glob, rest)), within) if glob == Pattern::ANY_DEPTH => {
            let members = if let Type::Object(members) = within { members.values().collect() } else { Vec::new() };
            let (here, mut deeper) = (types_at(ty, rest), members.into_iter().map(|member| types_at(member, names)));
            if here.is_empty() { deeper.find(|found| !found.is_empty()).unwrap_or_default() } else { here }
        }
        (Some((glob, rest)), Type::Object(members)) => {
            let matching = members.iter().filter(|(name, _)| glob_matches(glob, name));
            matching.flat_map(|(_, member)| types_at(member, rest)).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a path leads to an argument, or through one into a map or a JSON string, whose keys no schema has.
fn reaches_into(block: &Block, path: &Pattern) -> bool {
    let (ty, names) = (block.ty(), path.names());
    let is_open = |ty: &&Type| matches!(element(ty), Type::Map(_) | Type::String | Type::Dynamic);
    let exists = !types_at(&ty, names).is_empty()
        || (1..names.len()).any(|known| types_at(&ty, &names[..known]).iter().any(is_open));
    exists && attribute_at(block, names).is_none_or(Attribute::is_settable)
}

pub(super) fn is_own_argument(block: &Block, name: &str) -> bool {
    block.blocks.contains_key(name) || block.attributes.get(name).is_some_and(Attribute::is_settable)
}

/// The attribute that a path ends at or passes through.
fn attribute_at<'b>(block: &'b Block, names: &[String]) -> Option<&'b Attribute> {
    let (name, rest) = names.split_first()?;
    block.attributes.get(name).or_else(|| attribute_at(&block.blocks.get(name)?.block, rest))
}

/// Whether Terraform could follow a reference such as `nodes.0.address` to one value. A set has no indexes.
fn has_scalar(ty: &Type, dotted: &str) -> bool {
    let end = dotted.split('.').try_fold(ty, |ty, name| match ty {
        Type::Object(members) => members.get(name),
        Type::Map(value) => Some(value.as_ref()),
        Type::List(element) => name.parse::<usize>().is_ok().then_some(element.as_ref()),
        _ => None,
    });
    matches!(end, Some(Type::String | Type::Number | Type::Bool))
}
