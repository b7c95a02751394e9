//! What a cloud hands to the scan: the items that it has listed, and a way to read each.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};
use unclick_console::Progress;
use unclick_disk::Spool;
use unclick_gate::{Gate, Replies};
use unclick_model::{Expr, Finding, Format, Key, Managed, ProviderTags, Resource, Schema, Sighting, Snapshot};
use unclick_plugin::Binary;
use unclick_secrets::Choices;

use crate::{Claims, Journal};

/// What a scan reads, for which formats, and where it keeps things meanwhile.
pub struct ScanOptions<'a> {
    /// Without one, nothing is read for Terraform.
    pub provider: Option<ProviderOptions>,
    pub cloudformation: bool,
    pub depth: Depth,
    /// What is managed already, and is left out.
    pub managed: &'a [Managed],
    /// Without one, all that is selected is read.
    pub focus: Option<&'a dyn Focus>,
    /// Takes the downloads, each under its hash.
    pub packages: &'a Spool,
    pub journal: &'a Journal,
    /// Those of the login.
    pub replies: &'a Replies,
    /// What these call secret is not kept in the journal.
    pub choices: &'a Choices,
    pub progress: &'a Progress,
}

/// Decides, round by round, which of the listed items are worth reading.
pub trait Focus {
    /// The keys of all that should have been read by the end of this round. `more` is what has been listed since the last.
    fn choose<'f>(&'f self, more: Vec<Sighting>, so_far: &'f Snapshot) -> LocalBoxFuture<'f, Result<HashSet<Key>>>;
}

/// How much of what is listed a scan reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    All,
    /// One resource of each type, which is enough to see which calls are allowed.
    Sample,
    /// Nothing. Each resource has only its key and what `Item::outline` gives.
    ListOnly,
}

/// Which provider binary to run, and how.
#[derive(Clone)]
pub struct ProviderOptions {
    pub binary: Binary,
    pub cache_dir: PathBuf,
    pub tags: ProviderTags,
    /// For each of its answers.
    pub patience: Duration,
}

/// Something that a cloud has listed.
pub trait Item: Clone {
    /// What the cloud calls it. The resource that is read has this as its `handle`.
    fn key(&self) -> &Key;

    /// All that its reading takes from the listing. If this is unchanged, a resumed scan does not read it again.
    fn listed(&self) -> impl Serialize;

    /// Items that share this wait for each other, so that a slow service holds up no other.
    fn queue(&self) -> impl Hash + Eq;

    /// As much of its state as names it.
    fn outline(&self) -> Expr;

    /// The item under which it was listed.
    fn parent(&self) -> Option<&Key> {
        None
    }
}

/// One account's items for one format.
#[expect(async_fn_in_trait, reason = "a scan runs on one thread")]
pub trait Listing {
    /// What the cloud has listed.
    type Item: Item;
    /// How many items of one queue are read at once.
    const AT_ONCE: usize;

    /// The format that the items are read for.
    fn format(&self) -> Format {
        Format::Terraform
    }

    /// The next items to read, given what has been read. It is asked again until it gives none.
    async fn next(&mut self, so_far: &mut Snapshot) -> Result<Vec<Self::Item>>;

    /// What is known of the items without reading them, for a `Focus`.
    async fn sightings(&self, items: &[Self::Item]) -> Result<Vec<Sighting>> {
        let sight = |item: &Self::Item| {
            Ok(Sighting {
                parent: item.parent().cloned(),
                ..Sighting::new(item.key(), &serde_json::to_value(item.listed())?)
            })
        };
        items.iter().map(sight).collect()
    }

    /// None if there is nothing to write.
    async fn read(&self, item: &Self::Item) -> Result<Option<Reading>, Failure>;

    /// The provider's schema for a resource that was read. None for a format without one.
    async fn schema(&self, key: &Key) -> Result<Option<Arc<Schema>>>;

    /// The gate through which the provider reads, if there is a provider.
    fn gate(&self) -> Option<&Gate>;

    /// Fails if the credentials no longer work. Otherwise it names each part of the account that has stopped answering.
    async fn check_login(&self) -> Result<Vec<Finding>>;

    /// What is managed already, to be left out at the end. `next` need not give those that no selection depends on.
    fn claims(&self) -> Option<&dyn Claims>;

    /// Drops what was read only to find out what is selected.
    fn narrow(&self, snapshot: &mut Snapshot) -> Result<()>;

    /// Those of the items that the cloud, when it is asked again, no longer has. One that is in doubt is not among them.
    async fn deleted_among(&self, items: &[&Self::Item]) -> Result<HashSet<Key>>;

    /// Adds the findings that can be made only at the end. `locators` are those of the readings.
    async fn conclude(&mut self, _snapshot: &mut Snapshot, _locators: &[String]) -> Result<()> {
        Ok(())
    }

    /// What has gone wrong beside the readings since this was last asked.
    fn take_findings(&self) -> Vec<Finding> {
        Vec::new()
    }
}

/// One item, read and with its secrets taken out.
#[derive(Serialize, Deserialize)]
pub struct Reading {
    pub resource: Resource,
    #[serde(skip)]
    pub secrets: BTreeMap<String, String>,
    pub findings: Vec<Finding>,
    /// What finds it from anywhere, such as an ARN.
    pub locator: Option<String>,
    /// Whether it was proven without the project's default tags.
    pub is_exempt: bool,
    /// Whether a finding elsewhere says that it lacks something, which a resumed scan would not say again.
    #[serde(skip)]
    pub is_partial: bool,
}

impl Reading {
    /// A whole reading of a resource that has no locator.
    pub fn new(resource: Resource, secrets: BTreeMap<String, String>, findings: Vec<Finding>) -> Self {
        Self { resource, secrets, findings, locator: None, is_exempt: false, is_partial: false }
    }
}

/// Why one listing or resource is missing.
#[derive(Debug)]
pub enum Failure<E = anyhow::Error> {
    /// Only that is lost.
    Finding(Box<Finding>),
    /// Every later call would fail too.
    Fatal(E),
}

impl<E> From<Finding> for Failure<E> {
    fn from(finding: Finding) -> Self {
        Self::Finding(finding.into())
    }
}

/// A reply that lacks what is needed.
impl<E> From<String> for Failure<E> {
    fn from(reason: String) -> Self {
        Finding::new(unclick_model::Kind::Unreadable, reason).into()
    }
}
