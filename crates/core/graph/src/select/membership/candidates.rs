//! Chooses from a listing what is worth reading through the provider.

use std::collections::{HashMap, HashSet};

use unclick_model::{Key, Sighting, Snapshot};

use super::Membership;
use super::mentions::{tokens, tokens_in};
use super::systems::Label;
use crate::Error;

/// A listing with no more texts than this shows little but a name.
const BARE_TEXTS: usize = 4;
/// How many such resources are read, for no other reason than that they may refer to the project's.
const MAX_BARE: usize = 50;

impl Membership<'_> {
    /// The listed resources that show a sign of belonging, given those that have been read.
    pub fn candidates(&self, so_far: &Snapshot) -> Result<HashSet<Key>, Error> {
        let (identifiers, members) = (self.identifiers(), self.decide(so_far)?.members);
        let members: HashSet<&Key> = members.iter().map(|member| &member.key).collect();
        let (mut needed, mut handles) = (HashSet::new(), HashSet::new());
        needed.extend(self.mentions.among(self.fresh.iter().copied()));
        for resource in so_far.resources.iter().filter(|resource| members.contains(&resource.key)) {
            needed.extend(resource.config.read()?.values().flat_map(|value| self.mentions.among(tokens_in(value))));
            handles.insert(resource.handle());
        }
        let mut chosen = HashSet::new();
        for (at, sighting) in self.sightings.iter().enumerate() {
            let ty = &sighting.key.ty;
            let is_needed =
                (needed.contains(&at) || self.named[1].user_of(sighting).is_some()) && self.may_be_brought(ty);
            let owner = self.owner(sighting);
            let parent = owner.parent.as_ref();
            let is_wanted = match parent.and_then(|parent| self.by_handle.get(parent)).map(|at| &self.objects[*at]) {
                // A listing has a managed resource only if a selection goes by it.
                _ if self.by_handle.contains_key(&sighting.key) => true,
                Some(parent) if self.is_part(&owner.key.ty) => parent.is_hosts,
                Some(parent) if parent.is_hosts && owner.group.is_some() => !self.is_outside(owner),
                _ if self.is_listed_as_foreign(owner) => false,
                Some(parent) if parent.is_hosts && self.is_tie(&owner.key.ty, &parent.key.ty) => true,
                _ => {
                    is_needed
                        || parent.is_some_and(|parent| handles.contains(parent))
                        || self.shows_a_sign(sighting, owner, &identifiers)
                }
            };
            chosen.extend(is_wanted.then_some(&owner.key));
        }
        let is_whole = |sighting: &&Sighting| chosen.contains(&self.owner(sighting).key);
        Ok(self.sightings.iter().filter(is_whole).map(|sighting| sighting.key.clone()).collect())
    }

    /// Those that may refer to the project's resources without their listing showing it, unless they are many.
    pub fn long_shots(&self) -> HashSet<Key> {
        let is_bare = |sighting: &&Sighting| {
            sighting.texts.len() <= BARE_TEXTS
                && sighting.parent.is_none()
                && !self.is_foundation(&sighting.key.ty)
                && !self.is_listed_as_foreign(sighting)
                && !self.systems.is_named_like_others(&Label::of_sighting(sighting, self.rules))
        };
        let bare: HashSet<Key> = self.sightings.iter().filter(is_bare).map(|sighting| sighting.key.clone()).collect();
        if bare.len() > MAX_BARE { HashSet::new() } else { bare }
    }

    /// The outermost listed and unmanaged resource that it is a part of, or itself.
    pub(super) fn owner<'s>(&'s self, sighting: &'s Sighting) -> &'s Sighting {
        let outer = |part: &&'s Sighting| {
            let parent =
                part.parent.as_ref().filter(|key| self.is_part(&part.key.ty) && !self.by_handle.contains_key(key))?;
            Some(&self.sightings[*self.listed.get(parent)?])
        };
        std::iter::successors(Some(sighting), outer).take(self.sightings.len()).last().unwrap_or(sighting)
    }

    /// What the project's objects go by, each with the types of those that do.
    fn identifiers(&self) -> HashMap<&str, HashSet<&str>> {
        let mut found: HashMap<&str, HashSet<&str>> = HashMap::new();
        for object in self.objects.iter().filter(|object| object.is_hosts && !self.is_part(&object.key.ty)) {
            let declared = self.rules.types.get(&object.key.ty).into_iter().flat_map(|rules| &rules.identifiers);
            let attributes = self.rules.selection.names.iter().chain(declared).map(String::as_str);
            let values = attributes
                .chain(self.rules.dialect.locator_attribute())
                .filter_map(|name| object.state.at(name)?.as_text());
            for value in values.chain([object.handle().id.as_str()]) {
                let last = value.rsplit(['/', ':']).next().filter(|last| last.parse::<u64>().is_err());
                for name in [value].into_iter().chain(last) {
                    found.entry(name).or_default().insert(&object.key.ty);
                }
            }
        }
        found
    }

    fn shows_a_sign(&self, sighting: &Sighting, owner: &Sighting, identifiers: &HashMap<&str, HashSet<&str>>) -> bool {
        let (ty, is_owner) = (&owner.key.ty, sighting.key == owner.key);
        let label = Label::of_sighting(owner, self.rules);
        let is_revision = self.rules.types.get(ty).is_some_and(|rules| rules.revision.is_some())
            && sighting
                .known_as
                .iter()
                .filter_map(|name| identifiers.get(name.as_str()))
                .any(|types| types.contains(ty.as_str()));
        let used = sighting.texts.iter().flat_map(|text| tokens(text)).filter_map(|token| identifiers.get(token));
        let refers = || used.flatten().any(|used| self.is_tie(ty, used));
        is_revision
            || is_owner && !self.systems.relatives(&label, ty).is_empty()
            || (is_owner || !self.is_ground(ty)) && !self.systems.is_named_like_others(&label) && refers()
    }
}
