//! The body of a pull request.

use serde_json::json;
use unclick_changes::{Change, Mode, Outcome, Resolution};

use crate::outcomes::{changed, edited, mixed, of};

const GITHUB_LIMIT: usize = 65_536;

#[test]
fn the_body_has_each_change_and_each_diff() {
    let expected = r#"**3 changes written in 2 files; 1 change needs your attention; 1 change left alone; 1 problem kept something from being looked at.**

Each value is shown as the code had it, and then as the cloud has it.

### Conflicts: both the code and the cloud have changed

Decide which is right. Put the cloud's value in the code to keep it, or apply the code to undo it.

- `aws_sqs_queue.mail`
  - `tags.Team`: `"web"` → `"data"`
  - at `infra/main.tf:9`
  - The state has `"ops"`.

### Not looked at

- `kms:ListKeys` was denied

### Written into the code

- `aws_sqs_queue.jobs`
  - `delay_seconds`: `30` → `60`
  - at `infra/main.tf:2`, by `alice` on `2026-03-04T05:06:07Z` with `SetQueueAttributes`
- `aws_sqs_queue.jobs`
  - `tags.Token`: a secret has changed, and its value is not shown
- `aws_sns_topic.alerts` (`alerts`) in `infra` was made in the cloud

### Left alone: a controller moves the value

- `aws_ecs_service.web`
  - `desired_count`: `2` → `5`

### Files

- `infra/secrets.auto.tfvars` holds secrets or is not text, so its diff is not shown.
- `infra/main.tf`
  ```diff
  @@ -1,3 +1,3 @@
   locals {
  -  delay = 30
  +  delay = 60
   }
  ```
"#;
    assert_eq!(mixed().markdown(Mode::Write), expected);
}

#[test]
fn the_users_text_is_only_ever_code() {
    let reason = "1. Ask @ops about <b>#12</b> or deadbeef,\n# see `var.x` at www.example.com :smile: and ``this`.";
    let change = changed("`a`", "tags[\"@all\"]", json!("``<img>"), json!("1\n```\n@me\n"), Resolution::Conflict);
    let mut outcome = of(Change { reason: Some(reason.into()), ..change });
    outcome.files.push(edited("a.tf", "", "````\n@you\n"));
    let body = outcome.markdown(Mode::Write);
    for part in [
        "- `` `a` ``\n  - `tags[\"@all\"]`:\n    ````diff\n    - ``<img>\n    + 1\n    + ```\n    + @me\n",
        "  - `1`. Ask `@ops` about `<b>#12</b>` or `deadbeef, #` see `var.x` at `www.example.com :smile`: and ``` ``this` ```.\n",
        "  `````diff\n  @@ -0,0 +1,2 @@\n  +````\n  +@you\n  `````\n",
    ] {
        assert!(body.contains(part), "{part} is not in {body}");
    }
}

#[test]
fn a_large_outcome_fits_and_keeps_its_findings() {
    let many = |count: usize, result| {
        (0..count).map(move |at| changed(&format!("a.n{at}"), "name", json!("é".repeat(90)), json!(at), result))
    };
    let huge = changed("a.huge", "text", json!("x".repeat(100_000)), json!("y\n".repeat(9000)), Resolution::Unproven);
    let outcome = Outcome {
        changes: many(900, Resolution::Written).chain(many(900, Resolution::Conflict)).chain([huge]).collect(),
        files: (0..300).map(|at| edited(&format!("{at}.tf"), "", &"line\n".repeat(at * 2))).collect(),
        problems: vec!["a listing was denied".into()],
    };
    let body = outcome.markdown(Mode::Write);
    assert!(body.len() < GITHUB_LIMIT - 2000, "{}", body.len());
    assert!(body.contains("`a.huge`") && body.contains("a listing was denied"));
    assert_eq!(body.matches("```").count() % 2, 0);
    let counts = body.split("There is no room here for ").skip(1).filter_map(|rest| rest.split_once(" changes."));
    let left_out: usize = counts.filter_map(|(count, _)| count.parse::<usize>().ok()).sum();
    assert_eq!(body.matches("\n- `a.").count() + left_out, outcome.changes.len());
}
