use serde_json::{Value as Json, json};
use unclick_edit::{Cause, Sides};
use unclick_model::{Expr, Step, Value};

/// The differences of an argument `a`, where the code is as it is written.
fn compared(state: Json, cloud: Json, code: Json) -> Vec<String> {
    let side = |value| Expr::Block([("a".to_owned(), Expr::from(&Value::from(value)))].into());
    let [state, cloud, code] = [state, cloud, code].map(side);
    let said = |cause| match cause {
        Cause::Cloud(value) => value.evaluate(&|_| Value::Null).to_json().to_string(),
        other => format!("{other:?}"),
    };
    let found = Sides { written: &code, state: &state, cloud: &cloud, code: &code }.differences();
    found
        .into_iter()
        .map(|difference| format!("{} {}", Step::dotted(&difference.path), said(difference.cause)))
        .collect()
}

#[test]
fn only_the_side_that_moved_wins() {
    assert_eq!(compared(json!(1), json!(2), json!(1)), ["a 2"]);
    assert_eq!(compared(json!(1), json!(1), json!(3)), ["a Code"]);
    assert_eq!(compared(json!(1), json!(2), json!(3)), ["a Both"]);
    assert!(compared(json!(1), json!(2), json!(2)).is_empty());
    assert_eq!(compared(json!("x"), json!(""), json!("x")), ["a null"]);
    assert_eq!(compared(json!(true), json!(false), json!(true)), ["a false"]);
}

#[test]
fn each_key_of_a_map_is_judged_alone() {
    let found =
        compared(json!({"x": "1", "y": "1"}), json!({"x": "2", "y": "1", "z": ""}), json!({"x": "1", "y": "3"}));
    assert_eq!(found, ["a.x \"2\"", "a.y Code", "a.z \"\""]);
}

#[test]
fn a_list_keeps_what_the_code_added_or_dropped() {
    assert_eq!(compared(json!(["x", "y"]), json!(["x", "y", "z"]), json!(["y"])), [r#"a ["y","z"]"#]);
    assert_eq!(compared(json!(["x", "y"]), json!(["x"]), json!(["w", "x", "y"])), [r#"a ["w","x"]"#]);
    assert_eq!(compared(json!(["x", "y"]), json!(["y", "x"]), json!(["x", "y"])), [r#"a ["y","x"]"#]);
    assert_eq!(compared(json!(["x", "y"]), json!(["x", "y", "z"]), json!(["y", "z"])), ["a Code"]);
}

#[test]
fn an_element_that_one_side_dropped_and_the_other_changed_is_a_conflict() {
    let rules = |port: Option<u16>| {
        [json!({"name": "x"})].into_iter().chain(port.map(|port| json!({"name": "y", "port": port}))).collect::<Json>()
    };
    assert_eq!(compared(rules(Some(1)), rules(None), rules(Some(2))), ["a Both"]);
    assert_eq!(compared(rules(Some(1)), rules(Some(2)), rules(None)), ["a Both"]);
}

#[test]
fn a_document_is_compared_by_its_values_unless_only_its_text_differs() {
    let old = json!("{\"x\": \"get\", \"y\": 1}");
    assert_eq!(
        compared(old.clone(), json!("{\"y\":1,\"x\":[\"get\",\"put\"]}"), old.clone()),
        [r#"a.x ["get","put"]"#]
    );
    assert_eq!(compared(old.clone(), json!("{\"y\":1,\"x\":\"get\"}"), old), [r#"a "{\"y\":1,\"x\":\"get\"}""#]);
}
