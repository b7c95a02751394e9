//! The flags that say which resources are wanted.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use unclick_aws::Catalog;
use unclick_kubernetes::LabelSelector;
use unclick_model::selection::{Selection, TagFilter};

use super::TypeSettings;
use super::source::KUBERNETES;
use super::terraformer::{HEADING, NamedFilter};
use crate::cloud::CloudName;
use crate::console;

#[derive(Debug, Args)]
#[command(next_help_heading = "Selection")]
pub struct Filters {
    /// Only these: types, globs (`aws_iam_*`), Terraformer's groups (sg, alb) or service:NAME; or kinds, as kubectl names them
    #[arg(long, short, value_name = "NAME,..", value_delimiter = ',')]
    resources: Vec<String>,
    /// Not these, named as in --resources
    #[arg(long, short = 'x', value_name = "NAME,..", value_delimiter = ',')]
    excludes: Vec<String>,
    /// Only what has this tag; if repeated, all of them
    #[arg(long = "tag", value_name = "KEY[=VALUE]")]
    tags: Vec<TagFilter>,
    /// Only this resource, with its parts, what it needs and what stands behind it; can be repeated
    #[arg(long = "from", value_name = "ID|ARN|NAME", value_parser = NonEmptyStringValueParser::new())]
    seeds: Vec<String>,
    /// Not what these manage: state files, `show -json` output (`-` for stdin), `s3://` URLs, project folders
    #[arg(long, value_name = "STATE", num_args = 1..)]
    pub unmanaged: Vec<PathBuf>,
    /// Only these namespaces and what is in them; `-n` is short for it [default: all but the system's]
    #[arg(long = "namespace", value_name = "NAME,..", value_delimiter = ',', value_parser = namespace, help_heading = KUBERNETES)]
    namespaces: Vec<String>,
    /// Only what has these labels, such as `app=web,tier!=cache`
    #[arg(long = "selector", short = 'l', value_name = "SELECTOR", help_heading = KUBERNETES)]
    selectors: Vec<LabelSelector>,
    /// Only what matches `TYPE=ID:ID` or `[Type=TYPE;]Name=ATTRIBUTE[;Value=VALUE:VALUE]`
    #[arg(long = "filter", short = 'f', value_name = "FILTER,..", value_delimiter = ',', help_heading = HEADING)]
    demands: Vec<NamedFilter>,
}

/// It becomes part of a URL.
fn namespace(name: &str) -> Result<String, &'static str> {
    let is_valid = !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    is_valid.then(|| name.to_owned()).ok_or("a namespace's name has only lower-case letters, digits and '-'")
}

impl Filters {
    pub fn of_cluster(&self, settings: &TypeSettings) -> Result<unclick_kubernetes::Selection> {
        CloudName::Kubernetes
            .refuse(&[("--unmanaged", !self.unmanaged.is_empty()), ("--filter", !self.demands.is_empty())])?;
        Ok(settings.restrict(unclick_kubernetes::Selection {
            namespaces: self.namespaces.clone(),
            selectors: self.selectors.iter().cloned().chain(self.tags.iter().map(LabelSelector::from)).collect(),
            resources: self.resources.clone(),
            excludes: self.excludes.clone(),
            seeds: self.seeds.clone(),
            ..Default::default()
        }))
    }

    pub fn selection(&self, catalog: &Catalog, settings: &TypeSettings) -> Result<Selection> {
        CloudName::Aws
            .refuse(&[("--namespace", !self.namespaces.is_empty()), ("--selector", !self.selectors.is_empty())])?;
        let excludes = [self.excludes.clone(), settings.excluded(catalog, &self.resources)?].concat();
        let (by_type, remarks) = catalog.select_types(&self.resources, &excludes)?;
        remarks.iter().for_each(|remark| console::say(remark));
        Ok(Selection {
            tags: self.tags.clone(),
            seeds: self.seeds.clone(),
            filters: self.demands.iter().map(|filter| filter.resolve(catalog)).collect::<Result<_, _>>()?,
            excluded_names: settings.excluded_names(catalog)?,
            ..by_type
        })
    }
}
