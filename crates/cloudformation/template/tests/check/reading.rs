//! Every way of writing a template means the same, and bad input is refused with its place.

use serde_json::json;
use unclick_template::{Document, MAX_BYTES, Template};

use crate::parse;

fn refusal(source: &str) -> String {
    Document::parse(source.to_owned()).and_then(|document| Template::of(&document).map(drop)).unwrap_err().to_string()
}

#[test]
fn short_forms_long_forms_and_json_mean_the_same() {
    let expected = json!({"A": {"Fn::GetAtt": ["Db", "Endpoint.Address"]}, "B": {"Fn::GetAZs": ""}, "C": [{"Ref": "X"}, "012", 1.5, "😀/"]});
    for source in [
        "A: !GetAtt Db.Endpoint.Address\nB: !GetAZs\nC: [!Ref X, 012, 1.5, 😀/]",
        "---\r\n# note\r\nA:\r\n  Fn::GetAtt: [Db, Endpoint.Address]\r\nB: {Fn::GetAZs: ''}\r\nC:\r\n- Ref: X\r\n- '012'\r\n- 1.5\r\n- 😀/\r\n",
        "{\n\t\"A\": {\"Fn::GetAtt\": \"Db.Endpoint.Address\"},\n\t\"B\":{\"Fn::GetAZs\":\"\"},\"C\": [{\"Ref\": \"X\"}, \"012\", 1.5, \"\\ud83d\\ude00\\/\"]}",
    ] {
        assert_eq!(parse(source).root().json(), expected, "{source}");
    }
}

#[test]
fn aliases_and_merge_keys_are_expanded_and_the_last_of_two_keys_wins() {
    let document = parse("A: &a {x: 1, y: 2}\nB: {<<: *a, y: 3}\nC: *a\nD: 1\nD: 2");
    assert_eq!(
        document.root().json(),
        json!({"A": {"x": 1, "y": 2}, "B": {"x": 1, "y": 3}, "C": {"x": 1, "y": 2}, "D": 2})
    );
}

#[test]
fn malformed_input_is_refused_with_its_position() {
    for (source, start) in [
        ("Resources:\n  A: [1, 2\n  B: 3\n", "line "),
        ("Resources:\n  é: 'open\n", "line 2, column "),
        ("{\"Resources\": {\n  \"A\": 1,,\n}}", "line 2, column 10: "),
        ("Resources: {}\n---\nResources: {}\n", "line 3, column 1: a template is one YAML document"),
        ("Resources: *nowhere\n", "line 1, column 12: "),
        ("Resources: &a [*a]\n", "line 1, column 16: an alias stands within"),
        ("? [a]\n: b\n", "line 1, column 3: a key must be text"),
        ("", "it is no CloudFormation template"),
        ("[1, 2]", "it is no CloudFormation template"),
    ] {
        assert!(refusal(source).starts_with(start), "{source}: {}", refusal(source));
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = |depth: usize| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    let laughs =
        (1..30).fold("a0: &a0 [x, x]\n".to_owned(), |text, at| format!("{text}a{at}: &a{at} [*a{0}, *a{0}]\n", at - 1));
    let chain = (1..200).fold("a0: &a0 x\n".to_owned(), |text, at| format!("{text}a{at}: &a{at} [*a{}]\n", at - 1));
    let many = (0..5001).fold("Resources:\n".to_owned(), |text, at| text + &format!("  R{at}: {{Type: T}}\n"));
    for (source, reason) in [
        (format!("Resources: {}", nested(101)), "nested deeper than the limit"),
        (format!("{{\"Resources\": {}}}", nested(101)), "nested deeper than the limit"),
        (format!("{{\"Resources\": {}}}", nested(100_000)), "line 1"),
        (format!("Resources: {}", nested(51).replace('[', "!If [")), "nested deeper than the limit"),
        (chain, "nested deeper than the limit"),
        (laughs, "aliases expand past the limit"),
        ("#".repeat(MAX_BYTES + 1), "larger than the limit"),
        (many, "limit of 5000 resources"),
    ] {
        assert!(refusal(&source).contains(reason), "{}", refusal(&source));
    }
}
