//! Finished code, with every name and order settled. A writer only formats it.

use std::collections::BTreeMap;

use crate::{Body, Expr, Finding, Ignored, Key, ProviderBuild, Reference};

#[derive(Debug)]
pub struct Program {
    pub provider: ProviderBuild,
    pub provider_arguments: Body,
    pub root: Module,
    pub imports: Vec<Import>,
    /// Files beside the code: their path there, and their name beside the snapshot.
    pub files: BTreeMap<String, String>,
    /// The order of the arguments and keys that come first.
    pub leading_keys: Vec<String>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Default)]
pub struct Module {
    pub resources: Vec<ResourceBlock>,
    pub data: Vec<DataBlock>,
    pub variables: Vec<Variable>,
    pub locals: Body,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourceBlock {
    pub ty: String,
    pub label: String,
    /// The file that holds it, without `.tf`.
    pub file: String,
    pub body: Body,
    /// Arguments that come before the program's leading keys.
    pub first: Vec<String>,
    pub depends_on: Vec<Dependency>,
    pub ignored: Vec<Ignored>,
    pub prevent_destroy: bool,
    /// Why it is not proven. Such a block is set aside, so that the first plan still only imports.
    pub unproven: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dependency {
    pub on: Vec<Expr>,
    pub because: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DataBlock {
    pub ty: String,
    pub label: String,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub description: String,
    pub ty: String,
    pub sensitive: bool,
    pub source: Source,
}

/// Where a variable's value comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// The file of values that is committed with the code.
    Given(Expr),
    /// The private file of secrets; None if the value is not at hand.
    Secret(Option<String>),
    /// Nowhere: it has this default, which stands for "not set".
    Optional(Expr),
}

#[derive(Clone, Debug)]
pub struct Import {
    pub to: Reference,
    pub id: String,
    pub key: Key,
    pub unproven: Option<String>,
}
