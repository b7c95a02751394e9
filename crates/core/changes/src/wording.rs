//! What the terminal and Markdown both say, and the order in which they say it.

use std::collections::BTreeSet;

use unclick_console::counted;

use crate::{Author, Change, Kind, Mode, Outcome, Place, Resolution};

pub(crate) const PROBLEMS: &str = "Not looked at";
pub(crate) const LEGEND: &str = "Each value is shown as the code had it, and then as the cloud has it.";
pub(crate) const NO_DIFF: &str = "holds secrets or is not text, so its diff is not shown";

/// What needs someone comes first, since it must not be what a limit cuts off.
const ORDER: [Resolution; 6] = [
    Resolution::Conflict,
    Resolution::NotEditable,
    Resolution::Unproven,
    Resolution::Written,
    Resolution::CodeAhead,
    Resolution::Controlled,
];

/// The changes that ended in the same way, those of one resource together.
pub(crate) struct Section<'a> {
    pub result: Resolution,
    pub changes: Vec<&'a Change>,
}

impl Outcome {
    /// Sums the outcome up in one line, which holds none of the user's text.
    pub fn summary(&self, mode: Mode) -> String {
        let count = |test: fn(Resolution) -> bool| self.changes.iter().filter(|change| test(change.result)).count();
        let (written, findings) = (count(|result| result == Resolution::Written), count(Resolution::needs_attention));
        let files = counted(self.files.iter().map(|file| &file.path).collect::<BTreeSet<_>>().len(), "file");
        let verb = if mode == Mode::Check { "to write" } else { "written" };
        let done = match written {
            0 if self.changes.is_empty() && self.files.is_empty() => "No changes".to_owned(),
            0 if self.files.is_empty() => format!("Nothing {verb}"),
            0 => format!("{files} {verb}"),
            _ if self.files.is_empty() => format!("{} {verb}", counted(written, "change")),
            _ => format!("{} {verb} in {files}", counted(written, "change")),
        };
        let (left, problems) = (self.changes.len() - written - findings, self.problems.len());
        let need = if findings == 1 { "needs" } else { "need" };
        let rest = [
            (findings, format!("; {} {need} your attention", counted(findings, "change"))),
            (left, format!("; {} left alone", counted(left, "change"))),
            (problems, format!("; {} kept something from being looked at", counted(problems, "problem"))),
        ];
        let rest: String = rest.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words).collect();
        format!("{done}{rest}.")
    }

    pub(crate) fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        ORDER.into_iter().filter_map(|result| {
            let mut changes: Vec<_> = self.changes.iter().filter(|change| change.result == result).collect();
            changes.sort_by_key(|change| change.subject());
            (!changes.is_empty()).then_some(Section { result, changes })
        })
    }

    pub(crate) fn shows_values(&self) -> bool {
        self.changes.iter().any(|change| !change.is_secret && (change.code.is_some() || change.cloud.is_some()))
    }
}

impl Section<'_> {
    pub fn title(&self, mode: Mode) -> &'static str {
        match self.result {
            Resolution::Written if mode == Mode::Check => "To write into the code",
            Resolution::Written => "Written into the code",
            Resolution::Conflict => "Conflicts: both the code and the cloud have changed",
            Resolution::NotEditable => "Not written: unclick cannot make the edit",
            Resolution::Unproven => "Not written: the edit could not be proven",
            Resolution::CodeAhead => "Left alone: the code is ahead of the cloud",
            Resolution::Controlled => "Left alone: a controller moves the value",
        }
    }

    pub fn advice(&self) -> Option<&'static str> {
        match self.result {
            Resolution::Conflict => Some(
                "Decide which is right. Put the cloud's value in the code to keep it, or apply the code to undo it.",
            ),
            Resolution::NotEditable | Resolution::Unproven => {
                Some("Make the edit by hand to keep the change. Until then, the code does not match the cloud.")
            }
            Resolution::Written | Resolution::CodeAhead | Resolution::Controlled => None,
        }
    }

    /// The changes, in a run for each resource.
    pub fn resources(&self) -> impl Iterator<Item = &[&Change]> {
        self.changes.chunk_by(|one, next| one.subject() == next.subject())
    }
}

impl Change {
    /// What tells one heading from another. A block that is added or deleted within a resource only changes that.
    fn subject(&self) -> (Option<&str>, &str, Kind) {
        (self.folder.as_deref(), &self.address, if self.setting.is_some() { Kind::Changed } else { self.kind })
    }

    /// The sign before the resource, and the words after it.
    pub(crate) fn event(&self) -> (char, &'static str) {
        match self.subject().2 {
            Kind::Changed => ('~', ""),
            Kind::Added => ('+', " was made in the cloud"),
            Kind::Deleted => ('-', " was deleted in the cloud"),
        }
    }

    /// The id by which to find in the cloud a resource that came or went.
    pub(crate) fn shown_id(&self) -> Option<&str> {
        let id = self.resource.as_ref().filter(|_| self.subject().2 != Kind::Changed).map(|key| key.id.as_str());
        id.filter(|id| *id != self.address)
    }

    /// Where and by whom, with the user's text as `quote` gives it.
    pub(crate) fn origin(&self, quote: fn(&str) -> String) -> Option<String> {
        let place = self.place.as_ref().map(|Place { file, line }| format!("at {}", quote(&format!("{file}:{line}"))));
        let author = self.author.as_ref().map(|Author { name, time, call, .. }| {
            format!("by {} on {} with {}", quote(name), quote(time), quote(call))
        });
        let parts: Vec<String> = place.into_iter().chain(author).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}
