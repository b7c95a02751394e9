//! The flags that say which account or cluster is read, and how.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use unclick_aws::{Access, MaxRate};

use super::terraformer::HEADING;
use crate::cloud::CloudName;
use crate::console;

pub(super) const KUBERNETES: &str = "Kubernetes";
pub const READ_TIMEOUT_SECONDS: u32 = 90;

#[derive(Debug, Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Source {
    /// The cloud to read
    pub cloud: CloudName,
    /// The regions to read besides global services, or `all` that are enabled [default: the AWS CLI's region]
    #[arg(long, visible_alias = "region", value_name = "REGION,..", value_delimiter = ',')]
    pub regions: Vec<String>,
    /// A profile of the AWS CLI
    #[arg(long)]
    profile: Option<String>,
    /// Also import SecureString parameters and secret versions, which reading decrypts
    #[arg(long)]
    pub with_secrets: bool,
    /// Also import types that have no entry, where the provider or the Cloud Control API can list them
    #[arg(long)]
    pub long_tail: bool,
    /// Take the provider from this Terraform filesystem mirror, and never download it
    #[arg(long, value_name = "DIR", env = "UNCLICK_PLUGIN_DIR")]
    pub plugin_dir: Option<PathBuf>,
    /// At most N calls a second to each service in each region; `off` slows down only when throttled [default: the
    /// limits that AWS documents]
    #[arg(long, value_name = "N|off")]
    max_rate: Option<MaxRate>,
    /// Do not read again what an interrupted or incomplete run of this command has read
    #[arg(long)]
    pub resume: bool,
    /// How long the provider may take over one resource before it is restarted
    #[arg(long, value_name = "SECONDS", default_value_t = READ_TIMEOUT_SECONDS, value_parser = clap::value_parser!(u32).range(1..))]
    pub read_timeout: u32,
    /// The kubeconfig's context to use [default: its current one]
    #[arg(long, value_name = "NAME", help_heading = KUBERNETES)]
    context: Option<String>,
    /// The kubeconfig to use [default: those in KUBECONFIG, else ~/.kube/config]
    #[arg(long, value_name = "FILE", help_heading = KUBERNETES)]
    kubeconfig: Option<PathBuf>,
    /// Also import what Helm, Argo CD or Flux manages
    #[arg(long, help_heading = KUBERNETES)]
    pub with_helm: bool,
    /// How often a call is attempted [default: as for the AWS CLI]
    #[arg(long, short = 'n', value_name = "N", help_heading = HEADING)]
    retry_number: Option<u32>,
    /// The longest wait before the first retry; it doubles for each further one
    #[arg(long, short = 'm', value_name = "MS", help_heading = HEADING)]
    retry_sleep_ms: Option<u32>,
}

impl Source {
    /// Such a flag may come from a config file that serves both clouds, and cannot widen what is read.
    pub fn warn_of_other_clouds_flags(&self) {
        let flags = match self.cloud {
            CloudName::Aws => {
                vec![
                    ("--context", self.context.is_some()),
                    ("--kubeconfig", self.kubeconfig.is_some()),
                    ("--with-helm", self.with_helm),
                ]
            }
            CloudName::Kubernetes => vec![
                ("--regions", !self.regions.is_empty()),
                ("--profile", self.profile().is_some()),
                ("--with-secrets", self.with_secrets),
                ("--long-tail", self.long_tail),
                ("--max-rate", self.max_rate.is_some()),
                ("--resume", self.resume),
                ("--retry-number", self.retry_number.is_some()),
                ("--retry-sleep-ms", self.retry_sleep_ms.is_some()),
            ],
        };
        for (flag, _) in flags.into_iter().filter(|(_, is_given)| *is_given) {
            console::warn(&format!("{flag} has no effect with {}", self.cloud.as_str()));
        }
    }

    pub fn cluster_access(&self) -> unclick_kubernetes::Access {
        unclick_kubernetes::Access { kubeconfig: self.kubeconfig.clone(), context: self.context.clone() }
    }

    /// Terraformer's users give an empty one to get the keys in the environment.
    pub fn profile(&self) -> Option<&str> {
        self.profile.as_deref().filter(|name| !name.is_empty())
    }

    pub fn access(&self) -> Access {
        Access {
            profile: self.profile().map(str::to_owned),
            attempts: self.retry_number,
            first_delay: self.retry_sleep_ms.map(|delay| Duration::from_millis(delay.into())),
            max_rate: self.max_rate.unwrap_or_default(),
            ..Access::default()
        }
    }
}
