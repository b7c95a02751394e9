//! Which arguments a validation error is about. Providers say so partly in a path and partly in prose.

use std::sync::LazyLock;

use regex::Regex;
use unclick_model::{Diagnostic, Step};

use crate::draft::Draft;
use crate::layout::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorCause {
    /// Arguments that cannot stand together.
    Conflict,
    /// An argument that is needed.
    Missing,
    /// A value that is refused.
    Invalid,
}

pub(crate) fn regex(source: &str) -> Regex {
    Regex::new(source).unwrap_or_else(|error| unreachable!("{error}"))
}

pub(crate) fn error_cause(diagnostic: &Diagnostic) -> ErrorCause {
    static CONFLICT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)conflict|only one of|cannot be (specified|set)|[2-9] attributes specified"));
    static MISSING: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)must be (specified|set|configured)|required|missing|insufficient|no attribute"));
    let text = diagnostic.to_string();
    if CONFLICT.is_match(&text) {
        ErrorCause::Conflict
    } else if MISSING.is_match(&text) {
        ErrorCause::Missing
    } else {
        ErrorCause::Invalid
    }
}

/// The nodes that the diagnostic points at or names. A block counts only if nothing inside it does.
pub(crate) fn blamed(draft: &Draft, diagnostic: &Diagnostic) -> Vec<usize> {
    // In quotes, in a list, after "with", or dotted: a bare word of the prose is not a name.
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"(?:["`,\[]|with )([a-z][a-z0-9_.\[\]]*)|\b([a-z][a-z0-9]*[_.][a-z0-9_.\[\]]+)"#));
    let text = diagnostic.to_string();
    let mentioned: Vec<Vec<&str>> = NAME
        .captures_iter(&text)
        .filter_map(|found| found.get(1).or_else(|| found.get(2)))
        .map(|dotted| {
            dotted.as_str().split(['.', '[', ']']).filter(|name| name.starts_with(char::is_alphabetic)).collect()
        })
        .collect();
    let pointed = corrected(names(&diagnostic.path), &mentioned, diagnostic);
    let is_named = |at: &usize| {
        let node = &draft.nodes[*at];
        let relative = |name: &[&str]| node.path.starts_with(&owned(&pointed)) && node.path.ends_with(&owned(name));
        let named = node.path == pointed
            || mentioned.iter().any(|name| node.path == *name || (!pointed.is_empty() && relative(name)));
        named && !in_another_element(&node.location, &diagnostic.path)
    };
    let found: Vec<usize> = (0..draft.nodes.len()).filter(is_named).collect();
    found.iter().copied().filter(|at| !found.iter().any(|other| draft.inside(*at).contains(other))).collect()
}

/// Deep in a resource, SDKv2 can point at any sibling of the value that it refuses. Its text has the true path.
fn corrected<'d>(pointed: Vec<&'d str>, mentioned: &[Vec<&'d str>], diagnostic: &Diagnostic) -> Vec<&'d str> {
    let is_sibling = |name: &&Vec<&str>| {
        name.len() > 1 && pointed.split_last().is_some_and(|(_, block)| name[..name.len() - 1] == *block)
    };
    let is_doubtful = error_cause(diagnostic) == ErrorCause::Invalid && !mentioned.contains(&pointed);
    mentioned.iter().find(is_sibling).filter(|_| is_doubtful).cloned().unwrap_or(pointed)
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| (*name).to_owned()).collect()
}

fn in_another_element(location: &[Step], pointed: &[Step]) -> bool {
    let parting = location.iter().zip(pointed).find(|(ours, theirs)| ours != theirs);
    matches!(parting, Some((Step::Index(_), Step::Index(_))))
}

#[cfg(test)]
mod tests {
    use unclick_model::Severity;

    use super::*;

    #[test]
    fn the_text_wins_over_a_path_to_a_sibling() {
        let blamed = |summary: &str, mentioned: &[&'static str]| {
            let diagnostic = Diagnostic {
                severity: Severity::Error,
                summary: summary.into(),
                detail: String::new(),
                path: Vec::new(),
            };
            corrected(vec!["spec", "limit"], &[mentioned.to_vec()], &diagnostic).join(".")
        };
        assert_eq!(blamed("spec.0.count must be greater than 0", &["spec", "count"]), "spec.count");
        assert_eq!(blamed("conflicts with spec.0.count", &["spec", "count"]), "spec.limit");
        assert_eq!(blamed("other.0.count must be greater than 0", &["other", "count"]), "spec.limit");
    }
}
