//! A template's text, with a tree that knows where each part of it stands.

mod edit;
mod json;
mod layout;
mod parts;
mod splice;
mod yaml;

use std::collections::HashSet;
use std::ops::Range;

use serde_json::{Value as Json, json};
use unclick_cloudformation::{Node, long_name, member};
use unclick_model::Number;

pub use edit::Edit;

/// The size of the largest template that is read: four times what CloudFormation takes.
pub const MAX_BYTES: usize = 4_000_000;
const MAX_DEPTH: usize = 100;
/// The most that YAML aliases may repeat, counting each value as its text and a byte more.
const MAX_REPEATED_BYTES: usize = 1_000_000;

/// Why a template cannot be parsed or edited.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("line {line}, column {column}: {reason}")]
    Malformed { line: usize, column: usize, reason: String },
    #[error("it is larger than the limit of {} MB", MAX_BYTES / 1_000_000)]
    TooLarge,
    #[error("it has more than the limit of {0} resources")]
    TooManyResources(usize),
    #[error("it is no CloudFormation template: it has no Resources")]
    NoTemplate,
    #[error("it cannot be edited without changing something else, as where an alias shares the part to edit")]
    Uneditable,
}

impl Error {
    pub(crate) fn at(source: &str, offset: usize, reason: impl Into<String>) -> Self {
        let (line, column) = position(source, offset);
        Self::Malformed { line, column, reason: reason.into() }
    }

    fn too_deep(source: &str, offset: usize) -> Self {
        Self::at(source, offset, format!("it is nested deeper than the limit of {MAX_DEPTH} levels"))
    }
}

/// The line and column of a byte, from 1.
pub fn position(source: &str, offset: usize) -> (usize, usize) {
    let before = &source[..source.floor_char_boundary(offset)];
    (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap_or_default().chars().count() + 1)
}

/// A template's source text together with its parsed tree.
#[derive(Clone, Debug)]
pub struct Document {
    source: String,
    root: Item,
    is_json: bool,
}

/// One value in a template, with its byte range in the source.
#[derive(Clone, Debug)]
pub struct Item {
    pub span: Range<usize>,
    pub kind: Kind,
    /// Whether a list or a map stands in brackets.
    is_flow: bool,
}

/// What an item holds. A function in its short form is read as the map of its long form.
#[derive(Clone, Debug)]
pub enum Kind {
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
    List(Vec<Item>),
    Map(Vec<Entry>),
}

/// A key and its value in a map.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub(crate) key_span: Range<usize>,
    pub value: Item,
}

impl Document {
    /// Reads a template in either YAML or JSON.
    pub fn parse(source: String) -> Result<Self, Error> {
        if source.len() > MAX_BYTES {
            return Err(Error::TooLarge);
        }
        // A list is no template, but a parameter file may be one.
        let opened = source.trim_start().strip_prefix(['{', '[']).map(str::trim_start);
        let inner = opened.filter(|_| source.trim_start().starts_with('[')).and_then(|rest| rest.strip_prefix('{'));
        let is_json = inner.or(opened).is_some_and(|rest| rest.trim_start().starts_with(['"', '}']));
        let root = if is_json { json::parse(&source)? } else { yaml::parse(&source)? };
        Ok(Self { source, root, is_json })
    }

    /// Parses a reply of `GetTemplate`. A `?` that may stand for a character outside ASCII becomes `UNKNOWN`.
    pub fn parse_returned(source: &str) -> Result<Self, Error> {
        let text = source.trim_start_matches(['\u{feff}', '?']);
        Self::parse(if source.is_ascii() { text.replace('?', crate::UNKNOWN) } else { text.to_owned() })
    }

    /// The template's text, with its comments and layout.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The top-level value, which holds the sections.
    pub fn root(&self) -> &Item {
        &self.root
    }

    /// Whether the text is JSON and not YAML.
    pub fn is_json(&self) -> bool {
        self.is_json
    }

    /// The comment lines between an entry's key and its first member, without their `#`.
    pub fn opening_comments(&self, entry: &Entry) -> Vec<String> {
        let end = entry.value.entries().first().map(|first| first.key_span.start);
        let between = end.and_then(|end| self.source.get(entry.key_span.end..end)).unwrap_or_default();
        between.lines().filter_map(|line| line.trim().strip_prefix("# ")).map(str::to_owned).collect()
    }

    /// The entries of `Resources`, `Outputs` and the like.
    pub fn section(&self, name: &str) -> &[Entry] {
        self.root.get(name).map_or(&[], Item::entries)
    }

    /// What a section declares under this name.
    pub fn declared(&self, section: &str, name: &str) -> Option<&Item> {
        self.root.get(section)?.get(name)
    }
}

impl Item {
    fn new(span: Range<usize>, kind: Kind) -> Self {
        Self { span, kind, is_flow: false }
    }

    /// Of a key that stands twice, CloudFormation takes the last.
    fn map(span: Range<usize>, mut entries: Vec<Entry>, is_flow: bool) -> Self {
        let mut seen = HashSet::new();
        let is_last: Vec<bool> = entries.iter().rev().map(|entry| seen.insert(entry.key.as_str())).collect();
        let mut is_last = is_last.into_iter().rev();
        entries.retain(|_| is_last.next() == Some(true));
        Self { span, kind: Kind::Map(entries), is_flow }
    }

    /// The entries of a map; empty for any other value.
    pub fn entries(&self) -> &[Entry] {
        if let Kind::Map(entries) = &self.kind { entries } else { &[] }
    }

    /// The entry with this key, if this is a map that has one.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    /// The value under this key, if this is a map that has one.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The elements of a list, or the one other thing.
    pub fn as_list(&self) -> &[Self] {
        match &self.kind {
            Kind::List(items) => items,
            Kind::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The string, if this is one. `scalar` also takes numbers and booleans.
    pub fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    /// A string, number or boolean as text, which is how CloudFormation takes them all.
    pub fn scalar(&self) -> Option<String> {
        match &self.kind {
            Kind::Bool(flag) => Some(flag.to_string()),
            Kind::Number(number) => Some(number.to_string()),
            Kind::Text(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// An intrinsic function's long name, and its argument.
    pub fn call(&self) -> Option<(&str, &Self)> {
        let [Entry { key, value, .. }] = self.entries() else { return None };
        (key == "Ref" || key.starts_with("Fn::")).then_some((key, value))
    }

    /// The value as plain JSON, with functions in their long form.
    pub fn json(&self) -> Json {
        match &self.kind {
            Kind::Null => Json::Null,
            Kind::Bool(flag) => json!(flag),
            Kind::Number(number) => number.to_json().into(),
            Kind::Text(text) => json!(text),
            Kind::List(items) => items.iter().map(Self::json).collect(),
            Kind::Map(entries) => {
                let value = |Entry { key, value, .. }: &Entry| match value.text().and_then(|text| text.split_once('.'))
                {
                    Some((resource, attribute)) if key == "Fn::GetAtt" => json!([resource, attribute]),
                    _ => value.json(),
                };
                entries.iter().map(|entry| (entry.key.clone(), value(entry))).collect()
            }
        }
    }

    /// Converts it for writing into another template. `replace` may give another value for any part.
    pub fn node(&self, replace: &impl Fn(&Self) -> Option<Node>) -> Node {
        const SHORT: [&str; 13] = [
            "And",
            "Base64",
            "Cidr",
            "Equals",
            "FindInMap",
            "GetAZs",
            "If",
            "ImportValue",
            "Join",
            "Not",
            "Or",
            "Select",
            "Sub",
        ];
        if let Some(replaced) = replace(self) {
            return replaced;
        }
        // After a tag, any other scalar would be read as text.
        if let Some((name, argument)) = self.call()
            && matches!(argument.kind, Kind::Text(_) | Kind::List(_) | Kind::Map(_))
            && let Some(short) = SHORT.into_iter().chain(["Ref"]).find(|short| long_name(short) == name)
        {
            return Node::call(short, argument.node(replace));
        }
        match &self.kind {
            Kind::Null => Node::Null,
            Kind::Bool(flag) => Node::Bool(*flag),
            Kind::Number(number) => Node::Number(number.clone()),
            Kind::Text(text) => Node::text(text),
            Kind::List(items) => Node::List(items.iter().map(|item| item.node(replace)).collect()),
            Kind::Map(entries) => {
                Node::Map(entries.iter().map(|entry| member(&entry.key, entry.value.node(replace))).collect())
            }
        }
    }
}
