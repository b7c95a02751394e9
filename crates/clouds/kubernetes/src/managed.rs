//! Asks the cluster about the objects of a state.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use unclick_model::{Ignored, Key, Managed, Step, Value};

use crate::kinds::{ApiKind, discover};
use crate::listing::autoscaled_in;
use crate::manifest::{MANIFEST, OBJECT};
use crate::object::{Live, home_and_name};
use crate::scan::ClusterScan;
use crate::{MANIFEST_TYPE, identity};

const AUTOSCALED: &str = "An autoscaler sets the number of replicas.";

impl ClusterScan<'_> {
    /// None if it is gone, and an error if that is in doubt.
    async fn get<'k>(&self, handle: &Key, kinds: &'k BTreeMap<String, ApiKind>) -> Result<Option<Live<'k>>, ()> {
        let (Some(kind), (home, name)) = (kinds.get(&handle.ty), home_and_name(handle)) else { return Ok(None) };
        match self.cluster.get::<Value>(&format!("{}/{name}", kind.path(home.filter(|_| kind.is_namespaced)))).await {
            Ok(fields) => Ok(Some(Live::new(kind, fields))),
            Err(failure) if failure.is_absence() => Ok(None),
            Err(_) => Err(()),
        }
    }

    /// Whether the state has uids, and the cluster has none of them.
    pub(crate) async fn lacks_all(&self, objects: &[Managed]) -> Result<bool> {
        let (kinds, _) = discover(&self.cluster, self.catalog).await?;
        let mut lacks_one = false;
        for object in objects {
            let identity = identity::of_resource(self.catalog, &object.address.ty, &object.attributes);
            let Some((handle, uid)) = identity.and_then(|identity| Some((identity.handle, identity.uid?))) else {
                continue;
            };
            let Ok(live) = self.get(&handle, &kinds).await else { continue };
            if live.is_some_and(|live| live.metadata("uid").as_str() == Some(&uid)) {
                return Ok(false);
            }
            lacks_one = true;
        }
        Ok(lacks_one)
    }

    pub(crate) async fn live_documents(&self, objects: &[Managed]) -> Result<Vec<Value>> {
        if objects.is_empty() {
            return Ok(Vec::new());
        }
        let ((kinds, _), mut found) = (discover(&self.cluster, self.catalog).await?, Vec::new());
        for object in objects {
            let live = match identity::of_resource(self.catalog, &object.address.ty, &object.attributes) {
                Some(identity) => self.get(&identity.handle, &kinds).await.ok().flatten(),
                None => None,
            };
            found.push(live.map(|live| live.fields).unwrap_or_default());
        }
        Ok(found)
    }

    /// For each object, its number of replicas if an autoscaler sets that.
    pub(crate) async fn scaled(&self, objects: &[Managed]) -> Result<Vec<Vec<Ignored>>> {
        let (kinds, _) = discover(&self.cluster, self.catalog).await?;
        let handle = |object: &Managed| {
            Some(identity::of_resource(self.catalog, &object.address.ty, &object.attributes)?.handle)
        };
        let handles: Vec<Option<Key>> = objects.iter().map(handle).collect();
        let namespaces: BTreeSet<&str> =
            handles.iter().flatten().filter_map(|handle| home_and_name(handle).0).collect();
        let (related, mut found) = (autoscaled_in(self, &kinds, &namespaces).await?, Vec::new());
        for (object, handle) in objects.iter().zip(&handles) {
            let live = match handle.as_ref().filter(|handle| related.may_scale(handle)) {
                Some(handle) => self.get(handle, &kinds).await.ok().flatten(),
                None => None,
            };
            let paths = if object.address.ty == MANIFEST_TYPE {
                [MANIFEST, OBJECT].map(|name| Step::path(&format!("{name}.spec.replicas"))).into()
            } else {
                vec![Step::path("spec.0.replicas")]
            };
            let is_scaled = live.is_some_and(|live| related.is_scaled(&live));
            found.push(Vec::from_iter(is_scaled.then(|| Ignored { paths, because: AUTOSCALED.into() })));
        }
        Ok(found)
    }
}
