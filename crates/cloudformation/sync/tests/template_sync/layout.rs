//! An edit changes the fewest characters, in the style of its surroundings.

use serde_json::{Value as Json, json};

use crate::{Case, queue};

#[test]
fn a_value_keeps_its_quotes_and_a_text_stays_text() {
    for (old, live, new) in [
        ("'60'", json!(90), "'90'"),
        ("\"60\"", json!(90), "\"90\""),
        ("60", json!("90"), "90"),
        ("plain", json!("it's: #1"), "\"it's: #1\""),
        ("'one'", json!("it's"), "'it''s'"),
        ("plain", json!("no"), "\"no\""),
        ("plain", json!("one\ntwo"), "|-\n        one\n        two"),
        ("|\n  one\n  two", json!("one\nthree\n"), "|\n        one\n        three"),
    ] {
        let before = old.replace('\n', "\n      ");
        for newline in ["\n", "\r\n"] {
            let source = queue("", &format!("KmsMasterKeyId: {old}\nDelaySeconds: 1")).replace('\n', newline);
            Case::new(&source)
                .set("Jobs/KmsMasterKeyId", live.clone())
                .gives(&[(&before.replace('\n', newline), &new.replace('\n', newline))]);
        }
    }
}

#[test]
fn a_list_grows_and_shrinks_in_its_own_form() {
    let role = |list: &str| {
        format!(
            "Resources:\n  Role:\n    Type: AWS::IAM::Role\n    Properties:\n      ManagedPolicyArns:{list}\n      Path: /\n"
        )
    };
    for (before, grown, shrunk) in [
        (" [a, b]", " [a, b, c]", " [b]"),
        (
            " [\n        a,  # one\n        b  # two\n      ]",
            " [\n        a,  # one\n        b,  # two\n        c\n      ]",
            " [\n        b  # two\n      ]",
        ),
        ("\n      - 'a'\n      - 'b'  # two", "\n      - 'a'\n      - 'b'  # two\n      - 'c'", "\n      - 'b'  # two"),
        (
            "\n        # one\n        - a\n        # two\n        - b",
            "\n        # one\n        - a\n        # two\n        - b\n        - c",
            "\n        # two\n        - b",
        ),
        (
            "\n        # both\n        - a\n        - b",
            "\n        # both\n        - a\n        - b\n        - c",
            "\n        # both\n        - b",
        ),
    ] {
        Case::new(&role(before)).set("Role/ManagedPolicyArns/2", "c").gives(&[(before, grown)]);
        Case::new(&role(before)).set("Role/ManagedPolicyArns/0", Json::Null).gives(&[(before, shrunk)]);
    }
}

#[test]
fn properties_come_and_go_with_the_first_and_the_last() {
    let (bare, properties) =
        ("Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n", "    Properties:\n      DelaySeconds: 5\n");
    Case::new(bare).set("Jobs/DelaySeconds", 5).gives(&[(bare, &format!("{bare}{properties}"))]);
    Case::new(&format!("{bare}{properties}")).set("Jobs/DelaySeconds", Json::Null).gives(&[(properties, "")]);
}

#[test]
fn json_keeps_its_indentation() {
    let source = "{\n\t\"Resources\": {\n\t\t\"Jobs\": {\n\t\t\t\"Type\": \"AWS::SQS::Queue\",\n\t\t\t\"Properties\": {\n\
        \t\t\t\t\"DelaySeconds\": 1,\n\t\t\t\t\"Tags\": [\n\t\t\t\t\t{\"Key\": \"A\", \"Value\": \"a\"}\n\t\t\t\t],\n\
        \t\t\t\t\"VisibilityTimeout\": \"60\"\n\t\t\t}\n\t\t}\n\t}\n}\n";
    let case = Case::new(source).set("Jobs/DelaySeconds", Json::Null).set("Jobs/VisibilityTimeout", 90);
    case.set("Jobs/Tags/1", json!({"Key": "B", "Value": "b"})).gives(&[
        ("\t\t\t\t\"DelaySeconds\": 1,\n", ""),
        ("\"a\"}", "\"a\"},\n\t\t\t\t\t{\"Key\": \"B\", \"Value\": \"b\"}"),
        ("60", "90"),
    ]);
}

#[test]
fn an_alias_gives_way_and_its_anchor_stays() {
    let source = queue("", "DelaySeconds: &wait 5")
        + "  Mail:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySeconds: *wait\n";
    Case::new(&source).set("Mail/DelaySeconds", 9).gives(&[("*wait", "9")]);
    assert!(
        Case::new(&source)
            .set("Jobs/DelaySeconds", 9)
            .leaves("Jobs DelaySeconds NotEditable")
            .0
            .reason
            .unwrap()
            .contains("alias")
    );
}
