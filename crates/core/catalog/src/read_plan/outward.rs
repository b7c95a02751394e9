//! For `--from`: reads outward from the seeds. Each round guesses loosely what lies one step further, and the exact
//! walk over what has been read then says which guesses count, so that a wrong one costs only its own read.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use jmespath::{Rcvar, Variable};
use unclick_graph::Reach;
use unclick_model::rules::Rules;
use unclick_model::selection::Selection;
use unclick_model::{Expr, Key, Snapshot};

use super::mentions::Mentions;
use crate::Item;

pub(super) struct Outward {
    mentions: Mentions,
    places: HashMap<Key, usize>,
    /// The items that a seed may stand for.
    candidates: BTreeSet<usize>,
    children: Vec<Vec<usize>>,
    /// For each item, those whose listing mentions it, among the types that can come with what they refer to.
    users: Vec<Vec<usize>>,
    /// The resources whose configuration has been searched.
    searched: HashSet<Key>,
}

impl Outward {
    pub fn new<S>(items: &[Item<S>], selection: &Selection, rules: &Rules) -> Result<Self> {
        let mentions = Mentions::new(items)?;
        let places: HashMap<Key, usize> = items.iter().enumerate().map(|(at, item)| (item.key.clone(), at)).collect();
        let awaited = rules.types.values().flat_map(|type_rules| &type_rules.waits).flat_map(|wait| wait.types.iter());
        let brought: HashSet<&String> =
            rules.types.values().flat_map(|type_rules| type_rules.ties.brings.all()).chain(awaited).collect();
        let mut candidates: BTreeSet<usize> = selection.seeds.iter().flat_map(|seed| mentions.in_text(seed)).collect();
        let (mut children, mut users) = (vec![Vec::new(); items.len()], vec![Vec::new(); items.len()]);
        for (at, item) in items.iter().enumerate() {
            candidates.extend(is_named(item, &selection.seeds, rules).then_some(at));
            let parent = item.parent.as_ref().and_then(|parent| places.get(parent).copied());
            parent.iter().for_each(|parent| children[*parent].push(at));
            if brought.contains(&item.key.ty) {
                let mut used: BTreeSet<usize> = parent.into_iter().collect();
                for (_, member) in item.own_members() {
                    visit_texts(member, &mut |text| used.extend(mentions.in_text(text)));
                }
                used.into_iter().for_each(|used| users[used].push(at));
            }
        }
        Ok(Self { mentions, places, candidates, children, users, searched: HashSet::new() })
    }

    /// The items to read, and the resources that are known to be reached.
    pub fn next<S>(
        &mut self,
        items: &[Item<S>],
        snapshot: &Snapshot,
        selection: &Selection,
        rules: &Rules,
    ) -> Result<(BTreeSet<usize>, HashSet<Key>)> {
        let reached = unclick_graph::reach(snapshot, &selection.seeds, rules)?.resources;
        let awaited = awaited_by(reached.keys(), rules);
        let mut to_read = self.candidates.clone();
        for resource in &snapshot.resources {
            let Some(reach) = reached.get(&resource.key) else { continue };
            if self.searched.insert(resource.key.clone()) {
                let mut search = |expr: &Expr| {
                    to_read.extend(expr.as_text().into_iter().flat_map(|text| self.mentions.in_text(text)));
                };
                Expr::Map(resource.config.read()?).visit(&mut search);
                to_read.extend(resource.parent.as_ref().and_then(|parent| self.places.get(parent)));
            }
            if let Some(at) = self.places.get(&resource.key) {
                to_read.extend(self.coming_with(*at, *reach, items, rules, &awaited));
            }
        }
        Ok((to_read, reached.into_keys().collect()))
    }

    fn coming_with<S>(
        &self,
        at: usize,
        reach: Reach,
        items: &[Item<S>],
        rules: &Rules,
        awaited: &Awaited,
    ) -> Vec<usize> {
        let ty = &items[at].key.ty;
        let is_brought = |user: &&usize| {
            let user_type = &items[**user].key.ty;
            awaited.contains(&(ty, user_type))
                || reach.brings_users(&rules.ties(ty).brings).any(|(types, _)| types.contains(user_type))
        };
        let children = self.children[at].iter().filter(|at| reach.brings_child(rules.ties(&items[**at].key.ty).bond));
        children.chain(self.users[at].iter().filter(is_brought)).copied().collect()
    }
}

/// Pairs of a type and one that is waited for where it refers to the first.
type Awaited<'r> = HashSet<(&'r String, &'r String)>;

fn awaited_by<'k, 'r>(keys: impl Iterator<Item = &'k Key>, rules: &'r Rules) -> Awaited<'r> {
    let types: BTreeSet<&String> = keys.map(|key| &key.ty).collect();
    let mut pairs = HashSet::new();
    for wait in types.into_iter().filter_map(|ty| rules.types.get(ty)).flat_map(|type_rules| &type_rules.waits) {
        for shared in wait.via.last().into_iter().flat_map(|types| types.iter()) {
            pairs.extend(wait.types.iter().map(|ty| (shared, ty)));
        }
    }
    pairs
}

fn is_named<S>(item: &Item<S>, seeds: &[String], rules: &Rules) -> bool {
    let is_seed = |name: &str| seeds.iter().any(|seed| seed == name.trim_end_matches('.'));
    let names = item.own_members().filter(|(member, _)| member.to_ascii_lowercase().ends_with("name"));
    names.filter_map(|(_, name)| name.as_string()).any(|name| is_seed(name))
        || item.tags(rules).iter().any(|(key, name)| *key == rules.selection.name_tag && is_seed(name))
}

fn visit_texts(value: &Rcvar, visitor: &mut impl FnMut(&str)) {
    match value.as_ref() {
        Variable::String(text) => visitor(text),
        Variable::Array(items) => items.iter().for_each(|item| visit_texts(item, visitor)),
        Variable::Object(members) => members.values().for_each(|member| visit_texts(member, visitor)),
        _ => {}
    }
}
