//! Reads AWS's files of entries: the built-in ones, and a user's.

use indexmap::IndexMap;
use serde_json::value::RawValue;
use unclick_catalog::{CatalogError, ServiceFile, joined};

use super::CloudFormation;

/// By file and type, in the long form. `build.rs` makes it from `catalog/aws/types/`.
const ENTRIES: &str = include_str!(concat!(env!("OUT_DIR"), "/entries.json"));

pub(super) type Written = unclick_catalog::Written<CloudFormation>;

/// The entries that are built into the program.
pub(super) fn built_in() -> Result<Written, CatalogError> {
    let files: IndexMap<String, Written> = serde_json::from_str(ENTRIES).map_err(|error| {
        CatalogError(format!("{error}; `unclick types --catalog catalog/aws/types` shows the file and entry"))
    })?;
    joined(files)
}

/// The entries of a user's files. A parent may be in any of them, or built in.
pub(super) fn entries_in(files: &[ServiceFile]) -> Result<Written, CatalogError> {
    let built_in = std::cell::LazyCell::new(|| {
        serde_json::from_str::<IndexMap<&str, IndexMap<&str, &RawValue>>>(ENTRIES).unwrap_or_default()
    });
    let find = |ty: &str| serde_json::from_str(built_in.values().find_map(|file| file.get(ty))?.get()).ok();
    unclick_catalog::entries_in(files, &find, super::derived::derive)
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
            ("    when: OwnerId != _account", "    unless: old", "aws_sample_group: skip.unless: unknown variant"),
        ];
        for (sound, wrong, expected) in faults {
            let fault = read(&V2.replace(sound, wrong)).unwrap_err();
            assert!(fault.contains(expected), "expected {expected:?} in {fault:?}");
        }
    }
}
