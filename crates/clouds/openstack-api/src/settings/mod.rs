//! Puts together the settings of one cloud from its files, the environment and the project's provider block.

mod files;
mod provider_block;
mod values;

use files::Clouds;
pub use provider_block::ProviderBlock;
use values::Entry;
pub(crate) use values::Values;

use crate::access::Environment;
use crate::{Access, LoginError};

/// What openstacksdk calls the cloud that the `OS_*` variables describe.
const CLOUD_OF_VARIABLES: &str = "envvars";
const SECRETS: [&str; 3] = ["password", "token", "application_credential_secret"];

/// All that is configured for one cloud.
pub(crate) struct Settings {
    /// None if no file was used.
    pub cloud: Option<String>,
    entry: Entry,
    /// From the environment and the provider block, which win over a region's own values.
    overrides: Values,
}

/// The clouds that `clouds.yaml` and `secure.yaml` define.
pub fn cloud_names(access: &Access) -> Result<Vec<String>, LoginError> {
    Ok(Clouds::load(&Environment::of(access), access.project_folder.as_deref())?.names())
}

impl Settings {
    pub fn load(access: &Access, environment: &Environment) -> Result<Self, LoginError> {
        let (block, mut overrides) = (&access.provider_setting, variables(environment));
        let chosen = access.cloud.as_deref().or(block.cloud.as_deref());
        let own_name = environment.get("OS_CLOUD_NAME").unwrap_or(CLOUD_OF_VARIABLES);
        let named = chosen.or(environment.get("OS_CLOUD")).filter(|name| *name != own_name);
        if named.is_none() {
            if SECRETS.iter().any(|name| block.login.has(name)) {
                // The block's kind of login is meant, whatever kind the environment has.
                remove_login(&mut overrides);
            }
            overrides.override_with(&block.login);
        }
        let (mut cloud, mut entry) = (None, Entry::default());
        if named.is_some() || !overrides.has("auth_url") {
            let clouds = Clouds::load(environment, access.project_folder.as_deref())?;
            let name = named.map_or_else(|| clouds.only_name(), |name| Ok(name.to_owned()))?;
            entry = clouds.entry(&name)?;
            cloud = Some(name);
        }
        if chosen.is_some() && named.is_some() {
            overrides = fill_gaps(&mut entry, overrides);
        }
        // The block's certificates and endpoints are for its own cloud.
        if access.cloud.is_none() || block.cloud.is_none() || access.cloud == block.cloud {
            overrides.override_with(&connection(access, environment));
        }
        overrides.set("region_name", block.region.as_deref().unwrap_or_default());
        Ok(Self { cloud, entry, overrides })
    }

    /// The region to use if none is asked for.
    pub fn region(&self) -> Option<&str> {
        let named = self.overrides.get("region_name").or(self.entry.values.get("region_name"));
        named.and_then(|names| names.split(',').next()).or(self.entry.regions.first().map(|(name, _)| name.as_str()))
    }

    /// The settings that hold in a region.
    pub fn in_region(&self, region: &str) -> Values {
        let mut values = self.entry.values.clone();
        let own = self.entry.regions.iter().filter(|(name, _)| name == region);
        own.for_each(|(_, own)| values.override_with(own));
        values.override_with(&self.overrides);
        values.set("region_name", region);
        values
    }
}

/// Takes out the secrets, and the kind of login that goes with them.
fn remove_login(values: &mut Values) {
    SECRETS.iter().chain(&["auth_type"]).for_each(|name| drop(values.remove(name)));
}

fn variables(environment: &Environment) -> Values {
    let mut values = Values::default();
    // `OS_PROJECT_*` wins over the older `OS_TENANT_*`, and `OS_INTERFACE` over `OS_ENDPOINT_TYPE`.
    let (old, new): (Vec<_>, _) = environment.of_openstack().partition(|(name, _)| name.starts_with("TENANT_"));
    old.into_iter().chain(new).filter(|(name, _)| *name != "CLOUD").for_each(|(name, text)| values.set(name, text));
    values
}

/// A cloud that is chosen outright wins over the variables, as in the provider. Returns those that still override it.
fn fill_gaps(entry: &mut Entry, mut variables: Values) -> Values {
    let keystone = |values: &Values| {
        values.get("auth_url").map(|url| url.trim_end_matches('/').trim_end_matches("/v3").to_ascii_lowercase())
    };
    let mut overrides = Values::default();
    // Another cloud's password must not be sent to this one.
    if keystone(&variables).zip(keystone(&entry.values)).is_none_or(|(one, other)| one == other) {
        overrides.set("region_name", &variables.remove("region_name").unwrap_or_default());
        if SECRETS.iter().any(|name| entry.values.has(name)) {
            remove_login(&mut variables);
        }
        entry.values.fill_from(&variables);
    }
    overrides
}

/// The block's settings for the connection, with its paths starting in the project's folder.
fn connection(access: &Access, environment: &Environment) -> Values {
    let mut values = access.provider_setting.connection.clone();
    for name in ["cacert", "cert", "key"] {
        if let Some(folder) = &access.project_folder
            && let Some(path) = values.get(name).filter(|text| !crate::tls::is_pem(text))
        {
            let path = folder.join(environment.path(path));
            values.set(name, &path.to_string_lossy());
        }
    }
    values
}
