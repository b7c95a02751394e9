//! The client against a mock cloud on loopback.
#![allow(clippy::unwrap_used)]

mod endpoints;
mod gate;
mod login;
mod mock;
mod network;
mod paging;
mod recording;
mod retries;
