//! Reads files of entries, in any version of the language.

use std::collections::BTreeSet;

use anyhow::{Context, ensure};
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use unclick_console::WrongUsage;
use unclick_model::FormatError;
use unclick_scan::{Setup, user_catalog};

use crate::written::{Derive, File, Parents, Tree, VERSION};
use crate::{Entry, Origin, Section};

/// A catalogue's file cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("the catalogue is faulty: {0}")]
pub struct CatalogError(pub String);

/// Entries by type, in the order in which they are written.
pub type Written<S> = IndexMap<String, Entry<S>>;

/// A file of entries.
pub struct ServiceFile<'a> {
    /// Without its extension.
    pub name: &'a str,
    pub text: &'a str,
}

/// Reads one of a catalogue's files. A fault starts with its name.
pub fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, CatalogError> {
    serde_saphyr::from_str(text).map_err(|error| CatalogError(format!("{name}: {error}")))
}

/// Makes a catalogue with the files of `--catalog`, if any. A faulty entry is refused before any call is made.
pub fn load<C, E: Into<anyhow::Error>>(
    setup: Setup,
    make: impl FnOnce(&[ServiceFile]) -> Result<C, E>,
    user_entry_faults: impl FnOnce(&C) -> BTreeSet<String>,
) -> anyhow::Result<C> {
    let Some(folder) = setup.catalog else { return make(&[]).map_err(Into::into) };
    let made = user_catalog::read_files(folder).and_then(|files| {
        make(&files.iter().map(|(name, text)| ServiceFile { name, text }).collect::<Vec<_>>()).map_err(Into::into)
    });
    let catalog = made.with_context(|| WrongUsage(format!("cannot use --catalog {}", folder.display())))?;
    let faults = if setup.allows_faults { BTreeSet::new() } else { user_entry_faults(&catalog) };
    let faults: String = faults.iter().flat_map(|fault| ["\n  ", fault]).collect();
    ensure!(faults.is_empty(), WrongUsage(format!("--catalog has faulty entries:{faults}")));
    Ok(catalog)
}

/// The built-in entries, with a user's in the place of those of the same type.
pub fn with_users<S>(mut built_in: Written<S>, users: Written<S>) -> Written<S> {
    built_in.extend(users.into_iter().map(|(ty, entry)| (ty, Entry { origin: Origin::Users, ..entry })));
    built_in
}

/// The entries of some files. A parent may be in any of them, or `built_in` finds it.
pub fn entries_in<S: Section>(
    files: &[ServiceFile],
    built_in: &dyn Fn(&str) -> Option<Tree>,
    derive: Derive,
) -> Result<Written<S>, CatalogError> {
    // A fault in version 2 is reported below. Version 1 is parsed so only because it may hold a parent.
    let trees: Vec<_> = files.iter().map(|file| File::parse(file.text)).collect();
    let parents = Parents { files: &trees.iter().flatten().collect::<Vec<_>>(), built_in, derive };
    let mut read = Vec::new();
    for (file, tree) in files.iter().zip(&trees) {
        let entries = match version(file)? {
            1 => Ok(version_1(file)?),
            VERSION => tree
                .as_ref()
                .map_err(String::clone)
                .and_then(|tree| tree.expand(&parents)?.into_iter().map(typed).collect()),
            0 => Err("there is no format version 0".to_owned()),
            found => Err(FormatError::Newer { found, known: VERSION }.to_string()),
        };
        read.push((file.name.to_owned(), entries.map_err(|fault| CatalogError(format!("{}: {fault}", file.name)))?));
    }
    joined(read)
}

/// Version 1 did not state its number.
fn version(file: &ServiceFile) -> Result<u32, CatalogError> {
    #[derive(Deserialize)]
    struct Header {
        version: Option<u32>,
    }
    Ok(parse::<Option<Header>>(file.name, file.text)?.and_then(|header| header.version).unwrap_or(1))
}

/// Version 1 is the long form, so nothing is derived. `Entry` knows a renamed key by both names.
fn version_1<S: Section>(file: &ServiceFile) -> Result<Written<S>, CatalogError> {
    let mut entries = parse::<Option<Written<S>>>(file.name, file.text)?.unwrap_or_default();
    for settings in entries.values_mut().flat_map(|entry| &mut entry.settings) {
        settings.omit.append(&mut settings.restated);
    }
    Ok(entries)
}

/// An error leaves out `cases`, indexes and lines, since those of the long form are not the file's.
fn typed<S: Section>((ty, expanded): (String, Tree)) -> Result<(String, Entry<S>), String> {
    let json = serde_json::to_string(&expanded).map_err(|error| error.to_string())?;
    let entry = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&json)).map_err(|error| {
        let keys = error.path().iter().filter(|step| matches!(step, Segment::Map { .. }));
        let path = keys.map(Segment::to_string).collect::<Vec<_>>().join(".").replace("cases.", "");
        let fault = error.inner().to_string();
        let end = fault.find(", expected one of").or(fault.rfind(" at line ")).unwrap_or(fault.len());
        [ty.as_str(), &path, &fault[..end]]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<&str>>()
            .join(": ")
    })?;
    Ok((ty, entry))
}

/// The entries of several files, each given with its name.
pub fn joined<S>(files: impl IntoIterator<Item = (String, Written<S>)>) -> Result<Written<S>, CatalogError> {
    let mut entries = IndexMap::new();
    for (file, written) in files {
        // A large service has further files, such as `rds.proxy.yaml`.
        let name = file.split('.').next().unwrap_or_default();
        for (ty, entry) in written {
            if let Some(first) = entries.insert(ty.clone(), Entry { ty, service: name.to_owned(), ..entry }) {
                return Err(CatalogError(format!("{} has two entries, in {} and {name}", first.ty, first.service)));
            }
        }
    }
    Ok(entries)
}
