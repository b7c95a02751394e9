//! Where two states differ.

use std::collections::BTreeMap;

use unclick_model::{Block, Nesting, Step, Value};

use crate::layout::{elements, member_names, names};

/// An argument that differs; or a whole set, or a list that changed length, since their elements cannot be paired.
#[derive(Debug)]
pub(crate) struct Change<'a> {
    pub location: Vec<Step>,
    pub before: &'a Value,
    pub after: &'a Value,
}

impl Change<'_> {
    pub fn name(&self) -> String {
        names(&self.location).join(".")
    }
}

pub(crate) fn changes<'a>(block: &Block, before: &'a Value, after: &'a Value) -> Vec<Change<'a>> {
    let mut found = Vec::new();
    collect_changes(block, before, after, &[], &mut found);
    found
}

fn collect_changes<'a>(block: &Block, before: &'a Value, after: &'a Value, at: &[Step], found: &mut Vec<Change<'a>>) {
    for name in member_names(block) {
        let (before, after) = (before.get(name), after.get(name));
        if before == after {
            continue;
        }
        let location = [at, &[Step::Attribute(name.clone())]].concat();
        let pairable = block.nested(name).filter(|nested| nested.nesting != Nesting::Set).and_then(|nested| {
            let (old, new) = (elements(nested.nesting, before), elements(nested.nesting, after));
            let same_places = !old.is_empty() && old.iter().map(|(step, _)| step).eq(new.iter().map(|(step, _)| step));
            same_places.then_some((nested, old, new))
        });
        match pairable {
            Some((nested, old, new)) => {
                for ((step, before), (_, after)) in old.into_iter().zip(new) {
                    collect_changes(&nested.block, before, after, &[&location, step.as_slice()].concat(), found);
                }
            }
            None => found.push(Change { location, before, after }),
        }
    }
}

/// How often each setting occurs at each path, whichever element of a list or set holds it. Zero values do not count.
pub(crate) struct ValueCounts<'a>(BTreeMap<Vec<String>, BTreeMap<&'a Value, usize>>);

impl<'a> ValueCounts<'a> {
    pub fn of(block: &Block, state: &'a Value) -> Self {
        let mut tally = Self(BTreeMap::new());
        tally.add(block, state, &[]);
        tally
    }

    fn add(&mut self, block: &Block, state: &'a Value, at: &[String]) {
        for name in member_names(block) {
            let value = state.get(name);
            if value.is_zero() || *value == Value::Unknown {
                continue;
            }
            let path = [at, std::slice::from_ref(name)].concat();
            match block.nested(name) {
                Some(nested) => {
                    for (_, element) in elements(nested.nesting, value) {
                        self.add(&nested.block, element, &path);
                    }
                }
                None => *self.0.entry(path).or_default().entry(value).or_default() += 1,
            }
        }
    }

    fn count(&self, path: &[String], value: &Value) -> usize {
        self.0.get(path).and_then(|counts| counts.get(value)).copied().unwrap_or_default()
    }

    /// Whether `planned` fails to give `value` at `path`: it lacks the value, or has a setting in place of a zero.
    pub fn loses(&self, planned: &ValueCounts, path: &[String], value: &Value) -> bool {
        if value.is_zero() {
            planned.0.get(path).is_some_and(|counts| counts.iter().any(|(new, count)| *count > self.count(path, new)))
        } else {
            planned.count(path, value) < self.count(path, value)
        }
    }
}
