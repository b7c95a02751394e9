//! Which resources share a box, and what the box says.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use unclick_model::outline::Outline;

use super::{Tile, counted, edges};

/// How much a diagram shows, from the finest level to the coarsest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    Resources,
    /// Like `Owners`, but a part that waits or is waited for keeps its own box.
    Orderings,
    /// Parts are in their owners' boxes, and resources that play the same role share one.
    Owners,
    Types,
    Topics,
}

impl Detail {
    /// Tells the reader what a box stands for at this level.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Resources => "Each box is a resource.",
            Self::Orderings | Self::Owners => {
                "A box holds a resource with its parts, or several that play the same role."
            }
            Self::Types => "The system is large, so a box holds all resources of one type, with their parts.",
            Self::Topics => "The system is large, so a box holds all resources of one kind.",
        }
    }
}

/// Resources that a box is named after, and their parts.
#[derive(Default)]
struct Group {
    heads: Vec<usize>,
    parts: Vec<usize>,
}

pub(super) fn tiles(outline: &Outline, members: &[usize], detail: Detail) -> Vec<Tile> {
    let groups = with_parts(outline, members, detail);
    let first = |group: &Group| &outline.members[group.heads[0]];
    let groups = match detail {
        Detail::Resources => groups,
        // Once the subnets are one, so are the gateways in them.
        Detail::Orderings | Detail::Owners => merge_equivalent(outline, merge_equivalent(outline, groups)),
        Detail::Types => merge(groups, |_, group| &first(group).key.ty),
        Detail::Topics => merge(groups, |_, group| &first(group).topic),
    };
    groups.into_iter().map(|group| tile(outline, group, detail)).collect()
}

fn with_parts(outline: &Outline, members: &[usize], detail: Detail) -> Vec<Group> {
    let orderings = members.iter().flat_map(|at| outline.members[*at].awaited().flat_map(|(to, _)| [*at, to]));
    let apart: HashSet<usize> = orderings.filter(|_| detail == Detail::Orderings).collect();
    let mut groups: BTreeMap<usize, Group> = BTreeMap::new();
    for at in members {
        let member = &outline.members[*at];
        let can_hold =
            |owner: &usize| outline.members[*owner].system == member.system && outline.members[*owner].owner.is_none();
        match member.owner.filter(can_hold).filter(|_| detail != Detail::Resources && !apart.contains(at)) {
            Some(owner) => groups.entry(owner).or_default().parts.push(*at),
            None => groups.entry(*at).or_default().heads.push(*at),
        }
    }
    let mut groups: Vec<Group> = groups.into_values().collect();
    // Not by id, so that look-alike systems are drawn alike.
    groups.sort_by_key(|group| (&outline.members[group.heads[0]].key.ty, &outline.members[group.heads[0]].name));
    groups
}

/// Those of one type that use the same boxes, and are used by the same.
fn merge_equivalent(outline: &Outline, groups: Vec<Group>) -> Vec<Group> {
    let all = |(place, group): (usize, &Group)| {
        group.heads.iter().chain(&group.parts).map(|at| (*at, place)).collect::<Vec<_>>()
    };
    let place_of: HashMap<usize, usize> = groups.iter().enumerate().flat_map(all).collect();
    let mut neighbours = vec![[BTreeSet::new(), BTreeSet::new()]; groups.len()];
    for (at, from) in &place_of {
        for to in edges(outline, *at).filter_map(|(to, _)| place_of.get(&to)).filter(|to| *to != from) {
            neighbours[*from][0].insert(*to);
            neighbours[*to][1].insert(*from);
        }
    }
    merge(groups, |place, group| (&outline.members[group.heads[0]].key.ty, &neighbours[place]))
}

/// In the order of each one's first.
fn merge<K: Ord>(groups: Vec<Group>, key: impl Fn(usize, &Group) -> K) -> Vec<Group> {
    let (mut places, mut merged) = (BTreeMap::new(), Vec::<Group>::new());
    for (place, group) in groups.into_iter().enumerate() {
        let into = *places.entry(key(place, &group)).or_insert_with(|| {
            merged.push(Group::default());
            merged.len() - 1
        });
        merged[into].heads.extend(group.heads);
        merged[into].parts.extend(group.parts);
    }
    merged
}

fn tile(outline: &Outline, Group { heads, parts }: Group, detail: Detail) -> Tile {
    let first = &outline.members[heads[0]];
    // Every type starts with its provider's name.
    let kind = first.key.ty.split_once('_').map_or(first.key.ty.as_str(), |(_, rest)| rest);
    let names: Vec<&str> = heads.iter().map(|at| outline.members[*at].name.as_str()).collect();
    let (title, caption) = match (detail, names.as_slice()) {
        (Detail::Topics, _) => (first.topic.clone(), counted(heads.len() + parts.len(), "resource")),
        (_, [name]) => (kind.to_owned(), (*name).to_owned()),
        _ => (format!("{} \u{d7} {kind}", names.len()), summarised(&names)),
    };
    Tile {
        title,
        caption,
        topic: first.topic.clone(),
        members: [heads, parts].concat(),
        is_ground: first.is_ground,
        is_guest: false,
    }
}

/// `web-{a, c}` for `web-a` and `web-c`.
fn summarised(names: &[&str]) -> String {
    const MAX_NAMED: usize = 3;
    let starts = names[0].match_indices(['-', '_', '/', '.', ' ']).map(|(at, _)| &names[0][..=at]);
    let start = starts.take_while(|start| names.iter().all(|name| name.starts_with(start))).last().unwrap_or_default();
    let endings: BTreeSet<&str> = names.iter().map(|name| &name[start.len()..]).collect();
    let named = endings.iter().copied().take(MAX_NAMED).chain((endings.len() > MAX_NAMED).then_some("\u{2026}"));
    let listed = named.collect::<Vec<_>>().join(", ");
    if start.is_empty() || endings.len() == 1 { format!("{start}{listed}") } else { format!("{start}{{{listed}}}") }
}
