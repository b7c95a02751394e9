//! Puts new files in a project's folder: all of them or none, and never over one that is there.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use unclick_disk::{LockedFolder, gitignore};
use unclick_model::program::File;

use crate::console;
use crate::existing::host::stems_in;
use crate::packages::Package;
use crate::writing::folder::FinalWrite;
use crate::writing::locking::cannot_write;

/// If a name is taken, all get the same number, so that the files of one import can be told from the others.
/// Stems are compared, since OpenTofu passes over `a.tf` if there is an `a.tofu`.
pub fn give_free_names(folder: &Path, files: &mut [File]) {
    let stems = stems_in(folder);
    let is_free = |name: &String| match name.split('.').next().unwrap_or_default() {
        "secrets" => !folder.join(name).exists(),
        stem => !stems.contains(stem),
    };
    let all_free = |number: &usize| files.iter().all(|file| is_free(&numbered(&file.path, *number)));
    let number = (1..usize::MAX).find(all_free).unwrap_or_default();
    files.iter_mut().for_each(|file| file.path = numbered(&file.path, number));
}

pub fn add(folder: &LockedFolder, files: &[File], packages: &[(String, Package)], last: FinalWrite) -> Result<()> {
    let cannot = || cannot_write(folder.path());
    let package_paths = || packages.iter().map(|(path, _)| path);
    for path in files.iter().map(|file| &file.path).chain(package_paths()).map(|path| folder.path().join(path)) {
        ensure!(path.symlink_metadata().is_err(), "cannot write {}: it exists", path.display());
    }
    let hidden: Vec<String> =
        files.iter().filter(|file| file.private).map(|file| &file.path).chain(package_paths()).cloned().collect();
    // A line for a file that never comes does no harm, so it need not be undone.
    gitignore::cover(folder.path(), &hidden)
        .with_context(|| format!("cannot add to {}", folder.path().join(gitignore::FILE).display()))?;
    let mut transaction = folder.begin().with_context(cannot)?;
    // Until the next run undoes a killed one, a resource without its import block would be planned as new.
    let (imports, others): (Vec<&File>, Vec<&File>) = files.iter().partition(|file| file.path.starts_with("imports"));
    for File { path, text, private } in imports.into_iter().chain(others) {
        transaction.write(path, *private, |file| file.write_all(text.as_bytes())).with_context(cannot)?;
    }
    for (path, package) in packages {
        transaction.write(path, false, |file| package.copy_to(file)).with_context(cannot)?;
    }
    match last {
        Some((path, replace)) => transaction.commit_with(Some(path), replace)?,
        None => transaction.commit().with_context(cannot)?,
    }
    if !hidden.is_empty() {
        console::say(&format!("Git ignores these, since they may hold secrets: {}", hidden.join(", ")));
    }
    Ok(())
}

/// A file of secrets keeps the start of its name, by which `.gitignore` knows it.
fn numbered(name: &str, number: usize) -> String {
    match name.split_once('.') {
        Some(("secrets", rest)) if number > 1 => format!("secrets.{number}.{rest}"),
        Some((stem, rest)) if number > 1 => format!("{stem}_{number}.{rest}"),
        _ => name.to_owned(),
    }
}
