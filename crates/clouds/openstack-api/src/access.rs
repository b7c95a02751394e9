//! What the command line and the project say about reaching the cloud, over and above the CLI's settings.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use unclick_gate::{MaxRate, Replies};

use crate::ProviderBlock;

/// The cloud, regions and limits with which a `Client` connects.
#[derive(Clone, Default)]
pub struct Access {
    /// An entry of `clouds.yaml`. It overrides `OS_CLOUD` and the project's provider block.
    pub cloud: Option<String>,
    /// Names, or `all`. Without any, the configured region or the catalogue's only one is taken.
    pub regions: Vec<String>,
    /// The provider block of the project that is added to or synced.
    pub provider_setting: ProviderBlock,
    /// That project's folder, where the relative paths in the block start.
    pub project_folder: Option<PathBuf>,
    /// The most attempts at one call. A call is always made at least once.
    pub attempts: Option<u32>,
    /// The longest wait before a call's second attempt. It doubles for each further one.
    pub first_delay: Option<Duration>,
    pub max_rate: MaxRate,
    /// For the head of a reply, and again for each piece of its body.
    pub timeout: Option<Duration>,
    /// Every call goes by these. If they are a replay, no credentials are looked for.
    pub replies: Arc<Replies>,
    /// Takes the place of the process's environment variables.
    pub environment: Option<BTreeMap<String, String>>,
}

/// The environment variables that have a value.
pub(crate) struct Environment(BTreeMap<String, String>);

impl Environment {
    pub fn of(access: &Access) -> Self {
        let text = |text: std::ffi::OsString| text.into_string().ok();
        let own = || std::env::vars_os().filter_map(|(name, value)| text(name).zip(text(value))).collect();
        let mut all = access.environment.clone().unwrap_or_else(own);
        // An openrc file with Windows line ends leaves a carriage return in each value.
        all.values_mut().for_each(|value| value.truncate(value.trim_end_matches('\r').len()));
        all.retain(|_, value| !value.is_empty());
        Self(all)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// The `OS_*` variables, by the rest of their names.
    pub fn of_openstack(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|(name, value)| Some((name.strip_prefix("OS_")?, value.as_str())))
    }

    pub fn home(&self) -> Option<PathBuf> {
        self.get("HOME").or(self.get("USERPROFILE")).map(PathBuf::from)
    }

    /// A path in which a leading `~` stands for the home folder.
    pub fn path(&self, text: &str) -> PathBuf {
        let within_home = text.strip_prefix("~/").or(text.strip_prefix("~\\"));
        self.home().zip(within_home).map_or_else(|| text.into(), |(home, rest)| home.join(rest))
    }
}
