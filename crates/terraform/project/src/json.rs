//! Reads the JSON syntax into the blocks that the native syntax would give.

use std::path::Path;

use hcl::edit::expr::{Expression, ObjectKey};
use hcl::edit::parser::{parse_expr, parse_template};
use hcl::edit::template::{Element, StringTemplate};
use serde_json::Value;

use crate::block::Block;
use crate::{Error, files};

const COMMENT: &str = "//";

pub(crate) fn read(path: &Path) -> Result<Block, Error> {
    let (value, place) = (files::json(path)?, path.display().to_string());
    if !value.is_object() && !value.is_array() {
        return Err(Error::Syntax { place, cause: "the file must hold a JSON object".into() });
    }
    Ok(Block {
        blocks: blocks("", &[], 0, &value, &place).into_iter().flat_map(|file| file.blocks).collect(),
        ..Block::default()
    })
}

/// How many labels a member has, if it is a block. Only a provider's schema could tell for certain.
pub fn json_labels(parent: &str, name: &str, holds_objects: bool) -> Option<usize> {
    match (parent, name) {
        ("" | "check", "resource" | "data") => Some(2),
        ("", "variable" | "output" | "module" | "provider" | "check")
        | ("terraform", "backend" | "state_store")
        | ("resource" | "provider", "dynamic") => Some(1),
        ("", _) | ("resource", "lifecycle") | ("dynamic", "content") => Some(0),
        ("terraform" | "provider", _) if holds_objects => Some(0),
        _ => None,
    }
}

fn blocks(kind: &str, labels: &[String], missing: usize, value: &Value, place: &str) -> Vec<Block> {
    let members = match value {
        Value::Array(items) => {
            return items.iter().flat_map(|item| blocks(kind, labels, missing, item, place)).collect();
        }
        Value::Object(members) => members.iter().filter(|(name, _)| *name != COMMENT),
        _ => return Vec::new(),
    };
    if missing > 0 {
        let labelled = |(label, inner): (&String, _)| {
            blocks(kind, &[labels, std::slice::from_ref(label)].concat(), missing - 1, inner, place)
        };
        return members.flat_map(labelled).collect();
    }
    let mut block = Block { kind: kind.into(), labels: labels.into(), place: place.into(), ..Block::default() };
    for (name, value) in members {
        if let Some(count) = json_labels(kind, name, value.is_object() || value[0].is_object()) {
            block.blocks.extend(blocks(name, &[], count, value, place));
            continue;
        }
        let read = match (kind, name.as_str()) {
            ("variable", "default") => literal,
            ("variable", "type") | ("moved" | "removed" | "import", "from" | "to") | ("dynamic", "iterator") => code,
            _ => template,
        };
        block.arguments.insert(name.clone(), expression(value, read));
    }
    vec![block]
}

pub(crate) fn expression(value: &Value, read: fn(&str) -> Expression) -> Expression {
    match value {
        Value::Null => Expression::null(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => code(&number.to_string()),
        Value::String(text) => read(text),
        Value::Array(items) => items.iter().map(|item| expression(item, read)).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, item)| (ObjectKey::Expression(read(key)), expression(item, read))).collect()
        }
    }
}

pub(crate) fn literal(text: &str) -> Expression {
    text.into()
}

fn code(text: &str) -> Expression {
    parse_expr(text).unwrap_or_else(|_| literal(text))
}

/// Some strings, such as descriptions, are not templates, and need not parse as one.
fn template(text: &str) -> Expression {
    let Ok(template) = parse_template(text) else { return literal(text) };
    match template.as_single_element() {
        Some(Element::Literal(text)) => literal(text),
        None if text.is_empty() => literal(text),
        _ => StringTemplate::from(template).into(),
    }
}
