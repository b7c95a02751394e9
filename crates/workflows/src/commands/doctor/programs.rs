//! The checks of this machine: the provider, and Terraform or OpenTofu.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result};
use semver::Version;
use unclick_model::ProviderTags;
use unclick_plugin::{Provider, Requirement, Search};
use unclick_scan::{Diagnosis, ProviderOptions, Source};

use crate::commands::verify::INSTALL;
use crate::console::explained;

/// The first with import blocks.
const OLDEST: Version = Version::new(1, 5, 0);
const FOR_PROVIDER: &str = "give --plugin-dir a folder that `terraform providers mirror` filled, or leave it out and let an import download one";

/// Also the provider, if it starts. It is never downloaded here.
pub(super) async fn provider(required: &Requirement, source: &Source) -> (Diagnosis, Option<ProviderOptions>) {
    let name = format!("{}/{}", required.namespace, required.name);
    let start = async {
        let search = Search::from_env(source.plugin_dir.clone())?;
        let cache = &search.cache_dir;
        let writable = std::fs::create_dir_all(cache).and_then(|()| tempfile::tempfile_in(cache));
        let Some(binary) = unclick_plugin::find(required, &search)? else {
            writable.with_context(|| {
                format!("there is none, and {} cannot take one: set UNCLICK_CACHE_DIR", cache.display())
            })?;
            return anyhow::Ok(None);
        };
        Provider::start(&binary, cache, &[]).await?;
        let patience = source.patience();
        Ok(Some(ProviderOptions { binary, cache_dir: search.cache_dir, tags: ProviderTags::default(), patience }))
    };
    match start.await {
        Err(error) => (Diagnosis::Failed(explained(&error), FOR_PROVIDER.into()), None),
        Ok(None) => {
            let found = format!("{name} is not on this machine, so the first import downloads {}", required.usual());
            let remedy = "nothing, if the Terraform Registry can be reached. Else give --plugin-dir a mirror";
            (Diagnosis::Warning(found, remedy.into()), None)
        }
        Ok(Some(options)) => {
            let version = &options.binary.version;
            let tested = if *version == required.tested {
                String::new()
            } else {
                format!(" (unclick is tested with {})", required.tested)
            };
            let found = format!("{name} {version}{tested} starts, from {}", options.binary.path.display());
            (Diagnosis::Passed(found), Some(options))
        }
    }
}

/// An import does without it, but its output does not.
pub(super) async fn terraform(given: Option<&str>) -> Diagnosis {
    match version(given).await {
        Ok((path, version)) if version >= OLDEST => Diagnosis::Passed(format!("{version}, at {}", path.display())),
        Ok((path, version)) => {
            Diagnosis::Warning(format!("{} is {version}, which has no import blocks", path.display()), INSTALL.into())
        }
        Err(error) => Diagnosis::Warning(explained(&error), INSTALL.into()),
    }
}

async fn version(given: Option<&str>) -> Result<(PathBuf, Version)> {
    let path = unclick_project::find_program(given.map(Path::new))?;
    let mut command = tokio::process::Command::new(&path);
    command.arg("version").env("CHECKPOINT_DISABLE", "1").stdin(Stdio::null()).kill_on_drop(true);
    let printed = command.output().await.with_context(|| format!("cannot run {}", path.display()))?.stdout;
    let printed = String::from_utf8_lossy(&printed);
    let version = printed.split_whitespace().find_map(|word| word.strip_prefix('v')?.parse().ok());
    let version = version.with_context(|| format!("{} does not tell its version", path.display()))?;
    Ok((path, version))
}
