//! The names and tags by which a project's systems go, and whether another resource has them.

use std::collections::{BTreeSet, HashMap, HashSet};

use unclick_model::rules::Rules;
use unclick_model::selection::tags_of_word;
use unclick_model::{Expr, Sighting, glob_matches};

use crate::Existing;
use crate::load::words::words;
use crate::name::systems::{environment, without_convention};

/// So many unmanaged resources that are named alike, and not all of one kind, are an application of their own.
const MIN_APPLICATION: usize = 3;
/// How many blocks of one kind are offered as a new resource's siblings.
const MAX_SIBLINGS: usize = 8;

/// What a resource's name and tags say of it.
pub(super) struct Label {
    group: Option<String>,
    names: Vec<Name>,
    /// As its tag says, or else its name.
    environment: Option<String>,
    tags: Vec<(String, String)>,
}

struct Name {
    /// Without the environment.
    words: Vec<String>,
    environment: Option<String>,
    /// If the environment stands within the name, how many words come before it. They name the application.
    application: Option<usize>,
}

impl Name {
    fn new(text: &str, rules: &Rules) -> Self {
        let mut words = words(without_convention(text, &rules.systems));
        let place = words.iter().position(|word| environment(&rules.systems, word).is_some());
        let environment = place.and_then(|at| environment(&rules.systems, &words.remove(at)));
        Self { application: place.filter(|at| (1..words.len()).contains(at)), words, environment }
    }

    /// The starts by which it may be known, the longest first.
    fn starts(&self, group: Option<&String>) -> impl Iterator<Item = Mark> {
        (self.application.unwrap_or(1)..=self.words.len()).rev().map(move |length| Mark {
            group: group.cloned(),
            environment: self.environment.clone(),
            tag: None,
            words: self.words[..length].to_vec(),
        })
    }
}

impl Label {
    fn new<'n>(
        group: Option<&String>,
        names: impl Iterator<Item = &'n str>,
        tags: Vec<(String, String)>,
        rules: &Rules,
    ) -> Self {
        let name_tag = tags.iter().filter(|(key, _)| *key == rules.selection.name_tag);
        let mut names: Vec<Name> = names.map(|text| Name::new(text, rules)).collect();
        names.extend(name_tag.map(|(_, text)| Name::new(text, rules)));
        let stage = tagged(&tags, &rules.systems.environment_tags).map(|(_, words)| words.concat());
        let stage = stage.map(|stage| environment(&rules.systems, &stage).unwrap_or(stage));
        let stage = stage.or_else(|| names.iter().find_map(|name| name.environment.clone()));
        let environment = stage.filter(|stage| !rules.systems.all_environments.contains(stage));
        Self { group: group.cloned(), names, environment, tags }
    }

    pub fn of_sighting(sighting: &Sighting, rules: &Rules) -> Self {
        Self::new(sighting.group.as_ref(), [sighting.name.as_str()].into_iter(), sighting.tags.clone(), rules)
    }

    /// `name` is that of its handle, in a cloud that has them.
    pub fn of_state(state: &Expr, name: Option<&str>, group: Option<&String>, rules: &Rules) -> Self {
        let mut tags = Vec::new();
        for all in rules.selection.tags.iter().filter_map(|path| state.at(path)) {
            let in_map = all.members().into_iter().flatten().map(|(key, value)| (Some(key.as_str()), Some(value)));
            let in_blocks = all.children().map(|tag| (tag.at("key").and_then(Expr::as_text), tag.at("value")));
            let pairs = in_map.chain(in_blocks).filter_map(|(key, value)| Some((key?, value?.as_text()?)));
            tags.extend(pairs.map(|(key, value)| (key.to_owned(), value.to_owned())));
            let words = all.children().filter(|_| all.members().is_none()).filter_map(Expr::as_text);
            tags.extend(words.flat_map(tags_of_word));
        }
        let stated =
            rules.selection.names.iter().find_map(|name| state.at(name)?.as_text().filter(|text| !text.is_empty()));
        Self::new(group, name.and_then(|id| id.rsplit('/').next()).or(stated).into_iter(), tags, rules)
    }

    /// The tags that name its application or a part of that.
    fn marks(&self, rules: &Rules) -> impl Iterator<Item = Mark> {
        let parts = rules.membership.tags.iter().filter_map(|key| tagged(&self.tags, std::slice::from_ref(key)));
        let parts = parts.filter(|(_, words)| !is_generic(words, rules));
        parts.chain(tagged(&self.tags, &rules.systems.application_tags)).map(|(key, words)| Mark {
            group: self.group.clone(),
            environment: self.environment.clone(),
            tag: Some(key.to_lowercase()),
            words,
        })
    }

    fn tool_tags<'l>(&'l self, rules: &'l Rules) -> impl Iterator<Item = String> {
        let spelt = self.tags.iter().map(|(key, value)| format!("{key}={value}").to_lowercase());
        spelt.filter(|tag| rules.membership.tool_tags.iter().any(|glob| glob_matches(glob, tag)))
    }
}

/// The first of these tags that it has, with the words of its value.
fn tagged<'t>(tags: &'t [(String, String)], keys: &[String]) -> Option<(&'t str, Vec<String>)> {
    let (key, value) = keys.iter().find_map(|key| tags.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)))?;
    Some((key.as_str(), words(value))).filter(|(_, words)| !words.is_empty())
}

fn is_generic(words: &[String], rules: &Rules) -> bool {
    let is_common =
        |word: &String| rules.membership.generic_words.contains(word) || rules.systems.acronyms.contains(word);
    words.iter().all(|word| is_common(word) || word.len() < 2 || word.bytes().all(|byte| byte.is_ascii_digit()))
}

/// A tag's value or a name's start that the resources of one system have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Mark {
    group: Option<String>,
    environment: Option<String>,
    tag: Option<String>,
    words: Vec<String>,
}

/// The managed objects that have a mark.
#[derive(Default)]
struct Bearers<'a> {
    /// By type or file, an object of each block. Under the empty name, any.
    by_kind: HashMap<&'a str, Vec<usize>>,
    /// By the word that follows the mark, the different rests of their names.
    rests: HashMap<String, BTreeSet<Vec<String>>>,
    /// Whether it is all of a name, or all that stands before the environment.
    is_whole: bool,
}

pub(super) struct ManagedSystems<'a> {
    rules: &'a Rules,
    marks: HashMap<Mark, Bearers<'a>>,
    applications: HashSet<Vec<String>>,
    environments: HashSet<String>,
    tool_tags: HashSet<String>,
    default_tags: HashSet<String>,
    /// The starts of names that several unmanaged resources of different kinds share, and no managed one.
    others: HashSet<Vec<String>>,
}

impl<'a> ManagedSystems<'a> {
    pub fn new(rules: &'a Rules, objects: &'a [Existing], default_tags: &[&str], sightings: &[Sighting]) -> Self {
        let (marks, applications, environments, tool_tags, others) = Default::default();
        let default_tags = default_tags.iter().map(|key| key.to_lowercase()).collect();
        let mut systems = Self { rules, marks, applications, environments, tool_tags, default_tags, others };
        let mut own_starts = HashSet::new();
        let is_whole = |ty: &str| !rules.ties(ty).inherits_tags();
        for (at, object) in objects.iter().enumerate().filter(|(_, object)| object.is_hosts && is_whole(&object.key.ty))
        {
            let name = object.handle.as_ref().map(|handle| handle.id.as_str());
            let label = Label::of_state(&object.state, name, object.group.as_ref(), rules);
            own_starts.extend(label.names.iter().flat_map(|name| prefixes(&name.words)));
            systems.add(&label, at, objects);
        }
        let mut kinds: HashMap<Vec<String>, Vec<&str>> = HashMap::new();
        for sighting in sightings.iter().filter(|sighting| is_whole(&sighting.key.ty)) {
            let start =
                prefixes(&Name::new(&sighting.name, rules).words).into_iter().find(|start| !own_starts.contains(start));
            let file = rules.types.get(&sighting.key.ty).map_or("", |type_rules| &type_rules.file);
            start.into_iter().for_each(|start| kinds.entry(start).or_default().push(file));
        }
        kinds.retain(|start, files| {
            files.len() >= MIN_APPLICATION && files.iter().any(|file| *file != files[0]) && !is_generic(start, rules)
        });
        systems.others = kinds.into_keys().collect();
        systems.applications.extend(own_starts);
        systems
    }

    fn add(&mut self, label: &Label, at: usize, objects: &'a [Existing]) {
        let (rules, object) = (self.rules, &objects[at]);
        self.applications.extend(tagged(&label.tags, &rules.systems.application_tags).map(|(_, words)| words));
        self.environments.extend(label.environment.clone());
        self.tool_tags.extend(label.tool_tags(rules));
        let named =
            label.names.iter().flat_map(|name| name.starts(label.group.as_ref()).map(move |mark| (mark, Some(name))));
        for (mark, name) in named.chain(label.marks(rules).map(|mark| (mark, None))) {
            let length = mark.words.len();
            let bearers = self.marks.entry(mark).or_default();
            match name
                .filter(|name| name.application != Some(length))
                .and_then(|name| name.words[length..].split_first())
            {
                Some((next, rest)) => bearers.rests.entry(next.clone()).or_default().extend([rest.to_vec()]),
                None => bearers.is_whole = true,
            }
            let file = rules.types.get(&object.key.ty).map(|type_rules| type_rules.file.as_str());
            for kind in [object.key.ty.as_str(), ""].into_iter().chain(file) {
                let known = bearers.by_kind.entry(kind).or_default();
                let is_in_block = |other: &usize| {
                    let (one, other) = (&object.address, &objects[*other].address);
                    (&one.calls, &one.ty, &one.instance.label) == (&other.calls, &other.ty, &other.instance.label)
                };
                if known.len() < MAX_SIBLINGS && !known.iter().any(is_in_block) {
                    known.push(at);
                }
            }
        }
    }

    /// Whether its tags name an application that the project lacks, or another tool.
    pub fn has_other_owner(&self, label: &Label) -> bool {
        let application = tagged(&label.tags, &self.rules.systems.application_tags);
        application.is_some_and(|(_, words)| !self.applications.contains(&words))
            || label.tool_tags(self.rules).any(|tag| !self.tool_tags.contains(&tag))
    }

    /// Whether it has another owner, or is in an environment that the project lacks.
    pub fn is_foreign(&self, label: &Label) -> bool {
        let is_lacked = |stage: &String| !self.environments.is_empty() && !self.environments.contains(stage);
        self.has_other_owner(label) || label.environment.as_ref().is_some_and(is_lacked)
    }

    /// Whether it is named like several other resources, and like none of the project's.
    pub fn is_named_like_others(&self, label: &Label) -> bool {
        label.names.iter().flat_map(|name| prefixes(&name.words)).any(|start| self.others.contains(&start))
    }

    /// The managed objects whose system its name or tags put it in, those of its own kind first.
    pub fn relatives(&self, label: &Label, ty: &str) -> Vec<usize> {
        let starts = label.names.iter().flat_map(|name| name.starts(label.group.as_ref()));
        let starts =
            starts.filter(|mark| !is_generic(&mark.words, self.rules)).filter_map(|mark| self.marks.get(&mark));
        let by_name = starts.filter(|bearers| self.is_stem(bearers, label));
        // What another root module made has the same tags as the project's own resources.
        let by_tags = label.marks(self.rules).filter(|mark| {
            let is_default = mark.tag.as_ref().is_some_and(|key| self.default_tags.contains(key));
            (!is_default || mark.environment.is_some()) && label.tool_tags(self.rules).next().is_none()
        });
        let all: Vec<&Bearers> = by_name.chain(by_tags.filter_map(|mark| self.marks.get(&mark))).collect();
        let file = self.rules.types.get(ty).map_or("", |type_rules| &type_rules.file);
        let of_kind = |kind| all.iter().filter_map(move |bearers| bearers.by_kind.get(kind)).flatten().copied();
        [ty, file, ""].into_iter().flat_map(of_kind).collect()
    }

    /// Whether a start that names share is a system's, and not only the company's, as in `acme-shop-*` and `acme-blog-*`.
    fn is_stem(&self, bearers: &Bearers, label: &Label) -> bool {
        let rests = || bearers.rests.values();
        let has_single = rests().any(|rests| rests.len() == 1);
        let has_short = rests().any(|rests| rests.contains(&Vec::new()));
        bearers.is_whole || rests().len() > 1 && (has_single || has_short && !self.is_named_like_others(label))
    }
}

fn prefixes(words: &[String]) -> Vec<Vec<String>> {
    (1..=words.len()).map(|length| words[..length].to_vec()).collect()
}
