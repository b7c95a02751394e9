//! Takes an operation's paginator from botocore, or derives one from the members' names.

use serde_json::Value;

use super::botocore::{Model, Reference};
use crate::table::Paginator;

/// An input member, and the output members that may feed it, best first. Where a reply has
/// both `NextMarker` and `Marker`, the latter only echoes the request.
const TOKENS: &[(&str, &[&str])] = &[
    ("NextToken", &["NextToken"]),
    ("NextMarker", &["NextMarker"]),
    ("NextPageToken", &["NextPageToken"]),
    ("Marker", &["NextMarker", "Marker"]),
    ("PageToken", &["NextPageToken"]),
    ("PaginationToken", &["PaginationToken"]),
    ("ContinuationToken", &["NextContinuationToken"]),
    ("Position", &["Position"]),
    ("Token", &["NextToken"]),
    ("ExclusiveStartGlobalTableName", &["LastEvaluatedGlobalTableName"]),
    ("ExclusiveStartShardId", &["LastEvaluatedShardId"]),
    ("ExclusiveStartStreamArn", &["LastEvaluatedStreamArn"]),
    ("HostedZoneIdMarker", &["HostedZoneIdMarker"]),
    ("TrafficPolicyIdMarker", &["TrafficPolicyIdMarker"]),
    ("TrafficPolicyInstanceNameMarker", &["TrafficPolicyInstanceNameMarker"]),
    ("TrafficPolicyInstanceTypeMarker", &["TrafficPolicyInstanceTypeMarker"]),
    ("TrafficPolicyVersionMarker", &["TrafficPolicyVersionMarker"]),
];

/// Operations that resume after the last item: the input member, its next value, and the flag for more.
const RESUMED_AFTER_LAST: &[(&str, &str, &str)] = &[
    ("ExclusiveStartApplicationName", "ApplicationSummaries[-1].ApplicationName", "HasMoreApplications"),
    ("ExclusiveStartDeliveryStreamName", "DeliveryStreamNames[-1]", "HasMoreDeliveryStreams"),
    ("ExclusiveStartTagKey", "Tags[-1].Key", "HasMoreTags"),
];

pub fn of(service: &str, operation: &str, model: &Model) -> Option<Paginator> {
    let output = model.operations[operation].output.as_ref();
    let mut paginator = declared(&model.paginators[operation]).or_else(|| derived(operation, model))?;
    if service == "cloudfront" {
        // The count beside each list must add up with it.
        let counts = paths(model, output).into_iter().filter(|(path, _)| path.ends_with(".Quantity"));
        paginator.results.extend(counts.map(|(path, _)| path));
    }
    paginator.page_size = page_size(service, operation, model);
    Some(paginator)
}

/// Without a page size, EC2 answers all at once or times out, and SQS stops at a thousand queues with no token.
fn page_size(service: &str, operation: &str, model: &Model) -> Option<u32> {
    let inputs = model.members(model.operations[operation].input.as_ref());
    let (_, size) = inputs.into_iter().find(|(name, _)| *name == "MaxResults")?;
    let most = model.shape(size).max.as_u64().and_then(|most| u32::try_from(most).ok());
    match service {
        // The documentation's limits, where the model has none, are 200 and more.
        "ec2" => Some(most.unwrap_or(200).min(1000)),
        "sqs" => Some(1000),
        _ => None,
    }
}

fn declared(source: &Value) -> Option<Paginator> {
    let strings = |field: &str| -> Vec<String> {
        let values = source[field].as_array().map_or(std::slice::from_ref(&source[field]), Vec::as_slice);
        values.iter().filter_map(Value::as_str).map(str::to_owned).collect()
    };
    let tokens: Vec<_> = strings("input_token").into_iter().zip(strings("output_token")).collect();
    let more_results = strings("more_results").pop();
    (!tokens.is_empty()).then(|| Paginator { tokens, more_results, results: strings("result_key"), page_size: None })
}

fn derived(operation: &str, model: &Model) -> Option<Paginator> {
    let operation = &model.operations[operation];
    let inputs = model.members(operation.input.as_ref());
    let input = |wanted: &str| inputs.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(name, _)| *name);
    let outputs = paths(model, operation.output.as_ref());
    let output = |wanted: &str, kind: &str| {
        let is_wanted = |path: &str| path.rsplit('.').next().is_some_and(|name| name.eq_ignore_ascii_case(wanted));
        outputs.iter().find(|output| is_wanted(&output.0) && output.1 == kind).map(|(path, _)| path.clone())
    };

    let mut more_results = output("IsTruncated", "boolean");
    let mut tokens = Vec::new();
    for (name, sources) in TOKENS {
        if let (Some(name), Some(path)) = (input(name), sources.iter().find_map(|source| output(source, "string"))) {
            tokens.push((name.to_owned(), path));
        }
    }
    for (name, path, flag) in RESUMED_AFTER_LAST {
        if let (Some(name), Some(flag)) = (input(name), output(flag, "boolean")) {
            tokens.push((name.to_owned(), (*path).to_owned()));
            more_results = Some(flag);
        }
    }

    // The results are the outermost lists, or failing that the outermost maps.
    let level = |kind: &str, nested: bool| -> Vec<String> {
        let found = outputs.iter().filter(|output| output.1 == kind && output.0.contains('.') == nested);
        found.map(|(path, _)| path.clone()).collect()
    };
    let levels = [level("list", false), level("map", false), level("list", true), level("map", true)];
    let results = levels.into_iter().find(|paths| !paths.is_empty())?;
    (!tokens.is_empty()).then_some(Paginator { tokens, more_results, results, page_size: None })
}

/// The path and type of an output's members, followed by those of their members.
fn paths<'a>(model: &'a Model, output: Option<&Reference>) -> Vec<(String, &'a str)> {
    let kind = |member| model.shape(member).kind.as_str();
    let outer = model.members(output);
    let mut paths: Vec<_> = outer.iter().map(|(name, member)| ((*name).to_owned(), kind(member))).collect();
    for (parent, structure) in outer {
        let inner = model.members(Some(structure)).into_iter();
        paths.extend(inner.map(|(name, member)| (format!("{parent}.{name}"), kind(member))));
    }
    paths
}
