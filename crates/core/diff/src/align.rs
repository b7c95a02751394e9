//! Which element of the old collection became which of the new.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value as Json;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::tree::Node;

/// How far ahead the counterpart of a changed element is looked for, which keeps the time linear.
const LOOKAHEAD: usize = 32;
/// How the names of the members that best tell one block from another end.
const NAME_SUFFIXES: [&str; 3] = ["name", "id", "key"];

/// The indexes of the elements that differ between two lists.
#[derive(Default)]
pub(crate) struct Alignment {
    pub pairs: Vec<(usize, usize)>,
    pub removed: Vec<usize>,
    pub added: Vec<usize>,
}

pub(crate) fn lists(old: &[Node], new: &[Node]) -> Alignment {
    // Of several equally good alignments, both directions must take the same.
    if old > new {
        return lists(new, old).reversed();
    }
    let mut alignment = Alignment::default();
    for operation in capture_diff_slices(Algorithm::Myers, old, new) {
        let (tag, was, is) = operation.as_tag_tuple();
        let part = match tag {
            DiffTag::Equal => continue,
            _ if was.len() == is.len() => Alignment { pairs: was.zip(is).collect(), ..Alignment::default() },
            _ if was.len() < is.len() => by_similarity(old, was, new, is),
            _ => by_similarity(new, is, old, was).reversed(),
        };
        alignment.pairs.extend(part.pairs);
        alignment.removed.extend(part.removed);
        alignment.added.extend(part.added);
    }
    alignment
}

impl Alignment {
    fn reversed(self) -> Self {
        let pairs = self.pairs.into_iter().map(|(was, is)| (is, was)).collect();
        Self { pairs, removed: self.added, added: self.removed }
    }
}

/// Pairs each old element with the most similar new one, in order, where a run of elements grew.
fn by_similarity(old: &[Node], was: Range<usize>, new: &[Node], mut is: Range<usize>) -> Alignment {
    let mut alignment = Alignment::default();
    for at in was {
        let scores =
            is.clone().take(LOOKAHEAD).rev().map(|candidate| (candidate, similarity(&old[at], &new[candidate])));
        match scores.filter(|(_, score)| *score > 0).max_by_key(|(_, score)| *score) {
            Some((best, _)) => {
                alignment.added.extend(is.start..best);
                alignment.pairs.push((at, best));
                is.start = best + 1;
            }
            None => alignment.removed.push(at),
        }
    }
    alignment.added.extend(is);
    alignment
}

/// How many members two objects share, or zero if that is under half of them.
fn similarity(one: &Node, other: &Node) -> usize {
    let (Node::Object(one), Node::Object(other)) = (one, other) else { return 0 };
    let shared = one.iter().filter(|(name, member)| other.get(*name) == Some(member)).count();
    if shared * 2 >= one.len().min(other.len()) { shared } else { 0 }
}

/// The elements of `one` that `other` lacks.
pub(crate) fn only_in<'a>(one: &'a [Node], other: &[Node]) -> Vec<&'a Node> {
    let mut counts: HashMap<&Node, usize> = HashMap::new();
    other.iter().for_each(|node| *counts.entry(node).or_default() += 1);
    let mut take = |node: &'a Node| counts.get_mut(node).filter(|count| **count > 0).map(|count| *count -= 1);
    one.iter().filter(|node| take(node).is_none()).collect()
}

/// What picks the changed block out of its set, such as `from_port=443`. None unless the two are clearly one block.
pub(crate) fn selector(was: &Node, is: &Node, old: &[Node], new: &[Node]) -> Option<String> {
    let (Node::Object(members), Node::Object(_)) = (was, is) else { return None };
    if old.len() == 1 && new.len() == 1 {
        return Some("0".into());
    }
    if similarity(was, is) == 0 {
        return None;
    }
    let distinctive = members.iter().filter_map(|(name, member)| {
        let value = match member {
            Node::Text(text) => Json::from(text.as_str()),
            Node::Number(number) => number.to_json().into(),
            _ => return None,
        };
        let is_unique = old.iter().filter(|block| block.member(name) == Some(member)).count() == 1;
        (is_unique && is.member(name) == Some(member)).then_some((name, value))
    });
    let is_naming = |name: &str| NAME_SUFFIXES.iter().any(|ending| name.to_ascii_lowercase().ends_with(ending));
    distinctive.min_by_key(|(name, _)| !is_naming(name)).map(|(name, value)| format!("{name}={value}"))
}
