//! The flags that say how much is said.

use clap::Args;
use clap::builder::BoolishValueParser;

use crate::console::Volume;

#[derive(Debug, Args)]
#[command(next_help_heading = super::GENERAL)]
pub struct VolumeFlags {
    /// Say only errors, warnings and problems
    #[arg(long, short, global = true, conflicts_with = "verbose")]
    quiet: bool,
    /// Also say each resource and note, and which programs are run
    // Terraformer's scripts may give it a value.
    #[arg(long, short, global = true, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    verbose: Option<bool>,
}

impl VolumeFlags {
    pub fn volume(&self) -> Volume {
        match (self.quiet, self.verbose) {
            (true, _) => Volume::Quiet,
            (_, Some(true)) => Volume::Verbose,
            _ => Volume::Usual,
        }
    }
}
