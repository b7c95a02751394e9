//! The flags that say how any cloud is read.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

const READ_TIMEOUT_SECONDS: u32 = 90;

/// Where a scan looks, and with which provider.
#[derive(Debug, Args)]
pub struct Source {
    /// The regions to read besides global services, or `all` that are enabled [default: your usual one]
    #[arg(long, visible_alias = "region", value_name = "REGION,..", value_delimiter = ',')]
    pub regions: Vec<String>,
    /// Also import stored secrets, such as secret versions, which reading decrypts
    #[arg(long)]
    pub with_secrets: bool,
    /// Take the provider from this Terraform filesystem mirror, and never download it
    #[arg(long, value_name = "DIR", env = "UNCLICK_PLUGIN_DIR")]
    pub plugin_dir: Option<PathBuf>,
    /// How long the provider may take over one resource before it is restarted
    #[arg(long, value_name = "SECONDS", default_value_t = READ_TIMEOUT_SECONDS, value_parser = clap::value_parser!(u32).range(1..))]
    pub read_timeout: u32,
}

impl Default for Source {
    fn default() -> Self {
        Self { regions: Vec::new(), with_secrets: false, plugin_dir: None, read_timeout: READ_TIMEOUT_SECONDS }
    }
}

impl Source {
    /// How long to wait for one answer.
    pub fn patience(&self) -> Duration {
        Duration::from_secs(self.read_timeout.into())
    }
}
