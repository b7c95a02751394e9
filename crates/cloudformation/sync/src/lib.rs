//! Writes what differs in a stack's live resources into its template and its parameters. It does no I/O.
//!
//! Each difference has several possible edits, from the one at the value's definition to the narrowest. The first is
//! taken under which the evaluated template changes in nothing else, in this stack or in any that shares the template.

mod changes;
mod compare;
mod deletion;
mod edit;
mod identity;
mod parameter_file;
mod parameters;
mod proof;
mod run;
mod transforms;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;
use unclick_changes::Change;
use unclick_cloudformation::Node;
use unclick_template::{Document, Scope};

pub use identity::mismatch;
pub use parameter_file::{ParameterFile, ParameterFileError};
pub use parameters::is_no_echo;
pub use run::sync;
pub use values::texts;

/// Parameters' values, by name.
pub type Values = BTreeMap<String, String>;

/// What the next deployment will be made from.
#[derive(Clone)]
pub struct Code {
    pub template: Document,
    /// What the stack's parameter file gives. None if it has no such file.
    pub values: Option<Values>,
    /// What its secrets file gives.
    pub secrets: Values,
}

/// A deployed stack, and its live resources.
pub struct Stack<'a> {
    /// Its template as it was sent.
    pub original: &'a Document,
    /// Its template after the transforms.
    pub processed: &'a Document,
    /// What the names in that stand for.
    pub scope: Scope,
    /// The values that it was deployed with, but for the secret ones.
    pub parameters: Values,
    /// Whether the secrets file is known to hold the secret ones.
    pub has_these_secrets: bool,
    /// By logical id, those that could be read or are known to be deleted.
    pub resources: BTreeMap<String, Seen>,
    /// The other stacks that are deployed from the template.
    pub others: Vec<Environment>,
    /// By an output's name, a stack that imports it.
    pub importers: BTreeMap<String, String>,
    /// The keys that come first in a new map.
    pub leading_keys: &'a [String],
    pub account: &'a dyn Account,
}

/// Another stack that shares the template.
pub struct Environment {
    pub name: String,
    pub values: Values,
}

/// What became of a resource of the stack.
#[derive(Clone)]
pub enum Seen {
    Live(Live),
    Deleted,
}

/// A live resource, in the properties of its type.
#[derive(Clone, Default)]
pub struct Live {
    pub properties: Json,
    /// Those that someone must have chosen, which leaves out the defaults.
    pub chosen: Json,
    /// The texts among them that are or hold a secret.
    pub secrets: BTreeSet<String>,
    /// The Terraform arguments that a controller moves, each with a sentence on that.
    pub moved: Vec<(String, String)>,
}

/// What only the catalogue and the live account can tell. A path has the properties' names, and no list's indexes.
pub trait Account {
    /// Whether the resource would have been read with this property if it had one.
    fn reads(&self, resource: &str, path: &[String]) -> bool;
    /// The `Ref`, `Fn::GetAtt` or `Fn::Sub` that gives this text, where it stands for a resource of the stack.
    fn reference(&self, ty: &str, path: &[String], text: &str) -> Option<Node>;
    /// Whether a secret stands somewhere in this text.
    fn holds_secret(&self, text: &str) -> bool;
    /// Whether the texts are two ids of one resource.
    fn are_one_resource(&self, one: &str, other: &str) -> bool;
}

/// Where a value is defined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Site {
    /// By the keys and indexes that lead to it.
    Template(Vec<String>),
    /// In the parameter file, by name.
    Parameter(String),
    /// In the secrets file, by name.
    Secret(String),
}

/// The edited code, and what became of each difference.
pub struct Synced {
    pub code: Code,
    pub changes: Vec<(Change, Site)>,
    /// The texts that a secret has replaced, which are secrets too.
    pub replaced_secrets: BTreeSet<String>,
}
