//! Finds where a call goes, and the scope that it is signed for.

mod functions;
mod rules;

use std::collections::HashMap;

use serde_json::Value;

use crate::error::Error;
use crate::model::Target;

/// What the user's configuration says about a service's endpoints.
#[derive(Debug, Default)]
pub(crate) struct Options {
    pub url: Option<String>,
    pub fips: bool,
    pub dual_stack: bool,
}

#[derive(Debug)]
pub(crate) struct Endpoint {
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub signing_name: String,
    pub signing_region: String,
}

pub(crate) fn resolve(target: Target, region: &str, params: &Value, options: &Options) -> Result<Endpoint, Error> {
    if !functions::is_host_label(region) {
        return Err(Error::protocol(format!("`{region}` is not the name of a region")));
    }
    let endpoint = rules::evaluate(&target.service.endpoints.rules, arguments(target, region, params, options))
        .map_err(|reason| Error::protocol(format!("no endpoint for {} in {region}: {reason}", target.service_name)))?;

    let scheme = match endpoint["properties"]["authSchemes"].as_array() {
        None => &Value::Null,
        Some(schemes) => schemes.iter().find(|scheme| scheme["name"] == "sigv4").ok_or_else(|| {
            Error::protocol(format!("{} needs a kind of signature other than SigV4", target.service_name))
        })?,
    };
    let headers = endpoint["headers"].as_object().into_iter().flatten();
    Ok(Endpoint {
        url: endpoint["url"].as_str().unwrap_or_default().to_owned(),
        headers: headers.filter_map(|(name, values)| Some((name.clone(), values[0].as_str()?.to_owned()))).collect(),
        signing_name: scheme["signingName"].as_str().unwrap_or(&target.entry.signing_name).to_owned(),
        signing_region: scheme["signingRegion"].as_str().unwrap_or(region).to_owned(),
    })
}

/// The rules' parameters. Each source overrides those before it.
fn arguments(target: Target, region: &str, params: &Value, options: &Options) -> HashMap<&'static str, Value> {
    // A custom endpoint seldom has a name for every bucket, and GetBucketLocation
    // is answered for other regions' buckets only in this style.
    let path_style = options.url.is_some() || target.name == "GetBucketLocation";
    let mut arguments = HashMap::new();
    for (name, parameter) in &target.service.endpoints.parameters {
        let value = match parameter.built_in.as_deref().unwrap_or(name) {
            "AWS::Region" => Some(region.into()),
            "AWS::UseFIPS" => Some(options.fips.into()),
            "AWS::UseDualStack" => Some(options.dual_stack.into()),
            "SDK::Endpoint" => options.url.as_deref().map(Value::from),
            "AWS::S3::ForcePathStyle" => Some(path_style.into()),
            // A session for a directory bucket would have to be created, and plain SigV4 serves as well.
            "DisableS3ExpressSessionAuth" => Some(true.into()),
            _ => parameter.default.clone(),
        };
        arguments.extend(value.map(|value| (name.as_str(), value)));
    }
    for member in target.service.members(&target.operation.input) {
        if let (Some(name), Some(value)) = (&member.endpoint_parameter, params.get(&member.name)) {
            arguments.insert(name, value.clone());
        }
    }
    arguments.extend(target.operation.endpoint_arguments.iter().map(|(name, value)| (name.as_str(), value.clone())));
    arguments
}
