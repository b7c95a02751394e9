//! Prints Terraform's JSON syntax.

mod bodies;
mod objects;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use unclick_model::{Schema, Stored};

use crate::strings::quote;
use crate::tree::Entry;
use bodies::Place;

/// The text of a file. Only the schemas of the resource types that it uses are read.
pub(crate) fn file(entries: &[Entry], stored: &BTreeMap<String, Stored<Schema>>) -> Result<String, String> {
    let used: BTreeSet<&str> = entries.iter().filter_map(bodies::resource_type).collect();
    let schemas = used.into_iter().filter_map(|ty| stored.get_key_value(ty)).map(|(ty, schema)| {
        Ok((ty.as_str(), schema.read().map_err(|error| format!("cannot read the schema of {ty}: {error}"))?))
    });
    let json = bodies::body(entries, Vec::new(), Place::File(&schemas.collect::<Result<_, String>>()?), 0)?;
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
