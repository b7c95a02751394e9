//! Searches a template's conditions for parameter values under which something holds.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::values::canonical_text;
use crate::{Document, Item};

/// The most sets of values that one search tries.
const MAX_TRIALS: usize = 2000;
/// The longest chain of conditions that name each other.
const MAX_DEPTH: usize = 100;

/// A parameter or expression that a condition compares, and that has no value yet.
pub(crate) struct Unassigned(String);

/// Too many conditions bear on the question.
pub(crate) struct Undecided;

pub(crate) struct Conditions<'t> {
    definitions: HashMap<&'t str, &'t Item>,
    /// By what is compared, the values worth trying. None stands for any other.
    domains: HashMap<String, BTreeSet<Option<String>>>,
}

/// Values for some of what the conditions compare.
pub(crate) struct Scenario<'c> {
    conditions: &'c Conditions<'c>,
    values: BTreeMap<String, Option<String>>,
    outcomes: RefCell<HashMap<String, Result<bool, String>>>,
}

/// What an `Fn::Equals` compares, and the literal that it compares it with. Two unknowns are a question of their own.
fn comparison(arguments: &Item) -> Option<(String, String)> {
    let [one, other] = arguments.as_list() else { return None };
    Some(match (one.scalar(), other.scalar()) {
        (None, Some(literal)) => (canonical_text(one), literal),
        (Some(literal), None) => (canonical_text(other), literal),
        _ => (format!("{} = {}", canonical_text(one), canonical_text(other)), "true".to_owned()),
    })
}

impl<'t> Conditions<'t> {
    pub fn of(document: &'t Document) -> Self {
        let definitions: HashMap<&str, &Item> =
            document.section("Conditions").iter().map(|entry| (entry.key.as_str(), &entry.value)).collect();
        let mut domains: HashMap<String, BTreeSet<Option<String>>> = HashMap::new();
        let mut pending: Vec<&Item> = definitions.values().copied().collect();
        while let Some(item) = pending.pop() {
            match item.call() {
                Some(("Fn::Equals", arguments)) => {
                    comparison(arguments).into_iter().for_each(|(unknown, literal)| {
                        domains.entry(unknown).or_default().extend([Some(literal), None])
                    });
                }
                Some((_, arguments)) => pending.extend(arguments.as_list()),
                None => {}
            }
        }
        for parameter in document.section("Parameters") {
            if let (Some(domain), Some(allowed)) =
                (domains.get_mut(&format!("${{{}}}", parameter.key)), parameter.value.get("AllowedValues"))
            {
                let allowed: BTreeSet<Option<String>> = allowed.as_list().iter().map(Item::scalar).collect();
                let has_others = !allowed.is_subset(domain);
                domain.retain(|value| if value.is_some() { allowed.contains(value) } else { has_others });
            }
        }
        Self { definitions, domains }
    }

    /// Whether some values make `test` true. Only what it asks about is varied.
    pub fn allow(&self, test: impl Fn(&Scenario) -> Result<bool, Unassigned>) -> Result<bool, Undecided> {
        let either = BTreeSet::from([Some("true".to_owned()), None]);
        let mut pending = vec![BTreeMap::new()];
        for _ in 0..MAX_TRIALS {
            let Some(values) = pending.pop() else { return Ok(false) };
            let scenario = Scenario { conditions: self, values, outcomes: RefCell::default() };
            match test(&scenario) {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(Unassigned(unknown)) => {
                    for value in self.domains.get(&unknown).unwrap_or(&either) {
                        let mut values = scenario.values.clone();
                        values.insert(unknown.clone(), value.clone());
                        pending.push(values);
                    }
                }
            }
        }
        Err(Undecided)
    }
}

/// Whether any outcome is `decisive`, which then settles it even if others are open.
fn any_is(decisive: bool, outcomes: impl Iterator<Item = Result<bool, Unassigned>>) -> Result<bool, Unassigned> {
    let mut open = None;
    for outcome in outcomes {
        match outcome {
            Ok(outcome) if outcome == decisive => return Ok(true),
            Ok(_) => {}
            Err(unknown) => open = open.or(Some(unknown)),
        }
    }
    open.map_or(Ok(false), Err)
}

pub(crate) fn any(outcomes: impl Iterator<Item = Result<bool, Unassigned>>) -> Result<bool, Unassigned> {
    any_is(true, outcomes)
}

impl Scenario<'_> {
    pub fn meets(&self, guard: &[(&str, bool)]) -> Result<bool, Unassigned> {
        Ok(!any_is(false, guard.iter().map(|(name, wanted)| Ok(self.condition(name, 0)? == *wanted)))?)
    }

    fn condition(&self, name: &str, depth: usize) -> Result<bool, Unassigned> {
        if let Some(known) = self.outcomes.borrow().get(name) {
            return known.clone().map_err(Unassigned);
        }
        let outcome = match self.conditions.definitions.get(name).filter(|_| depth < MAX_DEPTH) {
            Some(definition) => self.outcome(definition, depth + 1),
            None => self.equals(name.to_owned(), "true"),
        };
        let outcome = outcome.map_err(|Unassigned(unknown)| unknown);
        self.outcomes.borrow_mut().insert(name.to_owned(), outcome.clone());
        outcome.map_err(Unassigned)
    }

    fn outcome(&self, item: &Item, depth: usize) -> Result<bool, Unassigned> {
        if let Some(name) = item.get("Condition").and_then(Item::text) {
            return self.condition(name, depth);
        }
        let Some((function, arguments)) = item.call() else { return Ok(item.scalar().as_deref() == Some("true")) };
        let outcomes = arguments.as_list().iter().map(|inner| self.outcome(inner, depth + 1));
        match (function, arguments.as_list()) {
            ("Fn::Or", _) => any(outcomes),
            ("Fn::And", _) => Ok(!any_is(false, outcomes)?),
            ("Fn::Not", _) => Ok(!any(outcomes)?),
            ("Fn::Equals", [one, other]) if one.scalar().is_some() && other.scalar().is_some() => {
                Ok(one.scalar() == other.scalar())
            }
            _ => {
                let (unknown, literal) =
                    comparison(arguments).unwrap_or_else(|| (canonical_text(item), "true".to_owned()));
                self.equals(unknown, &literal)
            }
        }
    }

    fn equals(&self, unknown: String, literal: &str) -> Result<bool, Unassigned> {
        self.values.get(&unknown).map(|value| value.as_deref() == Some(literal)).ok_or(Unassigned(unknown))
    }
}
