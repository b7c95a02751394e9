//! What an expression says, without evaluating it.

use hcl::edit::expr::{Expression, FuncCall, ObjectKey, TraversalOperator};
use hcl::edit::template::Element;
use unclick_model::Step;

/// Without the parentheses or the `"${ }"` around it.
pub(crate) fn bare(expr: &Expression) -> &Expression {
    match expr {
        Expression::Parenthesis(inner) => bare(inner.inner()),
        Expression::StringTemplate(template) => match template.as_single_element() {
            Some(Element::Interpolation(only)) => bare(&only.expr),
            _ => expr,
        },
        _ => expr,
    }
}

pub(crate) fn index(expr: &Expression) -> Option<usize> {
    bare(expr).as_number()?.as_u64()?.try_into().ok()
}

pub(crate) fn key(key: &ObjectKey) -> Option<&str> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str()),
        ObjectKey::Expression(expr) => bare(expr).as_str(),
    }
}

pub(crate) fn step(operator: &TraversalOperator) -> Option<Step> {
    match operator {
        TraversalOperator::GetAttr(name) => Some(Step::Attribute(name.as_str().to_owned())),
        TraversalOperator::LegacyIndex(at) => Some(Step::Index((*at.value()).try_into().ok()?)),
        TraversalOperator::Index(key) => {
            index(key).map(Step::Index).or_else(|| Some(Step::Key(bare(key).as_str()?.into())))
        }
        TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => None,
    }
}

/// The steps of a reference, its first name included, as far as they are literal; and whether that is all of them.
pub(crate) fn leading_steps(expr: &Expression) -> (Vec<Step>, bool) {
    let (root, operators) = match bare(expr) {
        Expression::Traversal(traversal) => (&traversal.expr, traversal.operators.as_slice()),
        other => (other, [].as_slice()),
    };
    let Some(name) = root.as_variable() else { return (Vec::new(), false) };
    let mut steps = vec![Step::Attribute(name.as_str().to_owned())];
    steps.extend(operators.iter().map_while(|operator| step(operator)));
    let is_whole = steps.len() > operators.len();
    (steps, is_whole)
}

pub(crate) fn steps(expr: &Expression) -> Option<Vec<Step>> {
    let (steps, is_whole) = leading_steps(expr);
    is_whole.then_some(steps)
}

/// The name and arguments of a call to a built-in function.
pub(crate) fn call(call: &FuncCall) -> Option<(&str, Vec<&Expression>)> {
    let is_plain = call.name.namespace.is_empty() && !call.args.expand_final();
    is_plain.then(|| (call.name.name.as_str(), call.args.iter().collect()))
}
