//! Gives up the fewest and weakest edges that it can find in linear time, until no cycle is left.

use std::collections::BTreeSet;

use unclick_model::{Expr, Finding, Function, Kind, Value};

use crate::load::node::{Graph, target, target_attribute};
use crate::load::topology::components;

/// How much a rebuild needs an edge, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Argument,
    /// An assigned id within a document, a map or a longer text.
    EmbeddedId,
    Wait,
    /// Likewise a name or a locator, which can be spelt out from its parts; or a mere mention.
    EmbeddedName,
}

type Edge = (usize, usize);

pub(crate) fn break_cycles(graph: &mut Graph) {
    let mut edges: BTreeSet<(Strength, Edge)> = BTreeSet::new();
    for (at, node) in graph.nodes.iter().enumerate() {
        for (name, expr) in &node.body {
            let is_mention = node.rules.mentions.contains(name);
            collect(graph, expr, false, &mut |strength, target| {
                edges.insert((if is_mention { Strength::EmbeddedName } else { strength }, (at, target)));
            });
        }
        edges.extend(node.waits.iter().flat_map(|(_, targets)| targets).map(|target| (Strength::Wait, (at, *target))));
    }
    let mut kept: Vec<Vec<usize>> = vec![Vec::new(); graph.nodes.len()];
    let mut cut: BTreeSet<Edge> = BTreeSet::new();
    for strength in [Strength::Argument, Strength::EmbeddedId, Strength::Wait, Strength::EmbeddedName] {
        let level: Vec<Edge> = edges
            .iter()
            .filter(|(edge_strength, edge)| *edge_strength == strength && !cut.contains(edge))
            .map(|(_, edge)| *edge)
            .collect();
        let mut trial = kept.clone();
        level.iter().for_each(|(from, to)| trial[*from].push(*to));
        // What is kept has no cycle, so its components are single nodes, each after all that it refers to.
        let (rank, component) = (places(&kept), places(&trial));
        for edge @ (from, to) in level {
            if component[from] != component[to] || rank[to] < rank[from] {
                kept[from].push(to);
            } else {
                cut.insert(edge);
            }
        }
    }
    for (from, to) in cut {
        remove_edges(graph, from, to);
    }
}

fn collect(graph: &Graph, expr: &Expr, embedded: bool, found: &mut impl FnMut(Strength, usize)) {
    if let Some((target, attribute)) = target_attribute(expr).filter(|(at, _)| graph.nodes[*at].unproven.is_none()) {
        let is_assigned =
            || graph.nodes[target].attributes.get(&attribute).is_some_and(|value| graph.assigned.is_match(value));
        let strength = match embedded {
            false => Strength::Argument,
            true if is_assigned() => Strength::EmbeddedId,
            true => Strength::EmbeddedName,
        };
        found(strength, target);
    }
    let embedded = embedded || matches!(expr, Expr::Map(_) | Expr::Concat(_) | Expr::Call(Function::JsonEncode, _));
    expr.children().for_each(|child| collect(graph, child, embedded, found));
}

/// For each node, the place of its strongly connected component, those that are referred to first.
fn places(targets: &[Vec<usize>]) -> Vec<usize> {
    let mut places = vec![0; targets.len()];
    for (place, members) in components(targets).into_iter().enumerate() {
        members.into_iter().for_each(|member| places[member] = place);
    }
    places
}

pub(crate) fn remove_edges(graph: &mut Graph, from: usize, to: usize) {
    let (other, values) = (graph.nodes[to].key.clone(), graph.nodes[to].attributes.clone());
    let node = &mut graph.nodes[from];
    let mut spelt_out = false;
    for expr in node.body.values_mut() {
        expr.substitute(|expr| match expr {
            _ if target(expr) == Some(to) => {
                spelt_out = true;
                Some(Expr::text(values.get(&target_attribute(expr)?.1).cloned().unwrap_or_default()))
            }
            Expr::Call(Function::Lower | Function::TrimPrefix | Function::TrimSuffix, arguments) => {
                let is_literal = arguments.iter().all(|argument| argument.as_text().is_some());
                is_literal.then(|| Expr::from(&expr.evaluate(&|_| Value::Unknown)))
            }
            _ => None,
        });
    }
    node.waits.iter_mut().for_each(|(_, targets)| targets.retain(|target| *target != to));
    let other = format!("{} {}", other.ty, other.id);
    let finding = if spelt_out {
        Finding::new(Kind::Literal, format!("a reference to {other} would make a cycle, so it is spelt out"))
    } else {
        Finding::new(Kind::Inexpressible, format!("it should wait for {other}, but that would make a cycle"))
    };
    graph.findings.push(finding.about(&node.key));
}
