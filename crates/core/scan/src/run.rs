//! Reads a listing into a snapshot.

use std::collections::btree_map::Entry;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::Result;
use futures::{StreamExt, stream};
use unclick_model::{Body, Finding, Key, Kind, Resource, Scan, Snapshot, Stored};

use crate::{Depth, Failure, Item, Listing, NOT_FOUND, Reading, ScanOptions, refusals, vanished};

/// How long a listing is given to catch up with a deletion.
const LISTING_LAG: Duration = Duration::from_secs(5);

/// Adds to `snapshot` each item that is selected and not managed already, or a finding that says why it is missing.
pub async fn read_listing(listing: impl Listing, snapshot: Snapshot, options: &ScanOptions<'_>) -> Result<Scan> {
    let mut run = Run { listing, options, scan: Scan::of(snapshot), failures: Vec::new(), locators: Vec::new() };
    let (mut read, mut sampled, mut passed_over) = (Vec::new(), HashSet::new(), Vec::new());
    loop {
        let mut items = run.listing.next(&mut run.scan.snapshot).await?;
        let is_listed_whole = items.is_empty();
        if let Some(focus) = options.focus {
            let chosen = focus.choose(run.listing.sightings(&items).await?, &run.scan.snapshot).await?;
            passed_over.append(&mut items);
            items.extend(passed_over.extract_if(.., |item| chosen.contains(item.key())));
        }
        if is_listed_whole && items.is_empty() {
            break;
        }
        items.retain(|item| options.depth != Depth::Sample || sampled.insert(item.key().ty.clone()));
        run.read(&items.iter().collect::<Vec<_>>()).await?;
        read.append(&mut items);
    }
    run.settle_deletions(&read).await?;
    run.finish().await
}

struct Run<'a, L> {
    listing: L,
    options: &'a ScanOptions<'a>,
    scan: Scan,
    /// Those of the latest reads.
    failures: Vec<Finding>,
    locators: Vec<String>,
}

impl<L: Listing> Run<'_, L> {
    async fn read(&mut self, items: &[&L::Item]) -> Result<()> {
        let Self { listing, options, scan: Scan { snapshot, secrets }, failures, locators } = self;
        options.progress.add_to_read(items.len());
        let mut queues: HashMap<_, Vec<&L::Item>> = HashMap::new();
        items.iter().for_each(|item| queues.entry(item.queue()).or_default().push(item));
        let (listing, options) = (&*listing, *options);
        let read = |item| async move { (item, read_one(listing, options, item).await) };
        let queues = queues.into_values().map(|queue| stream::iter(queue).map(read).buffer_unordered(L::AT_ONCE));
        let (mut outcomes, mut firsts) = (stream::select_all(queues), HashMap::new());
        while let Some((item, outcome)) = outcomes.next().await {
            options.progress.one_read();
            let reading = match outcome {
                Ok(Some(reading)) => reading,
                Ok(None) => continue,
                Err(Failure::Fatal(error)) => return Err(error),
                Err(Failure::Finding(finding)) => {
                    failures.push(Finding { parent: item.parent().cloned(), ..finding.about(item.key()) });
                    continue;
                }
            };
            let key = &reading.resource.key;
            firsts.entry(key.ty.clone()).or_insert_with(|| key.clone());
            if !reading.secrets.is_empty() {
                options.replies.recording().inspect(|recording| recording.note_secrets(&reading.secrets));
                secrets.values.insert(key.to_string(), reading.secrets);
            }
            snapshot.provider_tags.exempt.extend(reading.is_exempt.then(|| key.clone()));
            locators.extend(reading.locator);
            snapshot.findings.extend(reading.findings);
            snapshot.resources.push(reading.resource);
        }
        for (ty, key) in firsts {
            if let Entry::Vacant(slot) = snapshot.schemas.entry(ty)
                && let Some(schema) = listing.schema(&key).await?
            {
                slot.insert(Stored::new(schema.as_ref())?);
            }
        }
        Ok(())
    }

    /// Drops what belongs to a resource that has been deleted, and reads again what mentions one.
    async fn settle_deletions(&mut self, items: &[L::Item]) -> Result<()> {
        let mut missed = self.options.journal.unclaimed(self.listing.format());
        let mut handled = HashSet::new();
        loop {
            self.record_failures(items).await?;
            let snapshot = &mut self.scan.snapshot;
            let mut gone = &vanished::deleted(&snapshot.findings) - &handled;
            vanished::drop_descendants(snapshot, &mut gone);
            let outdated = vanished::take_outdated(&mut self.scan, gone.iter().chain(&std::mem::take(&mut missed)));
            if outdated.is_empty() {
                return Ok(());
            }
            handled.extend(gone);
            self.options.replies.forget();
            self.read(&items.iter().filter(|item| outdated.contains(item.key())).collect::<Vec<_>>()).await?;
        }
    }

    /// Adds the findings of the latest reads. One about what a new listing lacks becomes a note of its deletion.
    async fn record_failures(&mut self, items: &[L::Item]) -> Result<()> {
        let mut recent = self.listing.take_findings();
        recent.append(&mut self.failures);
        // The provider has many ways to say that it is gone, and some also mean that a setting is.
        let may_be_gone = |finding: &Finding| finding.kind == Kind::Unreadable || finding.reason.starts_with(NOT_FOUND);
        self.confirm_deletions(&mut recent, items, may_be_gone, Duration::ZERO).await?;
        let is_unexplained = |finding: &Finding| finding.kind == Kind::Unreadable && finding.reason == NOT_FOUND;
        self.confirm_deletions(&mut recent, items, is_unexplained, LISTING_LAG).await?;
        self.scan.snapshot.findings.extend(recent);
        Ok(())
    }

    /// Asks about all the suspects at once, so that the cost does not grow with their number.
    async fn confirm_deletions(
        &self,
        findings: &mut [Finding],
        items: &[L::Item],
        is_suspect: fn(&Finding) -> bool,
        delay: Duration,
    ) -> Result<()> {
        let keys: HashSet<Key> =
            findings.iter().filter(|finding| is_suspect(finding)).filter_map(Finding::key).collect();
        let suspects: Vec<_> = items.iter().filter(|item| keys.contains(item.key())).collect();
        if !suspects.is_empty() {
            tokio::time::sleep(delay).await;
            self.options.replies.forget();
            vanished::explain(findings, &self.listing.deleted_among(&suspects).await?);
        }
        Ok(())
    }

    async fn finish(mut self) -> Result<Scan> {
        let snapshot = &mut self.scan.snapshot;
        self.listing.conclude(snapshot, &self.locators).await?;
        self.listing.gate().inspect(|gate| refusals::name_the_rest(gate, snapshot));
        // A login that expired midway is one failure, not a thousand unreadable resources.
        if snapshot.findings.iter().any(|finding| finding.kind == Kind::Unreadable) {
            snapshot.findings.extend(self.listing.check_login().await?);
        }
        snapshot.findings.sort();
        snapshot.findings.dedup();
        snapshot.outside.sort();
        snapshot.resources.sort_by(|one, other| one.key.cmp(&other.key));
        self.listing.narrow(snapshot)?;
        self.listing.claims().iter().try_for_each(|claims| claims.leave_out(snapshot, self.listing.format()))?;
        let keys: HashSet<&Key> = snapshot.resources.iter().map(|resource| &resource.key).collect();
        snapshot.provider_tags.exempt.retain(|key| keys.contains(key));
        Ok(self.scan)
    }
}

async fn read_one<L: Listing>(
    listing: &L,
    options: &ScanOptions<'_>,
    item: &L::Item,
) -> Result<Option<Reading>, Failure> {
    if options.depth == Depth::ListOnly {
        let resource = Resource::new(item.key().clone(), &Body::new(), &item.outline());
        let resource = resource.map_err(|error| Failure::Fatal(error.into()))?;
        return Ok(Some(Reading::new(Resource { parent: item.parent().cloned(), ..resource }, [].into(), Vec::new())));
    }
    let (journal, format) = (options.journal, listing.format());
    if let Some(reading) = journal.recall(format, item) {
        return Ok(Some(reading));
    }
    Ok(listing.read(item).await?.inspect(|reading| journal.keep(format, item, reading, options.choices)))
}
