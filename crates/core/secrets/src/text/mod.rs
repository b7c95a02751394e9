//! Finds the secrets within a longer text: a script, a config file, a URL or a command line.

mod commands;
mod extent;
mod formats;
mod settings;
mod tokens;
mod urls;

use std::ops::Range;

use crate::names::Suspicion;

/// One secret within a text.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub range: Range<usize>,
    /// What the text calls it, or what kind of secret it is.
    pub name: String,
}

/// What the searches have found so far.
#[derive(Default)]
struct Found {
    secrets: Vec<Span>,
    /// What is known to be public, however random it looks.
    public: Vec<Range<usize>>,
}

impl Found {
    fn add(&mut self, range: Range<usize>, name: &str) {
        self.secrets.extend((!range.is_empty()).then(|| Span { range, name: name.to_owned() }));
    }
}

/// The secrets in order, and not overlapping. `around` is what the name of the whole text says.
pub(crate) fn find(text: &str, around: Suspicion) -> Vec<Span> {
    if text.len() < 5 {
        return Vec::new();
    }
    let mut found = Found::default();
    // Of two that start together, the first gives the name.
    settings::find(text, &mut found);
    formats::find(text, &mut found);
    urls::find(text, around, &mut found);
    commands::find(text, &mut found);
    tokens::find(text, around, &mut found);
    joined(text, found.secrets)
}

/// The values that a text gives to the names that are `wanted`, whatever they look like.
pub(crate) fn find_named(text: &str, wanted: &dyn Fn(&str) -> bool) -> Vec<Span> {
    joined(text, settings::named(text, wanted))
}

/// Makes one of those that overlap, and of random words with only blanks between them, such as the lines of a key.
pub(crate) fn joined(text: &str, mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| span.range.start);
    spans.dedup_by(|next, last| {
        let between = text.get(last.range.end..next.range.start);
        let is_one = between.is_none_or(|between| next.name == tokens::NAME && between.trim().is_empty());
        if is_one {
            last.range.end = last.range.end.max(next.range.end);
        }
        is_one
    });
    spans
}

/// The text with a word in place of each secret.
pub(crate) fn masked(text: &str, spans: Vec<Span>) -> String {
    let (mut masked, mut done) = (String::new(), 0);
    for Span { range, .. } in spans {
        masked.extend([&text[done..range.start], "(secret)"]);
        done = range.end;
    }
    masked + &text[done..]
}

/// The start of `text`, without cutting a character. It keeps a search in a long line from taking quadratic time.
fn up_to(text: &str, length: usize) -> &str {
    &text[..text.floor_char_boundary(length)]
}

/// What stands before `at` on its line, as far back as anything is looked for.
fn line_before(text: &str, at: usize) -> &str {
    const MAX_LOOKBACK: usize = 160;
    let window = &text[text.ceil_char_boundary(at.saturating_sub(MAX_LOOKBACK))..at];
    window.rsplit('\n').next().unwrap_or_default()
}
