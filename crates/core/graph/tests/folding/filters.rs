//! Terraformer's filters, and exclusions by name.

use serde_json::json;
use unclick_model::selection::{Filter, Selection};

use crate::cloud::{Cloud, Thing, rules};

fn cloud() -> Cloud {
    let mut cloud = Cloud::default();
    let rules = json!([{"$block": {"port": 80, "from": ["a", "b"]}}, {"$block": {"port": 443, "from": []}}]);
    cloud.add("net", "core", json!({"tags": {"env": "prod", "a.b": ""}, "rule": rules, "public": true}));
    cloud.add("net", "lab", json!({"tags": {}, "rule": [], "public": null}));
    for (name, stage) in [("admin", "prod"), ("guest", "dev")] {
        let role = cloud.add("role", name, json!({"tags": {"env": stage}}));
        cloud.grant(&role, &format!("{name}-read"), stage);
    }
    cloud
}

/// With no kinds it is for every type, and with no values any will do.
fn filter(kinds: &[&str], path: &str, values: &[&str]) -> Filter {
    Filter {
        types: (!kinds.is_empty()).then(|| kinds.iter().map(|kind| format!("sky_{kind}")).collect()),
        path: path.into(),
        values: (!values.is_empty()).then(|| values.iter().map(ToString::to_string).collect()),
    }
}

fn selected(cloud: &Cloud, selection: &Selection) -> String {
    let mut snapshots = [cloud.snapshot(Thing::whole_state)];
    unclick_graph::select(&mut snapshots, selection, &rules()).unwrap();
    snapshots[0]
        .resources
        .iter()
        .map(|resource| cloud.thing(&resource.key.id).name.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

fn passing(filters: &[Filter]) -> String {
    selected(&cloud(), &Selection { filters: filters.to_vec(), ..Selection::default() })
}

#[test]
fn ids_narrow_their_own_type_and_leave_the_others_alone() {
    let things = cloud().things;
    let others = "admin admin-read guest guest-read";
    assert_eq!(passing(&[filter(&["net"], "id", &[&things[1].id])]), format!("lab {others}"));
    assert_eq!(passing(&[filter(&["net"], "id", &[&things[1].id, &things[0].arn])]), format!("core lab {others}"));
    assert_eq!(passing(&[filter(&["net"], "id", &["net-"])]), others);
}

#[test]
fn one_value_of_a_filter_must_match_and_every_filter() {
    let stage = filter(&[], "tags.env", &["prod", "dev"]);
    assert_eq!(passing(std::slice::from_ref(&stage)), "core admin admin-read guest guest-read");
    assert_eq!(passing(&[stage, filter(&["role"], "name", &["guest"])]), "core guest guest-read");
    assert_eq!(passing(&[filter(&[], "name", &["core"]), filter(&[], "name", &["lab"])]), "");
    assert_eq!(passing(&[filter(&[], "tags.env", &["Prod", "pro*"])]), "");
}

#[test]
fn a_path_leads_through_lists_and_dotted_keys_to_values_of_any_kind() {
    for (path, value) in [("rule.port", "443"), ("rule.from", "b"), ("rule.1.port", "443"), ("public", "true")] {
        assert_eq!(passing(&[filter(&[], path, &[value])]), "core", "{path}");
    }
    assert_eq!(passing(&[filter(&[], "rule.0.port", &["443"])]), "");
}

#[test]
fn a_name_alone_asks_for_an_attribute_that_is_set() {
    for path in ["tags.a.b", "public", "rule", "tags"] {
        assert_eq!(passing(&[filter(&["net"], path, &[])]), "core admin admin-read guest guest-read", "{path}");
    }
}

#[test]
fn a_part_goes_with_its_owner_unless_a_filter_is_about_itself() {
    assert_eq!(passing(&[filter(&["role", "grant"], "name", &["admin"])]), "core lab admin admin-read");
    assert_eq!(passing(&[filter(&["grant"], "on", &["dev"])]), "core lab admin guest guest-read");
    assert_eq!(passing(&[filter(&[], "on", &["dev"])]), "guest-read");
}

#[test]
fn an_owner_that_is_not_wanted_has_no_say() {
    let filters = vec![filter(&["role"], "name", &["admin"])];
    let selection = Selection { types: Some(["sky_grant".into()].into()), filters, ..Selection::default() };
    let mut cloud = cloud();
    assert_eq!(selected(&cloud, &selection), "admin-read guest-read");
    cloud.things.retain(|thing| thing.ty == "sky_grant");
    assert_eq!(selected(&cloud, &selection), "admin-read guest-read");
}

#[test]
fn an_excluded_name_takes_what_belongs_to_it_along() {
    let excluded_names = [("sky_role".into(), vec!["gu*".into(), "lab".into()])].into();
    assert_eq!(selected(&cloud(), &Selection { excluded_names, ..Selection::default() }), "core lab admin admin-read");
}
