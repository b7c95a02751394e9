//! Reads what is selected, for one format.

use std::collections::btree_map::Entry;
use std::collections::{HashMap, HashSet};

use futures::{StreamExt, TryStreamExt, stream};
use unclick_model::{Finding, Format, Key, Kind, Progress, Scan, Stored};

use super::ScanOptions;
use crate::discover::{Caller, Classified, Discoverer, Inventory, Item};
use crate::downloads::Downloads;
use crate::failure::Failure;
use crate::managed::Unmanaged;
use crate::read::{Reader, Reading};
use crate::read_plan::{ReadPlan, Round, note_tags};
use crate::{Catalog, Error, project, vanished};

/// Resources that are worked on at once, for each service in each region. So a slow one holds up no other.
const AT_ONCE: usize = 32;
const NO_ENTRY: &str =
    "it is written without an entry: check for AWS's own defaults, and for names that should be references";

pub(super) enum Source<'a> {
    Provider(Reader<'a>),
    Replies { catalog: &'a Catalog, downloads: &'a Downloads<'a> },
}

impl Source<'_> {
    fn format(&self) -> Format {
        match self {
            Self::Provider(_) => Format::Terraform,
            Self::Replies { .. } => Format::CloudFormation,
        }
    }

    /// None if there is nothing to write.
    async fn read(
        &self,
        options: &ScanOptions<'_>,
        caller: &Caller<'_>,
        item: &Item<'_>,
    ) -> Result<Option<Reading>, Failure> {
        let (journal, format) = (options.journal, self.format());
        if let Some(reading) = journal.recall(format, item) {
            return Ok(Some(reading));
        }
        let reading = match self {
            Self::Provider(reader) => Some(reader.read(caller, item).await?),
            Self::Replies { catalog, downloads } => project::read(catalog, caller, downloads, item).await?,
        };
        // Do not save a partial read, or a resumed scan would lose its warning.
        let whole = reading.as_ref().filter(|_| !caller.lacked_a_detail_of(&item.key.ty));
        whole.inspect(|reading| journal.keep(format, item, reading, options.choices));
        Ok(reading)
    }
}

pub(super) struct Run<'a, 'i> {
    pub catalog: &'i Catalog,
    pub options: &'i ScanOptions<'i>,
    pub source: Source<'a>,
    pub discoverer: &'a Discoverer<'i>,
    pub caller: Caller<'a>,
    pub scan: Scan,
    pub inventory: Inventory,
    pub progress: &'a dyn Fn(Progress),
}

impl<'i> Run<'_, 'i> {
    pub async fn read_selection(mut self, mut listed: Classified<'i>) -> Result<Scan, Error> {
        let (ScanOptions { selection, claims, .. }, format) = (self.options, self.source.format());
        let standalone = if format == Format::Terraform { std::mem::take(&mut listed.apart) } else { Vec::new() };
        let standalone = Unmanaged::apart(standalone);
        let mut items = self.keep_notes(listed);
        items.extend(standalone.to_read);
        // Any other selection needs to read a managed resource, to judge what belongs to it or lies behind it.
        let spare = selection.is_by_type() && !selection.has_filters();
        let Unmanaged { to_read: items, mut apart, mut findings } = match claims {
            Some(claims) => claims.sort(items, &self.caller.account.id, format, spare),
            None => Unmanaged { to_read: items, ..Unmanaged::default() },
        };
        apart.extend(standalone.apart);
        findings.extend(standalone.findings);
        let mut read_plan = ReadPlan::new(items, selection, self.catalog.rules_for(format), &self.caller).await?;
        let mut read = Vec::new();
        loop {
            let Round { mut to_read, owners } = read_plan.next(&self.scan.snapshot)?;
            let settings = self.keep_notes(self.discoverer.settings_of(&owners).await?);
            to_read.extend(settings.into_iter().filter(|setting| read_plan.wants(setting)));
            if to_read.is_empty() {
                self.settle_deletions(&read).await?;
                self.scan.snapshot.unselected.extend(read_plan.passed_over());
                let (findings_so_far, rules) = (&mut self.scan.snapshot.findings, self.catalog.rules_for(format));
                findings_so_far.extend(self.discoverer.take_findings());
                let seen =
                    (read_plan.into_items().into_iter().chain(read).collect(), self.discoverer.unreadable_items());
                note_tags(findings_so_far, seen, (self.catalog, rules), selection, &self.caller).await?;
                return self.finish(&apart, findings).await;
            }
            self.read(&to_read).await?;
            read.append(&mut to_read);
        }
    }

    fn keep_notes(&mut self, mut classified: Classified<'i>) -> Vec<Item<'i>> {
        let format = self.source.format();
        // A lookup is a data source, and CloudFormation has none.
        classified.outside.retain(|outside| format == Format::Terraform || outside.arguments.is_empty());
        let mut types = HashSet::new();
        classified
            .wanted
            .retain(|item| item.entry.is_for(format) && (!self.options.is_sample || types.insert(&item.entry.ty)));
        self.scan.snapshot.outside.extend(classified.outside);
        self.scan.snapshot.findings.extend(classified.findings);
        classified.wanted
    }

    async fn read(&mut self, items: &[Item<'_>]) -> Result<(), Error> {
        (self.progress)(Progress::Found(items.len()));
        let mut lanes: HashMap<_, Vec<&Item>> = HashMap::new();
        for item in items {
            let service = item.entry.reads.first().or(item.entry.list.call.as_ref()).map(|call| &call.service);
            lanes.entry((service, &item.key.region)).or_default().push(item);
        }
        let Self { options, source, caller, scan: Scan { snapshot, secrets }, .. } = self;
        let (options, source, caller) = (*options, &*source, &*caller);
        let read = |item| async move {
            caller.record_failure(source.read(options, caller, item).await, |finding| item.describe(finding))
        };
        let mut readings =
            stream::select_all(lanes.into_values().map(|lane| stream::iter(lane).map(read).buffer_unordered(AT_ONCE)));
        let mut firsts = HashMap::new();
        while let Some(reading) = readings.try_next().await? {
            (self.progress)(Progress::Read);
            let Some(reading) = reading.flatten() else { continue };
            let key = &reading.resource.key;
            firsts.entry(key.ty.clone()).or_insert_with(|| key.clone());
            if !reading.secrets.is_empty() {
                secrets.values.insert(key.to_string(), reading.secrets);
            }
            snapshot.provider_tags.exempt.extend(reading.is_exempt.then(|| key.clone()));
            reading.arn.inspect(|arn| self.inventory.mark_as_listed(arn));
            snapshot.findings.extend(reading.findings);
            snapshot.resources.push(reading.resource);
        }
        for (ty, key) in firsts {
            if let (Entry::Vacant(slot), Source::Provider(reader)) = (snapshot.schemas.entry(ty), source) {
                slot.insert(Stored::new(reader.schema(&key).await?.as_ref())?);
            }
        }
        Ok(())
    }

    /// Drops what belongs to a resource that has been deleted, and reads again what mentions one.
    async fn settle_deletions(&mut self, items: &[Item<'_>]) -> Result<(), Error> {
        let mut missed = self.options.journal.unclaimed(self.source.format());
        let listed: HashSet<&Key> = items.iter().map(|item| &item.key).collect();
        if matches!(&self.source, Source::Provider(reader) if reader.saw_expiry.get()) {
            self.read_missing_again(items, &listed).await?;
        }
        let mut handled = HashSet::new();
        loop {
            self.record_failures(&listed).await?;
            let snapshot = &mut self.scan.snapshot;
            let mut gone = &vanished::deleted(&snapshot.findings) - &handled;
            vanished::drop_descendants(snapshot, &mut gone);
            let outdated = vanished::take_outdated(&mut self.scan, gone.iter().chain(&std::mem::take(&mut missed)));
            if outdated.is_empty() {
                return Ok(());
            }
            handled.extend(gone);
            self.read(&items.iter().filter(|item| outdated.contains(&item.key)).cloned().collect::<Vec<_>>()).await?;
        }
    }

    /// The refusal of a HEAD request has no error code, so with expired credentials the provider finds no bucket.
    async fn read_missing_again(&mut self, items: &[Item<'_>], listed: &HashSet<&Key>) -> Result<(), Error> {
        self.record_failures(listed).await?;
        let findings = &mut self.scan.snapshot.findings;
        let mut missing = vanished::deleted(findings);
        missing.retain(|key| listed.contains(key));
        findings.retain(|finding| finding.key().is_none_or(|key| !missing.contains(&key)));
        self.read(&items.iter().filter(|item| missing.contains(&item.key)).cloned().collect::<Vec<_>>()).await
    }

    /// Adds the findings of the latest reads. One about what a new listing lacks becomes a note of its deletion.
    async fn record_failures(&mut self, listed: &HashSet<&Key>) -> Result<(), Error> {
        let mut recent = self.caller.take_findings();
        // The provider has many ways to say that it is gone, and some also mean that a setting is.
        let failed = recent.iter().filter(|finding| finding.kind == Kind::Unreadable).filter_map(Finding::key);
        let failed = failed.filter(|key| listed.contains(key)).collect();
        vanished::explain(&mut recent, &self.discoverer.deleted_among(failed).await?);
        self.scan.snapshot.findings.extend(recent);
        Ok(())
    }

    /// `apart` was read though the format has such things within their parent. `spared` names what was not read.
    async fn finish(self, apart: &HashSet<Key>, spared: Vec<Finding>) -> Result<Scan, Error> {
        let Self { catalog, options, source, caller, scan, inventory, .. } = self;
        let (ScanOptions { selection, claims, .. }, format) = (options, source.format());
        let Scan { mut snapshot, secrets } = scan;
        // A login that expired midway is one failure, not a thousand unreadable resources.
        if snapshot.findings.iter().any(|finding| finding.kind == Kind::Unreadable) {
            snapshot.findings.extend(caller.account.regions_down().await?);
        }
        let findings = &mut snapshot.findings;
        findings.retain(|finding| {
            finding.ty.as_ref().and_then(|ty| catalog.entries.get(ty)).is_none_or(|entry| entry.is_for(format))
                || finding.key().is_some_and(|key| apart.contains(&key))
        });
        findings.extend(spared);
        let types = snapshot.resources.iter().filter_map(|resource| catalog.entries.get(&resource.key.ty));
        snapshot.long_tail = types.filter(|entry| entry.is_long_tail()).map(|entry| entry.ty.clone()).collect();
        let unvetted = |ty: &String| Finding { ty: Some(ty.clone()), ..Finding::new(Kind::Uncovered, NO_ENTRY) };
        findings.extend(snapshot.long_tail.iter().map(unvetted));
        findings.extend(inventory.into_findings(findings));
        findings.extend(catalog.unsearched_services());
        findings.sort();
        findings.dedup();
        snapshot.outside.sort();
        snapshot.resources.sort_by(|one, other| one.key.cmp(&other.key));
        unclick_graph::select(std::slice::from_mut(&mut snapshot), selection, catalog.rules_for(format))?;
        if let Some(claims) = claims {
            claims.leave_out(&mut snapshot, format)?;
        }
        let keys: HashSet<&Key> = snapshot.resources.iter().map(|resource| &resource.key).collect();
        snapshot.provider_tags.exempt.retain(|key| keys.contains(key));
        Ok(Scan { snapshot, secrets })
    }
}
