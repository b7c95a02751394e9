//! Decides which unmanaged resources belong to the systems that a project manages. In doubt, one does not.

mod candidates;
mod kinship;
mod mentions;
mod revisions;
mod systems;

use std::collections::{HashMap, HashSet};

use regex::Regex;
use unclick_model::rules::Rules;
use unclick_model::{Address, Key, Sighting, Snapshot};

use crate::load::node::Graph;
use crate::{Error, Existing, link};
use kinship::Kinship;
use mentions::{Mentions, NamedByPath, tokens_in};
pub use revisions::Revision;
use systems::{Label, ManagedSystems};

/// An unmanaged resource that belongs to the project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub key: Key,
    /// The managed resources beside which it should be written, the closest first.
    pub relatives: Vec<Address>,
}

/// What becomes of the resources that were read. One that is in neither list is left alone.
#[derive(Debug, Default)]
pub struct Belonging {
    pub members: Vec<Member>,
    /// Those that are no new resource, but another revision of a managed one.
    pub revisions: Vec<Revision>,
}

/// A project's objects and an account's listing, indexed to tell what belongs to the project.
pub struct Membership<'a> {
    rules: &'a Rules,
    /// As they are in the cloud.
    objects: &'a [Existing],
    by_handle: HashMap<&'a Key, usize>,
    systems: ManagedSystems<'a>,
    /// The words in the arguments that the code sets, as they were last applied.
    written: HashSet<&'a str>,
    /// The words in the project's live objects that its state lacks.
    fresh: HashSet<&'a str>,
    /// In the state, and in the live objects.
    named: [NamedByPath<'a>; 2],
    sightings: &'a [Sighting],
    listed: HashMap<&'a Key, usize>,
    mentions: Mentions<'a>,
    assigned: Regex,
}

impl<'a> Membership<'a> {
    /// `objects` have their live values, and `stated` those of the state. `default_tags` are the provider's keys.
    pub fn new(
        rules: &'a Rules,
        (objects, stated): (&'a [Existing], &'a [Existing]),
        default_tags: &[&str],
        sightings: &'a [Sighting],
    ) -> Result<Self, Error> {
        let (mut written, mut known, mut fresh) = (HashSet::new(), HashSet::new(), HashSet::new());
        for object in stated.iter().filter(|object| object.is_hosts) {
            for (name, value) in arguments(object, rules) {
                let is_written = object.written.as_ref().is_none_or(|written| written.contains(name));
                if is_written { &mut written } else { &mut known }.extend(tokens_in(value));
            }
        }
        for object in objects.iter().filter(|object| object.is_hosts) {
            let used = arguments(object, rules).filter(|(name, _)| !rules.membership.grants.contains(name));
            let tokens = used.flat_map(|(_, value)| tokens_in(value));
            fresh.extend(tokens.filter(|token| !written.contains(token) && !known.contains(token)));
        }
        // Of two objects for one resource, the project's own counts.
        let mut ordered: Vec<_> = objects.iter().enumerate().collect();
        ordered.sort_by_key(|(_, object)| object.is_hosts);
        Ok(Self {
            rules,
            objects,
            by_handle: ordered.into_iter().map(|(at, object)| (object.handle(), at)).collect(),
            systems: ManagedSystems::new(rules, objects, default_tags, sightings),
            written,
            fresh,
            named: [stated, objects].map(NamedByPath::new),
            sightings,
            listed: sightings.iter().enumerate().map(|(at, sighting)| (&sighting.key, at)).collect(),
            mentions: Mentions::new(sightings),
            assigned: Regex::new(&format!("^(?:{})$", rules.assigned_ids))?,
        })
    }

    /// Judges the resources of a snapshot.
    pub fn decide(&self, snapshot: &Snapshot) -> Result<Belonging, Error> {
        if snapshot.resources.is_empty() {
            return Ok(Belonging::default());
        }
        let mut graph = Graph::load(snapshot, self.rules)?;
        graph.add_existing(self.objects.iter());
        link::connect(&mut graph)?;
        Ok(Kinship::new(self, &graph, snapshot).settle())
    }

    fn file(&self, ty: &str) -> &'a str {
        self.rules.types.get(ty).map_or("", |rules| &rules.file)
    }

    /// Whether many systems share such a resource, so that using it shows nothing.
    fn is_foundation(&self, ty: &str) -> bool {
        let systems = &self.rules.systems;
        systems.foundations.iter().chain(&systems.people).any(|name| name == ty || name == self.file(ty))
    }

    fn is_ground(&self, ty: &str) -> bool {
        self.rules.systems.ground.iter().any(|file| file == self.file(ty))
    }

    /// Whether one that a member needs may come with it. A network or a person never comes for being used.
    fn may_be_brought(&self, ty: &str) -> bool {
        !(self.is_foundation(ty) && self.is_ground(ty) || self.rules.systems.people.iter().any(|person| person == ty))
    }

    /// Whether it has no tags of its own, or no life apart from its parent.
    fn is_part(&self, ty: &str) -> bool {
        self.rules.ties(ty).inherits_tags()
    }

    /// Whether referring to a resource of the type `used` ties one of the type `user` to it, as a subnet to its network.
    fn is_tie(&self, user: &str, used: &str) -> bool {
        let is_person = self.rules.systems.people.iter().any(|person| person == user);
        let is_layer = self.is_foundation(user) && self.is_ground(used) && self.file(user) == self.file(used);
        !is_person && (!self.is_foundation(used) || is_layer)
    }

    /// Whether the applied code plainly refers to it. It was then left out on purpose.
    fn is_outside(&self, sighting: &Sighting) -> bool {
        let is_unique = |name: &&String| self.assigned.is_match(name) || name.contains(':');
        self.named[0].user_of(sighting).is_some()
            || sighting.known_as.iter().filter(is_unique).any(|name| self.written.contains(name.as_str()))
    }

    /// Whether its listing alone shows that it is another project's.
    fn is_listed_as_foreign(&self, sighting: &Sighting) -> bool {
        self.is_outside(sighting) || self.systems.is_foreign(&Label::of_sighting(sighting, self.rules))
    }
}

/// The top-level members of its state, less its tags, whose values are no references.
fn arguments<'e>(
    object: &'e Existing,
    rules: &'e Rules,
) -> impl Iterator<Item = (&'e String, &'e unclick_model::Expr)> {
    object.state.members().into_iter().flatten().filter(|(name, _)| !rules.selection.tags.contains(name))
}
