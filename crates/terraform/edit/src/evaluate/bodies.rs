//! Evaluates blocks: how often each occurs, and what it sets.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use unclick_model::{Address, InstanceKey, Step, Value};

use super::{Evaluator, Instances};
use crate::guards::{CHECKSUM, guard};
use crate::module::Declared;
use crate::syntax::{Attribute, Block, Kind};
use crate::traced::{BlockSite, Entry, Hop, ModuleInstance, Piece, Round, Scope, Shape, Source, Traced, whole_number};

pub(crate) const META_ARGUMENTS: [&str; 7] =
    ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"];
/// Far more than Terraform could plan.
const MAX_COUNT: usize = 1 << 20;

impl Evaluator<'_> {
    pub(super) fn argument(&self, scope: &Scope, attribute: &Attribute) -> Traced {
        let entry = Entry {
            scope: scope.clone(),
            span: attribute.span.clone(),
            value: Some(attribute.value.clone()),
            container: None,
        };
        self.lenient(scope, &attribute.value).through(Hop::Entry(entry))
    }

    pub(super) fn instances(&self, instance: &Rc<ModuleInstance>, declared: &Declared) -> Instances {
        let scope = Scope::of(instance, declared.file());
        let given =
            |name| declared.attribute(name).map(|(file, attribute)| self.argument(&scope.in_file(file), attribute));
        let (count, each) = (given("count"), given("for_each"));
        let known = match (&count, &each) {
            (Some(count), _) => count.index().filter(|count| *count < MAX_COUNT).map(|count| {
                let index = |at: usize| Traced::constant(&whole_number(at));
                (0..count).map(|at| (index(at), index(at))).collect()
            }),
            (_, Some(each)) => elements(each),
            _ => return (vec![(None, scope)], None),
        };
        let is_counted = count.is_some();
        let repeats = count.or(each);
        let rounds = known.unwrap_or_else(|| self.planned_rounds(instance, declared, repeats.as_ref()));
        let instance = |(key, element): &(Traced, Traced)| {
            if is_counted {
                let names = vec![("count".to_owned(), object([("index", key.clone())]))];
                let round = Round {
                    names,
                    key: Some(("count.index".into(), key.clone())),
                    element: None,
                    count: rounds.len(),
                    outer: None,
                };
                (key.index().map(InstanceKey::Index), Scope { round: Some(round.into()), ..scope.clone() })
            } else {
                (key.text().map(InstanceKey::Text), iterating(&scope, "each", key, element, rounds.len()))
            }
        };
        (rounds.iter().map(instance).collect(), repeats)
    }

    /// The keys that the plan has for a block whose collection is not known here.
    fn planned_rounds(
        &self,
        instance: &ModuleInstance,
        declared: &Declared,
        repeats: Option<&Traced>,
    ) -> Vec<(Traced, Traced)> {
        let (block, depth) = (declared.block(), instance.calls.len());
        let key_of = |address: &Address| match (address.calls.strip_prefix(&instance.calls[..])?, &block.labels[..]) {
            ([], [ty, label])
                if ty == address.ty.trim_start_matches(super::DATA) && *label == address.instance.label =>
            {
                address.instance.key.clone()
            }
            ([call, ..], [label]) if *label == call.label => address.calls[depth].key.clone(),
            _ => None,
        };
        let keys: BTreeSet<_> = self.facts.resources.keys().filter_map(key_of).collect();
        let name = format!("{:?} {} {:?}", instance.calls, block.kind, block.labels);
        self.found.borrow_mut().others.extend(repeats.map(|repeats| (name, repeats.plain())));
        let round = |key| {
            let key = Traced::constant(&match key {
                InstanceKey::Index(at) => whole_number(at),
                InstanceKey::Text(text) => Value::String(text),
            });
            let site = repeats.and_then(Traced::site).cloned();
            (key.clone(), Traced::unknown("element", site, repeats.cloned().into_iter().chain([key]).collect()))
        };
        keys.into_iter().map(round).collect()
    }

    /// What a top-level block sets, with its overrides and without the meta-arguments.
    pub(super) fn configuration(&self, scope: &Scope, declared: &Declared) -> Traced {
        let members =
            declared.0.iter().flat_map(|(file, block)| self.members(&scope.in_file(file), block, &META_ARGUMENTS));
        let checksum = guard(declared.block()).map(|(_, checksum)| {
            let entry = Entry {
                scope: scope.clone(),
                span: checksum.span.clone(),
                value: Some(checksum.clone()),
                container: None,
            };
            (CHECKSUM.to_owned(), self.lenient(scope, checksum).through(Hop::Entry(entry)))
        });
        Traced::new(
            Shape::Map(Rc::new(members.chain(checksum).collect())),
            Source::Body(BlockSite { scope: scope.clone(), block: declared.block().clone() }),
        )
    }

    fn body(&self, scope: &Scope, block: &Rc<Block>) -> Traced {
        let site = BlockSite { scope: scope.clone(), block: block.clone() };
        Traced::new(Shape::Map(self.members(scope, block, &[]).into()), Source::Body(site))
    }

    fn members(&self, scope: &Scope, block: &Rc<Block>, skipped: &[&str]) -> BTreeMap<String, Traced> {
        let arguments = block.attributes.iter().filter(|attribute| !skipped.contains(&attribute.name.as_str()));
        let mut members: BTreeMap<_, _> =
            arguments.map(|attribute| (attribute.name.clone(), self.argument(scope, attribute))).collect();
        let names: BTreeSet<&str> =
            block.blocks.iter().map(|inner| inner.name()).filter(|name| !skipped.contains(name)).collect();
        members.extend(names.into_iter().map(|name| (name.to_owned(), self.nested(scope, block, name))));
        members
    }

    fn nested(&self, scope: &Scope, outer: &Rc<Block>, name: &str) -> Traced {
        let (mut items, mut collections, mut is_known) = (Vec::new(), Vec::new(), true);
        for block in outer.blocks.iter().filter(|block| block.name() == name) {
            let content = block.blocks.iter().find(|inner| inner.kind == "content");
            let Some((each, content)) = block.attribute("for_each").zip(content).filter(|_| block.kind == "dynamic")
            else {
                let entry = Entry { scope: scope.clone(), span: block.span.clone(), value: None, container: None };
                items.push(self.body(scope, block).through(Hop::Entry(entry)));
                continue;
            };
            let iterator = block.attribute("iterator").and_then(|given| match &given.value.kind {
                Kind::Parentheses(inner) => inner.names().first().copied(),
                _ => given.value.names().first().copied(),
            });
            let collection = self.argument(scope, each);
            let rounds = elements(&collection);
            is_known &= rounds.is_some();
            let rounds = rounds.unwrap_or_else(|| vec![(collection.clone(), collection.clone())]);
            items.extend(rounds.iter().map(|(key, element)| {
                let scope = iterating(scope, iterator.unwrap_or(name), key, element, rounds.len());
                self.body(&scope, content).through(Hop::MadeFor(element.clone()))
            }));
            collections.push(collection);
        }
        if !is_known {
            let site = collections.iter().find(|collection| collection.is_unknown()).and_then(Traced::site).cloned();
            return Traced::unknown(name, site, items.into_iter().chain(collections).collect());
        }
        let site = BlockSite { scope: scope.clone(), block: outer.clone() };
        Traced::new(Shape::List(items.into()), Source::Blocks(site, name.to_owned(), collections))
    }
}

/// The keys and elements of a collection, in Terraform's order. None unless all the keys are known.
pub(super) fn elements(collection: &Traced) -> Option<Vec<(Traced, Traced)>> {
    let member = |item: &Traced, step| item.clone().through(Hop::Member(collection.clone(), step));
    let items = collection.items().into_iter().flatten().enumerate();
    match &collection.shape {
        Shape::List(_) => {
            let index = |at: usize| Traced::constant(&whole_number(at));
            Some(items.map(|(at, item)| (index(at), member(item, Step::Index(at)))).collect())
        }
        Shape::Set(_) => {
            let both = |item: Traced| (!item.is_unknown()).then(|| (item.clone(), item));
            items.map(|(at, item)| both(member(item, Step::Index(at)))).collect()
        }
        Shape::Map(members) => {
            Some(members.iter().map(|(key, item)| (key_of(key, item), member(item, Step::Key(key.clone())))).collect())
        }
        _ => None,
    }
}

/// A map's key, which can be edited if the map is written out.
fn key_of(key: &str, item: &Traced) -> Traced {
    let written = item.entries().find_map(|entry| {
        let Kind::Object(members) = &entry.container.as_ref()?.kind else { return None };
        let [node, _] = &members[members.binary_search_by_key(&entry.span.start, |[node, _]| node.span.start).ok()?];
        (node.as_text() == Some(key)).then(|| entry.scope.site(node))
    });
    match written {
        Some(site) => {
            Traced::new(Shape::Scalar(key.into()), Source::Text(Some(site), vec![Piece::Text(key.to_owned())]))
        }
        None => Traced::constant(&key.into()),
    }
}

fn object<const N: usize>(members: [(&str, Traced); N]) -> Traced {
    Traced::new(Shape::Map(Rc::new(members.map(|(name, value)| (name.to_owned(), value)).into())), Source::Mapped)
}

/// The scope in which `name.key` and `name.value` are one element of a collection.
fn iterating(scope: &Scope, name: &str, key: &Traced, element: &Traced, count: usize) -> Scope {
    let round = Round {
        names: vec![(name.to_owned(), object([("key", key.clone()), ("value", element.clone())]))],
        key: Some((format!("{name}.key"), key.clone())),
        element: Some((format!("{name}.value"), element.clone())),
        count,
        outer: scope.round.clone(),
    };
    Scope { round: Some(round.into()), ..scope.clone() }
}
