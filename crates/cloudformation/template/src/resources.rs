//! A template's resources, and which wait for which.

use std::collections::{BTreeSet, HashMap};

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use crate::conditions::{Conditions, Scenario, Unassigned};
use crate::values::{Guard, Leaf, leaves, named, visit_mentions};
use crate::{Document, Entry, Error, Item};

/// Ten times what CloudFormation takes.
const MAX_RESOURCES: usize = 5000;

/// A document's resources, with the dependency graph between them.
pub struct Template<'t> {
    pub document: &'t Document,
    pub resources: Vec<Resource<'t>>,
    places: HashMap<&'t str, usize>,
    pub(crate) conditions: Conditions<'t>,
}

/// One entry of a template's `Resources`.
pub struct Resource<'t> {
    pub name: &'t str,
    pub ty: &'t str,
    pub entry: &'t Entry,
    /// Empty unless it has a condition.
    pub(crate) exists: Guard<'t>,
    /// What it refers to or depends on.
    pub(crate) needs: Vec<(usize, Guard<'t>)>,
}

impl<'t> Resource<'t> {
    /// A top-level key of the resource, such as `DependsOn` or `Metadata`.
    pub fn attribute(&self, name: &str) -> Option<&'t Item> {
        self.entry.value.get(name)
    }

    /// Whether it has a `Condition`, and so may not exist.
    pub fn is_conditional(&self) -> bool {
        !self.exists.is_empty()
    }

    /// Whether its `DeletionPolicy` keeps it when it leaves the stack.
    pub fn is_retained(&self) -> bool {
        self.attribute("DeletionPolicy").and_then(Item::text) == Some("Retain")
    }
}

impl<'t> Template<'t> {
    /// Finds the resources and what each depends on. Fails if there are too many.
    pub fn of(document: &'t Document) -> Result<Self, Error> {
        document.root().get("Resources").ok_or(Error::NoTemplate)?;
        let typed = |entry: &'t Entry| Some((entry, entry.value.get("Type")?.text()?));
        let entries: Vec<(&Entry, &str)> = document.section("Resources").iter().filter_map(typed).collect();
        if entries.len() > MAX_RESOURCES {
            return Err(Error::TooManyResources(MAX_RESOURCES));
        }
        let places: HashMap<&str, usize> =
            entries.iter().enumerate().map(|(at, (entry, _))| (entry.key.as_str(), at)).collect();
        let resource = |(entry, ty): (&'t Entry, &'t str)| {
            let named = entry.value.get("DependsOn").map_or(&[][..], Item::as_list).iter().filter_map(Item::text);
            let mut needs: BTreeSet<(usize, Guard)> =
                named.filter_map(|name| Some((*places.get(name)?, Guard::new()))).collect();
            visit_mentions(&Leaf { item: &entry.value, guard: Guard::new() }, &mut |name, guard| {
                needs.extend(places.get(name).map(|at| (*at, guard.clone())));
            });
            let exists =
                entry.value.get("Condition").and_then(Item::text).map(|name| (name, true)).into_iter().collect();
            Resource { name: &entry.key, ty, entry, exists, needs: needs.into_iter().collect() }
        };
        Ok(Self {
            document,
            resources: entries.into_iter().map(resource).collect(),
            places,
            conditions: Conditions::of(document),
        })
    }

    /// Looks a resource up by its logical id.
    pub fn resource(&self, name: &str) -> Option<&Resource<'t>> {
        self.places.get(name).map(|at| &self.resources[*at])
    }

    /// The resources in dependency order.
    pub fn in_order(&self) -> Vec<&Resource<'t>> {
        self.order().into_iter().map(|at| &self.resources[at]).collect()
    }

    pub(crate) fn order(&self) -> Vec<usize> {
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: Vec<NodeIndex> = self.resources.iter().map(|_| graph.add_node(())).collect();
        for (node, resource) in nodes.iter().zip(&self.resources) {
            graph.extend_with_edges(resource.needs.iter().map(|(other, _)| (*node, nodes[*other])));
        }
        let (mut walk, mut order) = (DfsPostOrder::empty(&graph), Vec::new());
        for node in nodes {
            walk.move_to(node);
            order.extend(std::iter::from_fn(|| walk.next(&graph)).map(NodeIndex::index));
        }
        order
    }

    /// These, and all that may need one of them, directly or not; each after what it needs.
    pub fn with_dependants(&self, names: &[&str]) -> Vec<&Resource<'t>> {
        let mut taken = vec![false; self.resources.len()];
        let mut order = self.order();
        order.retain(|at| {
            let resource = &self.resources[*at];
            taken[*at] = names.contains(&resource.name) || resource.needs.iter().any(|(other, _)| taken[*other]);
            taken[*at]
        });
        order.into_iter().map(|at| &self.resources[at]).collect()
    }

    pub(crate) fn default_of(&self, parameter: &str) -> Option<String> {
        self.document.declared("Parameters", parameter)?.get("Default")?.scalar()
    }

    pub(crate) fn place(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// The values at a route such as `Subnets > VpcId`: dotted paths into the properties, each of which but the last
    /// leads to another resource. `*` is the whole of a resource.
    pub(crate) fn follow(&self, from: usize, route: &str) -> Vec<Leaf<'t>> {
        let (path, onward) = route.split_once(" > ").map_or((route, None), |(path, onward)| (path, Some(onward)));
        let path: Vec<&str> =
            if path == "*" { Vec::new() } else { ["Properties"].into_iter().chain(path.split('.')).collect() };
        let found = leaves(&Leaf { item: &self.resources[from].entry.value, guard: Guard::new() }, &path);
        let Some(onward) = onward else { return found };
        let next: BTreeSet<(usize, Guard)> =
            found.into_iter().filter_map(|leaf| Some((self.place(named(leaf.item)?)?, leaf.guard))).collect();
        let beyond = |(at, guard): (usize, Guard<'t>)| {
            self.follow(at, onward)
                .into_iter()
                .map(move |leaf| Leaf { guard: [&guard[..], &leaf.guard].concat(), ..leaf })
        };
        next.into_iter().flat_map(beyond).collect()
    }

    /// Which resources it waits for, directly or not, over the edges that `counts` accepts and those in `extra`.
    pub(crate) fn reached(
        &self,
        from: usize,
        extra: &[Vec<usize>],
        mut counts: impl FnMut(&[(&str, bool)]) -> bool,
    ) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.resources.len()], vec![from]);
        while let Some(at) = pending.pop() {
            let needed = self.resources[at].needs.iter().filter(|(_, guard)| counts(guard)).map(|(other, _)| other);
            pending.extend(
                needed
                    .chain(extra.get(at).into_iter().flatten())
                    .filter(|other| !std::mem::replace(&mut reached[**other], true)),
            );
        }
        reached
    }

    pub(crate) fn waits_for_any(
        &self,
        from: usize,
        targets: &[usize],
        scenario: &Scenario,
    ) -> Result<bool, Unassigned> {
        let hits = |reached: Vec<bool>| targets.iter().any(|target| reached[*target]);
        let mut open = None;
        let is_certain = hits(self.reached(from, &[], |guard| {
            scenario.meets(guard).map_err(|unknown| open = open.take().or(Some(unknown))).unwrap_or(false)
        }));
        match open {
            Some(unknown)
                if !is_certain && hits(self.reached(from, &[], |guard| scenario.meets(guard).unwrap_or(true))) =>
            {
                Err(unknown)
            }
            _ => Ok(is_certain),
        }
    }
}
