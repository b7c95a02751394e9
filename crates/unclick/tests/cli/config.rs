//! `unclick.toml`.

use crate::sandbox::{SNAPSHOT, Sandbox, assert_same, from_windows, stderr};

const FIXTURE: &str = "settings.toml";
const USUAL: &str = "unclick.toml";

#[test]
fn a_version_1_file_holds_flags_exclusions_and_arguments_to_ignore() {
    let sandbox = Sandbox::new();
    assert!(stderr(&sandbox.generate_with(&["--config", FIXTURE]).success()).contains("Using settings.toml"));
    let types: Vec<String> =
        sandbox.addresses("infra").iter().map(|address| address.split('.').next().unwrap().into()).collect();
    assert_eq!(types, ["aws_iam_role", "aws_iam_role_policy", "aws_sqs_queue", "aws_vpc"]);
    let code = sandbox.code("infra");
    assert!(code.contains(r#"ignore_changes = [visibility_timeout_seconds, tags["Environment"]]"#), "{code}");
    assert!(code.contains("visibility_timeout_seconds = 60"), "{code}");
}

#[test]
fn however_it_was_saved_it_means_the_same() {
    let sandbox = Sandbox::new();
    sandbox.generate_with(&["--config", FIXTURE, "--out", "clean"]).success();
    sandbox.write(USUAL, from_windows(&sandbox.read(FIXTURE)));
    sandbox.generate_with(&[]).success();
    assert_same(&sandbox.tree("infra"), &sandbox.tree("clean"));
}

#[test]
fn the_command_line_wins() {
    let sandbox = Sandbox::new();
    sandbox.write(USUAL, sandbox.read(FIXTURE));
    sandbox.generate_with(&["--out", "own", "--excludes", "iam", "--as-module"]).success();
    assert!(!sandbox.path("infra").exists());
    let addresses = sandbox.addresses("own").join(" ");
    assert!(addresses.contains(".aws_lambda_function.") && !addresses.contains("aws_iam"), "{addresses}");

    sandbox.generate_with(&["--out", "named", "--resources", "subnet"]).success();
    assert_eq!(sandbox.addresses("named").len(), 1);
    sandbox.generate_with(&["--no-config"]).success();
    assert_eq!(sandbox.addresses("generated").len(), 7);
}

#[test]
fn paths_start_at_the_file_and_flags_of_other_commands_are_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.write("team/shared.toml", "out = 'infra'\nregions = ['eu-west-1']\nwith-secrets = true\n");
    sandbox.generate_with(&["--config", "team/shared.toml"]).success();
    assert_eq!(sandbox.addresses("team/infra").len(), 7);
}

#[test]
fn a_mistake_is_wrong_usage_and_is_named() {
    let sandbox = Sandbox::new();
    for (text, named) in [
        ("regoins = ['eu-west-1']", "unknown key 'regoins'; did you mean 'regions'?"),
        ("[types.sqs]\nignores = []", "did you mean 'ignore'?"),
        ("[types.aws_sqs_qeue]\nexclude = true", "aws_sqs_queue"),
        ("[types.aws_sqs_queue]\nignore = ['visibility_timeout']", "did you mean 'visibility_timeout_seconds'?"),
        ("[types.sqs]\nignore = 'name'", "expected a list"),
        ("types = 1", "expected tables"),
        ("format = 'prose'", "'prose'"),
        ("no_modules = 'yes'", "expected true or false"),
        ("out = ['a', 'b']", "not a list"),
        ("version = 2", "version 2"),
        ("out = ", "line 1"),
        (&format!("tag = {}", "[".repeat(100_000)), "line 1"),
    ] {
        sandbox.write(USUAL, text);
        sandbox.assert_misused(&["generate", SNAPSHOT], &["cannot use unclick.toml", named]);
    }
    assert!(stderr(&sandbox.generate_with(&["--config", "absent.toml"]).code(2)).contains("absent.toml"));
}

#[test]
fn a_tilde_is_the_home_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("work/unclick.toml", "out = \"~/infra\"\n");
    sandbox.run_in("work", &["generate", "../library.json"]).success();
    sandbox.run_in("work", &["generate", "../library.json", "--out=~/other"]).success();
    assert_eq!(
        ["infra/imports.tf", "other/imports.tf", "work/~"].map(|path| sandbox.path(path).exists()),
        [true, true, false]
    );
}

#[test]
fn sync_takes_its_settings_from_the_file_but_not_what_to_do() {
    let sandbox = Sandbox::new();
    sandbox.write("main.tf", "");
    sandbox.write(USUAL, "quiet = true\nonly = ['module.*']\nvar_file = []\njson = true");
    assert!(stderr(&sandbox.run(&["sync", "--markdown"]).code(1)).starts_with("error: cannot sync"));
    for key in ["check = true", "markdown = true", "stack = 'web'", "template = 'web.yaml'"] {
        sandbox.write(USUAL, key);
        assert!(stderr(&sandbox.run(&["sync"]).code(2)).contains("only on the command line"), "{key}");
    }
}
