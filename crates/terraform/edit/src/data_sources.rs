//! Follows a change in a document back into the data source that builds it, such as one for a policy.
//!
//! Nothing is known of such a data source. A value is taken to come from the argument that has the same one.

use std::collections::BTreeSet;

use unclick_model::{Expr, Step};

use crate::align::{counterparts, leaves, scalar_text};
use crate::traced::Source;
use crate::{Editor, Wish};

/// A scalar or a list of scalars that changes, and the values of the object in a list that it is in.
struct Change<'a> {
    old: &'a Expr,
    new: &'a Expr,
    context: BTreeSet<String>,
}

fn values(expr: &Expr) -> BTreeSet<String> {
    leaves(expr).into_iter().map(|(_, value)| value).collect()
}

fn is_flat(expr: &Expr) -> bool {
    scalar_text(expr).is_some()
        || matches!(expr, Expr::List(items) if items.iter().all(|item| scalar_text(item).is_some()))
}

/// None if the document changes in its structure.
fn changes<'a>(old: &'a Expr, new: &'a Expr, context: &Expr, found: &mut Vec<Change<'a>>) -> Option<()> {
    match (old, new) {
        _ if old == new => {}
        _ if is_flat(old) && is_flat(new) => found.push(Change { old, new, context: values(context) }),
        (Expr::Map(one), Expr::Map(other)) if one.keys().eq(other.keys()) => {
            one.values().zip(other.values()).try_for_each(|(old, new)| changes(old, new, context, found))?;
        }
        (Expr::List(one), Expr::List(other)) if one.len() == other.len() => {
            one.iter().zip(counterparts(one, other)).try_for_each(|(old, at)| changes(old, &other[at?], old, found))?;
        }
        _ => return None,
    }
    Some(())
}

/// The arguments that have a change's old value, each with how much the block around it has of its context.
fn sources<'a>(
    expr: &'a Expr,
    path: &[Step],
    block: &Expr,
    change: &Change,
    found: &mut Vec<(usize, Vec<Step>, &'a Expr)>,
) {
    if is_flat(expr) {
        let score = values(block).intersection(&change.context).count();
        return found.extend((values(expr) == values(change.old)).then(|| (score, path.to_vec(), expr)));
    }
    let steps = expr.members().map_or_else(
        || (0..expr.children().count()).map(Step::Index).collect(),
        |members| members.keys().cloned().map(Step::Attribute).collect::<Vec<_>>(),
    );
    for (step, child) in steps.into_iter().zip(expr.children()) {
        sources(child, &[path, &[step]].concat(), if path.len() == 1 { child } else { block }, change, found);
    }
}

impl Editor {
    /// What a data source must be given, if the wish is for a part of a document that it builds.
    pub(crate) fn on_data_source(&self, wish: &Wish) -> Option<Vec<Wish>> {
        let along = self.along(&wish.address, &wish.path);
        let (address, config) = along.iter().find_map(|value| match &*value.source {
            Source::Data(address, config, _) if value.document().is_some() => Some((address, config.plain())),
            _ => None,
        })?;
        let last = along.get(wish.path.len())?;
        let old = last.document().unwrap_or_else(|| last.clone()).plain();
        let new = if let Expr::Call(_, document) = &wish.value { document.first()? } else { &wish.value };
        let context = wish
            .path
            .iter()
            .rposition(|step| matches!(step, Step::Index(_)))
            .map_or_else(|| old.clone(), |at| along[at + 1].plain());
        let mut found = Vec::new();
        changes(&old, new, &context, &mut found)?;
        let inner = |change: &Change| {
            let mut candidates = Vec::new();
            sources(&config, &[], &config, change, &mut candidates);
            let (_, path, written) = candidates.into_iter().max_by_key(|(score, ..)| *score)?;
            let items = |expr: &Expr| if let Expr::List(items) = expr { items.clone() } else { vec![expr.clone()] };
            let value =
                if matches!(written, Expr::List(_)) { Expr::Set(items(change.new)) } else { change.new.clone() };
            Some(Wish { address: address.clone(), path, value })
        };
        found.iter().map(inner).collect()
    }
}
