//! A cloud is named in one place.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

#[test]
fn only_the_list_of_clouds_and_cloudformation_use_a_clouds_crate() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let clouds = std::fs::read_dir(crates.join("clouds")).unwrap().map(|entry| entry.unwrap().file_name());
    let names: Vec<String> =
        clouds.map(|name| format!("unclick_{}", name.to_str().unwrap().replace('-', "_"))).collect();
    let mut users: Vec<PathBuf> = Vec::new();
    for entry in WalkDir::new(crates).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(crates).unwrap();
        let is_exempt = ["clouds", "cloudformation", "xtask"].iter().any(|folder| path.starts_with(folder));
        if !is_exempt && path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(entry.path()).unwrap();
            users.extend(names.iter().any(|name| text.contains(name)).then(|| path.to_owned()));
        }
    }
    assert_eq!(users, [Path::new("unclick/src/clouds.rs")]);
}
