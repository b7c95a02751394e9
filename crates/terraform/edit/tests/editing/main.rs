#![expect(clippy::unwrap_used, reason = "helpers fail a test by panicking")]

mod additions;
mod comparing;
mod deletions;
mod modules;
mod project;
mod properties;
mod secrets;
mod settings;
mod syntaxes;
