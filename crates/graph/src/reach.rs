//! Walks from the seeds of a selection to all that they are made of, need, and lead to.

use std::collections::{BTreeSet, HashMap, VecDeque};

use unclick_model::rules::Rules;
use unclick_model::selection::{Bond, Tagging};
use unclick_model::{Expr, Key, Snapshot};

use crate::Error;
use crate::node::{Graph, Node};
use crate::select::SelectError;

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

#[derive(Debug, Default)]
pub struct Reached {
    pub resources: HashMap<Key, Reach>,
    pub unmatched: Vec<String>,
}

pub fn reach(snapshot: &Snapshot, seeds: &[String], rules: &Rules) -> Result<Reached, SelectError> {
    let web = Web::of(snapshot, rules)?;
    let (mut starts, mut unmatched) = (Vec::new(), Vec::new());
    for seed in seeds {
        match find(&web.graph, seed).as_slice() {
            [] => unmatched.push(seed.clone()),
            // A load balancer and its security group often share a name, and then it means both.
            found if web.connects(found) => starts.extend(found.iter().map(|at| (*at, Reach::Seed))),
            several => {
                let candidates = several.iter().map(|at| describe(&web.graph, &web.graph.nodes[*at])).collect();
                return Err(SelectError::Ambiguous { seed: seed.clone(), candidates });
            }
        }
    }
    Ok(Reached { unmatched, ..web.by_key(&web.walk(starts, |_| true)) })
}

/// That a walk came to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Taken {
    pub(crate) reach: Reach,
    /// The one that brought it. None where the walk began.
    pub with: Option<usize>,
}

/// A linked graph, with its edges in both directions.
pub(crate) struct Web<'a> {
    pub graph: Graph<'a>,
    targets: Vec<BTreeSet<usize>>,
    users: Vec<Vec<usize>>,
    children: Vec<Vec<usize>>,
}

impl<'a> Web<'a> {
    pub fn of(snapshot: &Snapshot, rules: &'a Rules) -> Result<Self, Error> {
        let mut graph = Graph::load(snapshot, rules)?;
        // Code does not refer to an unproven resource, but needs it all the same.
        graph.nodes.iter_mut().for_each(|node| node.unproven = None);
        crate::link::link(&mut graph)?;
        crate::waits::add_waits(&mut graph);
        let nodes = &graph.nodes;
        let targets: Vec<BTreeSet<usize>> = nodes.iter().map(Node::targets).collect();
        let (mut users, mut children) = (vec![Vec::new(); nodes.len()], vec![Vec::new(); nodes.len()]);
        for (at, node) in nodes.iter().enumerate() {
            targets[at].iter().for_each(|target| users[*target].push(at));
            node.parent.iter().for_each(|parent| children[*parent].push(at));
        }
        Ok(Self { graph, targets, users, children })
    }

    /// For each node, whether and how it is reached. The nearest to a start come first, so `Taken::with` leads back to one.
    pub fn walk(&self, starts: Vec<(usize, Reach)>, is_open: impl Fn(usize) -> bool) -> Vec<Option<Taken>> {
        let mut best: Vec<Option<Taken>> = vec![None; self.graph.nodes.len()];
        let mut pending: VecDeque<_> =
            starts.into_iter().map(|(at, reach)| (at, Taken { reach, with: None })).collect();
        while let Some((at, Taken { reach, with })) = pending.pop_front() {
            if best[at].is_none_or(|known| known.reach < reach) && is_open(at) {
                best[at] = Some(Taken { reach, with: best[at].map_or(with, |known| known.with) });
                let next = self.brought_by(at, reach).into_iter();
                pending.extend(next.map(|(other, reach)| (other, Taken { reach, with: Some(at) })));
            }
        }
        best
    }

    pub fn by_key(&self, walk: &[Option<Taken>]) -> Reached {
        let resources = self.graph.nodes.iter().zip(walk).filter(|(node, _)| !node.is_lookup);
        let resources = resources.filter_map(|(node, taken)| Some((node.key.clone(), taken.as_ref()?.reach)));
        Reached { resources: resources.collect(), unmatched: Vec::new() }
    }

    /// Whether references among these alone make one piece of them. A narrow scan has read nothing else yet.
    fn connects(&self, some: &[usize]) -> bool {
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

        let follows = |child: &&usize| reach.brings_child(nodes[**child].rules.ties.bond);
        next.extend(self.children[at].iter().filter(follows).map(|child| (*child, reach)));
        for (types, reach) in reach.brings_users(&node.rules.ties.brings) {
            let users = self.users[at].iter().filter(|user| types.contains(&nodes[**user].key.ty));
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
    pub fn brings_users(self, brings: &unclick_model::selection::Brings) -> impl Iterator<Item = (&[String], Self)> {
        let all = [
            (Self::Needed, &brings.needs, Self::Needed),
            (Self::Downstream, &brings.behind, Self::Downstream),
            (Self::Seed, &brings.holds, Self::Downstream),
        ];
        all.into_iter().filter(move |(least, ..)| self >= *least).map(|(_, types, reach)| (types.as_slice(), reach))
    }
}

/// The resources that the cloud gave this identifier, or else those that a person gave this name.
fn find(graph: &Graph, seed: &str) -> Vec<usize> {
    let matching = |is_it: &dyn Fn(&Node) -> bool| -> Vec<usize> {
        let is_candidate = |at: usize| {
            let node = &graph.nodes[at];
            !node.is_lookup && node.rules.ties.bond != Bond::Setting && is_it(node)
        };
        // A zone's record at its apex has the zone's name, and comes with it.
        let is_topmost = |at: &usize| !graph.nodes[*at].parent.is_some_and(is_candidate);
        (0..graph.nodes.len()).filter(|at| is_candidate(*at)).filter(is_topmost).collect()
    };
    let identified = matching(&|node| identifiers(graph, node).any(|(_, value)| value == seed));
    if identified.is_empty() {
        matching(&|node| node.key.id == seed || names(graph.rules, node).any(|name| name == seed))
    } else {
        identified
    }
}

/// The attributes that the cloud assigned to the resource itself, with their values.
pub(crate) fn identifiers<'n>(graph: &Graph, node: &'n Node) -> impl Iterator<Item = (&'n str, &'n String)> {
    let is_assigned = |id: &&String| graph.assigned.find(id).is_some_and(|found| found.len() == id.len());
    let id = node.attributes.get("id").filter(is_assigned).map(|_| "id");
    let names = id.into_iter().chain(["arn"]).chain(node.rules.identifiers.iter().map(String::as_str));
    names.filter_map(|name| Some((name, node.attributes.get(name)?)))
}

/// A name tag counts only where a listing shows it, since a narrow scan could not find it otherwise.
pub(crate) fn names<'n>(rules: &'n Rules, node: &'n Node) -> impl Iterator<Item = &'n str> {
    let is_listed = node.rules.ties.tagging == Tagging::Listed;
    let tags = rules.selection.tags.iter().filter(move |_| is_listed).filter_map(|name| node.body.get(name));
    let tag = tags.filter_map(|tags| tags.at(&rules.selection.name_tag));
    rules.selection.names.iter().filter_map(|name| node.body.get(name)).chain(tag).filter_map(Expr::as_text)
}

fn describe(graph: &Graph, node: &Node) -> String {
    let handle = identifiers(graph, node).next().map_or(&node.key.id, |(_, value)| value);
    format!("{} {handle}", node.key.ty)
}
