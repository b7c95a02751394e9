//! Guesses each resource's application and environment from its tags and its name.

use std::collections::{BTreeSet, HashMap};

use unclick_model::rules::{Rules, SystemRules};
use unclick_model::selection::halves_of_tag;
use unclick_model::{Expr, glob_matches};

use super::tiers::Tiers;
use super::{MIN_SIZE, SHARED_NAME, environment, is_person, without_convention};
use crate::load::node::Node;
use crate::load::node::given_name;
use crate::load::tally::{counted, grouped};
use crate::load::words::words;

/// What a tag or a name says of a resource's system. The default is the shared one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct SystemHint {
    pub application: Vec<String>,
    /// In its usual spelling, so that `prod` and `production` are one.
    pub environment: Option<String>,
}

impl SystemHint {
    /// The hint of what is named after its environment alone.
    pub fn only_environment(&self) -> Self {
        Self { application: Vec::new(), environment: self.environment.clone() }
    }
}

pub(super) fn by_tag(nodes: &[Node], rules: &Rules, key: &str) -> Vec<Option<SystemHint>> {
    let hint = |value: &str| SystemHint { application: words(rules.dialect.short_name(value)), environment: None };
    nodes.iter().map(|node| tag(node, rules, |tag_key| tag_key == key).map(hint)).collect()
}

/// Takes the hints from the groups that people put resources in themselves.
pub(super) fn by_group(nodes: &[Node], rules: &SystemRules) -> Vec<Option<SystemHint>> {
    let hint = |group: &String| {
        let mut application = words(group);
        let stage = application.iter().rposition(|word| environment(rules, word).is_some());
        let environment = stage.and_then(|at| environment(rules, &application.remove(at)));
        SystemHint { application, environment }
    };
    nodes.iter().map(|node| node.profile.as_ref()?.group.as_ref().map(hint)).collect()
}

fn tag<'n>(node: &'n Node, rules: &'n Rules, is_wanted: impl Fn(&str) -> bool) -> Option<&'n str> {
    let maps = node.tags(rules).filter_map(|tags| if let Expr::Map(tags) = tags { Some(tags) } else { None });
    let from_maps = maps.flatten().map(|(key, value)| (Some(key.as_str()), value.as_text()));
    let blocks = node.tags(rules).filter_map(Expr::blocks).flatten();
    let from_blocks = blocks.map(|tag| ["key", "value"].map(|name| tag.get(name).and_then(Expr::as_text)).into());
    let lists = node.tags(rules).filter(|tags| matches!(tags, Expr::List(_) | Expr::Set(_)));
    let halves = lists.flat_map(Expr::children).filter_map(|word| halves_of_tag(word.as_text()?));
    let from_words = halves.map(|(key, value)| (Some(key), Some(value)));
    from_maps
        .chain(from_blocks)
        .chain(from_words)
        .find_map(|(key, value)| value.filter(|_| key.is_some_and(&is_wanted)))
}

/// The words of the first of these tags that it has.
fn tagged(node: &Node, rules: &Rules, keys: &[String]) -> Option<Vec<String>> {
    let has =
        |key: &String| tag(node, rules, |tag_key| tag_key.eq_ignore_ascii_case(key) || glob_matches(key, tag_key));
    keys.iter().find_map(has).map(|value| words(node.dialect.short_name(value)))
}

/// The words of the tag that names its application.
pub(super) fn application_tag(node: &Node, rules: &Rules) -> Option<Vec<String>> {
    tagged(node, rules, &rules.systems.application_tags)
}

/// Its environment, as its tag spells it.
pub(super) fn environment_tag(node: &Node, rules: &Rules) -> Option<String> {
    tagged(node, rules, &rules.systems.environment_tags).map(|words| words.concat()).filter(|stage| !stage.is_empty())
}

/// A hint for each node, and whether its own tags or name give its environment.
pub(super) fn guess(
    nodes: &[Node],
    all_rules: &Rules,
    targets: &[Vec<usize>],
    foundation: &[bool],
) -> (Vec<Option<SystemHint>>, Vec<bool>) {
    let rules = &all_rules.systems;
    let named = hints_from_names(nodes, rules, foundation);
    let from_tags = |(node, named): (&Node, &SystemHint)| {
        let stage = environment_tag(node, all_rules).map(|stage| environment(rules, &stage).unwrap_or(stage));
        if stage.as_ref().is_some_and(|stage| rules.all_environments.contains(stage)) {
            return Some(SystemHint::default());
        }
        let application = application_tag(node, all_rules);
        (stage.is_some() || application.is_some()).then(|| SystemHint {
            application: application.unwrap_or_else(|| named.application.clone()),
            environment: stage.or_else(|| named.environment.clone()),
        })
    };
    let by_tags: Vec<Option<SystemHint>> = nodes.iter().zip(&named).map(from_tags).collect();
    let stated = by_tags.iter().zip(&named).map(|(tagged, named)| tagged.as_ref().unwrap_or(named));
    let is_stated = stated.map(|hint| hint.environment.is_some()).collect();

    let namesakes = systems_of_namesakes(&named, &by_tags);
    let by_name =
        |named: &SystemHint| (*named != SystemHint::default()).then(|| namesakes.get(named).unwrap_or(named).clone());
    let mut hints: Vec<Option<SystemHint>> =
        by_tags.iter().zip(&named).map(|(tagged, named)| tagged.clone().or_else(|| by_name(named))).collect();
    for hint in hints.iter_mut().flatten().filter(|hint| hint.application == [SHARED_NAME]) {
        hint.application.clear();
    }
    forget_what_environments_share(&mut hints, nodes);

    let declared: BTreeSet<Vec<String>> = nodes.iter().filter_map(|node| application_tag(node, all_rules)).collect();
    Tiers { nodes, rules, declared: &declared, targets, foundation }.merge(&mut hints);
    (hints, is_stated)
}

/// What has no tags goes with most of the tagged resources that are named like it. Where an application has several
/// environments, a name without one stands for an environment only if that is how its resources are usually named.
fn systems_of_namesakes<'h>(
    named: &'h [SystemHint],
    by_tags: &'h [Option<SystemHint>],
) -> HashMap<&'h SystemHint, SystemHint> {
    let pairs = || named.iter().zip(by_tags).filter_map(|(named, tagged)| Some((named, tagged.as_ref()?)));
    let bearers = counted(pairs().map(|(named, tagged)| (&named.application, tagged)));
    let distinct: BTreeSet<&SystemHint> = named.iter().chain(by_tags.iter().flatten()).collect();
    let stages = counted(distinct.into_iter().filter(|hint| hint.environment.is_some()).map(|hint| &hint.application));
    let winner = |(named, votes): (&'h SystemHint, Vec<&'h SystemHint>)| {
        let total = votes.len();
        let (winner, count) = counted(votes).into_iter().max_by_key(|(_, count)| *count)?;
        let has_rivals =
            [named, winner].iter().any(|hint| stages.get(&hint.application).is_some_and(|count| *count > 1));
        let is_usual = count * 4 > total * 3 && count * 2 > bearers[&(&named.application, winner)];
        let is_doubtful = named.environment.is_none() && has_rivals && !is_usual;
        let application = if is_doubtful && winner.application.is_empty() { named } else { winner }.application.clone();
        Some((named, SystemHint { application, environment: winner.environment.clone().filter(|_| !is_doubtful) }))
    };
    grouped(pairs()).into_iter().filter_map(winner).collect()
}

/// Beside `app-dev-*` and `app-prod-*`, a few `app-*` are no further environment, so their references place them.
fn forget_what_environments_share(hints: &mut [Option<SystemHint>], nodes: &[Node]) {
    let types = grouped(hints.iter().zip(nodes).filter_map(|(hint, node)| Some((hint.as_ref()?, &node.key.ty))));
    let staged = types.iter().filter(|(hint, types)| hint.environment.is_some() && types.len() >= MIN_SIZE);
    let stages = grouped(staged.map(|(hint, types)| (&hint.application, types)));
    let is_like = |own: &[&String], other: &[&String]| {
        let [own_types, other_types] = [own, other].map(|types| types.iter().copied().collect::<BTreeSet<_>>());
        own.len() >= other.len()
            || own.len() * 2 >= other.len() && own_types.intersection(&other_types).count() * 2 >= other_types.len()
    };
    let is_leftover = |(hint, own): &(&&SystemHint, &Vec<&String>)| {
        let others =
            stages.get(&hint.application).filter(|_| hint.environment.is_none() && !hint.application.is_empty());
        others.is_some_and(|others| others.len() > 1 && !others.iter().any(|other| is_like(own, other)))
    };
    let leftovers: BTreeSet<SystemHint> = types.iter().filter(is_leftover).map(|(hint, _)| (*hint).clone()).collect();
    for hint in hints {
        hint.take_if(|hint| leftovers.contains(hint));
    }
}

/// A name's first word is an application if several differently named resources of different kinds start with it.
fn hints_from_names(nodes: &[Node], rules: &SystemRules, foundation: &[bool]) -> Vec<SystemHint> {
    let names: Vec<Vec<String>> = nodes
        .iter()
        .map(|node| given_name(node).map(|name| words(without_convention(name, rules))).unwrap_or_default())
        .collect();
    let hint = |name: &Vec<String>| SystemHint {
        application: name.iter().find(|word| environment(rules, word).is_none()).cloned().into_iter().collect(),
        environment: name.iter().find_map(|word| environment(rules, word)),
    };
    let mut hints: Vec<SystemHint> = names.iter().map(hint).collect();
    let bearers = grouped(hints.iter().zip(0..).filter(|(_, at)| !is_person(nodes, rules, *at)));
    let is_application = |bearers: &[usize]| {
        bearers.iter().map(|at| &names[*at]).collect::<BTreeSet<_>>().len() >= MIN_SIZE
            && bearers.iter().any(|at| nodes[*at].rules.file != nodes[bearers[0]].rules.file)
            && bearers.iter().any(|at| !foundation[*at])
    };
    let applications: BTreeSet<Vec<String>> = bearers
        .iter()
        .filter(|(_, bearers)| is_application(bearers))
        .map(|(hint, _)| hint.application.clone())
        .collect();
    let has_environments = hints.iter().any(|hint| hint.environment.is_some());
    for ((hint, name), node) in hints.iter_mut().zip(&names).zip(nodes) {
        // A bare domain is production's or everyone's, and only references tell which.
        let is_mute = has_environments && hint.environment.is_none() && given_name(node).is_some_and(is_domain);
        // A domain name, for one, has the application elsewhere than first.
        let known = name.iter().map(|word| vec![word.clone()]).find(|word| applications.contains(word));
        hint.application = known.filter(|_| !is_mute).unwrap_or_default();
    }
    hints
}

fn is_domain(name: &str) -> bool {
    let ending = name.trim_end_matches('.').rsplit_once('.').map_or("", |(_, ending)| ending);
    ending.len() > 1 && ending.bytes().all(|letter| letter.is_ascii_lowercase()) && !name.contains([' ', '/', '@'])
}
