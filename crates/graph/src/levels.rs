//! Depths in a graph that is given as each node's targets.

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
