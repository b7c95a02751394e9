//! Kubernetes as one of unclick's clouds.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use async_trait::async_trait;
use serde_json::Value as Json;
use unclick_console::{self as console, refusal};
use unclick_model::rules::Rules;
use unclick_model::{Format, Key, Managed, Snapshot};
use unclick_plugin::Requirement;
use unclick_scan::{Cloud, Connection, Identity, Login, Registration, Secrecy, Setup, Wanted};

use crate::catalog::KindSummary;
use crate::flags::{self, ClusterFlags, HelmFlag, ObjectFlags};
use crate::kubeconfig::Chosen;
use crate::manifest::{MANIFEST, MANIFEST_ARGUMENTS};
use crate::object::home_and_name;
use crate::scan::ClusterScan;
use crate::{Catalog, Cluster, Error, LabelSelector, MANIFEST_TYPE, Selection, identity, upgrade};

/// What the command line knows of Kubernetes.
pub const REGISTRATION: Registration = Registration {
    name: "kubernetes",
    title: "Kubernetes",
    formats: &[Format::Terraform],
    examples: &[
        ("--context prod --verify", "write ./generated, and plan it"),
        ("-n shop --selector app=web", "only some objects"),
        ("-n shop --from deployment/web", "one workload, with what it uses"),
        ("--append --out infra", "add to a project"),
    ],
    flags: flags::add,
    unused_flags: &["regions", "with_secrets"],
    state_scheme: None,
    backend: None,
    load: |setup| Ok(Box::new(Kubernetes::load(setup)?)),
};

/// The provider's arguments that change what it reads of an object.
const READING_ARGUMENTS: [&str; 2] = ["ignore_annotations", "ignore_labels"];

struct Kubernetes {
    catalog: Catalog,
    cluster: ClusterFlags,
    helm: HelmFlag,
    objects: ObjectFlags,
}

impl Kubernetes {
    fn load(setup: Setup) -> Result<Self> {
        Ok(Self {
            catalog: Catalog::embedded()?,
            cluster: setup.flags()?,
            helm: setup.flags()?,
            objects: setup.flags()?,
        })
    }

    /// The cluster knows more names for kinds than the catalogue does, so they stay as written.
    fn selection(&self, wanted @ Wanted { filters, settings }: &Wanted) -> Result<Selection> {
        ensure!(filters.demands.is_empty(), refusal("--filter", REGISTRATION.name));
        let ObjectFlags { namespaces, selectors } = &self.objects;
        Ok(Selection {
            namespaces: namespaces.clone(),
            selectors: selectors.iter().cloned().chain(filters.tags.iter().map(LabelSelector::from)).collect(),
            resources: filters.resources.clone(),
            excludes: filters.excludes.iter().chain(wanted.excluded_by_config()).cloned().collect(),
            excluded_names: settings.excluded_names.clone(),
            seeds: filters.seeds.clone(),
            with_helm: self.helm.with_helm,
        })
    }
}

#[async_trait(?Send)]
impl Cloud for Kubernetes {
    fn provider(&self) -> Requirement {
        self.catalog.provider()
    }

    fn rules(&self, _: Format) -> &Rules {
        self.catalog.rules()
    }

    fn types_named(&self, name: &str) -> Result<Vec<String>> {
        Ok(self.catalog.types_named(name)?)
    }

    fn groups_by_type(&self) -> BTreeMap<String, String> {
        self.catalog.kinds_by_type()
    }

    fn group_names(&self) -> Vec<&str> {
        self.catalog.kinds().iter().filter(|entry| entry.terraform.is_some()).map(|entry| entry.kind).collect()
    }

    fn describe_types(&self, as_json: bool) -> Result<String> {
        let kinds = self.catalog.kinds();
        let width = kinds.iter().map(|summary| summary.kind.len()).max().unwrap_or_default();
        let line = |KindSummary { kind, terraform, reason }: &KindSummary| match terraform {
            Some(ty) => format!("{kind:width$}  {ty}\n"),
            None => format!("{kind:width$}  never: {}\n", reason.unwrap_or_default()),
        };
        console::say(&format!("A kind that is not listed here is written as {MANIFEST_TYPE}."));
        Ok(if as_json { serde_json::to_string_pretty(&kinds)? + "\n" } else { kinds.iter().map(line).collect() })
    }

    fn recorded(&self) -> Vec<(&str, Vec<&str>)> {
        vec![(MANIFEST_TYPE, MANIFEST_ARGUMENTS.into())]
    }

    fn select(&mut self, snapshots: &mut [Snapshot], wanted: &Wanted) -> Result<()> {
        let selection = self.selection(wanted)?;
        snapshots
            .iter_mut()
            .try_for_each(|snapshot| selection.narrow(snapshot, &self.catalog))
            .map_err(Error::into_usage)
    }

    async fn connect<'a>(&'a self, login: &Login<'_>) -> Result<Box<dyn Connection + 'a>> {
        let selection = self.selection(login.wanted)?;
        let choose = || Chosen::new(&self.cluster, login);
        let cluster = Cluster::connect(choose, login.source.patience(), login.replies.clone()).await?;
        if let Some(host) = login.project_text(&["host"]).filter(|_| self.cluster.context.is_none()) {
            let is_same = cluster.place.url.ends_with(host.trim_end_matches('/'));
            ensure!(
                is_same,
                "the project's provider is for {host}, not {}: name its cluster with --context",
                cluster.place.url
            );
        }
        let mut config = serde_json::json!({"host": unclick_gate::ENDPOINT});
        for name in READING_ARGUMENTS {
            config[name] = (login.project_setting)(&[name]).unwrap_or_default();
        }
        Ok(Box::new(ClusterScan { catalog: &self.catalog, cluster, selection, provider_config: config.into() }))
    }

    fn selects(&self, objects: &[Managed], wanted: &Wanted) -> Result<Vec<bool>> {
        self.selection(wanted)?.takes_objects(objects, &self.catalog).map_err(|error| Error::from(error).into_usage())
    }

    fn secrecy(&self, ty: &str, attributes: &Json) -> Secrecy {
        let kind = self.identify(ty, attributes).filter(|_| ty == MANIFEST_TYPE).map(|identity| identity.handle.ty);
        let field = kind.and_then(|kind| self.catalog.entry(&kind).secret.clone());
        Secrecy {
            secret: field.map(|field| format!("{MANIFEST}.{field}").into()).into_iter().collect(),
            public: Vec::new(),
        }
    }

    fn identify(&self, ty: &str, attributes: &Json) -> Option<Identity> {
        identity::of_resource(&self.catalog, ty, attributes)
    }

    fn group_of(&self, handle: &Key) -> Option<String> {
        home_and_name(handle).0.map(str::to_owned)
    }

    fn upgrade(&self, snapshot: &mut Snapshot) -> Result<()> {
        Ok(upgrade::upgrade(snapshot, &self.catalog)?)
    }

    fn secret_members(&self, call: &str) -> &[&str] {
        let is_of_secrets = call.split('/').any(|segment| segment == "secrets");
        if is_of_secrets { &["data", "kubectl.kubernetes.io/last-applied-configuration"] } else { &[] }
    }

    fn harmless_keys(&self) -> &[String] {
        &self.catalog.general.harmless_keys
    }
}
