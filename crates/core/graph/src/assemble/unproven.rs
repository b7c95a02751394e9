//! An unproven resource is set aside, so the rest of the code reaches it through a data source or a variable.

use std::collections::HashMap;

use unclick_model::{Expr, Key, Root};

use crate::Options;
use crate::assemble::separate::unique_lookups;
use crate::load::node::{Graph, Node, target_attribute};
use crate::load::words::Namespace;
use crate::variables::declare::Variables;

/// Replaces references to unproven resources. The data sources for that join the graph as its last nodes.
pub(crate) fn refer_to_unproven(graph: &mut Graph, variables: &mut Variables, options: &Options) {
    if graph.nodes.iter().all(|node| node.unproven.is_none()) {
        return;
    }
    let (count, arguments) = (graph.nodes.len(), unique_lookups(&Vec::from_iter(&graph.nodes)));
    let in_host = options.host.iter().flat_map(|host| &host.data).map(|(ty, label)| format!("{ty}.{label}"));
    let mut labels = Namespace::of(graph.nodes.iter().filter(|node| node.is_lookup).map(Node::address).chain(in_host));
    let (mut lookups, mut places) = (Vec::new(), HashMap::new());
    for user in 0..count {
        let (mut body, mut used) = (std::mem::take(&mut graph.nodes[user].body), Vec::new());
        let mut reach = |expr: &Expr| {
            let (at, attribute) = target_attribute(expr)?;
            let node = &graph.nodes[at];
            node.unproven.as_ref()?;
            used.push(at);
            if options.standalone {
                return Some(Expr::text(node.attribute(&attribute)));
            }
            if let Some(body) = arguments[at].clone().filter(|_| node.lookup_gives(&attribute)) {
                let place = *places.entry(at).or_insert_with(|| {
                    let label = labels.claim(&node.address())[node.key.ty.len() + 1..].to_owned();
                    let key = Key { id: label.clone(), ..node.key.clone() };
                    lookups.push(Node { is_lookup: true, label, body, ..Node::new(key, node.rules, graph.rules) });
                    count + lookups.len() - 1
                });
                return Some(Root::Node(place).attribute(&attribute));
            }
            let what = format!("{}, which is unproven and set aside", node.address());
            Some(variables.carrying(at, node, attribute, &what))
        };
        body.values_mut().for_each(|expr| expr.replace(&mut reach));
        let is_proven = graph.nodes[user].unproven.is_none();
        used.into_iter().for_each(|at| graph.nodes[at].is_prerequisite |= is_proven);
        graph.nodes[user].body = body;
    }
    graph.nodes.append(&mut lookups);
}
