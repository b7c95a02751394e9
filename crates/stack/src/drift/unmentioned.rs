//! Live settings that a template says nothing of. CloudFormation compares only what a template has.

use serde::Serialize;
use serde_json::Value as Json;
use unclick_aws::Live;
use unclick_template::{Item, Kind};

use crate::remote::{Deployed, items};

#[derive(Serialize)]
pub(crate) struct Setting {
    pub path: String,
    pub value: Json,
}

pub(super) fn settings(live: &Live, declared: Option<&Item>, stack: &Deployed) -> Vec<Setting> {
    let mut search = Search { stack, found: Vec::new() };
    for (name, value) in live.properties.as_object().into_iter().flatten() {
        // A template that gives no name leaves it to CloudFormation.
        let is_fixed = unclick_cloudformation::Schema::of(&live.ty).is_some_and(|schema| schema.is_create_only(name));
        if !is_fixed && live.name.as_ref() != Some(name) && declared.is_none_or(|own| own.call().is_none()) {
            search.compare(name, value, &Vec::from_iter(declared.and_then(|own| own.get(name))));
        }
    }
    search.found
}

struct Search<'a> {
    stack: &'a Deployed,
    found: Vec<Setting>,
}

fn key_of(pair: &Json) -> Option<(&'static str, &str)> {
    ["Key", "Name"].into_iter().find_map(|key| Some((key, pair[key].as_str().filter(|_| pair.get("Value").is_some())?)))
}

impl Search<'_> {
    /// `declared` holds all that the template has at this path: of a list, every element.
    fn compare(&mut self, path: &str, live: &Json, declared: &[&Item]) {
        let declared: Vec<&Item> = declared.iter().flat_map(|own| own.spread()).collect();
        // What a function or a text of JSON holds is not known here.
        let is_opaque = declared.iter().any(|own| own.call().is_some() || !matches!(own.kind, Kind::Map(_)));
        match live {
            Json::Null => {}
            _ if is_opaque => {}
            Json::Array(pairs) if pairs.iter().all(|pair| key_of(pair).is_some()) => {
                for (pair, (key, name)) in pairs.iter().filter_map(|pair| Some((pair, key_of(pair)?))) {
                    let is_declared =
                        |own: &&Item| own.get(key).is_some_and(|own| own.scalar().is_none_or(|text| text == name));
                    if !declared.iter().any(is_declared) {
                        self.add(&format!("{path}.{name}"), &pair["Value"]);
                    }
                }
            }
            Json::Object(members) if !declared.is_empty() || path.ends_with("Tags") => {
                for (name, value) in members {
                    self.compare(
                        &format!("{path}.{name}"),
                        value,
                        &declared.iter().filter_map(|own| own.get(name)).collect::<Vec<_>>(),
                    );
                }
            }
            Json::Array(elements) if !declared.is_empty() => {
                elements.iter().for_each(|own| self.compare(path, own, &declared))
            }
            _ => self.add(path, live),
        }
    }

    fn add(&mut self, path: &str, value: &Json) {
        let is_stack_tag = |tag: &Json| tag["Key"].as_str().is_some_and(|key| path.ends_with(&format!("Tags.{key}")));
        // Another of the stack's resources says it from its side, as a policy does of its roles.
        let is_sibling = |own: &Json| self.stack.resources.values().any(|other| *own == other.physical_id.as_str());
        let is_explained = items(&self.stack.description["Tags"]).iter().any(is_stack_tag)
            || value.is_array() && items(value).iter().all(is_sibling);
        if !is_explained && !self.found.iter().any(|own| own.path == path && own.value == *value) {
            self.found.push(Setting { path: path.to_owned(), value: value.clone() });
        }
    }
}
