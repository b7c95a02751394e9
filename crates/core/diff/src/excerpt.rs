//! The parts in which two long values differ. It sees only values whose secrets are already hidden.

use std::collections::HashSet;

use serde_json::Value as Json;
use similar::{Algorithm, ChangeTag, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

const CONTEXT_LINES: usize = 2;
const CONTEXT_CHARACTERS: usize = 30;
/// Shorter text is quoted on one line, even if it has several.
const MIN_LINES: usize = 3;
/// A wider object or list gets a line for each member.
const MAX_WIDTH: usize = 100;
/// A wider line loses what both sides share of it. Most ids and URLs are narrower, and so stay whole.
const MAX_LINE_WIDTH: usize = 160;
const OMISSION: &str = "...";

/// Whether a value is too long to quote on the line of its path.
pub(crate) fn is_long(value: &Json) -> bool {
    match value {
        Json::String(text) => {
            text.lines().count() >= MIN_LINES || is_wide(text) || document(text).is_some_and(|json| is_long(&json))
        }
        _ => value.to_string().len() > MAX_WIDTH,
    }
}

/// The lines that differ, each after its sign, with a few unchanged lines around them.
pub(crate) fn differing_lines(old: Option<&Json>, new: Option<&Json>) -> Vec<String> {
    let mut texts = [old, new].map(|value| value.map(laid_out));
    if texts[0] == texts[1] {
        // They differ only in spelling, which the layout has removed.
        texts =
            [old, new].map(|value| value.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
    }
    let [old, new] = texts.each_ref().map(|text| text.iter().flat_map(|text| text.split('\n')).collect::<Vec<_>>());
    let hunks = group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES);
    let hunk = |operations: &Vec<DiffOp>| {
        operations.iter().flat_map(|operation| signed_lines(operation, &old, &new)).collect::<Vec<_>>()
    };
    hunks.iter().map(hunk).collect::<Vec<_>>().join(&OMISSION.to_owned())
}

/// The distinct lines of a value, by which to tell how alike two values are.
pub(crate) fn distinct_lines(value: &Json) -> HashSet<String> {
    laid_out(value).lines().map(str::to_owned).collect()
}

/// JSON gets a line for each member, also where a secret in it has kept it a string.
fn laid_out(value: &Json) -> String {
    match value {
        Json::String(text) => document(text).map_or_else(|| text.clone(), |json| format!("{json:#}")),
        _ => format!("{value:#}"),
    }
}

fn document(text: &str) -> Option<Json> {
    text.trim_start().starts_with(['{', '[']).then(|| serde_json::from_str(text).ok())?
}

fn is_wide(line: &str) -> bool {
    line.chars().nth(MAX_LINE_WIDTH).is_some()
}

fn signed_lines(operation: &DiffOp, old: &[&str], new: &[&str]) -> Vec<String> {
    let (tag, old_range, new_range) = operation.as_tag_tuple();
    let [mut old, mut new] =
        [&old[old_range], &new[new_range]].map(|lines| lines.iter().map(ToString::to_string).collect::<Vec<_>>());
    if tag == DiffTag::Equal {
        let context = |line: &String| if is_wide(line) { shortened(line, true, true) } else { line.clone() };
        return old.iter().map(|line| format!("{} {}", ChangeTag::Equal, context(line))).collect();
    }
    for (removed, added) in old.iter_mut().zip(&mut new).filter(|(removed, added)| is_wide(removed) || is_wide(added)) {
        [*removed, *added] = differing_words(removed, added);
    }
    let removed = old.iter().map(|line| format!("{} {line}", ChangeTag::Delete));
    removed.chain(new.iter().map(|line| format!("{} {line}", ChangeTag::Insert))).collect()
}

/// Both lines, without the long stretches that they share.
fn differing_words(old: &str, new: &str) -> [String; 2] {
    let [old, new] = [old, new].map(|line| line.split_inclusive(|c: char| !c.is_alphanumeric()).collect::<Vec<_>>());
    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    let mut shown = [String::new(), String::new()];
    for (at, operation) in operations.iter().enumerate() {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        for (line, words) in shown.iter_mut().zip([old[old_range].concat(), new[new_range].concat()]) {
            *line += &if tag == DiffTag::Equal { shortened(&words, at > 0, at + 1 < operations.len()) } else { words };
        }
    }
    shown
}

/// Cuts unchanged text down to the ends that are asked for, unless that would save little.
fn shortened(text: &str, keeps_start: bool, keeps_end: bool) -> String {
    let [start, end] = [keeps_start, keeps_end].map(|keeps| if keeps { CONTEXT_CHARACTERS } else { 0 });
    let length = text.chars().count();
    if length <= start + end + CONTEXT_CHARACTERS {
        return text.to_owned();
    }
    text.chars().take(start).chain(OMISSION.chars()).chain(text.chars().skip(length - end)).collect()
}
