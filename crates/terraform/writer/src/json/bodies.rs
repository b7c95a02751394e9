//! Blocks as JSON objects.

use std::collections::{HashMap, HashSet};

use unclick_model::Schema;

use super::objects;
use super::values::{Json, Members, value};
use crate::tree::{DYNAMIC, Entry};

/// Terraform skips this member of a block, though not of a value.
const COMMENT: &str = "//";

/// What says which blocks in a body are lists of objects.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    /// The schemas of the file's resources, by type.
    File(&'a HashMap<&'a str, Schema>),
    /// The schema of the blocks that a dynamic block makes.
    Dynamic(Option<&'a unclick_model::Block>),
    Block(Option<&'a unclick_model::Block>),
}

/// `remarks` are the comments that stand above the body's block.
pub(super) fn body<'a>(
    entries: &'a [Entry],
    mut remarks: Vec<&'a str>,
    place: Place,
    depth: usize,
) -> Result<Members, String> {
    let (mut members, mut above, mut dynamic_names) = (Members::new(), Vec::new(), HashSet::new());
    for entry in entries {
        let block = match entry {
            Entry::Block(block) => block,
            Entry::Comment(line) => {
                above.push(line.as_str());
                continue;
            }
            Entry::Gap => {
                remarks.append(&mut above);
                continue;
            }
            Entry::Argument(name, code) => {
                remarks.append(&mut above);
                remarks.extend(code.comments());
                members.insert(name.clone(), value(code, false, depth)?);
                continue;
            }
        };
        let name = block.name();
        if let Place::Block(Some(schema)) = place
            && let Some(ty) = schema.attributes.get(name).and_then(|attribute| objects::element_type(&attribute.ty))
        {
            remarks.append(&mut above);
            if !members.contains_key(name) {
                members.insert(name.to_owned(), objects::list(entries, name, ty, depth)?);
            }
            continue;
        }
        let schema = match place {
            Place::File(schemas) => resource_type(entry).and_then(|ty| schemas.get(ty)).map(|schema| &schema.block),
            Place::Dynamic(schema) => schema,
            Place::Block(schema) => schema.and_then(|schema| schema.blocks.get(name)).map(|nested| &nested.block),
        };
        let inner_place = if block.kind == DYNAMIC { Place::Dynamic(schema) } else { Place::Block(schema) };
        let inner = body(&block.entries, std::mem::take(&mut above), inner_place, depth + 1)?;
        if block.kind == DYNAMIC {
            dynamic_names.insert(name);
        } else if dynamic_names.contains(name) {
            add(&mut members, &[DYNAMIC, name], repeated_once(inner));
            continue;
        }
        if matches!((place, name), (Place::File(_), "import" | "moved" | "removed")) {
            members.entry(name.to_owned()).or_insert(Json::List(Vec::new()));
        }
        let path: Vec<&str> = [&block.kind].into_iter().chain(&block.labels).map(String::as_str).collect();
        add(&mut members, &path, inner);
    }
    remarks.append(&mut above);
    // The order of a list of blocks matters, and the static ones that are left came first.
    if let Some(dynamic) = members.shift_remove(DYNAMIC) {
        members.insert(DYNAMIC.to_owned(), dynamic);
    }
    if !remarks.is_empty() {
        members.shift_insert(0, COMMENT.to_owned(), Json::Text(remarks.join(" ")));
    }
    Ok(members)
}

pub(super) fn resource_type(entry: &Entry) -> Option<&str> {
    let Entry::Block(block) = entry else { return None };
    block.labels.first().filter(|_| block.kind == "resource").map(String::as_str)
}

/// A static block as a dynamic one, so that it can stand after another of those.
fn repeated_once(content: Members) -> Members {
    Members::from([
        ("for_each".to_owned(), Json::List(vec![Json::Bool(true)])),
        // The default would hide the iterator of a block of the same name around it.
        ("iterator".to_owned(), Json::Text("once".into())),
        ("content".to_owned(), Json::Object(content)),
    ])
}

/// Puts a block under its type and labels. Several there make a list.
fn add(members: &mut Members, path: &[&str], block: Members) {
    let Some((name, labels)) = path.split_first() else { return };
    let slot = members.entry((*name).to_owned()).or_insert(Json::Null);
    *slot = match (std::mem::replace(slot, Json::Null), labels) {
        (Json::Null, []) => Json::Object(block),
        (Json::List(mut blocks), []) => {
            blocks.push(Json::Object(block));
            Json::List(blocks)
        }
        (first, []) => Json::List(vec![first, Json::Object(block)]),
        (known, _) => {
            let mut by_label = if let Json::Object(by_label) = known { by_label } else { Members::new() };
            add(&mut by_label, labels, block);
            Json::Object(by_label)
        }
    };
}
