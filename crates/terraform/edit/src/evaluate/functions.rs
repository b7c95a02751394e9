//! The functions that pass values on, and the commonest others. Any other call is unknown.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use unclick_model::{Expr, Function, Number, Step, Value};

use super::Evaluator;
use super::bodies::elements;
use super::expressions::{Evaluated, Failure, computed, joined_text, number};
use super::references::member;
use super::variables::converted_scalar;
use crate::syntax::Node;
use crate::traced::{Hop, Piece, Shape, Site, Source, Traced, fingerprint, has_unknown, whole_number};

/// Terraform's own limit.
const MAX_RANGE: usize = 1024;

impl Evaluator<'_> {
    pub(super) fn call(&self, site: Site, name: &str, arguments: &[Rc<Node>], expands_last: bool) -> Evaluated {
        let values = arguments.iter().map(|argument| self.value(&site.scope, argument));
        match name {
            "try" => return first_without_error(values),
            "can" => {
                let tried: Vec<_> = values.flatten().collect();
                let is_known = !tried.iter().any(Traced::is_unknown);
                return Ok(computed(is_known.then_some(Value::Bool(!tried.is_empty())), name, site, tried));
            }
            _ => {}
        }
        let mut values = values.collect::<Result<Vec<_>, _>>()?;
        if expands_last {
            let Some(items) = values.last().and_then(Traced::items).map(<[_]>::to_vec) else {
                return Ok(Traced::unknown(name, Some(site), values));
            };
            values.splice(values.len() - 1.., items);
        }
        let passed = match (name, values.as_slice()) {
            ("lookup", [map, key, default @ ..]) => {
                return first_without_error(
                    [member(map, key, &site)].into_iter().chain(default.iter().cloned().map(Ok)),
                );
            }
            ("element", [list, index])
                if let Some(items) = list.items()
                    && let Some(at) = index.index() =>
            {
                let at = at.checked_rem(items.len()).ok_or(Failure(None))?;
                Some(items[at].clone().through(Hop::Member(list.clone(), Step::Index(at))))
            }
            ("coalesce" | "coalescelist", all) if all.iter().all(is_unset) => return Err(Failure(None)),
            ("file", [path]) => self.file(&site, path, None),
            ("templatefile", [path, names]) => self.file(&site, path, Some(names)),
            _ => passed_on(&site, name, &values).or_else(|| joined(&site, name, &values)),
        };
        Ok(passed.unwrap_or_else(|| computed(result(name, &values), name, site, values)))
    }
}

fn is_unset(value: &Traced) -> bool {
    value.scalar().is_some_and(Value::is_empty) || value.items().is_some_and(<[_]>::is_empty)
}

fn first_without_error(values: impl Iterator<Item = Evaluated>) -> Evaluated {
    let mut lacking = Vec::new();
    for value in values {
        match value {
            Ok(value) => {
                return Ok(lacking
                    .into_iter()
                    .rev()
                    .fold(value, |value, (map, key)| value.through(Hop::Member(map, key))));
            }
            Err(Failure(missing)) => lacking.extend(missing),
        }
    }
    Err(Failure(None))
}

/// The functions whose result is one of their arguments, or holds them as they are.
fn passed_on(site: &Site, name: &str, values: &[Traced]) -> Option<Traced> {
    let first = values.first()?.clone();
    Some(match name {
        "sensitive" | "nonsensitive" | "tomap" => first,
        "tostring" | "tonumber" | "tobool" => converted_scalar(first, &name[2..]),
        "toset" => to_set(first),
        "tolist" => {
            first.items().map(<[_]>::to_vec).map_or(first.clone(), |items| first.reshaped(Shape::List(items.into())))
        }
        "one" => first.items()?.first().cloned().unwrap_or_else(|| Traced::constant(&Value::Null)),
        "coalesce" | "coalescelist" => {
            let skipped = values.iter().take_while(|value| is_unset(value)).count();
            values[..skipped]
                .iter()
                .rev()
                .fold(values.get(skipped)?.clone(), |value, unset| value.through(Hop::Fallback(unset.clone())))
        }
        "jsondecode" => first.document()?,
        "jsonencode" | "base64encode" => {
            let function = if name == "jsonencode" { Function::JsonEncode } else { Function::Base64Encode };
            let (plain, unknown) = (first.plain(), Shape::Unknown(fingerprint(name, values)));
            let known = (!has_unknown(&plain)).then(|| Expr::call(function, plain).evaluate(&|_| Value::Unknown));
            Traced::new(known.map_or(unknown, Shape::Scalar), Source::Encoded(site.clone(), function, first))
        }
        "chomp" if let Source::Text(Some(_), _) = &*first.source => {
            let text = first.text()?;
            let chomped = text.trim_end_matches(['\r', '\n']);
            Traced::new(Shape::Scalar(chomped.into()), Source::Chomped(first))
        }
        "length" => {
            let count =
                elements(&first).map(|elements| elements.len()).or_else(|| Some(first.text()?.chars().count()))?;
            Traced::new(Shape::Scalar(whole_number(count)), Source::Length(first))
        }
        "keys" | "values" => {
            let part =
                |(key, value): (Traced, Traced)| if name == "keys" { key.through(Hop::MadeFor(value)) } else { value };
            Traced::new(Shape::List(Rc::new(elements(&first)?.into_iter().map(part).collect())), Source::Mapped)
        }
        "format" => formatted(&first.text()?, &values[1..])?,
        "join" if let [_, list] = values => {
            let (separator, items) = (first.text()?, list.items()?);
            let pieces =
                items.iter().flat_map(|item| [Piece::Text(separator.clone()), Piece::Hole(None, item.clone())]);
            joined_text(None, pieces.skip(1).collect())
        }
        _ => return None,
    })
}

/// Only with `%s` and `%d`.
fn formatted(pattern: &str, values: &[Traced]) -> Option<Traced> {
    let (mut parts, mut values) = (pattern.split('%'), values.iter());
    let mut pieces = vec![Piece::Text(parts.next()?.to_owned())];
    for part in parts {
        pieces.extend([
            Piece::Hole(None, values.next()?.clone()),
            Piece::Text(part.strip_prefix(['s', 'd'])?.to_owned()),
        ]);
    }
    Some(joined_text(None, pieces))
}

/// The functions that make one collection of the elements of others.
fn joined(site: &Site, name: &str, values: &[Traced]) -> Option<Traced> {
    let all = || Some(values.iter().map(Traced::items).collect::<Option<Vec<_>>>()?.concat());
    let mut parts = values.to_vec();
    let shape = match name {
        "merge" => {
            let maps = values.iter().filter(|map| !map.is_null()).map(Traced::members).collect::<Option<Vec<_>>>()?;
            Shape::Map(Rc::new(maps.into_iter().flat_map(BTreeMap::clone).collect()))
        }
        "concat" => Shape::List(all()?.into()),
        "distinct" => Shape::List(distinct(all()?).into()),
        "compact" => Shape::List(Rc::new(
            all()?.into_iter().filter(|item| !item.scalar().is_some_and(Value::is_empty)).collect(),
        )),
        "sort" => Shape::List(sorted(all()?).into()),
        "setunion" => Shape::Set(sorted(distinct(all()?)).into()),
        "setsubtract" if let [kept, removed] = values => {
            let removed: HashSet<Expr> = removed.items()?.iter().map(Traced::plain).collect();
            parts.truncate(1);
            Shape::Set(
                sorted(distinct(
                    kept.items()?.iter().filter(|item| !removed.contains(&item.plain())).cloned().collect(),
                ))
                .into(),
            )
        }
        "flatten" => {
            let (mut items, mut pending) = (Vec::new(), vec![values.first()?.clone()]);
            parts.clear();
            while let Some(value) = pending.pop() {
                match value.items() {
                    Some(inner) => pending.extend(inner.iter().rev().cloned()),
                    None if value.is_unknown() => return None,
                    None => items.push(value.clone()),
                }
                parts.extend(value.items().is_some().then_some(value));
            }
            Shape::List(items.into())
        }
        _ => return None,
    };
    Some(Traced::new(shape, Source::Joined(site.clone(), parts)))
}

fn distinct(mut items: Vec<Traced>) -> Vec<Traced> {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.plain()));
    items
}

fn sorted(mut items: Vec<Traced>) -> Vec<Traced> {
    items.sort_by_cached_key(Traced::plain);
    items
}

pub(super) fn to_set(list: Traced) -> Traced {
    match list.items().map(<[_]>::to_vec) {
        Some(items) => list.reshaped(Shape::Set(sorted(distinct(items)).into())),
        None => list,
    }
}

/// The functions that cannot be undone, and that keys and conditions often need.
fn result(name: &str, values: &[Traced]) -> Option<Value> {
    let text = |at: usize| values.get(at)?.text();
    let numbers = || values.iter().map(number).collect::<Option<Vec<_>>>();
    let known = |value: &Traced| Some(value.plain()).filter(|plain| !has_unknown(plain));
    Some(match name {
        "lower" => Value::String(text(0)?.to_lowercase()),
        "upper" => Value::String(text(0)?.to_uppercase()),
        "trimspace" => text(0)?.trim().into(),
        "startswith" => Value::Bool(text(0)?.starts_with(&text(1)?)),
        "endswith" => Value::Bool(text(0)?.ends_with(&text(1)?)),
        "replace" if !text(1)?.starts_with('/') => Value::String(text(0)?.replace(&text(1)?, &text(2)?)),
        "split" => Value::List(text(1)?.split(&text(0)?).map(Value::from).collect()),
        "contains" if let [list, item] = values => {
            Value::Bool(list.items()?.iter().map(known).collect::<Option<Vec<_>>>()?.contains(&known(item)?))
        }
        "min" | "max" => Value::Number(Number::from_f64(numbers()?.into_iter().reduce(if name == "min" {
            f64::min
        } else {
            f64::max
        })?)?),
        "range" => {
            let bounds = values.iter().map(|value| i64::try_from(value.index()?).ok()).collect::<Option<Vec<_>>>()?;
            let (start, end) = match bounds[..] {
                [end] => (0, end),
                [start, end] => (start, end),
                _ => return None,
            };
            Value::List((start..end).take(MAX_RANGE).map(|at| Value::Number(at.into())).collect())
        }
        "cidrsubnet" | "title" | "trimprefix" | "trimsuffix" => {
            let all = [Function::CidrSubnet, Function::Title, Function::TrimPrefix, Function::TrimSuffix];
            let call = Expr::Call(
                all.into_iter().find(|function| function.name() == name)?,
                values.iter().map(Traced::plain).collect(),
            );
            Some(call.evaluate(&|_| Value::Unknown)).filter(|value| *value != Value::Unknown)?
        }
        _ => return None,
    })
}
