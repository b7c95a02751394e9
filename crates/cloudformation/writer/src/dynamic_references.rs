//! Keeps a user's text from being read as a dynamic reference, which would put another value, or a secret, in its place.
//!
//! CloudFormation looks for `{{resolve:` after it has joined and substituted, and has no escape for it. So only text that
//! is sent in base64 can be written, and any other resource that has one is left out.

use std::collections::HashSet;

use unclick_model::{Expr, Finding, FormatError, Function, Key, Kind, Secrets, Snapshot, Stored, Value};

const OPENING: &str = "{{resolve:";

/// Encodes text that CloudFormation would take for `{{resolve:..}}`, or else leaves its resource out.
pub fn avoid_dynamic_references(snapshot: &mut Snapshot, secrets: &mut Secrets) -> Result<(), FormatError> {
    let mut left_out: HashSet<Key> = HashSet::new();
    for resource in &mut snapshot.resources {
        let entry = resource.key.to_string();
        let mut values = secrets.values.get(&entry).cloned().unwrap_or_default();
        if !resource.config.json().contains(OPENING) && !values.values().any(|value| value.contains(OPENING)) {
            continue;
        }
        let mut config = resource.config.read()?;
        for (name, property) in &mut config {
            let has_opening = |part: &Expr, values: &std::collections::BTreeMap<String, String>| match part {
                Expr::Text(text) => text.contains(OPENING),
                Expr::Secret(name) => values.get(name).is_some_and(|value| value.contains(OPENING)),
                Expr::Map(members) => members.keys().any(|key| key.contains(OPENING)),
                _ => false,
            };
            property.replace(&mut |part| {
                let is_encoded = matches!(part, Expr::Call(Function::Base64Encode, _));
                (is_encoded && part.any(&|inner| has_opening(inner, &values))).then_some(())?;
                let value = |hole: &Expr| match hole {
                    Expr::Secret(name) => values.get(name).map_or(Value::Unknown, |value| value.as_str().into()),
                    _ => Value::Unknown,
                };
                let encoded = part.evaluate(&value).as_str()?.to_owned();
                if !part.any(&|inner| matches!(inner, Expr::Secret(_))) {
                    return Some(Expr::Text(encoded));
                }
                let secret = format!("encoded_text_{}", values.len());
                values.insert(secret.clone(), encoded);
                Some(Expr::Secret(secret))
            });
            if property.any(&|part| has_opening(part, &values)) {
                let reason = format!(
                    "it is left out, because its {name} has the text {OPENING} in it, which CloudFormation would replace \
                     with a parameter's or a secret's value"
                );
                snapshot.findings.push(Finding::new(Kind::Inexpressible, reason).about(&resource.key));
                left_out.insert(resource.key.clone());
                // A template that lacked a part of its resource would remove that part.
                left_out.extend(resource.parent.clone().filter(|_| resource.written_as.is_none()));
            }
        }
        resource.config = Stored::new(&config)?;
        secrets.values.extend((!values.is_empty()).then_some((entry, values)));
    }
    let named: HashSet<Key> = snapshot.findings.iter().filter_map(Finding::key).collect();
    for resource in std::mem::take(&mut snapshot.resources) {
        let is_part =
            resource.written_as.is_none() && resource.parent.as_ref().is_some_and(|key| left_out.contains(key));
        if !is_part && !left_out.contains(&resource.key) {
            snapshot.resources.push(resource);
        } else if !named.contains(&resource.key) {
            let reason = format!(
                "it is left out, because it is written together with something that has the text {OPENING} in it"
            );
            snapshot.findings.push(Finding::new(Kind::Inexpressible, reason).about(&resource.key));
        }
    }
    Ok(())
}
