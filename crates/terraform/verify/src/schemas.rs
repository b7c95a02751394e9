//! Reads the output of `providers schema -json`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;
use unclick_model::{Attribute, Block, NestedBlock, Nesting, Type};

#[derive(Deserialize)]
struct Printed {
    #[serde(default)]
    provider_schemas: BTreeMap<String, Provider>,
}

#[derive(Deserialize)]
struct Provider {
    #[serde(default)]
    resource_schemas: BTreeMap<String, Box<RawValue>>,
}

pub(crate) fn by_type(printed: &[u8]) -> serde_json::Result<BTreeMap<String, Box<RawValue>>> {
    let printed: Printed = serde_json::from_slice(printed)?;
    Ok(printed.provider_schemas.into_values().flat_map(|provider| provider.resource_schemas).collect())
}

pub(crate) fn block(json: &Json) -> Block {
    let members = |name: &str| json[name].as_object().into_iter().flatten();
    Block {
        attributes: members("attributes").map(|(name, json)| (name.clone(), attribute(json))).collect(),
        blocks: members("block_types").map(|(name, json)| (name.clone(), nested(json, &json["block"]))).collect(),
        deprecated: json["deprecated"] == true,
    }
}

fn nested(json: &Json, inner: &Json) -> NestedBlock {
    let nesting = Nesting::deserialize(&json["nesting_mode"]).unwrap_or(Nesting::Single);
    let [min_items, max_items] =
        ["min_items", "max_items"].map(|name| u32::deserialize(&json[name]).unwrap_or_default());
    NestedBlock { nesting, min_items, max_items, block: block(inner) }
}

fn attribute(json: &Json) -> Attribute {
    let nested = json.get("nested_type").map(|inner| nested(inner, inner));
    let ty = nested.as_ref().map(NestedBlock::ty).or_else(|| Type::from_json(&json["type"])).unwrap_or_default();
    let [required, optional, computed, sensitive, deprecated, write_only] =
        ["required", "optional", "computed", "sensitive", "deprecated", "write_only"].map(|flag| json[flag] == true);
    Attribute { ty, nested, required, optional, computed, sensitive, deprecated, write_only }
}
