//! The resources of a program that joins a project, as the editor takes them.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use unclick_edit::NewResource;
use unclick_graph::Host;
use unclick_model::program::Program;
use unclick_model::{Address, Expr, Key, Resource, Secrets, Value};

/// In the order of the program's blocks.
pub fn of_program(program: &Program, mut relatives: HashMap<Key, Vec<Address>>) -> Vec<NewResource> {
    let imports: HashMap<&Address, _> = program.imports().map(|(_, import)| (&import.to, import)).collect();
    let blocks = program.roots.iter().flat_map(|root| &root.module.resources);
    let new = blocks.filter_map(|block| {
        let import = (*imports.get(&Address::plain(&block.ty, &block.label))?).clone();
        let relatives = relatives.remove(&import.key).unwrap_or_default();
        Some(NewResource { block: block.clone(), import, relatives, attributes: Value::Null })
    });
    new.collect()
}

/// Its state, with the secrets in it.
pub fn attributes(resource: &Resource, secrets: &Secrets) -> Result<Value> {
    Ok(resource.state.read()?.evaluate(&|part| match part {
        Expr::Secret(name) => secrets.get(&resource.key, name).map_or(Value::Unknown, Value::from),
        _ => Value::Null,
    }))
}

/// The blocks that new code must not declare.
pub fn taken(host: &Host) -> BTreeSet<Address> {
    let in_root = host.resources.iter().map(|(ty, label)| Address::plain(ty, label));
    in_root.chain(host.stated_blocks.iter().cloned()).collect()
}
