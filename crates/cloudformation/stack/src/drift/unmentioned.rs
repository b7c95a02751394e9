//! Live settings that a template says nothing of. CloudFormation compares only what a template has.

use serde::Serialize;
use serde_json::Value as Json;
use unclick_aws::Live;
use unclick_cloudformation::Schema;
use unclick_template::{fits, mentions};

use crate::remote::{Deployed, elements};

#[derive(Serialize)]
pub(crate) struct Setting {
    pub path: String,
    pub value: Json,
}

pub(crate) fn settings(logical_id: &str, live: &Live, declared: &Json, stack: &Deployed) -> Vec<Setting> {
    let mut search = Search { logical_id, stack, found: Vec::new() };
    for (name, value) in live.chosen.as_object().into_iter().flatten() {
        // Nobody can have changed these since CloudFormation chose them.
        let is_fixed =
            live.name.as_ref() == Some(name) || Schema::of(&live.ty).is_some_and(|schema| schema.is_create_only(name));
        if !is_fixed && !declared.is_string() {
            search.compare(name, value, &Vec::from_iter(declared.get(name)));
        }
    }
    search.found
}

struct Search<'a> {
    logical_id: &'a str,
    stack: &'a Deployed,
    found: Vec<Setting>,
}

fn key_of(pair: &Json) -> Option<(&'static str, &str)> {
    ["Key", "Name"].into_iter().find_map(|key| Some((key, pair[key].as_str().filter(|_| pair.get("Value").is_some())?)))
}

impl Search<'_> {
    /// `declared` holds all that the template has at this path: of a list, every element.
    fn compare(&mut self, path: &str, live: &Json, declared: &[&Json]) {
        let as_list = |value: &&'_ Json| value.as_array().cloned().unwrap_or_else(|| vec![(*value).clone()]);
        let declared: Vec<Json> = declared.iter().flat_map(as_list).collect();
        // What an unknown value or a text of JSON holds is not known here.
        let is_opaque = declared.iter().any(|value| !value.is_object());
        match live {
            Json::Null => {}
            _ if is_opaque => {}
            Json::Array(pairs) if pairs.iter().all(|pair| key_of(pair).is_some()) => {
                for (pair, (key, name)) in pairs.iter().filter_map(|pair| Some((pair, key_of(pair)?))) {
                    let is_declared =
                        |candidate: &Json| candidate[key].as_str().is_some_and(|pattern| fits(pattern, name));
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
                        &declared.iter().filter_map(|object| object.get(name)).collect::<Vec<_>>(),
                    );
                }
            }
            Json::Array(elements) if !declared.is_empty() => {
                elements.iter().for_each(|element| self.compare(path, element, &declared.iter().collect::<Vec<_>>()))
            }
            _ => self.add(path, live),
        }
    }

    fn add(&mut self, path: &str, value: &Json) {
        let is_stack_tag = |tag: &Json| tag["Key"].as_str().is_some_and(|key| path.ends_with(&format!("Tags.{key}")));
        // Another resource of the stack may declare the link, as a policy lists its roles.
        let links_here = |name: &str| {
            self.stack
                .template
                .declared("Resources", name)
                .is_some_and(|resource| mentions(resource).contains(&self.logical_id))
        };
        let is_sibling = |id: &Json| {
            self.stack.resources.iter().any(|(name, other)| *id == other.physical_id.as_str() && links_here(name))
        };
        let is_explained = elements(&self.stack.description["Tags"]).iter().any(is_stack_tag)
            || value.is_array() && elements(value).iter().all(is_sibling);
        if !is_explained && !self.found.iter().any(|setting| setting.path == path && setting.value == *value) {
            self.found.push(Setting { path: path.to_owned(), value: value.clone() });
        }
    }
}
