//! Reads, writes and merges Terraform state.

mod attributes;
mod conflicts;
mod error;
mod file;
mod flatmap;
mod format;
mod instances;
mod legacy;
mod lock;
mod object;
mod private_file;
mod provider;
mod show_json;
mod state;
mod version4;

use unclick_model::Managed;

pub use error::Error;
pub use file::StateFile;
pub use format::MAX_BYTES;
use format::{Format, parse};
pub use instances::{NewInstance, instances};
pub use state::State;

/// The managed objects in a state of any version, or in what `show -json` prints for a state or a plan.
pub fn read_managed(bytes: &[u8], source: &str) -> Result<Vec<Managed>, Error> {
    let text = format::decode(bytes)?;
    match format::identify(&text)? {
        Format::Version4 => Ok(version4::managed(&version4::check(parse(&text)?)?, source)),
        Format::Legacy(_) => legacy::managed(parse(&text)?, source),
        Format::Shown => show_json::managed(parse(&text)?, source),
    }
}
