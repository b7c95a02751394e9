//! Spells values in each syntax.

use unclick_model::{Expr, Function};
use unclick_terraform::Printer;

use super::{Draft, raw};
use crate::files::File;
use crate::layout::indented;
use crate::syntax::{Kind, Node, Part, Quoting, Syntax};
use crate::traced::Site;

fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn escaped(text: &str) -> String {
    let quoted = json_string(text);
    quoted[1..quoted.len() - 1].to_owned()
}

fn without_openers(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}

fn parts(value: &Expr) -> &[Expr] {
    if let Expr::Concat(parts) = value { parts } else { std::slice::from_ref(value) }
}

impl Draft<'_> {
    /// With `spreads`, an object gets a line for each member.
    pub(super) fn in_syntax(&self, value: &Expr, syntax: Syntax, spreads: bool) -> Option<String> {
        let printer = self.editor.printer();
        let native = || if spreads { printer.value(value) } else { printer.compact(value) };
        match syntax {
            Syntax::Native => Some(native()),
            Syntax::Quoted => Some(escaped(&native())),
            _ => self.json(value, syntax),
        }
    }

    pub(crate) fn key(&self, key: &str, syntax: Syntax) -> String {
        match syntax {
            Syntax::Native => Printer::key(key),
            Syntax::Quoted => escaped(&Printer::key(key)),
            _ => self.json(&Expr::text(key), syntax).unwrap_or_default(),
        }
    }

    pub(super) fn member(&self, key: &str, value: &Expr, syntax: Syntax, spreads: bool) -> Option<String> {
        let sign = if matches!(syntax, Syntax::Native | Syntax::Quoted) { " = " } else { ": " };
        Some([self.key(key, syntax), self.in_syntax(value, syntax, spreads)?].join(sign))
    }

    fn json(&self, value: &Expr, syntax: Syntax) -> Option<String> {
        let lines = |entries: Vec<String>| indented(&format!("\n{}", entries.join(",\n")), "  ") + "\n";
        Some(match value {
            Expr::Null | Expr::Bool(_) | Expr::Number(_) => self.editor.printer().value(value),
            Expr::Text(text) if syntax == Syntax::PlainJson => json_string(text),
            Expr::List(items) | Expr::Set(items) => {
                let items = items.iter().map(|item| self.json(item, syntax)).collect::<Option<Vec<_>>>()?;
                format!(
                    "[{}]",
                    if items.iter().any(|item| item.contains('\n')) { lines(items) } else { items.join(", ") }
                )
            }
            Expr::Map(members) | Expr::Block(members) if members.is_empty() => "{}".to_owned(),
            Expr::Map(members) | Expr::Block(members) => {
                let members = members.iter().map(|(key, member)| self.member(key, member, syntax, true));
                format!("{{{}}}", lines(members.collect::<Option<_>>()?))
            }
            _ if syntax == Syntax::PlainJson || matches!(value, Expr::Dynamic(_)) => return None,
            _ => {
                let part = |part: &Expr| match part {
                    Expr::Text(text) => escaped(&without_openers(text)),
                    code if syntax == Syntax::Document => format!("${{{}}}", self.editor.printer().compact(code)),
                    code => escaped(&format!("${{{}}}", self.editor.printer().compact(code))),
                };
                format!("\"{}\"", parts(value).iter().map(part).collect::<String>())
            }
        })
    }

    /// The lines of a heredoc or a file that give a text, with the indentation of those that it has now.
    pub(super) fn lines(
        &self,
        value: &Expr,
        old: &str,
        indent: usize,
        is_template: bool,
        is_file: bool,
    ) -> Option<String> {
        let part = |part: &Expr| match part {
            Expr::Text(text) if is_template => Some(without_openers(text)),
            Expr::Text(text) => Some(text.clone()),
            Expr::Ref(_) if is_template => Some(format!("${{{}}}", self.editor.printer().value(part))),
            _ => None,
        };
        let text = parts(value).iter().map(part).collect::<Option<String>>()?;
        let margin: String =
            old.lines().find(|line| !line.trim().is_empty()).unwrap_or_default().chars().take(indent).collect();
        let line = |line: &str| if line.trim().is_empty() { line.to_owned() } else { format!("{margin}{line}") };
        (is_file || text.ends_with('\n')).then(|| text.split_inclusive('\n').map(line).collect())
    }

    /// An expression as native code, to be put inside other code.
    pub(crate) fn code_of(&self, Site { scope, node }: &Site) -> String {
        let text = &scope.file.text[node.span.clone()];
        match (node.syntax, &node.kind) {
            // Nothing may follow a heredoc's marker on its line.
            (Syntax::Native, Kind::Text(_, Quoting::Lines { .. })) => format!("{text}\n"),
            (Syntax::Native, _) => text.to_owned(),
            _ => self.editor.printer().compact(&expr_of(&scope.file, node)),
        }
    }
}

fn expr_of(file: &File, node: &Node) -> Expr {
    let text = &file.text[node.span.clone()];
    match (&node.kind, node.syntax) {
        (_, Syntax::Native) => raw(text),
        (_, Syntax::Quoted) => raw(serde_json::from_str::<String>(&format!("\"{text}\"")).unwrap_or_default()),
        (Kind::Literal(value), _) => value.into(),
        (Kind::Text(parts, _), _) => Expr::concat(parts.iter().map(|part| match part {
            Part::Text(text) => Expr::text(text),
            Part::Hole(hole) => expr_of(file, hole),
        })),
        (Kind::List(items), _) => Expr::List(items.iter().map(|item| expr_of(file, item)).collect()),
        (Kind::Object(members), _) => {
            Expr::Call(Function::Object, members.iter().flatten().map(|part| expr_of(file, part)).collect())
        }
        (Kind::Parentheses(inner), _) => expr_of(file, inner),
        _ => raw(text),
    }
}
