//! The members of state format 4 that are read.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use unclick_model::{Address, Instance, InstanceKey, Managed};

use crate::object::{self, Mode, RawAttributes};
use crate::{Error, flatmap};

#[derive(Deserialize)]
pub(crate) struct Document {
    pub terraform_version: Option<String>,
    pub serial: Option<u64>,
    pub lineage: Option<String>,
    resources: Option<Vec<Resource>>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Resource {
    #[serde(default)]
    module: String,
    pub mode: Mode,
    #[serde(rename = "type")]
    pub ty: String,
    name: String,
    /// OpenTofu gives it for each object instead, if the provider has `for_each`.
    provider: Option<String>,
    instances: Option<Vec<Object>>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Object {
    pub index_key: Option<InstanceKey>,
    #[serde(default)]
    deposed: String,
    provider: Option<String>,
    #[serde(default)]
    pub schema_version: u64,
    attributes: Option<RawAttributes>,
    /// What an upgraded state holds until a provider has refreshed the object.
    attributes_flat: Option<BTreeMap<String, String>>,
}

/// An element of `resources` whose address is valid.
#[derive(Debug)]
pub(crate) struct Entry {
    /// With the keys of the module calls, and none of its own.
    pub address: Address,
    pub resource: Resource,
}

impl Entry {
    /// The objects of its instances.
    pub fn objects(&self) -> &[Object] {
        self.resource.instances.as_deref().unwrap_or_default()
    }

    /// The address of one of its objects.
    pub fn address_of(&self, object: &Object) -> Address {
        let instance = Instance { label: self.address.instance.label.clone(), key: object.index_key.clone() };
        Address { instance, ..self.address.clone() }
    }

    /// The object's provider configuration, or else the resource's.
    pub fn provider_of<'a>(&'a self, object: &'a Object) -> &'a str {
        object.provider.as_deref().or(self.resource.provider.as_deref()).unwrap_or_default()
    }

    /// The resource's provider configuration, or else its first object's.
    pub fn provider(&self) -> &str {
        let first = || self.objects().first()?.provider.as_deref();
        self.resource.provider.as_deref().or_else(first).unwrap_or_default()
    }
}

/// One entry for each element of `resources`, in order.
pub(crate) fn check(document: Document) -> Result<Vec<Entry>, Error> {
    let entry = |resource: Resource| {
        let address = object::address(&object::calls(&resource.module)?, &resource.ty, &resource.name, None)?;
        Ok(Entry { address, resource })
    };
    let entries: Vec<_> = document.resources.into_iter().flatten().map(entry).collect::<Result<_, Error>>()?;
    let mut seen = HashSet::new();
    for entry in &entries {
        for object in entry.objects() {
            if !seen.insert((entry.resource.mode, &entry.address, &object.index_key, &object.deposed)) {
                return Err(Error::Damaged(format!("it holds {} twice", entry.address_of(object))));
            }
        }
    }
    Ok(entries)
}

pub(crate) fn managed(entries: &[Entry], source: &str) -> Vec<Managed> {
    let mut found = Vec::new();
    for entry in entries.iter().filter(|entry| entry.resource.mode == Mode::Managed) {
        for stored in entry.objects() {
            let attributes = match (&stored.attributes, &stored.attributes_flat) {
                (Some(raw), _) => object::attributes(raw),
                (None, flat) => flatmap::expand(flat.as_ref().unwrap_or(&BTreeMap::new())),
            };
            found.push(object::managed(entry.address_of(stored), entry.provider_of(stored), attributes, source));
        }
    }
    found
}
