//! AWS's own flags.

use anyhow::Result;
use clap::{Args, Command};
use unclick_aws_api::Access;
use unclick_scan::{FlagGroup, PaceFlags, Setup};

#[derive(Default, Args)]
struct CredentialFlags {
    /// A profile of the AWS CLI
    #[arg(long)]
    profile: Option<String>,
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
        FlagGroup::Connection => PaceFlags::augment_args(command),
        FlagGroup::Listing => ListingFlags::augment_args(command),
        FlagGroup::Selection => command,
    }
}

/// How AWS is reached, by the flags of the running command.
pub fn access(setup: Setup) -> Result<Access> {
    let (CredentialFlags { profile }, connection) = (setup.flags()?, setup.flags::<PaceFlags>()?);
    Ok(Access {
        // Terraformer's users give an empty one to get the keys in the environment.
        profile: profile.filter(|name| !name.is_empty()),
        attempts: connection.retry_number,
        first_delay: connection.first_delay(),
        max_rate: connection.max_rate.unwrap_or_default(),
        ..Access::default()
    })
}
