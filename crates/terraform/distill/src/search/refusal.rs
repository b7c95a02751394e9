//! Repairs a choice that the provider refuses.

use unclick_model::{Diagnostic, Value};

use super::Attempt;
use crate::blame::{ErrorCause, blamed, error_cause};
use crate::draft::{Choice, Draft};

pub(super) fn describe(errors: &[Diagnostic]) -> String {
    let said: Vec<String> = errors.iter().map(ToString::to_string).collect();
    format!("the provider refuses it: {}", said.join("; "))
}

/// Whether any of the errors led to a change.
pub(super) fn answer(draft: &Draft, attempt: &mut Attempt, errors: &[Diagnostic]) -> bool {
    let before = attempt.choice.clone();
    for error in errors {
        let blamed = blamed(draft, error);
        // Both sides of a conflict complain, and one answer is enough.
        let state = |choice: &Choice, at: usize| (choice.written[at], choice.form[at]);
        if blamed.iter().all(|at| state(&before, *at) == state(&attempt.choice, *at)) {
            answer_one(draft, attempt, error, &blamed);
        }
    }
    attempt.choice != before
}

fn answer_one(draft: &Draft, attempt: &mut Attempt, error: &Diagnostic, blamed: &[usize]) {
    let nodes = &draft.nodes;
    let error_cause = error_cause(error);
    let (written, unwritten): (Vec<usize>, Vec<usize>) =
        blamed.iter().partition(|at| draft.is_written(&attempt.choice, **at));
    // A required value that cannot be read may not be empty either. Nothing may then overwrite the live one.
    let has_stand_in = |at: &&usize| nodes[**at].supplied && attempt.choice.form[**at] + 1 < nodes[**at].forms.len();
    let empty: Vec<usize> = written.iter().filter(has_stand_in).copied().collect();
    if error_cause != ErrorCause::Conflict && !empty.is_empty() {
        for at in empty {
            attempt.choice.form[at] += 1;
            let location = draft.ignorable_around(at);
            attempt.choice.ignored.retain(|known| *known != location);
            attempt.choice.ignored.push(location);
        }
        return;
    }
    if error_cause == ErrorCause::Missing {
        let in_written_block = |at: &usize| nodes[*at].parent.is_none_or(|at| draft.is_written(&attempt.choice, at));
        let best = unwritten
            .into_iter()
            .filter(|at| !attempt.banned[*at])
            .filter(in_written_block)
            .min_by_key(|at| (nodes[*at].value.is_zero(), nodes[*at].value.is_empty()));
        // A zero does not excuse another zero: both go instead.
        let both_zero =
            |at: usize| nodes[at].value.is_zero() && written.iter().any(|other| nodes[*other].value.is_zero());
        if let Some(at) = best.filter(|at| nodes[*at].is_block() || !both_zero(*at)) {
            return attempt.put_back(draft, at);
        }
    }
    // What was put back against a supplied value is the import's stand-in for that, such as a hash.
    let meets_supplied = error_cause == ErrorCause::Conflict && written.iter().any(|at| nodes[*at].supplied);
    let is_stand_in = |at: usize| meets_supplied && attempt.needed[at] && !nodes[at].supplied;
    // Of a conflicting pair the shorter name is the readable one: `name` before `name_prefix`.
    let text = error.to_string();
    let first_to_go = written.into_iter().max_by_key(|at| {
        let node = &nodes[*at];
        let quoted =
            error_cause == ErrorCause::Invalid && node.value.as_str().is_some_and(|value| text.contains(value));
        let is_zero = !node.is_block() && node.value.is_zero();
        (is_stand_in(*at), !attempt.needed[*at], quoted, is_zero, !node.required, node.name().len())
    });
    let Some(blamed) = first_to_go else { return };
    let Some(at) = draft.lineage(blamed).find(|at| !nodes[*at].required) else { return };
    // The cloud may have raised a limit since this version of the provider.
    let is_out_of_range = error_cause == ErrorCause::Invalid
        && matches!(&nodes[at].value, Value::Number(number) if text.ends_with(&format!("got {number}")));
    attempt.unwritable.extend((is_stand_in(at) || is_out_of_range).then_some(at));
    attempt.choice.written[at] = false;
    attempt.banned[at] = true;
    if error_cause != ErrorCause::Conflict && !nodes[blamed].value.is_zero() {
        attempt.refused.push((nodes[at].path.join("."), text));
    }
}
