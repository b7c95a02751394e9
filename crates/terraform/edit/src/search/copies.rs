//! Proposes to add an element to a collection by copying a neighbour, and changing what differs in the copy.

use std::rc::Rc;

use unclick_model::{Expr, Step};

use super::{Search, Tier};
use crate::align::{leaves, scalar_text};
use crate::draft::Draft;
use crate::files::{TextEdit, spliced};
use crate::gaps::{Gap, gaps, typed_like};
use crate::layout::{Container, indentation};
use crate::syntax::{Kind, Syntax};
use crate::traced::{Entry, Hop, Traced};

/// How many of the likest neighbours are tried.
const MAX_MODELS: usize = 3;

impl Search<'_> {
    pub(super) fn copy_nearest<'t>(&mut self, siblings: impl Iterator<Item = &'t Traced>, wanted: &Expr) {
        let mut siblings: Vec<&Traced> = siblings.filter(|_| !self.purpose.avoids_copies).collect();
        siblings.sort_by_cached_key(|sibling| gaps(sibling, wanted).iter().map(Gap::cost).sum::<usize>());
        siblings.into_iter().take(MAX_MODELS).for_each(|sibling| self.copy(sibling, wanted, None));
    }

    /// Copies what `result` was made for, so that the copy gives `wanted`.
    pub(crate) fn copy(&mut self, result: &Traced, wanted: &Expr, key: Option<&str>) {
        self.copy_element(result, &gaps(result, wanted), key);
    }

    /// Copies an element, or what it was made for, with the edits that close the gaps.
    pub(crate) fn copy_element(&mut self, element: &Traced, gaps: &[Gap], key: Option<&str>) {
        for hop in element.hops() {
            match hop {
                Hop::MadeFor(inner) => self.copy_element(inner, gaps, key),
                Hop::Entry(entry) if entry.container.is_some() => {
                    self.offer(Tier::Definition, &entry.scope, |draft| copy_entry(draft, entry, gaps, key))
                }
                _ => {}
            }
        }
        // The collection may be a default, or serve others too, so that the copy has to go elsewhere.
        let member =
            element.hops().find_map(|hop| if let Hop::Member(list, Step::Index(_)) = hop { Some(list) } else { None });
        let member = member.filter(|_| self.editor.can_respell(element));
        if let Some((list, copy)) = member.zip(changed(element, gaps)).filter(|(_, copy)| *copy != element.plain()) {
            self.insert_item(list, list.items().map_or(0, <[_]>::len), &copy);
        }
    }
}

/// A value with those of its parts replaced that a gap is about. None if two want different things of one.
fn changed(value: &Traced, gaps: &[Gap]) -> Option<Expr> {
    let is_about = |gap: &&Gap| {
        gap.wanted != Expr::Null && gap.value.as_ref().is_some_and(|old| Rc::ptr_eq(&old.source, &value.source))
    };
    Some(match (gaps.iter().find(is_about), value.members(), value.items()) {
        (Some(gap), ..) if gaps.iter().filter(is_about).any(|other| other.wanted != gap.wanted) => return None,
        (Some(gap), ..) => typed_like(&gap.wanted, value.scalar()),
        (_, Some(members), _) => {
            let set = members.iter().filter(|(_, member)| !member.is_null());
            Expr::Map(set.map(|(key, member)| Some((key.clone(), changed(member, gaps)?))).collect::<Option<_>>()?)
        }
        (_, _, Some(items)) => Expr::List(items.iter().map(|item| changed(item, gaps)).collect::<Option<_>>()?),
        _ => value.scalar()?.into(),
    })
}

fn copy_entry(draft: &mut Draft, entry: &Entry, gaps: &[Gap], key: Option<&str>) -> Option<()> {
    let (file, container) = (&entry.scope.file, entry.container.as_ref()?);
    let is_inside = |edit: &TextEdit| {
        edit.path == file.path && entry.span.start <= edit.span.start && edit.span.end <= entry.span.end
    };
    let mut edits: Vec<TextEdit> = Vec::new();
    for gap in gaps {
        let mut search = Search::new(draft.editor, draft.purpose);
        search.close(gap);
        search.proposals.sort_by_key(|proposal| proposal.tier);
        // What is outside the entry may only be declared for it, or the neighbour would change too.
        let fits = |edits: &Vec<TextEdit>| {
            edits.iter().any(is_inside) && edits.iter().all(|edit| is_inside(edit) || edit.span.is_empty())
        };
        edits.extend(search.proposals.into_iter().map(|proposal| proposal.edits).find(fits).unwrap_or_default());
    }
    let (mut inside, outside): (Vec<_>, Vec<_>) = edits.into_iter().partition(is_inside);
    if let Kind::Object(members) = &container.kind {
        let [node, _] = members.iter().find(|[node, _]| node.span.start == entry.span.start)?;
        if inside.iter().all(|edit| edit.span != node.span) {
            let key = key.map_or_else(
                || new_key(gaps, &|key| members.iter().any(|[other, _]| other.as_text() == Some(key))),
                str::to_owned,
            );
            let is_quoted = file.text[node.span.clone()].starts_with('"') && node.syntax == Syntax::Native;
            let text =
                if is_quoted { draft.editor.printer().value(&Expr::Text(key)) } else { draft.key(&key, node.syntax) };
            inside.push(TextEdit { path: file.path.clone(), span: node.span.clone(), text });
        }
    }
    inside.sort_by_key(|edit| (edit.span.start, edit.span.end));
    inside.dedup();
    let copy = spliced(&file.text[entry.span.clone()], entry.span.start, &Vec::from_iter(&inside), false)?;
    let copy = copy.replace(&format!("\n{}", indentation(file, entry.span.start)), "\n");
    let container = Container::of_node(container);
    draft.edits.extend(outside);
    draft.push(&entry.scope, container.insert(file, container.entries.len(), &copy, false))
}

/// A key that says how the new element differs.
fn new_key(gaps: &[Gap], is_taken: &dyn Fn(&str) -> bool) -> String {
    let values =
        gaps.iter().filter_map(|gap| scalar_text(&gap.wanted).or_else(|| Some(leaves(&gap.wanted).pop_first()?.1)));
    let is_word = |value: &String| value.starts_with(char::is_alphabetic) && value.len() < 40;
    let stem = crate::identifier(&values.clone().find(is_word).or_else(|| values.clone().next()).unwrap_or_default());
    let numbered = (2..usize::MAX).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(|key| !is_taken(key)).unwrap_or_default()
}
