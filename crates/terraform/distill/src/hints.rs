//! What the catalogue knows about one resource that its provider cannot be asked.

use std::collections::BTreeMap;

use unclick_model::{Expr, Ignored, Pattern, Value};

/// What the catalogue knows of a resource's arguments that the provider's schema does not say.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Left out unless the plan needs them: assigned by the cloud, or written in another form or resource.
    pub omit: Vec<Pattern>,
    /// The cloud's own defaults. A map given for a block matches when the block holds those values.
    pub defaults: Vec<(Pattern, Value)>,
    /// Written even where they restate a default, because the reader expects them.
    pub keep: Vec<Pattern>,
    /// Values for arguments that the provider's import leaves unset or only hashes.
    pub supply: Vec<(Pattern, Expr)>,
    /// The top-level ones among those that the import reads wrongly. They are ignored if a plan would change them.
    pub misread: Vec<String>,
    /// Arguments whose values the cloud never returns.
    pub unreadable: Vec<Pattern>,
    /// Arguments whose mask is written as a blank, under `ignore_changes`. Any other mask is its variable's default.
    pub masked: Vec<Pattern>,
    /// Top-level arguments whose edit makes the provider send the unreadable values again.
    pub resent_with: Vec<String>,
    /// Top-level arguments that only Terraform keeps, with the values that the first apply puts in the state.
    pub recorded: BTreeMap<String, Value>,
    /// Arguments that decide what a destroy does. One that an import leaves without its default is never ignored.
    pub decide_retirement: Vec<Pattern>,
    /// Arguments that the provider sends to the cloud for checking if a plan changes them. No such plan is tried.
    pub verbatim: Vec<Pattern>,
    /// JSON arguments that read better without their empty members.
    pub sparse_json: Vec<Pattern>,
    /// Keys within JSON whose lists come back in any order.
    pub unordered_json: Vec<String>,
    /// Arguments that hold text in base64.
    pub base64: Vec<Pattern>,
    /// Arguments that are secret unless they hold a plain word or a host name.
    pub secret: Vec<Pattern>,
    /// Arguments that hold no secret in this resource, whatever the schema or their name says.
    pub public: Vec<Pattern>,
    /// Keys within documents that only name or select something, whatever they sound like.
    pub harmless_keys: Vec<String>,
    /// The last words of the arguments that name one thing, besides `name`, `id` and the like.
    pub naming: Vec<String>,
    /// Arguments that refer to another resource.
    pub references: Vec<Pattern>,
    /// In a resource or a block, the provider's sum of the written tags and its own defaults.
    pub all_tags: String,
    /// Arguments that a controller changes.
    pub moved: Vec<Ignored>,
    /// By dotted path, how to change an ignored argument, where it takes more than to stop ignoring it.
    pub to_change: BTreeMap<String, String>,
    /// By top-level argument, a comment for the code.
    pub comments: BTreeMap<String, String>,
}

impl Hints {
    pub(crate) fn for_secrets(&self) -> unclick_secrets::Hints<'_> {
        unclick_secrets::Hints { secret: &self.secret, public: &self.public, harmless_keys: &self.harmless_keys }
    }
}

pub(crate) fn lists(patterns: &[Pattern], path: &[impl AsRef<str>]) -> bool {
    patterns.iter().any(|pattern| pattern.matches(path))
}
