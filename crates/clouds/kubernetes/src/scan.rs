//! A whole scan: discover the kinds, list them while the provider starts, and have what people made read.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;

use anyhow::{Context, Result};
use async_trait::async_trait;
use futures::{StreamExt, stream};
use serde::Serialize;
use serde::de::IgnoredAny;
use tokio::sync::OnceCell;
use unclick_changes::Change;
use unclick_distill::{Distiller, Launch, Session};
use unclick_gate::Gate;
use unclick_model::{
    Expr, Finding, Ignored, Key, Kind, Managed, ProviderBuild, Scan, Schema, Sighting, Snapshot, Value,
};
use unclick_plugin::Requirement;
use unclick_scan::{
    Account, Claims, ClaimsByIdentity, Connection, Failure, Item, Listing, ProviderOptions, Reading, ScanOptions,
};

use crate::cluster::Place;
use crate::gate::provider_environment;
use crate::kinds::{NAMESPACES, discover};
use crate::listing::{Listed, Lister};
use crate::object::{Live, handle, members};
use crate::profile::Profiler;
use crate::read::Reader;
use crate::selection::ResolvedSelection;
use crate::{Catalog, Cluster, Error, Selection, identity};

/// A provider allows itself five requests a second for manifests, so a large cluster gets several.
const MANIFESTS_PER_PROVIDER: usize = 25;
const MAX_PROVIDERS: usize = 4;

/// A cluster, and what is to be scanned in it.
pub(crate) struct ClusterScan<'a> {
    pub catalog: &'a Catalog,
    pub cluster: Cluster,
    pub selection: Selection,
    pub provider_config: Value,
}

#[async_trait(?Send)]
impl Connection for ClusterScan<'_> {
    fn account(&self) -> Account {
        let Place { name, url, context, .. } = &self.cluster.place;
        let description = format!("Cluster {name} at {url}, through the context {context}");
        Account { id: name.clone(), partition: String::new(), description }
    }

    async fn scan(&self, options: &ScanOptions<'_>) -> Result<Scan> {
        let Self { catalog, cluster, selection, .. } = self;
        let (kinds, undiscovered) = discover(cluster, catalog).await?;
        let names = kinds.values().map(|kind| (kind.name.clone(), kind.names.clone())).collect();
        let resolved = selection.resolve(catalog, names).map_err(|error| Error::Name(error).into_usage())?;
        // The way from a seed to what is wanted may lead through anything.
        let wide = resolved.widened();
        let lister = Lister { catalog, cluster, resolved: if selection.seeds.is_empty() { &resolved } else { &wide } };
        let gate = Gate::open(cluster.clone()).await.context("cannot listen on the loopback address")?.into();
        let providers =
            Providers { scan: self, options: options.provider.as_ref(), gate, sessions: Default::default() };
        // With a focus, there is often nothing to read.
        let start = async { if options.focus.is_none() { providers.session(0).await } else { Ok(None) } };
        let (_, Listed { wanted, findings, related, unselected }) = futures::try_join!(start, lister.list(&kinds))?;
        // An aggregated API, which has neither an entry nor a definition, may show less in a list than in one object.
        let is_whole =
            |live: &&Live| catalog.has_entry(&live.kind.name) || related.schemas.contains_key(&live.kind.name);
        wanted.iter().filter(is_whole).for_each(|live| cluster.offer(live));

        let Requirement { namespace, name, .. } = catalog.provider();
        let version = providers.options.map(|provider| provider.binary.version.to_string()).unwrap_or_default();
        let snapshot = Snapshot {
            provider_arguments: cluster.place.provider_arguments.clone(),
            findings: [undiscovered, findings].concat(),
            unselected: unselected.into_iter().collect(),
            narrowed: !selection.is_everything(),
            ..Snapshot::new(&cluster.place.name, "", Vec::new(), ProviderBuild { namespace, name, version })
        };
        let profiler = Profiler::new(catalog, &kinds, &wanted);
        let reader = &Reader { catalog, related: &related, profiler, distiller: Distiller::default() };
        let identify = Box::new(|ty: &str, attributes: &_| identity::of_resource(catalog, ty, attributes));
        let claims = (!options.managed.is_empty()).then(|| ClaimsByIdentity::new(options.managed, identify));
        let listing =
            ClusterListing { objects: queued(&wanted, reader), providers: &providers, resolved: &resolved, claims };
        unclick_scan::read_listing(listing, snapshot, options).await
    }

    async fn add_authors(&self, changes: &mut [Change]) -> Result<()> {
        crate::authors::add(self.catalog, &self.cluster, changes).await
    }

    async fn controlled(&self, objects: &[Managed]) -> Result<Vec<Vec<Ignored>>> {
        self.scaled(objects).await
    }

    async fn documents(&self, objects: &[Managed]) -> Result<Vec<Value>> {
        self.live_documents(objects).await
    }

    async fn lacks_all_of(&self, objects: &[Managed]) -> Result<bool> {
        self.lacks_all(objects).await
    }
}

/// The provider's processes, each started when it is first needed.
struct Providers<'a> {
    scan: &'a ClusterScan<'a>,
    options: Option<&'a ProviderOptions>,
    gate: Arc<Gate>,
    sessions: [OnceCell<Session>; MAX_PROVIDERS],
}

impl Providers<'_> {
    /// None if the scan has no provider.
    async fn session(&self, number: usize) -> Result<Option<&Session>, Error> {
        let Some(ProviderOptions { binary, cache_dir, patience, .. }) = self.options else { return Ok(None) };
        let config = self.scan.provider_config.clone();
        let launch = || Launch {
            binary: binary.clone(),
            cache_dir: cache_dir.clone(),
            gate: Arc::clone(&self.gate),
            config: Box::new(move |_| config.clone()),
            patience: *patience,
            env: provider_environment(),
        };
        Ok(Some(self.sessions[number].get_or_try_init(|| Session::start(launch())).await?))
    }
}

#[derive(Clone)]
struct Object<'a> {
    live: &'a Live<'a>,
    handle: Key,
    reader: &'a Reader<'a>,
    /// For a manifest, the provider that reads it. Manifests are slow, so they must hold up nothing else.
    manifest_provider: Option<usize>,
}

fn queued<'a>(wanted: &'a [Live<'a>], reader: &'a Reader<'a>) -> Vec<Object<'a>> {
    let (typed, manifests): (Vec<_>, Vec<_>) =
        wanted.iter().partition(|live| reader.catalog.entry(&live.kind.name).typed().is_some());
    let share = manifests.len().div_ceil(MAX_PROVIDERS).max(MANIFESTS_PER_PROVIDER);
    let manifests = manifests.into_iter().enumerate().map(|(at, live)| (live, Some(at / share)));
    let all = typed.into_iter().map(|live| (live, None)).chain(manifests);
    all.map(|(live, manifest_provider)| Object { live, handle: live.handle(), reader, manifest_provider }).collect()
}

impl Item for Object<'_> {
    fn key(&self) -> &Key {
        &self.handle
    }

    fn listed(&self) -> impl Serialize {
        let (Reader { related, profiler, .. }, live) = (self.reader, self.live);
        let schema = related.schemas.get(&live.kind.name).map(Value::to_json);
        (live.fields.to_json(), schema, related.is_scaled(live), profiler.selected_by(live, &live.fields))
    }

    fn queue(&self) -> impl Hash + Eq {
        self.manifest_provider
    }

    fn outline(&self) -> Expr {
        Expr::from(&Value::from(serde_json::json!({"metadata": {"name": self.live.name()}})))
    }
}

struct ClusterListing<'a> {
    objects: Vec<Object<'a>>,
    providers: &'a Providers<'a>,
    resolved: &'a ResolvedSelection<'a>,
    claims: Option<ClaimsByIdentity<'a>>,
}

impl<'a> Listing for ClusterListing<'a> {
    type Item = Object<'a>;
    /// Terraform takes ten.
    const AT_ONCE: usize = 16;

    async fn next(&mut self, so_far: &mut Snapshot) -> Result<Vec<Object<'a>>> {
        let (objects, mut to_read) = (std::mem::take(&mut self.objects), Vec::new());
        let Some(claims) = &self.claims else { return Ok(objects) };
        let live: Vec<_> = objects.iter().map(|object| identity::of_live(object.live)).collect();
        for (object, reason) in objects.into_iter().zip(claims.why_managed(&live)?) {
            // The way from a seed may lead through what is managed.
            match reason.filter(|_| self.providers.scan.selection.seeds.is_empty()) {
                Some(reason) => so_far.findings.push(Finding::new(Kind::Managed, reason).about(&object.handle)),
                None => to_read.push(object),
            }
        }
        Ok(to_read)
    }

    async fn sightings(&self, objects: &[Object<'a>]) -> Result<Vec<Sighting>> {
        let sight = |Object { live, handle: key, reader, .. }: &Object| {
            let labels = members(live.metadata("labels"))
                .filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned())));
            let mut sighting = Sighting {
                parent: live.namespace().map(|name| handle(NAMESPACES, None, name)),
                group: live.home().map(str::to_owned),
                tags: labels.collect(),
                ..Sighting::new(key, &live.fields.to_json())
            };
            sighting
                .texts
                .extend(reader.profiler.selected_by(live, &live.fields).into_iter().map(|workload| workload.id));
            sighting
        };
        Ok(objects.iter().map(sight).collect())
    }

    async fn read(&self, object: &Object<'a>) -> Result<Option<Reading>, Failure> {
        let session = self.providers.session(object.manifest_provider.unwrap_or_default()).await;
        let Some(session) = session.map_err(|error| Failure::Fatal(error.into()))? else { return Ok(None) };
        Ok(Some(object.reader.read(session, object.live).await?))
    }

    async fn schema(&self, Key { ty, .. }: &Key) -> Result<Option<Arc<Schema>>> {
        let Some(session) = self.providers.session(0).await? else { return Ok(None) };
        Ok(Some(session.run(ty, async |provider| provider.schema(ty)).await?))
    }

    fn gate(&self) -> Option<&Gate> {
        Some(&self.providers.gate)
    }

    async fn check_login(&self) -> Result<Vec<Finding>> {
        Ok(self.providers.scan.cluster.check().await.map(|()| Vec::new())?)
    }

    async fn deleted_among(&self, objects: &[&Object<'a>]) -> Result<HashSet<Key>> {
        let key_if_deleted = async |object: &&Object| {
            let failure = self.providers.scan.cluster.get::<IgnoredAny>(&object.live.path()).await.err()?;
            failure.is_absence().then(|| object.handle.clone())
        };
        let answers = stream::iter(objects).map(key_if_deleted).buffer_unordered(Self::AT_ONCE);
        Ok(answers.filter_map(std::future::ready).collect().await)
    }

    fn claims(&self) -> Option<&dyn Claims> {
        Some(self.claims.as_ref()?)
    }

    fn narrow(&self, snapshot: &mut Snapshot) -> Result<()> {
        let ClusterScan { catalog, selection, .. } = self.providers.scan;
        if !selection.seeds.is_empty() {
            self.resolved.narrow(snapshot, catalog)?;
        }
        Ok(())
    }
}
