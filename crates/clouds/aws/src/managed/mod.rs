//! Decides which live resources the objects of existing states stand for already.

mod decision;
mod index;
mod leave_out;
mod live_resource;
mod places;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};

use unclick_model::{Format, Held, Key, Managed, Snapshot};

use crate::Catalog;
use crate::catalog::Entry;
use crate::discover::Item;
use decision::ClaimMatcher;
use index::{ClaimStrength, Index, import_id};
pub(crate) use leave_out::Unmanaged;
use live_resource::LiveResource;
use places::{Places, own_arn};

/// An index of the live resources that existing Terraform states already manage.
pub(crate) struct Claims<'a> {
    catalog: &'a Catalog,
    objects: &'a [Managed],
    places: Places<'a>,
    index: Index<'a>,
    /// By type, the entries whose items Terraform code has within it.
    inner: HashMap<&'a str, Vec<&'a Entry>>,
}

impl<'a> Claims<'a> {
    /// Indexes the objects of states and import blocks by the resources that they manage.
    pub fn new(catalog: &'a Catalog, objects: &'a [Managed]) -> Self {
        let places = Places::new(catalog, objects);
        let inner = catalog.entries.values().map(|entry| (entry.ty.as_str(), catalog.inner(entry).collect())).collect();
        Self { catalog, objects, index: Index::new(catalog, objects, &places), places, inner }
    }

    /// The object that stands for a listed item one to one.
    pub fn holder_of(&self, item: &Item<'a>, account: &str) -> Option<usize> {
        let claim = ClaimMatcher { claims: self, account }.claim(&LiveResource::listed(item))?;
        (claim.strength == ClaimStrength::Whole).then_some(claim.object)
    }

    pub fn entry_of(&self, object: usize) -> Option<&'a Entry> {
        self.index.entries.get(self.objects[object].address.ty.as_str()).copied()
    }

    fn inner_entries(&self, outer: &Entry) -> &[&'a Entry] {
        self.inner.get(outer.ty.as_str()).map_or(&[], Vec::as_slice)
    }
}

impl unclick_scan::Claims for Claims<'_> {
    fn accounts(&self) -> BTreeSet<String> {
        self.places.accounts().map(str::to_owned).collect()
    }

    fn held(&self, snapshot: &Snapshot) -> anyhow::Result<Vec<Held>> {
        let (matcher, mut held) = (ClaimMatcher { claims: self, account: &snapshot.account }, Vec::new());
        for resource in &snapshot.resources {
            let Some(entry) = self.catalog.entries.get(&resource.key.ty) else { continue };
            let claim = matcher.claim(&LiveResource::stored(entry, resource, false)?);
            let object = claim.filter(|claim| claim.strength == ClaimStrength::Whole).map(|claim| claim.object);
            let object =
                object.filter(|object| self.entry_of(*object).is_some_and(|object_entry| object_entry.ty == entry.ty));
            held.extend(object.map(|object| Held {
                key: resource.key.clone(),
                parent: resource.parent.clone(),
                object,
            }));
        }
        Ok(held)
    }

    /// The key has no region if nothing shows one.
    fn key_of(&self, object: usize, account: &str) -> Option<Key> {
        let managed = self.objects.get(object).filter(|_| self.places.may_be_in(object, Some(account), None))?;
        let entry = self.entry_of(object);
        let (ty, is_global) = match entry {
            Some(entry) => (&entry.ty, self.catalog.is_global(entry)),
            None if self.index.forms.contains_key(managed.address.ty.as_str()) => return None,
            // Without an ARN, its id may well be another resource's.
            None => {
                (&managed.address.ty, own_arn(self.catalog, managed).map(|_| self.places.own_region(object).is_none())?)
            }
        };
        let region = self.places.region(object).filter(|_| !is_global).map(str::to_owned);
        Some(Key { ty: ty.clone(), region, id: import_id(entry, managed)? })
    }

    fn leave_out(&self, snapshot: &mut Snapshot, format: Format) -> anyhow::Result<()> {
        Ok(self.take_out(snapshot, format)?)
    }
}
