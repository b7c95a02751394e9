//! What `generate` and `diff` do about the secrets in a snapshot.

use serde_json::{Value as Json, json};

use crate::sandbox::{SECRET, SECRETS, SNAPSHOT, Sandbox, stderr, stdout};

const TOKEN: &str = "q7Hs2LmZ9xTb";

fn set_variable(sandbox: &Sandbox, name: &str, value: &str) {
    sandbox.edit(SNAPSHOT, |snapshot| {
        snapshot["resources"][2]["config"]["environment"][0]["$block"]["variables"][name] = value.into();
    });
}

fn set_tag(sandbox: &Sandbox, snapshot: &str, value: &str) {
    sandbox.edit(snapshot, |snapshot| snapshot["resources"][4]["config"]["tags"]["Note"] = value.into());
}

/// All that git would stage of the output, as one text.
fn staged_text(sandbox: &Sandbox) -> String {
    sandbox.staged("out").iter().map(|path| sandbox.read(&format!("out/{path}"))).collect()
}

fn notes(sandbox: &Sandbox, kind: &str) -> Vec<Json> {
    let report = sandbox.json("out/report.json");
    report["notes"].as_array().unwrap().iter().filter(|note| note["kind"] == kind).cloned().collect()
}

fn settings(sandbox: &Sandbox) -> Vec<String> {
    notes(sandbox, "secret").iter().map(|note| note["setting"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn what_an_earlier_unclick_left_in_a_snapshot_is_taken_out_everywhere_and_listed_by_place() {
    let sandbox = Sandbox::new();
    set_variable(&sandbox, "DBPASS", TOKEN);
    set_tag(&sandbox, SNAPSHOT, &format!("see {SECRET}"));
    sandbox.edit(SNAPSHOT, |snapshot| {
        snapshot["findings"] = json!([{"kind": "skipped", "reason": format!("it refuses {TOKEN}")}]);
    });
    let said = stderr(&sandbox.generate_with(&["--out", "out", "--verbose"]).success());
    let shown = staged_text(&sandbox) + &said;
    assert!(!shown.contains(TOKEN) && !shown.contains(SECRET) && shown.contains("it refuses (secret)"));
    assert_eq!(
        settings(&sandbox),
        ["environment.variables.API_KEY", "environment.variables.DBPASS", "tags.Note.api_key"]
    );
    assert_eq!(sandbox.read("out/secrets.auto.tfvars").matches(SECRET).count(), 2);
}

#[test]
fn a_diff_shows_no_copy_of_another_resources_secret() {
    let sandbox = Sandbox::new();
    sandbox.write("later.json", sandbox.read(SNAPSHOT));
    set_tag(&sandbox, "later.json", &format!("see {SECRET}"));
    let printed = stdout(&sandbox.run(&["diff", SNAPSHOT, "later.json"]).code(4));
    assert!(printed.contains("Note") && !printed.contains(SECRET), "{printed}");
}

#[test]
fn the_config_file_has_the_last_word() {
    let sandbox = Sandbox::new();
    set_tag(&sandbox, SNAPSHOT, "for library-assets");
    set_variable(&sandbox, "SCRIPT", "export COLOUR=green\nexport SIZE=large\n");
    sandbox.write(
        "unclick.toml",
        "[secrets]\nplain = [\"api-key\"]\nsecret = [\"aws_lambda_function.*.BUCKET\", \"COLOUR\", \"misspelt\"]\n",
    );
    let said = stderr(&sandbox.generate("out").success());
    let shown = staged_text(&sandbox);
    assert!(shown.contains(SECRET) && shown.contains("SIZE=large"));
    assert!(!shown.contains("library-assets") && !shown.contains("COLOUR=green"));
    assert_eq!(
        settings(&sandbox),
        ["environment.variables.BUCKET", "environment.variables.SCRIPT.colour", "tags.Note.bucket"]
    );
    assert!(said.contains("no setting here is called 'misspelt'") && !said.contains("'COLOUR'"), "{said}");

    sandbox.write("unclick.toml", "[secrets]\nsecrets = []\n");
    assert!(stderr(&sandbox.generate("out").code(2)).contains("unknown key 'secrets' in [secrets]"));
}

#[test]
fn a_common_word_as_a_password_costs_nothing_else_its_value() {
    let sandbox = Sandbox::new();
    sandbox.write(SECRETS, sandbox.read(SECRETS).replace(SECRET, "postgres"));
    set_tag(&sandbox, SNAPSHOT, "postgres");
    sandbox.generate("out").success();
    assert_eq!(settings(&sandbox), ["environment.variables.API_KEY"]);
}

#[test]
fn decomposed_unicode_is_named_also_where_the_provider_has_composed_it() {
    let sandbox = Sandbox::new();
    set_variable(&sandbox, "PLACE", "cafe\u{301}");
    set_variable(&sandbox, "COMPOSED", "caf\u{e9}");
    set_tag(&sandbox, SNAPSHOT, "the caf\u{e9}");
    sandbox.edit(SNAPSHOT, |snapshot| snapshot["resources"][4]["reply"] = json!({"Tags": ["the cafe\u{301}"]}));
    sandbox.generate("out").success();
    let named: Vec<Json> = notes(&sandbox, "inexpressible").iter().map(|note| note["setting"].clone()).collect();
    assert_eq!(named, ["environment.variables.PLACE", "tags.Note"]);
}
