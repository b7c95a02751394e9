//! Which resources are wanted, and what the catalogue says of how resources hang together.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use serde::Deserialize;

use crate::rules::Rules;
use crate::{Key, Pattern};

/// A resource is selected if it meets every part of this.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// None for every type.
    pub types: Option<BTreeSet<String>>,
    pub excluded: BTreeSet<String>,
    /// The types that were asked for in particular, and not as one of many.
    pub named: BTreeSet<String>,
    pub tags: Vec<TagFilter>,
    /// The ids, locators and names of the resources to start from.
    pub seeds: Vec<String>,
    pub filters: Vec<Filter>,
    /// By type, globs for the ids and names of those to leave out.
    pub excluded_names: BTreeMap<String, Vec<String>>,
}

/// A demand on an attribute. It leaves other types than its own alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter {
    /// None for every type.
    pub types: Option<BTreeSet<String>>,
    /// Dotted, as in `tags.Name`.
    pub path: String,
    /// None if any value will do.
    pub values: Option<Vec<String>>,
}

impl Selection {
    /// Whether it leaves nothing out.
    pub fn is_everything(&self) -> bool {
        self.types.is_none() && self.excluded.is_empty() && self.is_by_type() && !self.has_filters()
    }

    /// Whether it tests attributes or excludes names.
    pub fn has_filters(&self) -> bool {
        !self.filters.is_empty() || !self.excluded_names.is_empty()
    }

    /// Whether its type alone decides if a resource is read.
    pub fn is_by_type(&self) -> bool {
        self.tags.is_empty() && self.seeds.is_empty()
    }

    /// Whether resources of the type are wanted. `parent` is the type that one was listed under, if that is known.
    pub fn takes(&self, rules: &Rules, ty: &str, parent: Option<&str>) -> bool {
        self.admits(rules, ty, parent, self.types.is_none())
    }

    /// Whether the type is wanted, or the way from a seed to what is wanted may lead through it.
    pub fn visits(&self, rules: &Rules, ty: &str, parent: Option<&str>) -> bool {
        self.admits(rules, ty, parent, self.types.is_none() || !self.seeds.is_empty())
    }

    fn admits(&self, rules: &Rules, ty: &str, parent: Option<&str>, unnamed: bool) -> bool {
        if self.excluded.contains(ty) {
            return false;
        }
        if self.types.as_ref().is_some_and(|types| types.contains(ty)) {
            return true;
        }
        let owners = rules.ties(ty).owners();
        let mut possible = owners.iter().filter(|owner| parent.is_none_or(|parent| parent == *owner));
        if owners.is_empty() { unnamed } else { possible.any(|owner| self.admits(rules, owner, None, unnamed)) }
    }

    /// Whether these tags meet every tag filter.
    pub fn accepts_tags(&self, tags: &[(String, String)]) -> bool {
        self.tags.iter().all(|wanted| {
            tags.iter().any(|(key, value)| {
                *key == wanted.key && wanted.value.as_ref().is_none_or(|expected| expected == value)
            })
        })
    }
}

/// Resources that someone chose one by one, or by their system. Each brings what it needs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picks {
    pub systems: BTreeSet<String>,
    pub resources: BTreeSet<Key>,
    /// Not taken, nor their parts, even if something else needs them.
    pub left_out: BTreeSet<Key>,
    /// In place of those that unclick would make up.
    pub labels: BTreeMap<Key, String>,
}

/// A required tag, written `KEY` or `KEY=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TagFilter {
    pub key: String,
    pub value: Option<String>,
}

impl FromStr for TagFilter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text.split_once('=').map_or((text, None), |(key, value)| (key, Some(value.to_owned())));
        if key.is_empty() { Err("a tag needs a key, as in team=web") } else { Ok(Self { key: key.to_owned(), value }) }
    }
}

/// The key and the value in a tag of one word, if that is `key=value` or `key:value`.
pub fn halves_of_tag(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').or_else(|| word.split_once(':'))
}

/// The keys and values that a tag of one word stands for: its halves, and the word itself as a key.
pub fn tags_of_word(word: &str) -> impl Iterator<Item = (String, String)> {
    halves_of_tag(word).into_iter().chain([(word, "")]).map(|(key, value)| (key.to_owned(), value.to_owned()))
}

/// What selecting needs to know of every type.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct SelectionRules {
    /// The attributes that hold tags, as a map, as blocks with a `key` and a `value`, or as a list of words.
    pub tags: Vec<String>,
    /// The tag that names a resource.
    pub name_tag: String,
    /// The arguments that name a resource.
    pub names: Vec<String>,
    /// What names something that is not selected. The first that matches counts.
    pub unselected: Vec<UnselectedValue>,
    /// Globs for the attributes that are names, among those that links point at.
    pub linked_names: Vec<String>,
    /// A regular expression for the names of the cloud's own things, which every account has.
    pub builtin_names: String,
}

/// How to recognise a value that names a resource which the selection left out.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnselectedValue {
    /// A regular expression for the whole value. `{account}` is the account's id, and the group `name` names the thing.
    /// What the group `rest` matches at the end stays text.
    pub matches: String,
    /// The only arguments in which it counts, for an id whose form does not tell what it is.
    #[serde(default)]
    pub at: Vec<Pattern>,
    /// How the variable's name ends. `${group}` is what that group matched.
    pub variable: String,
}

/// How a type hangs together with others.
#[derive(Clone, Debug, Default)]
pub struct Ties {
    /// The types under which it is listed.
    pub parents: Vec<String>,
    pub bond: Bond,
    pub tagging: Tagging,
    pub brings: Brings,
    /// The types without whose listings it cannot be found or judged.
    pub consults: BTreeSet<String>,
    /// The data sources through which code reaches those that are skipped.
    pub lookups: Vec<String>,
}

impl Ties {
    /// The types that it follows into and out of a selection.
    pub fn owners(&self) -> &[String] {
        if self.bond == Bond::None { &[] } else { &self.parents }
    }

    /// Whether a tag filter judges it by its parent's tags.
    pub fn inherits_tags(&self) -> bool {
        self.bond != Bond::None || self.tagging == Tagging::Parents
    }
}

impl Rules {
    /// How the type relates to others; the defaults for an unknown type.
    pub fn ties(&self, ty: &str) -> &Ties {
        static NONE: std::sync::LazyLock<Ties> = std::sync::LazyLock::new(Ties::default);
        self.types.get(ty).map_or(&NONE, |type_rules| &type_rules.ties)
    }
}

/// How closely a resource belongs to its parent, from the loosest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bond {
    #[default]
    None,
    /// Selected with its parent, which works without it.
    Companion,
    Part,
    /// A part that goes by its parent's id, so that nothing else can name it.
    Setting,
}

/// Where a resource's tags are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tagging {
    /// Only reading it shows them.
    #[default]
    Read,
    Listed,
    /// It can have none, and counts as having its parent's.
    Parents,
}

/// Types that refer to a resource, and yet come with it when it is reached from a seed.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Brings {
    /// What it does not work without.
    pub needs: Vec<String>,
    /// What stands behind it. These come unless it was reached only as something's parent or precondition.
    pub behind: Vec<String>,
    /// What it is made of. These come only if it is a seed.
    pub holds: Vec<String>,
}

impl Brings {
    /// Every type that it names, in any role.
    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.needs.iter().chain(&self.behind).chain(&self.holds)
    }
}
