//! Turns the built-in entries into JSON. Every run parses them all, and YAML would take ten times as long.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Map, Value};

const CATALOG: &str = "../../../catalog/aws";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={CATALOG}");
    let files = fs::read_dir(Path::new(CATALOG).join("types"))?.map(|entry| Ok(entry?.path()));
    let mut paths = files.collect::<Result<Vec<_>, std::io::Error>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    paths.sort_by(|one, other| one.file_stem().cmp(&other.file_stem()));
    let mut services = Map::new();
    for path in paths {
        let entries: Value = serde_saphyr::from_str(&fs::read_to_string(&path)?)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        services.insert(path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), entries);
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("entries.json"), Value::Object(services).to_string())?)
}
