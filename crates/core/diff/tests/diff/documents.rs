//! Of a long value, the listing shows only what differs.

use serde_json::{Value as Json, json};

use crate::snapshots::{changes, diff, queue, with_secrets};

/// The lines under the resource's heading, without their indentation.
fn listed(old: &Json, new: &Json) -> Vec<String> {
    let [old, new] = [old, new].map(|value| with_secrets(&json!({"doc": value}), &json!({"key": "hunter12345"})));
    let text = diff(&old, &new).text();
    assert!(!text.contains("hunter"), "{text}");
    text.lines().skip(3).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

fn container(name: &str, image: &str) -> Json {
    let labels: serde_json::Map<_, _> = (0..12).map(|at| (format!("{name}{at:02}"), json!(at))).collect();
    json!({"cpu": 1, "essential": true, "image": image, "labels": labels, "name": name})
}

#[test]
fn json_text_shows_only_the_member_that_differs() {
    let [old, new] = ["v1", "v2"].map(|image| json!(json!([container("web", image)]).to_string()));
    assert_eq!(listed(&old, &new), [r#"~ doc[0].image: "v1" -> "v2""#]);
}

#[test]
fn json_text_with_a_secret_shows_only_the_lines_that_differ() {
    let [old, new] = ["v1", "v2"].map(|image| {
        let rest = container("web", image).to_string();
        json!({"$concat": [r#"{"auth":""#, {"$secret": "key"}, format!("\",{}", &rest[1..])]})
    });
    let expected = [
        "~ doc:",
        r#""cpu": 1,"#,
        r#""essential": true,"#,
        r#"- "image": "v1","#,
        r#"+ "image": "v2","#,
        r#""labels": {"#,
        r#""web00": 0,"#,
    ];
    assert_eq!(listed(&old, &new), expected);
}

#[test]
fn json_text_that_differs_only_in_spelling_still_shows_where() {
    let [old, new] = ["", " "].map(|space| {
        let rest = format!("\",\"rest\":{}{space}}}", container("web", "v1"));
        json!({"$concat": [r#"{"auth":""#, {"$secret": "key"}, rest]})
    });
    let lines = listed(&old, &new);
    assert!(lines[1].ends_with(r#""web"}}"#) && lines[2].ends_with(r#""web"} }"#), "{lines:?}");
}

#[test]
fn a_long_line_shows_only_the_stretches_that_differ() {
    let filler = "é ".repeat(200);
    let [old, new] = ["old", "new"].map(|word| json!(format!("{filler}{word} {filler}{word} {filler}")));
    let context = "é ".repeat(15);
    let shown = |sign, word| format!("{sign} ...{context}{word} {context}...{context}{word} {context}...");
    assert_eq!(listed(&old, &new), ["~ doc:".to_owned(), shown('-', "old"), shown('+', "new")]);
}

#[test]
fn a_long_line_of_context_is_cut() {
    let [old, new] = ["old", "new"].map(|word| json!(format!("{}\n{word}\nend", "x".repeat(500))));
    let cut = format!("{0}...{0}", "x".repeat(30));
    assert_eq!(listed(&old, &new), ["~ doc:", &cut, "- old", "+ new", "end"]);
}

#[test]
fn long_members_of_a_set_are_listed_against_their_counterparts() {
    let [old, new] = ["v1", "v2"].map(|image| json!({"$set": [container("web", image), container("log", image)]}));
    let lines = listed(&old, &new);
    let signed: Vec<_> = lines.iter().filter(|line| line.starts_with(['~', '-', '+'])).collect();
    assert_eq!(signed, ["~ doc[]:", r#"- "image": "v1","#, r#"+ "image": "v2","#].repeat(2));
    // The JSON form still has two removed members and two added ones.
    assert_eq!(changes(&diff(&queue(&json!({"doc": old})), &queue(&json!({"doc": new})))).len(), 4);
}

#[test]
fn members_of_a_set_that_share_little_are_listed_whole() {
    let set = |names: [&str; 2]| json!({"$set": names.map(|name| container(name, name))});
    let lines = listed(&set(["a", "b"]), &set(["c", "d"]));
    let headings: Vec<_> = lines.iter().filter(|line| line.contains("doc[]")).collect();
    assert_eq!(headings, ["- doc[]:", "- doc[]:", "+ doc[]:", "+ doc[]:"]);
}
