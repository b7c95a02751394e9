//! Which types are covered, and how far that has been tested.

use std::collections::BTreeSet;

use include_dir::File;
use serde::{Deserialize, Serialize};

use crate::{Catalog, Entry, Origin, Section};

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
    /// Whether it has been proven on replies that were recorded from the real cloud.
    pub replayed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A type that is not written as Terraform. An entry for it serves CloudFormation, and names it in the report.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NotWritten {
    service: String,
    /// The types that are written in its place. Without any, it is unsupported.
    #[serde(default)]
    pub by: Vec<String>,
    pub reason: String,
}

impl<S: Section> Catalog<S> {
    /// A summary of every known type, sorted by name.
    pub fn types(&self) -> Vec<TypeSummary> {
        let tested: BTreeSet<&str> =
            self.built_in.tested.files().filter_map(File::contents_utf8).flat_map(str::lines).collect();
        let replayed: BTreeSet<&str> = self.built_in.replayed.lines().collect();
        let cloudformation = |entry: &Entry<S>| entry.cloudformation.type_name().map(str::to_owned);
        let written = |entry: &Entry<S>| TypeSummary {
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

    /// What `unclick types` prints.
    pub fn describe_types(&self, as_json: bool) -> serde_json::Result<String> {
        Ok(if as_json { serde_json::to_string_pretty(&self.types())? + "\n" } else { type_table(&self.types()) })
    }
}

fn type_table(types: &[TypeSummary]) -> String {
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
    /// The reason, with what is written in its place.
    pub fn explanation(&self) -> String {
        if self.by.is_empty() {
            self.reason.clone()
        } else {
            format!("{}; unclick writes {}", self.reason, self.by.join(", "))
        }
    }
}
