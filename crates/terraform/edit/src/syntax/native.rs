//! Reads the native syntax.

use std::rc::Rc;

use hcl_edit::Span as _;
use hcl_edit::expr::{Expression, ObjectKey, TraversalOperator};
use hcl_edit::parser;
use hcl_edit::structure::{Body, Structure};
use hcl_edit::template::{Element, Strip, Template};
use hcl_edit::visit::Visit;
use unclick_model::{Number, Value};

use super::{Access, Attribute, Block, For, Kind, Node, Part, Quoting, Span, Syntax};

/// Turns the parser's tree of a piece of text into ours.
pub(crate) struct Reader<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
    /// Where an offset of the text is in the file.
    pub in_file: &'a dyn Fn(usize) -> usize,
}

/// Reads a whole file, or gives the line and the cause of its first error.
pub(crate) fn file(text: &str) -> Result<Block, (usize, String)> {
    let body = parser::parse_body(text).map_err(|error| (error.location().line(), error.message().to_owned()))?;
    Ok(Reader { text, syntax: Syntax::Native, in_file: &|at| at }.block(&body, 0..text.len(), 0..text.len()))
}

impl Reader<'_> {
    /// Reads the text as one expression.
    pub fn expression(&self) -> Option<Rc<Node>> {
        Some(self.node(&parser::parse_expr(self.text).ok()?))
    }

    /// Reads the text as a template that stands at `span` in the file.
    pub fn template(&self, span: Span, syntax: Syntax, quoting: Quoting) -> Option<Rc<Node>> {
        let kind = self.text_kind(&parser::parse_template(self.text).ok()?, quoting);
        Some(Rc::new(Node { span, syntax, kind }))
    }

    fn block(&self, body: &Body, span: Span, braces: Span) -> Block {
        let (kind, labels, attributes, blocks, entries) = Default::default();
        let mut read = Block { kind, labels, span, braces, syntax: Syntax::Native, attributes, blocks, entries };
        for structure in body {
            match structure {
                Structure::Attribute(attribute) => {
                    let value = self.node(&attribute.value);
                    let span = attribute.key.span().unwrap_or_default().start..value.span.end;
                    read.entries.push(span.clone());
                    read.attributes.push(Attribute { name: attribute.key.as_str().to_owned(), span, value });
                }
                Structure::Block(block) => {
                    let span = self.trimmed(block.span());
                    let header = block.labels.last().map_or_else(|| block.ident.span(), hcl_edit::Span::span);
                    let header_end = header.map_or(span.start, |header| header.end);
                    let open = header_end + self.text[header_end..].find('{').unwrap_or_default();
                    read.entries.push(span.clone());
                    read.blocks.push(Rc::new(Block {
                        kind: block.ident.as_str().to_owned(),
                        labels: block.labels.iter().map(|label| label.as_str().to_owned()).collect(),
                        ..self.block(&block.body, span.clone(), open..span.end)
                    }));
                }
            }
        }
        read
    }

    fn trimmed(&self, span: Option<Span>) -> Span {
        let span = span.unwrap_or_default();
        let text = self.text.get(span.clone()).unwrap_or_default();
        let start = span.end - text.trim_start().len();
        (self.in_file)(start)..(self.in_file)(start + text.trim().len())
    }

    fn node(&self, expr: &Expression) -> Rc<Node> {
        let (kind, mut span) = (self.kind(expr), self.trimmed(expr.span()));
        // The parser's own span is not kept up when it regroups operators by their precedence.
        if let Kind::If([first, _, last]) | Kind::Binary(_, [first, last]) = &kind {
            span = first.span.start..last.span.end;
        }
        Rc::new(Node { span, syntax: self.syntax, kind })
    }

    fn kind(&self, expr: &Expression) -> Kind {
        match expr {
            Expression::Null(_) => Kind::Literal(Value::Null),
            Expression::Bool(flag) => Kind::Literal(Value::Bool(*flag.value())),
            Expression::Number(number) => {
                Kind::Literal(Number::parse(&number.value().to_string()).map_or(Value::Unknown, Value::Number))
            }
            Expression::String(text) => Kind::Text(vec![Part::Text(text.value().clone())], Quoting::Quotes),
            Expression::StringTemplate(template) => self.text_kind(template, Quoting::Quotes),
            Expression::HeredocTemplate(heredoc) => {
                let content = heredoc.template.span().unwrap_or_default();
                let content = (self.in_file)(content.start)..(self.in_file)(content.end);
                let indent = heredoc.indent().unwrap_or_default();
                self.text_kind(&heredoc.template, Quoting::Lines { content, indent, is_template: true })
            }
            Expression::Array(items) => Kind::List(items.iter().map(|item| self.node(item)).collect()),
            Expression::Object(members) => {
                Kind::Object(members.iter().map(|(key, value)| [self.key(key), self.node(value.expr())]).collect())
            }
            Expression::Parenthesis(inner) => Kind::Parentheses(self.node(inner.inner())),
            Expression::Variable(name) => Kind::Name(name.as_str().to_owned()),
            Expression::Conditional(parts) => {
                Kind::If([&parts.cond_expr, &parts.true_expr, &parts.false_expr].map(|part| self.node(part)))
            }
            Expression::FuncCall(call) => Kind::Call {
                name: call
                    .name
                    .namespace
                    .iter()
                    .chain([&call.name.name])
                    .map(|part| part.as_str())
                    .collect::<Vec<_>>()
                    .join("::"),
                arguments: call.args.iter().map(|argument| self.node(argument)).collect(),
                expands_last: call.args.expand_final(),
            },
            Expression::Traversal(path) => {
                let steps = path.operators.iter().map(|step| self.access(step, self.trimmed(step.span())));
                Kind::Access(self.node(&path.expr), steps.collect())
            }
            Expression::UnaryOp(operation) => Kind::Unary(*operation.operator.value(), self.node(&operation.expr)),
            Expression::BinaryOp(operation) => Kind::Binary(
                *operation.operator.value(),
                [self.node(&operation.lhs_expr), self.node(&operation.rhs_expr)],
            ),
            Expression::ForExpr(each) => Kind::For(For {
                key_name: each.intro.key_var.as_ref().map(|name| name.as_str().to_owned()),
                value_name: each.intro.value_var.as_str().to_owned(),
                collection: self.node(&each.intro.collection_expr),
                key: each.key_expr.as_ref().map(|key| self.node(key)),
                value: self.node(&each.value_expr),
                condition: each.cond.as_ref().map(|condition| self.node(&condition.expr)),
                groups: each.grouping,
            }),
        }
    }

    fn key(&self, key: &ObjectKey) -> Rc<Node> {
        match key {
            ObjectKey::Expression(expr) => self.node(expr),
            ObjectKey::Ident(name) => {
                let kind = Kind::Text(vec![Part::Text(name.as_str().to_owned())], Quoting::Bare);
                Rc::new(Node { span: self.trimmed(name.span()), syntax: self.syntax, kind })
            }
        }
    }

    fn access(&self, step: &TraversalOperator, span: Span) -> Access {
        match step {
            TraversalOperator::GetAttr(name) => Access::Attribute(name.as_str().to_owned(), span.end),
            TraversalOperator::Index(at) => Access::Index(self.node(at)),
            TraversalOperator::LegacyIndex(at) => Access::Attribute(at.value().to_string(), span.end),
            TraversalOperator::AttrSplat(_) => Access::Splat { takes_indexes: false },
            TraversalOperator::FullSplat(_) => Access::Splat { takes_indexes: true },
        }
    }

    fn text_kind(&self, template: &Template, quoting: Quoting) -> Kind {
        // What is in an interpolation is native code, whatever the text around it is.
        let syntax = if self.syntax == Syntax::Document { Syntax::Native } else { self.syntax };
        let inner = Reader { syntax, ..*self };
        let part = |element: &Element| match element {
            Element::Literal(text) => Some(Part::Text(text.value().clone())),
            Element::Interpolation(hole) if hole.strip == Strip::None => Some(Part::Hole(inner.node(&hole.expr))),
            _ => None,
        };
        template.iter().map(part).collect::<Option<_>>().map_or_else(
            || {
                let mut found = Outermost(&inner, Vec::new());
                found.visit_template(template);
                Kind::Directives(found.1)
            },
            |parts| Kind::Text(parts, quoting),
        )
    }
}

/// Collects the expressions of a template.
struct Outermost<'a>(&'a Reader<'a>, Vec<Rc<Node>>);

impl Visit for Outermost<'_> {
    fn visit_expr(&mut self, expr: &Expression) {
        self.1.push(self.0.node(expr));
    }
}
