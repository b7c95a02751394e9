//! The client against a server on loopback. It reads the environment and the home folder,
//! so each test runs it in a child process that has its own.
#![allow(clippy::unwrap_used)]

mod credentials;
mod downloads;
mod failures;
mod network;
mod objects;
mod paging;
mod server;
mod user;
