//! What one folder declares, and in which of its files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use unclick_project::code_files;

use crate::Error;
use crate::files::{File, Files};
use crate::syntax::{Attribute, Block};

/// A top-level block, followed by those that override it.
#[derive(Clone)]
pub(crate) struct Declared(pub Vec<(Rc<File>, Rc<Block>)>);

pub(crate) struct Module {
    pub folder: PathBuf,
    /// Whether `init` fetched it, so that an edit would be lost.
    pub is_fetched: bool,
    pub files: Vec<Rc<File>>,
    /// By kind, then by labels with a dot between them.
    blocks: BTreeMap<String, BTreeMap<String, Declared>>,
    /// The `locals` block that has each.
    pub locals: BTreeMap<String, Declared>,
}

impl Declared {
    pub fn file(&self) -> &Rc<File> {
        &self.0[0].0
    }

    pub fn block(&self) -> &Rc<Block> {
        &self.0[0].1
    }

    pub fn attribute(&self, name: &str) -> Option<(&Rc<File>, &Attribute)> {
        self.0.iter().rev().find_map(|(file, block)| Some((file, block.attribute(name)?)))
    }
}

impl Module {
    pub fn read(files: &Files, folder: &Path, is_fetched: bool) -> Result<Self, Error> {
        let (blocks, locals) = Default::default();
        let mut module = Self { folder: folder.to_owned(), is_fetched, files: Vec::new(), blocks, locals };
        for name in code_files(&files.names_in(folder)) {
            let Some(file) = files.get(&folder.join(name)) else { continue };
            for block in &file.body()?.blocks {
                let found = || (file.clone(), block.clone());
                if block.kind == "locals" {
                    module
                        .locals
                        .extend(block.attributes.iter().map(|local| (local.name.clone(), Declared(vec![found()]))));
                    continue;
                }
                let mut name = block.labels.join(".");
                if block.labels.is_empty() || block.kind == "provider" {
                    // These have no name of their own.
                    name = format!("{name}#{}", module.blocks.get(&block.kind).map_or(0, BTreeMap::len));
                }
                let of_kind = module.blocks.entry(block.kind.clone()).or_default();
                of_kind.entry(name).or_insert(Declared(Vec::new())).0.push(found());
            }
            module.files.push(file);
        }
        Ok(module)
    }

    pub fn get(&self, kind: &str, name: &str) -> Option<&Declared> {
        self.blocks.get(kind)?.get(name)
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = (&String, &Declared)> + use<'_> {
        self.blocks.get(kind).into_iter().flatten()
    }
}
