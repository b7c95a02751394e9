//! What separates a value in the code from the one that it should have.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use unclick_model::{Expr, Function, Number, Step, Value};

use crate::align::{counterparts, inverted, scalar_text};
use crate::compare::is_zero;
use crate::evaluate::parse_document;
use crate::traced::{Source, Traced};

#[derive(Clone)]
pub(crate) struct Gap {
    /// The collection that has the value or lacks it, with its place there.
    pub within: Option<(Traced, Step)>,
    /// None if the collection lacks it.
    pub value: Option<Traced>,
    /// Null if it must go.
    pub wanted: Expr,
}

impl Gap {
    /// How far off it is. Adding a look-alike of a missing element brings it nearer.
    pub fn cost(&self) -> usize {
        let mut size = 0;
        match &self.value {
            Some(value) if self.wanted == Expr::Null => value.plain().visit(&mut |_| size += 2),
            Some(value) if value.scalar().is_some() && !value.is_null() && scalar_text(&self.wanted).is_some() => {
                size = 1
            }
            _ => self.wanted.visit(&mut |_| size += 2),
        }
        size
    }
}

pub(crate) fn is_same(value: &Traced, wanted: &Expr) -> bool {
    gaps(value, wanted).is_empty()
}

pub(crate) fn gaps(value: &Traced, wanted: &Expr) -> Vec<Gap> {
    let mut found = Vec::new();
    add_gaps(Gap { within: None, value: Some(value.clone()), wanted: wanted.clone() }, &mut found);
    found
}

/// The gaps at a path of a configuration.
pub(crate) fn gaps_at(config: &Traced, path: &[Step], wanted: &Expr) -> Vec<Gap> {
    let mut gap = Gap { within: None, value: Some(config.clone()), wanted: wanted.clone() };
    for step in path {
        let Some(container) = gap.value.as_ref().map(|value| value.document().unwrap_or_else(|| value.clone())) else {
            break;
        };
        let value = match step {
            Step::Index(at) => container.items().and_then(|items| items.get(*at)),
            Step::Attribute(name) | Step::Key(name) => container.members().and_then(|members| members.get(name)),
        };
        (gap.value, gap.within) = (value.cloned(), Some((container, step.clone())));
    }
    let mut found = Vec::new();
    add_gaps(gap, &mut found);
    found
}

/// The configuration without what is at a path.
pub(crate) fn clear(expr: &mut Expr, path: &[Step]) {
    if let Some(document) = expr.as_text().and_then(parse_document) {
        *expr = Expr::call(Function::JsonEncode, Expr::from(&document));
    }
    match (expr, path) {
        (Expr::Call(Function::JsonEncode, inner), _) => inner.iter_mut().for_each(|inner| clear(inner, path)),
        (Expr::Map(members) | Expr::Block(members), [step, rest @ ..]) => {
            let name = step.bare();
            members.get_mut(&name).into_iter().for_each(|member| clear(member, rest));
            members.retain(|key, member| *key != name || !(rest.is_empty() || *member == Expr::Map(BTreeMap::new())));
        }
        (Expr::List(items), [Step::Index(at), rest @ ..]) => {
            items.get_mut(*at).into_iter().for_each(|item| clear(item, rest))
        }
        _ => {}
    }
}

fn is_empty(value: &Traced) -> bool {
    value.is_null() || value.items().is_some_and(<[_]>::is_empty) || value.members().is_some_and(BTreeMap::is_empty)
}

fn add_gaps(gap: Gap, found: &mut Vec<Gap>) {
    let wants_none = matches!(&gap.wanted, Expr::Null)
        || matches!(&gap.wanted, Expr::List(items) | Expr::Set(items) if items.is_empty());
    let Some(value) = &gap.value else { return found.extend((!wants_none).then_some(gap)) };
    let inside =
        |value: Traced, wanted: &Expr| Gap { within: gap.within.clone(), value: Some(value), wanted: wanted.clone() };
    let is_block = matches!(*value.source, Source::Body(_));
    match (&gap.wanted, &*value.source) {
        _ if (wants_none && is_empty(value) && !is_block) || value.plain() == gap.wanted => {}
        (wanted, _) if scalar_text(wanted).is_some_and(|text| Some(text) == value.text()) => {}
        (Expr::Call(Function::JsonEncode, wanted), _)
            if let (Some(document), [wanted]) = (value.document(), &wanted[..]) =>
        {
            add_gaps(inside(document, wanted), found);
        }
        // The path to a document leads into it.
        (Expr::Map(_) | Expr::List(_), _) if let Some(document) = value.document() => {
            add_gaps(inside(document, &gap.wanted), found)
        }
        (Expr::Text(text), Source::Encoded(_, Function::Base64Encode, inner)) if let Some(decoded) = decoded(text) => {
            add_gaps(inside(inner.clone(), &Expr::Text(decoded)), found);
        }
        (Expr::Text(text), Source::Encoded(_, Function::JsonEncode, inner))
            if let Some(document) = parse_document(text).filter(|document| document.json_encode() == *text) =>
        {
            add_gaps(inside(inner.clone(), &Expr::from(&document)), found);
        }
        (Expr::Map(wanted) | Expr::Block(wanted), _) if let Some(members) = value.members() => {
            // In a block, a zero that is written out is as good as none.
            let counts = |member: &Traced| !matches!(gap.wanted, Expr::Block(_)) || !is_zero(&member.plain());
            let extra = members
                .iter()
                .filter(|(name, member)| !wanted.contains_key(*name) && counts(member))
                .map(|(name, _)| name);
            let is_needed =
                |name: &&String| members.contains_key(*name) || !is_block || wanted[*name] != Expr::Number(0.into());
            for name in wanted.keys().filter(is_needed).chain(extra) {
                let (within, wanted) =
                    (Some((value.clone(), Step::Key(name.clone()))), wanted.get(name).cloned().unwrap_or_default());
                add_gaps(Gap { within, value: members.get(name).cloned(), wanted }, found);
            }
        }
        (Expr::List(_) | Expr::Set(_), _) if let Some(items) = value.items() => {
            add_item_gaps(&gap, value, items, found)
        }
        (Expr::Null, Source::Blocks(..)) if let Some(items) = value.items() => add_item_gaps(&gap, value, items, found),
        _ => found.push(gap),
    }
}

fn add_item_gaps(whole: &Gap, list: &Traced, items: &[Traced], found: &mut Vec<Gap>) {
    let wanted: Vec<Expr> = whole.wanted.children().cloned().collect();
    let pairs = counterparts(&items.iter().map(Traced::plain).collect::<Vec<_>>(), &wanted);
    let at = |index: usize, value: Option<&Traced>, wanted: Expr| Gap {
        within: Some((list.clone(), Step::Index(index))),
        value: value.cloned(),
        wanted,
    };
    if matches!(whole.wanted, Expr::List(_)) && !pairs.iter().flatten().is_sorted() {
        if items.len() != wanted.len() {
            return found.push(whole.clone());
        }
        let in_place = items.iter().zip(wanted).enumerate();
        return in_place.for_each(|(index, (item, wanted))| add_gaps(at(index, Some(item), wanted), found));
    }
    for (index, (item, pair)) in items.iter().zip(&pairs).enumerate() {
        match pair {
            Some(pair) => add_gaps(at(index, Some(item), wanted[*pair].clone()), found),
            None => found.push(at(index, Some(item), Expr::Null)),
        }
    }
    let mut next = 0;
    for (wanted, item) in wanted.into_iter().zip(inverted(&pairs, whole.wanted.children().count())) {
        match item {
            Some(item) => next = next.max(item + 1),
            None => found.push(at(if matches!(whole.wanted, Expr::Set(_)) { items.len() } else { next }, None, wanted)),
        }
    }
}

pub(crate) fn decoded(text: &str) -> Option<String> {
    String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok()
}

/// A text as a value of the same type as another, where it can be one.
pub(crate) fn typed_like(wanted: &Expr, old: Option<&Value>) -> Expr {
    let converted = scalar_text(wanted).and_then(|text| match old? {
        Value::Number(_) => Number::parse(&text).filter(|number| number.to_string() == text).map(Expr::Number),
        Value::Bool(_) => text.parse().ok().map(Expr::Bool),
        Value::String(old) if !old.is_empty() => Some(Expr::Text(text)),
        _ => None,
    });
    converted.unwrap_or_else(|| wanted.clone())
}
