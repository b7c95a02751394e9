//! Compares lists element by element, whatever their order.

use serde_json::Value as Json;
use unclick_template::fits_exactly;

use super::spelling::may_be_deployed;
use super::{Comparer, Difference, Place, Sides, Verdict};
use crate::values::{Action, Step, has_unknown, pair_name, scalar};

/// For each element of one list, its index in another.
struct Matches {
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Matches {
    fn new(count: usize, others: usize) -> Self {
        Self { partners: vec![None; count], is_taken: vec![false; others] }
    }

    /// Gives each that is still alone the free one with the highest score. A score of `usize::MAX` ends the search.
    fn extend(&mut self, score: impl Fn(usize, usize) -> Option<usize>) {
        for own in 0..self.partners.len() {
            if self.partners[own].is_some() {
                continue;
            }
            let mut best: Option<(usize, usize)> = None;
            let count = self.is_taken.len();
            for other in (own.min(count)..count).chain(0..own.min(count)).filter(|other| !self.is_taken[*other]) {
                best = score(own, other)
                    .filter(|new| best.is_none_or(|(old, _)| *new > old))
                    .map(|new| (new, other))
                    .or(best);
                if best.is_some_and(|(score, _)| score == usize::MAX) {
                    break;
                }
            }
            if let Some((_, other)) = best {
                (self.partners[own], self.is_taken[other]) = (Some(other), true);
            }
        }
    }

    /// Those that are wholly known choose first, since the others fit much.
    fn extend_exactly(&mut self, own: &[Json], is_same: impl Fn(usize, usize) -> bool) {
        for is_vague in [false, true] {
            let vague: Vec<bool> = own.iter().map(has_unknown).collect();
            self.extend(|one, other| (vague[one] == is_vague && is_same(one, other)).then_some(usize::MAX));
        }
    }

    /// Takes an element that was edited for what it was before.
    fn extend_by_likeness(&mut self, own: &[Json], others: &[Json]) {
        let is_only = own.len() == 1 && others.len() == 1;
        self.extend(|one, other| likeness(&own[one], &others[other], is_only));
        let are_last = self.partners.iter().filter(|partner| partner.is_none()).count() == 1
            && self.is_taken.iter().filter(|is_taken| !**is_taken).count() == 1;
        self.extend(|one, other| (are_last && scalar(&own[one]).and(scalar(&others[other])).is_some()).then_some(0));
    }

    fn holder_of(&self, other: usize) -> Option<usize> {
        self.partners.iter().position(|partner| *partner == Some(other))
    }
}

/// What tells an element from the others in its list, if it has such a member.
fn name(element: &Json) -> Option<&str> {
    let members = element.as_object()?;
    let mut names = members.iter().filter(|(key, _)| key.ends_with("Name") && members.len() == 2);
    let own = ["Key", "Name", "Sid", "Id"].into_iter().find_map(|key| members.get(key));
    own.or_else(|| Some(names.next()?.1))?.as_str().filter(|name| !name.is_empty())
}

/// None if they cannot be one element.
fn likeness(one: &Json, other: &Json, is_only: bool) -> Option<usize> {
    let (members, others) = one.as_object().zip(other.as_object())?;
    if let Some((one, other)) = name(one).zip(name(other)) {
        return (one == other || fits_exactly(one, other)).then_some(usize::MAX);
    }
    let is_shared = |(key, own): &(&String, &Json)| {
        others.get(*key).is_some_and(|other| may_be_deployed(&crate::values::as_evaluated(other), own))
    };
    let shared = members.iter().filter(is_shared).count();
    (is_only || 2 * shared >= members.len()).then_some(shared)
}

fn as_list(side: Option<&Json>) -> &[Json] {
    side.map_or(&[], |side| side.as_array().map_or(std::slice::from_ref(side), Vec::as_slice))
}

/// Whether all that `part` has is in `whole`.
fn is_within(part: &Json, whole: &Json) -> bool {
    match (part, whole) {
        (Json::Object(members), _) => members.iter().all(|(key, member)| is_within(member, &whole[key])),
        (Json::Array(items), Json::Array(all)) => items.iter().all(|item| all.iter().any(|one| is_within(item, one))),
        _ => part == whole,
    }
}

impl Place {
    fn element(&self, index: usize, element: &Json) -> Self {
        let mut inner = self.clone();
        inner.path.push(Step::Index(index));
        inner.setting.extend(name(element).map(str::to_owned));
        inner.shape = self.shape.map(|shape| shape.element().unwrap_or(shape));
        inner
    }
}

impl Comparer<'_> {
    pub(super) fn elements(&self, at: &Place, sides: Sides) -> Vec<Difference> {
        let [code, deployed, live, chosen] = [sides.code, sides.deployed, sides.live, sides.chosen].map(as_list);
        let chosen_of = |(index, element): (usize, &'_ Json)| {
            let same_place = chosen.get(index).filter(|one| *one == element);
            let within = || chosen.iter().filter(|one| is_within(one, element)).max_by_key(|one| one.to_string().len());
            same_place.or_else(within)
        };
        let chosen: Vec<Option<&Json>> = live.iter().enumerate().map(chosen_of).collect();
        let with = |index: usize| Sides { code: None, deployed: None, live: Some(&live[index]), chosen: chosen[index] };
        let agrees = |element: &Json, index: usize| {
            let has_other_name = name(element).zip(name(&live[index])).is_some_and(|(one, other)| {
                !fits_exactly(one, other) && !one.eq_ignore_ascii_case(other) && pair_name(element).is_some()
            });
            !has_other_name && self.agrees(&at.element(0, element), Some(element), with(index))
        };

        let mut settled = Matches::new(code.len(), live.len());
        settled.extend_exactly(code, |own, other| agrees(&code[own], other));
        let mut became = Matches::new(deployed.len(), live.len());
        if code == deployed {
            became = Matches { partners: settled.partners.clone(), is_taken: settled.is_taken.clone() };
        } else {
            became.extend_exactly(deployed, |own, other| agrees(&deployed[own], other));
        }
        became.extend_by_likeness(deployed, live);
        let mut was = Matches::new(code.len(), deployed.len());
        was.extend_exactly(code, |own, other| code[own] == deployed[other]);
        was.extend(|own, other| {
            let is_its = settled.partners[own].is_some() && settled.partners[own] == became.partners[other];
            (is_its || may_be_deployed(&code[own], &deployed[other])).then_some(usize::MAX)
        });
        was.extend_by_likeness(code, deployed);

        let (mut found, mut removed) = (Vec::new(), Vec::new());
        for (index, element) in code.iter().enumerate() {
            if settled.partners[index].is_some() {
                continue;
            }
            let (place, before) = (at.element(index, element), was.partners[index]);
            let has_its_name = |other: &usize| name(element).is_some() && name(element) == name(&live[*other]);
            let now = before.and_then(|before| became.partners[before]);
            let free =
                now.into_iter().chain((0..live.len()).filter(has_its_name)).find(|other| !settled.is_taken[*other]);
            let (code, deployed) = (Some(element), before.map(|before| &deployed[before]));
            if let Some(other) = free {
                (settled.partners[index], settled.is_taken[other]) = (Some(other), true);
                found.extend(self.compare(&place, Sides { code, deployed, ..with(other) }));
            } else if !has_unknown(element) || element.is_object() {
                let verdict = match deployed {
                    Some(deployed) if may_be_deployed(element, deployed) => Verdict::Drift,
                    Some(_) if now.is_none() => Verdict::Conflict,
                    _ => Verdict::CodeAhead,
                };
                let sides = Sides { code, deployed, live: None, chosen: None };
                removed.push(self.with_verdict(&place, sides, Action::Remove, verdict));
            }
        }
        for (index, element) in live.iter().enumerate().filter(|(index, _)| !settled.is_taken[*index]) {
            let verdict = match became.holder_of(index) {
                Some(before) if agrees(&deployed[before], index) => Verdict::CodeAhead,
                Some(_) => Verdict::Conflict,
                // A service lists all its attributes, also those that nobody set.
                None if chosen[index].is_none() && (sides.chosen.is_some() || pair_name(element).is_some()) => continue,
                None => Verdict::Drift,
            };
            let place = at.element(position(&settled, index, element), element);
            let action = Action::Insert(chosen[index].unwrap_or(element).clone());
            found.push(self.with_verdict(&place, with(index), action, verdict));
        }
        // So that no list is empty in between.
        found.extend(removed);
        found
    }
}

/// Where a new element goes: among the others as it is live, if those are in their live order, and else last.
fn position(settled: &Matches, index: usize, element: &Json) -> usize {
    let is_in_order = pair_name(element).is_none() && settled.partners.iter().flatten().is_sorted();
    let next = settled.partners.iter().position(|partner| partner.is_some_and(|other| other > index));
    next.filter(|_| is_in_order).unwrap_or(settled.partners.len())
}
