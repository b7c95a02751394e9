//! Evaluated values, in which every scalar is text, and the places in them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::Value as Json;
use unclick_cloudformation::Node;
use unclick_model::Number;
use unclick_template::{Item, Kind, UNKNOWN};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Key(String),
    Index(usize),
}

/// What makes the code's value the live one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Set(Json),
    /// Before the element that the path leads to.
    Insert(Json),
    Remove,
}

impl Step {
    pub fn text(&self) -> String {
        match self {
            Self::Key(key) => key.clone(),
            Self::Index(index) => index.to_string(),
        }
    }
}

impl Action {
    pub fn value(&self) -> Option<&Json> {
        if let Self::Set(value) | Self::Insert(value) = self { Some(value) } else { None }
    }

    /// None if the path leads nowhere.
    pub fn apply(&self, root: &mut Json, path: &[Step]) -> Option<()> {
        let Some((last, above)) = path.split_last() else {
            *root = self.value().cloned().unwrap_or_default();
            return Some(());
        };
        let parent = above.iter().try_fold(root, |within, step| match step {
            Step::Key(key) if within.is_object() || within.is_null() => Some(&mut within[key]),
            Step::Key(_) => None,
            Step::Index(index) => within.get_mut(index),
        })?;
        match (last, self, parent) {
            (Step::Key(key), Self::Set(value), parent @ (Json::Object(_) | Json::Null)) => parent[key] = value.clone(),
            (Step::Key(key), Self::Remove, Json::Object(members)) => drop(members.remove(key)?),
            (Step::Index(index), Self::Set(value), Json::Array(items)) => *items.get_mut(*index)? = value.clone(),
            (Step::Index(index), Self::Insert(value), Json::Array(items)) if *index <= items.len() => {
                items.insert(*index, value.clone());
            }
            (Step::Index(index), Self::Remove, Json::Array(items)) if *index < items.len() => {
                drop(items.remove(*index))
            }
            _ => return None,
        }
        Some(())
    }
}

pub(crate) fn get<'j>(root: &'j Json, path: &[Step]) -> Option<&'j Json> {
    path.iter().try_fold(root, |within, step| match step {
        Step::Key(key) => within.get(key),
        Step::Index(index) => within.get(index),
    })
}

/// A string, number or boolean as text.
pub(crate) fn scalar(value: &Json) -> Option<String> {
    match value {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// As a template that has this value evaluates.
pub(crate) fn as_evaluated(value: &Json) -> Json {
    match value {
        Json::Array(items) => items.iter().filter(|item| !item.is_null()).map(as_evaluated).collect(),
        Json::Object(members) => {
            let set = members.iter().filter(|(_, member)| !member.is_null());
            set.map(|(key, member)| (key.clone(), as_evaluated(member))).collect()
        }
        _ => scalar(value).into(),
    }
}

/// Every text in it, at any depth.
pub fn texts(value: &Json) -> Vec<&str> {
    match value {
        Json::String(text) => vec![text],
        Json::Array(items) => items.iter().flat_map(texts).collect(),
        Json::Object(members) => members.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

pub(crate) fn has_unknown(value: &Json) -> bool {
    texts(value).iter().any(|text| text.contains(UNKNOWN))
}

pub(crate) fn decoded(encoded: &str) -> Option<String> {
    String::from_utf8(BASE64.decode(encoded).ok()?).ok()
}

/// Whether the text is the secret or has it within. A short one could stand there by chance.
pub(crate) fn holds(text: &str, secret: &str) -> bool {
    let has = |text: &str| !secret.is_empty() && text == secret || secret.len() >= 6 && text.contains(secret);
    has(text) || decoded(text).is_some_and(|plain| has(&plain))
}

/// The name of a tag or another pair, whose `Value` is what it is set to.
pub(crate) fn pair_name(element: &Json) -> Option<&str> {
    element.get("Value").and_then(|_| ["Key", "Name"].into_iter().find_map(|key| element[key].as_str()))
}

/// The value as it is, with no function in it.
pub(crate) fn literal(value: &Json) -> Node {
    match value {
        Json::Null => Node::Null,
        Json::Bool(flag) => Node::Bool(*flag),
        Json::Number(number) => Number::parse(&number.to_string()).map_or(Node::Null, Node::Number),
        Json::String(text) => Node::text(text),
        Json::Array(items) => Node::List(items.iter().map(literal).collect()),
        Json::Object(members) => Node::map(members.iter().map(|(key, member)| (key.clone(), literal(member)))),
    }
}

/// A part of the template, to be written again within another.
pub(crate) fn copied(item: &Item) -> Node {
    item.node(&|part| {
        let path = part.get("Fn::GetAtt")?.as_list().iter().map(Item::text).collect::<Option<Vec<_>>>()?;
        Some(Node::call("GetAtt", Node::text(path.join("."))))
    })
}

/// The text as a number or a boolean, if the old value was one.
pub(crate) fn typed_like(text: &str, old: &Item) -> Node {
    match (&old.kind, Number::parse(text).filter(|number| number.to_string() == text), text.parse()) {
        (Kind::Number(_), Some(number), _) => Node::Number(number),
        (Kind::Bool(_), _, Ok(flag)) => Node::Bool(flag),
        _ => Node::text(text),
    }
}

/// The path with more steps at its end.
pub(crate) fn below(path: &[String], steps: &[&str]) -> Vec<String> {
    path.iter().cloned().chain(steps.iter().map(|step| (*step).to_owned())).collect()
}
