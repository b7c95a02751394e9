//! Takes what is already managed out of a snapshot or a listing.

use std::collections::HashSet;

use regex::Regex;
use unclick_model::selection::Selection;
use unclick_model::{Expr, Finding, Format, FormatError, Key, Kind, Managed, Resource, Snapshot, Stored};

use super::Claims;
use super::decision::{ArgumentsManagedElsewhere, ClaimMatcher};
use super::index::ClaimStrength;
use super::live_resource::LiveResource;
use crate::{Item, Members, Section};

/// A listing without what is already managed.
pub struct Unmanaged<'a, S> {
    pub to_read: Vec<Item<'a, S>>,
    /// Those among them that would otherwise be written within their parent.
    pub apart: HashSet<Key>,
    pub findings: Vec<Finding>,
}

impl<S> Default for Unmanaged<'_, S> {
    fn default() -> Self {
        Self { to_read: Vec::new(), apart: HashSet::new(), findings: Vec::new() }
    }
}

impl<'a, S> Unmanaged<'a, S> {
    /// Of items that Terraform code would have within a parent that is not imported.
    pub fn apart(items: Vec<Item<'a, S>>) -> Self {
        let mut sorted = Self::default();
        for mut item in items {
            let managed = &item.entry.managed;
            if managed.only.as_ref().is_some_and(|only| only.holds(&item.subject) != Ok(true)) {
                continue;
            }
            if let Some(id) = managed.apart.as_ref().and_then(|id| id.fill_text(&item.subject).ok()) {
                item.key.id = id;
                sorted.apart.insert(item.key.clone());
                sorted.to_read.push(item);
            } else {
                sorted.findings.push(unimported(&LiveResource::listed(&item)));
            }
        }
        sorted
    }
}

impl<'a, S: Section> Claims<'a, S> {
    /// Takes what is managed out of a snapshot that is in `format`, and says so in its findings.
    pub(super) fn take_out(&self, snapshot: &mut Snapshot, format: Format) -> Result<(), FormatError> {
        let account = snapshot.account.clone();
        let matcher = ClaimMatcher { claims: self, account: &account };
        let mut dealt_with: HashSet<Key> = snapshot.findings.iter().filter_map(Finding::key).collect();
        dealt_with.extend(snapshot.resources.iter().map(|resource| resource.key.clone()));
        let (mut kept, mut gone, mut notes) = (Vec::new(), HashSet::new(), Vec::new());
        for mut resource in std::mem::take(&mut snapshot.resources) {
            let Some(entry) = self.catalog.entries.get(&resource.key.ty) else {
                kept.push(resource);
                continue;
            };
            let live_resource =
                LiveResource::stored(self.catalog, entry, &resource, !self.inner_entries(entry).is_empty())?;
            let decision = matcher.decide(&live_resource, format);
            notes.extend(decision.findings);
            notes.extend(
                decision.standalone.iter().filter(|inner| !dealt_with.contains(&inner.item.key)).map(unimported),
            );
            if decision.is_left_out
                || !drop_arguments_managed_elsewhere(&mut resource, &decision.managed_elsewhere, format, &mut notes)?
            {
                gone.insert(resource.key);
                continue;
            }
            if let Some(members) = entry.managed.members.as_ref().filter(|_| !decision.lost_members.is_empty()) {
                narrow(&mut resource, members, &decision.lost_members)?;
            }
            kept.push(resource);
        }
        kept.sort_by(|one, other| one.key.cmp(&other.key));
        snapshot.resources = kept;
        snapshot.drop_unused_schemas();

        snapshot.findings.retain(|finding| finding.key().is_none_or(|key| !gone.contains(&key)));
        self.revise(&mut snapshot.findings, &matcher);
        snapshot.findings.extend(notes);
        snapshot.findings.sort();
        snapshot.findings.dedup();
        snapshot.narrowed |= (0..self.objects.len()).any(|object| self.places.may_be_in(object, Some(&account), None));
        Ok(())
    }

    /// Why a managed resource was skipped, or could not be read, no longer matters.
    fn revise(&self, findings: &mut Vec<Finding>, matcher: &ClaimMatcher<S>) {
        let identifiers = self.identifiers();
        findings.retain_mut(|finding| {
            if finding.kind == Kind::Uncovered && finding.ty.is_none() {
                let locator = finding.id.as_deref().unwrap_or_default().trim_end_matches(":*");
                return !identifiers.contains(locator)
                    && !locator.rsplit('/').next().is_some_and(|id| identifiers.contains(id));
            }
            let entry = finding.ty.as_ref().and_then(|ty| self.catalog.entries.get(ty));
            if let (Some(entry), Some(key)) = (entry.filter(|_| finding.kind != Kind::Managed), finding.key()) {
                let live_resource = LiveResource::named(entry, key, finding.parent.clone());
                if let Some(claim) =
                    matcher.claim(&live_resource).filter(|claim| claim.strength != ClaimStrength::Assumed)
                {
                    *finding = matcher.managed(&live_resource, claim);
                }
            }
            true
        });
    }

    /// The objects' locators, and those of their ids that the cloud assigned.
    fn identifiers(&self) -> HashSet<&'a str> {
        let rules = self.catalog.rules();
        let assigned = Regex::new(&format!("^(?:{})$", rules.assigned_ids)).ok();
        let is_assigned =
            |id: &&str| rules.dialect.is_locator(id) || assigned.as_ref().is_some_and(|pattern| pattern.is_match(id));
        let of = |object| self.places.locator(object).or(self.places.id(object).filter(is_assigned));
        (0..self.objects.len()).filter_map(of).map(|text| text.trim_end_matches(":*")).collect()
    }

    /// Adds the items that need a resource of their own. It takes out those that are known to be managed, if it can.
    pub fn sort(
        &self,
        items: Vec<Item<'a, S>>,
        account: &str,
        format: Format,
        selection: &Selection,
    ) -> Unmanaged<'a, S> {
        // Any other selection needs to read a managed resource, to judge what belongs to it or lies behind it.
        let spare = selection.is_by_type() && !selection.has_filters();
        let (matcher, mut sorted) = (ClaimMatcher { claims: self, account }, Unmanaged::default());
        for item in items {
            let decision = matcher.decide(&LiveResource::listed(&item), format);
            let (apart, lost): (Vec<_>, Vec<_>) =
                decision.standalone.into_iter().partition(LiveResource::is_importable);
            if spare && decision.is_left_out {
                sorted.findings.extend(decision.findings.into_iter().chain(lost.iter().map(unimported)));
            } else {
                sorted.to_read.push(item);
            }
            sorted.apart.extend(apart.iter().map(|inner| inner.item.key.clone()));
            sorted.to_read.extend(apart.into_iter().map(|inner| inner.item));
        }
        sorted
    }
}

fn unimported<S>(standalone: &LiveResource<S>) -> Finding {
    let remedy = if standalone.is_importable() {
        "which this snapshot lacks: give --unmanaged to scan or import too"
    } else {
        "which unclick does not import: write it by hand"
    };
    standalone.item.describe(Finding::new(Kind::Inexpressible, format!("it needs a resource of its own, {remedy}")))
}

/// Leaves out the arguments that others manage. False if the resource cannot do without them.
fn drop_arguments_managed_elsewhere(
    resource: &mut Resource,
    managed_elsewhere: &[ArgumentsManagedElsewhere],
    format: Format,
    notes: &mut Vec<Finding>,
) -> Result<bool, FormatError> {
    if managed_elsewhere.is_empty() {
        return Ok(true);
    }
    let mut config = resource.config.read()?;
    let note =
        |kind, reason| Finding { parent: resource.parent.clone(), ..Finding::new(kind, reason).about(&resource.key) };
    let mut ceded = Vec::new();
    for ArgumentsManagedElsewhere { arguments, object: Managed { address, source, .. } } in managed_elsewhere {
        // No plan compares these arguments unless they are set, so the proof stands. A stack's update would clear them.
        if arguments.is_empty() || format == Format::CloudFormation {
            let reason = format!("{address} in {source} manages a part of it, and the two would undo each other");
            notes.push(note(Kind::Skipped, reason));
            return Ok(false);
        }
        for name in arguments.iter().filter(|name| config.remove(**name).is_some()) {
            let reason = format!("{name} is left out, because it would undo {address} in {source}");
            ceded.push(note(Kind::Inexpressible, reason));
        }
    }
    notes.extend(ceded);
    resource.config = Stored::new(&config)?;
    Ok(true)
}

fn narrow(resource: &mut Resource, members: &Members, lost: &[String]) -> Result<(), FormatError> {
    let stays = |member: &str| !lost.iter().any(|lost_member| lost_member == member);
    let trim = |body: &mut unclick_model::Body| {
        for name in [&members.argument, &members.property] {
            if let Some(Expr::List(items) | Expr::Set(items)) = body.get_mut(name) {
                items.retain(|item| item.as_text().is_none_or(stays));
            }
        }
    };
    let (mut config, mut state) = (resource.config.read()?, resource.state.read()?);
    trim(&mut config);
    if let Expr::Map(body) | Expr::Block(body) = &mut state {
        trim(body);
    }
    (resource.config, resource.state) = (Stored::new(&config)?, Stored::new(&state)?);
    let parts = resource.key.id.split('/').enumerate().filter(|(at, part)| *at == 0 || stays(part));
    resource.key.id = parts.map(|(_, part)| part).collect::<Vec<_>>().join("/");
    Ok(())
}
