//! Lists the selected kinds, and sorts their objects into those to read and those to name in a finding.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use futures::{StreamExt, future, stream};
use serde::Deserialize;
use unclick_model::{Finding, Key, Kind, Value};

use crate::cluster::Failure;
use crate::kinds::{AT_ONCE, ApiKind, DEFINITIONS, NAMESPACES};
use crate::object::{Live, at, handle, home_and_name, items};
use crate::scan::ClusterScan;
use crate::selection::ResolvedSelection;
use crate::skip::why_skipped;
use crate::{Catalog, Cluster, Error, Selection};

/// As kubectl asks for.
const PAGE_SIZE: u32 = 500;
const AUTOSCALERS: &str = "horizontalpodautoscalers.autoscaling";

#[derive(Default)]
pub(crate) struct Listed<'k> {
    pub wanted: Vec<Live<'k>>,
    pub findings: Vec<Finding>,
    /// The handles of what the selection rules out.
    pub unselected: Vec<Key>,
    pub related: RelatedObjects,
}

/// What reading an object needs to know of others, whether or not those are selected.
#[derive(Default)]
pub(crate) struct RelatedObjects {
    /// The namespace, kind's title and name of each thing that an autoscaler scales.
    scaled: HashSet<[String; 3]>,
    /// By custom kind, the schema of the version that is read.
    pub schemas: HashMap<String, Value>,
}

impl RelatedObjects {
    /// An autoscaler leaves alone what a person has scaled to zero.
    pub fn is_scaled(&self, object: &Live) -> bool {
        let name = [object.namespace().unwrap_or_default(), &object.kind.title, object.name()].map(str::to_owned);
        self.scaled.contains(&name) && *at(&object.fields, &["spec", "replicas"]) != Value::Number(0.into())
    }

    /// Whether an autoscaler scales anything of this name.
    pub fn may_scale(&self, handle: &Key) -> bool {
        self.scaled.iter().any(|[namespace, _, name]| home_and_name(handle) == (Some(namespace), name))
    }

    fn note(&mut self, object: &Live) {
        if object.kind.name == AUTOSCALERS {
            let target = at(&object.fields, &["spec", "scaleTargetRef"]);
            let parts = [object.namespace(), target.get("kind").as_str(), target.get("name").as_str()];
            self.scaled.insert(parts.map(|part| part.unwrap_or_default().to_owned()));
        }
    }
}

#[derive(Deserialize)]
struct Page {
    #[serde(default)]
    metadata: PageMetadata,
    items: Option<Vec<Value>>,
}

#[derive(Default, Deserialize)]
struct PageMetadata {
    #[serde(rename = "continue")]
    next: Option<String>,
}

pub(crate) struct Lister<'a> {
    pub catalog: &'a Catalog,
    pub cluster: &'a Cluster,
    pub resolved: &'a ResolvedSelection<'a>,
}

/// What the autoscalers in some namespaces scale.
pub(crate) async fn autoscaled_in(
    ClusterScan { catalog, cluster, .. }: &ClusterScan<'_>,
    kinds: &BTreeMap<String, ApiKind>,
    namespaces: &BTreeSet<&str>,
) -> Result<RelatedObjects, Error> {
    let (everything, mut all) = (Selection::default(), RelatedObjects::default());
    let lister = Lister { catalog, cluster, resolved: &everything.resolve(catalog, BTreeMap::new())? };
    let Some(kind) = kinds.get(AUTOSCALERS) else { return Ok(all) };
    for namespace in namespaces {
        all.scaled.extend(lister.list_kind(kind, Some(namespace)).await.related.scaled);
    }
    Ok(all)
}

impl Lister<'_> {
    pub async fn list<'k>(&self, kinds: &'k BTreeMap<String, ApiKind>) -> Result<Listed<'k>, Error> {
        let namespaces: BTreeSet<&str> = self.resolved.selection.namespaces.iter().map(String::as_str).collect();
        let (mut all, mut calls) = (Listed::default(), Vec::new());
        for kind in kinds.values() {
            let is_taken = self.resolved.takes_kind(&kind.name) && (kind.is_namespaced || namespaces.is_empty());
            if let Some(why) = &self.catalog.entry(&kind.name).never {
                let note = Finding { ty: Some(kind.name.clone()), ..Finding::new(Kind::Skipped, why) };
                all.findings.extend(is_taken.then_some(note));
            } else if kind.name == NAMESPACES && !namespaces.is_empty() {
                self.get_namespaces(kind, &namespaces, &mut all).await?;
            } else if is_taken || kind.name == AUTOSCALERS {
                calls.extend(namespaces.iter().map(|name| (kind, Some(*name))));
                calls.extend(namespaces.is_empty().then_some((kind, None)));
            }
        }
        let mut parts = stream::iter(calls).map(|(kind, namespace)| self.list_kind(kind, namespace)).buffered(AT_ONCE);
        while let Some(Listed { wanted, findings, related, unselected }) = parts.next().await {
            all.wanted.extend(wanted);
            all.findings.extend(findings);
            all.unselected.extend(unselected);
            all.related.scaled.extend(related.scaled);
        }
        all.related.schemas = self.schemas(&all.wanted, kinds.get(DEFINITIONS)).await;
        Ok(all)
    }

    /// One by one, since whoever may work in a namespace need not be allowed to list them all.
    async fn get_namespaces<'k>(
        &self,
        kind: &'k ApiKind,
        names: &BTreeSet<&str>,
        listed: &mut Listed<'k>,
    ) -> Result<(), Error> {
        for name in names {
            match self.cluster.get(&format!("{}/{name}", kind.path(None))).await {
                Ok(fields) => self.sort(Live::new(kind, fields), listed),
                Err(failure) if failure.is_absence() => return Err(Error::NoNamespace((*name).to_owned())),
                Err(failure) if self.resolved.takes_kind(NAMESPACES) => {
                    listed
                        .findings
                        .push(failure.into_finding("get", NAMESPACES).about(&handle(NAMESPACES, None, name)));
                }
                Err(_) => {}
            }
        }
        Ok(())
    }

    async fn list_kind<'k>(&self, kind: &'k ApiKind, namespace: Option<&str>) -> Listed<'k> {
        let mut listed = Listed::default();
        let mut outcome = self.page_through(kind, namespace, Some(PAGE_SIZE), &mut listed).await;
        // The version that the pages were of has been compacted away. A list in one piece cannot expire.
        if outcome.as_ref().is_err_and(|failure| failure.status == Some(410)) {
            listed = Listed::default();
            outcome = self.page_through(kind, namespace, None, &mut listed).await;
        }
        if let Err(failure) = outcome
            && self.resolved.takes_kind(&kind.name)
        {
            listed.findings.push(failure.into_finding("list", &kind.name));
        }
        listed
    }

    async fn page_through<'k>(
        &self,
        kind: &'k ApiKind,
        namespace: Option<&str>,
        size: Option<u32>,
        listed: &mut Listed<'k>,
    ) -> Result<(), Failure> {
        let mut token = None;
        loop {
            let Page { metadata, items } = self.cluster.page(&kind.path(namespace), size, token).await?;
            items.into_iter().flatten().for_each(|fields| self.sort(Live::new(kind, fields), listed));
            token = metadata.next.filter(|token| !token.is_empty());
            if token.is_none() {
                return Ok(());
            }
        }
    }

    fn sort<'k>(&self, object: Live<'k>, listed: &mut Listed<'k>) {
        listed.related.note(&object);
        let skipped = || why_skipped(&object, self.catalog, self.resolved.selection);
        if self.resolved.takes(&object.handle(), object.metadata("labels")) {
            match skipped() {
                Some(why) => listed.findings.push(Finding::new(Kind::Skipped, why).about(&object.handle())),
                None => listed.wanted.push(object),
            }
        } else if self.resolved.takes_kind(&object.kind.name) && skipped().is_none() {
            listed.unselected.push(object.handle());
        }
    }

    /// A kind whose definition cannot be had only keeps its restated defaults.
    async fn schemas(&self, objects: &[Live<'_>], definitions: Option<&ApiKind>) -> HashMap<String, Value> {
        let Some(path) = &definitions.map(|kind| kind.path(None)) else { return HashMap::new() };
        let kinds = objects.iter().map(|object| object.kind).filter(|kind| !self.catalog.has_entry(&kind.name));
        let schema = async |(name, kind): (&String, &ApiKind)| {
            let definition: Value = self.cluster.get(&format!("{path}/{name}")).await.ok()?;
            let is_read = |version: &&Value| version.get("name").as_str() == kind.api_version.rsplit('/').next();
            let version = items(at(&definition, &["spec", "versions"])).iter().find(is_read)?;
            Some((name.clone(), at(version, &["schema", "openAPIV3Schema"]).clone()))
        };
        let distinct: BTreeMap<&String, &ApiKind> = kinds.map(|kind| (&kind.name, kind)).collect();
        stream::iter(distinct).map(schema).buffered(AT_ONCE).filter_map(future::ready).collect().await
    }
}
