//! Decides what becomes of one live resource, and words the reason.

use unclick_model::{Finding, Format, Key, Kind, Managed};

use super::Claims;
use super::index::{Claim, Hold, Table};
use super::places::is_pending;
use super::sighting::Sighting;
use crate::catalog::Entry;

const GUESSED: &str = " (a state does not show what the configuration sets: name the project's folder to be sure)";

#[derive(Default)]
pub(super) struct Ruling<'a> {
    pub is_left_out: bool,
    pub findings: Vec<Finding>,
    /// The members that others manage, of a resource that is a set.
    pub lost_members: Vec<String>,
    pub cessions: Vec<Cession<'a>>,
    /// What Terraform code would have within it, and now needs a resource of its own.
    pub loose: Vec<Sighting<'a>>,
}

/// Arguments of an unmanaged resource that another object manages. With none, they cannot be left out.
pub(super) struct Cession<'a> {
    pub arguments: Vec<&'a String>,
    pub object: &'a Managed,
}

/// What a claim means for a resource.
struct Verdict {
    object: usize,
    is_whole: bool,
    finding: Finding,
}

/// The claims, as they bear on one account.
pub(super) struct Judge<'c, 'a> {
    pub claims: &'c Claims<'a>,
    pub account: &'c str,
}

impl<'a> Judge<'_, 'a> {
    fn claims_on(&self, table: &Table<'a>, key: &Key, names: &[String]) -> Vec<Claim<'a>> {
        let (places, region) = (&self.claims.places, key.region.as_deref());
        let mut found = Vec::new();
        for name in names {
            // An ARN has no namesake elsewhere.
            let is_here =
                |claim: &&Claim| name.starts_with("arn:") || places.may_be_in(claim.object, Some(self.account), region);
            found.extend(table.get(&key.ty, name).iter().filter(is_here));
        }
        found.sort_by_key(|claim: &Claim| {
            (claim.hold, places.region(claim.object) != region, places.account(claim.object).is_none())
        });
        found
    }

    /// The strongest claim that names it.
    pub fn claim(&self, sighting: &Sighting) -> Option<Claim<'a>> {
        self.claims_on(&self.claims.index.resources, &sighting.item.key, &sighting.names()).first().copied()
    }

    pub fn managed(&self, sighting: &Sighting, claim: Claim) -> Finding {
        let Managed { source, address, .. } = &self.claims.objects[claim.object];
        let reason = match claim.hold {
            Hold::Whole => format!("{source} holds it as {address}"),
            Hold::Through => format!("{source} manages it through {address}"),
            Hold::Assumed => format!("{source} seems to manage it through {address}{GUESSED}"),
        };
        sighting.item.describe(Finding::new(Kind::Managed, reason))
    }

    fn verdict(&self, sighting: &Sighting) -> Option<Verdict> {
        if let Some(claim) = self.claim(sighting) {
            let finding = self.managed(sighting, claim);
            return Some(Verdict { object: claim.object, is_whole: claim.hold == Hold::Whole, finding });
        }
        let claim = *self.claims_on(&self.claims.index.sets, &sighting.item.key, &sighting.sets()).first()?;
        let object @ Managed { source, address, .. } = &self.claims.objects[claim.object];
        // An import will take in all that is there.
        let finding = if is_pending(object) {
            self.managed(sighting, claim)
        } else {
            let (lists, doubt) = if claim.hold == Hold::Assumed { ("seems to list", GUESSED) } else { ("lists", "") };
            let what =
                sighting.other_names().into_iter().next().filter(|_| sighting.item.entry.managed.apart.is_none());
            let what = what.unwrap_or_else(|| "it".into());
            let reason = format!(
                "{address} in {source} {lists} these itself: add {what} there by hand, or the next apply removes it{doubt}"
            );
            sighting.item.describe(Finding::new(Kind::Inline, reason))
        };
        Some(Verdict { object: claim.object, is_whole: false, finding })
    }

    pub fn rule(&self, sighting: &Sighting<'a>, format: Format) -> Ruling<'a> {
        let mut ruling = Ruling::default();
        let item = &sighting.item;
        if item.entry.managed.members.is_some() && self.claim(sighting).is_none() {
            self.rule_members(sighting, &mut ruling);
        } else if let Some(verdict) = self.verdict(sighting) {
            ruling.is_left_out = true;
            ruling.findings.push(verdict.finding);
        } else {
            let takers = self.claims_on(&self.claims.index.arguments, &item.key, &sighting.names());
            ruling.cessions.extend(takers.iter().map(|claim| Cession {
                arguments: claim.takes.iter().collect(),
                object: &self.claims.objects[claim.object],
            }));
        }
        for entry in self.claims.inner_entries(item.entry).iter().filter(|_| format == Format::Terraform) {
            self.rule_inner(sighting, entry, &mut ruling);
        }
        // An import block does not show what its resource will list.
        if self.claim(sighting).is_some_and(|claim| is_pending(&self.claims.objects[claim.object])) {
            ruling.loose.retain(Sighting::is_importable);
        }
        ruling
    }

    fn rule_members(&self, sighting: &Sighting<'a>, ruling: &mut Ruling<'a>) {
        let item = &sighting.item;
        let Some((owner, members)) = item.key.id.split_once('/') else { return };
        for member in members.split('/') {
            let key = Key { id: format!("{owner}/{member}"), ..item.key.clone() };
            if let Some(verdict) = self.verdict(&Sighting::named(item.entry, key, item.parent.clone())) {
                ruling.findings.push(verdict.finding);
                ruling.lost_members.push(member.to_owned());
            }
        }
        ruling.is_left_out = ruling.lost_members.len() == members.split('/').count();
    }

    fn rule_inner(&self, outer: &Sighting<'a>, entry: &'a Entry, ruling: &mut Ruling<'a>) {
        let (mut unclaimed, mut rival) = (Vec::new(), None);
        for inner in outer.inner(entry) {
            let Some(Verdict { object, is_whole, finding }) = self.verdict(&inner) else {
                unclaimed.push(inner);
                continue;
            };
            rival.get_or_insert(&self.claims.objects[object]);
            // A gateway's own `vpc_id` is no news.
            let is_news = is_whole || finding.kind == Kind::Inline || entry.managed.apart.is_some();
            ruling.findings.extend(is_news.then_some(finding));
        }
        let forms: Vec<_> = entry.managed.forms_of(&outer.item.entry.ty).collect();
        let rival = rival.filter(|_| !ruling.is_left_out && !forms.is_empty());
        let arguments = forms.iter().flat_map(|form| form.argument.iter()).collect();
        ruling.cessions.extend(rival.map(|object| Cession { arguments, object }));
        if ruling.is_left_out || rival.is_some() {
            ruling.loose.extend(unclaimed);
        }
    }
}
