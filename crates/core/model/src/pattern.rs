//! Paths into a configuration, as the catalogue writes them.

use std::fmt;

use serde::Deserialize;

use crate::rules::OneOrMany;

/// Dotted names with no indexes, such as `origin.custom_header.value`. `*` in a name matches any text, in any case.
/// Where a name has a dot of its own, the catalogue lists the names instead.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(from = "OneOrMany<String>")]
pub struct Pattern(Vec<String>);

impl Pattern {
    /// Stands for any number of names, once in a pattern.
    pub const ANY_DEPTH: &str = "**";

    /// Its dot-separated parts.
    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// Whether a path of names fits the pattern.
    pub fn matches(&self, path: &[impl AsRef<str>]) -> bool {
        self.matches_by(path, glob_matches)
    }

    /// Like `matches`, with `fits` comparing a name of the pattern to one of the path.
    pub fn matches_by(&self, path: &[impl AsRef<str>], fits: impl Fn(&str, &str) -> bool) -> bool {
        let all_fit = |globs: &[String], from: usize| {
            globs.iter().zip(&path[from..]).all(|(glob, name)| fits(glob, name.as_ref()))
        };
        match self.0.iter().position(|name| name == Self::ANY_DEPTH) {
            None => self.0.len() == path.len() && all_fit(&self.0, 0),
            Some(at) => {
                let (start, end) = (&self.0[..at], &self.0[at + 1..]);
                start.len() + end.len() <= path.len() && all_fit(start, 0) && all_fit(end, path.len() - end.len())
            }
        }
    }
}

/// Whether a name fits a glob. Case is ignored only if the glob has a `*`.
pub fn glob_matches(glob: &str, name: &str) -> bool {
    if glob.contains('*') { wildmatch::WildMatch::new_case_insensitive(glob).matches(name) } else { glob == name }
}

impl From<OneOrMany<String>> for Pattern {
    fn from(written: OneOrMany<String>) -> Self {
        match written {
            OneOrMany::One(dotted) => dotted.into(),
            OneOrMany::Many(names) => names.into(),
        }
    }
}

impl From<Vec<String>> for Pattern {
    fn from(names: Vec<String>) -> Self {
        Self(names)
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_stars_stand_for_any_number_of_names() {
        let matches = |path: &str| Pattern::from("rule.**.text").matches(&path.split('.').collect::<Vec<_>>());
        assert_eq!(["rule.text", "rule.and.not.text"].map(matches), [true; 2]);
        assert_eq!(["rule", "text", "rule.text.more", "other.and.text"].map(matches), [false; 4]);
    }
}
