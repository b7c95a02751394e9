//! A project in a temporary folder, and the lines that edits change in it.

use std::rc::Rc;

use serde_json::Value as Json;
use similar::{ChangeTag, TextDiff};
use unclick_edit::{Editor, Facts, Setup, Verdict, Wish, relative_path};
use unclick_model::rules::Rules;
use unclick_model::{Expr, Step, Value};
use unclick_terraform::Printer;
use unclick_testkit::Folder;

pub struct Project {
    pub folder: Folder,
    pub setup: Setup,
    pub facts: Facts,
    ids: Vec<(String, String)>,
}

pub struct Edited {
    pub editor: Editor,
    pub verdicts: Vec<Verdict>,
    _folder: Folder,
    root: std::path::PathBuf,
}

/// The objects in a list of `rule` are blocks.
pub fn wish(target: &str, value: Json) -> Wish {
    let (address, path) = target.split_once(' ').unwrap();
    let mut value = Expr::from(&Value::from(value));
    if let (true, Expr::List(items)) = (path == "rule", &mut value) {
        value = Expr::Set(items.iter().map(|item| Expr::Block(item.members().unwrap().clone())).collect());
    }
    Wish { address: address.parse().unwrap(), path: Step::path(path), value }
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Folder::new(files);
        let setup = Setup::new(folder.path().canonicalize().unwrap(), Printer::new(&Rules::default()));
        Self { folder, setup, facts: Facts::default(), ids: Vec::new() }
    }

    pub fn of(code: &str) -> Self {
        Self::new(&[("main.tf", code)])
    }

    pub fn with_id(mut self, address: &str, id: &str) -> Self {
        self.facts.add_resource(address.parse().unwrap(), serde_json::json!({"id": id}).into());
        self.ids.push((address.to_owned(), id.to_owned()));
        self
    }

    pub fn open(self) -> Edited {
        let root = self.setup.root.clone();
        Edited {
            editor: Editor::new(Rc::new(self.setup), self.facts, None).unwrap(),
            verdicts: Vec::new(),
            _folder: self.folder,
            root,
        }
    }

    pub fn apply(self, wishes: &[(&str, Json)], deleted: &[&str]) -> Edited {
        let ids = self.ids.clone();
        let mut edited = self.open();
        for (address, id) in ids.iter().filter(|(address, _)| !deleted.contains(&address.as_str())) {
            edited.editor.add_identifier(id, &address.parse().unwrap(), "id");
        }
        edited.apply(wishes, deleted)
    }

    pub fn set(self, wishes: &[(&str, Json)]) -> String {
        self.apply(wishes, &[]).granted()
    }

    pub fn delete(self, deleted: &[&str]) -> String {
        self.apply(&[], deleted).granted()
    }
}

impl Edited {
    pub fn apply(mut self, wishes: &[(&str, Json)], deleted: &[&str]) -> Self {
        let wishes: Vec<Wish> = wishes.iter().map(|(target, value)| wish(target, value.clone())).collect();
        let deleted: Vec<_> = deleted.iter().map(|address| address.parse().unwrap()).collect();
        self.verdicts = self.editor.apply(&wishes, &deleted).concat();
        self
    }

    /// Each file's name, then the lines that go and come. Alignment is left to `fmt`, so spaces within a line count as one.
    pub fn diff(&self) -> String {
        let mut lines = Vec::new();
        for file in self.editor.edited() {
            lines.push(relative_path(&self.root, &file.path));
            for change in TextDiff::from_lines(file.old.as_deref().unwrap_or_default(), &file.new).iter_all_changes() {
                let (line, code) = (change.value().trim_end(), change.value().trim());
                let words = code.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
                lines.extend(
                    (change.tag() != ChangeTag::Equal)
                        .then(|| format!("{}{}{words}", change.tag(), &line[..line.len() - code.len()])),
                );
            }
        }
        lines.join("\n")
    }

    pub fn granted(&self) -> String {
        assert!(self.verdicts.iter().all(|verdict| verdict.refusal.is_none()), "{:?}", self.verdicts);
        self.diff()
    }

    /// The file, the line and the reason.
    pub fn refusal(&self) -> String {
        assert_eq!(self.diff(), "");
        let Verdict { refusal, place } = self.verdicts[0].clone();
        let (path, line) = place.unwrap();
        format!("{}:{line}: {}", relative_path(&self.root, &path), refusal.unwrap())
    }
}

/// Compares a diff with its lines.
#[track_caller]
pub fn expect(diff: &str, lines: &[&str]) {
    assert!(diff == lines.join("\n"), "the diff is:\n{diff}\n");
}
