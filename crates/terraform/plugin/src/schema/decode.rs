//! One schema, from the wire's form to the model's. An error is the reason, in words.

use std::collections::BTreeMap;

use bytes::Bytes;
use prost::Message;
use unclick_model::{Attribute, Block, NestedBlock, Nesting, Schema, Type};

use crate::codec::types;
use crate::handshake::Protocol;
use crate::wire;

/// Of blocks, nested attributes and types together. A snapshot could not be read back with a deeper schema in it.
const MAX_DEPTH: usize = 30;

pub fn schema(encoded: Bytes, protocol: Protocol) -> Result<Schema, String> {
    let schema: wire::Schema = message(encoded)?;
    Ok(Schema { version: schema.version, block: block(schema.block.unwrap_or_default(), protocol, 0)? })
}

/// An identity as a block, so that the codec can treat it like any other value.
pub fn identity(schema: &wire::IdentitySchema) -> Result<Block, String> {
    let attribute = |given: &wire::IdentityAttribute| {
        let attribute = Attribute::optional(ty(&given.name, &given.type_json, 0)?);
        Ok((given.name.clone(), attribute))
    };
    Ok(Block {
        attributes: schema.attributes.iter().map(attribute).collect::<Result<_, String>>()?,
        ..Block::default()
    })
}

fn block(given: wire::Block, protocol: Protocol, depth: usize) -> Result<Block, String> {
    let nested = |given: wire::NestedBlock| {
        let nested = NestedBlock {
            nesting: nesting(&given.name, given.nesting)?,
            min_items: given.min_items.try_into().unwrap_or_default(),
            max_items: given.max_items.try_into().unwrap_or_default(),
            block: block(given.block.unwrap_or_default(), protocol, within_limit(&given.name, depth + 1)?)?,
        };
        Ok((given.name, nested))
    };
    Ok(Block {
        attributes: attributes(given.attributes, protocol, depth)?,
        blocks: given.blocks.into_iter().map(nested).collect::<Result<_, String>>()?,
        deprecated: given.deprecated,
    })
}

fn attributes(encoded: Vec<Bytes>, protocol: Protocol, depth: usize) -> Result<BTreeMap<String, Attribute>, String> {
    encoded.into_iter().map(|encoded| attribute(encoded, protocol, depth)).collect()
}

fn attribute(encoded: Bytes, protocol: Protocol, depth: usize) -> Result<(String, Attribute), String> {
    let wire::Attribute { name, type_json, required, optional, computed, sensitive, deprecated } =
        message(encoded.clone())?;
    let wire::AttributeV6 { nested, write_only } = match protocol {
        Protocol::V5 => {
            wire::AttributeV6 { nested: None, write_only: message::<wire::AttributeV5>(encoded)?.write_only }
        }
        Protocol::V6 => message(encoded)?,
    };
    let nested = nested.map(|nested| nested_attributes(&name, nested, depth)).transpose()?;
    let ty = match &nested {
        Some(nested) => nested.ty(),
        None => ty(&name, &type_json, depth)?,
    };
    Ok((name, Attribute { ty, nested, required, optional, computed, sensitive, deprecated, write_only }))
}

fn nested_attributes(name: &str, given: wire::NestedAttributes, depth: usize) -> Result<NestedBlock, String> {
    let attributes = attributes(given.attributes, Protocol::V6, within_limit(name, depth + 1)?)?;
    let block = Block { attributes, ..Block::default() };
    Ok(NestedBlock { nesting: nesting(name, given.nesting)?, min_items: 0, max_items: 0, block })
}

fn nesting(name: &str, mode: i32) -> Result<Nesting, String> {
    match mode {
        1 => Ok(Nesting::Single),
        2 => Ok(Nesting::List),
        3 => Ok(Nesting::Set),
        4 => Ok(Nesting::Map),
        5 => Ok(Nesting::Group),
        _ => Err(format!("{name} has the unknown nesting mode {mode}")),
    }
}

fn ty(name: &str, json: &[u8], depth: usize) -> Result<Type, String> {
    let ty =
        types::parse(json).ok_or_else(|| format!("{name} has the unknown type {}", String::from_utf8_lossy(json)))?;
    within_limit(name, depth + levels(&ty)).map(|_| ty)
}

fn levels(ty: &Type) -> usize {
    match ty {
        Type::String | Type::Number | Type::Bool | Type::Dynamic => 0,
        Type::List(element) | Type::Set(element) | Type::Map(element) => 1 + levels(element),
        Type::Tuple(elements) => 1 + elements.iter().map(levels).max().unwrap_or(0),
        Type::Object(members) => 1 + members.values().map(levels).max().unwrap_or(0),
    }
}

fn within_limit(name: &str, depth: usize) -> Result<usize, String> {
    if depth > MAX_DEPTH {
        return Err(format!("{name} is nested deeper than the limit of {MAX_DEPTH} levels"));
    }
    Ok(depth)
}

fn message<M: Message + Default>(encoded: Bytes) -> Result<M, String> {
    M::decode(encoded).map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Protobuf messages merge when they are concatenated.
    fn encoded(name: &str, type_json: &str, rest: &impl Message) -> Bytes {
        let common = wire::Attribute { name: name.into(), type_json: type_json.into(), ..Default::default() };
        [common.encode_to_vec(), rest.encode_to_vec()].concat().into()
    }

    #[test]
    fn write_only_is_read_from_each_protocols_own_field() {
        let v5 = encoded("key", r#""string""#, &wire::AttributeV5 { write_only: true });
        assert!(attribute(v5, Protocol::V5, 0).unwrap().1.write_only);
        let v6 = encoded("key", r#""string""#, &wire::AttributeV6 { nested: None, write_only: true });
        assert!(attribute(v6.clone(), Protocol::V6, 0).unwrap().1.write_only);
        assert!(!attribute(v6, Protocol::V5, 0).unwrap().1.write_only);
    }

    #[test]
    fn a_nested_attribute_gets_the_type_that_it_implies() {
        let nested = wire::NestedAttributes { attributes: vec![encoded("port", r#""number""#, &())], nesting: 3 };
        let given = encoded("rules", "", &wire::AttributeV6 { nested: Some(nested), write_only: false });
        let (_, rules) = attribute(given, Protocol::V6, 0).unwrap();
        assert_eq!(rules.ty, Type::Set(Type::Object([("port".into(), Type::Number)].into()).into()));
        assert_eq!(rules.nested.unwrap().nesting, Nesting::Set);
    }

    #[test]
    fn an_unknown_type_is_named() {
        let error = attribute(encoded("when", r#""date""#, &()), Protocol::V5, 0).unwrap_err();
        assert_eq!(error, r#"when has the unknown type "date""#);
    }

    #[test]
    fn a_schema_is_refused_unless_a_snapshot_can_hold_it() {
        let holding = |attribute| wire::Block { attributes: vec![attribute], ..Default::default() };
        let in_attributes = |levels| {
            holding((0..levels).fold(encoded("a", r#""bool""#, &()), |inner, _| {
                let nested = wire::NestedAttributes { attributes: vec![inner], nesting: 2 };
                encoded("a", "", &wire::AttributeV6 { nested: Some(nested), write_only: false })
            }))
        };
        let in_blocks = |levels| {
            (0..levels).fold(wire::Block::default(), |inner, _| {
                let nested =
                    wire::NestedBlock { name: "a".into(), block: Some(inner), nesting: 2, ..Default::default() };
                wire::Block { blocks: vec![nested], ..Default::default() }
            })
        };
        let in_type = |levels| {
            holding(encoded(
                "a",
                &format!(r#"{}"bool"{}"#, r#"["object",{"a":"#.repeat(levels), "}]".repeat(levels)),
                &(),
            ))
        };
        let decoded =
            |block| schema(wire::Schema { version: 0, block: Some(block) }.encode_to_vec().into(), Protocol::V6);
        for block in [in_attributes(MAX_DEPTH), in_blocks(MAX_DEPTH), in_type(MAX_DEPTH)] {
            unclick_model::Stored::new(&decoded(block).unwrap()).unwrap().read().unwrap();
        }
        for block in [in_attributes(5000), in_blocks(MAX_DEPTH + 1), in_type(MAX_DEPTH + 1)] {
            assert_eq!(decoded(block).unwrap_err(), "a is nested deeper than the limit of 30 levels");
        }
    }
}
