//! Finds what an AWS account holds, as the catalogue describes it, and reads it into a snapshot.

mod account;
mod api;
mod authors;
mod backend;
mod bulk;
mod catalog;
mod cloud;
mod default_tags;
mod discover;
mod doctor;
mod downloads;
mod error;
mod failure;
mod flags;
mod live;
mod lost_regions;
mod policy;
mod project;
mod provider;
mod provider_failure;
mod read;
mod scan;
mod states;
mod tags;
mod terraforming;
mod upgrade;

pub use account::Account;
pub use catalog::Catalog;
pub use cloud::REGISTRATION;
pub use discover::{StackTemplate, elements, text};
pub use error::Error;
pub use flags::access;
pub use live::{Addition, Attachment, Inspection, Live, Part, Revealed, StackResourceId, Survey, inspect, survey};
pub use scan::AccountScan;
pub use terraforming::TerraformingFlags;
pub use unclick_aws_api::Access;
pub use unclick_catalog::ServiceFile;
use unclick_catalog::query;

type Claims<'a> = unclick_catalog::Claims<'a, catalog::CloudFormation>;
