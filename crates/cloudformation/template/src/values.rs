//! What a value in a template may be, and what it names.

use crate::{Item, Kind};

/// Nested substitutions can multiply a text, and no name is this long.
const MAX_TEXT_BYTES: usize = 4096;

/// The conditions, each with its outcome, under which a value counts.
pub(crate) type Guard<'t> = Vec<(&'t str, bool)>;

/// A value that a path leads to.
#[derive(Clone)]
pub(crate) struct Leaf<'t> {
    pub item: &'t Item,
    pub guard: Guard<'t>,
}

fn branches<'t>(item: &'t Item, guard: &Guard<'t>) -> Option<[Leaf<'t>; 2]> {
    let (_, arguments) = item.call().filter(|(name, _)| *name == "Fn::If")?;
    let [condition, yes, no] = arguments.as_list() else { return None };
    let condition = condition.text()?;
    Some(
        [(yes, true), (no, false)]
            .map(|(item, outcome)| Leaf { item, guard: [&guard[..], &[(condition, outcome)]].concat() }),
    )
}

/// Through lists, and through both branches of each `Fn::If`.
pub(crate) fn leaves<'t>(from: &Leaf<'t>, path: &[&str]) -> Vec<Leaf<'t>> {
    let Leaf { item, guard } = from;
    let within = |item, path| leaves(&Leaf { item, guard: guard.clone() }, path);
    if let Some(branches) = branches(item, guard) {
        return branches.iter().flat_map(|branch| leaves(branch, path)).collect();
    }
    match (&item.kind, path.split_first()) {
        (Kind::Null, _) => Vec::new(),
        (Kind::List(items), _) => items.iter().flat_map(|item| within(item, path)).collect(),
        (_, Some((first, rest))) => item.get(first).map_or(Vec::new(), |inner| within(inner, rest)),
        _ if item.get("Ref").and_then(Item::text) == Some("AWS::NoValue") => Vec::new(),
        _ => vec![from.clone()],
    }
}

/// A piece of an `Fn::Sub` pattern.
#[derive(Debug, PartialEq, Eq)]
pub enum SubPiece<'t> {
    Text(&'t str),
    /// A name, and its attribute with the dot.
    Name(&'t str, &'t str),
}

/// Splits an `Fn::Sub` pattern into literal text and `${..}` references.
pub fn sub_pieces(pattern: &str) -> Vec<SubPiece<'_>> {
    let (mut pieces, mut done, mut from) = (Vec::new(), 0, 0);
    while let Some(open) = pattern[from..].find("${").map(|found| from + found) {
        let Some(close) = pattern[open..].find('}').map(|found| open + found) else { break };
        let inner = pattern[open + 2..close].trim();
        from = if inner.starts_with('!') { open + 2 } else { close + 1 };
        if !inner.starts_with('!') {
            let (name, attribute) = inner.split_at(inner.find('.').unwrap_or(inner.len()));
            pieces.extend([SubPiece::Text(&pattern[done..open]), SubPiece::Name(name, attribute)]);
            done = from;
        }
    }
    pieces.push(SubPiece::Text(&pattern[done..]));
    pieces
}

/// The resource or parameter that a `Ref` or an `Fn::GetAtt` names.
pub(crate) fn named(item: &Item) -> Option<&str> {
    match item.call()? {
        ("Ref", name) => name.text(),
        ("Fn::GetAtt", path) => path.as_list().first()?.text()?.split('.').next(),
        _ => None,
    }
}

/// Every resource and parameter that it names, whatever the conditions.
pub fn mentions(item: &Item) -> Vec<&str> {
    let mut names = Vec::new();
    visit_mentions(&Leaf { item, guard: Guard::new() }, &mut |name, _| names.push(name));
    names
}

pub(crate) fn visit_mentions<'t>(from: &Leaf<'t>, found: &mut impl FnMut(&'t str, &Guard<'t>)) {
    let Leaf { item, guard } = from;
    if let Some(branches) = branches(item, guard) {
        return branches.iter().for_each(|branch| visit_mentions(branch, found));
    }
    named(item).inspect(|name| found(name, guard));
    if let Some(("Fn::Sub", arguments)) = item.call() {
        let (pattern, values) = (arguments.as_list().first().and_then(Item::text), arguments.as_list().get(1));
        for piece in sub_pieces(pattern.unwrap_or_default()) {
            if let SubPiece::Name(name, _) = piece
                && values.is_none_or(|values| values.get(name).is_none())
            {
                found(name, guard);
            }
        }
    }
    let items = if let Kind::List(items) = &item.kind { &items[..] } else { &[] };
    for item in items.iter().chain(item.entries().iter().map(|entry| &entry.value)) {
        visit_mentions(&Leaf { item, guard: guard.clone() }, found);
    }
}

/// A value as text in which `${Name}` stands for any attribute of a resource or for a parameter, so that two ways
/// of writing one value compare equal.
pub(crate) fn canonical_text(item: &Item) -> String {
    let mut text =
        match (named(item), item.call().map(|(name, arguments)| (name, arguments.as_list()))) {
            (Some(name), _) => format!("${{{name}}}"),
            (_, Some(("Fn::Sub", [pattern, values @ ..]))) => substituted(pattern, values.first()),
            (_, Some(("Fn::Join", [glue, parts]))) if matches!(parts.kind, Kind::List(_)) => {
                let glue = glue.text().unwrap_or_default();
                joined(parts.as_list().iter().enumerate().flat_map(|(at, part)| {
                    [if at > 0 { glue.to_owned() } else { String::new() }, canonical_text(part)]
                }))
            }
            (_, Some((function, arguments))) => {
                format!(
                    "${{{function} {}}}",
                    joined(arguments.iter().map(|argument| canonical_text(argument).replace(['{', '}'], "") + " "))
                )
            }
            _ => item.scalar().unwrap_or_else(|| item.json().to_string()),
        };
    text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
    text
}

fn substituted(pattern: &Item, values: Option<&Item>) -> String {
    let values: Vec<(&str, String)> = values
        .map_or(&[][..], Item::entries)
        .iter()
        .map(|entry| (entry.key.as_str(), canonical_text(&entry.value)))
        .collect();
    joined(sub_pieces(pattern.text().unwrap_or_default()).into_iter().map(|piece| {
        match piece {
            SubPiece::Text(text) => text.to_owned(),
            SubPiece::Name(name, _) => values
                .iter()
                .find(|(key, _)| *key == name)
                .map_or_else(|| format!("${{{name}}}"), |(_, value)| value.clone()),
        }
    }))
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    for part in parts {
        text.push_str(&part);
        if text.len() > MAX_TEXT_BYTES {
            break;
        }
    }
    text
}
