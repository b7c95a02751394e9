//! An interpreter of Smithy's endpoint rules. JSON's null stands for an unset value.

use std::collections::HashMap;

use serde_json::Value;

use super::functions;
use crate::table::Rule;

/// The endpoint that the rules choose, with its templates filled in, or their reason for refusing.
pub(super) fn evaluate<'a>(rules: &'a [Rule], arguments: HashMap<&'a str, Value>) -> Result<Value, String> {
    Scope(arguments).first_match(rules)?.ok_or_else(|| "no rule matches".to_owned())
}

/// The language forbids shadowing and reading a name before its assignment, so one flat scope is enough.
struct Scope<'a>(HashMap<&'a str, Value>);

impl<'a> Scope<'a> {
    fn first_match(&mut self, rules: &'a [Rule]) -> Result<Option<Value>, String> {
        for rule in rules {
            if !self.all_hold(&rule.conditions)? {
                continue;
            }
            if let Some(endpoint) = &rule.endpoint {
                return self.value(endpoint).map(Some);
            }
            if let Some(error) = &rule.error {
                return Err(self.value(error)?.as_str().unwrap_or_default().to_owned());
            }
            if let Some(endpoint) = self.first_match(&rule.rules)? {
                return Ok(Some(endpoint));
            }
        }
        Ok(None)
    }

    fn all_hold(&mut self, conditions: &'a [Value]) -> Result<bool, String> {
        for condition in conditions {
            let value = self.value(condition)?;
            if matches!(value, Value::Null | Value::Bool(false)) {
                return Ok(false);
            }
            if let Some(name) = condition["assign"].as_str() {
                self.0.insert(name, value);
            }
        }
        Ok(true)
    }

    fn value(&self, expression: &Value) -> Result<Value, String> {
        match expression {
            Value::String(template) => Ok(self.fill(template).into()),
            Value::Array(items) => items.iter().map(|item| self.value(item)).collect(),
            Value::Object(fields) => {
                if let Some(name) = expression["ref"].as_str() {
                    Ok(self.variable(name).clone())
                } else if let Some(function) = expression["fn"].as_str() {
                    functions::call(function, &self.value(&expression["argv"])?)
                } else {
                    fields.iter().map(|(name, field)| Ok((name.clone(), self.value(field)?))).collect()
                }
            }
            literal => Ok(literal.clone()),
        }
    }

    /// Replaces each `{name}` and `{name#path}`.
    fn fill(&self, template: &str) -> String {
        let mut filled = String::new();
        let mut rest = template;
        while let Some((before, after)) = rest.split_once('{')
            && let Some((reference, after)) = after.split_once('}')
        {
            let value = match reference.split_once('#') {
                Some((name, path)) => functions::attribute(self.variable(name), path),
                None => self.variable(reference),
            };
            filled.push_str(before);
            filled.push_str(value.as_str().unwrap_or_default());
            rest = after;
        }
        filled + rest
    }

    fn variable(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }
}
