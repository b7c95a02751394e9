//! Whether a live value is what an evaluated template says, however each side spells it.

use serde_json::Value as Json;

use crate::UNKNOWN;

/// Members that a service adds to a policy, and that grant nothing.
const POLICY_LABELS: [&str; 3] = ["Id", "Sid", "Version"];

/// The text as `GetTemplate` returns it, with a `?` for what is not ASCII. Several in a row count as one.
pub fn as_returned(text: &str) -> String {
    let mut returned = String::with_capacity(text.len());
    for c in text.chars().map(|c| if c.is_ascii() { c } else { '?' }) {
        returned.extend((c != '?' || !returned.ends_with('?')).then_some(c));
    }
    returned
}

/// Whether `text` is `pattern`, in any case, with anything in place of its unknown parts.
pub fn fits(pattern: &str, text: &str) -> bool {
    fits_exactly(&pattern.to_ascii_lowercase(), &text.to_ascii_lowercase())
}

/// Like `fits`, where case matters.
pub fn fits_exactly(pattern: &str, text: &str) -> bool {
    let pieces: Vec<&str> = pattern.split(UNKNOWN).collect();
    let [first, middle @ .., last] = &pieces[..] else { return pattern == text };
    let rest = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    rest.and_then(|rest| middle.iter().try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

/// Whether both name one thing: a name matches its ARN, and an account id its root user.
pub fn names_the_same(declared: &str, live: &str) -> bool {
    let ends_in = |arn: &str, name: &str| {
        let start = arn.strip_suffix(":root").unwrap_or(arn).strip_suffix(name);
        !name.contains('*') && start.is_some_and(|start| start.starts_with("arn:") && start.ends_with([':', '/']))
    };
    fits(declared.trim_end_matches('.'), live.trim_end_matches('.'))
        || ends_in(live, declared)
        || ends_in(declared, live)
}

/// The properties that both sides have, and whether they agree.
pub fn compare<'j>(declared: &'j Json, live: &'j Json) -> impl Iterator<Item = (&'j str, bool)> {
    let members = declared.as_object().into_iter().flatten().filter(|(_, value)| **value != UNKNOWN);
    members.filter_map(|(name, value)| Some((name.as_str(), agrees(value, live.get(name)?, false))))
}

/// Whether two parts of a policy grant the same.
pub fn agrees_in_policy(declared: &Json, live: &Json) -> bool {
    agrees(declared, live, true)
}

/// Outside a policy, a member that only one side has is a default or cannot be read, and says nothing.
fn agrees(declared: &Json, live: &Json, in_policy: bool) -> bool {
    let parsed = |text: &str| serde_json::from_str(text).ok().filter(Json::is_object);
    match (declared, live) {
        _ if *declared == UNKNOWN || live.is_null() => true,
        (Json::Array(_), _) | (_, Json::Array(_)) => {
            let (declared, live) = (elements(declared), elements(live));
            // A service lists all its attributes, also those that nobody set.
            let is_attribute = |element: &Json| !in_policy && element.get("Value").is_some();
            declared.iter().all(|expected| live.iter().any(|other| agrees(expected, other, in_policy)))
                && live.iter().all(|other| {
                    is_attribute(other) || declared.iter().any(|expected| agrees(expected, other, in_policy))
                })
        }
        (Json::Object(wanted), Json::Object(found)) => {
            let in_policy = in_policy || wanted.contains_key("Statement");
            let mut names =
                wanted.keys().chain(found.keys()).filter(|name| !in_policy || !POLICY_LABELS.contains(&name.as_str()));
            names.all(|name| match (wanted.get(name), found.get(name)) {
                (Some(expected), Some(other)) => agrees(expected, other, in_policy),
                _ => !in_policy,
            })
        }
        (Json::String(text), Json::Object(_)) => match parsed(text) {
            Some(document) => agrees(&document, live, in_policy),
            None => {
                text.contains(UNKNOWN)
                    || only_principal(live).is_some_and(|principal| agrees(declared, principal, in_policy))
            }
        },
        (Json::Object(_), _) => match live.as_str().and_then(parsed) {
            Some(document) => agrees(declared, &document, in_policy),
            None => only_principal(declared).is_some_and(|principal| agrees(principal, live, in_policy)),
        },
        _ => {
            let [declared, live] =
                [declared, live].map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
            let is_same_number = || declared.parse::<f64>().is_ok_and(|number| live.parse() == Ok(number));
            let is_same_document = || {
                parsed(&declared).zip(parsed(&live)).is_some_and(|(expected, other)| agrees(&expected, &other, true))
            };
            let is_same_text =
                if in_policy { grants_the_same(&declared, &live) } else { names_the_same(&declared, &live) };
            is_same_text || is_same_number() || is_same_document()
        }
    }
}

/// In a policy, case matters and a name is not its ARN. A service only spells out an account as its root user.
fn grants_the_same(declared: &str, live: &str) -> bool {
    let root_of = live.strip_prefix("arn:").and_then(|arn| arn.strip_suffix(":root")?.rsplit(':').next());
    fits_exactly(declared, live) || root_of == Some(declared)
}

/// `*` and `{AWS: *}` are one principal.
fn only_principal(principals: &Json) -> Option<&Json> {
    principals.get("AWS").filter(|_| principals.as_object().is_some_and(|kinds| kinds.len() == 1))
}

fn elements(json: &Json) -> &[Json] {
    json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice)
}
