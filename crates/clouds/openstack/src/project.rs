//! A project as the API that the catalogue is run against, and as the provider reads it.

use std::sync::Arc;

use anyhow::Result;
use jmespath::Rcvar;
use serde_json::{Value as Json, json};
use unclick_catalog::query::from_json;
use unclick_catalog::{About, Api, Bulk, Call, Fetch, NoSection, ProviderAccess};
use unclick_gate::Gate;
use unclick_model::Finding;
use unclick_openstack_api::{Client, Error, Identity, ProviderTraffic, action, failed_call, provider_environment};
use unclick_plugin::Variable;
use unclick_scan::{Account, Failure};

use crate::{bulk, failure};

/// The members that every item has for queries.
pub(crate) const SURROUNDINGS: [&str; 4] = ["_account", "_domain", "_user", "_roles"];

/// A project whose credentials have been checked.
pub(crate) struct Project {
    client: Client,
    traffic: ProviderTraffic,
    /// None in a scan without a cache.
    bulk: Option<Arc<Bulk>>,
}

impl Project {
    pub fn new(client: Client, with_secrets: bool) -> Result<Self> {
        Ok(Self { traffic: client.traffic(with_secrets), bulk: bulk::for_client(&client)?, client })
    }
}

impl Api for Project {
    type Section = NoSection;
    type Refusal = Error;
    type Error = anyhow::Error;

    fn regions(&self) -> &[String] {
        self.client.regions()
    }

    fn global_region(&self) -> Option<&String> {
        None
    }

    fn surroundings(&self) -> Vec<(&'static str, Rcvar)> {
        let Identity { project_id, project_domain_id, user_id, roles, .. } = self.client.identity();
        let values = [json!(project_id), json!(project_domain_id), json!(user_id), json!(roles)];
        SURROUNDINGS.into_iter().zip(values.map(from_json)).collect()
    }

    fn action(call: &Call) -> String {
        action(&call.service, &call.operation)
    }

    async fn send(&self, call: &Call, region: &str, params: &Json) -> Result<Json, Error> {
        let reply = self.client.read(&call.service, region, &call.operation, params).await?;
        if let Some(bulk) = self.bulk.as_ref().filter(|bulk| bulk.learns_from(call, params)) {
            bulk.learn(call, region, params, reply.clone());
        }
        Ok(reply)
    }

    fn failure(refusal: Error, fetch: &Fetch, call: &Call, about: About) -> Option<Failure> {
        failure::of_fetch(refusal, fetch, call, about)
    }
}

impl ProviderAccess for Project {
    fn describe(&self) -> Account {
        let Identity { project_id, project_name, user_name, auth_url, .. } = self.client.identity();
        let regions = Some(self.regions().join(", ")).filter(|names| !names.is_empty());
        let regions = regions.map(|names| format!(", in {names}")).unwrap_or_default();
        let description = format!("Project {project_name} ({project_id}) at {auth_url} as {user_name}{regions}");
        Account { id: project_id.clone(), partition: String::new(), description }
    }

    fn unread_services(&self) -> Vec<&str> {
        self.client.unread_services().collect()
    }

    async fn open_gate(&self) -> std::io::Result<Gate> {
        Gate::open(self.traffic.clone()).await
    }

    fn provider_config(&self, region: &str) -> Json {
        self.client.provider_config(region)
    }

    fn provider_environment(&self) -> Vec<Variable> {
        provider_environment().into_iter().map(|(name, value)| (name, Some(value))).collect()
    }

    fn failed_call(&self, error: &str) -> Option<Finding> {
        failed_call(error).map(failure::of_provider)
    }

    fn failure_about(&self, service: &str, id: &str) -> Option<Finding> {
        self.traffic.failure_about(service, id.rsplit('/').next()?).map(failure::of_provider)
    }

    async fn check_login(&self) -> Result<()> {
        Ok(self.client.check_login().await?)
    }
}
