//! Follows the references between the resources that were read and the project's own.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use unclick_model::{Address, Expr, Key, Sighting, Snapshot};

use super::mentions::tokens_in;
use super::systems::Label;
use super::{Belonging, Member, Membership, revisions};
use crate::load::node::{Graph, Node, targets};

const MAX_RELATIVES: usize = 16;

pub(super) struct Kinship<'m> {
    membership: &'m Membership<'m>,
    pub nodes: &'m [Node<'m>],
    /// The first so many nodes are the resources that were read, and these are their states.
    pub states: Vec<Expr>,
    labels: Vec<Label>,
    places: HashMap<&'m Key, usize>,
    parents: Vec<Option<usize>>,
    /// For each node, what it refers to other than to grant access.
    pub uses: Vec<BTreeSet<usize>>,
    pub users: Vec<Vec<usize>>,
    /// For each resource that was read, the outermost such one that it is a part of, or itself.
    owners: Vec<usize>,
}

fn handle<'n>(node: &'n Node) -> &'n Key {
    let own = node.profile.as_ref().map_or(&node.key, |profile| &profile.handle);
    node.existing.map_or(own, |existing| existing.handle())
}

fn group<'n>(node: &'n Node) -> Option<&'n String> {
    node.existing.map_or_else(|| node.profile.as_ref()?.group.as_ref(), |existing| existing.group.as_ref())
}

impl<'m> Kinship<'m> {
    pub fn new(membership: &'m Membership<'m>, graph: &'m Graph<'m>, snapshot: &Snapshot) -> Self {
        let (nodes, rules) = (graph.nodes.as_slice(), graph.rules);
        let resources = nodes.iter().enumerate().filter(|(_, node)| !node.is_lookup);
        let places: HashMap<&Key, usize> = resources.map(|(at, node)| (handle(node), at)).collect();
        let by_key: BTreeMap<&Key, _> =
            snapshot.resources.iter().map(|resource| (&resource.key, &resource.state)).collect();
        // Loading the graph has shown that they can be read.
        let states: Vec<Expr> = by_key.values().map(|state| state.read().unwrap_or_default()).collect();
        let label = |(state, node): (&Expr, &Node)| {
            Label::of_state(state, node.profile.as_ref().map(|profile| profile.handle.id.as_str()), group(node), rules)
        };
        let parent = |node: &Node| {
            node.profile.as_ref().map_or(node.parent, |profile| places.get(profile.within.as_ref()?).copied())
        };
        let used = |node: &Node| {
            let arguments = node.body.iter().filter(|(name, _)| !rules.membership.grants.contains(name));
            let named = node
                .profile
                .iter()
                .flat_map(|profile| profile.links.iter().map(|link| &link.to).chain(&profile.behind));
            let all =
                arguments.flat_map(|(_, value)| targets(value)).chain(named.filter_map(|key| places.get(key).copied()));
            all.chain(parent(node)).filter(|at| !nodes[*at].is_lookup).collect()
        };
        let (parents, uses): (Vec<_>, Vec<BTreeSet<usize>>) =
            nodes.iter().map(|node| (parent(node), used(node))).unzip();
        let mut users = vec![Vec::new(); nodes.len()];
        uses.iter().enumerate().for_each(|(user, used)| used.iter().for_each(|at| users[*at].push(user)));
        let outer =
            |at: &usize| parents[*at].filter(|parent| *parent < states.len() && membership.is_part(nodes[*at].entry()));
        let owner = |at| std::iter::successors(Some(at), outer).take(nodes.len()).last().unwrap_or(at);
        let (labels, owners) = (states.iter().zip(nodes).map(label).collect(), (0..states.len()).map(owner).collect());
        Self { membership, nodes, states, labels, places, parents, uses, users, owners }
    }

    pub fn address(&self, at: usize) -> Option<&'m Address> {
        self.nodes[at].existing.filter(|existing| existing.is_hosts).map(|existing| &existing.address)
    }

    /// The managed resources that refer to it, each with those of its arguments that the code sets and does not ignore.
    pub fn written_users(&self, used: usize) -> Vec<(Address, Vec<String>)> {
        let written_use = |user: &usize| {
            let (node, address) = (&self.nodes[*user], self.address(*user)?);
            let is_written =
                |name: &String| node.existing.and_then(|it| it.written.as_ref()).is_none_or(|all| all.contains(name));
            let arguments = node.body.iter().filter(|(name, value)| is_written(name) && targets(value).contains(&used));
            let names: Vec<String> = arguments.map(|(name, _)| name.clone()).collect();
            (!names.is_empty()).then(|| (address.clone(), names))
        };
        self.users[used].iter().filter_map(written_use).collect()
    }

    fn sighting(&self, at: usize) -> Option<(usize, &'m Sighting)> {
        let place = *self.membership.listed.get(handle(&self.nodes[at]))?;
        Some((place, &self.membership.sightings[place]))
    }

    fn ty(&self, at: usize) -> &'m str {
        self.nodes[at].entry()
    }

    /// Starts from what belongs by itself, and spreads to what that needs and to what refers to it.
    pub fn settle(&self) -> Belonging {
        let revisions = revisions::find(self);
        let mut units: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        self.owners.iter().enumerate().for_each(|(at, owner)| units.entry(*owner).or_default().push(at));
        units
            .retain(|owner, _| !self.is_foreign(*owner) && !revisions.get(owner).is_some_and(|found| found.is_current));
        let seeds = units.iter().filter(|(owner, _)| !revisions.contains_key(owner));
        let seeds = seeds.map(|(owner, unit)| (*owner, self.own_relatives(*owner, unit)));
        let mut found: BTreeMap<usize, Vec<Address>> = seeds.filter(|(_, relatives)| !relatives.is_empty()).collect();
        let mut pending: VecDeque<usize> = found.keys().copied().collect();
        while let Some(member) = pending.pop_front() {
            let unit = &units[&member];
            let read = |at: &usize| self.owners.get(*at).copied();
            let needs = unit.iter().flat_map(|at| &self.uses[*at]).filter_map(read);
            let needs = needs.filter(|needed| self.is_for_members_alone(*needed, &found));
            let ties = unit.iter().flat_map(|used| self.users[*used].iter().filter(|user| self.ties(**user, *used)));
            let ties = ties.filter_map(read).filter(|user| !revisions.contains_key(user));
            for next in needs.chain(ties).filter(|next| units.contains_key(next)).collect::<Vec<_>>() {
                if !found.contains_key(&next) {
                    found.insert(next, found[&member].clone());
                    pending.push_back(next);
                }
            }
        }
        let member = |(at, owner)| {
            Some(Member { key: self.nodes.get::<usize>(at)?.key.clone(), relatives: found.get(owner)?.clone() })
        };
        Belonging {
            members: self.owners.iter().enumerate().filter_map(member).collect(),
            revisions: revisions
                .into_iter()
                .filter(|(at, _)| !found.contains_key(at))
                .map(|(_, found)| found)
                .collect(),
        }
    }

    fn is_foreign(&self, owner: usize) -> bool {
        let (membership, node) = (self.membership, &self.nodes[owner]);
        let is_tagged_so = membership.systems.is_foreign(&self.labels[owner]);
        // Within something that is managed, a word such as `test` in a name is no environment.
        let has_other_owner = membership.systems.has_other_owner(&self.labels[owner]);
        if !membership.is_part(node.entry()) {
            // What the applied code refers to and does not manage was left out on purpose.
            let is_written = |name: &str| membership.written.contains(name);
            let is_linked = self.users[owner].iter().any(|user| self.address(*user).is_some());
            let is_outside = |(_, sighting): (usize, &Sighting)| {
                let mut names = sighting.known_as.iter().map(String::as_str);
                let is_fresh = names.clone().any(|name| membership.fresh.contains(name));
                membership.is_outside(sighting) || is_linked && !is_fresh && names.any(is_written)
            };
            let is_in_own_group =
                node.profile.is_some() && self.parents[owner].and_then(|at| self.address(at)).is_some();
            return has_other_owner || is_tagged_so && !is_in_own_group || self.sighting(owner).is_some_and(is_outside);
        }
        match self.parents[owner] {
            Some(parent) if self.address(parent).is_none() => true,
            // Many projects put their own records in a zone, and their own subscriptions on a topic.
            Some(parent) if membership.is_foundation(self.ty(parent)) && !membership.is_ground(self.ty(parent)) => {
                let is_others = |at: &usize| self.nodes[*at].existing.is_some_and(|existing| !existing.is_hosts);
                let mut mentioned = node.body.values().flat_map(|value| membership.mentions.among(tokens_in(value)));
                is_tagged_so
                    || self.uses[owner].iter().any(is_others)
                    || mentioned.any(|at| membership.is_listed_as_foreign(&membership.sightings[at]))
            }
            Some(_) => has_other_owner,
            None => node.parent_key.as_ref().is_some_and(|key| membership.listed.contains_key(key)) || is_tagged_so,
        }
    }

    /// Whether the reference puts a resource that was read in the system of what it refers to.
    fn ties(&self, user: usize, used: usize) -> bool {
        let Some(&owner) = self.owners.get(user) else { return false };
        let (membership, own_group) = (self.membership, group(&self.nodes[owner]));
        let is_held = self.parents[user] == Some(used) && (user == owner || self.nodes[user].profile.is_some());
        // A firewall's rule names those that it admits, whoever they are.
        (user == owner || !membership.is_ground(self.ty(owner)))
            && membership.is_tie(self.ty(owner), self.ty(used))
            && (own_group.is_none() || own_group == group(&self.nodes[used]))
            && (is_held || !membership.systems.is_named_like_others(&self.labels[owner]))
    }

    /// Whether it may come along for being used: it is no common ground, and nothing outside the project uses it.
    fn is_for_members_alone(&self, needed: usize, members: &BTreeMap<usize, Vec<Address>>) -> bool {
        let membership = self.membership;
        let is_ours = |user: &usize| {
            let key = &membership.owner(&membership.sightings[*user]).key;
            let place = self.places.get(key);
            place.is_some_and(|at| *at == needed || members.contains_key(at) || self.address(*at).is_some())
        };
        membership.may_be_brought(self.ty(needed))
            && self.sighting(needed).is_none_or(|(at, _)| membership.mentions.users[at].iter().all(is_ours))
    }

    /// The managed resources that it is tied to directly. None if it does not belong by itself.
    fn own_relatives(&self, owner: usize, unit: &[usize]) -> Vec<Address> {
        let (membership, node) = (self.membership, &self.nodes[owner]);
        let whole = self.parents[owner].filter(|_| membership.is_part(node.entry()));
        let used = unit.iter().flat_map(|user| self.uses[*user].iter().copied().filter(|used| self.ties(*user, *used)));
        let mut anchors: Vec<usize> = whole.into_iter().chain(used).filter(|at| self.address(*at).is_some()).collect();
        anchors.sort_by_key(|at| (Some(*at) != whole, membership.is_ground(self.ty(*at))));
        let named =
            if whole.is_none() { membership.systems.relatives(&self.labels[owner], &node.key.ty) } else { Vec::new() };
        let is_sibling = |at: &usize| self.nodes[*at].key.ty == node.key.ty && self.address(*at).is_some();
        let siblings = anchors.iter().take(1).flat_map(|anchor| self.users[*anchor].iter().copied().filter(is_sibling));
        let tied = siblings.take(MAX_RELATIVES / 2).chain(anchors.iter().copied()).filter_map(|at| self.address(at));
        let (alike, others): (Vec<_>, Vec<_>) =
            named.into_iter().map(|at| &membership.objects[at].address).partition(|address| address.ty == node.key.ty);
        let mut all: Vec<&Address> = Vec::new();
        for address in alike.into_iter().chain(tied).chain(others).chain(self.new_user(owner)) {
            all.extend((all.len() < MAX_RELATIVES && !all.contains(&address)).then_some(address));
        }
        all.into_iter().cloned().collect()
    }

    /// A managed resource that refers to it, and did not at the last apply.
    fn new_user(&self, owner: usize) -> Option<&'m Address> {
        let (membership, (_, sighting)) = (self.membership, self.sighting(owner)?);
        let is_fresh = sighting.known_as.iter().any(|name| membership.fresh.contains(name.as_str()));
        let linked = self.users[owner].iter().find_map(|user| self.address(*user)).filter(|_| is_fresh);
        linked
            .or_else(|| Some(&membership.named[1].user_of(sighting)?.address))
            .filter(|_| self.is_for_members_alone(owner, &BTreeMap::new()))
    }
}
