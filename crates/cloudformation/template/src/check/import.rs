//! What makes CloudFormation refuse to import a template's resources.

use unclick_cloudformation::{Node, Schema, limits};

use super::{Finding, Severity};
use crate::{Edit, Resource, Template};

pub(super) fn check(template: &Template, largest_import: usize) -> Vec<Finding> {
    let document = template.document;
    let at = |section: &str| document.root().entry(section).map_or(0..0, |entry| entry.key_span.clone());
    let mut findings: Vec<Finding> = template.resources.iter().filter_map(of_resource).collect();
    let count = |section| (section, document.section(section).len());
    let sizes = [
        (count("Resources"), limits::RESOURCES, "resources", "split it into several stacks"),
        (
            ("Resources", largest_import),
            limits::PER_IMPORT,
            "resources in one import",
            "import them in several steps, as `unclick stack adopt` does",
        ),
        (count("Parameters"), limits::PARAMETERS, "parameters", "split it into several stacks"),
        (count("Outputs"), limits::PARAMETERS, "outputs", "split it into several stacks"),
        (count("Mappings"), limits::PARAMETERS, "mappings", "split it into several stacks"),
        (("Resources", document.source().len()), limits::BYTES, "bytes", "split it into several stacks"),
    ];
    for ((section, size), limit, what, fix) in sizes.into_iter().filter(|((_, size), limit, ..)| size > limit) {
        let message = format!("it has {size} {what}, and the limit is {limit}");
        findings.push(Finding::new("import-limit", Severity::Error, &at(section), message).fixed_by(fix, None));
    }
    if document.source().len() > limits::INLINE_BYTES {
        let message = format!("it is larger than {} bytes, so it has to come from S3", limits::INLINE_BYTES);
        findings.push(Finding::new("import-limit", Severity::Note, &at("Resources"), message));
    }
    if !document.section("Outputs").is_empty() {
        let note = Finding::new(
            "import-outputs",
            Severity::Note,
            &at("Outputs"),
            "an import cannot add or change outputs".into(),
        );
        let note = note.fixed_by("import without new outputs, and add them in an update", None);
        findings.push(Finding { aws_error: Some("you cannot modify or add [Outputs]"), ..note });
    }
    findings
}

fn of_resource(resource: &Resource) -> Option<Finding> {
    let Resource { name, ty, .. } = resource;
    let is_custom = ty.starts_with("Custom::") || *ty == "AWS::CloudFormation::CustomResource";
    if is_custom || Schema::of(ty).is_some_and(|schema| !schema.is_importable()) {
        let fix = alternative(ty)
            .map_or("put it under a condition that is false during the import".to_owned(), |other| {
                format!("use {other} instead")
            });
        let message = format!("{name} is of type {ty}, which cannot be imported");
        let finding = Finding::about(resource, "import-type", Severity::Error, message);
        return (!resource.is_conditional()).then(|| finding.fixed_by(fix, None));
    }
    let message = format!("{name} has no DeletionPolicy, which an import requires");
    let finding = Finding::about(resource, "import-deletion-policy", Severity::Error, message);
    let edit = Edit::set(&["Resources", name, "DeletionPolicy"], Node::text("Retain"));
    resource.attribute("DeletionPolicy").is_none().then(|| finding.fixed_by("add DeletionPolicy: Retain", Some(edit)))
}

fn alternative(ty: &str) -> Option<&'static str> {
    Some(match ty {
        "AWS::IAM::Policy" => "AWS::IAM::RolePolicy or the role's Policies",
        "AWS::IAM::UserToGroupAddition" => "the user's Groups",
        "AWS::Route53::RecordSetGroup" => "AWS::Route53::RecordSet",
        "AWS::SNS::TopicPolicy" => "AWS::SNS::TopicInlinePolicy",
        "AWS::SQS::QueuePolicy" => "AWS::SQS::QueueInlinePolicy",
        _ => return None,
    })
}
