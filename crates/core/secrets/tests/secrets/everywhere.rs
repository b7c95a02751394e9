//! A secret that one resource gives away is taken out of every other, in whatever form that has it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};
use unclick_model::{Body, Expr, Key, ProviderBuild, Resource, Scan, Snapshot, Value};
use unclick_secrets::{Choices, Concealer, Hints, conceal_everywhere, could_hold_a_copy};

use crate::concealing::gzip;

fn body(config: &Json) -> Body {
    serde_json::from_value(config.clone()).unwrap()
}

/// As a scan leaves them, each with its id.
fn scanned(configs: &[(&str, Json)]) -> Scan {
    let mut scan = Scan::of(Snapshot::new("1", "", Vec::new(), ProviderBuild::default()));
    for (id, config) in configs {
        let (key, mut config) = (Key { ty: "thing".into(), region: None, id: (*id).into() }, body(config));
        let mut concealer = Concealer::default();
        concealer.conceal_properties(&mut config, Hints::default());
        scan.secrets.values.insert(key.to_string(), concealer.into_values());
        scan.snapshot.resources.push(Resource::new(key, &config, &Expr::Null).unwrap());
    }
    conceal_everywhere(&mut [(&mut scan.snapshot, &mut scan.secrets)], &Choices::default()).unwrap();
    scan
}

fn filled(scan: &Scan, at: usize) -> Value {
    let resource = &scan.snapshot.resources[at];
    Expr::Map(resource.config.read().unwrap()).evaluate(&|hole| match hole {
        Expr::Secret(name) => scan.secrets.get(&resource.key, name).unwrap().into(),
        _ => Value::Unknown,
    })
}

fn copies(secret: &str, before: &str) -> [Json; 8] {
    let text = format!("{before}{secret} and more");
    let in_url: String = secret
        .bytes()
        .map(|c| if c.is_ascii_alphanumeric() { char::from(c).into() } else { format!("%{c:02X}") })
        .collect();
    [
        json!(secret),
        json!(text),
        json!(json!({"note": text}).to_string()),
        json!(format!("https://example.com/?q={in_url}")),
        json!(BASE64.encode(&text)),
        json!(format!("echo {} | base64 -d", BASE64.encode(&text))),
        json!(BASE64.encode(gzip(&text))),
        json!({"$json": {"tenants": {secret: "ana"}}}),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(17), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn no_copy_is_left_and_every_value_comes_back(
        word in "(sunny|horse|table)", end in r#"[0-9]{3}[&"<@/\\é]{1,2}"#, before in "[a-z ]{0,5}",
    ) {
        let secret = format!("Blue{word}{end}");
        for copy in copies(&secret, &before) {
            let other = json!({"comment": copy});
            let scan = scanned(&[("copy", other.clone()), ("origin", json!({"variables": {"DB_PASSWORD": secret}}))]);
            let left = scan.snapshot.resources[0].config.json();
            prop_assert!(left.contains("$secret") && !left.contains("Blue"), "{left}");
            prop_assert_eq!(filled(&scan, 0), Expr::Map(body(&other)).evaluate(&|_| Value::Unknown));
            prop_assert!(could_hold_a_copy(&Expr::Map(body(&other))), "{other}");
        }
    }
}

#[test]
fn a_password_within_a_secret_that_goes_whole_is_known_too() {
    let origin = json!({"variables": {"API_KEYS": "0a1b2c3d4e5f6a7b8c9d,9d8c7b6a5f4e3d2c1b0a"}});
    let scan = scanned(&[("copy", json!({"comment": "9d8c7b6a5f4e3d2c1b0a"})), ("origin", origin)]);
    assert_eq!(scan.snapshot.resources[0].config.json(), r#"{"comment":{"$secret":"comment"}}"#);
}

#[test]
fn a_resources_id_is_no_secret() {
    let id = "4f7kq2m9x1zb8c3vj6t0w5ydhr";
    let scan = scanned(&[(&format!("pool/{id}"), json!({})), ("user", json!({"variables": {"POOL_CLIENT": id}}))]);
    assert!(scan.secrets.values.is_empty() && scan.snapshot.resources[1].config.json().contains(id));
}
