//! Moves the parts that a format has no resource for into their owners, as a bucket's versioning into the bucket.

use unclick_model::{Expr, Finding, Key, Kind};

use crate::link::cycles::remove_edges;
use crate::load::node::{Graph, target};

/// Returns, for each node, the keys of the parts that it took in. Those stay behind as empty lookups.
pub(crate) fn absorb(graph: &mut Graph, is_part: impl Fn(&Key) -> bool) -> Vec<Vec<Key>> {
    let count = graph.nodes.len();
    let parts: Vec<usize> =
        (0..count).filter(|at| !graph.nodes[*at].is_lookup && is_part(&graph.nodes[*at].key)).collect();
    let mut owners: Vec<Option<usize>> = (0..count).map(Some).collect();
    let mut taken = vec![Vec::new(); count];
    for at in parts {
        owners[at] = graph.nodes[at].parent.filter(|parent| !is_part(&graph.nodes[*parent].key));
        let part = &mut graph.nodes[at];
        part.is_lookup = true;
        let (key, body, waits) = (part.key.clone(), std::mem::take(&mut part.body), std::mem::take(&mut part.waits));
        let Some(owner) = owners[at] else {
            let reason = "it can be written only within the resource that it belongs to, which is not imported";
            graph.findings.push(Finding::new(Kind::Inexpressible, reason).about(&key));
            continue;
        };
        let node = &mut graph.nodes[owner];
        body.into_iter().for_each(|(name, expr)| node.body.entry(name).or_default().absorb(expr));
        node.waits.extend(waits);
        taken[owner].push(key);
    }
    for at in 0..count {
        for (_, awaited) in &mut graph.nodes[at].waits {
            *awaited = awaited.iter().filter_map(|other| owners[*other]).filter(|other| *other != at).collect();
        }
        let names_itself = |expr: &Expr| expr.any(&|expr| target(expr) == Some(at));
        if graph.nodes[at].body.values().any(names_itself) {
            remove_edges(graph, at, at);
        }
    }
    taken
}
