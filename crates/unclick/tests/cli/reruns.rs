//! A rerun removes nothing that it cannot make again, or that someone else put there.

use std::fs;

use crate::sandbox::{DOWNLOADS, SECRET, SECRETS, SNAPSHOT, Sandbox, assert_same, stderr};

const VALUES: &str = "out/secrets.auto.tfvars";
const PACKAGE: &str = "out/files/worker.zip";
const ONLY_QUEUES: [&str; 6] = ["generate", SNAPSHOT, "--out", "out", "--resources", "sqs"];
const BACKEND: &str = "terraform {\n  backend \"http\" {}\n}\n";

fn generated() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.generate("out").success();
    sandbox
}

/// With the state that its first apply would leave.
fn applied() -> Sandbox {
    let sandbox = generated();
    sandbox.generate_with(&["--out", "twin", "--tfstate"]).success();
    sandbox.write("out/terraform.tfstate", sandbox.read("twin/terraform.tfstate"));
    fs::remove_file(sandbox.path("out/imports.tf")).unwrap();
    sandbox
}

#[test]
fn what_people_and_their_tools_added_stays() {
    let sandbox = generated();
    for path in [
        ".git/HEAD",
        ".DS_Store",
        ".terraform.lock.hcl",
        ".terraform/environment",
        "files/mine.txt",
        "docs/names.json",
        "notes.txt",
    ] {
        sandbox.write(&format!("out/{path}"), "mine");
    }
    sandbox.write("out/backend.tf", BACKEND);
    sandbox.write("out/mine.tf", "resource \"terraform_data\" \"mine\" {}\n");
    let before = sandbox.tree("out");
    sandbox.generate("out").success();
    assert_same(&sandbox.tree("out"), &before);
}

#[test]
fn a_new_repository_keeps_its_readme_and_its_ignored_files() {
    let sandbox = Sandbox::new();
    let user_files =
        [("README.md", "# Ours\n"), (".gitignore", "node_modules\r\n"), ("LICENSE", "MIT"), ("backend.tf", BACKEND)];
    user_files.iter().for_each(|(path, text)| sandbox.write(&format!("out/{path}"), text));
    sandbox.git("out", &["init", "--quiet"]);
    sandbox.generate("out").success();
    let first = sandbox.tree("out");
    sandbox.generate("out").success();
    assert_same(&sandbox.tree("out"), &first);
    assert!(user_files.iter().all(|(path, text)| sandbox.read(&format!("out/{path}")).starts_with(text)));
    assert!(sandbox.read("out/README.unclick.md").contains("Take it over"));
    assert!(!sandbox.staged("out").iter().any(|path| path.contains("secrets") || path.contains(".zip")));
}

#[test]
fn a_fresh_clone_gets_its_secrets_and_packages_back_and_has_nothing_to_commit() {
    let sandbox = generated();
    sandbox.staged("out");
    sandbox.git("out", &["commit", "--quiet", "--message", "Import"]);
    sandbox.git("", &["clone", "--quiet", "--config", "core.autocrlf=true", "out", "clone"]);
    assert!(sandbox.read("clone/imports.tf").contains("\r\n") && !sandbox.path("clone/files").exists());
    sandbox.generate("clone").success();
    assert!(
        sandbox.read("clone/secrets.auto.tfvars").contains(SECRET) && sandbox.path("clone/files/worker.zip").exists()
    );
    assert_eq!(sandbox.git("clone", &["status", "--porcelain"]), "");
}

#[test]
fn the_code_can_be_written_beside_its_snapshot() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("repository")).unwrap();
    for name in [SNAPSHOT, SECRETS, DOWNLOADS] {
        fs::rename(sandbox.path(name), sandbox.path("repository").join(name)).unwrap();
    }
    let before = sandbox.tree("repository");
    (0..2).for_each(|_| drop(sandbox.run_in("repository", &["generate", SNAPSHOT, "--out", "."]).success()));
    let mut after = sandbox.tree("repository");
    after.retain(|path, _| before.contains_key(path));
    assert_same(&after, &before);
    assert!(!sandbox.staged("repository").iter().any(|path| path.contains("secrets") || path.contains(".zip")));
}

#[test]
fn another_accounts_folder_is_refused() {
    let sandbox = generated();
    sandbox.write("other.json", sandbox.read(SNAPSHOT).replace("123456789012", "210987654321"));
    sandbox.assert_refused(&["generate", "other.json", "--out", "out"], &["holds the code of 123456789012"]);
    sandbox.edit("out/.unclick-manifest.json", |manifest| {
        *manifest = serde_json::json!({"version": 1, "sha256": manifest["sha256"]});
    });
    sandbox.assert_refused(&["generate", "other.json", "--out", "out"], &["holds the code of 123456789012"]);
}

#[test]
fn secrets_and_packages_stay_when_the_snapshot_lacks_its_own() {
    for (snapshot, options) in
        [("library", &[][..]), ("library", &["--output", "json"]), ("archive", &["--format", "cloudformation"])]
    {
        let sandbox = Sandbox::new();
        let file = format!("{snapshot}.json");
        let command = [&["generate", &file, "--out", "out"], options].concat();
        let kept = || {
            sandbox.run(&command).success();
            let mut tree = sandbox.tree("out");
            tree.retain(|path, _| path.starts_with("secrets.") || path.starts_with("files"));
            tree
        };
        let before = kept();
        fs::remove_file(sandbox.path(&format!("secrets.{file}"))).unwrap();
        fs::remove_dir_all(sandbox.path(DOWNLOADS)).unwrap();
        assert!(before.keys().any(|path| path.starts_with("secrets.")));
        assert_same(&kept(), &before);
    }
}

#[test]
fn a_value_that_someone_added_to_the_secrets_stays_beside_a_new_live_one() {
    let sandbox = Sandbox::new();
    sandbox.edit(SNAPSHOT, |snapshot| {
        let variables = &mut snapshot["resources"][2]["config"]["environment"][0]["$block"]["variables"];
        variables["OTHER"] = serde_json::json!({"$secret": "other"});
    });
    sandbox.generate("out").success();
    sandbox.write(VALUES, sandbox.read(VALUES) + "worker_other = \"typed in\"\r\n");
    sandbox.write(SECRETS, sandbox.read(SECRETS).replace(SECRET, "rotated-key"));
    sandbox.generate("out").success();
    let values = sandbox.read(VALUES);
    assert!(values.contains("typed in") && values.contains("rotated-key") && !values.contains(SECRET), "{values}");
    assert!(sandbox.read(&format!("{VALUES}.1.backup")).contains(SECRET));
}

#[test]
fn a_narrower_rerun_keeps_what_the_cloud_may_no_longer_have_and_git_ignores_it() {
    let sandbox = generated();
    assert!(stderr(&sandbox.run(&ONLY_QUEUES).success()).contains("is kept as secrets.auto.tfvars.1.backup"));
    assert!(!sandbox.code("out").contains("aws_lambda_function") && !sandbox.path(VALUES).exists());
    assert!(sandbox.read(&format!("{VALUES}.1.backup")).contains(SECRET) && sandbox.path(PACKAGE).exists());
    assert!(!sandbox.staged("out").iter().any(|path| path.contains("secrets") || path.contains(".zip")));
}

#[test]
fn a_package_that_someone_replaced_stays() {
    let sandbox = generated();
    sandbox.write(PACKAGE, "the next version");
    assert!(stderr(&sandbox.generate("out").success()).contains("worker.zip is not the package that is deployed"));
    assert_eq!(sandbox.read(PACKAGE), "the next version");
}

#[test]
fn a_package_that_is_cut_off_is_named_and_not_used() {
    let sandbox = Sandbox::new();
    let (name, content) = sandbox.tree(DOWNLOADS).pop_first().unwrap();
    sandbox.write(&format!("{DOWNLOADS}/{name}"), &content.unwrap()[..20]);
    assert!(stderr(&sandbox.generate("out").success()).contains(&format!("{name} is cut off or damaged")));
    assert!(!sandbox.path(PACKAGE).exists());
}

#[test]
fn an_applied_folder_never_loses_a_resource_that_its_state_holds() {
    let sandbox = applied();
    let before = sandbox.tree("out");
    sandbox.assert_refused(&ONLY_QUEUES, &["out stays as it is", "aws_iam_role.worker and 4 more", "would destroy"]);
    sandbox.assert_refused(&["generate", SNAPSHOT, "--out", "out", "--layout", "system"], &["would destroy"]);
    let said = stderr(&sandbox.generate_with(&["--out", "out", "--unmanaged", "out"]).success());
    assert!(said.contains("Nothing to add"), "{said}");
    assert_same(&sandbox.tree("out"), &before);

    fs::remove_file(sandbox.path("out/report.json")).unwrap();
    sandbox.assert_refused(&ONLY_QUEUES, &["would destroy"]);
    sandbox.generate("out").success();
    sandbox.edit(SNAPSHOT, |snapshot| snapshot["resources"][5]["unproven"] = "a plan would change it".into());
    sandbox.assert_refused(&["generate", SNAPSHOT, "--out", "out"], &["aws_subnet", "would destroy"]);
}

#[test]
fn a_state_that_cannot_be_read_counts_as_applied() {
    let sandbox = generated();
    sandbox.write("out/backend.tf", BACKEND);
    sandbox.assert_refused(&ONLY_QUEUES, &["its state cannot show that they were never applied"]);
}

#[test]
fn what_other_code_in_the_folder_may_manage_is_not_imported_again() {
    let sandbox = generated();
    sandbox.write("out/mine.tf", "resource \"aws_sqs_queue\" \"mine\" {}\n");
    sandbox
        .assert_refused(&["generate", SNAPSHOT, "--out", "out"], &["mine.tf declares aws_sqs_queue.mine", "--append"]);
}

#[test]
fn a_rerun_in_another_shape_has_the_labels_of_a_fresh_run_and_moves_to_them() {
    let sandbox = Sandbox::new();
    let shapes: [&[&str]; 6] =
        [&[], &["--no-modules"], &["--as-module"], &["--no-modules"], &["--layout", "system"], &[]];
    for (number, shape) in shapes.into_iter().enumerate() {
        let fresh = format!("fresh{number}");
        sandbox.generate_with(&[&["--out", "out"], shape].concat()).success();
        sandbox.generate_with(&[&["--out", &fresh], shape].concat()).success();
        assert_eq!(sandbox.addresses("out"), sandbox.addresses(&fresh), "{shape:?}");
        assert_eq!(sandbox.tree("out").keys().filter(|path| path.contains(".zip")).count(), 1, "{shape:?}");
        if number == 3 {
            assert_eq!(sandbox.read("out/moved.tf").matches("moved {").count(), 7);
        }
    }
}
