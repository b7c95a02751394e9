use serde_json::{Value as Json, json};
use unclick_model::Managed;
use unclick_state::{Error, MAX_BYTES, State, read_managed};

use crate::samples::{PROVIDER, addresses, document, resource};

fn read(document: &Json) -> Vec<Managed> {
    read_managed(document.to_string().as_bytes(), "here").unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_managed(bytes.as_ref(), "here").unwrap_err().to_string()
}

#[test]
fn version_4_gives_every_managed_object() {
    let keyed = format!(r#"{PROVIDER}.by_region["x"]"#);
    let objects = read(&document(&json!([
        {"mode": "data", "type": "toy_box", "name": "a", "provider": PROVIDER, "instances": [{"attributes": {}}]},
        resource("a", &json!([
            {"status": "tainted", "attributes": {"id": "1"}},
            {"deposed": "00000001", "attributes_flat": {"id": "2", "tags.%": "1", "tags.0": "x"}},
        ])),
        {"module": r#"module.m["a.b"].module.n[0]"#, "mode": "managed", "type": "toy_box", "name": "b",
         "instances": [{"index_key": "k", "provider": keyed, "attributes": {"id": "3"}}]},
    ])));
    assert_eq!(addresses(&objects), ["toy_box.a", "toy_box.a", r#"module.m["a.b"].module.n[0].toy_box.b["k"]"#]);
    assert_eq!(objects[1].attributes, json!({"id": "2", "tags": {"0": "x"}}));
    assert_eq!([&objects[0].provider, &objects[2].provider, &objects[2].source], [PROVIDER, &keyed, "here"]);
}

#[test]
fn old_versions_have_their_attributes_expanded() {
    let flat = json!({
        "tags.#": "2", "tags.Name": "n", "tags.kubernetes.io/role": "elb", "none.#": "0",
        "rule.#": "1", "rule.2541437006.ports.#": "2", "rule.2541437006.ports.10": "b", "rule.2541437006.ports.9": "a",
    });
    for version in 1..=3 {
        let objects = read(&json!({"version": version, "serial": 1, "modules": [
            {"path": ["root"], "resources": {
                "data.toy_box.d": {"primary": {"id": "0"}},
                "toy_box.10-0-a": {"primary": {"id": "1", "attributes": flat}, "deposed": [{"id": "2"}]},
            }},
            {"path": ["root", "m"], "resources": {"toy_box.b.3": {"primary": null, "tainted": [{"id": "3"}]}}},
        ]}));
        assert_eq!(addresses(&objects), ["toy_box.10-0-a", "toy_box.10-0-a", "module.m.toy_box.b[3]"]);
        let tags = json!({"Name": "n", "kubernetes.io/role": "elb"});
        assert_eq!(
            objects[0].attributes,
            json!({"id": "1", "tags": tags, "none": [], "rule": [{"ports": ["a", "b"]}]})
        );
    }
}

#[test]
fn a_plan_gives_its_prior_state_and_its_imports_once() {
    let held = json!({"mode": "managed", "type": "toy_box", "name": "a", "index": 0, "values": {"id": "1"}});
    let change = |name, change| json!({"module_address": "module.m", "type": "toy_box", "name": name, "index": 0, "change": change});
    let objects = read(&json!({
        "format_version": "1.2",
        "prior_state": {"values": {"root_module": {"child_modules": [{"address": "module.m", "resources": [held]}]}}},
        "resource_changes": [
            change("a", json!({"before": {"id": "1"}, "importing": {"id": "1"}})),
            change("b", json!({"before": null, "importing": {"id": "2"}})),
            change("created", json!({"before": null})),
        ],
    }));
    assert_eq!(addresses(&objects), ["module.m.toy_box.a[0]", "module.m.toy_box.b[0]"]);
    assert_eq!(objects[1].attributes, json!({"id": "2"}));
}

#[test]
fn an_empty_file_is_never_taken_for_a_state_without_objects() {
    assert_eq!(read_managed(br#"{"format_version":"1.0"}"#, "here").unwrap(), []);
    for text in ["", " \r\n", "\u{feff}"] {
        assert!(matches!(read_managed(text.as_bytes(), "here"), Err(Error::Empty)));
        assert!(matches!(State::parse(text.as_bytes()), Err(Error::Empty)));
    }
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let clean = format!("{:#}\n", document(&json!([resource("本番", &json!([{"attributes": {"id": "é"}}]))])));
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let little: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [windows.into_bytes(), little, big] {
        assert_eq!(read_managed(&bytes, "here").unwrap(), read_managed(clean.as_bytes(), "here").unwrap());
        assert_eq!(State::parse(&bytes).unwrap().to_json(), clean);
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let twice = document(&json!([resource("a", &json!([{}])), resource("a", &json!([{}]))])).to_string();
    let escaping = document(&json!([resource("a\n}", &json!([{}]))])).to_string();
    for (text, cause) in [
        (r#"{"version": 4, "serial": 1, "resou"#, "damaged: it is cut short at line 1"),
        (r#"{"version": "4", "lineage": "l"}"#, "damaged: it has no valid format version"),
        (&twice, "damaged: it holds toy_box.a twice"),
        (&escaping, "is not a valid name"),
        ("resource \"a\" \"b\" {}", "not a Terraform state"),
        ("[]", "not a Terraform state"),
        (r#"{"version": 1, "account": "1", "resources": []}"#, "not a Terraform state"),
        (r#"{"format_version": "1.0", "valid": true}"#, "not a Terraform state"),
        ("PK\x03\x04", "`terraform show -json PLAN`"),
        (r#"{"serial": 1, "lineage": "l", "encrypted_data": "", "encryption_version": "v0"}"#, "encrypted"),
        (r#"{"version": 3, "terraform_version": "1.15.5", "backend": {"type": "s3"}}"#, "which backend"),
        (r#"{"version": 3, "backend": {}, "modules": [{"path": ["root"], "resources": {}}]}"#, "which backend"),
        (r#"{"version": 5, "serial": 1}"#, "too new: it has format version 5"),
        (r#"{"format_version": "2.0"}"#, "too new: it has format version 2"),
    ] {
        assert!(refusal(text).contains(cause), "{text}: {}", refusal(text));
        assert!(State::parse(text.as_bytes()).unwrap_err().to_string().contains(cause), "{text}");
    }
    assert!(refusal(b"{\"version\": 4, \"lineage\": \"\xff\"}").contains("not valid UTF-8"));
    assert!(refusal(vec![0; usize::try_from(MAX_BYTES).unwrap() + 1]).contains("1 GiB"));
}

#[test]
fn a_refusal_quotes_no_value() {
    let message = refusal(document(&json!([resource("a", &json!([{"attributes": "hunter2"}]))])).to_string());
    assert!(message.contains("damaged") && !message.contains("hunter2"), "{message}");
}

#[test]
fn deep_input_overflows_nothing() {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let objects = json!([{"attributes": {"id": "1", "deep": "DEEP"}}]);
    let text = document(&json!([resource("a", &objects)])).to_string().replace(r#""DEEP""#, &deep);
    assert_eq!(read_managed(text.as_bytes(), "here").unwrap()[0].attributes, json!({"id": "1", "deep": null}));

    let flat = json!([{"attributes_flat": {"id": "1", "a.0.".repeat(100_000): "x"}}]);
    assert_eq!(read(&document(&json!([resource("a", &flat)])))[0].attributes["id"], "1");

    let modules = format!("{}{{}}{}", r#"{"child_modules":["#.repeat(10_000), "]}".repeat(10_000));
    assert!(refusal(format!(r#"{{"format_version":"1.0","values":{{"root_module":{modules}}}}}"#)).contains("damaged"));
}
