//! Gets hold of a provider's executable, and says where from.

use std::path::PathBuf;

use anyhow::Result;
use unclick_console as console;
use unclick_plugin::{Binary, Provider, Requirement, Search};

/// The one that was `found` on this machine, else a download.
pub async fn obtain(found: Option<Binary>, requirement: &Requirement, search: &Search) -> Result<Binary> {
    let binary = if let Some(binary) = found {
        binary
    } else {
        if requirement.supported.matches(requirement.usual()) {
            console::say(&format!("Downloading the {} provider {}", requirement.name, requirement.usual()));
        }
        unclick_plugin::install(requirement, search).await?
    };
    console::mention(&format!("Provider {}, from {}", binary.version, binary.path.display()));
    Ok(binary)
}

/// For the lint, which takes no other version, since an entry may name what an earlier one lacks.
pub async fn start_tested(usual: Requirement, plugin_dir: Option<PathBuf>) -> Result<Provider> {
    start_offline(&Requirement { supported: format!("={}", usual.tested).parse()?, ..usual }, plugin_dir).await
}

/// A provider that is asked only for its schemas.
pub async fn start_offline(requirement: &Requirement, plugin_dir: Option<PathBuf>) -> Result<Provider> {
    let search = Search::from_env(plugin_dir)?;
    let binary = obtain(unclick_plugin::find(requirement, &search)?, requirement, &search).await?;
    Ok(Provider::start(&binary, &search.cache_dir, &[]).await?)
}
