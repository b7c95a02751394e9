//! An entry's `cloudformation` section: its short forms, and what the registry's schemas say of it.

use std::sync::LazyLock;

use super::models::Schema;
use super::models::written::{Map, Spelling, Tree, items, visit};
use super::{Ancestor, Item, flat};

const SPELLING: Spelling = Spelling {
    prefix: "cloudformation.",
    settings: "cannot_write defaults download encoding if_built implied keep note off omit pairs rename secret set \
        unreadable",
    lists: "cases details",
    fetches: "cases.download details",
    retired: &[
        ("only", "only_for"),
        ("inline", "in_parent"),
        ("under", "as"),
        ("identifier", "identity"),
        ("physical_ids", "known_as"),
        ("settings", "cases"),
        ("ignore cases.ignore", "omit"),
        ("lacks cases.lacks", "cannot_write"),
        ("base64 decoded", "encoding"),
        ("details.if", "when"),
        ("details.in", "region"),
    ],
    merged: &[
        ("cases.encoding", "base64", "base64"),
        ("cases.encoding", "decoded", "decoded"),
        ("cases.only_for", "drift", "drift_only"),
        ("code.identifiers", "provided", "provides"),
        ("code.identifiers", "shared", "beside"),
    ],
};

/// The section, while it is out of its entry.
pub(super) struct Section {
    pub keys: Map,
    /// None if it is written within its parent, or not at all.
    schema: Option<Schema>,
}

impl Section {
    /// Takes it out of an entry that is respelt, and finds its type.
    pub fn take(ty: &str, entry: &mut Map, service: Option<&str>) -> Result<Self, String> {
        let written = entry.shift_remove("cloudformation").map_or(Some(Map::new()), Tree::into_map);
        let mut keys = written.ok_or("cloudformation: it is no map")?;
        let has_type = !keys.contains_key("in_parent") && !keys.contains_key("cannot_write");
        SPELLING.respell(&mut keys, service)?;
        keys.extend(entry.shift_remove("cloudformation_only").map(|only| ("only".into(), only)));
        let listing = entry.get("list").and_then(|list| list.text_at("call")?.split(':').next());
        if has_type && let Some(namesake) = namesake(ty, listing.or(service).unwrap_or_default()) {
            keys.entry("type".into()).or_insert(namesake.into());
        }
        let schema = keys.get("type").and_then(Tree::text).and_then(Schema::of);
        Ok(Self { keys, schema })
    }

    /// A template for the member that is the schema's only identifier.
    pub fn primary_identifier(&self, item: &Item) -> Option<String> {
        only(self.schema?.identifier()).and_then(|key| item.template(key))
    }

    /// Fills it in, and puts it into the entry.
    pub fn put_back(mut self, entry: &mut Map, item: &Item, ancestors: &[Ancestor]) -> Result<(), String> {
        if let Some(Tree::List(names)) = self.keys.get("attributes") {
            let attribute = |name: &Tree| Some((name.text()?.to_owned(), item.template(name.text()?)?.into()));
            let attributes = names.iter().map(attribute).collect::<Option<_>>();
            let attributes = attributes.ok_or("cloudformation.attributes: one of them is no member of the item")?;
            self.keys.insert("attributes".into(), Tree::Map(attributes));
        }
        if let Some(schema) = self.schema {
            self.identify(schema, entry.get("id").and_then(Tree::text).unwrap_or_default(), item);
            if let Some(Tree::Map(links)) = entry.get("code").and_then(|code| code.at("links"))
                && let Tree::Map(code) = self.keys.entry("code".into()).or_insert(Tree::Map(Map::new()))
            {
                let links = links.iter().filter_map(|(path, to)| Some((property(schema, path)?, by_ref(to.clone()))));
                code.entry("links".into()).or_insert(Tree::Map(links.collect()));
            }
        }
        self.place_in_parent(ancestors).map_err(|fault| format!("cloudformation.in_parent: {fault}"))?;
        entry.insert("cloudformation".into(), Tree::Map(self.keys));
        visit(entry, "managed.members", &mut |members| {
            if let Tree::Text(argument) = members {
                let property = argument.split('_').map(capitalised).collect::<String>().into();
                *members = Tree::Map([("argument".into(), members.clone()), ("property".into(), property)].into());
            }
        });
        Ok(())
    }

    /// Fills in `name`, `ref` and `identity`.
    fn identify(&mut self, schema: Schema, id: &str, item: &Item) {
        if let Some(name) = self.keys.get("type").and_then(Tree::text).and_then(name_property) {
            self.keys.entry("name".into()).or_insert(name.into());
        }
        let is_compound = schema.identifier().count() > 1;
        let own_keys = || schema.identifier().filter(|key| !is_compound || schema.is_read_only(&[key]));
        if let Some(own) = only(own_keys()).and_then(|key| item.template(key)).filter(|own| own != id) {
            self.keys.entry("ref".into()).or_insert(own.into());
        }
        let reference = self.keys.get("ref").and_then(Tree::text).unwrap_or(id);
        let is_attribute = |key: &&str| self.keys.get("attributes").and_then(|all| all.at(key)).is_some();
        let lacking = own_keys().filter(|key| is_compound && !is_attribute(key));
        let identity = lacking.map(|key| (key.into(), reference.into())).collect();
        self.keys.entry("identity".into()).or_insert(Tree::Map(identity));
    }

    fn place_in_parent(&mut self, ancestors: &[Ancestor]) -> Result<(), &'static str> {
        match self.keys.shift_remove("in_parent") {
            None | Some(Tree::Flag(false)) => return Ok(()),
            Some(_) if self.keys.contains_key("type") || self.keys.contains_key("as") => {
                return Err("it takes the place of `type` and `as`");
            }
            Some(Tree::Flag(true)) => {}
            Some(property @ Tree::Text(_)) => self.keys.extend([("as".into(), property)]),
            Some(_) => return Err("it is neither `true` nor a property"),
        }
        let ty = ancestors.iter().find_map(|above| above.entry.text_at("cloudformation.type"));
        let ty = ty.ok_or("it needs one parent that has a CloudFormation type")?;
        self.keys.extend([("type".into(), ty.into()), ("inline".into(), Tree::Flag(true))]);
        Ok(())
    }
}

/// The property that names a resource by its schema: `QueueName` or else `Name` for a `Queue`, if it can be set.
pub fn name_property(ty: &str) -> Option<&'static str> {
    let (schema, noun) = (Schema::of(ty)?, ty.rsplit("::").next()?);
    let (name, _) = [&format!("{noun}Name"), "Name"].into_iter().find_map(|name| schema.properties().property(name))?;
    (!schema.is_read_only(&[name])).then_some(name)
}

/// The longest type whose last part ends the Terraform type's name, and whose service is this one or starts that name.
fn namesake(ty: &str, service: &str) -> Option<&'static str> {
    static TYPES: LazyLock<Vec<(&str, Vec<String>)>> =
        LazyLock::new(|| Schema::types().map(|ty| (ty, ty.split("::").map(flat).collect())).collect());
    let (ty, service) = (flat(ty), flat(service));
    let fitting = TYPES.iter().filter(|(_, parts)| {
        matches!(&parts[..], [owner, of, noun]
            if ty.ends_with(noun) && (*of == service || ty.starts_with(&format!("{owner}{of}"))))
    });
    fitting.max_by_key(|(name, parts)| (parts.concat() == ty, name.len())).map(|(name, _)| *name)
}

/// The property that has the same path as an argument.
fn property(schema: Schema, argument: &str) -> Option<String> {
    let (mut shape, mut path) = (schema.properties(), Vec::new());
    for step in argument.split('.') {
        let (name, inner) = shape.element().unwrap_or(shape).property(&step.replace('_', ""))?;
        path.push(name);
        shape = inner;
    }
    Some(path.join("."))
}

/// The same links, to what `Ref` returns.
fn by_ref(mut links: Tree) -> Tree {
    let to_id = |target: &str| target.split_once('.').map_or(target.to_owned(), |(ty, _)| format!("{ty}.id"));
    let hole = |part: &str| part.split_once('}').map_or(part.to_owned(), |(to, rest)| format!("{}}}{rest}", to_id(to)));
    for link in items(&mut links) {
        if let Tree::Text(link) = link {
            *link =
                if link.contains('{') { link.split('{').map(hole).collect::<Vec<_>>().join("{") } else { to_id(link) };
        }
    }
    links
}

fn capitalised(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}
