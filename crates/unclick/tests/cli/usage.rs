//! Help, and wrong usage.

use crate::sandbox::{SNAPSHOT, Sandbox, stdout};

#[test]
fn help_names_every_command_and_each_has_an_example() {
    let sandbox = Sandbox::new();
    let help = stdout(&sandbox.run(&["--help"]).success().stderr(""));
    assert!(help.contains("Exit status"), "{help}");
    let commands =
        "import scan generate list verify graph doctor diff terraforming check stack policy types completions man";
    for command in commands.split(' ') {
        assert!(help.contains(&format!("\n  {command} ")), "{help}");
        let command_help = stdout(&sandbox.run(&[command, "--help"]).success());
        assert!(command_help.contains(&format!("\n  unclick {command} ")), "{command_help}");
    }
}

#[test]
fn a_clouds_help_starts_with_examples_fits_a_screen_and_has_only_its_own_flags() {
    let sandbox = Sandbox::new();
    for (cloud, own, foreign) in [("aws", "--profile", "--context"), ("kubernetes", "-n, --namespace", "--regions")] {
        for command in ["import", "scan"] {
            let help = stdout(&sandbox.run(&[command, cloud, "--help"]).success());
            assert!(help.starts_with(&format!("Examples:\n  unclick {command} {cloud} ")), "{help}");
            assert!(help.lines().count() <= 50 && help.contains(own) && !help.contains(foreign), "{help}");
        }
    }
    let all = stdout(&sandbox.run(&["help", "import"]).success());
    assert!(["--profile", "--context", "--path-pattern"].iter().all(|flag| all.contains(flag)), "{all}");
}

#[test]
fn the_help_of_sync_fits_a_screen_and_leads_to_the_rest() {
    let sandbox = Sandbox::new();
    let [short, all] = [["sync", "--help"], ["help", "sync"]].map(|words| stdout(&sandbox.run(&words).success()));
    assert!(short.lines().count() <= 50 && short.contains("unclick help sync"), "{short}");
    assert!(["--check", "--stack", "--profile", "--context"].iter().all(|flag| short.contains(flag)), "{short}");
    assert!(all.contains("--max-rate") && !short.contains("--max-rate"), "{all}");
}

#[test]
fn the_version_is_the_crates() {
    Sandbox::new().run(&["--version"]).success().stdout(concat!("unclick ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn wrong_usage_gives_status_2_and_names_the_mistake() {
    let sandbox = Sandbox::new();
    let mistakes: [(&[&str], &str); 23] = [
        (&[], "Usage"),
        (&["export"], "'export'"),
        (&["import"], "<CLOUD>"),
        (&["import", "mainframe"], "'mainframe'"),
        (&["scan", "aws"], "--out"),
        (&["import", "aws", "--max-rate", "0"], "or `off`"),
        (&["import", "aws", "--read-timeout", "0"], "--read-timeout"),
        (&["generate"], "<FILE>"),
        (&["generate", SNAPSHOT, "--format", "prose"], "'prose'"),
        (&["generate", SNAPSHOT, "--json"], "--json needs --format cloudformation"),
        (&["generate", SNAPSHOT, "--format", "cloudformation", "--as-module"], "are for Terraform"),
        (&["import", "aws", "--interactive"], "--interactive needs a terminal"),
        (&["generate", SNAPSHOT, "--format", "cloudformation", "--verify"], "--verify is for Terraform"),
        (&["generate", SNAPSHOT, "--quiet", "--verbose"], "cannot be used with"),
        (&["graph", SNAPSHOT, "--system", "library_de"], "did you mean 'library_dev'"),
        (&["completions", "csh"], "'csh'"),
        (&["types", "--yaml"], "'--yaml'"),
        (&["check"], "<TEMPLATE>"),
        (&["stack", "adopt"], "--recreated"),
        (&["stack", "adopt", "--recreated"], "--stack"),
        (&["stack", "adopt", "out", "--stack", "web", "--recreated"], "cannot be used with"),
        (&["stack", "adopt", "--stack", "web", "--recreated", "--match", "Listener"], "expected LOGICAL_ID=ID"),
        (&["stack", "settle", "web", "--yes", "--dry-run"], "cannot be used with"),
    ];
    for (arguments, named) in mistakes {
        sandbox.assert_misused(arguments, &[named]);
    }
}
