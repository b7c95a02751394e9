//! What is written for one resource.

use serde_json::json;
use unclick_distill::{Distilled, Distiller};
use unclick_model::{Expr, Function, Ignored, Step};
use unclick_plugin::Error;

use crate::fake::{Fake, Rule, ignored, proven};

#[tokio::test]
async fn only_settable_arguments_with_a_value_are_written() {
    let members = json!({
        "id": "string optional computed", "arn": "string computed", "name": "string required",
        "note": "string optional", "size": "number optional", "tags": "map optional", "tags_all": "map optional computed",
    });
    let state = json!({"id": "w-1", "arn": "arn:w", "name": "web", "note": "", "size": 0, "tags": {"a": "b"}, "tags_all": {"a": "b"}});
    assert_eq!(proven(&Fake::new(&members, []).distill(state).await), json!({"name": "web", "tags": {"a": "b"}}));
}

#[tokio::test]
async fn of_a_conflicting_pair_the_readable_one_stays() {
    let members = json!({"name": "string optional computed", "name_prefix": "string optional computed"});
    let fake = Fake::new(&members, [Rule::Conflict("name_prefix", "name")]);
    let distilled = fake.distill(json!({"name": "web-2024", "name_prefix": "web-"})).await;
    assert_eq!(proven(&distilled), json!({"name": "web-2024"}));
    assert_eq!(distilled.refused, []);
}

#[tokio::test]
async fn an_argument_that_another_needs_is_written_though_it_is_zero() {
    let members = json!({"max_size": "number optional", "min_size": "number optional"});
    let fake = Fake::new(&members, [Rule::Together("max_size", "min_size")]);
    let state = json!({"max_size": 4, "min_size": 0});
    assert_eq!(proven(&fake.distill(state.clone()).await), state);
}

#[tokio::test]
async fn a_refused_zero_goes_quietly_and_a_refused_setting_is_named() {
    let members = json!({"iops": "number optional computed", "mode": "string optional computed"});
    let fake = Fake::new(&members, [Rule::Refuses("iops", json!(0)), Rule::Refuses("mode", json!("turbo"))]);
    let distilled = fake.distill(json!({"iops": 0, "mode": "turbo"})).await;
    assert_eq!(proven(&distilled), json!({}));
    assert_eq!(distilled.refused, [("mode".to_owned(), r#"expected another mode, got "turbo""#.to_owned())]);
}

#[tokio::test]
async fn a_zero_that_differs_from_the_default_is_put_back_and_not_ignored() {
    let members = json!({"enabled": "bool optional", "weight": "number optional", "quiet": "bool optional"});
    let fake = Fake::new(&members, [Rule::Default("enabled", json!(true)), Rule::Default("weight", json!(1))]);
    let distilled = fake.distill(json!({"enabled": false, "weight": 0, "quiet": false})).await;
    assert_eq!(proven(&distilled), json!({"enabled": false, "weight": 0}));
    assert_eq!(ignored(&distilled), json!([]));
}

#[tokio::test]
async fn what_a_hint_or_a_deprecation_leaves_out_is_put_back_if_the_plan_needs_it() {
    let members =
        json!({"address": "string optional computed", "zone": "string optional", "old": "string optional deprecated"});
    let mut fake = Fake::new(&members, []);
    fake.hints.omit = vec!["address".into(), "zone".into()];
    let distilled = fake.distill(json!({"address": "10.0.0.1", "zone": "east", "old": "way"})).await;
    assert_eq!(proven(&distilled), json!({"zone": "east", "old": "way"}));
}

#[tokio::test]
async fn a_restated_default_goes_unless_it_is_kept() {
    let members = json!({"protocol": "string optional", "retries": "number optional", "timeout": "number optional"});
    let defaults = [("protocol", json!("http")), ("retries", json!(3)), ("timeout", json!(30))];
    let mut fake = Fake::new(&members, defaults.map(|(name, value)| Rule::Default(name, value)));
    fake.hints.keep = vec!["protocol".into()];
    let distilled = fake.distill(json!({"protocol": "http", "retries": 3, "timeout": 60})).await;
    assert_eq!(proven(&distilled), json!({"protocol": "http", "timeout": 60}));
}

#[tokio::test]
async fn each_block_keeps_its_own_settings() {
    let members = json!({"rule": {"port": "number required", "action": "string optional", "log": "bool optional"}});
    let rules = [Rule::Default("rule.action", json!("allow")), Rule::Default("rule.log", json!(true))];
    let state =
        json!({"rule": [{"port": 80, "action": "allow", "log": true}, {"port": 22, "action": "deny", "log": true}]});
    let distilled = Fake::new(&members, rules).distill(state).await;
    assert_eq!(proven(&distilled), json!({"rule": [{"port": 80}, {"port": 22, "action": "deny"}]}));
}

#[tokio::test]
async fn a_computed_argument_stays_even_when_false_unless_it_is_the_clouds_default() {
    let members = json!({"encrypted": "bool optional computed", "tenancy": "string optional computed"});
    let mut fake = Fake::new(&members, []);
    fake.hints.defaults = vec![("tenancy".into(), "shared".into())];
    let distilled = fake.distill(json!({"encrypted": false, "tenancy": "shared"})).await;
    assert_eq!(proven(&distilled), json!({"encrypted": false}));
    let state = json!({"encrypted": false, "tenancy": "host"});
    assert_eq!(proven(&fake.distill(state.clone()).await), state);
}

#[tokio::test]
async fn a_setting_stays_though_the_provider_would_excuse_its_omission() {
    let members = json!({"class": "string optional"});
    let fake = Fake::new(&members, [Rule::ExcusesOmission("class"), Rule::Default("class", json!("small"))]);
    assert_eq!(proven(&fake.distill(json!({"class": "large"})).await), json!({"class": "large"}));
    assert_eq!(proven(&fake.distill(json!({"class": "small"})).await), json!({}));
}

#[tokio::test]
async fn what_the_import_leaves_unset_is_ignored_and_not_written() {
    let members = json!({"name": "string required", "force_delete": "bool optional", "wait": "string optional"});
    let fake = Fake::new(&members, [Rule::Default("force_delete", json!(false)), Rule::Default("wait", json!("10m"))]);
    let distilled = fake.distill(json!({"name": "web", "force_delete": null, "wait": null})).await;
    assert_eq!(proven(&distilled), json!({"name": "web"}));
    assert_eq!(ignored(&distilled), json!([["force_delete"], ["wait"]]));
}

#[tokio::test]
async fn a_supplied_value_is_written_and_ignored() {
    let mut fake = Fake::new(&json!({"public_key": "string required"}), []);
    fake.hints.supply = vec![("public_key".into(), Expr::text("ssh-ed25519 AAAA"))];
    let distilled = fake.distill(json!({"public_key": null})).await;
    assert_eq!(proven(&distilled), json!({"public_key": "ssh-ed25519 AAAA"}));
    assert_eq!(ignored(&distilled), json!([["public_key"]]));
}

#[tokio::test]
async fn an_unreadable_value_gets_no_placeholder() {
    let mut fake = Fake::new(&json!({"password": "string optional sensitive"}), []);
    fake.hints.unreadable = vec!["password".into()];
    let distilled = fake.distill(json!({"password": null})).await;
    assert_eq!(distilled.unproven, None);
    assert_eq!(distilled.config["password"], Expr::Unreadable(Box::new(Expr::Null)));
}

#[tokio::test]
async fn what_a_controller_moves_is_written_and_ignored() {
    let mut fake = Fake::new(&json!({"capacity": "number optional"}), []);
    let paths = vec![vec![Step::Attribute("capacity".into())]];
    fake.hints.moved = vec![Ignored { paths, because: "Scaling changes this.".into() }];
    let distilled = fake.distill(json!({"capacity": 3})).await;
    assert_eq!(proven(&distilled), json!({"capacity": 3}));
    let comment = |distilled: &Distilled| distilled.ignored[0].because.clone();
    assert_eq!(comment(&distilled), "Scaling changes this. To change it, remove it here first.");
    fake.hints.to_change.insert("capacity".into(), "Ask the scaler.".into());
    assert_eq!(comment(&fake.distill(json!({"capacity": 3})).await), "Scaling changes this. Ask the scaler.");
}

#[tokio::test]
async fn json_is_encoded_only_where_the_provider_compares_it_as_json() {
    let members = json!({"policy": "string optional", "input": "string optional", "template": "string optional"});
    let fake = Fake::new(&members, [Rule::ComparesAsJson("policy"), Rule::ComparesAsJson("template")]);
    let (spaced, not_json) = (r#"{"b": 1, "a": [2]}"#, r#"{"id": <id>}"#);
    let distilled = fake.distill(json!({"policy": spaced, "input": spaced, "template": not_json})).await;
    assert_eq!(proven(&distilled), json!({"policy": r#"{"a":[2],"b":1}"#, "input": spaced, "template": not_json}));
    assert!(matches!(distilled.config["policy"], Expr::Call(Function::JsonEncode, _)));
}

#[tokio::test]
async fn json_is_not_tidied_where_the_provider_would_see_the_difference() {
    let mut fake = Fake::new(&json!({"policy": "string optional"}), [Rule::ComparesAsJson("policy")]);
    fake.hints.sparse_json = vec!["policy".into()];
    fake.hints.unordered_json = vec!["who".into()];
    let distilled = fake.distill(json!({"policy": r#"{"who": ["b", "a"], "none": []}"#})).await;
    assert_eq!(proven(&distilled), json!({"policy": r#"{"none":[],"who":["b","a"]}"#}));
}

#[tokio::test]
async fn base64_is_decoded_only_if_it_is_text() {
    let mut fake = Fake::new(&json!({"user_data": "string optional"}), []);
    fake.hints.base64 = vec!["user_data".into()];
    let script = fake.distill(json!({"user_data": "dHJ1ZQo="})).await;
    assert_eq!(script.config["user_data"], Expr::call(Function::Base64Encode, Expr::text("true\n")));
    assert_eq!(fake.distill(json!({"user_data": "H4sIAA=="})).await.config["user_data"], Expr::text("H4sIAA=="));
}

#[tokio::test]
async fn a_change_that_nothing_prevents_is_unproven_and_not_ignored() {
    let fake = Fake::new(&json!({"engine": "string optional"}), [Rule::AlwaysPlans("engine", json!("new"))]);
    let distilled = fake.distill(json!({"engine": "old"})).await;
    assert_eq!(distilled.unproven.as_deref(), Some("a plan would change engine"));
    assert_eq!(distilled.config["engine"], Expr::text("old"));
    assert_eq!(ignored(&distilled), json!([]));
}

#[tokio::test]
async fn a_refused_value_that_cannot_go_is_unproven() {
    let refusal = || [Rule::Refuses("name", json!("a b"))];
    let required = Fake::new(&json!({"name": "string required"}), refusal()).distill(json!({"name": "a b"})).await;
    assert_eq!(required.unproven.unwrap(), r#"the provider refuses it: expected another name, got "a b""#);
    let optional = Fake::new(&json!({"name": "string optional"}), refusal()).distill(json!({"name": "a b"})).await;
    assert_eq!(optional.unproven.unwrap(), "a plan would change name");
}

#[tokio::test]
async fn a_crash_is_an_error_and_no_verdict() {
    let fake = Fake::new(&json!({"name": "string required"}), [Rule::Crashes]);
    let result = fake.distill_with(&Distiller::default(), json!({"name": "web"})).await;
    assert!(matches!(result, Err(Error::Crashed { .. })), "{result:?}");
}

#[tokio::test]
async fn default_tags_that_a_plan_would_add_are_neither_written_nor_ignored() {
    let members = json!({"tags": "map optional", "tags_all": "map optional computed"});
    let fake = Fake::new(&members, [Rule::AlwaysPlans("tags_all", json!({"env": "prod"}))]);
    for live in [json!(null), json!({}), json!({"team": "web"})] {
        let result = fake.distill(json!({"tags": live, "tags_all": live})).await;
        assert_eq!(result.unproven.as_deref(), Some("a plan would change tags_all"));
        assert_eq!(ignored(&result), json!([]));
        assert!(!result.config.contains_key("tags_all"));
    }
}

#[tokio::test]
async fn a_number_past_the_providers_limit_is_kept_from_being_reset_and_is_named() {
    let rules = [Rule::Refuses("size", json!(1024)), Rule::Default("size", json!(256))];
    let distilled = Fake::new(&json!({"size": "number optional"}), rules).distill(json!({"size": 1024})).await;
    assert_eq!(proven(&distilled), json!({}));
    assert_eq!(ignored(&distilled), json!([["size"]]));
    assert!(distilled.ignored[0].because.starts_with("The provider refuses"));
    assert_eq!(distilled.refused, [("size".to_owned(), "expected another size, got 1024".to_owned())]);
}

#[tokio::test]
async fn a_hash_never_displaces_the_value_that_is_supplied_for_it() {
    let members = json!({"script": "string optional computed", "script_base64": "string optional computed"});
    let rules = [Rule::Conflict("script", "script_base64"), Rule::AlwaysPlans("script", json!("another hash"))];
    let mut fake = Fake::new(&members, rules);
    fake.hints.omit.push("script".into());
    fake.hints.supply.push(("script_base64".into(), Expr::text("H4sI")));
    let distilled = fake.distill(json!({"script": "hash", "script_base64": null})).await;
    assert_eq!(proven(&distilled), json!({"script_base64": "H4sI"}));
    assert_eq!(ignored(&distilled), json!([["script"], ["script_base64"]]));
    assert!(distilled.ignored[0].because.starts_with("An import cannot read"));
}

#[tokio::test]
async fn a_required_value_that_cannot_be_read_or_be_empty_is_random_and_ignored() {
    let mut fake = Fake::new(
        &json!({"password": "string required sensitive"}),
        [0, 1].map(|_| Rule::Refuses("password", json!(""))),
    );
    fake.hints.unreadable = vec!["password".into()];
    let distilled = fake.distill(json!({"password": null})).await;
    assert_eq!(distilled.unproven, None);
    assert_eq!(distilled.config["password"], Expr::Unreadable(Expr::random().into()));
    assert_eq!(distilled.ignored[0].paths, [[Step::Attribute("password".into())]]);
}

#[tokio::test]
async fn a_supplied_value_may_differ_from_the_live_one_where_it_is_moved() {
    let mut fake = Fake::new(&json!({"is_admin": "bool optional"}), []);
    fake.hints.supply = vec![("is_admin".into(), Expr::Bool(false))];
    assert!(fake.distill(json!({"is_admin": true})).await.unproven.is_some());
    let paths = vec![vec![Step::Attribute("is_admin".into())]];
    fake.hints.moved = vec![Ignored { paths, because: "It only counts at first.".into() }];
    let distilled = fake.distill(json!({"is_admin": true})).await;
    assert_eq!(
        (proven(&distilled), &distilled.ignored[0].paths),
        (json!({"is_admin": false}), &fake.hints.moved[0].paths)
    );
}

#[tokio::test]
async fn a_moved_key_of_a_map_need_not_be_written() {
    let mut fake = Fake::new(&json!({"labels": "map optional"}), []);
    fake.hints.supply = vec![("labels".into(), Expr::Map([("team".into(), Expr::text("web"))].into()))];
    let paths = vec![Step::path("labels.mode"), Step::path("labels.absent")];
    fake.hints.moved = vec![Ignored { paths, because: "The cloud sets these.".into() }];
    let distilled = fake.distill(json!({"labels": {"team": "web", "mode": "rw"}})).await;
    assert_eq!(proven(&distilled), json!({"labels": {"team": "web"}}));
    assert!(fake.distill(json!({"labels": {"team": "web", "other": "x"}})).await.unproven.is_some());
}

#[tokio::test]
async fn blocks_that_the_import_leaves_empty_can_be_supplied() {
    let mut fake = Fake::new(&json!({"setting": {"name": "string required"}}), []);
    let settings = json!([{"name": "size"}, {"name": "port"}]);
    fake.hints.supply = vec![("setting".into(), Expr::from(&unclick_model::Value::from(settings.clone())))];
    let distilled = fake.distill(json!({"setting": []})).await;
    assert_eq!(proven(&distilled), json!({"setting": settings}));
    assert_eq!(distilled.config["setting"].blocks().unwrap().len(), 2);
    assert!(distilled.ignored[0].because.contains("cannot read"), "{:?}", distilled.ignored);
}

#[tokio::test]
async fn misread_blocks_get_their_true_values_and_are_ignored_only_where_the_import_is_wrong() {
    let mut fake = Fake::new(&json!({"disk": {"id": "string required", "is_erased": "bool optional"}}), []);
    fake.hints.supply =
        vec![("disk".into(), Expr::from(&unclick_model::Value::from(json!([{"id": "root", "is_erased": null}]))))];
    fake.hints.misread = vec!["disk".into()];
    let wrong = fake.distill(json!({"disk": [{"id": "root", "is_erased": true}]})).await;
    assert_eq!((proven(&wrong), ignored(&wrong)), (json!({"disk": [{"id": "root"}]}), json!([["disk"]])));
    let right = fake.distill(json!({"disk": [{"id": "root", "is_erased": null}]})).await;
    assert_eq!((proven(&right), ignored(&right)), (json!({"disk": [{"id": "root"}]}), json!([])));
}

#[tokio::test]
async fn a_verbatim_argument_costs_no_plan_that_changes_it() {
    let members = json!({"steps": "string required", "kind": "string optional"});
    let mut fake = Fake::new(&members, [Rule::Default("kind", json!("plain"))]);
    fake.hints.verbatim = vec!["steps".into()];
    let state = json!({"steps": "{ \"first\": 1 }", "kind": "plain"});
    assert_eq!(proven(&fake.distill(state.clone()).await), state);
    assert_eq!(fake.take_calls(), (1, 1));
}

#[tokio::test]
async fn a_default_that_decides_a_destroy_is_recorded_and_never_ignored() {
    let mut fake = Fake::new(&json!({"recovery_days": "number optional"}), [Rule::Default("recovery_days", json!(30))]);
    fake.hints.decide_retirement = vec!["*recover*".into()];
    let imported = || json!({"recovery_days": null});
    assert_eq!(fake.distill(imported()).await.unproven.unwrap(), "a plan would change recovery_days");
    fake.hints.recorded.insert("recovery_days".into(), json!(30).into());
    let distilled = fake.distill(imported()).await;
    assert_eq!(proven(&distilled), json!({"recovery_days": 30}));
    assert_eq!((distilled.ignored, distilled.recorded), (Vec::new(), vec!["recovery_days".to_owned()]));
}

#[tokio::test]
async fn a_mask_becomes_a_value_that_cannot_be_read() {
    let mut fake = Fake::new(&json!({"url": "string required"}), []);
    fake.hints.masked = vec!["url".into()];
    let distilled = fake.distill(json!({"url": "https://me:****@host/"})).await;
    let parts = [Expr::text("https://me:"), Expr::Unreadable(Expr::text("").into()), Expr::text("@host/")];
    assert_eq!((&distilled.config["url"], ignored(&distilled)), (&Expr::concat(parts), json!([["url"]])));
    assert_eq!(proven(&fake.distill(json!({"url": "https://host/***"})).await), json!({"url": "https://host/***"}));
}

#[tokio::test]
async fn an_unlisted_mask_and_an_unreadable_key_stand_for_what_was_read() {
    let mut fake = Fake::new(&json!({"options": "map optional"}), []);
    fake.hints.unreadable = vec!["options.Token".into()];
    let distilled = fake.distill(json!({"options": {"Password": "****", "Token": "", "Note": ""}})).await;
    let unread = |shown: &str| json!({"$unreadable": shown});
    assert_eq!(
        json!(distilled.config),
        json!({"options": {"Password": unread("****"), "Token": unread(""), "Note": ""}})
    );
    assert_eq!((distilled.ignored, distilled.unproven), (Vec::new(), None));
}

#[tokio::test]
async fn timeouts_that_an_import_leaves_blank_are_ignored() {
    let fake = Fake::new(&json!({"timeouts": "map optional"}), []);
    let distilled = fake.distill(json!({"timeouts": {"create": null}})).await;
    assert_eq!((proven(&distilled), ignored(&distilled)), (json!({}), json!([["timeouts"]])));
    assert!(fake.distill(json!({"timeouts": {"create": "1m"}})).await.unproven.is_some());
}
