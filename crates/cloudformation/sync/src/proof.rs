//! Evaluates edited code, so that an edit is kept only if it changes what it is meant to and nothing else.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};
use unclick_cloudformation::limits;
use unclick_template::{Document, Input, Item, Kind, Scope, Severity, Template, check, mentions};

use crate::compare::{Difference, Verdict};
use crate::values::{Action, Step, as_evaluated, get, has_unknown};

/// The key in `Metadata` under which a resource waits for one that only some stacks have.
pub(crate) const WAITS_FOR: &str = "WaitsFor";
/// The longest chain of conditions that name each other.
const MAX_DEPTH: usize = 20;

/// All that a template means for one stack: its resources by logical id, and its outputs as `Outputs.NAME`.
pub(crate) type Meaning = BTreeMap<String, Json>;

pub(crate) fn output_key(name: &str) -> String {
    format!("Outputs.{name}")
}

pub(crate) fn meaning(template: &Document, scope: &Scope) -> Meaning {
    let existing = |section| {
        template.section(section).iter().filter(move |entry| template.exists(&entry.value, scope) != Some(false))
    };
    let resources = existing("Resources").map(|entry| {
        let mut resource = evaluate(template, scope, &entry.value);
        if let Some(attributes) = resource.as_object_mut() {
            attributes.get_mut("Metadata").and_then(Json::as_object_mut).map(|metadata| metadata.remove(WAITS_FOR));
            attributes.retain(|name, _| !["Condition", "DependsOn"].contains(&name.as_str()));
        }
        (entry.key.clone(), without_empty(resource))
    });
    // An output that is not exported only shows a value, and may follow it.
    let outputs = existing("Outputs").map(|entry| {
        let parts = ["Export", "Value"].map(|name| Some(evaluate(template, scope, entry.value.get(name)?)));
        (output_key(&entry.key), if parts[0].is_some() { json!(parts) } else { Json::Null })
    });
    resources.chain(outputs).collect()
}

fn without_empty(mut resource: Json) -> Json {
    if let Some(attributes) = resource.as_object_mut() {
        attributes.retain(|_, value| *value != json!({}));
    }
    resource
}

/// A list goes with its last element.
fn without_empty_lists(value: Json) -> Json {
    match value {
        Json::Array(items) => items.into_iter().map(without_empty_lists).collect(),
        Json::Object(members) => {
            let kept = members.into_iter().filter(|(_, member)| *member != json!([]));
            kept.map(|(key, member)| (key, without_empty_lists(member))).collect()
        }
        other => other,
    }
}

/// A value that is not known becomes all that it is made of, so that a change within it still shows.
fn evaluate(template: &Document, scope: &Scope, item: &Item) -> Json {
    let inner = |item| evaluate(template, scope, item);
    let Some((function, argument)) = item.call() else {
        return match &item.kind {
            Kind::List(items) => items.iter().map(inner).filter(|value| !value.is_null()).collect(),
            Kind::Map(entries) => {
                let members = entries.iter().map(|entry| (entry.key.clone(), inner(&entry.value)));
                members.filter(|(_, value)| !value.is_null()).collect()
            }
            _ => item.scalar().into(),
        };
    };
    let condition = argument.as_list().first().and_then(Item::text).filter(|_| function == "Fn::If");
    if let (Some(holds), [_, yes, no]) = (condition.and_then(|name| template.holds(name, scope)), argument.as_list()) {
        return inner(if holds { yes } else { no });
    }
    let value = template.evaluate(item, scope);
    if !has_unknown(&value) {
        return value;
    }
    let mut names = mentions(item);
    names.extend(condition.into_iter().flat_map(|name| parameters_of(template, name)));
    let values: Vec<Option<&String>> = names.into_iter().map(|name| scope.values.get(name)).collect();
    let mappings = template.root().get("Mappings").filter(|_| function == "Fn::FindInMap").map(Item::json);
    json!({function: [inner(argument), values, mappings]})
}

/// The parameters that a condition tests.
pub(crate) fn parameters_of<'t>(template: &'t Document, condition: &'t str) -> BTreeSet<&'t str> {
    fn conditions<'t>(item: &'t Item, found: &mut BTreeSet<&'t str>) {
        found.extend(item.get("Condition").and_then(Item::text));
        item.call().into_iter().flat_map(|(_, operands)| operands.as_list()).for_each(|one| conditions(one, found));
    }
    let mut names = BTreeSet::from([condition]);
    let definitions = |names: &BTreeSet<&str>| -> Vec<&'t Item> {
        names.iter().filter_map(|name| template.declared("Conditions", name)).collect()
    };
    for _ in 0..MAX_DEPTH {
        definitions(&names).into_iter().for_each(|definition| conditions(definition, &mut names));
    }
    definitions(&names).into_iter().flat_map(mentions).collect()
}

/// The keys under which two meanings differ.
pub(crate) fn changed<'m>(before: &'m Meaning, after: &'m Meaning) -> BTreeSet<&'m String> {
    before.keys().chain(after.keys()).filter(|key| before.get(*key) != after.get(*key)).collect()
}

/// Whether a resource has changed by this difference if it is its own, and beyond that only by other drift of its own.
pub(crate) fn is_explained(
    before: &Json,
    after: &Json,
    made: &Difference,
    own: Option<&Difference>,
    drift: &[Difference],
) -> bool {
    let apply = |resource: &mut Json, difference: &Difference| {
        let action = match &difference.action {
            Action::Set(value) => Action::Set(as_evaluated(value)),
            Action::Insert(value) => Action::Insert(as_evaluated(value)),
            Action::Remove => Action::Remove,
        };
        action.apply(resource, &within_properties(difference));
    };
    let drift = || drift.iter().filter(|difference| difference.verdict == Verdict::Drift);
    let mut expected = before.clone();
    for difference in drift() {
        if let Action::Set(value) = &difference.action
            && get(after, &within_properties(difference)) == Some(&as_evaluated(value))
        {
            apply(&mut expected, difference);
        }
    }
    // Several resources may have gained or lost the same element of a list that they share.
    let is_alike = |other: &&Difference| other.action == made.action && other.code == made.code;
    own.or_else(|| drift().find(is_alike)).inspect(|difference| apply(&mut expected, difference));
    without_empty(without_empty_lists(expected)) == without_empty(without_empty_lists(after.clone()))
}

fn within_properties(difference: &Difference) -> Vec<Step> {
    [Step::Key("Properties".to_owned())].into_iter().chain(difference.path.iter().cloned()).collect()
}

/// What would keep the template from being deployed: the findings of `unclick check`, and the limits that it passes.
pub(crate) fn faults(document: &Document) -> BTreeSet<String> {
    let Ok(template) = Template::of(document) else { return BTreeSet::from(["it would be no template".to_owned()]) };
    let findings = check(&[Input { name: "", template, largest_import: None, instances: Vec::new() }]);
    let findings = findings.into_iter().flatten().filter(|finding| finding.severity != Severity::Note);
    let mut faults: BTreeSet<String> = findings.map(|finding| finding.message).collect();
    for (is_broken, fault) in [
        (document.section("Resources").is_empty(), "it would have no resource"),
        (document.section("Parameters").len() > limits::PARAMETERS, "it would have too many parameters"),
        (document.source().len() > limits::BYTES, "it would be too large"),
    ] {
        faults.extend(is_broken.then(|| fault.to_owned()));
    }
    faults
}
