//! Finds what an AWS account holds, as the catalogue describes it, and reads it into a snapshot.

mod account;
mod agenda;
mod catalog;
mod discover;
mod downloads;
mod error;
mod failure;
mod hints;
mod live;
mod project;
mod provider;
mod query;
mod read;
mod scan;

pub use account::Account;
pub use catalog::{Catalog, NameError, TypeSummary};
pub use downloads::file_hash;
pub use error::Error;
pub use live::{Live, Survey, survey};
pub use scan::{Progress, ProviderOptions, Scan, ScanOptions, scan};
