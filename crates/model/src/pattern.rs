//! Paths into a configuration, as the catalogue writes them.

use std::fmt;

use serde::Deserialize;

/// Dotted names with no indexes, such as `origin.custom_header.value`. `*` in a name matches any text, in any case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(from = "String")]
pub struct Pattern(Vec<String>);

impl Pattern {
    pub fn names(&self) -> &[String] {
        &self.0
    }

    pub fn matches(&self, path: &[impl AsRef<str>]) -> bool {
        self.0.len() == path.len() && self.0.iter().zip(path).all(|(glob, name)| glob_matches(glob, name.as_ref()))
    }
}

pub fn glob_matches(glob: &str, name: &str) -> bool {
    if glob.contains('*') { wildmatch::WildMatch::new_case_insensitive(glob).matches(name) } else { glob == name }
}

impl From<String> for Pattern {
    fn from(dotted: String) -> Self {
        Self::from(dotted.as_str())
    }
}

impl From<&str> for Pattern {
    fn from(dotted: &str) -> Self {
        Self(dotted.split('.').map(str::to_owned).collect())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.join("."))
    }
}
