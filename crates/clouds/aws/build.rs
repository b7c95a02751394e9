//! Expands the built-in entries into JSON. Every run parses them all, and YAML would take ten times as long.

#[path = "src/catalog/standalone.rs"]
mod standalone;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use standalone::{model, table};

const TYPES: &str = "../../../catalog/aws/types";

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    println!("cargo::rerun-if-changed={TYPES}");
    let expanded = serde_json::to_string(&standalone::expand(&[Path::new(TYPES)])?[0])?;
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("entries.json"), expanded)?)
}
