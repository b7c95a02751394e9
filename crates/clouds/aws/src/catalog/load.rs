//! Reads the files of entries: the built-in ones, and a user's in any version of the language.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_path_to_error::Segment;
use unclick_model::FormatError;

use super::written::{File, Parents, Tree, VERSION};
use super::{Entry, parse};
use crate::Error;

/// By file and type, in the long form. `build.rs` makes it from `catalog/aws/types/`.
const ENTRIES: &str = include_str!(concat!(env!("OUT_DIR"), "/entries.json"));

/// By type, in the order in which they are written.
pub(super) type Entries = IndexMap<String, Entry>;

/// A file of entries.
pub struct ServiceFile<'a> {
    /// Without its extension.
    pub name: &'a str,
    pub text: &'a str,
}

/// The entries that are built into the program.
pub(super) fn built_in() -> Result<Entries, Error> {
    let files: IndexMap<String, Entries> = serde_json::from_str(ENTRIES).map_err(|error| {
        Error::Catalog(format!("{error}; `unclick types --catalog catalog/aws/types` shows the file and entry"))
    })?;
    joined(files)
}

/// The entries of a user's files. A parent may be in any of them, or built in.
pub(super) fn entries_in(files: &[ServiceFile]) -> Result<Entries, Error> {
    // A fault in version 2 is reported below. Version 1 is parsed so only because it may hold a parent.
    let trees: Vec<_> = files.iter().map(|file| File::parse(file.text)).collect();
    let built_in = std::cell::LazyCell::new(|| {
        serde_json::from_str::<IndexMap<&str, IndexMap<&str, &RawValue>>>(ENTRIES).unwrap_or_default()
    });
    let parents = Parents {
        files: &trees.iter().flatten().collect::<Vec<_>>(),
        built_in: &|ty| serde_json::from_str(built_in.values().find_map(|file| file.get(ty))?.get()).ok(),
    };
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
        read.push((file.name.to_owned(), entries.map_err(|fault| Error::Catalog(format!("{}: {fault}", file.name)))?));
    }
    joined(read)
}

/// Version 1 did not state its number.
fn version(file: &ServiceFile) -> Result<u32, Error> {
    #[derive(Deserialize)]
    struct Header {
        version: Option<u32>,
    }
    Ok(parse::<Option<Header>>(file.name, file.text)?.and_then(|header| header.version).unwrap_or(1))
}

/// Version 1 is the long form, so nothing is derived. `Entry` knows a renamed key by both names.
fn version_1(file: &ServiceFile) -> Result<Entries, Error> {
    let mut entries = parse::<Option<Entries>>(file.name, file.text)?.unwrap_or_default();
    for settings in entries.values_mut().flat_map(|entry| &mut entry.settings) {
        settings.omit.append(&mut settings.restated);
    }
    Ok(entries)
}

/// An error leaves out `cases`, indexes and lines, since those of the long form are not the file's.
fn typed((ty, expanded): (String, Tree)) -> Result<(String, Entry), String> {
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

fn joined(files: impl IntoIterator<Item = (String, Entries)>) -> Result<Entries, Error> {
    let mut entries = IndexMap::new();
    for (file, written) in files {
        // A large service has further files, such as `rds.proxy.yaml`.
        let name = file.split('.').next().unwrap_or_default();
        for (ty, entry) in written {
            if let Some(first) = entries.insert(ty.clone(), Entry { ty, service: name.to_owned(), ..entry }) {
                return Err(Error::Catalog(format!("{} has two entries, in {} and {name}", first.ty, first.service)));
            }
        }
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    const V1: &str = include_str!("../../tests/fixtures/catalog_v1.yaml");
    const V2: &str = include_str!("../../tests/fixtures/catalog_v2.yaml");
    const SHORT: &str = include_str!("../../tests/fixtures/catalog_short.yaml");
    const LONG: &str = include_str!("../../tests/fixtures/catalog_long.yaml");

    fn read(text: &str) -> Result<String, String> {
        let entries = entries_in(&[ServiceFile { name: "own", text }]);
        entries.map(|entries| format!("{entries:#?}")).map_err(|error| error.to_string())
    }

    #[test]
    fn both_versions_give_the_same_entries_however_they_were_saved() {
        let expected = read(V1).unwrap();
        for text in [V2.to_owned(), format!("\u{feff}{}", V2.replace('\n', "\r\n"))] {
            assert_eq!(read(&text).unwrap(), expected);
        }
        for empty in ["", "\u{feff}", "# Nothing yet\r\n", "version: 2"] {
            assert_eq!(read(empty).unwrap(), "{}");
        }
    }

    #[test]
    fn what_is_derived_or_merged_is_what_the_long_form_spells_out() {
        assert_eq!(read(SHORT).unwrap(), read(LONG).unwrap());
    }

    #[test]
    fn a_fault_names_the_file_the_entry_and_the_key() {
        let faults = [
            ("version: 2", "version: 3", "own: it has format version 3"),
            ("service: efs", "", "own: aws_sample_group: list.call: \"DescribeFileSystems\" is not service:Operation"),
            ("service: efs", "servise: efs", "own: servise: it is neither an entry nor"),
            ("  omit: [OwnerId]", "  omit: OwnerId", "own: aws_sample_group: cloudformation.omit: invalid type"),
            ("omit: [kms_key_id]", "omitt: []", "own: aws_sample_group: omitt: unknown field `omitt`"),
            ("omit: [kms_key_id]", "assigned: []", "cases.assigned: version 2 has `omit` in its place"),
            ("_rule:\n", "_rule:\n  parent: aws_vpc\n", "aws_sample_rule: companion_of: give only one of"),
            ("{_region}/", "{A || B}", "own: aws_sample_policy: id: it has none"),
            ("part_of: aws_sample_group", "part_of: aws_sample_rule", "own: aws_sample_policy: id: it has none"),
            ("    type: AWS::SQS::Queue\n", "", "aws_sample_policy: cloudformation.in_parent: it needs one parent"),
            ("only_for: cloudformation", "only_for: terraform", "only_for: it has a value other than cloudformation"),
            ("omit: [kms_key_id]", "encoding: {name: hex}", "encoding: it has a value other than base64, sparse_json"),
            ("omit: [kms_key_id]", "base64: [name]", "cases.base64: version 2 has `encoding` in its place"),
            ("omit: [OwnerId]", "attributes: [Colour]", "cloudformation.attributes: one of them is no member"),
            ("    when: OwnerId != _account", "    unless: old", "aws_sample_group: skip.unless: unknown field"),
        ];
        for (sound, wrong, expected) in faults {
            let fault = read(&V2.replace(sound, wrong)).unwrap_err();
            assert!(fault.contains(expected), "expected {expected:?} in {fault:?}");
        }
    }
}
