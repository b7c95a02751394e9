//! A scripted HTTP server on loopback, which also stands in for a proxy.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

/// Self-signed for 127.0.0.1, with the Ed25519 key whose seed is 32 sevens.
pub const CERTIFICATE: &str = include_str!("../fixtures/loopback.pem");

#[derive(Clone, Debug)]
pub struct Request {
    /// The method and target, such as `GET /path`.
    pub line: String,
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Request {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.body).unwrap()
    }

    /// The access key id and the region that it was signed with.
    pub fn signer(&self) -> (&str, &str) {
        let scope: Vec<_> = self.headers["authorization"].split_once("Credential=").unwrap().1.split('/').collect();
        (scope[0], scope[2])
    }
}

/// A whole HTTP reply. Each header ends with its line break.
pub fn reply(status: u16, headers: &str, body: &str) -> String {
    format!("HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n{body}", body.len())
}

pub fn ok(body: &str) -> String {
    reply(200, "", body)
}

pub fn error(status: u16, code: &str) -> String {
    reply(status, "", &format!(r#"{{"__type": "{code}", "message": "Refused."}}"#))
}

type Handler = dyn Fn(usize, &Request) -> String + Send + Sync;

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// The handler is given each request with its number, from 0.
    pub fn new(handler: impl Fn(usize, &Request) -> String + Send + Sync + 'static) -> Self {
        Self::start(Arc::new(handler), None)
    }

    /// Gives the replies in turn, and then repeats the last.
    pub fn scripted(replies: &[String]) -> Self {
        let replies = replies.to_vec();
        Self::new(move |number, _| replies[number.min(replies.len() - 1)].clone())
    }

    pub fn with_tls(reply: String) -> Self {
        let key = [&b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"[..], &[7; 32]].concat();
        let certificate = CertificateDer::from_pem_slice(CERTIFICATE.as_bytes()).unwrap();
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let config =
            rustls::ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions().unwrap();
        let config = config.with_no_client_auth().with_single_cert(vec![certificate], PrivateKeyDer::Pkcs8(key.into()));
        Self::start(Arc::new(move |_, _| reply.clone()), Some(Arc::new(config.unwrap())))
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn lines(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.line).collect()
    }

    fn start(handler: Arc<Handler>, tls: Option<Arc<rustls::ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("{}://{}", if tls.is_some() { "https" } else { "http" }, listener.local_addr().unwrap());
        let server = Self { url, requests: Arc::default() };
        let requests = Arc::clone(&server.requests);
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let (handler, requests, tls) = (Arc::clone(&handler), Arc::clone(&requests), tls.clone());
                thread::spawn(move || match tls {
                    Some(config) => {
                        let connection = rustls::ServerConnection::new(config).unwrap();
                        serve(rustls::StreamOwned::new(connection, socket), &*handler, &requests)
                    }
                    None => serve(socket, &*handler, &requests),
                });
            }
        });
        server
    }
}

fn serve(stream: impl Read + Write, handler: &Handler, requests: &Mutex<Vec<Request>>) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let mut head = stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let Some(line) = head.next() else { return Ok(()) };
    let header = |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<_, _> = head.filter_map(header).collect();
    let mut body = String::new();
    let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
    stream.by_ref().take(length).read_to_string(&mut body)?;

    let request = Request { line: line.trim_end_matches(" HTTP/1.1").to_owned(), headers, body };
    let number = {
        let mut requests = requests.lock().unwrap();
        requests.push(request.clone());
        requests.len() - 1
    };
    stream.get_mut().write_all(handler(number, &request).as_bytes())?;
    stream.get_mut().flush()
}
