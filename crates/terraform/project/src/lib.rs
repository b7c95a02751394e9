//! Reads a Terraform or OpenTofu root module that people wrote. Nothing here changes its folder or its state.

mod analysis;
mod block;
mod console;
mod error;
mod evaluate;
mod files;
mod functions;
mod json;
mod module;
mod moves;
mod names;
mod outputs;
mod program;
mod provider;
mod resources;
mod states;
mod syntax;
mod tree;
mod variant;

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};

use block::Block;
pub use error::Error;
pub use evaluate::automatic_var_files;
pub use json::json_labels;
pub use module::{code_files, managing_blocks};
pub use names::Names;
pub use program::{find_program, program_name};
pub use provider::ProviderUse;
pub use states::PulledState;
use tree::Tree;
pub use tree::{local_calls, local_source};

/// How far a chain of locals is followed.
const MAX_HOPS: usize = 64;

/// An existing root module on disk, with the modules that it calls.
#[derive(Clone, Debug)]
pub struct Project {
    folder: PathBuf,
    /// Where `init` keeps its work.
    data_folder: PathBuf,
    workspace: String,
    tree: Tree,
    names: Names,
    lock_file: Block,
    /// The files of values that it is run with, besides those that Terraform loads by itself.
    var_files: Vec<PathBuf>,
    may_lock: bool,
}

/// None if it is empty.
fn env_var(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

impl Project {
    /// Reads the code in a folder, and that of the modules it calls as far as they are on disk.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let data_folder = folder.join(env_var("TF_DATA_DIR").as_deref().unwrap_or(".terraform"));
        let tree = Tree::read(folder, &data_folder)?;
        let workspace = states::selected_workspace(&data_folder)?;
        let lock_file = folder.join(".terraform.lock.hcl");
        let lock_file = if lock_file.is_file() { Block::read(&lock_file)? } else { Block::default() };
        Ok(Self {
            folder: folder.to_owned(),
            data_folder,
            workspace,
            names: Names::of(tree.root()),
            tree,
            lock_file,
            var_files: Vec::new(),
            may_lock: true,
        })
    }

    /// Lets its provider blocks be evaluated as with `-var-file`. A path may also start in the root module.
    pub fn with_var_files(mut self, paths: &[PathBuf]) -> Self {
        let find = |path: &PathBuf| if path.is_file() { path.clone() } else { self.folder.join(path) };
        self.var_files = paths.iter().map(find).map(|path| std::path::absolute(&path).unwrap_or(path)).collect();
        self
    }

    /// Gives up a value that could only be had under the lock of a remote state.
    pub fn without_locks(self) -> Self {
        Self { may_lock: false, ..self }
    }

    /// Whether the folder has any Terraform files.
    pub fn has_code(&self) -> bool {
        self.tree.root().has_code
    }

    /// Where `init` keeps its work.
    pub fn data_folder(&self) -> &Path {
        &self.data_folder
    }

    /// The folders of the modules that `init` installed, by their chain of labels, each after a dot.
    pub fn installed_modules(&self) -> Result<HashMap<String, PathBuf>, Error> {
        tree::installed(&self.data_folder)
    }

    /// The selected workspace.
    pub fn workspace(&self) -> &str {
        &self.workspace
    }

    /// Where the root module is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }
}
