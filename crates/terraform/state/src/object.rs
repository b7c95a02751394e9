//! What every format says of an object: where it is, and its attributes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::RawValue;
use unclick_model::{Address, Instance, InstanceKey, Managed};

use crate::Error;

pub(crate) type RawAttributes = BTreeMap<String, Box<RawValue>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    Managed,
    Data,
    /// Only in a plan.
    Ephemeral,
}

/// `module` is as in `module.a["x"].module.b`, and empty for the root.
pub(crate) fn calls(module: &str) -> Result<Vec<Instance>, Error> {
    if module.is_empty() {
        return Ok(Vec::new());
    }
    let inside = format!("{module}.type.label").parse::<Address>();
    inside.map(|address| address.calls).map_err(|_| Error::Damaged(format!("{module:?} is not a module's address")))
}

pub(crate) fn address(calls: &[Instance], ty: &str, label: &str, key: Option<InstanceKey>) -> Result<Address, Error> {
    Ok(Address { calls: calls.to_vec(), ty: name(ty)?, instance: Instance { label: name(label)?, key } })
}

/// Wider than an identifier: before Terraform 0.12 a name could start with a digit or a dash.
pub(crate) fn name(text: &str) -> Result<String, Error> {
    let fits = |character: char| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' => true,
        _ => !character.is_ascii() && !character.is_control() && !character.is_whitespace(),
    };
    if text.is_empty() || !text.chars().all(fits) {
        return Err(Error::Damaged(format!("{text:?} is not a valid name")));
    }
    Ok(text.to_owned())
}

/// An attribute too deep or too large for the parser is null. It identifies nothing, and Terraform accepts it.
pub(crate) fn attributes(raw: &RawAttributes) -> Json {
    raw.iter().map(|(name, value)| (name, serde_json::from_str::<Json>(value.get()).unwrap_or_default())).collect()
}

pub(crate) fn managed(address: Address, provider: &str, attributes: Json, source: &str) -> Managed {
    Managed { address, provider: provider.to_owned(), attributes, written: None, source: source.to_owned() }
}
