//! OpenStack's own flags.

use anyhow::Result;
use clap::{Args, Command};
use unclick_openstack_api::Access;
use unclick_scan::{FlagGroup, PaceFlags, Setup};

#[derive(Default, Args)]
struct CloudFlag {
    /// An entry of clouds.yaml [default: the one in OS_CLOUD, else the OS_* variables]
    #[arg(long = "cloud", visible_alias = "os-cloud", value_name = "NAME")]
    #[allow(clippy::doc_markdown, reason = "it is the flag's help")]
    os_cloud: Option<String>,
}

pub(crate) fn add(group: FlagGroup, command: Command) -> Command {
    match group {
        FlagGroup::Credentials => CloudFlag::augment_args(command),
        FlagGroup::Connection => PaceFlags::augment_args(command),
        FlagGroup::Listing | FlagGroup::Selection => command,
    }
}

/// How the cloud is reached, by the flags of the running command.
pub(crate) fn access(setup: Setup) -> Result<Access> {
    let (CloudFlag { os_cloud }, pace) = (setup.flags()?, setup.flags::<PaceFlags>()?);
    Ok(Access {
        cloud: os_cloud.filter(|name| !name.is_empty()),
        attempts: pace.retry_number,
        first_delay: pace.first_delay(),
        max_rate: pace.max_rate.unwrap_or_default(),
        ..Access::default()
    })
}
