use serde_json::{Value as Json, json};

use super::*;
use crate::Catalog;
use crate::kinds::ApiKind;

/// `claims` has each manager's fields. The answer is without the version, the kind and an empty `metadata`.
fn intent(kind: &str, mut object: Json, claims: &Json, schema: Json) -> Json {
    let records =
        claims.as_object().unwrap().iter().map(|(manager, fields)| json!({"manager": manager, "fieldsV1": fields}));
    object["metadata"]["managedFields"] = records.collect();
    let catalog = Catalog::embedded().unwrap();
    let kind =
        ApiKind { name: kind.into(), title: "K".into(), api_version: "v1".into(), is_namespaced: true, names: vec![] };
    let object = Live::new(&kind, object.into());
    let owners = Owners::of(&object, &catalog.general);
    let mut found = Intent::of(&object, catalog.entry(&kind.name), &owners, &schema.into()).to_json();
    found
        .as_object_mut()
        .unwrap()
        .retain(|name, value| !["apiVersion", "kind"].contains(&name.as_str()) && *value != json!({}));
    found
}

#[test]
fn of_two_node_ports_only_the_chosen_one_stays() {
    let port = |port, node_port| json!({"port": port, "targetPort": port, "protocol": "TCP", "nodePort": node_port});
    let service =
        json!({"spec": {"clusterIP": "10.0.0.7", "ports": [port(80, 30080), port(81, 31999)]}, "status": {"a": 1}});
    let ports = json!({r#"k:{"port":80,"protocol":"TCP"}"#: {"f:nodePort": {}}, r#"k:{"port":81,"protocol":"TCP"}"#: {"f:port": {}}});
    let found = intent("services", service, &json!({"kubectl": {"f:spec": {"f:ports": ports}}}), Json::Null);
    assert_eq!(found, json!({"spec": {"ports": [{"port": 80, "nodePort": 30080}, {"port": 81}]}}));
}

#[test]
fn without_a_record_a_service_stays_headless_and_a_pod_keeps_its_volumes() {
    for (kind, spec) in [("services", json!({"clusterIP": "None"})), ("pods", json!({"volumes": [{"name": "a"}]}))] {
        assert_eq!(intent(kind, json!({"spec": spec}), &json!({}), Json::Null), json!({"spec": spec}));
    }
}

#[test]
fn what_a_controller_set_goes_and_what_nobody_owns_stays() {
    let secret = json!({"metadata": {"annotations": {"theirs": "1", "ours": "2"}}, "data": {"key": "YQ=="}});
    let annotation = |name: &str| json!({"f:metadata": {"f:annotations": {format!("f:{name}"): {}}}});
    for controller in ["kube-controller-manager", "k3s", "kubelite"] {
        let claims = json!({controller: annotation("theirs"), "kubectl": annotation("ours")});
        let found = intent("secrets", secret.clone(), &claims, Json::Null);
        assert_eq!(found, json!({"metadata": {"annotations": {"ours": "2"}}, "data": {"key": "YQ=="}}), "{controller}");
    }
}

#[test]
fn an_object_whose_defaults_apply_only_while_it_is_there_stays() {
    let schema = json!({"properties": {"spec": {"properties": {"tls": {"properties": {"on": {"default": true}}}}}}});
    let found = intent("widgets.example.com", json!({"spec": {"tls": {"on": true}}}), &json!({}), schema);
    assert_eq!(found, json!({"spec": {"tls": {}}}));
}

#[test]
fn an_object_that_is_the_default_goes_whole() {
    let path = json!({"default": {"value": "/"}, "properties": {"value": {"default": "/"}}});
    let schema = json!({"properties": {"spec": {"properties": {"path": path}}}});
    let found = intent("routes.example.com", json!({"spec": {"path": {"value": "/"}, "port": 1}}), &json!({}), schema);
    assert_eq!(found, json!({"spec": {"port": 1}}));
}

#[test]
fn the_usual_pull_policy_depends_on_the_tag() {
    assert_eq!(["web", "host:5000/web", "web:latest", "web:latest@sha256:0"].map(usual_pull_policy), ["Always"; 4]);
    assert_eq!(["web:1.2", "host:5000/web:1", "web@sha256:0"].map(usual_pull_policy), ["IfNotPresent"; 3]);
}
