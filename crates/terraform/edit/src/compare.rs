//! Compares a resource three ways: as the code has it, as the state has it, and as the cloud has it.

use std::collections::BTreeSet;

use unclick_model::{Block, Body, Expr, Function, Nesting, Step, Type, Value};

use crate::align::{counterparts, inverted, leaves, scalar_text};
use crate::evaluate::parse_document;
use crate::traced::has_unknown;

/// One setting in which the next apply would change the cloud.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Where it is in the configuration. The path leads through text that is JSON.
    pub path: Vec<Step>,
    pub state: Expr,
    pub cloud: Expr,
    pub code: Expr,
    pub cause: Cause,
}

/// Which side moved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The cloud did, and this is what the configuration must become. Null stands for unset.
    Cloud(Expr),
    Code,
    Both,
}

/// A resource's attributes, or a part of them, with the configuration as it is written.
#[derive(Clone, Copy)]
pub struct Sides<'a> {
    pub written: &'a Expr,
    pub state: &'a Expr,
    pub cloud: &'a Expr,
    /// As the provider plans it, with its defaults.
    pub code: &'a Expr,
}

/// The attributes that a configuration can set, in the form that it gives them.
pub fn settable(value: &Value, block: &Block) -> Body {
    let member = |(name, value): (&String, &Value)| {
        let attribute = block.attributes.get(name);
        let expr = match (block.nested(name), attribute) {
            (_, Some(attribute)) if !attribute.is_settable() || attribute.write_only => return None,
            (Some(nested), _) if !matches!(value, Value::Null | Value::Unknown) => {
                let is_block = attribute.is_none_or(|attribute| attribute.nested.is_none());
                let element = |item: &Value| match item {
                    Value::Unknown => item.into(),
                    _ => (if is_block { Expr::Block } else { Expr::Map })(settable(item, &nested.block)),
                };
                match (nested.nesting, value) {
                    (Nesting::Set, Value::List(items)) => Expr::Set(items.iter().map(element).collect()),
                    (_, Value::List(items)) => Expr::List(items.iter().map(element).collect()),
                    (Nesting::Map, Value::Map(items)) => {
                        Expr::Map(items.iter().map(|(key, item)| (key.clone(), element(item))).collect())
                    }
                    _ if is_block => Expr::List(vec![element(value)]),
                    _ => element(value),
                }
            }
            (_, attribute) => match (Expr::from(value), &attribute?.ty) {
                (Expr::List(items), Type::Set(_)) => Expr::Set(items),
                (expr, _) => expr,
            },
        };
        (expr != Expr::Null).then(|| (name.clone(), expr))
    };
    if let Value::Map(members) = value { members.iter().filter_map(member).collect() } else { Body::new() }
}

/// Puts back the zeros that new blocks must spell out, in the value at a path of a block's configuration.
pub fn add_required(value: &mut Expr, block: &Block, path: &[Step]) {
    match path.split_first() {
        Some((Step::Index(_), rest)) => add_required(value, block, rest),
        Some((name, rest)) => {
            let Some(mut nested) = block.nested(&name.bare()) else { return };
            // Where an attribute is written as blocks, its schema does not say which members are required.
            if block.attributes.get(&name.bare()).is_some_and(|attribute| attribute.nested.is_none()) {
                nested
                    .to_mut()
                    .block
                    .attributes
                    .values_mut()
                    .for_each(|member| member.required = member.ty == Type::Number);
            }
            add_required(value, &nested.block, rest);
        }
        None => {
            let Expr::Block(body) = value else {
                return value.children_mut().for_each(|element| add_required(element, block, &[]));
            };
            body.iter_mut().for_each(|(name, member)| add_required(member, block, &[Step::Attribute(name.clone())]));
            for (name, attribute) in block.attributes.iter().filter(|(_, attribute)| attribute.required) {
                body.entry(name.clone()).or_insert(match attribute.ty {
                    Type::Number => Expr::Number(0.into()),
                    Type::Bool => Expr::Bool(false),
                    Type::String => Expr::text(""),
                    Type::Map(_) => Expr::Map(Body::new()),
                    _ => Expr::List(Vec::new()),
                });
            }
        }
    }
}

fn is_empty(expr: &Expr) -> bool {
    match expr {
        Expr::Null => true,
        Expr::List(items) | Expr::Set(items) => items.is_empty(),
        Expr::Map(members) => members.is_empty(),
        _ => false,
    }
}

/// Most providers do not tell these from an argument that is not set.
pub(crate) fn is_zero(expr: &Expr) -> bool {
    is_empty(expr) || matches!(expr, Expr::Bool(false)) || *expr == Expr::text("") || *expr == Expr::Number(0.into())
}

/// Without what is not set.
fn pruned(expr: &Expr) -> Expr {
    let members = |members: &Body, is_unset: fn(&Expr) -> bool| {
        members
            .iter()
            .map(|(name, member)| (name.clone(), pruned(member)))
            .filter(|(_, member)| !is_unset(member))
            .collect()
    };
    match expr {
        Expr::Block(body) => Expr::Block(members(body, is_zero)),
        Expr::Map(body) => Expr::Map(members(body, |member| *member == Expr::Null)),
        Expr::List(items) => Expr::List(items.iter().map(pruned).collect()),
        Expr::Set(items) => {
            let mut items: Vec<_> = items.iter().map(pruned).collect();
            items.sort();
            Expr::Set(items)
        }
        other => other.clone(),
    }
}

/// Whether two values of an argument mean the same.
pub fn is_alike(one: &Expr, other: &Expr) -> bool {
    one == other
        || (is_zero(one) && is_zero(other) && (is_empty(one) || is_empty(other)))
        || pruned(one) == pruned(other)
}

fn document(expr: &Expr) -> Option<Expr> {
    match expr {
        Expr::Call(Function::JsonEncode, inner) => inner.first().cloned(),
        _ => Some(Expr::from(&parse_document(expr.as_text()?)?)),
    }
}

fn elements(expr: &Expr) -> &[Expr] {
    match expr {
        Expr::List(items) | Expr::Set(items) => items,
        Expr::Null => &[],
        // JSON may spell a single block without a list, and a policy a single action.
        single => std::slice::from_ref(single),
    }
}

impl<'a> Sides<'a> {
    fn planned(self) -> [&'a Expr; 3] {
        [self.state, self.cloud, self.code]
    }

    /// A value that waits for the apply is as the code reads today, unless the code cannot be read.
    fn with_known_code(self) -> Self {
        match (self.code, self.written) {
            (Expr::Unreadable(_), Expr::Null) => Self { code: self.cloud, ..self },
            (Expr::Unreadable(_), written) if !has_unknown(written) => {
                Self { code: if leaves(written).is_subset(&leaves(self.state)) { self.state } else { written }, ..self }
            }
            _ => self,
        }
    }

    /// The sides of each member, if they are all objects.
    fn members(self) -> Option<Vec<(&'a String, Self)>> {
        self.written.members()?;
        self.planned().iter().all(|side| side.members().is_some() || is_empty(side)).then_some(())?;
        (!is_empty(self.cloud) || matches!(self.code, Expr::Map(_))).then_some(())?;
        let names: BTreeSet<&String> =
            self.planned().into_iter().filter_map(Expr::members).flat_map(Body::keys).collect();
        let side = |whole: &'a Expr, name| whole.members().and_then(|members| members.get(name)).unwrap_or(&Expr::Null);
        let member = |name: &'a String| {
            let [written, state, cloud, code] =
                [self.written, self.state, self.cloud, self.code].map(|whole| side(whole, name));
            (name, Self { written, state, cloud, code })
        };
        Some(names.into_iter().map(member).collect())
    }

    /// What they spell, if they are all JSON, and the cloud's differs from the code's in more than its spelling.
    fn documents(self) -> Option<[Expr; 4]> {
        let [written, state, cloud, code] = [self.written, self.state, self.cloud, self.code].map(document);
        let code = code.or_else(|| written.clone().filter(|_| has_unknown(self.code)));
        (cloud != code).then_some([written?, state?, cloud?, code?])
    }

    fn of([written, state, cloud, code]: &'a [Expr; 4]) -> Self {
        Self { written, state, cloud, code }
    }

    /// In a map or a document, an empty text or a zero is a value.
    fn agrees(one: &Expr, other: &Expr, is_argument: bool) -> bool {
        if is_argument {
            is_alike(one, other)
        } else {
            (is_empty(one) && is_empty(other)) || pruned(one) == pruned(other)
        }
    }

    /// Finds the differences in a block's settings.
    pub fn differences(self) -> Vec<Difference> {
        let mut found = Vec::new();
        self.walk(&[], true, &mut found);
        found
    }

    fn walk(self, path: &[Step], is_argument: bool, found: &mut Vec<Difference>) {
        let sides = self.with_known_code();
        if Self::agrees(sides.cloud, sides.code, is_argument) {
            return;
        }
        let is_block = matches!(sides.cloud, Expr::Block(_));
        if let Some(members) = sides.members() {
            let step = if is_block { Step::Attribute } else { Step::Key };
            return members
                .into_iter()
                .for_each(|(name, member)| member.walk(&[path, &[step(name.clone())]].concat(), is_block, found));
        }
        if let Some(documents) = sides.documents() {
            return Sides::of(&documents).walk(path, false, found);
        }
        if let [[written], [state], [cloud], [code]] =
            [sides.written, sides.state, sides.cloud, sides.code].map(elements)
            && matches!(sides.cloud, Expr::List(_) | Expr::Set(_))
            && cloud.members().is_some()
            && written.members().is_some()
        {
            let step = sides.written.members().is_none().then_some(Step::Index(0));
            return Sides { written, state, cloud, code }.walk(&[path, step.as_slice()].concat(), false, found);
        }
        let cause = match sides.merged(is_argument) {
            Some(merged)
                if merged == *sides.written
                    && (*sides.written != Expr::Null || Self::agrees(sides.state, sides.cloud, is_argument)) =>
            {
                Cause::Code
            }
            Some(merged) => Cause::Cloud(merged),
            None => Cause::Both,
        };
        let [state, cloud, code] = sides.planned().map(pruned);
        found.push(Difference { path: path.to_vec(), state, cloud, code, cause });
    }

    /// What is written, with the cloud's changes made to it. None if they collide with the code's own.
    fn merged(self, is_argument: bool) -> Option<Expr> {
        let sides = self.with_known_code();
        let Self { written, state, cloud, code } = sides;
        let agrees = |one, other| Self::agrees(one, other, is_argument);
        if agrees(cloud, code) || agrees(cloud, state) {
            return Some(written.clone());
        }
        if let (Some(members), Some(body)) = (sides.members(), written.members()) {
            let (mut body, is_block) = (body.clone(), matches!(cloud, Expr::Block(_)));
            for (name, member) in members {
                body.insert(name.clone(), member.merged(is_block)?);
            }
            body.retain(|_, member| *member != Expr::Null);
            return Some(if matches!(written, Expr::Block(_)) { Expr::Block(body) } else { Expr::Map(body) });
        }
        if let Some(documents) = sides.documents() {
            return Some(Expr::call(Function::JsonEncode, Sides::of(&documents).merged(false)?));
        }
        let is_list = |side: &Expr| matches!(side, Expr::List(_) | Expr::Set(_));
        if [written, state, cloud].into_iter().any(is_list)
            && !matches!(written, Expr::Unreadable(_))
            && elements(written).len() == elements(code).len()
        {
            return sides.merged_elements();
        }
        agrees(state, code).then(|| new_value(cloud, is_argument))
    }

    fn merged_elements(self) -> Option<Expr> {
        let [written, state, cloud, code] = [self.written, self.state, self.cloud, self.code].map(elements);
        // An element that waits for the apply is paired by what the code says of it today.
        let written_for = counterparts(code, written);
        let known = |(planned, at): (&Expr, &Option<usize>)| {
            at.filter(|_| has_unknown(planned)).map_or(planned, |at| &written[at]).clone()
        };
        let known_code: Vec<Expr> = code.iter().zip(&written_for).map(known).collect();
        let (in_state, in_cloud) = (counterparts(&known_code, state), counterparts(state, cloud));

        // Each element of the result, with its place in the cloud's list.
        let mut kept: Vec<(Option<usize>, Expr)> = Vec::new();
        let mut is_taken = vec![false; cloud.len()];
        let from_state = inverted(&in_cloud, cloud.len());
        for (written, planned) in written.iter().zip(inverted(&written_for, written.len())) {
            let planned = planned?;
            let Some(stated) = in_state[planned] else {
                let same = (0..cloud.len())
                    .find(|at| from_state[*at].is_none() && !is_taken[*at] && is_alike(&cloud[*at], &code[planned]));
                same.iter().for_each(|at| is_taken[*at] = true);
                kept.push((same, written.clone()));
                continue;
            };
            match in_cloud[stated] {
                Some(live) => kept.push((
                    Some(live),
                    Sides { written, state: &state[stated], cloud: &cloud[live], code: &code[planned] }
                        .merged(false)?,
                )),
                None => leaves(&known_code[planned]).is_subset(&leaves(&state[stated])).then_some(())?,
            }
        }
        let in_code = inverted(&in_state, state.len());
        for (at, live) in cloud.iter().enumerate() {
            match from_state[at] {
                // The code has dropped it, so it must not have changed.
                Some(stated) if in_code[stated].is_none() => is_alike(live, &state[stated]).then_some(())?,
                // The code may have it already, in the place of an element that it has dropped.
                None if !is_taken[at] && count(&known_code, live) < count(cloud, live) => {
                    let before = kept
                        .iter()
                        .rposition(|(other, _)| other.is_some_and(|other| other < at))
                        .map_or(0, |last| last + 1);
                    let place = if matches!(self.cloud, Expr::Set(_)) { kept.len() } else { before };
                    kept.insert(place, (Some(at), new_value(live, false)));
                }
                _ => {}
            }
        }
        if matches!(self.cloud, Expr::Set(_)) || matches!(self.state, Expr::Set(_)) {
            return Some(Expr::Set(kept.into_iter().map(|(_, element)| element).collect()));
        }
        // APIs shuffle the lists of a document, so an order counts only if nothing else explains the difference.
        if kept.iter().map(|(_, element)| element).eq(written)
            && in_state.is_sorted()
            && kept.iter().all(|(at, _)| at.is_some())
        {
            kept.sort_by_key(|(at, _)| *at);
        }
        let mut kept: Vec<Expr> = kept.into_iter().map(|(_, element)| element).collect();
        let stays_single = kept.len() == 1 && !matches!(self.written, Expr::List(_) | Expr::Null);
        Some(if stays_single { kept.swap_remove(0) } else { Expr::List(kept) })
    }
}

fn count(elements: &[Expr], wanted: &Expr) -> usize {
    elements.iter().filter(|element| is_alike(element, wanted)).count()
}

/// How a configuration gives a value that it did not have.
fn new_value(cloud: &Expr, is_argument: bool) -> Expr {
    let mut value = pruned(cloud);
    if is_argument && (is_empty(&value) || scalar_text(&value).is_some_and(|text| text.is_empty())) {
        return Expr::Null;
    }
    value.substitute(|part| {
        let text = part.as_text()?;
        let parsed = parse_document(text).filter(|parsed| parsed.json_encode() == text && !parsed.is_empty())?;
        Some(Expr::call(Function::JsonEncode, Expr::from(&parsed)))
    });
    value
}
