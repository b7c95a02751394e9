//! Finds who else runs a root module's code: other callers of its modules, other workspaces and other files of values.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use unclick_edit::{Run, Setup};
use unclick_project::{Project, automatic_var_files, local_calls};
use unclick_terraform::Printer;
use walkdir::WalkDir;

/// `workspaces` are the other ones that have resources.
pub fn setup(project: &Project, var_files: &[PathBuf], workspaces: &[String], printer: Printer) -> Result<Setup> {
    let root = project.folder().canonicalize()?;
    // As with Terraform's `-chdir`, a path may start in the root module.
    let find = |path: &PathBuf| {
        path.canonicalize()
            .or_else(|_| root.join(path).canonicalize())
            .with_context(|| format!("cannot read {}", path.display()))
    };
    let run = Run {
        workspace: project.workspace().to_owned(),
        var_files: var_files.iter().map(find).collect::<Result<_>>()?,
    };
    let names = names_in(&root);
    let values: Vec<PathBuf> =
        automatic_var_files(&names).map(|name| root.join(name)).chain(run.var_files.iter().cloned()).collect();
    Ok(Setup {
        installed: project.installed_modules()?,
        other_runs: other_runs(&run, workspaces),
        shared_folders: shared_folders(&root),
        private_files: values
            .into_iter()
            .filter(|path| git(unclick_disk::folder_of(path), &["check-ignore".as_ref(), path]).is_some())
            .collect(),
        run,
        ..Setup::new(root, printer)
    })
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Its first line, unless it fails, as it does outside a repository.
fn git(folder: &Path, arguments: &[&Path]) -> Option<String> {
    let output = Command::new("git").args(arguments).current_dir(folder).stdin(Stdio::null()).output().ok()?;
    Some(String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?.lines().next()?.to_owned())
}

/// A file like the last one that is given, beside it or in a folder beside its own, is another environment's.
fn other_runs(run: &Run, workspaces: &[String]) -> Vec<Run> {
    let Some((last, common)) = run.var_files.split_last() else {
        return workspaces
            .iter()
            .map(|workspace| Run { workspace: workspace.clone(), var_files: Vec::new() })
            .collect();
    };
    let folder = unclick_disk::folder_of(last);
    let names = names_in(folder);
    let automatic: Vec<&str> = automatic_var_files(&names).collect();
    let is_values =
        |name: &&String| name.trim_end_matches(".json").ends_with(".tfvars") && !automatic.contains(&name.as_str());
    let beside = names.iter().filter(is_values).map(|name| folder.join(name));
    let above = unclick_disk::folder_of(folder);
    let namesakes = names_in(above)
        .into_iter()
        .filter_map(|name| Some(above.join(name).join(last.file_name()?)))
        .filter(|path| path.is_file());
    let others = beside.chain(namesakes).filter(|path| !run.var_files.contains(path)).map(|path| {
        let workspace =
            workspaces.iter().find(|workspace| path.file_stem().is_some_and(|stem| stem == workspace.as_str()));
        Run { workspace: workspace.unwrap_or(&run.workspace).clone(), var_files: [common, &[path]].concat() }
    });
    others
        .chain(workspaces.iter().map(|workspace| Run { workspace: workspace.clone(), var_files: Vec::new() }))
        .collect()
}

/// The folders that code other than this root module's calls, directly or not. It is looked for in the repository, or
/// without one in the folder that holds the root module and all its modules.
fn shared_folders(root: &Path) -> BTreeSet<PathBuf> {
    let own = called_from([root.to_owned()]);
    let repository = git(root, &["rev-parse".as_ref(), "--show-toplevel".as_ref()])
        .and_then(|top| Path::new(&top).canonicalize().ok());
    let mut above = root.ancestors().filter(|above| own.iter().all(|folder| folder.starts_with(above)));
    let top =
        above.find(|above| repository.as_ref().is_none_or(|repository| repository.starts_with(above))).unwrap_or(root);
    let is_searched = |entry: &walkdir::DirEntry| {
        entry.file_type().is_dir()
            && (entry.depth() == 0
                || !entry.file_name().to_string_lossy().starts_with('.') && entry.file_name() != "node_modules")
    };
    let others = WalkDir::new(top).into_iter().filter_entry(is_searched).flatten().map(walkdir::DirEntry::into_path);
    let others = others.filter(|folder| folder != root && !own.contains(folder));
    called_from(others).into_iter().filter(|folder| folder == root || own.contains(folder)).collect()
}

fn called_from(callers: impl IntoIterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
    let (mut calls, mut pending) = (BTreeMap::new(), Vec::from_iter(callers));
    while let Some(folder) = pending.pop() {
        calls.entry(folder).or_insert_with_key(|folder| {
            let called = local_calls(folder);
            pending.extend(called.iter().cloned());
            called
        });
    }
    calls.into_values().flatten().collect()
}
