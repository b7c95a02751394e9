//! What is ticked, and what that brings with it.

use unclick_graph::{Picking, ReachedBy};
use unclick_model::outline::Outline;
use unclick_model::selection::Picks;

/// A line of the list, by its place in the outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Row {
    System(usize),
    Resource(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    None,
    Ticked,
    /// By this other resource.
    Brought(usize),
    /// With this one, which is itself or its owner.
    LeftOut(usize),
}

pub(crate) struct Choice<'a> {
    picking: &'a Picking<'a>,
    pub picks: Picks,
    pub by_system: Vec<Vec<usize>>,
    taken: Vec<Option<ReachedBy>>,
}

impl<'a> Choice<'a> {
    /// Starts from these picks, and works out what they bring.
    pub fn new(picking: &'a Picking<'a>, picks: Picks) -> Self {
        Self { picking, by_system: picking.outline.by_system(), taken: picking.taken(&picks), picks }
    }

    /// The resources and systems to choose from.
    pub fn outline(&self) -> &'a Outline {
        &self.picking.outline
    }

    /// Whether the resource is included, by a tick or because another needs it.
    pub fn is_taken(&self, at: usize) -> bool {
        self.taken[at].is_some()
    }

    /// How many resources are included.
    pub fn count_taken(&self) -> usize {
        self.taken.iter().flatten().count()
    }

    /// The state to show beside a resource.
    pub fn mark(&self, at: usize) -> Mark {
        match self.taken[at] {
            Some(ReachedBy { with: Some(other), .. }) => Mark::Brought(other),
            Some(_) => Mark::Ticked,
            None => self.picking.left_out_with(at, &self.picks).map_or(Mark::None, Mark::LeftOut),
        }
    }

    /// What ticking this row alone would take besides itself.
    pub fn brought_by(&self, row: Row) -> Vec<usize> {
        let mut alone = Picks { left_out: self.picks.left_out.clone(), ..Picks::default() };
        match row {
            Row::System(at) => alone.systems.insert(self.outline().systems[at].clone()),
            Row::Resource(at) => alone.resources.insert(self.outline().members[at].key.clone()),
        };
        let taken = self.picking.taken(&alone).into_iter().enumerate();
        taken.filter_map(|(at, taken)| taken?.with.map(|_| at)).collect()
    }

    /// Ticks them all, unless they all are ticked. Then it unticks them.
    pub fn toggle_all(&mut self, members: &[usize]) {
        let is_wanted = members.iter().any(|at| self.mark(*at) != Mark::Ticked);
        members.iter().for_each(|at| self.set(*at, is_wanted));
        self.settle();
    }

    /// Ticks or unticks each of the systems. Unticking one clears all that was done in it.
    pub fn toggle_systems(&mut self, systems: &[usize]) {
        let outline = self.outline();
        for at in systems {
            if self.picks.systems.remove(&outline.systems[*at]) {
                for key in self.by_system[*at].iter().map(|member| &outline.members[*member].key) {
                    self.picks.resources.remove(key);
                    self.picks.left_out.remove(key);
                }
            } else {
                self.picks.systems.insert(outline.systems[*at].clone());
            }
        }
        self.settle();
    }

    /// Excludes a resource even where others need it, or ends its exclusion.
    pub fn toggle_left_out(&mut self, at: usize) {
        let key = &self.outline().members[at].key;
        if let Mark::LeftOut(_) = self.mark(at) {
            self.admit(at);
        } else {
            self.picks.resources.remove(key);
            self.picks.left_out.insert(key.clone());
        }
        self.settle();
    }

    /// In a ticked system, unticking leaves out.
    fn set(&mut self, at: usize, is_wanted: bool) {
        let member = &self.outline().members[at];
        let is_in_ticked = self.picks.systems.contains(&self.outline().systems[member.system]);
        if is_wanted {
            self.admit(at);
            self.picks.resources.extend((!is_in_ticked).then(|| member.key.clone()));
        } else {
            self.picks.resources.remove(&member.key);
            self.picks.left_out.extend(is_in_ticked.then(|| member.key.clone()));
        }
    }

    fn admit(&mut self, at: usize) {
        while let Some(barred) = self.picking.left_out_with(at, &self.picks) {
            self.picks.left_out.remove(&self.outline().members[barred].key);
        }
    }

    fn settle(&mut self) {
        self.taken = self.picking.taken(&self.picks);
    }
}
