//! Types in the JSON form that providers use, such as `["list","string"]`.

use serde_json::{Value as Json, json};
use unclick_model::{Type, Value};

pub fn parse(json: &[u8]) -> Option<Type> {
    Type::from_json(&serde_json::from_slice(json).ok()?)
}

pub fn to_json(ty: &Type) -> Json {
    match ty {
        Type::String => json!("string"),
        Type::Number => json!("number"),
        Type::Bool => json!("bool"),
        Type::Dynamic => json!("dynamic"),
        Type::List(element) => json!(["list", to_json(element)]),
        Type::Set(element) => json!(["set", to_json(element)]),
        Type::Map(element) => json!(["map", to_json(element)]),
        Type::Tuple(elements) => json!(["tuple", elements.iter().map(to_json).collect::<Json>()]),
        Type::Object(members) => {
            json!(["object", members.iter().map(|(name, ty)| (name, to_json(ty))).collect::<Json>()])
        }
    }
}

/// The type that `value` has when written as an HCL literal.
pub fn of_literal(value: &Value) -> Type {
    match value {
        Value::Null | Value::Unknown => Type::Dynamic,
        Value::Bool(_) => Type::Bool,
        Value::Number(_) => Type::Number,
        Value::String(_) | Value::Bytes(_) => Type::String,
        Value::List(items) => Type::Tuple(items.iter().map(of_literal).collect()),
        Value::Map(members) => {
            Type::Object(members.iter().map(|(key, item)| (key.clone(), of_literal(item))).collect())
        }
    }
}

/// The type of an element; dynamic where `ty` has no such element.
pub fn element(ty: &Type, index: usize) -> &Type {
    match ty {
        Type::List(element) | Type::Set(element) => element,
        Type::Tuple(elements) => elements.get(index).unwrap_or(&Type::Dynamic),
        _ => &Type::Dynamic,
    }
}

/// The type of a member; dynamic where `ty` has no such member.
pub fn member<'a>(ty: &'a Type, key: &str) -> &'a Type {
    match ty {
        Type::Map(element) => element,
        Type::Object(members) => members.get(key).unwrap_or(&Type::Dynamic),
        _ => &Type::Dynamic,
    }
}
