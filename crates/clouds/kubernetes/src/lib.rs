//! Finds what people made in a Kubernetes cluster, and reads it into a snapshot. It sends nothing but GET requests.

mod catalog;
mod client_settings;
mod cluster;
mod error;
mod intent;
mod kinds;
mod kubeconfig;
mod listing;
mod manifest;
mod object;
mod ownership;
mod profile;
mod proxy;
mod read;
mod scan;
mod selection;
mod selector;
mod skip;
mod typed;
mod upgrade;

pub use catalog::{Catalog, KindSummary};
pub use cluster::Cluster;
pub use error::{Error, NameError};
pub use kubeconfig::Access;
pub use manifest::{MANIFEST_ARGUMENTS, MANIFEST_TYPE};
pub use scan::{ScanOptions, scan};
pub use selection::Selection;
pub use selector::LabelSelector;
pub use upgrade::upgrade;
