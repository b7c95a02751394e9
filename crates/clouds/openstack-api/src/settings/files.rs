//! Finds and reads `clouds.yaml`, `secure.yaml` and `clouds-public.yaml`, in the order of openstacksdk.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_saphyr::DuplicateKeyPolicy;

use super::values::Entry;
use crate::LoginError;
use crate::access::Environment;

const MAX_BYTES: u64 = 16 << 20;

type Entries = Option<BTreeMap<String, Option<Entry>>>;

#[derive(Default, Deserialize)]
struct File {
    clouds: Entries,
    #[serde(rename = "public-clouds")]
    profiles: Entries,
}

/// The clouds of the first `clouds.yaml`, with what the first `secure.yaml` adds.
pub(super) struct Clouds {
    entries: BTreeMap<String, Entry>,
    /// Says which file was read, or that there is none.
    origin: String,
    folders: Vec<PathBuf>,
}

impl Clouds {
    pub fn load(environment: &Environment, project_folder: Option<&Path>) -> Result<Self, LoginError> {
        let folders = folders(environment, project_folder);
        let named = |variable| environment.get(variable).map(|path| environment.path(path));
        let wanted = named("OS_CLIENT_CONFIG_FILE");
        let clouds = first(wanted.clone(), &folders, "clouds")?;
        let secure = first(named("OS_CLIENT_SECURE_FILE"), &folders, "secure")?;
        let found = clouds.as_ref().map(|(path, _)| path);
        let mut origin = found.map_or_else(
            || "there is no clouds.yaml in this folder, ~/.config/openstack or /etc/openstack".to_owned(),
            |path| format!("the clouds were read from {}", path.display()),
        );
        if let Some(wanted) = wanted.filter(|wanted| Some(wanted) != found) {
            origin = format!("{origin}, and {} from OS_CLIENT_CONFIG_FILE cannot be opened", wanted.display());
        }
        let mut entries = BTreeMap::<String, Entry>::new();
        for (name, entry) in clouds.into_iter().chain(secure).filter_map(|(_, file)| file.clouds).flatten() {
            entries.entry(name).or_default().override_with(&entry.unwrap_or_default());
        }
        Ok(Self { entries, origin, folders })
    }

    pub fn names(&self) -> Vec<String> {
        self.entries.keys().cloned().collect()
    }

    /// The cloud that is meant when none is named.
    pub fn only_name(&self) -> Result<String, LoginError> {
        let (mut names, origin) = (self.names(), &self.origin);
        if names.len() > 1 {
            let names = names.join(", ");
            return Err(LoginError::Settings(format!("choose a cloud with --cloud or OS_CLOUD: {names} ({origin})")));
        }
        let remedy = "put a cloud in clouds.yaml, or set the OS_* variables of an openrc file";
        let none =
            format!("found no OpenStack credentials: OS_AUTH_URL is not set, and no cloud is defined ({origin})");
        names.pop().ok_or_else(|| LoginError::Settings(format!("{none}; {remedy}")))
    }

    /// A cloud's settings, on top of those of its profile.
    pub fn entry(&self, name: &str) -> Result<Entry, LoginError> {
        let Some(own) = self.entries.get(name) else {
            let others = if self.entries.is_empty() { "none".to_owned() } else { self.names().join(", ") };
            let message = format!("there is no cloud {name:?}; defined are: {others} ({})", self.origin);
            return Err(LoginError::Settings(message));
        };
        let Some(profile) = own.values.get("profile") else { return Ok(own.clone()) };
        let profiles = first(None, &self.folders, "clouds-public")?.and_then(|(_, file)| file.profiles);
        let mut entry = profiles.and_then(|mut all| all.remove(profile)).flatten().unwrap_or_default();
        entry.override_with(own);
        Ok(entry)
    }
}

/// Terraform runs in the project's folder, so that comes before our own.
fn folders(environment: &Environment, project_folder: Option<&Path>) -> Vec<PathBuf> {
    let variable = |name| environment.get(name).map(PathBuf::from);
    let in_home = |rest| environment.home().map(|home| home.join(rest));
    let (user, site): (_, Vec<PathBuf>) = if cfg!(windows) {
        let vendors = |name| variable(name).map(|folder| folder.join("OpenStack"));
        (vendors("LOCALAPPDATA"), vendors("ProgramData").into_iter().collect())
    } else if cfg!(target_os = "macos") {
        (in_home("Library/Application Support"), vec!["/Library/Application Support".into()])
    } else {
        let site = environment.get("XDG_CONFIG_DIRS").unwrap_or("/etc/xdg");
        (variable("XDG_CONFIG_HOME"), std::env::split_paths(site).collect())
    };
    let parents = user.into_iter().chain(in_home(".config")).chain(site).chain(["/etc".into()]);
    let near = project_folder.map(Path::to_owned).into_iter().chain([PathBuf::new()]);
    near.chain(parents.map(|parent| parent.join("openstack"))).collect()
}

/// A damaged file is an error. The CLI would go on to the next one, which may be for another cloud.
fn first(named: Option<PathBuf>, folders: &[PathBuf], stem: &str) -> Result<Option<(PathBuf, File)>, LoginError> {
    let in_folder = |folder: &PathBuf| ["yaml", "yml", "json"].map(|end| folder.join(format!("{stem}.{end}")));
    for path in named.into_iter().chain(folders.iter().flat_map(in_folder)) {
        let unusable = |reason: String| LoginError::Settings(format!("cannot read {}: {reason}", path.display()));
        match unclick_disk::read_text(&path, MAX_BYTES) {
            Ok(text) => return parse(&text).map_err(unusable).map(|file| Some((path, file))),
            Err(error) if is_absence(error.kind()) => {}
            Err(error) => return Err(unusable(error.to_string())),
        }
    }
    Ok(None)
}

fn is_absence(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::NotFound | ErrorKind::PermissionDenied | ErrorKind::NotADirectory)
}

/// The parser's own message is left out, since it can quote a password.
fn parse(text: &str) -> Result<File, String> {
    let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::LastWins, strict_booleans: true };
    let file: Result<Option<File>, _> = serde_saphyr::from_str_with_options(text, options);
    file.map(Option::unwrap_or_default).map_err(|error| {
        let place = error.location().map(|at| format!(" at line {}, column {}", at.line(), at.column()));
        format!("its YAML is damaged, or not laid out as a list of clouds,{}", place.unwrap_or_default())
            .trim_end_matches(',')
            .to_owned()
    })
}
