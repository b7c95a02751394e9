//! The smallest change that CloudFormation counts as an update: a number in the `Metadata` of a resource that ignores it.
//!
//! An import brings the number along, and the update after it takes it away. So the stack ends with the very template
//! that its owner has.

use std::collections::HashSet;

use anyhow::Result;
use serde_json::Value as Json;
use unclick_cloudformation::Node;
use unclick_model::Number;
use unclick_template::{Document, Edit, Item, Resource, Template, mentions};

use crate::original::visible;
use crate::remote::Deployed;

const KEY: &str = "UnclickRevision";
/// A wait condition handle, which makes nothing, for a stack with no other place for the number.
pub(crate) const PLACEHOLDER: &str = "UnclickPlaceholder";
pub(crate) const PLACEHOLDER_TYPE: &str = "AWS::CloudFormation::WaitConditionHandle";
/// The safest types to mark, best first. After these, any type without side effects will do.
const PREFERRED: [&str; 8] = [
    PLACEHOLDER_TYPE,
    "AWS::Logs::LogGroup",
    "AWS::SNS::Topic",
    "AWS::SQS::Queue",
    "AWS::IAM::Role",
    "AWS::EC2::SecurityGroup",
    "AWS::EC2::Subnet",
    "AWS::EC2::VPC",
];
/// An update of these deploys something, runs someone's code, or is watched by an agent on an instance.
const WITH_SIDE_EFFECTS: [&str; 6] = [
    "AWS::ECS::Service",
    "AWS::ECS::TaskSet",
    "AWS::CloudFormation::",
    "AWS::AutoScaling::",
    "AWS::EC2::Instance",
    "AWS::EC2::LaunchTemplate",
];

fn revision(resource: &Item) -> Option<u64> {
    resource.get("Metadata")?.get(KEY)?.scalar()?.parse().ok()
}

/// The safest resource to mark, among those that the stack has and that are not `excluded`.
pub(crate) fn inert_in<'t>(template: &'t Template, stack: &Deployed, excluded: &[&str]) -> Option<&'t str> {
    inert(template, |resource| {
        let owned = stack.resources.get(resource.name);
        owned.is_some_and(|live| live.ty == resource.ty && !live.was_deleted) && !excluded.contains(&resource.name)
    })
}

pub(crate) fn inert<'t>(template: &'t Template, is_there: impl Fn(&Resource) -> bool) -> Option<&'t str> {
    let is_inert = |resource: &&Resource| {
        let has_no_side_effects =
            resource.ty.starts_with("AWS::") && !WITH_SIDE_EFFECTS.iter().any(|prefix| resource.ty.starts_with(prefix));
        let has_agent = resource
            .attribute("Metadata")
            .is_some_and(|metadata| metadata.get("AWS::CloudFormation::Init").is_some() || metadata.call().is_some());
        (has_no_side_effects || resource.ty == PLACEHOLDER_TYPE) && is_there(resource) && !has_agent
    };
    // What refers to a changed resource is listed as changing too.
    let named: HashSet<&str> = template.resources.iter().flat_map(|resource| mentions(&resource.entry.value)).collect();
    let rank = |resource: &&Resource| {
        let place = PREFERRED.iter().position(|ty| *ty == resource.ty).unwrap_or(PREFERRED.len());
        (revision(&resource.entry.value).is_none(), named.contains(resource.name), place)
    };
    template.resources.iter().filter(is_inert).min_by_key(rank).map(|resource| resource.name)
}

/// `template` with a number on `holder` that is new to `deployed`.
pub(crate) fn marked(template: &Document, holder: &str, deployed: &Document) -> Result<Document> {
    let last =
        deployed.section("Resources").iter().filter_map(|entry| revision(&entry.value)).max().unwrap_or_default();
    let edits = (holder == PLACEHOLDER).then(placeholder).into_iter().chain([numbered(holder, last.saturating_add(1))]);
    Ok(template.edited(&edits.collect::<Vec<_>>())?)
}

/// `template` with the numbers and the placeholder that `deployed` has, which an import may not change.
pub(crate) fn carried(template: &Document, deployed: &Document) -> Result<Document> {
    let has = |name: &str| template.declared("Resources", name).is_some();
    let mut edits = Vec::new();
    for entry in deployed.section("Resources").iter().filter(|entry| entry.key == PLACEHOLDER || has(&entry.key)) {
        edits.extend((entry.key == PLACEHOLDER).then(placeholder));
        edits.extend(revision(&entry.value).map(|number| numbered(&entry.key, number)));
    }
    Ok(template.edited(&edits)?)
}

fn numbered(holder: &str, number: u64) -> Edit {
    let number = Number::parse(&number.to_string()).map_or(Node::Null, Node::Number);
    Edit::set(&["Resources", holder, "Metadata", KEY], number)
}

/// Whether deploying `template` would take a number or the placeholder from `deployed`, or change one.
pub(crate) fn would_change(template: &Document, deployed: &Document) -> bool {
    deployed.section("Resources").iter().any(|old| match template.declared("Resources", &old.key) {
        Some(new) => revision(new) != revision(&old.value),
        None => old.key == PLACEHOLDER,
    })
}

/// Whether they mean the same, as far as `GetTemplate` shows it.
pub(crate) fn is_deployed(template: &Document, deployed: &Document) -> bool {
    visible(&template.root().json()) == visible(&deployed.root().json())
}

pub(crate) fn placeholder() -> Edit {
    Edit::set(&["Resources", PLACEHOLDER, "Type"], Node::text(PLACEHOLDER_TYPE))
}

/// The resources that have a number.
pub(crate) fn holders(template: &Document) -> impl Iterator<Item = &str> {
    template
        .section("Resources")
        .iter()
        .filter(|entry| revision(&entry.value).is_some())
        .map(|entry| entry.key.as_str())
}

/// What the template means, but for the numbers and the placeholder.
pub(crate) fn unmarked(template: &Document) -> Json {
    let mut meaning = template.root().json();
    if let Some(resources) = meaning.get_mut("Resources").and_then(Json::as_object_mut) {
        resources.remove(PLACEHOLDER);
        for resource in resources.values_mut().filter_map(Json::as_object_mut) {
            resource.get_mut("Metadata").and_then(Json::as_object_mut).map(|metadata| metadata.remove(KEY));
            resource.retain(|key, value| key != "Metadata" || !value.is_null() && *value != serde_json::json!({}));
        }
    }
    meaning
}
