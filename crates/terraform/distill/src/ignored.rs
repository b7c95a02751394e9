//! Says why each argument is in `ignore_changes`, and how to change it.

use unclick_model::{Ignored, Step};

use crate::Hints;
use crate::draft::{Draft, Node};
use crate::hints::lists;
use crate::search::Outcome;
use crate::text::parse_json;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason<'a> {
    /// With the catalogue's sentence, which names the controller.
    Moved(&'a str),
    Refused,
    Unread,
    /// Unread, and the provider takes a value for a reason to replace the resource.
    UnreadAndFixed,
    Reformatted,
    Unset,
}

impl Reason<'_> {
    fn comment(self, step: Option<&str>, is_several: bool) -> String {
        let (this, it) = if is_several { ("these", "one") } else { ("this", "it") };
        let why = match self {
            Self::Moved(because) => because.to_owned(),
            Self::Refused => format!("The provider refuses the live value of {this}."),
            Self::Unread | Self::UnreadAndFixed => format!("An import cannot read {this} back."),
            Self::Reformatted => format!("The plan would only reformat {this}."),
            Self::Unset => format!("An import leaves {this} unset."),
        };
        match (step, self) {
            (Some(step), _) => format!("{why} {step}"),
            (None, Self::UnreadAndFixed) => format!("{why} Removing {it} here replaces the resource."),
            (None, Self::Unset) => format!("{why} To set {it}, remove it here first."),
            (None, _) => format!("{why} To change {it}, remove it here first."),
        }
    }
}

/// Arguments with the same reason and the same step share a comment.
pub fn explain(reasons: Vec<(Reason, Vec<Step>)>, hints: &Hints) -> Vec<Ignored> {
    let mut groups: Vec<(_, Vec<Vec<Step>>)> = Vec::new();
    for (reason, path) in reasons {
        let key = (reason, hints.to_change.get(&Step::dotted(&path)).map(String::as_str));
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, paths)) => paths.push(path),
            None => groups.push((key, vec![path])),
        }
    }
    let ignored = |((reason, step), paths): ((Reason, _), Vec<_>)| Ignored {
        because: reason.comment(step, paths.len() > 1),
        paths,
    };
    groups.into_iter().map(ignored).collect()
}

/// What a controller moves, then what the search had to ignore.
pub(crate) fn reasons<'h>(draft: &Draft, outcome: &Outcome, hints: &'h Hints) -> Vec<(Reason<'h>, Vec<Step>)> {
    let of_group = |group: &'h Ignored| group.paths.iter().map(|path| (Reason::Moved(&group.because), path.clone()));
    let mut reasons: Vec<_> = hints.moved.iter().flat_map(of_group).collect();
    let is_refused = |node: &Node| outcome.refused.iter().any(|(path, _)| *path == node.path.join("."));
    let is_omitted = |node: &Node| !node.value.is_zero() && lists(&hints.omit, &node.path);
    let reason = |path: &Vec<Step>| {
        let node = draft.nodes.iter().find(|node| node.location == *path);
        let overlaps = |node: &Node| node.location.starts_with(path) || path.starts_with(&node.location);
        let holds_unread = draft.nodes.iter().any(|node| node.supplied && overlaps(node));
        if node.is_some_and(is_refused) {
            Reason::Refused
        } else if holds_unread || node.is_some_and(is_omitted) {
            let replaces = outcome.choice.replacing.iter().any(|replacing| replacing.starts_with(path));
            if replaces { Reason::UnreadAndFixed } else { Reason::Unread }
        } else if node.is_some_and(|node| node.value.as_str().and_then(parse_json).is_some()) {
            Reason::Reformatted
        } else {
            Reason::Unset
        }
    };
    let is_new = |path: &&Vec<Step>| !reasons.iter().any(|(_, moved)| path.starts_with(moved));
    let mut from_search: Vec<_> =
        outcome.choice.ignored.iter().filter(is_new).map(|path| (reason(path), path.clone())).collect();
    from_search.sort();
    reasons.append(&mut from_search);
    reasons
}
