//! Tells an editor what a state or a plan knows of the resources.

use regex::Regex;
use unclick_edit::{Editor, Facts};
use unclick_model::rules::Rules;
use unclick_model::{Address, Expr, Format, Managed, Value};
use unclick_project::Project;
use unclick_scan::Cloud;
use unclick_verify::PlanData;

use super::drift::cloud_of;

/// Without a catalogue, a shorter id, or one without a digit, is more likely a name that someone chose.
const MIN_ID_LENGTH: usize = 8;

/// An object's attributes. A state wraps a value that has no fixed type, and a plan does not.
pub fn attributes(object: &Managed) -> serde_json::Value {
    let mut attributes = object.attributes.clone();
    for value in attributes.as_object_mut().into_iter().flat_map(|members| members.values_mut()) {
        if value.as_object().is_some_and(|wrapper| {
            wrapper.len() == 2
                && wrapper.contains_key("value")
                && wrapper.get("type").is_some_and(serde_json::Value::is_array)
        }) {
            *value = value["value"].take();
        }
    }
    attributes
}

pub fn of_state(project: &Project, objects: &[Managed]) -> Facts {
    let mut facts = Facts::default();
    objects
        .iter()
        .for_each(|object| facts.add_resource(project.current_address(&object.address), attributes(object).into()));
    facts
}

/// A resource that was deleted keeps the attributes that it had, since the code still refers to them.
pub fn of_plan(plan: &PlanData) -> Facts {
    let mut facts = Facts::default();
    for (address, resource) in &plan.resources {
        let known =
            [&resource.cloud].into_iter().chain(&resource.state).chain([&resource.code]).find(|side| !side.is_null());
        known.iter().for_each(|known| facts.add_resource(address.clone(), (*known).clone()));
    }
    plan.data.iter().for_each(|(address, attributes)| facts.add_data(address.clone(), attributes.clone()));
    facts.variables.clone_from(&plan.variables);
    facts
}

/// Has the editor refer to the live resources, wherever a new value holds an id that the cloud gave to one.
pub fn add_identifiers<'r>(
    editor: &mut Editor,
    resources: impl Iterator<Item = (&'r Address, &'r Value)>,
    clouds: &[&dyn Cloud],
) {
    let whole = |cloud: &&dyn Cloud| Regex::new(&format!("^(?:{})$", cloud.rules(Format::Terraform).assigned_ids)).ok();
    let patterns: Vec<_> = clouds.iter().map(|cloud| (cloud.provider().name, whole(cloud))).collect();
    for (address, attributes) in resources {
        let Some(written) = editor.configuration(address).cloned() else { continue };
        let (live, cloud) = (Expr::from(attributes), cloud_of(clouds, &address.ty));
        let rules = cloud.map(|cloud| cloud.rules(Format::Terraform));
        let is_assigned = |id: &str| match patterns.iter().find(|(name, _)| address.ty.split('_').next() == Some(name))
        {
            Some((_, pattern)) => pattern.as_ref().is_some_and(|pattern| pattern.is_match(id)),
            None => id.len() >= MIN_ID_LENGTH && id.contains(|character: char| character.is_ascii_digit()),
        };
        let declared = rules.and_then(|rules| rules.types.get(&address.ty)).into_iter().flat_map(|ty| &ty.identifiers);
        let locator = rules.and_then(|rules| rules.dialect.locator_attribute());
        let id = attributes.get("id").as_str().filter(|id| is_assigned(id)).map(|_| "id");
        for name in declared.map(String::as_str).chain(locator).chain(id) {
            // What an argument gives is a name, or another resource's id.
            let value = live.at(name).filter(|value| !written.children().any(|given| given == *value));
            value
                .and_then(Expr::as_text)
                .filter(|value| !value.is_empty())
                .iter()
                .for_each(|value| editor.add_identifier(value, address, name));
        }
    }
}

/// The names under which an audit log may know a resource.
pub fn names(attributes: &Value, ty: &str, rules: &Rules) -> Vec<String> {
    let declared = rules.types.get(ty).into_iter().flat_map(|ty| &ty.identifiers).chain(&rules.selection.names);
    let paths = ["id"].into_iter().chain(rules.dialect.locator_attribute()).chain(declared.map(String::as_str));
    let attributes = Expr::from(attributes);
    paths.filter_map(|path| attributes.at(path)?.as_text()).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
