//! Follows what the scan worked out for single resources: their parents, links and orderings.

use std::collections::{BTreeMap, HashMap};

use unclick_model::{Expr, Key, Root};

use crate::load::node::{Graph, Node};

/// The nodes, by their handles.
pub(crate) fn by_handle(nodes: &[Node]) -> HashMap<Key, usize> {
    let handle = |node: &Node| match node.existing {
        // A name reads better than a variable, which would not order the two either.
        Some(existing) => existing
            .handle
            .clone()
            .filter(|_| existing.is_hosts && (existing.is_deferred || existing.address.calls.is_empty())),
        None => Some(node.profile.as_ref()?.handle.clone()),
    };
    nodes.iter().enumerate().filter_map(|(at, node)| Some((handle(node)?, at))).collect()
}

/// Adds the edges that profiles name, if their targets are in the graph. Nothing waits for what is unproven.
pub(crate) fn follow_profiles(graph: &mut Graph) {
    let places = by_handle(&graph.nodes);
    for at in 0..graph.nodes.len() {
        let Some(profile) = graph.nodes[at].profile.clone() else { continue };
        let nodes = &mut graph.nodes;
        let find = |handle: &Key| places.get(handle).copied().filter(|other| *other != at);
        let mut body = std::mem::take(&mut nodes[at].body);
        for link in &profile.links {
            if let Some(other) = find(&link.to)
                && let Some(attribute) = &nodes[other].rules.name_attribute
                && let Some(expr) = Expr::located_in(&mut body, &link.at)
                && expr.as_text() == Some(nodes[other].attribute(attribute))
            {
                *expr = Root::Node(other).attribute(attribute);
            }
        }
        nodes[at].body = body;
        let mut awaited: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
        for (ordering, handle) in &profile.waits {
            awaited.entry(ordering).or_default().extend(find(handle).filter(|other| nodes[*other].unproven.is_none()));
        }
        let orderings = &graph.rules.orderings;
        nodes[at].waits.extend(awaited.into_iter().filter_map(|(name, others)| Some((orderings.get(name)?, others))));
        nodes[at].parent = profile.within.as_ref().and_then(|handle| places.get(handle).copied());
    }
}
