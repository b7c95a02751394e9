//! The secrets that were taken out of one resource, by the names that stand in their place.

use std::collections::{BTreeMap, HashMap, HashSet};

use heck::ToSnakeCase;
use unclick_model::{Expr, Value};

use crate::random::is_random_token;
use crate::text::Span;

#[derive(Default)]
pub(crate) struct ExtractedSecrets {
    by_name: BTreeMap<String, String>,
    by_value: HashMap<String, String>,
    /// The names of secrets whose values are not at hand.
    reserved: HashSet<String>,
    /// For each stem, the last number that it got.
    numbers: HashMap<String, usize>,
}

/// The values can be read by name, and added only through `hide`.
impl std::ops::Deref for ExtractedSecrets {
    type Target = BTreeMap<String, String>;

    fn deref(&self) -> &Self::Target {
        &self.by_name
    }
}

impl ExtractedSecrets {
    /// Starts from secrets that were taken out before. `in_use` is where their names may stand already.
    pub fn of(by_name: BTreeMap<String, String>, in_use: &[&Expr]) -> Self {
        let by_value = by_name.iter().rev().map(|(name, value)| (value.clone(), name.clone())).collect();
        Self { by_name, by_value, reserved: names_in(in_use), ..Self::default() }
    }

    /// The secrets' values, by name.
    pub fn into_map(self) -> BTreeMap<String, String> {
        self.by_name
    }

    /// The stand-in for `value`. A new one is named after `name`, as a variable can be.
    pub fn hide(&mut self, name: &str, value: &str) -> Expr {
        if let Some(known) = self.by_value.get(value) {
            return Expr::Secret(known.clone());
        }
        // In a table of keys, the name is a secret too.
        let name = if is_random_token(name) { "secret" } else { name };
        let ascii = name.replace(|c: char| !c.is_ascii_alphanumeric(), " ").to_snake_case();
        let stem =
            if ascii.starts_with(|first: char| first.is_ascii_alphabetic()) { ascii } else { format!("secret{ascii}") };
        let (mut name, number) = (stem.clone(), self.numbers.entry(stem.clone()).or_insert(1));
        while self.by_name.contains_key(&name) || self.reserved.contains(&name) {
            *number += 1;
            name = format!("{stem}_{number}");
        }
        self.by_name.insert(name.clone(), value.to_owned());
        self.by_value.insert(value.to_owned(), name.clone());
        Expr::Secret(name)
    }

    /// The text with a stand-in for each span. They are in order, and do not overlap.
    pub fn cut(&mut self, text: &str, spans: Vec<Span>) -> Expr {
        let spans = spans.into_iter().filter(|span| !span.range.is_empty());
        let hidden = spans.map(|Span { range, name }| (range.clone(), self.hide(&name, &text[range])));
        Expr::splice(text, hidden).unwrap_or_else(|| Expr::text(text))
    }

    /// The text that it stands for, if all its secrets are at hand.
    pub fn filled(&self, expr: &Expr) -> Option<String> {
        let value = |hole: &Expr| match hole {
            Expr::Secret(name) => self.get(name).map(|value| value.as_str().into()),
            _ => None,
        };
        let is_hole =
            |part: &Expr| matches!(part, Expr::Secret(_) | Expr::Unreadable(_) | Expr::File(_) | Expr::Ref(_));
        if expr.any(&|part| is_hole(part) && value(part).is_none()) {
            return None;
        }
        expr.evaluate(&|hole| value(hole).unwrap_or(Value::Unknown)).as_str().map(str::to_owned)
    }
}

/// Those of the secrets in the expressions.
pub(crate) fn names_in(exprs: &[&Expr]) -> HashSet<String> {
    let mut names = HashSet::new();
    for expr in exprs {
        expr.visit(&mut |part| {
            if let Expr::Secret(name) = part {
                names.insert(name.clone());
            }
        });
    }
    names
}
