//! AWS as one of unclick's clouds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use async_trait::async_trait;
use unclick_aws_api::unpack_in_background;
use unclick_console as console;
use unclick_model::rules::Rules;
use unclick_model::selection::Selection;
use unclick_model::{Format, Managed, Snapshot};
use unclick_plugin::Requirement;
use unclick_scan::{
    Cloud, Connection, Login, LoginChecks, NamedLogin, PolicyRequest, Registration, Secrecy, Setup, Source, Wanted,
    providers,
};

use crate::flags::{self, ListingFlags};
use crate::{Access, Account, AccountScan, Catalog, Claims, doctor, policy, states, upgrade};

/// What the command line knows of AWS.
pub const REGISTRATION: Registration = Registration {
    name: "aws",
    title: "AWS",
    formats: &[Format::Terraform, Format::CloudFormation],
    examples: &[
        ("--profile prod --regions eu-west-1 --verify", "write ./generated, and plan it"),
        ("--resources 'vpc,aws_db_*,service:ecs'", "only some types"),
        ("--from shop-alb --excludes vpc,subnet", "one system"),
        ("--unmanaged ../network s3://our-states/", "only what no state holds"),
        ("--append --out infra", "add to a project"),
        ("--format cloudformation --out stacks", "templates instead"),
    ],
    flags: flags::add,
    unused_flags: &[],
    state_scheme: Some(states::SCHEME),
    backend: Some(crate::backend::at),
    load: |setup| Ok(Box::new(Aws::load(setup)?)),
};

pub(crate) struct Aws {
    pub catalog: Catalog,
    pub access: Access,
    long_tail: bool,
    /// It stands in for what the flags select.
    pub fixed_selection: Option<Selection>,
}

impl Aws {
    pub fn load(setup: Setup) -> Result<Self> {
        let (access, ListingFlags { long_tail }) = (flags::access(setup)?, setup.flags()?);
        Ok(Self { catalog: Catalog::load(setup)?, access, long_tail, fixed_selection: None })
    }

    fn selection(&self, wanted: &Wanted) -> Result<Selection> {
        self.fixed_selection.clone().map_or_else(|| self.catalog.selection(self, wanted), Ok)
    }

    /// What the flags leave open is as in the project's provider block.
    fn access(&self, login: &Login) -> Access {
        let (fallback_region, replies) = (login.project_text(&["region"]), Some(login.replies.clone()));
        let mut access = Access { fallback_region, replies, ..self.access.clone() };
        if access.profile.is_none() {
            access.profile = login.project_text(&["profile"]);
            access.role = access.role.or(login.project_text(&["assume_role", "role_arn"]));
        }
        access
    }

    fn scan_of(&self, account: Account, selection: Selection, login: &Login) -> Box<dyn Connection + '_> {
        Box::new(AccountScan { catalog: &self.catalog, account, selection, with_secrets: login.source.with_secrets })
    }
}

#[async_trait(?Send)]
impl Cloud for Aws {
    fn provider(&self) -> Requirement {
        self.catalog.provider()
    }

    fn rules(&self, format: Format) -> &Rules {
        self.catalog.rules_for(format)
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
        self.catalog.add_long_tail(snapshots.iter().flat_map(|snapshot| snapshot.long_tail.clone()))?;
        let (selection, rules) = (self.selection(wanted)?, self.catalog.rules_for(snapshots[0].formats[0]));
        unclick_graph::record_neighbours(snapshots, rules).context("cannot use the snapshots")?;
        Ok(unclick_graph::select(snapshots, &selection, rules)?)
    }

    async fn connect<'a>(&'a self, login: &Login<'_>) -> Result<Box<dyn Connection + 'a>> {
        let selection = self.selection(login.wanted)?;
        let selected =
            self.catalog.entries.values().filter(|entry| selection.visits(self.catalog.rules(), &entry.ty, None));
        unpack_in_background(selected.filter_map(|entry| Some(entry.list.call.as_ref()?.service.clone())).collect());
        Ok(self.scan_of(Account::connect(&self.access(login), &login.source.regions).await?, selection, login))
    }

    fn claims<'a>(&'a self, objects: &'a [Managed]) -> Box<dyn unclick_scan::Claims + 'a> {
        Box::new(Claims::new(&self.catalog, objects))
    }

    fn selects(&self, objects: &[Managed], wanted: &Wanted) -> Result<Vec<bool>> {
        Ok(unclick_graph::selected_objects(objects, &self.selection(wanted)?, self.catalog.rules())?)
    }

    fn secrecy(&self, ty: &str, attributes: &serde_json::Value) -> Secrecy {
        self.catalog.secrecy(ty, attributes)
    }

    async fn check_login<'a>(&'a self, login: &Login<'_>) -> Result<LoginChecks<'a>> {
        let selection = self.selection(login.wanted)?;
        let ([identity, region], account) = doctor::log_in(&self.access(login), &login.source.regions).await;
        let connection = account.map(|account| self.scan_of(account, selection, login));
        Ok((vec![("identity", identity), ("region", region)], connection))
    }

    fn named_login(&self) -> Option<NamedLogin> {
        Some(NamedLogin {
            name: self.access.profile.clone()?,
            flag: "--profile",
            variable: "AWS_PROFILE",
            overridden_by: &["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"],
        })
    }

    async fn add_listable_types(&mut self, source: &Source, format: Option<Format>) -> Result<bool> {
        if !self.long_tail {
            return Ok(false);
        }
        let mut types = Vec::new();
        if format != Some(Format::CloudFormation) {
            let provider = providers::start_offline(&self.provider(), source.plugin_dir.clone()).await?;
            if provider.listable().next().is_none() {
                console::say(
                    "This version of the provider has no list resources, so --long-tail finds nothing with it",
                );
            }
            types.extend(self.catalog.listable_by(&provider)?);
        }
        if format != Some(Format::Terraform) {
            types.extend(self.catalog.listable_by_cloud_control());
        }
        self.catalog.add_long_tail(types)?;
        Ok(true)
    }

    fn upgrade(&self, snapshot: &mut Snapshot) -> Result<()> {
        if snapshot.formats.contains(&Format::Terraform) {
            upgrade::upgrade(snapshot, &self.catalog)?;
        }
        if !snapshot.narrowed {
            snapshot.findings.extend(self.catalog.unsearched_services());
        }
        Ok(())
    }

    /// Whoever has the address of a function's package can download it.
    fn secret_members(&self, call: &str) -> &[&str] {
        if call.starts_with("lambda:") { &["Location"] } else { &[] }
    }

    async fn catalog_faults(&self, plugin_dir: Option<PathBuf>) -> Result<BTreeSet<String>> {
        Ok(self.catalog.faults(Some(&providers::start_tested(self.provider(), plugin_dir).await?)))
    }

    fn policy(&self, request: &PolicyRequest) -> Result<Vec<String>> {
        Ok(policy::documents(&self.catalog, &self.selection(request.wanted)?, request)?)
    }
}
