//! Kubernetes' own flags.

use std::path::PathBuf;

use clap::{Args, Command};
use unclick_scan::FlagGroup;

use crate::LabelSelector;

#[derive(Default, Args)]
pub(crate) struct ClusterFlags {
    /// The kubeconfig's context to use [default: its current one]
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
    /// The kubeconfig to use [default: those in KUBECONFIG, else ~/.kube/config]
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
}

#[derive(Default, Args)]
pub(crate) struct HelmFlag {
    /// Also import what Helm, Argo CD or Flux manages
    #[arg(long)]
    pub with_helm: bool,
}

#[derive(Default, Args)]
pub(crate) struct ObjectFlags {
    /// Only these namespaces and what is in them [default: all but the system's]
    #[arg(long = "namespace", short, value_name = "NAME,..", value_delimiter = ',', value_parser = namespace)]
    pub namespaces: Vec<String>,
    /// Only what has these labels, such as `app=web,tier!=cache`
    #[arg(long = "selector", short = 'l', value_name = "SELECTOR")]
    pub selectors: Vec<LabelSelector>,
}

/// It becomes part of a URL.
fn namespace(name: &str) -> Result<String, &'static str> {
    let is_valid = !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    is_valid.then(|| name.to_owned()).ok_or("a namespace's name has only lower-case letters, digits and '-'")
}

pub(crate) fn add(group: FlagGroup, command: Command) -> Command {
    match group {
        // The generated provider block names the context.
        FlagGroup::Credentials => command,
        FlagGroup::Connection => ClusterFlags::augment_args(command),
        FlagGroup::Listing => HelmFlag::augment_args(command),
        FlagGroup::Selection => ObjectFlags::augment_args(command),
    }
}
