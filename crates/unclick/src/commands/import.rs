//! `unclick import`, and its two halves `scan` and `generate`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use unclick_model::{Format, Scan};
use unclick_report::Report;

use crate::accounts::{self, AccountData};
use crate::arguments::{Filters, Source, Target, TypeSettings};
use crate::cloud::{Cloud, CloudName};
use crate::existing::managed::ManagedObjects;
use crate::packages::Packages;
use crate::scanning::scan_folder::ScanFolder;
use crate::scanning::scanner::Scanner;
use crate::scanning::{cluster, long_tail};
use crate::snapshot_files::SnapshotWriter;
use crate::summary::{self, Detail};
use crate::writing::job::Job;
use crate::{Status, console, user_catalog};

/// What says which resources are wanted.
pub struct ResourceScope<'a> {
    /// The folder of `--catalog`.
    pub catalog: Option<&'a Path>,
    pub filters: &'a Filters,
    pub types: &'a TypeSettings,
}

impl ResourceScope<'_> {
    pub async fn import(&self, source: &Source, target: &Target) -> Result<Status> {
        let Self { filters, types, .. } = self;
        let (format, cloud) = (target.format(), self.cloud(source, Some(target.format())).await?);
        let catalog = match &cloud {
            Cloud::Aws(catalog) => &**catalog,
            Cloud::Kubernetes(catalog) => {
                let (selection, job) = (filters.of_cluster(types)?, Job::prepare(&cloud, target, types, &[]).await?);
                let scan =
                    cluster::scan(catalog, source, &selection, &types.secrets, |name| job.check_accounts(&[name]))
                        .await?;
                return job
                    .write(vec![account_of(scan, format, Packages::Saved(Vec::new()))?], None)
                    .await?
                    .verify()
                    .await;
            }
        };
        let selection = filters.selection(catalog, types)?;
        let mut job = Job::prepare(&cloud, target, types, &[]).await?;
        let scanner = Scanner::connect(catalog, source.into(), Some(format), job.host()).await?;
        job.known.add(&filters.unmanaged, Some(&scanner.account)).await?;
        job.check_accounts(&[&scanner.account.id])?;
        let folder = scanner.folder_for(&job.out, source.resume)?;
        let scan = scanner.scan(&selection, job.known.claims(catalog).as_ref(), &folder, &types.secrets).await?;
        let written = job
            .write(vec![account_of(scan, format, Packages::Scanned(folder.packages.clone()))?], source.profile())
            .await?;
        folder.finish(written.status);
        written.verify().await
    }

    pub async fn scan(&self, source: &Source, out: &Path, format: Option<Format>) -> Result<Status> {
        let Self { filters, types, .. } = self;
        let cloud = self.cloud(source, format).await?;
        let catalog = match &cloud {
            Cloud::Aws(catalog) => &**catalog,
            Cloud::Kubernetes(catalog) => {
                source.cloud.refuse(&[("--format cloudformation", format == Some(Format::CloudFormation))])?;
                let (selection, writer) = (filters.of_cluster(types)?, SnapshotWriter::prepare(out)?);
                let scan =
                    cluster::scan(catalog, source, &selection, &types.secrets, |name| writer.check_account(name));
                return save(&writer, &scan.await?, out, None).await;
            }
        };
        let (selection, writer) = (filters.selection(catalog, types)?, SnapshotWriter::prepare(out)?);
        let scanner = Scanner::connect(catalog, source.into(), format, None).await?;
        writer.check_account(&scanner.account.id)?;
        let mut known = ManagedObjects::default();
        known.add(&filters.unmanaged, Some(&scanner.account)).await?;
        known.check_accounts(&cloud, &[&scanner.account.id])?;
        let folder = scanner.folder_for(out, source.resume)?;
        save(
            &writer,
            &scanner.scan(&selection, known.claims(catalog).as_ref(), &folder, &types.secrets).await?,
            out,
            Some(folder),
        )
        .await
    }

    pub async fn generate(&self, snapshots: &[PathBuf], target: &Target) -> Result<Status> {
        let (mut cloud, accounts) =
            accounts::load(snapshots, Some(target.format()), self.catalog, &self.types.secrets)?;
        let mut accounts = accounts::selected(&mut cloud, accounts, self.filters, self.types)?;
        let mut job = Job::prepare(&cloud, target, self.types, snapshots).await?;
        job.known.add(&self.filters.unmanaged, None).await?;
        job.check_accounts(&accounts.iter().map(|account| account.snapshot.account.as_str()).collect::<Vec<_>>())?;
        job.known.leave_out_of(&mut accounts, &cloud)?;
        job.write(accounts, None).await?.verify().await
    }

    async fn cloud(&self, source: &Source, format: Option<Format>) -> Result<Cloud> {
        source.warn_of_other_clouds_flags();
        match source.cloud {
            CloudName::Aws => Ok(long_tail::extend(user_catalog::load(self.catalog)?, source, format).await?.into()),
            other @ CloudName::Kubernetes => Cloud::load(other, self.catalog),
        }
    }
}

fn account_of(Scan { snapshot, secrets }: Scan, format: Format, packages: Packages) -> Result<AccountData> {
    let snapshot = snapshot.into_format(format).context("the scan gave nothing for this format")?;
    Ok(AccountData { snapshot, secrets: Some(secrets.into_format(format)), packages })
}

async fn save(writer: &SnapshotWriter, scan: &Scan, out: &Path, folder: Option<ScanFolder>) -> Result<Status> {
    let packages =
        folder.as_ref().map_or(Packages::Saved(Vec::new()), |folder| Packages::Scanned(folder.packages.clone()));
    writer.commit(scan, &packages).await?;
    let report = Report::of_snapshot(&scan.snapshot);
    summary::written(&report, out, None, Detail::Usual.at_least());
    let option = if report.format == Format::CloudFormation { " --format cloudformation" } else { "" };
    summary::next(&[format!("unclick generate {}{option}", console::shell_word(out))]);
    if let Some(folder) = folder {
        folder.finish(Status::of(&report));
    }
    Ok(Status::of(&report))
}
