//! The outcome for scripts.

use serde::Serialize;

use crate::{Change, Mode, Outcome};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    summary: String,
    check: bool,
    complete: bool,
    changes: Vec<Change>,
    files: Vec<File<'a>>,
    problems: &'a [String],
    /// So that a job can stage the files and write the pull request from one run.
    markdown: String,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    diff: Option<String>,
}

impl Outcome {
    /// The outcome as a JSON document, in which nothing is shortened but the Markdown.
    pub fn json(&self, mode: Mode) -> serde_json::Result<String> {
        let concealed = |change: &Change| {
            if change.is_secret { Change { code: None, cloud: None, ..change.clone() } } else { change.clone() }
        };
        let document = Document {
            version: VERSION,
            summary: self.summary(mode),
            check: mode == Mode::Check,
            complete: self.is_complete(),
            changes: self.changes.iter().map(concealed).collect(),
            files: self.files.iter().map(|file| File { path: &file.path, diff: file.diff() }).collect(),
            problems: &self.problems,
            markdown: self.markdown(mode),
        };
        Ok(serde_json::to_string_pretty(&document)? + "\n")
    }
}
