//! Who is named as the author of a change, given a region's events.

#![expect(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod calls;
mod resources;
mod settings;
mod trail;
