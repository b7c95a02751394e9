//! The ways to write one replacement, insertion or removal, the closest to the text around it first.

use std::ops::Range;

use unclick_cloudformation::{Node, block_yaml, inline_yaml, member};

use super::splice::Splicer;
use super::{Item, Kind};

/// A range of the text, and what takes its place.
pub(super) type Splice = (Range<usize>, String);

/// A comment with one of these is a heading, and not about the entry below it.
const RULERS: [&str; 4] = ["---", "===", "###", "***"];

/// All but its first line.
fn indented(text: &str, margin: &str) -> String {
    let lines = text.lines().enumerate();
    let lines = lines.map(|(row, line)| [if row == 0 || line.is_empty() { "" } else { margin }, line].concat());
    lines.collect::<Vec<_>>().join("\n")
}

impl Splicer<'_> {
    pub fn replacements(&self, parent: &Item, step: &str, value: &Node) -> Vec<Splice> {
        let Some(old) = parent.child(step) else { return Vec::new() };
        let range = old.span.start..self.end_of(old);
        let is_one_line = !self.source[range.clone()].contains('\n');
        let mut texts = Vec::from_iter(self.quoted_alike(old, value));
        if self.is_json {
            texts.push(self.json(value, is_one_line && parent.is_on_one_line(self), range.start));
        } else if parent.is_flow || old.is_flow && !old.is_empty() {
            texts.push(inline_yaml(value));
        } else if is_one_line {
            let block = block_yaml(&member("k", value.clone()), 2);
            texts.extend(block.trim_end().strip_prefix("k: ").filter(|text| !text.contains('\n')).map(str::to_owned));
        } else if let (Kind::Text(_), Node::Text(text)) = (&old.kind, value) {
            texts.push(indented(text.trim_end(), &self.margin(range.start)));
        }
        let mut splices: Vec<Splice> = texts.into_iter().map(|text| (range.clone(), text)).collect();
        match parent.entry(step) {
            // The key of a function in its short form is a tag.
            Some(entry) if !self.source[entry.key_span.clone()].starts_with('!') => {
                let start = entry.key_span.start;
                let text = self.format_member(&member(step, value.clone()), parent.is_flow, start);
                splices.push(self.keeping_comments(start..self.end(entry), &text));
            }
            None if !parent.is_flow => splices.extend(
                self.dash(old).map(|dash| self.keeping_comments(dash..range.end, &self.block_element(value, dash))),
            ),
            _ => {}
        }
        splices
    }

    pub fn insertions(&self, list: &Item, index: usize, value: &Node) -> Vec<Splice> {
        let items = list.as_list();
        let Some(neighbour) = items.get(index.saturating_sub(1)) else { return Vec::new() };
        let (start, end) = (neighbour.span.start, self.end_of(neighbour));
        let quoted = self.quoted_alike(neighbour, value).filter(|_| value.as_text().is_some());
        if list.is_flow {
            let is_compact = if neighbour.is_nested() { neighbour } else { list }.is_on_one_line(self);
            let text = if self.is_json { self.json(value, is_compact, start) } else { inline_yaml(value) };
            let (text, gap) = (quoted.unwrap_or(text), self.separator(start));
            let line_end = self.line_end(end);
            return vec![match &self.source[end..line_end] {
                _ if index == 0 => (start..start, text + &gap),
                // A comment at the end of the line stays with its element.
                rest if rest.trim_start().starts_with('#') => (end..line_end, format!(",{rest}{}{text}", &gap[1..])),
                _ => (end..end, gap + &text),
            }];
        }
        let Some(dash) = self.dash(neighbour) else { return Vec::new() };
        let inline = quoted.or_else(|| (neighbour.is_flow && neighbour.is_nested()).then(|| inline_yaml(value)));
        let text = inline.map_or_else(|| self.block_element(value, dash), |text| format!("- {text}"));
        let (margin, after) = (self.margin(dash), self.line_end(end));
        let before = self.line_start(self.dash(items.get(index).unwrap_or(neighbour)).unwrap_or(dash));
        let below = (after..after, format!("\n{margin}{text}"));
        let above = (before..before, format!("{margin}{text}\n"));
        if index == 0 { vec![above] } else { vec![below, above] }
    }

    pub fn removals(&self, parent: &Item, step: &str) -> Vec<Splice> {
        let ranges: Vec<Range<usize>> = match &parent.kind {
            Kind::List(items) => {
                let start = |item: &Item| self.dash(item).filter(|_| !parent.is_flow).unwrap_or(item.span.start);
                items.iter().map(|item| start(item)..self.end_of(item)).collect()
            }
            _ => parent.entries().iter().map(|entry| entry.key_span.start..self.end(entry)).collect(),
        };
        let index = parent.entries().iter().position(|entry| entry.key == step).or_else(|| step.parse().ok());
        let Some((index, own)) = index.and_then(|index| Some((index, ranges.get(index)?))) else { return Vec::new() };
        let (previous, next) = (index.checked_sub(1).map(|index| &ranges[index]), ranges.get(index + 1));
        let has_own_lines = self.source[self.line_start(own.start)..own.start].trim().is_empty();
        let lines = has_own_lines.then(|| self.whole_lines(own, next));
        let within = next.map(|next| own.start..next.start).or_else(|| previous.map(|previous| previous.end..own.end));
        // In brackets, whole lines are right only if a comma goes with them and nothing else does.
        let ends_line = self.source[own.end..self.line_end(own.end)].split('#').next().map(str::trim) == Some(",");
        let lines = lines.filter(|_| !parent.is_flow || ends_line);
        lines.into_iter().chain(within).map(|range| (range, String::new())).collect()
    }

    /// With the comment above it unless that may head the next entry too, and with one of the blank lines around it.
    fn whole_lines(&self, own: &Range<usize>, next: Option<&Range<usize>>) -> Range<usize> {
        let after_line = |at: usize| self.source[at..].find('\n').map_or(self.source.len(), |found| at + found + 1);
        let line_above = |at: usize| self.line_start(at.saturating_sub(1))..at;
        let (mut start, end) = (self.line_start(own.start), after_line(own.end));
        let opening = format!("{}#", self.indent(own.start));
        let stands_apart = next.is_none_or(|next| self.line_start(next.start) > end);
        while stands_apart && start > 0 {
            let line = &self.source[line_above(start)];
            if !line.starts_with(&opening) || RULERS.iter().any(|ruler| line.contains(ruler)) {
                break;
            }
            start -= line.len();
        }
        let (above, below) = (self.source[line_above(start)].trim(), &self.source[end..after_line(end)]);
        match (above.is_empty(), below.trim().is_empty()) {
            (true, true) => line_above(start).start..end,
            (false, true) if above.ends_with(':') => start..end + below.len(),
            _ => start..end,
        }
    }

    /// A scalar within the quotes that the old one has.
    fn quoted_alike(&self, old: &Item, value: &Node) -> Option<String> {
        let (text, _) = value.as_text().zip(old.text()).filter(|(text, _)| !text.contains(char::is_control))?;
        match self.source[old.span.clone()].chars().next()? {
            '\'' => Some(format!("'{}'", text.replace('\'', "''"))),
            '"' => Some(value.json().trim_end().to_owned()),
            _ => None,
        }
    }

    fn json(&self, value: &Node, is_compact: bool, at: usize) -> String {
        if is_compact {
            let text = value.json();
            return text.lines().flat_map(|line| [line.trim(), if line.ends_with(',') { " " } else { "" }]).collect();
        }
        let text = self.format_member(&member("k", value.clone()), true, at);
        text.strip_prefix("\"k\": ").unwrap_or(&text).to_owned()
    }

    /// From its dash on.
    fn block_element(&self, value: &Node, dash: usize) -> String {
        let is_wide = self.source[dash + 1..].starts_with("  ");
        let text = block_yaml(&member("k", Node::List(vec![value.clone()])), if is_wide { self.unit.len() } else { 2 });
        let depth = text.find('-').unwrap_or_default().saturating_sub("k:\n".len());
        let lines: Vec<&str> = text.lines().skip(1).map(|line| line.get(depth..).unwrap_or_default()).collect();
        indented(&lines.join("\n"), &self.margin(dash))
    }

    /// The comments within what is replaced go above what replaces it.
    fn keeping_comments(&self, range: Range<usize>, text: &str) -> Splice {
        let comments = super::yaml::comments(self.source).into_iter().filter(|comment| range.contains(&comment.start));
        let margin = self.margin(range.start);
        let above: String = comments.flat_map(|comment| [self.source[comment].trim_end(), "\n", &margin]).collect();
        (range, above + text)
    }

    /// Where the dash of a list's element stands.
    fn dash(&self, element: &Item) -> Option<usize> {
        let mut end = element.span.start;
        loop {
            let start = self.line_start(end);
            let line = &self.source[start..end];
            let lead = &line[..line.len() - line.trim_start_matches([' ', '-']).len()];
            if let Some(found) = lead.rfind('-') {
                return Some(start + found);
            }
            end = start.checked_sub(1)?;
        }
    }

    fn end_of(&self, item: &Item) -> usize {
        self.source[..item.span.end].trim_end().len().max(item.span.start)
    }
}

impl Item {
    fn is_on_one_line(&self, splicer: &Splicer) -> bool {
        !splicer.source[self.span.clone()].trim_end().contains('\n')
    }

    fn is_nested(&self) -> bool {
        matches!(self.kind, Kind::List(_) | Kind::Map(_)) && self.call().is_none()
    }

    fn is_empty(&self) -> bool {
        self.is_nested() && self.entries().is_empty() && !matches!(&self.kind, Kind::List(items) if !items.is_empty())
    }
}
