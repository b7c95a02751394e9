//! A value as Terraform itself holds it, so that a checksum of its JSON agrees with Terraform's.

use unclick_model::{Type, Value};

/// Every attribute is there, null or not, and sets are in Terraform's order.
pub(crate) fn as_terraform(value: &Value, ty: &Type) -> Value {
    match (value, ty) {
        (Value::Map(_), Type::Object(members)) => {
            Value::Map(members.iter().map(|(name, ty)| (name.clone(), as_terraform(value.get(name), ty))).collect())
        }
        (Value::Map(members), Type::Map(inner)) => {
            Value::Map(members.iter().map(|(key, member)| (key.clone(), as_terraform(member, inner))).collect())
        }
        (Value::List(items), Type::List(inner) | Type::Set(inner)) => {
            let mut items: Vec<Value> = items.iter().map(|item| as_terraform(item, inner)).collect();
            if matches!(ty, Type::Set(_)) && !matches!(**inner, Type::String | Type::Number | Type::Bool) {
                items.sort_by_cached_key(|item| sort_key(item, inner));
            }
            Value::List(items)
        }
        _ => value.clone(),
    }
}

/// Terraform orders the objects in a set by this text of theirs.
fn sort_key(value: &Value, ty: &Type) -> String {
    let within = |open: &str, parts: Vec<String>, close: &str| {
        [open].into_iter().chain(parts.iter().flat_map(|part| [part, ";"])).chain([close]).collect()
    };
    match (value, ty) {
        (Value::Bool(flag), _) => if *flag { "T" } else { "F" }.into(),
        (Value::Number(number), _) => number.to_string(),
        (Value::String(text), _) => format!("{text:?}"),
        (Value::Map(_), Type::Object(members)) => {
            within("<", members.iter().map(|(name, ty)| sort_key(value.get(name), ty)).collect(), ">")
        }
        (Value::Map(members), Type::Map(inner)) => within(
            "{",
            members.iter().map(|(key, member)| format!("{key:?}:{}", sort_key(member, inner))).collect(),
            "}",
        ),
        (Value::List(items), Type::List(inner) | Type::Set(inner)) => {
            within("[", items.iter().map(|item| sort_key(item, inner)).collect(), "]")
        }
        _ => "~".into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The expected text is what `terraform console` gives for `jsonencode(toset(..))` of the same objects.
    #[test]
    fn a_set_of_objects_is_in_terraforms_order() {
        let members = [("n".to_owned(), Type::Number), ("s".to_owned(), Type::List(Type::String.into()))];
        let set =
            json!([{"s": []}, {"n": 9, "s": []}, {"n": 9, "s": ["a"]}, {"n": 9, "s": ["a b"]}, {"n": 10, "s": []}]);
        assert_eq!(
            as_terraform(&set.into(), &Type::Set(Type::Object(members.into()).into())).json_encode(),
            r#"[{"n":10,"s":[]},{"n":9,"s":["a b"]},{"n":9,"s":["a"]},{"n":9,"s":[]},{"n":null,"s":[]}]"#
        );
    }
}
