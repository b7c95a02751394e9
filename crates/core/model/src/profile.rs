//! What a scan worked out about one resource, for a cloud in which a type and a name do not tell what refers to what.

use serde::{Deserialize, Serialize};

use crate::{Key, Step};

/// How one resource is identified and what it refers to, as the scan worked it out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Profile {
    /// What the cloud calls it, whichever type it is written as. Other profiles and findings name it so.
    pub handle: Key,
    /// Its key in `Rules::types`, since one type may stand for many kinds of thing.
    pub entry: String,
    /// Its key as a type that it was once written as, and that a state may still hold it as.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub former_key: Option<Key>,
    /// The further words by which users may call its kind.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kind_names: Vec<String>,
    /// The name of what people put it in together with others. It decides its system.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The handle of what holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within: Option<Key>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// What it waits for: the name of one of `Rules::orderings`, and a handle.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waits: Vec<(String, Key)>,
    /// The handles of what stands behind it, though no argument names that.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub behind: Vec<Key>,
}

/// Says that the text at a place in the configuration is another resource's name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub at: Vec<Step>,
    pub to: Key,
}
