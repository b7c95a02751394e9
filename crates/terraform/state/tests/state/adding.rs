use serde_json::json;
use unclick_state::State;

use crate::samples::{PROVIDER, addresses, document, json_of, resource, state_of, toys};

#[test]
fn a_new_state_has_its_own_lineage_and_ends_at_serial_1() {
    let state = State::of(toys(&["toy_box.a[1]", r#"module.m["x"].toy_box.b"#, "toy_box.a[0]"], Some("west"))).unwrap();
    let written = json_of(&state);
    assert_eq!(written["serial"], 1);
    assert_ne!(written["lineage"], json_of(&State::default())["lineage"]);
    assert_eq!(written["resources"].as_array().unwrap().len(), 2);
    assert_eq!(written["resources"][1]["provider"], format!("{PROVIDER}.west"));
    assert_eq!(addresses(&state.managed("")), ["toy_box.a[0]", "toy_box.a[1]", r#"module.m["x"].toy_box.b"#]);
}

#[test]
fn adding_changes_only_the_serial_of_what_was_there() {
    let before = r#"{
  "version": 4,
  "zebra": 1.10,
  "terraform_version": "99.0.0-beta1",
  "serial": 7,
  "lineage": "",
  "resources": [
    {
      "mode": "managed",
      "type": "toy_box",
      "name": "a",
      "unknown": {"z": 1e999, "a": "\u003c"},
      "provider": "provider[\"registry.opentofu.org/acme/toy\"]",
      "instances": [
        {
          "index_key": 0,
          "attributes": {"big": 123456789012345678901234567890, "fine": 0.10000000000000000000001}
        }
      ]
    }
  ],
  "check_results": null
}
"#;
    let mut state = State::parse(before.as_bytes()).unwrap();
    state.add(Vec::new()).unwrap();
    assert_eq!(state.to_json(), before);

    state.add(toys(&["toy_box.a[1]", "toy_box.b"], None)).unwrap();
    let after = state.to_json();
    let (start, end) = before.split_at(before.find("\n      ]").unwrap());
    assert!(after.starts_with(&start.replace(r#""serial": 7"#, r#""serial": 8"#)) && after.ends_with(end), "{after}");
    assert_eq!(addresses(&state.managed("")), ["toy_box.a[0]", "toy_box.a[1]", "toy_box.b"]);
    assert_eq!(after.matches("registry.opentofu.org/acme/toy").count(), 2);
}

#[test]
fn a_collision_changes_nothing() {
    let mut in_module = resource("m", &json!([{}]));
    in_module["module"] = json!("module.m[0]");
    let mut state = state_of(&json!([
        resource("plain", &json!([{}])),
        resource("deposed", &json!([{"deposed": "00000001"}])),
        resource("counted", &json!([{"index_key": 0}])),
        in_module,
    ]));
    let before = state.to_json();
    for (address, alias, why) in [
        ("toy_box.plain", None, "holds another object"),
        ("toy_box.deposed", None, "holds another object"),
        ("toy_box.fine", None, "holds another object"),
        ("toy_box.plain[0]", None, "toy_box.plain has neither"),
        ("toy_box.counted", None, "toy_box.counted has `count`"),
        (r#"toy_box.counted["1"]"#, None, "toy_box.counted has `count`"),
        ("module.m.toy_box.other", None, "module.m has `count`"),
        ("toy_box.counted[1]", Some("west"), "another provider"),
    ] {
        let message = state.add(toys(&["toy_box.fine", address], alias)).unwrap_err().to_string();
        assert!(message.starts_with(address) && message.contains(why), "{message}");
        assert_eq!(state.to_json(), before);
    }
}

#[test]
fn a_data_source_of_the_same_name_is_no_collision() {
    let mut data = resource("a", &json!([{"schema_version": 9}]));
    data["mode"] = json!("data");
    let mut state = state_of(&json!([data]));
    state.add(toys(&["toy_box.a"], None)).unwrap();
    assert_eq!(json_of(&state)["resources"][0], data);
    assert_eq!(addresses(&state.managed("")), ["toy_box.a"]);
}

#[test]
fn only_a_higher_schema_version_is_refused() {
    let add = |held: u64| {
        state_of(&json!([resource("a", &json!([{"schema_version": held}]))])).add(toys(&["toy_box.b"], None))
    };
    assert!(add(0).is_ok() && add(1).is_ok());
    assert!(add(2).unwrap_err().to_string().contains("toy_box at schema version 2"));
}

#[test]
fn providers_without_a_namespace_must_be_upgraded_first() {
    for spelling in ["provider.toy", "module.m.provider.toy.west", r#"provider["registry.terraform.io/-/toy"]"#] {
        let mut old = resource("a", &json!([{}]));
        old["provider"] = json!(spelling);
        let message = state_of(&json!([old])).add(toys(&["toy_box.b"], None)).unwrap_err().to_string();
        assert!(message.contains("replace-provider -- -/toy"), "{message}");
    }
}

#[test]
fn only_a_whole_version_4_state_can_be_added_to() {
    let with = |name: &str, value| {
        let mut changed = document(&json!([]));
        changed[name] = value;
        changed
    };
    for (refused, cause) in [
        (json!({"version": 3, "modules": []}), "format version 3"),
        (json!({"format_version": "1.0"}), "`terraform state pull`"),
        (with("lineage", json!(null)), "no lineage"),
        (with("serial", json!(null)), "no serial"),
        (with("serial", json!(u64::MAX)), "cannot be raised"),
        (with("terraform_version", json!("latest")), "not a version"),
        (with("resources", json!([{"mode": "managed", "type": "t", "name": "a", "instances": [{}]}])), "no provider"),
    ] {
        let added =
            State::parse(refused.to_string().as_bytes()).and_then(|mut state| state.add(toys(&["toy_box.b"], None)));
        let message = added.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
