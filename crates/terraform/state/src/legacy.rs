//! State formats 1 to 3, which differ in nothing that is read here.

use std::collections::BTreeMap;

use serde::Deserialize;
use unclick_model::{Address, Instance, InstanceKey, Managed};

use crate::{Error, flatmap, object};

#[derive(Deserialize)]
pub(crate) struct Document {
    modules: Vec<Module>,
}

#[derive(Deserialize)]
struct Module {
    path: Vec<String>,
    resources: Option<BTreeMap<String, Resource>>,
}

#[derive(Deserialize)]
struct Resource {
    provider: Option<String>,
    primary: Option<Object>,
    tainted: Option<Vec<Option<Object>>>,
    deposed: Option<Vec<Option<Object>>>,
}

#[derive(Deserialize)]
struct Object {
    id: Option<String>,
    attributes: Option<BTreeMap<String, Option<String>>>,
}

pub(crate) fn is_empty(document: &Document) -> bool {
    document.modules.iter().flat_map(|module| &module.resources).all(BTreeMap::is_empty)
}

pub(crate) fn managed(document: Document, source: &str) -> Result<Vec<Managed>, Error> {
    let mut found = Vec::new();
    for module in document.modules {
        let calls = calls(&module.path)?;
        for (key, resource) in module.resources.into_iter().flatten().filter(|(key, _)| !key.starts_with("data.")) {
            let address = address(&calls, &key)?;
            let provider = resource.provider.unwrap_or_default();
            let others = resource.tainted.into_iter().chain(resource.deposed).flatten().flatten();
            for stored in resource.primary.into_iter().chain(others) {
                found.push(object::managed(address.clone(), &provider, flatmap::expand(&stored.into_flat()), source));
            }
        }
    }
    Ok(found)
}

impl Object {
    fn into_flat(self) -> BTreeMap<String, String> {
        let attributes = self.attributes.into_iter().flatten().filter_map(|(key, value)| Some((key, value?)));
        let mut flat: BTreeMap<_, _> = attributes.collect();
        if let Some(id) = self.id.filter(|_| flat.get("id").is_none_or(String::is_empty)) {
            flat.insert("id".into(), id);
        }
        flat
    }
}

fn calls(path: &[String]) -> Result<Vec<Instance>, Error> {
    match path.split_first() {
        Some((root, labels)) if root == "root" => {
            labels.iter().map(|label| object::name(label).map(Instance::plain)).collect()
        }
        _ => Err(Error::Damaged(format!("{path:?} is not a module's path"))),
    }
}

/// `key` is `TYPE.LABEL` or `TYPE.LABEL.INDEX`.
fn address(calls: &[Instance], key: &str) -> Result<Address, Error> {
    let invalid = || Error::Damaged(format!("{key:?} is not the address of a resource"));
    let (ty, rest) = key.split_once('.').ok_or_else(invalid)?;
    let (label, index) = match rest.split_once('.') {
        Some((label, index)) => (label, Some(InstanceKey::Index(index.parse().map_err(|_| invalid())?))),
        None => (rest, None),
    };
    object::address(calls, ty, label, index)
}
