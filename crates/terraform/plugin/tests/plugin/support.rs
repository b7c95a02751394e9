//! What several test modules share.

use std::env;
use std::io::{Cursor, Write};
use std::path::Path;

use unclick_plugin::{Binary, Requirement, Search, find};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub fn widget() -> Requirement {
    let (tested, supported) = ("2.1.0".parse().unwrap(), ">=2.0.0, <3".parse().unwrap());
    Requirement { namespace: "acme".into(), name: "widget".into(), tested, preferred: None, supported }
}

/// A search that sees nothing of this machine.
pub fn search(root: &Path) -> Search {
    Search { plugin_dir: None, terraform_dirs: Vec::new(), cache_dir: root.join("cache"), registry: String::new() }
}

pub fn platform() -> String {
    let arch = env::consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
    format!("{}_{arch}", env::consts::OS.replace("macos", "darwin"))
}

pub fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The newest version of a provider among the test tools.
pub fn real_provider(name: &str) -> Binary {
    let supported = semver::VersionReq::STAR;
    let requirement = Requirement { namespace: "hashicorp".into(), name: name.into(), supported, ..widget() };
    let search =
        Search { plugin_dir: Some(unclick_testkit::mirror()), ..search(Path::new(env!("CARGO_TARGET_TMPDIR"))) };
    find(&requirement, &search).unwrap().unwrap()
}
