//! `include_dir` does not tell Cargo when a file is added to a folder.

fn main() {
    println!("cargo::rerun-if-changed=../../../catalog/openstack");
}
