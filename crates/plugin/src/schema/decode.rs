//! One schema, from the wire's form to the model's. An error is the reason, in words.

use std::collections::BTreeMap;

use bytes::Bytes;
use prost::Message;
use unclick_model::{Attribute, Block, NestedBlock, Nesting, Schema, Type};

use crate::codec::types;
use crate::handshake::Protocol;
use crate::wire;

pub fn schema(encoded: Bytes, protocol: Protocol) -> Result<Schema, String> {
    let schema: wire::Schema = message(encoded)?;
    Ok(Schema { version: schema.version, block: block(schema.block.unwrap_or_default(), protocol)? })
}

/// An identity as a block, so that the codec can treat it like any other value.
pub fn identity(schema: &wire::IdentitySchema) -> Result<Block, String> {
    let attribute = |given: &wire::IdentityAttribute| {
        let attribute = Attribute {
            ty: ty(&given.name, &given.type_json)?,
            nested: None,
            required: false,
            optional: true,
            computed: false,
            sensitive: false,
            deprecated: false,
            write_only: false,
        };
        Ok((given.name.clone(), attribute))
    };
    Ok(Block {
        attributes: schema.attributes.iter().map(attribute).collect::<Result<_, String>>()?,
        ..Block::default()
    })
}

fn block(given: wire::Block, protocol: Protocol) -> Result<Block, String> {
    let nested = |given: wire::NestedBlock| {
        let nested = NestedBlock {
            nesting: nesting(&given.name, given.nesting)?,
            min_items: given.min_items.try_into().unwrap_or_default(),
            max_items: given.max_items.try_into().unwrap_or_default(),
            block: block(given.block.unwrap_or_default(), protocol)?,
        };
        Ok((given.name, nested))
    };
    Ok(Block {
        attributes: attributes(given.attributes, protocol)?,
        blocks: given.blocks.into_iter().map(nested).collect::<Result<_, String>>()?,
        deprecated: given.deprecated,
    })
}

fn attributes(encoded: Vec<Bytes>, protocol: Protocol) -> Result<BTreeMap<String, Attribute>, String> {
    encoded.into_iter().map(|encoded| attribute(encoded, protocol)).collect()
}

fn attribute(encoded: Bytes, protocol: Protocol) -> Result<(String, Attribute), String> {
    let wire::Attribute { name, type_json, required, optional, computed, sensitive, deprecated } =
        message(encoded.clone())?;
    let wire::AttributeV6 { nested, write_only } = match protocol {
        Protocol::V5 => {
            wire::AttributeV6 { nested: None, write_only: message::<wire::AttributeV5>(encoded)?.write_only }
        }
        Protocol::V6 => message(encoded)?,
    };
    let nested = nested.map(|nested| nested_attributes(&name, nested)).transpose()?;
    let ty = match &nested {
        Some(nested) => nested.ty(),
        None => ty(&name, &type_json)?,
    };
    Ok((name, Attribute { ty, nested, required, optional, computed, sensitive, deprecated, write_only }))
}

fn nested_attributes(name: &str, given: wire::NestedAttributes) -> Result<NestedBlock, String> {
    let block = Block { attributes: attributes(given.attributes, Protocol::V6)?, ..Block::default() };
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

fn ty(name: &str, json: &[u8]) -> Result<Type, String> {
    types::parse(json).ok_or_else(|| format!("{name} has the unknown type {}", String::from_utf8_lossy(json)))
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
        assert!(attribute(v5, Protocol::V5).unwrap().1.write_only);
        let v6 = encoded("key", r#""string""#, &wire::AttributeV6 { nested: None, write_only: true });
        assert!(attribute(v6.clone(), Protocol::V6).unwrap().1.write_only);
        assert!(!attribute(v6, Protocol::V5).unwrap().1.write_only);
    }

    #[test]
    fn a_nested_attribute_gets_the_type_that_it_implies() {
        let nested = wire::NestedAttributes { attributes: vec![encoded("port", r#""number""#, &())], nesting: 3 };
        let given = encoded("rules", "", &wire::AttributeV6 { nested: Some(nested), write_only: false });
        let (_, rules) = attribute(given, Protocol::V6).unwrap();
        assert_eq!(rules.ty, Type::Set(Type::Object([("port".into(), Type::Number)].into()).into()));
        assert_eq!(rules.nested.unwrap().nesting, Nesting::Set);
    }

    #[test]
    fn an_unknown_type_is_named() {
        let error = attribute(encoded("when", r#""date""#, &()), Protocol::V5).unwrap_err();
        assert_eq!(error, r#"when has the unknown type "date""#);
    }
}
