//! The root module that `--append` adds to: its provider, its names, and how new code reaches its resources.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use semver::{Version, VersionReq};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use unclick_graph::{Existing, Host, adopt_default_tags};
use unclick_model::program::{Alias, File, Program};
use unclick_model::{Address, Expr, Format, Managed, ProviderTags, Snapshot, Value};
use unclick_plugin::Requirement;
use unclick_project::{Project, ProviderUse};
use unclick_scan::Cloud;

use crate::console;
use crate::existing::managed::ManagedObjects;

const DEFAULT_TAGS: &str = "default_tags";
const UNTAGGED: &str = "# For what lacks some of the default tags. To add them, take `provider` out of its block.\n";
const REGION: &str = "region";

pub struct HostProject {
    pub project: Project,
    provider: ProviderUse,
    pub requirement: Requirement,
    pub tags: ProviderTags,
    /// That of its default provider configuration.
    pub region: Option<String>,
}

impl HostProject {
    pub fn new(project: Project, cloud: &dyn Cloud) -> Result<Self> {
        ensure!(project.has_code(), "it holds no Terraform code: name the project with --out, or leave out --append");
        let usual = cloud.provider();
        let provider = project.provider(&usual.namespace, &usual.name);
        let setting = |path: &[&str]| project.provider_value(&provider.local_name, path, None);
        let defaults: BTreeMap<String, Json> = typed(setting(&[DEFAULT_TAGS, "tags"])?)?;
        let text = |(key, value): (String, Json)| match value {
            Json::Null => None,
            Json::String(text) => Some((key, text)),
            other => Some((key, other.to_string())),
        };
        let tags = ProviderTags {
            defaults: defaults.into_iter().filter_map(text).collect(),
            ignored_keys: typed(setting(&["ignore_tags", "keys"])?)?,
            ignored_prefixes: typed(setting(&["ignore_tags", "key_prefixes"])?)?,
            ..ProviderTags::default()
        };
        let variables = &cloud.rules(Format::Terraform).region_variables;
        let from_environment = || variables.iter().find_map(|name| std::env::var(name).ok());
        let given = typed::<Option<String>>(setting(&[REGION])?)?.filter(|region| !region.is_empty());
        let region = given.or_else(from_environment).filter(|region| !region.is_empty());
        Ok(Self { requirement: requirement(usual, &provider)?, project, provider, tags, region })
    }

    /// For a project whose provider unclick cannot run as the project does. It only says who to log in as, and where.
    pub fn for_login(project: Project, cloud: &dyn Cloud) -> Self {
        let requirement = cloud.provider();
        let provider = project.provider(&requirement.namespace, &requirement.name);
        let region = project.provider_value(&provider.local_name, &[REGION], None).ok().flatten();
        let region = region.as_ref().and_then(Json::as_str).map(str::to_owned);
        Self { project, provider, requirement, tags: ProviderTags::default(), region }
    }

    /// A value in its default provider configuration.
    pub fn setting(&self, path: &[&str]) -> Result<Option<Json>> {
        Ok(self.project.provider_value(&self.provider.local_name, path, None)?)
    }

    /// The regions of the provider's aliases, as far as the code plainly tells.
    pub fn alias_regions(&self) -> impl Iterator<Item = String> {
        self.provider
            .aliases
            .iter()
            .filter_map(|alias| Some(self.alias_setting(alias, &[REGION])?.as_str()?.to_owned()))
    }

    fn alias_setting(&self, alias: &str, path: &[&str]) -> Option<Json> {
        self.project.alias_value(&self.provider.local_name, alias, path)
    }

    /// The aliases that differ from the default configuration only as one that new code needs would.
    fn usable_aliases(&self) -> BTreeMap<Alias, String> {
        let usable = |name: &String| {
            let differences = self.project.alias_differences(&self.provider.local_name, name);
            let is_allowed = |(argument, is_set): (&String, &bool)| {
                if *is_set { argument == REGION } else { argument == DEFAULT_TAGS }
            };
            differences.iter().all(is_allowed).then_some(())?;
            let region =
                if differences.contains_key(REGION) { Some(self.alias_setting(name, &[REGION])?) } else { None };
            let region = region
                .and_then(|region| region.as_str().map(str::to_owned))
                .filter(|region| Some(region) != self.region.as_ref());
            Some((Alias { region, lacks_default_tags: differences.contains_key(DEFAULT_TAGS) }, name.clone()))
        };
        self.provider.aliases.iter().rev().filter_map(usable).collect()
    }

    /// Leaves the way to each object in a local module to the editor, unless that is outside the folder `within`.
    pub fn defer_references(&self, host: &mut Host, within: Option<&Path>) {
        for object in host.objects.iter_mut().filter(|object| object.is_hosts) {
            let is_open = |depth| {
                let around = Address { calls: object.address.calls[..depth].to_vec(), ..Address::default() };
                self.project
                    .local_folder(&around)
                    .is_some_and(|folder| within.is_none_or(|top| folder.starts_with(top)))
            };
            object.is_deferred = (0..=object.address.calls.len()).all(is_open);
        }
        // The editor finds these too, in whichever module a block goes to.
        (host.bare_data, host.references) = Default::default();
    }

    pub fn providers_folder(&self) -> PathBuf {
        self.project.data_folder().join("providers")
    }

    /// A snapshot that was not scanned for this project will do only if the provider would have said the same. Default
    /// tags are allowed for here.
    pub fn fit(&self, snapshot: &mut Snapshot, cloud: &dyn Cloud) -> Result<()> {
        let name = &self.requirement.name;
        let advice =
            format!("run `unclick import {name} --append`, which proves the code with the project's own provider");
        let (version, wanted) = (&snapshot.provider.version, &self.requirement.supported);
        ensure!(
            Version::parse(version).is_ok_and(|version| wanted.matches(&version)),
            "the snapshot was proven with provider {version}, and the project asks for {wanted}: {advice}"
        );
        if snapshot.provider_tags == ProviderTags::default() && !self.tags.defaults.is_empty() {
            adopt_default_tags(snapshot, cloud.rules(Format::Terraform), &self.tags.defaults)?;
        }
        ensure!(
            self.tags == ProviderTags { exempt: BTreeSet::new(), ..snapshot.provider_tags.clone() },
            "the project has ignore_tags, and the snapshot was proven without them: {advice}"
        );
        Ok(())
    }

    pub fn for_graph(&self, snapshot: &Snapshot, known: &ManagedObjects, cloud: &dyn Cloud) -> Host {
        let (project, claims) = (&self.project, cloud.claims(&known.objects));
        let existing = |(at, object): (usize, &Managed)| {
            let is_in_current_state = at < known.current_count;
            let address =
                if is_in_current_state { project.current_address(&object.address) } else { object.address.clone() };
            let is_hosts = is_in_current_state && project.declares(&address);
            Some(Existing {
                key: claims.key_of(at, &snapshot.account)?,
                handle: claims.handle_of(at),
                group: claims.handle_of(at).and_then(|handle| cloud.group_of(&handle)),
                written: object.written.clone(),
                parent: None,
                state: Expr::from(&Value::from(object.attributes.clone())),
                outputs: if is_hosts { project.outputs(&address) } else { BTreeMap::new() },
                address,
                is_hosts,
                is_deferred: false,
            })
        };
        let scanned = snapshot.regions.first();
        if let (None, Some(region)) = (&self.region, scanned) {
            console::say(&format!("The project names no region, so the new code takes it to be {region}."));
        }
        // What the state has and the code no longer does is about to be destroyed, under that address.
        let in_state = known.objects[..known.current_count]
            .iter()
            .map(|object| &object.address)
            .filter(|address| address.calls.is_empty());
        let names = project.names();
        Host {
            region: self.region.as_ref().or(scanned).cloned().unwrap_or_default(),
            provider_name: self.provider.local_name.clone(),
            objects: known.objects.iter().enumerate().filter_map(existing).collect(),
            resources: in_state
                .map(|address| (address.ty.clone(), address.instance.label.clone()))
                .chain(names.resources.clone())
                .collect(),
            stated_blocks: known.objects[..known.current_count].iter().map(|object| object.address.block()).collect(),
            data: names.data.clone(),
            bare_data: project.bare_data(),
            variables: names.variables.clone(),
            locals: names.locals.clone(),
            references: project.references(),
            aliases: self.provider.aliases.clone(),
            usable_aliases: self.usable_aliases(),
            files: stems_in(&project.folder().join("files")),
        }
    }

    /// The further provider configurations that the program needs, each a copy of the project's own.
    pub fn provider_blocks(&self, program: &Program) -> BTreeMap<String, String> {
        let blocks = program.aliases.iter().map(|(name, alias)| {
            let region = Vec::from_iter(alias.region.as_deref().map(|region| (REGION, region)));
            let without = Vec::from_iter(alias.lacks_default_tags.then_some(DEFAULT_TAGS));
            let remark = if alias.lacks_default_tags { UNTAGGED } else { "" };
            let block = self.project.provider_variant(&self.provider.local_name, name, &region, &without);
            (name.clone(), remark.to_owned() + &block)
        });
        blocks.collect()
    }

    /// The same, as one file.
    pub fn providers(&self, program: &Program) -> Option<File> {
        let text = self.provider_blocks(program).into_values().collect::<Vec<_>>().join("\n");
        (!text.is_empty()).then(|| File { path: "providers.tf".into(), text, private: false })
    }
}

fn typed<T: DeserializeOwned + Default>(value: Option<Json>) -> Result<T> {
    let value = value.filter(|value| !value.is_null());
    value
        .map_or_else(|| Ok(T::default()), serde_json::from_value)
        .context("its provider block has a value of the wrong type")
}

/// What comes before the first dot in the names of a folder's entries, in lower case.
pub fn stems_in(folder: &Path) -> BTreeSet<String> {
    let names = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| !entry.path().is_dir())
        .map(|entry| entry.file_name());
    names.map(|name| name.to_string_lossy().split('.').next().unwrap_or_default().to_lowercase()).collect()
}

/// The version in the lock file; else one that the project allows.
fn requirement(mut usual: Requirement, provider: &ProviderUse) -> Result<Requirement> {
    if let Some(locked) = &provider.locked {
        let version =
            Version::parse(locked).with_context(|| format!("its lock file has the provider version {locked:?}"))?;
        let Requirement { name, supported, .. } = &usual;
        ensure!(
            supported.matches(&version),
            "it uses version {version} of the {name} provider; supported: {supported}"
        );
        return Ok(Requirement { supported: format!("={version}").parse()?, tested: version, ..usual });
    }
    if let Some(constraint) = &provider.constraint {
        let allowed = range(constraint).with_context(|| format!("it asks for the provider version {constraint:?}"))?;
        usual.supported.comparators.extend(allowed.comparators);
    }
    Ok(usual)
}

/// One of Terraform's version constraints. `!=` has no counterpart, and `init` would object to what it rules out.
fn range(constraint: &str) -> Result<VersionReq> {
    let comparator = |part: &str| {
        let (operator, version) =
            part.split_at(part.find(|character: char| character.is_ascii_digit()).unwrap_or_default());
        let zeros = ".0".repeat(2usize.saturating_sub(version.matches('.').count()));
        match operator.trim_end_matches([' ', 'v']) {
            "!=" => ">=0".to_owned(),
            "~>" if zeros.is_empty() => format!("~{version}"),
            "~>" => format!("^{version}"),
            "" => format!("={version}{zeros}"),
            other => format!("{other}{version}{zeros}"),
        }
    };
    Ok(constraint.split(',').map(str::trim).map(comparator).collect::<Vec<_>>().join(",").parse()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constraint_allows_what_terraform_allows() {
        for (constraint, allowed, refused) in [
            ("~> 5.0", "5.100.0", "6.0.0"),
            ("~>5.31.2", "5.31.9", "5.32.0"),
            ("5.1", "5.1.0", "5.1.1"),
            ("> 5.1, <= 6, != 5.4.0", "5.1.1", "6.0.1"),
        ] {
            let matches = |version: &str| range(constraint).unwrap().matches(&version.parse().unwrap());
            assert!(matches(allowed) && !matches(refused), "{constraint}");
        }
        assert!(range("latest").is_err());
    }
}
