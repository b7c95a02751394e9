//! Proposes to add a member to a map, an item to a list, or an argument or a block to a block.

use std::rc::Rc;

use unclick_model::{Body, Expr, Step};

use super::{Search, Tier, is_invertible, whole_references};
use crate::draft::{Old, raw};
use crate::syntax::Kind;
use crate::traced::{BlockSite, Entry, Hop, Shape, Site, Source, Traced};

impl Search<'_> {
    pub(super) fn insert_member(&mut self, map: &Traced, key: &str, wanted: &Expr) {
        self.give_whole(map, &Step::Key(key.to_owned()), Some(wanted), true);
        let Some(members) = map.members().filter(|_| is_invertible(map)) else { return };
        match &*map.source {
            Source::Body(block) => return self.insert_argument(block, key, wanted),
            Source::Literal(site)
                if !members.get(key).is_some_and(|member| member.entries().any(|entry| is_in(entry, site))) =>
            {
                self.offer(Tier::Definition, &site.scope, |draft| draft.insert_member(site, key, wanted));
            }
            Source::Joined(_, maps) => {
                self.plainly(|search| maps.iter().rev().for_each(|map| search.insert_member(map, key, wanted)))
            }
            Source::Mapped => members.values().for_each(|sibling| self.copy(sibling, wanted, Some(key))),
            _ => {}
        }
        self.join(map, "merge", &Expr::Map(Body::from([(key.to_owned(), wanted.clone())])));
    }

    pub(super) fn insert_item(&mut self, list: &Traced, place: usize, wanted: &Expr) {
        self.insert_after(list, place.checked_sub(1).and_then(|before| list.items()?.get(before)), wanted);
    }

    fn insert_after(&mut self, list: &Traced, before: Option<&Traced>, wanted: &Expr) {
        let Some(items) = list.items().filter(|_| is_invertible(list)) else { return };
        let is_before = |item: &Traced| before.is_some_and(|before| Rc::ptr_eq(&item.source, &before.source));
        let place = items.iter().position(is_before).map_or(before.map_or(0, |_| items.len()), |at| at + 1);
        self.give_whole(list, &Step::Index(place), Some(wanted), true);
        list.hops().for_each(|hop| {
            if let Hop::Choice { condition, .. } = hop {
                self.flip(condition)
            }
        });
        match &*list.source {
            Source::Blocks(block, name, collections) => {
                for hop in collections.iter().flat_map(Traced::hops) {
                    if let Hop::Choice { condition, .. } = hop {
                        self.flip(condition);
                    }
                }
                self.copy_nearest(
                    items.iter().filter(|item| item.hops().any(|hop| matches!(hop, Hop::MadeFor(_)))),
                    wanted,
                );
                return self.at_least(Tier::Use, |search| search.insert_argument(block, name, wanted));
            }
            Source::Literal(site) if let Kind::List(nodes) = &site.node.kind => {
                // An argument that takes objects wants all their attributes, which a neighbour has.
                if matches!(wanted, Expr::Block(_)) {
                    self.copy_nearest(items.iter(), wanted);
                }
                let written = before.and_then(|before| before.entries().find(|entry| is_in(entry, site)));
                let written = written
                    .filter(|_| place < items.len())
                    .and_then(|entry| nodes.iter().position(|node| node.span == entry.span));
                let place = written.map_or(if place == 0 { 0 } else { nodes.len() }, |at| at + 1);
                self.offer(Tier::Definition, &site.scope, |draft| draft.insert_item(site, place, wanted));
            }
            Source::Joined(_, lists) => {
                self.plainly(|search| lists.iter().rev().for_each(|list| search.insert_after(list, before, wanted)))
            }
            _ => self.copy_nearest(items.iter(), wanted),
        }
        self.join(list, "concat", &Expr::List(vec![wanted.clone()]));
    }

    /// Keeps only the proposals that add no call, since the caller has a better place for one.
    fn plainly(&mut self, search: impl FnOnce(&mut Self)) {
        let (count, floor) = (self.proposals.len(), self.floor);
        self.floor = Tier::Definition;
        search(self);
        self.floor = floor;
        let mut added = self.proposals.split_off(count);
        added.retain(|proposal| proposal.tier == Tier::Definition);
        self.proposals.extend(added.into_iter().map(|proposal| super::Proposal { tier: floor, ..proposal }));
    }

    /// Proposes to join more elements to a collection with a function, or to add them to a call that it has.
    fn join(&mut self, collection: &Traced, function: &str, more: &Expr) {
        let is_call = |site: &&Site| matches!(&site.node.kind, Kind::Call { name, .. } if name == function);
        let call = collection.site().filter(is_call);
        let empty = Old::constant(if more.members().is_some() { "{}" } else { "[]" });
        let function = if matches!(collection.shape, Shape::Set(_)) { "setunion" } else { function };
        if let Some(call) = call {
            self.offer(Tier::Use, &call.scope, |draft| draft.insert_item(call, call.node.entries().len(), more));
        }
        for site in whole_references(collection) {
            self.offer(Tier::Use, &site.scope, |draft| {
                let more = draft.linked(&site.scope, more)?;
                draft.rewrite(
                    &site,
                    &format!("{function}({}, {})", draft.code_of(&site), draft.editor.printer().compact(&more)),
                )
            });
        }
        let outermost = collection.entries().next().and_then(Entry::site).or_else(|| collection.site().cloned());
        for site in call.into_iter().chain(&outermost) {
            self.offer_varied(|draft, style| {
                let more = draft.varied(&site.scope, empty, more, &draft.purpose.collection_name, style)?;
                if is_call(&site) {
                    return draft.insert_item(site, site.node.entries().len(), &raw(more));
                }
                draft.rewrite(site, &format!("{function}({}, {more})", draft.code_of(site)))
            });
        }
    }

    fn insert_argument(&mut self, block: &BlockSite, name: &str, wanted: &Expr) {
        self.offer(Tier::Definition, &block.scope, |draft| draft.insert_argument(block, name, wanted));
        self.offer_varied(|draft, style| {
            let value = match wanted.blocks() {
                Some(bodies) => {
                    let flag = format!("enable_{}", draft.purpose.name);
                    let flag = draft.varied(&block.scope, Old::constant("false"), &Expr::Bool(true), &flag, style)?;
                    let dynamic = |body: &Body| {
                        Expr::Dynamic(vec![raw(super::removals::once_if(&flag)), Expr::Block(body.clone())])
                    };
                    Expr::List(bodies.into_iter().map(dynamic).collect())
                }
                None => raw(draft.varied(&block.scope, Old::constant("null"), wanted, &draft.purpose.name, style)?),
            };
            draft.insert_argument(block, name, &value)
        });
    }
}

fn is_in(entry: &Entry, container: &Site) -> bool {
    entry.container.as_ref().is_some_and(|node| Rc::ptr_eq(node, &container.node))
}
