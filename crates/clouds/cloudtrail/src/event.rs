//! One call that changed something.

use std::collections::HashSet;

use serde_json::Value as Json;
use unclick_changes::Author;

use crate::fields::{Field, flatten};
use crate::words::Words;

const READING: [&str; 6] = ["Describe", "Get", "Head", "List", "Lookup", "Search"];
const CREATING: [&str; 9] =
    ["Allocate", "Copy", "Create", "Import", "Register", "Request", "Restore", "Run", "Subscribe"];
const ADDING: [&str; 6] = ["Add", "Associate", "Attach", "Authorize", "Put", "Upsert"];
const REMOVING: [&str; 10] = [
    "Delete",
    "Deregister",
    "Detach",
    "Disassociate",
    "Release",
    "Remove",
    "Revoke",
    "Terminate",
    "Unsubscribe",
    "Untag",
];
/// What the user agent or the calling service holds when code is applied.
const APPLYING: [&str; 3] = ["cloudformation.amazonaws.com", "opentofu/", "terraform"];

/// What a call does, by its first word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    /// Makes a resource, and may name others that it uses.
    Create,
    /// Makes a resource or a setting, or replaces one.
    Add,
    Remove,
    Other,
}

pub(crate) struct Event {
    pub id: String,
    pub author: Author,
    /// Whether Terraform or CloudFormation made it, so that it is no change by hand.
    pub is_apply: bool,
    /// Such as `sqs`. Empty if the event does not say.
    pub service: String,
    pub verb: Verb,
    /// The call's other words.
    pub noun: Words,
    pub is_tagging: bool,
    pub request: Vec<Field>,
    pub response: Vec<Field>,
    /// The names of the resources that it lists, which include those that it only refers to.
    pub listed: Vec<String>,
    /// Each text in it, and the last part of each ARN, URL and path.
    pub texts: HashSet<String>,
}

impl Event {
    /// The writes that succeeded, of a page of `LookupEvents`.
    pub fn all_in(page: &Json) -> Vec<Self> {
        page["Events"].as_array().into_iter().flatten().filter_map(Self::new).collect()
    }

    fn new(summary: &Json) -> Option<Self> {
        let record: Json = serde_json::from_str(summary["CloudTrailEvent"].as_str()?).ok()?;
        let either = |outer: &str, inner: &str| summary[outer].as_str().or(record[inner].as_str());
        let call = without_version(either("EventName", "eventName")?);
        let (verb, noun) = split(call);
        let is_read = summary["ReadOnly"] == "true" || record["readOnly"] == true || READING.contains(&verb);
        if is_read || !record["errorCode"].is_null() || !record["errorMessage"].is_null() {
            return None;
        }
        let identity = &record["userIdentity"];
        let names = [&summary["Username"], &identity["userName"], &identity["arn"], &identity["invokedBy"]];
        let author = Author {
            name: names.into_iter().filter_map(Json::as_str).find(|name| !name.is_empty())?.to_owned(),
            identity: identity["arn"].as_str().map(str::to_owned),
            time: either("EventTime", "eventTime")?.to_owned(),
            call: call.to_owned(),
        };
        let callers = [&record["userAgent"], &identity["invokedBy"]].into_iter().filter_map(Json::as_str);
        let is_apply = callers.map(str::to_lowercase).any(|caller| APPLYING.iter().any(|tool| caller.contains(tool)));
        let [mut request, response] = ["requestParameters", "responseElements"].map(|part| flatten(&[], &record[part]));
        if matches!(verb, "Enable" | "Disable") {
            request.push(Field::new(vec![noun.to_owned()], Some((verb == "Enable").to_string())));
        }
        let resources = summary["Resources"].as_array().into_iter().flatten();
        let listed: Vec<String> = resources.filter_map(|one| Some(one["ResourceName"].as_str()?.to_owned())).collect();
        let texts = request.iter().chain(&response).filter_map(|field| field.text.as_ref()).chain(&listed);
        let texts = texts.flat_map(|text| [text.as_str(), last_part(text)]).map(str::to_owned).collect();
        Some(Self {
            id: either("EventId", "eventID").map_or_else(|| summary.to_string(), str::to_owned),
            author,
            is_apply,
            service: either("EventSource", "eventSource").and_then(|host| host.split('.').next()).unwrap_or("").into(),
            verb: Verb::of(verb, &request),
            noun: Words::of(noun),
            is_tagging: matches!(verb, "Tag" | "Untag") || Words::of(noun).has("tag"),
            request,
            response,
            listed,
            texts,
        })
    }
}

impl Verb {
    /// A call that takes a batch of changes says in each what it does.
    fn of(word: &str, request: &[Field]) -> Self {
        let actions = request.iter().filter(|field| word == "Change" && field.key() == "action");
        let actions: HashSet<&str> = actions.filter_map(|field| field.text.as_deref()).collect();
        let word = if actions.len() == 1 { actions.into_iter().next().unwrap_or(word) } else { word };
        let is_in = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        match () {
            () if is_in(&CREATING) => Self::Create,
            () if is_in(&ADDING) => Self::Add,
            () if is_in(&REMOVING) => Self::Remove,
            () => Self::Other,
        }
    }
}

/// An operation's first word, and the rest.
pub(crate) fn split(operation: &str) -> (&str, &str) {
    let second = operation.char_indices().skip(1).find(|(_, letter)| letter.is_uppercase());
    operation.split_at(second.map_or(operation.len(), |(at, _)| at))
}

/// The name at the end of an ARN, a URL or a path, or a DNS name without its last dot.
pub(crate) fn last_part(text: &str) -> &str {
    text.rsplit([':', '/']).next().unwrap_or(text).trim_end_matches('.')
}

/// Some services add their API's date, as in `UpdateFunctionConfiguration20150331v2`.
fn without_version(name: &str) -> &str {
    let is_year = |at: &usize| name.get(*at..at + 4).is_some_and(|year| year.bytes().all(|byte| byte.is_ascii_digit()));
    (1..name.len()).find(is_year).and_then(|at| name.get(..at)).unwrap_or(name)
}
