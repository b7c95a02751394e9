//! Makes locals of the tags and the name prefix that many resources repeat.

use std::collections::BTreeMap;

use unclick_model::rules::Rules;
use unclick_model::{Body, Expr, Function, Root};

use super::scope::{Scope, Unit};
use crate::load::node::targets;
use crate::load::tally::counted;
use crate::load::words::{Namespace, SEPARATORS, common_prefix, words};

const MIN_USES: usize = 3;
/// A shorter prefix is no longer than its local.
const MIN_PREFIX_LENGTH: usize = 4;

pub(crate) fn add_locals(scope: &mut Scope, rules: &Rules) {
    let mut names = Namespace::of(scope.module.locals.keys().cloned());
    share_tags(scope, &mut names, rules);
    share_prefix(scope, &mut names, rules);
}

/// A resource's own tags, and what is merged into them.
fn tags<'u>(unit: &'u Unit, rules: &Rules) -> Option<(&'u Body, &'u [Expr])> {
    match unit.block.body.get(&rules.dialect.tags)? {
        Expr::Map(literal) => Some((literal, &[])),
        Expr::Call(Function::Merge, parts) => {
            if let Some((Expr::Map(literal), more)) = parts.split_first() {
                Some((literal, more))
            } else {
                None
            }
        }
        _ => None,
    }
}

fn merged(mut parts: Vec<Expr>) -> Expr {
    parts.retain(|part| *part != Expr::Map(Body::new()));
    if parts.len() == 1 { parts.remove(0) } else { Expr::Call(Function::Merge, parts) }
}

fn share_tags(scope: &mut Scope, names: &mut Namespace, rules: &Rules) {
    let uses = counted(scope.units.iter().filter_map(|unit| tags(unit, rules)).flat_map(|(literal, _)| literal));
    let is_common = |(key, value): &(&String, &Expr)| {
        **key != rules.selection.name_tag && uses[&(*key, *value)] >= MIN_USES && targets(value).is_empty()
    };
    let mut groups: BTreeMap<(Body, Vec<Expr>), Vec<usize>> = BTreeMap::new();
    for (at, (literal, more)) in scope.units.iter().enumerate().filter_map(|(at, unit)| Some((at, tags(unit, rules)?)))
    {
        let common: Body = literal.iter().filter(is_common).map(|(key, value)| (key.clone(), value.clone())).collect();
        groups.entry((common, more.to_vec())).or_default().push(at);
    }
    groups.retain(|(common, _), users| !common.is_empty() && users.len() >= MIN_USES);
    let is_only = groups.len() == 1;
    for ((common, more), users) in groups {
        let telling: Vec<String> = common
            .values()
            .filter_map(Expr::as_text)
            .map(|text| rules.dialect.short_name(text))
            .flat_map(words)
            .take(3)
            .collect();
        let stem = telling.join("_");
        let name = names.claim(&if is_only || !stem.starts_with(char::is_alphabetic) {
            rules.dialect.tags.clone()
        } else {
            format!("{stem}_{}", rules.dialect.tags)
        });
        for at in users {
            let unit = &mut scope.units[at];
            let mut remaining = tags(unit, rules).map(|(literal, _)| literal.clone()).unwrap_or_default();
            remaining.retain(|key, _| !common.contains_key(key));
            let value = merged(vec![Root::Local(name.clone()).whole(), Expr::Map(remaining)]);
            unit.block.body.insert(rules.dialect.tags.clone(), value);
        }
        scope.module.locals.insert(name, merged([Expr::Map(common)].into_iter().chain(more).collect()));
    }
}

/// The values that name a resource.
pub(crate) fn given_names<'u>(units: &'u [Unit], rules: &Rules) -> Vec<&'u Expr> {
    let mut found = Vec::new();
    for body in units.iter().map(|unit| &unit.block.body) {
        let name_tag = body
            .get(&rules.dialect.tags)
            .into_iter()
            .flat_map(|tags| std::iter::once(tags).chain(tags.children()))
            .find_map(|tags| tags.at(&rules.selection.name_tag));
        let mut names = name_tag
            .into_iter()
            .chain(body.iter().filter(|(key, _)| rules.dialect.is_naming(key)).map(|(_, value)| value));
        found.extend(names.find(|name| matches!(name, Expr::Text(_) | Expr::Concat(_))));
    }
    found
}

/// The start that most names share: some text, and maybe a variable after it, as in `shop-${var.environment}`.
fn find_prefix(units: &[Unit], rules: &Rules) -> Option<(String, Option<Expr>)> {
    let names = given_names(units, rules);
    let starts = counted(names.iter().filter_map(|name| {
        let Expr::Concat(parts) = name else { return None };
        let [Expr::Text(text), variable, ..] = parts.as_slice() else { return None };
        matches!(variable.root(), Some(Root::Variable(_))).then_some((text, variable))
    }));
    if let Some(((text, variable), _)) =
        starts.into_iter().find(|(_, count)| *count >= MIN_USES && count * 2 > names.len())
    {
        return Some((text.to_owned(), Some(variable.clone())));
    }
    let texts: Vec<&str> = names.iter().map(|name| name.as_text().unwrap_or_default()).collect();
    Some((common_prefix(&texts).to_owned(), None)).filter(|(prefix, _)| prefix.len() >= MIN_PREFIX_LENGTH)
}

fn share_prefix(scope: &mut Scope, names: &mut Namespace, rules: &Rules) {
    let Some((prefix, variable)) = find_prefix(&scope.units, rules) else { return };
    let name = names.claim("name");
    let local = Root::Local(name.clone()).whole();
    // The prefix may follow a path, as in `/ecs/PREFIX-web`, or stand among other words.
    let split = |text: &str| {
        let starts_word = |at: &usize| text[..*at].is_empty() || text[..*at].ends_with(['/', ' ']);
        let ends_well = |rest: &str| rest.is_empty() || (variable.is_none() && rest.starts_with(SEPARATORS));
        let at = text
            .match_indices(&prefix)
            .map(|(at, _)| at)
            .filter(starts_word)
            .find(|at| ends_well(&text[at + prefix.len()..]))?;
        Some([Expr::text(&text[..at]), local.clone(), Expr::text(&text[at + prefix.len()..])])
    };
    for expr in scope
        .units
        .iter_mut()
        .filter(|unit| unit.block.unproven.is_none())
        .flat_map(|unit| unit.block.body.values_mut())
    {
        expr.rewrite(&mut |expr| match (&variable, &mut *expr) {
            (None, Expr::Text(text)) => {
                if let Some(parts) = split(text) {
                    *expr = Expr::concat(parts);
                }
            }
            (Some(variable), Expr::Concat(parts)) => {
                for at in 1..parts.len() {
                    if let Some([before, local, _]) =
                        parts[at - 1].as_text().filter(|_| parts[at] == *variable).and_then(split)
                    {
                        (parts[at - 1], parts[at]) = (before, local);
                    }
                }
            }
            _ => {}
        });
    }
    scope.module.locals.insert(name, Expr::concat([Expr::Text(prefix)].into_iter().chain(variable)));
}
