//! Gets hold of the Kubernetes cluster and the provider, and scans.

use std::time::Duration;

use anyhow::Result;
use unclick_kubernetes::{Catalog, Cluster, ScanOptions, Selection};
use unclick_model::Scan;
use unclick_plugin::Search;
use unclick_secrets::Choices;

use crate::arguments::Source;
use crate::concealing::conceal_scan;
use crate::console::{self, ScanProgress};
use crate::scanning::providers;

/// `check` is shown the cluster's name before anything is read.
pub async fn scan(
    catalog: &Catalog,
    source: &Source,
    selection: &Selection,
    choices: &Choices,
    check: impl Fn(&str) -> Result<()>,
) -> Result<Scan> {
    let (requirement, search) = (catalog.provider(), Search::from_env(source.plugin_dir.clone())?);
    let (found, patience) =
        (unclick_plugin::find(&requirement, &search)?, Duration::from_secs(source.read_timeout.into()));
    let cluster = Cluster::connect(&source.cluster_access(), patience).await?;
    console::say(&format!("Cluster {} at {}, through the context {}", cluster.name, cluster.url, cluster.context()));
    check(&cluster.name)?;
    let binary = providers::obtain(found, &requirement, &search).await?;
    let options = ScanOptions { binary, cache_dir: search.cache_dir, patience, selection, with_helm: source.with_helm };
    let progress = ScanProgress::start();
    let mut scan =
        Box::pin(unclick_kubernetes::scan(catalog, &cluster, &options, &|event| progress.show(event))).await?;
    drop(progress);
    conceal_scan(&mut scan, choices)?;
    Ok(scan)
}
