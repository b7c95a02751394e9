//! Reads the JSON syntax into the tree that the native one would give.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::value::RawValue;
use unclick_project::json_labels;

use super::native::Reader;
use super::{Attribute, Block, Kind, Node, Part, Quoting, Span, Syntax};

const COMMENT: &str = "//";

/// Reads a file of code, or with `PlainJson` one of values.
pub(crate) fn file(text: &str, syntax: Syntax) -> Result<Block, (usize, String)> {
    let root = document(text).map_err(|error| (error.line(), error.to_string()))?;
    Ok(Json(text).block(if syntax == Syntax::PlainJson { "values" } else { "" }, Vec::new(), &root, root.span.clone()))
}

/// Reads JSON whose strings are plain text.
pub(crate) fn document(text: &str) -> serde_json::Result<Rc<Node>> {
    // This also limits the nesting.
    serde_json::from_str::<serde_json::Value>(text)?;
    Json(text).node(serde_json::from_str(text)?)
}

struct Json<'a>(&'a str);

impl Json<'_> {
    fn span(&self, raw: &RawValue) -> Span {
        let start = raw.get().as_ptr().addr() - self.0.as_ptr().addr();
        start..start + raw.get().len()
    }

    fn node(&self, raw: &RawValue) -> serde_json::Result<Rc<Node>> {
        let (span, text) = (self.span(raw), raw.get());
        let kind = match text.as_bytes().first() {
            Some(b'"') => Kind::Text(vec![Part::Text(serde_json::from_str(text)?)], Quoting::Quotes),
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                Kind::List(items.into_iter().map(|item| self.node(item)).collect::<Result<_, _>>()?)
            }
            Some(b'{') => Kind::Object(self.members(text, span.start)?),
            _ => Kind::Literal(serde_json::from_str(text)?),
        };
        Ok(Rc::new(Node { span, syntax: Syntax::PlainJson, kind }))
    }

    /// The parser gives the values' places. A key is the string between the value before it and its own.
    fn members(&self, text: &str, start: usize) -> serde_json::Result<Vec<[Rc<Node>; 2]>> {
        let mut values: Vec<&RawValue> = serde_json::from_str::<HashMap<String, _>>(text)?.into_values().collect();
        values.sort_by_key(|value| self.span(value).start);
        let (mut members, mut done) = (Vec::new(), start);
        for value in values {
            let before = self.0[done..self.span(value).start].trim_end().trim_end_matches(':');
            members.push([
                self.node(serde_json::from_str(&before[before.find('"').unwrap_or_default()..])?)?,
                self.node(value)?,
            ]);
            done = self.span(value).end;
        }
        Ok(members)
    }

    fn block(&self, kind: &str, labels: Vec<String>, object: &Node, span: Span) -> Block {
        let syntax = if kind == "values" { Syntax::PlainJson } else { Syntax::Json };
        let (braces, entries, attributes, blocks) = (object.span.clone(), object.entries(), Vec::new(), Vec::new());
        let mut block = Block { kind: kind.to_owned(), labels, span, braces, syntax, attributes, blocks, entries };
        let Kind::Object(members) = &object.kind else { return block };
        for [key, value] in members {
            let (name, span) = (key.as_text().unwrap_or_default(), key.span.start..value.span.end);
            let is_object = |node: &Node| matches!(node.kind, Kind::Object(_));
            let holds_objects = is_object(value) || value.children().first().is_some_and(|first| is_object(first));
            // A dynamic block may stand in another's content, as in a resource.
            let parent = if kind == "content" { "resource" } else { kind };
            match json_labels(parent, name, holds_objects) {
                _ if name == COMMENT => {}
                Some(count) => self.blocks(name, &[], count, value, span, &mut block.blocks),
                None => {
                    let value = match (kind, name) {
                        ("values", _) | ("variable", "default") => value.clone(),
                        ("variable", "type") | (_, "from" | "to" | "depends_on" | "iterator") => {
                            self.with_strings(value, true)
                        }
                        _ => self.with_strings(value, false),
                    };
                    block.attributes.push(Attribute { name: name.to_owned(), span, value });
                }
            }
        }
        block
    }

    /// An object of labels may not be empty, so an only block has the span of what holds it.
    fn blocks(
        &self,
        kind: &str,
        labels: &[String],
        missing: usize,
        node: &Node,
        span: Span,
        found: &mut Vec<Rc<Block>>,
    ) {
        let entries = node.entries();
        let own = |at: usize| if entries.len() == 1 { span.clone() } else { entries[at].clone() };
        match &node.kind {
            Kind::List(items) => {
                items
                    .iter()
                    .enumerate()
                    .for_each(|(at, item)| self.blocks(kind, labels, missing, item, own(at), found));
            }
            Kind::Object(_) if missing == 0 => found.push(self.block(kind, labels.to_vec(), node, span).into()),
            Kind::Object(members) => {
                for (at, [label, inner]) in members.iter().enumerate() {
                    let labels = [labels, &[label.as_text().unwrap_or_default().to_owned()]].concat();
                    self.blocks(kind, &labels, missing - 1, inner, own(at), found);
                }
            }
            _ => {}
        }
    }

    /// The node with its strings read as templates, or as code.
    fn with_strings(&self, node: &Rc<Node>, are_code: bool) -> Rc<Node> {
        let span = node.span.clone();
        let kind = match &node.kind {
            Kind::List(items) => Kind::List(items.iter().map(|item| self.with_strings(item, are_code)).collect()),
            Kind::Object(members) => Kind::Object(
                members.iter().map(|pair| pair.each_ref().map(|part| self.with_strings(part, are_code))).collect(),
            ),
            Kind::Literal(value) => Kind::Literal(value.clone()),
            _ => {
                let text = node.as_text().unwrap_or_default();
                let offsets = raw_offsets(&self.0[span.start + 1..span.end - 1], text);
                let in_file = |at: usize| span.start + 1 + offsets.get(at).copied().unwrap_or_default();
                let reader = Reader { text, syntax: Syntax::Quoted, in_file: &in_file };
                let read = if are_code {
                    reader.expression().map(|code| {
                        Node { span: span.clone(), syntax: Syntax::Json, kind: Kind::Parentheses(code) }.into()
                    })
                } else {
                    reader.template(span.clone(), Syntax::Json, Quoting::Quotes)
                };
                return read.unwrap_or_else(|| node.clone());
            }
        };
        Rc::new(Node { span, syntax: Syntax::Json, kind })
    }
}

/// For each byte of a string's text, and for its end, the offset in the string as it is written.
fn raw_offsets(raw: &str, text: &str) -> Vec<usize> {
    let (mut offsets, mut at) = (Vec::with_capacity(text.len() + 1), 0);
    for character in text.chars() {
        offsets.extend(std::iter::repeat_n(at, character.len_utf8()));
        at += match raw.as_bytes().get(at..at + 2) {
            Some(b"\\u") => 6 * character.len_utf16(),
            Some([b'\\', _]) => 2,
            _ => character.len_utf8(),
        };
    }
    offsets.push(at);
    offsets
}
