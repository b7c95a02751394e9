//! Where in the text an edit goes, and how it is laid out there to match its surroundings.

use std::collections::HashSet;
use std::ops::Range;

use unclick_cloudformation::{Member, Node, block_yaml, inline_yaml, member};

use super::{Document, Entry, Item, Kind};

/// New entries go before the first of these that a map has, as in the templates that people write.
const LATE_KEYS: [&str; 2] = ["Resources", "Properties"];

pub(super) struct Splicer<'d> {
    pub source: &'d str,
    pub is_json: bool,
    newline: &'static str,
    /// One level of indentation.
    pub unit: &'d str,
    pub splices: Vec<(Range<usize>, String)>,
}

impl<'d> Splicer<'d> {
    pub fn new(document: &'d Document) -> Self {
        let source = document.source();
        let newline = if source.contains("\r\n") { "\r\n" } else { "\n" };
        let mut splicer = Self { source, is_json: document.is_json, newline, unit: "  ", splices: Vec::new() };
        if let (Some(section), Some(first)) = (document.root.entry("Resources"), document.section("Resources").first())
        {
            let [outer, inner] = [section, first].map(|entry| splicer.indent(entry.key_span.start));
            splicer.unit = inner.strip_prefix(outer).filter(|unit| !unit.is_empty()).unwrap_or("  ");
        }
        splicer
    }

    /// None if two edits overlap.
    pub fn finish(mut self) -> Option<String> {
        // At one place, what belongs to an inner map was planned first.
        self.splices.sort_by_key(|(range, _)| range.start);
        let (mut text, mut done) = (String::new(), 0);
        for (range, new) in &self.splices {
            text.extend([self.source.get(done..range.start)?, &new.replace('\n', self.newline)]);
            done = range.end;
        }
        Some(text + self.source.get(done..)?)
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.source[..at].rfind('\n').map_or(0, |found| found + 1)
    }

    /// Before the line break.
    pub fn line_end(&self, at: usize) -> usize {
        self.source[at..].find(['\r', '\n']).map_or(self.source.len(), |found| at + found)
    }

    pub fn indent(&self, at: usize) -> &'d str {
        let line = &self.source[self.line_start(at)..at];
        &line[..line.len() - line.trim_start().len()]
    }

    /// The blanks that reach the column of `at`, past a list's dash too.
    pub fn margin(&self, at: usize) -> String {
        " ".repeat(at - self.line_start(at))
    }

    pub fn end(&self, entry: &Entry) -> usize {
        let end = if entry.value.span.is_empty() { entry.key_span.end + 1 } else { entry.value.span.end };
        self.source[..self.source.floor_char_boundary(end)].trim_end().len()
    }

    /// What stands between the items of a list or map in brackets, to judge by the one at `at`.
    pub fn separator(&self, at: usize) -> String {
        let before = &self.source[..at];
        if before[before.trim_end().len()..].contains('\n') {
            format!(",\n{}", self.indent(at))
        } else {
            ", ".to_owned()
        }
    }

    /// Its first line is not indented, and its last has no line break.
    pub fn format_member(&self, member: &Member, is_flow: bool, at: usize) -> String {
        let (text, margin) = match (self.is_json, is_flow) {
            (true, _) => {
                let deepen = |line: &str| {
                    format!("{}{}", self.unit.repeat((line.len() - line.trim_start().len()) / 2), line.trim_start())
                };
                let lines: Vec<String> = member.value.json().lines().map(deepen).collect();
                (
                    format!("{}: {}", Node::text(&member.key).json().trim_end(), lines.join("\n")),
                    self.indent(at).to_owned(),
                )
            }
            (_, true) => return format!("{}: {}", inline_yaml(&Node::text(&member.key)), inline_yaml(&member.value)),
            _ => (block_yaml(member, self.unit.len()), self.margin(at)),
        };
        let lines = text.lines().enumerate();
        let indented = lines
            .map(|(row, line)| if row == 0 || line.is_empty() { line.to_owned() } else { format!("{margin}{line}") });
        indented.collect::<Vec<_>>().join("\n")
    }

    pub fn replace(&mut self, map: &Item, entry: &Entry, value: Node) {
        let start = entry.key_span.start;
        self.splices.push((start..self.end(entry), self.format_member(&member(&entry.key, value), map.is_flow, start)));
    }

    pub fn add(&mut self, map: &Item, members: Vec<Member>) {
        let entries = map.entries();
        let Some(last) = entries.last() else {
            let formatted: Vec<String> =
                members.iter().map(|member| self.format_member(member, true, map.span.start)).collect();
            let inside = map.span.end.saturating_sub(1);
            return self.splices.extend((!formatted.is_empty()).then(|| (inside..inside, formatted.join(", "))));
        };
        let late = entries.iter().position(|entry| LATE_KEYS.contains(&entry.key.as_str()));
        // A line break after a block of text at the very end would become part of that text.
        let is_open_ended = !map.is_flow
            && self.end(last) == self.source.len()
            && self.line_start(self.end(last)) > last.key_span.start;
        for member in members {
            let place = late.filter(|_| member.key != "Outputs").unwrap_or(entries.len() - usize::from(is_open_ended));
            let neighbour = &entries[place.saturating_sub(1)];
            let start = neighbour.key_span.start;
            let is_spaced = matches!(member.value, Node::Map(_)) && self.has_blank_line_above(last.key_span.start);
            let gap = if map.is_flow {
                self.separator(start)
            } else {
                format!("{}{}", if is_spaced { "\n\n" } else { "\n" }, self.margin(start))
            };
            let text = self.format_member(&member, map.is_flow, start);
            let after = if map.is_flow { self.end(neighbour) } else { self.line_end(self.end(neighbour)) };
            self.splices.push(if place == 0 { (start..start, text + &gap) } else { (after..after, gap + &text) });
        }
    }

    fn has_blank_line_above(&self, at: usize) -> bool {
        let mut above = self.source[..self.line_start(at)].lines().rev().map(str::trim);
        above.find(|line| !line.starts_with('#')) == Some("")
    }

    pub fn append(&mut self, value: &Item, texts: &[String]) {
        let spell = |text: &String| {
            if self.is_json { Node::text(text).json().trim_end().to_owned() } else { inline_yaml(&Node::text(text)) }
        };
        let joined = |gap: &str| texts.iter().flat_map(|text| [gap.to_owned(), spell(text)]).collect::<String>();
        let (Kind::List(_), Some(last)) = (&value.kind, value.as_list().last()) else {
            return self
                .splices
                .push((value.span.clone(), format!("[{}{}]", &self.source[value.span.clone()], joined(", "))));
        };
        let splice = if value.is_flow {
            (last.span.end..last.span.end, joined(&self.separator(last.span.start)))
        } else {
            let end = self.line_end(last.span.end);
            (end..end, joined(&format!("\n{}", &self.source[self.line_start(last.span.start)..last.span.start])))
        };
        self.splices.push(splice);
    }

    pub fn remove(&mut self, map: &Item, keys: &[&str]) {
        let (entries, keys): (_, HashSet<&str>) = (map.entries(), keys.iter().copied().collect());
        let last_kept = entries.iter().rposition(|entry| !keys.contains(entry.key.as_str()));
        for (at, entry) in entries.iter().enumerate().filter(|(_, entry)| keys.contains(entry.key.as_str())) {
            let (start, end) = (entry.key_span.start, self.end(entry));
            let range = match last_kept {
                _ if !map.is_flow => {
                    self.line_start(start)
                        ..self.source[end..].find('\n').map_or(self.source.len(), |found| end + found + 1)
                }
                Some(kept) if at < kept => start..entries[at + 1].key_span.start,
                _ if at > 0 => self.end(&entries[at - 1])..end,
                _ => start..end,
            };
            self.splices.push((range, String::new()));
        }
    }
}
