//! After random changes by hand, the template gives the live resources, and other stacks get what they got before.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};
use unclick_template::Document;
use unclick_template_sync::{Seen, Values};

use crate::{Case, results, values};

const TEMPLATE: &str = r#"# The shop's queues
Parameters:
  Stage: {Type: String}  # live or test
  Wait:
    Type: Number
    Default: 5
Mappings:
  Sizes:
    live: {Timeout: 60}  # measured
    test: {Timeout: 10}
Conditions:
  IsLive: !Equals [!Ref Stage, live]
Resources:
  # ---- Queues ----
  Q0:
    Type: AWS::SQS::Queue
    Properties:
      DelaySeconds: !Ref Wait  # shared
      VisibilityTimeout: !FindInMap [Sizes, !Ref Stage, Timeout]
      KmsMasterKeyId: !Sub "key-${Stage}"
      Tags:
        - Key: A
          Value: !Ref Stage
        - !If [IsLive, {Key: B, Value: b}, !Ref AWS::NoValue]

  Q1:
    Type: AWS::SQS::Queue
    DependsOn: Q2
    Properties: {DelaySeconds: !Ref Wait, VisibilityTimeout: 30, Tags: [{Key: A, Value: a}, {Key: C, Value: c}]}

  Q2:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: !If [IsLive, 120, !Ref Wait]
      KmsMasterKeyId: !Join ["-", [key, !Ref Stage]]
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt Q3.Arn

  Q3:
    Type: AWS::SQS::Queue
Outputs:
  # For the pipeline
  Stage: {Value: !Ref Stage}
  Url: {Value: !Ref Q3}
"#;

fn changed(case: Case, (resource, what, number, text): &(usize, usize, u8, String)) -> Case {
    let name = format!("Q{resource}");
    let Seen::Live(live) = &case.resources[&name] else { return case };
    let mut tags = live.properties["Tags"].as_array().cloned().unwrap_or_default();
    let key = ["A", "B", "C", "D"][usize::from(*number % 4)];
    tags.retain(|tag| tag["Key"] != key);
    let (property, value) = match what {
        0 => ("DelaySeconds", json!(number + 1)),
        1 => ("VisibilityTimeout", json!(number + 1)),
        2 => ("KmsMasterKeyId", json!(format!("key-{text}!"))),
        3 => (
            ["DelaySeconds", "VisibilityTimeout", "KmsMasterKeyId", "RedrivePolicy"][usize::from(*number % 4)],
            Json::Null,
        ),
        4 | 5 => ("Tags", [tags, vec![json!({"Key": key, "Value": text})]].concat().into()),
        6 => ("Tags", if tags.is_empty() { Json::Null } else { tags.into() }),
        _ if *resource > 0 => return case.delete(&name),
        _ => return case,
    };
    case.set(&format!("{name}/{property}"), value)
}

/// With every scalar as text, and the tags in order.
fn normal(mut properties: Json) -> Json {
    let mut members = properties.as_object_mut().map(std::mem::take).unwrap_or_default();
    members.retain(|_, value| *value != json!([]));
    for value in members.values_mut() {
        value.as_array_mut().into_iter().for_each(|tags| tags.sort_by_key(Json::to_string));
        if value.is_number() {
            *value = value.to_string().into();
        }
    }
    members.into()
}

/// What a deployment with these values would make.
fn deployment(template: &Document, given: &Values) -> BTreeMap<String, Json> {
    let given: Vec<(&str, &str)> = given.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
    live_side(&Case::deployed_with(template.source(), &given, &[]))
}

fn live_side(case: &Case) -> BTreeMap<String, Json> {
    let properties = |(name, seen): (&String, &Seen)| match seen {
        Seen::Live(live) => Some((name.clone(), normal(live.properties.clone()))),
        Seen::Deleted => None,
    };
    case.resources.iter().filter_map(properties).collect()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(23), failure_persistence: None, cases: 300, ..Config::default() })]

    #[test]
    fn random_drift_is_written_whole(
        changes in prop::collection::vec((0..4_usize, 0..8_usize, 0..100_u8, "([a-z0-9 :#'\"${},\\[\\]-]|live|\n|é){0,5}"), 1..7),
        is_shared: bool,
        form in 0..3,
    ) {
        let source = match form {
            0 => TEMPLATE.to_owned(),
            1 => TEMPLATE.replace('\n', "\r\n"),
            _ => crate::parse(TEMPLATE).root().node(&|_| None).json(),
        };
        let case = Case::deployed_with(&source, &[("Stage", "live")], &[]).with_file(&[("Stage", "live")]);
        let case = if is_shared { case.shared_with("test", &[("Stage", "test")]) } else { case };
        let case = changes.iter().fold(case, changed);
        let synced = case.sync();
        let (template, text) = (&synced.code.template, synced.code.template.source());
        prop_assert!(results(&synced).iter().all(|result| result.ends_with("Written")), "{:#?}\n{text}", synced.changes);
        prop_assert_eq!(deployment(template, synced.code.values.as_ref().unwrap()), live_side(&case), "{}", text);
        if is_shared {
            let test = values(&[("Stage", "test")]);
            prop_assert_eq!(deployment(template, &test), deployment(&case.deployed, &test), "{}", text);
        }
        // The comment on a line that is removed goes with it.
        let comments = source.lines().filter_map(|line| Some(line[line.find("# ")?..].trim_end()));
        for comment in comments.filter(|comment| *comment != "# shared" || text.contains("\n      DelaySeconds: !Ref Wait ")) {
            prop_assert!(text.contains(comment), "{comment}\n{text}");
        }
        prop_assert!(form != 1 || text.matches('\n').count() == text.matches("\r\n").count());
    }
}
