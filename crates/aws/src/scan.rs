//! A whole scan: discover, then read and distil what was found.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use futures::{StreamExt, TryStreamExt, stream};
use unclick_distill::Distiller;
use unclick_model::{Kind, ProviderBuild, Secrets, Snapshot, Stored};
use unclick_plugin::Binary;

use crate::discover::{Caller, Discovery, discover};
use crate::read::Reader;
use crate::{Account, Catalog, Error, provider};

/// Resources that the provider works on at once.
const AT_ONCE: usize = 48;

pub struct ScanOptions<'a> {
    pub provider: Binary,
    pub cache_dir: PathBuf,
    /// An existing folder for downloads.
    pub files_dir: &'a Path,
    pub with_secrets: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// The listing is over, with this many resources to read.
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
    let ((session, provider_arguments), discovery) =
        futures::try_join!(provider::start(account, options), discover(catalog, account, options.with_secrets))?;
    progress(Progress::Found(discovery.wanted.len()));
    let reader = Reader {
        catalog,
        caller: Caller::new(account),
        session: &session,
        distiller: Distiller::default(),
        files_dir: options.files_dir,
    };
    let scan = read_all(reader, discovery, &options.provider, progress).await;
    session.shutdown().await;
    let mut scan = scan?;
    scan.snapshot.provider_arguments = provider_arguments;
    Ok(scan)
}

async fn read_all(
    reader: Reader<'_>,
    discovery: Discovery<'_>,
    provider: &Binary,
    progress: &dyn Fn(Progress),
) -> Result<Scan, Error> {
    let Discovery { wanted, outside, mut findings, mut inventory } = discovery;
    let account = reader.caller.account;
    let mut secrets = Secrets { version: Secrets::VERSION, account: account.id.clone(), values: BTreeMap::new() };
    let (mut resources, mut schemas) = (Vec::new(), BTreeMap::new());
    let mut readings = stream::iter(wanted)
        .map(async |item| reader.caller.survive(reader.read(&item).await, |finding| finding.about(&item.key)))
        .buffer_unordered(AT_ONCE);
    while let Some(reading) = readings.try_next().await? {
        progress(Progress::Read);
        let Some(reading) = reading else { continue };
        let key = &reading.resource.key;
        if let Entry::Vacant(slot) = schemas.entry(key.ty.clone()) {
            slot.insert(Stored::new(reading.schema.as_ref())?);
        }
        if !reading.secrets.is_empty() {
            secrets.values.insert(key.to_string(), reading.secrets);
        }
        reading.arn.inspect(|arn| inventory.strike(arn));
        findings.extend(reading.findings);
        resources.push(reading.resource);
    }
    drop(readings);
    let failures = reader.caller.into_findings();
    // A login that expired midway is one failure, not a thousand unreadable resources.
    if failures.iter().any(|finding| finding.kind == Kind::Unreadable) {
        account.check_regions(&account.regions).await?;
    }
    findings.extend(failures);
    findings.extend(inventory.into_findings(&findings));
    findings.sort();
    findings.dedup();
    resources.sort_by(|one, other| one.key.cmp(&other.key));

    let required = reader.catalog.provider();
    let snapshot = Snapshot {
        version: Snapshot::VERSION,
        account: account.id.clone(),
        partition: account.partition.id.clone(),
        regions: account.regions.clone(),
        provider: ProviderBuild {
            namespace: required.namespace,
            name: required.name,
            version: provider.version.to_string(),
        },
        provider_arguments: BTreeMap::new(),
        resources,
        outside,
        findings,
        schemas,
    };
    Ok(Scan { snapshot, secrets })
}
