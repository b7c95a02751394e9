//! Decides which resources of a snapshot a selection takes.

pub(crate) mod error;
pub(crate) mod filters;
pub(crate) mod membership;
pub(crate) mod narrow;
pub(crate) mod neighbours;
pub(crate) mod picking;
pub(crate) mod reach;
pub(crate) mod seeds;
