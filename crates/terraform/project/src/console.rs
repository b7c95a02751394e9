//! Asks the project's `console` for a value.

use std::path::Path;
use std::{env, fs};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hcl::edit::expr::{
    BinaryOperator, Expression, ForCond, ForIntro, ObjectKey, ObjectKeyMut, ObjectValue, ObjectValueTerminator, Splat,
};
use hcl::edit::template::{ForDirective, IfDirective, StringTemplate};
use hcl::edit::visit_mut::{self, VisitMut};
use hcl::edit::{Decorate, Decorated, Ident};
use serde_json::Value;

use crate::{Error, Project};

/// The console reads one line at a time, so line breaks and comments must go.
struct OneLine;

impl VisitMut for OneLine {
    fn visit_expr_mut(&mut self, node: &mut Expression) {
        match node {
            Expression::HeredocTemplate(text) => {
                *node = StringTemplate::from(std::mem::take(&mut text.template)).into()
            }
            Expression::Array(items) => items.set_trailing(""),
            // The visitor does not go into keys, and a new object has no comments of its own.
            Expression::Object(items) => {
                let item = |(mut key, value): (ObjectKey, ObjectValue)| {
                    if let ObjectKey::Expression(key) = &mut key {
                        self.visit_expr_mut(key);
                    }
                    (key, value)
                };
                *items = std::mem::take(items).into_iter().map(item).collect();
            }
            Expression::FuncCall(call) => call.args.set_trailing(""),
            Expression::Traversal(path) => path.operators.iter_mut().for_each(|step| step.decor_mut().clear()),
            _ => {}
        }
        node.decor_mut().clear();
        visit_mut::visit_expr_mut(self, node);
    }

    fn visit_object_item_mut(&mut self, mut key: ObjectKeyMut, value: &mut ObjectValue) {
        key.decor_mut().clear();
        value.set_terminator(ObjectValueTerminator::Comma);
        self.visit_expr_mut(value.expr_mut());
    }

    fn visit_for_intro_mut(&mut self, node: &mut ForIntro) {
        node.decor_mut().clear();
        visit_mut::visit_for_intro_mut(self, node);
        node.value_var.decor_mut().set_suffix(" ");
    }

    fn visit_for_cond_mut(&mut self, node: &mut ForCond) {
        node.decor_mut().clear();
        visit_mut::visit_for_cond_mut(self, node);
    }

    fn visit_if_directive_mut(&mut self, node: &mut IfDirective) {
        node.if_expr.set_preamble("");
        if let Some(other) = &mut node.else_expr {
            other.set_preamble("");
            other.set_trailing("");
        }
        node.endif_expr.set_preamble("");
        node.endif_expr.set_trailing("");
        visit_mut::visit_if_directive_mut(self, node);
        // By default the printer joins it to the `if`.
        *node.if_expr.cond_expr.decor_mut() = (" ", "").into();
    }

    fn visit_for_directive_mut(&mut self, node: &mut ForDirective) {
        node.for_expr.set_preamble("");
        // The visitor passes this by too.
        self.visit_expr_mut(&mut node.for_expr.collection_expr);
        node.endfor_expr.set_preamble("");
        node.endfor_expr.set_trailing("");
        visit_mut::visit_for_directive_mut(self, node);
    }

    fn visit_splat_mut(&mut self, node: &mut Decorated<Splat>) {
        node.decor_mut().clear();
    }

    fn visit_u64_mut(&mut self, node: &mut Decorated<u64>) {
        node.decor_mut().clear();
    }

    fn visit_ident_mut(&mut self, node: &mut Decorated<Ident>) {
        node.decor_mut().clear();
    }

    fn visit_binary_operator_mut(&mut self, node: &mut Decorated<BinaryOperator>) {
        node.decor_mut().clear();
    }
}

pub(crate) fn question(mut expr: Expression) -> String {
    OneLine.visit_expr_mut(&mut expr);
    format!("nonsensitive(sensitive(base64encode(jsonencode({expr}))))\n")
}

impl Project {
    /// The value of an expression, unless that is unknown until a plan.
    pub(crate) fn console(&self, program: Option<&Path>, expr: Expression) -> Result<Option<Value>, Error> {
        let program = self.program(program)?;
        let question = question(expr);

        // Locking a local state makes files beside it, so the console gets a copy.
        let scratch =
            unclick_disk::private_temporary_folder(&env::temp_dir()).map_err(Error::reading(&env::temp_dir()))?;
        let (copy, local) = (scratch.path().join("copy.tfstate"), self.local_paths()?);
        if let Some(state) = local.iter().find_map(|paths| paths.get(&self.workspace)).filter(|state| state.is_file()) {
            fs::copy(state, &copy).map_err(Error::reading(state))?;
        }
        let state = local.map(|_| format!("-state={}", copy.display()));
        let var_files: Vec<String> =
            self.var_files.iter().map(|path| format!("-var-file={}", path.display())).collect();
        let ask = |lock| {
            let arguments: Vec<&str> = [Some("console"), lock, state.as_deref()]
                .into_iter()
                .flatten()
                .chain(var_files.iter().map(String::as_str))
                .collect();
            program.run(&arguments, None, &question)
        };
        let printed = match ask(Some("-lock=false")) {
            // Few versions have the flag. Of the others, OpenTofu holds the lock while it answers.
            Err(Error::Failed { said, .. }) if said.contains("not defined: -lock") => {
                if !self.may_lock && state.is_none() && program.name() != "terraform" {
                    return Err(Error::WouldLock(program.name()));
                }
                ask(None)
            }
            other => other,
        }?;
        let answer = |line: &str| {
            serde_json::from_slice(&BASE64_STANDARD.decode(line.strip_prefix('"')?.strip_suffix('"')?).ok()?).ok()
        };
        Ok(String::from_utf8_lossy(&printed).lines().rev().find_map(answer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_one_line() {
        for (code, line) in [
            ("a[\n*\n].b", "a[*].b"),
            ("(a.\n0)", "(a.0)"),
            ("[for\nk\n,\nv\nin\na\n:\nv\nif\nk\n]", "[for k, v in a : v if k]"),
            ("{\n(a # key\n) = 1\nb = 2\n}", "{(a) = 1,b = 2,}"),
            ("\"%{\nif\na\n}b%{\nelse\n}c%{\nendif\n}\"", r#""%{if a}b%{else}c%{endif}""#),
            ("\"%{\nfor\nk\n,\nv\nin\na\n}b%{\nendfor\n}\"", r#""%{for k, v in a }b%{endfor}""#),
        ] {
            let expected = format!("nonsensitive(sensitive(base64encode(jsonencode({line}))))\n");
            assert_eq!(question(code.parse().unwrap()), expected);
        }
    }
}
