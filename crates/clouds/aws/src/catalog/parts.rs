//! How a template declares a type's resources other than under a physical id, and what else they hang on.

use std::collections::BTreeMap;

use serde::Deserialize;
use unclick_model::rules::OneOrMany;

use super::{Catalog, Entry};
use crate::query::{Query, Template};

pub(super) const PARTS: &str = include_str!("../../../../../catalog/aws/cloudformation_parts.yaml");

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct DeclarationRules {
    /// What a live one goes by, if not its import id.
    pub known_as: Option<Template>,
    /// Whether that name is shown beside its id, which says nothing.
    pub is_shown: bool,
    /// Whether several have one physical id, so that only the forms tell which a stack owns.
    pub shares_id: bool,
    pub forms: Vec<TemplateForm>,
    /// By type, the import id of what it hangs on besides its parent.
    pub attached_to: BTreeMap<String, Template>,
}

/// A resource of one of these types declares a name, or one for `each` of some values.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TemplateForm {
    #[serde(rename = "type")]
    pub types: OneOrMany<String>,
    pub each: Option<Query>,
    pub id: Template,
    /// Whether the name stands for any number of resources, or for none.
    #[serde(default)]
    pub all: bool,
    /// Whether it comes unasked, unless a stack declares another under the same parent.
    #[serde(default)]
    pub default: bool,
    /// Whether a deployment takes over one that was made by hand, once the list in `each` has it.
    #[serde(default)]
    pub takes_over: bool,
}

impl TemplateForm {
    pub(super) fn is_of(&self, ty: &str) -> bool {
        self.types.iter().any(|form_type| form_type == ty)
    }
}

impl Catalog {
    /// Whether one of the entry's forms is of its own CloudFormation type.
    pub(crate) fn has_own_form(&self, entry: &Entry) -> bool {
        self.parts.get(&entry.ty).is_some_and(|part| part.forms.iter().any(|form| form.is_of(&entry.cloudformation.ty)))
    }

    /// The list in which a resource of the CloudFormation type `host` takes over a part of this type.
    pub(crate) fn growing_list(&self, part: &str, host: &str) -> Option<&str> {
        let form = self.parts.get(part)?.forms.iter().find(|form| form.takes_over && form.is_of(host))?;
        Some(&form.each.as_ref()?.source)
    }

    /// The properties in which a CloudFormation type lists its parts, such as a role's `Policies`.
    pub fn declaring_lists(&self, ty: &str) -> Vec<&str> {
        let forms = self.parts.values().flat_map(|part| &part.forms).filter(|form| form.is_of(ty));
        forms.filter_map(|form| Some(form.each.as_ref()?.source.as_str())).collect()
    }
}

#[cfg(test)]
mod tests {
    use unclick_cloudformation::Schema;

    use super::*;

    /// A misspelt name would fail nothing at run time: the stack's own parts would just count as made by hand.
    #[test]
    fn the_forms_name_only_types_and_properties_that_exist() {
        let catalog = Catalog::embedded().unwrap();
        for (ty, part) in &catalog.parts {
            for ty in part.attached_to.keys().chain([ty]) {
                assert!(catalog.entries.contains_key(ty), "{ty}");
            }
            for (form, ty) in part.forms.iter().flat_map(|form| form.types.iter().map(move |ty| (form, ty))) {
                let Some(schema) = Schema::of(ty) else {
                    assert!(ty.starts_with("Custom::"), "{ty}");
                    continue;
                };
                let list =
                    form.each.iter().flat_map(Query::words).next().filter(|word| word.starts_with(char::is_uppercase));
                assert!(list.is_none_or(|name| schema.properties().property(name).is_some()), "{ty} {list:?}");
            }
        }
    }
}
