//! What Terraformer's and Terraforming's command lines do before any call to AWS.

use crate::sandbox::{Sandbox, assert_same, stderr, stdout};

#[test]
fn every_listed_group_selects_something() {
    let sandbox = Sandbox::new();
    let listed = stdout(&sandbox.run(&["import", "aws", "list"]).success());
    let groups: Vec<&str> = listed.lines().collect();
    assert!(["ec2_instance", "sg", "vpc"].iter().all(|group| groups.contains(group)), "{listed}");
    sandbox.generate_with(&["--resources", &groups.join(",")]).success();
    assert_eq!(sandbox.addresses("generated").len(), 7);
}

#[test]
fn a_flag_without_meaning_here_says_what_to_do_instead() {
    let sandbox = Sandbox::new();
    for (line, advice) in [
        ("import aws --state=bucket --bucket=gs://states", "add a backend"),
        ("plan aws --resources=vpc", "unclick scan aws"),
        ("import plan generated/plan.json", "unclick generate"),
        ("import aws --filter=vpc", "TYPE=ID:ID"),
        ("import aws --path-pattern={output}/{region}", "{service}"),
        ("terraforming s4", "unclick terraforming help"),
    ] {
        sandbox.assert_misused(&line.split(' ').collect::<Vec<_>>(), &[advice]);
    }
}

#[test]
fn a_flag_without_effect_says_so() {
    let sandbox = Sandbox::new();
    sandbox.generate("plain").success();
    let said = stderr(&sandbox.generate_with(&["--connect=false", "--no-sort", "--compact=false"]).success());
    assert!(said.contains("--connect=false has no effect") && said.contains("--no-sort has no effect"), "{said}");
    assert_same(&sandbox.tree("generated"), &sandbox.tree("plain"));
}

#[test]
fn a_type_that_the_provider_has_dropped_is_explained() {
    Sandbox::new().assert_refused(&["terraforming", "dbsg"], &["dropped aws_db_security_group"]);
}
