//! Finds what an AWS account holds, as the catalogue describes it, and reads it into a snapshot.

mod account;
mod catalog;
mod default_tags;
mod discover;
mod downloads;
mod error;
mod failure;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod hints;
mod journal;
mod live;
mod lost_regions;
mod managed;
mod policy;
mod project;
mod provider;
mod provider_calls;
mod provider_failure;
mod query;
mod read;
mod read_plan;
mod restated_files;
mod scan;
mod states;
mod unsupported;
mod upgrade;
mod vanished;

pub use account::Account;
pub use catalog::{Catalog, Coverage, NameError, ServiceFile, Subcommand, TypeSummary};
pub use discover::StackTemplate;
pub use error::Error;
pub use journal::Journal;
pub use live::{Attachment, Inspection, Live, Part, StackResourceId, Survey, inspect, survey};
pub use managed::Claims;
pub use policy::{MAX_POLICY_CHARACTERS, Policy, PolicyOptions, policy};
pub use provider::ProviderOptions;
pub use scan::{ScanOptions, scan};
pub use unclick_aws_api::{Access, MaxRate, partition};
pub use upgrade::upgrade;
