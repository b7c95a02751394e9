//! Reads the `provider` blocks that were copied from a project, which come as the HCL that people wrote.

use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{BlockLabel, Body, Structure};
use hcl_edit::template::Element;
use hcl_edit::{Decorate, Span};

use crate::strings::Part;
use crate::tree::{Code, DYNAMIC, Entry, argument, block};

pub(crate) fn read(text: &str) -> Result<Vec<Entry>, String> {
    // The whole error would quote the line, which may hold a secret.
    let body = hcl_edit::parser::parse_body(text).map_err(|error| error.message().to_owned())?;
    Ok(entries(text, &body, ""))
}

fn source<'a>(text: &'a str, parsed: &impl Span) -> &'a str {
    parsed.span().and_then(|span| text.get(span)).unwrap_or_default()
}

fn comments(code: &str) -> impl Iterator<Item = Entry> {
    code.lines().filter_map(|line| Some(Entry::Comment(line.trim_start().strip_prefix('#')?.trim().to_owned())))
}

fn entries(text: &str, body: &Body, kind: &str) -> Vec<Entry> {
    let mut all = Vec::new();
    for structure in body {
        all.extend(structure.decor().prefix().into_iter().flat_map(|above| comments(above)));
        match structure {
            Structure::Attribute(attribute) => {
                let (name, spelt) = (attribute.key.as_str(), source(text, &attribute.value));
                // In a heredoc, a `#` is text.
                all.extend(comments(spelt).filter(|_| !spelt.contains("<<")));
                let code = match (kind, name) {
                    ("provider", "alias" | "version") => value(text, &attribute.value).constant(),
                    (DYNAMIC, "iterator") => Code::Bare(spelt.to_owned()),
                    _ => value(text, &attribute.value),
                };
                all.push(argument(name, code));
            }
            Structure::Block(inner) => {
                let labels: Vec<&str> = inner.labels.iter().map(BlockLabel::as_str).collect();
                all.push(block(&inner.ident, &labels, entries(text, &inner.body, &inner.ident)));
            }
        }
    }
    all
}

fn value(text: &str, expr: &Expression) -> Code {
    let part = |element: &Element| match element {
        Element::Literal(literal) => Part::Text(literal.value().clone()),
        hole => Part::Hole(source(text, hole).to_owned()),
    };
    let key = |key: &ObjectKey| match key {
        ObjectKey::Ident(name) => Code::Bare(name.as_str().to_owned()),
        ObjectKey::Expression(key) => value(text, key),
    };
    match expr {
        Expression::Null(_) | Expression::Bool(_) | Expression::Number(_) => Code::Literal(source(text, expr).into()),
        Expression::String(literal) => Code::text(literal),
        Expression::StringTemplate(template) => Code::Text(template.iter().map(part).collect()),
        // The source of a directive still has the heredoc's margin, which only Terraform can take off.
        Expression::HeredocTemplate(heredoc) if heredoc.template.iter().any(Element::is_directive) => {
            Code::Expression(format!("{}\n", source(text, expr)))
        }
        Expression::HeredocTemplate(heredoc) => Code::Text(heredoc.template.iter().map(part).collect()),
        Expression::Array(items) => Code::List(items.iter().map(|item| value(text, item)).collect()),
        Expression::Object(members) => {
            Code::Object(members.iter().map(|(name, member)| (key(name), value(text, member.expr()))).collect())
        }
        Expression::FuncCall(call) if !call.name.is_namespaced() && !call.args.expand_final() => {
            Code::Call(call.name.name.as_str().to_owned(), call.args.iter().map(|item| value(text, item)).collect())
        }
        _ => Code::Expression(source(text, expr).to_owned()),
    }
}
