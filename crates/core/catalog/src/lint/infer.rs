//! Follows a JMESPath query through a static type, as the interpreter would through a value.

use jmespath::ast::Ast;
use jmespath::{Context, ErrorReason, Rcvar, RuntimeError, Variable};

use super::static_type::StaticType;
use crate::query::RUNTIME;

/// What the query finds in `subject`, or the first step that could never find anything.
pub(super) fn infer(ast: &Ast, subject: &StaticType) -> Result<StaticType, String> {
    let elements = |list: &StaticType| list.element().ok_or_else(|| "it takes elements of what is no list".to_owned());
    Ok(match ast {
        Ast::Identity { .. } => subject.clone(),
        Ast::Field { name, .. } => subject.member(name).ok_or_else(|| format!("there is no member {name}"))?,
        Ast::Literal { value, .. } => literal(value),
        Ast::Subexpr { lhs, rhs, .. } => infer(rhs, &operand(lhs, subject)?)?,
        Ast::Index { .. } => elements(subject)?,
        Ast::Slice { .. } => elements(subject)?.listed(),
        Ast::Projection { lhs, rhs, .. } => infer(rhs, &elements(&operand(lhs, subject)?)?)?.listed(),
        Ast::Flatten { node, .. } => elements(&operand(node, subject)?)?.as_list().listed(),
        Ast::ObjectValues { node, .. } => {
            operand(node, subject)?.value().ok_or("it takes the values of what is no object")?.listed()
        }
        // The left side comes out only when it is empty or false.
        Ast::Condition { predicate: lhs, then: rhs, .. } | Ast::And { lhs, rhs, .. } => {
            infer(lhs, subject)?;
            infer(rhs, subject)?
        }
        Ast::Or { lhs, rhs, .. } => StaticType::Either(vec![infer(lhs, subject)?, infer(rhs, subject)?]),
        Ast::Not { node, .. } => infer(node, subject).and(Ok(StaticType::Scalar))?,
        Ast::Comparison { lhs, rhs, .. } => infer(lhs, subject).and(infer(rhs, subject)).and(Ok(StaticType::Scalar))?,
        Ast::MultiList { elements, .. } => {
            StaticType::Either(elements.iter().map(|element| infer(element, subject)).collect::<Result<_, _>>()?)
                .listed()
        }
        Ast::MultiHash { elements, .. } => {
            let members = elements.iter().map(|pair| Ok((pair.key.clone(), infer(&pair.value, subject)?)));
            StaticType::Object(members.collect::<Result<_, String>>()?)
        }
        Ast::Function { name, args, .. } => call(name, args, subject)?,
        // The function that takes it knows what it is applied to.
        Ast::Expref { .. } => StaticType::Any,
    })
}

/// The left side of a step.
fn operand(ast: &Ast, subject: &StaticType) -> Result<StaticType, String> {
    if matches!(ast, Ast::Not { .. }) {
        return Err("`!a.b` and `!a[?x]` negate only `a`: put parentheses after the `!`".into());
    }
    infer(ast, subject)
}

fn literal(value: &Rcvar) -> StaticType {
    match value.as_ref() {
        Variable::Array(items) => StaticType::Either(items.iter().map(literal).collect()).listed(),
        Variable::Object(members) => {
            StaticType::object(members.iter().map(|(name, item)| (name.as_str(), literal(item))))
        }
        _ => StaticType::Scalar,
    }
}

fn call(name: &str, args: &[Ast], subject: &StaticType) -> Result<StaticType, String> {
    check_signature(name, args.len())?;
    let given = args.iter().map(|arg| infer(arg, subject)).collect::<Result<Vec<_>, _>>()?;
    let element = |at: usize| given[at].element().ok_or_else(|| format!("{name} is given what is no list"));
    let applied = |expression: usize, list: usize| match &args[expression] {
        Ast::Expref { ast, .. } => infer(ast, &element(list)?),
        _ => Err(format!("{name} needs an expression that starts with &")),
    };
    Ok(match name {
        "map" => applied(0, 1)?.listed(),
        "sort_by" => applied(1, 0).and(element(0))?.listed(),
        "max_by" | "min_by" => applied(1, 0).and(element(0))?,
        "sort" => element(0)?.listed(),
        "unwind" => {
            let item = element(0)?;
            let name = if let Ast::Literal { value, .. } = &args[1] { value.as_string() } else { None };
            let unwound = name.and_then(|name| Some((name.as_str(), item.member(name)?.as_list())));
            item.with(unwound).listed()
        }
        "join" => element(1).and(Ok(StaticType::Scalar))?,
        "reverse" | "merge" | "not_null" => StaticType::Either(given),
        "to_array" => given[0].as_list().listed(),
        "keys" | "split" => StaticType::Scalar.listed(),
        "values" => given[0].value().ok_or("values is given what is no object")?.listed(),
        "pick" => {
            let picked = element(0)?;
            if let Ast::Literal { value, .. } = &args[1]
                && let Some(member) = value.as_string()
            {
                picked.member(member).ok_or_else(|| format!("there is no member {member}"))?;
            }
            picked
        }
        "entries" => element(0).and(Ok(StaticType::Map(StaticType::Scalar.into())))?,
        "pairs" => {
            let value = given[0].value().ok_or("pairs is given what is no object")?;
            StaticType::object([("Key", StaticType::Scalar), ("Value", value)]).listed()
        }
        "merge_each" => StaticType::Either(vec![element(0)?, given[1].clone()]).listed(),
        "without" => given[0].clone(),
        "json" => StaticType::Any,
        _ => StaticType::Scalar,
    })
}

/// The runtime shows a signature only by refusing a call.
fn check_signature(name: &str, count: usize) -> Result<(), String> {
    let function = RUNTIME.get_function(name).ok_or_else(|| format!("there is no function {name}"))?;
    let nulls = vec![Rcvar::new(Variable::Null); count];
    match function.evaluate(&nulls, &mut Context::new(name, &RUNTIME)).map_err(|error| error.reason) {
        Err(ErrorReason::Runtime(
            RuntimeError::NotEnoughArguments { expected, .. } | RuntimeError::TooManyArguments { expected, .. },
        )) => Err(format!("{name} takes {expected} arguments, not {count}")),
        _ => Ok(()),
    }
}
