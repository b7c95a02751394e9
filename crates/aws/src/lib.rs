//! Finds what an AWS account holds, as the catalogue describes it, and reads it into a snapshot.

mod account;
mod agenda;
mod catalog;
mod discover;
mod error;
mod failure;
mod hints;
mod provider;
mod query;
mod read;
mod scan;

pub use account::Account;
pub use catalog::{Catalog, NameError, TypeSummary};
pub use error::Error;
pub use read::file_hash;
pub use scan::{Progress, Scan, ScanOptions, scan};
