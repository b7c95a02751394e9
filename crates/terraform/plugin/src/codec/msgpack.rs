//! The msgpack form of a value. The type is needed only to spot dynamic values and numbers written as strings.

use rmpv::Value as Packed;
use unclick_model::{Number, Type, Value};

use super::{Mismatch, conform, each_item, each_member, types};

/// `value` must already conform to `ty`.
pub fn write(value: Value, ty: &Type) -> Result<Vec<u8>, Mismatch> {
    to_bytes(&pack(value, ty))
}

/// The result has yet to be checked against `ty`.
pub fn read(bytes: &[u8], ty: &Type) -> Result<Value, Mismatch> {
    unpack(from_bytes(bytes)?, ty)
}

/// The object `base`, with those members of `other` whose names are wanted.
pub fn splice(base: &[u8], other: &[u8], is_wanted: impl Fn(&str) -> bool) -> Result<Vec<u8>, Mismatch> {
    let (mut base, other) = (from_bytes(base)?, from_bytes(other)?);
    if let Packed::Map(members) = &mut base {
        for (name, member) in members {
            if let Some(name) = name.as_str().filter(|name| is_wanted(name)) {
                member.clone_from(&other[name]);
            }
        }
    }
    to_bytes(&base)
}

fn to_bytes(packed: &Packed) -> Result<Vec<u8>, Mismatch> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, packed).map_err(|error| Mismatch::new(error.to_string()))?;
    Ok(bytes)
}

fn from_bytes(mut bytes: &[u8]) -> Result<Packed, Mismatch> {
    rmpv::decode::read_value(&mut bytes).map_err(|error| Mismatch::new(format!("not msgpack: {error}")))
}

fn pack(value: Value, ty: &Type) -> Packed {
    match value {
        Value::Null => Packed::Nil,
        Value::Unknown => Packed::Ext(0, vec![0]),
        value if *ty == Type::Dynamic => {
            let ty = types::of_literal(&value);
            Packed::Array(vec![Packed::Binary(types::to_json(&ty).to_string().into_bytes()), pack(value, &ty)])
        }
        Value::Bool(flag) => flag.into(),
        // Terraform reads the literal 0.1 with far more precision than a float has, and providers compare exactly.
        Value::Number(number) => number.as_i64().map_or_else(|| number.to_string().into(), Packed::from),
        Value::String(text) => text.into(),
        // rmpv writes only UTF-8 as a string. Providers read binary as one too.
        Value::Bytes(bytes) => Packed::Binary(bytes),
        Value::List(items) => {
            let pack_item = |(index, item)| pack(item, types::element(ty, index));
            Packed::Array(items.into_iter().enumerate().map(pack_item).collect())
        }
        Value::Map(members) => {
            let pack_member = |(key, member): (String, Value)| {
                let member = pack(member, types::member(ty, &key));
                (key.into(), member)
            };
            Packed::Map(members.into_iter().map(pack_member).collect())
        }
    }
}

fn unpack(packed: Packed, ty: &Type) -> Result<Value, Mismatch> {
    match packed {
        Packed::Nil => Ok(Value::Null),
        Packed::Ext(..) => Ok(Value::Unknown),
        Packed::Array(pair) if *ty == Type::Dynamic => unpack_dynamic(pair),
        Packed::Boolean(flag) => Ok(Value::Bool(flag)),
        Packed::Integer(whole) => {
            number(whole.as_i64().map(Number::from).or_else(|| Number::parse(&whole.to_string())))
        }
        Packed::F32(float) => number(Number::from_f64(float.into())),
        Packed::F64(float) => number(Number::from_f64(float)),
        Packed::String(text) if *ty == Type::Number => number(text.as_str().and_then(Number::parse)),
        Packed::String(text) => Ok(string(text.into_bytes())),
        Packed::Binary(bytes) => Ok(string(bytes)),
        Packed::Array(items) => each_item(items, |index, item| unpack(item, types::element(ty, index))),
        Packed::Map(members) => {
            let named = |(key, member): (Packed, Packed)| Some((key.as_str()?.to_owned(), member));
            let members: Option<Vec<_>> = members.into_iter().map(named).collect();
            let members = members.ok_or_else(|| Mismatch::new("a key is not a UTF-8 string"))?;
            each_member(members, |key, member| unpack(member, types::member(ty, key)))
        }
    }
}

fn unpack_dynamic(pair: Vec<Packed>) -> Result<Value, Mismatch> {
    let [ty, value] = <[Packed; 2]>::try_from(pair).map_err(|_| Mismatch::untyped())?;
    let ty = ty.as_slice().and_then(types::parse).ok_or_else(Mismatch::untyped)?;
    conform::typed(unpack(value, &ty)?, &ty)
}

fn number(number: Option<Number>) -> Result<Value, Mismatch> {
    number.map(Value::Number).ok_or_else(|| Mismatch::new("expected a finite number"))
}

fn string(bytes: Vec<u8>) -> Value {
    String::from_utf8(bytes).map_or_else(|error| Value::Bytes(error.into_bytes()), Value::String)
}
