//! Finished code, with every name and order settled. A writer only formats it.

use std::collections::{BTreeMap, BTreeSet};

use crate::dialect::{DefaultTagNames, Dialect};
use crate::outline::Outline;
use crate::rules::Echo;
use crate::{Address, Backend, Body, Expr, Finding, Ignored, Key, ProviderBuild, Step, Value};

/// The folder that holds the reusable modules.
pub const MODULES_FOLDER: &str = "modules";
/// The argument that chooses a provider configuration.
pub const PROVIDER: &str = "provider";

/// All the generated Terraform code, before it is formatted.
#[derive(Debug, Default)]
pub struct Program {
    pub provider: ProviderBuild,
    pub provider_arguments: Body,
    /// How each root module refuses another account, if the provider cannot, with the variable that names its own.
    pub account_check: Option<(crate::rules::AccountCheck, String)>,
    /// Further configurations of the provider, by alias.
    pub aliases: BTreeMap<String, Alias>,
    pub roots: Vec<RootModule>,
    /// By folder within `MODULES_FOLDER`.
    pub modules: BTreeMap<String, Module>,
    /// Files beside the code: their path there, and their name beside the snapshot.
    pub files: BTreeMap<String, String>,
    /// The order of the arguments and keys that come first.
    pub leading_keys: Vec<String>,
    pub dialect: Dialect,
    /// The provider's argument in which an alias may differ.
    pub region_argument: String,
    /// By root module's folder, the blocks that must exist before the others can be planned.
    pub needed_to_plan: BTreeMap<String, BTreeSet<Address>>,
    pub findings: Vec<Finding>,
    pub outline: Outline,
}

impl Program {
    /// Every import, with the root module that it is in.
    pub fn imports(&self) -> impl Iterator<Item = (&RootModule, &Import)> {
        self.roots.iter().flat_map(|root| root.imports.iter().map(move |import| (root, import)))
    }

    /// The folder of each root module, with the keys of its default tags.
    pub fn default_tag_keys(&self) -> impl Iterator<Item = (String, BTreeSet<String>)> {
        self.roots.iter().map(|root| {
            (root.folder.clone(), root.default_tags.iter().flat_map(|defaults| defaults.tags.keys().cloned()).collect())
        })
    }
}

/// How a configuration of the provider differs from the default one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Alias {
    pub region: Option<String>,
    pub lacks_default_tags: bool,
}

/// A module that is applied directly, with its imports.
#[derive(Debug, Default)]
pub struct RootModule {
    /// Empty if it is the only one.
    pub folder: String,
    pub module: Module,
    pub imports: Vec<Import>,
    /// The folders of the root modules whose resources it uses.
    pub uses: Vec<String>,
    pub backend: Option<Backend>,
    pub default_tags: Option<DefaultTags>,
    /// The live value of each of its outputs, for a state that is written with the code.
    pub output_values: BTreeMap<String, Value>,
}

/// The tags that a root module's provider gives to all its resources, which therefore do not repeat them.
#[derive(Clone, Debug)]
pub struct DefaultTags {
    pub names: DefaultTagNames,
    pub tags: BTreeMap<String, String>,
}

impl DefaultTags {
    /// The block that sets them in the provider's configuration, with its name.
    pub fn block(&self) -> (String, Expr) {
        let tags = self.tags.iter().map(|(key, value)| (key.clone(), Expr::text(value))).collect();
        (self.names.block.clone(), Expr::Block([(self.names.argument.clone(), Expr::Map(tags))].into()))
    }
}

/// The blocks of one Terraform module.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub description: String,
    pub calls: Vec<Call>,
    pub outputs: Vec<Output>,
    pub resources: Vec<ResourceBlock>,
    pub data: Vec<DataBlock>,
    pub variables: Vec<Variable>,
    pub locals: Body,
}

impl Module {
    /// Every expression in it that can refer to a variable, for editing.
    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let arguments = self.calls.iter_mut().flat_map(|call| call.arguments.values_mut());
        let declared = self.locals.values_mut().chain(self.outputs.iter_mut().map(|output| &mut output.value));
        let data = self.data.iter_mut().flat_map(|data| data.body.values_mut());
        let blocks = self.resources.iter_mut().flat_map(|block| {
            let waits = block.depends_on.iter_mut().flat_map(|wait| &mut wait.on);
            let guard = block.guard.iter_mut().flat_map(Guard::exprs_mut);
            block.body.values_mut().chain(&mut block.for_each).chain(&mut block.count).chain(waits).chain(guard)
        });
        blocks.chain(arguments).chain(declared).chain(data)
    }
}

/// A `resource` block, and the file that it goes in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourceBlock {
    pub ty: String,
    pub label: String,
    /// The file that holds it, without `.tf`.
    pub file: String,
    pub for_each: Option<Expr>,
    pub count: Option<Expr>,
    pub body: Body,
    /// Arguments that come before the program's leading keys.
    pub first: Vec<String>,
    pub depends_on: Vec<Dependency>,
    pub ignored: Vec<Ignored>,
    /// By top-level argument, the comment above it.
    pub comments: BTreeMap<String, String>,
    pub guard: Option<Guard>,
    pub prevent_destroy: bool,
    /// Why it is not proven. Such a block is set aside, so that the first plan still only imports.
    pub unproven: Option<String>,
}

/// A postcondition that stops an edit of `arguments` until the variables are set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    /// Each with the value that it has while it is not set.
    pub variables: Vec<(Expr, Expr)>,
    /// The top-level arguments that must also be out of `ignore_changes`, or their variables would not be sent.
    pub ignored: Vec<String>,
    pub arguments: Vec<String>,
    /// Of the arguments as they were imported.
    pub checksum: Expr,
}

impl Guard {
    /// Its references to variables, and its checksum.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.variables.iter().map(|(variable, _)| variable).chain([&self.checksum])
    }

    /// Like `exprs`, for editing.
    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.variables.iter_mut().map(|(variable, _)| variable).chain([&mut self.checksum])
    }
}

/// Entries of `depends_on`, and the reason for them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dependency {
    pub on: Vec<Expr>,
    pub because: String,
}

/// A `data` block.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DataBlock {
    pub ty: String,
    pub label: String,
    pub body: Body,
}

/// An input variable of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub description: String,
    pub ty: String,
    pub sensitive: bool,
    pub source: Source,
    pub validation: Option<Validation>,
}

/// What a variable's value must be, beyond its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Validation {
    CidrBlock,
}

/// Where a variable's value comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// The file of values that is committed with the code.
    Given(Expr),
    /// The private file of secrets; None if the value is not at hand.
    Secret(Option<String>),
    /// Nowhere: it has this default.
    Optional(Expr),
    /// The module's caller, who must give one.
    Caller,
}

/// A live resource, and the address that it is imported to.
#[derive(Clone, Debug, Default)]
pub struct Import {
    pub to: Address,
    pub id: String,
    /// Unless it is empty, the block gives this in place of the id.
    pub identity: BTreeMap<String, String>,
    pub key: Key,
    /// The alias of its provider configuration, if that is not the default one.
    pub alias: Option<String>,
    /// The addresses that it had before, the oldest first.
    pub earlier: Vec<Address>,
    /// As in its `Profile`.
    pub former_key: Option<Key>,
    /// The blocks of another type that held it before. A state must forget those, and not destroy them.
    pub former_blocks: Vec<Address>,
    /// The blocks that it refers to or waits for, without keys.
    pub after: Vec<Address>,
    pub unproven: Option<String>,
    /// Whether it is unproven, and the rest of the code uses it.
    pub is_prerequisite: bool,
    pub holds_data: bool,
    /// Where its code has sensitive values.
    pub sensitive: Vec<Vec<Step>>,
    pub echo: Option<Echo>,
}

impl Import {
    /// Makes a proven import that has no earlier addresses, and that waits for nothing.
    pub fn new(to: Address, id: String, key: Key) -> Self {
        Self { to, id, key, ..Self::default() }
    }
}

/// A `module` block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub name: String,
    /// A key of `Program::modules`.
    pub module: String,
    pub arguments: Body,
}

/// A value that a module hands to its caller.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub name: String,
    pub description: String,
    pub value: Expr,
}

/// A generated file's path and content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Relative to the output folder, with forward slashes.
    pub path: String,
    pub text: String,
    /// Whether only its owner may read it.
    pub private: bool,
}
