//! Words that look random, weighed together with the words that stand near them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Found, line_before, up_to};
use crate::encoded::{Unpacked, holds_secret, readable, unpack};
use crate::names::{Suspicion, is_among, suspicion};
use crate::random::{has_random_part, is_random_token, runs};
use crate::regex;
use crate::values::{is_path, is_placeholder};

pub(super) const NAME: &str = "secret";
/// How much of its line after a word counts as near.
const MAX_LOOKAHEAD: usize = 80;
/// On a line with one of these, what is random is a digest or a public key.
const PUBLIC_WORDS: &str = "checkout checksum commit digest fingerprint git gpg integrity keyserver md5 md5sum recv \
    sha1 sha1sum sha256 sha256sum sha512 sha512sum shasum";

pub(super) fn find(text: &str, around: Suspicion, found: &mut Found) {
    static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"[!#-&*+\-./0-9?-Z^_a-z~]{8,}=*"));
    // A text of one word was judged by its name, unless it is a list.
    let is_one_word = !text.trim_matches('"').contains([' ', '\n', '"']);
    if is_one_word && around < Suspicion::Nearby && (around == Suspicion::Public || !text.contains([':', ',', '='])) {
        return;
    }
    find_in_base64_lines(text, found);
    let mut settled: Vec<Range<usize>> = found.secrets.iter().map(|span| span.range.clone()).collect();
    settled.append(&mut found.public);
    settled.sort_by_key(|range| range.start);
    let (mut settled, mut covered) = (settled.into_iter().peekable(), 0);
    for word in WORD.find_iter(text) {
        while let Some(range) = settled.next_if(|range| range.start < word.end()) {
            covered = covered.max(range.end);
        }
        let written = word.as_str();
        if covered > word.start() || !has_random_part(written) || is_path(written) || is_placeholder(written) {
            continue;
        }
        let is_secret = match (readable(written), nearby(text, word.range()).max(around.min(Suspicion::Nearby))) {
            (Some(decoded), _) => holds_secret(&decoded),
            (_, Suspicion::Public) => false,
            (_, Suspicion::Neutral) => is_random_token(written) && !is_digest(text, word.range()),
            _ => !is_digest(text, word.range()),
        };
        if is_secret {
            found.add(word.range(), NAME);
        }
    }
}

/// A secret may lie across two lines, so they are decoded together.
fn find_in_base64_lines(text: &str, found: &mut Found) {
    static LINES: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?m)(?:[0-9A-Za-z+/]{60,}\r?\n[ \t]*)+[0-9A-Za-z+/]+=*\r?$"));
    for lines in LINES.find_iter(text) {
        match unpack(lines.as_str()) {
            Some(Unpacked::Text(inner)) if !holds_secret(&inner) => found.public.push(lines.range()),
            Some(_) => found.add(lines.range(), NAME),
            None => {}
        }
    }
}

fn words_near(text: &str, word: Range<usize>) -> impl Iterator<Item = &str> {
    let mut before = line_before(text, word.start);
    if !before.contains(char::is_alphabetic) {
        before = line_before(text, text.floor_char_boundary((word.start - before.len()).saturating_sub(1)));
    }
    let after = up_to(&text[word.end..], MAX_LOOKAHEAD).split('\n').next().unwrap_or_default();
    [before, after]
        .into_iter()
        .flat_map(|part| part.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-'))
}

fn nearby(text: &str, word: Range<usize>) -> Suspicion {
    let names = words_near(text, word).filter(|name| !name.is_empty());
    names.map(suspicion).fold(Suspicion::Neutral, Suspicion::max)
}

fn is_digest(text: &str, word: Range<usize>) -> bool {
    let is_hex = runs(&text[word.clone()]).any(|run| run.len() >= 8 && run.bytes().all(|c| c.is_ascii_hexdigit()));
    is_hex && words_near(text, word).flat_map(runs).any(|run| is_among(PUBLIC_WORDS, &run.to_ascii_lowercase()))
}
