//! A whole cloud, for one whose types are all entries and whose only format is Terraform.

mod connection;
mod listing;
mod reader;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use async_trait::async_trait;
use serde_json::Value as Json;
use unclick_gate::Gate;
use unclick_model::rules::Rules;
use unclick_model::{Finding, Format, Managed, Snapshot};
use unclick_plugin::{Requirement, Variable};
use unclick_scan::{Account, Cloud, Connection, Login, NamedLogin, Secrecy, Wanted, providers};

use crate::lint::{self, CloudChecks};
use crate::{Api, Catalog, Claims, NoSection};
use connection::AccountScan;

type Item<'a> = crate::Item<'a, NoSection>;

/// How a cloud is logged in to, by the flags of the running command.
#[expect(async_fn_in_trait, reason = "a scan runs on one thread")]
pub trait Connector: CloudChecks<NoSection> {
    /// What the credentials reach.
    type Account: ProviderAccess;

    /// Checks the credentials.
    async fn connect(&self, login: &Login<'_>) -> Result<Self::Account>;

    /// As `Cloud::named_login`.
    fn named_login(&self) -> Option<NamedLogin>;

    /// As `Cloud::provider_variables`.
    fn provider_variables(&self, _version: Option<&str>) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// As `Cloud::secret_members`.
    fn secret_members(&self, _call: &str) -> &[&str] {
        &[]
    }
}

/// An account as the provider reads it, through the gate.
#[expect(async_fn_in_trait, reason = "a scan runs on one thread")]
pub trait ProviderAccess: Api<Section = NoSection, Error = anyhow::Error> {
    /// Where the scan goes, and as whom.
    fn describe(&self) -> Account;

    /// The services that the cloud has, and that no entry can list.
    fn unread_services(&self) -> Vec<&str>;

    /// It lets the reads of stored secrets through only if the login was `with_secrets`.
    async fn open_gate(&self) -> std::io::Result<Gate>;

    /// The provider block for one region. It leads to the gate, and has no real credentials.
    fn provider_config(&self, region: &str) -> Json;

    /// Takes the user's credentials and endpoints out of the provider's environment.
    fn provider_environment(&self) -> Vec<Variable>;

    /// What an error of the provider means, if it is about a call to the cloud.
    fn failed_call(&self, error: &str) -> Option<Finding>;

    /// A call of the provider's about this id that failed. The provider passes over some, and does not quote others.
    fn failure_about(&self, service: &str, id: &str) -> Option<Finding>;

    /// Fails if the credentials no longer work.
    async fn check_login(&self) -> Result<()>;
}

/// A catalogue, and the way to the cloud that it describes.
pub struct CatalogCloud<C> {
    pub catalog: Catalog<NoSection>,
    pub connector: C,
}

#[async_trait(?Send)]
impl<C: Connector> Cloud for CatalogCloud<C> {
    fn provider(&self) -> Requirement {
        self.catalog.provider()
    }

    fn rules(&self, _: Format) -> &Rules {
        self.catalog.rules()
    }

    fn types_named(&self, name: &str) -> Result<Vec<String>> {
        self.catalog.types_configured(name)
    }

    fn groups_by_type(&self) -> BTreeMap<String, String> {
        self.catalog.groups_by_type()
    }

    fn group_names(&self) -> Vec<&str> {
        self.catalog.terraformer_groups().map(|(name, _)| name.as_str()).collect()
    }

    fn describe_types(&self, as_json: bool) -> Result<String> {
        Ok(self.catalog.describe_types(as_json)?)
    }

    fn recorded(&self) -> Vec<(&str, Vec<&str>)> {
        self.catalog.recorded()
    }

    fn select(&mut self, snapshots: &mut [Snapshot], wanted: &Wanted) -> Result<()> {
        let (selection, rules) = (self.catalog.selection(self, wanted)?, self.catalog.rules());
        unclick_graph::record_neighbours(snapshots, rules).context("cannot use the snapshots")?;
        Ok(unclick_graph::select(snapshots, &selection, rules)?)
    }

    async fn connect<'a>(&'a self, login: &Login<'_>) -> Result<Box<dyn Connection + 'a>> {
        let selection = self.catalog.selection(self, login.wanted)?;
        let (account, with_secrets) = (self.connector.connect(login).await?, login.source.with_secrets);
        Ok(Box::new(AccountScan { catalog: &self.catalog, account, selection, with_secrets }))
    }

    fn claims<'a>(&'a self, objects: &'a [Managed]) -> Box<dyn unclick_scan::Claims + 'a> {
        Box::new(Claims::new(&self.catalog, objects))
    }

    fn selects(&self, objects: &[Managed], wanted: &Wanted) -> Result<Vec<bool>> {
        Ok(unclick_graph::selected_objects(objects, &self.catalog.selection(self, wanted)?, self.catalog.rules())?)
    }

    fn secrecy(&self, ty: &str, attributes: &Json) -> Secrecy {
        self.catalog.secrecy(ty, attributes)
    }

    fn named_login(&self) -> Option<NamedLogin> {
        self.connector.named_login()
    }

    fn provider_variables(&self, version: Option<&str>) -> &'static [(&'static str, &'static str)] {
        self.connector.provider_variables(version)
    }

    fn secret_members(&self, call: &str) -> &[&str] {
        self.connector.secret_members(call)
    }

    async fn catalog_faults(&self, plugin_dir: Option<PathBuf>) -> Result<BTreeSet<String>> {
        let provider = providers::start_tested(self.provider(), plugin_dir).await?;
        Ok(lint::faults(&self.catalog, &self.connector, Some(&provider)))
    }
}
