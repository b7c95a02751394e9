//! Tells a service that a region lacks from a fault of DNS. Both are a host name that does not resolve.

use crate::error::{Error, ErrorKind};

/// A line for each service that botocore's endpoint data knows: its name, and the regions that have it.
const REGIONS: &str = include_str!("../tables/regions.txt");

fn is_offered(service: &str, region: &str) -> bool {
    let mut lines = REGIONS.lines().filter_map(|line| line.split_once(' '));
    lines.any(|(name, regions)| name == service && regions.split(' ').any(|listed| listed == region))
}

/// A host that should exist is out of reach, and its service must not be passed over as absent.
pub(crate) fn explain_missing_host(error: Error, service: &str, region: &str, is_configured: bool) -> Error {
    let why = match error.kind {
        ErrorKind::NoSuchHost if is_configured => "check the endpoint that is configured for it".to_owned(),
        ErrorKind::NoSuchHost if is_offered(service, region) => {
            format!("{region} has this service, so check DNS, and any setting for FIPS or dual-stack endpoints")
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
            explain_missing_host(Error::new(ErrorKind::NoSuchHost, "no host"), service, region, is_configured).kind
        };
        assert_eq!(kind("sqs", "eu-west-1", false), ErrorKind::Unreachable);
        assert_eq!(kind("iam", "eu-west-1", false), ErrorKind::Unreachable);
        assert_eq!(kind("ec2", "cn-north-1", false), ErrorKind::Unreachable);
        assert_eq!(kind("lightsail", "af-south-1", false), ErrorKind::NoSuchHost);
        assert_eq!(kind("lightsail", "af-south-1", true), ErrorKind::Unreachable);
        assert_eq!(kind("sts", "eu-wset-1", false), ErrorKind::NoSuchHost);
    }
}
