//! The smallest change that CloudFormation counts as an update: a number in the `Metadata` of a resource that ignores it.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;
use unclick_cloudformation::Node;
use unclick_model::Number;
use unclick_template::{Document, Edit, Item, Resource, Template};

use crate::remote::Owned;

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
pub(crate) fn inert<'t>(template: &'t Template, owned: &BTreeMap<String, Owned>, excluded: &[&str]) -> Option<&'t str> {
    let is_inert = |resource: &&Resource| {
        let is_calm = resource.ty.starts_with("AWS::") && !LIVELY.iter().any(|lively| resource.ty.starts_with(lively));
        let is_there = owned.get(resource.name).is_some_and(|own| own.ty == resource.ty && !own.was_deleted);
        let has_agent = resource
            .attribute("Metadata")
            .is_some_and(|own| own.get("AWS::CloudFormation::Init").is_some() || own.call().is_some());
        (is_calm || resource.ty == PLACEHOLDER_TYPE) && is_there && !has_agent && !excluded.contains(&resource.name)
    };
    let rank = |resource: &&Resource| {
        let place = PREFERRED.iter().position(|ty| *ty == resource.ty).unwrap_or(PREFERRED.len());
        (revision(&resource.entry.value).is_none(), place)
    };
    template.resources.iter().filter(is_inert).min_by_key(rank).map(|resource| resource.name)
}

/// `template` with a number on `holder` that is new to `deployed`.
pub(crate) fn marked(template: &Document, holder: &str, deployed: &Document) -> Result<Document> {
    let last = deployed.section("Resources").iter().filter_map(|own| revision(&own.value)).max().unwrap_or_default();
    let number = Number::parse(&last.saturating_add(1).to_string()).map_or(Node::Null, Node::Number);
    let mut edits = Vec::from_iter((holder == PLACEHOLDER).then(placeholder));
    edits.push(Edit::set(&["Resources", holder, "Metadata", KEY], number));
    Ok(template.edited(&edits)?)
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
