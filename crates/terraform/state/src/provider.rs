//! How a state names a provider configuration: `module.m.provider["HOST/NAMESPACE/NAME"].ALIAS`.

use std::fmt;

/// OpenTofu reads this as its own registry, whereas Terraform would not read OpenTofu's as this one.
pub(crate) const DEFAULT_HOST: &str = "registry.terraform.io";

/// A configuration in the root module. The host is left to the state that will hold it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Configuration {
    /// `NAMESPACE/NAME`
    pub source: String,
    pub alias: Option<String>,
}

impl Configuration {
    /// Formats it as a state does, with this registry host.
    pub fn at(&self, host: &str) -> impl fmt::Display {
        fmt::from_fn(move |out| {
            write!(out, "provider[\"{host}/{}\"]", self.source)?;
            self.alias.iter().try_for_each(|alias| write!(out, ".{alias}"))
        })
    }

    /// Whether a state's provider address names this configuration, on any host.
    pub fn matches_address(&self, spelling: &str) -> bool {
        host_and_source(spelling).is_some_and(|(host, _)| self.at(host).to_string() == spelling)
    }
}

pub(crate) fn host_and_source(spelling: &str) -> Option<(&str, &str)> {
    let (_, rest) = spelling.split_once("provider[\"")?;
    rest.split_once('"')?.0.split_once('/')
}

/// The name of a provider that has no namespace, as up to Terraform 0.12. The built-in one needs none.
pub(crate) fn legacy_name(spelling: &str) -> Option<&str> {
    let name = match host_and_source(spelling) {
        Some((_, source)) => source.strip_prefix("-/")?,
        None => spelling.rsplit_once("provider.")?.1.split('.').next()?,
    };
    (name != "terraform" && unclick_model::is_identifier(name)).then_some(name)
}
