//! An account's items for one format, round by round, and how each is read.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use unclick_catalog::{ReadPlan, Round, Unmanaged, note_tags, sightings};
use unclick_gate::Gate;
use unclick_model::{Finding, Format, Key, Kind, Schema, Sighting, Snapshot};
use unclick_scan::{Failure, Listing, Reading};

use super::AccountScan;
use crate::catalog::CloudFormation;
use crate::discover::{Caller, Classified, Discoverer, Inventory, Item};
use crate::downloads::Downloads;
use crate::read::Reader;
use crate::{Claims, project, tags};

const NO_ENTRY: &str =
    "it is written without an entry: check for AWS's own defaults, and for names that should be references";

/// What an item is read from.
pub(super) enum Source<'a> {
    Provider(&'a Reader<'a>),
    /// The service's replies, for CloudFormation.
    Replies(&'a Downloads<'a>),
    /// Terraform's items are only listed.
    Nothing,
}

impl Source<'_> {
    fn format(&self) -> Format {
        if let Self::Replies(_) = self { Format::CloudFormation } else { Format::Terraform }
    }
}

pub(super) struct AccountListing<'a, 'i> {
    scan: &'i AccountScan<'i>,
    discoverer: &'a Discoverer<'i>,
    source: Source<'a>,
    caller: Caller<'a>,
    claims: Option<&'i Claims<'i>>,
    inventory: Inventory,
    read_plan: ReadPlan<'i, CloudFormation>,
    /// The settings that were listed late, and so are not in the plan.
    late_items: Vec<Item<'i>>,
    /// What is read though the format has such things within their parent.
    apart: HashSet<Key>,
    /// They name what is not read, since it is managed already.
    spared: Vec<Finding>,
}

impl<'a, 'i> AccountListing<'a, 'i> {
    /// Settles which of the listed items may be read, and puts the notes on the others in the snapshot.
    pub async fn plan(
        scan: &'i AccountScan<'i>,
        discoverer: &'a Discoverer<'i>,
        source: Source<'a>,
        inventory: Inventory,
        mut listed: Classified<'i>,
        claims: Option<&'i Claims<'i>>,
        snapshot: &mut Snapshot,
    ) -> Result<Self> {
        let (AccountScan { catalog, account, selection, .. }, format) = (scan, source.format());
        let standalone = if format == Format::Terraform { std::mem::take(&mut listed.apart) } else { Vec::new() };
        let standalone = Unmanaged::apart(standalone);
        let mut items = keep_notes(listed, format, snapshot);
        items.extend(standalone.to_read);
        let Unmanaged { to_read, apart, findings } = match claims {
            None => Unmanaged { to_read: items, ..Unmanaged::default() },
            Some(claims) => claims.sort(items, &account.id, format, selection),
        };
        let (apart, spared) = (&apart | &standalone.apart, [findings, standalone.findings].concat());
        let caller = Caller::new(account);
        let rules = catalog.rules_for(format);
        let known_tags = async |items: &[Item<'i>]| Ok(tags::known_tags(items, rules, Some(&caller)).await?);
        let read_plan = ReadPlan::new(to_read, selection, rules, known_tags).await?;
        Ok(Self { scan, discoverer, source, caller, claims, inventory, read_plan, late_items: vec![], apart, spared })
    }
}

fn keep_notes<'i>(mut classified: Classified<'i>, format: Format, snapshot: &mut Snapshot) -> Vec<Item<'i>> {
    // A lookup is a data source, and CloudFormation has none.
    classified.outside.retain(|outside| format == Format::Terraform || outside.arguments.is_empty());
    classified.wanted.retain(|item| item.entry.is_for(format));
    snapshot.outside.extend(classified.outside);
    snapshot.findings.extend(classified.findings);
    classified.wanted
}

impl<'i> Listing for AccountListing<'_, 'i> {
    type Item = Item<'i>;
    const AT_ONCE: usize = 32;

    fn format(&self) -> Format {
        self.source.format()
    }

    async fn next(&mut self, so_far: &mut Snapshot) -> Result<Vec<Item<'i>>> {
        let Round { to_read, owners } = self.read_plan.next(so_far)?;
        let mut settings = keep_notes(self.discoverer.settings_of(&owners).await?, self.format(), so_far);
        settings.retain(|setting| self.read_plan.wants(setting));
        self.late_items.extend_from_slice(&settings);
        Ok([to_read, settings].concat())
    }

    async fn sightings(&self, items: &[Item<'i>]) -> Result<Vec<Sighting>> {
        let rules = self.scan.catalog.rules();
        Ok(sightings(items, tags::known_tags(items, rules, Some(&self.caller)).await?, rules))
    }

    async fn read(&self, item: &Item<'i>) -> Result<Option<Reading>, Failure> {
        let reading = match &self.source {
            Source::Provider(reader) => reader.read(&self.caller, item).await.map(Some),
            Source::Replies(downloads) => project::read(self.scan.catalog, &self.caller, downloads, item).await,
            Source::Nothing => Ok(None),
        };
        let is_partial = self.caller.lacked_a_detail_of(&item.key.ty);
        reading.map(|reading| Some(Reading { is_partial, ..reading? })).map_err(|failure| match failure {
            Failure::Finding(finding) => Failure::Finding(finding),
            Failure::Fatal(error) => Failure::Fatal(error.into()),
        })
    }

    async fn schema(&self, key: &Key) -> Result<Option<Arc<Schema>>> {
        let Source::Provider(reader) = &self.source else { return Ok(None) };
        Ok(Some(reader.schema(key).await?))
    }

    async fn check_login(&self) -> Result<Vec<Finding>> {
        Ok(self.scan.account.regions_down().await?)
    }

    fn claims(&self) -> Option<&dyn unclick_scan::Claims> {
        Some(self.claims?)
    }

    fn narrow(&self, snapshot: &mut Snapshot) -> Result<()> {
        let AccountScan { catalog, selection, .. } = self.scan;
        Ok(unclick_graph::select(std::slice::from_mut(snapshot), selection, catalog.rules_for(self.format()))?)
    }

    async fn deleted_among(&self, items: &[&Item<'i>]) -> Result<HashSet<Key>> {
        Ok(self.discoverer.deleted_among(items).await?)
    }

    fn gate(&self) -> Option<&Gate> {
        if let Source::Provider(reader) = &self.source { Some(&reader.providers.gate) } else { None }
    }

    async fn conclude(&mut self, snapshot: &mut Snapshot, locators: &[String]) -> Result<()> {
        let (catalog, format) = (self.scan.catalog, self.format());
        snapshot.unselected.extend(self.read_plan.passed_over());
        let findings = &mut snapshot.findings;
        findings.extend(self.discoverer.take_findings());
        let whole = self.read_plan.items.drain(..).chain(self.late_items.drain(..)).collect();
        let (scan, rules, caller) = (self.scan, catalog.rules_for(format), &self.caller);
        let known_tags =
            async |items: &[Item<'i>], needed| Ok(tags::of_problems(items, needed, scan, rules, caller).await?);
        note_tags(findings, whole, self.discoverer.unreadable_items(), rules, known_tags).await?;
        findings.retain(|finding| {
            finding.ty.as_ref().and_then(|ty| catalog.entries.get(ty)).is_none_or(|entry| entry.is_for(format))
                || finding.key().is_some_and(|key| self.apart.contains(&key))
        });
        findings.append(&mut self.spared);
        let types = snapshot.resources.iter().filter_map(|resource| catalog.entries.get(&resource.key.ty));
        snapshot.long_tail = types.filter(|entry| entry.is_long_tail()).map(|entry| entry.ty.clone()).collect();
        let unvetted = |ty: &String| Finding { ty: Some(ty.clone()), ..Finding::new(Kind::Uncovered, NO_ENTRY) };
        findings.extend(snapshot.long_tail.iter().map(unvetted));
        locators.iter().for_each(|arn| self.inventory.mark_as_listed(arn));
        findings.extend(std::mem::take(&mut self.inventory).into_findings(findings));
        findings.extend(catalog.unsearched_services());
        Ok(())
    }

    fn take_findings(&self) -> Vec<Finding> {
        self.caller.take_findings()
    }
}
