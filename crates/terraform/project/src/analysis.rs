//! Looks an expression over before it is evaluated.

use std::collections::BTreeSet;

use hcl::Value;
use hcl::edit::Decorated;
use hcl::edit::expr::{BinaryOp, BinaryOperator, Expression, ForExpr, Splat, Traversal};
use hcl::edit::template::ForDirective;
use hcl::edit::visit::{self, Visit};
use unclick_model::Step;

use crate::syntax;

/// What an expression refers to, and whether the evaluator can be trusted with it.
#[derive(Default)]
pub(crate) struct ExprAnalysis {
    pub names: BTreeSet<(String, String)>,
    pub is_unsupported: bool,
    has_loop: bool,
    is_in_template: bool,
    code_bytes: usize,
    nodes: usize,
    references: usize,
}

impl ExprAnalysis {
    /// Inspects an expression without evaluating it.
    pub fn of(expr: &Expression) -> Self {
        let mut analysis = Self { code_bytes: expr.to_string().len(), ..Self::default() };
        analysis.visit_expr(expr);
        analysis
    }

    /// The most bytes that evaluating it may copy. Each reference copies all of `values`, in each round of its loop.
    pub fn most_copied<'a>(&self, values: impl IntoIterator<Item = &'a Value>) -> usize {
        let (mut pending, mut bytes, mut longest) = (values.into_iter().collect::<Vec<_>>(), 0, 0);
        while let Some(value) = pending.pop() {
            let before = pending.len();
            bytes += size_of::<Value>() + value.as_str().map_or(0, str::len);
            pending.extend(value.as_array().into_iter().flatten());
            for (key, member) in value.as_object().into_iter().flatten() {
                bytes += key.len();
                pending.push(member);
            }
            longest = longest.max(pending.len() - before);
        }
        let once =
            self.references.saturating_mul(bytes).saturating_add(self.code_bytes + self.nodes * size_of::<Value>());
        let rounds = if self.has_loop { self.references.saturating_mul(longest).saturating_add(self.nodes) } else { 1 };
        once.saturating_mul(rounds)
    }

    /// Loops within loops multiply the work, and each splat in a row takes more of the stack.
    fn add_loop(&mut self) {
        self.is_unsupported |= std::mem::replace(&mut self.has_loop, true);
    }
}

impl Visit for ExprAnalysis {
    /// It misreads the escapes of a template inside another.
    fn visit_expr(&mut self, node: &Expression) {
        self.nodes += 1;
        self.references += usize::from(node.is_variable());
        let is_template = matches!(node, Expression::StringTemplate(_) | Expression::HeredocTemplate(_));
        let was_in_template = self.is_in_template;
        self.is_unsupported |= is_template && was_in_template;
        self.is_in_template |= is_template;
        visit::visit_expr(self, node);
        self.is_in_template = was_in_template;
    }

    fn visit_traversal(&mut self, node: &Traversal) {
        let first = node.operators.first().and_then(|operator| syntax::step(operator));
        if let (Some(root), Some(Step::Attribute(name) | Step::Key(name))) = (node.expr.as_variable(), first) {
            self.names.insert((root.as_str().to_owned(), name));
        }
        visit::visit_traversal(self, node);
    }

    /// It does not walk a map in the order of the keys, which shows in anything but a new map.
    fn visit_for_expr(&mut self, node: &ForExpr) {
        self.add_loop();
        self.is_unsupported |= node.key_expr.is_none() || node.grouping;
        visit::visit_for_expr(self, node);
    }

    fn visit_splat(&mut self, _: &Decorated<Splat>) {
        self.add_loop();
    }

    fn visit_for_directive(&mut self, _: &ForDirective) {
        self.is_unsupported = true;
    }

    /// Its numbers are less precise than Terraform's.
    fn visit_binary_op(&mut self, node: &BinaryOp) {
        use BinaryOperator::{Div, Minus, Mod, Mul, Plus};
        self.is_unsupported |= matches!(node.operator.value(), Plus | Minus | Mul | Div | Mod);
        visit::visit_binary_op(self, node);
    }
}
