//! The way in for the targets in `fuzz/`.

use serde_json::Value as Json;

use crate::query::{Query, Template, from_json, to_json};

/// Parses a catalogue query and runs it on `subject`.
pub fn find(query: &str, subject: &Json) -> Result<Json, String> {
    Ok(to_json(&Query::try_from(query.to_owned())?.find(&from_json(subject.clone()))?))
}

/// Parses a catalogue template and fills it from `subject`.
pub fn fill(template: &str, subject: &Json) -> Result<Json, String> {
    Template::try_from(Json::from(template))?.fill(&from_json(subject.clone()))
}
