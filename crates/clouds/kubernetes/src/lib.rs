//! Finds what people made in a Kubernetes cluster, and reads it into a snapshot. It sends nothing but GET requests.

mod authors;
mod catalog;
mod client_settings;
mod cloud;
mod cluster;
mod error;
mod flags;
mod gate;
mod identity;
mod intent;
mod kinds;
mod kubeconfig;
mod listing;
mod managed;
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

use catalog::Catalog;
pub use cloud::REGISTRATION;
use cluster::Cluster;
use error::{Error, NameError};
use manifest::MANIFEST_TYPE;
use selection::Selection;
use selector::LabelSelector;
