//! Values to and from the wire, by way of their schema.

mod conform;
mod msgpack;
pub mod types;

use unclick_model::{Block, Type, Value};

use crate::Object;
use crate::error::Error;
use crate::wire::DynamicValue;

/// Completes a sparse value and encodes it. `name` says in an error whose value it is.
pub fn encode(name: &str, value: &Value, block: &Block) -> Result<DynamicValue, Error> {
    let complete = conform::block(value.clone(), block).map_err(|mismatch| mismatch.about(name))?;
    let msgpack = msgpack::write(complete, &block.ty()).map_err(|mismatch| mismatch.about(name))?;
    Ok(DynamicValue { msgpack, json: Vec::new() })
}

/// Like `encode`, but an attribute that is as in `prior` keeps the type that the provider gave it there.
pub fn encode_after(name: &str, value: &Value, block: &Block, prior: &Object) -> Result<DynamicValue, Error> {
    let mut encoded = encode(name, value, block)?;
    if !prior.verbatim.is_empty() {
        let is_same = |attribute: &str| value.get(attribute) == prior.state.get(attribute);
        encoded.msgpack =
            msgpack::splice(&encoded.msgpack, &prior.verbatim, is_same).map_err(|mismatch| mismatch.about(name))?;
    }
    Ok(encoded)
}

/// Gives complete objects with sorted sets. A missing value is null.
pub fn decode(name: &str, encoded: Option<&DynamicValue>, block: &Block) -> Result<Value, Error> {
    let value = match encoded {
        Some(encoded) if !encoded.msgpack.is_empty() => msgpack::read(&encoded.msgpack, &block.ty()),
        Some(encoded) if !encoded.json.is_empty() => read_json(&encoded.json, &block.ty()),
        _ => Ok(Value::Null),
    };
    value.and_then(|value| conform::block(value, block)).map_err(|mismatch| mismatch.about(name))
}

fn read_json(json: &[u8], ty: &Type) -> Result<Value, Mismatch> {
    let json = serde_json::from_slice(json).map_err(|error| Mismatch::new(format!("not JSON: {error}")))?;
    unwrap_dynamics(json, ty)
}

/// JSON holds a dynamic value as an object of `type` and `value`.
fn unwrap_dynamics(json: serde_json::Value, ty: &Type) -> Result<Value, Mismatch> {
    use serde_json::Value as Json;
    match (json, ty) {
        (Json::Object(mut wrapper), Type::Dynamic) => {
            let ty = wrapper.get("type").and_then(unclick_model::Type::from_json).ok_or_else(Mismatch::untyped)?;
            conform::typed(unwrap_dynamics(wrapper.remove("value").unwrap_or_default(), &ty)?, &ty)
        }
        (Json::Array(items), _) => each_item(items, |index, item| unwrap_dynamics(item, types::element(ty, index))),
        (Json::Object(members), _) => each_member(members, |key, item| unwrap_dynamics(item, types::member(ty, key))),
        (scalar, _) => Ok(scalar.into()),
    }
}

/// Where and how a value departs from its schema. It never quotes the value, which may be a secret.
#[derive(Debug)]
struct Mismatch {
    path: String,
    problem: String,
}

impl Mismatch {
    fn new(problem: impl Into<String>) -> Self {
        Self { path: String::new(), problem: problem.into() }
    }

    fn untyped() -> Self {
        Self::new("a dynamic value lacks a valid type")
    }

    fn inside(mut self, step: &str) -> Self {
        self.path.insert_str(0, step);
        self
    }

    fn about(self, name: &str) -> Error {
        Error::Value { path: format!("{name}{}", self.path), problem: self.problem }
    }
}

/// Builds a list, adding the index to the path of a mismatch.
fn each_item<T>(items: Vec<T>, convert: impl Fn(usize, T) -> Result<Value, Mismatch>) -> Result<Value, Mismatch> {
    let convert = |(index, item)| convert(index, item).map_err(|mismatch| mismatch.inside(&format!("[{index}]")));
    items.into_iter().enumerate().map(convert).collect::<Result<_, _>>().map(Value::List)
}

/// Builds a map, adding the key to the path of a mismatch.
fn each_member<T>(
    members: impl IntoIterator<Item = (String, T)>,
    convert: impl Fn(&str, T) -> Result<Value, Mismatch>,
) -> Result<Value, Mismatch> {
    let convert = |(key, member): (String, T)| match convert(&key, member) {
        Ok(value) => Ok((key, value)),
        Err(mismatch) => Err(mismatch.inside(&format!(".{key}"))),
    };
    members.into_iter().map(convert).collect::<Result<_, _>>().map(Value::Map)
}

#[cfg(test)]
mod tests;
