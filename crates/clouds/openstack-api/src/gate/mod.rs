//! What the gate does with the provider's requests.

mod address;
mod failed_call;
mod keystone;
mod provider;

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use http::Method;
use parking_lot::Mutex;
use serde_json::Value;
use unclick_gate::{NO_REPLY, Pacer, Refusal, Reply, Request, Traffic, Unanswered};

use self::address::Address;
pub use self::failed_call::{FailedCall, failed_call};
pub use self::provider::provider_environment;
use crate::read::{Read, parse_query};
use crate::retry::is_throttled;
use crate::services::{DNS, IDENTITY, IMAGE, OBJECT_STORE, Version};
use crate::{Client, Error, paging, withheld};

/// Makes the provider's reads with the user's login. Clones share what has failed.
#[derive(Clone)]
pub struct ProviderTraffic {
    client: Client,
    with_secrets: bool,
    /// By service, and by each segment of the call's path.
    failures: Arc<Mutex<HashMap<(String, String), FailedCall>>>,
}

impl Client {
    /// What a gate for the provider is opened with. Only `with_secrets` lets it read a Barbican secret's payload.
    pub fn traffic(&self, with_secrets: bool) -> ProviderTraffic {
        ProviderTraffic { client: self.clone(), with_secrets, failures: Arc::default() }
    }
}

#[async_trait]
impl Traffic for ProviderTraffic {
    async fn answer(&self, request: &Request) -> Result<Reply, Unanswered> {
        let method = request.method();
        let outside = || Refusal::of_write(format!("a {method} request outside the API"));
        let address = Address::parse(request.uri().path()).ok_or_else(outside)?;
        let region = self.client.catalogue().urls.keys().nth(address.region).ok_or_else(outside)?;
        let read = read_of(request, &address, region);
        let is_read = [Method::GET, Method::HEAD].contains(method);
        if read.service.name == IDENTITY && read.segments == ["auth", "tokens"] && (is_read || method == Method::POST) {
            return Ok(keystone::token(&self.client, if is_read { 200 } else { 201 }));
        }
        let action = read.action(method.as_str());
        if !is_read {
            return Err(Refusal::of_write(action).into());
        }
        if address.segments.is_none() {
            return Ok(keystone::versions(&address));
        }
        if let Some(reason) = withheld::reason(&read, self.with_secrets) {
            return Err(Refusal { action, reason }.into());
        }
        // The provider's calls keep its name, so that the cloud's logs tell them from ours.
        let outcome = self.client.exchange(&read, header(request, "user-agent")).await;
        let outcome = outcome.and_then(|reply| for_provider(reply, &read, &address));
        match &outcome {
            Ok(reply) if reply.status == 403 => {
                self.note(&read, FailedCall::new(action.clone(), Error::of_reply(reply)))
            }
            Err(error) => self.note(&read, FailedCall::new(action.clone(), error.clone())),
            Ok(_) => {}
        }
        Ok(outcome.unwrap_or_else(|error| FailedCall::new(action, error).into_reply(NO_REPLY)))
    }

    fn error_reply(&self, request: &Request, code: &str, message: &str) -> Reply {
        let action = address::action(request.method().as_str(), request.uri().path());
        let (message, is_refusal) = (message.to_owned(), code == Refusal::CODE);
        FailedCall { status: None, action, message, is_refusal }.into_reply(code)
    }

    fn pacer(&self) -> &Pacer {
        self.client.pacer()
    }
}

impl ProviderTraffic {
    /// A call about this id or name that was denied or failed. The provider passes over some, and quotes no HEAD's.
    pub fn failure_about(&self, service: &str, id: &str) -> Option<FailedCall> {
        self.failures.lock().get(&(service.to_owned(), id.to_owned())).cloned()
    }

    fn note(&self, read: &Read, failure: FailedCall) {
        let skipped = usize::from(read.service.name != OBJECT_STORE);
        let ids = read.segments.iter().skip(skipped).map(|id| (read.service.name.to_owned(), id.clone()));
        self.failures.lock().extend(ids.zip(std::iter::repeat(failure)));
    }
}

/// The request is made anew from its parts. No header goes on but those named here, so none can change its method.
fn read_of(request: &Request, address: &Address, region: &str) -> Read {
    let named = header(request, "openstack-api-version").and_then(|text| text.split_whitespace().next_back());
    let mut read = Read {
        region: region.to_owned(),
        is_head: request.method() == Method::HEAD,
        query: parse_query(request.uri().query().unwrap_or_default()),
        microversion: named.or(header(request, "x-openstack-nova-api-version")).and_then(Version::parse),
        ..address.read()
    };
    let passed: &[&str] = match read.service.name {
        DNS => &["x-auth-all-projects", "x-auth-sudo-project-id", "x-auth-sudo-tenant-id"],
        OBJECT_STORE if !read.is_head => &["accept"],
        // Barbican answers a request for the secret itself with its payload, unless that asks for JSON.
        _ if withheld::is_payload(&read) => &["accept"],
        _ => &[],
    };
    read.headers = passed.iter().filter_map(|name| Some((*name, header(request, name)?.to_owned()))).collect();
    read
}

fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}

/// The reply as it is, but for its link to the next page, which must lead to the gate.
fn for_provider(reply: Reply, read: &Read, address: &Address) -> Result<Reply, Error> {
    // The provider would follow the first, log in again for the second, and not say which call got the others.
    if matches!(reply.status, 300..=399 | 401 | 405 | 408 | 500..) || is_throttled(&reply) {
        return Err(Error::of_reply(&reply));
    }
    let mentions = |word| std::str::from_utf8(&reply.body).is_ok_and(|text| text.contains(word));
    if !reply.is_success() || withheld::is_payload(read) || !mentions("\"next\"") && !mentions("\"truncated\"") {
        return Ok(reply);
    }
    let mut page: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    paging::check_is_whole(read, &mut page)?;
    let Some(link) = paging::next_link(read, &mut page) else { return Ok(reply) };
    let target = Read { query: paging::query_after(read, link)?, ..read.clone() }.target();
    // The provider puts the service's URL in front of Glance's link.
    let base = if read.service.name == IMAGE { String::new() } else { address.base() };
    *link = format!("{base}/{}{target}", read.service.version);
    Ok(Reply { body: page.to_string().into(), ..reply })
}
