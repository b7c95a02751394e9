//! Where a value in a text ends.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::up_to;
use crate::regex;

/// The longest value that is looked for on one line. What is random beyond it is still found as a token.
const MAX_LENGTH: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    /// As on a command line, or in a connection string.
    Blank,
    /// As in YAML and INI files.
    LineEnd,
    /// As in JSON, XML or `${NAME:-value}`.
    Bracket,
}

pub(super) fn rest_of_line(text: &str, start: usize) -> &str {
    let rest = up_to(&text[start..], MAX_LENGTH);
    &rest[..memchr::memchr2(b'\r', b'\n', rest.as_bytes()).unwrap_or(rest.len())]
}

/// What is between the quotes that open at `start`, if any do.
pub(super) fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
    const OPENINGS: [(&str, &str); 8] = [
        ("\"\"\"", "\"\"\""),
        ("\\\"", "\\\""),
        ("<<\"", "\""),
        ("<![CDATA[", "]]>"),
        ("N'", "'"),
        ("b'", "'"),
        ("\"", "\""),
        ("'", "'"),
    ];
    let (opening, closing) = OPENINGS.iter().find(|(opening, _)| text[start..].starts_with(opening))?;
    let inner = rest_of_line(text, start + opening.len());
    let is_escaped = |at: usize| inner[..at].bytes().rev().take_while(|c| *c == b'\\').count() % 2 == 1;
    let (length, _) = inner.match_indices(closing).find(|(at, _)| *closing != "\"" || !is_escaped(*at))?;
    Some(start + opening.len()..start + opening.len() + length)
}

/// The quoted or bare value that starts at `start`.
pub(super) fn value(text: &str, start: usize, until: Until) -> Range<usize> {
    static WORD_END: LazyLock<Regex> = LazyLock::new(|| regex(r#"[ \t"']|\\n|[;,&][A-Za-z_][0-9A-Za-z_. -]{0,40}="#));
    if let Some(inner) = quoted(text, start) {
        return inner;
    }
    let start = start + usize::from(text[start..].starts_with(['"', '\'']));
    let line = rest_of_line(text, start);
    let expansion = [("$(", ")"), ("${", "}"), ("{{", "}}"), ("`", "`"), ("<%", "%>")]
        .iter()
        .find_map(|(open, close)| Some(open.len() + line.strip_prefix(open)?.find(close)? + close.len()));
    let skipped = expansion.unwrap_or_default();
    let rest = &line[skipped..];
    let end = match until {
        Until::LineEnd => rest.find(" #"),
        Until::Bracket => rest.find([',', '}', ']', '<', '"']),
        Until::Blank => WORD_END.find(rest).map(|found| found.start()),
    };
    let bare = &line[..skipped + end.unwrap_or(rest.len())];
    start..start + bare.trim_end().trim_end_matches([';', ',', '\\']).len()
}

/// The values of a setting: one, a block of lines below it, or the items of a list.
pub(super) fn values(text: &str, start: usize, until: Until, indent: usize) -> Vec<Range<usize>> {
    let line = rest_of_line(text, start);
    let is_block = line.starts_with(['|', '>']) && line.trim_end().len() <= 2;
    if until == Until::LineEnd && (is_block || line.trim().is_empty()) {
        return below(text, start + line.len(), indent, is_block);
    }
    if !line.starts_with('[') {
        return vec![value(text, start, until)];
    }
    let mut at = start + 1;
    let item = || {
        at += text[at..].bytes().take_while(|c| b" \t\r\n,".contains(c)).count();
        let item = quoted(text, at)?;
        at = item.end + text[item.end..].bytes().take_while(|c| b"\\\"'".contains(c)).count();
        Some(item)
    };
    std::iter::from_fn(item).collect()
}

fn below(text: &str, mut at: usize, indent: usize, is_block: bool) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for line in text[at..].split_inclusive('\n') {
        let (content, start) = (line.trim(), at + line.len() - line.trim_start().len());
        let depth = start - at;
        at += line.len();
        match found.last_mut() {
            _ if content.is_empty() => {}
            Some(block) if is_block && depth > indent => block.end = start + content.len(),
            None if is_block && depth > indent => found.push(start..start + content.len()),
            _ if !is_block && depth >= indent && content.starts_with("- ") && !content.contains(": ") => {
                found.push(value(text, start + 2, Until::LineEnd));
            }
            _ => break,
        }
    }
    found
}
