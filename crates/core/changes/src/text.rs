//! The listing that people read in a terminal.

use unclick_console::{BAD, DOUBTFUL, GOOD};
use unclick_diff::{Setting, printable};

use crate::wording::{LEGEND, NO_DIFF, PROBLEMS, Section};
use crate::{Change, EditedFile, Mode, Outcome};

impl Outcome {
    /// A summary line, and then each change. It has styles, and all of the user's text in it is safe to print.
    pub fn text(&self, mode: Mode) -> String {
        let style = match mode {
            _ if !self.is_complete() => BAD,
            Mode::Check if !self.files.is_empty() => DOUBTFUL,
            _ => GOOD,
        };
        let summary = [format!("{style}{}{style:#}", self.summary(mode))];
        let head = summary.into_iter().chain(self.shows_values().then(|| LEGEND.to_owned())).collect();
        let title = (!self.problems.is_empty()).then(|| format!("{BAD}{PROBLEMS}{BAD:#}"));
        let problems = title.into_iter().chain(self.problems.iter().flat_map(|problem| indented("? ", problem)));
        let unshown = self.files.iter().filter(|file| file.texts.is_none());
        let unshown = unshown.map(|file| format!("The file {} {NO_DIFF}.", printable(&file.path)));
        let parts = std::iter::once(head)
            .chain(self.sections().map(|section| section.lines(mode)))
            .chain([problems.collect(), unshown.collect()])
            .filter(|lines: &Vec<String>| !lines.is_empty());
        parts.map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
    }

    /// The diff of every file whose text may be shown, byte for byte.
    pub fn diff(&self) -> String {
        self.files.iter().filter_map(EditedFile::diff).collect()
    }

    /// The diff for a terminal: in colour, and with any control character in the files spelt out.
    pub fn styled_diff(&self) -> String {
        let styled = |line: &str| match line.chars().next() {
            Some('+') => format!("{GOOD}{}{GOOD:#}\n", printable(line)),
            Some('-') => format!("{BAD}{}{BAD:#}\n", printable(line)),
            _ => printable(line) + "\n",
        };
        self.diff().lines().map(styled).collect()
    }
}

impl Section<'_> {
    fn lines(&self, mode: Mode) -> Vec<String> {
        let style = if self.result.needs_attention() { BAD } else { GOOD };
        let resources = self.resources().flat_map(|changes| {
            let details = changes.iter().flat_map(|change| details(change));
            changes.first().map(|change| heading(change)).into_iter().chain(details)
        });
        std::iter::once(format!("{style}{}{style:#}", self.title(mode)))
            .chain(resources)
            .chain(self.advice().map(|advice| format!("  {advice}")))
            .collect()
    }
}

fn heading(change: &Change) -> String {
    let (sign, event) = change.event();
    let id = change.shown_id().map(|id| format!(" ({id})")).unwrap_or_default();
    let folder = change.folder.as_ref().map(|folder| format!(" in {folder}")).unwrap_or_default();
    printable(&format!("{sign} {}{id}{folder}{event}", change.address))
}

fn details(change: &Change) -> Vec<String> {
    // `patch` takes a diff at any indentation, so it would take one that is a part of a value.
    let fenced = |line: String| match line.strip_prefix(Setting::MARGIN) {
        Some(rest) => format!("      | {rest}"),
        None => line,
    };
    let mut lines: Vec<String> = change.settings().iter().flat_map(Setting::lines).map(fenced).collect();
    if lines.is_empty() {
        lines.extend(change.setting.iter().map(|setting| printable(&format!("    ~ {setting}"))));
    }
    let margin = if lines.is_empty() { "    " } else { "      " };
    lines.extend(change.origin(printable).map(|origin| format!("{margin}{origin}")));
    lines.extend(change.reason.iter().flat_map(|reason| indented(margin, reason)));
    lines
}

/// A message after `lead`, with any further lines of it marked as such.
fn indented(lead: &str, message: &str) -> Vec<String> {
    let further = format!("{}| ", " ".repeat(lead.len()));
    let leads = std::iter::once(lead).chain(std::iter::repeat(further.as_str()));
    let lines = message.lines().filter(|line| !line.trim().is_empty());
    leads.zip(lines).map(|(lead, line)| format!("{lead}{}", printable(line))).collect()
}
