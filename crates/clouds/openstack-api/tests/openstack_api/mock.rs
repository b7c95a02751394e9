//! A cloud on loopback: a Keystone, the services' lists of versions, and whatever replies a test adds.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;
use unclick_gate::Reply;
use unclick_openstack_api::{Access, Client, LoginError};

pub const PASSWORD: &str = "correct horse";
pub const PROJECT: &str = "0123456789abcdef0123456789abcdef";
pub const ID: &str = "11111111-2222-3333-4444-555555555555";

/// A request as the cloud got it.
#[derive(Clone, Debug)]
pub struct Seen {
    pub method: String,
    pub path: String,
    pub query: String,
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

type Handler = Box<dyn Fn(&Seen) -> Reply + Send>;

#[derive(Default)]
pub struct State {
    pub catalogue: Vec<Value>,
    /// How many tokens have been given out. Only the latest holds.
    pub tokens: u32,
    seen: Vec<Seen>,
    handlers: BTreeMap<String, Handler>,
}

pub struct Cloud {
    pub url: String,
    pub state: Arc<Mutex<State>>,
    pub home: TempDir,
    _server: JoinSet<()>,
}

pub fn reply(status: u16, body: &Value) -> Reply {
    Reply::new(status, "application/json", body.to_string())
}

impl Cloud {
    pub async fn start() -> Self {
        Self::with_tls(None).await
    }

    pub async fn with_tls(tls: Option<TlsAcceptor>) -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http{}://{}", if tls.is_some() { "s" } else { "" }, socket.local_addr().unwrap());
        let (state, mut server) = (Arc::default(), JoinSet::new());
        server.spawn(serve(socket, tls, Arc::clone(&state)));
        let cloud = Self { url, state, home: TempDir::new().unwrap(), _server: server };
        // So that no file of the machine's is read.
        cloud.write(".config/openstack/clouds.json", "{}");
        cloud.write(".config/openstack/secure.json", "{}");
        for (ty, path) in [
            ("compute", "/nova/v2.1"),
            ("volumev3", &format!("/cinder/v3/{PROJECT}")),
            ("network", "/neutron/"),
            ("image", "/glance"),
            ("dns", "/designate"),
            ("key-manager", "/barbican"),
            ("load-balancer", "/octavia"),
            ("object-store", "/swift/v1/AUTH_p"),
            ("orchestration", "/heat/v1/p"),
        ] {
            cloud.list(ty, "One", "public", path);
        }
        cloud.on("/nova/v2.1/", json!({"version": {"id": "v2.1", "min_version": "2.1", "version": "2.104"}}));
        cloud.on("/cinder/v3/", json!({"versions": [{"id": "v3.0", "min_version": "3.0", "version": "3.60"}]}));
        let links = json!([{"rel": "self", "href": "http://behind-a-proxy.invalid/v2"}]);
        cloud.on("/octavia/", json!({"versions": [{"id": "v2.0", "links": links}, {"id": "v2.27", "links": links}]}));
        cloud
    }

    /// Adds an endpoint to the catalogue. A path is one of this server's.
    pub fn list(&self, ty: &str, region: &str, interface: &str, place: &str) {
        let url = if place.starts_with('/') { format!("{}{place}", self.url) } else { place.to_owned() };
        let region = (!region.is_empty()).then_some(region);
        let endpoint = json!({"interface": interface, "region": region, "region_id": region, "url": url});
        self.state.lock().catalogue.push(json!({"type": ty, "endpoints": [endpoint]}));
    }

    pub fn unlist(&self, ty: &str) {
        self.state.lock().catalogue.retain(|service| service["type"] != ty);
    }

    /// `target` is a path, or a path with its exact query.
    pub fn on(&self, target: &str, body: Value) {
        self.answer(target, move |_| reply(200, &body));
    }

    pub fn answer(&self, target: &str, handler: impl Fn(&Seen) -> Reply + Send + 'static) {
        self.state.lock().handlers.insert(target.to_owned(), Box::new(handler));
    }

    pub fn seen(&self, start: &str) -> Vec<Seen> {
        self.state.lock().seen.iter().filter(|seen| seen.path.starts_with(start)).cloned().collect()
    }

    pub fn logins(&self) -> Vec<Value> {
        let posts = self.seen("/v3/auth/tokens").into_iter().filter(|seen| seen.method == "POST");
        posts.map(|seen| seen.body["auth"].clone()).collect()
    }

    pub fn expire_token(&self) {
        self.state.lock().tokens += 1;
    }

    /// Writes a file in the home folder, with this server's URL in place of `URL`.
    pub fn write(&self, path: &str, text: &str) -> String {
        let path = self.home.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        let text = if text.contains("-----BEGIN") { text.to_owned() } else { text.replace("URL", &self.url) };
        std::fs::write(&path, text).unwrap();
        path.to_str().unwrap().to_owned()
    }

    /// With these variables and a home folder, and none of the process's own.
    pub fn access_with(&self, variables: &[(&str, &str)]) -> Access {
        let home = ("HOME", self.home.path().to_str().unwrap());
        let all = variables.iter().copied().chain([home]).map(|(name, value)| (name.to_owned(), value.to_owned()));
        Access { environment: Some(all.collect()), first_delay: Some(Duration::from_millis(1)), ..Access::default() }
    }

    /// A password login, and these variables.
    pub fn access(&self, more: &[(&str, &str)]) -> Access {
        let login = [
            ("OS_AUTH_URL", self.url.as_str()),
            ("OS_USERNAME", "ann"),
            ("OS_PASSWORD", PASSWORD),
            ("OS_PROJECT_NAME", "shop"),
        ];
        self.access_with(&[&login[..], more].concat())
    }

    pub async fn client(&self) -> Client {
        connect(self.access(&[])).await
    }
}

pub async fn connect(access: Access) -> Client {
    Client::connect(access).await.unwrap()
}

pub async fn failure(access: Access) -> LoginError {
    Client::connect(access).await.map(drop).unwrap_err()
}

impl State {
    fn respond(&mut self, seen: &Seen) -> Reply {
        self.seen.push(seen.clone());
        let is_login = seen.method == "POST" && seen.path == "/v3/auth/tokens";
        if !is_login && seen.headers.get("x-auth-token") != Some(&self.token()) {
            return reply(401, &json!({"error": {"message": "The request you have made requires authentication."}}));
        }
        let keys =
            [format!("{} {}", seen.method, seen.path), format!("{}?{}", seen.path, seen.query), seen.path.clone()];
        if let Some(handler) = keys.iter().find_map(|key| self.handlers.get(key)) {
            return handler(seen);
        }
        if seen.path != "/v3/auth/tokens" {
            return reply(404, &json!({"itemNotFound": {"message": "No such thing."}}));
        }
        self.tokens += u32::from(is_login);
        let domain = json!({"id": "default", "name": "Default"});
        let mut token = json!({
            "user": {"id": "u1", "name": "ann", "domain": domain},
            "roles": [{"id": "r1", "name": "reader"}],
            "catalog": self.catalogue,
        });
        if seen.body["auth"]["identity"]["methods"][0] != "password" || !seen.body["auth"]["scope"].is_null() {
            token["project"] = json!({"id": PROJECT, "name": "shop", "domain": domain});
        }
        reply(if is_login { 201 } else { 200 }, &json!({"token": token})).with_header("x-subject-token", &self.token())
    }

    fn token(&self) -> String {
        format!("real-token-{}", self.tokens)
    }
}

async fn serve(socket: TcpListener, tls: Option<TlsAcceptor>, state: Arc<Mutex<State>>) {
    let mut connections = JoinSet::new();
    while let Ok((stream, _)) = socket.accept().await {
        let (state, tls) = (Arc::clone(&state), tls.clone());
        let service = service_fn(move |request| respond(request, Arc::clone(&state)));
        connections.spawn(async move {
            let Some(tls) = tls else {
                return http1::Builder::new().serve_connection(TokioIo::new(stream), service).await.ok();
            };
            http1::Builder::new().serve_connection(TokioIo::new(tls.accept(stream).await.ok()?), service).await.ok()
        });
    }
}

async fn respond(
    request: http::Request<Incoming>,
    state: Arc<Mutex<State>>,
) -> Result<http::Response<Full<Bytes>>, Infallible> {
    let (head, body) = request.into_parts();
    let body = serde_json::from_slice(&body.collect().await.unwrap().to_bytes()).unwrap_or_default();
    let headers = head.headers.iter().map(|(name, value)| (name.to_string(), value.to_str().unwrap().into())).collect();
    let (path, query) = (head.uri.path().to_owned(), head.uri.query().unwrap_or_default().to_owned());
    let reply = state.lock().respond(&Seen { method: head.method.to_string(), path, query, headers, body });
    let response = http::Response::builder().status(reply.status);
    let response = reply.headers.iter().fold(response, |response, (name, value)| response.header(name, value));
    Ok(response.body(reply.body.into()).unwrap())
}
