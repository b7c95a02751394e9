//! Finds the systems that look alike, and which resource plays the same role in each.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use unclick_model::Instance;

use super::Unfolded;
use super::attempts::{AllowedAdditions, AllowedChanges};
use super::scope::Unit;
use crate::load::tally::{counted, grouped};
use crate::name::systems::SHARED;

/// Fewer shared resources than this make no module.
pub(crate) const MIN_ROLES: usize = 3;

/// Look-alike systems.
pub(crate) struct Family {
    pub systems: Vec<usize>,
    /// For each role, the resource that plays it in each system.
    pub roles: Vec<Vec<usize>>,
    /// Those that had a role which another of the old callers no longer fills.
    pub unmatched: Vec<usize>,
}

/// A system's resources, by type, label and key.
type Roles<'u> = BTreeMap<(&'u str, Instance), usize>;

/// `units` are in order of id, and `entrants` those that may enter a module. Systems that called a module before are a
/// family by their pins alone.
pub(super) fn families(
    units: &[Unit],
    entrants: &[&Unit],
    unfolded: &Unfolded,
    allowed: AllowedChanges,
) -> Vec<Family> {
    let (system_of, labels) = (&unfolded.systems.of, &unfolded.local_labels);
    let entrants = || entrants.iter().filter(|unit| system_of[unit.id] != SHARED);
    let mut pinned: BTreeMap<usize, Roles> = BTreeMap::new();
    let mut known: HashMap<(&str, String), &Instance> = HashMap::new();
    for (unit, place) in entrants().filter_map(|unit| Some((unit, unit.place.as_ref()?))) {
        pinned.entry(system_of[unit.id]).or_default().insert((&unit.block.ty, place.role.clone()), unit.id);
        known.insert((&unit.block.ty, place.role_label()), &place.role);
    }
    let mut systems = pinned.clone();
    for unit in entrants().filter(|unit| unit.place.is_none()) {
        let (ty, label) = (unit.block.ty.as_str(), &labels[unit.id]);
        let role = known.get(&(ty, label.clone())).map_or_else(|| Instance::plain(label), |role| (*role).clone());
        systems.entry(system_of[unit.id]).or_default().entry((ty, role)).or_insert(unit.id);
    }

    let is_lasting = |(ty, role): &&(&str, Instance)| {
        !(allowed.joins_uneven && unfolded.vacated.contains(&((*ty).to_owned(), role.clone())))
    };
    let twins = grouped(pinned.iter().map(|(at, roles)| (roles.keys().filter(is_lasting).collect::<Vec<_>>(), *at)));
    let mut old = Clusters::default();
    twins.into_values().for_each(|members| old.found(&pinned[&members[0]], members));
    let mut new = Clusters::default();
    for (system, roles) in systems.iter().filter(|(system, _)| !pinned.contains_key(system)) {
        let has_joined =
            allowed.additions == AllowedAdditions::NewCallers && old.join(roles, *system) || new.join(roles, *system);
        if !has_joined {
            new.found(roles, vec![*system]);
        }
    }
    old.members.sort();
    let family = |members: Vec<usize>| {
        let each: Vec<&Roles> = members.iter().map(|system| &systems[system]).collect();
        let before: Vec<&Roles> = members.iter().filter_map(|system| pinned.get(system)).collect();
        let counts = counted(before.iter().flat_map(|roles| roles.keys()));
        let unmatched = before.iter().copied().flatten().filter(|(role, _)| counts[role] < before.len());
        Family { roles: match_roles(units, &each), unmatched: unmatched.map(|(_, id)| *id).collect(), systems: members }
    };
    old.members.into_iter().chain(new.members.into_iter().filter(|members| members.len() > 1)).map(family).collect()
}

#[derive(Default)]
struct Clusters<'r> {
    members: Vec<Vec<usize>>,
    /// For each cluster, how many roles its founder has.
    sizes: Vec<usize>,
    /// By role, the clusters whose founders have it.
    founders: HashMap<&'r (&'r str, Instance), Vec<usize>>,
}

impl<'r> Clusters<'r> {
    fn found(&mut self, roles: &'r Roles, members: Vec<usize>) {
        roles.keys().for_each(|role| self.founders.entry(role).or_default().push(self.members.len()));
        self.members.push(members);
        self.sizes.push(roles.len());
    }

    /// Adds the system to the most similar cluster, if they have at least half of their roles in common.
    fn join(&mut self, roles: &'r Roles, system: usize) -> bool {
        let mut shared = counted(roles.keys().filter_map(|role| self.founders.get(role)).flatten().copied());
        shared.retain(|cluster, count| *count >= MIN_ROLES && *count * 3 >= roles.len() + self.sizes[*cluster]);
        let likest = shared.into_iter().max_by_key(|(_, count)| *count);
        likest.inspect(|(cluster, _)| self.members[*cluster].push(system)).is_some()
    }
}

fn match_roles(units: &[Unit], systems: &[&Roles]) -> Vec<Vec<usize>> {
    let by_label = systems[0].keys().filter_map(|role| systems.iter().map(|roles| roles.get(role).copied()).collect());
    let mut roles: Vec<Vec<usize>> = by_label.collect();
    let pins_agree = |role_units: &[usize]| {
        role_units.iter().filter_map(|id| Some(&units[*id].place.as_ref()?.role)).collect::<BTreeSet<_>>().len() <= 1
    };
    // A label made from a value that differs matches nothing. Such a resource is known by what it refers to.
    loop {
        let role_of: HashMap<usize, usize> = roles
            .iter()
            .enumerate()
            .flat_map(|(role, role_units)| role_units.iter().map(move |id| (*id, role)))
            .collect();
        let mut places: BTreeMap<_, Vec<Vec<usize>>> = BTreeMap::new();
        for (at, system) in systems.iter().enumerate() {
            for unit in system.values().filter(|id| !role_of.contains_key(id)).map(|id| &units[*id]) {
                let targets: BTreeSet<usize> =
                    unit.targets().iter().filter_map(|target| role_of.get(target).copied()).collect();
                let place = (&unit.block.ty, targets, unit.block.body.keys().collect::<Vec<_>>());
                places.entry(place).or_insert_with(|| vec![Vec::new(); systems.len()])[at].push(unit.id);
            }
        }
        let before = roles.len();
        for ((_, targets, _), found) in places {
            let count = found[0].len();
            if found.iter().all(|role_units| role_units.len() == count) && (count == 1 || !targets.is_empty()) {
                let matched =
                    (0..count).map(|at| found.iter().map(|role_units| role_units[at]).collect::<Vec<usize>>());
                roles.extend(matched.filter(|role_units| pins_agree(role_units)));
            }
        }
        if roles.len() == before {
            roles.sort();
            return roles;
        }
    }
}
