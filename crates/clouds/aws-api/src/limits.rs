//! The rates that AWS documents for an account in one region. Where regions differ, the lowest.

use unclick_gate::{Limit, MaxRate};

const fn steady(rate: f64) -> Limit {
    Limit::steady(rate)
}

/// Our default, for a service that documents no rate for all its calls together.
const UNDOCUMENTED: Limit = Limit { rate: 50.0, burst: 100.0 };

/// The quotas that a call counts against: its operation's, if that has one, and then its service's.
pub(crate) fn quotas(service: &str, region: &str, operation: &str, max_rate: MaxRate) -> Vec<(String, Limit)> {
    let region = if is_global(service) { "" } else { region };
    let own = of_operation(service, operation).filter(|_| max_rate != MaxRate::Off);
    let own = own.map(|(name, limit)| (format!("{service} {region} {name}"), limit));
    own.into_iter().chain([(format!("{service} {region}"), of_service(service).under(max_rate))]).collect()
}

/// The calls a second that most of a service's operations allow.
pub(crate) fn usual_rate(service: &str, max_rate: MaxRate) -> f64 {
    quotas(service, "", "", max_rate).iter().map(|(_, limit)| limit.rate).fold(f64::INFINITY, f64::min)
}

/// Services that are the same from every region, and count the calls from all together.
pub(crate) fn is_global(service: &str) -> bool {
    matches!(service, "cloudfront" | "globalaccelerator" | "iam" | "organizations" | "route53" | "shield" | "waf")
}

fn of_service(service: &str) -> Limit {
    match service {
        "apigateway" | "apigatewayv2" => Limit { rate: 10.0, burst: 40.0 },
        // From the table of its throttling page, whose text also speaks of 10 and 40.
        "elb" | "elbv2" => Limit { rate: 50.0, burst: 200.0 },
        "ecs" => Limit { rate: 20.0, burst: 50.0 },
        "route53" => Limit { rate: 10.0, burst: 50.0 },
        // These limit each operation or bucket, and far above this in sum.
        "ec2" | "kms" | "s3" => steady(200.0),
        _ => UNDOCUMENTED,
    }
}

/// The name of the operation's own quota, which is empty where the service's other operations share it.
#[expect(clippy::match_same_arms, reason = "a table by service")]
fn of_operation<'a>(service: &str, operation: &'a str) -> Option<(&'a str, Limit)> {
    let limit = match (service, operation) {
        // Without a burst, so that no second has more than two.
        ("cloudtrail", "LookupEvents") => Limit { rate: 2.0, burst: 1.0 },
        ("cloudwatch", "DescribeAlarms") => steady(9.0),
        ("cloudwatch" | "sns", "ListTagsForResource") | ("logs", "DescribeLogGroups") => steady(10.0),
        ("connect", _) => Limit { rate: 2.0, burst: 5.0 },
        ("dax", "ListTags") | ("dynamodb", "DescribeContinuousBackups" | "ListTagsOfResource") => steady(10.0),
        ("firehose", "ListTagsForDeliveryStream") | ("kinesis", "ListStreams" | "ListTagsForStream") => steady(5.0),
        ("kinesis", "DescribeLimits") | ("ses" | "sesv2", _) => steady(1.0),
        ("kinesis", "DescribeStreamSummary") => steady(20.0),
        ("ec2", _) => Limit { rate: 20.0, burst: 100.0 },
        ("kms", _) | ("lambda", "GetFunction") => steady(100.0),
        ("lambda", "GetPolicy") | ("resourcegroupstaggingapi", "GetResources") => steady(15.0),
        ("lambda", _) => return Some(("", steady(15.0))),
        ("logs", _) => steady(5.0),
        ("sns", _) => steady(30.0),
        ("ssm", "DescribeParameters") => steady(3.0),
        ("ssm", "GetParameter" | "GetParameters" | "GetParametersByPath") => return Some(("", steady(40.0))),
        _ => return None,
    };
    Some((operation, limit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quota_is_a_regions_own_unless_the_service_is_global() {
        let in_both =
            |service| ["eu-west-1", "eu-west-2"].map(|region| quotas(service, region, "List", MaxRate::Documented));
        let ([queues, other_queues], [zones, other_zones]) = (in_both("sqs"), in_both("route53"));
        assert_ne!(queues, other_queues);
        assert_eq!(zones, other_zones);
    }

    #[test]
    fn the_usual_rate_is_the_lowest_that_any_operation_has_by_default() {
        let rates = |max_rate| ["logs", "route53", "sqs"].map(|service| usual_rate(service, max_rate).to_string());
        assert_eq!(rates(MaxRate::Documented), ["5", "10", "50"]);
        assert_eq!(rates(MaxRate::Capped(8.0)), ["5", "8", "8"]);
    }
}
