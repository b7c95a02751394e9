//! What a cloud supplies, and the scan that is the same for all of them.
//!
//! A cloud is a [`Registration`] that loads a [`Cloud`]. Its [`Connection`] lists the account, and hands the
//! [`Listing`] to [`read_listing`], which reads, resumes, samples, and leaves out what is managed already.

mod claims;
mod cloud;
mod filter;
mod journal;
mod listing;
mod pace_flags;
pub mod providers;
mod refusals;
mod registry;
mod run;
mod source;
mod type_settings;
pub mod user_catalog;
mod vanished;
mod wanted;

pub use claims::{Claims, ClaimsByIdentity, Identity};
pub use cloud::{Account, Cloud, Connection, Diagnosis, Login, LoginChecks, NamedLogin, PolicyRequest, Secrecy};
pub use filter::NamedFilter;
pub use journal::Journal;
pub use listing::{Depth, Failure, Focus, Item, Listing, ProviderOptions, Reading, ScanOptions};
pub use pace_flags::PaceFlags;
pub use registry::{BackendAt, Clouds, FlagGroup, Registration, Setup};
pub use run::read_listing;
pub use source::Source;
pub use type_settings::TypeSettings;
pub use vanished::{NOT_FOUND, VANISHED};
pub use wanted::{Filters, TERRAFORMER_HEADING, Wanted};
