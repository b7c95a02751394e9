//! The flags that say how much is said.

use clap::Args;
use clap::builder::BoolishValueParser;
use unclick_console::Volume;

pub const GENERAL: &str = "For every command";

#[derive(Debug, Args)]
#[command(next_help_heading = GENERAL)]
pub struct VolumeFlags {
    /// Say only errors, warnings and problems
    #[arg(long, short, global = true, conflicts_with = "verbose")]
    quiet: bool,
    /// Also say each resource, note and step, and each call that failed; `-vv` logs every call
    // Terraformer's scripts may give it a value.
    #[arg(long, short, global = true, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    verbose: Vec<bool>,
}

impl VolumeFlags {
    /// How often `-v` is given.
    pub fn verbosity(&self) -> usize {
        self.verbose.iter().filter(|is_on| **is_on).count()
    }

    pub fn volume(&self) -> Volume {
        match (self.quiet, self.verbosity()) {
            (true, _) => Volume::Quiet,
            (_, 0) => Volume::Usual,
            _ => Volume::Verbose,
        }
    }
}
