//! Whether a template, with its parameters, is the one of a stack.

use unclick_cloudformation::Schema;
use unclick_template::{Document, Entry, Item, UNKNOWN, fits};

use crate::{Code, Stack};

fn type_of(resource: &Item) -> Option<&str> {
    resource.get("Type")?.text()
}

/// Why the code cannot be this stack's, even with edits that are not yet deployed. None if it can.
pub fn mismatch(code: &Code, stack: &Stack) -> Option<String> {
    let (template, original): (&Document, _) = (&code.template, stack.original);
    let (own, deployed) = (template.section("Resources"), original.section("Resources"));
    let twin = |entry: &Entry| {
        original.declared("Resources", &entry.key).filter(|other| type_of(other) == type_of(&entry.value))
    };
    let common = own.iter().filter(|entry| twin(entry).is_some()).count();
    if common == 0 || 2 * common < own.len().min(deployed.len()) {
        return Some(format!("it has {common} of the stack's {} resources", deployed.len()));
    }
    // Another environment's template or parameters would give every resource another name.
    let scope = stack.scope_of(code);
    let names = |entry: &Entry| {
        let schema = Schema::of(type_of(&entry.value)?)?;
        let is_name = |name: &str| name.ends_with("Name") && schema.is_create_only(name);
        let name = entry.value.get("Properties")?.entries().iter().find(|property| is_name(&property.key))?;
        let old = twin(entry)?.get("Properties")?.get(&name.key)?;
        let values = [template.evaluate(&name.value, &scope), original.evaluate(old, &stack.scope)];
        let [new_name, old_name] = values.map(|value| value.as_str().map(str::to_owned));
        Some((new_name.filter(|name| !name.contains(UNKNOWN))?, old_name?, name.value.json() == old.json()))
    };
    let names: Vec<(String, String, bool)> = own.iter().filter_map(names).collect();
    let (new, old, is_by_parameter) = names.first()?;
    let is_another = (names.len() > 1 || *is_by_parameter) && names.iter().all(|(new, old, _)| !fits(old, new));
    is_another.then(|| format!("it gives each resource another name, such as {new} where the stack has {old}"))
}
