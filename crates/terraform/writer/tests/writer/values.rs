//! What is written evaluates to the very value that was proven, in both syntaxes.

use std::collections::BTreeMap;

use unclick_model::program::{Module, Output, Source, Variable};
use unclick_model::{Expr, Root, Value};
use unclick_terraform::{Style, write};
use unclick_testkit::TOOLS;

use crate::cases::{self, HOLE, value_of};
use crate::programs::{file_text, program, variable};
use crate::tools::{assert_formatted, plan};

fn as_locals(cases: &[Expr]) -> Module {
    Module {
        locals: cases.iter().enumerate().map(|(at, case)| (format!("case_{at}"), case.clone())).collect(),
        variables: vec![variable(HOLE.0, Source::Given(Expr::text(HOLE.1)))],
        ..Module::default()
    }
}

/// `root` is where the module keeps its cases: in locals or in variables.
fn assert_faithful(mut module: Module, root: fn(String) -> Root, cases: &[Expr]) {
    let value = Expr::List((0..cases.len()).map(|at| root(format!("case_{at}")).whole()).collect());
    module.outputs.push(Output { name: "asked".into(), description: HOLE.1.into(), value });
    let program = program(module);
    let code = || write(&program, Style::default());
    for (syntax, mut files) in [("HCL", code().hcl()), ("JSON", code().json(&BTreeMap::new()).unwrap())] {
        TOOLS.iter().for_each(|tool| assert_formatted(tool, &files));
        // It asks for a provider.
        files.retain(|file| !file.path.starts_with("versions.tf"));
        for tool in TOOLS {
            let plan = plan(tool, &files);
            let found = plan["output_changes"]["asked"]["after"].as_array().unwrap();
            assert_eq!(found.len(), cases.len());
            let wrong = cases.iter().zip(found).filter(|(case, found)| value_of(case) != Value::from((*found).clone()));
            let wrong: Vec<String> = wrong.map(|(case, found)| format!("{case:?} gave {found}")).collect();
            assert!(
                wrong.is_empty(),
                "{tool} read {} differently in {syntax}:\n{:.6000}",
                wrong.len(),
                wrong.join("\n")
            );
            let read = &plan["configuration"]["root_module"];
            assert_eq!(read["outputs"]["asked"]["description"], HOLE.1);
            for declared in &program.roots[0].module.variables {
                let description = read["variables"][&declared.name]["description"].as_str().unwrap_or_default();
                assert_eq!(description, declared.description);
            }
        }
    }
}

fn code_of(case: &Expr) -> String {
    file_text(&program(as_locals(std::slice::from_ref(case))), "locals.tf")
}

#[test]
#[ignore = "needs the test tools"]
fn known_awkward_values_keep_their_value() {
    let cases = cases::fixed();
    assert_faithful(as_locals(&cases), Root::Local, &cases);
}

#[test]
#[ignore = "needs the test tools"]
fn random_values_keep_their_value() {
    let cases = cases::random(1000);
    let heredocs = cases.iter().filter(|case| code_of(case).contains("<<-")).count();
    assert!(heredocs > 150, "only {heredocs} cases are heredocs");
    assert_faithful(as_locals(&cases), Root::Local, &cases);
}

#[test]
#[ignore = "needs the test tools"]
fn variables_keep_their_value_and_description_from_every_source() {
    let declare = |(at, text): (usize, String)| {
        let keyed = Expr::Map([(text.clone(), Expr::text(&text))].into());
        let value = if at % 3 == 0 || at % 2 == 0 { Expr::text(&text) } else { keyed };
        let source = match at % 3 {
            0 => Source::Secret(Some(text.clone())),
            1 => Source::Given(value.clone()),
            _ => Source::Optional(value.clone()),
        };
        (Variable { description: text, ..variable(&format!("case_{at}"), source) }, value)
    };
    let (variables, values): (_, Vec<_>) = cases::random_texts(600).into_iter().enumerate().map(declare).unzip();
    assert_faithful(Module { variables, ..Module::default() }, Root::Variable, &values);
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
