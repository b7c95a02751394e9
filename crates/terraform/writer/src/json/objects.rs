//! Arguments that are lists of objects. HCL may write those as blocks; JSON must give the list, with every member.

use std::collections::BTreeMap;

use unclick_model::Type;

use super::values::{Json, Members, computed, inline, object_code, value};
use crate::tree::{Block, Code, DYNAMIC, Entry};

type ObjectType = BTreeMap<String, Type>;

pub(super) fn element_type(ty: &Type) -> Option<&ObjectType> {
    let (Type::List(element) | Type::Set(element)) = ty else { return None };
    if let Type::Object(members) = element.as_ref() { Some(members) } else { None }
}

fn blocks<'a>(body: &'a [Entry], name: &'a str) -> impl Iterator<Item = &'a Block> {
    let all = body.iter().filter_map(|entry| if let Entry::Block(block) = entry { Some(block) } else { None });
    all.filter(move |block| block.name() == name)
}

fn arguments(body: &[Entry]) -> impl Iterator<Item = (&String, &Code)> {
    body.iter().filter_map(|entry| if let Entry::Argument(name, code) = entry { Some((name, code)) } else { None })
}

/// The members that are no argument of `body`, each with the type of its elements if it is written as blocks.
fn others<'a>(body: &[Entry], ty: &'a ObjectType) -> impl Iterator<Item = (&'a String, Option<&'a ObjectType>)> {
    let unset = ty.iter().filter(|(name, _)| arguments(body).all(|(argument, _)| argument != *name));
    unset.map(|(name, ty)| (name, element_type(ty).filter(|_| blocks(body, name).next().is_some())))
}

/// The value that the blocks of one name in `body` stand for.
pub(super) fn list(body: &[Entry], name: &str, ty: &ObjectType, depth: usize) -> Result<Json, String> {
    if blocks(body, name).any(|block| block.kind == DYNAMIC) {
        return Ok(Json::Text(computed(&list_code(body, name, ty, depth))));
    }
    let objects = blocks(body, name).map(|block| object(&block.entries, ty, depth + 1).map(Json::Object));
    Ok(Json::List(objects.collect::<Result<_, _>>()?))
}

fn object(body: &[Entry], ty: &ObjectType, depth: usize) -> Result<Members, String> {
    let set = arguments(body).map(|(name, code)| Ok((name.clone(), value(code, false, depth)?)));
    let unset = others(body, ty)
        .map(|(name, nested)| Ok((name.clone(), nested.map_or(Ok(Json::Null), |ty| list(body, name, ty, depth))?)));
    set.chain(unset).collect()
}

fn list_code(body: &[Entry], name: &str, ty: &ObjectType, depth: usize) -> String {
    let part =
        |Block { kind, entries, .. }: &Block| match (arguments(entries).next(), blocks(entries, "content").next()) {
            (Some((_, each)), Some(content)) if kind == DYNAMIC => {
                let (each, element) = (inline(each, depth + 1), element_code(&content.entries, ty, depth + 2));
                format!("[for {name} in [for k, v in ({each}) : {{key = k, value = v}}] : {element}]")
            }
            _ => format!("[{}]", element_code(entries, ty, depth + 1)),
        };
    let parts: Vec<String> = blocks(body, name).map(part).collect();
    let all = if let [only] = parts.as_slice() { only.clone() } else { format!("concat({})", parts.join(", ")) };
    if blocks(body, name).any(|block| block.kind != DYNAMIC) {
        return all;
    }
    // Having no blocks leaves the argument unset, where an empty list would remove what exists.
    format!("one([for all in [{all}] : all if length(all) > 0])")
}

fn element_code(body: &[Entry], ty: &ObjectType, depth: usize) -> String {
    let set = arguments(body).map(|(name, code)| (name.clone(), inline(code, depth)));
    let code = |name, nested: Option<_>| nested.map_or("null".into(), |ty| list_code(body, name, ty, depth));
    object_code(set.chain(others(body, ty).map(|(name, nested)| (name.clone(), code(name, nested)))))
}
