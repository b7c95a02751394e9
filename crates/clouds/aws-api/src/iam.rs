//! What IAM must allow for an operation, which is usually one action: its signing name and its own name.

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

/// The service, the operation, and an action that it needs besides its own.
const FURTHER: &[(&str, &str, &str)] = &[
    ("connect", "DescribeInstance", "ds:DescribeDirectories"),
    ("connect", "ListInstances", "ds:DescribeDirectories"),
    ("efs", "DescribeMountTargetSecurityGroups", "ec2:DescribeNetworkInterfaceAttribute"),
    // Without it the call succeeds, and the reply lacks the tags.
    ("lambda", "GetFunction", "lambda:ListTags"),
];

/// What a service decrypts with the caller's own permission to use the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decrypts {
    /// Ordinary settings, such as a function's environment.
    Settings,
    Secrets,
}

const DECRYPTING: &[(&str, Decrypts, &[&str])] = &[
    ("appconfig", Decrypts::Secrets, &["GetHostedConfigurationVersion"]),
    ("codecommit", Decrypts::Settings, &["GetRepository", "GetRepositoryTriggers"]),
    (
        "glue",
        Decrypts::Settings,
        &["GetConnection", "GetConnections", "GetDatabase", "GetDatabases", "GetTable", "GetTables"],
    ),
    ("lambda", Decrypts::Settings, &["GetEventSourceMapping", "GetFunction", "GetFunctionConfiguration"]),
    ("pipes", Decrypts::Settings, &["DescribePipe"]),
    ("scheduler", Decrypts::Settings, &["GetSchedule"]),
    ("secretsmanager", Decrypts::Secrets, &["GetSecretValue"]),
    ("ssm", Decrypts::Secrets, &["GetParameter", "GetParameterHistory", "GetParameters", "GetParametersByPath"]),
    ("stepfunctions", Decrypts::Settings, &["DescribeStateMachine"]),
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

/// The IAM actions that an operation needs besides the one from [`iam_action`].
pub fn further_actions(service: &str, operation: &str) -> impl Iterator<Item = &'static str> {
    FURTHER.iter().filter(move |row| (row.0, row.1) == (service, operation)).map(|(.., action)| *action)
}

/// For an operation that may need `kms:Decrypt`: the service as `kms:ViaService` names it, and what is decrypted.
pub fn decrypts(service: &str, operation: &str) -> Option<(&'static str, Decrypts)> {
    let found = DECRYPTING.iter().find(|(owner, _, operations)| *owner == service && operations.contains(&operation));
    found.map(|(owner, what, _)| (model::signing_name(owner).unwrap_or(owner), *what))
}

/// Whether the tables lack this read because it hands out a secret or changes something.
pub fn is_withheld(service: &str, operation: &str) -> bool {
    withheld().any(|pair| pair == (service, operation))
}

/// The actions that a wildcard must not grant by accident.
pub fn sensitive_actions() -> impl Iterator<Item = String> {
    let others =
        include_str!("../tables/sensitive.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    withheld().map(|(service, operation)| iam_action(service, operation)).chain(others.map(str::to_owned))
}

fn withheld() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../tables/withheld.txt").lines().filter_map(|line| line.split_once(' '))
}
