//! The listing that people read.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use serde_json::Value as Json;

use crate::excerpt::{differing_lines, distinct_lines, is_long};
use crate::redact::HIDDEN;
use crate::report::{Diff, Entry, Gap, Setting};

/// A smaller member of a set, such as a firewall rule, is easier to recognise whole.
const MIN_PAIRED_LINES: usize = 12;
/// How many added members are tried as the counterpart of a removed one.
const MAX_CANDIDATES: usize = 32;
/// A region that one side lacks would otherwise bury the differences.
const MAX_GAPS_PER_REASON: usize = 10;

impl Diff {
    /// Formats the differences for the terminal: a summary line, and then the details.
    pub fn text(&self) -> String {
        let only = |sign, entries: &[Entry]| entries.iter().map(|entry| heading(sign, entry)).collect();
        let changed = self.changed.iter().map(|entry| {
            let settings = with_members_paired(&entry.settings);
            std::iter::once(heading('~', entry)).chain(settings.iter().flat_map(setting)).collect::<Vec<_>>()
        });
        let sections = [vec![self.summary()], only('+', &self.added), only('-', &self.removed)]
            .into_iter()
            .chain(changed)
            .chain(gaps(&self.not_compared))
            .chain([self.notes.clone()])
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
    /// What `lines` puts before each line of a long value.
    pub const MARGIN: &str = "        ";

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
    let lines = differing_lines(old.as_ref(), new.as_ref());
    std::iter::once(head).chain(lines.iter().map(|line| format!("{}{line}", Setting::MARGIN))).collect()
}

/// Joins each long member that left a set with the most similar one that entered it, so that neither is listed whole.
fn with_members_paired(settings: &[Setting]) -> Vec<Setting> {
    let mut waiting: VecDeque<&Setting> = settings.iter().collect();
    let mut paired = Vec::new();
    while let Some(setting) = waiting.pop_front() {
        let added = counterpart(setting, &waiting).and_then(|at| waiting.remove(at));
        paired.push(match added {
            Some(added) => {
                Setting { new: added.new.clone(), secret: setting.secret || added.secret, ..setting.clone() }
            }
            None => setting.clone(),
        });
    }
    paired
}

/// The place in `later` of the added member that shares the most lines with `removed`, and at least half of them.
fn counterpart(removed: &Setting, later: &VecDeque<&Setting>) -> Option<usize> {
    let old = removed.old.as_ref().filter(|_| removed.new.is_none() && removed.path.ends_with("[]"))?;
    let old_lines = Some(distinct_lines(old)).filter(|lines| lines.len() >= MIN_PAIRED_LINES)?;
    let of_same_set = later.iter().take_while(|setting| setting.path == removed.path).enumerate();
    let added = of_same_set.filter_map(|(at, setting)| Some((at, setting.new.as_ref()?))).take(MAX_CANDIDATES);
    let shared = added.map(|(at, new)| (at, distinct_lines(new).intersection(&old_lines).count()));
    shared.filter(|(_, count)| count * 2 >= old_lines.len()).min_by_key(|(_, count)| Reverse(*count)).map(|(at, _)| at)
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
pub fn printable(line: &str) -> String {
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
