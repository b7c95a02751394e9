//! Reads botocore's data folder.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::table::{Location, RuleSet, TimestampFormat};

#[derive(Deserialize)]
pub struct Model {
    pub metadata: Metadata,
    pub operations: BTreeMap<String, Operation>,
    pub shapes: BTreeMap<String, Shape>,
    #[serde(skip)]
    pub paginators: Value,
    #[serde(skip)]
    pub endpoints: RuleSet,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    pub api_version: String,
    pub aws_query_compatible: Option<Value>,
    pub endpoint_prefix: String,
    pub json_version: String,
    pub protocol: String,
    pub protocols: Option<Vec<String>>,
    pub service_id: String,
    pub signature_version: String,
    signing_name: Option<String>,
    pub target_prefix: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Operation {
    pub authtype: Option<String>,
    pub endpoint: Option<Endpoint>,
    pub http: Http,
    pub http_checksum_required: bool,
    pub input: Option<Reference>,
    pub output: Option<Reference>,
    pub static_context_params: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Http {
    pub method: String,
    pub request_uri: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Endpoint {
    pub host_prefix: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Shape {
    #[serde(rename = "type")]
    pub kind: String,
    /// In the model's order, which XML requests must keep.
    pub members: IndexMap<String, Reference>,
    pub member: Option<Reference>,
    pub key: Option<Reference>,
    pub value: Option<Reference>,
    pub max: Value,
    pub required: Vec<String>,
    pub payload: Option<String>,
    pub document: bool,
    pub eventstream: bool,
    pub flattened: bool,
    pub location_name: Option<String>,
    pub timestamp_format: Option<TimestampFormat>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reference {
    pub shape: String,
    pub context_param: Value,
    pub flattened: bool,
    pub idempotency_token: bool,
    pub location: Option<Location>,
    pub location_name: Option<String>,
    pub query_name: Option<String>,
    pub result_wrapper: Option<String>,
    pub xml_attribute: bool,
    pub xml_namespace: Value,
}

impl Metadata {
    pub fn signing_name(&self) -> &str {
        self.signing_name.as_deref().unwrap_or(&self.endpoint_prefix)
    }
}

impl Model {
    /// The newest API version of a service.
    pub fn load(data: &Path, service: &str) -> Result<Self> {
        let folder = folders(&data.join(service))?.pop().context("it has no API version")?;
        let mut model: Self = read(&folder, "service-2")?.context("service-2.json is missing")?;
        model.endpoints = read(&folder, "endpoint-rule-set-1")?.context("its endpoint rules are missing")?;
        model.paginators = read::<Value>(&folder, "paginators-1")?.unwrap_or_default()["pagination"].take();
        // botocore's own corrections add paginators and result keys.
        let extras: Value = read(&folder, "paginators-1.sdk-extras")?.unwrap_or_default();
        for (operation, fields) in extras["merge"]["pagination"].as_object().into_iter().flatten() {
            for (name, field) in fields.as_object().into_iter().flatten() {
                model.paginators[operation][name] = field.clone();
            }
        }
        Ok(model)
    }

    pub fn shape(&self, reference: &Reference) -> &Shape {
        &self.shapes[&reference.shape]
    }

    /// The members of a structure, with their shapes.
    pub fn members<'a>(&'a self, of: Option<&Reference>) -> Vec<(&'a str, &'a Reference)> {
        let members = of.into_iter().flat_map(|reference| &self.shape(reference).members);
        members.map(|(name, member)| (name.as_str(), member)).collect()
    }
}

pub fn service_names(data: &Path) -> Result<Vec<String>> {
    Ok(folders(data)?.iter().filter_map(|folder| Some(folder.file_name()?.to_str()?.to_owned())).collect())
}

pub fn version(data: &Path) -> Result<String> {
    let path = data.join("../__init__.py");
    let source = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let version = source.lines().find_map(|line| line.strip_prefix("__version__ = "));
    Ok(version.context("botocore does not state its version")?.trim_matches(['\'', '"']).to_owned())
}

/// Reads `STEM.json` or `STEM.json.gz`, if either is there.
pub fn read<T: DeserializeOwned>(folder: &Path, stem: &str) -> Result<Option<T>> {
    let (plain, zipped) = (folder.join(format!("{stem}.json")), folder.join(format!("{stem}.json.gz")));
    let mut text = String::new();
    if plain.exists() {
        text = fs::read_to_string(plain)?;
    } else if zipped.exists() {
        GzDecoder::new(fs::File::open(zipped)?).read_to_string(&mut text)?;
    } else {
        return Ok(None);
    }
    serde_json::from_str(&text).with_context(|| format!("cannot parse {stem}.json"))
}

fn folders(parent: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(parent).with_context(|| format!("cannot read {}", parent.display()))?;
    let mut folders = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    folders.retain(|path| path.is_dir());
    folders.sort();
    Ok(folders)
}
