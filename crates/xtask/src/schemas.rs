//! Packs the CloudFormation registry schemas that cfn-lint carries, each on its own so that a run unpacks few.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::deflate::deflate;

/// The region that has the most types.
const REGION: &str = "us-east-1";

pub fn write(data: &Path, out: &Path) -> Result<()> {
    let hashes: BTreeMap<String, String> =
        serde_json::from_value(read(&data.join(format!("providers/{REGION}.json")))?)?;
    let (mut index, mut packed) = (Vec::new(), Vec::new());
    for (ty, hash) in hashes.iter().filter(|(ty, _)| ty.starts_with("AWS::")) {
        let mut schema = read(&data.join(format!("resources/{hash}.json")))?;
        drop_prose(&mut schema);
        let bytes = deflate(schema)?;
        writeln!(index, "{ty} {} {}", packed.len(), bytes.len())?;
        packed.extend(bytes);
    }
    fs::create_dir_all(out)?;
    fs::write(out.join("schemas.bin"), packed)?;
    Ok(fs::write(out.join("index.txt"), index)?)
}

fn read(path: &Path) -> Result<Value> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(serde_json::from_slice(&bytes)?)
}

fn drop_prose(schema: &mut Value) {
    const PROSE: [&str; 7] =
        ["description", "markdownDescription", "title", "examples", "sourceUrl", "documentationUrl", "permissions"];
    match schema {
        Value::Array(items) => items.iter_mut().for_each(drop_prose),
        Value::Object(keywords) => {
            keywords.retain(|keyword, _| !PROSE.contains(&keyword.as_str()));
            for (keyword, value) in keywords {
                match (keyword.as_str(), value) {
                    ("default" | "enum" | "const", _) => {}
                    // The keys of these are names, and one may be `description`.
                    ("properties" | "definitions", Value::Object(named)) => named.values_mut().for_each(drop_prose),
                    (_, value) => drop_prose(value),
                }
            }
        }
        _ => {}
    }
}
