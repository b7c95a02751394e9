//! A whole scan: discover the kinds, list them while the provider starts, and read what people made.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use futures::{StreamExt, future, stream};
use unclick_distill::{Distiller, Launch, Session};
use unclick_model::{Kind, Progress, ProviderBuild, Scan, Snapshot, Stored};
use unclick_plugin::{Binary, Requirement};

use crate::kinds::discover;
use crate::kubeconfig::Chosen;
use crate::listing::{Listed, Lister};
use crate::profile::Profiler;
use crate::read::{Reader, Reading};
use crate::{Catalog, Cluster, Error, Selection};

/// Objects that are read at once, of typed kinds and of the others. Terraform takes ten.
const AT_ONCE: usize = 16;
/// A provider allows itself five requests a second for manifests, so a large cluster gets several.
const MANIFESTS_PER_PROVIDER: usize = 25;
const MAX_PROVIDERS: usize = 4;

/// What a scan of a cluster reads, and with which provider.
pub struct ScanOptions<'a> {
    pub binary: Binary,
    pub cache_dir: PathBuf,
    /// For each of the provider's answers.
    pub patience: Duration,
    pub selection: &'a Selection,
    /// Whether what Helm, Argo CD or Flux manages is imported too.
    pub with_helm: bool,
}

/// Lists the cluster's objects, and reads those that people made into a snapshot.
pub async fn scan(
    catalog: &Catalog,
    cluster: &Cluster,
    options: &ScanOptions<'_>,
    progress: &dyn Fn(Progress),
) -> Result<Scan, Error> {
    let (kinds, undiscovered) = discover(cluster, catalog).await?;
    let names = kinds.values().map(|kind| (kind.name.clone(), kind.names.clone())).collect();
    let (resolved, selection) = (options.selection.resolve(catalog, names)?, options.selection);
    // The way from a seed to what is wanted may lead through anything.
    let wide = resolved.widened();
    let lister =
        Lister { catalog, cluster, options, resolved: if selection.seeds.is_empty() { &resolved } else { &wide } };
    let start = async { Ok(Session::start(launch(cluster, options)).await?) };
    let (session, Listed { wanted, findings, related, unselected }) = futures::try_join!(start, lister.list(&kinds))?;

    let Scan { mut snapshot, mut secrets } = Scan::of(empty(catalog, cluster, options));
    snapshot.findings.extend(undiscovered.into_iter().chain(findings));
    let profiler = Profiler::new(catalog, &kinds, &wanted);
    let reader = &Reader { catalog, related: &related, profiler, distiller: Distiller::default() };
    progress(Progress::Found(wanted.len()));
    // Manifests are slow, so they must hold up nothing else.
    let (typed, manifests): (Vec<_>, Vec<_>) =
        wanted.iter().partition(|object| catalog.entry(&object.kind.name).typed().is_some());
    let shares: Vec<_> =
        manifests.chunks(manifests.len().div_ceil(MAX_PROVIDERS).max(MANIFESTS_PER_PROVIDER)).collect();
    let more = future::try_join_all(shares.iter().skip(1).map(|_| Session::start(launch(cluster, options)))).await?;
    let lanes = [(&typed[..], &session)].into_iter().chain(shares.into_iter().zip([&session].into_iter().chain(&more)));
    let lanes = lanes.map(|(lane, session)| {
        stream::iter(lane).map(move |object| reader.read(session, object)).buffer_unordered(AT_ONCE)
    });
    let mut readings = stream::select_all(lanes);
    while let Some(reading) = readings.next().await {
        progress(Progress::Read);
        match reading {
            Ok(Reading { resource, secrets: found_secrets, findings }) => {
                secrets.values.extend((!found_secrets.is_empty()).then(|| (resource.key.to_string(), found_secrets)));
                snapshot.findings.extend(findings);
                snapshot.resources.push(resource);
            }
            Err(finding) => snapshot.findings.push(finding),
        }
    }
    // A login that expired midway is one failure, not a thousand unreadable objects.
    if snapshot.findings.iter().any(|finding| finding.kind == Kind::Unreadable) {
        cluster.check().await?;
    }
    for ty in snapshot.resources.iter().map(|resource| &resource.key.ty).collect::<BTreeSet<_>>() {
        let schema = session.run(ty, async |provider| provider.schema(ty)).await?;
        snapshot.schemas.insert(ty.clone(), Stored::new(schema.as_ref())?);
    }
    snapshot.resources.sort_by(|one, other| one.key.cmp(&other.key));
    snapshot.findings.sort();
    snapshot.unselected.extend(unselected);
    snapshot.narrowed = !selection.is_everything();
    if !selection.seeds.is_empty() {
        resolved.narrow(&mut snapshot, catalog)?;
    }
    Ok(Scan { snapshot, secrets })
}

fn launch(cluster: &Cluster, ScanOptions { binary, cache_dir, patience, .. }: &ScanOptions) -> Launch {
    Launch {
        binary: binary.clone(),
        cache_dir: cache_dir.clone(),
        config: cluster.chosen.provider_config(),
        patience: *patience,
        env: Chosen::provider_env(),
        listener: None,
        is_stale: |_| false,
    }
}

fn empty(catalog: &Catalog, cluster: &Cluster, options: &ScanOptions) -> Snapshot {
    let Requirement { namespace, name, .. } = catalog.provider();
    let provider = ProviderBuild { namespace, name, version: options.binary.version.to_string() };
    Snapshot {
        provider_arguments: cluster.chosen.provider_arguments(),
        ..Snapshot::new(&cluster.name, "", Vec::new(), provider)
    }
}
