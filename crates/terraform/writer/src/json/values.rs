//! An expression as JSON, in each of the ways in which Terraform reads a string there.

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::template::Element;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::strings::quote;

pub(super) type Members = IndexMap<String, Json>;

/// Keeps the order of members, and every digit of a number.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Json {
    Null,
    Bool(bool),
    Number(Box<RawValue>),
    Text(String),
    List(Vec<Json>),
    Object(Members),
}

impl Json {
    /// A template that is one interpolation gives that value as it is, of whatever type.
    pub fn computed(code: &str) -> Self {
        Self::Text(format!("${{{code}}}"))
    }
}

/// What Terraform takes a string for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StringMode {
    Template,
    Text,
    /// An address or a type.
    Code,
}

/// The HCL that was parsed.
#[derive(Clone, Copy)]
pub(super) struct Source<'a>(pub &'a str);

impl<'a> Source<'a> {
    /// The source text of a parsed item.
    pub fn of(self, parsed: &impl Span) -> &'a str {
        parsed.span().and_then(|span| self.0.get(span)).unwrap_or_default()
    }

    /// Converts an expression to JSON that Terraform reads as the same value.
    pub fn value(self, expr: &Expression, reading: StringMode) -> Result<Json, String> {
        Ok(match expr {
            Expression::Null(_) => Json::Null,
            Expression::Bool(flag) => Json::Bool(**flag),
            Expression::Number(_) => {
                Json::Number(RawValue::from_string(self.of(expr).to_owned()).map_err(|error| error.to_string())?)
            }
            Expression::Array(items) => {
                Json::List(items.iter().map(|item| self.value(item, reading)).collect::<Result<_, _>>()?)
            }
            Expression::Object(members) => {
                let mut object = Members::new();
                for (key, member) in members {
                    let key = match key {
                        ObjectKey::Ident(name) => name.as_str().to_owned(),
                        ObjectKey::Expression(key) => self.string(key, reading)?,
                    };
                    object.insert(key, self.value(member.expr(), reading)?);
                }
                Json::Object(object)
            }
            _ => Json::Text(self.string(expr, reading)?),
        })
    }

    fn string(self, expr: &Expression, reading: StringMode) -> Result<String, String> {
        let element = |element: &Element| match element {
            Element::Literal(text) => in_template(text),
            other => self.of(other).to_owned(),
        };
        Ok(match (reading, expr) {
            (StringMode::Template, Expression::String(text)) => in_template(text),
            (StringMode::Template, Expression::StringTemplate(template)) => template.iter().map(element).collect(),
            (StringMode::Template, _) => format!("${{{}}}", self.code(expr)),
            (StringMode::Text, Expression::String(text)) => text.value().clone(),
            (StringMode::Text, _) => return Err("an expression stands where only a constant can".into()),
            (StringMode::Code, _) => self.code(expr),
        })
    }

    /// The expression in HCL, on one line as far as that is easy.
    pub fn code(self, expr: &Expression) -> String {
        let joined = |items: &mut dyn Iterator<Item = &Expression>| {
            items.map(|item| self.code(item)).collect::<Vec<_>>().join(", ")
        };
        match expr {
            Expression::Array(items) => format!("[{}]", joined(&mut items.iter())),
            Expression::FuncCall(call) if !call.name.is_namespaced() && !call.args.expand_final() => {
                format!("{}({})", call.name.name.as_str(), joined(&mut call.args.iter()))
            }
            Expression::Object(members) => {
                object_code(members.iter().map(|(key, member)| (self.of(key), self.code(member.expr()))))
            }
            _ => self.of(expr).to_owned(),
        }
    }
}

pub(super) fn object_code<'a>(members: impl Iterator<Item = (&'a str, String)>) -> String {
    format!("{{{}}}", members.map(|(key, code)| format!("{key} = {code}")).collect::<Vec<_>>().join(", "))
}

/// Text as a part of a template. Outside quotes, Terraform drops a byte order mark and misreads a carriage return.
fn in_template(text: &str) -> String {
    if text.starts_with('\u{feff}') || text.contains('\r') {
        format!("${{{}}}", quote(text))
    } else {
        text.replace("${", "$${").replace("%{", "%%{")
    }
}
