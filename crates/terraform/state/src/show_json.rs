//! What `show -json` prints for a state or for a plan.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::json;
use unclick_model::{InstanceKey, Managed};

use crate::Error;
use crate::object::{self, Mode, RawAttributes};

/// This format leaves out a provider's alias, so it cannot tell which objects share a configuration.
const UNKNOWN_PROVIDER: &str = "";

#[derive(Deserialize)]
pub(crate) struct Document {
    values: Option<Values>,
    prior_state: Option<PriorState>,
    resource_changes: Option<Vec<ResourceChange>>,
}

#[derive(Deserialize)]
struct PriorState {
    values: Option<Values>,
}

#[derive(Deserialize)]
struct Values {
    root_module: Module,
}

#[derive(Deserialize)]
struct Module {
    #[serde(default)]
    address: String,
    #[serde(default)]
    resources: Vec<Resource>,
    #[serde(default, rename = "child_modules")]
    children: Vec<Module>,
}

#[derive(Deserialize)]
struct Resource {
    mode: Mode,
    #[serde(rename = "type")]
    ty: String,
    name: String,
    index: Option<InstanceKey>,
    values: Option<RawAttributes>,
}

#[derive(Deserialize)]
struct ResourceChange {
    #[serde(default)]
    module_address: String,
    #[serde(rename = "type")]
    ty: String,
    name: String,
    index: Option<InstanceKey>,
    change: Change,
}

#[derive(Deserialize)]
struct Change {
    before: Option<RawAttributes>,
    importing: Option<Importing>,
}

#[derive(Deserialize)]
struct Importing {
    id: Option<String>,
}

pub(crate) fn managed(document: Document, source: &str) -> Result<Vec<Managed>, Error> {
    let mut found = Vec::new();
    if let Some(values) = document.values.or(document.prior_state.and_then(|state| state.values)) {
        collect(values.root_module, source, &mut found)?;
    }
    let known: HashSet<_> = found.iter().map(|object| object.address.clone()).collect();
    for planned in document.resource_changes.into_iter().flatten() {
        let Change { before, importing: Some(importing) } = planned.change else { continue };
        let calls = object::calls(&planned.module_address)?;
        let address = object::address(&calls, &planned.ty, &planned.name, planned.index)?;
        if !known.contains(&address) {
            let attributes = before.as_ref().map_or_else(|| json!({"id": importing.id}), object::attributes);
            found.push(object::managed(address, UNKNOWN_PROVIDER, attributes, source));
        }
    }
    Ok(found)
}

fn collect(module: Module, source: &str, found: &mut Vec<Managed>) -> Result<(), Error> {
    let calls = object::calls(&module.address)?;
    for resource in module.resources.into_iter().filter(|resource| resource.mode == Mode::Managed) {
        let address = object::address(&calls, &resource.ty, &resource.name, resource.index)?;
        let attributes = object::attributes(&resource.values.unwrap_or_default());
        found.push(object::managed(address, UNKNOWN_PROVIDER, attributes, source));
    }
    module.children.into_iter().try_for_each(|child| collect(child, source, found))
}
