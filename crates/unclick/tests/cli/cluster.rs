//! A cluster's snapshot, which needs neither the cluster nor its provider.

use crate::sandbox::{SNAPSHOT, Sandbox, stderr, stdout};

const CLUSTER: &str = "cluster.json";

#[test]
fn a_version_1_snapshot_gives_linked_code_without_a_region() {
    let sandbox = Sandbox::new();
    let result = sandbox.run(&["generate", CLUSTER]).success();
    assert!(stderr(&result).starts_with("Cluster lab, from cluster.json\nWrote 10 proven resources"));
    assert!(sandbox.read("generated/versions.tf").ends_with("provider \"kubernetes\" {}\n"));
    let account = sandbox.read("generated/modules/shop/access.tf");
    assert!(account.starts_with("resource \"kubernetes_service_account_v1\" \"web\" {\n  metadata {\n"), "{account}");
    assert!(account.contains("name = kubernetes_secret_v1.registry.metadata[0].name"), "{account}");
    assert!(sandbox.read("generated/secrets.auto.tfvars").contains("\"CANARY-db-prod\""));
}

#[test]
fn namesakes_are_told_apart_by_a_namespace_that_is_not_imported() {
    let sandbox = Sandbox::new();
    sandbox.run(&["generate", CLUSTER, "--resources", "sa"]).success();
    let names = sandbox.read("generated/names.json");
    assert!(["shop_dev_web", "shop_prod_web"].iter().all(|label| names.contains(label)), "{names}");
}

#[test]
fn the_config_file_excludes_and_ignores_by_kind() {
    let sandbox = Sandbox::new();
    let config =
        "namespace = ['shop-dev']\n[types.secrets]\nexclude = ['reg*']\nignore = ['data']\n[types.bk]\nexclude = true";
    sandbox.write("unclick.toml", config);
    assert!(stderr(&sandbox.run(&["generate", CLUSTER]).success()).contains("Wrote 3 proven resources"));
    assert!(sandbox.read("generated/config.tf").contains("ignore_changes = [data]"));
}

#[test]
fn terraformers_folders_go_by_the_provider_and_the_kind() {
    let sandbox = Sandbox::new();
    sandbox.run(&["generate", CLUSTER, "--path-pattern", "{output}/{provider}/{service}/"]).success();
    assert!(sandbox.path("generated/kubernetes/serviceaccounts/imports.tf").exists());
}

#[test]
fn one_clouds_flags_and_snapshots_are_refused_for_the_other() {
    for (words, reason) in [
        (&[SNAPSHOT, "--namespace", "shop"][..], "--namespace cannot be used with aws"),
        (&[CLUSTER, "--filter", "sa=web"], "--filter cannot be used with kubernetes"),
        (&[CLUSTER, "--format", "cloudformation"], "--format cloudformation cannot be used with kubernetes"),
        (&[CLUSTER, SNAPSHOT], "the snapshots are of different clouds"),
    ] {
        Sandbox::new().assert_misused(&[&["generate"], words].concat(), &[reason]);
    }
}

#[test]
fn types_lists_each_kind_with_its_resource_or_the_reason() {
    let listed = stdout(&Sandbox::new().run(&["types", "kubernetes"]).success());
    let line = |kind: &str| listed.lines().find_map(|line| line.strip_prefix(kind)).unwrap().trim();
    assert_eq!([line("deployments.apps "), line("nodes ")], ["kubernetes_manifest", "never: they register themselves"]);
}
