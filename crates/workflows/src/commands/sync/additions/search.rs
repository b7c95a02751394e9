//! Scans for what belongs to the project, and reads nothing else through the provider.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use tokio::sync::SetOnce;
use unclick_graph::{Belonging, Existing, Host, Membership};
use unclick_model::{Address, Expr, Finding, Format, Key, Kind, Sighting, Snapshot, Value};
use unclick_scan::Focus;

use super::resources::NewResources;
use super::revisions::NewRevisions;
use super::{Additions, Connected, LiveValues};
use crate::packages::Packages;
use crate::scan_folder::ScanFolder;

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
            let Connected { host: project, known, .. } = self.connected;
            let pending = known.objects[..known.current_count].iter().filter(|object| object.provider.is_empty());
            let pending: HashSet<&Address> = pending.map(|object| &object.address).collect();
            let mut host = project.for_graph(snapshot, known, self.connected.cloud());
            project.defer_references(&mut host, None);
            let mut stated = host.objects.clone();
            let refreshed = |object: &Existing| Some(Expr::from(&Value::from(live.get(&object.address)?.clone())));
            // An import block gives only an id, and its resource's code says what the cloud has.
            for object in stated.iter_mut().filter(|object| object.is_hosts && pending.contains(&object.address)) {
                object.state = refreshed(object).unwrap_or_default();
            }
            host.objects
                .retain_mut(|object| !object.is_hosts || refreshed(object).map(|state| object.state = state).is_some());
            Objects { host, stated }
        })
    }

    fn problems(&self, snapshot: &Snapshot) -> Vec<String> {
        let (sightings, candidates) = (self.sightings.borrow(), self.candidates.borrow());
        let listed: HashSet<&Key> = sightings.iter().map(|sighting| &sighting.key).collect();
        // A listing that failed names its parent, and not a resource of its own type.
        let matters = |key: Key| self.connected.reads_all || candidates.contains(&key) || !listed.contains(&key);
        let problems =
            snapshot.findings.iter().filter(|finding| finding.kind.is_problem() && finding.key().is_none_or(matters));
        problems.map(describe).collect::<BTreeSet<_>>().into_iter().collect()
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
        if let Some(obstacle) = &self.obstacle {
            let problem = format!("The project's new resources were not looked for, because {obstacle}");
            return Ok(Additions { problems: vec![problem], ..Additions::default() });
        }
        let (objects, sightings, candidates) = Default::default();
        let (search, folder) =
            (Search { connected: self, live, objects, sightings, candidates }, ScanFolder::temporary()?);
        let mut scan = self.scanner.scan_for(&self.known.objects, &folder, &self.choices, Some(&search)).await?;
        let mut additions = Additions { problems: search.problems(&scan.snapshot), ..Additions::default() };
        if scan.snapshot.resources.is_empty() {
            return Ok(additions);
        }
        let objects = search.objects(&scan.snapshot, live.wait().await);
        let Belonging { members, revisions } =
            search.judge(objects, |membership| Ok(membership.decide(&scan.snapshot)?))?;
        additions.revisions = NewRevisions::new(self, &scan, &revisions, &objects.host.region)?;
        let relatives: HashMap<Key, Vec<Address>> =
            members.into_iter().map(|member| (member.key, member.relatives)).collect();
        scan.snapshot.resources.retain(|resource| relatives.contains_key(&resource.key));
        scan.snapshot.findings.retain(|finding| finding.kind == Kind::Skipped);
        if !relatives.is_empty() {
            let packages = Packages::Scanned(folder.packages.clone());
            (additions.resources, additions.refused) =
                NewResources::new(self, &scan, objects.host.clone(), relatives, packages)?;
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
