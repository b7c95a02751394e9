//! Keeps text text: nothing in it may end a string or start an interpolation.

use unicode_segmentation::UnicodeSegmentation;

/// A part of a string.
pub(crate) enum Part {
    Text(String),
    /// An interpolation, with its `${` and `}`.
    Hole(String),
}

pub(crate) fn quote(text: &str) -> String {
    quoted(&[Part::Text(text.to_owned())])
}

pub(crate) fn quoted(parts: &[Part]) -> String {
    let escape = |text: &str| {
        let mut escaped = String::new();
        for character in text.chars() {
            match character {
                '"' => escaped.push_str("\\\""),
                '\\' => escaped.push_str("\\\\"),
                '\n' => escaped.push_str("\\n"),
                '\r' => escaped.push_str("\\r"),
                '\t' => escaped.push_str("\\t"),
                odd if is_hidden(odd) || joins_syntax(&escaped, odd) => escaped.push_str(&unicode_escape(odd)),
                other => escaped.push(other),
            }
        }
        without_openers(&escaped)
    };
    format!("\"{}\"", template(parts, escape))
}

/// A template for the JSON syntax. Outside quotes, Terraform drops a byte order mark and misreads a carriage return.
pub(crate) fn unquoted(parts: &[Part]) -> String {
    let needs_quotes = |text: &str| text.starts_with('\u{feff}') || text.contains('\r');
    template(parts, |text| if needs_quotes(text) { format!("${{{}}}", quote(text)) } else { without_openers(text) })
}

/// The lines of an indented heredoc, with its marker; None unless that gives the very same text.
pub(crate) fn heredoc(parts: &[Part]) -> Option<(String, Vec<String>)> {
    let body = template(parts, without_openers);
    let lines: Vec<&str> = body.strip_suffix('\n')?.split('\n').collect();
    // Terraform strips the indentation that all lines share, and counts it in whole graphemes.
    let flush = lines.iter().any(|line| line.starts_with(|first: char| !first.is_whitespace()));
    let joins_indentation = |line: &&str| line.starts_with(|first: char| is_one_grapheme([' ', first]));
    let exact =
        !body.contains(|c: char| is_hidden(c) && !matches!(c, '\n' | '\t')) && !lines.iter().any(joins_indentation);
    let marker =
        ["EOT", "END", "END_OF_TEXT"].into_iter().find(|marker| lines.iter().all(|line| line.trim() != *marker))?;
    (lines.len() > 1 && flush && exact).then(|| (marker.to_owned(), lines.into_iter().map(str::to_owned).collect()))
}

fn unicode_escape(character: char) -> String {
    match u32::from(character) {
        short @ ..=0xffff => format!("\\u{short:04x}"),
        long => format!("\\U{long:08x}"),
    }
}

/// Whether the character would make one grapheme with a quote or a brace, which `fmt` counts as two when it aligns.
fn joins_syntax(before: &str, character: char) -> bool {
    let follows_syntax = before.chars().next_back().is_none_or(|last| last.is_ascii_punctuation());
    (follows_syntax && is_one_grapheme(['"', character])) || is_one_grapheme([character, '"'])
}

fn is_one_grapheme(pair: [char; 2]) -> bool {
    !pair.iter().all(char::is_ascii) && String::from_iter(pair).graphemes(true).count() == 1
}

/// Characters that an editor would not show, or would take for a line break or a change of direction.
fn is_hidden(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

fn without_openers(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}

fn template(parts: &[Part], escape: impl Fn(&str) -> String) -> String {
    let mut out = String::new();
    for (at, part) in parts.iter().enumerate() {
        match part {
            Part::Hole(code) => out.push_str(code),
            Part::Text(text) => {
                // Before an interpolation, a `$` would turn it into the escape `$${`.
                let kept = if at + 1 < parts.len() { text.trim_end_matches(['$', '%']) } else { text };
                out.push_str(&escape(kept));
                if kept.len() < text.len() {
                    out.extend(["${\"", &text[kept.len()..], "\"}"]);
                }
            }
        }
    }
    out
}

/// Text for a comment, on one line.
pub(crate) fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || is_hidden(c))
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
