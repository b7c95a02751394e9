//! The snapshot: all that writing code needs, so that it needs neither network nor provider.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Body, Expr, Finding, Format, Profile, Schema, Section, Step, is_identifier};

/// Everything that a scan recorded of one account, without its secrets.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub version: u32,
    /// Or whatever else the cloud scans as one, such as a cluster.
    pub account: String,
    /// The family of its regions. Empty in a cloud without regions.
    pub partition: String,
    /// The first is the provider's own region.
    pub regions: Vec<String>,
    /// Terraform's resources are at this level, and CloudFormation's in their own section.
    #[serde(default = "Format::terraform_only")]
    pub formats: Vec<Format>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub provider: ProviderBuild,
    /// What the provider needs besides its region.
    #[serde(default, skip_serializing_if = "Body::is_empty")]
    pub provider_arguments: Body,
    /// The `default_tags` and `ignore_tags` of the project for which it was proven. Only `import` has one.
    #[serde(skip)]
    pub provider_tags: ProviderTags,
    /// Whether a selection left something out, so that what its resources name may exist without being here.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub narrowed: bool,
    /// What was seen to exist, and the selection left out.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub unselected: BTreeSet<Key>,
    /// The types of its resources that were found without a catalogue entry.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub long_tail: BTreeSet<String>,
    #[serde(skip)]
    pub neighbours: Neighbours,
    pub resources: Vec<Resource>,
    pub outside: Vec<Outside>,
    pub findings: Vec<Finding>,
    pub schemas: BTreeMap<String, Stored<Schema>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cloudformation: Option<Section>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A provider's own settings for tags.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProviderTags {
    pub defaults: BTreeMap<String, String>,
    pub ignored_keys: BTreeSet<String>,
    pub ignored_prefixes: BTreeSet<String>,
    /// The resources that lack some of the defaults. They are proven with a provider that has none.
    pub exempt: BTreeSet<Key>,
}

/// The other accounts whose code is written in the same run.
#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    pub accounts: Vec<String>,
    /// The values in this account's resources that identify one of theirs, or a part of it.
    pub values: BTreeMap<String, Neighbour>,
}

/// An attribute of a resource in another account, or in a system that is not written.
#[derive(Clone, Debug)]
pub struct Neighbour {
    pub account: String,
    pub key: Key,
    pub name: Option<String>,
    pub attribute: String,
    pub value: String,
}

/// The exact provider release that a scan used.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProviderBuild {
    pub namespace: String,
    pub name: String,
    pub version: String,
}

/// What tells one resource from every other in its account.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    #[serde(rename = "type")]
    pub ty: String,
    /// None for a global resource.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    /// The import id.
    pub id: String,
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {} {}", self.ty, self.region.as_deref().unwrap_or("global"), self.id)
    }
}

/// One scanned resource, with its configuration and state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Resource {
    pub key: Key,
    /// The resource under which it was listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<Key>,
    /// Its CloudFormation type. One that has none there is written within its parent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_as: Option<String>,
    pub config: Stored<Body>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<Ignored>,
    /// By top-level argument, what the reader of the code must know of it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub comments: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resent: Option<Resent>,
    /// Why the provider would not accept the configuration, or would change something.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unproven: Option<String>,
    /// As the first apply leaves it.
    pub state: Stored<Expr>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub schema_version: i64,
    /// The provider's own data, in base64.
    #[serde(default, skip_serializing_if = "is_default")]
    pub private: String,
    pub identity: Stored<Expr>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity_version: Option<i64>,
    /// What it is imported by, if the provider cannot take its id apart.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub import_identity: BTreeMap<String, String>,
    /// What the cloud's API said of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<Stored<Expr>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<Box<Profile>>,
}

impl Resource {
    /// Makes a proven resource with no parent or further details.
    pub fn new(key: Key, config: &Body, state: &Expr) -> Result<Self, FormatError> {
        Ok(Self { key, config: Stored::new(config)?, state: Stored::new(state)?, ..Self::default() })
    }

    /// What the cloud calls it, whichever type it is written as.
    pub fn handle(&self) -> &Key {
        self.profile.as_ref().map_or(&self.key, |profile| &profile.handle)
    }

    /// The names of the downloads that it uses.
    pub fn files(&self) -> Result<Vec<String>, FormatError> {
        let mut names = Vec::new();
        Expr::Map(self.config.read()?).visit(&mut |expr| {
            if let Expr::File(name) = expr {
                names.push(name.clone());
            }
        });
        Ok(names)
    }
}

/// Arguments for `ignore_changes`, and why.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ignored {
    pub paths: Vec<Vec<Step>>,
    pub because: String,
}

/// Values that cannot be read, and that the provider would send blank with an edit of something else.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resent {
    /// The top-level arguments that hold them.
    pub holders: Vec<String>,
    /// The top-level arguments whose edit sends them.
    pub arguments: Vec<String>,
    /// How the SHA-256 of those arguments' live values starts, as a list in JSON.
    pub checksum: String,
}

/// Something that is not imported, and the data source through which code can reach it. One with no arguments is an
/// existing stack, or its export.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Outside {
    #[serde(rename = "type")]
    pub ty: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    pub name: String,
    pub arguments: Body,
    /// The values of the data source's attributes.
    pub gives: BTreeMap<String, String>,
}

/// A value held as JSON text until it is needed, which takes a tenth of the memory of its tree.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Stored<T> {
    json: Box<RawValue>,
    #[serde(skip)]
    holds: std::marker::PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Stored<T> {
    /// Serialises the value.
    pub fn new(value: &T) -> Result<Self, FormatError> {
        Ok(Self { json: serde_json::value::to_raw_value(value)?, holds: std::marker::PhantomData })
    }

    /// The stored text, unparsed.
    pub fn json(&self) -> &str {
        self.json.get()
    }

    /// Parses the stored text.
    pub fn read(&self) -> Result<T, FormatError> {
        Ok(serde_json::from_str(self.json.get())?)
    }
}

/// The readable secrets of a snapshot: by resource, then by the name that its configuration uses.
#[derive(Default, Serialize, Deserialize)]
pub struct Secrets {
    pub version: u32,
    pub account: String,
    pub values: BTreeMap<String, BTreeMap<String, String>>,
}

/// Why a snapshot or a secrets file cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error("it has format version {found}, and this unclick reads up to version {known}: upgrade unclick")]
    Newer { found: u32, known: u32 },
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl From<serde_json::Error> for FormatError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

/// Fails if a JSON document's `version` is newer than this unclick reads.
pub fn check_version(text: &str, known: u32) -> Result<(), FormatError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match serde_json::from_str::<Versioned>(text)?.version {
        0 => Err(FormatError::Damaged("there is no format version 0".into())),
        found if found > known => Err(FormatError::Newer { found, known }),
        _ => Ok(()),
    }
}

impl Snapshot {
    /// The version of the snapshot format that is written.
    pub const VERSION: u32 = 2;

    /// Makes a snapshot that holds nothing yet.
    pub fn new(account: &str, partition: &str, regions: Vec<String>, provider: ProviderBuild) -> Self {
        Self {
            version: Self::VERSION,
            account: account.to_owned(),
            partition: partition.to_owned(),
            regions,
            formats: Format::terraform_only(),
            provider,
            ..Self::default()
        }
    }

    /// Keeps the schemas of the types that it still has.
    pub fn drop_unused_schemas(&mut self) {
        let types: BTreeSet<&String> = self.resources.iter().map(|resource| &resource.key.ty).collect();
        self.schemas.retain(|ty, _| types.contains(ty));
    }

    /// Reads a snapshot from JSON, and checks its version and content.
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        check_version(text, Self::VERSION)?;
        let snapshot: Self = serde_json::from_str(text)?;
        snapshot.fault().map_or(Ok(snapshot), |fault| Err(FormatError::Damaged(fault)))
    }

    fn fault(&self) -> Option<String> {
        if self.regions.is_empty() && !self.partition.is_empty() {
            return Some("it names no region".into());
        }
        for resources in self.cloudformation.iter().map(|section| &section.resources).chain([&self.resources]) {
            let mut seen = BTreeSet::new();
            if let Some(twice) = resources.iter().find(|resource| !seen.insert(&resource.key)) {
                return Some(format!("it holds {} twice", twice.key));
            }
        }
        let mut placed = self.cloudformation.iter().flat_map(|section| &section.resources);
        if let Some(odd) =
            placed.find(|resource| resource.key.region.as_ref().is_some_and(|region| !is_identifier(region)))
        {
            return Some(format!("{} is in no valid region", odd.key));
        }
        // These go into the code bare.
        let ignored = self.resources.iter().flat_map(|resource| &resource.ignored).flat_map(|ignored| &ignored.paths);
        let steps =
            ignored.flatten().filter_map(|step| if let Step::Attribute(name) = step { Some(name) } else { None });
        let types = self.resources.iter().map(|resource| &resource.key.ty);
        let lookups = self.outside.iter().flat_map(|at| at.arguments.keys().chain([&at.ty]));
        let resent = self.resources.iter().flat_map(|resource| &resource.resent).flat_map(|resent| &resent.arguments);
        let mut names = steps
            .chain(resent)
            .chain(types)
            .chain(lookups)
            .chain(self.formats.contains(&Format::Terraform).then_some(&self.provider.name))
            .chain(self.provider_arguments.keys())
            .chain(self.regions.iter().filter(|_| !self.partition.is_empty()));
        let is_path = |path: &str| path.split('.').all(|step| is_identifier(step) || step.parse::<usize>().is_ok());
        let odd_path = || self.outside.iter().flat_map(|at| at.gives.keys()).find(|path| !is_path(path));
        names.find(|name| !is_identifier(name)).or_else(odd_path).map(|name| format!("{name:?} is not a valid name"))
    }
}

impl Secrets {
    /// The version of the secrets format that is written.
    pub const VERSION: u32 = 1;

    /// Makes an account's secrets file with no values.
    pub fn empty(account: &str) -> Self {
        Self { version: Self::VERSION, account: account.to_owned(), values: BTreeMap::new() }
    }

    /// Reads a secrets file from JSON. No error quotes its content.
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        // The parser's own message could quote a secret.
        let unquoted = |error: serde_json::Error| {
            FormatError::Damaged(format!("unexpected text at line {}, column {}", error.line(), error.column()))
        };
        if let Err(newer @ FormatError::Newer { .. }) = check_version(text, Self::VERSION) {
            return Err(newer);
        }
        serde_json::from_str(text).map_err(unquoted)
    }

    /// The value of one secret of a resource.
    pub fn get(&self, key: &Key, name: &str) -> Option<&str> {
        self.values.get(&key.to_string())?.get(name).map(String::as_str)
    }
}
