//! The edits that may give the code a live value, from the one at the value's definition to the narrowest.

mod narrowing;
mod nodes;
mod texts;

use std::collections::BTreeSet;

use serde_json::Value as Json;
use unclick_cloudformation::Node;
use unclick_template::{Document, Edit, Error, Item, Kind, Scope, dynamic_references};

use crate::compare::Difference;
use crate::parameters::{broken_constraint, is_looked_up, is_no_echo, type_of};
use crate::proof::parameters_of;
use crate::values::{Action, Step, below, decoded, has_unknown, scalar, typed_like};
use crate::{Code, Site, Stack};
pub(crate) use narrowing::{Switch, free_name};

/// One step of an edit. A path has keys and list indexes, from the top of the template.
#[derive(Clone, Debug)]
pub(crate) enum Operation {
    /// Makes the maps on the way as needed.
    Set(Vec<String>, Node),
    Insert(Vec<String>, usize, Node),
    Remove(Vec<String>),
    /// In the parameter file.
    Give(String, String),
    /// In the secrets file.
    GiveSecret(String, String),
}

/// One way to make an edit.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub operations: Vec<Operation>,
    pub site: Site,
    /// What the user must still do or know.
    pub note: Option<String>,
}

/// Why the value cannot be edited where it is defined, and where that is.
pub(crate) struct Obstacle(pub String, pub Site);

type Candidates = Result<Vec<Candidate>, Obstacle>;

impl Candidate {
    pub fn at(path: &[String], operations: Vec<Operation>) -> Self {
        Self { operations, site: Site::Template(path.to_vec()), note: None }
    }
}

impl Code {
    pub(crate) fn edited(&self, operations: &[Operation]) -> Result<Self, Error> {
        let mut code = self.clone();
        for operation in operations {
            let template = &code.template;
            code.template = match operation {
                Operation::Set(path, value) if template.at(path).is_some() => template.replaced(path, value)?,
                Operation::Set(path, value) => template.edited(&[Edit::Set(path.clone(), value.clone())])?,
                Operation::Insert(path, index, value) => template.inserted(path, *index, value)?,
                Operation::Remove(path) => template.without(with_emptied(template, path))?,
                Operation::Give(name, value) => {
                    code.values.get_or_insert_default().insert(name.clone(), value.clone());
                    continue;
                }
                Operation::GiveSecret(name, value) => {
                    code.secrets.insert(name.clone(), value.clone());
                    continue;
                }
            };
        }
        Ok(code)
    }
}

/// What goes with the value at `path`: a list property, `Properties` or `Outputs`, if nothing else would be left of it.
fn with_emptied<'p>(template: &Document, path: &'p [String]) -> &'p [String] {
    let above = &path[..path.len().saturating_sub(1)];
    let is_emptied = template.at(above).is_some_and(|parent| match (&parent.kind, above) {
        (Kind::List(items), [_, _, attribute, .., key]) => {
            items.len() == 1 && attribute == "Properties" && key.parse::<usize>().is_err() && !key.starts_with("Fn::")
        }
        (Kind::Map(entries), [key] | [_, _, key]) => {
            entries.len() == 1 && ["Outputs", "Properties"].contains(&key.as_str())
        }
        _ => false,
    });
    if is_emptied { with_emptied(template, above) } else { path }
}

/// Finds the edits for one difference.
pub(crate) struct Editor<'a> {
    pub stack: &'a Stack<'a>,
    pub code: &'a Code,
    pub scope: &'a Scope,
    pub difference: &'a Difference,
    /// The resources that no new reference may name.
    pub unusable: &'a BTreeSet<String>,
    /// The condition under which the old value stays, if the edit is a part of a deletion.
    pub keeps_old: Option<&'a str>,
}

impl Editor<'_> {
    pub fn candidates(&self) -> Candidates {
        let Difference { resource, path, action, .. } = self.difference;
        let at = ["Resources", resource].map(String::from);
        if let Some(reason) = action.value().and_then(unwritable) {
            return Err(Obstacle(reason.to_owned(), Site::Template(self.path_in_text())));
        }
        let path: Vec<Step> = [Step::Key("Properties".to_owned())].into_iter().chain(path.iter().cloned()).collect();
        self.code.template.at(&at).map_or(Ok(Vec::new()), |item| self.within(&at, item, &path, action))
    }

    /// Where the resource's own text has the difference, or would have it.
    pub fn path_in_text(&self) -> Vec<String> {
        let mut path = below(&[], &["Resources", &self.difference.resource, "Properties"]);
        for step in &self.difference.path {
            let Some(item) = self.code.template.at(&path).filter(|item| item.call().is_none()) else { break };
            path.push(match step {
                Step::Key(key) => key.clone(),
                Step::Index(index) => self.index_in_text(item, *index).to_string(),
            });
        }
        path
    }

    /// An element that is `AWS::NoValue` has no index in the evaluated list.
    fn index_in_text(&self, list: &Item, index: usize) -> usize {
        let mut present = list.as_list().iter().enumerate().filter(|(_, item)| !self.evaluate(item).is_null());
        present.nth(index).map_or(list.as_list().len(), |(index, _)| index)
    }

    fn evaluate(&self, item: &Item) -> Json {
        self.code.template.evaluate(item, self.scope)
    }

    /// The edits under which `item`, which stands `at` a path, has the action done at `rest` within it.
    fn within(&self, at: &[String], item: &Item, rest: &[Step], action: &Action) -> Candidates {
        if let Some((function, argument)) = item.call() {
            let mut whole = self.evaluate(item);
            let Some(()) = action.apply(&mut whole, rest) else { return Ok(Vec::new()) };
            let mut found = self.through(at, (function, argument), (rest, action), &whole)?;
            found.extend(if whole.is_null() {
                self.removals(at, item)
            } else {
                self.replacements(at, Some(item), &whole)
            });
            return Ok(found);
        }
        let Some((step, deeper)) = rest.split_first() else {
            if item.text().is_some_and(|text| dynamic_references(text).next().is_some()) && action.value().is_some() {
                return Err(obstacle("It comes from a dynamic reference, so change the value that this names.", at));
            }
            return Ok(action
                .value()
                .map_or_else(|| self.removals(at, item), |new| self.replacements(at, Some(item), new)));
        };
        let key = match (step, action) {
            (Step::Index(index), Action::Insert(value)) if deeper.is_empty() => {
                return Ok(self.insertions(at, item, self.index_in_text(item, *index), value));
            }
            (Step::Index(index), _) => self.index_in_text(item, *index).to_string(),
            (Step::Key(key), _) => key.clone(),
        };
        let at = below(at, &[&key]);
        match (item.child(&key).filter(|child| !matches!(child.kind, Kind::Null)), action) {
            (Some(child), _) => self.within(&at, child, deeper, action),
            (None, Action::Set(value)) => {
                Ok(self.replacements(&deeper.iter().fold(at, |at, step| below(&at, &[&step.text()])), None, value))
            }
            (None, _) => Ok(Vec::new()),
        }
    }

    /// The edits of what a function takes its value from. `whole` is what it has to give.
    fn through(&self, at: &[String], call: (&str, &Item), edit: (&[Step], &Action), whole: &Json) -> Candidates {
        let ((function, argument), (rest, action), template) = (call, edit, &self.code.template);
        let within = |path: Vec<String>| {
            template.at(&path).map_or(Ok(Vec::new()), |item| self.within(&path, item, rest, action))
        };
        let text = |item: &Item| self.evaluate(item).as_str().unwrap_or_default().to_owned();
        match (function, argument.as_list()) {
            ("Fn::If", [condition, _, _]) => {
                let condition = condition.text().unwrap_or_default();
                let branch = if template.holds(condition, self.scope) == Some(true) { "1" } else { "2" };
                Ok([self.flips(condition), within(below(at, &[function, branch]))?].concat())
            }
            // A mapping cannot hold a function, so it has no way to lack a value.
            ("Fn::FindInMap", [map, first, second, ..]) if !whole.is_null() => {
                within(below(&[], &["Mappings", &text(map), &text(first), &text(second)]))
            }
            _ if whole.is_null() => Ok(Vec::new()),
            ("Ref", [name]) => self.of_parameter(name.text().unwrap_or_default(), whole),
            ("Fn::Select", [index, list]) => {
                let Ok(index) = text(index).parse() else { return Ok(Vec::new()) };
                let rest: Vec<Step> = [Step::Index(index)].into_iter().chain(rest.iter().cloned()).collect();
                let is_editable =
                    list.call().is_none_or(|(function, _)| !["Fn::GetAZs", "Fn::Cidr"].contains(&function));
                if is_editable {
                    self.within(&below(at, &[function, "1"]), list, &rest, action)
                } else {
                    Ok(Vec::new())
                }
            }
            ("Fn::Split", [glue, source]) => {
                let parts = whole.as_array().and_then(|parts| parts.iter().map(scalar).collect::<Option<Vec<_>>>());
                let Some(parts) = parts else { return Ok(Vec::new()) };
                self.within(&below(at, &[function, "1"]), source, &[], &Action::Set(parts.join(&text(glue)).into()))
            }
            ("Fn::Base64", _) => match whole.as_str().and_then(decoded) {
                Some(script) if unwritable(&script.as_str().into()).is_none() => {
                    self.within(&below(at, &[function]), argument, &[], &Action::Set(script.into()))
                }
                _ => Ok(Vec::new()),
            },
            ("Fn::Sub" | "Fn::Join", _) => {
                scalar(whole).map_or(Ok(Vec::new()), |wanted| self.of_pieces(at, function, argument, &wanted))
            }
            ("Fn::ImportValue", [name]) => {
                Err(obstacle(&format!("It comes from the export {} of another stack.", text(name)), at))
            }
            ("Fn::GetAtt", _) => Ok(Vec::new()),
            _ => Err(obstacle(&format!("It comes from {function}, which cannot be worked backwards."), at)),
        }
    }

    /// Turns each flag over that the condition tests.
    pub fn flips(&self, condition: &str) -> Vec<Candidate> {
        let flip = |name: &str| {
            let was: bool = self.scope.values.get(name)?.parse().ok()?;
            self.of_parameter(name, &(!was).into()).ok()
        };
        parameters_of(&self.code.template, condition).into_iter().filter_map(flip).flatten().collect()
    }

    /// The edits that give a parameter this value. There is none for a resource's name or a pseudo parameter.
    fn of_parameter(&self, name: &str, wanted: &Json) -> Candidates {
        let Some(declared) = self.code.template.declared("Parameters", name) else { return Ok(Vec::new()) };
        let at = below(&[], &["Parameters", name]);
        let listed = || {
            wanted
                .as_array()
                .filter(|_| type_of(declared).contains("List"))?
                .iter()
                .map(scalar)
                .collect::<Option<Vec<_>>>()
        };
        let Some(value) = scalar(wanted).or_else(|| listed().map(|all| all.join(","))) else {
            return Ok(Vec::new());
        };
        if is_looked_up(declared) {
            return Err(obstacle(
                &format!("The parameter {name} takes it from Systems Manager, so change it there."),
                &at,
            ));
        }
        if !is_no_echo(declared) && self.difference.is_secret {
            return Ok(Vec::new());
        }
        if let Some(constraint) = broken_constraint(declared, &value) {
            return Err(obstacle(
                &format!("The {constraint} of the parameter {name} rules it out."),
                &below(&at, &[constraint]),
            ));
        }
        let give = |operation, site| Candidate { operations: vec![operation], site, note: None };
        if is_no_echo(declared) {
            return Ok(vec![give(Operation::GiveSecret(name.to_owned(), value), Site::Secret(name.to_owned()))]);
        }
        let in_file = give(Operation::Give(name.to_owned(), value.clone()), Site::Parameter(name.to_owned()));
        let default = declared.get("Default").filter(|_| self.stack.given(name).is_none());
        match (&self.code.values, default) {
            (Some(values), _) if values.contains_key(name) => Ok(vec![in_file]),
            (_, Some(old)) if self.stack.others.is_empty() => {
                let at = below(&at, &["Default"]);
                let note = format!(
                    "`aws cloudformation deploy` keeps the old value of {name} unless it is given the new one."
                );
                let edit = Candidate::at(&at, vec![Operation::Set(at.clone(), typed_like(&value, old))]);
                Ok(vec![Candidate { note: Some(note), ..edit }])
            }
            (None, None) => Err(obstacle(
                &format!(
                    "Each deployment gives the parameter {name}. Change it there, or name its file with --parameters."
                ),
                &at,
            )),
            _ => Ok(vec![in_file]),
        }
    }
}

fn obstacle(reason: &str, at: &[String]) -> Obstacle {
    Obstacle(reason.to_owned(), Site::Template(at.to_vec()))
}

fn unwritable(value: &Json) -> Option<&'static str> {
    if crate::values::texts(value).iter().any(|text| dynamic_references(text).next().is_some()) {
        return Some("CloudFormation would take this text for a dynamic reference.");
    }
    has_unknown(value).then_some("A part of it is not known before a deployment.")
}
