//! One request to a service, whether unclick or its provider makes it.

use std::collections::BTreeMap;

use http::Method;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use unclick_gate::Call;

use crate::Error;
use crate::services::{COMPUTE, OBJECT_STORE, Service, Version};
use crate::transport::Outgoing;

/// The parameter that pins a call's microversion.
const MICROVERSION: &str = "_microversion";
/// The parameter that asks for the reply as a text, which keeps the order of its members.
pub(crate) const AS_TEXT: &str = "_as_text";
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// Collections whose members go by a name, or by an id that someone chose.
const NAMED: &[&str] = &["flavors", "os-keypairs", "stacks"];

pub(crate) type Query = BTreeMap<String, Vec<String>>;

/// All that decides a reply.
#[derive(Clone)]
pub(crate) struct Read {
    pub service: &'static Service,
    pub region: String,
    pub is_head: bool,
    /// The path below the service's root, decoded.
    pub segments: Vec<String>,
    pub query: Query,
    pub microversion: Option<Version>,
    /// The few others that bear on the reply.
    pub headers: BTreeMap<&'static str, String>,
}

/// An operation as the report names it, such as `network: GET /ports/{id}`.
pub fn action(service: &str, operation: &str) -> String {
    let method = if operation.starts_with('/') { "GET " } else { "" };
    format!("{service}: {method}{operation}")
}

impl Read {
    /// The operation's holes are filled from the parameters, and the other parameters are the query.
    pub fn of(service: &str, region: &str, operation: &str, params: &Value) -> Result<Self, Error> {
        let wrong = |why: &str| Error::other(format!("{}: {why}", action(service, operation)));
        let service = Service::named(service).ok_or_else(|| wrong("unclick knows no such service"))?;
        let (method, path) = operation.split_once(' ').unwrap_or(("GET", operation));
        if !["GET", "HEAD"].contains(&method) || !path.starts_with('/') || path.contains('?') {
            return Err(wrong("an operation is a path without a query, with GET or HEAD in front or nothing"));
        }
        let mut query: Query =
            params.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), texts(value))).collect();
        query.retain(|name, values| !values.is_empty() && name != AS_TEXT);
        let pinned = query.remove(MICROVERSION).map(|texts| Version::parse(&texts.concat()));
        let microversion =
            pinned.map(|version| version.ok_or_else(|| wrong("its microversion is not like 2.53"))).transpose()?;
        let mut segments = Vec::new();
        for segment in path.split('/').filter(|segment| !segment.is_empty()) {
            let Some(hole) = segment.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) else {
                segments.push(segment.to_owned());
                continue;
            };
            query.remove(hole);
            match &texts(&params[hole])[..] {
                [text] if !text.is_empty() => segments.push(text.clone()),
                _ => return Err(wrong(&format!("it needs one value for {hole}"))),
            }
        }
        let (region, is_head, headers) = (region.to_owned(), method == "HEAD", BTreeMap::new());
        Ok(Self { service, region, is_head, segments, query, microversion, headers })
    }

    pub fn method(&self) -> Method {
        if self.is_head { Method::HEAD } else { Method::GET }
    }

    /// The encoded path and query, to follow the service's root.
    pub fn target(&self) -> String {
        let pairs = self.query.iter().flat_map(|(name, values)| values.iter().map(move |value| (name, value)));
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        if query.is_empty() { self.path() } else { format!("{}?{query}", self.path()) }
    }

    /// What the cache and a recording know it by.
    pub fn call(&self) -> Call {
        // The lowest microversion is what a request without one gets.
        let lowest = self.service.microversions.as_ref().map(|known| known.lowest);
        let microversion =
            self.microversion.filter(|version| Some(*version) != lowest).map(|version| version.to_string());
        let with =
            json!({"region": self.region, "query": self.query, "microversion": microversion, "headers": self.headers});
        let path = if self.segments.is_empty() { "/".to_owned() } else { self.path() };
        Call::new(&format!("{}: {} {path}", self.service.name, self.method()), &with)
    }

    pub fn outgoing(&self, root: &str) -> Outgoing {
        let mut request = Outgoing { method: self.method(), ..Outgoing::get(format!("{root}{}", self.target())) };
        if let Some(version) = self.microversion {
            let word = self.service.microversions.as_ref().map_or(self.service.name, |known| known.word);
            request = request.with_header("openstack-api-version", &format!("{word} {version}"));
            if self.service.name == COMPUTE {
                // Nova knows only this one before 2.27.
                request = request.with_header("x-openstack-nova-api-version", &version.to_string());
            }
        }
        self.headers.iter().fold(request, |request, (name, value)| request.with_header(name, value))
    }

    /// The call with holes in place of its ids, so that all calls of a kind have one name.
    pub fn action(&self, method: &str) -> String {
        let is_id = |text: &str| text.len() >= 32 && text.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        let mut parts: Vec<&str> = Vec::new();
        for segment in &self.segments {
            let is_named = parts.last().is_some_and(|last| NAMED.contains(last)) && segment != "detail";
            parts.push(if is_id(segment) || is_named { "{id}" } else { segment });
        }
        if self.service.name == OBJECT_STORE {
            parts = ["{container}", "{object}"].into_iter().take(parts.len()).collect();
        }
        action(self.service.name, &format!("{method} /{}", parts.join("/").escape_debug()))
    }

    fn path(&self) -> String {
        self.segments
            .iter()
            .flat_map(|segment| std::iter::once("/").chain(utf8_percent_encode(segment, ENCODED)))
            .collect()
    }
}

pub(crate) fn parse_query(text: &str) -> Query {
    let mut query = Query::new();
    for (name, value) in form_urlencoded::parse(text.as_bytes()) {
        query.entry(name.into_owned()).or_default().push(value.into_owned());
    }
    query
}

/// A list repeats its parameter, and null leaves it out.
fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(elements) => elements.iter().flat_map(texts).collect(),
        other => vec![other.to_string()],
    }
}
