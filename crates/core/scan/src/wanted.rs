//! Which resources are wanted, in the user's own words. Each cloud resolves the names.

use std::path::PathBuf;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use unclick_model::selection::TagFilter;

use crate::{NamedFilter, TypeSettings};

/// The heading in the help of the flags that are here for Terraformer's scripts.
pub const TERRAFORMER_HEADING: &str = "Terraformer's flags";

/// The flags that select resources in every cloud.
#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Selection")]
pub struct Filters {
    /// Only these types, globs or groups, which `unclick types CLOUD` lists
    #[arg(long, short, value_name = "NAME,..", value_delimiter = ',')]
    pub resources: Vec<String>,
    /// Not these, named as in --resources
    #[arg(long, short = 'x', value_name = "NAME,..", value_delimiter = ',')]
    pub excludes: Vec<String>,
    /// Only what has this tag or label; if repeated, all of them
    #[arg(long = "tag", value_name = "KEY[=VALUE]")]
    pub tags: Vec<TagFilter>,
    /// Only this resource, with its parts, what it needs and what stands behind it; can be repeated
    #[arg(long = "from", value_name = "ID|NAME", value_parser = NonEmptyStringValueParser::new())]
    pub seeds: Vec<String>,
    /// Not what these manage: state files, `show -json` output (`-` for stdin), `s3://` URLs, project folders
    #[arg(long, value_name = "STATE", num_args = 1..)]
    pub unmanaged: Vec<PathBuf>,
    /// Only what matches `TYPE=ID:ID` or `[Type=TYPE;]Name=ATTRIBUTE[;Value=VALUE:VALUE]`
    #[arg(long = "filter", short = 'f', value_name = "FILTER,..", value_delimiter = ',', help_heading = TERRAFORMER_HEADING)]
    pub demands: Vec<NamedFilter>,
}

/// What the flags and the config file say together.
pub struct Wanted<'a> {
    pub filters: Filters,
    pub settings: &'a TypeSettings,
}

impl<'a> Wanted<'a> {
    /// All that the config file does not exclude.
    pub fn all(settings: &'a TypeSettings) -> Self {
        Self { filters: Filters::default(), settings }
    }

    /// The names that the config file excludes. One in `--resources` wins.
    pub fn excluded_by_config(&self) -> impl Iterator<Item = &String> {
        self.settings.excluded.iter().filter(|name| !self.filters.resources.contains(name))
    }

    /// Whether it tests what only reading a resource can show.
    pub fn needs_reading(&self) -> bool {
        let Filters { tags, seeds, demands, .. } = &self.filters;
        !(tags.is_empty() && seeds.is_empty() && demands.is_empty() && self.settings.excluded_names.is_empty())
    }
}
