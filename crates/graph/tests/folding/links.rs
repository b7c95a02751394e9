//! What becomes a reference, and what must not.

use serde_json::json;
use unclick_graph::{Modules, Options};
use unclick_model::program::Program;
use unclick_model::{Expr, Kind};

use crate::cloud::{Cloud, address};
use crate::evaluator::evaluate;

fn flat(cloud: &Cloud) -> Program {
    cloud.build(&Options { modules: Modules::None, ..Options::default() })
}

/// The resources that an argument refers to.
fn references(program: &Program, label: &str, argument: &str) -> Vec<String> {
    let block = program.roots[0].module.resources.iter().find(|block| block.label == label).unwrap();
    let mut found = Vec::new();
    block.body[argument].visit(&mut |expr| {
        found.extend(if let Expr::Ref(reference) = expr { Some(reference.to_string()) } else { None });
    });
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
