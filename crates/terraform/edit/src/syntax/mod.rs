//! Code as a tree in which everything knows its bytes, whichever syntax it was written in.

pub(crate) mod json;
pub(crate) mod native;

use std::ops::Range;
use std::rc::Rc;

use hcl_edit::expr::{BinaryOperator, UnaryOperator};
use unclick_model::Value;

pub(crate) type Span = Range<usize>;

/// How text that takes a node's place must be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Native,
    /// JSON whose strings are templates, as in a `.tf.json` file.
    Json,
    /// JSON whose strings are plain text.
    PlainJson,
    /// Native code inside a JSON string.
    Quoted,
    /// JSON that is the text of a template, such as a policy in a heredoc.
    Document,
}

/// An expression.
#[derive(Debug)]
pub(crate) struct Node {
    pub span: Span,
    pub syntax: Syntax,
    pub kind: Kind,
}

#[derive(Debug)]
pub(crate) enum Kind {
    /// Null, a boolean or a number.
    Literal(Value),
    Text(Vec<Part>, Quoting),
    List(Vec<Rc<Node>>),
    /// Each key, with its value.
    Object(Vec<[Rc<Node>; 2]>),
    Name(String),
    Access(Rc<Node>, Vec<Access>),
    Call {
        name: String,
        arguments: Vec<Rc<Node>>,
        expands_last: bool,
    },
    If([Rc<Node>; 3]),
    Unary(UnaryOperator, Rc<Node>),
    Binary(BinaryOperator, [Rc<Node>; 2]),
    For(For),
    Parentheses(Rc<Node>),
    /// A template with directives, and the expressions in it.
    Directives(Vec<Rc<Node>>),
}

#[derive(Debug)]
pub(crate) enum Part {
    Text(String),
    Hole(Rc<Node>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Quoting {
    Quotes,
    /// The key of an object, as a bare word.
    Bare,
    /// The lines of a heredoc, or all of a file, less the indentation that Terraform strips.
    Lines {
        content: Span,
        indent: usize,
        is_template: bool,
    },
}

#[derive(Debug)]
pub(crate) enum Access {
    /// With where it ends.
    Attribute(String, usize),
    Index(Rc<Node>),
    Splat {
        takes_indexes: bool,
    },
}

#[derive(Debug)]
pub(crate) struct For {
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Rc<Node>,
    pub key: Option<Rc<Node>>,
    pub value: Rc<Node>,
    pub condition: Option<Rc<Node>>,
    pub groups: bool,
}

#[derive(Debug)]
pub(crate) struct Attribute {
    pub name: String,
    pub span: Span,
    pub value: Rc<Node>,
}

/// A block, or a whole file.
#[derive(Debug)]
pub(crate) struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    /// What goes if it is removed.
    pub span: Span,
    /// Its body, with the braces.
    pub braces: Span,
    pub syntax: Syntax,
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Rc<Block>>,
    /// All that is directly inside it, in order.
    pub entries: Vec<Span>,
}

impl Block {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Its kind, or for a dynamic block the kind that it makes.
    pub fn name(&self) -> &str {
        self.labels.first().filter(|_| self.kind == "dynamic").unwrap_or(&self.kind)
    }

    /// Visits its attributes and those of the blocks in it.
    pub fn each_attribute<'b>(&'b self, visit: &mut impl FnMut(&'b Attribute)) {
        self.attributes.iter().for_each(&mut *visit);
        self.blocks.iter().for_each(|block| block.each_attribute(visit));
    }
}

impl Node {
    /// The expressions directly inside it.
    pub fn children(&self) -> Vec<&Rc<Self>> {
        match &self.kind {
            Kind::Literal(_) | Kind::Name(_) => Vec::new(),
            Kind::Text(parts, _) => {
                parts.iter().filter_map(|part| if let Part::Hole(hole) = part { Some(hole) } else { None }).collect()
            }
            Kind::List(items) | Kind::Call { arguments: items, .. } | Kind::Directives(items) => items.iter().collect(),
            Kind::Object(members) => members.iter().flatten().collect(),
            Kind::Access(base, steps) => {
                let indexes =
                    steps.iter().filter_map(|step| if let Access::Index(at) = step { Some(at) } else { None });
                std::iter::once(base).chain(indexes).collect()
            }
            Kind::If(parts) => parts.iter().collect(),
            Kind::Binary(_, parts) => parts.iter().collect(),
            Kind::Unary(_, inner) | Kind::Parentheses(inner) => vec![inner],
            Kind::For(each) => {
                [&each.collection, &each.value].into_iter().chain(&each.key).chain(&each.condition).collect()
            }
        }
    }

    /// Visits it and all that is in it, each with the node around it.
    pub fn visit<'n>(
        self: &'n Rc<Self>,
        parent: Option<&'n Rc<Self>>,
        visit: &mut impl FnMut(&'n Rc<Self>, Option<&'n Rc<Self>>),
    ) {
        visit(self, parent);
        self.children().into_iter().for_each(|child| child.visit(Some(self), visit));
    }

    /// Whether it can be a variable's default.
    pub fn is_constant(&self) -> bool {
        matches!(self.kind, Kind::Literal(_) | Kind::Text(..) | Kind::List(_) | Kind::Object(_))
            && self.children().iter().all(|child| child.is_constant())
    }

    /// Its text, if it is a string without interpolations.
    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(parts, _) => match parts.as_slice() {
                [] => Some(""),
                [Part::Text(text)] => Some(text),
                _ => None,
            },
            _ => None,
        }
    }

    /// The names with which a reference starts, such as `var` and `size`, up to its first index.
    pub fn names(&self) -> Vec<&str> {
        match &self.kind {
            Kind::Name(name) => vec![name],
            Kind::Access(base, steps) if let Kind::Name(first) = &base.kind => {
                let rest = steps
                    .iter()
                    .map_while(|step| if let Access::Attribute(name, _) = step { Some(name) } else { None });
                std::iter::once(first).chain(rest).map(String::as_str).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The spans of the entries of a list or an object.
    pub fn entries(&self) -> Vec<Span> {
        match &self.kind {
            Kind::List(items) | Kind::Call { arguments: items, .. } => {
                items.iter().map(|item| item.span.clone()).collect()
            }
            Kind::Object(members) => members.iter().map(|[key, value]| key.span.start..value.span.end).collect(),
            _ => Vec::new(),
        }
    }
}
