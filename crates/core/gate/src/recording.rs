//! The calls of a scan with their outcomes, in memory. `workflows` takes the secrets out, and stores them.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use parking_lot::Mutex;
use serde_json::Value as Json;

use crate::{Call, Reply};

/// How a call ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Reply(Reply),
    /// The cloud's own error, for a call that got no reply.
    Failure(Json),
}

/// One call and its outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exchange {
    /// Its members are `call` and `with`.
    pub call: Json,
    pub outcome: Outcome,
}

/// A recording that is being made, or replayed.
#[derive(Default)]
pub struct Recording {
    /// Those of one call are in the order in which they came.
    outcomes: Mutex<BTreeMap<Call, VecDeque<Outcome>>>,
    /// The names and values of those that reading has found, also where a reply alone would not show them.
    secrets: Mutex<BTreeSet<(String, String)>>,
    /// In a replay, each recorded call by what it is when the order of its lists is left aside.
    in_any_order: HashMap<String, Call>,
    is_replay: bool,
}

/// A replay needs a call that the recorded scan did not make.
#[derive(Debug, PartialEq, Eq)]
pub struct NotRecorded(String);

impl NotRecorded {
    pub(crate) fn of(call: &Call) -> Self {
        let call: Json = serde_json::from_str(&call.0).unwrap_or_default();
        Self(call["call"].as_str().unwrap_or_default().to_owned())
    }
}

impl std::fmt::Display for NotRecorded {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "the recording has no answer to {}; give the flags and the provider that it was made with", self.0)
    }
}

impl From<NotRecorded> for String {
    fn from(error: NotRecorded) -> Self {
        error.to_string()
    }
}

impl Recording {
    /// One that answers from these.
    pub fn to_replay(exchanges: impl IntoIterator<Item = Exchange>) -> Self {
        let mut recording = Self { is_replay: true, ..Self::default() };
        for Exchange { call: members, outcome } in exchanges {
            let call = Call(members.to_string());
            recording.add(&call, outcome);
            recording.in_any_order.entry(without_order(&members)).or_insert(call);
        }
        recording
    }

    /// Whether it answers calls, rather than keeps them.
    pub fn is_replay(&self) -> bool {
        self.is_replay
    }

    /// Keeps a resource's secrets, so that they can be taken out of the replies even if the scan fails.
    pub fn note_secrets(&self, secrets: &BTreeMap<String, String>) {
        self.secrets.lock().extend(secrets.clone());
    }

    /// The names and values of all that were noted.
    pub fn secrets(&self) -> BTreeSet<(String, String)> {
        self.secrets.lock().clone()
    }

    /// All that was recorded, in the order of the calls' names.
    pub fn take(&self) -> Vec<Exchange> {
        let all = std::mem::take(&mut *self.outcomes.lock());
        let exchanges = |(Call(call), outcomes): (Call, VecDeque<Outcome>)| {
            let call: Json = serde_json::from_str(&call).unwrap_or_default();
            outcomes.into_iter().map(move |outcome| Exchange { call: call.clone(), outcome })
        };
        all.into_iter().flat_map(exchanges).collect()
    }

    pub(crate) fn add(&self, call: &Call, outcome: Outcome) {
        self.outcomes.lock().entry(call.clone()).or_default().push_back(outcome);
    }

    /// The call's last outcome stands for any further times that it is made.
    pub(crate) fn next(&self, call: &Call) -> Result<Outcome, NotRecorded> {
        let next = |outcomes: &mut VecDeque<Outcome>| {
            if outcomes.len() > 1 { outcomes.pop_front() } else { outcomes.front().cloned() }
        };
        // A provider takes some lists from a hash map, so their order differs from run to run.
        let reordered = || self.in_any_order.get(&without_order(&serde_json::from_str(&call.0).ok()?));
        let mut outcomes = self.outcomes.lock();
        let recorded = if outcomes.contains_key(call) { Some(call) } else { reordered() };
        recorded.and_then(|call| outcomes.get_mut(call)).and_then(next).ok_or_else(|| NotRecorded::of(call))
    }
}

/// The same text for values that differ only in the order of their lists.
fn without_order(value: &Json) -> String {
    let sorted = |mut parts: Vec<String>| {
        parts.sort();
        parts.join(",")
    };
    match value {
        Json::Array(elements) => format!("[{}]", sorted(elements.iter().map(without_order).collect())),
        Json::Object(members) => {
            // A form spells a list as `Id.1`, `Id.2`, and a list of structures as `Filter.1.Name`.
            let mut elements: BTreeMap<(&str, &str), serde_json::Map<String, Json>> = BTreeMap::new();
            let mut parts = Vec::new();
            for (name, member) in members {
                if let Some((list, position, rest)) = split_at_position(name) {
                    elements.entry((list, position)).or_default().insert(rest.to_owned(), member.clone());
                } else {
                    parts.push(format!("{name:?}:{}", without_order(member)));
                }
            }
            let element = |((list, _), members)| format!("{list:?}+{}", without_order(&Json::Object(members)));
            parts.extend(elements.into_iter().map(element));
            format!("{{{}}}", sorted(parts))
        }
        scalar => scalar.to_string(),
    }
}

/// `Filter.1.Name` gives `Filter`, `1` and `Name`.
fn split_at_position(name: &str) -> Option<(&str, &str, &str)> {
    name.match_indices('.').find_map(|(dot, _)| {
        let after = &name[dot + 1..];
        let (position, rest) = after.split_once('.').unwrap_or((after, ""));
        position.parse::<u32>().is_ok().then_some((&name[..dot], position, rest))
    })
}
