//! Takes the secrets out of one resource's configuration, state and API replies.

mod detect;

use std::collections::BTreeMap;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::read::MultiGzDecoder;
use heck::ToSnakeCase;
use unclick_model::{Block, Body, Expr, Function, NestedBlock, Nesting, Value};

use crate::Hints;
use crate::hints::lists;
use crate::layout::nested;
use crate::text::decode_base64;
use detect::{can_be_secret, is_plain, is_secret_name, looks_random, spans};

/// Compressed text that unpacks to more than this cannot be checked, and so counts as a secret.
const MAX_UNPACKED_BYTES: u64 = 16 << 20;
/// A shorter secret could be part of any text by chance, so only a whole value counts as a copy of it.
const MIN_EMBEDDED_LENGTH: usize = 8;

/// Holds the secrets that it has taken out, by the name that stands in their place.
#[derive(Default)]
pub struct Concealer {
    values: BTreeMap<String, String>,
    harmless_keys: Vec<String>,
}

impl Concealer {
    /// Call this first: the names that it gives become the names of variables.
    pub fn conceal_config(&mut self, config: &mut Body, block: &Block, hints: &Hints) {
        self.harmless_keys.clone_from(&hints.harmless_keys);
        self.conceal_block(config, block, &[], hints);
    }

    /// Like `conceal_config`, where the blocks in the configuration are all the schema that there is.
    pub fn conceal_properties(&mut self, properties: &mut Body, hints: &Hints) {
        let block = outline([&*properties]);
        self.conceal_block(properties, &block, &[], hints);
    }

    pub fn conceal_state(&mut self, state: &mut Expr, block: &Block, hints: &Hints) {
        if let Expr::Map(members) = state {
            self.conceal_block(members, block, &[], hints);
        }
        self.conceal_copies(state);
    }

    /// A reply has no schema to tell the API's keys from a person's, and only a person writes in capitals.
    pub fn conceal_reply(&mut self, reply: &mut Expr) {
        self.conceal_copies(reply);
        self.conceal_value(reply, "value", &|key| !key.contains(char::is_lowercase));
    }

    /// A message without the secrets that it quotes.
    pub fn scrub(&self, message: &str) -> String {
        let mut scrubbed =
            self.values.values().fold(message.to_owned(), |text, secret| text.replace(secret, "(secret)"));
        for (range, _) in spans(&scrubbed).into_iter().rev() {
            scrubbed.replace_range(range, "(secret)");
        }
        scrubbed
    }

    pub fn into_values(self) -> BTreeMap<String, String> {
        self.values
    }

    fn conceal_block(&mut self, body: &mut Body, block: &Block, at: &[String], hints: &Hints) {
        let pair = named_value(body);
        for (name, expr) in body {
            let path = [at, std::slice::from_ref(name)].concat();
            let sensitive =
                block.attributes.get(name).is_some_and(|attribute| attribute.sensitive) && !lists(&hints.public, &path);
            let given_name = pair.as_ref().filter(|(_, member)| member == name).map(|(given, _)| given.as_str());
            if sensitive {
                self.hide_everything(expr, name);
            } else if let Some(nested) = nested(block, name) {
                for element in bodies(expr) {
                    self.conceal_block(element, &nested.block, &path, hints);
                }
                continue;
            } else if lists(&hints.secret, &path) {
                self.hide_texts(expr, given_name.unwrap_or(name), &|text| !is_plain(text));
            }
            if let Some(given_name) = given_name {
                self.conceal_named(expr, given_name);
            }
            self.conceal_value(expr, name, &|_| true);
        }
    }

    /// Looks inside a value. `is_chosen` says whether a map's key is a name that a person chose.
    fn conceal_value(&mut self, expr: &mut Expr, name: &str, is_chosen: &impl Fn(&str) -> bool) {
        match expr {
            Expr::Text(text) => *expr = self.conceal_text(&std::mem::take(text), name),
            Expr::Map(members) | Expr::Block(members) => {
                let pair = named_value(members);
                for (key, member) in members {
                    match &pair {
                        Some((given_name, value_key)) if value_key == key => self.conceal_named(member, given_name),
                        None if is_chosen(key) => self.conceal_named(member, key),
                        _ => {}
                    }
                    self.conceal_value(member, key, is_chosen);
                }
            }
            Expr::List(items) => {
                let mut flag: Option<String> = None;
                for item in items {
                    let next_flag = item.as_text().and_then(|text| text.strip_prefix("--")).map(str::to_owned);
                    if let Some(flag) = flag.filter(|flag| next_flag.is_none() && !flag.contains('=')) {
                        self.conceal_named(item, &flag);
                    }
                    self.conceal_value(item, name, is_chosen);
                    flag = next_flag;
                }
            }
            _ => expr.children_mut().for_each(|child| self.conceal_value(child, name, is_chosen)),
        }
    }

    fn conceal_named(&mut self, expr: &mut Expr, name: &str) {
        let promised = is_secret_name(name) && !self.harmless_keys.iter().any(|key| key == name);
        self.hide_texts(expr, name, &|text| can_be_secret(text) && (promised || looks_random(text)));
    }

    fn hide_everything(&mut self, expr: &mut Expr, name: &str) {
        match expr {
            Expr::Text(text) if !text.is_empty() => *expr = self.hide(name, text),
            Expr::Map(members) | Expr::Block(members) => {
                members.iter_mut().for_each(|(key, member)| self.hide_everything(member, key));
            }
            _ => expr.children_mut().for_each(|child| self.hide_everything(child, name)),
        }
    }

    /// Replaces a text, or each text in a list, that `is_secret`.
    fn hide_texts(&mut self, expr: &mut Expr, name: &str, is_secret: &impl Fn(&str) -> bool) {
        match expr {
            Expr::Text(text) if is_secret(text) => *expr = self.hide(name, text),
            Expr::List(items) | Expr::Set(items) => {
                items
                    .iter_mut()
                    .filter(|item| item.as_text().is_some())
                    .for_each(|item| self.hide_texts(item, name, is_secret));
            }
            _ => {}
        }
    }

    fn conceal_text(&mut self, text: &str, name: &str) -> Expr {
        let found = spans(text);
        if found.is_empty() {
            return self.conceal_encoded(text, name).unwrap_or_else(|| Expr::text(text));
        }
        let mut parts = Vec::new();
        let mut done = 0;
        for (range, name) in found {
            parts.extend([Expr::text(&text[done..range.start]), self.hide(&name, &text[range.clone()])]);
            done = range.end;
        }
        Expr::concat(parts.into_iter().chain([Expr::text(&text[done..])]))
    }

    /// The stand-in for base64 that has a secret inside.
    fn conceal_encoded(&mut self, text: &str, name: &str) -> Option<Expr> {
        if text.len() < 12 {
            return None;
        }
        if let Some(decoded) = decode_base64(text) {
            let concealed = self.conceal_text(&decoded, name);
            return concealed.as_text().is_none().then(|| Expr::call(Function::Base64Encode, concealed));
        }
        let mut bytes = BASE64.decode(text.replace(['\r', '\n'], "")).ok()?;
        let mut checkable = true;
        if bytes.starts_with(&[0x1f, 0x8b]) {
            let mut unpacked = Vec::new();
            let read = MultiGzDecoder::new(bytes.as_slice()).take(MAX_UNPACKED_BYTES).read_to_end(&mut unpacked);
            checkable = read.is_ok_and(|length| (length as u64) < MAX_UNPACKED_BYTES);
            bytes = unpacked;
        }
        (!checkable || !spans(&String::from_utf8_lossy(&bytes)).is_empty()).then(|| self.hide(name, text))
    }

    /// Replaces the secrets found so far wherever else they appear.
    fn conceal_copies(&self, expr: &mut Expr) {
        for (name, secret) in &self.values {
            let in_json =
                [serde_json::Value::from(secret.as_str()).to_string(), Value::from(secret.as_str()).json_encode()];
            expr.rewrite(&mut |node| match node {
                Expr::Text(text)
                    if text == secret || (secret.len() >= MIN_EMBEDDED_LENGTH && text.contains(secret)) =>
                {
                    let parts = text.split(secret).flat_map(|part| [Expr::Secret(name.clone()), Expr::text(part)]);
                    *node = Expr::concat(parts.skip(1).collect::<Vec<_>>());
                }
                Expr::Text(text) if in_json.iter().any(|quoted| text.contains(quoted)) => {
                    *node = Expr::Unreadable(Box::default());
                }
                _ => {}
            });
        }
    }

    fn hide(&mut self, name: &str, value: &str) -> Expr {
        if let Some((known, _)) = self.values.iter().find(|(_, known)| *known == value) {
            return Expr::Secret(known.clone());
        }
        let ascii = name.replace(|c: char| !c.is_ascii_alphanumeric(), " ").to_snake_case();
        let stem =
            if ascii.starts_with(|first: char| first.is_ascii_alphabetic()) { ascii } else { format!("secret{ascii}") };
        let numbered = (2..=self.values.len() + 1).map(|number| format!("{stem}_{number}"));
        let name = std::iter::once(stem.clone())
            .chain(numbered)
            .find(|name| !self.values.contains_key(name))
            .unwrap_or(stem.clone());
        self.values.insert(name.clone(), value.to_owned());
        Expr::Secret(name)
    }
}

/// A schema that knows only which members of these bodies are nested blocks.
fn outline<'a>(bodies: impl IntoIterator<Item = &'a Body>) -> Block {
    let mut inner: BTreeMap<&String, Vec<&Body>> = BTreeMap::new();
    for (name, expr) in bodies.into_iter().flatten() {
        expr.blocks().into_iter().for_each(|blocks| inner.entry(name).or_default().extend(blocks));
    }
    let nested = |(name, bodies): (&String, Vec<&Body>)| {
        (name.clone(), NestedBlock { nesting: Nesting::List, block: outline(bodies), min_items: 0, max_items: 0 })
    };
    Block { blocks: inner.into_iter().map(nested).collect(), ..Block::default() }
}

fn bodies(expr: &mut Expr) -> Vec<&mut Body> {
    match expr {
        Expr::Block(body) | Expr::Map(body) => vec![body],
        Expr::List(items) | Expr::Set(items) => items.iter_mut().flat_map(bodies).collect(),
        _ => Vec::new(),
    }
}

/// For a pair such as `{name = "TOKEN", value = ".."}`: the name that it gives, and the key of its value.
fn named_value(members: &Body) -> Option<(String, String)> {
    let ending_in = |endings: [&'static str; 2]| {
        members.iter().find(move |(key, _)| {
            let in_capitals = !key.contains(char::is_lowercase);
            !in_capitals && endings.iter().any(|ending| key.to_ascii_lowercase().ends_with(ending))
        })
    };
    let (value_key, _) = members.get_key_value("value").or_else(|| ending_in(["value", "values"]))?;
    let (_, name) = members.get_key_value("name").or_else(|| ending_in(["name", "key"]))?;
    Some((name.as_text()?.to_owned(), value_key.clone()))
}
