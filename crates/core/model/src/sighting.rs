//! What a listing shows of a resource before it is read.

use crate::Key;

/// A listed resource, as far as that tells whose it is.
#[derive(Clone, Debug, Default)]
pub struct Sighting {
    /// Its handle.
    pub key: Key,
    /// The handle of what it was listed under, or of what holds it.
    pub parent: Option<Key>,
    /// As in a `Profile`.
    pub group: Option<String>,
    /// The name that a person gave it, at a guess.
    pub name: String,
    /// What others may refer to it by.
    pub known_as: Vec<String>,
    /// Empty also if only reading shows them.
    pub tags: Vec<(String, String)>,
    /// Every text in what the cloud said of it.
    pub texts: Vec<String>,
}

impl Sighting {
    /// Makes one from a key, and from what the cloud said of it.
    pub fn new(key: &Key, listed: &serde_json::Value) -> Self {
        let name = key.id.rsplit(['/', ':']).next().unwrap_or_default().to_owned();
        let (mut texts, mut pending) = (Vec::new(), vec![listed]);
        while let Some(value) = pending.pop() {
            texts.extend(value.as_str().map(str::to_owned));
            pending.extend(value.as_array().into_iter().flatten());
            pending.extend(value.as_object().into_iter().flat_map(serde_json::Map::values));
        }
        Self { key: key.clone(), known_as: vec![key.id.clone(), name.clone()], name, texts, ..Self::default() }
    }
}
