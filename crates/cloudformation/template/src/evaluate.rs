//! Works out the values in a deployed template, as far as they can be known.

use std::cell::RefCell;
use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::Value as Json;

use crate::{Document, Item, Kind, SubPiece, sub_pieces};

/// In a text, it stands for a part that is not known. A value that is not known at all is this alone.
pub const UNKNOWN: &str = "\u{fffd}";
/// Nested substitutions can multiply a text.
const MAX_TEXT_BYTES: usize = 100_000;
/// The longest chain of conditions that name each other.
const MAX_DEPTH: usize = 50;
const DYNAMIC: &str = "{{resolve:";

/// Each `{{resolve:..}}` in a text, with its braces.
pub fn dynamic_references(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(DYNAMIC).filter_map(|(start, _)| Some(&text[start..start + text[start..].find("}}")? + 2]))
}

/// What the names in a template stand for.
#[derive(Clone, Default)]
pub struct Scope {
    /// Parameters, pseudo parameters, resources, their attributes as `Name.Attribute`, and whole dynamic references.
    pub values: HashMap<String, String>,
    pub exports: HashMap<String, String>,
}

impl Document {
    /// A resource's evaluated properties, with every scalar as text. Null if it has none.
    pub fn properties(&self, resource: &str, scope: &Scope) -> Json {
        let declared = self.declared("Resources", resource).and_then(|resource| resource.get("Properties"));
        declared.map_or(Json::Null, |item| self.evaluate(item, scope))
    }

    /// Resolves the intrinsic functions in a value, as far as `scope` allows. Null for `AWS::NoValue`.
    pub fn evaluate(&self, item: &Item, scope: &Scope) -> Json {
        Evaluator { document: self, scope, conditions: RefCell::default() }.value(item)
    }

    /// Whether the condition of this name holds. None if `scope` leaves that open.
    pub fn holds(&self, condition: &str, scope: &Scope) -> Option<bool> {
        Evaluator { document: self, scope, conditions: RefCell::default() }.condition(condition, 0)
    }

    /// Whether a resource or an output exists, as far as its `Condition` goes.
    pub fn exists(&self, declared: &Item, scope: &Scope) -> Option<bool> {
        declared.get("Condition").and_then(Item::text).map_or(Some(true), |name| self.holds(name, scope))
    }
}

impl Scope {
    /// That of a stack with this name and these parameter values.
    pub fn of_stack(name: &str, values: impl IntoIterator<Item = (String, String)>) -> Self {
        let values = values.into_iter().chain([("AWS::StackName".to_owned(), name.to_owned())]).collect();
        Self { values, ..Self::default() }
    }
}

struct Evaluator<'a> {
    document: &'a Document,
    scope: &'a Scope,
    conditions: RefCell<HashMap<String, Option<bool>>>,
}

fn known(value: &Json) -> Option<&str> {
    value.as_str().filter(|text| !text.contains(UNKNOWN))
}

/// None if it grows too long.
fn joined(parts: impl IntoIterator<Item = String>) -> Option<Json> {
    let add = |whole: String, part: String| Some(whole + &part).filter(|whole| whole.len() <= MAX_TEXT_BYTES);
    parts.into_iter().try_fold(String::new(), add).map(Json::String)
}

impl Evaluator<'_> {
    fn value(&self, item: &Item) -> Json {
        let value = match (item.call(), &item.kind) {
            (Some((function, argument)), _) => self.call(function, argument).unwrap_or_else(|| UNKNOWN.into()),
            (_, Kind::List(items)) => {
                items.iter().map(|element| self.value(element)).filter(|value| !value.is_null()).collect()
            }
            (_, Kind::Map(entries)) => {
                let members = entries.iter().map(|entry| (entry.key.clone(), self.value(&entry.value)));
                members.filter(|(_, value)| !value.is_null()).collect()
            }
            _ => item.scalar().into(),
        };
        match value.as_str().filter(|text| text.contains(DYNAMIC)) {
            Some(text) => self.resolved(text).map_or(UNKNOWN.into(), Json::String),
            None => value,
        }
    }

    fn resolved(&self, text: &str) -> Option<String> {
        let resolve = |text: String, reference: &str| Some(text.replace(reference, self.scope.values.get(reference)?));
        dynamic_references(text).try_fold(text.to_owned(), resolve).filter(|text| !text.contains(DYNAMIC))
    }

    fn text(&self, item: &Item) -> String {
        self.value(item).as_str().unwrap_or(UNKNOWN).to_owned()
    }

    fn call(&self, function: &str, argument: &Item) -> Option<Json> {
        match (function, argument.as_list()) {
            ("Ref", [name]) => self.reference(name.text()?),
            ("Fn::GetAtt", path) => {
                self.reference(&path.iter().map(|step| self.text(step)).collect::<Vec<_>>().join("."))
            }
            ("Fn::ImportValue", [name]) => Some(self.scope.exports.get(&self.text(name))?.as_str().into()),
            ("Fn::If", [name, yes, no]) => Some(self.value(if self.condition(name.text()?, 0)? { yes } else { no })),
            ("Fn::Sub", [pattern, variables @ ..]) => self.substitute(pattern.text()?, variables.first()),
            ("Fn::Join", [glue, parts]) => {
                let (glue, parts) = (self.text(glue), self.value(parts));
                let glued = |(at, part): (usize, &Json)| {
                    [if at > 0 { &glue } else { "" }, part.as_str().unwrap_or(UNKNOWN)].concat()
                };
                joined(parts.as_array()?.iter().enumerate().map(glued))
            }
            ("Fn::Base64", [text]) => joined([BASE64.encode(known(&self.value(text))?)]),
            ("Fn::Split", [glue, whole]) => Some(known(&self.value(whole))?.split(glue.text()?).collect()),
            ("Fn::Select", [at, list]) => self.value(list).get(self.text(at).parse::<usize>().ok()?).cloned(),
            ("Fn::FindInMap", [map, first, second, ..]) => {
                let mappings = self.document.root().get("Mappings")?;
                let found =
                    [map, first, second].iter().try_fold(mappings, |within, key| within.get(&self.text(key)))?;
                // A mapping holds no function, so one that does cannot lead round in a circle.
                found.as_list().iter().all(|element| element.scalar().is_some()).then(|| self.value(found))
            }
            _ => None,
        }
    }

    fn reference(&self, name: &str) -> Option<Json> {
        if name == "AWS::NoValue" {
            return Some(Json::Null);
        }
        let value = self.scope.values.get(name)?;
        let ty = self.document.declared("Parameters", name).and_then(|parameter| parameter.get("Type")?.text());
        let is_list = ty.is_some_and(|ty| ty.contains("List"));
        Some(if is_list { value.split(',').map(str::trim).collect() } else { value.as_str().into() })
    }

    fn substitute(&self, pattern: &str, variables: Option<&Item>) -> Option<Json> {
        let variables: HashMap<&str, String> = variables
            .map_or(&[][..], Item::entries)
            .iter()
            .map(|entry| (entry.key.as_str(), self.text(&entry.value)))
            .collect();
        joined(sub_pieces(pattern).into_iter().map(|piece| match piece {
            SubPiece::Text(text) => text.replace("${!", "${"),
            SubPiece::Name(name, attribute) => {
                let name = [name, attribute].concat();
                variables.get(name.as_str()).or(self.scope.values.get(&name)).map_or(UNKNOWN, String::as_str).to_owned()
            }
        }))
    }

    fn condition(&self, name: &str, depth: usize) -> Option<bool> {
        if let Some(outcome) = self.conditions.borrow().get(name) {
            return *outcome;
        }
        // One that names itself is then unknown.
        self.conditions.borrow_mut().insert(name.to_owned(), None);
        let outcome = self.test(self.document.declared("Conditions", name)?, depth + 1);
        self.conditions.borrow_mut().insert(name.to_owned(), outcome);
        outcome
    }

    fn test(&self, item: &Item, depth: usize) -> Option<bool> {
        if depth > MAX_DEPTH {
            return None;
        }
        if let Some(name) = item.get("Condition").and_then(Item::text) {
            return self.condition(name, depth);
        }
        let (function, arguments) = item.call()?;
        // One operand with this outcome settles it, even if others are open.
        let any_is = |decisive: bool| {
            let outcomes: Vec<_> = arguments.as_list().iter().map(|operand| self.test(operand, depth + 1)).collect();
            let is_settled = outcomes.contains(&Some(decisive));
            (is_settled || !outcomes.contains(&None)).then_some(is_settled)
        };
        // An `Fn::If` may not stand in a condition, and here it would nest without a limit.
        let side = |item: &Item| (!item.json().to_string().contains("Fn::If")).then(|| self.value(item));
        match (function, arguments.as_list()) {
            ("Fn::Equals", [one, other]) => Some(known(&side(one)?)? == known(&side(other)?)?),
            ("Fn::And", _) => Some(!any_is(false)?),
            ("Fn::Or", _) => any_is(true),
            ("Fn::Not", _) => Some(!any_is(true)?),
            _ => None,
        }
    }
}
