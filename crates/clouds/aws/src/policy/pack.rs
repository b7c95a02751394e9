//! Fits a policy into the fewest documents, with no more wildcards than that takes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use unclick_aws_api::sensitive_actions;
use unclick_model::glob_matches;

use super::statement::{Document, Statement, size};
use crate::Error;

/// IAM's limit on the size of one managed policy.
pub const MAX_POLICY_CHARACTERS: usize = 6144;
/// Not `Get`, which is how most services hand out their data.
const VERBS: [&str; 2] = ["Describe", "List"];

/// The documents' texts, and the wildcards in them.
pub(super) fn pack(
    actions: &BTreeSet<String>,
    restricted: &[Statement],
    exact: bool,
) -> Result<(Vec<String>, Vec<String>), Error> {
    let possible = if exact { Vec::new() } else { wildcards(actions) };
    let collapsed = |count: usize| {
        let mut all = actions.clone();
        for (wildcard, members) in &possible[..count] {
            members.iter().for_each(|member| _ = all.remove(*member));
            all.insert(wildcard.clone());
        }
        fill_documents(all, restricted)
    };
    let (mut count, mut documents) = (possible.len(), collapsed(possible.len())?);
    while count > 0 {
        let tighter = collapsed(count - 1)?;
        if tighter.len() > documents.len() {
            break;
        }
        (count, documents) = (count - 1, tighter);
    }
    let used: BTreeSet<&String> = possible[..count].iter().map(|(wildcard, _)| wildcard).collect();
    Ok((documents.iter().map(Document::text).collect(), used.into_iter().cloned().collect()))
}

/// The harmless ones, each with the actions that it replaces. The one that saves the most is first.
fn wildcards(actions: &BTreeSet<String>) -> Vec<(String, Vec<&String>)> {
    let mut groups: BTreeMap<String, Vec<&String>> = BTreeMap::new();
    for action in actions {
        let Some((service, name)) = action.split_once(':') else { continue };
        if let Some(verb) = VERBS.iter().find(|verb| name.starts_with(**verb)) {
            groups.entry(format!("{service}:{verb}*")).or_default().push(action);
        }
    }
    let unwanted: Vec<String> = sensitive_actions().filter(|action| !actions.contains(action)).collect();
    let is_harmless = |wildcard: &str| !unwanted.iter().any(|action| glob_matches(wildcard, action));
    let mut groups: Vec<_> =
        groups.into_iter().filter(|(wildcard, members)| members.len() > 1 && is_harmless(wildcard)).collect();
    groups.sort_by_cached_key(|(wildcard, members)| Reverse(size(members).saturating_sub(size(wildcard))));
    groups
}

/// A document that is being filled.
#[derive(Default)]
struct PolicyDraft {
    actions: Vec<String>,
    restricted: Vec<Statement>,
    used: usize,
}

/// Puts each statement, and then each action, in the first document that has room for it.
fn fill_documents(actions: BTreeSet<String>, restricted: &[Statement]) -> Result<Vec<Document>, Error> {
    // Every part is counted with a comma, and the first action has none.
    let room = MAX_POLICY_CHARACTERS + 1 - size(&Document::new(vec![Statement::allowing(Vec::new())]));
    let mut drafts: Vec<PolicyDraft> = Vec::new();
    for statement in restricted {
        let draft = with_room(&mut drafts, size(statement) + 1, room);
        draft.ok_or_else(|| Error::TooLongForPolicy(statement.resource.clone()))?.restricted.push(statement.clone());
    }
    for action in actions {
        let draft = with_room(&mut drafts, size(&action) + 1, room);
        draft.ok_or_else(|| Error::TooLongForPolicy(action.clone()))?.actions.push(action);
    }
    let document = |PolicyDraft { actions, restricted, .. }| {
        let first = (!actions.is_empty()).then(|| Statement::allowing(actions));
        Document::new(first.into_iter().chain(restricted).collect())
    };
    Ok(drafts.into_iter().map(document).collect())
}

/// Reserves `length`. None if not even a new document has that much.
fn with_room(drafts: &mut Vec<PolicyDraft>, length: usize, room: usize) -> Option<&mut PolicyDraft> {
    if drafts.iter().all(|draft| draft.used + length > room) {
        drafts.push(PolicyDraft::default());
    }
    let draft = drafts.iter_mut().find(|draft| draft.used + length <= room)?;
    draft.used += length;
    Some(draft)
}
