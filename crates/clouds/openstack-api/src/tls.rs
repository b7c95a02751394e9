//! Which servers are trusted, and the client's own certificate.

use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::{CryptoProvider, aws_lc_rs, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use crate::access::Environment;
use crate::settings::Values;

const MAX_PEM_BYTES: u64 = 16 << 20;

#[derive(Debug)]
struct Verifier {
    trust: Trust,
    crypto: Arc<CryptoProvider>,
}

#[derive(Debug)]
enum Trust {
    Anyone,
    /// As in the CLI, a bundle replaces the system's roots.
    Bundle(Vec<CertificateDer<'static>>, Arc<WebPkiServerVerifier>),
    /// Loaded at the first handshake, so that a cloud on plain HTTP needs no roots.
    System(OnceLock<Result<rustls_platform_verifier::Verifier, Error>>),
}

/// The provider takes a certificate or key itself where the CLI takes a path.
pub(crate) fn is_pem(setting: &str) -> bool {
    setting.contains("-----BEGIN")
}

pub(crate) fn config(values: &Values, environment: &Environment) -> Result<ClientConfig, String> {
    let crypto = Arc::new(aws_lc_rs::default_provider());
    let verifier = Verifier { trust: trust(values, environment, &crypto)?, crypto: Arc::clone(&crypto) };
    let builder = ClientConfig::builder_with_provider(crypto).with_safe_default_protocol_versions();
    let builder = builder.map_err(|error| format!("cannot set up TLS: {error}"))?;
    let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
    let Some(certificate) = values.get("cert") else { return Ok(builder.with_no_client_auth()) };
    let chain = load("client certificate", certificate, environment, certificates)?;
    let key = load("client key", values.get("key").unwrap_or(certificate), environment, |pem| {
        let key = PrivateKeyDer::from_pem_slice(pem).map_err(|_| "it holds no PEM key without a passphrase")?;
        aws_lc_rs::sign::any_supported_type(&key).map_err(|_| "its kind of key is not supported")
    })?;
    Ok(builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(CertifiedKey::new(chain, key)))))
}

fn trust(values: &Values, environment: &Environment, crypto: &Arc<CryptoProvider>) -> Result<Trust, String> {
    if values.flag("insecure") == Some(true) || values.flag("verify") == Some(false) {
        return Ok(Trust::Anyone);
    }
    // Python's requests, which the CLI uses, takes a `verify` that is no flag for a path.
    let path = values.get("cacert").or(values.get("verify").filter(|_| values.flag("verify").is_none()));
    let Some(bundle) = path.or(environment.get("REQUESTS_CA_BUNDLE")).or(environment.get("CURL_CA_BUNDLE")) else {
        return Ok(Trust::System(OnceLock::new()));
    };
    load("CA bundle", bundle, environment, |pem| {
        let (all, mut roots) = (certificates(pem)?, RootCertStore::empty());
        roots.add_parsable_certificates(all.iter().cloned());
        let verifier = WebPkiServerVerifier::builder_with_provider(roots.into(), Arc::clone(crypto)).build();
        Ok(Trust::Bundle(all, verifier.map_err(|_| "its certificates are damaged")?))
    })
}

fn certificates(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>, &'static str> {
    let all: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(pem).collect();
    all.ok().filter(|all| !all.is_empty()).ok_or("it holds no sound PEM certificate")
}

fn load<T>(
    what: &str,
    setting: &str,
    environment: &Environment,
    parse: impl FnOnce(&[u8]) -> Result<T, &'static str>,
) -> Result<T, String> {
    if is_pem(setting) {
        return parse(setting.as_bytes()).map_err(|reason| format!("cannot use the {what}: {reason}"));
    }
    let path = environment.path(setting);
    let unusable = |reason: &str| format!("cannot use the {what} {}: {reason}", path.display());
    let bytes = unclick_disk::read_bytes(&path, MAX_PEM_BYTES).map_err(|error| unusable(&error.to_string()))?;
    parse(unclick_disk::decode(&bytes).content.as_bytes()).map_err(unusable)
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match &self.trust {
            Trust::Anyone => Ok(ServerCertVerified::assertion()),
            Trust::System(system) => {
                let system = system.get_or_init(|| rustls_platform_verifier::Verifier::new(Arc::clone(&self.crypto)));
                system.as_ref().map_err(Clone::clone)?.verify_server_cert(shown, intermediates, name, ocsp, now)
            }
            Trust::Bundle(all, verifier) => match verifier.verify_server_cert(shown, intermediates, name, ocsp, now) {
                // `openssl req -x509` marks a server's own certificate as a CA, and the CLI accepts it from a bundle.
                // Its dates have been checked before this error is given.
                Err(error) if all.contains(shown) && format!("{error:?}").contains("CaUsedAsEndEntity") => {
                    verify_server_name(&ParsedCertificate::try_from(shown)?, name)?;
                    Ok(ServerCertVerified::assertion())
                }
                outcome => outcome,
            },
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if matches!(self.trust, Trust::Anyone) {
            return Ok(HandshakeSignatureValid::assertion());
        }
        verify_tls12_signature(message, certificate, signature, &self.crypto.signature_verification_algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if matches!(self.trust, Trust::Anyone) {
            return Ok(HandshakeSignatureValid::assertion());
        }
        verify_tls13_signature(message, certificate, signature, &self.crypto.signature_verification_algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.crypto.signature_verification_algorithms.supported_schemes()
    }
}
