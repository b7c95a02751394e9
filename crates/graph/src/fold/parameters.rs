//! Settles a module's holes with as few variables as it can, each of which means something.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use unclick_model::program::{self, Variable};
use unclick_model::rules::Rules;
use unclick_model::{Body, Expr, Reference, Root};

use super::derive::{Source, Texts, factor, network, subnet, template};
use super::scope::{Names, noun_words};
use super::unify::{Column, Hole};
use crate::labels::MAIN;
use crate::systems::environment;
use crate::words::{Namespace, words};

/// A shorter value would turn up inside others by chance.
const MIN_SOURCE_LENGTH: usize = 2;
/// Every text is tried against every source, and no module is readable with more.
const MAX_SOURCES: usize = 48;
/// Terraform keeps these for itself in a module call.
const RESERVED: [&str; 8] =
    ["count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"];

pub(crate) struct Parameters<'a> {
    rules: &'a Rules,
    /// The callers' resources and variables, after which inputs are named.
    outer_names: &'a Names,
    outer_variables: &'a HashMap<&'a str, &'a Variable>,
    pub variables: Vec<Variable>,
    /// For each caller.
    pub arguments: Vec<Body>,
    sources: Vec<Source>,
    names: Namespace,
}

fn texts(values: &Column) -> Option<Texts> {
    values
        .iter()
        .map(|value| value.as_ref().map_or(Some(None), |value| Some(Some(value.as_text()?.to_owned()))))
        .collect()
}

fn column(texts: &Texts) -> Column {
    texts.iter().map(|text| text.as_ref().map(Expr::text)).collect()
}

fn is_network(texts: &Texts) -> bool {
    texts.iter().flatten().all(|text| network(text).is_some())
}

impl<'a> Parameters<'a> {
    pub fn new(
        rules: &'a Rules,
        callers: usize,
        outer_names: &'a Names,
        outer_variables: &'a HashMap<&'a str, &'a Variable>,
    ) -> Self {
        let mut names = Namespace::default();
        RESERVED.iter().for_each(|name| drop(names.claim(name)));
        Self {
            rules,
            outer_names,
            outer_variables,
            variables: Vec::new(),
            arguments: vec![Body::new(); callers],
            sources: Vec::new(),
            names,
        }
    }

    /// The expression for each hole. `name` is the prefix of a lone caller's names.
    pub fn settle(&mut self, holes: &[Hole], name: Option<&str>) -> Vec<Expr> {
        for words in name.map(|name| vec![Some(name.to_owned())]).into_iter().chain(recurring_words(holes)) {
            if template(&words, &self.sources).is_none() {
                self.declare_words(words);
            }
        }
        // Holes with the same values are one, except that two numbers or switches can agree by chance.
        let mut distinct: BTreeMap<(&Column, Option<&str>), Vec<usize>> = BTreeMap::new();
        for (at, hole) in holes.iter().enumerate() {
            let by_chance =
                hole.values.iter().flatten().all(|value| matches!(value, Expr::Number(_) | Expr::Bool(_) | Expr::Null));
            distinct
                .entry((&hole.values, (by_chance || hole.ty.is_some()).then_some(&hole.name)))
                .or_default()
                .push(at);
        }
        let mut groups: Vec<Vec<usize>> = distinct.into_values().collect();
        // Wide networks and short texts first, since the others may derive from them.
        groups.sort_by_cached_key(|group| {
            let text = holes[group[0]].values.iter().flatten().next().and_then(Expr::as_text);
            (
                group.iter().all(|at| holes[*at].tentative),
                text.map(|text| network(text).map_or(text.len(), |(_, length)| length as usize)),
                group[0],
            )
        });
        let mut settled = vec![Expr::Null; holes.len()];
        // The reader gets the names first, then the networks, the settings, and last what is only passed on.
        let mut ranks = vec![(0, 0); self.variables.len()];
        for group in groups {
            let expr = self.settle_one(&group.iter().map(|at| &holes[*at]).collect::<Vec<_>>());
            let values = &holes[group[0]].values;
            let is_passed_on = values.iter().flatten().any(|value| matches!(value, Expr::Ref(_) | Expr::File(_)));
            let rank =
                if texts(values).is_some_and(|texts| is_network(&texts)) { 1 } else { 2 + usize::from(is_passed_on) };
            ranks.resize(self.variables.len(), (rank, group[0]));
            let shares_by_chance = |at: &usize| {
                holes[*at].tentative
                    && group.iter().any(|other| !holes[*other].tentative)
                    && texts(&holes[*at].values).is_none_or(|texts| !is_network(&texts))
            };
            for at in &group {
                settled[*at] =
                    if shares_by_chance(at) { holes[*at].values[0].clone().unwrap_or_default() } else { expr.clone() };
            }
        }
        let mut ranked: Vec<_> = ranks.into_iter().zip(std::mem::take(&mut self.variables)).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        self.variables = ranked.into_iter().map(|(_, variable)| variable).collect();
        settled
    }

    fn declare_words(&mut self, words: Texts) {
        let is_environment = words.iter().flatten().all(|word| environment(&self.rules.systems, word).is_some());
        let (name, description) = if is_environment {
            ("environment", "The environment, which is part of the resources' names.")
        } else if words.iter().flatten().any(|word| word.contains('.')) {
            ("subdomain", "The part of the domain names that tells this copy from the others.")
        } else {
            ("name", "The part of the resources' names that tells this copy from the others.")
        };
        let expr = self.declare(name, description.to_owned(), "string".into(), false, &column(&words), false);
        self.sources.extend(Source { expr, texts: words }.with_cases());
    }

    fn settle_one(&mut self, holes: &[&Hole]) -> Expr {
        let hole = holes.iter().find(|hole| !hole.tentative).unwrap_or(&holes[0]);
        let Some(texts) = texts(&hole.values) else { return self.declare_for(holes, hole, &hole.values) };
        let derived = if is_network(&texts) { subnet(&texts, &self.sources) } else { template(&texts, &self.sources) };
        if let Some(settled) = derived.or_else(|| hole.values[0].clone().filter(|_| hole.tentative)) {
            return settled;
        }
        let is_line = texts.iter().flatten().all(|text| text.find('\n').is_some_and(|end| end + 1 == text.len()));
        let (before, texts, after) =
            factor(&texts).filter(|_| is_line).unwrap_or((String::new(), texts, String::new()));
        let expr = self.declare_for(holes, hole, &column(&texts));
        let is_telling = |text: &Option<String>| {
            text.as_ref()
                .is_some_and(|text| text.len() > MIN_SOURCE_LENGTH && !text.chars().all(|c| c.is_ascii_digit()))
        };
        // An instance type inside a database's class is a coincidence.
        let is_size = ["type", "class", "size", "version"].iter().any(|ending| hole.name.ends_with(ending));
        if texts.iter().all(is_telling)
            && !is_size
            && self.sources.len() < MAX_SOURCES
            && (texts.len() > 1 || is_network(&texts))
        {
            self.sources.push(Source { expr: expr.clone(), texts });
        }
        Expr::concat([Expr::Text(before), expr, Expr::Text(after)])
    }

    fn declare_for(&mut self, holes: &[&Hole], hole: &Hole, values: &Column) -> Expr {
        let given: Vec<&Expr> = values.iter().flatten().filter(|value| **value != Expr::Null).collect();
        let ty = hole.ty.clone().unwrap_or_else(|| type_of(given.iter().copied()));
        let passed_on: Vec<&Variable> = given.iter().filter_map(|value| self.outer_variable(value)).collect();
        let sensitive = passed_on.iter().any(|variable| variable.sensitive);
        let (owner_type, label) = &hole.owner;
        let words_of_type = self.rules.types.get(owner_type).and_then(|rules| rules.words.first());
        let noun = words_of_type.map_or(owner_type.rsplit('_').next().unwrap_or_default(), String::as_str);
        let argument = Some(words(&hole.name).join("_"))
            .filter(|name| name.starts_with(char::is_alphabetic))
            .unwrap_or("value".into());
        let owners: BTreeSet<&(String, String)> = holes
            .iter()
            .filter(|other| other.name == hole.name && !other.tentative)
            .map(|other| &other.owner)
            .collect();
        let is_general = owners.len() > 1 && !texts(values).is_some_and(|texts| is_network(&texts));
        let subject = if is_general {
            "several resources".to_owned()
        } else {
            {
                let own = label.split('_').filter(|word| *word != MAIN);
                format!("the {}", own.chain(noun_words(owner_type, self.rules)).collect::<Vec<_>>().join(" "))
            }
        };
        let mut description = match argument.strip_prefix("with_") {
            Some(optional) => format!("Whether {subject} has {optional}."),
            None => format!("The {argument} of {subject}."),
        };
        let owner = if label == MAIN { noun } else { label };
        let short =
            if is_general || argument.starts_with(owner) { argument.clone() } else { format!("{owner}_{argument}") };
        let mut name = if self.names.is_free(&short) { short } else { format!("{owner}_{noun}_{argument}") };
        if given.iter().all(|value| value == &given[0])
            && let Some((shared_name, shared_description, _)) =
                given.first().and_then(|value| self.outer_names.describe(value))
        {
            (name, description) = (shared_name, shared_description);
        } else if passed_on.len() == given.len()
            && let Some(ending) = shared_ending(&passed_on)
        {
            let ending = ending.strip_prefix(&format!("{owner}_")).unwrap_or(&ending);
            (name, description) = (format!("{owner}_{ending}"), format!("The {ending} for {subject}."));
        }
        self.declare(&name, description, ty, sensitive, values, true)
    }

    fn outer_variable(&self, value: &Expr) -> Option<&'a Variable> {
        let Expr::Ref(Reference { root: Root::Variable(name), .. }) = value else { return None };
        self.outer_variables.get(name.as_str()).copied()
    }

    fn declare(
        &mut self,
        name: &str,
        description: String,
        ty: String,
        sensitive: bool,
        values: &Column,
        may_default: bool,
    ) -> Expr {
        let name = self.names.claim(name);
        let mut counts: BTreeMap<&Expr, usize> = BTreeMap::new();
        values.iter().flatten().for_each(|value| *counts.entry(value).or_default() += 1);
        let is_nothing = |value: &Expr| {
            matches!(value, Expr::Null | Expr::Bool(false))
                || (matches!(value, Expr::List(_) | Expr::Set(_) | Expr::Map(_)) && value.children().next().is_none())
        };
        let is_own_network = |value: &Expr| value.as_text().is_some_and(|text| network(text).is_some());
        let agreed = counts.iter().find(|(value, count)| {
            **count * 2 > values.iter().flatten().count() && is_literal(value) && !is_own_network(value)
        });
        let nothing = || counts.keys().find(|value| is_nothing(value));
        let default =
            agreed.map(|(value, _)| value).or_else(nothing).map(|value| (*value).clone()).filter(|_| may_default);
        let default = default.or_else(|| values.contains(&None).then_some(Expr::Null));
        for (arguments, value) in self.arguments.iter_mut().zip(values) {
            arguments.extend(
                value.clone().filter(|value| Some(value) != default.as_ref()).map(|value| (name.clone(), value)),
            );
        }
        let source = default.map_or(program::Source::Caller, program::Source::Optional);
        self.variables.push(Variable { name: name.clone(), description, ty, sensitive, source });
        Root::Variable(name).whole()
    }
}

fn is_literal(expr: &Expr) -> bool {
    !matches!(expr, Expr::Ref(_) | Expr::File(_) | Expr::Call(..)) && expr.children().all(is_literal)
}

/// The words that differ in the same way in several texts, such as `dev`, `stg` and `prod`; the commonest first.
fn recurring_words(holes: &[Hole]) -> Vec<Texts> {
    let differing = holes.iter().filter(|hole| hole.values.len() > 1 && !hole.values.contains(&None));
    let distinct: BTreeSet<Texts> =
        differing.filter_map(|hole| texts(&hole.values)).filter(|texts| !is_network(texts)).collect();
    let mut counts: BTreeMap<Texts, usize> = BTreeMap::new();
    for (_, middles, _) in distinct.iter().filter_map(factor) {
        let is_words = |text: &String| {
            text.len() >= MIN_SOURCE_LENGTH && text.contains(char::is_alphabetic) && !text.contains(['\n', ' ', ':'])
        };
        if middles.iter().flatten().all(is_words) {
            *counts.entry(middles).or_default() += 1;
        }
    }
    let mut recurring: Vec<(Texts, usize)> = counts.into_iter().filter(|(_, count)| *count >= 2).collect();
    recurring.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    recurring.into_iter().map(|(words, _)| words).take(2).collect()
}

/// Of `dev_db_password` and `prod_db_password`, `db_password`.
fn shared_ending(variables: &[&Variable]) -> Option<String> {
    let first = &variables.first()?.name;
    let starts = std::iter::once(0).chain(first.match_indices('_').map(|(at, _)| at + 1));
    let ends_all = |ending: &&str| {
        variables.iter().all(|other| other.name == *ending || other.name.ends_with(&format!("_{ending}")))
    };
    starts
        .map(|start| &first[start..])
        .filter(|ending| ending.starts_with(char::is_alphabetic))
        .find(ends_all)
        .map(str::to_owned)
}

/// The type that holds every one of the values without converting any.
pub(crate) fn type_of<'e>(values: impl Iterator<Item = &'e Expr>) -> String {
    let values: Vec<&Expr> = values.collect();
    let all = |test: fn(&Expr) -> bool| values.iter().all(|value| test(value));
    let of_elements =
        |kind: &str| match type_of(values.iter().flat_map(|value| value.children()).collect::<Vec<_>>().into_iter())
            .as_str()
        {
            element @ ("string" | "number" | "bool") => format!("{kind}({element})"),
            _ => "any".to_owned(),
        };
    if all(|value| matches!(value, Expr::Text(_) | Expr::Concat(_) | Expr::Call(..) | Expr::Ref(_) | Expr::File(_))) {
        "string".into()
    } else if all(|value| matches!(value, Expr::Number(_))) {
        "number".into()
    } else if all(|value| matches!(value, Expr::Bool(_))) {
        "bool".into()
    } else if all(|value| matches!(value, Expr::List(_) | Expr::Set(_))) {
        of_elements("list")
    } else if all(|value| matches!(value, Expr::Map(_))) {
        of_elements("map")
    } else {
        "any".into()
    }
}
