//! The IAM policy that lets a scan make its calls, and no others.

mod calls;
mod grants;
mod pack;
mod remarks;
mod statement;
#[cfg(test)]
mod tests;

use unclick_model::Format;
use unclick_model::selection::Selection;

use crate::{Catalog, Error};
use grants::Grants;
pub use pack::MAX_POLICY_CHARACTERS;

/// What decides which calls a scan makes.
pub struct PolicyOptions<'a> {
    pub selection: &'a Selection,
    /// Without one, the scan is for both.
    pub format: Option<Format>,
    pub regions: &'a [String],
    pub with_secrets: bool,
    /// The `s3://` URLs of the states that it reads.
    pub states: &'a [String],
    /// Whether to do without wildcards, however many documents that takes.
    pub exact: bool,
}

/// The IAM policy that a scan needs, split into documents that fit IAM's size limit.
pub struct Policy {
    /// Each is the JSON text of one managed policy, and all are needed.
    pub documents: Vec<String>,
    /// Those that stand in for exact actions, to save room.
    pub wildcards: Vec<String>,
    /// The services through which it denies decryption.
    pub decryption_denied_through: Vec<&'static str>,
}

/// Builds the policy that allows the calls of a scan with these options.
pub fn policy(catalog: &Catalog, options: &PolicyOptions) -> Result<Policy, Error> {
    let mut grants = Grants::default();
    calls::of_scan(catalog, options).iter().for_each(|call| grants.add(call));
    options.states.iter().try_for_each(|url| grants.add_states(url))?;
    let (documents, wildcards) = pack::pack(&grants.actions, &grants.restricted(), options.exact)?;
    Ok(Policy { documents, wildcards, decryption_denied_through: grants.decryption_denied_through() })
}
