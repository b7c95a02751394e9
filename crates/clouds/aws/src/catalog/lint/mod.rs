//! What the lint checks against AWS's API models and CloudFormation's schemas.

mod calls;
mod properties;
mod readable;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use unclick_catalog::lint::{self, CloudChecks, StaticType};
use unclick_cloudformation::Schema;
use unclick_model::Block;
use unclick_plugin::Provider;

use super::{Call, Catalog, CloudFormation, Entry};
use crate::query::Template;

type Lint<'a> = lint::Lint<'a, CloudFormation>;

const NO_READS: &str = "there are none, so `unclick policy` allows too little";
const NO_CLOUDFORMATION: &str = "it names no type, and gives no reason in `cannot_write`";
/// It owns every attachment of a policy in the account, so applying it revokes those that others made.
const EXCLUSIVE_ATTACHMENT: &str = "aws_iam_policy_attachment";

impl Catalog {
    /// Each fault as `type: field: what is wrong`. Without a provider, what needs its schemas is not checked.
    pub fn faults(&self, provider: Option<&Provider>) -> BTreeSet<String> {
        lint::faults(self, self, provider)
    }

    /// The faults of a user's entries that show without a provider. These may do without `reads` and `cloudformation`.
    pub fn user_entry_faults(&self) -> BTreeSet<String> {
        let mut found = lint::user_entry_faults(self, self);
        found.retain(|fault| !fault.ends_with(NO_READS) && !fault.ends_with(NO_CLOUDFORMATION));
        found
    }
}

impl CloudChecks<CloudFormation> for Catalog {
    fn surroundings(&self) -> StaticType {
        let texts = ["_account", "_partition", "_dns_suffix"].map(|name| (name, StaticType::Scalar));
        StaticType::object(texts).with([("_scanned", StaticType::Any)])
    }

    fn call(&self, lint: &mut Lint, field: &str, call: &Call, with: &Template, subject: &StaticType) -> StaticType {
        calls::call(lint, field, call, with, subject)
    }

    fn entry(&self, lint: &mut Lint, item: &StaticType) {
        lint.require(lint.entry.ty != EXCLUSIVE_ATTACHMENT, "type", "it revokes what others attached");
        lint.names_within(&lint.entry.cloudformation.code);
        calls::reads(lint);
        properties::cloudformation(lint, self, item.clone());
    }

    fn schema(&self, lint: &mut Lint, block: &Block) {
        // An import sets it, and nothing in a plan would show that.
        const SKIP: &str = "skip_final_snapshot";
        let is_recorded = lint.entry.settings.iter().any(|settings| settings.recorded.contains_key(SKIP));
        let is_safe = is_recorded || !block.attributes.contains_key(SKIP);
        lint.require(is_safe, "recorded", format!("without {SKIP}, a destroy would keep no snapshot"));

        let is_regional = block.attributes.contains_key(&self.rules().region_argument);
        let fault = if is_regional { "the provider gives it a region" } else { "the provider gives it no region" };
        lint.require(self.is_global(lint.entry) != is_regional, "global", fault);
    }

    fn properties(&self, entry: &Entry) -> Vec<&'static str> {
        let members = Schema::of(&entry.cloudformation.ty).map(|schema| schema.properties().members());
        members.into_iter().flatten().map(|(name, _)| name).collect()
    }
}
