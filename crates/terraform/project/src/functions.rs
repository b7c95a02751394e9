//! The few functions and conversions that provider settings usually need.

use hcl::Value;
use hcl::edit::expr::Expression;
use hcl::eval::{Context, Func, FuncArgs, FuncDef, ParamType};

use crate::syntax;

pub(crate) fn context() -> Context<'static> {
    let maps = || ParamType::object_of(ParamType::Any);
    let of = |each, body: Func| FuncDef::builder().variadic_param(each).build(body);
    let mut context = Context::new();
    context.declare_func("merge", of(ParamType::nullable(maps()), |maps| Ok(Value::Object(entries(&maps).collect()))));
    context.declare_func("concat", of(ParamType::array_of(ParamType::Any), |lists| Ok(items(&lists).collect())));
    context.declare_func("lower", FuncDef::new(|texts| ascii(&texts, str::to_lowercase), [ParamType::String]));
    context.declare_func("upper", FuncDef::new(|texts| ascii(&texts, str::to_uppercase), [ParamType::String]));
    context
        .declare_func("lookup", FuncDef::new(|given| Ok(lookup(&given)), [maps(), ParamType::String, ParamType::Any]));
    context
}

fn entries(maps: &FuncArgs) -> impl Iterator<Item = (String, Value)> {
    maps.iter().filter_map(Value::as_object).flat_map(Clone::clone)
}

fn items(lists: &FuncArgs) -> impl Iterator<Item = Value> {
    lists.iter().filter_map(Value::as_array).flatten().cloned()
}

/// Go and Rust change the case of some other letters differently.
fn ascii(texts: &FuncArgs, change: fn(&str) -> String) -> Result<Value, String> {
    texts[0]
        .as_str()
        .filter(|text| text.is_ascii())
        .map(|text| change(text).into())
        .ok_or("the text is not ASCII".into())
}

fn lookup(given: &FuncArgs) -> Value {
    given[0].as_object().zip(given[1].as_str()).and_then(|(map, key)| map.get(key)).unwrap_or(&given[2]).clone()
}

/// A value as a variable of that type holds it. Sets and optional attributes are left to Terraform.
pub(crate) fn convert(value: Value, ty: &Expression) -> Option<Value> {
    let (name, inner) = match ty.as_func_call().and_then(syntax::call) {
        Some((name, arguments)) => (name, arguments.first().copied()),
        None => (ty.as_variable()?.as_str(), None),
    };
    match (name, value) {
        ("string", Value::Number(number)) => Some(number.to_string().into()),
        ("string", Value::Bool(flag)) => Some(flag.to_string().into()),
        ("bool", Value::String(text)) => text.parse().ok().map(Value::Bool),
        ("any", value)
        | ("string", value @ Value::String(_))
        | ("number", value @ Value::Number(_))
        | ("bool", value @ Value::Bool(_))
        | ("string" | "number" | "bool" | "list" | "map" | "object", value @ Value::Null) => Some(value),
        ("list", Value::Array(items)) => items.into_iter().map(|item| convert(item, inner?)).collect(),
        ("map", Value::Object(items)) => {
            items.into_iter().map(|(key, item)| Some((key, convert(item, inner?)?))).collect()
        }
        ("object", Value::Object(mut items)) => {
            let types = inner?.as_object()?.iter().map(|(key, ty)| Some((syntax::key(key)?, ty.expr())));
            types.map(|entry| entry.and_then(|(key, ty)| Some((key, convert(items.swap_remove(key)?, ty)?)))).collect()
        }
        _ => None,
    }
}
