//! Cycles, depths and reversed edges of a graph that is given as each node's targets.

use std::collections::HashSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// The strongly connected components, each after all that it refers to.
pub(crate) fn components(targets: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut graph: DiGraph<(), ()> = DiGraph::with_capacity(targets.len(), 0);
    for _ in targets {
        graph.add_node(());
    }
    let edges = targets
        .iter()
        .enumerate()
        .flat_map(|(from, targets)| targets.iter().map(move |to| (NodeIndex::new(from), NodeIndex::new(*to))));
    graph.extend_with_edges(edges);
    kosaraju_scc(&graph).into_iter().map(|members| members.into_iter().map(NodeIndex::index).collect()).collect()
}

/// For each node of a graph without cycles, the length of the longest chain of references that starts there.
pub(crate) fn levels(targets: &[Vec<usize>]) -> Vec<usize> {
    let mut levels = vec![0; targets.len()];
    for at in components(targets).into_iter().flatten() {
        levels[at] = targets[at].iter().map(|target| levels[*target] + 1).max().unwrap_or(0);
    }
    levels
}

/// For each node, those that have it as a target.
pub(crate) fn users(targets: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut users = vec![Vec::new(); targets.len()];
    for (from, targets) in targets.iter().enumerate() {
        targets.iter().for_each(|to| users[*to].push(from));
    }
    users
}

/// `block_of`, after each group has become the block of its first member.
pub(crate) fn merged(mut block_of: Vec<usize>, groups: &[Vec<usize>]) -> Vec<usize> {
    groups.iter().for_each(|members| members.iter().for_each(|id| block_of[*id] = members[0]));
    block_of
}

/// The graph between blocks, where `block_of` says which units have become one.
pub(crate) fn block_graph(targets: &[Vec<usize>], block_of: &[usize]) -> Vec<Vec<usize>> {
    let mut merged = vec![Vec::new(); targets.len()];
    for (from, targets) in targets.iter().enumerate() {
        merged[block_of[from]].extend(targets.iter().map(|to| block_of[*to]));
    }
    merged
}

/// The blocks that are part of a cycle.
pub(crate) fn cyclic(graph: &[Vec<usize>]) -> HashSet<usize> {
    let is_cycle = |members: &Vec<usize>| members.len() > 1 || graph[members[0]].contains(&members[0]);
    components(graph).into_iter().filter(is_cycle).flatten().collect()
}
