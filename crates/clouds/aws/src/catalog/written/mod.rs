//! Expands version 2 of the catalogue language into the long form that the engine reads, which is version 1.
//!
//! `build.rs` includes this module for the built-in entries, so it uses nothing else of the crate. Only
//! `cloudformation.rs` is particular to AWS.

pub mod cloudformation;
mod tree;

pub use tree::{Map, Tree};
use tree::{items, visit};

/// The latest version of the language.
pub const VERSION: u32 = 2;

/// Finds an entry by its type, in either version.
pub type Entries<'a> = &'a dyn Fn(&str) -> Option<Tree>;

/// The short forms of one section of an entry. Each field lists dotted paths, with spaces between them.
struct Section {
    /// What an error puts before its keys.
    prefix: &'static str,
    /// Settings that may stand in the section itself, where they count as a first case without `when`.
    settings: &'static str,
    /// Lists in which a single map needs no dash.
    lists: &'static str,
    /// What has a `call` and a `when`.
    fetches: &'static str,
    /// The keys of version 1, each with what has taken its place.
    retired: &'static [(&'static str, &'static str)],
}

const ENTRY: Section = Section {
    prefix: "",
    settings: "base64 cannot_write comment defaults download elsewhere keep masked moved note omit public recorded \
        resent_with secret sparse_json supply to_change unreadable verbatim",
    lists: "cases code.waits details managed.forms skip",
    fetches: "cases.download.url details list list.each",
    retired: &[
        ("part", "part_of"),
        ("companion", "companion_of"),
        ("settings", "cases"),
        ("assigned", "omit"),
        ("restated", "omit"),
        ("cases.assigned", "omit"),
        ("cases.restated", "omit"),
        ("list.each_of", "each"),
        ("skip.lookup.data", "type"),
        ("skip.lookup.arguments", "by"),
        ("managed.only", "separable"),
    ],
};

/// A file of version 2.
pub struct File {
    /// The service of the calls that name none.
    service: Option<String>,
    /// The `code.file` of the entries that name none.
    output: Option<String>,
    /// By type, as they are written.
    pub entries: Map,
}

impl File {
    /// Parses a file and takes its header off.
    pub fn parse(text: &str) -> Result<Self, String> {
        // `off` is a key, and `no` a word.
        let options = serde_saphyr::options! { strict_booleans: true };
        let mut entries: Map = serde_saphyr::from_str_with_options(text, options).map_err(|error| error.to_string())?;
        entries.shift_remove("version");
        let mut header = |key| match entries.shift_remove(key) {
            Some(Tree::Text(text)) => Ok(Some(text)),
            Some(_) => Err(format!("{key}: it is no text")),
            None => Ok(None),
        };
        Ok(Self { service: header("service")?, output: header("file")?, entries })
    }

    /// Its entries in the long form. An error starts with the type and the key.
    pub fn expand(&self, all: Entries) -> Result<Map, String> {
        let expanded = |(ty, written): (&String, &Tree)| {
            let Tree::Map(mut entry) = written.clone() else {
                return Err(format!("{ty}: it is neither an entry nor `version`, `service` or `file`"));
            };
            self.expand_entry(&mut entry, written, all)
                .and_then(|()| cloudformation::expand(self, &mut entry, written, all))
                .map_err(|fault| format!("{ty}: {fault}"))?;
            Ok((ty.clone(), Tree::Map(entry)))
        };
        self.entries.iter().map(expanded).collect()
    }

    fn expand_entry(&self, entry: &mut Map, written: &Tree, all: Entries) -> Result<(), String> {
        self.expand_section(entry, &ENTRY)?;
        visit(entry, "reads", &mut |reads| items(reads).iter_mut().for_each(|call| self.qualify(call)));
        for (key, flag) in [("part_of", "part"), ("companion_of", "companion")] {
            if let Some(parent) = entry.shift_remove(key) {
                entry.insert(flag.into(), Tree::Flag(true));
                if entry.insert("parent".into(), parent).is_some() {
                    return Err(format!("{key}: give only one of `parent`, `part_of` and `companion_of`"));
                }
            }
        }
        if let Some(Tree::Map(list)) = entry.get_mut("list")
            && let Some(each @ Tree::Map(_)) = list.get("each").cloned()
        {
            list.shift_remove("each");
            list.insert("each_of".into(), each);
        }
        if !entry.contains_key("id") {
            let id = parents_id(written, all).ok_or("id: it has none, and no single known parent with a plain one")?;
            entry.insert("id".into(), Tree::Text(id));
        }
        if let Some(file) = &self.output
            && let Tree::Map(code) = entry.entry("code".into()).or_insert(Tree::Map(Map::new()))
        {
            code.entry("file".into()).or_insert(Tree::Text(file.clone()));
        }
        Ok(())
    }

    fn expand_section(&self, map: &mut Map, section: &Section) -> Result<(), String> {
        for path in section.lists.split(' ') {
            visit(map, path, &mut |list| {
                if matches!(list, Tree::Map(_)) {
                    *list = Tree::List(vec![list.clone()]);
                }
            });
        }
        let first: Map = section.settings.split(' ').filter_map(|key| map.shift_remove_entry(key)).collect();
        if !first.is_empty()
            && let Tree::List(cases) = map.entry("cases".into()).or_insert(Tree::List(Vec::new()))
        {
            cases.insert(0, Tree::Map(first));
        }
        let conditions = section.fetches.split(' ').map(|fetch| (format!("{fetch}.if"), "when"));
        for (old, new) in section.retired.iter().map(|&(old, new)| (old.to_owned(), new)).chain(conditions) {
            let mut is_used = false;
            visit(map, &old, &mut |_| is_used = true);
            if is_used {
                return Err(format!("{}{old}: version {VERSION} has `{new}` in its place", section.prefix));
            }
        }
        for fetch in section.fetches.split(' ') {
            visit(map, &format!("{fetch}.call"), &mut |call| self.qualify(call));
        }
        Ok(())
    }

    fn qualify(&self, call: &mut Tree) {
        if let (Tree::Text(call), Some(service)) = (call, &self.service)
            && !call.contains(':')
        {
            *call = format!("{service}:{call}");
        }
    }
}

/// The text at `path` in the nearest ancestor that has one, and how many levels up that is.
fn inherited(entry: &Tree, path: &str, all: Entries) -> Option<(usize, String)> {
    /// Parents may go round in a circle.
    const MAX_DEPTH: usize = 20;
    let parent = |child: &Tree| all(["parent", "part_of", "companion_of"].iter().find_map(|key| child.text_at(key))?);
    let mut ancestors = (1..MAX_DEPTH).zip(std::iter::successors(parent(entry), parent));
    ancestors.find_map(|(depth, ancestor)| Some((depth, ancestor.text_at(path)?.to_owned())))
}

/// The parent's import id, as a template over the child. A query with an operator cannot be moved so.
fn parents_id(entry: &Tree, all: Entries) -> Option<String> {
    let (depth, id) = inherited(entry, "id", all)?;
    let mut queries = id.split('{').skip(1).filter_map(|rest| rest.split('}').next());
    let is_plain = queries.all(|query| query.chars().all(|c| c.is_alphanumeric() || "_.".contains(c)));
    is_plain.then(|| id.replace('{', &format!("{{{}", "_parent.".repeat(depth))))
}
