//! The config file's `[types.NAME]` and `[secrets]` tables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use toml::Value;
use unclick_secrets::Choices;

use crate::cloud::TypeNames;
use crate::{WrongUsage, console};

/// By a name that `--resources` takes.
#[derive(Debug, Default)]
pub struct TypeSettings {
    pub file: PathBuf,
    excluded: Vec<String>,
    /// Globs for ids and names.
    excluded_names: BTreeMap<String, Vec<String>>,
    pub ignored: BTreeMap<String, Vec<String>>,
    pub secrets: Choices,
}

impl TypeSettings {
    pub(super) fn new(file: &Path, tables: Option<Value>, secrets: Option<Value>) -> Result<Self> {
        let secrets = secrets.map(choices).transpose()?.unwrap_or_default();
        let mut settings = Self { file: file.to_owned(), secrets, ..Self::default() };
        let table =
            |value: Value| value.try_into::<toml::Table>().context("expected tables such as [types.aws_instance]");
        for (name, type_table) in tables.map(table).transpose()?.unwrap_or_default() {
            for (key, value) in table(type_table)? {
                let list = |value: Value| {
                    value.try_into().with_context(|| format!("types.{name}.{key}: expected a list of texts"))
                };
                match (key.as_str(), value) {
                    ("exclude", Value::Boolean(all)) => settings.excluded.extend(all.then(|| name.clone())),
                    ("exclude", value) => settings.excluded_names.extend([(name.clone(), list(value)?)]),
                    ("ignore", value) => settings.ignored.extend([(name.clone(), list(value)?)]),
                    _ => bail!(
                        "unknown key '{key}' in [types.{name}]{}",
                        console::suggestion(&key, ["exclude", "ignore"])
                    ),
                }
            }
        }
        Ok(settings)
    }

    pub fn types(&self, catalog: &impl TypeNames, name: &str) -> Result<Vec<String>> {
        catalog.types_named(name).with_context(|| WrongUsage(format!("cannot use {}", self.file.display())))
    }

    /// With what it excludes. The cluster knows more names for kinds than the catalogue does, so they stay as written.
    pub fn restrict(&self, mut selection: unclick_kubernetes::Selection) -> unclick_kubernetes::Selection {
        selection.excludes.extend(self.excluded.iter().filter(|name| !selection.resources.contains(name)).cloned());
        unclick_kubernetes::Selection { excluded_names: self.excluded_names.clone(), ..selection }
    }

    /// A name in `--resources` wins. Every other name in the file is checked here too, before anything is read.
    pub fn excluded(&self, catalog: &impl TypeNames, resources: &[String]) -> Result<Vec<String>> {
        self.ignored_by_type(catalog)?;
        let names = self.excluded.iter().filter(|name| !resources.contains(name));
        Ok(names.map(|name| self.types(catalog, name)).collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn excluded_names(&self, catalog: &impl TypeNames) -> Result<BTreeMap<String, Vec<String>>> {
        self.by_type(catalog, &self.excluded_names)
    }

    pub fn ignored_by_type(&self, catalog: &impl TypeNames) -> Result<BTreeMap<String, Vec<String>>> {
        self.by_type(catalog, &self.ignored)
    }

    fn by_type(
        &self,
        catalog: &impl TypeNames,
        by_name: &BTreeMap<String, Vec<String>>,
    ) -> Result<BTreeMap<String, Vec<String>>> {
        let mut lists: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (name, list) in by_name {
            self.types(catalog, name)?.into_iter().for_each(|ty| lists.entry(ty).or_default().extend_from_slice(list));
        }
        Ok(lists)
    }
}

fn choices(table: Value) -> Result<Choices> {
    let (mut secret, mut plain) = (Vec::new(), Vec::new());
    for (key, value) in table.try_into::<toml::Table>().context("secrets: expected a table with secret and plain")? {
        let list = match key.as_str() {
            "secret" => &mut secret,
            "plain" => &mut plain,
            _ => bail!("unknown key '{key}' in [secrets]{}", console::suggestion(&key, ["secret", "plain"])),
        };
        *list = value.try_into().with_context(|| format!("secrets.{key}: expected a list of settings"))?;
    }
    Ok(Choices::new(secret, plain))
}
