//! The standard library of the endpoint rules.

use std::net::Ipv4Addr;

use http::Uri;
use serde_json::{Value, json};

use crate::{partition, request};

pub(super) fn call(function: &str, arguments: &Value) -> Result<Value, String> {
    let (first, second) = (&arguments[0], &arguments[1]);
    let text = first.as_str().unwrap_or_default();
    Ok(match function {
        "isSet" => (!first.is_null()).into(),
        "not" => (*first != true).into(),
        "booleanEquals" | "stringEquals" => (first == second).into(),
        "getAttr" => attribute(first, second.as_str().unwrap_or_default()).clone(),
        "substring" => substring(text, arguments).into(),
        "uriEncode" => request::encode(text).into(),
        "parseURL" => parse_url(text).into(),
        "isValidHostLabel" => labels(text, second).all(is_host_label).into(),
        "aws.partition" => partition::outputs(text).clone(),
        "aws.parseArn" => parse_arn(text).into(),
        "aws.isVirtualHostableS3Bucket" => (is_hostable_bucket(text) && labels(text, second).all(is_host_label)).into(),
        _ => return Err(format!("the rules use the unknown function {function}")),
    })
}

/// Follows a path such as `resourceId[1]` or `a.b`.
pub(super) fn attribute<'a>(value: &'a Value, path: &str) -> &'a Value {
    let steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty());
    steps.fold(value, |value, step| step.parse::<usize>().map_or_else(|_| &value[step], |index| &value[index]))
}

pub(super) fn is_host_label(label: &str) -> bool {
    (1..=63).contains(&label.len())
        && !label.starts_with('-')
        && !label.ends_with('-')
        && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

fn labels<'a>(name: &'a str, allow_subdomains: &Value) -> impl Iterator<Item = &'a str> {
    name.splitn(if *allow_subdomains == true { usize::MAX } else { 1 }, '.')
}

fn is_hostable_bucket(name: &str) -> bool {
    name.len() >= 3 && !name.contains(char::is_uppercase) && name.parse::<Ipv4Addr>().is_err()
}

fn substring<'a>(text: &'a str, arguments: &Value) -> Option<&'a str> {
    let index = |position: usize| usize::try_from(arguments[position].as_u64()?).ok();
    let (start, stop) = (index(1)?, index(2)?);
    if !text.is_ascii() || start >= stop || stop > text.len() {
        return None;
    }
    text.get(if arguments[3] == true { text.len() - stop..text.len() - start } else { start..stop })
}

fn parse_url(url: &str) -> Option<Value> {
    let uri: Uri = url.parse().ok()?;
    let (scheme, authority) = (uri.scheme_str()?, uri.authority()?);
    if !matches!(scheme, "http" | "https") || uri.query().is_some() {
        return None;
    }
    // `Uri` gives "/" for an empty path, and the rules append to this one.
    let path = url.split_once(authority.as_str())?.1;
    Some(json!({
        "scheme": scheme,
        "authority": authority.as_str(),
        "path": path,
        "normalizedPath": format!("{}/", path.trim_end_matches('/')),
        "isIp": authority.host().starts_with('[') || authority.host().parse::<Ipv4Addr>().is_ok(),
    }))
}

fn parse_arn(arn: &str) -> Option<Value> {
    let parts: Vec<_> = arn.splitn(6, ':').collect();
    let ["arn", partition, service, region, account, resource] = parts[..] else { return None };
    if [partition, service, resource].contains(&"") {
        return None;
    }
    let resource: Vec<_> = resource.split([':', '/']).collect();
    Some(json!({
        "partition": partition, "service": service, "region": region, "accountId": account, "resourceId": resource,
    }))
}
