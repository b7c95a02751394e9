use serde_json::{Value as Json, json};
use unclick_model::program::Import;
use unclick_model::{Secrets, Snapshot};
use unclick_state::{State, instances};

use crate::samples::{import, json_of, library, toy_snapshot};

fn object(snapshot: &Snapshot, secrets: Option<&Secrets>) -> Result<Json, String> {
    let imports = [import("toy_box.a", &snapshot.resources[0].key)];
    let state = State::of(instances(snapshot, secrets, &imports).map_err(|error| error.to_string())?).unwrap();
    Ok(json_of(&state)["resources"][0]["instances"][0].take())
}

#[test]
fn a_real_snapshot_becomes_whole_objects() {
    let (snapshot, secrets, mut imports) = library();
    imports[2].after = vec![imports[3].to.clone(), imports[0].to.clone()];
    imports[6].unproven = Some("it would change".into());
    let state = State::of(instances(&snapshot, Some(&secrets), &imports).unwrap()).unwrap();
    let written = json_of(&state);
    assert_eq!(written["resources"].as_array().unwrap().len(), 6);
    assert_eq!(written["resources"][2]["provider"], r#"provider["registry.terraform.io/hashicorp/aws"]"#);
    let function = &written["resources"][2]["instances"][0];
    assert_eq!(function["attributes"]["environment"][0]["variables"]["API_KEY"], "not-a-real-key");
    assert_eq!(function["attributes"].get("s3_bucket"), Some(&Json::Null));
    assert_eq!(function["identity"]["function_name"], "library-worker");
    assert_eq!(function["private"], snapshot.resources[2].private);
    assert_eq!(function["dependencies"], json!(["aws_iam_role.r0", "aws_sqs_queue.r3"]));
    assert_eq!(written["resources"][3]["instances"][0]["identity_schema_version"], 1);
    assert_eq!(written["resources"][5]["instances"][0]["schema_version"], 1);
}

#[test]
fn a_missing_secret_names_its_resource() {
    let (snapshot, mut secrets, imports) = library();
    secrets.account = "another".into();
    for secrets in [None, Some(&secrets)] {
        let message = instances(&snapshot, secrets, &imports).unwrap_err().to_string();
        assert!(message.contains("library-worker") && message.contains("secrets file"), "{message}");
    }
    let others: Vec<Import> = imports.into_iter().filter(|import| import.key.ty != "aws_lambda_function").collect();
    assert_eq!(instances(&snapshot, None, &others).unwrap().len(), 6);
}

#[test]
fn secrets_return_to_wherever_they_were() {
    let text = json!({"type": "string"});
    let block =
        json!({"attributes": {"script": text, "policy": text, "packed": text, "all": {"type": {"map": "string"}}}});
    let (secret, lost) = (json!({"$secret": "key"}), json!({"$unreadable": null}));
    let members = json!({
        "config": {"policy": {"$json": {"k": secret}}},
        "state": {"script": {"$base64": {"$concat": ["K=", secret]}}, "policy": lost, "packed": lost, "all": {"a": secret, "b": lost}},
    });
    let secrets = Secrets::parse(r#"{"version": 1, "account": "a", "values": {"toy_box global 1": {"key": "\""}}}"#);
    assert_eq!(
        object(&toy_snapshot(&block, &members), Some(&secrets.unwrap())).unwrap()["attributes"],
        json!({"script": "Sz0i", "policy": r#"{"k":"\""}"#, "packed": null, "all": {"a": "\""}})
    );
}

#[test]
fn every_member_of_the_schema_gets_a_value() {
    let nested = |nesting| json!({"nesting": nesting, "block": {"attributes": {"x": {"type": "bool"}}}});
    let block = json!({
        "attributes": {"any": {"type": "dynamic"}, "pairs": {"type": {"set": {"object": {"k": "string", "v": "number"}}}}},
        "blocks": {"single": nested("single"), "group": nested("group"), "list": nested("list"), "set": nested("set"), "map": nested("map")},
    });
    let state = json!({"state": {"any": {"a": [1]}, "pairs": [{"k": "k"}], "set": [{}]}});
    let attributes = json!({
        "any": {"value": {"a": [1]}, "type": ["object", {"a": ["tuple", ["number"]]}]},
        "pairs": [{"k": "k", "v": null}],
        "single": null, "group": {"x": null}, "list": [], "set": [{"x": null}], "map": {},
    });
    let expected = json!({"schema_version": 0, "attributes": attributes, "sensitive_attributes": []});
    assert_eq!(object(&toy_snapshot(&block, &state), None).unwrap(), expected);
}

#[test]
fn sensitive_paths_are_those_that_terraform_derives() {
    let inner = json!({"key": {"type": "string", "sensitive": true}});
    let nested = |nesting| json!({"nesting": nesting, "block": {"attributes": inner}});
    let blocks =
        json!({"empty": nested("set"), "list": nested("list"), "null": nested("single"), "set": nested("set")});
    let snapshot = toy_snapshot(
        &json!({"attributes": inner, "blocks": blocks}),
        &json!({"state": {"list": [{}], "set": [{}, {"key": ""}]}}),
    );
    let name = |name| json!({"type": "get_attr", "value": name});
    let first = json!({"type": "index", "value": {"value": 0, "type": "number"}});
    assert_eq!(
        object(&snapshot, None).unwrap()["sensitive_attributes"],
        json!([[name("key")], [name("list"), first, name("key")], [name("set")]])
    );
}

#[test]
fn a_damaged_snapshot_never_reaches_a_state() {
    for (members, fault) in [
        (json!({"state": {"id": ["1"]}}), "value for id"),
        (json!({"state": null}), "state"),
        (json!({"private": "!"}), "private data"),
        (json!({"schema_version": -1}), "schema version"),
    ] {
        let snapshot = toy_snapshot(&json!({"attributes": {"id": {"type": "string"}}}), &members);
        let message = object(&snapshot, None).unwrap_err();
        assert_eq!(message, format!("the snapshot is damaged: toy_box global 1 has no valid {fault}"));
    }
}
