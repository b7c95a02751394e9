//! The IAM action that an operation needs, which is usually its signing name and its own name.

use crate::model;

/// Signing names that are not the service's IAM prefix.
const PREFIXES: &[(&str, &str)] = &[
    ("IoTSecuredTunneling", "iot"),
    ("cloudcontrolapi", "cloudformation"),
    ("iotdata", "iot"),
    ("monitoring", "cloudwatch"),
    ("mturk-requester", "mechanicalturk"),
    ("tagging", "tag"),
];

/// The service, the action, and the operations that it covers under other names.
const ACTIONS: &[(&str, &str, &[&str])] = &[
    ("lambda", "GetLayerVersion", &["GetLayerVersionByArn"]),
    ("s3", "GetAccelerateConfiguration", &["GetBucketAccelerateConfiguration"]),
    ("s3", "GetAnalyticsConfiguration", &["GetBucketAnalyticsConfiguration", "ListBucketAnalyticsConfigurations"]),
    ("s3", "GetBucketCORS", &["GetBucketCors"]),
    ("s3", "GetBucketMetadataTableConfiguration", &["GetBucketMetadataConfiguration"]),
    ("s3", "GetBucketNotification", &["GetBucketNotificationConfiguration"]),
    ("s3", "GetBucketObjectLockConfiguration", &["GetObjectLockConfiguration"]),
    ("s3", "GetBucketPublicAccessBlock", &["GetPublicAccessBlock"]),
    ("s3", "GetEncryptionConfiguration", &["GetBucketEncryption"]),
    (
        "s3",
        "GetIntelligentTieringConfiguration",
        &["GetBucketIntelligentTieringConfiguration", "ListBucketIntelligentTieringConfigurations"],
    ),
    ("s3", "GetInventoryConfiguration", &["GetBucketInventoryConfiguration", "ListBucketInventoryConfigurations"]),
    ("s3", "GetLifecycleConfiguration", &["GetBucketLifecycle", "GetBucketLifecycleConfiguration"]),
    ("s3", "GetMetricsConfiguration", &["GetBucketMetricsConfiguration", "ListBucketMetricsConfigurations"]),
    ("s3", "GetObject", &["HeadObject"]),
    ("s3", "GetReplicationConfiguration", &["GetBucketReplication"]),
    ("s3", "ListAllMyBuckets", &["ListBuckets"]),
    ("s3", "ListBucket", &["HeadBucket", "ListObjects", "ListObjectsV2"]),
    ("s3", "ListBucketMultipartUploads", &["ListMultipartUploads"]),
    ("s3", "ListBucketVersions", &["ListObjectVersions"]),
    ("s3", "ListMultipartUploadParts", &["ListParts"]),
    ("s3control", "GetAccountPublicAccessBlock", &["GetPublicAccessBlock"]),
];

/// The action to name when a call is denied, and to grant in a policy: `kms:ListKeys`.
pub fn iam_action(service: &str, operation: &str) -> String {
    let signing_name = model::signing_name(service).unwrap_or(service);
    let prefix = PREFIXES.iter().find(|(name, _)| *name == signing_name).map_or(signing_name, |(_, prefix)| prefix);
    let renamed = ACTIONS.iter().find(|(owner, _, operations)| *owner == service && operations.contains(&operation));
    match (prefix, operation) {
        // API Gateway authorises by HTTP method.
        ("apigateway", _) => "apigateway:GET".to_owned(),
        ("budgets", _) if !operation.contains("Action") && !operation.contains("Tags") => {
            "budgets:ViewBudget".to_owned()
        }
        ("s3", "ListDirectoryBuckets") => "s3express:ListAllMyDirectoryBuckets".to_owned(),
        _ => format!("{prefix}:{}", renamed.map_or(operation, |(_, action, _)| action)),
    }
}
