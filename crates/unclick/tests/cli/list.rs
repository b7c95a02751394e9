//! `unclick list` on snapshots.

use crate::sandbox::{SNAPSHOT, Sandbox, stderr, stdout};

fn listed(sandbox: &Sandbox, options: &[&str]) -> serde_json::Value {
    serde_json::from_str(&stdout(&sandbox.run(&[&["list", SNAPSHOT, "--json"], options].concat()).success())).unwrap()
}

#[test]
fn it_has_what_generate_writes_under_the_same_selection() {
    for options in [&[][..], &["--resources", "vpc,subnet"], &["--excludes", "iam"]] {
        let sandbox = Sandbox::new();
        sandbox.run(&[&["generate", SNAPSHOT], options].concat()).success();
        let ids = |document: serde_json::Value| {
            let resources = document["resources"].as_array().unwrap().iter();
            resources.map(|resource| format!("{} {}", resource["type"], resource["id"])).collect()
        };
        let (shown, written): (std::collections::BTreeSet<_>, _) =
            (ids(listed(&sandbox, options)), ids(sandbox.json("generated/report.json")));
        assert!(!shown.is_empty() && shown == written, "{options:?}: {shown:?}");
    }
}

#[test]
fn the_table_has_a_line_for_each_resource_and_only_the_columns_that_say_something() {
    let sandbox = Sandbox::new();
    let table = stdout(&sandbox.run(&["list", "cluster.json", "-n", "shop-dev", "--resources", "sa"]).success());
    assert_eq!(table, "TYPE             NAME  ID\nserviceaccounts  web   shop-dev/web\n");
    let table = stdout(&sandbox.run(&["list", SNAPSHOT]).success());
    assert_eq!(table.lines().next().unwrap().split_whitespace().collect::<Vec<_>>(), ["TYPE", "REGION", "NAME", "ID"]);
    assert_eq!(table.lines().count(), listed(&sandbox, &[])["resources"].as_array().unwrap().len() + 1);
}

#[test]
fn another_region_leaves_only_what_is_global() {
    let resources = listed(&Sandbox::new(), &["--region", "sa-east-1"])["resources"].as_array().unwrap().clone();
    assert!(!resources.is_empty() && resources.iter().all(|resource| resource["region"].is_null()), "{resources:?}");
}

#[test]
fn a_problem_is_named_and_gives_status_3_and_an_id_stays_on_its_line() {
    let sandbox = Sandbox::new();
    sandbox.edit(SNAPSHOT, |snapshot| {
        snapshot["resources"][0]["unproven"] = "it would change".into();
        snapshot["resources"][0]["key"]["id"] = "a\nb\u{1b}[2J".into();
    });
    let result = sandbox.run(&["list", SNAPSHOT]).code(3);
    assert!(stderr(&result).contains("it would change") && stdout(&result).contains("  a b\u{fffd}[2J\n"));
}
