//! Finds copies of secrets that were recognised elsewhere, also in the forms that JSON, URLs and base64 give them.

use std::collections::{BTreeMap, HashMap};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use unclick_model::{Expr, Function, Value};

use crate::encoded::{GZIP, Unpacked, readable, unpack};
use crate::extracted::ExtractedSecrets;
use crate::names::{Suspicion, suspicion};
use crate::random::{has_random_part, without_ids};
use crate::text::{self, Span};
use crate::values::{is_placeholder, is_plain};

/// A shorter secret could be part of any text by chance.
pub(crate) const MIN_LENGTH: usize = 8;
/// Likewise for one that is made of words.
const MIN_PHRASE_LENGTH: usize = 12;
const ESCAPED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Exact,
    /// With the quotes around it, which are no part of the secret.
    Quoted,
    /// The letters that it alone decides within a longer text in base64.
    Base64,
}

/// Secrets, ready to be searched for.
#[derive(Default)]
pub struct KnownSecrets {
    /// Each form that is searched for, with the name of its secret.
    forms: Vec<(Form, String)>,
    finder: Option<AhoCorasick>,
    /// Finds a piece of each form that stays as it is in JSON.
    prefilter: Option<AhoCorasick>,
    /// The names of short secrets, which count only as a whole value.
    short: HashMap<String, String>,
}

impl KnownSecrets {
    /// All of them, since they are expected again in the resource's own state.
    pub(crate) fn of_one_resource(taken: &ExtractedSecrets) -> Self {
        Self::new(&taken.iter().map(|(name, value)| (value.as_str(), name.as_str())).collect())
    }

    /// Takes names and values. Only what could not stand elsewhere by chance is searched for, so that the password
    /// `postgres` costs no engine its name.
    pub fn of<'a>(secrets: impl IntoIterator<Item = (&'a String, &'a String)>) -> Self {
        Self::new(&distinctive(secrets))
    }

    /// Builds the search from secrets' names, keyed by their values.
    pub(crate) fn new(secrets: &BTreeMap<&str, &str>) -> Self {
        let (mut known, mut patterns) = (Self::default(), BTreeMap::new());
        for (value, name) in secrets.iter().filter(|(value, _)| !value.is_empty()) {
            let quoted = [serde_json::Value::from(*value).to_string(), Value::from(*value).json_encode()];
            let forms: Vec<(String, Form)> = if value.len() < MIN_LENGTH {
                known.short.insert((*value).to_owned(), (*name).to_owned());
                quoted.map(|quoted| (quoted, Form::Quoted)).into()
            } else {
                let escaped = quoted.map(|quoted| quoted[1..quoted.len() - 1].to_owned());
                let exact = [(*value).to_owned(), utf8_percent_encode(value, ESCAPED_IN_URLS).to_string()];
                let exact = exact.into_iter().chain(escaped).map(|text| (text, Form::Exact));
                exact.chain((0..3).map(|offset| (in_base64(value, offset), Form::Base64))).collect()
            };
            patterns.extend(forms.into_iter().map(|(text, form)| (text, (form, (*name).to_owned()))));
        }
        if !patterns.is_empty() {
            let pieces = patterns.keys().filter_map(|form| {
                form.split(|c: char| c.is_control() || "\"\\".contains(c)).max_by_key(|piece| piece.len())
            });
            known.prefilter = Some(automaton(pieces.chain([GZIP])));
            known.finder = Some(automaton(patterns.keys().map(String::as_str)));
            known.forms = patterns.into_values().collect();
        }
        known
    }

    /// Whether the JSON may hold a copy. It takes far less time than looking at its values.
    pub fn may_be_in(&self, json: &str) -> bool {
        self.prefilter.as_ref().is_some_and(|prefilter| prefilter.is_match(json))
    }

    /// A message without the secrets that it quotes.
    pub fn scrub(&self, message: &str) -> String {
        let mut spans = self.spans(message);
        for (value, name) in &self.short {
            let is_word = |at: usize| {
                let sides = [message[..at].chars().next_back(), message[at + value.len()..].chars().next()];
                !sides.into_iter().flatten().any(char::is_alphanumeric)
            };
            let words = message.match_indices(value).filter(|(at, _)| is_word(*at));
            spans.extend(words.map(|(at, _)| Span { range: at..at + value.len(), name: name.clone() }));
        }
        text::masked(message, text::joined(message, spans))
    }

    /// Replaces the copies in an expression. One that is the whole text is named after `setting`.
    pub(crate) fn conceal(&self, expr: &mut Expr, setting: Option<&str>, taken: &mut ExtractedSecrets) {
        if self.finder.is_some() {
            self.expose_keys(expr, taken);
            expr.substitute(|node| self.conceal_text(node.as_text()?, setting, taken));
        }
    }

    /// A key cannot be a variable, so JSON with a secret in one becomes text.
    pub(crate) fn expose_keys(&self, expr: &mut Expr, taken: &mut ExtractedSecrets) {
        let has_secret_key = |part: &Expr| {
            let Expr::Map(members) = part else { return false };
            members.keys().any(|key| self.spans(key).iter().any(|span| span.range.len() >= MIN_LENGTH))
        };
        expr.replace(&mut |node| {
            let is_document = matches!(node, Expr::Call(Function::JsonEncode, _)) && node.any(&has_secret_key);
            let mut text = Expr::Text(is_document.then(|| taken.filled(node))??);
            Self::of_one_resource(taken).conceal(&mut text, None, taken);
            Some(text)
        });
    }

    fn conceal_text(&self, text: &str, setting: Option<&str>, taken: &mut ExtractedSecrets) -> Option<Expr> {
        if let Some(name) = self.short.get(text) {
            return Some(taken.hide(name, text));
        }
        if let Some(inner) = readable(text).and_then(|decoded| self.conceal_text(&decoded, setting, taken)) {
            return Some(Expr::call(Function::Base64Encode, inner));
        }
        let mut spans = self.spans(text);
        if let Some(Unpacked::Text(inner)) = unpack(text) {
            spans.extend(self.spans(&inner).pop().map(|span| Span { range: 0..text.len(), ..span }));
        }
        let mut spans = text::joined(text, spans);
        if let (Some(setting), [whole]) = (setting, spans.as_mut_slice())
            && whole.range.len() == text.len()
        {
            setting.clone_into(&mut whole.name);
        }
        (!spans.is_empty()).then(|| taken.cut(text, spans))
    }

    fn spans(&self, text: &str) -> Vec<Span> {
        let is_base64 = |c: &u8| c.is_ascii_alphanumeric() || b"+/".contains(c);
        let (mut spans, mut done) = (Vec::new(), 0);
        for found in self.finder.iter().flat_map(|finder| finder.find_iter(text)) {
            let ((form, name), start, end) = (&self.forms[found.pattern()], found.start(), found.end());
            let range = match form {
                _ if start < done => continue,
                Form::Exact => start..end,
                Form::Quoted => start + 1..end - 1,
                Form::Base64 => {
                    let before = text.as_bytes()[done..start].iter().rev().take_while(|c| is_base64(c)).count();
                    start - before
                        ..end + text.as_bytes()[end..].iter().take_while(|c| is_base64(c) || **c == b'=').count()
                }
            };
            done = range.end;
            spans.push(Span { range, name: name.clone() });
        }
        spans
    }
}

fn automaton<'a>(patterns: impl Iterator<Item = &'a str>) -> AhoCorasick {
    // The fastest kind takes far too long to build for a secret as long as a file.
    let kind = Some(AhoCorasickKind::ContiguousNFA);
    let built = AhoCorasick::builder().kind(kind).match_kind(MatchKind::LeftmostLongest).build(patterns);
    // Its limit is two billion states, which is more than a secrets file can hold.
    built.unwrap_or_else(|error| unreachable!("{error}"))
}

/// The letters that only `value` decides, where it starts `offset` bytes into a group of three.
fn in_base64(value: &str, offset: usize) -> String {
    let encoded = BASE64.encode([&[0; 2][..offset], value.as_bytes()].concat());
    encoded[(offset * 4).div_ceil(3)..(offset + value.len()) * 4 / 3].to_owned()
}

/// By value, the names of the secrets, and of the secrets within them, that nothing else would be by chance.
pub(crate) fn distinctive<'a>(
    secrets: impl IntoIterator<Item = (&'a String, &'a String)>,
) -> BTreeMap<&'a str, &'a str> {
    let mut found = BTreeMap::new();
    for (name, value) in secrets {
        let (value, said) = (value.trim(), suspicion(name));
        let inner = text::find(value, said).into_iter().map(|span| (&value[span.range], Suspicion::Token));
        let is_list = said >= Suspicion::Nearby && !value.contains(['\n', '/']);
        let items = value.split([' ', ',', ':']).filter(|item| is_list && has_random_part(item));
        let is_document = value.contains(['\n', '"']) || value.contains("://");
        let whole = (!is_document || said >= Suspicion::Token && !value.contains("://")).then_some((value, said));
        for (part, said) in inner.chain(items.map(|item| (item, said))).chain(whole) {
            let is_phrase =
                said >= Suspicion::Token && part.len() >= MIN_PHRASE_LENGTH && part.contains(['-', '_', ' ']);
            let is_address = part.contains('@') && is_plain(&part.replace(['@', '+'], "."));
            let is_unusual =
                !is_plain(&without_ids(part)) && !is_address || said == Suspicion::Password && !is_plain(part);
            if part.len() >= MIN_LENGTH
                && said > Suspicion::Public
                && !is_placeholder(part)
                && (is_phrase || is_unusual)
            {
                found.entry(part).or_insert(name.as_str());
            }
        }
    }
    found
}

/// Whether some text in it is more than words, numbers and ids, and so may turn out to be another resource's secret.
pub fn could_hold_a_copy(expr: &Expr) -> bool {
    // As in `Blue-Horse-7741`. Names seldom have both capitals and numbers.
    let is_typed = |word: &str| {
        let has = |is: fn(char) -> bool| word.contains(is);
        has(char::is_uppercase) && has(char::is_lowercase) && word.matches(char::is_numeric).count() > 1
    };
    let is_odd = |text: &str| {
        let text = if text.starts_with("arn:") { text.into() } else { without_ids(text) };
        text.split(|c: char| c.is_whitespace() || "\"'*:=,()[]{}<>".contains(c))
            .any(|word| word.len() >= MIN_LENGTH && (!is_plain(word) || is_typed(word)))
    };
    expr.any(&|part| match part {
        Expr::Text(text) => is_odd(text),
        Expr::Map(members) => members.keys().any(|key| is_odd(key)),
        _ => false,
    })
}
