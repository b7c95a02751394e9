//! Whether a provider's `default_tags` would change a resource.

use unclick_model::{ProviderTags, Value};

/// The attribute with a resource's own tags and the defaults together. A type without it gets no defaults.
pub(crate) const ALL_TAGS: &str = "tags_all";

/// A default with another value can be overridden, but nothing in a resource's block can take one away.
pub(crate) fn lacks_a_default(live: &Value, tags: &ProviderTags) -> bool {
    let is_ignored = |key: &String| {
        tags.ignored_keys.contains(key) || tags.ignored_prefixes.iter().any(|prefix| key.starts_with(prefix))
    };
    tags.defaults.keys().any(|key| !is_ignored(key) && live.get(key).is_null())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_missing_key_that_is_not_ignored_counts() {
        let tags = ProviderTags {
            defaults: ["env", "scanned", "cost:centre"].map(|key| (key.to_owned(), "a".to_owned())).into(),
            ignored_keys: ["scanned".to_owned()].into(),
            ignored_prefixes: ["cost:".to_owned()].into(),
            ..ProviderTags::default()
        };
        for live in [json!({"env": "a"}), json!({"env": "b"}), json!({"env": ""})] {
            assert!(!lacks_a_default(&live.into(), &tags));
        }
        for live in [json!(null), json!({}), json!({"Env": "a", "scanned": "a"})] {
            assert!(lacks_a_default(&live.into(), &tags));
        }
    }
}
