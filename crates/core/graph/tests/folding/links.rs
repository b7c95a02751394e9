//! What becomes a reference, and what must not.

use serde_json::json;
use unclick_graph::{Modules, Options};
use unclick_model::Kind;
use unclick_model::program::Program;

use crate::cloud::{Cloud, Thing, address, references_in};
use crate::evaluator::evaluate;

fn flat(cloud: &Cloud) -> Program {
    cloud.build(&Options { modules: Modules::None, ..Options::default() })
}

/// The resources that an argument refers to.
fn references(program: &Program, label: &str, argument: &str) -> Vec<String> {
    let block = program.roots[0].module.resources.iter().find(|block| block.label == label).unwrap();
    let mut found = references_in(&block.body[argument]);
    found.retain(|reference| reference.starts_with("sky_"));
    found
}

#[test]
fn a_name_links_only_where_the_catalogue_says() {
    let mut cloud = Cloud::default();
    cloud.add("role", "live", json!({}));
    cloud.add("app", "web", json!({"role": "live", "tags": {"stage": "live"}}));
    let program = flat(&cloud);
    assert_eq!(references(&program, "web", "role"), ["sky_role.live.name"]);
    assert_eq!(references(&program, "web", "tags"), [""; 0]);
}

#[test]
fn an_arn_links_inside_text_but_not_as_the_start_of_a_longer_name() {
    let mut cloud = Cloud::default();
    let arn = cloud.add("queue", "jobs", json!({})).arn;
    let others = ["-old", "*", "/other", ".fifo"].map(|more| format!("{arn}{more}"));
    cloud.add("app", "web", json!({"script": format!("send {arn}."), "others": others}));
    let program = flat(&cloud);
    assert_eq!(references(&program, "web", "script"), ["sky_queue.jobs.arn"]);
    assert_eq!(references(&program, "web", "others"), [""; 0]);
}

#[test]
fn a_cycle_loses_only_its_weakest_edge_and_says_so() {
    let mut cloud = Cloud::default();
    let role = cloud.add("role", "worker", json!({}));
    let app = cloud.add("app", "web", json!({"role": role.name}));
    cloud.set(&role, "trust", json!({"$json": [app.arn]}));
    let program = flat(&cloud);
    assert_eq!(references(&program, "web", "role"), ["sky_role.worker.name"]);
    assert_eq!(references(&program, "worker", "trust"), [""; 0]);
    assert_eq!(
        program.findings.iter().map(|finding| (finding.kind, finding.id.clone())).collect::<Vec<_>>(),
        [(Kind::Literal, Some(role.id))]
    );
}

#[test]
fn a_dense_tangle_comes_out_with_no_cycle() {
    let mut cloud = Cloud::default();
    let queues: Vec<_> = (0..40).map(|number| cloud.add("queue", &format!("q{number}"), json!({}))).collect();
    for queue in &queues {
        let others: Vec<&String> = queues.iter().map(|other| &other.arn).filter(|arn| **arn != queue.arn).collect();
        cloud.set(queue, "peers", json!({"$json": others}));
    }
    let evaluated = evaluate(&cloud, &flat(&cloud));
    assert!(evaluated.in_cycles().is_empty());
    assert_eq!(evaluated.needs.values().map(std::collections::BTreeSet::len).sum::<usize>(), 40 * 39 / 2);
}

#[test]
fn namesakes_are_told_apart_by_what_they_refer_to() {
    let mut cloud = Cloud::default();
    let subnets = ["east", "west"].map(|name| {
        let net = cloud.add("net", name, json!({}));
        cloud.add("subnet", "inner", json!({"net": net.id}))
    });
    let program = flat(&cloud);
    assert_eq!(subnets.map(|subnet| address(&program, &subnet)), ["sky_subnet.inner_east", "sky_subnet.inner_west"]);
}

#[test]
fn each_name_in_an_expression_links_and_the_rest_stays_text() {
    let mut cloud = Cloud::default();
    for name in ["jobs", "mail"] {
        cloud.add("queue", name, json!({}));
    }
    let rule = "FULL(jobs) OR FULL(mail) OR FULL(other) OR jobs";
    let alarm = cloud.add("alarm", "any", json!({"rule": rule}));
    let program = flat(&cloud);
    assert_eq!(references(&program, "any", "rule"), ["sky_queue.jobs.name", "sky_queue.mail.name"]);
    assert_eq!(evaluate(&cloud, &program).resources[&alarm.id].0.get("rule").as_str(), Some(rule));
}

#[test]
fn a_childs_name_links_under_the_parent_that_is_in_sight() {
    let mut cloud = Cloud::default();
    let [reader, writer] = ["reader", "writer"].map(|name| cloud.add("role", name, json!({})));
    for role in [&reader, &writer] {
        cloud.grant(role, "logs", "*");
    }
    cloud.add("alarm", "known", json!({"role": writer.arn, "watches": {"grants": ["logs"]}}));
    cloud.add("alarm", "unknown", json!({"watches": {"grants": ["logs"]}}));
    let program = flat(&cloud);
    assert_eq!(references(&program, "known", "watches"), ["sky_grant.writer_logs.name"]);
    assert_eq!(references(&program, "unknown", "watches"), [""; 0]);
}

#[test]
fn of_two_that_go_by_one_id_the_one_in_the_same_region_is_meant() {
    let mut cloud = Cloud::default();
    let id = cloud.add("gate", "near", json!({})).id;
    cloud.add("gate", "far", json!({}));
    for name in ["here", "elsewhere"] {
        cloud.add("queue", name, json!({"gate": id}));
    }
    cloud.things[1].id.clone_from(&id);
    for (thing, region) in cloud.things.iter_mut().zip(["north", "south", "north", "east"]) {
        thing.region = Some(region.into());
    }
    let program = flat(&cloud);
    assert_eq!(references(&program, "here", "gate"), ["sky_gate.near.id"]);
    assert_eq!(references(&program, "elsewhere", "gate"), [""; 0]);
}

#[test]
fn a_wait_without_a_way_is_for_all_in_the_region_if_any_value_fits() {
    let mut cloud = Cloud::default();
    for name in ["near", "far"] {
        cloud.add("gate", name, json!({}));
    }
    cloud.add("alarm", "loud", json!({"actions": [{"kind": "log"}, {"kind": "page-once"}]}));
    cloud.add("alarm", "quiet", json!({"actions": [{"kind": "log"}]}));
    for (thing, region) in cloud.things.iter_mut().zip(["north", "south", "north", "north"]) {
        thing.region = Some(region.into());
    }
    let options = Options { modules: Modules::None, ..Options::default() };
    let program = cloud.build_with(&options, |snapshot| *snapshot = cloud.snapshot(Thing::whole_state));
    let waits = |label: &str| {
        let block = program.roots[0].module.resources.iter().find(|block| block.label == label).unwrap();
        format!("{:?}", block.depends_on)
    };
    assert!(waits("loud").contains("near") && !waits("loud").contains("far"), "{}", waits("loud"));
    assert_eq!(waits("quiet"), "[]");
}
