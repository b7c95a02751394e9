//! Logs in to a project.

use anyhow::Result;
use unclick_catalog::Connector;
use unclick_openstack_api::{Access, Client, ProviderBlock};
use unclick_scan::{Login, NamedLogin};

use crate::project::Project;

pub(crate) struct OpenStack {
    pub access: Access,
}

impl Connector for OpenStack {
    type Account = Project;

    async fn connect(&self, login: &Login<'_>) -> Result<Project> {
        let access = Access {
            regions: login.source.regions.clone(),
            provider_setting: ProviderBlock::read(login.project_setting),
            project_folder: login.project_folder.map(ToOwned::to_owned),
            replies: login.replies.clone(),
            ..self.access.clone()
        };
        Project::new(Client::connect(access).await?, login.source.with_secrets)
    }

    fn named_login(&self) -> Option<NamedLogin> {
        Some(NamedLogin { name: self.access.cloud.clone()?, flag: "--cloud", variable: "OS_CLOUD", overridden_by: &[] })
    }

    /// Version 1 would ask Neutron for load balancers. Version 3 has no such argument, so the code cannot say it.
    fn provider_variables(&self, version: Option<&str>) -> &'static [(&'static str, &'static str)] {
        if version.is_none_or(|version| version.starts_with("1.")) { &[("OS_USE_OCTAVIA", "true")] } else { &[] }
    }

    /// Neutron gives a VPN's shared key to whoever can list the connection.
    fn secret_members(&self, call: &str) -> &[&str] {
        if call.starts_with("network:") { &["psk"] } else { &[] }
    }
}
