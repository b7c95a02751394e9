//! Getting hold of a provider's executable: from a folder on this machine, or from a registry.

mod archive;
pub(crate) mod cli_config;
mod mirror;
mod registry;
mod search;
mod signature;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use semver::{Version, VersionReq};

use self::mirror::Package;
pub use self::registry::install;
pub use self::search::{Search, cache_dir};
use crate::error::Error;

/// The provider that is wanted.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Requirement {
    pub namespace: String,
    pub name: String,
    pub tested: Version,
    /// For a tested version that is too old to start a project with.
    pub preferred: Option<Version>,
    pub supported: VersionReq,
}

/// A provider's executable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binary {
    pub path: PathBuf,
    pub version: Version,
}

impl Requirement {
    /// The version that is taken if it is installed, and that is downloaded if none is.
    pub fn usual(&self) -> &Version {
        self.preferred.as_ref().filter(|version| self.supported.matches(version)).unwrap_or(&self.tested)
    }

    fn address(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }
}

/// Looks on this machine for the usual version, else the newest supported one. A zip is unpacked into the cache.
///
/// With a `plugin_dir` nothing else is searched, and the result is never `None`.
pub fn find(requirement: &Requirement, search: &Search) -> Result<Option<Binary>, Error> {
    let chosen = if let Some(folder) = &search.plugin_dir {
        Some(in_plugin_dir(folder, requirement)?)
    } else {
        let installed = search.installed_dir();
        let folders = search.terraform_dirs.iter().chain([&installed]);
        // These folders are only guesses, so one that cannot be read is as good as empty.
        best(folders.flat_map(|folder| mirror::packages(folder, requirement).unwrap_or_default()), requirement)
    };
    chosen.map(|package| package.into_binary(&requirement.name, &search.cache_dir)).transpose()
}

fn in_plugin_dir(folder: &Path, requirement: &Requirement) -> Result<Package, Error> {
    let packages = mirror::packages(folder, requirement)?;
    let found: BTreeSet<Version> = packages.iter().map(|package| package.version.clone()).collect();
    best(packages, requirement).ok_or_else(|| {
        let (folder, provider, supported) = (folder.to_owned(), requirement.address(), requirement.supported.clone());
        if found.is_empty() {
            let (unpacked, packed) = mirror::expected_layouts(requirement);
            Error::NotInPluginDir { folder, provider, supported, unpacked, packed }
        } else {
            Error::UnsupportedVersions { folder, provider, found: found.into_iter().collect(), supported }
        }
    })
}

/// Among equals, one that needs no unpacking, and then the first.
fn best(packages: impl IntoIterator<Item = Package>, requirement: &Requirement) -> Option<Package> {
    packages.into_iter().filter(|package| requirement.supported.matches(&package.version)).min_by_key(|package| {
        (package.version != *requirement.usual(), Reverse(package.version.clone()), package.is_zip)
    })
}
