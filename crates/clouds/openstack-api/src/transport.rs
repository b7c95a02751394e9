//! One HTTP exchange, with the user's proxy and certificate settings.

use std::time::Duration;

use http::{HeaderValue, Method};
use reqwest::redirect::Policy;
use reqwest::{ClientBuilder, NoProxy, Proxy, Url};
use unclick_gate::Reply;

use crate::access::Environment;
use crate::settings::Values;
use crate::{Error, ErrorKind, LoginError, tls};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const READ_TIMEOUT: Duration = Duration::from_mins(1);
/// For a request that a working service answers at once.
const QUICK_TIMEOUT: Duration = Duration::from_secs(10);
/// Apache, which fronts most services, closes an idle connection after five seconds.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);
const MAX_REPLY_BYTES: usize = 256 << 20;
const MAX_REDIRECTS: usize = 3;

pub(crate) struct Transport(reqwest::Client);

/// A request that can be sent again and again.
#[derive(Clone)]
pub(crate) struct Outgoing {
    pub method: Method,
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<String>,
    /// Whether a working service answers it at once, so that it is not waited for long.
    pub is_quick: bool,
}

/// An attempt that got no whole reply.
pub(crate) struct Failure {
    pub error: Error,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The connection was refused or broke.
    Broken,
    /// No connection came about in time, or a quick request timed out.
    Silent,
    /// The reply took too long, which may be down to this one request.
    Slow,
    /// Another attempt would end in the same way.
    Lasting,
}

impl Outgoing {
    pub fn get(url: String) -> Self {
        let headers = vec![("accept", "application/json".to_owned())];
        Self { method: Method::GET, url, headers, body: None, is_quick: false }
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.retain(|(other, _)| *other != name);
        self.headers.push((name, value.to_owned()));
        self
    }
}

impl Transport {
    pub fn new(values: &Values, environment: &Environment, timeout: Option<Duration>) -> Result<Self, LoginError> {
        // A token must not follow a redirect to another host.
        let redirects = Policy::custom(|attempt| {
            let is_near = attempt.previous().first().is_some_and(|first| first.origin() == attempt.url().origin());
            if is_near && attempt.previous().len() <= MAX_REDIRECTS { attempt.follow() } else { attempt.stop() }
        });
        let builder = reqwest::Client::builder()
            .tls_backend_preconfigured(tls::config(values, environment).map_err(LoginError::Settings)?)
            .user_agent(concat!("unclick/", env!("CARGO_PKG_VERSION")))
            .redirect(redirects)
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(timeout.unwrap_or(READ_TIMEOUT))
            .pool_idle_timeout(IDLE_TIMEOUT);
        let client = with_proxies(builder.no_proxy(), environment)?.build();
        client.map(Self).map_err(|error| LoginError::Settings(format!("cannot set up HTTP: {}", root_cause(&error))))
    }

    pub async fn send(&self, outgoing: &Outgoing) -> Result<Reply, Failure> {
        let lasting = |message: String| Failure { error: Error::other(message), cause: Cause::Lasting };
        let mut request = self.0.request(outgoing.method.clone(), &outgoing.url);
        for (name, value) in &outgoing.headers {
            let value = HeaderValue::from_str(value);
            request =
                request.header(*name, value.map_err(|_| lasting(format!("the {name} has a forbidden character")))?);
        }
        if let Some(body) = &outgoing.body {
            request = request.header("content-type", "application/json").body(body.clone());
        }
        if outgoing.is_quick {
            request = request.timeout(QUICK_TIMEOUT);
        }
        let mut response = request.send().await.map_err(|error| failure(outgoing, &error))?;
        let too_large = || lasting(format!("the reply is larger than {} MiB", MAX_REPLY_BYTES >> 20));
        if response.content_length().is_some_and(|length| length > MAX_REPLY_BYTES as u64) {
            return Err(too_large());
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| failure(outgoing, &error))? {
            if body.len() + chunk.len() > MAX_REPLY_BYTES {
                return Err(too_large());
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Reply::received(response.status().as_u16(), response.headers(), body.into_boxed_slice().into()))
    }
}

/// As in Python, a variable in lower case wins, and loopback is not exempt unless it is listed.
fn with_proxies(mut builder: ClientBuilder, environment: &Environment) -> Result<ClientBuilder, LoginError> {
    let variable = |name: &str| environment.get(&name.to_lowercase()).or(environment.get(name));
    let exempt: Vec<&str> = variable("NO_PROXY").unwrap_or_default().split(',').map(exempt_host).collect();
    if exempt.contains(&"*") {
        return Ok(builder);
    }
    for name in ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"] {
        let Some(url) = variable(name) else { continue };
        let url = if url.contains("://") { url.to_owned() } else { format!("http://{url}") };
        let proxy = match name {
            "HTTPS_PROXY" => Proxy::https(url),
            "HTTP_PROXY" => Proxy::http(url),
            _ => Proxy::all(url),
        };
        // The URL may hold a password.
        let proxy = proxy.map_err(|_| LoginError::Settings(format!("{name} is not the URL of a proxy")))?;
        builder = builder.proxy(proxy.no_proxy(NoProxy::from_string(&exempt.join(","))));
    }
    Ok(builder)
}

/// An entry of `NO_PROXY` without the port and the wildcard, which reqwest does not know.
fn exempt_host(entry: &str) -> &str {
    let entry = entry.trim().trim_start_matches("*.");
    entry.split_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(entry, |(host, _)| host)
}

fn failure(outgoing: &Outgoing, error: &reqwest::Error) -> Failure {
    let origin = Url::parse(&outgoing.url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    let reason = if error.is_timeout() { "it timed out".to_owned() } else { root_cause(error) };
    let (cause, remedy) = match error.is_timeout() {
        true if error.is_connect() || outgoing.is_quick => (Cause::Silent, ""),
        true => (Cause::Slow, ""),
        false if reason.contains("peer certificate") => {
            (Cause::Lasting, "; set cacert or OS_CACERT if a private CA signs it")
        }
        false if reason.contains("CertificateRequired") => {
            (Cause::Lasting, "; set cert and key, or OS_CERT and OS_KEY")
        }
        false if error.is_builder() => (Cause::Lasting, ""),
        false => (Cause::Broken, ""),
    };
    Failure { error: Error::new(ErrorKind::Unreachable, format!("cannot reach {origin}: {reason}{remedy}")), cause }
}

fn root_cause(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |cause| cause.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
