//! Checks a call's parameters against the model. A service would ignore a misspelt filter, and answer for everything.

use serde_json::{Map, Value};

use crate::error::Error;
use crate::model::Target;
use crate::table::{Member, Scalar, Service, Shape};
use crate::timestamp;

/// The parameters with nulls dropped, scalars in the model's types, and those that a caller need not give.
pub(crate) fn check(target: Target, params: &Value) -> Result<Value, Error> {
    let mut params = if params.is_null() { Map::new().into() } else { params.clone() };
    for member in target.service.members(&target.operation.input) {
        if let Some(fields) = params.as_object_mut()
            && let Some(default) = default(target, member)
        {
            fields.entry(&member.name).or_insert(default);
        }
    }
    conform(target.service, &target.operation.input, &params, target.name).map_err(Error::protocol)
}

fn default(target: Target, member: &Member) -> Option<Value> {
    match (target.service_name, member.name.as_str()) {
        _ if member.idempotency_token => {
            Some(std::iter::repeat_with(fastrand::alphanumeric).take(36).collect::<String>().into())
        }
        ("glacier", "accountId") => Some("-".into()),
        _ => None,
    }
}

fn conform(service: &Service, member: &Member, value: &Value, path: &str) -> Result<Value, String> {
    let child =
        |member, value, name: &str| Ok((name.to_owned(), conform(service, member, value, &format!("{path}.{name}"))?));
    match (service.shape(member), value) {
        (Shape::Structure { members }, Value::Object(fields)) => {
            if let Some(missing) = members.iter().find(|member| member.required && value[&member.name].is_null()) {
                return Err(format!("{path} needs the parameter {}", missing.name));
            }
            let field = |(name, field): (&String, _)| {
                let member = members.iter().find(|member| member.name == *name);
                child(member.ok_or_else(|| format!("{path} has no parameter {name}"))?, field, name)
            };
            fields.iter().filter(|(_, field)| !field.is_null()).map(field).collect()
        }
        (Shape::Map { value: element, .. }, Value::Object(fields)) => {
            fields.iter().map(|(name, field)| child(element, field, name)).collect()
        }
        (Shape::List { element }, Value::Array(items)) => {
            items.iter().map(|item| conform(service, element, item, &format!("{path}[]"))).collect()
        }
        (Shape::Scalar(scalar), _) => {
            conform_scalar(*scalar, value).ok_or_else(|| format!("{path} must be {}", noun(*scalar)))
        }
        (Shape::List { .. }, _) => Err(format!("{path} must be a list")),
        _ => Err(format!("{path} must be an object")),
    }
}

/// Text and numbers convert, because one operation's reply and the next one's input often disagree on which an id is.
fn conform_scalar(scalar: Scalar, value: &Value) -> Option<Value> {
    let text = match value {
        _ if scalar == Scalar::Document => return Some(value.clone()),
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => return None,
    };
    match scalar {
        Scalar::PrefixedId => text.rsplit('/').next().map(Value::from),
        Scalar::Integer => text.parse::<i64>().ok().map(Value::from),
        Scalar::Float => text.parse().ok().map(Value::Number),
        Scalar::Boolean => text.parse::<bool>().ok().map(Value::from),
        Scalar::Timestamp => timestamp::parse(&text).map(|_| text.into()),
        Scalar::String | Scalar::PolicyDocument | Scalar::Blob | Scalar::Document => Some(text.into()),
    }
}

fn noun(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Integer => "an integer",
        Scalar::Float => "a number",
        Scalar::Boolean => "true or false",
        Scalar::Timestamp => "a time in RFC 3339 form",
        _ => "a string",
    }
}
