//! A whole scan: discover, then read what is selected, once for each format.

mod run;

use unclick_disk::Spool;
use unclick_model::selection::Selection;
use unclick_model::{Finding, Format, Progress, ProviderBuild, ProviderTags, Scan, Snapshot};
use unclick_secrets::Choices;

use crate::discover::{Caller, Classified, Discoverer, Focus};
use crate::downloads::Downloads;
use crate::provider::Providers;
use crate::read::Reader;
use crate::{Account, Catalog, Claims, Error, Journal, ProviderOptions};
use run::{Run, Source};

/// What a scan of AWS reads, and for which formats.
pub struct ScanOptions<'a> {
    /// Without one, the scan is not for Terraform.
    pub provider: Option<ProviderOptions>,
    pub cloudformation: bool,
    /// Takes the downloads, each under its hash.
    pub packages: &'a Spool,
    pub with_secrets: bool,
    pub selection: &'a Selection,
    /// What is managed already, and is left out.
    pub claims: Option<&'a Claims<'a>>,
    pub journal: &'a Journal,
    /// What these call secret is not kept in the journal.
    pub choices: &'a Choices,
    /// Whether only one resource of each type is read: enough to see which calls are allowed.
    pub is_sample: bool,
}

/// Lists the account once, and reads the selected resources for each format.
pub async fn scan(
    catalog: &Catalog,
    account: &Account,
    options: &ScanOptions<'_>,
    progress: &dyn Fn(Progress),
) -> Result<Scan, Error> {
    let caller = Caller::new(account);
    let start = async {
        let Some(provider) = &options.provider else { return Ok(None) };
        Providers::start(account, catalog.rules(), provider).await.map(Some)
    };
    let (started, (discoverer, listed, inventory)) =
        futures::try_join!(start, Discoverer::start(catalog, &caller, options, Focus::default()))?;
    let downloads = Downloads::new(options.packages);
    let unlisted = caller.take_findings();
    let run = |source| Run {
        catalog,
        options,
        source,
        discoverer: &discoverer,
        caller: Caller::new(account),
        scan: empty(account, unlisted.clone()),
        inventory: inventory.clone(),
        progress,
    };
    let mut scan = empty(account, Vec::new());
    if let Some(providers) = &started {
        let version = &providers.options.binary.version;
        let mut listed = listed.clone().joined(discoverer.long_tail(providers, options.selection).await?);
        listed.outside.extend(discoverer.existing_stacks());
        scan = run(Source::Provider(Reader::new(catalog, providers, &downloads))).read_selection(listed).await?;
        let required = catalog.provider();
        scan.snapshot.provider =
            ProviderBuild { namespace: required.namespace, name: required.name, version: version.to_string() };
        scan.snapshot.provider_arguments = providers.arguments();
        scan.snapshot.provider_tags =
            ProviderTags { exempt: scan.snapshot.provider_tags.exempt, ..providers.options.tags.clone() };
        scan.snapshot.formats.push(Format::Terraform);
    }
    if options.cloudformation {
        let listed = Classified { outside: discoverer.exports(&listed.findings).await?, ..listed };
        let done = run(Source::Replies { catalog, downloads: &downloads }).read_selection(listed).await?;
        scan.snapshot.long_tail.extend(done.snapshot.long_tail.clone());
        scan.snapshot.add_cloudformation(done.snapshot);
        scan.secrets.add_cloudformation(done.secrets);
    }
    Ok(scan)
}

fn empty(account: &Account, findings: Vec<Finding>) -> Scan {
    let snapshot = Snapshot::new(&account.id, &account.partition.id, account.regions.clone(), ProviderBuild::default());
    Scan::of(Snapshot { formats: Vec::new(), findings, ..snapshot })
}
