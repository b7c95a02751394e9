//! The body of a pull request.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::json;
use unclick_changes::{Author, Change, Mode, Outcome, Place, Resolution};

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

const PIECES: [&str; 24] = [
    "@me", "#1", "<b>", "<!--", "`", "``", "```", "~~~", "\n", "\r", "\t", " ", "    ", "\\", "*", "_", "[a](b)", "-",
    "1.", "|", "&amp;", "word", ":", "$",
];

fn awkward_text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&PIECES[..]), 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_parser_finds_no_markup_of_the_users(texts in prop::array::uniform12(awkward_text())) {
        let [address, setting, code, cloud, reason, file, name, call, path, before, after, problem] = texts;
        let change = Change {
            reason: Some(reason),
            place: Some(Place { file, line: 1 }),
            author: Some(Author { name, identity: None, time: "now".into(), call }),
            ..changed(&address, &setting, json!(code), json!(cloud), Resolution::Conflict)
        };
        let outcome = Outcome { changes: vec![change], files: vec![edited(&path, &before, &after)], problems: vec![problem] };
        let (body, mut is_code, mut headings) = (outcome.markdown(Mode::Write), false, 0);
        for event in Parser::new_ext(&body, Options::all()) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => is_code = true,
                Event::End(TagEnd::CodeBlock) => is_code = false,
                Event::Start(Tag::Heading { .. }) => headings += 1,
                Event::Text(text) => prop_assert!(is_code || !text.contains(['@', '#', '<', '`', '&', '$', '[']), "{body}"),
                Event::Start(Tag::Paragraph | Tag::Strong | Tag::List(None) | Tag::Item) | Event::End(_) | Event::Code(_) => {}
                other => prop_assert!(false, "{other:?} in {body}"),
            }
        }
        prop_assert_eq!(headings, 3, "{}", body);
    }
}
