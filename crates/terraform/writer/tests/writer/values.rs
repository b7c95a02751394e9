//! What is written evaluates to the very value that was proven.

use unclick_model::program::{Module, Source};
use unclick_model::{Expr, Value};

use crate::cases::{self, HOLE, value_of};
use crate::programs::{file_text, program, variable};
use crate::tools::{TOOLS, Workspace};

fn as_locals(cases: &[Expr]) -> Module {
    Module {
        locals: cases.iter().enumerate().map(|(at, case)| (format!("case_{at}"), case.clone())).collect(),
        variables: vec![variable(HOLE.0, Source::Given(Expr::text(HOLE.1)))],
        ..Module::default()
    }
}

/// `root` is where the module keeps its cases: `local` or `var`.
fn assert_faithful(module: Module, root: &str, cases: &[Expr]) {
    let program = program(module);
    let names: Vec<String> = (0..cases.len()).map(|at| format!("{root}.case_{at}")).collect();
    for tool in TOOLS {
        let workspace = Workspace::new(tool, &program);
        let found = workspace.evaluate(&names);
        assert_eq!(found.len(), cases.len());
        let wrong: Vec<String> = cases
            .iter()
            .zip(found)
            .filter(|(case, found)| value_of(case) != Value::from(found.clone()))
            .map(|(case, found)| format!("{case:?} gave {found} from\n{}", code_of(case)))
            .collect();
        assert!(wrong.is_empty(), "{tool} read {} differently:\n{:.6000}", wrong.len(), wrong.join("\n"));
        workspace.assert_formatted();
    }
}

fn code_of(case: &Expr) -> String {
    file_text(&program(as_locals(std::slice::from_ref(case))), "locals.tf")
}

#[test]
#[ignore = "needs the test tools"]
fn known_awkward_values_keep_their_value() {
    let cases = cases::fixed();
    assert_faithful(as_locals(&cases), "local", &cases);
}

#[test]
#[ignore = "needs the test tools"]
fn random_values_keep_their_value() {
    let cases = cases::random(1000);
    let heredocs = cases.iter().filter(|case| code_of(case).contains("<<-")).count();
    assert!(heredocs > 150, "only {heredocs} cases are heredocs");
    assert_faithful(as_locals(&cases), "local", &cases);
}

#[test]
#[ignore = "needs the test tools"]
fn variables_keep_their_value_from_every_source() {
    let texts = cases::random_texts(300);
    let declare = |(at, text): (usize, &String)| {
        let source = match at % 3 {
            0 => Source::Secret(Some(text.clone())),
            1 => Source::Given(Expr::text(text)),
            _ => Source::Optional(Expr::text(text)),
        };
        let mut declared = variable(&format!("case_{at}"), source);
        declared.description.clone_from(text);
        declared
    };
    let module = Module { variables: texts.iter().enumerate().map(declare).collect(), ..Module::default() };
    assert_faithful(module, "var", &texts.iter().map(Expr::text).collect::<Vec<_>>());
}

#[test]
fn a_script_is_a_heredoc_that_ends_at_a_marker_it_does_not_hold() {
    let code = code_of(&Expr::text("cat <<EOT\n  ${HOME}\n\nEOT\n"));
    assert_eq!(code, "locals {\n  case_0 = <<-END\n    cat <<EOT\n      $${HOME}\n\n    EOT\n  END\n}\n");
}

#[test]
fn a_file_in_a_map_and_a_script_that_ends_a_list_are_heredocs() {
    let value = Value::from(serde_json::json!({"a": "1", "b.conf": "x\ny\n", "command": ["p\nq\n", "r\ns\n"]}));
    let expected = r#"locals {
  case_0 = {
    a = "1"

    "b.conf" = <<-EOT
      x
      y
    EOT

    command = [
      "p\nq\n",
      <<-EOT
        r
        s
      EOT
    ]
  }
}
"#;
    assert_eq!(code_of(&Expr::from(&value)), expected);
}

#[test]
fn text_that_a_heredoc_would_alter_is_quoted() {
    for (text, quoted) in [("a\r\nb\r\n", r#""a\r\nb\r\n""#), ("a\nb", r#""a\nb""#), ("  a\n  b\n", r#""  a\n  b\n""#)]
    {
        assert_eq!(code_of(&Expr::text(text)), format!("locals {{\n  case_0 = {quoted}\n}}\n"));
    }
}

#[test]
fn characters_that_an_editor_would_hide_are_spelt_out() {
    let code = code_of(&Expr::text("\u{1b}[2J\u{202e}本番"));
    assert!(code.contains(r#""\u001b[2J\u202e本番""#), "{code}");
}
