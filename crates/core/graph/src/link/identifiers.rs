//! Finds the ids, locators and DNS names that the cloud assigned, wherever they stand in a text.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use unclick_model::{Expr, Function, Root, Step};

use crate::Error;
use crate::load::node::{Graph, Node};

/// A shorter value could be anything.
const MIN_LENGTH: usize = 7;

/// Who has the best claim to a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Own,
    Provided,
    LookedUp,
    /// Several may have it, and mean the same by it.
    Shared,
}

/// How a value is changed where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spelling {
    Same,
    /// DNS answers in lower case, whatever the name was given as.
    Lower,
    WithoutScheme,
    WithoutFinalDot,
}

const SCHEME: &str = "https://";

impl Spelling {
    /// Those of the value that differ from each other.
    fn all(value: &str, is_locator: bool, can_trim: bool) -> Vec<(String, Self)> {
        let is_dns_name = !is_locator && value.contains('.') && !value.contains('/');
        let others = [
            (Some(value.to_lowercase()).filter(|lower| is_dns_name && lower != value), Self::Lower),
            (value.strip_prefix(SCHEME).filter(|_| can_trim).map(str::to_owned), Self::WithoutScheme),
            (value.strip_suffix('.').filter(|_| can_trim && is_dns_name).map(str::to_owned), Self::WithoutFinalDot),
        ];
        let others = others.into_iter().filter_map(|(text, spelling)| Some((text?, spelling)));
        [(value.to_owned(), Self::Same)].into_iter().chain(others).collect()
    }

    fn of(self, reference: Expr) -> Expr {
        match self {
            Self::Same => reference,
            Self::Lower => Expr::call(Function::Lower, reference),
            Self::WithoutScheme => Expr::Call(Function::TrimPrefix, vec![reference, Expr::text(SCHEME)]),
            Self::WithoutFinalDot => Expr::Call(Function::TrimSuffix, vec![reference, Expr::text(".")]),
        }
    }
}

#[derive(Debug)]
struct IdentifierOwner {
    claim: Claim,
    node: usize,
    attribute: String,
    spelling: Spelling,
    /// Whether `VALUE/more` still means it.
    subpaths: bool,
}

impl IdentifierOwner {
    /// One that has the very value comes before one whose value must be trimmed.
    fn rank(&self) -> (bool, Claim) {
        (matches!(self.spelling, Spelling::WithoutScheme | Spelling::WithoutFinalDot), self.claim)
    }
}

pub(crate) struct Identifiers {
    finder: AhoCorasick,
    /// For each of the finder's patterns, best claim first.
    holders: Vec<Vec<IdentifierOwner>>,
    /// By node.
    regions: Vec<Option<String>>,
}

/// A text with its identifiers replaced.
#[derive(Default)]
pub(crate) struct Replaced {
    /// None if nothing was.
    pub expr: Option<Expr>,
    pub names_itself: bool,
    pub ambiguous: Vec<String>,
}

impl Identifiers {
    /// Indexes the identifiers of all nodes for searching.
    pub fn new(graph: &Graph) -> Result<Self, Error> {
        let mut by_value: BTreeMap<String, Vec<IdentifierOwner>> = BTreeMap::new();
        for (at, node) in graph.nodes.iter().enumerate() {
            for (claim, attribute, value) in claims(graph, node) {
                let is_locator = node.dialect.is_locator(value);
                for (text, spelling) in Spelling::all(value, is_locator, graph.can_trim) {
                    let holders = by_value.entry(text).or_default();
                    if holders.last().is_none_or(|last| last.node != at) {
                        let subpaths = !is_locator || node.rules.subpaths;
                        holders.push(IdentifierOwner {
                            claim,
                            node: at,
                            attribute: attribute.to_owned(),
                            spelling,
                            subpaths,
                        });
                    }
                }
            }
        }
        let finder = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .dense_depth(1)
            .build(by_value.keys())?;
        let mut holders: Vec<Vec<IdentifierOwner>> = by_value.into_values().collect();
        holders.iter_mut().for_each(|holders| holders.sort_by_key(IdentifierOwner::rank));
        Ok(Self { finder, holders, regions: graph.nodes.iter().map(|node| node.key.region.clone()).collect() })
    }

    /// Replaces the identifiers in `text`, which stands in `source_node`, with references.
    pub fn link(&self, text: &str, source_node: usize) -> Replaced {
        let mut found: Vec<_> = self.finder.find_overlapping_iter(text).collect();
        found.sort_by_key(|found| (found.start(), std::cmp::Reverse(found.end())));
        let mut linked = Replaced::default();
        let (mut references, mut done) = (Vec::new(), 0);
        for found in found {
            let all = &self.holders[found.pattern()];
            if found.start() < done || !stands_alone(&text[..found.start()], &text[found.end()..], all[0].subpaths) {
                continue;
            }
            let others = || all.iter().filter(|holder| holder.node != source_node);
            let Some(first) = others().next() else {
                linked.names_itself = true;
                continue;
            };
            // Both ends of a peering between regions go by one id.
            let rivals = || others().take_while(|holder| holder.rank() == first.rank());
            let near = rivals().filter(|holder| self.regions[holder.node] == self.regions[source_node]);
            let any = || near.clone().chain(rivals()).next().filter(|_| first.claim == Claim::Shared);
            let Some(best) = only(rivals()).or_else(|| only(near.clone())).or_else(any) else {
                linked.ambiguous.push(text[found.range()].to_owned());
                continue;
            };
            references.push((found.range(), best.spelling.of(Root::Node(best.node).attribute(&best.attribute))));
            done = found.end();
        }
        linked.expr = Expr::splice(text, references);
        linked
    }
}

pub(crate) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The node's identifiers, the most telling attribute first.
fn claims<'n>(graph: &Graph, node: &'n Node) -> Vec<(Claim, &'n str, &'n String)> {
    // A setting of the whole account, such as a quota, goes by the account's id.
    let is_own = |id: &&String| graph.is_assigned(id) && **id != graph.boundary.account;
    let id = node.attributes.get("id").filter(is_own).map(|_| "id");
    let names: Vec<(Claim, &str)> = if node.is_lookup {
        // A name that a person chose links only where the catalogue says so.
        let given = node.attributes.keys().map(String::as_str).filter(|name| !["id", "name"].contains(name));
        id.into_iter().chain(given).map(|name| (Claim::LookedUp, name)).collect()
    } else {
        let id = id.filter(|id| !node.rules.provides.iter().any(|name| name == id));
        let identifiers =
            node.rules.identifiers.iter().map(String::as_str).chain(node.dialect.locator_attribute()).chain(id);
        // A managed object of a type that the catalogue lacks may only borrow another's id.
        let claim = if graph.rules.types.contains_key(&node.key.ty) { Claim::Own } else { Claim::Provided };
        let is_element =
            |name: &&String| graph.can_trim && crate::load::elements::parts(node.rules, &Step::path(name)).is_some();
        identifiers
            .map(|name| (claim, name))
            .chain(node.rules.provides.iter().map(|name| (Claim::Provided, name.as_str())))
            .chain(node.attributes.keys().filter(is_element).map(|name| (Claim::Shared, name.as_str())))
            .collect()
    };
    // A companion, such as a queue's policy, goes by its owner's id.
    let is_parents = |value: &String| {
        node.parent.is_some_and(|parent| graph.nodes[parent].attributes.values().any(|attribute| attribute == value))
    };
    let valued = names.into_iter().filter_map(|(claim, name)| Some((claim, name, node.attributes.get(name)?)));
    valued.filter(|(_, _, value)| value.len() >= MIN_LENGTH && !is_parents(value)).collect()
}

/// Whether a match is the whole of a name, and not the start or end of a longer one.
fn stands_alone(before: &str, after: &str, subpaths: bool) -> bool {
    let in_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let mut following = after.chars();
    let ends = match following.next() {
        Some('/') => subpaths,
        Some('.') => !following.next().is_some_and(in_name),
        Some(next) => !in_name(next) && !matches!(next, '*' | '+' | '@' | '$'),
        None => true,
    };
    ends && !before.ends_with(in_name)
}
