//! The CloudFormation half of an entry against the registry's schemas and the API models.

use unclick_catalog::lint::{PARENT, StaticType, label_arguments, link_targets};
use unclick_cloudformation::{Schema, Shape};
use unclick_model::rules::{FROM_STATE, TypeRules, USERS};
use unclick_model::{Format, Pattern, glob_matches};

use super::{Lint, NO_CLOUDFORMATION};
use crate::catalog::{Catalog, Properties};

pub(super) fn cloudformation(lint: &mut Lint, catalog: &Catalog, item: StaticType) {
    let cloudformation = &lint.entry.cloudformation;
    cloudformation
        .physical_ids
        .iter()
        .chain(&cloudformation.reference)
        .for_each(|id| lint.text("cloudformation.ref", id, &item));
    let subject = lint.with_details("cloudformation.details", &cloudformation.details, item);
    cloudformation.attributes.values().for_each(|value| lint.text("cloudformation.attributes", value, &subject));
    cloudformation.identifier.values().for_each(|value| lint.text("cloudformation.identity", value, &subject));
    cloudformation.facts.values().for_each(|query| drop(lint.query("cloudformation.facts", query, &subject)));
    cloudformation.settings.iter().for_each(|settings| property_queries(lint, settings, &subject));
    if cloudformation.settings.iter().any(|settings| settings.lacks.is_some() && settings.when.is_none()) {
        return;
    }
    if cloudformation.ty.is_empty() {
        return lint.fault("cloudformation", NO_CLOUDFORMATION);
    }
    let Some(schema) = Schema::of(&cloudformation.ty) else {
        return lint.fault("cloudformation.type", format!("there is no type {:?}", cloudformation.ty));
    };
    let mut reply = subject;
    for name in cloudformation.takes.iter().chain(&cloudformation.lift) {
        lint.require(reply.member(name).is_some(), "cloudformation.lift", format!("there is no member {name}"));
        reply = StaticType::Either(reply.member(name).into_iter().chain([reply]).collect());
    }
    cloudformation.settings.iter().for_each(|settings| property_paths(lint, settings, schema, &reply));
    let rules = &catalog.rules_for(Format::CloudFormation).types[&lint.entry.ty];
    property_links(lint, rules, schema);
    if cloudformation.inline {
        let is_parents =
            |ty| lint.catalog.entries.get(ty).is_some_and(|parent| parent.cloudformation.ty == cloudformation.ty);
        let fits = lint.entry.part && lint.entry.parent.iter().all(is_parents);
        lint.require(fits, "cloudformation.in_parent", "it is no part of a resource of that type");
    } else {
        identity(lint, rules, schema);
    }
}

fn property_queries(lint: &mut Lint, settings: &Properties, subject: &StaticType) {
    const FIELD: &str = "cloudformation";
    settings.when.iter().chain(settings.set.values()).for_each(|query| drop(lint.query(FIELD, query, subject)));
    settings.defaults.values().for_each(|value| lint.template(FIELD, value, subject));
    settings.note.iter().chain(&settings.lacks).for_each(|text| lint.text(FIELD, text, subject));
    settings.download.iter().for_each(|download| drop(lint.fetch(FIELD, &download.url, subject)));
}

fn property_paths(lint: &mut Lint, settings: &Properties, schema: Schema, reply: &StaticType) {
    const FIELD: &str = "cloudformation";
    if let Some(ty) = &settings.ty {
        lint.require(Schema::of(ty).is_some(), FIELD, format!("there is no type {ty:?}"));
    }
    let under = lint.entry.cloudformation.under.as_ref().map_or(&[][..], Pattern::names);
    for from in settings.rename.keys() {
        let exists = is_member(reply, from.names());
        lint.require(exists, "cloudformation.rename", format!("there is no member {from}"));
    }
    for to in settings.rename.values() {
        let is_moved_on = settings.rename.keys().any(|from| from != to && to.names().starts_with(from.names()));
        let path: Vec<String> = under.iter().chain(to.names()).filter(|name| *name != "Items").cloned().collect();
        let exists = is_moved_on || is_property(schema.properties(), &path);
        lint.require(exists, "cloudformation.rename", format!("there is no property {to}"));
    }
    let Properties { keep, unreadable, base64, decoded, secret, .. } = settings;
    let written = [keep, unreadable, base64, decoded, secret].into_iter().flatten();
    for path in written.chain(settings.set.keys()).chain(settings.download.iter().map(|download| &download.argument)) {
        property(lint, FIELD, schema, path.names());
    }
    for path in settings.ignore.iter().chain(&settings.off).chain(settings.defaults.keys()) {
        let in_reply = path.names().strip_prefix(under).is_some_and(|names| is_member(reply, names));
        let exists = in_reply || is_renamed(path, settings, reply) || is_property(schema.properties(), path.names());
        lint.require(exists, FIELD, format!("{path} is neither a property nor a member"));
    }
}

fn property(lint: &mut Lint, field: &str, schema: Schema, path: &[String]) {
    lint.require(is_property(schema.properties(), path), field, format!("there is no property {}", path.join(".")));
}

fn property_links(lint: &mut Lint, rules: &TypeRules, schema: Schema) {
    const FIELD: &str = "cloudformation.code";
    rules.links.keys().for_each(|path| property(lint, FIELD, schema, path.names()));
    for (ty, attribute) in link_targets(rules).into_iter().filter_map(|target| target.split_once('.')) {
        let types = if ty == PARENT { lint.entry.parent.to_vec() } else { vec![ty.to_owned()] };
        let gives = |ty| {
            let entry = lint.catalog.entries.get(ty);
            entry.is_some_and(|entry| attribute == "id" || entry.cloudformation.attributes.contains_key(attribute))
        };
        lint.require(types.iter().all(gives), FIELD, format!("{ty} has no attribute {attribute}"));
    }
}

/// `user` says what needs the fact.
fn fact(lint: &mut Lint, user: &str, name: &str) {
    lint.require(lint.entry.cloudformation.facts.contains_key(name), "cloudformation.facts", format!("{user} {name}"));
}

/// How it is named, referred to and imported.
fn identity(lint: &mut Lint, rules: &TypeRules, schema: Schema) {
    let cloudformation = &lint.entry.cloudformation;
    for name in label_arguments(rules).filter_map(|name| name.strip_prefix(FROM_STATE)) {
        fact(lint, "a label takes", name);
    }
    let is_of_property = |name: &&str| !["tags.", FROM_STATE].iter().any(|start| name.starts_with(start));
    let labels = label_arguments(rules)
        .filter(|name| !name.starts_with(USERS))
        .filter(|name| ![PARENT, "_name"].contains(name))
        .filter(is_of_property);
    let named = cloudformation
        .name
        .iter()
        .chain(&cloudformation.code.first)
        .chain(&cloudformation.code.mentions)
        .map(String::as_str);
    let others = cloudformation.settings.iter().filter_map(|settings| Schema::of(settings.ty.as_ref()?));
    let schemas: Vec<Schema> = others.chain([schema]).collect();
    for name in labels.chain(named).chain(cloudformation.attributes.keys().map(String::as_str)) {
        let exists = schemas.iter().any(|schema| is_property(schema.properties(), Pattern::from(name).names()));
        lint.require(exists, "cloudformation.code", format!("there is no property {name}"));
    }
    for name in cloudformation.code.provides.iter().chain(&cloudformation.code.beside) {
        lint.require(
            cloudformation.attributes.contains_key(name),
            "cloudformation.code",
            format!("{name} is no attribute"),
        );
    }
    for name in rules.waits.iter().flat_map(|wait| wait.condition.keys()) {
        fact(lint, "a wait tests", name);
    }
    let keys: Vec<&str> = schema.identifier().collect();
    for key in keys.iter().filter(|key| keys.len() > 1 && schema.is_read_only(&[key])) {
        let is_given = cloudformation.identifier.contains_key(*key) || cloudformation.attributes.contains_key(*key);
        lint.require(is_given, "cloudformation.identity", format!("an import needs {key}"));
    }
    for key in cloudformation.identifier.keys() {
        lint.require(keys.contains(&key.as_str()), "cloudformation.identity", format!("an import takes no {key}"));
    }
}

fn is_property(shape: Shape, path: &[String]) -> bool {
    // A schema may hold itself, so the names after `**` are not looked up.
    let Some((first, rest)) = path.split_first().filter(|(first, _)| *first != Pattern::ANY_DEPTH) else { return true };
    let shape = shape.element().unwrap_or(shape);
    let members = shape.members();
    // An open map, or a list of pairs, has any name.
    let is_open = members.is_empty() && shape.takes("object") || shape.property("Value").is_some();
    let is_named = |name: &str| name.eq_ignore_ascii_case(first) || glob_matches(first, name);
    is_open || members.into_iter().any(|(name, inner)| is_named(name) && is_property(inner, rest))
}

/// A name with a wildcard cannot be looked up in a model.
pub(super) fn is_member(static_type: &StaticType, path: &[String]) -> bool {
    path.split_first().is_none_or(|(first, rest)| {
        first.contains('*') || static_type.as_list().member(first).is_some_and(|inner| is_member(&inner, rest))
    })
}

/// Whether `path` leads to a member of something that a rename has moved.
fn is_renamed(path: &Pattern, settings: &Properties, reply: &StaticType) -> bool {
    settings.rename.iter().any(|(from, to)| {
        path.names().strip_prefix(to.names()).is_some_and(|rest| is_member(reply, &[from.names(), rest].concat()))
    })
}
