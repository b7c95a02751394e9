//! A whole scan: discover, then read and distil what is selected.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use futures::{StreamExt, TryStreamExt, stream};
use unclick_distill::Distiller;
use unclick_model::selection::Selection;
use unclick_model::{Expr, Kind, ProviderBuild, Secrets, Snapshot, Stored};
use unclick_plugin::Binary;

use crate::agenda::{Agenda, Round};
use crate::discover::{Caller, Discoverer, Inventory, Item, Sifted};
use crate::read::Reader;
use crate::{Account, Catalog, Error, provider};

/// Resources that the provider works on at once.
const AT_ONCE: usize = 48;

pub struct ScanOptions<'a> {
    pub provider: Binary,
    pub cache_dir: PathBuf,
    /// An existing folder for downloads, and nothing else.
    pub files_dir: &'a Path,
    pub with_secrets: bool,
    pub selection: &'a Selection,
}

#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// There are this many more resources to read.
    Found(usize),
    /// One more is done with.
    Read,
}

pub struct Scan {
    pub snapshot: Snapshot,
    pub secrets: Secrets,
}

pub async fn scan(
    catalog: &Catalog,
    account: &Account,
    options: &ScanOptions<'_>,
    progress: &dyn Fn(Progress),
) -> Result<Scan, Error> {
    let caller = Caller::new(account);
    let discovery = Discoverer::start(catalog, &caller, options.selection, options.with_secrets);
    let ((session, provider_arguments), (discoverer, listed, inventory)) =
        futures::try_join!(provider::start(account, options), discovery)?;
    let (required, version) = (catalog.provider(), options.provider.version.to_string());
    let build = ProviderBuild { namespace: required.namespace, name: required.name, version };
    let snapshot = Snapshot::new(&account.id, &account.partition.id, account.regions.clone(), build);
    let mut run = Run {
        reader: Reader {
            catalog,
            caller: Caller::new(account),
            session: &session,
            distiller: Distiller::default(),
            files_dir: options.files_dir,
        },
        snapshot: Snapshot { provider_arguments, ..snapshot },
        secrets: Secrets { version: Secrets::VERSION, account: account.id.clone(), values: BTreeMap::new() },
        inventory,
        progress,
    };
    let read = run.read_selection(&discoverer, listed, options.selection).await;
    session.shutdown().await;
    read?;
    run.snapshot.findings.extend(caller.take_findings());
    let mut scan = run.finish().await?;
    if !options.selection.is_everything() {
        unclick_graph::select(std::slice::from_mut(&mut scan.snapshot), options.selection, catalog.rules())?;
        scan.forget_unselected(options.files_dir)?;
    }
    Ok(scan)
}

struct Run<'a> {
    reader: Reader<'a>,
    snapshot: Snapshot,
    secrets: Secrets,
    inventory: Inventory,
    progress: &'a dyn Fn(Progress),
}

impl Run<'_> {
    async fn read_selection<'i>(
        &mut self,
        discoverer: &Discoverer<'i>,
        listed: Sifted<'i>,
        selection: &'i Selection,
    ) -> Result<(), Error> {
        let items = self.keep_notes(listed);
        let mut agenda = Agenda::new(items, selection, discoverer.rules(), &self.reader.caller).await?;
        loop {
            let Round { mut to_read, owners } = agenda.next(&self.snapshot)?;
            let settings = self.keep_notes(discoverer.settings_of(&owners).await?);
            to_read.extend(settings.into_iter().filter(|setting| agenda.wants(setting)));
            if to_read.is_empty() {
                return Ok(());
            }
            self.read(to_read).await?;
        }
    }

    fn keep_notes<'i>(&mut self, sifted: Sifted<'i>) -> Vec<Item<'i>> {
        self.snapshot.outside.extend(sifted.outside);
        self.snapshot.findings.extend(sifted.findings);
        sifted.wanted
    }

    async fn read(&mut self, items: Vec<Item<'_>>) -> Result<(), Error> {
        (self.progress)(Progress::Found(items.len()));
        let (reader, snapshot) = (&self.reader, &mut self.snapshot);
        let mut readings = stream::iter(items)
            .map(async |item| reader.caller.survive(reader.read(&item).await, |finding| item.describe(finding)))
            .buffer_unordered(AT_ONCE);
        while let Some(reading) = readings.try_next().await? {
            (self.progress)(Progress::Read);
            let Some(reading) = reading else { continue };
            let key = &reading.resource.key;
            if let Entry::Vacant(slot) = snapshot.schemas.entry(key.ty.clone()) {
                slot.insert(Stored::new(reading.schema.as_ref())?);
            }
            if !reading.secrets.is_empty() {
                self.secrets.values.insert(key.to_string(), reading.secrets);
            }
            reading.arn.inspect(|arn| self.inventory.strike(arn));
            snapshot.findings.extend(reading.findings);
            snapshot.resources.push(reading.resource);
        }
        Ok(())
    }

    async fn finish(self) -> Result<Scan, Error> {
        let Self { reader: Reader { caller, .. }, mut snapshot, secrets, inventory, .. } = self;
        // A login that expired midway is one failure, not a thousand unreadable resources.
        if caller.has_found(Kind::Unreadable) {
            caller.account.check_regions(&caller.account.regions).await?;
        }
        let findings = &mut snapshot.findings;
        findings.extend(caller.take_findings());
        findings.extend(inventory.into_findings(findings));
        findings.sort();
        findings.dedup();
        snapshot.outside.sort();
        snapshot.resources.sort_by(|one, other| one.key.cmp(&other.key));
        Ok(Scan { snapshot, secrets })
    }
}

impl Scan {
    /// Drops the secrets and downloads of what was read, and then turned out not to be selected.
    fn forget_unselected(&mut self, files_dir: &Path) -> Result<(), Error> {
        let (mut keys, mut files) = (HashSet::new(), HashSet::new());
        for resource in &self.snapshot.resources {
            keys.insert(resource.key.to_string());
            Expr::Map(resource.config.read()?).visit(&mut |expr| {
                if let Expr::File(name) = expr {
                    files.insert(files_dir.join(name));
                }
            });
        }
        self.secrets.values.retain(|key, _| keys.contains(key));
        for entry in std::fs::read_dir(files_dir)? {
            let path = entry?.path();
            if !files.contains(&path) {
                std::fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}
