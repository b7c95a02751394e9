//! Guesses from the listings alone which items a text may refer to. It errs on the side of too many.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError};

use crate::Item;

pub(super) struct Mentions {
    finder: AhoCorasick,
    /// For each of the finder's patterns, the items that go by it.
    holders: Vec<Vec<usize>>,
}

impl Mentions {
    pub fn new<S>(items: &[Item<S>]) -> Result<Self, BuildError> {
        let mut by_handle: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (at, item) in items.iter().enumerate() {
            for handle in item.handles().into_iter().filter(|handle| !handle.is_empty()) {
                by_handle.entry(handle.to_ascii_lowercase()).or_default().push(at);
            }
        }
        let finder = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .dense_depth(1)
            .ascii_case_insensitive(true)
            .build(by_handle.keys())?;
        Ok(Self { finder, holders: by_handle.into_values().collect() })
    }

    pub fn in_text<'t>(&'t self, text: &'t str) -> impl Iterator<Item = usize> + 't {
        // Two words run together where there is a letter or a digit on both sides.
        let is_seam = move |at: usize| {
            at > 0 && text.as_bytes().get(at - 1..=at).is_some_and(|pair| pair.iter().all(u8::is_ascii_alphanumeric))
        };
        let found = self.finder.find_overlapping_iter(text);
        let whole = found.filter(move |found| !is_seam(found.start()) && !is_seam(found.end()));
        whole.flat_map(|found| self.holders[found.pattern()].iter().copied())
    }
}
