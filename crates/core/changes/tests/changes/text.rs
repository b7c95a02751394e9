//! The listing for a terminal.

use serde_json::json;
use unclick_changes::{Author, Change, Mode, Outcome, Place, Resolution};
use unclick_console::{BAD, DOUBTFUL, GOOD};

use crate::outcomes::{changed, edited, mixed, of};

fn unstyled(text: String) -> String {
    let styles = [GOOD, DOUBTFUL, BAD].into_iter().flat_map(|style| [format!("{style}"), format!("{style:#}")]);
    styles.fold(text, |text, style| text.replace(&style, ""))
}

fn text(outcome: &Outcome) -> String {
    unstyled(outcome.text(Mode::Write))
}

#[test]
fn findings_come_first_and_say_what_to_do() {
    let expected = r#"3 changes written in 2 files; 1 change needs your attention; 1 change left alone; 1 problem kept something from being looked at.
Each value is shown as the code had it, and then as the cloud has it.

Conflicts: both the code and the cloud have changed
~ aws_sqs_queue.mail
    ~ tags.Team: "web" -> "data"
      at infra/main.tf:9
      The state has "ops".
  Decide which is right. Put the cloud's value in the code to keep it, or apply the code to undo it.

Written into the code
~ aws_sqs_queue.jobs
    ~ delay_seconds: 30 -> 60
      at infra/main.tf:2, by alice on 2026-03-04T05:06:07Z with SetQueueAttributes
    ~ tags.Token: (secret) changed
+ aws_sns_topic.alerts (alerts) in infra was made in the cloud

Left alone: a controller moves the value
~ aws_ecs_service.web
    ~ desired_count: 2 -> 5

Not looked at
? kms:ListKeys was denied

The file infra/secrets.auto.tfvars holds secrets or is not text, so its diff is not shown.
"#;
    assert_eq!(text(&mixed()), expected);
}

#[test]
fn the_summary_claims_no_edit_that_was_not_made() {
    assert_eq!(text(&Outcome::default()), "No changes.\n");
    assert!(mixed().summary(Mode::Check).starts_with("3 changes to write in 2 files;"));
    assert!(!mixed().text(Mode::Check).contains("Written"));
    let finding = of(changed("a.b", "size", json!(1), json!(2), Resolution::NotEditable));
    assert_eq!(finding.summary(Mode::Write), "Nothing written; 1 change needs your attention.");
}

#[test]
fn a_long_value_shows_only_what_differs() {
    let shown = |code, cloud| text(&of(changed("a.b", "policy", code, cloud, Resolution::Written)));
    let policy = |effect: &str| json!({"Statement": [{"Effect": effect, "Resource": "x".repeat(200)}]}).to_string();
    let policies = shown(json!(policy("Allow")), json!(policy("Deny")));
    assert!(policies.ends_with("~ a.b\n    ~ policy.Statement[0].Effect: \"Allow\" -> \"Deny\"\n"), "{policies}");
    let scripts = shown(json!("1\n2\n3\n4\nstart\n"), json!("1\n2\n3\n4\nenable\n"));
    assert!(scripts.contains("policy:\n      |   3\n      |   4\n      | - start\n      | + enable\n"), "{scripts}");
    // The lines are "#!/bin/sh", "set -e", and "echo one" or "echo two".
    let encoded = shown(json!("IyEvYmluL3NoCnNldCAtZQplY2hvIG9uZQo="), json!("IyEvYmluL3NoCnNldCAtZQplY2hvIHR3bwo="));
    assert!(encoded.contains("policy (decoded):") && encoded.contains("| + echo two"), "{encoded}");
}

#[test]
fn no_text_of_the_users_steers_the_terminal() {
    let bad = || "a\u{1b}]0;x\u{7}\r\u{9b}\u{202e}b".to_owned();
    let change = Change {
        folder: Some(bad()),
        reason: Some(bad()),
        place: Some(Place { file: bad(), line: 1 }),
        author: Some(Author { name: bad(), identity: None, time: bad(), call: bad() }),
        ..changed(&bad(), &bad(), json!(bad()), json!(bad() + "\n\n\n"), Resolution::Written)
    };
    let outcome = Outcome { changes: vec![change], files: vec![edited(&bad(), "", &bad())], problems: vec![bad()] };
    for shown in [text(&outcome), unstyled(outcome.styled_diff()), outcome.markdown(Mode::Write)] {
        assert!(!shown.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'), "{shown:?}");
        assert!(shown.contains(r"a\u{1b}]0;x"), "{shown}");
    }
}
