//! A whole scan: discover once, then have what is selected read for each format.
//!
//! The provider starts during the listing, and imports the items of each service that is done.

mod listing;

use std::convert::identity;
use std::sync::atomic::Ordering;

use anyhow::Result;
use async_trait::async_trait;
use futures::channel::mpsc;
use futures::{FutureExt, StreamExt};
use unclick_changes::Change;
use unclick_model::selection::Selection;
use unclick_model::{Finding, Format, Ignored, Managed, ProviderBuild, ProviderTags, Scan, Snapshot};
use unclick_scan::{Connection, Depth, ScanOptions, read_listing};

use crate::discover::{Caller, Classified, Discoverer, Discovery, Item, Preview};
use crate::downloads::Downloads;
use crate::provider::Providers;
use crate::read::Reader;
use crate::{Account, Catalog, Claims};
use listing::{AccountListing, Source};

/// An account, and what is to be scanned in it.
pub struct AccountScan<'a> {
    pub catalog: &'a Catalog,
    pub account: Account,
    pub selection: Selection,
    pub with_secrets: bool,
}

#[async_trait(?Send)]
impl Connection for AccountScan<'_> {
    fn account(&self) -> unclick_scan::Account {
        let Account { id, partition, .. } = &self.account;
        unclick_scan::Account { id: id.clone(), partition: partition.id.clone(), description: self.account.to_string() }
    }

    async fn scan(&self, options: &ScanOptions<'_>) -> Result<Scan> {
        let Self { catalog, account, selection, with_secrets } = self;
        let mut providers = None;
        if let Some(provider) = &options.provider {
            let secret_reads = with_secrets.then(|| catalog.secret_reads());
            providers = Some(Providers::open(account, catalog.rules(), provider, secret_reads).await?);
        }
        let (caller, downloads) = (Caller::new(account), Downloads::new(options.packages));
        let claims = (!options.managed.is_empty()).then(|| Claims::new(catalog, options.managed));
        let reader = providers.as_ref().map(|providers| Reader::new(catalog, providers, &downloads));

        // Otherwise, what is read depends on the whole listing or on an earlier run.
        let reads_all =
            selection.is_by_type() && options.depth == Depth::All && claims.is_none() && options.journal.length() == 0;
        let (queue, imports) = mpsc::unbounded();
        let preview = reader.as_ref().filter(|_| reads_all).map(|reader| -> Preview {
            Box::new(move |items| {
                let is_read = |item: &Item| {
                    let parent = item.parent.as_ref().map(|parent| parent.ty.as_str());
                    item.entry.is_for(Format::Terraform) && selection.visits(catalog.rules(), &item.key.ty, parent)
                };
                for import in items.into_iter().filter(is_read).filter_map(|item| reader.import_ahead(item)) {
                    queue.unbounded_send(import).ok();
                }
            })
        });
        let imports = imports.for_each_concurrent(None, identity).map(Ok);
        let scan =
            Box::pin(self.list_and_read(options, &caller, reader.as_ref(), &downloads, claims.as_ref(), preview));
        Ok(futures::try_join!(imports, scan)?.1)
    }

    /// Lists only the types that can have such arguments, and those whose marks tell.
    async fn controlled(&self, objects: &[Managed]) -> Result<Vec<Vec<Ignored>>> {
        let claims = Claims::new(self.catalog, objects);
        let Some(selection) = claims.types_that_move() else { return Ok(vec![Vec::new(); objects.len()]) };
        let (caller, discovery) = (Caller::new(&self.account), Discovery::of_stacks(&[], &selection, &[]));
        let discovery = Discovery { cloudformation: false, ..discovery };
        let (_, listed, _) = Box::pin(Discoverer::start(self.catalog, &caller, discovery, None)).await?;
        Ok(claims.moved(&listed.wanted, &self.account.id))
    }

    async fn read_states(&self, url: &str, max_bytes: u64) -> Result<Vec<(String, Vec<u8>)>> {
        Ok(self.account.read_states(url, max_bytes).await?)
    }

    async fn add_authors(&self, changes: &mut [Change]) -> Result<()> {
        crate::authors::add(self.catalog, &self.account, changes).await
    }
}

impl AccountScan<'_> {
    async fn list_and_read<'a>(
        &'a self,
        options: &ScanOptions<'_>,
        caller: &'a Caller<'a>,
        reader: Option<&'a Reader<'a>>,
        downloads: &'a Downloads<'a>,
        claims: Option<&'a Claims<'a>>,
        preview: Option<Preview<'_, 'a>>,
    ) -> Result<Scan> {
        let Self { catalog, account, selection, with_secrets } = self;
        let start = async {
            // With a focus, there is often nothing to read.
            let Some(reader) = reader.filter(|_| options.focus.is_none()) else { return Ok(()) };
            reader.providers.home_session().await.map(drop)
        };
        let (cloudformation, is_sample) = (options.cloudformation, options.depth == Depth::Sample);
        let reads_most = selection.is_by_type() && options.depth != Depth::Sample;
        account.bulk.iter().for_each(|bulk| bulk.reads_most.store(reads_most, Ordering::Relaxed));
        let discovery = Discovery {
            selection,
            with_secrets: *with_secrets,
            cloudformation,
            is_sample,
            stacks_in_focus: &[],
            late: &[],
        };
        let ((), (discoverer, listed, inventory)) =
            futures::try_join!(start, Discoverer::start(catalog, caller, discovery, preview))?;
        let unlisted = caller.take_findings();
        let read = async |source, listed| {
            let mut snapshot = self.empty(unlisted.clone());
            let inventory = inventory.clone();
            let listing = AccountListing::plan(self, &discoverer, source, inventory, listed, claims, &mut snapshot);
            read_listing(listing.await?, snapshot, options).await
        };
        let mut scan = Scan::of(self.empty(Vec::new()));
        if let Some(reader @ Reader { providers, .. }) = reader {
            let mut listed = listed.clone().joined(discoverer.long_tail(providers, selection).await?);
            listed.outside.extend(discoverer.stacks().existing());
            scan = read(Source::Provider(reader), listed).await?;
            let (required, version) = (catalog.provider(), providers.options.binary.version.to_string());
            scan.snapshot.provider = ProviderBuild { namespace: required.namespace, name: required.name, version };
            scan.snapshot.provider_arguments = providers.arguments();
            scan.snapshot.provider_tags =
                ProviderTags { exempt: scan.snapshot.provider_tags.exempt, ..providers.options.tags.clone() };
            scan.snapshot.formats.push(Format::Terraform);
        } else if options.depth == Depth::ListOnly {
            return read(Source::Nothing, listed).await;
        }
        if cloudformation {
            let listed = Classified { outside: discoverer.stacks().exports(&listed.findings).await?, ..listed };
            let done = read(Source::Replies(downloads), listed).await?;
            scan.snapshot.long_tail.extend(done.snapshot.long_tail.clone());
            scan.snapshot.add_cloudformation(done.snapshot);
            scan.secrets.add_cloudformation(done.secrets);
        }
        Ok(scan)
    }

    fn empty(&self, findings: Vec<Finding>) -> Snapshot {
        let Account { id, partition, regions, .. } = &self.account;
        let snapshot = Snapshot::new(id, &partition.id, regions.clone(), ProviderBuild::default());
        Snapshot { formats: Vec::new(), findings, ..snapshot }
    }
}
