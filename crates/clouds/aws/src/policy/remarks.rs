//! What is said of a policy beside its documents.

use unclick_console as console;

use super::{MAX_POLICY_CHARACTERS, Policy};

/// The managed policies that a role or a user takes, unless its quota is raised.
const ATTACHABLE: usize = 10;

impl Policy {
    /// Says what the user should know before attaching it.
    pub fn explain(&self) {
        let Self { documents, wildcards, decryption_denied_through } = self;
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
}
