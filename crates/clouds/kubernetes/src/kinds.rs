//! Asks the API server which kinds of object it keeps.

use std::collections::BTreeMap;

use futures::{StreamExt, stream};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroup, APIGroupList, APIResource, APIResourceList};
use unclick_model::Finding;

use crate::{Catalog, Cluster, Error};

pub(crate) const NAMESPACES: &str = "namespaces";
pub(crate) const DEFINITIONS: &str = "customresourcedefinitions.apiextensions.k8s.io";
/// Requests that are in flight at once.
pub(crate) const AT_ONCE: usize = 8;

#[derive(Debug)]
pub(crate) struct ApiKind {
    /// As `kubectl api-resources -o name` prints it, such as `deployments.apps`.
    pub name: String,
    /// Such as `Deployment`.
    pub title: String,
    pub api_version: String,
    pub is_namespaced: bool,
    /// All that users may call it, in lower case.
    pub names: Vec<String>,
}

impl ApiKind {
    /// None for what people cannot make and keep, such as a subresource or a review.
    fn new(resource: APIResource, api_version: &str, catalog: &Catalog) -> Option<Self> {
        let APIResource { name: plural, kind, namespaced, short_names, categories, verbs, .. } = resource;
        if plural.contains('/') || !["list", "create"].iter().all(|verb| verbs.iter().any(|allowed| allowed == verb)) {
            return None;
        }
        let name = api_version.split_once('/').map_or_else(|| plural.clone(), |(group, _)| format!("{plural}.{group}"));
        let mut names = catalog.names_of(&name);
        names
            .extend([kind.to_lowercase()].into_iter().chain([short_names, categories].into_iter().flatten().flatten()));
        names.dedup();
        Some(Self { name, title: kind, api_version: api_version.to_owned(), is_namespaced: namespaced, names })
    }

    /// Empty for the core group.
    pub fn group(&self) -> &str {
        group_of(&self.api_version)
    }

    /// Of its objects in one namespace, or in all.
    pub fn path(&self, namespace: Option<&str>) -> String {
        let within = namespace.map(|name| format!("/namespaces/{name}")).unwrap_or_default();
        format!("{}{within}/{}", root(&self.api_version), plural(&self.name))
    }
}

/// A kind's name without its group.
pub(crate) fn plural(kind: &str) -> &str {
    kind.split('.').next().unwrap_or_default()
}

pub(crate) fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

fn root(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

/// By name, each in the version that the server prefers. A group that does not answer is a finding.
pub(crate) async fn discover(
    cluster: &Cluster,
    catalog: &Catalog,
) -> Result<(BTreeMap<String, ApiKind>, Vec<Finding>), Error> {
    let listed: APIGroupList = cluster.get("/apis").await.map_err(|failure| cluster.fatal(failure))?;
    let preferred_first = |APIGroup { preferred_version, mut versions, .. }| {
        versions.sort_by_key(|version| Some(version) != preferred_version.as_ref());
        versions.into_iter().map(|version| version.group_version)
    };
    // Nobody makes metrics, and their server is often down.
    let groups = listed.groups.into_iter().filter(|group| !group.name.ends_with("metrics.k8s.io"));
    let versions = ["v1".to_owned()].into_iter().chain(groups.flat_map(preferred_first));
    let ask = async |version: String| (cluster.get::<APIResourceList>(&root(&version)).await, version);
    let mut answers = stream::iter(versions).map(ask).buffered(AT_ONCE);
    let (mut kinds, mut findings) = (BTreeMap::new(), Vec::new());
    while let Some((answer, version)) = answers.next().await {
        match answer {
            Ok(list) => {
                for kind in list.resources.into_iter().filter_map(|resource| ApiKind::new(resource, &version, catalog))
                {
                    kinds.entry(kind.name.clone()).or_insert(kind);
                }
            }
            Err(failure) => findings.push(Finding { ty: None, ..failure.into_finding("discover", &version) }),
        }
    }
    Ok((kinds, findings))
}
