//! The real provider, configured with a project's tags and a role.

use std::env;
use std::path::Path;

use serde_json::{Value as Json, json};
use tempfile::TempDir;
use unclick_aws::{Access, AccountScan, Catalog};
use unclick_model::{Expr, ProviderTags, Value};
use unclick_plugin::Search;
use unclick_scan::{Connection, Depth, Journal, ProviderOptions, ScanOptions};

use crate::cloud::{self, ACCOUNT, refusal, sts_reply};

/// By name: its live tags, those that its code should have, and whether it must do without the default tags.
fn queues() -> Json {
    json!({
        "bare": [{}, null, true],
        "default": [{"env": "prod"}, null, false],
        "ignored": [{"env": "prod", "team": "web", "scanned": "today", "cost:centre": "7"}, {"team": "web"}, false],
        "lacking": [{"team": "web", "scanned": "today"}, {"team": "web"}, true],
        "overriding": [{"env": "test"}, {"env": "test"}, false],
    })
}

/// Only the role may see the queues.
fn aws(head: &str, body: &str) -> Option<(u16, String)> {
    if body.contains("Action=AssumeRole") {
        let keys = "<AccessKeyId>FROMROLE</AccessKeyId><SecretAccessKey>testing</SecretAccessKey>\
                    <SessionToken>testing</SessionToken><Expiration>2099-01-01T00:00:00Z</Expiration>";
        return Some(sts_reply("AssumeRole", &format!("<Credentials>{keys}</Credentials>")));
    }
    let action = head.split_once("AmazonSQS.")?.1.lines().next()?;
    let request: Json = serde_json::from_str(body).ok()?;
    let name = request["QueueUrl"].as_str().and_then(|url| url.rsplit('/').next()).unwrap_or_default();
    let url = |name| format!("https://sqs.eu-west-1.amazonaws.com/{ACCOUNT}/{name}");
    let reply = match action {
        _ if !head.contains("Credential=FROMROLE") => return Some(refusal(403, "AccessDenied")),
        "ListQueues" => json!({"QueueUrls": queues().as_object()?.keys().map(url).collect::<Json>()}),
        "ListQueueTags" => json!({"Tags": queues()[name][0]}),
        _ => json!({"Attributes": {
            "QueueArn": format!("arn:aws:sqs:eu-west-1:{ACCOUNT}:{name}"), "DelaySeconds": "0",
            "MaximumMessageSize": "262144", "MessageRetentionPeriod": "345600", "VisibilityTimeout": "30",
        }}),
    };
    Some((200, reply.to_string()))
}

/// `mirror` is relative to that of the tested version.
async fn check_tags(mirror: &str, major: u64) {
    let access = Access { role: Some(format!("arn:aws:iam::{ACCOUNT}:role/reader")), ..Access::default() };
    let Some(account) = cloud::account(aws, &access).await else { return };
    let (catalog, files) = (Catalog::embedded().unwrap(), TempDir::new().unwrap());
    let search = Search::from_env(Some(Path::new(&env::var("UNCLICK_TEST_PLUGINS").unwrap()).join(mirror))).unwrap();
    let binary = unclick_plugin::find(&catalog.provider(), &search).unwrap().unwrap();
    assert_eq!(binary.version.major, major);
    let tags = ProviderTags {
        defaults: [("env".into(), "prod".into())].into(),
        ignored_keys: ["scanned".into()].into(),
        ignored_prefixes: ["cost:".into()].into(),
        ..ProviderTags::default()
    };
    let options = ScanOptions {
        focus: None,
        depth: Depth::All,
        progress: &unclick_console::Progress::start(),
        provider: Some(ProviderOptions {
            binary,
            cache_dir: search.cache_dir,
            tags,
            patience: std::time::Duration::from_mins(5),
        }),
        cloudformation: false,
        packages: &unclick_disk::Spool::new_in(files.path()).unwrap(),
        managed: &[],
        choices: &unclick_secrets::Choices::default(),
        journal: &Journal::default(),
        replies: &unclick_gate::Replies::default(),
    };
    let selection = catalog.select_types(&["aws_sqs_queue".into()], &[]).unwrap().0;
    let connection = AccountScan { catalog: &catalog, account, selection, with_secrets: false };
    let snapshot = connection.scan(&options).await.unwrap().snapshot;
    let found = snapshot.resources.iter().map(|resource| {
        assert_eq!((&resource.unproven, &resource.ignored), (&None, &Vec::new()), "{}", resource.key);
        let config = Expr::Map(resource.config.read().unwrap()).evaluate(&|_| Value::Unknown).to_json();
        let name = config["name"].as_str().unwrap();
        let is_exempt = snapshot.provider_tags.exempt.contains(&resource.key);
        (name.to_owned(), json!([queues()[name][0], config["tags"], is_exempt]))
    });
    assert_eq!(found.collect::<Json>(), queues(), "{:?}", snapshot.findings);
}

#[tokio::test]
#[ignore = "needs the AWS provider"]
async fn provider_6_proves_with_the_projects_tags() {
    Box::pin(check_tags(".", 6)).await;
}

#[tokio::test]
#[ignore = "needs the AWS provider"]
async fn provider_5_proves_with_the_projects_tags() {
    Box::pin(check_tags("../../provider5/plugins", 5)).await;
}
