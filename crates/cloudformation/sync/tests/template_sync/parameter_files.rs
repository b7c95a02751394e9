//! A parameter file is read in each form that people use, and edited in that form.

use unclick_template_sync::ParameterFile;

use crate::values;

fn parse(text: &str) -> ParameterFile {
    ParameterFile::parse(text.to_owned()).unwrap()
}

#[test]
fn a_value_is_changed_and_another_added() {
    for (before, after) in [
        (
            "[\n  {\"ParameterKey\": \"A\", \"ParameterValue\": \"1\"}\n]\n",
            "[\n  {\"ParameterKey\": \"A\", \"ParameterValue\": \"2\"},\n  {\"ParameterKey\": \"B\", \"ParameterValue\": \"b\"}\n]\n",
        ),
        (
            "[\n  {\n    \"ParameterKey\": \"A\",\n    \"ParameterValue\": \"1\"\n  }\n]\n",
            "[\n  {\n    \"ParameterKey\": \"A\",\n    \"ParameterValue\": \"2\"\n  },\n  {\n    \"ParameterKey\": \"B\",\n    \"ParameterValue\": \"b\"\n  }\n]\n",
        ),
        ("[\"A=1\"]", "[\"A=2\", \"B=b\"]"),
        (
            "{\"Parameters\": {\"A\": \"1\"}, \"Tags\": {\"A\": \"t\"}}",
            "{\"Parameters\": {\"A\": \"2\", \"B\": \"b\"}, \"Tags\": {\"A\": \"t\"}}",
        ),
        ("{\n  \"A\": 1\n}\n", "{\n  \"A\": 2,\n  \"B\": \"b\"\n}\n"),
        (
            "template-file-path: web.yaml\nparameters:\n  A: 1  # why\n",
            "template-file-path: web.yaml\nparameters:\n  A: 2  # why\n  B: b\n",
        ),
        (
            "- ParameterKey: A\n  ParameterValue: '1'\n",
            "- ParameterKey: A\n  ParameterValue: '2'\n- ParameterKey: B\n  ParameterValue: b\n",
        ),
        ("# live\nA=\"1\"\n\n", "# live\nA=\"2\"\n\nB=b\n"),
    ] {
        for newline in ["\n", "\r\n"] {
            let file = parse(&before.replace('\n', newline));
            assert_eq!(file.values(), values(&[("A", "1")]), "{before}");
            assert_eq!(file.with(&values(&[("A", "2"), ("B", "b")])).unwrap().text(), after.replace('\n', newline));
        }
    }
}

#[test]
fn an_empty_file_and_a_previous_value_get_one() {
    let wanted = values(&[("A", "x"), ("B", "y")]);
    for file in [
        ParameterFile::empty(),
        parse("[]"),
        parse("{}"),
        parse("[{\"ParameterKey\": \"A\", \"UsePreviousValue\": true}]"),
    ] {
        assert!(file.values().is_empty());
        let edited = file.with(&wanted).unwrap();
        serde_json::from_str::<serde_json::Value>(edited.text()).unwrap();
        assert!(edited.values() == wanted && !edited.text().contains("Previous"));
    }
}

#[test]
fn a_fault_is_named_and_no_value_is_quoted() {
    for (text, fault) in [
        ("[{\"ParameterKey\": \"A\",\n\"ParameterValue\": s3cret}]", "line 2"),
        ("[{\"Key\": \"s3cret\"}]", "line 1 gives no parameter"),
        ("A=s3cret\nA=2\n", "gives A twice"),
        ("A=1\ns3cret\n", "line 2 gives no parameter"),
    ] {
        let message = ParameterFile::parse(text.to_owned()).err().unwrap().to_string();
        assert!(message.contains(fault) && !message.contains("s3cret"), "{message}");
    }
    assert!(parse("A=1\n").with(&values(&[("A", "one\ntwo")])).is_err());
}
