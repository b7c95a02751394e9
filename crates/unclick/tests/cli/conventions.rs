//! What every command does alike, and the reference that is made of their help.

use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::sandbox::{SNAPSHOT, Sandbox, assert_holds, stderr, stdout};

#[test]
fn quiet_leaves_only_problems() {
    let sandbox = Sandbox::new();
    sandbox.write("unclick.toml", "out = 'out'");
    sandbox.run(&["-q", "generate", SNAPSHOT]).success().stdout("").stderr("");
    sandbox.edit(SNAPSHOT, |snapshot| snapshot["resources"][0]["unproven"] = "it would change".into());
    let problems = "Incomplete, with 1 problem:\n  aws_iam_role library-worker: it would change\n";
    sandbox.generate_with(&["--quiet"]).code(3).stderr(problems);
    assert!(stderr(&sandbox.run(&["generate", "none.json", "-q"]).code(1)).starts_with("error: "));
}

#[test]
fn verbose_names_each_resource_and_the_flag_wins_over_the_config() {
    let sandbox = Sandbox::new();
    assert!(!stderr(&sandbox.generate("out")).contains("aws_vpc.main"));
    sandbox.write("unclick.toml", "quiet = true");
    sandbox.generate("out").stderr("");
    for arguments in [["-v", "generate", SNAPSHOT], ["generate", SNAPSHOT, "--verbose"]] {
        assert!(stderr(&sandbox.run(&arguments).success()).contains("aws_vpc.main: vpc-"));
    }
}

#[test]
fn the_log_has_the_version_and_the_steps() {
    let sandbox = Sandbox::new();
    assert!(!stderr(&sandbox.generate_with(&["--verbose=false"]).success()).contains("INFO"));
    for flag in ["-v", "-vv"] {
        let said = stderr(&sandbox.generate_with(&[flag]).success());
        assert_holds(&said, &["INFO unclick version=", "INFO generating", "INFO exiting status=0"]);
    }
}

#[test]
fn the_example_gives_code_and_a_report() {
    let sandbox = Sandbox::new();
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/shop.json");
    sandbox.run(&["generate", example.to_str().unwrap()]).success();
    assert!(sandbox.read("generated/containers.tf").contains("resource \"aws_ecs_service\" \"web\""));
    assert!(sandbox.read("generated/report.html").contains("aws_ecs_service.web"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    for arguments in [
        &["types"][..],
        &["--help"],
        &["man"],
        &["completions", "zsh"],
        &["-q", "graph", SNAPSHOT],
        &["generate", SNAPSHOT],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let stderr = if arguments[0] == "generate" { writer.try_clone().unwrap().into() } else { Stdio::piped() };
        let mut command = Command::new(env!("CARGO_BIN_EXE_unclick"));
        command.args(arguments).env_clear().current_dir(sandbox.path(""));
        let done = command.stdout(writer).stderr(stderr).output().unwrap();
        assert_eq!((done.status.code(), String::from_utf8_lossy(&done.stderr)), (Some(0), "".into()), "{arguments:?}");
    }
}

#[test]
fn each_shell_has_completions() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(stdout(&Sandbox::new().run(&["completions", shell]).success()).contains("interactive"), "{shell}");
    }
}

/// The help of a command and of those under it. `shown` has the command under which each group of flags first stood.
fn sections(sandbox: &Sandbox, words: &[&str], shown: &mut HashMap<Vec<String>, String>) -> String {
    let asking = if let ["import" | "scan" | "sync"] = words { [&["help"], words] } else { [words, &["-h"]] };
    let help = stdout(&sandbox.run(&asking.concat()).success());
    let title = [&["unclick"], words].concat().join(" ");
    let once = |part: &str| match shown.entry(part.split_whitespace().map(str::to_owned).collect()) {
        Entry::Occupied(_) if part.starts_with("For every command:") => None,
        Entry::Occupied(first) => Some(format!("{} as for `{}`", part.lines().next()?, first.get())),
        Entry::Vacant(slot) => {
            slot.insert(title.clone());
            Some(part.to_owned())
        }
    };
    let parts: Vec<String> = help.trim_end().split("\n\n").filter_map(once).collect();
    let section = format!("\n## {title}\n\n```text\n{}\n```\n", parts.join("\n\n"));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line[2..].split(' ').next()).filter(|name| !["", "help"].contains(name));
    commands.fold(section, |text, command| text + &sections(sandbox, &[words, &[command]].concat(), shown))
}

#[test]
fn the_reference_is_the_help() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference.md");
    let heading = "# Command reference\n\nThis is each command's help. \
                   `UPDATE_REFERENCE=1 cargo test --workspace the_reference` writes it again.\n";
    let expected = heading.to_owned() + &sections(&Sandbox::new(), &[], &mut HashMap::new());
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == expected,
        "docs/reference.md is outdated; its top says what to run"
    );
}
