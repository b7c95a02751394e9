//! Makes the client's settings from a context. The `kube` crate's own way fails on a `NO_PROXY` that kubectl accepts.

use std::sync::Arc;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use kube::Config;
use kube::config::Cluster;
use rustls::crypto::{CryptoProvider, KeyProvider, aws_lc_rs};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{Signer, SigningKey};
use rustls::{SignatureAlgorithm, SignatureScheme};

use crate::kubeconfig::Chosen;
use crate::proxy;

type Fault = Box<dyn std::error::Error>;

/// Also returns what the kubeconfig calls the cluster.
pub(crate) fn of(chosen: &Chosen) -> Result<(String, Config), Fault> {
    let all = &chosen.merged;
    let context =
        all.contexts.iter().find(|named| named.name == chosen.context).and_then(|named| named.context.as_ref());
    let context = context.ok_or("it is empty")?;
    let cluster =
        all.clusters.iter().find(|named| named.name == context.cluster).and_then(|named| named.cluster.as_ref());
    let cluster = cluster.ok_or_else(|| format!("the kubeconfig has no cluster {:?}", context.cluster))?;
    let user = all.auth_infos.iter().find(|named| Some(&named.name) == context.user.as_ref());

    let mut config = Config::new(cluster.server.as_ref().ok_or("its cluster has no server")?.parse()?);
    config.auth_info = user.and_then(|named| named.auth_info.clone()).unwrap_or_default();
    if let Some(exec) = config.auth_info.exec.as_mut().filter(|exec| exec.provide_cluster_info) {
        exec.cluster = Some(cluster.try_into()?);
    }
    let proxy = cluster.proxy_url.clone().filter(|url| !url.is_empty());
    let proxy = proxy.or_else(|| proxy::for_server(&config.cluster_url, |name| env::var(name).ok()));
    config.proxy_url = proxy.map(|url| url.parse()).transpose()?;
    config.root_cert =
        authorities(cluster).map_err(|cause| format!("cannot read its certificate authority: {cause}"))?;
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or_default();
    config.disable_compression = cluster.disable_compression.unwrap_or_default();
    config.tls_server_name.clone_from(&cluster.tls_server_name);
    accept_version_1_certificates();
    Ok((context.cluster.clone(), config))
}

fn authorities(cluster: &Cluster) -> Result<Option<Vec<Vec<u8>>>, Fault> {
    let pem = match (cluster.certificate_authority_data.as_deref(), cluster.certificate_authority.as_deref()) {
        (Some(data), _) if !data.is_empty() => BASE64_STANDARD.decode(data.split_whitespace().collect::<String>())?,
        (_, Some(path)) if !path.is_empty() => fs::read(path)?,
        _ => return Ok(None),
    };
    Ok(Some(CertificateDer::pem_slice_iter(&pem).map(|der| Ok(der?.to_vec())).collect::<Result<_, Fault>>()?))
}

/// `openssl x509 -req` makes such client certificates, and the API server takes them. rustls cannot parse one, and
/// parses ours only to compare it with the public key, so it is not shown that key. The server still compares them.
fn accept_version_1_certificates() {
    // It fails only when this has run before.
    drop(CryptoProvider { key_provider: &UncomparedKeys, ..aws_lc_rs::default_provider() }.install_default());
}

#[derive(Debug)]
struct UncomparedKeys;

impl KeyProvider for UncomparedKeys {
    fn load_private_key(&self, der: PrivateKeyDer<'static>) -> Result<Arc<dyn SigningKey>, rustls::Error> {
        Ok(Arc::new(UncomparedKey(aws_lc_rs::sign::any_supported_type(&der)?)))
    }
}

#[derive(Debug)]
struct UncomparedKey(Arc<dyn SigningKey>);

impl SigningKey for UncomparedKey {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        self.0.choose_scheme(offered)
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        self.0.algorithm()
    }
}
