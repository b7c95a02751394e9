//! No secret stays in what is stored, and filling the secrets back in gives the original.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};
use unclick_model::{Block, Body, Expr, Pattern, Value};
use unclick_secrets::{Concealer, Hints};

const SECRET: &str = "planted-1-secret";
const SCRIPT: &str = "#!/bin/sh\nexport API_TOKEN=planted-1-secret\nrun\n";

fn block() -> Block {
    let text = json!({"type": "string", "optional": true});
    let sensitive = |ty: Json| json!({"type": ty, "optional": true, "sensitive": true});
    let pairs = json!({"nesting": "list", "block": {"attributes": {"name": text, "value": text}}});
    let attributes = json!({
        "master": sensitive(json!("string")), "shown": sensitive(json!("string")), "vault": sensitive(json!({"map": "string"})),
    });
    let login = json!({"nesting": "list", "block": {"attributes": {"password": text, "client_token": text}}});
    let blocks = json!({"setting": pairs, "header": pairs, "login": login});
    serde_json::from_value(json!({"attributes": attributes, "blocks": blocks})).unwrap()
}

fn hints() -> Hints<'static> {
    static PATTERNS: LazyLock<[Pattern; 2]> = LazyLock::new(|| ["header.value", "shown"].map(Pattern::from));
    Hints { secret: &PATTERNS[..1], public: &PATTERNS[1..], ..Hints::default() }
}

/// An expression in the snapshot's own notation.
fn expr(stored: &Json) -> Expr {
    serde_json::from_value(stored.clone()).unwrap()
}

fn conceal(config: &Json) -> (Expr, Concealer) {
    let (mut config, mut concealer) = (serde_json::from_value::<Body>(config.clone()).unwrap(), Concealer::default());
    concealer.conceal_config(&mut config, &block(), hints());
    (Expr::Map(config), concealer)
}

fn filled(expr: &Expr, secrets: &BTreeMap<String, String>) -> Value {
    expr.evaluate(&|hole| if let Expr::Secret(name) = hole { secrets[name].as_str().into() } else { Value::Unknown })
}

/// `original` became `expected`, from which the secrets restore it.
fn assert_became(original: &Json, masked: &Expr, expected: &Json, concealer: Concealer) {
    assert_eq!(serde_json::to_value(masked).unwrap(), *expected);
    let secrets = concealer.into_values();
    assert_eq!(filled(masked, &secrets), filled(&expr(original), &secrets));
}

fn assert_config(original: &Json, expected: &Json) {
    let (masked, concealer) = conceal(original);
    assert_became(original, &masked, expected, concealer);
}

fn secret(name: &str) -> Json {
    json!({"$secret": name})
}

fn masked_script() -> Json {
    json!({"$concat": ["#!/bin/sh\nexport API_TOKEN=", secret("api_token"), "\nrun\n"]})
}

/// The text, compressed.
pub fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_digest_beside_a_name_is_no_secret() {
    let image =
        json!({"image": {"name": "debian", "os_hash_value": "df40d4a774e0b453a5b87c00d6f0ef5d753143454e88ee5f"}});
    assert_config(&image, &image);
}

#[test]
fn a_variable_is_judged_by_its_name_or_its_randomness() {
    let variables = |password: Json, random: Json| {
        json!({"variables": {
            "DB_PASSWORD": password, "SEED": random, "DB_HOST": "db.example.com", "AUTH": "true", "SECRET": "arn:aws:ssm:x",
        }})
    };
    let original = variables(json!(SECRET), json!("q7Hs2LmZ9xTb4KdR8wVn3Yc"));
    assert_config(&original, &variables(secret("db_password"), secret("seed")));
}

#[test]
fn a_pair_goes_by_the_name_that_it_gives() {
    let pairs = |value: Json| json!([{"name": "DB_PASSWORD", "value": value}, {"name": "MODE", "value": "fast"}]);
    let config = |value: Json| json!({"setting": pairs(value.clone()), "definition": {"$json": {"env": pairs(value)}}});
    assert_config(&config(json!(SECRET)), &config(secret("db_password")));
}

#[test]
fn a_header_is_secret_unless_it_is_plain() {
    let config = |value: Json| json!({"header": [{"name": "X-From-Cdn", "value": value}, {"name": "X-Host", "value": "www.example.com"}]});
    assert_config(&config(json!(SECRET)), &config(secret("x_from_cdn")));
}

#[test]
fn the_word_after_a_secret_flag_is_secret() {
    let config = |value: Json| json!({"command": ["serve", "--password", value, "--user", "app"]});
    assert_config(&config(json!(SECRET)), &config(secret("password")));
}

#[test]
fn the_words_of_a_command_are_read_as_one_line() {
    let config =
        |value: Json| json!({"command": ["redis-cli", "--no-auth-warning", "-p", "6379", "-a", value, "ping"]});
    assert_config(&config(json!("open sesame")), &config(secret("password")));
}

#[test]
fn a_providers_own_argument_is_secret_only_under_the_plainest_names() {
    let config = |value: Json| json!({"login": [{"password": value, "client_token": "q7Hs2LmZ9xTb4KdR8wVn3Yc"}]});
    assert_config(&config(json!(SECRET)), &config(secret("password")));
}

#[test]
fn a_firewalls_text_is_secret_only_where_it_is_compared_with_a_secret_header() {
    let rule = |field: Json, text: Json| json!({"search_string": text, "field_to_match": [field]});
    let header = |name: &str| json!({"single_header": [{"name": name}]});
    let config = |value: Json| {
        json!({"rule": [
            rule(header("x-origin-verify"), value),
            rule(header("user-agent"), json!("BadBot/2.1")),
            rule(json!({"uri_path": [{}]}), json!("/admin/login")),
        ]})
    };
    assert_config(&config(json!(SECRET)), &config(secret("x_origin_verify")));
}

#[test]
fn no_variable_is_named_after_a_secret() {
    let (masked, concealer) = conceal(&json!({"user_data": "keys:\n  q7Hs2LmZ9xTb4K: Zx8Vn3YcR5dK2wPq\n"}));
    assert_eq!(concealer.into_values().into_keys().collect::<Vec<_>>(), ["secret", "secret_2"], "{masked:?}");
}

#[test]
fn a_script_loses_only_its_secret_also_in_base64() {
    assert_config(&json!({"user_data": SCRIPT}), &json!({"user_data": masked_script()}));
    for encoded in [json!({"$base64": SCRIPT}), json!(BASE64.encode(SCRIPT))] {
        assert_config(&json!({"user_data": encoded}), &json!({"user_data": {"$base64": masked_script()}}));
    }
}

#[test]
fn compressed_data_goes_whole_if_it_holds_a_secret_or_cannot_be_checked() {
    let harmless = gzip("#!/bin/sh\necho hello\n");
    for bytes in [&gzip(SCRIPT), &harmless[..harmless.len() / 2]] {
        assert_config(&json!({"user_data": BASE64.encode(bytes)}), &json!({"user_data": secret("user_data")}));
    }
    let untouched = json!({"user_data": BASE64.encode(harmless)});
    assert_config(&untouched, &untouched);
}

#[test]
fn a_sensitive_attribute_is_secret_whatever_it_holds_unless_it_is_public() {
    assert_config(&json!({"master": "true", "shown": "plain"}), &json!({"master": secret("master"), "shown": "plain"}));
}

#[test]
fn a_sensitive_map_loses_its_values() {
    let (masked, concealer) = conceal(&json!({"vault": {"colour": SECRET}}));
    assert!(matches!(masked.at("vault.colour"), Some(Expr::Secret(_))), "{masked:?}");
    assert_eq!(filled(&masked, &concealer.into_values()).to_json(), json!({"vault": {"colour": SECRET}}));
}

#[test]
fn namesakes_with_different_values_get_different_names() {
    let config =
        |values: [Json; 3]| json!({"setting": values.map(|value| json!({"name": "PASSWORD", "value": value}))});
    let original = config(["first", "second", "first"].map(Json::from));
    assert_config(&original, &config(["password", "password_2", "password"].map(secret)));
}

#[test]
fn the_state_loses_its_own_secrets_and_copies_of_the_configurations() {
    let (_, mut concealer) = conceal(&json!({"variables": {"API_TOKEN": SECRET}}));
    let state = json!({"name": format!("of {SECRET}"), "master": "only here", "user_data": BASE64.encode(SCRIPT)});
    let mut masked = expr(&state);
    concealer.conceal_state(&mut masked, &block(), hints());
    let expected = json!({
        "name": {"$concat": ["of ", secret("api_token")]},
        "master": secret("master"),
        "user_data": {"$base64": masked_script()},
    });
    assert_became(&state, &masked, &expected, concealer);
}

#[test]
fn json_text_in_the_state_keeps_no_secret_however_it_is_escaped() {
    for password in ["planted", "planted\"1", "planted&1", "planted<1>", "planted\\é"] {
        let pairs = json!([{"name": "DB_PASSWORD", "value": password}]);
        // Go escapes HTML or not, as its caller pleases.
        for text in [pairs.to_string(), Value::from(pairs.clone()).json_encode()] {
            let (_, mut concealer) = conceal(&json!({"definition": {"$json": pairs}}));
            let mut state = expr(&json!({"definition": text}));
            concealer.conceal_state(&mut state, &block(), hints());
            assert!(!format!("{state:?}").contains("planted"), "{state:?}");
        }
    }
}

#[test]
fn a_reply_loses_a_persons_secrets_and_keeps_the_apis_own_members() {
    let (_, mut concealer) = conceal(&json!({"header": [{"name": "X-From-Cdn", "value": "Sesame-1"}]}));
    let reply = |[header, variable, pair, script]: [Json; 4]| {
        json!({
            "ClientToken": "request-1",
            "Headers": [{"HeaderName": "X-From-Cdn", "HeaderValue": header}],
            "Variables": {"DB_PASSWORD": variable},
            "Options": [{"Name": "LICENCE_KEY", "Value": pair}],
            "UserData": script,
        })
    };
    let original = reply(["Sesame-1", "hunter2", "abc-def", &BASE64.encode(SCRIPT)].map(Json::from));
    let mut masked = expr(&original);
    concealer.conceal_reply(&mut masked);
    let script = json!({"$base64": masked_script()});
    let expected = reply([secret("x_from_cdn"), secret("db_password"), secret("licence_key"), script]);
    assert_became(&original, &masked, &expected, concealer);
}

#[test]
fn a_message_quotes_no_secret() {
    let (_, concealer) = conceal(&json!({"master": SECRET}));
    let scrubbed = concealer.scrub(&format!("got {SECRET} for postgres://app:hunter2@db/app"));
    assert_eq!(scrubbed, "got (secret) for postgres://app:(secret)@db/app");
}

fn awkward_text() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const FRAGMENTS: &[&str] = &[
        "PASSWORD=", "token: ", "--secret ", "Bearer ", "https://u:", "@host", "?token=", "&", "\"", "\\\"", "'", " ", "\n",
        "\r\n", "hunter2", "longer-hunter2", "本番", "é", "-----BEGIN PRIVATE KEY-----", "-----END KEY-----", "mysql -p",
        "q7Hs2LmZ9xTb4K", "<password>", "</", ">-", "[", ",", "- ", "name: ", "value: ", "${", ":-", "}", "$(", ")", "/", ":",
        "@", "@tcp(", "thin:", "https://hooks.", "echo ", " | chpasswd", "--", "\\", "\t", "\u{2028}", "arn:aws:", "\u{a0}",
    ];
    prop::collection::vec(prop::sample::select(FRAGMENTS), 0..14).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, cases: 512, ..Default::default() })]

    #[test]
    fn filling_the_secrets_back_in_gives_the_original(texts in prop::array::uniform4(awkward_text())) {
        let [one, two, three, four] = &texts;
        let original = json!({
            "name": one, "user_data": BASE64.encode(two), "definition": {"$json": {"API_KEY": three, "args": texts, "text": one}},
            "variables": {"本番_TOKEN": four, "1_TOKEN": one}, "header": [{"name": two, "value": three}],
        });
        let (masked, concealer) = conceal(&original);
        let secrets = concealer.into_values();
        // The snapshot refuses a secret whose name could not be a variable's.
        let stored = expr(&serde_json::to_value(&masked).unwrap());
        prop_assert_eq!(filled(&stored, &secrets), filled(&expr(&original), &secrets));
    }
}
