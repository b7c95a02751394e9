//! Certificates, proxies, redirects and the size of a reply.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, IsCa, KeyPair};
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::PrivateKeyDer;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;
use unclick_openstack_api::{Access, LoginError, ProviderBlock};

use crate::mock::{Cloud, connect, failure, reply};

fn self_signed(name: &str, is_ca: bool) -> (rcgen::Certificate, KeyPair) {
    let (mut params, key) = (CertificateParams::new([name.to_owned()]).unwrap(), KeyPair::generate().unwrap());
    params.is_ca = if is_ca { IsCa::Ca(BasicConstraints::Unconstrained) } else { IsCa::NoCa };
    (params.self_signed(&key).unwrap(), key)
}

/// Also returns the path of its certificate.
async fn secure_cloud(name: &str, is_ca: bool, client: Option<&rcgen::Certificate>) -> (Cloud, String) {
    let ((certificate, key), crypto) = (self_signed(name, is_ca), Arc::new(aws_lc_rs::default_provider()));
    let verifier = client.map_or_else(WebPkiClientVerifier::no_client_auth, |client| {
        let mut roots = RootCertStore::empty();
        roots.add(client.der().clone()).unwrap();
        WebPkiClientVerifier::builder_with_provider(roots.into(), Arc::clone(&crypto)).build().unwrap()
    });
    let builder = ServerConfig::builder_with_provider(crypto).with_safe_default_protocol_versions().unwrap();
    let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
    let config = builder.with_client_cert_verifier(verifier).with_single_cert(vec![certificate.der().clone()], key);
    let cloud = Cloud::with_tls(Some(Arc::new(config.unwrap()).into())).await;
    let path = cloud.write("ca.pem", &format!("\u{feff}{}", certificate.pem().replace('\n', "\r\n")));
    (cloud, path)
}

#[tokio::test]
async fn a_private_certificate_needs_its_bundle_or_the_word_that_none_is_checked() {
    for is_ca in [false, true] {
        let (cloud, _) = secure_cloud("127.0.0.1", is_ca, None).await;
        let other = cloud.write("other.pem", &self_signed("127.0.0.1", is_ca).0.pem());
        assert!(matches!(failure(cloud.access(&[])).await, LoginError::Unreachable(_)));
        assert!(failure(cloud.access(&[("OS_CACERT", &other)])).await.to_string().contains("set cacert or OS_CACERT"));
        assert!(cloud.logins().is_empty());
        for variable in [("OS_CACERT", "~/ca.pem"), ("OS_INSECURE", "True"), ("OS_VERIFY", "false")] {
            connect(cloud.access(&[variable])).await;
        }
        let provider_setting = ProviderBlock::read(&|path| (path == ["cacert_file"]).then(|| json!("ca.pem")));
        connect(Access { provider_setting, project_folder: Some(cloud.home.path().into()), ..cloud.access(&[]) }).await;

        let (misnamed, bundle) = secure_cloud("other.invalid", is_ca, None).await;
        assert!(failure(misnamed.access(&[("OS_CACERT", &bundle)])).await.to_string().contains("not valid for name"));
    }
}

#[tokio::test]
async fn a_client_certificate_is_shown() {
    let (certificate, key) = self_signed("ann", false);
    let (cloud, bundle) = secure_cloud("127.0.0.1", false, Some(&certificate)).await;
    let (certificate, key) = (cloud.write("ann.pem", &certificate.pem()), cloud.write("ann.key", &key.serialize_pem()));
    assert!(matches!(failure(cloud.access(&[("OS_CACERT", &bundle)])).await, LoginError::Unreachable(_)));
    connect(cloud.access(&[("OS_CACERT", &bundle), ("OS_CERT", &certificate), ("OS_KEY", &key)])).await;
    assert!(failure(cloud.access(&[("OS_CERT", &certificate)])).await.to_string().contains("holds no PEM key"));
    assert!(failure(cloud.access(&[("OS_CACERT", &key)])).await.to_string().contains("holds no sound PEM certificate"));
}

#[tokio::test]
async fn a_proxy_is_used_unless_the_host_is_exempt() {
    let (cloud, proxy) = (Cloud::start().await, Cloud::start().await);
    connect(cloud.access(&[("http_proxy", &proxy.url)])).await;
    assert_eq!((cloud.logins().len(), proxy.logins().len()), (0, 1));
    for exempt in ["localhost, 127.0.0.1", "127.0.0.0/8", "*", cloud.url.trim_start_matches("http://")] {
        connect(cloud.access(&[("HTTP_PROXY", &proxy.url), ("NO_PROXY", exempt)])).await;
    }
    assert_eq!((cloud.logins().len(), proxy.logins().len()), (4, 1));
}

#[tokio::test]
async fn the_token_follows_no_redirect_to_another_server() {
    let (cloud, other) = (Cloud::start().await, Cloud::start().await);
    for (path, to) in [("/heat/v1/p/near", cloud.url.clone()), ("/heat/v1/p/far", other.url.clone())] {
        cloud.answer(path, move |_| reply(302, &json!({})).with_header("location", &format!("{to}/there")));
    }
    cloud.on("/there", json!({"found": true}));
    let client = cloud.client().await;
    assert_eq!(client.read("orchestration", "One", "/near", &Value::Null).await.unwrap()["found"], true);
    assert_eq!(client.read("orchestration", "One", "/far", &Value::Null).await.unwrap_err().status, Some(302));
    assert!(other.seen("/").is_empty());
}

#[tokio::test]
async fn a_huge_reply_is_not_read() {
    let (cloud, socket) = (Cloud::start().await, TcpListener::bind("127.0.0.1:0").await.unwrap());
    let url = format!("http://{}/v2", socket.local_addr().unwrap());
    let client = connect(cloud.access(&[("OS_IMAGE_ENDPOINT_OVERRIDE", &url)])).await;
    let serve = async {
        let (mut stream, _) = socket.accept().await.unwrap();
        assert!(stream.read(&mut [0; 4096]).await.unwrap() > 0);
        stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 9000000000\r\n\r\n").await.unwrap();
        stream
    };
    let (outcome, _stream) = tokio::join!(client.read("image", "One", "/images", &Value::Null), serve);
    assert_eq!(outcome.unwrap_err().message, "the reply is larger than 256 MiB");
}
