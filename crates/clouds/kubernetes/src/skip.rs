//! Tells the objects that no person made.

use unclick_model::{Value, glob_matches};

use crate::catalog::Skip;
use crate::intent::Intent;
use crate::object::{Live, at, items, members};
use crate::ownership::Owners;
use crate::{Catalog, Selection};

/// The name of what every namespace gets.
pub(crate) const DEFAULT: &str = "default";

pub(crate) fn why_skipped(object: &Live, catalog: &Catalog, selection: &Selection) -> Option<String> {
    let (general, entry) = (&catalog.general, catalog.entry(&object.kind.name));
    let is_system = |namespace: &&str| {
        let has = |names: &[String]| names.iter().any(|name| name == namespace);
        has(&general.system_namespaces) && !has(&selection.namespaces)
    };
    if let Some(namespace) = object.namespace().filter(is_system) {
        return Some(format!(
            "it is in the system namespace {namespace}; --namespace {namespace} imports what people made there"
        ));
    }
    if let Some(owner) = items(object.metadata("ownerReferences")).first() {
        return Some(format!("its {} owns it", owner.get("kind").as_str().unwrap_or("controller")));
    }
    let mut skips = entry.skips.iter().chain(&general.skips).filter(|skip| !(skip.deployer && selection.with_helm));
    if let Some(why) = skips.find_map(|skip| applied(skip, &object.fields)) {
        return Some(why);
    }
    let owners = Owners::of(object, general);
    if entry.default_type.is_some() && object.name() == DEFAULT {
        let intent = Intent::of(object, entry, &owners, &Value::Null);
        // They are its version, kind and metadata, and there its name and namespace.
        let is_edited = members(&intent).count() > 3 || members(intent.get("metadata")).count() > 2;
        return (!is_edited).then(|| "every namespace gets one, and nobody edited this".to_owned());
    }
    owners.creating_controller().map(|controller| format!("{controller} made it"))
}

fn applied(skip: &Skip, fields: &Value) -> Option<String> {
    let value = at(fields, skip.at.names()).as_str()?;
    let advice = if skip.deployer { "; --with-helm imports it" } else { "" };
    (skip.is.is_empty() || skip.is.iter().any(|glob| glob_matches(glob, value)))
        .then(|| skip.because.replace("{}", value) + advice)
}
