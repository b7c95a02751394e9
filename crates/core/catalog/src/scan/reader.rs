//! Reads listed items through the provider, which has a process for each region.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};
use tokio::sync::OnceCell;
use unclick_distill::{Distiller, Launch, Session};
use unclick_gate::Gate;
use unclick_model::{Finding, Key, Kind, Schema, Value};
use unclick_plugin::{Error, Provider};
use unclick_scan::{Failure, NOT_FOUND, ProviderOptions, Reading};

use super::{Item, ProviderAccess};
use crate::{Catalog, NoSection, known_limit, unreadable, unsupported};

pub(super) struct Reader<'a, A> {
    catalog: &'a Catalog<NoSection>,
    account: &'a A,
    options: &'a ProviderOptions,
    pub gate: Arc<Gate>,
    /// By region. Each starts when it is first needed.
    sessions: RefCell<HashMap<String, Rc<OnceCell<Rc<Session>>>>>,
    distiller: Distiller,
}

impl<'a, A: ProviderAccess> Reader<'a, A> {
    pub async fn open(catalog: &'a Catalog<NoSection>, account: &'a A, options: &'a ProviderOptions) -> Result<Self> {
        let gate = account.open_gate().await;
        let gate = gate.context("cannot listen on the loopback address, where the provider must reach unclick")?.into();
        Ok(Self { catalog, account, options, gate, sessions: RefCell::default(), distiller: Distiller::default() })
    }

    /// What is in no region is read in the first.
    pub async fn session_in(&self, region: Option<&str>) -> Result<Rc<Session>> {
        let region = region.unwrap_or(self.account.home());
        let slot = self.sessions.borrow_mut().entry(region.to_owned()).or_default().clone();
        let start = async || {
            let ProviderOptions { binary, cache_dir, patience, .. } = self.options.clone();
            let (config, env) =
                (Value::from(self.account.provider_config(region)), self.account.provider_environment());
            let (gate, config) = (Arc::clone(&self.gate), Box::new(move |_: &_| config.clone()));
            Session::start(Launch { binary, cache_dir, gate, config, patience, env }).await.map(Rc::new)
        };
        Ok(slot.get_or_try_init(start).await?.clone())
    }

    pub async fn schema(&self, key: &Key) -> Result<Arc<Schema>> {
        let session = self.session_in(key.region.as_deref()).await?;
        Ok(session.run(&key.ty, async |provider| provider.schema(&key.ty)).await?)
    }

    pub async fn read(&self, item: &Item<'_>) -> Result<Reading, Failure> {
        let Key { ty, region, id } = &item.key;
        let session = self.session_in(region.as_deref()).await.map_err(Failure::Fatal)?;
        let import = async |provider: &Provider| Ok((provider.import(ty, id).await?, provider.schema(ty)?));
        let outcome = Box::pin(session.run(ty, import)).await;
        let unquoted = self.account.failure_about(self.catalog.service_of(item.entry), id);
        let (object, schema) = match outcome {
            // Without it, the code would silently lack the secret.
            Ok((Some(_), _)) if let Some(failure) = unquoted.clone().filter(|_| item.entry.holds_secrets()) => {
                return Err(failure.into());
            }
            Ok((Some(object), schema)) => (object, schema),
            Ok((None, _)) => return Err(unquoted.unwrap_or_else(|| Finding::new(Kind::Unreadable, NOT_FOUND)).into()),
            Err(error) => {
                let (version, usual) = (&self.options.binary.version, self.catalog.provider());
                let known = unsupported(&error, version, usual.usual()).or(known_limit(&error, item)?);
                let known = known.or_else(|| self.account.failed_call(&error.to_string())).or(unquoted);
                return Err(known.unwrap_or_else(|| self.finding(&error)).into());
            }
        };
        let advice = self.catalog.advice_on(item, &object, &self.options.binary.version).map_err(Failure::Finding)?;
        let distil = async |provider: &Provider| {
            self.distiller.distill(provider, ty, &schema.block, &object, &advice.hints).await
        };
        let distilled = Box::pin(session.run(ty, distil)).await.map_err(|error| self.finding(&error))?;
        self.catalog.store(item, &object, &schema, distilled, advice).map_err(|error| Failure::Fatal(error.into()))
    }

    fn finding(&self, error: &Error) -> Finding {
        let said = error.to_string();
        self.account.failed_call(&said).unwrap_or_else(|| unreadable(error, &said))
    }
}
