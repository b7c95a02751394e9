//! What a cloud supplies, so that its catalogue can be run.

use jmespath::Rcvar;
use serde_json::Value as Json;
use unclick_scan::Failure;

use crate::{Call, Fetch, Section};

/// A read-only client for one account.
#[expect(async_fn_in_trait, reason = "a scan runs on one thread")]
pub trait Api {
    /// What an entry says for a further output format.
    type Section: Section;
    /// Why one call failed.
    type Refusal: Clone;
    /// What ends a scan.
    type Error;

    /// The regions that are scanned. What is global is asked for in the first.
    fn regions(&self) -> &[String];

    /// Where the things are that `follows` names, if the cloud has such a region.
    fn global_region(&self) -> Option<&String>;

    /// The members that every item has for queries, such as `_account`.
    fn surroundings(&self) -> Vec<(&'static str, Rcvar)>;

    /// The permission that a call needs.
    fn action(call: &Call) -> String;

    /// Makes a call, and joins the pages of its reply.
    async fn send(&self, call: &Call, region: &str, params: &Json) -> Result<Json, Self::Refusal>;

    /// What a refusal means for the scan. None if it means that there is nothing.
    fn failure(refusal: Self::Refusal, fetch: &Fetch, call: &Call, about: About) -> Option<Failure<Self::Error>>;

    /// The first of its regions.
    fn home(&self) -> &str {
        self.regions().first().map_or("", String::as_str)
    }
}

/// What a call is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum About {
    /// A whole region. Several entries may share the reply.
    Region,
    /// Something that was just listed.
    Item,
}
