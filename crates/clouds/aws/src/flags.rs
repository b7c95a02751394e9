//! AWS's own flags.

use std::time::Duration;

use anyhow::Result;
use clap::{Args, Command};
use unclick_aws_api::{Access, MaxRate};
use unclick_scan::{FlagGroup, Setup, TERRAFORMER_HEADING};

#[derive(Default, Args)]
struct CredentialFlags {
    /// A profile of the AWS CLI
    #[arg(long)]
    profile: Option<String>,
}

#[derive(Default, Args)]
struct ConnectionFlags {
    /// At most N calls a second to each service in each region; `off` slows down only when throttled [default: the
    /// limits that AWS documents]
    #[arg(long, value_name = "N|off")]
    max_rate: Option<MaxRate>,
    /// How often a call is attempted [default: as for the AWS CLI]
    #[arg(long, short = 'n', value_name = "N", help_heading = TERRAFORMER_HEADING)]
    retry_number: Option<u32>,
    /// The longest wait before the first retry; it doubles for each further one
    #[arg(long, short = 'm', value_name = "MS", help_heading = TERRAFORMER_HEADING)]
    retry_sleep_ms: Option<u32>,
}

#[derive(Default, Args)]
pub(crate) struct ListingFlags {
    /// Also import types that have no entry, where the provider or the Cloud Control API can list them
    #[arg(long)]
    pub long_tail: bool,
}

pub(crate) fn add(group: FlagGroup, command: Command) -> Command {
    match group {
        FlagGroup::Credentials => CredentialFlags::augment_args(command),
        FlagGroup::Connection => ConnectionFlags::augment_args(command),
        FlagGroup::Listing => ListingFlags::augment_args(command),
        FlagGroup::Selection => command,
    }
}

/// How AWS is reached, by the flags of the running command.
pub fn access(setup: Setup) -> Result<Access> {
    let (CredentialFlags { profile }, connection) = (setup.flags()?, setup.flags::<ConnectionFlags>()?);
    Ok(Access {
        // Terraformer's users give an empty one to get the keys in the environment.
        profile: profile.filter(|name| !name.is_empty()),
        attempts: connection.retry_number,
        first_delay: connection.retry_sleep_ms.map(|delay| Duration::from_millis(delay.into())),
        max_rate: connection.max_rate.unwrap_or_default(),
        ..Access::default()
    })
}
