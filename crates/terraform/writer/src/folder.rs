//! The files of a program, which can be printed in either syntax.

use std::collections::BTreeMap;

use unclick_model::program::File;
use unclick_model::{Schema, Stored};

use crate::files::SECRETS_FILE;
use crate::tree::Entry;
use crate::{copied, hcl, json};

/// Files by their paths in the native syntax.
#[derive(Default)]
pub struct Folder {
    pub(crate) code: BTreeMap<String, Vec<Entry>>,
    /// Files that are text already. A `.tf` among them must hold only `provider` blocks.
    pub texts: Vec<File>,
}

/// Why a file cannot be written in the JSON syntax.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {path} as JSON: {cause}")]
pub struct JsonError {
    path: String,
    cause: String,
}

impl Folder {
    /// The files in the native syntax.
    pub fn hcl(self) -> Vec<File> {
        let code = self.code.into_iter().map(|(path, entries)| file(path, hcl::body(&entries, 0)));
        code.chain(self.texts).collect()
    }

    /// The files sorted by path, with each `X.tf` and `X.tfvars` in its `.json` form. `schemas` has the resources' types.
    pub fn json(self, schemas: &BTreeMap<String, Stored<Schema>>) -> Result<Vec<File>, JsonError> {
        let in_json = |path: String, text| match text {
            Ok(text) => Ok(file(path + ".json", text)),
            Err(cause) => Err(JsonError { path, cause }),
        };
        let code = self.code.into_iter().map(|(path, entries)| {
            if is_code(&path) {
                in_json(path, json::file(&entries, schemas))
            } else {
                Ok(file(path, hcl::body(&entries, 0)))
            }
        });
        let texts = self.texts.into_iter().map(|File { path, text, private }| {
            if !is_code(&path) {
                return Ok(File { path, text: with_json_names(&text), private });
            }
            in_json(path, copied::read(&text).and_then(|entries| json::file(&entries, schemas)))
        });
        let mut files = code.chain(texts).collect::<Result<Vec<_>, _>>()?;
        files.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(files)
    }
}

pub(crate) fn file(path: String, text: String) -> File {
    File { private: path.trim_end_matches(".json").ends_with(SECRETS_FILE), path, text }
}

fn is_code(path: &str) -> bool {
    matches!(path.rsplit_once('.'), Some((_, "tf" | "tfvars")))
}

fn with_json_names(readme: &str) -> String {
    let renamed = |piece: &str| {
        let is_name = is_code(piece) && !piece.contains(char::is_whitespace);
        [piece, if is_name { ".json" } else { "" }].concat()
    };
    readme.split('`').map(renamed).collect::<Vec<_>>().join("`")
}
