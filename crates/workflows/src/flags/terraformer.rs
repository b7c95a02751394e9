//! The flags and notations that are here for Terraformer's scripts.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use unclick_scan::TERRAFORMER_HEADING;

pub(super) const PROVIDER: &str = "{provider}";
pub(super) const SERVICE: &str = "{service}";

/// As in Go, a switch may be given a value.
#[derive(Debug, Args)]
#[command(next_help_heading = TERRAFORMER_HEADING)]
pub struct TerraformerFlags {
    /// The folder to write, made of {output} and {provider}; with {service}, a root module for each group
    #[arg(long, short, value_name = "PATTERN")]
    pub path_pattern: Option<PathPattern>,
    /// Write a module's resources into one file, resources.tf
    #[arg(long, short = 'C', value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub compact: Option<bool>,
    /// The syntax of Terraform code [default: hcl]
    #[arg(long, short = 'O', value_enum)]
    pub output: Option<Syntax>,
    /// `local` is --tfstate
    #[arg(long, short, value_parser = ["local", "bucket"], hide_possible_values = true)]
    pub state: Option<String>,
    #[arg(long, short, hide = true)]
    bucket: Option<String>,
    #[arg(long, short, hide = true, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = BoolishValueParser::new())]
    connect: Option<bool>,
    #[arg(long, short = 'S', hide = true, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = BoolishValueParser::new())]
    no_sort: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Syntax {
    Hcl,
    Json,
}

impl TerraformerFlags {
    pub fn refusal(&self) -> Option<&'static str> {
        let wants_bucket =
            self.state.as_deref() == Some("bucket") || self.bucket.as_ref().is_some_and(|name| !name.is_empty());
        wants_bucket.then_some(
            "unclick never uploads state, so --state=bucket and --bucket have no meaning here. Leave them out, add a \
             backend to versions.tf, and apply the import blocks; or use --tfstate, then `terraform init -migrate-state`",
        )
    }

    /// On the flags that change nothing here.
    pub fn remarks(&self) -> impl Iterator<Item = &'static str> {
        let unlinked = (self.connect == Some(false)).then_some(
            "--connect=false has no effect: resources always refer to each other, with no remote state. For blocks that \
             stand alone, use `unclick terraforming`.",
        );
        let unsorted = (self.no_sort == Some(true))
            .then_some("--no-sort has no effect: the order is always the same, and lists keep theirs. Leave it out.");
        unlinked.into_iter().chain(unsorted)
    }
}

/// A value of `--path-pattern`.
#[derive(Clone, Debug)]
pub struct PathPattern {
    /// The folder that holds everything.
    common: String,
    /// From the first part that names a service.
    pub per_service: Option<String>,
}

impl FromStr for PathPattern {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.replace("{output}", "").replace(PROVIDER, "").replace(SERVICE, "").contains(['{', '}']) {
            return Err("only {output}, {provider} and {service} can stand in braces");
        }
        let Some(service) = text.find(SERVICE) else { return Ok(Self { common: text.to_owned(), per_service: None }) };
        let (common, rest) = text.split_at(text[..service].rfind('/').map_or(0, |slash| slash + 1));
        let is_inside = Path::new(rest).components().all(|part| matches!(part, Component::Normal(_)));
        if !is_inside || rest.contains("{output}") {
            return Err("{service} must name a folder below the output, as in {output}/{provider}/{service}/");
        }
        let parts: Vec<&str> = rest.split('/').filter(|part| !["", "."].contains(part)).collect();
        Ok(Self { common: common.to_owned(), per_service: Some(parts.join("/")) })
    }
}

impl PathPattern {
    /// The folder that holds everything.
    pub fn folder(&self, output: &Path, provider: &str) -> PathBuf {
        let pieces: Vec<OsString> =
            self.common.replace(PROVIDER, provider).split("{output}").map(OsString::from).collect();
        let folder: PathBuf = Path::new(&pieces.join(output.as_os_str())).components().collect();
        if folder.as_os_str().is_empty() { ".".into() } else { folder }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_cut_where_services_part() {
        let parts = |text: &str| {
            text.parse().map(|pattern: PathPattern| (pattern.folder(Path::new("out"), "aws"), pattern.per_service))
        };
        assert_eq!(parts("{output}/{provider}/"), Ok(("out/aws".into(), None)));
        assert_eq!(
            parts("{output}/{provider}-{service}/prod/"),
            Ok(("out".into(), Some("{provider}-{service}/prod".into())))
        );
        assert_eq!(parts("{service}"), Ok((".".into(), Some("{service}".into()))));
        for text in ["{output}/{region}", "{output}/{service}/..", "{output}-{service}"] {
            assert!(parts(text).is_err(), "{text}");
        }
    }
}
