//! The existing root module that new code joins, and the resources that are managed already.

use std::collections::{BTreeMap, BTreeSet};

use unclick_model::program::Alias;
use unclick_model::{Address, Expr, Key, Reference};

/// A root module that people wrote.
#[derive(Clone, Debug, Default)]
pub struct Host {
    /// That of its default provider configuration.
    pub region: String,
    /// What it calls the provider. Empty for the usual name.
    pub provider_name: String,
    pub objects: Vec<Existing>,
    /// The types and labels that it declares.
    pub resources: BTreeSet<(String, String)>,
    /// The blocks of which its state has an instance, in any module.
    pub stated_blocks: BTreeSet<Address>,
    pub data: BTreeSet<(String, String)>,
    /// The data sources that have no arguments, and so can serve new code too.
    pub bare_data: BTreeSet<(String, String)>,
    pub variables: BTreeSet<String>,
    pub locals: BTreeSet<String>,
    /// The locals that are plain references, each with that reference's code.
    pub references: BTreeMap<String, String>,
    pub aliases: BTreeSet<String>,
    /// Those of them that new code can use.
    pub usable_aliases: BTreeMap<Alias, String>,
    /// The stems of the files in its `files` folder.
    pub files: BTreeSet<String>,
}

/// A resource that is managed already.
#[derive(Clone, Debug)]
pub struct Existing {
    pub key: Key,
    /// What profiles call it, in a cloud that has them.
    pub handle: Option<Key>,
    /// As in a profile.
    pub group: Option<String>,
    pub parent: Option<Key>,
    pub state: Expr,
    /// The arguments and nested blocks that its configuration sets, if that is at hand.
    pub written: Option<BTreeSet<String>>,
    pub address: Address,
    /// Whether that address is in the host, and not in another project.
    pub is_hosts: bool,
    /// Whether the caller will find the way to it. References to it then start with its whole address, as an iterator.
    pub is_deferred: bool,
    /// For one in a module, the outputs that give its attributes. One that gives all of it has the empty name.
    pub outputs: BTreeMap<String, Reference>,
}

impl Existing {
    /// What the cloud calls it, whichever type it is written as.
    pub fn handle(&self) -> &Key {
        self.handle.as_ref().unwrap_or(&self.key)
    }
}
