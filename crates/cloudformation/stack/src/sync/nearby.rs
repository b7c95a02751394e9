//! Finds the parameter files of a template, and tells which of them is a stack's own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use unclick_disk::{folder_of, read_text};
use unclick_template::MAX_BYTES;
use unclick_template_sync::{ParameterFile, Values};

use super::files::Files;

const EXTENSIONS: [&str; 7] = ["json", "yaml", "yml", "properties", "params", "ini", "txt"];
/// How the names start that say what a file or a folder holds, and not whose it is.
const GENERIC: [&str; 3] = ["param", "config", "env"];

fn is_generic(word: &str) -> bool {
    GENERIC.iter().any(|start| word.to_ascii_lowercase().starts_with(start))
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    let within = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    within.read_dir().into_iter().flatten().flatten().map(|entry| folder.join(entry.file_name())).collect()
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// Those that fit the template, but for the stack's own: beside either, or in a folder such as `config` or `envs/prod`.
pub(super) fn parameter_files(files: &Files) -> Vec<(PathBuf, Values)> {
    let (own, template) = (files.parameter_path(), files.template_path());
    let mut paths: BTreeSet<PathBuf> = listing(template.parent().unwrap_or(template)).into_iter().collect();
    let folders = paths.iter().filter(|path| path.file_name().is_some_and(|name| is_generic(&name.to_string_lossy())));
    let within: Vec<PathBuf> = folders.flat_map(|folder| listing(folder)).collect();
    paths.extend(within.iter().flat_map(|folder| listing(folder)).collect::<Vec<_>>());
    paths.extend(within);
    if let Some(name) = own.file_name().filter(|_| !is_same_file(folder_of(own), folder_of(template))) {
        paths.extend(listing(folder_of(own)));
        paths.extend(listing(&folder_of(own).join("..")).into_iter().map(|folder| folder.join(name)));
    }
    let mut seen: BTreeSet<PathBuf> = [own, template].into_iter().filter_map(|path| path.canonicalize().ok()).collect();
    let read = |path: PathBuf| {
        let (name, extension) = (path.file_name()?.to_str()?, path.extension()?);
        let is_another_templates = |extension| {
            let other = path.with_file_name(format!("{}.{extension}", name.split('.').next().unwrap_or_default()));
            other.is_file() && other != path && !is_same_file(&other, template)
        };
        if !EXTENSIONS.iter().any(|known| extension == *known) && own.extension() != Some(extension)
            || ["secrets.", "example", "sample"].iter().any(|word| name.contains(word))
            || ["yaml", "yml", "json", "template"].into_iter().any(is_another_templates)
        {
            return None;
        }
        let real = path.canonicalize().ok().filter(|real| real.is_file() && seen.insert(real.clone()))?;
        let file = ParameterFile::parse(read_text(&real, MAX_BYTES as u64).ok()?).ok()?;
        let is_declared = |name: &str| files.code.template.declared("Parameters", name).is_some();
        let is_named_so = name.to_ascii_lowercase().contains("param") || own.file_name() == path.file_name();
        let fits = file.names().all(is_declared) && (is_named_so || file.names().next().is_some());
        fits.then(|| (path, file.values()))
    };
    paths.into_iter().filter_map(read).collect()
}

fn words(text: &str) -> BTreeSet<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The file whose path names nothing but this stack, as `config/prod.json` does `web-prod`, or no stack at all.
///
/// It goes by names and not by values, since a `sync` changes those.
pub(super) fn own_file(files: &Files, stack: &str, deployed: &Values) -> Result<Option<PathBuf>> {
    let (template, all) = (files.template_path(), parameter_files(files));
    let of_template = words(&template.file_stem().unwrap_or_default().to_string_lossy());
    let of_stack: BTreeSet<String> =
        words(stack).into_iter().chain(deployed.values().map(|value| value.to_lowercase())).collect();
    let named = |(path, _): &(PathBuf, Values)| {
        let within = path.strip_prefix(template.parent()?).ok()?.with_extension("");
        let mut own = words(&within.to_string_lossy());
        own.retain(|word| !is_generic(word) && !of_template.contains(word));
        own.is_subset(&of_stack).then(|| (own.len(), path.clone()))
    };
    let mut named: Vec<(usize, PathBuf)> = all.iter().filter_map(named).collect();
    let closest = named.iter().map(|(count, _)| *count).max();
    named.retain(|(count, _)| Some(*count) == closest);
    if named.len() == 1 {
        return Ok(named.pop().map(|(_, path)| path));
    }
    let is_deployed =
        |values: &Values| !values.is_empty() && values.iter().all(|(name, value)| deployed.get(name) == Some(value));
    let alike = all.iter().filter(|(_, values)| is_deployed(values)).map(|(path, _)| path);
    if let Some(path) = named.iter().map(|(_, path)| path).chain(alike).next() {
        bail!(
            "{} may be the parameter file of {stack}. Name the right one with --parameters, or if it has none, make an \
             empty {}",
            path.display(),
            files.parameter_path().display()
        );
    }
    Ok(None)
}
