//! The values of a deployed template, and how they compare with live ones.

use serde_json::{Value as Json, json};
use unclick_template::{Document, Scope, UNKNOWN, as_returned, compare, fits};

const TEMPLATE: &str = "\
Parameters:
  Ports: {Type: CommaDelimitedList}
Mappings:
  Sizes: {prod: {Count: 3, Loop: !FindInMap [Sizes, prod, Loop]}}
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
  IsOther: !Not [!Condition IsProd]
  IsHidden: !Equals [!Ref Password, '']
  Circle: !Or [!Condition Circle, !Condition Circle]
Resources:
  It:
    Properties:
      Value: ";

fn value(expression: &str) -> Json {
    let values = [("Stage", "prod"), ("Ports", "80, 443"), ("Queue.Arn", "arn:q")];
    let scope = Scope {
        values: values.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect(),
        exports: [("prod-vpc".into(), "vpc-1".into())].into(),
    };
    Document::parse(format!("{TEMPLATE}{expression}\n")).unwrap().properties("It", &scope)["Value"].take()
}

#[test]
fn functions_are_worked_out() {
    for (expression, expected) in [
        ("!Ref Ports", json!(["80", "443"])),
        ("!Select [1, !Ref Ports]", json!("443")),
        ("!Join ['-', [a, !GetAtt Queue.Arn]]", json!("a-arn:q")),
        ("!Sub ['${Queue.Arn}/${Own}/${!Kept}', {Own: 7}]", json!("arn:q/7/${Kept}")),
        ("{Fn::ImportValue: !Sub '${Stage}-vpc'}", json!("vpc-1")),
        ("!FindInMap [Sizes, !Ref Stage, Count]", json!("3")),
        ("!Split [':', !GetAtt [Queue, Arn]]", json!(["arn", "q"])),
        ("[!If [IsOther, a, !Ref AWS::NoValue], !If [IsProd, true, b]]", json!(["true"])),
    ] {
        assert_eq!(value(expression), expected, "{expression}");
    }
}

#[test]
fn what_cannot_be_known_is_never_guessed() {
    let expressions = [
        "!If [IsHidden, a, b]",
        "!If [Circle, a, b]",
        "!FindInMap [Sizes, prod, Loop]",
        "'{{resolve:ssm:x}}'",
        "!Ref Other",
    ];
    for expression in expressions {
        assert_eq!(value(expression), UNKNOWN, "{expression}");
    }
    assert_eq!(value("!Sub a-${Other}-b"), format!("a-{UNKNOWN}-b"));
    let doubling = (0..25).fold("x".to_owned(), |inner, _| format!("!Sub ['${{A}}${{A}}', {{A: {inner}}}]"));
    assert!(value(&doubling).as_str().unwrap().contains(UNKNOWN));
}

#[test]
fn unknown_parts_fit_anything_and_a_star_is_only_a_star() {
    assert!(fits(&format!("TCP {UNKNOWN} in {UNKNOWN}-1"), "tcp 10.0.0.0/8 in sg-1"));
    assert!(!fits(&format!("ab{UNKNOWN}ba"), "aba"));
    assert!(!fits("*.example.com", "www.example.com"));
}

#[test]
fn a_returned_template_is_read_even_where_a_question_mark_would_break_it() {
    let returned = Document::parse_returned(&as_returned("\u{feff}Description: 本 orders\n")).unwrap();
    assert!(fits(returned.root().get("Description").unwrap().text().unwrap(), "本 orders"));
    assert_eq!(Document::parse_returned("Description: 本?").unwrap().source(), "Description: 本?");
}

fn differing(declared: &Json, live: &Json) -> Vec<String> {
    compare(declared, live).filter(|(_, agrees)| !agrees).map(|(name, _)| name.to_owned()).collect()
}

#[test]
fn other_spellings_and_defaults_agree() {
    let declared = json!({"Size": "1.0", "On": "true", "Role": "web", "Name": "A.example.", "List": ["b", "a"],
        "Attributes": [{"Key": "a", "Value": "1"}], "Config": {"Set": "1"}, "Unread": "x", "Text": r#"{"a": 1}"#});
    let live = json!({"Size": 1, "On": true, "Role": "arn:aws:iam::1:role/web", "Name": "a.example", "List": ["a", "b"],
        "Attributes": [{"Key": "a", "Value": "1"}, {"Key": "b", "Value": "2"}], "Config": {"Set": 1, "More": 2}, "Text": {"a": 1}});
    assert_eq!(differing(&declared, &live), [""; 0]);
    assert_eq!(differing(&declared, &json!({"List": ["a", "b", "c"], "Size": 2})), ["List", "Size"]);
}

#[test]
fn a_policy_agrees_only_if_it_grants_the_same() {
    let of = |resource: &str| json!({"Policy": {"Statement": [{"Resource": resource}]}});
    for wider in ["*", "arn:aws:s3:::files/prod/*", "arn:aws:s3:::files/*"] {
        assert_eq!(differing(&of("arn:aws:s3:::files/Prod/*"), &of(wider)), ["Policy"], "{wider}");
    }
    let policy = |statements: Json| json!({"Policy": {"Statement": statements}});
    let allow = json!({"Effect": "Allow", "Principal": {"AWS": "111122223333"}, "Action": ["s3:*"]});
    let deny = json!({"Effect": "Deny", "Principal": "*", "Action": "s3:*", "Condition": {"Bool": {"k": "false"}}});
    let declared = policy(json!([allow, deny]));
    let respelt =
        json!({"Sid": "", "Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::111122223333:root"}, "Action": "s3:*"});
    assert_eq!(differing(&declared, &policy(json!([deny, respelt]))), [""; 0]);
    let public = json!({"Effect": "Allow", "Principal": "*", "Action": "s3:*"});
    let unconditional = json!({"Effect": "Deny", "Principal": "*", "Action": "s3:*"});
    for statements in [json!([allow, deny, public]), json!([allow]), json!([allow, unconditional])] {
        assert_eq!(differing(&declared, &policy(statements)), ["Policy"]);
    }
}
