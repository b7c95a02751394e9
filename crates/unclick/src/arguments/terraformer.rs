//! The flags and notations that are here for Terraformer's scripts.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, ensure};
use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use unclick_aws::{Catalog, NameError};
use unclick_model::selection::Filter;

use crate::WrongUsage;

pub const HEADING: &str = "Terraformer's flags";
pub(super) const PROVIDER: &str = "{provider}";
pub const SERVICE: &str = "{service}";

/// As in Go, a switch may be given a value.
#[derive(Debug, Args)]
#[command(next_help_heading = HEADING)]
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

pub fn refuse_plans(words: &[OsString]) -> Result<()> {
    let is = |at: usize, word: &str| words.get(at).is_some_and(|given| given == word);
    ensure!(
        !(is(1, "plan") || is(1, "import") && is(2, "plan")),
        WrongUsage(
            "unclick has no plan files. In place of `plan aws`, run `unclick scan aws --out FILE`; in place of `import \
             plan`, run `unclick generate FILE`, and rename resources in the names.json that it writes"
                .into()
        )
    );
    Ok(())
}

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
    pub fn folder(&self, output: &Path, provider: &str) -> PathBuf {
        let pieces: Vec<OsString> =
            self.common.replace(PROVIDER, provider).split("{output}").map(OsString::from).collect();
        let folder: PathBuf = Path::new(&pieces.join(output.as_os_str())).components().collect();
        if folder.as_os_str().is_empty() { ".".into() } else { folder }
    }
}

/// A filter whose type is still a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedFilter {
    ty: Option<String>,
    path: String,
    values: Option<Vec<String>>,
}

impl FromStr for NamedFilter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected TYPE=ID:ID or [Type=TYPE;]Name=ATTRIBUTE[;Value=VALUE:VALUE]";
        let (ty, path, values) = match text.strip_prefix("Type=").map(|rest| rest.split_once(';')) {
            None if !text.starts_with("Name=") => {
                let (ty, ids) = text.split_once('=').ok_or(EXPECTED)?;
                (Some(ty), "id", Some(ids))
            }
            typed => {
                let typed = typed.map(|parts| parts.ok_or(EXPECTED)).transpose()?;
                let rest = typed.map_or(text, |(_, rest)| rest).strip_prefix("Name=").ok_or(EXPECTED)?;
                let (path, values) = rest.split_once(';').map_or((rest, None), |(path, values)| (path, Some(values)));
                let values = values.map(|values| values.strip_prefix("Value=").ok_or(EXPECTED)).transpose()?;
                (typed.map(|(ty, _)| ty), path, values)
            }
        };
        let values = values.map(split_values).filter(|values| !values.is_empty());
        if path.is_empty() || (path == "id" && values.is_none()) {
            return Err(EXPECTED);
        }
        Ok(Self { ty: ty.filter(|ty| !ty.is_empty()).map(str::to_owned), path: path.to_owned(), values })
    }
}

/// At colons, but for those within single quotes.
fn split_values(text: &str) -> Vec<String> {
    let mut is_quoted = false;
    let ends_value = |character| {
        is_quoted ^= character == '\'';
        character == ':' && !is_quoted
    };
    text.split(ends_value).map(|value| value.replace('\'', "")).filter(|value| !value.is_empty()).collect()
}

impl NamedFilter {
    pub fn resolve(&self, catalog: &Catalog) -> Result<Filter, NameError> {
        let types = self.ty.as_ref().map(|name| catalog.types_filtered(name)).transpose()?;
        Ok(Filter { types: types.map(FromIterator::from_iter), path: self.path.clone(), values: self.values.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_syntaxes_of_a_filter_are_read() {
        let filter = |ty: Option<&str>, path: &str, values: Option<&[&str]>| NamedFilter {
            ty: ty.map(str::to_owned),
            path: path.into(),
            values: values.map(|values| values.iter().map(|value| (*value).to_owned()).collect()),
        };
        for (text, expected) in [
            ("vpc=a:b", filter(Some("vpc"), "id", Some(&["a", "b"]))),
            ("sns='arn:aws:x'::b", filter(Some("sns"), "id", Some(&["arn:aws:x", "b"]))),
            ("Name=tags.Team", filter(None, "tags.Team", None)),
            ("Name=tags.a;Value=b=c;d", filter(None, "tags.a", Some(&["b=c;d"]))),
            ("Type=sg;Name=vpc_id;Value=a:b", filter(Some("sg"), "vpc_id", Some(&["a", "b"]))),
            ("Type=sg;Name=tags.a", filter(Some("sg"), "tags.a", None)),
        ] {
            assert_eq!(text.parse(), Ok(expected), "{text}");
        }
        for text in ["", "vpc", "vpc=", "Type=sg", "Type=sg;Value=a", "Name=", "Name=a;b"] {
            assert!(text.parse::<NamedFilter>().is_err(), "{text}");
        }
    }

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
