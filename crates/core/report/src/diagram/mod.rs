//! A system as boxes and arrows, in as much detail as a person can still read.

mod grouping;
mod pieces;
mod reduce;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use unclick_model::outline::Outline;

pub(crate) use grouping::Detail;
pub(crate) use pieces::Piece;

/// With more resources than this, parts go into their owners' boxes, and the ground is drawn apart.
const MAX_SMALL: usize = 12;
const MAX_TILES: usize = 150;
const MAX_TILES_IN_PIECE: usize = 50;
const MAX_ARROWS_IN_PIECE: usize = 70;
const MAX_OTHER_SYSTEMS: usize = 6;

pub(crate) struct Diagram {
    pub system: usize,
    pub detail: Detail,
    pub tiles: Vec<Tile>,
    pub arrows: Vec<Arrow>,
    /// The edges between pieces. Those to the ground would hide all else if they were drawn.
    pub undrawn: Vec<(usize, usize)>,
}

/// A box. It names resources by their places in the outline.
#[derive(Clone)]
pub(crate) struct Tile {
    pub title: String,
    pub caption: String,
    pub topic: String,
    /// The resources that it stands for, and then their parts.
    pub members: Vec<usize>,
    pub is_ground: bool,
    /// Whether they belong elsewhere, and are here only as the end of an arrow.
    pub is_guest: bool,
}

/// From a box to one that it needs.
pub(crate) struct Arrow {
    pub from: usize,
    pub to: usize,
    /// The reasons of the hidden orderings that it stands for. Without any, it stands for references.
    pub because: BTreeSet<String>,
}

impl Diagram {
    /// Draws a system in the most detail that stays within the size limits.
    pub fn readable(outline: &Outline, system: usize, members: &[usize]) -> Self {
        let draw = |detail| {
            let tiles =
                [grouping::tiles(outline, members, detail), other_systems(outline, used_elsewhere(outline, members))];
            Self::joining(outline, system, members, detail, tiles.concat())
        };
        if members.len() <= MAX_SMALL {
            let mut small = draw(Detail::Resources);
            small.tiles.iter_mut().for_each(|tile| tile.is_ground = false);
            return small.reduced();
        }
        let attempts = [Detail::Orderings, Detail::Owners, Detail::Types].into_iter().map(draw);
        let attempts = attempts
            .filter(|diagram| diagram.tiles.len() <= MAX_TILES)
            .map(|diagram| diagram.with_ground_apart().reduced().with_large_pieces_split());
        let is_readable =
            |piece: &Piece| piece.tiles.len() <= MAX_TILES_IN_PIECE && piece.arrows.len() <= MAX_ARROWS_IN_PIECE;
        let mut readable = attempts.filter(|diagram| diagram.pieces().iter().all(is_readable));
        readable.next().unwrap_or_else(|| draw(Detail::Topics).with_ground_apart().reduced())
    }

    /// A box for each resource, also of other systems, and an arrow for each edge.
    pub fn full(outline: &Outline, system: usize, members: &[usize]) -> Self {
        let guests = grouping::tiles(outline, &used_elsewhere(outline, members), Detail::Resources);
        let mut tiles = grouping::tiles(outline, members, Detail::Resources);
        tiles.extend(guests.into_iter().map(|tile| Tile { is_guest: true, ..tile }));
        Self::joining(outline, system, members, Detail::Resources, tiles)
    }

    fn joining(outline: &Outline, system: usize, members: &[usize], detail: Detail, tiles: Vec<Tile>) -> Self {
        let tile_of: HashMap<usize, usize> = tiles
            .iter()
            .enumerate()
            .flat_map(|(place, tile)| tile.members.iter().map(move |at| (*at, place)))
            .collect();
        let mut reasons: BTreeMap<(usize, usize), BTreeSet<String>> = BTreeMap::new();
        for from in members {
            for (to, because) in edges(outline, *from).filter(|(to, _)| tile_of[to] != tile_of[from]) {
                reasons.entry((tile_of[from], tile_of[&to])).or_default().extend(because.map(str::to_owned));
            }
        }
        let arrows = reasons.into_iter().map(|((from, to), because)| Arrow { from, to, because }).collect();
        Self { system, detail, tiles, arrows, undrawn: Vec::new() }
    }

    fn reduced(self) -> Self {
        Self { arrows: reduce::without_shortcuts(self.arrows, self.tiles.len()), ..self }
    }
}

/// What a resource refers to, and what it waits for and why.
pub(crate) fn edges(outline: &Outline, at: usize) -> impl Iterator<Item = (usize, Option<&str>)> {
    let member = &outline.members[at];
    member.uses.iter().map(|to| (*to, None)).chain(member.awaited().map(|(to, because)| (to, Some(because))))
}

/// The resources of other systems that the members of one need.
fn used_elsewhere(outline: &Outline, members: &[usize]) -> Vec<usize> {
    let system = |at: usize| outline.members[at].system;
    let used = members
        .iter()
        .flat_map(|from| edges(outline, *from).map(|(to, _)| to).filter(|to| system(*to) != system(*from)));
    Vec::from_iter(used.collect::<BTreeSet<usize>>())
}

/// A box for each, or one for all if they are many; and the same again for their ground.
fn other_systems(outline: &Outline, used: Vec<usize>) -> Vec<Tile> {
    let systems: BTreeSet<usize> = used.iter().map(|at| outline.members[*at].system).collect();
    let mut groups: BTreeMap<(Option<usize>, bool), Vec<usize>> = BTreeMap::new();
    for at in used {
        let member = &outline.members[at];
        groups
            .entry(((systems.len() <= MAX_OTHER_SYSTEMS).then_some(member.system), member.is_ground))
            .or_default()
            .push(at);
    }
    let tile = |((system, is_ground), members): ((Option<usize>, bool), Vec<usize>)| Tile {
        title: system.map_or("other systems".into(), |system| format!("system {}", outline.systems[system])),
        caption: match members[..] {
            [only] => outline.members[only].name.clone(),
            _ => counted(members.len(), "resource"),
        },
        topic: String::new(),
        members,
        is_ground,
        is_guest: true,
    };
    groups.into_iter().map(tile).collect()
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests;
