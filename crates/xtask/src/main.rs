//! Maintenance tasks, run as `cargo xtask TASK`.

mod deflate;
mod entry;
mod new_type;
mod schemas;
#[path = "../../clouds/aws/src/catalog/standalone.rs"]
mod standalone;
mod tables;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use standalone::{model, table};

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    match arguments.as_slice() {
        [task, rest @ ..] if task == "new-type" => return new_type::run(&crates.join(".."), rest),
        [task, ty, own @ ..] if task == "entry" => {
            let built_in = crates.join("../catalog/aws/types");
            entry::print(ty, &own.iter().map(Path::new).chain([built_in.as_path()]).collect::<Vec<_>>())?
        }
        [task, data] if task == "tables" => tables::write(Path::new(data), &crates.join("clouds/aws-api/tables"))?,
        [task, data] if task == "schemas" => {
            schemas::write(Path::new(data), &crates.join("cloudformation/writer/schemas"))?
        }
        _ => bail!(
            "usage: cargo xtask new-type TYPE [--out DIR] | entry TYPE [DIR] | tables BOTOCORE_DATA_DIR | \
             schemas CFNLINT_SCHEMAS_DIR"
        ),
    }
    Ok(ExitCode::SUCCESS)
}
