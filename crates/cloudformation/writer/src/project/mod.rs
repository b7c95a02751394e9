//! From what a service's API says of a resource to its properties. Most members only differ in case or wrapping.

mod conform;
mod reshape;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json};
use unclick_model::{Body, Expr, Pattern, glob_matches};

use crate::Schema;
use conform::Conformer;

/// Holds a resource's tags as a map among its properties, whatever name and form its type gives them.
pub const TAGS: &str = "tags";

/// Holds the properties that only a new resource gets, since an imported one is without them.
pub const IF_BUILT: &str = "if_built";

/// What the catalogue knows of one resource's reply. Its paths are the properties', but for the left of a `rename`.
#[derive(Debug, Default)]
pub struct ProjectionRules {
    pub rename: Vec<(Pattern, Pattern)>,
    /// The property that takes the whole reply.
    pub under: Option<Pattern>,
    pub set: Vec<(Pattern, Json)>,
    /// The names of the members that `set` was worked out from.
    pub used: BTreeSet<String>,
    pub ignore: Vec<Pattern>,
    /// Names that are never a setting, unless a property has them.
    pub irrelevant: Vec<String>,
    /// The resource's own ids, which a reply repeats under many names.
    pub own_values: BTreeSet<String>,
    /// A map matches a structure that holds those values.
    pub defaults: Vec<(Pattern, Json)>,
    /// Where `false` or 0 is the default.
    pub off: Vec<Pattern>,
    /// The defaults in a list of keys and values, by key.
    pub pairs: BTreeMap<String, Json>,
    /// Whether `defaults`, `off`, `pairs` and the schema's defaults leave nothing out.
    pub keeps_defaults: bool,
    /// Written even when empty or the schema's default.
    pub keep: Vec<Pattern>,
    pub unreadable: Vec<Pattern>,
    pub base64: Vec<Pattern>,
    /// What the API gives in base64, and the property takes as text.
    pub decoded: Vec<Pattern>,
    /// Names of lists whose order means nothing, though the schema does not say so.
    pub unordered: Vec<String>,
    /// The reverse, where the schema is wrong.
    pub ordered: Vec<String>,
}

/// An API reply as CloudFormation properties, and what did not fit.
#[derive(Debug)]
pub struct Projection {
    pub properties: Body,
    /// The settings that reach no property.
    pub unplaced: BTreeSet<String>,
}

/// Turns an API reply into the properties that `schema` describes.
pub fn project(schema: Schema, mut reply: Map<String, Json>, shaping: &ProjectionRules) -> Projection {
    for (from, to) in &shaping.rename {
        reshape::rename(&mut reply, from.names(), to.names());
    }
    if let Some(under) = &shaping.under {
        let whole = std::mem::take(&mut reply);
        reshape::put(&mut reply, under.names(), Json::Object(whole));
    }
    for (path, value) in shaping.set.iter().filter(|(_, value)| !value.is_null()) {
        reshape::put(&mut reply, path.names(), value.clone());
    }
    let mut conformer = Conformer { schema, shaping, path: Vec::new(), unplaced: BTreeSet::new() };
    let properties = conformer.structure(reply, schema.properties());
    Projection { properties, unplaced: conformer.unplaced }
}

/// APIs and schemas often spell one name in different cases.
fn is_named(glob: &str, name: &str) -> bool {
    glob.eq_ignore_ascii_case(name) || glob_matches(glob, name)
}

fn is_at(pattern: &Pattern, path: &[String]) -> bool {
    pattern.matches_by(path, is_named)
}

fn is_blank(expr: &Expr) -> bool {
    match expr {
        Expr::Text(text) => text.is_empty(),
        Expr::List(_) | Expr::Set(_) | Expr::Map(_) | Expr::Block(_) => expr.children().next().is_none(),
        _ => false,
    }
}
