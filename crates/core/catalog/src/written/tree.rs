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
        self.at(path)?.text()
    }

    /// Its text, if it is one.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Its members, if it is a map.
    pub fn map_mut(&mut self) -> Option<&mut Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// Its members, if it is a map.
    pub fn into_map(mut self) -> Option<Map> {
        self.map_mut().map(std::mem::take)
    }
}

impl<T: Into<String>> From<T> for Tree {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

/// Visits each value at a dotted path, which may lead through lists.
pub fn visit(map: &mut Map, path: &str, visitor: &mut dyn FnMut(&mut Tree)) {
    let Some((key, rest)) = path.split_once('.') else { return map.get_mut(path).into_iter().for_each(visitor) };
    for inner in map.get_mut(key).into_iter().flat_map(items).filter_map(Tree::map_mut) {
        visit(inner, rest, visitor);
    }
}

/// Visits each map at a dotted path, also in a list there. The empty path is the map itself.
pub fn visit_maps(map: &mut Map, path: &str, visitor: &mut dyn FnMut(&mut Map)) {
    if path.is_empty() {
        return visitor(map);
    }
    visit(map, path, &mut |found| items(found).iter_mut().filter_map(Tree::map_mut).for_each(&mut *visitor));
}

/// The items of a list, or else the value itself.
pub fn items(tree: &mut Tree) -> &mut [Tree] {
    match tree {
        Tree::List(items) => items,
        other => std::slice::from_mut(other),
    }
}
