//! Linking, grouping and folding, on a made-up cloud.

#![allow(clippy::unwrap_used, reason = "in a test, a panic is the failure")]

mod cloud;
mod collections;
mod corrections;
mod edits;
mod environments;
mod estates;
mod evaluator;
mod filters;
mod host;
mod labels;
mod links;
mod membership;
mod modules;
mod picks;
mod pins;
mod placement;
mod properties;
mod roots;
mod standalone;
mod systems;
mod variables;
