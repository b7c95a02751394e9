//! The text of an existing stack's template, which only its owner has undamaged.

use anyhow::{Result, bail, ensure};
use serde_json::Value as Json;
use unclick_template::{Document, UNKNOWN, as_returned};

use crate::marker;
use crate::remote::StackClient;

/// What a template means, as far as `GetTemplate` shows it.
pub(crate) fn visible(meaning: &Json) -> Json {
    match meaning {
        Json::String(text) => as_returned(text).into(),
        Json::Array(items) => items.iter().map(visible).collect(),
        // Keys that differ only outside ASCII are returned as one.
        Json::Object(members) => {
            let value =
                |key: &str, value| if key.is_ascii() && !key.contains('?') { visible(value) } else { Json::Null };
            members.iter().map(|(key, member)| (as_returned(key), value(key, member))).collect()
        }
        other => other.clone(),
    }
}

impl StackClient<'_> {
    /// `--template` if that is what the stack has, or else `returned` if nothing can have been lost from it.
    pub(crate) fn original(&self, returned: &Document, given: Option<&Document>) -> Result<Document> {
        let Some(given) = given else {
            if let Some(at) = returned.source().find(UNKNOWN) {
                bail!(
                    "CloudFormation returns a template with `?` for every character outside ASCII, and that of {} has one \
                     on line {}: give the file that it was deployed from as --template FILE",
                    self.name,
                    unclick_template::position(returned.source(), at).0
                );
            }
            return Ok(returned.clone());
        };
        let [supplied, deployed] = [given, returned].map(|template| visible(&marker::unmarked(template)));
        let path = first_difference(&supplied, &deployed).join(".");
        ensure!(
            supplied == deployed,
            "--template is not what {} has: it differs at {path}. Deploy it first, or give the one that was deployed",
            self.name
        );
        Ok(given.clone())
    }
}

/// The keys that lead to it.
fn first_difference(one: &Json, other: &Json) -> Vec<String> {
    let (Json::Object(members), Json::Object(others)) = (one, other) else { return Vec::new() };
    let key = members.keys().chain(others.keys()).find(|key| members.get(*key) != others.get(*key));
    key.into_iter().flat_map(|key| [key.clone()].into_iter().chain(first_difference(&one[key], &other[key]))).collect()
}
