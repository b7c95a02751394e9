//! `graph` and `verify`, as far as they need no other program.

use serde_json::Value as Json;

use crate::sandbox::{SNAPSHOT, Sandbox, stderr, stdout};

#[test]
fn the_graph_follows_the_selection_and_the_config_but_not_its_format() {
    let sandbox = Sandbox::new();
    sandbox.write("unclick.toml", "format = 'cloudformation'\nresources = ['sqs']");
    assert!(stdout(&sandbox.run(&["graph", SNAPSHOT]).success()).starts_with("flowchart LR\n"));
    let graph: Json = serde_json::from_str(&stdout(&sandbox.run(&["graph", SNAPSHOT, "--format", "json"]))).unwrap();
    let name =
        |end: &str| &graph["resources"][usize::try_from(graph["edges"][0][end].as_u64().unwrap()).unwrap()]["name"];
    assert_eq!((&graph["version"], graph["resources"].as_array().unwrap().len()), (&1.into(), 2));
    assert_eq!([name("from"), name("to")], ["library-jobs", "library-jobs-dlq"]);
}

#[test]
fn the_graph_of_an_incomplete_scan_says_so() {
    let sandbox = Sandbox::new();
    sandbox.edit(SNAPSHOT, |snapshot| snapshot["resources"][0]["unproven"] = "it would change".into());
    let result = sandbox.run(&["graph", SNAPSHOT, "--format", "dot"]).code(3);
    assert!(stdout(&result).starts_with("digraph") && stderr(&result).contains("the scan had 1 problem"));
}

#[test]
fn verify_refuses_a_folder_that_it_cannot_plan() {
    let sandbox = Sandbox::new();
    sandbox.write("stacks/web.yaml", "Resources: {}");
    sandbox.generate("out").success();
    sandbox.assert_refused(&["verify", "nowhere"], &["cannot verify nowhere: there is no such folder"]);
    sandbox.assert_refused(&["verify", "stacks"], &["no Terraform code", "unclick stack drift"]);
    sandbox.assert_refused(&["verify", "out"], &["cannot run terraform or tofu", "--terraform"]);
}
