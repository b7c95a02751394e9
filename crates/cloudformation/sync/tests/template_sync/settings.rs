//! A changed setting is edited where it is defined, or else named.

use serde_json::{Value as Json, json};
use unclick_template_sync::mismatch;

use crate::{Case, queue, results, values};

const TIMEOUT: &str = "Parameters:\n  Timeout: {Type: Number, Default: 60, MaxValue: 900}\n";
const SECOND: &str = "  Mail:\n    Type: AWS::SQS::Queue\n    Properties:\n      VisibilityTimeout: !Ref Timeout\n";

fn timeout(sections: &str, value: &str) -> String {
    queue(sections, &format!("VisibilityTimeout: {value}"))
}

#[test]
fn a_literal_is_replaced_and_both_values_are_named() {
    let synced = Case::new(&timeout("", "60  # seconds")).set("Jobs/VisibilityTimeout", 90).gives(&[("60", "90")]);
    let (change, _) = &synced.changes[0];
    assert_eq!((&change.code, &change.cloud), (&Some(json!(60)), &Some(json!(90))));
}

#[test]
fn a_parameter_is_edited_in_its_file_or_else_in_its_default() {
    let source = timeout(TIMEOUT, "!Ref Timeout");
    Case::new(&source).set("Jobs/VisibilityTimeout", 90).gives(&[("Default: 60", "Default: 90")]);
    let given = Case::deployed_with(&source, &[("Timeout", "45")], &[]).set("Jobs/VisibilityTimeout", 90);
    let synced = given.clone().with_file(&[("Timeout", "45")]).gives(&[]);
    assert_eq!(synced.code.values, Some(values(&[("Timeout", "90")])));
    let (change, line) = given.leaves("Jobs VisibilityTimeout NotEditable");
    assert!(change.reason.unwrap().contains("--parameters") && line.starts_with("Timeout:"));
}

#[test]
fn a_value_that_its_parameter_rules_out_is_named() {
    let case = Case::new(&timeout(TIMEOUT, "!Ref Timeout")).set("Jobs/VisibilityTimeout", 901);
    assert!(case.leaves("Jobs VisibilityTimeout NotEditable").0.reason.unwrap().contains("MaxValue"));
}

#[test]
fn a_parameter_that_others_use_changes_only_if_they_all_did() {
    let one = Case::new(&(timeout(TIMEOUT, "!Ref Timeout") + SECOND)).set("Jobs/VisibilityTimeout", 90);
    one.gives(&[("!Ref Timeout", "90")]);
    let mut both = one.set("Mail/VisibilityTimeout", 90);
    assert_eq!(results(&both.gives(&[("Default: 60", "Default: 90")])).len(), 2);
    both.only = Some("Jobs");
    assert_eq!(results(&both.gives(&[("!Ref Timeout", "90")])).len(), 1);
}

#[test]
fn a_parameter_stays_if_a_script_an_export_or_a_condition_has_it_too() {
    for user in [
        "  Host:\n    Type: AWS::EC2::Instance\n    Properties: {UserData: {Fn::Base64: !Sub 'sleep ${Timeout}'}}\n",
        "Outputs:\n  Wait: {Value: !Ref Timeout, Export: {Name: wait}}\n",
        "  Alarm: {Type: AWS::SNS::Topic, Condition: IsSlow}\nConditions:\n  IsSlow: !Equals [!Ref Timeout, 90]\n",
    ] {
        let mut case = Case::new(&(timeout(TIMEOUT, "!Ref Timeout") + user)).set("Jobs/VisibilityTimeout", 90);
        case.resources.remove("Host");
        case.gives(&[("!Ref Timeout", "90")]);
    }
}

#[test]
fn a_mapping_a_branch_and_a_flag_are_edited() {
    let sections = "Parameters:\n  Stage: {Type: String, Default: live}\n  Slow: {Type: String, Default: 'false'}\n\
        Mappings:\n  Sizes:\n    live: {Timeout: 60}\n    test: {Timeout: 10}\n\
        Conditions:\n  IsLive: !Equals [!Ref Stage, live]\n  IsSlow: !Equals [!Ref Slow, 'true']\n";
    for (value, old, new) in [
        ("!FindInMap [Sizes, !Ref Stage, Timeout]", "{Timeout: 60}", "{Timeout: 90}"),
        ("!If [IsLive, 61, 10]", "61", "90"),
        ("!If [IsLive, !FindInMap [Sizes, live, Timeout], 10]", "{Timeout: 60}", "{Timeout: 90}"),
        ("!If [IsLive, !Ref AWS::NoValue, 10]", "!Ref AWS::NoValue", "90"),
        ("!If [IsSlow, 90, 30]", "Default: 'false'", "Default: 'true'"),
        ("!Select [1, [5, 61]]", "61", "90"),
    ] {
        Case::new(&timeout(sections, value)).set("Jobs/VisibilityTimeout", 90).gives(&[(old, new)]);
    }
    Case::new(&timeout(sections, "!If [IsLive, 61, 10]"))
        .set("Jobs/VisibilityTimeout", Json::Null)
        .gives(&[("61", "!Ref AWS::NoValue")]);
}

#[test]
fn a_text_is_edited_in_the_piece_that_changed() {
    let sections = "Parameters:\n  Stage: {Type: String, Default: live}\n  Tag: {Type: String, Default: v1}\n";
    for (value, live, old, new) in [
        ("!Sub 'shop-${Stage}:${Tag}'", "shop-live:v2", "Default: v1", "Default: v2"),
        ("!Sub 'shop-${Stage}:${Tag}'", "store-live:v1", "shop-", "store-"),
        ("!Sub 'shop-${Stage}:${Tag}'", "shop-live:v1-hotfix", "${Tag}'", "${Tag}-hotfix'"),
        ("!Sub 'shop-${Stage}:${Tag}'", "shop-test:v1", "${Stage}:", "test:"),
        ("!Sub 'shop-${Stage}:${Tag}'", "a ${b} live c", "shop-${Stage}:${Tag}", "a ${!b} ${Stage} c"),
        ("!Sub 'shop-${Stage}:${Tag}'", "other", "!Sub 'shop-${Stage}:${Tag}'", "other"),
        ("!Sub ['${Own}-${Stage}', {Own: one}]", "two-live", "Own: one", "Own: two"),
        ("!Join ['-', [shop, !Ref Stage]]", "store-live", "[shop,", "[store,"),
        ("{Fn::Sub: \"shop-${Stage}\"}", "store-live", "shop-", "store-"),
    ] {
        let source = queue(sections, &format!("QueueName: !Ref Stage\nKmsMasterKeyId: {value}"));
        Case::new(&source).set("Jobs/KmsMasterKeyId", live).gives(&[(old, new)]);
    }
}

#[test]
fn a_script_is_edited_within_its_encoding() {
    let source = "Resources:\n  Host:\n    Type: AWS::EC2::Instance\n    Properties:\n      UserData:\n        \
        Fn::Base64: !Sub |\n          # ${AWS::Region}\n          sleep 1\n      Monitoring: true\n";
    let live =
        Case::new(&source.replace("sleep 1", "sleep 2\n          echo ${!HOME}")).live("Host").properties["UserData"]
            .clone();
    let synced = Case::new(source).set("Host/UserData", live).gives(&[("sleep 1", "sleep 2\n          echo ${!HOME}")]);
    let (change, _) = &synced.changes[0];
    assert_eq!(change.code, Some(json!("# eu-west-1\nsleep 1\n")));
    assert!(change.reason.as_ref().unwrap().contains("read the change set"));
}

#[test]
fn what_the_code_says_in_another_property_is_not_added_beside_it() {
    let source = "Resources:\n  Lb:\n    Type: AWS::ElasticLoadBalancingV2::LoadBalancer\n    \
        Properties: {SubnetMappings: [{SubnetId: a}]}\n  Host:\n    Type: AWS::EC2::Instance\n    \
        Properties: {NetworkInterfaces: [{GroupSet: [sg-1]}]}\n  Alarm:\n    Type: AWS::CloudWatch::Alarm\n    \
        Properties: {Period: 60, Statistic: Sum}\n";
    let case = Case::new(source).set("Lb/Subnets", json!(["a"])).set("Host/SecurityGroupIds", json!(["sg-1"]));
    assert!(case.gives(&[]).changes.is_empty());
    case.set("Alarm/Statistic", Json::Null)
        .set("Alarm/ExtendedStatistic", "p99")
        .gives(&[("Statistic: Sum", "ExtendedStatistic: p99")]);
}

#[test]
fn a_list_parameter_gains_and_loses_elements() {
    let source = "Parameters:\n  Zones: {Type: CommaDelimitedList, Default: 'a,b'}\n\
        Resources:\n  Group:\n    Type: AWS::AutoScaling::AutoScalingGroup\n    Properties:\n      AvailabilityZones: !Ref Zones\n";
    Case::new(source).set("Group/AvailabilityZones", json!(["b", "c", "d"])).gives(&[("a,b", "b,c,d")]);
}

#[test]
fn an_id_becomes_a_reference_unless_that_closes_a_cycle() {
    let source = timeout("", "60") + "  Dead:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySeconds: 1\n";
    let redrive = |arn: &str| json!({"deadLetterTargetArn": arn, "maxReceiveCount": 3});
    let added = |value: &str| {
        format!("      RedrivePolicy:\n        deadLetterTargetArn: {value}\n        maxReceiveCount: 3\n")
    };
    Case::new(&source)
        .set("Jobs/RedrivePolicy", redrive("arn:Dead"))
        .gives(&[("60\n", &format!("60\n{}", added("!GetAtt Dead.Arn")))]);
    Case::new(&source)
        .set("Jobs/RedrivePolicy", redrive("arn:Jobs"))
        .gives(&[("60\n", &format!("60\n{}", added("arn:Jobs")))]);
    let portable = added("!Sub arn:aws:sqs:${AWS::Region}:${AWS::AccountId}:old");
    Case::new(&source)
        .set("Jobs/RedrivePolicy", redrive("arn:aws:sqs:eu-west-1:111122223333:old"))
        .gives(&[("60\n", &format!("60\n{portable}"))]);
}

#[test]
fn tags_are_added_changed_and_removed_one_by_one() {
    let source = queue(
        "",
        "Tags:\n  # Who is paged\n  - Key: Team\n    Value: web\n  - Key: Old\n    Value: x\n  - Key: Tier\n    Value: a",
    );
    let tags = json!([{"Key": "Cost", "Value": "42"}, {"Key": "Team", "Value": "Web"}, {"Key": "Tier", "Value": "a"}]);
    let synced = Case::new(&source).set("Jobs/Tags", tags).gives(&[
        ("web", "Web"),
        ("        - Key: Old\n          Value: x\n", ""),
        ("Value: a\n", "Value: a\n        - Key: Cost\n          Value: \"42\"\n"),
    ]);
    assert_eq!(results(&synced), ["Jobs Tags.Cost Written", "Jobs Tags.Old Written", "Jobs Tags.Team Written"]);
}

#[test]
fn a_list_goes_with_its_last_element_unless_one_is_for_another_stack() {
    let (tags, dormant) = ("Tags:\n  - {Key: A, Value: a}", "\n  - !If [Never, {Key: B, Value: b}, !Ref AWS::NoValue]");
    let emptied = |more: &str| {
        Case::new(&queue("Conditions:\n  Never: !Equals [a, b]\n", &format!("DelaySeconds: 1\n{tags}{more}")))
            .set("Jobs/Tags", Json::Null)
    };
    emptied("").gives(&[("      Tags:\n        - {Key: A, Value: a}\n", "")]);
    emptied(dormant).gives(&[("        - {Key: A, Value: a}\n", "")]);
}

#[test]
fn a_policy_is_edited_in_its_statement_also_where_it_is_text() {
    let role = |document: &str| {
        format!(
            "Resources:\n  Role:\n    Type: AWS::IAM::ManagedPolicy\n    Properties:\n      PolicyDocument: {document}\n"
        )
    };
    let live = json!({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["s3:Get", "s3:Put"], "Resource": "*"}]});
    Case::new(&role("{Statement: {Effect: Allow, Action: [s3:Get], Resource: ['*']}}"))
        .set("Role/PolicyDocument", live.clone())
        .gives(&[("[s3:Get]", "[s3:Get, \"s3:Put\"]")]);
    Case::new(&role("|\n        {\"Statement\": [\n          {\"Resource\": \"*\", \"Effect\": \"Allow\", \"Action\": \"s3:Get\"}\n        ]}"))
        .set("Role/PolicyDocument", live)
        .gives(&[("\"s3:Get\"", "[\"s3:Get\", \"s3:Put\"]")]);
}

#[test]
fn a_default_another_spelling_and_what_is_never_read_are_no_drift() {
    let source = "Resources:\n  Db:\n    Type: AWS::RDS::DBInstance\n    Properties:\n      EngineVersion: '15'\n      \
        PreferredMaintenanceWindow: Sun:05:00-Sun:06:00\n      MasterUserPassword: x\n      Unread: y\n      MultiAZ: false\n      \
        DBParameterGroupName: own\n      DBName: Shop\n";
    let live = json!({
        "EngineVersion": "15.4", "PreferredMaintenanceWindow": "sun:05:00-sun:06:00", "Port": "5432", "DBName": "other",
        "DBParameterGroupName": "arn:aws:rds:eu-west-1:111122223333:pg:own",
    });
    let mut case = Case::new(source);
    (case.live("Db").properties, case.live("Db").chosen) = (live, json!({}));
    assert!(case.gives(&[]).changes.is_empty());
}

#[test]
fn what_aws_masks_stays_and_a_property_called_value_is_named() {
    let source = "Resources:\n  Url:\n    Type: AWS::SSM::Parameter\n    Properties: {Name: url, Value: a, Policies: x, Keys: [a, b]}\n";
    let mut case = Case::new(source).set("Url/Keys", json!([null])).set("Url/Value", "z");
    case.live("Url").properties["Policies"] = Json::Null;
    assert_eq!(results(&case.gives(&[("Value: a", "Value: z")])), ["Url Value Written"]);
}

#[test]
fn what_a_controller_moves_or_only_a_replacement_changes_stays() {
    let source = "Resources:\n  Api:\n    Type: AWS::ECS::Service\n    Properties: {DesiredCount: 2}\n";
    let mut case = Case::new(source).set("Api/DesiredCount", 7);
    case.live("Api").moved = vec![("desired_count".into(), "Auto Scaling changes this.".into())];
    case.leaves("Api DesiredCount Controlled");
    let source = "Resources:\n  Ssh:\n    Type: AWS::EC2::SecurityGroupIngress\n    Properties: {FromPort: 22}\n";
    assert!(
        Case::new(source)
            .set("Ssh/FromPort", 20)
            .leaves("Ssh FromPort NotEditable")
            .0
            .reason
            .unwrap()
            .contains("replace")
    );
}

#[test]
fn what_comes_from_elsewhere_is_named_with_its_line_and_the_value_that_it_needs() {
    let known = [("shared-timeout", "60"), ("{{resolve:ssm:timeout}}", "60")];
    for (value, about) in
        [("!ImportValue shared-timeout", "export shared-timeout"), ("'{{resolve:ssm:timeout}}'", "dynamic")]
    {
        let case = Case::deployed_with(&timeout("", value), &[], &known).set("Jobs/VisibilityTimeout", 90);
        let (change, line) = case.leaves("Jobs VisibilityTimeout NotEditable");
        assert!(change.reason.unwrap().contains(about) && line.ends_with(value));
        assert_eq!(change.cloud, Some(json!(90)));
    }
    let looked_up = "Parameters:\n  Timeout: {Type: 'AWS::SSM::Parameter::Value<String>', Default: '60'}\n";
    let case = Case::new(&timeout(looked_up, "!Ref Timeout")).set("Jobs/VisibilityTimeout", 90);
    assert!(case.leaves("Jobs VisibilityTimeout NotEditable").0.reason.unwrap().contains("Systems Manager"));
    let case = Case::new(&queue("", "KmsMasterKeyId: a")).set("Jobs/KmsMasterKeyId", "{{resolve:ssm:x}}");
    case.leaves("Jobs KmsMasterKeyId NotEditable");
}

#[test]
fn what_a_transform_makes_is_named_at_its_source() {
    let processed = timeout("", "60");
    let function = processed.replace("60", "{Fn::Length: [a, b]}");
    let resource = processed.replace("AWS::SQS::Queue", "Company::Queue");
    for sent in [function, resource] {
        let mut case = Case::new(&processed).edit(&processed, &sent);
        case.original = Some(case.code.template.clone());
        assert!(case.gives(&[]).changes.is_empty());
        let (change, line) = case.set("Jobs/VisibilityTimeout", 90).leaves("Jobs VisibilityTimeout NotEditable");
        assert!(change.reason.unwrap().contains("transform") && line.starts_with("VisibilityTimeout"));
    }
}

#[test]
fn an_edit_that_check_would_refuse_is_dropped_and_the_others_stay() {
    let source = "Resources:\n  Vpc: {Type: AWS::EC2::VPC}\n  Gateway: {Type: AWS::EC2::InternetGateway}\n  \
        Attachment: {Type: AWS::EC2::VPCGatewayAttachment, Properties: {VpcId: !Ref Vpc, InternetGatewayId: !Ref Gateway}}\n  \
        Route: {Type: AWS::EC2::Route, Properties: {NatGatewayId: nat-1}}\n  \
        Jobs: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: 1}}\n";
    let synced = Case::new(source).set("Route/GatewayId", "id-Gateway").set("Jobs/DelaySeconds", 2).sync();
    assert_eq!(results(&synced), ["Jobs DelaySeconds Written", "Route GatewayId Unproven"]);
    assert_eq!(synced.code.template.source(), source.replace("Seconds: 1", "Seconds: 2"));
}

#[test]
fn another_stacks_template_or_parameters_are_told() {
    let source = queue("Parameters:\n  Stage: {Type: String}\n", "QueueName: !Sub jobs-${Stage}");
    let case = Case::deployed_with(&source, &[("Stage", "live")], &[]);
    let why = |case: Case| case.with_stack(|stack| mismatch(&case.code, stack));
    assert_eq!(why(case.clone().edit("jobs-", "work-")), None);
    assert!(why(case.clone().edit("Jobs", "Mail")).unwrap().contains("0 of the stack's 1"));
    assert!(why(case.with_file(&[("Stage", "test")])).unwrap().contains("jobs-test where the stack has jobs-live"));
}
