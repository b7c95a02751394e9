//! Decides whether an unknown host means that the region lacks the service, or that DNS or a proxy failed.

use crate::endpoint::Options;
use crate::error::{Error, ErrorKind};

/// A line for each service that botocore's endpoint data knows: its name, and the regions that have it.
const REGIONS: &str = include_str!("../tables/regions.txt");

/// A proxy looks the name up itself, and its refusal does not say why.
const PROXY_REFUSED: &str = "tunnel error: unsuccessful";

/// None if the endpoint data says nothing of the service.
fn is_offered(service: &str, region: &str) -> Option<bool> {
    let (_, regions) = REGIONS.lines().filter_map(|line| line.split_once(' ')).find(|(name, _)| *name == service)?;
    Some(regions.split(' ').any(|listed| listed == region))
}

/// Every region has STS, so that shows whether the data knows the region.
fn is_known_to_lack(service: &str, region: &str) -> bool {
    is_offered("sts", region) == Some(true) && is_offered(service, region) == Some(false)
}

/// A host that should exist is out of reach, and its service must not be passed over as absent.
pub(crate) fn explain_missing_host(error: Error, service: &str, region: &str, options: &Options) -> Error {
    let is_configured = options.url.is_some();
    // Many services lack these kinds of endpoint, so a missing one does not show that the service is absent.
    let may_be_offered = is_offered(service, region).unwrap_or(options.fips || options.dual_stack);
    let why = match error.kind {
        ErrorKind::NoSuchHost if is_configured => "check the endpoint that is configured for it".to_owned(),
        ErrorKind::NoSuchHost if may_be_offered => {
            format!("{region} may have this service, so check DNS, and any setting for FIPS or dual-stack endpoints")
        }
        ErrorKind::Unreachable
            if !is_configured && error.message.contains(PROXY_REFUSED) && is_known_to_lack(service, region) =>
        {
            return Error { kind: ErrorKind::NoSuchHost, ..error };
        }
        _ => return error,
    };
    let what = error.message.split(';').next().unwrap_or_default();
    Error::new(ErrorKind::Unreachable, format!("{what}; {why}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_host_is_a_missing_service_only_where_the_endpoint_data_has_none() {
        let kind = |service, region, is_configured| {
            let options = Options { url: bool::then(is_configured, String::new), ..Options::default() };
            explain_missing_host(Error::new(ErrorKind::NoSuchHost, "no host"), service, region, &options).kind
        };
        assert_eq!(kind("sqs", "eu-west-1", false), ErrorKind::Unreachable);
        assert_eq!(kind("iam", "eu-west-1", false), ErrorKind::Unreachable);
        assert_eq!(kind("ec2", "cn-north-1", false), ErrorKind::Unreachable);
        assert_eq!(kind("lightsail", "af-south-1", false), ErrorKind::NoSuchHost);
        assert_eq!(kind("lightsail", "af-south-1", true), ErrorKind::Unreachable);
        assert_eq!(kind("sts", "eu-wset-1", false), ErrorKind::NoSuchHost);
    }

    #[test]
    fn a_service_without_a_fips_endpoint_is_not_taken_for_absent() {
        let kind = |service, fips| {
            let options = Options { fips, ..Options::default() };
            explain_missing_host(Error::new(ErrorKind::NoSuchHost, "no host"), service, "af-south-1", &options).kind
        };
        assert_eq!([kind("sqs", true), kind("s3tables", true)], [ErrorKind::Unreachable; 2]);
        assert_eq!([kind("lightsail", true), kind("s3tables", false)], [ErrorKind::NoSuchHost; 2]);
    }

    #[test]
    fn a_proxys_refusal_is_a_missing_service_only_where_the_endpoint_data_says_so() {
        let kind = |reason: &str, service, region| {
            explain_missing_host(Error::new(ErrorKind::Unreachable, reason), service, region, &Options::default()).kind
        };
        assert_eq!(kind(PROXY_REFUSED, "lightsail", "af-south-1"), ErrorKind::NoSuchHost);
        assert_eq!(kind("Connection refused", "lightsail", "af-south-1"), ErrorKind::Unreachable);
        for (service, region) in [("sqs", "af-south-1"), ("s3tables", "af-south-1"), ("sqs", "eu-north-9")] {
            assert_eq!(kind(PROXY_REFUSED, service, region), ErrorKind::Unreachable, "{service} {region}");
        }
    }
}
