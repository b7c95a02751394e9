//! The address of one resource instance, as a state or a plan spells it.

use std::fmt::{self, Write};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Reference, Root, Step};

/// A resource instance's address, such as `module.a.aws_vpc.main["x"]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address {
    /// The module calls that lead to it, the outermost first.
    pub calls: Vec<Instance>,
    pub ty: String,
    /// The label and key of the resource itself, as opposed to those of the calls.
    pub instance: Instance,
}

/// A block's label, and which of its instances is meant if it has `count` or `for_each`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instance {
    pub label: String,
    pub key: Option<InstanceKey>,
}

/// A `count` index or a `for_each` key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum InstanceKey {
    Index(usize),
    Text(String),
}

/// The error for a text that is not a resource address.
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not the address of a resource, such as TYPE.LABEL or module.NAME.TYPE.LABEL[\"KEY\"]")]
pub struct BadAddress(String);

impl Instance {
    /// Makes an instance without a key.
    pub fn plain(label: impl Into<String>) -> Self {
        Self { label: label.into(), key: None }
    }

    /// Makes an instance of a block that has `for_each`, if there is a key.
    pub fn keyed(label: &str, key: Option<&String>) -> Self {
        Self { label: label.to_owned(), key: key.cloned().map(InstanceKey::Text) }
    }

    /// Its key as a step of a path, if it has one.
    pub fn step(&self) -> Option<Step> {
        self.key.as_ref().map(|key| match key {
            InstanceKey::Index(index) => Step::Index(*index),
            InstanceKey::Text(text) => Step::Key(text.clone()),
        })
    }
}

impl Address {
    /// Makes an address in the root module, with no key.
    pub fn plain(ty: impl Into<String>, label: impl Into<String>) -> Self {
        Self { calls: Vec::new(), ty: ty.into(), instance: Instance::plain(label) }
    }

    /// The block that declares it: the address without any key.
    pub fn block(&self) -> Self {
        let calls = self.calls.iter().map(|call| Instance::plain(&call.label)).collect();
        Self { calls, ..Self::plain(&self.ty, &self.instance.label) }
    }

    /// How code in its own module refers to it.
    pub fn reference(&self) -> Reference {
        let root = Root::Resource { ty: self.ty.clone(), label: self.instance.label.clone() };
        Reference { root, path: self.instance.step().into_iter().collect() }
    }

    /// The calls as a state's `module` member spells them. Empty for the root module.
    pub fn module(&self) -> String {
        self.calls.iter().map(|call| format!("module.{call}")).collect::<Vec<_>>().join(".")
    }
}

/// A key in brackets, in which nothing can end the string or start an interpolation.
pub(crate) fn write_key(key: &str, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    out.write_str("[\"")?;
    for character in key.replace("${", "$${").replace("%{", "%%{").chars() {
        match character {
            '"' | '\\' => write!(out, "\\{character}"),
            '\n' => out.write_str("\\n"),
            '\r' => out.write_str("\\r"),
            '\t' => out.write_str("\\t"),
            _ if character.is_control() => write!(out, "\\u{:04x}", u32::from(character)),
            _ => out.write_char(character),
        }?;
    }
    out.write_str("\"]")
}

impl fmt::Display for Instance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.label)?;
        match &self.key {
            None => Ok(()),
            Some(InstanceKey::Index(index)) => write!(out, "[{index}]"),
            Some(InstanceKey::Text(key)) => write_key(key, out),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.calls.iter().try_for_each(|call| write!(out, "module.{call}."))?;
        write!(out, "{}.{}", self.ty, self.instance)
    }
}

/// The name and key at the start of `text`, and what follows them.
fn take_instance(text: &str) -> Option<(Instance, &str)> {
    let (label, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    let is_name = label.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && label.chars().all(|character| character.is_alphanumeric() || matches!(character, '_' | '-'));
    let Some(inside) = rest.strip_prefix('[') else { return is_name.then(|| (Instance::plain(label), rest)) };
    let mut keys = serde_json::Deserializer::from_str(inside).into_iter();
    let key = match keys.next()?.ok()? {
        InstanceKey::Text(key) => InstanceKey::Text(key.replace("$${", "${").replace("%%{", "%{")),
        index @ InstanceKey::Index(_) => index,
    };
    let rest = inside[keys.byte_offset()..].strip_prefix(']')?;
    is_name.then(|| (Instance { label: label.to_owned(), key: Some(key) }, rest))
}

fn parse(mut text: &str) -> Option<Address> {
    let mut calls = Vec::new();
    while let Some(call) = text.strip_prefix("module.") {
        let (call, rest) = take_instance(call)?;
        calls.push(call);
        text = rest.strip_prefix('.')?;
    }
    let (ty, rest) = take_instance(text)?;
    let (instance, rest) = take_instance(rest.strip_prefix('.')?)?;
    (ty.key.is_none() && rest.is_empty()).then_some(Address { calls, ty: ty.label, instance })
}

impl FromStr for Address {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        parse(text).ok_or_else(|| BadAddress(text.to_owned()))
    }
}

impl TryFrom<String> for Address {
    type Error = BadAddress;

    fn try_from(text: String) -> Result<Self, BadAddress> {
        text.parse()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_written_as_it_was_read() {
        for text in [
            "t.a",
            "t.a[3]",
            r#"module.m["a.b]"].module.n[0].t.a["x"]"#,
            r#"t.本番["$${a} %%{b} \"c\" \\ \n \u0007 é"]"#,
        ] {
            assert_eq!(text.parse::<Address>().unwrap().to_string(), text);
        }
        let key = r#"t.a["$${a}"]"#.parse::<Address>().unwrap().instance.key;
        assert_eq!(key, Some(InstanceKey::Text("${a}".into())));
    }

    #[test]
    fn what_would_escape_into_code_is_no_address() {
        for text in ["", "t", "t.", "t.1a", "t.a b", "t.a\n}", "t.a[x]", "t.a[-1]", "t[0].a", "data.t.a", "module.m"] {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }
}
