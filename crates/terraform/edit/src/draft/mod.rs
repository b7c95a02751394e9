//! An edit in the making, with the variables and outputs that it needs.

mod declarations;
mod reach;
mod spelling;
mod varied;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use unclick_model::{Body, Expr, Instance, Root};

pub(crate) use self::declarations::Variable;
pub(crate) use self::reach::Thing;
pub(crate) use self::varied::{Old, Style};
use crate::evaluate::META_ARGUMENTS;
use crate::files::{File, TextEdit};
use crate::layout::{self, Container, indentation, indented};
use crate::syntax::{Block, Kind, Quoting, Span, Syntax};
use crate::traced::{BlockSite, Scope, Site};
use crate::{Editor, Purpose};

pub(crate) struct Draft<'e> {
    pub editor: &'e Editor,
    pub purpose: &'e Purpose,
    pub edits: Vec<TextEdit>,
    /// The names that it has declared: in which folder, and as what.
    claimed: BTreeSet<(PathBuf, &'static str, String)>,
    reached: BTreeMap<(Vec<Instance>, Thing), String>,
}

/// Code as it stands, for an `Expr` to hold.
pub(crate) fn raw(code: impl Into<String>) -> Expr {
    Root::Iterator(code.into()).whole()
}

impl<'e> Draft<'e> {
    pub fn new(editor: &'e Editor, purpose: &'e Purpose) -> Self {
        Self { editor, purpose, edits: Vec::new(), claimed: BTreeSet::new(), reached: BTreeMap::new() }
    }

    /// Fails for a file that cannot be changed at all.
    pub fn push(&mut self, scope: &Scope, edits: Vec<TextEdit>) -> Option<()> {
        self.editor.may_change(scope).then(|| self.edits.extend(edits))
    }

    pub fn edit(&mut self, scope: &Scope, span: Span, text: String) -> Option<()> {
        self.push(scope, vec![TextEdit { path: scope.file.path.clone(), span, text }])
    }

    /// Puts a value in an expression's place.
    pub fn replace(&mut self, site: &Site, value: &Expr) -> Option<()> {
        let (Site { scope, node }, value) = (site, self.linked(&site.scope, value)?);
        match &node.kind {
            Kind::Text(_, Quoting::Lines { content, indent, is_template }) => {
                let is_file = *content == node.span;
                if let Some(lines) =
                    self.lines(&value, &scope.file.text[content.clone()], *indent, *is_template, is_file)
                {
                    return self.edit(scope, content.clone(), lines);
                }
                (!is_file).then_some(())?;
            }
            Kind::Text(_, Quoting::Bare) => {
                return self.edit(scope, node.span.clone(), self.key(value.as_text()?, node.syntax));
            }
            _ => {}
        }
        let code = self.in_syntax(&value, node.syntax, scope.file.text[node.span.clone()].contains('\n'))?;
        self.edit(scope, node.span.clone(), indented(&code, indentation(&scope.file, node.span.start)))
    }

    /// Puts native code in an expression's place. Its further lines are indented already.
    pub fn rewrite(&mut self, site: &Site, code: &str) -> Option<()> {
        let Site { scope, node } = site;
        let is_file = node.span == (0..scope.file.text.len());
        (!is_file && !scope.is_constant && !matches!(node.kind, Kind::Text(_, Quoting::Bare))).then_some(())?;
        let code = if node.syntax == Syntax::Native {
            code.to_owned()
        } else {
            self.in_syntax(&raw(code), node.syntax, false)?
        };
        self.edit(scope, node.span.clone(), code)
    }

    pub fn remove(&mut self, scope: &Scope, entry: &Span, syntax: Syntax) -> Option<()> {
        self.push(scope, layout::remove(&scope.file, entry, syntax))
    }

    /// Adds an item to a list or an argument to a call, after the first `place` ones.
    pub fn insert_item(&mut self, list: &Site, place: usize, value: &Expr) -> Option<()> {
        let (container, value) = (Container::of_node(&list.node), self.linked(&list.scope, value)?);
        let file = &list.scope.file;
        let spreads = container.entries.first().is_none_or(|first| file.text[first.clone()].contains('\n'));
        let code = self.in_syntax(&value, container.syntax, spreads)?;
        self.push(&list.scope, container.insert(file, place, &code, false))
    }

    /// Adds a member to an object: in its place if the keys are sorted, and otherwise at the end.
    pub fn insert_member(&mut self, object: &Site, key: &str, value: &Expr) -> Option<()> {
        let Kind::Object(members) = &object.node.kind else { return None };
        let (container, value) = (Container::of_node(&object.node), self.linked(&object.scope, value)?);
        let keys: Vec<_> = members.iter().map(|[key, _]| key.as_text()).collect();
        let is_sorted = keys.len() > 2 && keys.is_sorted();
        let place = if is_sorted { keys.partition_point(|other| *other < Some(key)) } else { keys.len() };
        let code = self.member(key, &value, container.syntax, container.has_lines(&object.scope.file))?;
        self.push(&object.scope, container.insert(&object.scope.file, place, &code, false))
    }

    /// Adds an argument or nested blocks to a block, or an assignment to a file of values.
    pub fn insert_argument(&mut self, BlockSite { scope, block }: &BlockSite, name: &str, value: &Expr) -> Option<()> {
        let (container, value) = (Container::of_block(block), self.linked(scope, value)?);
        let code = match block.syntax {
            Syntax::Native => self.editor.printer().body(&Body::from([(name.to_owned(), value)])),
            syntax => self.member(name, &value, syntax, true)?,
        };
        let (place, stands_apart) = place_in(&scope.file, block, name, &code);
        self.push(scope, container.insert(&scope.file, place, &code, stands_apart && block.syntax == Syntax::Native))
    }
}

/// After how many entries a new one goes, and whether empty lines set it off. The order is that of the style guide:
/// meta-arguments, short arguments, long ones and blocks, tags, and last `depends_on` and `lifecycle`.
fn place_in(file: &File, block: &Block, name: &str, code: &str) -> (usize, bool) {
    let attributes = block.attributes.iter().map(|attribute| (attribute.name.as_str(), &attribute.span));
    let mut entries: Vec<_> = attributes.chain(block.blocks.iter().map(|inner| (inner.name(), &inner.span))).collect();
    entries.sort_by_key(|(_, span)| span.start);
    let rank = |name: &str, is_long: bool| match name {
        _ if block.kind.is_empty() => 1,
        "count" | "for_each" | "provider" => 0,
        "source" | "version" | "providers" if block.kind == "module" => 0,
        _ if META_ARGUMENTS.contains(&name) => 4,
        "tags" if block.kind != "module" => 3,
        _ => 1 + usize::from(is_long),
    };
    let own = rank(name, code.contains('\n'));
    let ranked = |(name, span): &(&str, &Span)| rank(name, file.text[(*span).clone()].contains('\n'));
    let last = entries.iter().rposition(|(other, _)| *other == name);
    let last = last.or_else(|| entries.iter().rposition(|entry| ranked(entry) == own).filter(|_| own > 0));
    let last = last.or_else(|| entries.iter().rposition(|entry| ranked(entry) < own));
    let place = last.map_or(0, |last| block.entries.partition_point(|entry| entry.start <= entries[last].1.start));
    (place, own != 1 || last.is_none_or(|last| ranked(&entries[last]) != own))
}
