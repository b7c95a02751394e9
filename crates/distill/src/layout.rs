//! One view of the three ways in which a schema nests: blocks, nested attributes and lists of objects.

use std::borrow::Cow;

use unclick_model::{Attribute, Block, NestedBlock, Nesting, Step, Type, Value};

/// How the member `name` of a block nests, if it does.
pub(crate) fn nested<'a>(block: &'a Block, name: &str) -> Option<Cow<'a, NestedBlock>> {
    if let Some(nested) = block.blocks.get(name) {
        return Some(Cow::Borrowed(nested));
    }
    let attribute = block.attributes.get(name)?;
    attribute.nested.as_ref().map(Cow::Borrowed).or_else(|| objects_as_blocks(&attribute.ty).map(Cow::Owned))
}

/// Terraform lets a list or set of objects be written as blocks, in which unset members need no `null`.
fn objects_as_blocks(ty: &Type) -> Option<NestedBlock> {
    let (nesting, element) = match ty {
        Type::List(element) => (Nesting::List, element),
        Type::Set(element) => (Nesting::Set, element),
        _ => return None,
    };
    let Type::Object(members) = element.as_ref() else { return None };
    let attributes = members.iter().map(|(name, ty)| (name.clone(), Attribute::optional(ty.clone()))).collect();
    Some(NestedBlock { nesting, min_items: 0, max_items: 0, block: Block { attributes, ..Block::default() } })
}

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
