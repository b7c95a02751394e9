//! Expands version 2 of the catalogue language into the long form that the engine reads, which is version 1.
//!
//! The build script of the AWS crate includes this module too, so it uses nothing else of the crate.

mod keys;
mod tree;

pub use keys::Spelling;
pub use tree::{Map, Tree, items, visit, visit_maps};

/// The latest version of the language.
pub const VERSION: u32 = 2;

/// Parents may go round in a circle.
const MAX_ANCESTORS: usize = 20;

/// Fills in what a cloud's entries may leave out, given the type, the entry, the file's service and the ancestors.
pub type Derive = fn(&str, &mut Map, Option<&str>, &[Ancestor]) -> Result<(), String>;

/// Where parents are looked for, and how they are filled in.
pub struct Parents<'a> {
    pub files: &'a [&'a File],
    /// Finds one that is in none of the files, in the long form.
    pub built_in: &'a dyn Fn(&str) -> Option<Tree>,
    pub derive: Derive,
}

/// An entry in the long form.
pub struct Ancestor {
    pub ty: String,
    pub entry: Tree,
}

/// A file of entries.
pub struct File {
    /// Whether it is of version 1, and only read for the parents in it.
    is_long: bool,
    /// The service of the calls that name none.
    service: Option<String>,
    /// The `code.file` of the entries that name none.
    output: Option<String>,
    /// By type, as they are written.
    entries: Map,
}

impl File {
    /// Parses a file and takes its header off.
    pub fn parse(text: &str) -> Result<Self, String> {
        // `off` is a key, and `no` a word.
        let options = serde_saphyr::options! { strict_booleans: true };
        let mut entries: Map = serde_saphyr::from_str_with_options(text, options).map_err(|error| error.to_string())?;
        let is_long = !matches!(entries.shift_remove("version"), Some(Tree::Number(found)) if found != 1.into());
        let mut header = |key| match entries.shift_remove(key) {
            Some(Tree::Text(text)) => Ok(Some(text)),
            Some(_) => Err(format!("{key}: it is no text")),
            None => Ok(None),
        };
        Ok(Self { is_long, service: header("service")?, output: header("file")?, entries })
    }

    /// Its entries in the long form. An error starts with the type and the key.
    pub fn expand(&self, parents: &Parents) -> Result<Map, String> {
        let expanded = |(ty, written): (&String, &Tree)| {
            let entry = self.expand_entry(ty, written, &parents.of(written, MAX_ANCESTORS), parents.derive);
            Ok((ty.clone(), entry.map_err(|fault| format!("{ty}: {fault}"))?))
        };
        self.entries.iter().map(expanded).collect()
    }

    fn expand_entry(&self, ty: &str, written: &Tree, ancestors: &[Ancestor], derive: Derive) -> Result<Tree, String> {
        let mut entry = match written {
            Tree::Map(_) if self.is_long => return Ok(written.clone()),
            Tree::Map(entry) => entry.clone(),
            _ => return Err("it is neither an entry nor `version`, `service` or `file`".into()),
        };
        let service = self.service.as_deref();
        keys::respell_entry(&mut entry, service)?;
        derive(ty, &mut entry, service, ancestors)?;
        if let Some(file) = &self.output
            && let Tree::Map(code) = entry.entry("code".into()).or_insert(Tree::Map(Map::new()))
        {
            code.entry("file".into()).or_insert(file.as_str().into());
        }
        Ok(Tree::Map(entry))
    }
}

impl Parents<'_> {
    /// The nearest first, and as far as each has a single parent.
    fn of(&self, child: &Tree, most: usize) -> Vec<Ancestor> {
        let parent = ["parent", "part_of", "companion_of"].iter().find_map(|key| child.text_at(key));
        let Some(ty) = parent.filter(|_| most > 0) else { return Vec::new() };
        let file = self.files.iter().find(|file| file.entries.contains_key(ty));
        let Some(written) = file.map(|file| file.entries[ty].clone()).or_else(|| (self.built_in)(ty)) else {
            return Vec::new();
        };
        let mut ancestors = self.of(&written, most - 1);
        // A parent's fault is reported with the parent.
        let entry =
            file.and_then(|file| file.expand_entry(ty, &written, &ancestors, self.derive).ok()).unwrap_or(written);
        ancestors.insert(0, Ancestor { ty: ty.to_owned(), entry });
        ancestors
    }
}

/// The parent's import id, as a template over the child. A query with an operator cannot be moved so.
pub fn parents_id(ancestors: &[Ancestor]) -> Option<String> {
    let id = ancestors.first()?.entry.text_at("id")?;
    let mut queries = id.split('{').skip(1).filter_map(|rest| rest.split('}').next());
    let is_plain = queries.all(|query| query.chars().all(|c| c.is_alphanumeric() || "_.".contains(c)));
    is_plain.then(|| id.replace('{', "{_parent."))
}
