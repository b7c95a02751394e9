//! How the provider is started behind the gate: with made-up credentials, and none of the user's settings.

use serde_json::{Value, json};
use unclick_gate::ENDPOINT;

use crate::Client;
use crate::services::IDENTITY;

/// The variables to set for the provider.
///
/// Each `OS_*` variable of the user's is made empty, which the provider takes for not set. Without `OS_CLOUD` it opens
/// no `clouds.yaml`.
pub fn provider_environment() -> Vec<(String, String)> {
    // Version 1 would ask Neutron for load balancers. Version 3 has no such argument, so it cannot be in the block.
    const USE_OCTAVIA: &str = "OS_USE_OCTAVIA";
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let users = names.filter(|name| name.to_ascii_uppercase().starts_with("OS_") && name != USE_OCTAVIA);
    users.map(|name| (name, String::new())).chain([(USE_OCTAVIA.to_owned(), "true".to_owned())]).collect()
}

impl Client {
    /// The provider's configuration for one region behind the gate. It holds no secret.
    pub fn provider_config(&self, region: &str) -> Value {
        json!({
            "auth_url": format!("{ENDPOINT}/{IDENTITY}/0/v3"),
            "region": self.catalogue().region(region),
            "tenant_id": self.identity().project_id,
            "user_name": "unclick",
            "password": "unclick",
            // The gate makes any further attempts.
            "max_retries": 0,
        })
    }
}
