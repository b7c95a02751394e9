//! Which types are covered, and how far that has been tested.

use std::collections::{BTreeMap, BTreeSet};

use include_dir::{Dir, File, include_dir};
use serde::{Deserialize, Serialize};

use super::{Catalog, Entry, Origin, parse};
use crate::Error;

/// A file for each estate of the end-to-end tests, which fail unless it lists just what they import.
static TESTED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../catalog/aws/tested");
/// `scripts/replay` writes it.
const REPLAYED: &str = include_str!("../../../../../catalog/aws/replayed.txt");
const NOT_WRITTEN: &str = include_str!("../../../../../catalog/aws/not_written.yaml");

/// Whether a type is supported, and how far that has been tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Coverage {
    Tested,
    /// Its entry passes the lint.
    Declared,
    /// The same objects are written as another type.
    Replaced,
    Unsupported,
}

impl std::fmt::Display for Coverage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// One row of `unclick types`.
#[derive(Debug, Serialize)]
pub struct TypeSummary {
    pub terraform: String,
    /// The type that it is written as, or within.
    pub cloudformation: Option<String>,
    pub service: String,
    pub status: Coverage,
    /// Whether it has been proven on replies that were recorded from real AWS.
    pub replayed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A type that is not written as Terraform. An entry for it serves CloudFormation, and names it in the report.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NotWritten {
    service: String,
    /// The types that are written in its place. Without any, it is unsupported.
    #[serde(default)]
    pub by: Vec<String>,
    pub reason: String,
}

pub(super) fn not_written() -> Result<BTreeMap<String, NotWritten>, Error> {
    parse("not_written.yaml", NOT_WRITTEN)
}

impl Catalog {
    /// A summary of every known type, sorted by name.
    pub fn types(&self) -> Vec<TypeSummary> {
        let tested: BTreeSet<&str> = TESTED.files().filter_map(File::contents_utf8).flat_map(str::lines).collect();
        let replayed: BTreeSet<&str> = REPLAYED.lines().collect();
        let cloudformation = |entry: &Entry| Some(entry.cloudformation.ty.clone()).filter(|ty| !ty.is_empty());
        let written = |entry: &Entry| TypeSummary {
            terraform: entry.ty.clone(),
            cloudformation: cloudformation(entry),
            service: entry.service.clone(),
            status: if tested.contains(&*entry.ty) && entry.origin == Origin::BuiltIn {
                Coverage::Tested
            } else {
                Coverage::Declared
            },
            replayed: replayed.contains(&*entry.ty) && entry.origin == Origin::BuiltIn,
            reason: None,
        };
        let other = |(ty, unwritten): (&String, &NotWritten)| TypeSummary {
            terraform: ty.clone(),
            cloudformation: self.entries.get(ty).and_then(cloudformation),
            service: unwritten.service.clone(),
            status: if unwritten.by.is_empty() { Coverage::Unsupported } else { Coverage::Replaced },
            replayed: false,
            reason: Some(unwritten.explanation()),
        };
        let entries = self.named_entries().filter(|entry| !self.not_written.contains_key(&entry.ty));
        let mut types: Vec<_> = entries.map(written).chain(self.not_written.iter().map(other)).collect();
        types.sort_by(|one, other| one.terraform.cmp(&other.terraform));
        types
    }
}

/// What `unclick types` prints.
pub(crate) fn type_table(types: &[TypeSummary]) -> String {
    let width = types.iter().map(|summary| summary.terraform.len()).max().unwrap_or_default();
    let service_width = types.iter().map(|summary| summary.service.len()).max().unwrap_or_default();
    let line = |TypeSummary { terraform, cloudformation, service, status, replayed, reason }: &TypeSummary| {
        let (status, last) = (status.to_string(), reason.as_deref().or(cloudformation.as_deref()).unwrap_or("-"));
        let replayed = if *replayed { "  (proven on real replies)" } else { "" };
        format!("{terraform:width$}  {service:service_width$}  {status:11}  {last}{replayed}\n")
    };
    types.iter().map(line).collect::<Vec<_>>().concat()
}

impl NotWritten {
    pub fn explanation(&self) -> String {
        if self.by.is_empty() {
            self.reason.clone()
        } else {
            format!("{}; unclick writes {}", self.reason, self.by.join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_type_has_an_entry_or_a_reason_and_none_is_written_and_replaced() {
        let (catalog, reasons) = (Catalog::embedded().unwrap(), not_written().unwrap());
        let written: BTreeSet<&String> = catalog.named_entries().map(|entry| &entry.ty).collect();
        let both: Vec<_> = reasons.keys().filter(|ty| written.contains(ty) && !reasons[*ty].by.is_empty()).collect();
        let successors: Vec<_> =
            reasons.values().flat_map(|unwritten| &unwritten.by).filter(|ty| !written.contains(ty)).collect();
        let members = catalog.groups.values().flatten();
        let neither: Vec<_> = members.filter(|ty| !written.contains(ty) && !reasons.contains_key(*ty)).collect();
        assert_eq!((both, successors, neither), (vec![], vec![], vec![]));
    }
}
