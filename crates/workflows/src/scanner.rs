//! Gets hold of the account and the provider, and scans.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use unclick_console::Progress;
use unclick_gate::Replies;
use unclick_model::{Format, Managed, ProviderTags, Scan};
use unclick_plugin::{Binary, Requirement, Search};
use unclick_scan::{Account, Cloud, Connection, Depth, Focus, Login, ProviderOptions, ScanOptions, providers};
use unclick_secrets::Choices;

use crate::concealing::conceal_scan;
use crate::console;
use crate::existing::host::HostProject;
use crate::recording::{self, Recorder};
use crate::scan_folder::ScanFolder;

pub struct Scanner<'a> {
    pub cloud: &'a dyn Cloud,
    pub connection: Box<dyn Connection + 'a>,
    pub account: Account,
    pub provider: Option<ProviderOptions>,
    pub cloudformation: bool,
    pub depth: Depth,
    with_secrets: bool,
    replies: Arc<Replies>,
    recorder: RefCell<Option<Recorder<'a>>>,
}

impl<'a> Scanner<'a> {
    /// One that has no provider, and reads for no format yet.
    pub fn new(cloud: &'a dyn Cloud, connection: Box<dyn Connection + 'a>, login: &Login) -> Self {
        let (account, with_secrets) = (connection.account(), login.source.with_secrets);
        Self {
            cloud,
            connection,
            account,
            provider: None,
            cloudformation: false,
            depth: Depth::All,
            with_secrets,
            replies: login.replies.clone(),
            recorder: RefCell::default(),
        }
    }

    /// For a `host`, the provider is the one that it uses, configured as there.
    pub async fn connect(
        cloud: &'a dyn Cloud,
        mut login: Login<'_>,
        formats: &[Format],
        host: Option<&HostProject>,
    ) -> Result<Self> {
        let requirement = host.map_or_else(|| cloud.provider(), |host| host.requirement.clone());
        let search = formats.contains(&Format::Terraform).then(|| Search::from_env(login.source.plugin_dir.clone()));
        let search = search.transpose()?;
        let found = search.as_ref().map(|search| find(&requirement, search, host)).transpose()?.flatten();
        // The flags and the environment can say who to be, so code that does not tell is no fault.
        let project_setting = &|path: &[&str]| host?.setting(path).ok().flatten();
        let project_folder = host.map(|host| host.project.folder());
        let recorder = recording::start(cloud, &mut login)?;
        let connection = cloud.connect(&Login { project_setting, project_folder, ..login.clone() }).await?;
        let mut scanner = Self::new(cloud, connection, &login);
        console::say(&scanner.account.description);
        if let Some(search) = search {
            let binary = providers::obtain(found, &requirement, &search).await?;
            let tags = host.map_or_else(ProviderTags::default, |host| host.tags.clone());
            let patience = login.source.patience();
            scanner.provider = Some(ProviderOptions { binary, cache_dir: search.cache_dir, tags, patience });
        }
        Ok(Self { cloudformation: formats.contains(&Format::CloudFormation), recorder: recorder.into(), ..scanner })
    }

    /// The one that the last scan for `out` left, if it is to be resumed.
    pub fn folder_for(&self, out: &Path, resume: bool) -> Result<ScanFolder> {
        if self.replies.is_replay() {
            // A later scan of the real account must not resume from it.
            return ScanFolder::temporary();
        }
        let provider = self.provider.as_ref().map(|ProviderOptions { binary, tags, .. }| {
            (&binary.version, &tags.defaults, &tags.ignored_keys, &tags.ignored_prefixes)
        });
        let account = (self.cloud.provider().name, &self.account.id, &self.account.partition);
        ScanFolder::open(&(std::path::absolute(out)?, account, provider, self.with_secrets), resume)
    }

    pub async fn scan(self, managed: &[Managed], folder: &ScanFolder, choices: &Choices) -> Result<Scan> {
        self.scan_for(managed, folder, choices, None).await
    }

    /// Like `scan`, but it reads only what `focus` chooses, and keeps the connection.
    pub async fn scan_for(
        &self,
        managed: &[Managed],
        folder: &ScanFolder,
        choices: &Choices,
        focus: Option<&dyn Focus>,
    ) -> Result<Scan> {
        let Self { connection, provider, cloudformation, depth, replies, recorder, .. } = self;
        let (packages, journal) = (&*folder.packages, &folder.journal);
        let mut scan = {
            let progress = &Progress::start();
            let options = ScanOptions {
                provider: provider.clone(),
                cloudformation: *cloudformation,
                depth: *depth,
                managed,
                focus,
                packages,
                journal,
                replies,
                choices,
                progress,
            };
            connection.scan(&options).await?
        };
        let known = conceal_scan(&mut scan, choices)?;
        journal.forget(|record| known.may_be_in(record)).context("cannot take the secrets out of the cache")?;
        recorder.borrow_mut().iter_mut().try_for_each(|recorder| recorder.write(Some(&scan)))?;
        if replies.is_replay() {
            // They are made up, and an apply must never put them in place of the real ones.
            scan.secrets.values.clear();
        }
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
