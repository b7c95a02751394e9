//! The IAM policy that lets a scan make its calls, and no others.

mod calls;
mod grants;
mod pack;
mod statement;
#[cfg(test)]
mod tests;

use unclick_console as console;
use unclick_model::selection::Selection;
use unclick_scan::PolicyRequest;

use crate::{Catalog, Error, states};
use grants::Grants;
use pack::MAX_POLICY_CHARACTERS;

/// The managed policies that a role or a user takes, unless its quota is raised.
const ATTACHABLE: usize = 10;

/// The JSON text of each managed policy that the scan needs. It is split to fit IAM's size limit.
pub(crate) fn documents(
    catalog: &Catalog,
    selection: &Selection,
    request: &PolicyRequest,
) -> Result<Vec<String>, Error> {
    let mut grants = Grants::default();
    calls::of_scan(catalog, selection, request).iter().for_each(|call| grants.add(call));
    let sources = request.wanted.filters.unmanaged.iter().map(|source| source.display().to_string());
    sources.filter(|source| source.starts_with(states::SCHEME)).try_for_each(|url| grants.add_states(&url))?;
    let (documents, wildcards) = pack::pack(&grants.actions, &grants.restricted(), request.exact)?;
    explain(&documents, &wildcards, &grants.decryption_denied_through());
    Ok(documents)
}

/// Says what the user should know before attaching them.
fn explain(documents: &[String], wildcards: &[String], decryption_denied_through: &[&str]) {
    if !decryption_denied_through.is_empty() {
        console::say(&format!(
            "It denies kms:Decrypt through {}, where the allowed calls could otherwise read secrets. \
             A denial overrides the identity's other policies.",
            decryption_denied_through.join(" and ")
        ));
    }
    if !wildcards.is_empty() {
        console::say(&format!(
            "A policy holds {MAX_POLICY_CHARACTERS} characters, so it has {}: {}. --exact names every action.",
            console::counted(wildcards.len(), "wildcard"),
            wildcards.join(", ")
        ));
    }
    if documents.len() > ATTACHABLE {
        console::warn(&format!("by default an identity takes only {ATTACHABLE} policies, so select less"));
    }
}
