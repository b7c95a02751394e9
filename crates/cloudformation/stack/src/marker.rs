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
/// The most inert first. Any other type that is not lively will do after these.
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
const LIVELY: [&str; 6] = [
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

/// Of those that the stack has, and that are not `excluded`.
pub(crate) fn inert_in<'t>(template: &'t Template, stack: &Deployed, excluded: &[&str]) -> Option<&'t str> {
    inert(template, |resource| {
        let owned = stack.resources.get(resource.name);
        owned.is_some_and(|own| own.ty == resource.ty && !own.was_deleted) && !excluded.contains(&resource.name)
    })
}

pub(crate) fn inert<'t>(template: &'t Template, is_there: impl Fn(&Resource) -> bool) -> Option<&'t str> {
    let is_inert = |resource: &&Resource| {
        let is_calm = resource.ty.starts_with("AWS::") && !LIVELY.iter().any(|lively| resource.ty.starts_with(lively));
        let has_agent = resource
            .attribute("Metadata")
            .is_some_and(|own| own.get("AWS::CloudFormation::Init").is_some() || own.call().is_some());
        (is_calm || resource.ty == PLACEHOLDER_TYPE) && is_there(resource) && !has_agent
    };
    // What refers to a changed resource is listed as changing too.
    let named: HashSet<&str> = template.resources.iter().flat_map(|own| mentions(&own.entry.value)).collect();
    let rank = |resource: &&Resource| {
        let place = PREFERRED.iter().position(|ty| *ty == resource.ty).unwrap_or(PREFERRED.len());
        (revision(&resource.entry.value).is_none(), named.contains(resource.name), place)
    };
    template.resources.iter().filter(is_inert).min_by_key(rank).map(|resource| resource.name)
}

/// `template` with a number on `holder` that is new to `deployed`.
pub(crate) fn marked(template: &Document, holder: &str, deployed: &Document) -> Result<Document> {
    let last = deployed.section("Resources").iter().filter_map(|own| revision(&own.value)).max().unwrap_or_default();
    Ok(template.edited(&numbered(holder, last.saturating_add(1)))?)
}

/// `template` with the numbers and the placeholder that `deployed` has, which an import may not change.
pub(crate) fn carried(template: &Document, deployed: &Document) -> Result<Document> {
    let has = |name: &str| template.section("Resources").iter().any(|own| own.key == name);
    let mut edits = Vec::new();
    for own in deployed.section("Resources").iter().filter(|own| own.key == PLACEHOLDER || has(&own.key)) {
        edits.extend((own.key == PLACEHOLDER).then(placeholder));
        edits.extend(revision(&own.value).into_iter().flat_map(|number| numbered(&own.key, number)));
    }
    Ok(template.edited(&edits)?)
}

fn numbered(holder: &str, number: u64) -> Vec<Edit> {
    let number = Number::parse(&number.to_string()).map_or(Node::Null, Node::Number);
    let set = Edit::set(&["Resources", holder, "Metadata", KEY], number);
    (holder == PLACEHOLDER).then(placeholder).into_iter().chain([set]).collect()
}

/// Whether deploying `template` would take a number or the placeholder from `deployed`, or change one.
pub(crate) fn would_change(template: &Document, deployed: &Document) -> bool {
    let own = |name: &str| template.section("Resources").iter().find(|own| own.key == name);
    deployed.section("Resources").iter().any(|old| match own(&old.key) {
        Some(new) => revision(&new.value) != revision(&old.value),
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
    template.section("Resources").iter().filter(|own| revision(&own.value).is_some()).map(|own| own.key.as_str())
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
