//! What the crate answers from its tables alone.

use unclick_aws_api::{describe, iam_action, is_denial, partition, service_by_id};

#[test]
fn calls_that_write_or_reveal_secrets_cannot_be_named() {
    let absent = [
        ("ec2", "RunInstances"),
        ("ec2", "GetPasswordData"),
        ("ecr", "GetAuthorizationToken"),
        ("kms", "Decrypt"),
        ("redshift", "GetClusterCredentials"),
        ("s3", "DeleteBucket"),
        ("secretsmanager", "BatchGetSecretValue"),
        ("secretsmanager", "GetSecretValue"),
        ("sqs", "ReceiveMessage"),
        ("stepfunctions", "GetActivityTask"),
        ("sts", "AssumeRole"),
        ("sts", "GetFederationToken"),
        ("sts", "GetSessionToken"),
    ];
    for (service, operation) in absent {
        assert!(describe(service, operation).is_none(), "{service} {operation}");
    }
    assert!(describe("ssm", "GetParameter").unwrap().input().member("WithDecryption").is_none());
    assert!(describe("apigateway", "GetApiKeys").unwrap().input().member("includeValues").is_none());
}

#[test]
fn shapes_can_be_walked() {
    let operation = describe("lambda", "GetFunction").unwrap();
    assert_eq!(operation.input().required(), ["FunctionName"]);
    let tags = operation.output().member("Tags").unwrap();
    assert!(tags.is_map() && tags.element().is_some());
    let layers = operation.output().member("Configuration").unwrap().member("Layers").unwrap();
    assert!(!layers.is_map() && layers.member("Arn").is_none());
    assert!(layers.element().unwrap().member("Arn").is_some());
}

#[test]
fn regions_fall_into_partitions_even_when_new() {
    let expected = [
        ("eu-west-1", "aws us-east-1"),
        ("moon-1", "aws us-east-1"),
        ("cn-newland-9", "aws-cn cn-northwest-1"),
        ("us-gov-east-1", "aws-us-gov us-gov-west-1"),
    ];
    for (region, expected) in expected {
        let found = partition(region);
        assert_eq!(format!("{} {}", found.id, found.global_region), expected);
    }
}

#[test]
fn operations_are_named_as_iam_names_them() {
    let expected = [
        ("apigatewayv2", "GetApis", "apigateway:GET"),
        ("cloudwatch", "DescribeAlarms", "cloudwatch:DescribeAlarms"),
        ("ecr", "DescribeRepositories", "ecr:DescribeRepositories"),
        ("elbv2", "DescribeListeners", "elasticloadbalancing:DescribeListeners"),
        ("kms", "ListKeys", "kms:ListKeys"),
        ("s3", "GetBucketEncryption", "s3:GetEncryptionConfiguration"),
        ("s3", "ListBuckets", "s3:ListAllMyBuckets"),
        ("s3control", "GetPublicAccessBlock", "s3:GetAccountPublicAccessBlock"),
    ];
    for (service, operation, action) in expected {
        assert_eq!(iam_action(service, operation), action);
    }
}

#[test]
fn services_are_found_by_the_sdks_names() {
    assert_eq!(service_by_id("Elastic Load Balancing v2"), Some("elbv2"));
    assert_eq!(service_by_id("CloudWatch Logs"), Some("logs"));
    assert_eq!(service_by_id("S3"), Some("s3"));
    assert_eq!(service_by_id("Nothing"), None);
}

#[test]
fn denials_are_told_from_other_errors() {
    assert!(
        ["AccessDenied", "AccessDeniedException", "AuthorizationError", "UnauthorizedOperation"]
            .into_iter()
            .all(is_denial)
    );
    assert!(!["AuthFailure", "AuthorizationNotFound", "NoSuchBucket", "Throttling"].into_iter().any(is_denial));
}
