//! From calls to the actions and conditions that allow them.

use std::collections::BTreeSet;

use unclick_aws_api::{Decrypts, decrypts, further_actions, iam_action};

use super::calls::Needed;
use super::statement::{Effect, Statement, literal};
use crate::Error;
use crate::states::{ENDING, Location};

#[derive(Default)]
pub(super) struct Grants {
    /// Allowed on every resource.
    pub actions: BTreeSet<String>,
    /// The services that may use a key on the caller's behalf.
    decrypting: BTreeSet<&'static str>,
    /// Those through which an allowed call could return a secret.
    leaking: BTreeSet<&'static str>,
    states: Vec<Statement>,
}

impl Grants {
    pub fn add(&mut self, call: &Needed) {
        let Needed { service, operation, reveals } = *call;
        self.actions.insert(iam_action(service, operation));
        self.actions.extend(further_actions(service, operation).map(str::to_owned));
        match decrypts(service, operation) {
            Some((via, Decrypts::Secrets)) if !reveals => self.leaking.insert(via),
            Some((via, _)) => self.decrypting.insert(via),
            None => false,
        };
    }

    /// A state holds secrets, so this allows no other object.
    pub fn add_states(&mut self, url: &str) -> Result<(), Error> {
        let location = Location::parse(url)?;
        let (bucket, key) = (format!("arn:*:s3:::{}", location.bucket), literal(location.key));
        let mut objects = format!("{bucket}/{key}");
        if location.is_prefix() {
            objects.extend(["*", ENDING]);
            let listing = Statement::new(Effect::Allow, "s3:ListBucket", bucket);
            self.states.push(if key.is_empty() { listing } else { listing.when_like("s3:prefix", vec![key]) });
        }
        self.states.push(Statement::new(Effect::Allow, "s3:GetObject", objects));
        self.decrypting.insert("s3");
        Ok(())
    }

    /// AWS's own key for a service lets the whole account decrypt through it, so only a denial keeps a secret.
    pub fn decryption_denied_through(&self) -> Vec<&'static str> {
        self.leaking.difference(&self.decrypting).copied().collect()
    }

    /// The statements that have a condition or name a resource. The denial is first, and so in the first document.
    pub fn restricted(&self) -> Vec<Statement> {
        let decryption = |(effect, services): (Effect, Vec<&str>)| {
            let via: Vec<String> = services.iter().map(|service| format!("{service}.*.amazonaws.com")).collect();
            (!via.is_empty())
                .then(|| Statement::new(effect, "kms:Decrypt", "*".into()).when_like("kms:ViaService", via))
        };
        let keys = [
            (Effect::Deny, self.decryption_denied_through()),
            (Effect::Allow, self.decrypting.iter().copied().collect()),
        ];
        let states: BTreeSet<&Statement> = self.states.iter().collect();
        keys.into_iter().filter_map(decryption).chain(states.into_iter().cloned()).collect()
    }
}
