//! Groups resources into systems by their tags, their names and what they refer to.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use petgraph::unionfind::UnionFind;
use unclick_model::program::MODULES_FOLDER;
use unclick_model::rules::SystemRules;
use unclick_model::selection::Bond;
use unclick_model::{Expr, glob_matches};

use crate::labels::given_name;
use crate::levels::levels;
use crate::node::{Graph, Node};
use crate::words::{Namespace, common_prefix, words};

/// Fewer resources than this are no system of their own.
const MIN_SIZE: usize = 3;
/// The system of what several use, and of what belongs to none.
pub(crate) const SHARED: usize = 0;
const SHARED_NAME: &str = "shared";

#[derive(Debug, Default)]
pub(crate) struct System {
    /// Unique, and fit for a label or a folder.
    pub name: String,
    /// The name without its environment, which look-alikes share.
    pub application: String,
    /// The words by which its resources' names tell it from the others.
    pub words: Vec<String>,
}

pub(crate) struct Systems {
    pub all: Vec<System>,
    /// For each node, an index into `all`.
    pub of: Vec<usize>,
}

impl Systems {
    /// Each service counts as a system. `services` names them by type.
    pub fn by_service(graph: &Graph, services: &BTreeMap<String, String>) -> Self {
        let mut all = vec![System { name: SHARED_NAME.into(), ..System::default() }];
        let mut places = HashMap::from([(SHARED_NAME, SHARED)]);
        let mut of = vec![SHARED; graph.nodes.len()];
        for (at, node) in graph.nodes.iter().enumerate().filter(|(_, node)| !node.is_lookup) {
            let name = services.get(&node.key.ty).unwrap_or(&node.rules.file);
            of[at] = *places.entry(name).or_insert_with(|| {
                all.push(System { name: name.clone(), ..System::default() });
                all.len() - 1
            });
        }
        Self { all, of }
    }
}

/// What a tag or a name says of a resource's system.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Clue {
    application: Vec<String>,
    /// In its usual spelling, so that `prod` and `production` are one.
    environment: Option<String>,
}

/// With `group_by`, only that tag and the references count.
pub(crate) fn find_systems(graph: &Graph, group_by: Option<&str>) -> Systems {
    let rules = &graph.rules.systems;
    let nodes = &graph.nodes;
    let is_foundation =
        |node: &Node| rules.foundations.iter().any(|name| *name == node.key.ty || *name == node.rules.file);
    let targets: Vec<Vec<usize>> =
        nodes.iter().map(|node| node.targets().into_iter().filter(|at| !nodes[*at].is_lookup).collect()).collect();
    let foundation: Vec<bool> = nodes.iter().map(is_foundation).collect();
    let by_tag = |node: &Node, key: &str| {
        tag(node, |own| own == key).map(|value| Clue { application: words(value), environment: None })
    };
    let clues: Vec<Option<Clue>> = match group_by {
        Some(key) => nodes.iter().map(|node| by_tag(node, key)).collect(),
        None => guess(nodes, rules, &targets, &foundation),
    };

    let mut grouping = Grouping { nodes, targets: &targets, of: vec![None; nodes.len()], clues: vec![Clue::default()] };
    let mut places: BTreeMap<&Clue, usize> = clues.iter().flatten().map(|clue| (clue, SHARED)).collect();
    for (clue, place) in &mut places {
        *place = grouping.clues.len();
        grouping.clues.push((*clue).clone());
    }
    for (at, clue) in clues.iter().enumerate().filter(|(at, _)| owner(nodes, *at) == *at) {
        grouping.of[at] = clue.as_ref().map(|clue| places[clue]);
    }
    grouping.follow_parents();
    grouping.join_components(rules, &foundation, group_by.is_none());
    grouping.place_the_rest();
    grouping.lend_companions(&foundation);
    grouping.finish(rules, group_by.is_some())
}

/// The resource that a companion belongs to; otherwise the node itself.
pub(crate) fn owner(nodes: &[Node], at: usize) -> usize {
    let owners =
        std::iter::successors(Some(at), |at| nodes[*at].parent.filter(|_| nodes[*at].rules.ties.bond != Bond::None));
    owners.take(8).last().unwrap_or(at)
}

fn tag<'n>(node: &'n Node, is_wanted: impl Fn(&str) -> bool) -> Option<&'n str> {
    let in_map =
        node.body.get("tags").into_iter().filter_map(|tags| if let Expr::Map(tags) = tags { Some(tags) } else { None });
    let from_map = in_map.flatten().map(|(key, value)| (Some(key.as_str()), value.as_text()));
    let in_blocks = node.body.get("tag").and_then(Expr::blocks).unwrap_or_default();
    let from_blocks =
        in_blocks.into_iter().map(|tag| ["key", "value"].map(|name| tag.get(name).and_then(Expr::as_text)).into());
    from_map.chain(from_blocks).find_map(|(key, value)| value.filter(|_| key.is_some_and(&is_wanted)))
}

/// The usual spelling of a word such as `production` or `dev2`, if it names an environment.
pub(crate) fn environment(rules: &SystemRules, word: &str) -> Option<String> {
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let spellings =
        rules.environments.iter().find(|spellings| spellings.iter().any(|known| known.eq_ignore_ascii_case(stem)))?;
    Some(format!("{}{}", spellings.first()?, &word[stem.len()..]))
}

fn guess(nodes: &[Node], rules: &SystemRules, targets: &[Vec<usize>], foundation: &[bool]) -> Vec<Option<Clue>> {
    let tagged = |node: &Node, keys: &[String]| {
        keys.iter().find_map(|key| tag(node, |own| own.eq_ignore_ascii_case(key) || glob_matches(key, own)).map(words))
    };
    let named = name_clues(nodes, rules, foundation);
    let from_tags = |(node, named): (&Node, &Clue)| {
        let stage = tagged(node, &rules.environment_tags).map(|words| words.concat()).filter(|stage| !stage.is_empty());
        let stage = stage.map(|stage| environment(rules, &stage).unwrap_or(stage));
        let application = tagged(node, &rules.application_tags);
        (stage.is_some() || application.is_some()).then(|| Clue {
            application: application.unwrap_or_else(|| named.application.clone()),
            environment: stage.or_else(|| named.environment.clone()),
        })
    };
    let by_tags: Vec<Option<Clue>> = nodes.iter().zip(&named).map(from_tags).collect();

    // What has no tags goes with most of the tagged resources that are named like it.
    let mut votes: BTreeMap<&Clue, BTreeMap<&Clue, usize>> = BTreeMap::new();
    for (named, tagged) in named.iter().zip(&by_tags).filter_map(|(named, tagged)| Some((named, tagged.as_ref()?))) {
        *votes.entry(named).or_default().entry(tagged).or_default() += 1;
    }
    let winners: HashMap<&Clue, &Clue> = votes
        .iter()
        .filter_map(|(named, votes)| Some((*named, *votes.iter().max_by_key(|(_, count)| **count)?.0)))
        .collect();
    let by_name =
        |named: &Clue| (*named != Clue::default()).then(|| winners.get(named).copied().unwrap_or(named).clone());
    let mut clues: Vec<Option<Clue>> =
        by_tags.iter().zip(&named).map(|(tagged, named)| tagged.clone().or_else(|| by_name(named))).collect();

    let declared: BTreeSet<Vec<String>> =
        nodes.iter().filter_map(|node| tagged(node, &rules.application_tags)).collect();
    merge_tiers(&mut clues, &declared, targets, foundation);
    clues
}

/// A name's first word is an application if several differently named resources of different kinds start with it.
fn name_clues(nodes: &[Node], rules: &SystemRules, foundation: &[bool]) -> Vec<Clue> {
    let names: Vec<Vec<String>> = nodes
        .iter()
        .map(|node| given_name(node).map(|name| words(without_convention(name, rules))).unwrap_or_default())
        .collect();
    let clue = |name: &Vec<String>| Clue {
        application: name.iter().find(|word| environment(rules, word).is_none()).cloned().into_iter().collect(),
        environment: name.iter().find_map(|word| environment(rules, word)),
    };
    let mut clues: Vec<Clue> = names.iter().map(clue).collect();
    let mut bearers: HashMap<&Clue, Vec<usize>> = HashMap::new();
    clues.iter().enumerate().for_each(|(at, clue)| bearers.entry(clue).or_default().push(at));
    let is_application = |bearers: &[usize]| {
        bearers.iter().map(|at| &names[*at]).collect::<BTreeSet<_>>().len() >= MIN_SIZE
            && bearers.iter().any(|at| nodes[*at].rules.file != nodes[bearers[0]].rules.file)
            && bearers.iter().any(|at| !foundation[*at])
    };
    let applications: BTreeSet<Vec<String>> = bearers
        .iter()
        .filter(|(_, bearers)| is_application(bearers))
        .map(|(clue, _)| clue.application.clone())
        .collect();
    for (clue, name) in clues.iter_mut().zip(&names) {
        // A domain name, for one, has the application elsewhere than first.
        let known = name.iter().map(|word| vec![word.clone()]).find(|word| applications.contains(word));
        clue.application = known.unwrap_or_default();
    }
    clues
}

/// Of `/ecs/blog-test-api`, the part that a person chose. A path such as `/blog/test/db` is all theirs.
pub(crate) fn without_convention<'n>(name: &'n str, rules: &SystemRules) -> &'n str {
    rules.conventional_prefixes.iter().find_map(|prefix| name.strip_prefix(prefix.as_str())).unwrap_or(name)
}

/// `prod-web-*` and `prod-db-*` are tiers of one system if they refer to each other, and no tag says otherwise. What
/// has only an environment joins that environment's system, if there is just one.
fn merge_tiers(
    clues: &mut [Option<Clue>],
    declared: &BTreeSet<Vec<String>>,
    targets: &[Vec<usize>],
    foundation: &[bool],
) {
    let distinct: Vec<Clue> = clues.iter().flatten().cloned().collect::<BTreeSet<_>>().into_iter().collect();
    let places: Vec<Option<usize>> = clues.iter().map(|clue| distinct.binary_search(clue.as_ref()?).ok()).collect();
    let is_guessed = |clue: &Clue| {
        clue.environment.is_some() && !clue.application.is_empty() && !declared.contains(&clue.application)
    };
    let mut sets: UnionFind<usize> = UnionFind::new(distinct.len());
    for (from, to) in targets.iter().enumerate().flat_map(|(from, targets)| targets.iter().map(move |to| (from, *to))) {
        if let (Some(one), Some(other), false) = (places[from], places[to], foundation[to])
            && is_guessed(&distinct[one])
            && is_guessed(&distinct[other])
            && distinct[one].environment == distinct[other].environment
        {
            sets.union(one, other);
        }
    }
    let mut by_environment: BTreeMap<&Option<String>, BTreeSet<usize>> = BTreeMap::new();
    let mut sizes = vec![0; distinct.len()];
    for (place, clue) in distinct.iter().enumerate().filter(|(_, clue)| !clue.application.is_empty()) {
        by_environment.entry(&clue.environment).or_default().insert(sets.find(place));
        sizes[sets.find(place)] += 1;
    }
    for (clue, place) in clues.iter_mut().zip(places).filter_map(|(clue, place)| Some((clue.as_mut()?, place?))) {
        let neighbours =
            by_environment.get(&clue.environment).filter(|sets| sets.len() == 1 && clue.application.is_empty());
        let set = neighbours.and_then(BTreeSet::first).copied().unwrap_or_else(|| sets.find(place));
        // Merged tiers go by their environment alone, unless another system there does so too.
        let alone = by_environment.get(&clue.environment).is_none_or(|sets| sets.len() == 1);
        let first = (0..=set).find(|place| sizes[set] > 1 && sets.find(*place) == set).unwrap_or(set);
        clue.application = if sizes[set] > 1 && alone { Vec::new() } else { distinct[first].application.clone() };
    }
}

struct Grouping<'g> {
    nodes: &'g [Node<'g>],
    targets: &'g [Vec<usize>],
    of: Vec<Option<usize>>,
    /// For each system.
    clues: Vec<Clue>,
}

/// The one system among `found`; `SHARED` if there are several.
fn agreed(mut found: impl Iterator<Item = usize>) -> Option<usize> {
    let first = found.next()?;
    Some(if found.all(|other| other == first) { first } else { SHARED })
}

impl Grouping<'_> {
    fn follow_parents(&mut self) {
        for at in 0..self.nodes.len() {
            let mut ancestors = std::iter::successors(Some(at), |at| self.nodes[*at].parent).take(8);
            self.of[at] = ancestors.find_map(|at| self.of[at]);
        }
    }

    fn users(&self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.nodes.len()];
        for (from, targets) in self.targets.iter().enumerate() {
            targets.iter().for_each(|to| users[*to].push(from));
        }
        users
    }

    /// What no clue places goes with its neighbours. Foundations connect nothing, or one VPC would glue all together.
    fn join_components(&mut self, rules: &SystemRules, foundation: &[bool], may_found: bool) {
        let is_open =
            |at: usize| self.of[at].is_none() && !foundation[owner(self.nodes, at)] && !self.nodes[at].is_lookup;
        let mut sets: UnionFind<usize> = UnionFind::new(self.nodes.len());
        for from in (0..self.nodes.len()).filter(|at| is_open(*at)) {
            for to in self.targets[from].iter().filter(|to| is_open(**to)) {
                sets.union(from, *to);
            }
        }
        let mut components: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        (0..self.nodes.len())
            .filter(|at| is_open(*at))
            .for_each(|at| components.entry(sets.find(at)).or_default().push(at));
        let mut components: Vec<Vec<usize>> = components.into_values().collect();
        components.sort();
        let (users, placed) = (self.users(), self.of.clone());
        for members in components {
            let around = |edges: &[Vec<usize>], with_foundations: bool| {
                agreed(
                    members
                        .iter()
                        .flat_map(|at| &edges[*at])
                        .filter(|at| with_foundations || !foundation[**at])
                        .filter_map(|at| placed[*at]),
                )
            };
            let owners: BTreeSet<usize> = members.iter().map(|at| owner(self.nodes, *at)).collect();
            let system = around(&users, true).or_else(|| around(self.targets, false)).or_else(|| {
                let application = self.name_after(&owners, rules).filter(|_| may_found && owners.len() >= MIN_SIZE)?;
                self.clues.push(Clue { application, environment: None });
                Some(self.clues.len() - 1)
            });
            members.iter().for_each(|at| self.of[*at] = system);
        }
    }

    /// The word that most of their names start with, else the name of the one that stands on top of the others.
    fn name_after(&self, members: &BTreeSet<usize>, rules: &SystemRules) -> Option<Vec<String>> {
        let named = |at: &usize| Some((*at, words(without_convention(given_name(&self.nodes[*at])?, rules))));
        let names: Vec<(usize, Vec<String>)> =
            members.iter().filter_map(named).filter(|(_, name)| !name.is_empty()).collect();
        let mut counts: HashMap<&String, usize> = HashMap::new();
        names.iter().for_each(|(_, name)| *counts.entry(&name[0]).or_default() += 1);
        let Some((_, best)) = names.iter().max_by_key(|(at, name)| (counts[&name[0]], self.targets[*at].len())) else {
            return members.iter().max_by_key(|at| self.targets[**at].len()).map(|top| words(self.nodes[*top].noun()));
        };
        let kin = || names.iter().map(|(_, name)| name).filter(|name| name[0] == best[0]);
        let shared = best.iter().enumerate().take_while(|(at, word)| kin().all(|name| name.get(*at) == Some(word)));
        Some(shared.map(|(_, word)| word.clone()).collect())
    }

    /// A rule on a load balancer that several systems share goes with the one that it forwards to.
    fn lend_companions(&mut self, foundation: &[bool]) {
        for (at, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.rules.ties.bond == Bond::Companion) {
            let others = self.targets[at].iter().filter(|to| Some(**to) != node.parent && !foundation[**to]);
            let served = agreed(others.map(|to| self.of[*to].unwrap_or(SHARED)));
            self.of[at] = served.filter(|system| *system != SHARED).or(self.of[at]);
        }
    }

    /// Each of the rest goes with those that use it, else with those that it uses.
    fn place_the_rest(&mut self) {
        let (users, depth) = (self.users(), levels(self.targets));
        let mut order: Vec<usize> = (0..self.nodes.len()).filter(|at| owner(self.nodes, *at) == *at).collect();
        order.sort_by_key(|at| depth[*at]);
        let system = |of: &[Option<usize>], at: &usize| of[owner(self.nodes, *at)];
        for at in order.iter().rev() {
            self.of[*at] = self.of[*at].or_else(|| agreed(users[*at].iter().filter_map(|user| system(&self.of, user))));
        }
        for at in &order {
            self.of[*at] =
                self.of[*at].or_else(|| agreed(self.targets[*at].iter().filter_map(|target| system(&self.of, target))));
        }
        self.of = (0..self.nodes.len()).map(|at| system(&self.of, &at)).collect();
    }

    fn finish(self, rules: &SystemRules, by_tag: bool) -> Systems {
        let min_size = if by_tag { 1 } else { MIN_SIZE };
        let mut members: Vec<Vec<usize>> = vec![Vec::new(); self.clues.len()];
        for at in (0..self.nodes.len()).filter(|at| !self.nodes[*at].is_lookup) {
            members[self.of[at].unwrap_or(SHARED)].push(at);
        }
        let mut names = Namespace::default();
        names.claim(MODULES_FOLDER);
        let mut systems = Systems {
            all: vec![System { name: names.claim(SHARED_NAME), ..System::default() }],
            of: vec![SHARED; self.nodes.len()],
        };
        for (clue, members) in self.clues.iter().zip(&members).skip(1).filter(|(_, members)| members.len() >= min_size)
        {
            // The environment as these names spell it, the commonest first.
            let mut spellings: BTreeMap<String, usize> = BTreeMap::new();
            let given: Vec<&str> = members.iter().filter_map(|at| given_name(&self.nodes[*at])).collect();
            for word in given.iter().flat_map(|name| words(name)) {
                if clue.environment.is_some() && environment(rules, &word) == clue.environment {
                    *spellings.entry(word).or_default() += 1;
                }
            }
            let stage =
                spellings.iter().max_by_key(|(_, count)| **count).map(|(word, _)| word).or(clue.environment.as_ref());
            let own: Vec<String> = clue.application.iter().chain(stage).cloned().collect();
            let name = own.join("_");
            let name = if name.starts_with(char::is_alphabetic) { name } else { format!("system_{name}") };
            members.iter().for_each(|at| systems.of[*at] = systems.all.len());
            // A tag such as a team's need not be what the names start with.
            let prefix = if by_tag { words(common_prefix(&given)) } else { Vec::new() };
            let words: BTreeSet<String> = own.into_iter().chain(prefix).chain(spellings.into_keys()).collect();
            systems.all.push(System {
                name: names.claim(name.trim_end_matches('_')),
                application: clue.application.join("_"),
                words: words.into_iter().collect(),
            });
        }
        systems
    }
}
