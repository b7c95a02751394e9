//! How an entry's resources are recognised among the objects of a state.

use serde::Deserialize;
use unclick_model::rules::OneOrMany;

use crate::query::{Query, Template};

/// An object claims names, and a live resource is managed if it goes by one of them.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Recognition {
    /// The import id from an object's attributes. Without it, the object claims its `id` and its `arn`.
    pub id: Option<Template>,
    /// Other names of the very same type.
    pub aliases: Vec<String>,
    /// Whether an object's `arn` is that of another resource, which may be in another account or region.
    pub borrows_arn: bool,
    pub forms: Vec<Form>,
    /// What a live one goes by, besides its import id and the `id` and `arn` of its state.
    pub known_as: Vec<Template>,
    /// What a form's `all_of` may call the set that it is in, besides its parent's id.
    pub within: Vec<Template>,
    pub members: Option<Members>,
    /// For what Terraform code has within its parent: the items that could be a resource of their own.
    pub only: Option<Query>,
    /// Likewise, the import id of one that cannot be written there. Without it, such a one is only named.
    pub apart: Option<Template>,
}

/// Another way for an object to manage resources of the entry's type.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Form {
    #[serde(rename = "type")]
    pub types: OneOrMany<String>,
    /// It claims a name for each of these that is not empty or false, as `_each`.
    pub each: Option<Query>,
    /// By default the object's own `id`.
    pub id: Option<Template>,
    /// Whether the object stands for the resource one to one. For the entry's own type, this replaces the import id.
    pub whole: bool,
    /// The form counts only if the object's configuration sets one of these.
    #[serde(alias = "arguments")]
    pub argument: OneOrMany<String>,
    /// Without the configuration, an object of one of these types with the same name tells that it does not.
    pub unless: Vec<String>,
    /// The set whose other members the object removes.
    pub all_of: Option<Template>,
    /// The object manages only these arguments of the resource.
    pub takes: Vec<String>,
}

/// For a resource whose id is `OWNER/MEMBER/MEMBER..`, where each `OWNER/MEMBER` can be managed by itself.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Members {
    pub argument: String,
    pub property: String,
}

impl Recognition {
    /// Those by which a resource of the type lists the entry's resources itself.
    pub fn forms_of<'a>(&'a self, ty: &'a str) -> impl Iterator<Item = &'a Form> {
        self.forms.iter().filter(move |form| form.types.iter().any(|form_type| form_type == ty))
    }
}
