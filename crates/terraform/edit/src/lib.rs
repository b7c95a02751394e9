//! Edits Terraform code that people wrote, in memory, so that it gives the values that are asked for.
//!
//! The code is evaluated with the origin of each value. A search proposes edits from those origins, and an edit is
//! kept only if evaluating it changes what was asked for and nothing else. The caller then has Terraform prove it.

mod add;
mod align;
mod compare;
mod data_sources;
mod deletion;
mod draft;
mod editor;
mod evaluate;
mod files;
mod gaps;
mod guards;
mod layout;
mod module;
mod naming;
mod offsetting;
mod recovery;
mod search;
mod settings;
mod syntax;
mod tidy;
mod traced;
mod trial;

use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};

pub use add::{NewCode, NewResource, Placement};
pub use compare::{Cause, Difference, Sides, add_required, is_alike, settable};
pub use editor::{Edited, Editor};
pub use evaluate::{Facts, Run, identity};
use naming::{Purpose, identifier, noun, telling_label};
pub use settings::{Verdict, Wish};
pub use tidy::tidied;
use unclick_terraform::Printer;

/// Why the code cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}:{line}: {cause}", path.display())]
    Syntax { path: PathBuf, line: usize, cause: String },
}

/// A root module, and what an edit of it must respect. All paths are absolute, without links.
pub struct Setup {
    pub root: PathBuf,
    /// As `Project::installed_modules` gives them.
    pub installed: HashMap<String, PathBuf>,
    pub run: Run,
    /// The other workspaces and files of values that the root module is run with. No edit may change their plans.
    pub other_runs: Vec<Run>,
    /// The module folders that other root modules may call. They only gain variables and outputs.
    pub shared_folders: BTreeSet<PathBuf>,
    /// The files of values that git ignores.
    pub private_files: BTreeSet<PathBuf>,
    /// Whether only new files may be written.
    pub keeps_old_files: bool,
    pub printer: Printer,
}

impl Setup {
    /// For a root module that is run in one way, with modules that nothing else calls.
    pub fn new(root: PathBuf, printer: Printer) -> Self {
        let (installed, other_runs, shared_folders, private_files) = Default::default();
        let run = Run { workspace: "default".to_owned(), var_files: Vec::new() };
        Self { root, installed, run, other_runs, shared_folders, private_files, keeps_old_files: false, printer }
    }
}

/// The way from a folder to a path, with forward slashes. Both are absolute.
pub fn relative_path(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
    let steps = from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared));
    let steps: Vec<_> = steps.map(|step| step.as_os_str().to_string_lossy()).collect();
    if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
}
