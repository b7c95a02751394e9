//! Choosing among the providers on this machine.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use tempfile::tempdir;
use unclick_plugin::{Error, Requirement, Search, find, install};

use crate::support::{platform, search, widget, zip_of};

const TERRAFORM: &str = "registry.terraform.io/acme/widget";
const OPENTOFU: &str = "registry.opentofu.org/acme/widget";

fn write(path: PathBuf, content: impl AsRef<[u8]>) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

fn unpacked(provider_dir: &Path, version: &str) -> PathBuf {
    write(provider_dir.join(format!("{version}/{}/terraform-provider-widget_v{version}_x5", platform())), "")
}

fn packed(provider_dir: &Path, zip: &[u8]) {
    write(provider_dir.join(format!("terraform-provider-widget_2.1.0_{}.zip", platform())), zip);
}

fn only(root: &Path) -> Search {
    Search { plugin_dir: Some(root.to_owned()), ..search(root) }
}

fn found(search: &Search) -> PathBuf {
    find(&widget(), search).unwrap().unwrap().path
}

#[test]
fn the_tested_version_wins_and_else_the_newest_supported() {
    let root = tempdir().unwrap();
    for version in ["1.9.0", "2.9.0", "2.11.0-beta1", "3.0.0"] {
        unpacked(&root.path().join(TERRAFORM), version);
    }
    write(root.path().join(TERRAFORM).join("2.12.0/plan9_arm/terraform-provider-widget"), "");
    let newest = unpacked(&root.path().join(OPENTOFU), "2.10.0");
    assert_eq!(found(&only(root.path())), newest);

    let tested = unpacked(&root.path().join(TERRAFORM), "2.1.0");
    assert_eq!(found(&only(root.path())), tested);
}

#[test]
fn the_version_counts_before_the_order_of_folders() {
    let root = tempdir().unwrap();
    let [missing, first, second] = ["missing", "first", "second"].map(|name| root.path().join(name));
    let search = Search { terraform_dirs: vec![missing, first.clone(), second.clone()], ..search(root.path()) };
    unpacked(&first.join(TERRAFORM), "1.0.0");
    assert_eq!(find(&widget(), &search).unwrap(), None);

    unpacked(&first.join(TERRAFORM), "2.2.0");
    let in_second = unpacked(&second.join(TERRAFORM), "2.1.0");
    assert_eq!(found(&search), in_second);
    let in_first = unpacked(&first.join(TERRAFORM), "2.1.0");
    assert_eq!(found(&search), in_first);
}

#[test]
fn a_link_into_the_plugin_cache_is_followed() {
    let root = tempdir().unwrap();
    let real = unpacked(&root.path().join("elsewhere"), "2.1.0");
    let version_dir = root.path().join(TERRAFORM).join("2.1.0");
    fs::create_dir_all(&version_dir).unwrap();
    symlink(real.parent().unwrap(), version_dir.join(platform())).unwrap();
    assert_eq!(found(&only(root.path())).canonicalize().unwrap(), real.canonicalize().unwrap());
}

#[test]
fn a_named_folder_without_the_provider_is_an_error_even_if_the_cache_has_it() {
    let root = tempdir().unwrap();
    unpacked(&root.path().join("cache/providers").join(TERRAFORM), "2.1.0");
    let message = find(&widget(), &only(root.path())).unwrap_err().to_string();
    assert!(message.starts_with(&format!("{} has no acme/widget provider", root.path().display())), "{message}");
    assert!(message.contains(&format!("{TERRAFORM}/2.1.0/{}/terraform-provider-widget", platform())), "{message}");
}

#[test]
fn a_named_folder_with_only_unsupported_versions_is_refused() {
    let root = tempdir().unwrap();
    unpacked(&root.path().join(TERRAFORM), "3.0.0");
    unpacked(&root.path().join(TERRAFORM), "1.9.0");
    let message = find(&widget(), &only(root.path())).unwrap_err().to_string();
    assert!(message.ends_with("only in 1.9.0, 3.0.0; supported: >=2.0.0, <3"), "{message}");
}

#[test]
fn a_zip_is_unpacked_once_and_again_when_it_changes() {
    let root = tempdir().unwrap();
    packed(&root.path().join(TERRAFORM), &zip_of(&[("LICENSE", ""), ("terraform-provider-widget", "first")]));
    let path = found(&only(root.path()));
    assert!(path.starts_with(root.path().join("cache")));
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o755);

    fs::write(&path, "already there").unwrap();
    assert_eq!(fs::read_to_string(found(&only(root.path()))).unwrap(), "already there");
    fs::remove_file(&path).unwrap();
    assert_eq!(fs::read_to_string(found(&only(root.path()))).unwrap(), "first");
    packed(&root.path().join(TERRAFORM), &zip_of(&[("terraform-provider-widget", "second")]));
    assert_eq!(fs::read_to_string(found(&only(root.path()))).unwrap(), "second");
}

#[test]
fn a_bad_zip_leaves_nothing_in_the_cache() {
    for zip in [b"not a zip".to_vec(), zip_of(&[("terraform-provider-widgets", "")])] {
        let root = tempdir().unwrap();
        packed(&root.path().join(TERRAFORM), &zip);
        assert!(matches!(find(&widget(), &only(root.path())), Err(Error::Archive { .. })));
        assert_eq!(fs::read_dir(root.path().join("cache/unpacked")).unwrap().count(), 0);
    }
}

#[test]
fn an_exact_requirement_takes_no_other_version_and_names_its_own() {
    let root = tempdir().unwrap();
    let exact = Requirement { tested: "2.0.5".parse().unwrap(), supported: "=2.0.5".parse().unwrap(), ..widget() };
    let refusal = || find(&exact, &only(root.path())).unwrap_err().to_string();
    assert!(refusal().contains("has no acme/widget provider =2.0.5"), "{}", refusal());
    unpacked(&root.path().join(TERRAFORM), "2.1.0");
    assert!(refusal().ends_with("only in 2.1.0; supported: =2.0.5"), "{}", refusal());
    let wanted = unpacked(&root.path().join(TERRAFORM), "2.0.5");
    assert_eq!(find(&exact, &only(root.path())).unwrap().unwrap().path, wanted);
}

#[test]
fn a_preferred_version_comes_before_the_tested_one_unless_it_is_not_supported() {
    let root = tempdir().unwrap();
    let [tested, preferred] = ["2.1.0", "2.2.0"].map(|version| unpacked(&root.path().join(TERRAFORM), version));
    let usual = Requirement { preferred: Some("2.2.0".parse().unwrap()), ..widget() };
    assert_eq!(find(&usual, &only(root.path())).unwrap().unwrap().path, preferred);
    let locked = Requirement { supported: "=2.1.0".parse().unwrap(), ..usual };
    assert_eq!((find(&locked, &only(root.path())).unwrap().unwrap().path, locked.usual()), (tested, &locked.tested));
}

#[tokio::test]
async fn a_tested_version_that_is_not_supported_is_neither_taken_nor_downloaded() {
    let root = tempdir().unwrap();
    let older = Requirement { supported: "^1".parse().unwrap(), ..widget() };
    let search = Search { terraform_dirs: vec![root.path().to_owned()], ..search(root.path()) };
    unpacked(&root.path().join(TERRAFORM), "2.1.0");
    assert_eq!(find(&older, &search).unwrap(), None);
    let message = install(&older, &search).await.unwrap_err().to_string();
    assert!(message.starts_with("found no acme/widget provider ^1;"), "{message}");
    let wanted = unpacked(&root.path().join(TERRAFORM), "1.9.0");
    assert_eq!(find(&older, &search).unwrap().unwrap().path, wanted);
}
