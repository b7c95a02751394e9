//! Where to look for a provider.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use etcetera::BaseStrategy;

use super::cli_config;
use super::mirror::TERRAFORM_HOST;
use crate::error::Error;

/// The folders and the registry in which to look for a provider.
#[derive(Clone, Debug)]
pub struct Search {
    /// A filesystem mirror that the user named. If set, the provider comes from there or not at all.
    pub plugin_dir: Option<PathBuf>,
    /// Where Terraform and OpenTofu keep providers, in order of preference.
    pub terraform_dirs: Vec<PathBuf>,
    pub cache_dir: PathBuf,
    /// The base URL for service discovery.
    pub registry: String,
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// `UNCLICK_CACHE_DIR`, else `unclick` in the platform's cache folder.
pub fn cache_dir() -> Result<PathBuf, Error> {
    let platform_cache = || Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("unclick"));
    variable("UNCLICK_CACHE_DIR").map(PathBuf::from).or_else(platform_cache).ok_or(Error::NoCacheDir)
}

impl Search {
    /// Finds Terraform's provider folders from the environment and its CLI configuration.
    pub fn from_env(plugin_dir: Option<PathBuf>) -> Result<Self, Error> {
        Ok(Self {
            plugin_dir,
            terraform_dirs: Environment { variable: &variable, home: env::home_dir() }.terraform_dirs(),
            cache_dir: cache_dir()?,
            registry: format!("https://{TERRAFORM_HOST}"),
        })
    }

    /// The mirror that `install` fills.
    pub(super) fn installed_dir(&self) -> PathBuf {
        self.cache_dir.join("providers")
    }
}

const MAX_CLI_CONFIG_BYTES: u64 = 4 << 20;

struct Environment<'a> {
    variable: &'a dyn Fn(&str) -> Option<OsString>,
    home: Option<PathBuf>,
}

impl Environment<'_> {
    fn terraform_dirs(&self) -> Vec<PathBuf> {
        let mut dirs = vec![self.path("TF_DATA_DIR").unwrap_or_else(|| ".terraform".into()).join("providers")];
        dirs.extend(self.path("TF_PLUGIN_CACHE_DIR"));
        for text in
            self.cli_config_files().iter().filter_map(|file| unclick_disk::read_text(file, MAX_CLI_CONFIG_BYTES).ok())
        {
            dirs.extend(cli_config::provider_dirs(&text, self.variable));
        }
        dirs.push("terraform.d/plugins".into());
        dirs.extend(self.settings_dir().map(|dir| dir.join("plugins")));
        dirs.extend(
            self.data_dirs().iter().flat_map(|dir| PLUGINS_IN_DATA_DIR.iter().map(|plugins| dir.join(plugins))),
        );
        dirs
    }

    fn cli_config_files(&self) -> Vec<PathBuf> {
        if let Some(file) = self.path("TF_CLI_CONFIG_FILE") {
            return vec![file];
        }
        let xdg_config = self.path("XDG_CONFIG_HOME").or_else(|| self.in_home(".config"));
        let main_files = if cfg!(windows) {
            ["terraform.rc", "tofu.rc"].map(|name| Some(self.path("APPDATA")?.join(name)))
        } else {
            [".terraformrc", ".tofurc"].map(|name| self.in_home(name))
        };
        let mut files: Vec<_> = main_files.into_iter().flatten().collect();
        files.extend(xdg_config.map(|dir| dir.join("opentofu/tofurc")));
        files.extend(self.settings_dir().map(|dir| tfrc_files(&dir)).unwrap_or_default());
        files
    }

    fn settings_dir(&self) -> Option<PathBuf> {
        if cfg!(windows) { Some(self.path("APPDATA")?.join("terraform.d")) } else { self.in_home(".terraform.d") }
    }

    fn data_dirs(&self) -> Vec<PathBuf> {
        if cfg!(windows) {
            self.path("APPDATA").into_iter().collect()
        } else if cfg!(target_os = "macos") {
            let user_dir = self.in_home("Library/Application Support");
            user_dir.into_iter().chain(["/Library/Application Support".into()]).collect()
        } else {
            let user_dir = self.path("XDG_DATA_HOME").or_else(|| self.in_home(".local/share"));
            let shared = (self.variable)("XDG_DATA_DIRS").unwrap_or_else(|| "/usr/local/share:/usr/share".into());
            user_dir.into_iter().chain(env::split_paths(&shared)).filter(|dir| dir.is_absolute()).collect()
        }
    }

    fn path(&self, variable: &str) -> Option<PathBuf> {
        (self.variable)(variable).map(PathBuf::from)
    }

    fn in_home(&self, path: &str) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join(path))
    }
}

const PLUGINS_IN_DATA_DIR: &[&str] = if cfg!(windows) {
    &["HashiCorp/Terraform/plugins"]
} else if cfg!(target_os = "macos") {
    &["io.terraform/plugins"]
} else {
    &["terraform/plugins", "opentofu/plugins"]
};

fn tfrc_files(dir: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "tfrc")).collect();
    files.sort();
    files
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use super::*;

    /// The folders searched, with the home folder shown as `~`.
    fn dirs(home: &Path, variables: &[(&str, &str)]) -> Vec<String> {
        let variable = |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.into());
        let dirs = Environment { variable: &variable, home: Some(home.to_owned()) }.terraform_dirs();
        dirs.iter().map(|dir| dir.to_str().unwrap().replace(home.to_str().unwrap(), "~")).collect()
    }

    #[test]
    fn the_project_comes_first_and_shared_folders_last() {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join(".terraformrc"), r#"plugin_cache_dir = "/terraformrc""#).unwrap();
        fs::write(home.path().join(".tofurc"), r#"plugin_cache_dir = "/tofurc""#).unwrap();
        fs::create_dir(home.path().join(".terraform.d")).unwrap();
        fs::write(home.path().join(".terraform.d/team.tfrc"), r#"plugin_cache_dir = "/team""#).unwrap();
        assert_eq!(
            dirs(home.path(), &[("TF_PLUGIN_CACHE_DIR", "/cache"), ("XDG_DATA_DIRS", "/shared:relative")]),
            [
                ".terraform/providers",
                "/cache",
                "/terraformrc",
                "/tofurc",
                "/team",
                "terraform.d/plugins",
                "~/.terraform.d/plugins",
                "~/.local/share/terraform/plugins",
                "~/.local/share/opentofu/plugins",
                "/shared/terraform/plugins",
                "/shared/opentofu/plugins",
            ]
        );
    }

    #[test]
    fn variables_replace_the_usual_places() {
        let home = tempfile::tempdir().unwrap();
        let named = home.path().join("named.rc");
        fs::write(&named, r#"plugin_cache_dir = "/named""#).unwrap();
        fs::write(home.path().join(".terraformrc"), r#"plugin_cache_dir = "/terraformrc""#).unwrap();
        let found = dirs(home.path(), &[("TF_CLI_CONFIG_FILE", named.to_str().unwrap()), ("TF_DATA_DIR", "/data")]);
        assert_eq!(found[..3], ["/data/providers", "/named", "terraform.d/plugins"]);
    }
}
