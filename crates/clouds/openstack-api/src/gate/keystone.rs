//! What the gate answers by itself: the provider's login, and the versions of a service.

use serde_json::{Value, json};
use unclick_gate::Reply;

use super::address::Address;
use crate::Client;
use crate::client::JSON;
use crate::services::{BLOCK_STORAGE, SERVICES, Service};

/// It opens nothing: the gate has its own password.
const TOKEN: &str = "unclick";

/// A token for the real project and user, whose catalogue has the cloud's services at the gate.
pub(super) fn token(client: &Client, status: u16) -> Reply {
    let who = client.identity();
    let named = |id: &String, name: &String| json!({"id": id, "name": name});
    let (mut project, mut user) = (named(&who.project_id, &who.project_name), named(&who.user_id, &who.user_name));
    project["domain"] = named(&who.project_domain_id, &who.project_domain_name);
    user["domain"] = named(&who.user_domain_id, &who.user_domain_name);
    let roles: Vec<Value> = who.role_ids.iter().zip(&who.roles).map(|(id, name)| named(id, name)).collect();
    let catalog: Vec<Value> = SERVICES.iter().flat_map(|service| entries(client, service)).collect();
    let token = json!({
        "methods": ["password"], "expires_at": "2999-01-01T00:00:00.000000Z",
        "project": project, "user": user, "roles": roles, "catalog": catalog,
    });
    Reply::new(status, JSON, json!({"token": token}).to_string()).with_header("x-subject-token", TOKEN)
}

/// Newer providers ask for this before they use a URL that has no version.
pub(super) fn versions(address: &Address) -> Reply {
    let version = address.service.version;
    let links = json!([{"rel": "self", "href": format!("{}/{version}/", address.base())}]);
    Reply::new(200, JSON, json!({"versions": [{"id": version, "status": "CURRENT", "links": links}]}).to_string())
}

fn entries(client: &Client, service: &'static Service) -> Vec<Value> {
    let regions = client.catalogue().urls.iter().enumerate().filter(|(_, (_, urls))| urls.contains_key(service.name));
    let endpoint = |(position, (region, _))| {
        let base = Address { service, region: position, segments: None }.base();
        let url = if service.provider_adds_version { base } else { format!("{base}/{}", service.version) };
        json!({"id": position.to_string(), "interface": "public", "region": region, "region_id": region, "url": url})
    };
    let endpoints: Vec<Value> = regions.map(endpoint).collect();
    // Provider 1.31 reads a server's volumes through `volumev2`, whose replies version 3 has kept.
    let types: &[&str] = if service.name == BLOCK_STORAGE { &["volumev3", "volumev2"] } else { &[service.name] };
    let entry = |ty| json!({"id": ty, "name": ty, "type": ty, "endpoints": endpoints});
    types.iter().filter(|_| !endpoints.is_empty()).map(entry).collect()
}
