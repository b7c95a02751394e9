//! What Terraform manages already.

use std::collections::BTreeSet;

use crate::{Address, Key};

/// An object that a state holds, or that an import block is about to bring in.
#[derive(Clone, Debug, PartialEq)]
pub struct Managed {
    pub address: Address,
    /// Its provider configuration, as the state spells it. Objects that share one share an account. May be empty.
    pub provider: String,
    /// As in a version 4 state, secrets included. Of an import block only `id` is known, which is then the import id.
    pub attributes: serde_json::Value,
    /// The arguments and nested blocks that its configuration sets, if that is at hand.
    pub written: Option<BTreeSet<String>>,
    /// Where it was found, for messages.
    pub source: String,
}

/// A live resource, and the managed object that stands for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Held {
    pub key: Key,
    pub parent: Option<Key>,
    /// A place in the list of managed objects.
    pub object: usize,
}
