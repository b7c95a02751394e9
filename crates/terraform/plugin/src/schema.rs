//! All of a provider's schemas, each decoded when it is first asked for.

mod cache;
pub(crate) mod decode;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use unclick_model::{Block, Schema};

use self::cache::{CacheFile, Responses};
use crate::client::Client;
use crate::error::Error;
use crate::handshake::Protocol;
use crate::{diagnostics, wire};

pub struct Schemas {
    protocol: Protocol,
    provider: Lazy,
    resources: BTreeMap<String, Lazy>,
    data_sources: BTreeMap<String, Lazy>,
    lists: BTreeMap<String, Lazy>,
    identities: BTreeMap<String, wire::IdentitySchema>,
}

struct Lazy {
    encoded: Bytes,
    decoded: OnceLock<Result<Arc<Schema>, String>>,
}

impl Schemas {
    /// From the cache if it has this build of the provider, else from the provider.
    pub async fn load(client: &Client, binary: &Path, cache_dir: &Path) -> Result<Self, Error> {
        let file = CacheFile::of(binary, client.protocol, cache_dir);
        if let Some(responses) = file.as_ref().and_then(CacheFile::read) {
            return Ok(Self::new(client.protocol, responses));
        }
        let responses = ask(client).await?;
        // Other providers set themselves up in that call, so they must get it at every start.
        let may_skip_call = responses.schemas.capabilities.as_ref().is_some_and(|can| can.get_provider_schema_optional);
        if let Some(file) = file.filter(|_| may_skip_call) {
            // Without a cache the next start is only slower.
            let _ = file.write(&responses);
        }
        Ok(Self::new(client.protocol, responses))
    }

    fn new(protocol: Protocol, Responses { schemas, identities }: Responses) -> Self {
        let lazy = |encoded| Lazy { encoded, decoded: OnceLock::new() };
        let all_lazy = |all: BTreeMap<_, _>| all.into_iter().map(|(name, encoded)| (name, lazy(encoded))).collect();
        Self {
            protocol,
            provider: lazy(schemas.provider),
            resources: all_lazy(schemas.resources),
            data_sources: all_lazy(schemas.data_sources),
            lists: all_lazy(schemas.lists),
            identities: identities.identities,
        }
    }

    pub fn provider(&self) -> Result<Arc<Schema>, Error> {
        self.decoded("its configuration", &self.provider)
    }

    pub fn resource(&self, name: &str) -> Result<Arc<Schema>, Error> {
        self.decoded(name, self.resources.get(name).ok_or_else(|| unknown("resource type", name))?)
    }

    pub fn data_source(&self, name: &str) -> Result<Arc<Schema>, Error> {
        self.decoded(name, self.data_sources.get(name).ok_or_else(|| unknown("data source", name))?)
    }

    pub fn list(&self, name: &str) -> Result<Arc<Schema>, Error> {
        self.decoded(name, self.lists.get(name).ok_or_else(|| unknown("list resource", name))?)
    }

    pub fn listable(&self) -> impl Iterator<Item = &str> {
        self.lists.keys().map(String::as_str)
    }

    pub fn identity_version(&self, resource_type: &str) -> Option<i64> {
        self.identities.get(resource_type).map(|identity| identity.version)
    }

    /// `None` if the type has no identity.
    pub fn identity(&self, resource_type: &str) -> Result<Option<Block>, Error> {
        let block = self.identities.get(resource_type).map(decode::identity).transpose();
        block.map_err(|reason| Error::Schema { name: format!("the identity of {resource_type}"), reason })
    }

    fn decoded(&self, name: &str, lazy: &Lazy) -> Result<Arc<Schema>, Error> {
        let decoded = lazy.decoded.get_or_init(|| decode::schema(lazy.encoded.clone(), self.protocol).map(Arc::new));
        decoded.clone().map_err(|reason| Error::Schema { name: name.to_owned(), reason })
    }
}

async fn ask(client: &Client) -> Result<Responses, Error> {
    let mut schemas = client.call(wire::SchemasRequest {}).await?;
    diagnostics::check(std::mem::take(&mut schemas.diagnostics), &Block::default())?;
    let mut identities = client.call_if_served(wire::IdentitySchemasRequest {}).await?.unwrap_or_default();
    diagnostics::check(std::mem::take(&mut identities.diagnostics), &Block::default())?;
    Ok(Responses { schemas, identities })
}

fn unknown(kind: &'static str, name: &str) -> Error {
    Error::UnknownType { kind, name: name.to_owned() }
}
