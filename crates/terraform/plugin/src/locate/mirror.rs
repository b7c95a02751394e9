//! Terraform's filesystem mirror, the layout of its plugin cache and of `.terraform/providers` too.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::{fs, io};

use semver::Version;

use super::{Binary, Requirement, archive};
use crate::error::Error;
use crate::fingerprint::Fingerprint;

pub const TERRAFORM_HOST: &str = "registry.terraform.io";
const OPENTOFU_HOST: &str = "registry.opentofu.org";

/// One version of a provider, built for this platform.
pub struct Package {
    pub version: Version,
    /// The executable or the zip.
    path: PathBuf,
    pub is_zip: bool,
}

impl Package {
    pub fn into_binary(self, name: &str, cache_dir: &Path) -> Result<Binary, Error> {
        if !self.is_zip {
            return Ok(Binary { path: self.path, version: self.version });
        }
        // Kept apart from what `install` verified, and unpacked anew when the zip changes.
        let Fingerprint { place, content } = Fingerprint::of(&self.path).map_err(Error::io("read", &self.path))?;
        let folder = cache_dir.join("unpacked").join(format!("{place}-{content}"));
        let path = if let Some(path) = executable(&folder, name) {
            path
        } else {
            let zip = fs::File::open(&self.path).map_err(Error::io("read", &self.path))?;
            archive::unpack(zip, &self.path.display().to_string(), name, &folder)?
        };
        Ok(Binary { path, version: self.version })
    }
}

/// Every version in the mirror at `root`, supported or not.
pub fn packages(root: &Path, requirement: &Requirement) -> Result<Vec<Package>, Error> {
    let mut packages = Vec::new();
    for host in [TERRAFORM_HOST, OPENTOFU_HOST] {
        let folder = root.join(host).join(&requirement.namespace).join(&requirement.name);
        match fs::read_dir(&folder) {
            Ok(entries) => {
                packages.extend(entries.flatten().filter_map(|entry| package(entry.path(), &requirement.name)));
            }
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
            Err(error) => return Err(Error::io("read", &folder)(error)),
        }
    }
    Ok(packages)
}

fn package(path: PathBuf, name: &str) -> Option<Package> {
    let file_name = path.file_name()?.to_str()?;
    if let Ok(version) = file_name.parse() {
        return Some(Package { version, path: executable(&path.join(platform()), name)?, is_zip: false });
    }
    let rest = file_name.strip_prefix(&format!("terraform-provider-{name}_"))?;
    let version = rest.strip_suffix(&format!("_{}.zip", platform()))?.parse().ok()?;
    path.is_file().then_some(Package { version, path, is_zip: true })
}

/// The provider among the files of an unpacked package. Its name may go on with a version or `.exe`.
pub fn executable(folder: &Path, name: &str) -> Option<PathBuf> {
    let prefix = format!("terraform-provider-{name}");
    let is_provider = |path: &PathBuf| {
        let rest = path.file_name().and_then(|file_name| file_name.to_str()?.strip_prefix(&prefix));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['_', '.'])) && path.is_file()
    };
    // The shortest name, so that a checksum or a lock file beside it is not taken.
    fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).filter(is_provider).min()
}

/// Where the usual version lies unpacked, from the root of a mirror.
pub fn usual_dir(requirement: &Requirement) -> PathBuf {
    let (Requirement { namespace, name, .. }, version) = (requirement, requirement.usual());
    [TERRAFORM_HOST, namespace, name, &version.to_string(), &platform()].iter().collect()
}

pub fn usual_zip_name(requirement: &Requirement) -> String {
    format!("terraform-provider-{}_{}_{}.zip", requirement.name, requirement.usual(), platform())
}

/// The paths of the usual version, unpacked and packed, as examples for a message.
pub fn expected_layouts(requirement: &Requirement) -> (String, String) {
    let (Requirement { namespace, name, .. }, version) = (requirement, requirement.usual());
    let unpacked = usual_dir(requirement).join(format!("terraform-provider-{name}_v{version}"));
    let packed: PathBuf = [TERRAFORM_HOST, namespace, name, &usual_zip_name(requirement)].iter().collect();
    (unpacked.display().to_string(), packed.display().to_string())
}

/// Such as `linux_amd64`.
pub fn platform() -> String {
    let (os, arch) = os_and_arch();
    format!("{os}_{arch}")
}

/// This platform, by Go's names.
pub fn os_and_arch() -> (&'static str, &'static str) {
    let arch = match ARCH {
        "x86_64" => "amd64",
        "x86" => "386",
        "aarch64" => "arm64",
        other => other,
    };
    (if OS == "macos" { "darwin" } else { OS }, arch)
}
