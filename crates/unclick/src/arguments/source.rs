//! The flags that say which account is read, and how.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use unclick_aws::{Access, MaxRate};

use super::terraformer::HEADING;

pub const READ_TIMEOUT_SECONDS: u32 = 90;

#[derive(Debug, Args)]
pub struct Source {
    /// The cloud to read
    cloud: Cloud,
    /// The regions to read besides global services, or `all` that are enabled [default: the AWS CLI's region]
    #[arg(long, value_name = "REGION,..", value_delimiter = ',')]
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
    /// How often a call is attempted [default: as for the AWS CLI]
    #[arg(long, short = 'n', value_name = "N", help_heading = HEADING)]
    retry_number: Option<u32>,
    /// The longest wait before the first retry; it doubles for each further one
    #[arg(long, short = 'm', value_name = "MS", help_heading = HEADING)]
    retry_sleep_ms: Option<u32>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Cloud {
    Aws,
}

impl Source {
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
