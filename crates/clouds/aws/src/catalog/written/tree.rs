//! A YAML value whose maps keep their order, which decides the order of resources and of renames.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// The members of a map, in the order in which they are written.
pub type Map = IndexMap<String, Tree>;

/// Any value of a catalogue file.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "a key must be text: put it in quotes")]
pub enum Tree {
    Text(String),
    Map(Map),
    List(Vec<Tree>),
    Flag(bool),
    Number(serde_json::Number),
    Null,
}

impl Tree {
    /// The value at a dotted path.
    pub fn at(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, |tree, key| if let Self::Map(map) = tree { map.get(key) } else { None })
    }

    /// The text at a dotted path.
    pub fn text_at(&self, path: &str) -> Option<&str> {
        if let Self::Text(text) = self.at(path)? { Some(text) } else { None }
    }
}

/// Visits each value at a dotted path, which may lead through lists.
pub fn visit(map: &mut Map, path: &str, visitor: &mut dyn FnMut(&mut Tree)) {
    let Some((key, rest)) = path.split_once('.') else { return map.get_mut(path).into_iter().for_each(visitor) };
    for item in map.get_mut(key).into_iter().flat_map(items) {
        if let Tree::Map(inner) = item {
            visit(inner, rest, visitor);
        }
    }
}

/// The items of a list, or else the value itself.
pub fn items(tree: &mut Tree) -> &mut [Tree] {
    match tree {
        Tree::List(items) => items,
        other => std::slice::from_mut(other),
    }
}
