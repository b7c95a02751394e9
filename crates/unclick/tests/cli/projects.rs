//! `--unmanaged` and `--append` on a snapshot.

use serde_json::json;

use crate::sandbox::{SNAPSHOT, Sandbox, assert_same, stderr};

/// `infra` manages the VPC, as `aws_vpc.campus`.
fn with_project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.generate_with(&["--out", "infra", "--resources", "vpc", "--tfstate", "--names", "names.json"]).success();
    sandbox
}

#[test]
fn a_folder_a_state_and_shown_json_leave_out_the_same() {
    let sandbox = with_project();
    let values = &sandbox.json("infra/terraform.tfstate")["resources"][0]["instances"][0]["attributes"];
    let resource = json!({
        "address": "aws_vpc.campus", "mode": "managed", "type": "aws_vpc", "name": "campus", "values": values,
        "provider_name": "registry.terraform.io/hashicorp/aws",
    });
    let shown = json!({"format_version": "1.0", "values": {"root_module": {"resources": [resource]}}}).to_string();
    sandbox.write("shown.json", format!("\u{feff}{shown}\r\n"));

    let mut results = ["infra", "infra/terraform.tfstate", "shown.json", "-"].into_iter().map(|source| {
        sandbox.run_fed("", &["generate", SNAPSHOT, "--unmanaged", source], &shown).success();
        assert!(sandbox.read("generated/report.json").contains("aws_vpc.campus"), "{source}");
        (sandbox.addresses("generated"), sandbox.code_files("generated"))
    });
    let (addresses, code) = results.next().unwrap();
    assert!(addresses.len() == 6 && !addresses.join(" ").contains("aws_vpc."), "{addresses:?}");
    results.for_each(|(_, other)| assert_same(&other, &code));
}

#[test]
fn a_source_that_cannot_be_read_is_never_taken_for_empty() {
    let sandbox = with_project();
    sandbox.write("cut.tfstate", &sandbox.read("infra/terraform.tfstate")[..200]);
    sandbox.write("notes/todo.txt", "");
    for (source, named) in
        [("cut.tfstate", "cut short"), ("absent", "absent"), ("notes", "neither"), ("-", "stdin is empty")]
    {
        sandbox.assert_refused(&["generate", SNAPSHOT, "--unmanaged", source], &[named]);
    }
}

#[test]
fn another_accounts_state_is_warned_of() {
    let sandbox = with_project();
    sandbox.write("other.tfstate", sandbox.read("infra/terraform.tfstate").replace("123456789012", "210987654321"));
    let said = stderr(&sandbox.generate_with(&["--unmanaged", "other.tfstate"]).success());
    assert!(said.contains("so it leaves nothing out"), "{said}");
    assert_eq!(sandbox.addresses("generated").len(), 7);
}

#[test]
fn appending_refers_to_what_is_there_and_changes_no_file() {
    let sandbox = with_project();
    let before = sandbox.tree("infra");
    let said = stderr(&sandbox.run_in("infra", &["generate", "../library.json", "--append"]).success());
    assert!(said.ends_with("Next: terraform init && terraform plan\n"), "{said}");
    let mut old = sandbox.tree("infra");
    old.retain(|path, _| before.contains_key(path));
    assert_same(&old, &before);
    let code = sandbox.code("infra");
    assert!(code.contains("vpc_id = aws_vpc.campus.id") && code.matches("import {").count() == 6, "{code}");
}

#[test]
fn appending_needs_a_project_for_which_the_snapshot_is_proven() {
    let sandbox = with_project();
    let append = |out| ["generate", SNAPSHOT, "--append", "--out", out];
    sandbox.write("empty/notes.txt", "");
    sandbox.assert_refused(&append("empty"), &["no Terraform code"]);
    let versions = sandbox.read("infra/versions.tf");
    sandbox.write("infra/versions.tf", versions.replace("6.46.0", "~> 5.0"));
    sandbox.assert_refused(&append("infra"), &["proven with provider 6.46.0"]);
    let tags = "provider \"aws\" {\n  ignore_tags {\n    keys = [\"Team\"]\n  }\n";
    sandbox.write("infra/versions.tf", versions.replace("provider \"aws\" {\n", tags));
    sandbox.assert_refused(&append("infra"), &["ignore_tags"]);
}

#[test]
fn what_lacks_the_projects_default_tags_is_appended_without_them() {
    let sandbox = with_project();
    let tags = "provider \"aws\" {\n  default_tags {\n    tags = { Unheard = \"of\" }\n  }\n";
    sandbox.write("infra/versions.tf", sandbox.read("infra/versions.tf").replace("provider \"aws\" {\n", tags));
    sandbox.run_in("infra", &["generate", "../library.json", "--append"]).success();
    assert!(sandbox.code("infra").contains("provider = aws.no_default_tags"));
    assert!(!sandbox.read("infra/providers.tf").contains("Unheard"));
}

#[test]
fn a_state_of_no_bytes_is_named_and_nothing_is_appended() {
    let sandbox = with_project();
    sandbox.write("infra/terraform.tfstate", "");
    for options in [
        &["--append", "--out", "infra"][..],
        &["--unmanaged", "infra"],
        &["--tfstate", "--merge", "infra/terraform.tfstate"],
    ] {
        sandbox.assert_refused(&[&["generate", SNAPSHOT], options].concat(), &["infra/terraform.tfstate", "is empty"]);
    }
}

#[test]
fn appends_at_once_give_one_whole_append() {
    let (alone, crowded) = (with_project(), with_project());
    let append = ["generate", SNAPSHOT, "--append", "--out", "infra"];
    alone.run(&append).success();
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| drop(crowded.run(&append).success())))));
    assert_same(&crowded.code_files("infra"), &alone.code_files("infra"));
}

#[test]
fn git_ignores_an_appended_package_and_secret_whatever_the_project_ignores() {
    let sandbox = with_project();
    sandbox.write("infra/.gitignore", "*.tfstate\n/*.zip\n*.tfvars\n!secrets.*");
    sandbox.generate_with(&["--append", "--out", "infra"]).success();
    let (staged, all) = (sandbox.staged("infra"), sandbox.tree("infra"));
    for hidden in ["secrets.auto.tfvars", "files/worker.zip"] {
        assert!(all.contains_key(hidden) && !staged.iter().any(|path| path == hidden), "{hidden} of {:?}", all.keys());
    }
}
