//! A stack's parameter file, in the forms that the AWS CLI and other deployment tools read.

use std::ops::Range;

use unclick_cloudformation::Node;
use unclick_template::{Document, Edit, Item, Kind, position};

use crate::Values;
use crate::values::{below, typed_like};

/// Why a parameter file cannot be used. No message quotes the file, which may hold secrets.
#[derive(Debug, thiserror::Error)]
pub enum ParameterFileError {
    #[error("it is neither JSON, YAML nor lines of NAME=VALUE: see line {0}")]
    Malformed(usize),
    #[error("line {0} gives no parameter's name and value")]
    NoParameter(usize),
    #[error("it gives {0} twice")]
    Twice(String),
    #[error("the value of {0} cannot be written into it")]
    Uneditable(String),
}

/// A file that gives parameters their values.
#[derive(Clone)]
pub struct ParameterFile {
    text: String,
    /// None for lines of `NAME=VALUE`.
    document: Option<Document>,
    entries: Vec<Given>,
}

#[derive(Clone)]
struct Given {
    name: String,
    /// None if the stack's own value stays, or another tool works it out.
    value: Option<String>,
    /// Of its value, or of its element where that is a text or has no value.
    path: Vec<String>,
    span: Range<usize>,
}

/// The map or the list that holds the parameters.
fn holder(document: &Document) -> (Vec<String>, &Item) {
    let root = document.root();
    let section = root.entries().iter().find(|entry| {
        entry.key.eq_ignore_ascii_case("parameters")
            && matches!(entry.value.kind, Kind::Map(_) | Kind::List(_) | Kind::Null)
    });
    section.map_or((Vec::new(), root), |entry| (vec![entry.key.clone()], &entry.value))
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric())
}

fn value_of(item: &Item) -> Option<String> {
    let Kind::List(items) = &item.kind else { return item.scalar() };
    Some(items.iter().map(Item::scalar).collect::<Option<Vec<_>>>()?.join(","))
}

impl ParameterFile {
    /// An empty one, in the form that unclick writes.
    pub fn empty() -> Self {
        let text = "[]\n".to_owned();
        Self { document: Document::parse(text.clone()).ok(), text, entries: Vec::new() }
    }

    /// Reads a list of `ParameterKey` and `ParameterValue` or of `NAME=VALUE`, a map that may stand under `Parameters`,
    /// or lines of `NAME=VALUE`.
    pub fn parse(text: String) -> Result<Self, ParameterFileError> {
        let is_blank = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('#');
        let first = text.lines().find(|line| !is_blank(line));
        let file = if first.is_none_or(|line| line.split_once('=').is_some_and(|(name, _)| is_name(name.trim()))) {
            Self { entries: Self::lines(&text)?, document: None, text }
        } else {
            let document = Document::parse(text.clone()).map_err(|error| match error {
                unclick_template::Error::Malformed { line, .. } => ParameterFileError::Malformed(line),
                _ => ParameterFileError::Malformed(1),
            })?;
            Self { entries: Self::entries(&document)?, document: Some(document), text }
        };
        let mut seen = std::collections::HashSet::new();
        match file.entries.iter().find(|given| !seen.insert(given.name.clone())) {
            Some(given) => Err(ParameterFileError::Twice(given.name.clone())),
            None => Ok(file),
        }
    }

    fn lines(text: &str) -> Result<Vec<Given>, ParameterFileError> {
        let (mut entries, mut start) = (Vec::new(), 0);
        for (row, line) in text.split_inclusive('\n').enumerate() {
            if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                let pair = line.split_once('=').filter(|(name, _)| is_name(name.trim()));
                let (name, rest) = pair.ok_or(ParameterFileError::NoParameter(row + 1))?;
                let unquoted =
                    ['"', '\''].into_iter().find_map(|quote| rest.trim().strip_prefix(quote)?.strip_suffix(quote));
                let value = unquoted.unwrap_or(rest.trim());
                let blanks = if rest.trim().is_empty() { 0 } else { rest.len() - rest.trim_start().len() };
                let from = start + name.len() + 1 + blanks + usize::from(unquoted.is_some());
                let (name, span) = (name.trim().to_owned(), from..from + value.len());
                entries.push(Given { name, value: Some(value.to_owned()), path: Vec::new(), span });
            }
            start += line.len();
        }
        Ok(entries)
    }

    fn entries(document: &Document) -> Result<Vec<Given>, ParameterFileError> {
        let (at, holder) = holder(document);
        let fault = |item: &Item| ParameterFileError::NoParameter(position(document.source(), item.span.start).0);
        let of_element = |(index, item): (usize, &Item)| {
            let path = below(&at, &[&index.to_string()]);
            let (name, value) = match item.text() {
                Some(text) => text.split_once('=').map(|(name, value)| (name.to_owned(), Some(value.to_owned())))?,
                None => (item.get("ParameterKey")?.scalar()?, item.get("ParameterValue").and_then(value_of)),
            };
            let own = item.get("ParameterValue");
            let path = if own.is_some() { below(&path, &["ParameterValue"]) } else { path };
            Some(Given { name, value, path, span: own.unwrap_or(item).span.clone() })
        };
        match &holder.kind {
            Kind::List(items) => {
                items.iter().enumerate().map(|one| of_element(one).ok_or_else(|| fault(one.1))).collect()
            }
            Kind::Map(entries) => Ok(entries
                .iter()
                .map(|entry| Given {
                    name: entry.key.clone(),
                    value: value_of(&entry.value),
                    path: below(&at, &[&entry.key]),
                    span: entry.value.span.clone(),
                })
                .collect()),
            Kind::Null => Ok(Vec::new()),
            _ => Err(fault(holder)),
        }
    }

    /// The file's content.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Every parameter that it names, also without a value.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|given| given.name.as_str())
    }

    /// The values that it spells out.
    pub fn values(&self) -> Values {
        self.entries.iter().filter_map(|given| Some((given.name.clone(), given.value.clone()?))).collect()
    }

    /// The line on which it gives this parameter, or else 1.
    pub fn line_of(&self, name: &str) -> usize {
        let given = self.entries.iter().find(|given| given.name == name);
        given.map_or(1, |given| position(&self.text, given.span.start).0)
    }

    /// A copy that gives these values too, and is otherwise as it was.
    pub fn with(&self, values: &Values) -> Result<Self, ParameterFileError> {
        values.iter().try_fold(self.clone(), |file, (name, value)| {
            let mut expected = file.values();
            if expected.insert(name.clone(), value.clone()).as_ref() == Some(value) {
                return Ok(file);
            }
            let edited = file.text_with(name, value).and_then(|text| Self::parse(text).ok());
            edited
                .filter(|edited| edited.values() == expected)
                .ok_or_else(|| ParameterFileError::Uneditable(name.clone()))
        })
    }

    fn text_with(&self, name: &str, value: &str) -> Option<String> {
        let given = self.entries.iter().find(|given| given.name == name);
        let Some(document) = &self.document else {
            let (mut text, newline) = (self.text.clone(), if self.text.contains("\r\n") { "\r\n" } else { "\n" });
            match given {
                Some(given) => text.replace_range(given.span.clone(), value),
                None => text.extend([
                    if text.is_empty() || text.ends_with('\n') { "" } else { newline },
                    name,
                    "=",
                    value,
                    newline,
                ]),
            }
            return Some(text);
        };
        let (at, holder) = holder(document);
        let is_list = matches!(holder.kind, Kind::List(_));
        let element = match holder.as_list().first().and_then(Item::text) {
            Some(_) => Node::text(format!("{name}={value}")),
            None => Node::map([("ParameterKey", Node::text(name)), ("ParameterValue", Node::text(value))]),
        };
        let edited = match given.and_then(|given| Some((&given.path, document.at(&given.path)?))) {
            Some((path, _)) if is_list && path.len() == at.len() + 1 => document.replaced(path, &element),
            // Such as a resolver of Sceptre, whose result is not this file's to change.
            Some((_, old)) if value_of(old).is_none() && !matches!(old.kind, Kind::Null) => return None,
            Some((path, old)) => document.replaced(path, &like(value, old)),
            None if is_list && holder.as_list().is_empty() && at.is_empty() => {
                return Some(Node::List(vec![element]).json());
            }
            None if is_list => document.inserted(&at, usize::MAX, &element),
            None => document.edited(&[Edit::Set(below(&at, &[name]), Node::text(value))]),
        };
        Some(edited.ok()?.source().to_owned())
    }
}

fn like(value: &str, old: &Item) -> Node {
    if matches!(old.kind, Kind::List(_)) {
        Node::List(value.split(',').map(Node::text).collect())
    } else {
        typed_like(value, old)
    }
}
