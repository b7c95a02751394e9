//! Installing from a registry on loopback.

use std::collections::BTreeMap;
use std::net::TcpListener;
use std::{env, fs};

use pgp::composed::{
    ArmorOptions, DetachedSignature, KeyType, SecretKeyParamsBuilder, SignedPublicKey, SignedSecretKey,
    SubkeyParamsBuilder,
};
use pgp::crypto::hash::HashAlgorithm;
use pgp::ser::Serialize;
use pgp::types::{Password, SigningKey};
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::tempdir;
use unclick_plugin::{Search, find, install};
use unclick_testkit::{rerun, serve};

use crate::support::{platform, search, widget, zip_of};

fn key(seed: u64) -> SignedSecretKey {
    let subkey = SubkeyParamsBuilder::default().key_type(KeyType::Ed25519Legacy).can_sign(true).build().unwrap();
    let mut params = SecretKeyParamsBuilder::default();
    params.key_type(KeyType::Ed25519Legacy).can_certify(true).can_sign(true);
    params.primary_user_id("Acme".into()).subkeys(vec![subkey]);
    params.build().unwrap().generate(StdRng::seed_from_u64(seed)).unwrap()
}

fn sign(key: &impl SigningKey, text: &str) -> Vec<u8> {
    let (rng, hash) = (StdRng::seed_from_u64(0), HashAlgorithm::Sha256);
    DetachedSignature::sign_binary_data(rng, key, &Password::empty(), hash, text.as_bytes())
        .unwrap()
        .to_bytes()
        .unwrap()
}

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// What the registry serves. A test spoils one part.
struct Release {
    version: &'static str,
    zip: Vec<u8>,
    checksum: String,
    checksums: String,
    signature: Vec<u8>,
    keys: Vec<SignedSecretKey>,
}

impl Release {
    fn good() -> Self {
        let zip = zip_of(&[("LICENSE", "terms"), ("terraform-provider-widget_v2.1.0", "program")]);
        let checksum = sha256(&zip);
        let other = format!("{}  terraform-provider-widget_2.1.0_plan9_arm.zip", sha256(b""));
        let checksums = format!("{other}\n{checksum}  terraform-provider-widget_2.1.0_{}.zip\n", platform());
        let keys = vec![key(1), key(2)];
        Self { version: "2.1.0", signature: sign(&keys[1].primary_key, &checksums), zip, checksum, checksums, keys }
    }

    /// Serves the registry as `origin`, which is empty unless the server plays a proxy.
    fn serve_as(self, origin: &'static str) -> String {
        let armor = |key| SignedPublicKey::from(key).to_armored_string(ArmorOptions::default()).unwrap();
        let keys: Vec<_> = self.keys.into_iter().map(|key| json!({ "ascii_armor": armor(key) })).collect();
        let description = json!({
            "download_url": "/files/zip", "shasums_url": "/files/sums", "shasums_signature_url": "/files/sig",
            "shasum": self.checksum, "signing_keys": { "gpg_public_keys": keys },
        });
        let endpoint = format!("/v1/p/acme/widget/{}/download/{}", self.version, platform().replace('_', "/"));
        let files = BTreeMap::from([
            ("/.well-known/terraform.json".to_owned(), json!({ "providers.v1": "/v1/p/" }).to_string().into_bytes()),
            (endpoint, description.to_string().into_bytes()),
            ("/files/zip".to_owned(), self.zip),
            ("/files/sums".to_owned(), self.checksums.into_bytes()),
            ("/files/sig".to_owned(), self.signature),
        ]);
        serve(move |request| {
            let file = request.target.strip_prefix(origin).and_then(|path| files.get(path));
            file.map_or((404, Vec::new()), |file| (200, file.clone()))
        })
    }

    fn serve(self) -> String {
        self.serve_as("")
    }
}

async fn assert_installs(registry: String) {
    let root = tempdir().unwrap();
    let search = Search { registry, ..search(root.path()) };
    let wanted = widget();
    let (first, second) = tokio::join!(install(&wanted, &search), install(&wanted, &search));
    let binary = first.unwrap();
    assert_eq!(second.unwrap(), binary);
    assert_eq!(fs::read_to_string(&binary.path).unwrap(), "program");
    assert_eq!(fs::read_dir(binary.path.ancestors().nth(2).unwrap()).unwrap().count(), 1);
    assert_eq!(find(&wanted, &search).unwrap(), Some(binary));
}

async fn assert_fails(registry: String, expected: &str) {
    let root = tempdir().unwrap();
    let search = Search { registry, ..search(root.path()) };
    let message = install(&widget(), &search).await.unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
    assert_eq!(fs::read_dir(&search.cache_dir).into_iter().flatten().count(), 0);
}

#[tokio::test]
async fn a_good_release_is_installed_even_by_two_runs_at_once() {
    assert_installs(Release::good().serve()).await;
}

#[tokio::test]
async fn a_subkey_may_sign() {
    let good = Release::good();
    let signature = sign(&good.keys[0].secret_subkeys[0].key, &good.checksums);
    assert_installs(Release { signature, ..good }.serve()).await;
}

#[tokio::test]
async fn a_zip_must_match_the_signed_checksum() {
    let zip = zip_of(&[("terraform-provider-widget", "another program")]);
    let checksum = sha256(&zip);
    assert_fails(Release { zip: zip.clone(), ..Release::good() }.serve(), "but the signed checksum is").await;
    assert_fails(Release { zip, checksum, ..Release::good() }.serve(), "checksum is not the signed one").await;
}

#[tokio::test]
async fn the_checksums_must_be_signed_by_a_listed_key() {
    let not_signed = "not signed by any key";
    assert_fails(Release { keys: vec![key(3)], ..Release::good() }.serve(), not_signed).await;
    assert_fails(Release { keys: Vec::new(), ..Release::good() }.serve(), not_signed).await;
    let good = Release::good();
    assert_fails(Release { checksums: format!("{}\n", good.checksums), ..good }.serve(), not_signed).await;
    assert_fails(Release { signature: b"trust me".into(), ..Release::good() }.serve(), "not an OpenPGP signature")
        .await;
}

#[tokio::test]
async fn a_signed_release_of_another_version_is_refused() {
    let good = Release::good();
    let checksums = good.checksums.replace("2.1.0", "1.0.0");
    let signature = sign(&good.keys[0].primary_key, &checksums);
    assert_fails(Release { checksums, signature, ..good }.serve(), "do not list it").await;
}

#[tokio::test]
async fn a_missing_version_is_named() {
    assert_fails(Release { version: "2.0.0", ..Release::good() }.serve(), "has no acme/widget provider 2.1.0").await;
}

#[tokio::test]
async fn a_server_that_is_no_registry_is_told_apart() {
    assert_fails(serve(|_| (503, Vec::new())), "the server answered 503").await;
    assert_fails(serve(|_| (200, b"<html>".into())), "not a provider registry's answer").await;
    assert_fails(serve(|_| (200, vec![b' '; 2 << 20])), "it is over 1 MiB").await;
}

#[tokio::test]
async fn an_unreachable_registry_points_at_the_plugin_dir() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    assert_fails(format!("http://{closed}"), "to work without the registry, pass --plugin-dir").await;
}

#[tokio::test]
async fn the_proxy_variables_are_honoured() {
    const ONLY_BY_PROXY: &str = "http://registry.invalid";
    if env::var_os("BEHIND_PROXY").is_some() {
        return assert_installs(ONLY_BY_PROXY.to_owned()).await;
    }
    let mut child = rerun("install::the_proxy_variables_are_honoured");
    child.env_clear().env("BEHIND_PROXY", "1").env("HTTP_PROXY", Release::good().serve_as(ONLY_BY_PROXY));
    let output = String::from_utf8(child.output().unwrap().stdout).unwrap();
    assert!(output.contains("1 passed"), "{output}");
}
