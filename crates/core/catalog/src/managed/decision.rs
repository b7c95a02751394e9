//! Decides what becomes of one live resource, and words the reason.

use unclick_model::{Finding, Format, Key, Kind, Managed};

use super::Claims;
use super::index::{Claim, ClaimStrength, Table};
use super::live_resource::LiveResource;
use super::places::is_pending;
use crate::{Entry, Section};

const GUESSED: &str = " (a state does not show what the configuration sets: name the project's folder to be sure)";

pub(super) struct Decision<'a, S> {
    pub is_left_out: bool,
    pub findings: Vec<Finding>,
    /// The members that others manage, of a resource that is a set.
    pub lost_members: Vec<String>,
    pub managed_elsewhere: Vec<ArgumentsManagedElsewhere<'a>>,
    /// What Terraform code would have within it, and now needs a resource of its own.
    pub standalone: Vec<LiveResource<'a, S>>,
}

/// Arguments of an unmanaged resource that another object manages. With none, they cannot be left out.
pub(super) struct ArgumentsManagedElsewhere<'a> {
    pub arguments: Vec<&'a String>,
    pub object: &'a Managed,
}

/// What a claim means for a resource.
struct ClaimOutcome {
    object: usize,
    is_whole: bool,
    finding: Finding,
}

/// Matches the claims against the live resources of one account.
pub(super) struct ClaimMatcher<'c, 'a, S: Section> {
    pub claims: &'c Claims<'a, S>,
    pub account: &'c str,
}

impl<'a, S: Section> ClaimMatcher<'_, 'a, S> {
    fn claims_on(&self, table: &Table<'a>, key: &Key, names: &[String]) -> Vec<Claim<'a>> {
        let (places, region) = (&self.claims.places, key.region.as_deref());
        let mut found = Vec::new();
        for name in names {
            // A locator is unique across accounts and regions.
            let is_locator = self.claims.catalog.rules().dialect.is_locator(name);
            let is_here = |claim: &&Claim| is_locator || places.may_be_in(claim.object, Some(self.account), region);
            found.extend(table.get(&key.ty, name).iter().filter(is_here));
        }
        found.sort_by_key(|claim: &Claim| {
            (claim.strength, places.region(claim.object) != region, places.account(claim.object).is_none())
        });
        found
    }

    /// The strongest claim that names it.
    pub fn claim(&self, live_resource: &LiveResource<S>) -> Option<Claim<'a>> {
        self.claims_on(&self.claims.index.resources, &live_resource.item.key, &live_resource.names()).first().copied()
    }

    pub fn managed(&self, live_resource: &LiveResource<S>, claim: Claim) -> Finding {
        let Managed { source, address, .. } = &self.claims.objects[claim.object];
        let reason = match claim.strength {
            ClaimStrength::Whole => format!("{source} holds it as {address}"),
            ClaimStrength::Through => format!("{source} manages it through {address}"),
            ClaimStrength::Assumed => format!("{source} seems to manage it through {address}{GUESSED}"),
        };
        live_resource.item.describe(Finding::new(Kind::Managed, reason))
    }

    fn outcome(&self, live_resource: &LiveResource<S>) -> Option<ClaimOutcome> {
        if let Some(claim) = self.claim(live_resource) {
            let finding = self.managed(live_resource, claim);
            return Some(ClaimOutcome {
                object: claim.object,
                is_whole: claim.strength == ClaimStrength::Whole,
                finding,
            });
        }
        let claim = *self.claims_on(&self.claims.index.sets, &live_resource.item.key, &live_resource.sets()).first()?;
        let object @ Managed { source, address, .. } = &self.claims.objects[claim.object];
        // An import will take in all that is there.
        let finding = if is_pending(object) {
            self.managed(live_resource, claim)
        } else {
            let (lists, doubt) =
                if claim.strength == ClaimStrength::Assumed { ("seems to list", GUESSED) } else { ("lists", "") };
            let what = live_resource
                .other_names()
                .into_iter()
                .next()
                .filter(|_| live_resource.item.entry.managed.apart.is_none());
            let what = what.unwrap_or_else(|| "it".into());
            let reason = format!(
                "{address} in {source} {lists} these itself: add {what} there by hand, or the next apply removes it{doubt}"
            );
            live_resource.item.describe(Finding::new(Kind::Inline, reason))
        };
        Some(ClaimOutcome { object: claim.object, is_whole: false, finding })
    }

    pub fn decide(&self, live_resource: &LiveResource<'a, S>, format: Format) -> Decision<'a, S> {
        let (is_left_out, findings, lost_members, managed_elsewhere, standalone) = Default::default();
        let mut decision = Decision { is_left_out, findings, lost_members, managed_elsewhere, standalone };
        let item = &live_resource.item;
        if item.entry.managed.members.is_some() && self.claim(live_resource).is_none() {
            self.decide_members(live_resource, &mut decision);
        } else if let Some(outcome) = self.outcome(live_resource) {
            decision.is_left_out = true;
            decision.findings.push(outcome.finding);
        } else {
            let takers = self.claims_on(&self.claims.index.arguments, &item.key, &live_resource.names());
            decision.managed_elsewhere.extend(takers.iter().map(|claim| ArgumentsManagedElsewhere {
                arguments: claim.takes.iter().collect(),
                object: &self.claims.objects[claim.object],
            }));
        }
        for entry in self.claims.inner_entries(item.entry).iter().filter(|_| format == Format::Terraform) {
            self.decide_inner(live_resource, entry, &mut decision);
        }
        // An import block does not show what its resource will list.
        if self.claim(live_resource).is_some_and(|claim| is_pending(&self.claims.objects[claim.object])) {
            decision.standalone.retain(LiveResource::is_importable);
        }
        decision
    }

    fn decide_members(&self, live_resource: &LiveResource<'a, S>, decision: &mut Decision<'a, S>) {
        let item = &live_resource.item;
        let Some((owner, members)) = item.key.id.split_once('/') else { return };
        for member in members.split('/') {
            let key = Key { id: format!("{owner}/{member}"), ..item.key.clone() };
            if let Some(outcome) = self.outcome(&LiveResource::named(item.entry, key, item.parent.clone())) {
                decision.findings.push(outcome.finding);
                decision.lost_members.push(member.to_owned());
            }
        }
        decision.is_left_out = decision.lost_members.len() == members.split('/').count();
    }

    fn decide_inner(&self, outer: &LiveResource<'a, S>, entry: &'a Entry<S>, decision: &mut Decision<'a, S>) {
        let (mut unclaimed, mut other_manager) = (Vec::new(), None);
        for inner in outer.inner(entry) {
            let Some(ClaimOutcome { object, is_whole, finding }) = self.outcome(&inner) else {
                unclaimed.push(inner);
                continue;
            };
            other_manager.get_or_insert(&self.claims.objects[object]);
            // Do not report what the parent itself sets, such as a gateway's `vpc_id`.
            let is_reported = is_whole || finding.kind == Kind::Inline || entry.managed.apart.is_some();
            decision.findings.extend(is_reported.then_some(finding));
        }
        let forms: Vec<_> = entry.managed.forms_of(&outer.item.entry.ty).collect();
        let other_manager = other_manager.filter(|_| !decision.is_left_out && !forms.is_empty());
        let arguments = forms.iter().flat_map(|form| form.argument.iter()).collect();
        decision.managed_elsewhere.extend(other_manager.map(|object| ArgumentsManagedElsewhere { arguments, object }));
        if decision.is_left_out || other_manager.is_some() {
            decision.standalone.extend(unclaimed);
        }
    }
}
