//! What an entry may leave out, because AWS's API models and CloudFormation's schemas tell it.
//!
//! `standalone.rs` includes this module too, so it uses nothing of the crate but `models`.

mod api;
pub mod cloudformation;

use super::models;
use api::Item;
use models::written::{Ancestor, Map, parents_id};

/// Fills in an entry that is respelt.
pub fn derive(ty: &str, entry: &mut Map, service: Option<&str>, ancestors: &[Ancestor]) -> Result<(), String> {
    let item = api::complete_list(ty, entry, ancestors);
    let mut section = cloudformation::Section::take(ty, entry, service)?;
    if !entry.contains_key("id") {
        let usual = || if entry.contains_key("parent") { parents_id(ancestors) } else { item.usual_id() };
        let id = section.primary_identifier(&item).or_else(usual);
        entry.insert("id".into(), id.ok_or("id: it has none, and neither its item nor a parent gives one")?.into());
    }
    api::complete_entry(ty, entry, &mut section.keys, &item, ancestors);
    section.put_back(entry, &item, ancestors)
}

/// A name without its case and separators, so that `aws_efs_file_system` equals `AWS::EFS::FileSystem`.
fn flat(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
