//! Settings in a form in which two spellings of one value are equal.

use std::collections::BTreeMap;

use unclick_model::{Expr, Function, Number, Value, glob_matches};

/// A shorter secret could be part of any text by chance, so only a whole value counts as a copy of it.
const MIN_EMBEDDED_LENGTH: usize = 8;
/// How the name of a download starts if it could not be saved. Any other is named by its hash.
const MISSING_FILE: &str = "missing.";

pub(crate) type Members = BTreeMap<String, Node>;

/// It has no `Debug`, because it holds secrets.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Node {
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
    List(Vec<Node>),
    /// Sorted.
    Set(Vec<Node>),
    Object(Members),
    /// What a string spells in JSON.
    Document(Box<Node>),
    Secret(Secret),
    /// A value that the scan could not read.
    Unknown,
}

/// A text with secrets in it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Secret {
    /// The text before, between and after them.
    pub around: Vec<String>,
    /// All of it, if it can be compared.
    pub value: Option<String>,
}

impl Node {
    /// Makes a set, sorted so that order does not affect equality.
    pub fn set(mut items: Vec<Self>) -> Self {
        items.sort();
        Self::Set(items)
    }

    /// Whether a provider would not tell it from an unset argument.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Text(text) => text.is_empty(),
            Self::List(items) | Self::Set(items) => items.is_empty(),
            _ => false,
        }
    }

    /// Looks up a member, if this is an object.
    pub fn member(&self, name: &str) -> Option<&Self> {
        if let Self::Object(members) = self { members.get(name) } else { None }
    }

    /// Visits itself and all that is in it, until `test` holds.
    pub fn any<'a>(&'a self, test: &mut impl FnMut(&'a Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(items) | Self::Set(items) => items.iter().any(|item| item.any(test)),
                Self::Object(members) => members.values().any(|member| member.any(test)),
                Self::Document(content) => content.any(test),
                _ => false,
            }
    }

    /// Whether there is a secret anywhere in it.
    pub fn holds_secret(&self) -> bool {
        self.any(&mut |node| matches!(node, Self::Secret(_)))
    }

    /// Drops the members whose dotted path matches. `at` is its own path.
    pub fn ignore(&mut self, globs: &[&str], at: &str) {
        match self {
            Self::Object(members) => members.retain(|name, member| {
                let path = if at.is_empty() { name.clone() } else { format!("{at}.{name}") };
                let was_empty = member.has_only_empty_objects();
                member.ignore(globs, &path);
                (was_empty || !member.has_only_empty_objects()) && !globs.iter().any(|glob| glob_matches(glob, &path))
            }),
            Self::List(items) => items.iter_mut().for_each(|item| item.ignore(globs, at)),
            Self::Set(items) => {
                items.iter_mut().for_each(|item| item.ignore(globs, at));
                items.sort();
            }
            Self::Document(content) => content.ignore(globs, at),
            _ => {}
        }
    }

    /// Whether it is only objects with nothing in them.
    fn has_only_empty_objects(&self) -> bool {
        match self {
            Self::Object(members) => members.is_empty(),
            Self::List(items) | Self::Set(items) => items.iter().all(Self::has_only_empty_objects),
            _ => false,
        }
    }
}

/// Makes nodes of one side's values.
pub(crate) struct Reader<'a> {
    /// Its secrets by name, if those of both sides are at hand.
    pub secrets: Option<&'a BTreeMap<String, String>>,
    /// What either side is known to keep secret.
    pub hidden: &'a [&'a str],
}

impl Reader<'_> {
    /// Converts an expression to its comparable form.
    pub fn node(&self, expr: &Expr) -> Node {
        self.read(expr, false)
    }

    fn read(&self, expr: &Expr, in_document: bool) -> Node {
        let each = |items: &[Expr]| items.iter().map(|item| self.read(item, in_document)).collect();
        match expr {
            Expr::Null => Node::Null,
            Expr::Bool(flag) => Node::Bool(*flag),
            Expr::Number(number) => Node::Number(number.clone()),
            Expr::Text(text) => self.text(text, in_document),
            Expr::List(items) => Node::List(each(items)),
            Expr::Set(items) => Node::set(each(items)),
            Expr::Map(members) | Expr::Block(members) => {
                Node::Object(members.iter().map(|(key, item)| (key.clone(), self.read(item, in_document))).collect())
            }
            Expr::Call(function, arguments) => match (function, arguments.as_slice()) {
                (Function::JsonEncode, [content]) => Node::Document(self.read(content, true).into()),
                (Function::Base64Encode, [content]) => self.read(content, in_document),
                _ => Node::Unknown,
            },
            Expr::Secret(_) => self.secret(std::slice::from_ref(expr)),
            Expr::Concat(parts) => self.secret(parts),
            Expr::File(name) if !name.starts_with(MISSING_FILE) => Node::Text(name.clone()),
            Expr::File(_) | Expr::Unreadable(_) | Expr::Ref(_) | Expr::Dynamic(_) => Node::Unknown,
        }
    }

    fn text(&self, text: &str, in_document: bool) -> Node {
        if self.reveals(text) {
            return Node::Secret(Secret { around: vec![String::new(); 2], value: Some(text.to_owned()) });
        }
        if !in_document
            && text.trim_start().starts_with(['{', '['])
            && let Ok(json) = serde_json::from_str::<serde_json::Value>(text)
        {
            return Node::Document(self.read(&Expr::from(&Value::from(json)), true).into());
        }
        Node::Text(text.to_owned())
    }

    fn reveals(&self, text: &str) -> bool {
        self.hidden
            .iter()
            .any(|secret| text == *secret || (secret.len() >= MIN_EMBEDDED_LENGTH && text.contains(secret)))
    }

    fn secret(&self, parts: &[Expr]) -> Node {
        let between = parts.split(|part| part.as_text().is_none());
        let mut around: Vec<String> = between.map(|texts| texts.iter().filter_map(Expr::as_text).collect()).collect();
        if around.iter().any(|text| self.reveals(text)) {
            around = vec![String::new(); 2];
        }
        let value = Expr::Concat(parts.to_vec()).evaluate(&|stand_in| match (stand_in, self.secrets) {
            (Expr::Secret(name), Some(secrets)) => {
                secrets.get(name).map_or(Value::Unknown, |text| text.as_str().into())
            }
            _ => Value::Unknown,
        });
        Node::Secret(Secret { around, value: value.as_str().map(str::to_owned) })
    }
}
