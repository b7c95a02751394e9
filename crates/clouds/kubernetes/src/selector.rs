//! Label selectors, as kubectl takes them. They are judged here and not by the server, so that they cut snapshots too.

use std::collections::BTreeMap;
use std::str::FromStr;

use kube::core::{Expression, Selector, SelectorExt};
use regex::Regex;
use unclick_model::Value;
use unclick_model::selection::TagFilter;

use crate::object::members;

/// One requirement, with the comma after it.
const REQUIREMENT: &str = r"(?x) ^\s* (?: ! \s* (?<absent>[\w./-]+)
    | (?<key>[\w./-]+) (?: \s* (?<sign>==?|!=) \s* (?<value>[\w.-]*) | \s+ (?<word>in|notin) \s* \( (?<values>[\w.,\s-]*) \) )?
    ) \s* (?:,|$)";

/// A parsed `--selector`, such as `app=web,tier!=cache`.
#[derive(Clone, Debug)]
pub struct LabelSelector(Selector);

impl LabelSelector {
    pub(crate) fn matches(&self, labels: &Value) -> bool {
        let texts = members(labels).map(|(key, value)| (key.clone(), value.as_str().unwrap_or_default().to_owned()));
        self.0.matches(&texts.collect::<BTreeMap<_, _>>())
    }
}

impl From<&TagFilter> for LabelSelector {
    fn from(TagFilter { key, value }: &TagFilter) -> Self {
        let expression =
            value.clone().map_or(Expression::Exists(key.clone()), |value| Expression::Equal(key.clone(), value));
        Self(expression.into())
    }
}

impl FromStr for LabelSelector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let requirement = Regex::new(REQUIREMENT).map_err(|error| error.to_string())?;
        let (mut expressions, mut rest) = (Vec::new(), text);
        while !rest.is_empty() || expressions.is_empty() {
            let parts = requirement.captures(rest).ok_or_else(|| {
                format!("cannot read '{rest}'; expected KEY, !KEY, KEY=VALUE, KEY!=VALUE, 'KEY in (A,B)' or 'KEY notin (A,B)'")
            })?;
            let part = |name: &str| parts.name(name).map_or("", |found| found.as_str());
            let (key, value) = (part("key").to_owned(), part("value").to_owned());
            let values = part("values").split(',').map(|value| value.trim().to_owned()).collect();
            expressions.push(match (part("sign"), part("word")) {
                ("=" | "==", _) => Expression::Equal(key, value),
                ("!=", _) => Expression::NotEqual(key, value),
                (_, "in") => Expression::In(key, values),
                (_, "notin") => Expression::NotIn(key, values),
                _ if key.is_empty() => Expression::DoesNotExist(part("absent").to_owned()),
                _ => Expression::Exists(key),
            });
            rest = &rest[parts[0].len()..];
        }
        Ok(Self(expressions.into_iter().collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_kubectl_selects() {
        let labels = serde_json::json!({"app.kubernetes.io/name": "web", "tier": "front"}).into();
        let matches = |text: &str| text.parse::<LabelSelector>().unwrap().matches(&labels);
        let met = [
            "tier",
            "!team",
            "tier=front",
            "tier == front",
            "team!=a",
            "tier in (back, front),app.kubernetes.io/name notin (db)",
        ];
        assert_eq!(met.map(matches), [true; 6]);
        assert_eq!(["team", "!tier", "tier=", "tier!=front", "tier in (back)", "tier,team"].map(matches), [false; 6]);
    }

    #[test]
    fn the_error_quotes_where_it_stops_making_sense() {
        for (text, rest) in [("", ""), ("a=b,c in d", "c in d"), ("a=b=c", "a=b=c"), ("a,,b", ",b")] {
            assert!(
                text.parse::<LabelSelector>().unwrap_err().starts_with(&format!("cannot read '{rest}';")),
                "{text}"
            );
        }
    }
}
