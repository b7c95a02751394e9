//! Works out what a choice of resources and systems brings with it, and cuts a snapshot down to that.

use unclick_model::outline::Outline;
use unclick_model::rules::Rules;
use unclick_model::selection::{Picks, Selection};
use unclick_model::{Finding, Key, Kind, Snapshot};

use crate::Error;
use crate::load::lineage::owners;
use crate::name::labels::{FixedLabels, labels};
use crate::name::outline::outline;
use crate::name::systems::find_systems;
use crate::select::narrow::narrow;
use crate::select::reach::{LinkedGraph, Reach, ReachedBy};

/// A snapshot, linked once. Its resources are its first nodes, so a place in the outline is also a node's.
pub struct Picking<'a> {
    linked: LinkedGraph<'a>,
    pub outline: Outline,
}

impl<'a> Picking<'a> {
    /// Links the snapshot and groups it into systems.
    pub fn new(snapshot: &Snapshot, rules: &'a Rules, group_by: Option<&str>) -> Result<Self, Error> {
        let linked = LinkedGraph::of(snapshot, rules)?;
        let systems = find_systems(&linked.graph, group_by);
        let outline = outline(&linked.graph, &systems, &labels(&linked.graph, Some(&systems), &FixedLabels::default()));
        Ok(Self { linked, outline })
    }

    /// Whether and why each outline member is included. A resource brings what `--from` would; a system, what it needs.
    pub fn taken(&self, picks: &Picks) -> Vec<Option<ReachedBy>> {
        let starts = self.outline.members.iter().enumerate().filter_map(|(at, member)| {
            let in_system = || picks.systems.contains(&self.outline.systems[member.system]).then_some(Reach::Needed);
            Some((at, picks.resources.contains(&member.key).then_some(Reach::Seed).or_else(in_system)?))
        });
        let count = self.outline.members.len();
        let mut taken = self.linked.walk(starts.collect(), |at| at < count && self.left_out_with(at, picks).is_none());
        taken.truncate(count);
        taken
    }

    /// The member itself, or one that it belongs to, if that is left out.
    pub fn left_out_with(&self, at: usize, picks: &Picks) -> Option<usize> {
        let nodes = &self.linked.graph.nodes;
        owners(nodes, at).find(|at| picks.left_out.contains(&nodes[*at].key))
    }

    /// Notes on the picks that the snapshot does not have.
    pub fn lacking(&self, picks: &Picks) -> Vec<Finding> {
        let members = &self.outline.members;
        let is_there = |key: &&Key| members.binary_search_by_key(key, |member| &member.key).is_ok();
        let resources = picks.resources.iter().filter(|key| !is_there(key));
        let resources =
            resources.map(|key| Finding::new(Kind::Skipped, "it is picked, but not there to import").about(key));
        let systems = picks.systems.iter().filter(|name| !self.outline.systems.contains(name));
        let systems = systems.map(|name| Finding::new(Kind::Skipped, format!("the picked system {name} is not there")));
        systems.chain(resources).collect()
    }

    /// Cuts `snapshot`, which is the one that this was made from or a copy, down to the picks.
    pub fn keep(&self, snapshot: &mut Snapshot, picks: &Picks) -> Result<(), Error> {
        narrow(
            snapshot,
            &Selection::default(),
            self.linked.graph.rules,
            Some(&self.linked.by_key(&self.taken(picks))),
        )?;
        snapshot.findings.extend(self.lacking(picks));
        Ok(())
    }
}
