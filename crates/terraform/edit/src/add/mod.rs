//! Adds new resources to a project: each as an entry in its siblings' `for_each`, or as a block beside its relatives.

mod entries;
mod idioms;
mod linking;
mod overrides;
mod revisions;
mod writing;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use unclick_model::program::{DataBlock, Import, Module, ResourceBlock};
use unclick_model::rules::Rules;
use unclick_model::{Address, Value};

use crate::draft::Draft;
use crate::{Editor, Purpose};
use linking::Linker;

/// A resource as flat code has it. It refers to a managed one by a `Root::Iterator` with that one's whole address.
#[derive(Clone, Debug)]
pub struct NewResource {
    pub block: ResourceBlock,
    pub import: Import,
    /// The managed resources beside which it belongs, the closest first.
    pub relatives: Vec<Address>,
    /// As they are in the cloud.
    pub attributes: Value,
}

/// New resources, and what they use.
pub struct NewCode<'a> {
    pub resources: Vec<&'a NewResource>,
    /// Its variables, data sources and locals. Only those that are used are written.
    pub support: &'a Module,
    /// By alias, the code of each provider configuration that the project lacks.
    pub providers: &'a BTreeMap<String, String>,
    /// The blocks that a state or a `moved`, `removed` or `import` block names.
    pub taken: &'a BTreeSet<Address>,
    pub rules: &'a Rules,
}

/// Where the new blocks go, for a caller that writes them itself.
pub struct Placement {
    /// For each resource, its address and its block. The block's file is a new one, by its path from the root module.
    pub blocks: Vec<(Address, ResourceBlock)>,
    /// The data sources and the names of the variables that the root module needs for them.
    pub data: Vec<DataBlock>,
    pub variables: Vec<String>,
}

impl Editor {
    /// Writes the resources with their imports, and returns the address of each. None if the code cannot be changed.
    pub fn add(&mut self, code: &NewCode) -> Option<Vec<Address>> {
        let mut edited = self.clone();
        let entries: Vec<Option<Address>> = code.resources.iter().map(|new| edited.add_entry(new, code)).collect();
        let purpose = purpose(code);
        let mut draft = Draft::new(&edited, &purpose);
        let condition = writing::condition(&mut draft)?;
        let linked = Linker::new(&mut draft, code, entries, condition.is_some()).link()?;
        writing::write(&mut draft, code, &linked, condition.as_deref())?;
        let files = edited.files.with(&draft.edits)?;
        for (address, new) in linked.addresses.iter().zip(&code.resources) {
            Rc::make_mut(&mut edited.facts).add_resource(address.clone(), new.attributes.clone());
        }
        *self = edited.with_files(files).ok()?;
        Some(linked.addresses)
    }

    /// Like `add`, but it writes only the outputs and data sources through which the blocks reach what they use.
    pub fn place_new(&mut self, code: &NewCode) -> Option<Placement> {
        let purpose = purpose(code);
        let mut draft = Draft::new(self, &purpose);
        let linked = Linker::new(&mut draft, code, vec![None; code.resources.len()], false).link()?;
        let mut blocks: Vec<_> = linked.addresses.into_iter().zip(linked.blocks.into_iter().flatten()).collect();
        writing::choose_new_files(&draft, &mut blocks);
        self.files = self.files.with(&draft.edits)?;
        Some(Placement { blocks, data: linked.data, variables: linked.variables.into_iter().collect() })
    }
}

fn purpose(code: &NewCode) -> Purpose {
    code.resources.first().map(|first| Purpose::of(&first.import.to, &[])).unwrap_or_default()
}
