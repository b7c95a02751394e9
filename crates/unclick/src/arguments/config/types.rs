//! The config file's `[types.NAME]` and `[secrets]` tables.

use std::path::Path;

use anyhow::{Context, Result, bail};
use toml::Value;
use unclick_console as console;
use unclick_scan::TypeSettings;
use unclick_secrets::Choices;

pub fn settings(file: &Path, tables: Option<Value>, secrets: Option<Value>) -> Result<TypeSettings> {
    let secrets = secrets.map(choices).transpose()?.unwrap_or_default();
    let mut settings = TypeSettings { file: file.to_owned(), secrets, ..TypeSettings::default() };
    let table = |value: Value| value.try_into::<toml::Table>().context("expected tables such as [types.NAME]");
    for (name, type_table) in tables.map(table).transpose()?.unwrap_or_default() {
        for (key, value) in table(type_table)? {
            let list = |value: Value| {
                value.try_into().with_context(|| format!("types.{name}.{key}: expected a list of texts"))
            };
            match (key.as_str(), value) {
                ("exclude", Value::Boolean(all)) => settings.excluded.extend(all.then(|| name.clone())),
                ("exclude", value) => settings.excluded_names.extend([(name.clone(), list(value)?)]),
                ("ignore", value) => settings.ignored.extend([(name.clone(), list(value)?)]),
                _ => bail!("unknown key '{key}' in [types.{name}]{}", console::suggestion(&key, ["exclude", "ignore"])),
            }
        }
    }
    Ok(settings)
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
