//! A block of configuration, whichever syntax it was written in.

use std::collections::BTreeMap;
use std::path::Path;

use hcl::edit::expr::Expression;
use hcl::edit::structure::{Body, Structure};
use hcl::edit::{Decorate, Span};

use crate::{Error, files, syntax};

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    pub arguments: BTreeMap<String, Expression>,
    pub blocks: Vec<Block>,
    /// Its file, with the line if that is known.
    pub place: String,
}

impl Block {
    /// Parses a file in the native syntax. The parser limits its nesting.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = files::text(path)?;
        let body = hcl::edit::parser::parse_body(&text).map_err(|error| Error::Syntax {
            place: format!("{}:{}", path.display(), error.location().line()),
            cause: error.message().to_owned(),
        })?;
        let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        Ok(Self::of(body, &|offset| format!("{}:{}", path.display(), breaks.partition_point(|at| *at < offset) + 1)))
    }

    fn of(body: Body, place: &impl Fn(usize) -> String) -> Self {
        let mut parsed = Self::default();
        for structure in body {
            match structure {
                Structure::Attribute(mut attribute) => {
                    attribute.value.decor_mut().clear();
                    parsed.arguments.insert(attribute.key.as_str().to_owned(), attribute.value);
                }
                Structure::Block(block) => parsed.blocks.push(Self {
                    kind: block.ident.as_str().to_owned(),
                    labels: block.labels.iter().map(|label| label.as_str().to_owned()).collect(),
                    place: place(block.span().map_or(0, |span| span.start)),
                    ..Self::of(block.body, place)
                }),
            }
        }
        parsed
    }

    /// An argument's expression, without parentheses or `"${ }"` around it.
    pub fn get(&self, argument: &str) -> Option<&Expression> {
        self.arguments.get(argument).map(syntax::bare)
    }

    /// An argument's value, if it is a string literal.
    pub fn text(&self, argument: &str) -> Option<&str> {
        self.get(argument)?.as_str()
    }

    /// The nested blocks of one kind.
    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Self> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    /// Its kind, or for a dynamic block the kind that it makes.
    pub fn name(&self) -> &str {
        self.labels.first().filter(|_| self.kind == "dynamic").unwrap_or(&self.kind)
    }

    /// Lays a block of an override file over this one.
    pub fn overlay(&mut self, over: Self) {
        self.arguments.extend(over.arguments);
        let (lifecycles, others): (Vec<_>, Vec<_>) = over.blocks.into_iter().partition(|new| new.kind == "lifecycle");
        self.blocks.retain(|old| others.iter().all(|new| new.name() != old.name()));
        self.blocks.extend(others);
        for new in lifecycles {
            match self.blocks.iter_mut().find(|old| old.kind == new.kind) {
                Some(old) => old.overlay(new),
                None => self.blocks.push(new),
            }
        }
    }
}
