//! The catalogue is embedded, so a new or edited file has to rebuild this crate.

fn main() {
    println!("cargo::rerun-if-changed=../../catalog");
}
