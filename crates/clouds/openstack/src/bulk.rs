//! OpenStack's side of bulk answers: its rules, and its client.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};
use async_trait::async_trait;
use serde_json::Value as Json;
use unclick_catalog::{Bulk, BulkClient, BulkRules, Call, CatalogError, Offer, parse};
use unclick_openstack_api::Client;

static RULES: LazyLock<Result<BulkRules, CatalogError>> =
    LazyLock::new(|| parse("answers.yaml", include_str!("../../../../catalog/openstack/answers.yaml")));

/// None if the client would not use the answers.
pub(crate) fn for_client(client: &Client) -> Result<Option<Arc<Bulk>>> {
    let rules = RULES.as_ref().map_err(|error| anyhow!("{error}"))?;
    Ok(client.takes_offers().then(|| Bulk::new(rules, Answering(client.clone()))))
}

struct Answering(Client);

#[async_trait]
impl BulkClient for Answering {
    async fn list_exactly(&self, call: &Call, region: &str, params: &Json) -> Option<Json> {
        self.0.read(&call.service, region, &call.operation, params).await.ok()
    }

    /// No listing here takes ids, so there is no wider call to wait for.
    fn offer(&self, call: &Call, region: &str, params: &Json, offer: Offer) {
        if let Offer::Reply(reply) = offer {
            self.0.offer(&call.service, region, &call.operation, params, &reply);
        }
    }
}
