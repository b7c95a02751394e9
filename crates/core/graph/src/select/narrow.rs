//! Cuts a snapshot down to a selection. The result is the same from a whole scan as from a narrow one.

use std::collections::{BTreeSet, HashMap, HashSet};

use unclick_model::rules::Rules;
use unclick_model::selection::{Bond, Selection, Tagging, tags_of_word};
use unclick_model::{Expr, Finding, FormatError, Key, Kind, Managed, Resource, Snapshot, Value, glob_matches};

use crate::select::error::SelectError;
use crate::select::reach::{Reach, Reached};
use crate::select::seeds::reach;

/// Drops what is not selected from each account's snapshot. A seed must match in at least one of them.
pub fn select(snapshots: &mut [Snapshot], selection: &Selection, rules: &Rules) -> Result<(), SelectError> {
    if selection.is_everything() {
        return Ok(());
    }
    let mut walks = Vec::new();
    for snapshot in snapshots.iter_mut().filter(|_| !selection.seeds.is_empty()) {
        snapshot.resources.retain(|resource| selection.visits(rules, &resource.key.ty, parent_type(resource)));
        walks.push(reach(snapshot, &selection.seeds, rules)?);
    }
    if let Some(seed) = selection.seeds.iter().find(|seed| walks.iter().all(|walk| walk.unmatched.contains(seed))) {
        return Err(SelectError::NoMatch { seed: seed.clone(), why: why_unmatched(seed, snapshots, selection, rules) });
    }
    for (at, snapshot) in snapshots.iter_mut().enumerate() {
        narrow(snapshot, selection, rules, walks.get(at))?;
    }
    Ok(())
}

/// For each object of a state, whether the selection takes it. Its attributes stand for its arguments.
pub fn selected_objects(objects: &[Managed], selection: &Selection, rules: &Rules) -> Result<Vec<bool>, SelectError> {
    if selection.is_everything() {
        return Ok(vec![true; objects.len()]);
    }
    let key = |Managed { address, attributes, .. }: &Managed| Key {
        ty: address.ty.clone(),
        region: None,
        id: attributes["id"].as_str().map_or_else(|| address.to_string(), str::to_owned),
    };
    let mut snapshots = [Snapshot::default()];
    for object in objects.iter().filter(|object| rules.types.contains_key(&object.address.ty)) {
        let state = Expr::from(&Value::from(object.attributes.clone()));
        snapshots[0].resources.push(Resource::new(key(object), &state.members().cloned().unwrap_or_default(), &state)?);
    }
    match select(&mut snapshots, selection, rules) {
        // The seed may name a resource that is not managed yet.
        Err(SelectError::NoMatch { .. }) => snapshots[0].resources.clear(),
        other => other?,
    }
    let kept: HashSet<&Key> = snapshots[0].resources.iter().map(|resource| &resource.key).collect();
    let only_excludes = selection.types.is_none() && selection.is_by_type() && selection.filters.is_empty();
    Ok(objects
        .iter()
        .map(|object| kept.contains(&key(object)) || (only_excludes && !rules.types.contains_key(&object.address.ty)))
        .collect())
}

fn parent_type(resource: &Resource) -> Option<&str> {
    resource.parent.as_ref().map(|parent| parent.ty.as_str())
}

fn why_unmatched(seed: &str, snapshots: &[Snapshot], selection: &Selection, rules: &Rules) -> String {
    let findings = || snapshots.iter().flat_map(|snapshot| &snapshot.findings);
    let is_about = |finding: &&Finding| finding.id.as_deref().is_some_and(|id| ending(id) == ending(seed));
    // A VPC's main route table goes by the VPC's id too. The catalogue has an owner before what borrows its id.
    let remoteness = |finding: &&Finding| {
        let rank = finding.ty.as_ref().and_then(|ty| rules.types.get(ty)).map(|type_rules| type_rules.rank);
        (finding.id.as_deref() != Some(seed), rank)
    };
    if let Some(Finding { ty, id: Some(id), reason, .. }) = findings().filter(is_about).min_by_key(remoteness) {
        return format!(" that is imported: {} {id} is left out: {reason}", ty.as_deref().unwrap_or("the resource"));
    }
    let regions: BTreeSet<&str> = snapshots.iter().flat_map(|snapshot| &snapshot.regions).map(String::as_str).collect();
    let mut why = format!(" in {}", regions.into_iter().collect::<Vec<_>>().join(", "));
    if !selection.excluded.is_empty() {
        why.push_str(" that --excludes leaves");
    }
    if let Some(problem) = findings().find(|finding| finding.kind.is_problem()) {
        why.extend([", though not everything could be read: ", &problem.reason]);
    }
    why
}

/// How an id, a path, a locator or a URL ends.
fn ending(text: &str) -> &str {
    text.rsplit([':', '/']).next().unwrap_or(text)
}

/// The resources that have the selection's tags, or belong to one that does.
pub fn tagged(snapshot: &Snapshot, selection: &Selection, rules: &Rules) -> Result<HashSet<Key>, FormatError> {
    let mut heirs: HashMap<&Key, Vec<&Key>> = HashMap::new();
    let mut pending = Vec::new();
    for resource in &snapshot.resources {
        let ties = rules.ties(&resource.key.ty);
        if let Some(parent) = resource.parent.as_ref().filter(|_| ties.inherits_tags()) {
            heirs.entry(parent).or_default().push(&resource.key);
        }
        if ties.tagging != Tagging::Parents && selection.accepts_tags(&tags(&resource.state.read()?, rules)) {
            pending.push(&resource.key);
        }
    }
    let mut found = HashSet::new();
    while let Some(key) = pending.pop() {
        pending.extend(heirs.remove(key).unwrap_or_default());
        found.insert(key.clone());
    }
    Ok(found)
}

fn tags(state: &Expr, rules: &Rules) -> Vec<(String, String)> {
    let text = |expr: Option<&Expr>| expr.and_then(Expr::as_text).unwrap_or_default().to_owned();
    let of_element = |tag: &Expr| match tag.as_text() {
        Some(word) => tags_of_word(word).collect(),
        None => vec![(text(tag.at("key")), text(tag.at("value")))],
    };
    let pairs = |tags: &Expr| -> Vec<_> {
        match tags {
            Expr::Map(members) => members.iter().map(|(key, value)| (key.clone(), text(Some(value)))).collect(),
            list => list.children().flat_map(of_element).collect(),
        }
    };
    rules.selection.tags.iter().filter_map(|name| state.at(name)).flat_map(pairs).collect()
}

pub(crate) fn narrow(
    snapshot: &mut Snapshot,
    selection: &Selection,
    rules: &Rules,
    walk: Option<&Reached>,
) -> Result<(), FormatError> {
    let tagged = (!selection.tags.is_empty()).then(|| tagged(snapshot, selection, rules)).transpose()?;
    let rejected = crate::select::filters::rejected(snapshot, selection, rules)?;
    let is_within = |key: &Key| {
        !rejected.contains(key)
            && tagged.as_ref().is_none_or(|tagged| tagged.contains(key))
            && walk.is_none_or(|walk| walk.resources.contains_key(key))
    };
    let is_selected = |resource: &Resource| {
        selection.takes(rules, &resource.key.ty, parent_type(resource)) && is_within(&resource.key)
    };
    let (selected, dropped): (Vec<_>, Vec<_>) =
        std::mem::take(&mut snapshot.resources).into_iter().partition(is_selected);

    let taken_types = || rules.types.iter().filter(|(ty, _)| selection.takes(rules, ty, None));
    let finding_filter = FindingFilter {
        selection,
        rules,
        walk,
        regions: &snapshot.regions,
        has_unplaced: selected
            .iter()
            .any(|resource| resource.key.region.as_ref().is_none_or(|at| !snapshot.regions.contains(at))),
        is_selected: selected
            .iter()
            .map(|resource| (&resource.key, true))
            .chain(dropped.iter().map(|resource| (&resource.key, false)))
            .collect(),
        is_within: &is_within,
        consulted: taken_types().flat_map(|(_, type_rules)| &type_rules.ties.consults).collect(),
        mentioned: if walk.is_some() { endings_in(&selected)? } else { HashSet::new() },
    };
    snapshot.findings.retain(|finding| finding_filter.keeps(finding));
    let lookups: HashSet<&String> = taken_types().flat_map(|(_, type_rules)| &type_rules.ties.lookups).collect();
    snapshot.outside.retain(|outside| outside.arguments.is_empty() || lookups.contains(&outside.ty));
    let types: HashSet<&String> = selected.iter().map(|resource| &resource.key.ty).collect();
    snapshot.schemas.retain(|ty, _| types.contains(ty));
    snapshot.unselected.extend(dropped.into_iter().map(|resource| resource.key));
    snapshot.resources = selected;
    snapshot.narrowed = true;
    Ok(())
}

fn endings_in(resources: &[Resource]) -> Result<HashSet<String>, FormatError> {
    let mut found = HashSet::new();
    for resource in resources {
        let config = Expr::Map(resource.config.read()?);
        config.visit(&mut |expr| found.extend(expr.as_text().map(|text| ending(text).to_owned())));
    }
    Ok(found)
}

/// Tells which findings still concern a selection. A problem stays unless it is known not to.
struct FindingFilter<'a> {
    selection: &'a Selection,
    rules: &'a Rules,
    walk: Option<&'a Reached>,
    regions: &'a [String],
    /// Whether a selected resource is in none of those regions.
    has_unplaced: bool,
    /// For each resource that was read.
    is_selected: HashMap<&'a Key, bool>,
    /// Whether a resource has the tags and is reached, whatever its type.
    is_within: &'a dyn Fn(&Key) -> bool,
    consulted: HashSet<&'a String>,
    /// How the texts in the selected resources end.
    mentioned: HashSet<String>,
}

impl FindingFilter<'_> {
    fn keeps(&self, finding: &Finding) -> bool {
        let Some(ty) = &finding.ty else {
            let is_near =
                self.has_unplaced || finding.region.as_ref().is_none_or(|region| self.regions.contains(region));
            // What was not searched for matters unless the selection names its types.
            let is_general = finding.id.is_none() && self.selection.types.is_none();
            return (finding.kind != Kind::Uncovered || is_general) && is_near || finding.lost_region().is_some();
        };
        if let Some(is_selected) = finding.key().and_then(|key| self.is_selected.get(&key).copied()) {
            return is_selected;
        }
        let (ties, is_problem) = (self.rules.ties(ty), finding.kind.is_problem());
        let parent_type = finding.parent.as_ref().map(|parent| parent.ty.as_str());
        if !self.selection.takes(self.rules, ty, parent_type) {
            return is_problem && (self.consulted.contains(ty) || self.selection.visits(self.rules, ty, parent_type));
        }
        let mut excluded = self.selection.excluded_names.get(ty).into_iter().flatten();
        let is_named = |glob: &String, id: &String| glob_matches(glob, id) || glob_matches(glob, ending(id));
        if finding.id.as_ref().is_some_and(|id| excluded.any(|glob| is_named(glob, id))) {
            return false;
        }
        let has_selected_parent = finding.parent.as_ref().is_some_and(|parent| (self.is_within)(parent));
        if finding.tags.as_ref().is_some_and(|tags| !self.selection.accepts_tags(tags)) && !has_selected_parent {
            return false;
        }
        let is_by_type = self.walk.is_none() && self.selection.is_by_type();
        let Some(id) = finding.id.as_ref().filter(|_| !is_by_type) else { return true };
        if let Some(parent) = &finding.parent {
            let is_seed = self.walk.is_some_and(|walk| walk.resources.get(parent) == Some(&Reach::Seed));
            if (self.is_within)(parent) && (is_seed || ties.bond != Bond::None) {
                return true;
            }
            let needs_parent = ties.bond == Bond::Setting || self.walk.is_none() && ties.tagging == Tagging::Parents;
            if needs_parent && !(self.is_within)(parent) {
                return is_problem && !self.is_selected.contains_key(parent);
            }
        }
        // What was never read may have the tags, or stand behind something that is selected.
        is_problem || self.walk.is_none() || self.mentioned.contains(ending(id))
    }
}
