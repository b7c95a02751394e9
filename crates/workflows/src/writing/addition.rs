//! Puts new files in a project's folder: all of them or none, and never over one that is there.

use std::collections::BTreeSet;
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

/// The files that are kept together, and so get one name or none.
const RECORDS: [&str; 2] = ["report.", "names."];

/// A file whose name is taken is named after `subject` too, as in `imports_emails.tf`.
/// Stems are compared, since OpenTofu passes over `a.tf` if there is an `a.tofu`.
pub fn give_free_names(folder: &Path, files: &mut [File], subject: &str) {
    let mut stems = stems_in(folder);
    let stem = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
    let is_record = |file: &File| RECORDS.iter().any(|start| file.path.starts_with(start));
    // Terraform would take a file with that ending for an override.
    let subject = if subject.ends_with("override") { format!("{subject}s") } else { subject.to_owned() };
    let endings = || {
        [String::new(), subject.clone()].into_iter().chain((2..usize::MAX).map(|number| format!("{subject}_{number}")))
    };
    let is_free = |name: &str, stems: &BTreeSet<String>| match stem(name).as_str() {
        "secrets" => !folder.join(name).exists(),
        stem => !stems.contains(stem),
    };
    let fits_all = |ending: &String| {
        files.iter().filter(|file| is_record(file)).all(|file| is_free(&with_ending(&file.path, ending), &stems))
    };
    let of_records = endings().find(fits_all).unwrap_or_default();
    // Those in a module's folder were given free names when they were placed.
    for file in files.iter_mut().rev().filter(|file| !file.path.contains('/')) {
        let own = || endings().find(|ending| is_free(&with_ending(&file.path, ending), &stems)).unwrap_or_default();
        file.path = with_ending(&file.path, &if is_record(file) { of_records.clone() } else { own() });
        stems.extend((!is_record(file)).then(|| stem(&file.path)));
    }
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
fn with_ending(name: &str, ending: &str) -> String {
    match name.split_once('.').filter(|_| !ending.is_empty()) {
        Some(("secrets", rest)) => format!("secrets.{ending}.{rest}"),
        Some((stem, rest)) => format!("{stem}_{ending}.{rest}"),
        None => name.to_owned(),
    }
}
