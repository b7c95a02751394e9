//! The listing.

use serde_json::json;

use crate::snapshots::{diff, queue, resource, snapshot};

#[test]
fn it_sums_up_the_differences_and_then_lists_each_kind() {
    let script = |word: &str| format!("1\n2\n3\n{word}\n5\n6\n7\n8\n9\n{word}");
    let old = snapshot(&json!({"resources": [
        resource("queue", "gone", &json!({})),
        resource("queue", "hidden", &json!({})),
        resource("queue", "q", &json!({"name": "jobs", "size": 1, "tags": {"a": "x"}, "script": script("old")})),
    ]}));
    let new = snapshot(&json!({
        "resources": [
            resource("queue", "fresh", &json!({"tags": {"Name": "Fresh"}})),
            resource("queue", "q", &json!({"name": "jobs", "size": 2, "tags": {"b": "y"}, "script": script("new")})),
        ],
        "findings": [{"kind": "skipped", "type": "queue", "region": "north", "id": "hidden", "reason": "a stack owns it"}],
    }));
    let expected = r#"1 added, 1 removed, 1 changed; 1 not compared.

+ queue north fresh (Fresh)

- queue north gone

~ queue north q (jobs)
    ~ script:
          2
          3
        - old
        + new
          5
          6
        ...
          8
          9
        - old
        + new
    ~ size: 1 -> 2
    - tags.a: "x"
    + tags.b: "y"

Not compared, because the new snapshot lacks it: a stack owns it
? queue north hidden
"#;
    assert_eq!(diff(&old, &new).text(), expected);
}

#[test]
fn no_text_of_a_users_steers_the_terminal_or_starts_a_line() {
    let hostile = "\u{1b}[2J\r\u{9b}\u{202e}\n- fake";
    let config = json!({"name": hostile, "tags": {hostile: hostile}, "script": hostile.repeat(5)});
    let text = diff(&queue(&json!({})), &queue(&config)).text();
    assert!(!text.contains(['\u{1b}', '\r', '\u{9b}', '\u{202e}']) && !text.contains("\n- fake"), "{text:?}");
    assert!(text.contains(r"\u{1b}[2J\r"), "{text}");
}

#[test]
fn a_large_account_gives_a_short_listing() {
    let many = |size: u8| {
        (0..20_000).map(move |at| resource("queue", &at.to_string(), &json!({"size": if at == 7 { size } else { 0 }})))
    };
    let [old, new] = [1, 2].map(|size| snapshot(&json!({"resources": many(size).collect::<Vec<_>>()})));
    assert_eq!(diff(&old, &new).text(), "0 added, 0 removed, 1 changed.\n\n~ queue north 7\n    ~ size: 1 -> 2\n");
    let text = diff(&old, &snapshot(&json!({"regions": ["south"]}))).text();
    assert!(
        text.starts_with("No differences; 20000 not compared.\n\n") && text.ends_with("? and 19990 more\n"),
        "{text}"
    );
}
