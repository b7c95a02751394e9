//! Puts an entry into a list, an object or a block, or takes one out, in the layout that is there.

use crate::files::{File, TextEdit};
use crate::syntax::{Block, Kind, Node, Span, Syntax};

const INDENT: &str = "  ";

/// Something with brackets and entries.
pub(crate) struct Container {
    span: Span,
    pub entries: Vec<Span>,
    pub syntax: Syntax,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// A file in the native syntax, which has no brackets.
    File,
    Body,
    Object,
    List,
}

impl Container {
    pub fn of_node(node: &Node) -> Self {
        let form = if matches!(node.kind, Kind::Object(_)) { Form::Object } else { Form::List };
        Self { span: node.span.clone(), entries: node.entries(), syntax: node.syntax, form }
    }

    pub fn of_block(block: &Block) -> Self {
        let form = match block.syntax {
            Syntax::Native if block.kind.is_empty() => Form::File,
            Syntax::Native => Form::Body,
            _ => Form::Object,
        };
        Self { span: block.braces.clone(), entries: block.entries.clone(), syntax: block.syntax, form }
    }

    /// Whether each entry is on lines of its own.
    pub fn has_lines(&self, file: &File) -> bool {
        let first = self.entries.first().map_or(self.span.end - 1, |first| first.start);
        self.form == Form::File || file.text[self.span.start..first].contains('\n')
    }

    /// Adds an entry after the first `place` ones. Its further lines are not indented yet.
    pub fn insert(&self, file: &File, place: usize, entry: &str, stands_apart: bool) -> Vec<TextEdit> {
        let (text, outer) = (&file.text, indentation(file, self.span.start));
        let edit = |span, text| TextEdit { path: file.path.clone(), span, text };
        let gap = if stands_apart { "\n" } else { "" };
        let Some(model) = self.entries.get(place.saturating_sub(1)) else {
            let (close, inner) = (self.span.end.saturating_sub(1), format!("{outer}{INDENT}"));
            return vec![match self.form {
                Form::File => edit(
                    text.len()..text.len(),
                    format!("{}{entry}\n", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" }),
                ),
                _ if self.has_lines(file) => edit(
                    line_start(text, close)..line_start(text, close),
                    format!("{inner}{}\n", indented(entry, &inner)),
                ),
                Form::List if !entry.contains('\n') => edit(close..close, entry.to_owned()),
                _ if self.syntax == Syntax::Quoted => edit(close..close, entry.to_owned()),
                _ => edit(
                    self.span.start + text[self.span.start..close].trim_end().len()..close,
                    format!("\n{inner}{}\n{outer}", indented(entry, &inner)),
                ),
            }];
        };
        let (inner, has_comma) =
            (indentation(file, model.start), text[model.end..].trim_start_matches([' ', '\t']).starts_with(','));
        if self.form == Form::Body && !self.has_lines(file) {
            let (old, inner) = (&text[model.clone()], format!("{outer}{INDENT}"));
            let both = if place == 0 { [entry, old] } else { [old, entry] }.join(&format!("\n{gap}"));
            return vec![edit(self.span.clone(), format!("{{\n{inner}{}\n{outer}}}", indented(&both, &inner)))];
        }
        let entry = indented(entry, inner);
        let Some(end) = own_line_end(text, model.end).filter(|_| self.has_lines(file)) else {
            return vec![if place == 0 {
                edit(model.start..model.start, format!("{entry}, "))
            } else {
                edit(model.end..model.end, format!(", {entry}"))
            }];
        };
        let is_comma_before = place > 1 && text[self.entries[place - 2].end..].starts_with(',');
        let needs_comma = self.form == Form::List || self.syntax != Syntax::Native || has_comma || is_comma_before;
        if place == 0 {
            let start = attached_comments(text, line_start(text, model.start));
            return vec![edit(start..start, format!("{inner}{entry}{}\n{gap}", if needs_comma { "," } else { "" }))];
        }
        let comma = (needs_comma && !has_comma).then(|| edit(model.end..model.end, ",".to_owned()));
        let follows_at_once =
            stands_apart && self.entries.get(place).is_some_and(|next| text[end..next.start].matches('\n').count() < 2);
        let added = format!(
            "\n{gap}{inner}{entry}{}{}",
            if has_comma { "," } else { "" },
            if follows_at_once { "\n" } else { "" }
        );
        comma.into_iter().chain([edit(end..end, added)]).collect()
    }
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

/// Where the line ends, if only a comma and a comment follow the offset.
fn own_line_end(text: &str, offset: usize) -> Option<usize> {
    let line = text[offset..].split('\n').next()?.trim_end_matches('\r');
    let rest = line.trim_start_matches([' ', '\t', ',']);
    (rest.is_empty() || is_comment(rest) || (rest.starts_with("/*") && rest.ends_with("*/")))
        .then_some(offset + line.len())
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#') || line.trim_start().starts_with("//")
}

/// Where the comments start that stand directly above a line. A banner heads more than one entry, so it is not one.
fn attached_comments(text: &str, line: usize) -> usize {
    let mut start = line;
    for above in text[..line].split_inclusive('\n').rev().take_while(|above| is_comment(above)) {
        if ["###", "---", "===", "***", "Copyright", "SPDX"].iter().any(|mark| above.contains(mark)) {
            break;
        }
        start -= above.len();
    }
    start
}

/// The white space at the start of the line that holds an offset.
pub(crate) fn indentation(file: &File, offset: usize) -> &str {
    let line = &file.text[line_start(&file.text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// With its further lines indented, but for the empty ones.
pub(crate) fn indented(code: &str, indent: &str) -> String {
    let lines = code
        .split('\n')
        .enumerate()
        .map(|(at, line)| if at == 0 || line.trim().is_empty() { line.to_owned() } else { format!("{indent}{line}") });
    lines.collect::<Vec<_>>().join("\n")
}

/// Takes an entry out, with its comma, its lines, and the comments that are about it alone.
pub(crate) fn remove(file: &File, entry: &Span, syntax: Syntax) -> Vec<TextEdit> {
    let (text, start) = (file.text.as_str(), line_start(&file.text, entry.start));
    let cut = |span| TextEdit { path: file.path.clone(), span, text: String::new() };
    let after = text[entry.end..].trim_start_matches([' ', '\t']);
    let before = text[..entry.start].trim_end();
    let Some(end) = own_line_end(text, entry.end).filter(|_| text[start..entry.start].trim().is_empty()) else {
        return vec![cut(match after.strip_prefix(',') {
            Some(rest) => entry.start..text.len() - rest.trim_start_matches(' ').len(),
            None if before.ends_with(',') => before.len() - 1..entry.end,
            None => before.len()..text.len() - after.len(),
        })];
    };
    let mut end = text[end..].find('\n').map_or(text.len(), |at| end + at + 1);
    let next = text[end..].split_inclusive('\n').next().unwrap_or_default();
    let is_last = next.is_empty() || next.trim_start().starts_with(['}', ']', ')']);
    let mut start =
        if is_last || next.trim().is_empty() || is_comment(next) { attached_comments(text, start) } else { start };
    let above = text[..start].split_inclusive('\n').next_back().unwrap_or_default();
    if next.trim().is_empty() && !is_last && (above.trim().is_empty() || above.trim_end().ends_with(['{', '['])) {
        end += next.len();
    } else if is_last && above.trim().is_empty() {
        start -= above.len();
    }
    let leaves_comma =
        !matches!(syntax, Syntax::Native | Syntax::Quoted) && !after.starts_with(',') && before.ends_with(',');
    leaves_comma.then(|| cut(before.len() - 1..before.len())).into_iter().chain([cut(start..end)]).collect()
}
