//! Finds the orderings that no reference implies.

use std::collections::{BTreeSet, HashMap};

use unclick_model::rules::Wait;

use crate::load::node::Graph;

pub(crate) fn add_waits(graph: &mut Graph) {
    let nodes = &graph.nodes;
    let targets: Vec<BTreeSet<usize>> = nodes.iter().map(crate::load::node::Node::targets).collect();
    let mut users: HashMap<(usize, &str), Vec<usize>> = HashMap::new();
    let mut by_type: HashMap<&str, Vec<usize>> = HashMap::new();
    for (at, node) in nodes.iter().enumerate().filter(|(_, node)| node.unproven.is_none() && !node.is_lookup) {
        by_type.entry(&node.key.ty).or_default().push(at);
        // A policy that mentions another role is still not that role's policy.
        let is_used = |target: &&usize| {
            node.parent.is_none_or(|parent| parent == **target || nodes[parent].key.ty != nodes[**target].key.ty)
        };
        for target in targets[at].iter().filter(is_used) {
            users.entry((*target, &node.key.ty)).or_default().push(at);
        }
    }
    let step = |from: usize, types: &[String]| -> Vec<usize> {
        let forwards = targets[from].iter().filter(|target| types.contains(&nodes[**target].key.ty));
        let backwards = types.iter().filter_map(|ty| users.get(&(from, ty.strip_prefix('<')?))).flatten();
        forwards.chain(backwards).copied().collect()
    };
    let reached = |at: usize, wait: &Wait| -> Vec<usize> {
        let mut shared = wait
            .via
            .iter()
            .fold(BTreeSet::from([at]), |reached, types| reached.iter().flat_map(|at| step(*at, types)).collect());
        if wait.beyond_parent && shared.len() > 1 {
            shared.retain(|other| nodes[at].parent != Some(*other));
        }
        let found =
            shared.iter().flat_map(|shared| wait.types.iter().filter_map(|ty| users.get(&(*shared, ty.as_str()))));
        found.flatten().copied().collect()
    };
    let nearby = |at: usize, wait: &Wait| -> Vec<usize> {
        let all = wait.types.iter().filter_map(|ty| by_type.get(ty.as_str())).flatten().copied();
        all.filter(|other| nodes[*other].key.region.is_none() || nodes[*other].key.region == nodes[at].key.region)
            .collect()
    };
    let find = |at: usize, wait: &Wait| {
        let found = if wait.via.is_empty() { nearby(at, wait) } else { reached(at, wait) };
        let needed: BTreeSet<usize> =
            found.into_iter().filter(|other| *other != at && !targets[at].contains(other)).collect();
        needed.into_iter().collect::<Vec<usize>>()
    };
    let all: Vec<Vec<(&Wait, Vec<usize>)>> = nodes
        .iter()
        .enumerate()
        .map(|(at, node)| node.waits.iter().map(|(wait, _)| (*wait, find(at, wait))).collect())
        .collect();
    for (node, waits) in graph.nodes.iter_mut().zip(all) {
        node.waits = waits;
    }
}
