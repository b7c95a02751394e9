//! What a template's parameters will be at the next deployment, and what they may be.

use regex::Regex;
use unclick_template::{Document, Item, Scope};

use crate::{Code, Environment, Stack};

/// Whether CloudFormation hides the value of the parameter with this declaration.
pub fn is_no_echo(declared: &Item) -> bool {
    declared.get("NoEcho").and_then(Item::scalar).is_some_and(|flag| flag.eq_ignore_ascii_case("true"))
}

pub(crate) fn type_of(declared: &Item) -> &str {
    declared.get("Type").and_then(Item::text).unwrap_or_default()
}

/// Whether its value only names a parameter of Systems Manager.
pub(crate) fn is_looked_up(declared: &Item) -> bool {
    type_of(declared).starts_with("AWS::SSM::Parameter::Value")
}

pub(crate) fn default_of(template: &Document, name: &str) -> Option<String> {
    template.declared("Parameters", name)?.get("Default")?.scalar()
}

impl Stack<'_> {
    /// The value that the last deployment was given, if that was not the default.
    pub fn given(&self, name: &str) -> Option<&String> {
        let list = |value: &str| value.split(',').map(|one| one.trim().to_owned()).collect::<Vec<_>>();
        let default = default_of(self.original, name).map(|default| list(&default));
        self.parameters.get(name).filter(|value| default != Some(list(value)))
    }

    /// What the names in the code will stand for. A value that no file has is taken to be given again.
    pub fn scope_of(&self, code: &Code) -> Scope {
        let mut scope = self.scope.clone();
        for entry in code.template.section("Parameters") {
            let (name, declared) = (&entry.key, &entry.value);
            let in_file = code.values.as_ref().and_then(|values| values.get(name));
            let value = if is_no_echo(declared) {
                code.secrets.get(name).or(in_file).cloned()
            } else {
                let value = in_file.or(self.given(name)).cloned().or_else(|| default_of(&code.template, name));
                value.or_else(|| self.parameters.get(name).cloned())
            };
            match value {
                Some(value) if !is_looked_up(declared) => drop(scope.values.insert(name.clone(), value)),
                Some(value) if self.parameters.get(name) == Some(&value) => {}
                _ => drop(scope.values.remove(name)),
            }
        }
        scope
    }

    /// Where nothing says otherwise, the other stack is taken to have the values that this one was deployed with.
    pub(crate) fn scope_of_other(&self, template: &Document, other: &Environment) -> Scope {
        let mut scope = self.scope.clone();
        for name in template.section("Parameters").iter().map(|entry| &entry.key) {
            let value = other.values.get(name).cloned().or_else(|| default_of(template, name));
            scope.values.extend(value.map(|value| (name.clone(), value)));
        }
        scope.values.insert("AWS::StackName".to_owned(), other.name.clone());
        scope
    }
}

/// The constraint of a parameter that the value does not meet.
pub(crate) fn broken_constraint(declared: &Item, value: &str) -> Option<&'static str> {
    let ty = type_of(declared);
    let values: Vec<&str> = if ty.contains("List") { value.split(',').collect() } else { vec![value] };
    let number = |text: &str| text.parse::<f64>().ok();
    let meets = |constraint: &str, own: &Item, value: &str| {
        let (limit, length) =
            (own.scalar().and_then(|limit| number(&limit)), number(&value.chars().count().to_string()));
        match constraint {
            "Type" => !ty.contains("Number") || number(value).is_some(),
            "AllowedValues" => own.as_list().iter().any(|allowed| allowed.scalar().as_deref() == Some(value)),
            // A pattern that only Java can read is left to CloudFormation.
            "AllowedPattern" => Regex::new(&format!("^(?:{})$", own.text().unwrap_or(".*")))
                .map_or(true, |pattern| pattern.is_match(value)),
            "MinValue" => number(value) >= limit,
            "MaxValue" => number(value) <= limit,
            "MinLength" => length >= limit,
            _ => length <= limit,
        }
    };
    ["Type", "AllowedValues", "AllowedPattern", "MinValue", "MaxValue", "MinLength", "MaxLength"].into_iter().find(
        |constraint| declared.get(constraint).is_some_and(|own| !values.iter().all(|one| meets(constraint, own, one))),
    )
}
