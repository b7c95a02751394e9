//! Evaluates text that is kept in files, or that is JSON, so that a single value in it can be edited.

use std::rc::Rc;

use unclick_model::{Function, Value};

use super::Evaluator;
use crate::syntax::native::Reader;
use crate::syntax::{Kind, Node, Part, Quoting, Syntax, json};
use crate::traced::{Hop, Round, Scope, Site, Source, Traced};

fn is_document(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

/// The object or list that a text spells in JSON.
pub(crate) fn parse_document(text: &str) -> Option<Value> {
    is_document(text).then(|| serde_json::from_str(text).ok())?
}

impl Evaluator<'_> {
    /// Adds to a heredoc or a file the JSON that it spells, if it does.
    pub(super) fn with_document(&self, text: Traced) -> Traced {
        let document = || {
            let Site { scope, node } = text.site()?;
            let Kind::Text(_, Quoting::Lines { content, is_template, .. }) = &node.kind else { return None };
            let raw = scope.file.text.get(content.clone()).filter(|raw| is_document(raw))?;
            let (start, raw) = (content.end - raw.trim_start().len(), raw.trim());
            let parsed = if *is_template {
                Reader { text: raw, syntax: Syntax::Document, in_file: &|at| start + at }.expression()?
            } else {
                json::document(&scope.file.text).ok()?
            };
            let is_json = text.text().is_none_or(|text| parse_document(&text).is_some());
            self.value(scope, &parsed).ok().filter(|_| is_json)
        };
        match document() {
            Some(document) => text.through(Hop::Document(document)),
            None => text,
        }
    }

    /// The value of `file`, or with names of `templatefile`.
    pub(super) fn file(&self, site: &Site, path: &Traced, names: Option<&Traced>) -> Option<Traced> {
        let path = self.setup.root.join(path.text()?);
        let file = self.files.get(&path.parent()?.canonicalize().ok()?.join(path.file_name()?))?;
        let (span, is_template) = (0..file.text.len(), names.is_some());
        let quoting = Quoting::Lines { content: span.clone(), indent: 0, is_template };
        let node = if is_template {
            Reader { text: &file.text, syntax: Syntax::Native, in_file: &|at| at }.template(
                span,
                Syntax::Native,
                quoting,
            )?
        } else {
            Rc::new(Node {
                span,
                syntax: Syntax::Native,
                kind: Kind::Text(vec![Part::Text(file.text.clone())], quoting),
            })
        };
        let names = names.map_or(Some(Vec::new()), |names| Some(names.members()?.clone().into_iter().collect()))?;
        let round = Round { names, key: None, element: None, count: 1, outer: None };
        let scope = Scope { round: Some(round.into()), is_closed: true, ..site.scope.in_file(&file) };
        self.value(&scope, &node).ok()
    }
}

impl Traced {
    /// What this text spells in JSON.
    pub fn document(&self) -> Option<Self> {
        if let Source::Encoded(_, Function::JsonEncode, inner) = &*self.source {
            return Some(inner.clone());
        }
        let written =
            self.hops().find_map(|hop| if let Hop::Document(document) = hop { Some(document.clone()) } else { None });
        written.or_else(|| {
            let source = |_: &[_]| Source::Computed(self.site().cloned(), Vec::new());
            Some(Self::of_value(&parse_document(self.scalar()?.as_str()?)?, &source, &[]))
        })
    }
}
