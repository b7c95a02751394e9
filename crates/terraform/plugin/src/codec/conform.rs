//! Checks a value against its schema and puts it in the one form that Terraform would hold it in:
//! every member present, absent blocks empty rather than null, sets sorted and without repeats.

use std::collections::BTreeMap;

use unclick_model::{Block, NestedBlock, Nesting, Type, Value};

use super::{Mismatch, each_item, each_member, types};

pub fn block(value: Value, block: &Block) -> Result<Value, Mismatch> {
    let members = match value {
        Value::Map(members) => members,
        Value::Null | Value::Unknown => return Ok(value),
        other => return Err(expected("an object", &other)),
    };
    let members = with_nulls(members, block.attributes.keys().chain(block.blocks.keys()));
    each_member(members, |name, member| match (block.attributes.get(name), block.blocks.get(name)) {
        (Some(attribute), _) => typed(member, &attribute.ty),
        (None, Some(nested)) => nested_block(member, nested),
        (None, None) => Err(not_in_schema()),
    })
}

fn nested_block(value: Value, nested: &NestedBlock) -> Result<Value, Mismatch> {
    let one = |value| block(value, &nested.block);
    match (nested.nesting, value) {
        (_, Value::Unknown) => Ok(Value::Unknown),
        (Nesting::Group, Value::Null) => one(Value::Map(BTreeMap::new())),
        (Nesting::List | Nesting::Set, Value::Null) => Ok(Value::List(Vec::new())),
        (Nesting::Map, Value::Null) => Ok(Value::Map(BTreeMap::new())),
        (Nesting::Single | Nesting::Group, value) => one(value),
        (Nesting::List, Value::List(items)) => each_item(items, |_, item| one(item)),
        (Nesting::Set, Value::List(items)) => each_item(items, |_, item| one(item)).map(into_set),
        (Nesting::Map, Value::Map(members)) => each_member(members, |_, member| one(member)),
        (Nesting::List | Nesting::Set, other) => Err(expected("a list of blocks", &other)),
        (Nesting::Map, other) => Err(expected("a map of blocks", &other)),
    }
}

pub fn typed(value: Value, ty: &Type) -> Result<Value, Mismatch> {
    let each_element = |items| each_item(items, |index, item| typed(item, types::element(ty, index)));
    match (ty, value) {
        (_, value @ (Value::Null | Value::Unknown))
        | (Type::Dynamic, value)
        | (Type::Bool, value @ Value::Bool(_))
        | (Type::Number, value @ Value::Number(_))
        | (Type::String, value @ (Value::String(_) | Value::Bytes(_))) => Ok(value),
        (Type::List(_), Value::List(items)) => each_element(items),
        (Type::Set(_), Value::List(items)) => each_element(items).map(into_set),
        (Type::Tuple(elements), Value::List(items)) if elements.len() == items.len() => each_element(items),
        (Type::Map(element), Value::Map(members)) => each_member(members, |_, member| typed(member, element)),
        (Type::Object(types), Value::Map(members)) => each_member(with_nulls(members, types.keys()), |name, member| {
            typed(member, types.get(name).ok_or_else(not_in_schema)?)
        }),
        (Type::Bool, other) => Err(expected("a bool", &other)),
        (Type::Number, other) => Err(expected("a number", &other)),
        (Type::String, other) => Err(expected("a string", &other)),
        (Type::List(_), other) => Err(expected("a list", &other)),
        (Type::Set(_), other) => Err(expected("a set", &other)),
        (Type::Tuple(elements), other) => Err(expected(&format!("a tuple of {}", elements.len()), &other)),
        (Type::Map(_), other) => Err(expected("a map", &other)),
        (Type::Object(_), other) => Err(expected("an object", &other)),
    }
}

fn with_nulls<'a>(
    mut members: BTreeMap<String, Value>,
    names: impl Iterator<Item = &'a String>,
) -> BTreeMap<String, Value> {
    for name in names {
        if !members.contains_key(name) {
            members.insert(name.clone(), Value::Null);
        }
    }
    members
}

fn into_set(mut list: Value) -> Value {
    if let Value::List(items) = &mut list {
        items.sort();
        // Two elements that are partly unknown may yet turn out to differ.
        items.dedup_by(|next, previous| next == previous && is_known(next));
    }
    list
}

fn is_known(value: &Value) -> bool {
    match value {
        Value::Unknown => false,
        Value::List(items) => items.iter().all(is_known),
        Value::Map(members) => members.values().all(is_known),
        _ => true,
    }
}

fn not_in_schema() -> Mismatch {
    Mismatch::new("the schema has no such attribute or block")
}

fn expected(wanted: &str, found: &Value) -> Mismatch {
    let found = match found {
        Value::Null => "null",
        Value::Unknown => "an unknown value",
        Value::Bool(_) => "a bool",
        Value::Number(_) => "a number",
        Value::String(_) | Value::Bytes(_) => "a string",
        Value::List(_) => "a list",
        Value::Map(_) => "a map",
    };
    Mismatch::new(format!("expected {wanted}, found {found}"))
}
