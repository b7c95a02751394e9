//! Small states, snapshots and imports.

use serde_json::{Value as Json, json};
use unclick_model::program::Import;
use unclick_model::{Key, Managed, Secrets, Snapshot};
use unclick_state::{NewInstance, State, instances};

/// The made-up provider, as a state names it.
pub const PROVIDER: &str = r#"provider["registry.terraform.io/acme/toy"]"#;

/// A format 4 state with these resources, as JSON.
pub fn document(resources: &Json) -> Json {
    json!({"version": 4, "terraform_version": "1.15.5", "serial": 7, "lineage": "l", "resources": resources})
}

/// A state's entry for a `toy_box` with these objects.
pub fn resource(name: &str, objects: &Json) -> Json {
    json!({"mode": "managed", "type": "toy_box", "name": name, "provider": PROVIDER, "instances": objects})
}

/// A parsed state with these resources.
pub fn state_of(resources: &Json) -> State {
    State::parse(document(resources).to_string().as_bytes()).unwrap()
}

/// A state's text, parsed as JSON.
pub fn json_of(state: &State) -> Json {
    serde_json::from_str(&state.to_json()).unwrap()
}

/// The objects' addresses as text.
pub fn addresses(objects: &[Managed]) -> Vec<String> {
    objects.iter().map(|object| object.address.to_string()).collect()
}

/// An import of the resource to this address.
pub fn import(address: &str, key: &Key) -> Import {
    Import::new(address.parse().unwrap(), key.id.clone(), key.clone())
}

/// A snapshot of one resource with this schema. `members` replace those of the resource.
pub fn snapshot(provider: [&str; 2], ty: &str, block: &Json, members: &Json) -> Snapshot {
    let mut resource = json!({"key": {"type": ty, "id": "1"}, "config": {}, "state": {"id": "1"}, "identity": null});
    resource.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    let snapshot = json!({
        "version": 1, "account": "a", "partition": "p", "regions": ["r"], "outside": [], "findings": [],
        "provider": {"namespace": provider[0], "name": provider[1], "version": "1.0.0"},
        "resources": [resource],
        "schemas": {ty: {"version": 0, "block": block}},
    });
    Snapshot::parse(&snapshot.to_string()).unwrap()
}

/// A snapshot of one `toy_box` with this schema.
pub fn toy_snapshot(block: &Json, members: &Json) -> Snapshot {
    snapshot(["acme", "toy"], "toy_box", block, members)
}

/// Instances of `toy_box` at schema version 1.
pub fn toys(addresses: &[&str], alias: Option<&str>) -> Vec<NewInstance> {
    let snapshot = toy_snapshot(&json!({"attributes": {"id": {"type": "string"}}}), &json!({"schema_version": 1}));
    let one = |address: &&str| Import { alias: alias.map(Into::into), ..import(address, &snapshot.resources[0].key) };
    instances(&snapshot, None, &addresses.iter().map(one).collect::<Vec<_>>()).unwrap()
}

/// A scan of a small estate, with an import for each resource.
pub fn library() -> (Snapshot, Secrets, Vec<Import>) {
    let snapshot = Snapshot::parse(include_str!("../../../../unclick/tests/fixtures/v1/library.json")).unwrap();
    let secrets = Secrets::parse(include_str!("../../../../unclick/tests/fixtures/v1/secrets.library.json")).unwrap();
    let keys = snapshot.resources.iter().map(|resource| &resource.key);
    let imports = keys.enumerate().map(|(place, key)| import(&format!("{}.r{place}", key.ty), key)).collect();
    (snapshot, secrets, imports)
}
