//! The steps between the provider's import of an item and the snapshot's resource.

use semver::Version;
use unclick_distill::{ConcealedResource, Distilled};
use unclick_model::{Expr, Finding, FormatError, Kind, Resource, Schema, Stored, Value};
use unclick_plugin::Object;
use unclick_scan::Reading;

use crate::query::{from_json, to_json, with};
use crate::{Catalog, Item, ItemHints, Section};

impl<S: Section> Catalog<S> {
    /// What the item's entry says of it as it was imported, or the finding that it cannot be written.
    pub fn advice_on<'a>(
        &self,
        item: &Item<'a, S>,
        imported: &Object,
        provider: &Version,
    ) -> Result<ItemHints<'a>, Box<Finding>> {
        let (state, major) = (from_json(imported.state.to_json()), from_json(provider.major.into()));
        let subject = with(&item.subject, [("_state", state), ("_provider", major)]);
        let advice = self.hints_for(item.entry, &subject).map_err(|fault| Finding::new(Kind::Unreadable, fault))?;
        match advice.cannot_write {
            Some(reason) => Err(Finding::new(Kind::Inexpressible, reason).into()),
            None => Ok(advice),
        }
    }

    /// Takes the secrets out of everything that will be stored or shown.
    pub fn store(
        &self,
        item: &Item<S>,
        object: &Object,
        schema: &Schema,
        distilled: Distilled,
        ItemHints { hints, notes, .. }: ItemHints,
    ) -> Result<Reading, FormatError> {
        let ConcealedResource { resource, mut findings, mut concealer } =
            distilled.store(&item.key, object, schema, &hints)?;
        findings.extend(notes.into_iter().map(|note| note.about(&item.key)));
        let members =
            item.own_members().map(|(name, member)| (name.clone(), Expr::from(&Value::from(to_json(member)))));
        let mut reply = Expr::Map(members.collect());
        concealer.conceal_reply(&mut reply);
        let resource = Resource { parent: item.parent.clone(), reply: Some(Stored::new(&reply)?), ..resource };
        let locator = self.rules().dialect.locator_attribute().and_then(|name| object.state.get(name).as_str());
        Ok(Reading { locator: locator.map(str::to_owned), ..Reading::new(resource, concealer.into_values(), findings) })
    }
}
