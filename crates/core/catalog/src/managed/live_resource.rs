//! A live resource and the names that it goes by, from a listing, a snapshot or a finding.

use jmespath::Rcvar;
use serde_json::json;
use unclick_model::{Expr, FormatError, Key, Resource, Value};

use super::index::name;
use crate::query::{Template, from_json, text, with};
use crate::{Catalog, Entry, Item, Section};

pub(super) struct LiveResource<'a, S> {
    /// Its subject is the service's reply, or the CloudFormation properties, as far as they are at hand.
    pub item: Item<'a, S>,
    /// Its `id` and its locator, as far as they are known.
    stated: Vec<String>,
}

impl<'a, S> LiveResource<'a, S> {
    pub fn listed(item: &Item<'a, S>) -> Self {
        Self { item: item.clone(), stated: item.entry.arn.iter().filter_map(|arn| name(arn, &item.subject)).collect() }
    }

    pub fn named(entry: &'a Entry<S>, key: Key, parent: Option<Key>) -> Self {
        Self { item: Item { entry, key, parent, subject: from_json(json!({})) }, stated: Vec::new() }
    }

    pub fn stored(
        catalog: &Catalog<S>,
        entry: &'a Entry<S>,
        resource: &Resource,
        needs_reply: bool,
    ) -> Result<Self, FormatError>
    where
        S: Section,
    {
        let mut live_resource = Self::named(entry, resource.key.clone(), resource.parent.clone());
        let state = resource.state.read()?;
        let names = ["id"].into_iter().chain(catalog.rules().dialect.locator_attribute());
        live_resource.stated.extend(names.filter_map(|name| state.at(name)?.as_text()).map(str::to_owned));
        if needs_reply || !entry.managed.known_as.is_empty() {
            let reply = match &resource.reply {
                Some(reply) => reply.read()?,
                None => Expr::Map(resource.config.read()?),
            };
            live_resource.item.subject = from_json(reply.evaluate(&|_| Value::Null).to_json());
        }
        Ok(live_resource)
    }

    /// Whether one that Terraform code would have within its parent can be imported by itself.
    pub fn is_importable(&self) -> bool {
        let Item { entry, parent, .. } = &self.item;
        entry.managed.apart.is_some() && parent.as_ref().is_some_and(|parent| entry.parent.contains(&parent.ty))
    }

    fn fill(&self, templates: &[Template]) -> Vec<String> {
        if templates.is_empty() {
            return Vec::new();
        }
        let subject = with(&self.item.subject, [("_id", text(&self.item.key.id))]);
        templates.iter().filter_map(|template| name(template, &subject)).collect()
    }

    pub fn other_names(&self) -> Vec<String> {
        self.fill(&self.item.entry.managed.known_as)
    }

    pub fn names(&self) -> Vec<String> {
        self.other_names().into_iter().chain([self.item.key.id.clone()]).chain(self.stated.clone()).collect()
    }

    pub fn sets(&self) -> Vec<String> {
        let parent = self.item.parent.iter().map(|parent| parent.id.clone());
        self.fill(&self.item.entry.managed.within).into_iter().chain(parent).collect()
    }

    /// Its items of a type that Terraform code has within it, each by its import id if it has one.
    pub fn inner(&self, entry: &'a Entry<S>) -> Vec<Self> {
        let outer = &self.item.subject;
        let around = || {
            let place = ["_account", "_partition", "_region", "_marks"].map(|name| (name, outer.get_field(name)));
            place.into_iter().chain([("_parent", outer.clone())])
        };
        let listing = with(&from_json(json!({})), around());
        let found = entry.list.items.iter().flat_map(|items| items.find_all(&listing).unwrap_or_default());
        let is_own =
            |subject: &Rcvar| entry.only.iter().chain(&entry.managed.only).all(|only| only.holds(subject) == Ok(true));
        let sight = |subject: Rcvar| {
            let id = name(entry.managed.apart.as_ref().unwrap_or(&entry.id), &subject)?;
            let key = Key { ty: entry.ty.clone(), region: self.item.key.region.clone(), id };
            Some(Self { item: Item { entry, key, parent: Some(self.item.key.clone()), subject }, stated: Vec::new() })
        };
        found.map(|item| with(&item, around())).filter(is_own).filter_map(sight).collect()
    }
}
