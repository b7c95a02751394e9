//! The outcome as the body of a pull request.

mod quoting;

use serde_json::Value as Json;
use unclick_console::counted;
use unclick_diff::Setting;

use crate::wording::{LEGEND, NO_DIFF, PROBLEMS, Section};
use crate::{Change, EditedFile, Mode, Outcome};
use quoting::{block, code, sentence};

/// GitHub takes 65,536 characters, which are never more than the bytes. The rest is for the headings, the counts of
/// what is left out, and a few lines of the job's own.
const MAX_ITEM_BYTES: usize = 60_000;
/// So that one long list leaves room for the others.
const MAX_SECTION_BYTES: usize = 40_000;
const MAX_SETTINGS_PER_CHANGE: usize = 10;
const MAX_LINES_PER_VALUE: usize = 30;

/// The text so far, and how much more of the user's it can take.
struct Body {
    text: String,
    room: usize,
}

impl Outcome {
    /// GitHub's Markdown, within its limit for a pull request. What does not fit is counted.
    pub fn markdown(&self, mode: Mode) -> String {
        let mut body = Body { text: format!("**{}**\n", self.summary(mode)), room: MAX_ITEM_BYTES };
        if self.shows_values() {
            body.paragraph(LEGEND);
        }
        let (findings, others): (Vec<_>, Vec<_>) =
            self.sections().partition(|section| section.result.needs_attention());
        findings.iter().for_each(|section| body.section(section, mode));
        if !self.problems.is_empty() {
            body.paragraph(&format!("### {PROBLEMS}"));
            body.items(self.problems.iter().map(|problem| format!("- {}\n", sentence(problem))), "problem");
        }
        others.iter().for_each(|section| body.section(section, mode));
        if !self.files.is_empty() {
            body.paragraph("### Files");
            let mut files = Vec::from_iter(&self.files);
            files.sort_by_key(|file| file.texts.is_some());
            body.items(files.into_iter().map(file), "file");
        }
        body.text
    }
}

impl Body {
    fn paragraph(&mut self, text: &str) {
        self.text.extend(["\n", text, "\n"]);
    }

    fn section(&mut self, section: &Section, mode: Mode) {
        self.paragraph(&format!("### {}", section.title(mode)));
        if let Some(advice) = section.advice() {
            self.paragraph(advice);
        }
        self.items(section.changes.iter().map(|change| item(change)), "change");
    }

    /// Adds those that fit, each whole.
    fn items(&mut self, items: impl Iterator<Item = String>, noun: &str) {
        let (mut room, mut left_out) = (self.room.min(MAX_SECTION_BYTES), 0);
        self.text.push('\n');
        for item in items {
            if item.len() <= room {
                room -= item.len();
                self.room -= item.len();
                self.text += &item;
            } else {
                left_out += 1;
            }
        }
        if left_out > 0 {
            let count = counted(left_out, noun);
            self.paragraph(&format!("There is no room here for {count}. `unclick sync --json` has everything."));
        }
    }
}

fn item(change: &Change) -> String {
    let id = change.shown_id().map(|id| format!(" ({})", code(id))).unwrap_or_default();
    let folder = change.folder.as_deref().map(|folder| format!(" in {}", code(folder))).unwrap_or_default();
    let mut lines = vec![format!("- {}{id}{folder}{}\n", code(&change.address), change.event().1)];
    let settings = change.settings();
    if settings.is_empty() {
        lines.extend(change.setting.iter().map(|path| format!("  - {}\n", code(path))));
    }
    lines.extend(settings.iter().take(MAX_SETTINGS_PER_CHANGE).map(setting));
    let more = settings.len().saturating_sub(MAX_SETTINGS_PER_CHANGE);
    lines.extend((more > 0).then(|| format!("  - and {more} more\n")));
    let notes = change.origin(code).into_iter().chain(change.reason.as_deref().map(sentence));
    lines.extend(notes.filter(|note| !note.is_empty()).map(|note| format!("  - {note}\n")));
    lines.concat()
}

fn setting(setting: &Setting) -> String {
    let path = code(&setting.path);
    if setting.secret {
        return format!("  - {path}: a secret has changed, and its value is not shown\n");
    }
    let lines = setting.lines();
    let Some(long) = lines.get(1..).filter(|long| !long.is_empty()) else {
        let shown = |value: &Json| code(&value.to_string());
        let [old, new] = [&setting.old, &setting.new].map(|value| value.as_ref().map_or("not set".to_owned(), shown));
        return format!("  - {path}: {old} → {new}\n");
    };
    // Without its margin, each line starts with its sign.
    let shown = long.iter().take(MAX_LINES_PER_VALUE).map(|line| line.strip_prefix(Setting::MARGIN).unwrap_or(line));
    format!("  - {path}:\n{}", block("    ", shown.chain((long.len() > MAX_LINES_PER_VALUE).then_some("..."))))
}

fn file(file: &EditedFile) -> String {
    let path = code(&file.path);
    match file.diff() {
        None => format!("- {path} {NO_DIFF}.\n"),
        Some(diff) if diff.len() > MAX_SECTION_BYTES / 2 => format!("- {path} has a diff that is too long to show.\n"),
        // The first two lines only name the file again.
        Some(diff) => format!("- {path}\n{}", block("  ", diff.lines().skip(2))),
    }
}
