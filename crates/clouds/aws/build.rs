//! Expands the built-in entries into JSON. Every run parses them all, and YAML would take ten times as long.

#[path = "src/catalog/written/mod.rs"]
mod written;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use indexmap::IndexMap;

const CATALOG: &str = "../../../catalog/aws";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={CATALOG}");
    let mut files = IndexMap::new();
    for entry in fs::read_dir(format!("{CATALOG}/types"))? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".yaml")) {
            let file = written::File::parse(&fs::read_to_string(&path)?).map_err(|fault| format!("{name}: {fault}"))?;
            files.insert(name.to_owned(), file);
        }
    }
    files.sort_keys();
    let find = |ty: &str| files.values().find_map(|file| file.entries.get(ty).cloned());
    let mut expanded = IndexMap::new();
    for (name, file) in &files {
        expanded.insert(name, file.expand(&find).map_err(|fault| format!("{name}: {fault}"))?);
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("entries.json"), serde_json::to_string(&expanded)?)?)
}
