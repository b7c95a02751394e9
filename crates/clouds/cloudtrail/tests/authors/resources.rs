//! Which resource an event is about.

use serde_json::json;

use crate::trail::{GROUP_ID, QUEUE_URL, event, group, queue, resource};

#[test]
fn a_resource_is_made_and_deleted_by_the_calls_for_its_own_type() {
    let made = event("alice", "sqs:CreateQueue", json!({"queueName": "jobs"}));
    let others = [
        event("bob", "sqs:CreateQueue", json!({"queueName": "mail", "tags": {"For": "jobs"}})),
        event("bob", "sqs:AddPermission", json!({"queueUrl": QUEUE_URL, "label": "x"})),
        event("bob", "sqs:RemovePermission", json!({"queueUrl": QUEUE_URL, "label": "x"})),
        event("bob", "sns:CreateTopic", json!({"name": "jobs"})),
    ];
    assert_eq!(queue().author(&others), "nobody");
    assert_eq!(queue().deleted().author(&others), "nobody");
    let gone = event("carol", "sqs:DeleteQueue", json!({"queueUrl": QUEUE_URL}));
    assert_eq!(queue().author(&[&[gone.clone(), made.clone()], &others[..]].concat()), "alice");
    assert_eq!(queue().deleted().author(&[made.clone(), gone.clone()]), "carol");
    assert_eq!(queue().deleted().author(&[gone, made.clone()]), "nobody");
    assert_eq!(resource("aws_sqs_queue_policy", "sqs:", &[QUEUE_URL, "jobs"]).author(&[made]), "nobody");
}

#[test]
fn an_assigned_id_is_found_in_the_response() {
    let create = |user, id: &str| {
        event(user, "ec2:CreateSecurityGroup", json!({"groupName": "web"}))
            .with("responseElements", json!({"groupId": id}))
    };
    let rules =
        json!({"securityGroupRuleSet": {"items": [{"groupId": GROUP_ID, "securityGroupRuleId": "sgr-12345678"}]}});
    let authorize = event("carol", "ec2:AuthorizeSecurityGroupIngress", json!({"groupId": GROUP_ID}));
    let events = [create("alice", GROUP_ID), create("bob", "sg-99999999"), authorize.with("responseElements", rules)];
    assert_eq!(group().author(&events), "alice");
    let rule = resource("aws_vpc_security_group_ingress_rule", "ec2:DescribeSecurityGroupRules", &["sgr-12345678"]);
    assert_eq!(rule.author(&events), "carol");
}

#[test]
fn what_only_refers_to_a_resource_does_not_change_it() {
    let vpc = resource("aws_vpc", "ec2:DescribeVpcs", &["vpc-12345678"]);
    let request = json!({"vpcId": "vpc-12345678", "groupId": GROUP_ID, "tags": [{"key": "Team", "value": "web"}]});
    let events = ["ec2:CreateVpcEndpoint", "ec2:RunInstances", "ec2:CreateSubnet"]
        .map(|call| event("bob", call, request.clone()).listing("vpc-12345678").listing(GROUP_ID));
    for subject in [vpc, group()] {
        assert_eq!(subject.author(&events), "nobody");
        assert_eq!(subject.changed("tags.Team", json!("a"), json!("web")).author(&events), "nobody");
    }
}

#[test]
fn a_namesake_under_another_parent_is_another_resource() {
    let arn = |path: &str| format!("arn:aws:ecs:eu-west-1:123456789012:service/{path}");
    let update = |user, cluster: &str, service: &str| {
        event(user, "ecs:UpdateService", json!({"cluster": cluster, "service": service, "desiredCount": 3}))
            .with("responseElements", json!({"service": {"serviceArn": arn(&format!("{cluster}/{service}"))}}))
    };
    let others = [update("bob", "staging", "web"), update("carol", "web", "api")];
    for names in [["prod/web", "web"], [&arn("prod/web"), "web"]] {
        let service =
            resource("aws_ecs_service", "ecs:ListServices", &names).changed("desired_count", json!(1), json!(3));
        assert_eq!(service.author(&others), "nobody");
        assert_eq!(service.author(&[&others[..], &[update("alice", "prod", "web")]].concat()), "alice");
    }
}

#[test]
fn a_label_is_no_name() {
    let labelled = resource("aws_sqs_queue", "sqs:ListQueues", &[QUEUE_URL, "job"]);
    assert_eq!(labelled.author(&[event("bob", "sqs:CreateQueue", json!({"queueName": "job"}))]), "nobody");
}

#[test]
fn a_batch_says_what_it_does() {
    let record = resource("aws_route53_record", "route53:ListResourceRecordSets", &["Z123_www.example.com_A"]);
    let batch = |user, action: &str| {
        let change = json!({"action": action, "resourceRecordSet": {"name": "www.example.com.", "type": "A"}});
        let request = json!({"hostedZoneId": "Z123", "changeBatch": {"changes": [change]}});
        event(user, "route53:ChangeResourceRecordSets", request)
    };
    assert_eq!(record.author(&[batch("alice", "CREATE"), batch("bob", "UPSERT")]), "alice");
    assert_eq!(record.deleted().author(&[batch("alice", "CREATE"), batch("bob", "DELETE")]), "bob");
}
