//! Tells a resource that is gone from one that a scan could not see, or did not keep.

use std::collections::{HashMap, HashSet};

use unclick_model::{Finding, Key, Kind, Profile, Resource, Snapshot};

use crate::report::{Cause, Gap, Side, is_failure};

/// Only a damaged snapshot, in which parents form a cycle, has more.
const MAX_GENERATIONS: usize = 16;

/// The type, region and id that a finding names.
type Subject<'a> = (&'a str, Option<&'a str>, Option<&'a str>);

pub(crate) struct Coverage<'a> {
    side: Side,
    snapshot: &'a Snapshot,
    resources: HashMap<&'a Key, &'a Resource>,
    /// The handles of its resources, and of what holds them, such as their namespaces.
    inhabited: HashSet<&'a Key>,
    types: HashSet<&'a str>,
    /// Places in the snapshot's findings.
    findings: HashMap<Subject<'a>, Vec<usize>>,
    /// The findings about a whole region, which stand in for those of its listings.
    lost_regions: HashMap<&'a str, &'a Finding>,
    cited: HashSet<usize>,
}

impl<'a> Coverage<'a> {
    /// Indexes what one snapshot scanned and what it failed to see.
    pub fn of(side: Side, snapshot: &'a Snapshot) -> Self {
        let mut findings: HashMap<Subject, Vec<usize>> = HashMap::new();
        for (at, finding) in snapshot.findings.iter().enumerate() {
            if let Some(ty) = &finding.ty {
                findings.entry((ty, finding.region.as_deref(), finding.id.as_deref())).or_default().push(at);
            }
        }
        let profiles = snapshot.resources.iter().filter_map(|resource| resource.profile.as_ref());
        let lost_regions = snapshot.findings.iter().filter_map(|finding| Some((finding.lost_region()?, finding)));
        Self {
            side,
            snapshot,
            resources: snapshot.resources.iter().map(|resource| (&resource.key, resource)).collect(),
            inhabited: profiles.flat_map(|profile| profile.within.iter().chain([&profile.handle])).collect(),
            lost_regions: lost_regions.collect(),
            types: snapshot.resources.iter().map(|resource| resource.key.ty.as_str()).collect(),
            findings,
            cited: HashSet::new(),
        }
    }

    /// Why the resource, which only `holder` has, may exist on this side all the same.
    pub fn explain_absence(&mut self, key: &'a Key, holder: &Self) -> Option<Gap> {
        let side = self.side;
        if let Some(lost) = key.region.as_deref().and_then(|region| self.lost_regions.get(region)) {
            return Some(Gap::about(key, Cause::Found(lost.kind), format!("in the {side} snapshot, {}", lost.reason)));
        }
        if let Some(region) = key.region.as_ref().filter(|region| !self.snapshot.regions.contains(region)) {
            return Some(Gap::about(key, Cause::Region, format!("the {side} snapshot does not cover {region}")));
        }
        let lineage = std::iter::successors(Some(key), |key| holder.parent_of(key));
        let mut missing = lineage.take(MAX_GENERATIONS).take_while(|key| !self.resources.contains_key(key));
        if let Some((at, subject)) = missing.clone().find_map(|ancestor| {
            // A finding on what was not read cannot know the type that it would be written as, so it names the handle.
            let by_handle = || self.finding_on(&holder.profile_of(ancestor)?.handle, holder);
            Some((self.finding_on(ancestor, holder).or_else(by_handle)?, ancestor))
        }) {
            self.cited.insert(at);
            let Finding { kind, reason, .. } = &self.snapshot.findings[at];
            let what = if subject == key { "it".to_owned() } else { format!("its parent {}", subject.ty) };
            let reason = format!("the {side} snapshot lacks {what}: {reason}");
            return Some(Gap::about(key, Cause::Found(*kind), reason));
        }
        let left_out = |key: &Key| self.snapshot.unselected.contains(key);
        if missing.any(|key| left_out(key) || holder.profile_of(key).is_some_and(|profile| left_out(&profile.handle))) {
            return Some(Gap::about(key, Cause::Selection, format!("the {side} snapshot's selection leaves it out")));
        }
        let home = holder.profile_of(key).and_then(|profile| profile.within.as_ref());
        if let Some(home) = home.filter(|home| self.snapshot.narrowed && !self.inhabited.contains(*home)) {
            let reason = format!("the {side} snapshot holds a selection, with nothing in {}", home.id);
            return Some(Gap::about(key, Cause::Selection, reason));
        }
        (self.snapshot.narrowed && !self.types.contains(key.ty.as_str())).then(|| {
            Gap::about(key, Cause::Selection, format!("the {side} snapshot holds a selection, with none of this type"))
        })
    }

    fn parent_of(&self, key: &Key) -> Option<&'a Key> {
        self.resources.get(key)?.parent.as_ref()
    }

    fn profile_of(&self, key: &Key) -> Option<&'a Profile> {
        self.resources.get(key)?.profile.as_deref()
    }

    /// The gravest finding on the resource itself, or on the listing that would have had it.
    fn finding_on(&self, key: &'a Key, holder: &Self) -> Option<usize> {
        // Some types are listed globally, and get their region afterwards.
        let about = |id: Option<&'a str>| {
            let places = [key.region.as_deref(), None].map(|region| self.findings.get(&(key.ty.as_str(), region, id)));
            places.into_iter().flatten().flatten().map(|at| (*at, &self.snapshot.findings[*at]))
        };
        // What is listed under a parent that neither side keeps is listed on both.
        let is_kept = holder.resources.contains_key(key);
        let on_resource = about(Some(&key.id)).filter(|(_, finding)| is_kept || is_failure(finding.kind));

        // A listing under a parent goes by that parent's id.
        let parent = holder.parent_of(key);
        let under_parent = parent.into_iter().flat_map(|parent| about(Some(&parent.id)));
        let under_parent = under_parent.filter(|(_, finding)| finding.parent.as_ref() == parent);
        // A detail may be unavailable where the listing is not.
        let is_unlisted = !self.types.contains(key.ty.as_str());
        let listings = under_parent
            .chain(about(None))
            .filter(|(_, finding)| is_failure(finding.kind) || (finding.kind == Kind::Unavailable && is_unlisted));
        on_resource.chain(listings).min_by_key(|(_, finding)| finding.kind).map(|(at, _)| at)
    }

    /// The failures that explain no absence. They may hide what neither side has.
    pub fn other_failures(&self) -> Vec<Gap> {
        let findings = self.snapshot.findings.iter().enumerate();
        let failures = findings.filter(|(at, finding)| is_failure(finding.kind) && !self.cited.contains(at));
        let gap = |(_, finding): (usize, &Finding)| {
            Some(Gap {
                kind: Cause::Found(finding.kind),
                ty: finding.ty.clone()?,
                id: finding.id.clone(),
                region: finding.region.clone(),
                paths: Vec::new(),
                reason: format!("in the {} snapshot, {}", self.side, finding.reason),
            })
        };
        failures.filter_map(gap).collect()
    }
}
