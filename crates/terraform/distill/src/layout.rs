//! The members and elements of nested values, and the ways to them.

use unclick_model::{Block, Nesting, Step, Value};

pub(crate) fn member_names(block: &Block) -> impl Iterator<Item = &String> {
    block.attributes.keys().chain(block.blocks.keys())
}

/// The objects in a nested value, each with the step that leads to it.
pub(crate) fn elements(nesting: Nesting, value: &Value) -> Vec<(Option<Step>, &Value)> {
    match (nesting, value) {
        (Nesting::Single | Nesting::Group, Value::Map(_)) => vec![(None, value)],
        (Nesting::Map, Value::Map(members)) => {
            members.iter().map(|(key, item)| (Some(Step::Key(key.clone())), item)).collect()
        }
        (_, Value::List(items)) => {
            items.iter().enumerate().map(|(index, item)| (Some(Step::Index(index)), item)).collect()
        }
        _ => Vec::new(),
    }
}

pub(crate) fn value_at<'a>(value: &'a Value, location: &[Step]) -> &'a Value {
    location.iter().fold(value, |value, step| match (step, value) {
        (Step::Attribute(name) | Step::Key(name), _) => value.get(name),
        (Step::Index(index), Value::List(items)) => items.get(*index).unwrap_or(&Value::Null),
        _ => &Value::Null,
    })
}

/// Does nothing where the way to `location` is missing.
pub(crate) fn set_at(value: &mut Value, location: &[Step], new: Value) {
    let Some((step, rest)) = location.split_first() else {
        *value = new;
        return;
    };
    let inner = match (step, value) {
        (Step::Attribute(name) | Step::Key(name), Value::Map(members)) => {
            Some(members.entry(name.clone()).or_default())
        }
        (Step::Index(index), Value::List(items)) => items.get_mut(*index),
        _ => None,
    };
    if let Some(inner) = inner {
        set_at(inner, rest, new);
    }
}

/// The attribute names along a location, without its indexes and keys.
pub(crate) fn names(location: &[Step]) -> Vec<&str> {
    location
        .iter()
        .filter_map(|step| if let Step::Attribute(name) = step { Some(name.as_str()) } else { None })
        .collect()
}
