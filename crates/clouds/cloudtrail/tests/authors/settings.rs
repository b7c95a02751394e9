//! Settings that changed.

use serde_json::{Value as Json, json};

use crate::trail::{GROUP_ID, QUEUE_URL, Subject, event, group, queue, resource, set_queue};

fn timeout() -> Subject {
    queue().changed("visibility_timeout_seconds", json!(30), json!(60))
}

fn form(timeout: &str, delay: &str) -> Json {
    json!({"VisibilityTimeout": timeout, "DelaySeconds": delay, "MaximumMessageSize": "1024", "Policy": ""})
}

#[test]
fn each_setting_has_its_own_author() {
    let events = [
        set_queue("alice", json!({"VisibilityTimeout": "60"})),
        set_queue("bob", json!({"MessageRetentionPeriod": "60"})),
        event("carol", "sqs:TagQueue", json!({"queueUrl": QUEUE_URL, "tags": {"Team": "60"}})),
        event("dave", "sqs:UntagQueue", json!({"queueUrl": QUEUE_URL, "tagKeys": ["a.b"]})),
        event("erin", "sqs:PurgeQueue", json!({"queueUrl": QUEUE_URL})),
    ];
    assert_eq!(timeout().author(&events), "alice");
    for (setting, code, cloud, author) in [
        ("message_retention_seconds", json!(90), json!(60), "bob"),
        ("VisibilityTimeout", json!(30), json!("60"), "alice"),
        ("tags.Team", json!(null), json!("60"), "carol"),
        ("tags", json!({"Env": "prod"}), json!({"Env": "prod", "Team": "60"}), "carol"),
        ("Tags[Key=Team].Value", json!("a"), json!("60"), "carol"),
        ("Tags", json!([]), json!([{"Key": "Team", "Value": "60"}]), "carol"),
        ("tags[\"a.b\"]", json!("x"), json!(null), "dave"),
        ("tags.a.b", json!("x"), json!(null), "dave"),
        ("tags.Other", json!(null), json!("60"), "nobody"),
        ("delay_seconds", json!(0), json!(60), "nobody"),
    ] {
        assert_eq!(queue().changed(setting, code, cloud).author(&events), author, "{setting}");
    }
}

#[test]
fn a_form_that_sends_a_value_again_is_not_its_author() {
    let events = [set_queue("alice", form("60", "0")), set_queue("bob", form("60", "5"))];
    assert_eq!(timeout().author(&events), "alice");
    assert_eq!(queue().changed("delay_seconds", json!(0), json!(5)).author(&events), "bob");
}

#[test]
fn a_failed_call_a_read_and_an_apply_are_not_the_author() {
    let sixty = |user| set_queue(user, json!({"VisibilityTimeout": "60"}));
    let by_stack = json!({"userName": "alice", "invokedBy": "cloudformation.amazonaws.com"});
    for other in [
        sixty("mallory").with("errorCode", json!("AccessDenied")),
        sixty("reader").with("eventName", json!("GetQueueAttributes")),
        sixty("terraform"),
        sixty("alice").with("userIdentity", by_stack),
    ] {
        assert_eq!(timeout().author(&[other]), "nobody");
    }
    assert_eq!(timeout().author(&[sixty("terraform"), set_queue("bob", form("60", "5"))]), "nobody");
    assert_eq!(timeout().author(&[sixty("alice"), sixty("mallory").with("errorCode", json!("Denied"))]), "alice");
}

#[test]
fn a_change_that_was_undone_since_is_not_the_one() {
    let set = |user, value| set_queue(user, json!({"VisibilityTimeout": value}));
    assert_eq!(timeout().author(&[set("alice", "60"), set("terraform", "30"), set("bob", "60")]), "bob");
    // The call that set it again has not reached CloudTrail yet.
    assert_eq!(timeout().author(&[set("alice", "60"), set("bob", "45")]), "nobody");
}

#[test]
fn a_hidden_value_has_an_author_only_if_one_person_could_have_set_it() {
    let function = resource("aws_lambda_function", "lambda:ListFunctions", &["resize"]);
    let mut secret = function.changed("environment[0].variables.TOKEN", json!(null), json!(null));
    secret.0.is_secret = true;
    let update = |user, request| event(user, "lambda:UpdateFunctionConfiguration20150331v2", request);
    let edit = |user| update(user, json!({"functionName": "resize", "environment": {}}));
    let unrelated = update("carol", json!({"functionName": "resize", "timeout": 9}));
    assert_eq!(secret.author(&[edit("bob"), edit("terraform"), edit("alice"), unrelated]), "alice");
    assert_eq!(secret.author(&[edit("bob"), edit("alice")]), "nobody");
    let made = event("dave", "lambda:CreateFunction20150331", json!({"functionName": "resize", "environment": {}}));
    let deployed = event("erin", "lambda:UpdateFunctionCode20150331v2", json!({"functionName": "resize"}));
    assert_eq!(secret.author(&[made, deployed]), "nobody");
    assert_eq!(secret.author(&[update("frank", json!(null)).listing("resize")]), "frank");
}

#[test]
fn a_rule_goes_to_whoever_added_or_removed_that_rule() {
    let call = |user, verb: &str, id: &str, port: u16, source: Json| {
        let rule = json!({"ipProtocol": "tcp", "fromPort": port, "toPort": port, "ipRanges": {}, "source": {"items": [source]}});
        event(
            user,
            &format!("ec2:{verb}SecurityGroupIngress"),
            json!({"groupId": id, "ipPermissions": {"items": [rule]}}),
        )
    };
    let office = || json!({"cidrIp": "203.0.113.0/24"});
    let rule = |port| json!({"from_port": port, "to_port": port, "protocol": "tcp", "cidr_blocks": ["203.0.113.0/24"], "self": false, "description": ""});
    let events = [
        call("alice", "Authorize", GROUP_ID, 22, office()),
        call("bob", "Authorize", GROUP_ID, 443, office()),
        call("carol", "Revoke", GROUP_ID, 80, office()),
        call("dave", "Authorize", "sg-99999999", 25, json!([office(), {"groupId": GROUP_ID}])),
    ];
    assert_eq!(group().changed("ingress", json!([rule(443)]), json!([rule(443), rule(22)])).author(&events), "alice");
    assert_eq!(group().changed("ingress[]", json!(rule(80)), json!(null)).author(&events), "carol");
    assert_eq!(group().changed("ingress", json!([]), json!([rule(25)])).author(&events), "nobody");
    assert_eq!(group().changed("ingress", json!([]), json!([rule(22), rule(443)])).author(&events), "nobody");
}

#[test]
fn each_service_has_its_own_way_to_give_a_setting() {
    let topic = "arn:aws:sns:eu-west-1:123456789012:alerts";
    let key = "1234abcd-12ab-34cd-56ef-1234567890ab";
    let policy = |actions: &[&str]| json!({"Statement": [{"Effect": "Allow", "Action": actions}]}).to_string();
    let logs = || resource("aws_cloudwatch_log_group", "logs:DescribeLogGroups", &["/app/web"]);
    let inline = || resource("aws_iam_role_policy", "iam:", &["worker:read", "read"]);
    let put = |actions| json!({"roleName": "worker", "policyName": "read", "policyDocument": policy(actions)});
    let cases = [
        (
            resource("aws_sns_topic", "sns:ListTopics", &[topic]).changed("display_name", json!(""), json!("Ops")),
            "sns:SetTopicAttributes",
            json!({"topicArn": topic, "attributeName": "DisplayName", "attributeValue": "Ops"}),
        ),
        (
            resource("aws_instance", "ec2:DescribeInstances", &["i-12345678"]).changed(
                "instance_type",
                json!("a"),
                json!("b"),
            ),
            "ec2:ModifyInstanceAttribute",
            json!({"instanceId": "i-12345678", "instanceType": {"value": "b"}}),
        ),
        (
            group().changed("tags.Team", json!("a"), json!("b")),
            "ec2:CreateTags",
            json!({"resourcesSet": {"items": [{"resourceId": GROUP_ID}]}, "tagSet": {"items": [{"key": "Team", "value": "b"}]}}),
        ),
        (
            resource("aws_db_instance", "rds:DescribeDBInstances", &["main"]).changed(
                "instance_class",
                json!("a"),
                json!("b"),
            ),
            "rds:ModifyDBInstance",
            json!({"dBInstanceIdentifier": "main", "dBInstanceClass": "b", "applyImmediately": true}),
        ),
        (
            resource("aws_kms_key", "kms:ListKeys", &[key]).changed("enable_key_rotation", json!(true), json!(false)),
            "kms:DisableKeyRotation",
            json!({"keyId": key}),
        ),
        (
            logs().changed("retention_in_days", json!(7), json!(30)),
            "logs:PutRetentionPolicy",
            json!({"logGroupName": "/app/web", "retentionInDays": 30}),
        ),
        (
            logs().changed("retention_in_days", json!(7), json!(0)),
            "logs:DeleteRetentionPolicy",
            json!({"logGroupName": "/app/web"}),
        ),
        (
            inline().changed("policy", json!(policy(&["s3:A"])), json!(policy(&["s3:A", "s3:B"]))),
            "iam:PutRolePolicy",
            put(&["s3:A", "s3:B"]),
        ),
        (
            inline().changed("policy", json!(policy(&["s3:A", "s3:B"])), json!(policy(&["s3:A"]))),
            "iam:PutRolePolicy",
            put(&["s3:A"]),
        ),
    ];
    for (subject, call, request) in cases {
        assert_eq!(subject.author(&[event("alice", call, request)]), "alice", "{call}");
    }
}
