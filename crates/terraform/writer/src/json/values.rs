//! Values as JSON.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::hcl;
use crate::strings::{Part, quoted, unquoted};
use crate::tree::Code;

pub(super) type Members = IndexMap<String, Json>;

/// Keeps the order of members, and every digit of a number.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Json {
    Null,
    Bool(bool),
    Literal(Box<RawValue>),
    Text(String),
    List(Vec<Json>),
    Object(Members),
}

/// JSON that Terraform reads as the same value. `depth` is that of the HCL, whose lines a conditional keeps.
pub(super) fn value(code: &Code, is_constant: bool, depth: usize) -> Result<Json, String> {
    let inner = |item: &Code| value(item, is_constant, depth + 1);
    match code {
        Code::Literal(text) => {
            RawValue::from_string(text.clone()).map(Json::Literal).map_err(|error| error.to_string())
        }
        Code::Constant(code) => value(code, true, depth),
        Code::List(items) => {
            let elements = items.iter().filter(|item| !matches!(item, Code::Comment(_)));
            elements.map(inner).collect::<Result<_, _>>().map(Json::List)
        }
        Code::Object(members) | Code::Compact(members) => {
            let member = |(key, code): &(Code, Code)| Ok((string(key, is_constant, depth)?, inner(code)?));
            members.iter().map(member).collect::<Result<_, _>>().map(Json::Object)
        }
        _ => string(code, is_constant, depth).map(Json::Text),
    }
}

fn string(code: &Code, is_constant: bool, depth: usize) -> Result<String, String> {
    Ok(match code {
        Code::Bare(text) => text.clone(),
        Code::Type(ty) => ty.replace("{ ", "{").replace(" }", "}"),
        Code::Text(parts) if is_constant && let [Part::Text(text)] = parts.as_slice() => text.clone(),
        _ if is_constant => return Err("an expression stands where only a constant can".into()),
        Code::Text(parts) | Code::Heredoc(parts, ..) => unquoted(parts),
        _ => computed(&inline(code, depth)),
    })
}

/// A template that is one interpolation gives that value as it is, of whatever type.
pub(super) fn computed(code: &str) -> String {
    format!("${{{code}}}")
}

/// The value in HCL, on one line as far as that is easy.
pub(super) fn inline(code: &Code, depth: usize) -> String {
    let joined = |items: &[Code], depth| items.iter().map(|item| inline(item, depth)).collect::<Vec<_>>().join(", ");
    match code {
        Code::Heredoc(parts, ..) => quoted(parts),
        Code::List(items) => format!("[{}]", joined(items, depth + 1)),
        Code::Call(name, arguments) => format!("{name}({})", joined(arguments, depth)),
        Code::Object(members) | Code::Compact(members) => {
            object_code(members.iter().map(|(key, code)| (hcl::value(key, depth), inline(code, depth + 1))))
        }
        _ => hcl::value(code, depth),
    }
}

pub(super) fn object_code(members: impl Iterator<Item = (String, String)>) -> String {
    format!("{{{}}}", members.map(|(key, code)| format!("{key} = {code}")).collect::<Vec<_>>().join(", "))
}
