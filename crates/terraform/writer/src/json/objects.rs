//! Arguments that are lists of objects. HCL may write those as blocks; JSON must give the list, with every member.

use std::collections::BTreeMap;

use hcl_edit::structure::{Block, BlockLabel, Body};
use unclick_model::Type;

use super::values::{Json, Members, Source, StringMode, object_code};

pub(super) const DYNAMIC: &str = "dynamic";

type ObjectType = BTreeMap<String, Type>;

pub(super) fn element_type(ty: &Type) -> Option<&ObjectType> {
    let (Type::List(element) | Type::Set(element)) = ty else { return None };
    if let Type::Object(members) = element.as_ref() { Some(members) } else { None }
}

/// The type of the block, or of those that it generates.
pub(super) fn kind_of(block: &Block) -> &str {
    block.labels.first().filter(|_| block.has_ident(DYNAMIC)).map_or(block.ident.as_str(), BlockLabel::as_str)
}

fn blocks<'a>(body: &'a Body, kind: &'a str) -> impl Iterator<Item = &'a Block> {
    body.blocks().filter(move |block| kind_of(block) == kind)
}

/// The value that the blocks of one kind in `body` stand for.
pub(super) fn list(source: Source, body: &Body, kind: &str, ty: &ObjectType) -> Result<Json, String> {
    if blocks(body, kind).any(|block| block.has_ident(DYNAMIC)) {
        return Ok(Json::computed(&list_code(source, body, kind, ty)?));
    }
    let objects = blocks(body, kind).map(|block| object(source, &block.body, ty).map(Json::Object));
    Ok(Json::List(objects.collect::<Result<_, _>>()?))
}

fn object(source: Source, body: &Body, ty: &ObjectType) -> Result<Members, String> {
    let mut members = Members::new();
    for attribute in body.attributes() {
        members.insert(attribute.key.as_str().to_owned(), source.value(&attribute.value, StringMode::Template)?);
    }
    for (name, ty) in ty.iter().filter(|(name, _)| !body.has_attribute(name)) {
        let nested = nested_type(body, name, ty).map(|ty| list(source, body, name, ty));
        members.insert(name.clone(), nested.transpose()?.unwrap_or(Json::Null));
    }
    Ok(members)
}

/// The type of its elements, if the member is written as blocks.
fn nested_type<'a>(body: &Body, name: &str, ty: &'a Type) -> Option<&'a ObjectType> {
    element_type(ty).filter(|_| blocks(body, name).next().is_some())
}

fn list_code(source: Source, body: &Body, kind: &str, ty: &ObjectType) -> Result<String, String> {
    let part = |block: &Block| {
        if !block.has_ident(DYNAMIC) {
            return Ok(format!("[{}]", element_code(source, &block.body, ty)?));
        }
        let argument = |name| block.body.get_attribute(name).map(|attribute| source.code(&attribute.value));
        let (Some(each), Some(content)) = (argument("for_each"), block.body.get_blocks("content").next()) else {
            return Err(format!("a dynamic {kind} block is incomplete"));
        };
        let iterator = argument("iterator").unwrap_or_else(|| kind.to_owned());
        let element = element_code(source, &content.body, ty)?;
        Ok(format!("[for {iterator} in [for k, v in ({each}) : {{key = k, value = v}}] : {element}]"))
    };
    let parts = blocks(body, kind).map(part).collect::<Result<Vec<_>, String>>()?;
    let all = if let [only] = parts.as_slice() { only.clone() } else { format!("concat({})", parts.join(", ")) };
    if blocks(body, kind).any(|block| !block.has_ident(DYNAMIC)) {
        return Ok(all);
    }
    // Having no blocks leaves the argument unset, where an empty list would remove what exists.
    Ok(format!("one([for all in [{all}] : all if length(all) > 0])"))
}

fn element_code(source: Source, body: &Body, ty: &ObjectType) -> Result<String, String> {
    let mut members: Vec<_> =
        body.attributes().map(|attribute| (attribute.key.as_str(), source.code(&attribute.value))).collect();
    for (name, ty) in ty.iter().filter(|(name, _)| !body.has_attribute(name)) {
        let nested = nested_type(body, name, ty).map(|ty| list_code(source, body, name, ty));
        members.push((name, nested.transpose()?.unwrap_or_else(|| "null".into())));
    }
    Ok(object_code(members.into_iter()))
}
