//! Makes a snapshot's resource of what was read and distilled, without its secrets.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use unclick_model::{Expr, Finding, FormatError, Key, Kind, Resource, Schema, Stored};
use unclick_plugin::Object;
use unclick_secrets::Concealer;

use crate::as_terraform::as_terraform;
use crate::recorded::{after_first_apply, recorded_note};
use crate::resent::resent;
use crate::{Distilled, Hints};

/// A resource that is ready for the snapshot, with its secrets taken out.
pub struct ConcealedResource {
    pub resource: Resource,
    pub findings: Vec<Finding>,
    /// It holds the secrets, and can take them out of whatever else is stored.
    pub concealer: Concealer,
}

impl Distilled {
    /// Takes the secrets out of the configuration and the state, and makes a snapshot's resource of them.
    pub fn store(
        mut self,
        key: &Key,
        object: &Object,
        schema: &Schema,
        hints: &Hints,
    ) -> Result<ConcealedResource, FormatError> {
        let mut concealer = Concealer::default();
        concealer.conceal_config(&mut self.config, &schema.block, hints.for_secrets());
        let (applied, _) = after_first_apply(&object.state, hints);
        let mut state = Expr::from(&applied);
        state.rewrite(&mut |node| {
            if let Expr::Map(members) = node {
                members.retain(|_, member| *member != Expr::Null);
            }
        });
        concealer.conceal_state(&mut state, &schema.block, hints.for_secrets());
        let refusal = |(path, why): &(String, String)| {
            let reason = format!("{path} is left out, because the provider refuses its live value: {why}");
            Finding::new(Kind::Inexpressible, concealer.scrub(&reason)).about(key)
        };
        let recorded = recorded_note(key, &self.recorded).filter(|_| self.unproven.is_none());
        let findings = self.refused.iter().map(refusal).chain(recorded).collect();
        let mut comments = hints.comments.clone();
        comments.retain(|argument, _| self.config.contains_key(argument));
        let resource = Resource {
            comments,
            resent: resent(&self.config, &self.ignored, &as_terraform(&applied, &schema.block.ty()), hints),
            ignored: self.ignored,
            unproven: self.unproven.map(|reason| concealer.scrub(&reason)),
            schema_version: schema.version,
            private: BASE64.encode(&object.private),
            identity: Stored::new(&Expr::from(&object.identity))?,
            ..Resource::new(key.clone(), &self.config, &state)?
        };
        Ok(ConcealedResource { resource, findings, concealer })
    }
}
