//! Makes one snapshot of several that are of the same account. Their order does not matter.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::{Finding, Key, Kind, Resource, Secrets, Snapshot};

/// A snapshot, with its secrets if they are at hand.
pub struct Saved {
    pub snapshot: Snapshot,
    pub secrets: Option<Secrets>,
}

/// Why snapshots cannot be merged.
#[derive(Debug, thiserror::Error)]
#[error("they are of one account, but {0}")]
pub struct Mismatch(String);

type SecretValues = BTreeMap<String, String>;

/// One snapshot's view of a resource.
struct Version {
    resource: Resource,
    secrets: Option<SecretValues>,
}

impl Version {
    /// The least is taken: a proven one, and among equals one whose secrets are at hand.
    fn rank(&self) -> impl Ord {
        let Resource { unproven, config, ignored, state, .. } = &self.resource;
        (unproven, config.json(), self.secrets.is_none(), &self.secrets, ignored, state.json())
    }
}

/// What one snapshot looked at, and what it had to say.
struct Coverage {
    regions: Vec<String>,
    narrowed: bool,
    keys: HashSet<Key>,
    findings: Vec<Finding>,
    /// The type, region and action of each call that failed.
    failures: HashSet<[Option<String>; 3]>,
}

fn call_of(finding: &Finding) -> [Option<String>; 3] {
    [finding.ty.clone(), finding.region.clone(), finding.action.clone()]
}

impl Coverage {
    fn of(snapshot: &mut Snapshot) -> Self {
        let findings = std::mem::take(&mut snapshot.findings);
        Self {
            regions: snapshot.regions.clone(),
            narrowed: snapshot.narrowed,
            keys: snapshot.resources.iter().map(|resource| resource.key.clone()).collect(),
            failures: findings.iter().filter(|finding| finding.action.is_some()).map(call_of).collect(),
            findings,
        }
    }

    fn scans(&self, region: Option<&String>) -> bool {
        region.is_none_or(|region| self.regions.contains(region))
    }

    /// Whether it knows better than the snapshot `asker`, which made the finding.
    fn answers(&self, finding: &Finding, asker: &Self) -> bool {
        let region = finding.region.as_ref();
        let saw_all = !self.narrowed && self.scans(region);
        match finding.key() {
            Some(key) if asker.keys.contains(&key) => false,
            Some(key) if self.keys.contains(&key) => true,
            _ if finding.action.is_some() => {
                finding.ty.is_some() && saw_all && !self.failures.contains(&call_of(finding))
            }
            _ => saw_all && !asker.scans(region),
        }
    }
}

/// Combines snapshots of one account. The provider's region is the alphabetically first of theirs.
pub fn merge(first: Saved, others: Vec<Saved>) -> Result<Saved, Mismatch> {
    if others.is_empty() {
        return Ok(first);
    }
    others.iter().try_for_each(|other| check_alike(&first.snapshot, &other.snapshot))?;
    let like = &first.snapshot;
    let mut merged = Snapshot::new(&like.account, &like.partition, Vec::new(), like.provider.clone());
    let mut all: Vec<Saved> = others.into_iter().chain([first]).collect();
    all.sort_by(|one, other| one.snapshot.regions.cmp(&other.snapshot.regions));

    let mut coverages = Vec::new();
    let mut versions: BTreeMap<Key, Vec<Version>> = BTreeMap::new();
    for Saved { mut snapshot, mut secrets } in all {
        coverages.push(Coverage::of(&mut snapshot));
        merged.regions.extend(snapshot.regions);
        merged.provider_arguments.extend(snapshot.provider_arguments);
        merged.unselected.extend(snapshot.unselected);
        merged.long_tail.extend(snapshot.long_tail);
        merged.outside.extend(snapshot.outside);
        merged.schemas.extend(snapshot.schemas);
        for resource in snapshot.resources {
            let secrets = secrets.as_mut().and_then(|secrets| secrets.values.remove(&resource.key.to_string()));
            versions.entry(resource.key.clone()).or_default().push(Version { resource, secrets });
        }
    }
    let mut seen = BTreeSet::new();
    merged.regions.retain(|region| seen.insert(region.clone()));
    let is_whole =
        |region: &String| coverages.iter().any(|coverage| !coverage.narrowed && coverage.scans(Some(region)));
    merged.narrowed = !merged.regions.iter().all(is_whole) || coverages.iter().all(|coverage| coverage.narrowed);
    for coverage in &coverages {
        let is_open = |finding: &&Finding| !coverages.iter().any(|other| other.answers(finding, coverage));
        merged.findings.extend(coverage.findings.iter().filter(is_open).cloned());
    }

    let mut secrets = Secrets::empty(&merged.account);
    for (key, mut versions) in versions {
        versions.sort_by(|one, other| one.rank().cmp(&other.rank()));
        let taken = versions.remove(0);
        if versions.iter().any(|other| differ(&taken.resource, &other.resource)) {
            let reason = "the snapshots differ on its settings, and only one's are written: scan again to be sure";
            merged.findings.push(Finding::new(Kind::Unread, reason).about(&key));
        }
        secrets.values.extend(taken.secrets.map(|values| (key.to_string(), values)));
        merged.resources.push(taken.resource);
    }
    merged.outside.sort();
    merged.outside.dedup();
    merged.findings.sort();
    merged.findings.dedup();
    Ok(Saved { snapshot: merged, secrets: Some(secrets) })
}

fn differ(one: &Resource, other: &Resource) -> bool {
    one.config.json() != other.config.json() && one.config.read().ok() != other.config.read().ok()
}

fn check_alike(one: &Snapshot, other: &Snapshot) -> Result<(), Mismatch> {
    let build = |snapshot: &Snapshot| {
        format!("{}/{} {}", snapshot.provider.namespace, snapshot.provider.name, snapshot.provider.version)
    };
    if one.provider != other.provider {
        let (one, other) = (build(one), build(other));
        return Err(Mismatch(format!("were proven with different providers, {one} and {other}: scan again with one")));
    }
    if one.partition != other.partition {
        return Err(Mismatch(format!("in different partitions, {} and {}", one.partition, other.partition)));
    }
    Ok(())
}
