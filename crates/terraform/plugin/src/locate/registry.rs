//! Downloads a provider by the registry protocol, and installs it once it is verified.

use std::fs::{self, File};
use std::io::Write;
use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use reqwest::{Client, Response, StatusCode, Url};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::{Binary, Requirement, Search, archive, mirror, signature};
use crate::error::{Error, root_cause};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// The longest silence. A download as a whole may take any time.
const READ_TIMEOUT: Duration = Duration::from_secs(30);
const LARGEST_DOCUMENT: usize = 1 << 20;
const LARGEST_ZIP: usize = 1 << 30;

#[derive(Deserialize)]
struct Services {
    #[serde(rename = "providers.v1")]
    providers: String,
}

#[derive(Deserialize)]
struct Release {
    download_url: String,
    shasums_url: String,
    shasums_signature_url: String,
    shasum: String,
    signing_keys: SigningKeys,
}

#[derive(Deserialize)]
struct SigningKeys {
    gpg_public_keys: Option<Vec<SigningKey>>,
}

#[derive(Deserialize)]
struct SigningKey {
    ascii_armor: String,
}

/// Downloads the usual version into the cache, where [`find`](super::find) sees it from then on.
///
/// The zip must match a list of checksums that is signed by a key which the registry gives for the provider.
pub async fn install(requirement: &Requirement, search: &Search) -> Result<Binary, Error> {
    let supported = &requirement.supported;
    if !supported.matches(requirement.usual()) {
        return Err(Error::NotInstalled { provider: requirement.address(), supported: supported.clone() });
    }
    let base = Url::parse(&search.registry).map_err(|error| failed(&search.registry, error))?;
    let registry = Registry::new(base)?;
    let (release_url, release) = registry.release(requirement).await?;

    // Our own name for the zip, not the registry's: the signed list then vouches for the version and platform too.
    let file_name = mirror::usual_zip_name(requirement);
    let untrusted = |reason: &str| Error::Untrusted { file: file_name.clone(), reason: reason.to_owned() };
    let checksums = registry.document(&join(&release_url, &release.shasums_url)?).await?;
    let signed = registry.document(&join(&release_url, &release.shasums_signature_url)?).await?;
    let keys = release.signing_keys.gpg_public_keys.iter().flatten().map(|key| key.ascii_armor.as_str());
    signature::verify(&checksums, &signed, keys).map_err(|reason| untrusted(&reason))?;
    let expected = signature::listed_checksum(&checksums, &file_name)
        .ok_or_else(|| untrusted("the signed checksums do not list it"))?;
    if !expected.eq_ignore_ascii_case(&release.shasum) {
        return Err(untrusted("the registry's checksum is not the signed one"));
    }

    let (zip, actual) = registry.download(&join(&release_url, &release.download_url)?, &search.cache_dir).await?;
    if actual != expected {
        return Err(untrusted(&format!("its SHA-256 is {actual}, but the signed checksum is {expected}")));
    }

    let (label, name) = (file_name.clone(), requirement.name.clone());
    let folder = search.installed_dir().join(mirror::usual_dir(requirement));
    let unpacked = tokio::task::spawn_blocking(move || archive::unpack(zip, &label, &name, &folder)).await;
    let path = unpacked.map_err(|error| Error::Archive { file: file_name, reason: error.to_string() })??;
    Ok(Binary { path, version: requirement.usual().clone() })
}

struct Registry {
    base: Url,
    http: Client,
}

impl Registry {
    fn new(base: Url) -> Result<Self, Error> {
        let mut builder = Client::builder()
            .user_agent(concat!("unclick/", env!("CARGO_PKG_VERSION")))
            .https_only(base.scheme() == "https")
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(READ_TIMEOUT);
        // As in Terraform, the proxy variables do not apply to this machine itself.
        if is_loopback(&base) {
            builder = builder.no_proxy();
        }
        let http = builder.build().map_err(|error| failed(&base, root_cause(&error)))?;
        Ok(Self { base, http })
    }

    /// The description of the usual version, and the URL that its links are relative to.
    async fn release(&self, requirement: &Requirement) -> Result<(Url, Release), Error> {
        let discovery = self.get(&join(&self.base, "/.well-known/terraform.json")?).await?;
        let (discovery_url, services): (_, Services) = json(discovery).await?;

        let (provider, version) = (requirement.address(), requirement.usual().clone());
        let (os, arch) = mirror::os_and_arch();
        let link = format!("{}/{provider}/{version}/download/{os}/{arch}", services.providers.trim_end_matches('/'));
        let response = self.get(&join(&discovery_url, &link)?).await?;
        if response.status() == StatusCode::NOT_FOUND {
            let registry = self.base.origin().ascii_serialization();
            return Err(Error::NotPublished { registry, provider, version, platform: mirror::platform() });
        }
        json(response).await
    }

    async fn document(&self, url: &Url) -> Result<Vec<u8>, Error> {
        body(self.get(url).await?).await
    }

    /// Streams to a file without a name, which no crash can leave behind. Also returns its SHA-256.
    async fn download(&self, url: &Url, folder: &Path) -> Result<(File, String), Error> {
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let mut file = tempfile::tempfile_in(folder).map_err(Error::io("write in", folder))?;
        let mut digest = Sha256::new();
        let keep = |chunk: &[u8]| {
            digest.update(chunk);
            file.write_all(chunk).map_err(Error::io("write in", folder))
        };
        each_chunk(self.get(url).await?, LARGEST_ZIP, keep).await?;
        Ok((file, hex::encode(digest.finalize())))
    }

    async fn get(&self, url: &Url) -> Result<Response, Error> {
        self.http.get(url.clone()).send().await.map_err(|error| failed(url, root_cause(&error)))
    }
}

async fn json<T: DeserializeOwned>(response: Response) -> Result<(Url, T), Error> {
    let url = response.url().clone();
    match serde_json::from_slice(&body(response).await?) {
        Ok(parsed) => Ok((url, parsed)),
        Err(error) => Err(failed(url, format!("this is not a provider registry's answer ({error})"))),
    }
}

async fn body(response: Response) -> Result<Vec<u8>, Error> {
    let mut body = Vec::new();
    let keep = |chunk: &[u8]| {
        body.extend_from_slice(chunk);
        Ok(())
    };
    each_chunk(response, LARGEST_DOCUMENT, keep).await?;
    Ok(body)
}

async fn each_chunk(
    mut response: Response,
    limit: usize,
    mut keep: impl FnMut(&[u8]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut url = response.url().clone();
    // A redirect often ends at a signed URL, which has no place in a message.
    url.set_query(None);
    if !response.status().is_success() {
        return Err(failed(url, format!("the server answered {}", response.status())));
    }
    let mut room = limit;
    while let Some(chunk) = response.chunk().await.map_err(|error| failed(&url, root_cause(&error)))? {
        room = room.checked_sub(chunk.len()).ok_or_else(|| failed(&url, format!("it is over {} MiB", limit >> 20)))?;
        keep(&chunk)?;
    }
    Ok(())
}

fn join(base: &Url, link: &str) -> Result<Url, Error> {
    base.join(link).map_err(|error| failed(link, error))
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn failed(url: impl std::fmt::Display, reason: impl std::fmt::Display) -> Error {
    Error::Download { url: url.to_string(), reason: reason.to_string() }
}
