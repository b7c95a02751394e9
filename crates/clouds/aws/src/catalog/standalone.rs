//! Expands folders of entries for `build.rs` and `xtask`, which include this file.
//!
//! It includes the readers of the models in turn, since their crates would bring a whole AWS client into those builds.

#![allow(dead_code, reason = "only a part of each included file is needed")]

#[path = "derived/mod.rs"]
mod derived;
#[path = "../../../aws-api/src/describe.rs"]
mod describe;
#[path = "../../../aws-api/src/model.rs"]
pub mod model;
#[path = "../../../../cloudformation/writer/src/schema.rs"]
mod schema;
#[path = "../../../aws-api/src/table.rs"]
pub mod table;
#[path = "../../../../core/catalog/src/query/tag_members.rs"]
mod tag_members;
#[path = "../../../../core/catalog/src/written/mod.rs"]
pub mod written;

mod models {
    pub use super::describe::{Operation, Shape, describe};
    pub use super::schema::Schema;
    pub use super::tag_members::TAG_MEMBERS;
    pub use super::written;
}

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use written::{File, Map, Parents};

/// By file and type, the entries of the folders in the long form. A parent is looked for in the first folder first.
pub fn expand(folders: &[&Path]) -> Result<Vec<BTreeMap<String, Map>>, Box<dyn Error + Send + Sync>> {
    let mut read = Vec::new();
    for folder in folders {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
            let path = entry?.path();
            if let Some((name, "yaml" | "yml" | "json")) =
                path.file_name().and_then(|own| own.to_str()?.rsplit_once('.'))
            {
                let file = File::parse(&fs::read_to_string(&path)?).map_err(|fault| format!("{name}: {fault}"))?;
                files.insert(name.to_owned(), file);
            }
        }
        read.push(files);
    }
    let files: Vec<&File> = read.iter().flat_map(BTreeMap::values).collect();
    let parents = Parents { files: &files, built_in: &|_| None, derive: derived::derive };
    let expanded = |(name, file): (&String, &File)| {
        Ok((name.clone(), file.expand(&parents).map_err(|fault| format!("{name}: {fault}"))?))
    };
    read.iter().map(|files| files.iter().map(expanded).collect()).collect()
}
