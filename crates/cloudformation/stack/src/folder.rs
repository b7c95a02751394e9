//! The stacks in a folder that `--format cloudformation` wrote, and that a person may since have edited.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use unclick_cloudformation::{PACKAGE_KEY, Schema};
use unclick_disk::read_text;
use unclick_secrets::KnownSecrets;
use unclick_template::{Document, Item, MAX_BYTES, Template};

use crate::change::{Import, Values};

/// The report of a large account is far larger than any template.
const MAX_JSON_BYTES: u64 = 1 << 30;

/// The templates and import lists that `--format cloudformation` wrote for one account.
pub struct Folder {
    pub(crate) path: PathBuf,
    pub(crate) account: String,
    /// Each after those that it imports from.
    pub(crate) stacks: Vec<LocalStack>,
}

pub(crate) struct LocalStack {
    pub name: String,
    pub region: String,
    pub template: Document,
    pub imports: Vec<Import>,
    pub secrets: Values,
    /// By the parameter that takes its key, each package's file.
    pub packages: Vec<(String, PathBuf)>,
}

#[derive(Deserialize)]
struct Report {
    account: String,
    #[serde(default)]
    stacks: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    name: String,
    region: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Parameter {
    parameter_key: String,
    parameter_value: String,
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || Ok::<_, anyhow::Error>(serde_json::from_str(&read_text(path, MAX_JSON_BYTES)?)?);
    read().with_context(|| format!("cannot use {}", path.display()))
}

/// Parses a YAML or JSON template from a file, within the size limit.
pub fn read_template(path: &Path) -> Result<Document> {
    let read = || Ok::<_, anyhow::Error>(Document::parse(read_text(path, MAX_BYTES as u64)?)?);
    read().with_context(|| format!("cannot use {}", path.display()))
}

/// A letter, then letters, digits and hyphens; so it is safe as a file's name too.
pub(crate) fn is_stack_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

impl Folder {
    /// Loads the stacks that `report.json` lists, and checks each template against its import list.
    pub fn read(path: &Path) -> Result<Self> {
        let Report { account, stacks } = read_json(&path.join("report.json"))?;
        ensure!(!stacks.is_empty(), "{} holds no stacks: write them with --format cloudformation", path.display());
        let stacks = stacks.into_iter().map(|listed| LocalStack::read(path, listed)).collect::<Result<_>>()?;
        Ok(Self { path: path.to_owned(), account, stacks })
    }

    /// The values of its secret parameters, which a service's error may quote.
    pub fn secrets(&self) -> KnownSecrets {
        KnownSecrets::of(self.stacks.iter().flat_map(|stack| &stack.secrets))
    }

    /// The region of the stack that is imported first.
    pub fn first_region(&self) -> &str {
        &self.stacks[0].region
    }
}

impl LocalStack {
    fn read(folder: &Path, Listed { name, region }: Listed) -> Result<Self> {
        ensure!(is_stack_name(&name), "{name:?} in report.json is not a stack's name");
        let [yaml, json] = ["yaml", "json"].map(|extension| folder.join(format!("{name}.{extension}")));
        let path = if json.exists() && !yaml.exists() { json } else { yaml };
        let context = || format!("cannot use {}", path.display());
        let template = read_template(&path)?;
        let imports: Vec<Import> = read_json(&folder.join(format!("{name}.import.json")))?;
        verify(&template, &imports).with_context(context)?;

        let secrets = folder.join(format!("secrets.{name}.json"));
        // A parser's message could quote a secret.
        let unreadable =
            || format!("cannot use {}: it must be a JSON list of ParameterKey and ParameterValue", secrets.display());
        let given: Vec<Parameter> =
            if secrets.exists() { read_json(&secrets).ok().with_context(unreadable)? } else { Vec::new() };
        let package = |key: &str, declared: &Item| {
            let default = declared
                .get("Default")?
                .text()
                .filter(|location| location.starts_with("unclick/") || location.starts_with("files/"))?;
            let file = folder.join("files").join(Path::new(default).file_name()?);
            key.ends_with(PACKAGE_KEY).then(|| (key.to_owned(), file))
        };
        let packages =
            template.section("Parameters").iter().filter_map(|entry| package(&entry.key, &entry.value)).collect();
        let secrets = given.into_iter().map(|parameter| (parameter.parameter_key, parameter.parameter_value)).collect();
        Ok(Self { name, region, template, imports, secrets, packages })
    }
}

/// That the template and its list agree, and that backing out would lose nothing.
fn verify(template: &Document, imports: &[Import]) -> Result<()> {
    let template = Template::of(template)?;
    for Import { logical_resource_id: name, resource_type: ty, .. } in imports {
        let Some(resource) = template.resource(name).filter(|resource| resource.ty == ty) else {
            bail!("its import list names {name} of type {ty}, which it lacks");
        };
        ensure!(resource.is_retained(), "{name} must have DeletionPolicy: Retain");
        ensure!(Schema::of(ty).is_none_or(Schema::is_importable), "{name} is of type {ty}, which cannot be imported");
    }
    let listed: HashSet<&str> = imports.iter().map(|import| import.logical_resource_id.as_str()).collect();
    if let Some(unlisted) =
        template.resources.iter().find(|resource| !resource.is_conditional() && !listed.contains(resource.name))
    {
        bail!("{} is not in its import list, and an import makes nothing: add it after adopting", unlisted.name);
    }
    Ok(())
}
