//! Turns written HCL into Terraform's JSON syntax, with the same meaning.

mod bodies;
mod heredocs;
mod objects;
mod values;

use std::collections::BTreeMap;

use unclick_model::program::File;
use unclick_model::{Schema, Stored};

use crate::strings::quote;
use bodies::{Converter, Place};
use values::Source;

/// Why a file cannot be converted to the JSON syntax.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {path} as JSON: {cause}")]
pub struct JsonError {
    path: String,
    cause: String,
}

/// Converts each `X.tf` and `X.tfvars` to its `.json` form. `schemas` has the resources' types.
pub fn in_json_syntax(files: Vec<File>, schemas: &BTreeMap<String, Stored<Schema>>) -> Result<Vec<File>, JsonError> {
    let convert = |File { path, text, private }| {
        let Some(place) = place_of(&path) else {
            let is_readme = path.rsplit('/').next() == Some("README.md");
            return Ok(File { text: if is_readme { with_json_names(&text) } else { text }, path, private });
        };
        match json_text(&text, place, schemas) {
            Ok(text) => Ok(File { path: format!("{path}.json"), text, private }),
            Err(cause) => Err(JsonError { path, cause }),
        }
    };
    let mut files = files.into_iter().map(convert).collect::<Result<Vec<_>, _>>()?;
    files.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(files)
}

fn place_of(path: &str) -> Option<Place> {
    match path.rsplit_once('.')?.1 {
        "tf" => Some(Place::File),
        "tfvars" => Some(Place::Constants),
        _ => None,
    }
}

fn with_json_names(readme: &str) -> String {
    let renamed = |piece: &str| {
        let is_name = place_of(piece).is_some() && !piece.contains(char::is_whitespace);
        [piece, if is_name { ".json" } else { "" }].concat()
    };
    readme.split('`').map(renamed).collect::<Vec<_>>().join("`")
}

fn json_text(hcl: &str, place: Place, schemas: &BTreeMap<String, Stored<Schema>>) -> Result<String, String> {
    let hcl = heredocs::as_quoted_strings(hcl)?;
    // The whole error would quote the line, which may hold a secret.
    let body = hcl_edit::parser::parse_body(&hcl).map_err(|error| error.message().to_owned())?;
    let json = Converter::new(Source(&hcl), &body, schemas)?.file(&body, place)?;
    let text = serde_json::to_string_pretty(&json).map_err(|error| error.to_string())?;
    Ok(escape_invisible(&text) + "\n")
}

/// Escapes what quoted HCL does: characters that an editor hides, and those that Terraform would read as one with a
/// quote after them.
fn escape_invisible(json: &str) -> String {
    let mut out = String::with_capacity(json.len());
    for character in json.chars() {
        if character > '~' && quote(&format!("a{character}")).contains('\\') {
            character.encode_utf16(&mut [0; 2]).iter().for_each(|unit| out.extend([format!("\\u{unit:04x}")]));
        } else {
            out.push(character);
        }
    }
    out
}
