//! What a project's own `provider "openstack"` block says about reaching its cloud.

use serde_json::Value;

use super::values::{Values, text_of};
use crate::services::SERVICES;

const LOGIN: &[&str] = &[
    "application_credential_id",
    "application_credential_name",
    "application_credential_secret",
    "auth_url",
    "default_domain",
    "domain_id",
    "domain_name",
    "password",
    "project_domain_id",
    "project_domain_name",
    "tenant_id",
    "tenant_name",
    "token",
    "user_domain_id",
    "user_domain_name",
    "user_id",
    "user_name",
];
/// Each argument with its name in `clouds.yaml`.
const CONNECTION: &[(&str, &str)] = &[
    ("cacert_file", "cacert"),
    ("cert", "cert"),
    ("key", "key"),
    ("insecure", "insecure"),
    ("endpoint_type", "interface"),
];

/// The known values of a provider block. The default is that of a run without a project.
#[derive(Clone, Default)]
pub struct ProviderBlock {
    pub(super) cloud: Option<String>,
    pub(super) region: Option<String>,
    /// The provider passes over these if a cloud is named.
    pub(super) login: Values,
    pub(super) connection: Values,
}

impl ProviderBlock {
    /// `setting` gives the value at a path in the block, if there is one and it is known.
    pub fn read(setting: &dyn Fn(&[&str]) -> Option<Value>) -> Self {
        let text = |name: &str| setting(&[name]).as_ref().map(text_of).filter(|text| !text.is_empty());
        let mut block = Self { cloud: text("cloud"), region: text("region"), ..Self::default() };
        for name in LOGIN {
            block.login.set(name, &text(name).unwrap_or_default());
        }
        for (argument, name) in CONNECTION {
            block.connection.set(name, &text(argument).unwrap_or_default());
        }
        let overrides = setting(&["endpoint_overrides"]).unwrap_or_default();
        for service in &SERVICES {
            let mut keys = service.types().chain((service.name == "load-balancer").then_some("octavia"));
            let url =
                keys.find_map(|key| overrides.get(key).cloned().or_else(|| setting(&["endpoint_overrides", key])));
            block.connection.set(&format!("{}_endpoint_override", service.name), &text_of(&url.unwrap_or_default()));
        }
        block
    }
}
