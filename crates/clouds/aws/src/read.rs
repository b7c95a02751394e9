//! Reads one listed item through the provider, and makes a snapshot's resource of it.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::LocalBoxFuture;
use unclick_catalog::{known_limit, unsupported};
use unclick_distill::{Distilled, Distiller, Hints, Session};
use unclick_model::{Expr, Finding, Key, Kind, Schema};
use unclick_plugin::Object;
use unclick_scan::{NOT_FOUND, Reading};

use crate::catalog::Origin;
use crate::default_tags::{ALL_TAGS, lacks_a_default};
use crate::discover::{Caller, Item};
use crate::downloads::Downloads;
use crate::failure::{Failure, denial};
use crate::provider::{Providers, Tagging};
use crate::provider_failure::{lacks_credentials, names_a_call, of_provider};
use crate::query::fill_texts;
use crate::{Catalog, Error};

/// The most items that are imported before the listing ends, since each state is held until then.
const MAX_AHEAD: usize = 1000;

pub(crate) struct Reader<'a> {
    catalog: &'a Catalog,
    pub providers: &'a Providers<'a>,
    downloads: &'a Downloads<'a>,
    usual: Distiller,
    /// For resources read without default tags, to which the answers learnt with them do not apply.
    plain: Distiller,
    ahead: RefCell<HashMap<Key, oneshot::Receiver<Result<Imported, Failure>>>>,
}

/// A resource as one configuration of the provider sees it.
struct Imported {
    session: Rc<Session>,
    tagging: Tagging,
    object: Object,
    schema: Arc<Schema>,
    identity_version: Option<i64>,
    import_identity: BTreeMap<String, String>,
}

impl<'a> Reader<'a> {
    pub fn new(catalog: &'a Catalog, providers: &'a Providers<'a>, downloads: &'a Downloads<'a>) -> Self {
        let (usual, plain, ahead) = Default::default();
        Self { catalog, providers, downloads, usual, plain, ahead }
    }

    /// A job that imports an item which is sure to be read. `read` waits for it, so it must be run or dropped.
    pub fn import_ahead<'j>(&'j self, item: Item<'j>) -> Option<LocalBoxFuture<'j, ()>> {
        let (mut ahead, (sender, outcome)) = (self.ahead.borrow_mut(), oneshot::channel());
        if ahead.len() == MAX_AHEAD {
            return None;
        }
        ahead.insert(item.key.clone(), outcome);
        Some(async move { drop(sender.send(self.import(&item, Tagging::Usual).await)) }.boxed_local())
    }

    async fn first_import(&self, item: &Item<'_>) -> Result<Imported, Failure> {
        let ahead = self.ahead.borrow_mut().remove(&item.key);
        if let Some(ahead) = ahead
            && let Ok(outcome) = ahead.await
        {
            return outcome;
        }
        self.import(item, Tagging::Usual).await
    }

    pub async fn read(&self, caller: &Caller<'_>, item: &Item<'_>) -> Result<Reading, Failure> {
        let (key, tags) = (&item.key, &self.providers.options.tags);
        let mut imported = self.first_import(item).await?;
        let gets_defaults = !tags.defaults.is_empty() && imported.schema.block.attributes.contains_key(ALL_TAGS);
        if gets_defaults && lacks_a_default(imported.object.state.get(ALL_TAGS), tags) {
            imported = self.import(item, Tagging::Exempt).await?;
        }
        let version = &self.providers.options.binary.version;
        let mut advice = self.catalog.advice_on(item, &imported.object, version).map_err(Failure::Finding)?;
        if self.providers.has_region_argument {
            // The writer adds the region where it is not the provider's own.
            advice.hints.omit.push(self.catalog.rules().region_argument.as_str().into());
        }
        for download in &advice.downloads {
            let name = self.downloads.save(caller, download, item).await?;
            advice.hints.supply.push((download.argument.clone(), Expr::File(name)));
        }
        let mut distilled = self.distil(key, &imported, &advice.hints).await?;
        if gets_defaults && imported.tagging == Tagging::Usual && distilled.unproven.is_some() {
            // Only the provider knows where else it puts the defaults.
            let plain = self.import(item, Tagging::Exempt).await?;
            let second = self.distil(key, &plain, &advice.hints).await?;
            if second.unproven.is_none() {
                (imported, distilled) = (plain, second);
            }
        }
        let Imported { object, schema, identity_version, import_identity, tagging, .. } = imported;
        let reading = self.catalog.store(item, &object, &schema, distilled, advice);
        let mut reading = reading.map_err(|error| Failure::Fatal(error.into()))?;
        reading.is_exempt = tagging == Tagging::Exempt;
        reading.resource.identity_version = identity_version;
        reading.resource.import_identity = import_identity;
        Ok(reading)
    }

    pub async fn schema(&self, key: &Key) -> Result<Arc<Schema>, Error> {
        let (session, _) = self.providers.session_for(key, Tagging::Usual).await?;
        Ok(session.run(&key.ty, async |provider| provider.schema(&key.ty)).await?)
    }

    async fn import(&self, item: &Item<'_>, tagging: Tagging) -> Result<Imported, Failure> {
        let (ty, account) = (&item.key.ty, self.providers.account);
        let (session, id) = self.providers.session_for(&item.key, tagging).await.map_err(Failure::Fatal)?;
        let identity = self.identity(item, account.home())?;
        let import = async |provider: &unclick_plugin::Provider| {
            let (mut found, version) = (provider.import(ty, &id).await, provider.identity_version(ty));
            // An id works with every version of Terraform, so it comes first.
            let needs_identity = !identity.is_empty() && version.is_some() && may_be_misread(&found);
            if needs_identity {
                found = provider.import_by_identity(ty, &serde_json::json!(identity).into()).await;
            }
            Ok((found?, provider.schema(ty)?, version, needs_identity))
        };
        match self
            .providers
            .in_turn(self.catalog.service_of(item.entry), &item.key, Box::pin(session.run(ty, import)))
            .await
        {
            Ok((Some(object), schema, identity_version, needs_identity)) => {
                let import_identity = if needs_identity { identity } else { BTreeMap::new() };
                Ok(Imported { session, tagging, object, schema, identity_version, import_identity })
            }
            Ok((None, ..)) => Err(self.not_found(item).into()),
            Err(error) => {
                if lacks_credentials(&error) {
                    account.regions_down().await.map_err(Failure::Fatal)?;
                }
                let (version, tested) = (&self.providers.options.binary.version, &self.catalog.provider().tested);
                let known = unsupported(&error, version, tested).or(known_limit(&error, item)?);
                Err(known.unwrap_or_else(|| of_provider(&error)).into())
            }
        }
    }

    /// The provider takes some denials for a missing resource, so one that was about the item is named.
    fn not_found(&self, Item { entry, key, .. }: &Item<'_>) -> Finding {
        if let Some((action, message)) = self.providers.denials.about(self.catalog.service_of(entry), &key.id) {
            let reason = format!("{NOT_FOUND}, and {}", denial(&action, &message).reason);
            return Finding { action: Some(action), ..Finding::new(Kind::Denied, reason) };
        }
        // For a type without an entry, the id was a guess.
        Finding::new(
            if entry.origin == Origin::ListResource { Kind::Inexpressible } else { Kind::Unreadable },
            NOT_FOUND,
        )
    }

    /// Empty unless the entry has one.
    fn identity(&self, item: &Item<'_>, home: &str) -> Result<BTreeMap<String, String>, String> {
        let mut parts = fill_texts(&item.entry.identity, &item.subject)?;
        parts.retain(|_, part| !part.is_empty());
        let elsewhere = item.key.region.clone().filter(|region| region != home && !parts.is_empty());
        parts.extend(elsewhere.map(|region| (self.catalog.rules().region_argument.clone(), region)));
        Ok(parts)
    }

    async fn distil(&self, key: &Key, imported: &Imported, hints: &Hints) -> Result<Distilled, Finding> {
        let Imported { session, tagging, object, schema, .. } = imported;
        let distiller = if *tagging == Tagging::Usual { &self.usual } else { &self.plain };
        let distil = async |provider: &_| distiller.distill(provider, &key.ty, &schema.block, object, hints).await;
        session.run(&key.ty, distil).await.map_err(|error| of_provider(&error))
    }
}

/// Whether the provider refused the id by itself, or may have looked for the wrong thing.
fn may_be_misread(found: &Result<Option<Object>, unclick_plugin::Error>) -> bool {
    match found {
        Ok(object) => object.is_none(),
        Err(error) => matches!(error, unclick_plugin::Error::Diagnostics(_)) && !names_a_call(error),
    }
}
