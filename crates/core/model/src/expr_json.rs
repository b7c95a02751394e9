//! How an expression is stored: plain JSON, with an object of one `$` key for what JSON lacks.

use serde::de::Error as _;
use serde::ser::{Error as _, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use crate::{Body, Expr, Function, is_identifier};

fn looks_tagged<'a>(mut keys: impl ExactSizeIterator<Item = &'a String>) -> bool {
    keys.len() == 1 && keys.any(|key| key.starts_with('$'))
}

fn tagged<S: Serializer>(serializer: S, tag: &str, content: &impl Serialize) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(1))?;
    map.serialize_entry(tag, content)?;
    map.end()
}

impl Serialize for Expr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => flag.serialize(serializer),
            Self::Number(number) => number.to_json().serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Set(items) => tagged(serializer, "$set", items),
            Self::Map(members) if looks_tagged(members.keys()) => tagged(serializer, "$map", members),
            Self::Map(members) => members.serialize(serializer),
            Self::Block(body) => tagged(serializer, "$block", body),
            Self::Concat(parts) => tagged(serializer, "$concat", parts),
            Self::Call(Function::JsonEncode, arguments) => tagged(serializer, "$json", &arguments.first()),
            Self::Call(Function::Base64Encode, arguments) => tagged(serializer, "$base64", &arguments.first()),
            Self::Call(Function::Uuid, _) => tagged(serializer, "$random", &()),
            Self::Secret(name) => tagged(serializer, "$secret", name),
            Self::Unreadable(unset) => tagged(serializer, "$unreadable", unset),
            Self::File(name) => tagged(serializer, "$file", name),
            Self::Call(..) | Self::Ref(_) | Self::Dynamic(_) => {
                Err(S::Error::custom("a linked expression cannot be stored"))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(Json::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

fn read(json: Json) -> Result<Expr, String> {
    Ok(match json {
        Json::Null => Expr::Null,
        Json::Bool(flag) => Expr::Bool(flag),
        Json::Number(number) => Expr::Number(number.into()),
        Json::String(text) => Expr::Text(text),
        Json::Array(items) => Expr::List(read_items(items)?),
        Json::Object(members) if looks_tagged(members.keys()) => {
            let (tag, content) = members.into_iter().next().unwrap_or_default();
            read_tagged(&tag, content)?
        }
        Json::Object(members) => Expr::Map(read_members(members)?),
    })
}

fn read_tagged(tag: &str, content: Json) -> Result<Expr, String> {
    Ok(match (tag, content) {
        ("$set", Json::Array(items)) => Expr::Set(read_items(items)?),
        ("$map", Json::Object(members)) => Expr::Map(read_members(members)?),
        ("$block", Json::Object(body)) if body.keys().all(|key| is_identifier(key)) => Expr::Block(read_members(body)?),
        ("$concat", Json::Array(parts)) => Expr::concat(read_items(parts)?),
        ("$json", content) => Expr::call(Function::JsonEncode, read(content)?),
        ("$base64", content) => Expr::call(Function::Base64Encode, read(content)?),
        ("$random", Json::Null) => Expr::random(),
        ("$secret", Json::String(name)) if is_identifier(&name) => Expr::Secret(name),
        ("$unreadable", unset) => Expr::Unreadable(read(unset)?.into()),
        ("$file", Json::String(name)) if is_plain_file_name(&name) => Expr::File(name),
        _ => return Err(format!("malformed {tag:?} expression")),
    })
}

fn is_plain_file_name(name: &str) -> bool {
    name.split('.').all(|part| !part.is_empty() && part.chars().all(|character| character.is_ascii_alphanumeric()))
}

fn read_items(items: Vec<Json>) -> Result<Vec<Expr>, String> {
    items.into_iter().map(read).collect()
}

fn read_members(members: serde_json::Map<String, Json>) -> Result<Body, String> {
    members.into_iter().map(|(key, item)| Ok((key, read(item)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_dollar_key_is_not_a_tag() {
        let expr = Expr::Map([("$secret".to_owned(), Expr::text("not one"))].into());
        let stored = serde_json::to_string(&expr).unwrap();
        assert_eq!(stored, r#"{"$map":{"$secret":"not one"}}"#);
        assert_eq!(serde_json::from_str::<Expr>(&stored).unwrap(), expr);
    }

    #[test]
    fn names_that_would_escape_into_code_or_paths_are_refused() {
        for stored in
            [r#"{"$file":"../x.zip"}"#, r#"{"$block":{"a = 1\nb":2}}"#, r#"{"$secret":"a}"}"#, r#"{"$new":1}"#]
        {
            assert!(serde_json::from_str::<Expr>(stored).unwrap_err().to_string().contains("malformed"), "{stored}");
        }
    }
}
