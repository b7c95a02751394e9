//! The name map.

use serde_json::{Value as Json, json};

use crate::sandbox::{SNAPSHOT, Sandbox, assert_holds, assert_same, from_windows};

const FIXTURE: &str = "names.json";
const MAP: &str = "out/names.json";

fn entry<'a>(map: &'a mut Json, address: &str) -> &'a mut Json {
    map["names"].as_array_mut().unwrap().iter_mut().find(|entry| entry["address"] == address).unwrap()
}

#[test]
fn a_version_1_map_gives_its_addresses_and_its_moves() {
    let sandbox = Sandbox::new();
    sandbox.write(FIXTURE, from_windows(&sandbox.read(FIXTURE)));
    sandbox.generate_with(&["--names", FIXTURE]).success();
    let code = sandbox.code("generated");
    assert_holds(
        &code,
        &[
            "role = aws_iam_role.librarian.arn",
            "vpc_id = aws_vpc.campus.id",
            "from = aws_vpc.first to = aws_vpc.campus",
        ],
    );
    assert_eq!(code.matches("moved {").count(), 1);
}

#[test]
fn an_edit_is_honoured_moved_to_and_kept() {
    let sandbox = Sandbox::new();
    sandbox.generate("out").success();
    sandbox.edit(MAP, |map| entry(map, "aws_vpc.main")["address"] = "aws_vpc.campus".into());
    sandbox.generate("out").success();
    assert!(sandbox.code("out").contains("moved { from = aws_vpc.main to = aws_vpc.campus }"));
    let second = sandbox.tree("out");
    sandbox.generate("out").success();
    assert_same(&sandbox.tree("out"), &second);
}

#[test]
fn more_resources_rename_nothing_and_fewer_forget_nothing() {
    let sandbox = Sandbox::new();
    sandbox.generate_with(&["--out", "out", "--from", "library-jobs-dlq"]).success();
    let few = sandbox.addresses("out");
    sandbox.generate("out").success();
    let (all, map) = (sandbox.addresses("out"), sandbox.read(MAP));
    assert!(few.len() == 1 && all.contains(&few[0]), "{few:?} {all:?}");
    assert!(!sandbox.code("out").contains("moved {"));

    sandbox.generate_with(&["--out", "out", "--resources", "vpc"]).success();
    assert_eq!(sandbox.read(MAP), map);
}

#[test]
fn another_organisation_moves_every_resource() {
    let sandbox = Sandbox::new();
    sandbox.generate("out").success();
    sandbox.generate_with(&["--out", "out", "--as-module"]).success();
    assert_eq!(sandbox.code("out").matches("moved { from = aws_").count(), 7);
}

#[test]
fn a_map_that_cannot_hold_is_refused() {
    type Edit = fn(&mut Json);
    let edits: [(Edit, &str); 7] = [
        (|map| entry(map, "aws_sqs_queue.jobs")["address"] = "aws_sqs_queue.jobs_dlq".into(), "to both"),
        (|map| entry(map, "aws_vpc.main")["address"] = "aws_subnet.main".into(), "of another type"),
        (|map| entry(map, "aws_vpc.main")["address"] = "aws_vpc.a b".into(), "a b"),
        (|map| entry(map, "aws_vpc.main")["folder"] = "../up".into(), "within the output"),
        (|map| entry(map, "aws_vpc.main")["adress"] = "aws_vpc.x".into(), "adress"),
        (|map| map["version"] = 2.into(), "version 2"),
        (|map| *map = json!([]), ""),
    ];
    for (edit, named) in edits {
        let sandbox = Sandbox::new();
        sandbox.generate("out").success();
        sandbox.edit(MAP, edit);
        sandbox.assert_refused(&["generate", SNAPSHOT, "--out", "out"], &["cannot use the name map", named]);
    }
    let sandbox = Sandbox::new();
    sandbox.edit(FIXTURE, |map| map["account"] = "210987654321".into());
    sandbox.assert_refused(&["generate", SNAPSHOT, "--names", FIXTURE], &["of account 210987654321"]);
}
