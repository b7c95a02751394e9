//! Gets hold of the AWS account and the provider, and scans.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use unclick_aws::{Access, Account, Catalog, Claims, ProviderOptions, ScanOptions};
use unclick_model::selection::Selection;
use unclick_model::{Format, ProviderTags, Scan};
use unclick_plugin::{Binary, Requirement, Search};
use unclick_secrets::Choices;

use crate::arguments::Source;
use crate::concealing::conceal_scan;
use crate::console::{self, ScanProgress};
use crate::existing::host::HostProject;
use crate::scanning::providers;
use crate::scanning::scan_folder::ScanFolder;

/// What a scan needs, whichever command's flags said it.
pub struct Login {
    pub access: Access,
    pub regions: Vec<String>,
    pub plugin_dir: Option<PathBuf>,
    pub with_secrets: bool,
    pub read_timeout: u32,
}

impl From<&Source> for Login {
    fn from(source: &Source) -> Self {
        let Source { regions, plugin_dir, with_secrets, .. } = source;
        Self {
            access: source.access(),
            regions: regions.clone(),
            plugin_dir: plugin_dir.clone(),
            with_secrets: *with_secrets,
            read_timeout: source.read_timeout,
        }
    }
}

pub struct Scanner<'a> {
    catalog: &'a Catalog,
    pub account: Account,
    provider: Option<ProviderOptions>,
    cloudformation: bool,
    with_secrets: bool,
}

impl<'a> Scanner<'a> {
    /// Without a format, it is for both. For a `host`, the provider is the one that it uses, configured as there.
    pub async fn connect(
        catalog: &'a Catalog,
        login: Login,
        format: Option<Format>,
        host: Option<&HostProject>,
    ) -> Result<Self> {
        let requirement = host.map_or_else(|| catalog.provider(), |host| host.requirement.clone());
        let search =
            (format != Some(Format::CloudFormation)).then(|| Search::from_env(login.plugin_dir)).transpose()?;
        let found = search.as_ref().map(|search| find(&requirement, search, host)).transpose()?.flatten();
        let access = host.iter().fold(login.access, |access, host| host.complete(access));
        let account = Account::connect(&access, &login.regions).await?;
        console::say(&format!("Account {} as {}, in {}", account.id, account.identity, account.regions.join(", ")));
        let mut provider = None;
        if let Some(search) = search {
            let binary = providers::obtain(found, &requirement, &search).await?;
            let tags = host.map_or_else(ProviderTags::default, |host| host.tags.clone());
            let patience = Duration::from_secs(login.read_timeout.into());
            provider = Some(ProviderOptions { binary, cache_dir: search.cache_dir, tags, patience });
        }
        Ok(Self {
            catalog,
            account,
            provider,
            cloudformation: format != Some(Format::Terraform),
            with_secrets: login.with_secrets,
        })
    }

    /// The one that the last scan for `out` left, if it is to be resumed.
    pub fn folder_for(&self, out: &Path, resume: bool) -> Result<ScanFolder> {
        let provider = self.provider.as_ref().map(|ProviderOptions { binary, tags, .. }| {
            (&binary.version, &tags.defaults, &tags.ignored_keys, &tags.ignored_prefixes)
        });
        let scan = (std::path::absolute(out)?, &self.account.id, self.account.partition(), provider, self.with_secrets);
        ScanFolder::open(&scan, resume)
    }

    pub async fn scan(
        self,
        selection: &Selection,
        claims: Option<&Claims<'_>>,
        folder: &ScanFolder,
        choices: &Choices,
    ) -> Result<Scan> {
        let Self { catalog, account, provider, cloudformation, with_secrets } = self;
        let (packages, journal) = (&*folder.packages, &folder.journal);
        let options = ScanOptions {
            provider,
            cloudformation,
            packages,
            with_secrets,
            selection,
            claims,
            journal,
            choices,
            is_sample: false,
        };
        let progress = ScanProgress::start();
        let mut scan = Box::pin(unclick_aws::scan(catalog, &account, &options, &|event| progress.show(event))).await?;
        drop(progress);
        let known = conceal_scan(&mut scan, choices)?;
        journal.forget(|record| known.may_be_in(record)).context("cannot take the secrets out of the cache")?;
        Ok(scan)
    }
}

fn find(requirement: &Requirement, search: &Search, host: Option<&HostProject>) -> Result<Option<Binary>> {
    if let Some(host) = host {
        let in_project = Search { plugin_dir: None, terraform_dirs: vec![host.providers_folder()], ..search.clone() };
        if let Some(binary) = unclick_plugin::find(requirement, &in_project)? {
            return Ok(Some(binary));
        }
    }
    Ok(unclick_plugin::find(requirement, search)?)
}
