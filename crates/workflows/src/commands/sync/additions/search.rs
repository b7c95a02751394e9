//! Scans for what belongs to the project, and reads nothing else through the provider.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use anyhow::Result;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use tokio::sync::SetOnce;
use unclick_changes::{Change, Kind as ChangeKind, Resolution};
use unclick_graph::{Belonging, Existing, Host, Membership, Options};
use unclick_model::program::Program;
use unclick_model::{Address, Expr, Finding, Format, Key, Kind, Scan, Sighting, Snapshot, Value};
use unclick_scan::Focus;

use super::{Additions, Connected, LiveValues};
use crate::packages::Packages;
use crate::scan_folder::ScanFolder;

/// The code of the new resources, before it has a place.
pub(super) struct Found {
    pub program: Program,
    pub relatives: HashMap<Key, Vec<Address>>,
    pub packages: Packages,
}

/// The project's objects.
struct Objects {
    /// With their live values.
    host: Host,
    stated: Vec<Existing>,
}

struct Search<'a> {
    connected: &'a Connected,
    live: &'a SetOnce<LiveValues>,
    objects: OnceCell<Objects>,
    sightings: RefCell<Vec<Sighting>>,
    /// What showed a sign of belonging. A failure to read anything else is no problem.
    candidates: RefCell<HashSet<Key>>,
}

impl Search<'_> {
    fn objects(&self, snapshot: &Snapshot, live: &LiveValues) -> &Objects {
        self.objects.get_or_init(|| {
            let Connected { host, known, .. } = self.connected;
            let mut host = host.for_graph(snapshot, known, self.connected.cloud());
            let mut stated = host.objects.clone();
            let refreshed = |object: &Existing| Some(Expr::from(&Value::from(live.get(&object.address)?.clone())));
            for object in stated.iter_mut().filter(|object| object.is_hosts) {
                // An import block gives only an id, and the code says what the cloud has.
                if object.state.members().is_some_and(|members| !members.contains_key("id") || members.len() == 1)
                    && object.handle.is_none()
                {
                    object.state = refreshed(object).unwrap_or_default();
                }
            }
            host.objects
                .retain_mut(|object| !object.is_hosts || refreshed(object).map(|state| object.state = state).is_some());
            Objects { host, stated }
        })
    }

    fn judge<T>(&self, objects: &Objects, judge: impl FnOnce(&Membership) -> Result<T>) -> Result<T> {
        let (rules, sightings) = (self.connected.cloud().rules(Format::Terraform), self.sightings.borrow());
        let default_tags: Vec<&str> = self.connected.host.tags.defaults.keys().map(String::as_str).collect();
        judge(&Membership::new(rules, (&objects.host.objects, &objects.stated), &default_tags, &sightings)?)
    }
}

impl Focus for Search<'_> {
    fn choose<'f>(&'f self, more: Vec<Sighting>, so_far: &'f Snapshot) -> LocalBoxFuture<'f, Result<HashSet<Key>>> {
        async move {
            self.sightings.borrow_mut().extend(more);
            if self.connected.reads_all || self.sightings.borrow().is_empty() {
                return Ok(self.sightings.borrow().iter().map(|sighting| sighting.key.clone()).collect());
            }
            self.judge(self.objects(so_far, self.live.wait().await), |membership| {
                let candidates = membership.candidates(so_far)?;
                self.candidates.borrow_mut().extend(candidates.iter().cloned());
                Ok(&candidates | &membership.long_shots())
            })
        }
        .boxed_local()
    }
}

impl Connected {
    /// Lists the account while the plan runs. If anything is unmanaged, it then waits until `live` is set, since what
    /// a managed resource now refers to belongs too. So drop this future if the plan fails.
    pub async fn find_additions(&self, live: &SetOnce<LiveValues>) -> Result<Additions> {
        let (objects, sightings, candidates) = Default::default();
        let (search, folder) =
            (Search { connected: self, live, objects, sightings, candidates }, ScanFolder::temporary()?);
        let scan = self.scanner.scan_for(&self.known.objects, &folder, &self.choices, Some(&search)).await?;
        let Scan { mut snapshot, secrets } = scan;
        let matters = |finding: &&Finding| {
            let is_listed = |key: &Key| search.sightings.borrow().iter().any(|sighting| sighting.key == *key);
            finding.kind.is_problem()
                && finding.key().is_none_or(|key| search.candidates.borrow().contains(&key) || !is_listed(&key))
        };
        let mut additions = Additions {
            problems: snapshot.findings.iter().filter(matters).map(describe).collect(),
            ..Additions::default()
        };
        additions.problems.dedup();
        if snapshot.resources.is_empty() {
            return Ok(additions);
        }
        let objects = search.objects(&snapshot, live.wait().await);
        let Belonging { members, .. } = search.judge(objects, |membership| Ok(membership.decide(&snapshot)?))?;
        let relatives: HashMap<Key, Vec<Address>> =
            members.into_iter().map(|member| (member.key, member.relatives)).collect();
        snapshot.resources.retain(|resource| relatives.contains_key(&resource.key));
        for resource in snapshot.resources.extract_if(.., |resource| resource.unproven.is_some()) {
            let change = Change::new(
                format!("{} {}", resource.key.ty, resource.key.id),
                ChangeKind::Added,
                Resolution::Unproven,
            );
            let reason = resource.unproven.map(|reason| format!("It is not written, because {reason}."));
            additions.refused.push(Change {
                names: vec![resource.key.id.clone()],
                resource: Some(resource.key),
                reason,
                ..change
            });
        }
        if !snapshot.resources.is_empty() {
            snapshot.findings.retain(|finding| finding.kind == Kind::Skipped);
            let options = Options { host: Some(objects.host.clone()), ..Options::default() };
            let program =
                unclick_graph::build(&snapshot, Some(&secrets), self.cloud().rules(Format::Terraform), &options)?;
            additions.found = Some(Found { program, relatives, packages: Packages::Scanned(folder.packages.clone()) });
        }
        Ok(additions)
    }
}

fn describe(Finding { ty, id, region, reason, .. }: &Finding) -> String {
    let subject = [ty, id].into_iter().flatten().cloned().collect::<Vec<_>>().join(" ");
    let subject = if subject.is_empty() { "resources".to_owned() } else { subject };
    let place = region.as_ref().map(|region| format!(" in {region}")).unwrap_or_default();
    format!("cannot look for new {subject}{place}: {reason}")
}
