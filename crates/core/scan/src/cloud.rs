//! All that the rest of unclick knows of a cloud.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use async_trait::async_trait;
use serde_json::Value as Json;
use unclick_changes::Change;
use unclick_console::{WrongUsage, explained, refusal};
use unclick_gate::Replies;
use unclick_model::rules::Rules;
use unclick_model::{Format, Ignored, Key, Managed, Pattern, Scan, Snapshot, Value};
use unclick_plugin::Requirement;

use crate::claims::ClaimsByIdentity;
use crate::{Claims, Identity, ScanOptions, Source, Wanted};

/// A cloud with its catalogue and its own flags. Only `connect` and `check_login` reach it over the network.
///
/// A new cloud writes the methods that have no default.
#[async_trait(?Send)]
pub trait Cloud {
    /// The Terraform provider, which has the cloud's name, and the versions that the catalogue is written for.
    fn provider(&self) -> Requirement;

    /// The rules for naming, linking and ordering resources in one output format.
    fn rules(&self, format: Format) -> &Rules;

    /// The Terraform types that go by a name which `--resources` takes.
    fn types_named(&self, name: &str) -> Result<Vec<String>>;

    /// By type, the group that Terraformer has it in.
    fn groups_by_type(&self) -> BTreeMap<String, String>;

    /// What `import CLOUD list` prints: the groups that `--resources` takes.
    fn group_names(&self) -> Vec<&str>;

    /// What `unclick types` prints.
    fn describe_types(&self, as_json: bool) -> Result<String>;

    /// By type, the arguments that a first plan may update only to record them.
    fn recorded(&self) -> Vec<(&str, Vec<&str>)>;

    /// Drops what is not wanted from each account's snapshot.
    fn select(&mut self, snapshots: &mut [Snapshot], wanted: &Wanted) -> Result<()>;

    /// Checks the selection, and then the credentials.
    async fn connect<'a>(&'a self, login: &Login<'_>) -> Result<Box<dyn Connection + 'a>>;

    /// What a resource of the provider stands for. Of an import block, `attributes` has only the `id`.
    fn identify(&self, ty: &str, attributes: &Json) -> Option<Identity> {
        let id = attributes["id"].as_str().filter(|_| ty.starts_with(&self.provider().name))?;
        Some(Identity::of(&Key { ty: ty.to_owned(), region: None, id: id.to_owned() }))
    }

    /// Matches the objects of states with live resources. By default, by what `identify` says of each.
    fn claims<'a>(&'a self, objects: &'a [Managed]) -> Box<dyn Claims + 'a> {
        Box::new(ClaimsByIdentity::new(objects, Box::new(|ty, attributes| self.identify(ty, attributes))))
    }

    /// For each object of a state, whether the selection takes it.
    fn selects(&self, objects: &[Managed], _wanted: &Wanted) -> Result<Vec<bool>> {
        Ok(vec![true; objects.len()])
    }

    /// What the catalogue knows of the secrets in a managed object, beyond its schema.
    fn secrecy(&self, _ty: &str, _attributes: &Json) -> Secrecy {
        Secrecy::default()
    }

    /// What a profile would give as the `group` of the resource with this handle.
    fn group_of(&self, _handle: &Key) -> Option<String> {
        None
    }

    /// `connect` for `doctor`, with a diagnosis of each step.
    async fn check_login<'a>(&'a self, login: &Login<'_>) -> Result<LoginChecks<'a>> {
        let (diagnosis, connection) = match self.connect(login).await {
            Ok(connection) => (Diagnosis::Passed(connection.account().description), Some(connection)),
            Err(error) if error.is::<WrongUsage>() => return Err(error),
            Err(error) => (Diagnosis::of_error(&error), None),
        };
        Ok((vec![("identity", diagnosis)], connection))
    }

    /// The set of credentials that the flags chose by name, which Terraform must then use too.
    fn named_login(&self) -> Option<NamedLogin> {
        None
    }

    /// The environment variables that a version of the provider needs, whatever the login. Without one, any version.
    fn provider_variables(&self, _version: Option<&str>) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Adds the types that have no entry, and says whether the flags asked for them. Without a format, it is for all.
    async fn add_listable_types(&mut self, _source: &Source, _format: Option<Format>) -> Result<bool> {
        Ok(false)
    }

    /// Brings a snapshot of version 1 up to date, offline.
    fn upgrade(&self, _snapshot: &mut Snapshot) -> Result<()> {
        Ok(())
    }

    /// The keys whose values are no secrets, whatever they sound like.
    fn harmless_keys(&self) -> &[String] {
        &[]
    }

    /// The members of a call's reply that are secret whatever they hold, so that no recording may keep them.
    fn secret_members(&self, _call: &str) -> &[&str] {
        &[]
    }

    /// The faults that `unclick types --check` finds in the catalogue.
    async fn catalog_faults(&self, _plugin_dir: Option<PathBuf>) -> Result<BTreeSet<String>> {
        bail!(refusal("--check", &self.provider().name))
    }

    /// The documents of the read-only policy that a scan needs.
    fn policy(&self, _request: &PolicyRequest) -> Result<Vec<String>> {
        bail!(refusal("policy", &self.provider().name))
    }
}

/// Checked credentials for one account, and the selection that is to be scanned there.
#[async_trait(?Send)]
pub trait Connection {
    /// What the credentials reach.
    fn account(&self) -> Account;

    /// Lists the account once, and calls `read_listing` for each format.
    async fn scan(&self, options: &ScanOptions<'_>) -> Result<Scan>;

    /// For each of the objects, which have their live values, the arguments that a controller moves.
    async fn controlled(&self, objects: &[Managed]) -> Result<Vec<Vec<Ignored>>> {
        Ok(vec![Vec::new(); objects.len()])
    }

    /// Each object as the API gives it, for the types whose provider echoes that. One that cannot be read is null.
    async fn documents(&self, objects: &[Managed]) -> Result<Vec<Value>> {
        Ok(vec![Value::Null; objects.len()])
    }

    /// For a cloud whose states name no account: whether it is sure that none of the objects is here.
    async fn lacks_all_of(&self, _objects: &[Managed]) -> Result<bool> {
        Ok(false)
    }

    /// The state files, each with its URL, at a URL with the registration's `state_scheme`.
    async fn read_states(&self, url: &str, _max_bytes: u64) -> Result<Vec<(String, Vec<u8>)>> {
        bail!("{url} is not in this cloud")
    }

    /// Sets the author of each change that the cloud's own records leave no doubt about. An error says why some may
    /// lack one, and those that were found by then stay.
    async fn add_authors(&self, _changes: &mut [Change]) -> Result<()> {
        Ok(())
    }
}

/// The arguments of one resource that hold secrets, and those that hold none whatever the schema says.
#[derive(Default)]
pub struct Secrecy {
    pub secret: Vec<Pattern>,
    pub public: Vec<Pattern>,
}

/// What is scanned as one, such as an account, a project or a cluster.
pub struct Account {
    pub id: String,
    /// The family of its regions. Empty in a cloud without regions.
    pub partition: String,
    /// A line that says where the scan goes, and as whom.
    pub description: String,
}

/// What a cloud is told when it is to connect.
#[derive(Clone)]
pub struct Login<'a> {
    pub source: &'a Source,
    pub wanted: &'a Wanted<'a>,
    /// Gives a value in the provider block of the project that is added to, if there is one and it is known.
    pub project_setting: &'a dyn Fn(&[&str]) -> Option<Json>,
    /// That project's folder, where the relative paths in the block start.
    pub project_folder: Option<&'a Path>,
    /// Every call goes by these. If they are a replay, the cloud must look for no credentials.
    pub replies: Arc<Replies>,
}

impl<'a> Login<'a> {
    /// For a scan that is for no project.
    pub fn new(source: &'a Source, wanted: &'a Wanted<'a>) -> Self {
        Self { source, wanted, project_setting: &|_| None, project_folder: None, replies: Arc::default() }
    }

    /// A text in the project's provider block, unless it is empty.
    pub fn project_text(&self, path: &[&str]) -> Option<String> {
        (self.project_setting)(path)?.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
    }
}

/// A set of credentials that has a name, such as a profile.
pub struct NamedLogin {
    pub name: String,
    /// The flag that names it to unclick.
    pub flag: &'static str,
    /// The environment variable that names it to Terraform.
    pub variable: &'static str,
    /// The environment variables that would win over that one.
    pub overridden_by: &'static [&'static str],
}

/// What one of `doctor`'s checks found. The second text says how to mend it.
pub enum Diagnosis {
    Passed(String),
    /// An import may work all the same.
    Warning(String, String),
    Failed(String, String),
    /// Skipped, because an earlier check failed.
    Skipped(&'static str),
}

impl Diagnosis {
    /// For an error that says by itself what to do.
    pub fn of_error(error: &anyhow::Error) -> Self {
        Self::Failed(explained(error), "see to that error, and run this again".into())
    }
}

/// Each step of a login by name, and the connection if they led to one.
pub type LoginChecks<'a> = (Vec<(&'static str, Diagnosis)>, Option<Box<dyn Connection + 'a>>);

/// The scan that a policy is to allow.
pub struct PolicyRequest<'a> {
    pub wanted: &'a Wanted<'a>,
    /// None for every format.
    pub format: Option<Format>,
    pub regions: &'a [String],
    pub with_secrets: bool,
    /// Whether it is also for `sync`, which asks who made each change.
    pub for_sync: bool,
    /// Whether it must do without wildcards.
    pub exact: bool,
}
