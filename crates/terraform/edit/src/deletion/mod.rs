//! Takes deleted resources out of the code: their block, their entry, or their instance in one caller of a module.

mod mentions;
mod pins;
mod pruning;

use std::rc::Rc;

use unclick_model::{Address, Expr, InstanceKey, Step};

use self::mentions::Mending;
pub(crate) use self::mentions::remove_import;
use crate::draft::{Draft, Old, Style, raw};
use crate::evaluate::{DATA, Resource, identity};
use crate::search::{Proposal, Search, Tier};
use crate::traced::{BlockSite, Entry, Hop, ModuleInstance, Round, Scope, Source, Traced, whole_number};
use crate::trial::Goals;
use crate::{Editor, Purpose, Verdict};

impl Editor {
    /// With `is_last`, what still refers to a deleted resource gets the value that the reference had.
    pub(crate) fn delete_all(&mut self, deleted: &[Address], goals: &Goals, is_last: bool) {
        let mut order: Vec<&Address> = deleted.iter().collect();
        // Users go before what they use, and the last of a count before the others.
        order.sort_by_cached_key(|user| {
            std::cmp::Reverse((deleted.iter().filter(|used| self.leads_to(user, used)).count(), *user))
        });
        // What only needs taking out goes first, since that may take others with it. A flag is named after what is used.
        let passes = order
            .iter()
            .map(|address| (address, Tier::Definition))
            .chain(order.iter().rev().map(|address| (address, Tier::Variation)));
        for (address, tier) in passes.filter(|(address, _)| self.resource(address).is_some()).collect::<Vec<_>>() {
            let is_waiting = |used: &Address| {
                identity(used) != identity(address) && self.resource(used).is_some() && self.leads_to(address, used)
            };
            if tier == Tier::Variation && !is_last && deleted.iter().any(is_waiting) {
                continue;
            }
            let mut edited = self.clone();
            if is_last {
                edited.pin_references(address, goals);
            }
            if let Some(edited) = edited.without(address, goals, is_last, tier) {
                *self = edited;
            }
        }
    }

    pub(crate) fn verdict_on_deletion(&self, address: &Address, original: &Self) -> Verdict {
        let refusal = self.resource(address).map(|resource| match &resource.address.instance.key {
            _ if resource.site.scope.instance.module.is_fetched => {
                "Its block is inside a module that `init` fetches, and no input of that module switches it off."
            }
            Some(InstanceKey::Index(_)) => {
                "No edit was found that takes this instance out, and leaves the others at their indexes."
            }
            _ => "No edit was found that takes it out and changes nothing else.",
        });
        Verdict { refusal: refusal.map(str::to_owned), place: original.place(address, &[]) }
    }

    fn without(&self, address: &Address, goals: &Goals, is_last: bool, highest: Tier) -> Option<Self> {
        let (resource, purpose) = (self.resource(address)?, Purpose::of(address, &[]));
        let mut search = Search::new(self, &purpose);
        let instances =
            (1..=address.calls.len()).filter_map(|depth| self.evaluation.modules.get(&address.calls[..depth]));
        for instance in instances {
            let mut inside = self
                .evaluation
                .resources
                .keys()
                .filter(|other| other.calls.starts_with(&instance.calls) && !other.ty.starts_with(DATA));
            if inside.all(|other| goals.deleted.contains(other)) {
                remove_call(&mut search, instance, is_last);
            }
        }
        remove_resource(&mut search, resource, is_last);
        let without_history = |mut proposal: Proposal| {
            let (edited, _) =
                self.tried(&proposal.edits, goals).filter(|(edited, _)| edited.resource(address).is_none())?;
            let gone =
                self.evaluation.resources.iter().filter(|(key, _)| !edited.evaluation.resources.contains_key(*key));
            let mut draft = Draft::new(self, &purpose);
            gone.into_iter().for_each(|(_, resource)| mentions::forget_instance(&mut draft, resource, &edited));
            proposal.edits.extend(
                draft
                    .edits
                    .into_iter()
                    .filter(|edit| {
                        proposal.edits.iter().all(|other| {
                            other.path != edit.path
                                || other.span.end <= edit.span.start
                                || edit.span.end <= other.span.start
                        })
                    })
                    .collect::<Vec<_>>(),
            );
            Some(self.tried(&proposal.edits, goals).map_or(edited, |(edited, _)| edited))
        };
        search.proposals.sort_by_key(|proposal| proposal.tier);
        search.proposals.into_iter().filter(|proposal| proposal.tier <= highest).find_map(without_history)
    }
}

fn remove_call(search: &mut Search, instance: &Rc<ModuleInstance>, is_last: bool) {
    let (Some(call), Some(own)) = (&instance.call, instance.calls.last()) else { return };
    remove_round(search, call, own.key.as_ref());
    remove_block(search, call, &["module", &own.label], is_last);
}

fn remove_block(search: &mut Search, BlockSite { scope, block }: &BlockSite, names: &[&str], is_last: bool) {
    search.offer(Tier::Definition, scope, |draft| {
        draft.remove(scope, &block.span, block.syntax)?;
        Mending { draft, gives_null: is_last }.remove_mentions(&scope.instance, names, block)
    });
}

/// Proposes to take one instance out of a `for_each`.
fn remove_round(search: &mut Search, site: &BlockSite, key: Option<&InstanceKey>) {
    let element = site
        .scope
        .round
        .as_ref()
        .filter(|round| round.count > 1 || !is_written_in(site, round))
        .and_then(|round| round.element.as_ref());
    if let Some((_, element)) = element.filter(|_| key.is_some()) {
        let member = element
            .hops()
            .find_map(|hop| if let Hop::Member(collection, key) = hop { Some((collection, key)) } else { None });
        member.iter().for_each(|(collection, key)| search.remove(collection, key, element));
    }
}

/// Whether a round's element is written in the block itself, which is then of no use without it.
fn is_written_in(site: &BlockSite, round: &Round) -> bool {
    let entry = round.element.as_ref().and_then(|(_, element)| element.entries().next());
    entry.is_some_and(|entry| {
        entry.scope.file.path == site.scope.file.path && site.block.span.contains(&entry.span.start)
    })
}

fn remove_resource(search: &mut Search, resource: &Resource, is_last: bool) {
    let Resource { address, site, repeats, .. } = resource;
    let count = repeats.as_ref().filter(|_| matches!(address.instance.key, Some(InstanceKey::Index(_))));
    count.iter().for_each(|count| lower_count(search, count));
    remove_round(search, site, address.instance.key.as_ref());
    if resource.declared.0.len() == 1 {
        remove_block(search, site, &[&address.ty, &address.instance.label], is_last);
    }
    let flag = |draft: &mut Draft, style| {
        let flag = draft.varied(
            &Scope { round: None, ..site.scope.clone() },
            Old::constant("true"),
            &Expr::Bool(false),
            &format!("enable_{}", draft.purpose.name),
            style,
        )?;
        (flag != "false").then(|| if flag.contains(" ? ") { format!("({flag})") } else { flag })
    };
    match (count, repeats) {
        (Some(count), _) => {
            count
                .index()
                .and_then(|count| count.checked_sub(1))
                .iter()
                .for_each(|fewer| search.set(count, &Expr::from(&whole_number(*fewer))));
            let site = count.entries().next().and_then(Entry::site);
            search.offer_varied(|draft, style| {
                let (site, flag) = (site.as_ref()?, flag(draft, style)?);
                let old = draft.code_of(site);
                let code = match old.strip_suffix(" ? 1 : 0").filter(|test| !test.contains("||")) {
                    Some(test) => format!("{test} && {flag} ? 1 : 0"),
                    None => format!("{flag} ? ({old}) : 0"),
                };
                draft.rewrite(site, &code)
            });
        }
        (_, Some(_)) => {}
        _ => {
            let counted = |draft: &mut Draft, count: String| {
                draft.insert_argument(site, "count", &raw(count))?;
                mentions::allow_for_count(draft, resource)
            };
            // It goes with what it uses, if that is switched off.
            for used in mentions::counts_of_used(site) {
                search.offer(Tier::Use, &site.scope, |draft| counted(draft, draft.code_of(&used)));
            }
            search.offer_varied(|draft, style: Style| {
                let count = format!("{} ? 1 : 0", flag(draft, style)?);
                counted(draft, count)
            });
        }
    }
}

/// Proposes to switch off the flag behind a count, or to drop the last item of the list that it counts.
fn lower_count(search: &mut Search, count: &Traced) {
    for hop in count.hops() {
        if let Hop::Choice { condition, .. } = hop {
            search.flip(condition);
        }
    }
    if let Source::Length(list) = &*count.source
        && let Some((last, before)) = list.items().and_then(<[_]>::split_last)
    {
        search.remove(list, &Step::Index(before.len()), last);
    }
}

/// Whether an address is one of those that were deleted, whatever its key says.
fn is_deleted(address: &Address, goals: &Goals) -> bool {
    goals.deleted.contains(&identity(address))
}
