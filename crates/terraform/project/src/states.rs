//! The state of each workspace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::files::{self, MAX_STATE_BYTES};
use crate::program::Program;
use crate::{Error, Project, env_var};

const DEFAULT: &str = "default";

/// The bytes of one workspace's state, and where they came from.
pub struct PulledState {
    pub workspace: String,
    pub is_current: bool,
    /// Its file, if the backend is the local one.
    pub path: Option<PathBuf>,
    pub bytes: Vec<u8>,
}

pub(crate) fn selected_workspace(data_folder: &Path) -> Result<String, Error> {
    let path = data_folder.join("environment");
    let selected = if path.is_file() { files::text(&path)?.trim().to_owned() } else { String::new() };
    Ok(env_var("TF_WORKSPACE").unwrap_or(if selected.is_empty() { DEFAULT.into() } else { selected }))
}

impl Project {
    pub(crate) fn backend_type(&self) -> &str {
        self.tree.root().backend.as_ref().map_or("local", |block| block.labels.first().unwrap_or(&block.kind))
    }

    pub(crate) fn may_run_remotely(&self) -> bool {
        ["cloud", "remote"].contains(&self.backend_type())
    }

    /// What `init` recorded, which takes in `-backend-config`. Null if there is nothing.
    pub(crate) fn initialised_backend(&self) -> Result<Value, Error> {
        let path = self.data_folder.join("terraform.tfstate");
        let record = if path.is_file() { files::json(&path)? } else { Value::Null };
        Ok(record.get("backend").or(record.get("state_store")).cloned().unwrap_or_default())
    }

    /// Where each workspace keeps its state, if that is in plain files here.
    pub(crate) fn local_paths(&self) -> Result<Option<BTreeMap<String, PathBuf>>, Error> {
        let (root, initialised) = (self.tree.root(), self.initialised_backend()?);
        let is_encrypted = root.encrypts_state || env_var("TF_ENCRYPTION").is_some();
        if self.backend_type() != "local"
            || initialised["type"].as_str().is_some_and(|ty| ty != "local")
            || is_encrypted
        {
            return Ok(None);
        }
        let place = |name: &str, default: &str| {
            let written = root.backend.as_ref().and_then(|block| block.get(name));
            let path = initialised["config"][name].as_str().or(written.map_or(Some(default), |path| path.as_str()));
            path.map(|path| self.folder.join(path))
        };
        let (Some(path), Some(others)) =
            (place("path", "terraform.tfstate"), place("workspace_dir", "terraform.tfstate.d"))
        else {
            return Ok(None);
        };
        let names = if others.is_dir() { files::names_in(&others)? } else { Vec::new() };
        let named = names.iter().map(|name| (name.clone(), others.join(name).join("terraform.tfstate")));
        Ok(Some(named.chain([(DEFAULT.to_owned(), path)]).collect()))
    }

    /// The state of every workspace that has one. A backend other than the local one is read through `program`, or
    /// else through the Terraform or OpenTofu on `PATH`.
    pub fn states(&self, program: Option<&Path>) -> Result<Vec<PulledState>, Error> {
        let mut states = Vec::new();
        if let Some(paths) = self.local_paths()? {
            for (workspace, path) in paths.into_iter().filter(|(_, path)| path.is_file()) {
                let bytes = files::bytes(&path, MAX_STATE_BYTES)?;
                states.push(PulledState {
                    is_current: workspace == self.workspace,
                    workspace,
                    path: Some(path),
                    bytes,
                });
            }
        } else {
            let program = self.program(program)?;
            for (workspace, is_current) in workspaces(&program)? {
                let mut bytes = program.run(&["state", "pull"], Some(&workspace), "")?;
                // Warnings may come before it.
                let before = bytes.split_inclusive(|byte| *byte == b'\n').take_while(|line| !line.starts_with(b"{"));
                bytes.drain(..before.map(<[u8]>::len).sum::<usize>());
                // A workspace that has no state prints nothing.
                states.extend((!bytes.is_empty()).then_some(PulledState { workspace, is_current, path: None, bytes }));
            }
        }
        Ok(states)
    }
}

/// Their names, and whether each is the selected one.
fn workspaces(program: &Program) -> Result<Vec<(String, bool)>, Error> {
    let printed = match program.run(&["workspace", "list"], None, "") {
        Err(Error::Failed { said, .. }) if said.contains("workspaces not supported") => Vec::new(),
        other => other?,
    };
    let entry = |line: &str| {
        let name = line.strip_prefix("* ").or(line.strip_prefix("  "))?;
        (!name.is_empty() && !name.contains(' ')).then(|| (name.to_owned(), line.starts_with('*')))
    };
    let listed: Vec<_> = String::from_utf8_lossy(&printed).lines().filter_map(entry).collect();
    Ok(if listed.is_empty() { vec![(DEFAULT.to_owned(), true)] } else { listed })
}
