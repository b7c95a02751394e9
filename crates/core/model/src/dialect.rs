//! What a cloud calls things: in its provider's schemas, and when it speaks to people.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::Kind;

/// A cloud's conventions for tags, names and locators, and its wording in reports.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Dialect {
    pub locator: Option<Locator>,
    /// The top-level argument that holds a map of tags. It is written last, and what many share becomes a local.
    pub tags: String,
    pub default_tags: Option<DefaultTagNames>,
    /// The nested blocks that are written before any argument.
    pub opening_blocks: Vec<String>,
    /// How the arguments end that hold a name which a person gave.
    pub name_endings: Vec<String>,
    /// Templates for a label, where none of the type's own can be filled.
    pub labels: Vec<String>,
    /// Dotted paths to the name by which a diff calls a resource. The first that is set counts.
    pub shown_names: Vec<String>,
    pub wording: Wording,
}

/// How a provider is given tags for all the resources that it manages.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DefaultTagNames {
    /// The block in the provider's configuration.
    pub block: String,
    /// The argument that holds the tags, there and in a resource.
    pub argument: String,
    /// The attribute with a block's own tags and the defaults together. A block without it gets no defaults.
    pub all: String,
}

/// An attribute that every type may have, and whose value finds a resource from anywhere.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Locator {
    pub attribute: String,
    /// What its values start with. Their parts are joined by `:` and `/`.
    pub prefix: String,
}

/// The cloud-specific phrases in messages and reports.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Wording {
    /// What is scanned, such as `account`.
    pub place: String,
    /// For the report: what may exist without being named there.
    pub coverage: String,
    /// For the report: what to do about findings of these kinds.
    pub advice: BTreeMap<Kind, String>,
    /// For `doctor`: what to do about denied calls.
    pub permissions: String,
    /// For every README: a paragraph on what the provider needs in its environment.
    pub environment: String,
    /// For the README of code that comes with downloads: a section about them.
    pub downloads: String,
    /// For the README of code that has this top-level block or argument in some resource: a section about it.
    pub sections: BTreeMap<String, String>,
}

impl Dialect {
    /// The attribute that holds a locator, such as `arn`, if the cloud has one.
    pub fn locator_attribute(&self) -> Option<&str> {
        self.locator.as_ref().map(|locator| locator.attribute.as_str())
    }

    /// Whether the text starts as a locator, such as an ARN, does.
    pub fn is_locator(&self, text: &str) -> bool {
        self.locator.as_ref().is_some_and(|locator| text.starts_with(&locator.prefix))
    }

    /// The last part of a locator, or any other text unchanged.
    pub fn short_name<'t>(&self, text: &'t str) -> &'t str {
        text.rsplit([':', '/']).next().filter(|_| self.is_locator(text)).unwrap_or(text)
    }

    /// Whether an argument holds the name that a person gave.
    pub fn is_naming(&self, argument: &str) -> bool {
        self.name_endings.iter().any(|ending| argument.ends_with(ending))
    }
}

impl Wording {
    /// The word for what is scanned, capitalised to start a sentence.
    pub fn title(&self) -> String {
        let mut letters = self.place.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_locator_is_shortened() {
        let locator = Some(Locator { attribute: "urn".into(), prefix: "urn:".into() });
        let dialect = Dialect { locator, ..Dialect::default() };
        assert_eq!(dialect.short_name("urn:sky:policy/ReadOnly"), "ReadOnly");
        assert_eq!(dialect.short_name("team:web/admin"), "team:web/admin");
    }
}
