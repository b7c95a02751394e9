use serde_json::json;
use unclick_model::Value;

use super::*;

/// The properties as plain JSON, and what found no place.
fn projected(ty: &str, reply: Json, shaping: &ProjectionRules) -> (Json, Vec<String>) {
    let Json::Object(reply) = reply else { panic!("a reply is an object") };
    let Projection { properties, unplaced } = project(Schema::of(ty).unwrap(), reply, shaping);
    (Expr::Map(properties).evaluate(&|_| "?".into()).to_json(), unplaced.into_iter().collect())
}

fn patterns(paths: &[&str]) -> Vec<Pattern> {
    paths.iter().map(|path| Pattern::from(*path)).collect()
}

#[test]
fn read_only_members_empty_ones_and_schema_defaults_are_left_out() {
    let reply =
        json!({"logGroupName": "a", "arn": "arn:x", "logGroupClass": "STANDARD", "kmsKeyId": "", "retentionInDays": 7});
    let (properties, unplaced) = projected("AWS::Logs::LogGroup", reply, &ProjectionRules::default());
    assert_eq!((properties, unplaced), (json!({"LogGroupName": "a", "RetentionInDays": 7}), vec![]));
}

#[test]
fn a_setting_without_a_property_is_named_even_if_it_is_false() {
    let reply = json!({
        "VpcId": "vpc-1", "CreateTime": "2026-01-31T09:00:00Z", "OwnerId": "111122223333", "Novel": false,
        "PrivateDnsNameOptionsOnLaunch": {"HostnameType": "resource-name", "Newer": {"Level": 3}},
    });
    let shaping = ProjectionRules { own_values: ["111122223333".to_owned()].into(), ..ProjectionRules::default() };
    assert_eq!(projected("AWS::EC2::Subnet", reply, &shaping).1, ["Novel", "PrivateDnsNameOptionsOnLaunch.Newer"]);
}

#[test]
fn a_query_excuses_only_the_members_that_it_reads() {
    let reply = json!({"Whole": {"A": 1}, "Picked": [{"Taken": 1, "Forgotten": 2}]});
    let shaping =
        ProjectionRules { used: ["Whole", "Picked", "Taken"].map(str::to_owned).into(), ..ProjectionRules::default() };
    assert_eq!(projected("AWS::EC2::Subnet", reply, &shaping).1, ["Picked"]);
}

#[test]
fn texts_take_the_type_of_their_property() {
    let reply = json!({
        "QueueName": "007", "DelaySeconds": "5", "FifoQueue": "false", "VisibilityTimeout": "30",
        "RedrivePolicy": r#"{"maxReceiveCount": "5"}"#,
    });
    let shaping = ProjectionRules {
        off: patterns(&["FifoQueue", "DelaySeconds"]),
        defaults: vec![("VisibilityTimeout".into(), json!(30))],
        ..ProjectionRules::default()
    };
    let properties = projected("AWS::SQS::Queue", reply, &shaping).0;
    assert_eq!((&properties["QueueName"], &properties["DelaySeconds"]), (&json!("007"), &json!(5)));
    assert_eq!(properties.as_object().unwrap().len(), 3);
    assert!(properties["RedrivePolicy"].is_object());
}

#[test]
fn a_rename_within_a_list_keeps_each_elements_own() {
    let reply =
        json!({"Rules": [{"ID": "a", "Expiration": {"Days": 1}}, {"ID": "b", "Expiration": {"Days": 2, "Odd": 1}}]});
    let shaping = ProjectionRules {
        rename: vec![("Rules.Expiration.Days".into(), "Rules.ExpirationInDays".into())],
        under: Some("LifecycleConfiguration".into()),
        ..ProjectionRules::default()
    };
    let (properties, unplaced) = projected("AWS::S3::Bucket", reply, &shaping);
    let rules = json!([{"Id": "a", "ExpirationInDays": 1}, {"Id": "b", "ExpirationInDays": 2}]);
    assert_eq!(properties, json!({"LifecycleConfiguration": {"Rules": rules}}));
    assert_eq!(unplaced, ["LifecycleConfiguration.Rules.Expiration"]);
}

#[test]
fn wrappers_come_off_and_the_order_of_a_list_stays() {
    let reply = json!({"ResourceRecords": [{"Value": "\"b\" \"c\""}], "TTL": 0});
    let properties = projected("AWS::Route53::RecordSet", reply, &ProjectionRules::default()).0;
    assert_eq!(properties, json!({"ResourceRecords": ["\"b\" \"c\""], "TTL": 0}));

    let behaviours = json!({"Quantity": 2, "Items": [{"PathPattern": "/z"}, {"PathPattern": "/a"}]});
    let reply = json!({"DistributionConfig": {"CacheBehaviors": behaviours, "Aliases": {"Quantity": 0}}});
    let shaping = ProjectionRules { irrelevant: vec!["Quantity".into()], ..ProjectionRules::default() };
    let (properties, unplaced) = projected("AWS::CloudFront::Distribution", reply, &shaping);
    assert_eq!(properties, json!({"DistributionConfig": {"CacheBehaviors": behaviours["Items"]}}));
    assert!(unplaced.is_empty());
}

#[test]
fn a_script_is_decoded_only_if_it_is_text() {
    let shaping = ProjectionRules { base64: patterns(&["UserData"]), ..ProjectionRules::default() };
    let user_data = |encoded: &str| {
        let reply = [("UserData".to_owned(), json!(encoded))].into_iter().collect();
        project(Schema::of("AWS::EC2::Instance").unwrap(), reply, &shaping).properties.remove("UserData").unwrap()
    };
    assert_eq!(user_data("ZWNobyBoaQ==").children().next(), Some(&Expr::text("echo hi")));
    assert_eq!(user_data("H4sIAAAA").evaluate(&|_| Value::Unknown), "H4sIAAAA".into());
}

#[test]
fn an_unreadable_value_stands_only_where_its_structure_does() {
    let reply = json!({"Actions": [{"Type": "forward"}, {"AuthenticateOidcConfig": {"ClientId": "c"}}]});
    let shaping = ProjectionRules {
        unreadable: patterns(&["Actions.AuthenticateOidcConfig.ClientSecret"]),
        ..ProjectionRules::default()
    };
    let properties = projected("AWS::ElasticLoadBalancingV2::ListenerRule", reply, &shaping).0;
    assert_eq!(
        properties["Actions"],
        json!([{"AuthenticateOidcConfig": {"ClientId": "c", "ClientSecret": "?"}}, {"Type": "forward"}])
    );
}

#[test]
fn a_blob_at_any_depth_becomes_text_or_is_named() {
    let negated = |blob: &str| json!({"Statement": {"NotStatement": {"Statement": {"ByteMatchStatement": {"SearchString": blob}}}}});
    let shaping = ProjectionRules { decoded: patterns(&["**.SearchString"]), ..ProjectionRules::default() };
    let project = |blob| projected("AWS::WAFv2::WebACL", json!({"Rules": [negated(blob)]}), &shaping);
    assert_eq!(project("L2FkbWlu"), (json!({"Rules": [negated("/admin")]}), vec![]));
    assert_eq!(project("/w==").1, ["Rules.Statement.NotStatement.Statement.ByteMatchStatement.SearchString"]);
}

#[test]
fn columns_keep_their_order_whatever_the_schema_says() {
    let table = json!({"TableInput": {"StorageDescriptor": {"Columns": [{"Name": "visitor"}, {"Name": "page"}]}}});
    let shaping = ProjectionRules { ordered: vec!["*Columns".into()], ..ProjectionRules::default() };
    assert_eq!(projected("AWS::Glue::Table", table.clone(), &shaping).0, table);
    assert_ne!(projected("AWS::Glue::Table", table.clone(), &ProjectionRules::default()).0, table);
}
