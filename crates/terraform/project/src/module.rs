//! The blocks in one folder, with its override files applied.

use std::collections::BTreeMap;
use std::path::Path;

use hcl::edit::expr::Expression;

use crate::block::Block;
use crate::moves::Move;
use crate::{Error, files, json};

/// By their two labels, or for a provider by its name and its alias, which may be empty.
type Pairs = BTreeMap<(String, String), Block>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Module {
    pub has_code: bool,
    pub has_tofu_files: bool,
    pub resources: Pairs,
    pub data: Pairs,
    /// The data sources inside `check` blocks, which take a name but cannot be referred to.
    pub scoped_data: Pairs,
    pub providers: Pairs,
    pub variables: BTreeMap<String, Block>,
    pub outputs: BTreeMap<String, Block>,
    pub calls: BTreeMap<String, Block>,
    pub locals: BTreeMap<String, Expression>,
    pub required_providers: BTreeMap<String, Expression>,
    pub backend: Option<Block>,
    pub encrypts_state: bool,
    /// Its `moved`, `removed` and `import` blocks.
    pub history: Vec<Block>,
    pub moves: Vec<Move>,
}

struct CodeFile<'a> {
    name: &'a str,
    stem: &'a str,
    is_tofu: bool,
    is_json: bool,
}

impl<'a> CodeFile<'a> {
    fn named(name: &'a str) -> Option<Self> {
        let native = name.strip_suffix(".json");
        let (stem, ending) = native.unwrap_or(name).rsplit_once('.')?;
        let file = Self { name, stem, is_tofu: ending == "tofu", is_json: native.is_some() };
        (!name.starts_with('.') && (file.is_tofu || ending == "tf")).then_some(file)
    }

    fn is_override(&self) -> bool {
        self.stem == "override" || self.stem.ends_with("_override")
    }
}

/// The resources and module calls in the code files that are `wanted`: each one's file, and its address. A file that
/// Terraform could not read either declares none.
pub fn managing_blocks(folder: &Path, wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let (names, mut found) = (files::names_in(folder).unwrap_or_default(), Vec::new());
    for file in
        names.iter().filter_map(|name| CodeFile::named(name)).filter(|file| !file.is_override() && wanted(file.name))
    {
        let read = if file.is_json { json::read } else { Block::read };
        for block in read(&folder.join(file.name)).unwrap_or_default().blocks {
            let address = match block.kind.as_str() {
                "resource" => block.labels.join("."),
                "module" => format!("module.{}", block.labels.concat()),
                _ => continue,
            };
            found.push((file.name.to_owned(), address));
        }
    }
    found
}

/// Overrides come last, and a `.tofu` file, which sorts after its `.tf` twin, takes that one's place.
fn chosen_files(names: &[String]) -> Vec<CodeFile<'_>> {
    let found = names.iter().filter_map(|name| CodeFile::named(name));
    let chosen: BTreeMap<_, _> = found.map(|file| ((file.is_override(), file.stem, file.is_json), file)).collect();
    let mut chosen: Vec<CodeFile> = chosen.into_values().collect();
    chosen.sort_by_key(|file| (file.is_override(), file.name));
    chosen
}

/// Of the sorted names of a folder's files, those that Terraform reads as code, in its order.
pub fn code_files(names: &[String]) -> Vec<&str> {
    chosen_files(names).into_iter().map(|file| file.name).collect()
}

impl Module {
    /// Reads the code files in a folder, with the override files last.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let names = files::names_in(folder)?;
        let names: Vec<String> = names.into_iter().filter(|name| folder.join(name).is_file()).collect();
        let chosen = chosen_files(&names);
        let mut module = Self { has_code: !chosen.is_empty(), ..Self::default() };
        for file in chosen {
            module.has_tofu_files |= file.is_tofu;
            let read = if file.is_json { json::read } else { Block::read };
            read(&folder.join(file.name))?
                .blocks
                .into_iter()
                .try_for_each(|block| module.add(block, file.is_override()))?;
        }
        module.moves = Move::all(&module.history);
        Ok(module)
    }

    fn add(&mut self, block: Block, is_override: bool) -> Result<(), Error> {
        match (block.kind.as_str(), block.labels.as_slice()) {
            ("resource", [ty, label]) => put(&mut self.resources, (ty.clone(), label.clone()), block, is_override)?,
            ("data", [ty, label]) => put(&mut self.data, (ty.clone(), label.clone()), block, is_override)?,
            ("variable", [name]) => put(&mut self.variables, name.clone(), block, is_override)?,
            ("output", [name]) => put(&mut self.outputs, name.clone(), block, is_override)?,
            ("module", [name]) => put(&mut self.calls, name.clone(), block, is_override)?,
            ("provider", [name]) => {
                let key = (name.clone(), block.text("alias").unwrap_or_default().to_owned());
                put(&mut self.providers, key, block, is_override)?;
            }
            ("resource" | "data" | "variable" | "output" | "module" | "provider", _) => {
                let cause = format!("this {} block has the wrong number of labels", block.kind);
                return Err(Error::Syntax { place: block.place, cause });
            }
            ("locals", _) => self.locals.extend(block.arguments),
            ("moved" | "removed" | "import", _) => self.history.push(block),
            ("terraform" | "check", _) => block.blocks.into_iter().for_each(|inner| self.add_inner(inner)),
            _ => {}
        }
        Ok(())
    }

    fn add_inner(&mut self, block: Block) {
        match (block.kind.as_str(), block.labels.as_slice()) {
            ("required_providers", _) => self.required_providers.extend(block.arguments),
            ("backend" | "cloud" | "state_store", _) => self.backend = Some(block),
            ("encryption", _) => self.encrypts_state = true,
            ("data", [ty, label]) => self.scoped_data.extend([((ty.clone(), label.clone()), block)]),
            _ => {}
        }
    }
}

fn put<Key: Ord>(blocks: &mut BTreeMap<Key, Block>, key: Key, block: Block, is_override: bool) -> Result<(), Error> {
    match blocks.get_mut(&key) {
        Some(first) if is_override => first.overlay(block),
        Some(first) => {
            let cause = format!("{} {} is also declared at {}", block.kind, block.labels.join("."), first.place);
            return Err(Error::Syntax { place: block.place, cause });
        }
        None => blocks.extend([(key, block)]),
    }
    Ok(())
}
