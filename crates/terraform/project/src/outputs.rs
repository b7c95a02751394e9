//! Traces an instance through the outputs of the modules around it.

use std::collections::{BTreeMap, BTreeSet};

use hcl::edit::expr::{Expression, ForExpr, FuncCall, Traversal, TraversalOperator};
use hcl::edit::{Decorated, Ident};
use unclick_model::{Address, Instance, Reference, Root, Step};

use crate::module::Module;
use crate::{MAX_HOPS, Project, syntax};

/// The work allowed for one output. Stopping early only loses references.
const MAX_EFFORT: usize = 20_000;
/// How many exposed attributes are kept for one module, since they would otherwise multiply at each level.
const MAX_EXPOSED_ATTRIBUTES: usize = 1_000;

/// Says that the part of a value at `at` is the part of the instance at `attribute`.
#[derive(Clone)]
struct ExposedAttribute {
    at: Vec<Step>,
    attribute: Vec<Step>,
}

impl ExposedAttribute {
    fn under(mut self, steps: impl IntoIterator<Item = Step>) -> Self {
        self.at.splice(..0, steps);
        self
    }

    /// What is left of it in the part of the value that a step selects.
    fn select(mut self, step: &Step) -> Option<Self> {
        match self.at.first() {
            None => self.attribute.push(step.clone()),
            Some(first) if first.bare() == step.bare() => drop(self.at.remove(0)),
            Some(_) => return None,
        }
        Some(self)
    }

    fn is_in_list(&self) -> bool {
        matches!(self.at.first(), Some(Step::Index(_)))
    }

    fn traverse(mut self, mut operators: &[Decorated<TraversalOperator>]) -> Option<Self> {
        let mut positions = Vec::new();
        while let [operator, rest @ ..] = operators {
            operators = rest;
            if let Some(step) = syntax::step(operator) {
                self = self.select(&step)?;
                continue;
            }
            let position = match (self.is_in_list(), self.at.is_empty() && self.attribute.is_empty()) {
                (true, _) => self.at.remove(0),
                // A splat wraps a single object in a list.
                (_, true) => Step::Index(0),
                _ => return None,
            };
            match operator.value() {
                TraversalOperator::FullSplat(_) => positions.push(position),
                // The old splat takes in only the steps that are written with a dot.
                TraversalOperator::AttrSplat(_) => {
                    while let [next, rest @ ..] = operators
                        && matches!(next.value(), TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_))
                    {
                        (self, operators) = (self.select(&syntax::step(next)?)?, rest);
                    }
                    self = self.under([position]);
                }
                _ => return None,
            }
        }
        Some(self.under(positions))
    }
}

/// The names that `for` expressions have bound, the innermost last.
type Bound<'a> = [(&'a str, Vec<ExposedAttribute>)];

struct Tracer<'a> {
    module: &'a Module,
    /// The two words by which this module names the resource, or the call that leads to it.
    subject: [&'a str; 2],
    exposed_attributes: &'a [ExposedAttribute],
    effort: usize,
    depth: usize,
}

impl<'a> Tracer<'a> {
    fn trace(&mut self, expr: &'a Expression, bound: &Bound<'a>) -> Vec<ExposedAttribute> {
        if self.effort > MAX_EFFORT || self.depth > MAX_HOPS {
            return Vec::new();
        }
        self.depth += 1;
        let found = match syntax::bare(expr) {
            Expression::Variable(name) => lookup(bound, name).cloned(),
            Expression::Traversal(traversal) => self.traversal(traversal, bound),
            Expression::FuncCall(call) => self.call(call, bound),
            Expression::ForExpr(each) => self.for_each(each, bound),
            Expression::Array(items) => Some(self.members((0..).map(Step::Index).zip(items.iter()), bound)),
            // A computed key could replace any other.
            Expression::Object(items) => {
                let keyed = items.iter().map(|(key, value)| Some((syntax::key(key)?, value.expr())));
                let keyed: Option<BTreeMap<_, _>> = keyed.collect();
                keyed.map(|items| {
                    self.members(items.into_iter().map(|(key, item)| (Step::Key(key.into()), item)), bound)
                })
            }
            _ => None,
        };
        let found = found.unwrap_or_default();
        (self.depth, self.effort) = (self.depth - 1, self.effort + 1 + found.len());
        found
    }

    fn members(
        &mut self,
        items: impl Iterator<Item = (Step, &'a Expression)>,
        bound: &Bound<'a>,
    ) -> Vec<ExposedAttribute> {
        items
            .flat_map(|(step, item)| {
                self.trace(item, bound).into_iter().map(move |exposed| exposed.under([step.clone()]))
            })
            .collect()
    }

    fn traversal(&mut self, traversal: &'a Traversal, bound: &Bound<'a>) -> Option<Vec<ExposedAttribute>> {
        let (found, operators) = match traversal.expr.as_variable().filter(|name| lookup(bound, name).is_none()) {
            Some(root) => {
                let (first, rest) = traversal.operators.split_first()?;
                match [root.as_str(), &syntax::step(first)?.bare()] {
                    ["local", name] => (self.trace(self.module.locals.get(name)?, &[]), rest),
                    words => ((words == self.subject).then(|| self.exposed_attributes.to_vec())?, rest),
                }
            }
            None => (self.trace(&traversal.expr, bound), traversal.operators.as_slice()),
        };
        Some(found.into_iter().filter_map(|exposed| exposed.traverse(operators)).collect())
    }

    fn call(&mut self, call: &'a FuncCall, bound: &Bound<'a>) -> Option<Vec<ExposedAttribute>> {
        let (name, arguments) = syntax::call(call)?;
        let first = *arguments.first()?;
        let found = self.trace(first, bound).into_iter();
        let item = |found: std::vec::IntoIter<ExposedAttribute>, index| {
            found
                .filter(ExposedAttribute::is_in_list)
                .filter_map(|exposed| exposed.select(&Step::Index(index)))
                .collect()
        };
        match name {
            // Anything but a plain reference could fail on account of another instance.
            "try" => syntax::steps(first).map(|_| found.collect()),
            "one" => Some(item(found, 0)),
            "element" => Some(item(found, syntax::index(arguments.get(1)?)?)),
            "concat" | "tolist" => Some(found.filter(ExposedAttribute::is_in_list).collect()),
            _ => None,
        }
    }

    /// Follows the forms that keep each item's key or position.
    fn for_each(&mut self, each: &'a ForExpr, bound: &Bound<'a>) -> Option<Vec<ExposedAttribute>> {
        let key = each.intro.key_var.as_ref().map(|name| name.as_str());
        let keeps_key = |new: &Expression| key.is_some() && syntax::bare(new).as_variable().map(Ident::as_str) == key;
        if each.cond.is_some() || each.grouping || !each.key_expr.as_ref().is_none_or(keeps_key) {
            return None;
        }
        let items = self.trace(&each.intro.collection_expr, bound);
        let mut found = Vec::new();
        for step in items.iter().filter_map(|exposed| exposed.at.first()).collect::<BTreeSet<_>>() {
            let place = match (&each.key_expr, step) {
                (Some(_), _) => Step::Key(step.bare()),
                (None, Step::Index(_)) => step.clone(),
                // A position among a map's keys changes when a key is added.
                (None, _) => continue,
            };
            let item = items
                .iter()
                .filter(|exposed| exposed.at.first() == Some(step))
                .filter_map(|exposed| exposed.clone().select(step));
            let mut bound = bound.to_vec();
            bound.extend(key.map(|key| (key, Vec::new())));
            bound.push((each.intro.value_var.as_str(), item.collect()));
            found.extend(self.members([(place, &each.value_expr)].into_iter(), &bound));
        }
        Some(found)
    }
}

fn lookup<'b>(bound: &'b Bound, name: &str) -> Option<&'b Vec<ExposedAttribute>> {
    bound.iter().rev().find(|(variable, _)| *variable == name).map(|(_, exposed_attributes)| exposed_attributes)
}

/// The attributes that the value of a call to the module exposes.
fn through(
    module: &Module,
    call: &Instance,
    subject: [&str; 2],
    exposed_attributes: &[ExposedAttribute],
) -> Vec<ExposedAttribute> {
    let mut found = Vec::new();
    for (name, output) in &module.outputs {
        let is_on = |flag| output.get(flag).is_some_and(|value| value.as_bool() != Some(false));
        let Some(value) = output.get("value").filter(|_| !is_on("sensitive") && !is_on("ephemeral")) else { continue };
        let traced = Tracer { module, subject, exposed_attributes, effort: 0, depth: 0 }.trace(value, &[]).into_iter();
        // Conversion to a declared type can drop or reorder what is inside a value.
        let traced = traced
            .filter(|exposed| output.get("type").is_none() || (exposed.at.is_empty() && !exposed.attribute.is_empty()));
        found.extend(
            traced.map(|exposed| exposed.under(call.step().into_iter().chain([Step::Attribute(name.clone())]))),
        );
    }
    found.sort_by_key(|exposed| exposed.at.len());
    found.truncate(MAX_EXPOSED_ATTRIBUTES);
    found
}

impl Project {
    /// For an instance inside modules, the reference by which the root module gets each attribute.
    ///
    /// A nested attribute is spelt with dots. An output of the whole instance gives `id`, and is itself under the
    /// empty name, so that a caller who knows the schema can reach the rest.
    pub fn outputs(&self, address: &Address) -> BTreeMap<String, Reference> {
        let Some(outermost) = address.calls.first().filter(|_| self.declares(address)) else { return BTreeMap::new() };
        let mut subject = [address.ty.as_str(), &address.instance.label];
        let mut found =
            vec![ExposedAttribute { at: address.instance.step().into_iter().collect(), attribute: Vec::new() }];
        for (module, call) in self.tree.along(&address.calls)[1..].iter().zip(&address.calls).rev() {
            found = through(module, call, subject, &found);
            subject = ["module", &call.label];
        }
        let id = || vec![Step::Attribute("id".into())];
        let wholes = found.iter().filter(|exposed| exposed.attribute.is_empty());
        found.extend(
            wholes
                .map(|exposed| ExposedAttribute { at: [exposed.at.clone(), id()].concat(), attribute: id() })
                .collect::<Vec<_>>(),
        );

        found.sort_by_key(|exposed| exposed.at.len());
        let mut outputs = BTreeMap::new();
        for ExposedAttribute { at, attribute } in found {
            let name = Step::dotted(&attribute);
            outputs.entry(name).or_insert(Reference { root: Root::Module(outermost.label.clone()), path: at });
        }
        outputs
    }
}
