//! An AWS client, driven by tables derived from botocore's API models.
//!
//! The tables (`cargo xtask tables`) hold no operation that writes or hands out a secret,
//! so a `Client` cannot make one. `tables/withheld.txt` lists those that look like reads and are not.
//! The few writes of `unclick stack` have a table and a type of their own, `StackWriter`.

mod access;
mod cbor;
mod client;
mod config_files;
mod connection;
mod credentials;
mod describe;
mod download;
mod endpoint;
mod error;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod gate;
mod iam;
mod limits;
mod model;
mod not_offered;
mod object;
mod paging;
#[cfg(test)]
mod parity;
mod partition;
mod regions;
mod reply;
mod request;
mod retry;
mod role;
mod settings;
mod sign;
mod stack_writer;
mod table;
mod timestamp;
mod transport;

pub use access::Access;
pub use client::Client;
pub use describe::{Operation, Shape, describe};
pub use error::{Error, ErrorKind, is_denial};
pub use gate::{CREDENTIALS_FAILED, Denials, ProviderTraffic};
pub use iam::{Decrypts, decrypts, further_actions, iam_action, is_withheld, sensitive_actions};
pub use model::{is_service, service_by_id, signing_name, unpack_in_background};
pub use partition::{Partition, partition};
pub use reply::Forms;
pub use retry::Retry;
pub use stack_writer::StackWriter;
pub use unclick_gate::MaxRate;
