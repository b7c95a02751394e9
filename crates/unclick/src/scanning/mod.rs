//! What it takes to read an account: the login, the provider, and a place for what is read.

pub mod cluster;
pub mod long_tail;
pub mod providers;
pub mod scan_folder;
pub mod scanner;
