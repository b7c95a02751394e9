//! A client for the APIs of an OpenStack cloud that can only read.
//!
//! It finds credentials as the `openstack` command does, logs in at Keystone, and takes each service's endpoint from
//! the catalogue. It also makes the provider's reads for the gate, so that the provider needs no credentials.

mod access;
mod catalogue;
mod client;
mod credentials;
mod discovery;
mod error;
mod gate;
mod paging;
mod read;
mod retry;
mod services;
mod session;
mod settings;
mod tls;
mod transport;
mod withheld;

pub use access::Access;
pub use client::Client;
pub use error::{Error, ErrorKind, LoginError};
pub use gate::{FailedCall, ProviderTraffic, failed_call, provider_environment};
pub use read::action;
pub use services::is_service;
pub use session::Identity;
pub use settings::{ProviderBlock, cloud_names};
