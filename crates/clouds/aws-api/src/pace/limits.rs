//! The rates that AWS documents for an account in one region. Where regions differ, the lowest.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Limit {
    /// Calls a second.
    pub rate: f64,
    /// Calls at once, after a pause.
    pub burst: f64,
}

const fn steady(rate: f64) -> Limit {
    Limit { rate, burst: rate }
}

impl Limit {
    pub const NONE: Self = steady(1e6);

    pub fn capped(self, rate: f64) -> Self {
        Self { rate: self.rate.min(rate), burst: self.burst.min(rate.max(1.0)) }
    }
}

/// Our default, for a service that documents no rate for all its calls together.
const UNDOCUMENTED: Limit = Limit { rate: 50.0, burst: 100.0 };

/// Services that count the calls from all regions together.
pub(super) fn is_global(service: &str) -> bool {
    matches!(service, "cloudfront" | "globalaccelerator" | "iam" | "organizations" | "route53" | "shield" | "waf")
}

pub(super) fn of_service(service: &str) -> Limit {
    match service {
        "apigateway" | "apigatewayv2" => Limit { rate: 10.0, burst: 40.0 },
        // From the table of its throttling page, whose text also speaks of 10 and 40.
        "elb" | "elbv2" => Limit { rate: 50.0, burst: 200.0 },
        "ecs" => Limit { rate: 20.0, burst: 50.0 },
        "route53" => steady(5.0),
        // These limit each operation or bucket, and far above this in sum.
        "ec2" | "kms" | "s3" => steady(200.0),
        _ => UNDOCUMENTED,
    }
}

/// The name of the operation's own quota, which is empty where the service's other operations share it.
#[expect(clippy::match_same_arms, reason = "a table by service")]
pub(super) fn of_operation<'a>(service: &str, operation: &'a str) -> Option<(&'a str, Limit)> {
    let limit = match (service, operation) {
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
