//! What a template cannot say of a resource stands above it, where whoever edits it will look.

use std::collections::{BTreeSet, HashMap, HashSet};

use unclick_model::linked::Linked;
use unclick_model::{Finding, Key, Kind};

const WIDTH: usize = 110;

/// For each of `linked.resources`, its sentences.
pub(crate) fn remarks(linked: &Linked, findings: &[Finding]) -> Vec<BTreeSet<String>> {
    let keys = linked
        .resources
        .iter()
        .enumerate()
        .flat_map(|(at, resource)| resource.parts.iter().chain([&resource.key]).map(move |key| (key, at)));
    let places: HashMap<&Key, usize> = keys.collect();
    let wholes: HashSet<&Key> = linked.resources.iter().map(|resource| &resource.key).collect();
    let mut remarks = vec![BTreeSet::new(); linked.resources.len()];
    for finding in findings.iter().filter(|finding| finding.kind == Kind::Inexpressible) {
        let Some(key) = finding.key() else { continue };
        let (at, text) = match (places.get(&key), finding.parent.as_ref().and_then(|parent| places.get(parent))) {
            (Some(at), _) if wholes.contains(&key) => (at, sentence(&finding.reason)),
            (Some(at), _) => (at, format!("Of its {}: {}.", key.ty, finding.reason)),
            (None, Some(at)) => (at, format!("Its {} is not written: {}.", key.ty, finding.reason)),
            (None, None) => continue,
        };
        remarks[*at].insert(text);
    }
    remarks
}

pub(crate) fn sentence(reason: &str) -> String {
    let mut letters = reason.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// A user's text in it can neither end the comment nor be lost to `GetTemplate`.
pub(crate) fn as_lines(remark: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in remark.split_whitespace() {
        let word: String = word
            .chars()
            .flat_map(|c| if c.is_ascii_graphic() { vec![c] } else { c.escape_unicode().collect() })
            .collect();
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line = word,
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", &word]),
            _ => lines.push(word),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_character_ends_a_comment() {
        assert_eq!(as_lines("a\r\nb\u{2028}c\u{0}d é"), ["a b c\\u{0}d \\u{e9}"]);
        assert_eq!(as_lines(&"word ".repeat(30)).len(), 2);
    }
}
