//! The listing that people read.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use similar::{Algorithm, capture_diff_slices, group_diff_ops};

use crate::redact::HIDDEN;
use crate::report::{Diff, Entry, Gap, Setting};

const CONTEXT_LINES: usize = 2;
/// Shorter text is quoted on one line, even if it has several.
const MIN_LINES: usize = 3;
/// A wider object or list gets a line for each member.
const MAX_WIDTH: usize = 100;
/// A region that one side lacks would otherwise bury the differences.
const MAX_GAPS_PER_REASON: usize = 10;
const MARGIN: &str = "        ";

impl Diff {
    /// Formats the differences as a listing for the terminal.
    pub fn text(&self) -> String {
        let only = |sign, entries: &[Entry]| entries.iter().map(|entry| heading(sign, entry)).collect();
        let changed = self.changed.iter().map(|entry| {
            std::iter::once(heading('~', entry)).chain(entry.settings.iter().flat_map(setting)).collect::<Vec<_>>()
        });
        let sections = [only('+', &self.added), only('-', &self.removed)]
            .into_iter()
            .chain(changed)
            .chain(gaps(&self.not_compared))
            .chain([self.notes.clone(), vec![self.summary()]])
            .filter(|lines| !lines.is_empty());
        let section = |lines: Vec<String>| lines.iter().map(|line| printable(line) + "\n").collect::<String>();
        sections.map(section).collect::<Vec<_>>().join("\n")
    }

    fn summary(&self) -> String {
        let counts =
            format!("{} added, {} removed, {} changed", self.added.len(), self.removed.len(), self.changed.len());
        let found = if self.is_empty() { "No differences" } else { &counts };
        match self.not_compared.len() {
            0 => format!("{found}."),
            count => format!("{found}; {count} not compared."),
        }
    }
}

impl Setting {
    /// Formats the change as indented lines that are safe to print.
    pub fn lines(&self) -> Vec<String> {
        setting(self).iter().map(|line| printable(line)).collect()
    }
}

fn heading(sign: char, entry: &Entry) -> String {
    let name = entry.name.as_ref().filter(|name| **name != entry.id).map(|name| format!(" ({name})"));
    let region = entry.region.as_deref().unwrap_or("global");
    format!("{sign} {} {region} {}{}", entry.ty, entry.id, name.unwrap_or_default())
}

fn setting(Setting { path, old, new, secret }: &Setting) -> Vec<String> {
    let sign = match (old, new) {
        (None, _) => '+',
        (_, None) => '-',
        _ => '~',
    };
    let head = format!("    {sign} {path}:");
    if *secret && old == new {
        return vec![format!("{head} {HIDDEN} changed")];
    }
    let brief = |value: &Json| if *secret && value == HIDDEN { HIDDEN.to_owned() } else { value.to_string() };
    let values = || old.iter().chain(new);
    if !values().any(is_long) {
        return vec![format!("{head} {}", values().map(brief).collect::<Vec<_>>().join(" -> "))];
    }
    let spread = |value: &Json| value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned);
    let [old, new] = [old, new].map(|value| value.as_ref().map(spread));
    std::iter::once(head).chain(line_diff(old.as_deref(), new.as_deref())).collect()
}

fn is_long(value: &Json) -> bool {
    match value {
        Json::String(text) => text.lines().count() >= MIN_LINES,
        _ => value.to_string().len() > MAX_WIDTH,
    }
}

fn line_diff(old: Option<&str>, new: Option<&str>) -> Vec<String> {
    let [old, new] = [old, new].map(|text| text.into_iter().flat_map(|text| text.split('\n')).collect::<Vec<_>>());
    let hunks = group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES);
    let hunks = hunks.iter().map(|hunk| {
        let changes = hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new));
        changes.map(|change| format!("{MARGIN}{} {}", change.tag(), change.value())).collect::<Vec<_>>()
    });
    hunks.collect::<Vec<_>>().join(&format!("{MARGIN}..."))
}

fn gaps(gaps: &[Gap]) -> impl Iterator<Item = Vec<String>> {
    let mut by_reason: BTreeMap<&str, Vec<&Gap>> = BTreeMap::new();
    gaps.iter().for_each(|gap| by_reason.entry(&gap.reason).or_default().push(gap));
    by_reason.into_iter().map(|(reason, gaps)| {
        let line = |gap: &&Gap| {
            let (region, id) = (gap.region.as_deref().unwrap_or("global"), gap.id.as_deref().unwrap_or("(any)"));
            let paths = if gap.paths.is_empty() { String::new() } else { format!(": {}", gap.paths.join(", ")) };
            format!("? {} {region} {id}{paths}", gap.ty)
        };
        let more = gaps.len().saturating_sub(MAX_GAPS_PER_REASON);
        std::iter::once(format!("Not compared, because {reason}"))
            .chain(gaps.iter().take(MAX_GAPS_PER_REASON).map(line))
            .chain((more > 0).then(|| format!("? and {more} more")))
            .collect()
    })
}

/// Spells out what would steer a terminal, start a line of its own, or turn the text around.
fn printable(line: &str) -> String {
    let mut out = String::new();
    for character in line.chars() {
        match character {
            '\t' => out.push(character),
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' => out.extend(character.escape_default()),
            control if control.is_control() => out.extend(control.escape_default()),
            other => out.push(other),
        }
    }
    out
}
