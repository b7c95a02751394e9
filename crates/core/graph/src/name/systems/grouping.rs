//! Makes systems of the hints, and places the resources without one by their references.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::unionfind::UnionFind;
use unclick_model::program::MODULES_FOLDER;
use unclick_model::rules::SystemRules;
use unclick_model::selection::Bond;

use super::hints::SystemHint;
use super::{MIN_SIZE, SHARED, SHARED_NAME, System, Systems, environment, without_convention};
use crate::load::lineage::{lineage, owner};
use crate::load::node::Node;
use crate::load::node::given_name;
use crate::load::tally::{counted, grouped};
use crate::load::topology::{levels, users};
use crate::load::words::{Namespace, common_prefix, words};

pub(super) struct Grouping<'g> {
    nodes: &'g [Node<'g>],
    targets: &'g [Vec<usize>],
    of: Vec<Option<usize>>,
    /// For each system.
    hints: Vec<SystemHint>,
}

/// The one system among `found`; `SHARED` if there are several.
fn common_system(mut found: impl Iterator<Item = usize>) -> Option<usize> {
    let first = found.next()?;
    Some(if found.all(|other| other == first) { first } else { SHARED })
}

impl<'g> Grouping<'g> {
    /// Starts one system for each distinct hint. `hints` has one for each node.
    pub fn new(nodes: &'g [Node<'g>], targets: &'g [Vec<usize>], hints: &[Option<SystemHint>]) -> Self {
        let mut grouping = Self { nodes, targets, of: vec![None; nodes.len()], hints: vec![SystemHint::default()] };
        let mut places: BTreeMap<&SystemHint, usize> = hints.iter().flatten().map(|hint| (hint, SHARED)).collect();
        for (hint, place) in &mut places {
            *place = grouping.hints.len();
            grouping.hints.push((*hint).clone());
        }
        for (at, hint) in hints.iter().enumerate().filter(|(at, _)| owner(nodes, *at) == *at) {
            grouping.of[at] = hint.as_ref().map(|hint| places[hint]);
        }
        grouping
    }

    /// Puts each unplaced resource in the system of its nearest placed ancestor.
    pub fn follow_parents(&mut self) {
        for at in 0..self.nodes.len() {
            self.of[at] = lineage(at, |at| self.nodes[*at].parent).find_map(|at| self.of[at]);
        }
    }

    /// Puts unplaced resources with their neighbours. Foundations connect nothing, or one VPC would glue all together.
    pub fn join_components(&mut self, rules: &SystemRules, foundation: &[bool], may_found: bool) {
        let is_open =
            |at: usize| self.of[at].is_none() && !foundation[owner(self.nodes, at)] && !self.nodes[at].is_lookup;
        let mut sets: UnionFind<usize> = UnionFind::new(self.nodes.len());
        for from in (0..self.nodes.len()).filter(|at| is_open(*at)) {
            for to in self.targets[from].iter().filter(|to| is_open(**to)) {
                sets.union(from, *to);
            }
        }
        let open = (0..self.nodes.len()).filter(|at| is_open(*at));
        let mut components: Vec<Vec<usize>> = grouped(open.map(|at| (sets.find(at), at))).into_values().collect();
        components.sort();
        let (users, placed) = (users(self.targets), self.of.clone());
        for members in components {
            let around = |edges: &[Vec<usize>], with_foundations: bool| {
                let next = members.iter().flat_map(|at| &edges[*at]).filter(|at| with_foundations || !foundation[**at]);
                common_system(next.filter_map(|at| placed[*at]))
            };
            let owners: BTreeSet<usize> = members.iter().map(|at| owner(self.nodes, *at)).collect();
            let system = around(&users, true).or_else(|| around(self.targets, false)).or_else(|| {
                let application = self.name_after(&owners, rules).filter(|_| may_found && owners.len() >= MIN_SIZE)?;
                self.hints.push(SystemHint { application, environment: None });
                Some(self.hints.len() - 1)
            });
            members.iter().for_each(|at| self.of[*at] = system);
        }
    }

    /// The word that most of their names start with, else the name of the one that stands on top of the others.
    fn name_after(&self, members: &BTreeSet<usize>, rules: &SystemRules) -> Option<Vec<String>> {
        let named = |at: &usize| Some((*at, words(without_convention(given_name(&self.nodes[*at])?, rules))));
        let names: Vec<(usize, Vec<String>)> =
            members.iter().filter_map(named).filter(|(_, name)| !name.is_empty()).collect();
        let counts = counted(names.iter().map(|(_, name)| &name[0]));
        let Some((_, best)) = names.iter().max_by_key(|(at, name)| (counts[&name[0]], self.targets[*at].len())) else {
            return members.iter().max_by_key(|at| self.targets[**at].len()).map(|top| words(self.nodes[*top].noun()));
        };
        let same_start = || names.iter().map(|(_, name)| name).filter(|name| name[0] == best[0]);
        let shared =
            best.iter().enumerate().take_while(|(at, word)| same_start().all(|name| name.get(*at) == Some(word)));
        Some(shared.map(|(_, word)| word.clone()).collect())
    }

    /// Moves companions to the system that they refer to, as a shared load balancer's rule goes with its target.
    pub fn place_companions(&mut self, foundation: &[bool]) {
        for (at, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.rules.ties.bond == Bond::Companion) {
            let others = self.targets[at].iter().filter(|to| Some(**to) != node.parent && !foundation[**to]);
            let served = common_system(others.map(|to| self.of[*to].unwrap_or(SHARED)));
            self.of[at] = served.filter(|system| *system != SHARED).or(self.of[at]);
        }
    }

    /// Puts each remaining resource with those that use it, else with those that it uses.
    pub fn place_the_rest(&mut self) {
        let (users, depth) = (users(self.targets), levels(self.targets));
        let mut order: Vec<usize> = (0..self.nodes.len()).filter(|at| owner(self.nodes, *at) == *at).collect();
        order.sort_by_key(|at| depth[*at]);
        let system = |of: &[Option<usize>], at: &usize| of[owner(self.nodes, *at)];
        for at in order.iter().rev() {
            self.of[*at] =
                self.of[*at].or_else(|| common_system(users[*at].iter().filter_map(|user| system(&self.of, user))));
        }
        for at in &order {
            self.of[*at] = self.of[*at]
                .or_else(|| common_system(self.targets[*at].iter().filter_map(|target| system(&self.of, target))));
        }
        self.of = (0..self.nodes.len()).map(|at| system(&self.of, &at)).collect();
    }

    /// Names the systems, and counts those that are too small as shared.
    pub fn finish(self, rules: &SystemRules, by_tag: bool) -> Systems {
        let min_size = if by_tag { 1 } else { MIN_SIZE };
        let mut members: Vec<Vec<usize>> = vec![Vec::new(); self.hints.len()];
        for at in (0..self.nodes.len()).filter(|at| !self.nodes[*at].is_lookup) {
            members[self.of[at].unwrap_or(SHARED)].push(at);
        }
        let mut names = Namespace::default();
        names.claim(MODULES_FOLDER);
        let mut systems = Systems {
            all: vec![System { name: names.claim(SHARED_NAME), ..System::default() }],
            of: vec![SHARED; self.nodes.len()],
        };
        for (hint, members) in self.hints.iter().zip(&members).skip(1).filter(|(_, members)| members.len() >= min_size)
        {
            let given: Vec<&str> = members.iter().filter_map(|at| given_name(&self.nodes[*at])).collect();
            // The environment as these names spell it, the commonest first.
            let is_stage = |word: &String| hint.environment.is_some() && environment(rules, word) == hint.environment;
            let spellings = counted(given.iter().flat_map(|name| words(name)).filter(is_stage));
            let stage =
                spellings.iter().max_by_key(|(_, count)| **count).map(|(word, _)| word).or(hint.environment.as_ref());
            let name_words: Vec<String> = hint.application.iter().chain(stage).cloned().collect();
            let name = name_words.join("_");
            let name = if name.starts_with(char::is_alphabetic) { name } else { format!("system_{name}") };
            members.iter().for_each(|at| systems.of[*at] = systems.all.len());
            // A tag such as a team's need not be what the names start with.
            let prefix = if by_tag { words(common_prefix(&given)) } else { Vec::new() };
            let words: BTreeSet<String> = name_words.into_iter().chain(prefix).chain(spellings.into_keys()).collect();
            systems.all.push(System {
                name: names.claim(name.trim_end_matches('_')),
                application: hint.application.join("_"),
                words: words.into_iter().collect(),
            });
        }
        systems
    }
}
