//! From a snapshot to a program: links, orders, names and folds its resources. Pure, and ignorant of any one cloud.
//!
//! Each folder is a stage, and uses only those before it: `load`, `link`, `name`, `select`, `variables`, `fold`, `assemble`.
//! Every step replaces a value only with an expression that evaluates to it, so what was proven stays proven.

mod assemble;
mod fold;
mod link;
mod load;
mod name;
mod select;
mod variables;

use std::borrow::Cow;
use std::collections::BTreeMap;

use unclick_model::corrections::Corrections;
use unclick_model::program::Program;
use unclick_model::rules::Rules;
use unclick_model::{Finding, FormatError, Key, Secrets, Snapshot};

pub use assemble::default_tags::adopt_default_tags;
pub use assemble::link_only::link_only;
pub use load::host::{Existing, Host};
use load::node::Graph;
use load::unicode::normalization_notes;
pub use name::pins::{Pin, Pins};
pub use select::error::SelectError;
pub use select::membership::{Belonging, Member, Membership, Revision};
pub use select::narrow::{select, selected_objects, tagged};
pub use select::neighbours::record_neighbours;
pub use select::picking::Picking;
pub use select::reach::{Reach, Reached, ReachedBy};
pub use select::seeds::reach;

/// Why a snapshot cannot be turned into a program.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Snapshot(#[from] FormatError),
    #[error(
        "it holds a resource of type {0}, which this unclick does not know: upgrade unclick, or give the --catalog of its scan"
    )]
    UnknownType(String),
    #[error("the built-in catalogue is faulty: {0}")]
    Pattern(#[from] regex::Error),
    #[error("it holds too many ids: {0}")]
    TooManyIds(#[from] aho_corasick::BuildError),
    /// The corrections contradict each other, or a name that is there already.
    #[error("{0}")]
    Correction(String),
}

/// How the code is organised.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub modules: Modules,
    pub layout: Layout,
    /// The key of the tag that names each resource's system, in place of the guess.
    pub group_by: Option<String>,
    pub corrections: Corrections,
    /// The names of the only systems to write. If there are none, all are written.
    pub systems: Vec<String>,
    /// For `Layout::Service`, each type's folder. A type that is not here goes to one named after its file.
    pub services: BTreeMap<String, String>,
    pub pins: Pins,
    /// For `link_only`, the stacks and logical ids that resources keep.
    pub placements: BTreeMap<Key, unclick_model::linked::Placement>,
    /// The labels that someone chose. They win over pins.
    pub labels: BTreeMap<Key, String>,
    /// The root module that the code is added to. It implies `Modules::None` and `Layout::Single`.
    pub host: Option<Host>,
    /// Whether each block must do without data sources, locals, and variables other than secrets. It implies the same.
    pub standalone: bool,
}

impl Options {
    /// The options, less those that others rule out.
    fn reconciled(&self) -> Cow<'_, Self> {
        let (modules, layout) = match self.modules {
            _ if self.host.is_some() || self.standalone => (Modules::None, Layout::Single),
            Modules::Single if self.layout.has_folders() => (Modules::Shared, self.layout),
            modules => (modules, self.layout),
        };
        let agrees = (modules, layout) == (self.modules, self.layout);
        if agrees { Cow::Borrowed(self) } else { Cow::Owned(Self { modules, layout, ..self.clone() }) }
    }
}

/// Which reusable modules are made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Modules {
    /// Look-alike systems share modules.
    #[default]
    Shared,
    /// Everything becomes one reusable module with one call. Only for `Layout::Single`.
    Single,
    /// Plain resource blocks.
    None,
}

/// How resources are divided among root modules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// One root module.
    #[default]
    Single,
    /// A root module for each system, and one for what they share.
    System,
    /// A root module for each environment, and one for what they share.
    Environment,
    /// A root module for each of `Options::services`.
    Service,
}

impl Layout {
    fn has_folders(self) -> bool {
        self != Self::Single
    }

    /// Whether each system has a root module to itself.
    fn is_by_system(self) -> bool {
        matches!(self, Self::System | Self::Service)
    }
}

/// Turns a snapshot into a program. Without `secrets` the code is the same, and findings name the missing values.
pub fn build(
    snapshot: &Snapshot,
    secrets: Option<&Secrets>,
    rules: &Rules,
    options: &Options,
) -> Result<Program, Error> {
    name::relabel::with_chosen_labels(&options.reconciled(), |options| {
        let graph = start(snapshot, rules, options, normalization_notes(snapshot, secrets))?;
        finish(graph, snapshot, secrets, options)
    })
}

/// Like `build`, but it may take the resources out of the snapshot, which saves a third of the memory.
pub fn build_once(
    snapshot: &mut Snapshot,
    secrets: Option<&Secrets>,
    rules: &Rules,
    options: &Options,
) -> Result<Program, Error> {
    if !options.labels.is_empty() {
        return build(snapshot, secrets, rules, options);
    }
    let (options, notes) = (options.reconciled(), normalization_notes(snapshot, secrets));
    snapshot.resources.iter_mut().for_each(|resource| resource.reply = None);
    let graph = start(snapshot, rules, &options, notes)?;
    snapshot.resources = Vec::new();
    finish(graph, snapshot, secrets, &options)
}

/// The last step that reads the snapshot's resources.
fn start<'a>(
    snapshot: &Snapshot,
    rules: &'a Rules,
    options: &'a Options,
    notes: Result<Vec<Finding>, FormatError>,
) -> Result<Graph<'a>, Error> {
    let mut graph = Graph::load(snapshot, rules)?;
    if options.standalone {
        graph.nodes.retain(|node| !node.is_lookup);
    }
    graph.can_trim = true;
    graph.findings.extend(notes?);
    if let Some(host) = &options.host {
        graph.add_existing(host.objects.iter());
    }
    Ok(graph)
}

fn finish(
    mut graph: Graph,
    snapshot: &Snapshot,
    secrets: Option<&Secrets>,
    options: &Options,
) -> Result<Program, Error> {
    link::connect(&mut graph)?;
    assemble::host::existing_to_lookups(&mut graph);
    link::cycles::break_cycles(&mut graph);
    let mut program = assemble::program::assemble(graph, snapshot, secrets, options)?;
    assemble::renames::rename(&mut program, &options.corrections)?;
    Ok(program)
}
