//! Walks up from a resource to its parents.

use unclick_model::selection::Bond;

use crate::load::node::Node;

/// Guards against a snapshot whose parents form a ring.
const MAX_GENERATIONS: usize = 8;

/// `start`, its parent, that one's, and so on.
pub(crate) fn lineage<T>(start: T, parent: impl FnMut(&T) -> Option<T>) -> impl Iterator<Item = T> {
    std::iter::successors(Some(start), parent).take(MAX_GENERATIONS)
}

/// The node, and then each that it is a part or companion of.
pub(crate) fn owners(nodes: &[Node], at: usize) -> impl Iterator<Item = usize> {
    lineage(at, |at| nodes[*at].parent.filter(|_| nodes[*at].rules.ties.bond != Bond::None))
}

/// The resource that a part or companion belongs to in the end; otherwise the node itself.
pub(crate) fn owner(nodes: &[Node], at: usize) -> usize {
    owners(nodes, at).last().unwrap_or(at)
}
