//! Finds the resources that `--from` names, and starts the walk there.

use unclick_model::Snapshot;
use unclick_model::rules::Rules;
use unclick_model::selection::Bond;

use crate::load::node::{Graph, Node};
use crate::select::error::SelectError;
use crate::select::reach::{LinkedGraph, Reach, Reached};

/// Finds the resources that the seeds name, and all that they bring with them.
pub fn reach(snapshot: &Snapshot, seeds: &[String], rules: &Rules) -> Result<Reached, SelectError> {
    let linked = LinkedGraph::of(snapshot, rules)?;
    let (mut starts, mut unmatched) = (Vec::new(), Vec::new());
    for seed in seeds {
        match find(&linked.graph, seed).as_slice() {
            [] => unmatched.push(seed.clone()),
            // A load balancer and its security group often share a name, and then it means both.
            found if linked.connects(found) => starts.extend(found.iter().map(|at| (*at, Reach::Seed))),
            several => {
                let candidates = several.iter().map(|at| describe(&linked.graph, &linked.graph.nodes[*at])).collect();
                return Err(SelectError::Ambiguous { seed: seed.clone(), candidates });
            }
        }
    }
    Ok(Reached { unmatched, ..linked.by_key(&linked.walk(starts, |_| true)) })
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
    let identified = matching(&|node| graph.identifiers(node).any(|(_, value)| value == seed));
    if identified.is_empty() {
        matching(&|node| node.key.id == seed || graph.names(node).any(|name| name == seed))
    } else {
        identified
    }
}

fn describe(graph: &Graph, node: &Node) -> String {
    let handle = graph.identifiers(node).next().map_or(&node.key.id, |(_, value)| value);
    format!("{} {handle}", node.key.ty)
}
