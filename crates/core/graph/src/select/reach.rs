//! Walks from the seeds of a selection to all that they are made of, need, and lead to.

use std::collections::{BTreeSet, HashMap, VecDeque};

use unclick_model::rules::Rules;
use unclick_model::selection::{Bond, Brings};
use unclick_model::{Key, Snapshot};

use crate::Error;
use crate::link::profiles::by_handle;
use crate::load::node::{Graph, Node};
use crate::load::topology::users;

/// Why a resource is reached. Each brings more with it than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// As a parent or a precondition, which others may share: a service's cluster, and its load balancer.
    Needed,
    /// By references from a seed.
    Downstream,
    /// As a seed, or a child of one.
    Seed,
}

/// The resources that a walk from the seeds reached, and why.
#[derive(Debug, Default)]
pub struct Reached {
    pub resources: HashMap<Key, Reach>,
    pub(crate) unmatched: Vec<String>,
}

/// How a walk came to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReachedBy {
    pub(crate) reach: Reach,
    /// The one that brought it. None where the walk began.
    pub with: Option<usize>,
}

/// A linked graph, with its edges in both directions.
pub(crate) struct LinkedGraph<'a> {
    pub graph: Graph<'a>,
    targets: Vec<Vec<usize>>,
    users: Vec<Vec<usize>>,
    children: Vec<Vec<usize>>,
    handles: HashMap<Key, usize>,
}

impl<'a> LinkedGraph<'a> {
    /// Loads and links a snapshot, and indexes its edges both ways.
    pub fn of(snapshot: &Snapshot, rules: &'a Rules) -> Result<Self, Error> {
        let mut graph = Graph::load(snapshot, rules)?;
        // Code does not wait for an unproven resource, but needs it all the same.
        graph.nodes.iter_mut().for_each(|node| node.unproven = None);
        crate::link::connect(&mut graph)?;
        let nodes = &graph.nodes;
        let targets: Vec<Vec<usize>> = nodes.iter().map(|node| Vec::from_iter(node.targets())).collect();
        let parents: Vec<Vec<usize>> = nodes.iter().map(|node| Vec::from_iter(node.parent)).collect();
        Ok(Self { users: users(&targets), children: users(&parents), handles: by_handle(nodes), graph, targets })
    }

    /// Whether and how each node is reached. The nearest come first, so `ReachedBy::with` leads back to a start.
    pub fn walk(&self, starts: Vec<(usize, Reach)>, is_open: impl Fn(usize) -> bool) -> Vec<Option<ReachedBy>> {
        let mut best: Vec<Option<ReachedBy>> = vec![None; self.graph.nodes.len()];
        let mut pending: VecDeque<_> =
            starts.into_iter().map(|(at, reach)| (at, ReachedBy { reach, with: None })).collect();
        while let Some((at, ReachedBy { reach, with })) = pending.pop_front() {
            if best[at].is_none_or(|known| known.reach < reach) && is_open(at) {
                best[at] = Some(ReachedBy { reach, with: best[at].map_or(with, |known| known.with) });
                let next = self.brought_by(at, reach).into_iter();
                pending.extend(next.map(|(other, reach)| (other, ReachedBy { reach, with: Some(at) })));
            }
        }
        best
    }

    /// Turns the result of `walk` into resource keys, without the lookups.
    pub fn by_key(&self, walk: &[Option<ReachedBy>]) -> Reached {
        let resources = self.graph.nodes.iter().zip(walk).filter(|(node, _)| !node.is_lookup);
        let resources = resources.filter_map(|(node, taken)| Some((node.key.clone(), taken.as_ref()?.reach)));
        Reached { resources: resources.collect(), unmatched: Vec::new() }
    }

    /// Whether references among these alone make one piece of them. A narrow scan has read nothing else yet.
    pub fn connects(&self, some: &[usize]) -> bool {
        let mut apart: BTreeSet<usize> = some.iter().copied().collect();
        let mut pending = Vec::from_iter(apart.pop_first());
        while let Some(at) = pending.pop() {
            pending.extend(self.targets[at].iter().chain(&self.users[at]).filter(|next| apart.remove(next)));
        }
        apart.is_empty()
    }

    fn brought_by(&self, at: usize, reach: Reach) -> Vec<(usize, Reach)> {
        let (nodes, mut next) = (&self.graph.nodes, Vec::new());
        let node = &nodes[at];
        let onward = reach.min(Reach::Downstream);
        next.extend(node.parent.map(|parent| (parent, Reach::Needed)));
        next.extend(self.targets[at].iter().filter(|to| node.parent != Some(**to)).map(|to| (*to, onward)));

        for (wait, awaited) in &node.waits {
            // A part of what both refer to comes with that. Another's part only happens to mention it.
            let shared = wait.via.last();
            let is_part_of_such = |other: &Node| {
                other.rules.ties.owners().iter().any(|owner| shared.is_some_and(|types| types.contains(owner)))
            };
            next.extend(awaited.iter().filter(|to| !is_part_of_such(&nodes[**to])).map(|to| (*to, Reach::Needed)));
        }

        let behind = node.profile.iter().filter(|_| reach > Reach::Needed).flat_map(|profile| &profile.behind);
        next.extend(behind.filter_map(|handle| Some((*self.handles.get(handle)?, onward))));

        let follows = |child: &&usize| reach.brings_child(nodes[**child].rules.ties.bond);
        next.extend(self.children[at].iter().filter(follows).map(|child| (*child, reach)));
        for (types, reach) in reach.brings_users(&node.rules.ties.brings) {
            let users = self.users[at].iter().filter(|user| types.contains(nodes[**user].entry()));
            next.extend(users.map(|user| (*user, reach)));
        }
        next
    }
}

impl Reach {
    /// Whether a child with this bond comes with a parent that is reached so.
    pub fn brings_child(self, bond: Bond) -> bool {
        match self {
            Self::Seed => true,
            Self::Downstream => bond >= Bond::Companion,
            Self::Needed => bond >= Bond::Part,
        }
    }

    /// The types that come with a resource that they refer to, and how they are then reached.
    pub fn brings_users(self, brings: &Brings) -> impl Iterator<Item = (&[String], Self)> {
        let all = [
            (Self::Needed, &brings.needs, Self::Needed),
            (Self::Downstream, &brings.behind, Self::Downstream),
            (Self::Seed, &brings.holds, Self::Downstream),
        ];
        all.into_iter().filter(move |(least, ..)| self >= *least).map(|(_, types, reach)| (types.as_slice(), reach))
    }
}
