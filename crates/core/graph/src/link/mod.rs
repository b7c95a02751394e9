//! Turns ids and names into references, adds the orderings that no reference implies, and breaks cycles.

pub(crate) mod absorb;
pub(crate) mod cycles;
pub(crate) mod identifiers;
pub(crate) mod profiles;
pub(crate) mod references;
pub(crate) mod waits;

use crate::Error;
use crate::load::node::Graph;

/// Finds every edge. Selecting and both formats start from these.
pub(crate) fn connect(graph: &mut Graph) -> Result<(), Error> {
    references::link(graph)?;
    waits::add_waits(graph);
    profiles::follow_profiles(graph);
    Ok(())
}
