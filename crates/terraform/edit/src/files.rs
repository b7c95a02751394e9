//! The files of a project as they are on disk, under the edits that were made in memory.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use similar::TextDiff;
use unclick_disk::Mark;

use crate::Error;
use crate::syntax::{Block, Span, Syntax, json, native};

const MAX_BYTES: u64 = 32 << 20;

pub(crate) struct File {
    /// Absolute.
    pub path: PathBuf,
    pub text: String,
    pub mark: Mark,
    /// Whether it cannot be replaced without harm: it is a link, or its bytes are not all text.
    pub is_fixed: bool,
    pub is_new: bool,
    body: OnceCell<Result<Rc<Block>, (usize, String)>>,
}

/// Text that takes the place of a span of a file. A file that does not exist is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TextEdit {
    pub path: PathBuf,
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Default)]
pub(crate) struct Files {
    on_disk: Rc<RefCell<HashMap<PathBuf, Option<Rc<File>>>>>,
    listings: Rc<RefCell<HashMap<PathBuf, Vec<String>>>>,
    pub edited: BTreeMap<PathBuf, Rc<File>>,
}

impl File {
    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn is_json(&self) -> bool {
        self.path.extension().is_some_and(|ending| ending == "json")
    }

    /// Its code, or the values that it gives to variables.
    pub fn body(&self) -> Result<Rc<Block>, Error> {
        let parse = || match self.name().strip_suffix(".json").map(Path::new).map(Path::extension) {
            Some(Some(ending)) if ending == "tf" || ending == "tofu" => json::file(&self.text, Syntax::Json),
            Some(_) => json::file(&self.text, Syntax::PlainJson),
            None => native::file(&self.text),
        };
        let body = self.body.get_or_init(|| parse().map(Rc::new)).clone();
        body.map_err(|(line, cause)| Error::Syntax { path: self.path.clone(), line, cause })
    }

    pub fn line(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }

    /// Where a line of an earlier state of this file is now.
    pub fn line_of(&self, earlier: &Self, line: usize) -> usize {
        let diff = TextDiff::from_lines(earlier.text.as_str(), self.text.as_str());
        let Some(hunk) = diff.ops().iter().find(|hunk| hunk.old_range().contains(&(line - 1))) else { return line };
        (line - hunk.old_range().start + hunk.new_range().start).min(hunk.new_range().end.max(1))
    }

    pub fn has_crlf(&self) -> bool {
        self.text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'))
    }
}

impl Files {
    pub fn get(&self, path: &Path) -> Option<Rc<File>> {
        self.edited.get(path).cloned().or_else(|| self.original(path))
    }

    pub fn original(&self, path: &Path) -> Option<Rc<File>> {
        let read = || {
            let bytes = unclick_disk::read_bytes(path, MAX_BYTES).ok()?;
            let decoded = unclick_disk::decode(&bytes);
            let (text, mark, is_fixed) =
                (decoded.content.into_owned(), decoded.mark, decoded.is_malformed || path.is_symlink());
            Some(Rc::new(File { path: path.to_owned(), text, mark, is_fixed, is_new: false, body: OnceCell::new() }))
        };
        self.on_disk.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// The names of the files in a folder, in order.
    pub fn names_in(&self, folder: &Path) -> Vec<String> {
        let list = || {
            let entries =
                std::fs::read_dir(folder).into_iter().flatten().flatten().filter(|entry| entry.path().is_file());
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
        };
        let mut names = self.listings.borrow_mut().entry(folder.to_owned()).or_insert_with(list).clone();
        let made = self.edited.values().filter(|file| file.is_new && file.path.parent() == Some(folder));
        names.extend(made.map(|file| file.name().to_owned()));
        names.sort();
        names
    }

    /// The files with the edits made. None if two of them overlap.
    pub fn with(&self, edits: &[TextEdit]) -> Option<Self> {
        let (mut files, mut edits) = (self.clone(), Vec::from_iter(edits));
        edits.sort_by_key(|edit| (&edit.path, edit.span.start, edit.span.end));
        edits.dedup();
        for edits in edits.chunk_by(|one, next| one.path == next.path) {
            let (path, old) = (&edits[0].path, self.get(&edits[0].path));
            let has_crlf = old.as_ref().is_some_and(|old| old.has_crlf());
            let text = spliced(old.as_ref().map_or("", |old| &old.text), 0, edits, has_crlf)?;
            let (mark, is_new) = old.map_or((Mark::default(), true), |old| (old.mark, old.is_new));
            let file = File { path: path.clone(), text, mark, is_fixed: false, is_new, body: OnceCell::new() };
            files.edited.insert(path.clone(), file.into());
        }
        Some(files)
    }
}

/// A text that starts at `start` in its file, with edits that are in order. None if two of them overlap.
pub(crate) fn spliced(old: &str, start: usize, edits: &[&TextEdit], has_crlf: bool) -> Option<String> {
    let (mut text, mut done) = (String::with_capacity(old.len()), 0);
    for edit in edits {
        text.push_str(old.get(done..edit.span.start.checked_sub(start)?)?);
        text.push_str(&if has_crlf {
            edit.text.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            edit.text.clone()
        });
        done = edit.span.end - start;
    }
    Some(text + old.get(done..)?)
}
