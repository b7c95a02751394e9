//! Turns ids into references and secrets into variables, and passes those between modules.

use std::ops::Range;
use std::rc::Rc;

use heck::ToSnakeCase;
use unclick_model::{Address, Expr, Function, Instance, Reference, Root, Step, Value};

use super::declarations::Variable;
use super::{Draft, raw};
use crate::editor::is_secret_in;
use crate::evaluate::identity;
use crate::gaps::decoded;
use crate::traced::{Hop, ModuleInstance, Scope, Shape, Source, Traced};

/// What code must refer to, and not spell out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Thing {
    Attribute(Address, Vec<Step>),
    /// A name for its variable, and its value.
    Secret(String, String),
}

impl Thing {
    /// The module instance that has it.
    pub fn home(&self) -> &[Instance] {
        if let Self::Attribute(address, _) = self { &address.calls } else { &[] }
    }

    fn is(&self, value: &Traced) -> bool {
        match (self, &*value.source) {
            (Self::Attribute(address, path), Source::Reference(other, steps, _)) => {
                identity(address) == identity(other) && Step::dotted(path) == Step::dotted(steps)
            }
            (Self::Secret(_, secret), _) => value.is_secret() && value.text().as_ref() == Some(secret),
            _ => false,
        }
    }

    /// The steps into a variable or an output that give it.
    fn within(&self, value: &Traced, depth: usize) -> Option<Vec<Step>> {
        if let (Self::Attribute(address, path), Source::Reference(other, steps, _)) = (self, &*value.source)
            && steps.is_empty()
            && identity(address) == identity(other)
        {
            return Some(path.clone());
        }
        if self.is(value) {
            return Some(Vec::new());
        }
        let members = value.members().into_iter().flatten().map(|(key, member)| (Step::Key(key.clone()), member));
        let items = if let Shape::List(items) = &value.shape { &items[..] } else { &[] };
        let mut parts = members.chain((0..).map(Step::Index).zip(items));
        parts.find_map(|(step, part)| Some([vec![step], self.within(part, depth.checked_sub(1)?)?].concat()))
    }

    /// The name and the description of a variable or an output for it.
    fn named(&self) -> (String, String) {
        match self {
            Self::Attribute(address, path) => {
                let attribute = Step::dotted(path);
                let key = address
                    .instance
                    .step()
                    .filter(|step| !matches!(step, Step::Index(_)))
                    .map(|key| key.bare())
                    .unwrap_or_default();
                let name = format!("{} {key} {} {attribute}", crate::telling_label(address), crate::noun(address));
                (crate::identifier(&name), format!("The {attribute} of {}.", address.reference()))
            }
            Self::Secret(name, _) => (crate::identifier(name), format!("The secret {}.", name.to_snake_case())),
        }
    }
}

impl Traced {
    /// Whether it comes from a variable that is sensitive, or that a file of secrets gives.
    pub fn is_secret(&self) -> bool {
        self.hops().any(|hop| match hop {
            Hop::Variable { is_sensitive, .. } => *is_sensitive,
            Hop::Entry(entry) => entry.scope.is_constant && entry.scope.file.name().starts_with("secrets."),
            Hop::Member(container, _) => container.is_secret(),
            _ => false,
        })
    }
}

impl Draft<'_> {
    /// The value with references for its ids and secrets. None if it needs one where none can stand.
    pub(crate) fn linked(&mut self, scope: &Scope, value: &Expr) -> Option<Expr> {
        if let Expr::Text(text) = value {
            return self.linked_text(scope, text);
        }
        let takes_code = !scope.is_constant || !matches!(value, Expr::Ref(_) | Expr::Concat(_) | Expr::Call(..));
        if !takes_code && let Expr::Call(..) = value {
            return self.linked_text(scope, value.evaluate(&|_| Value::Unknown).as_str()?);
        }
        (takes_code && !matches!(value, Expr::Unreadable(_))).then_some(())?;
        let mut value = value.clone();
        for child in value.children_mut() {
            *child = self.linked(scope, child)?;
        }
        Some(if let Expr::Concat(parts) = value { Expr::concat(parts) } else { value })
    }

    fn linked_text(&mut self, scope: &Scope, text: &str) -> Option<Expr> {
        let mut found = self.things_in(text);
        if scope.is_constant && self.editor.is_private(&scope.file) {
            found.retain(|(_, thing)| !matches!(thing, Thing::Secret(..)));
        } else if found.is_empty()
            && let Some(inner) = decoded(text).filter(|inner| self.editor.has_secret(inner))
        {
            return Some(Expr::call(Function::Base64Encode, self.linked_text(scope, &inner)?));
        }
        if scope.is_closed {
            found.retain(|(range, _)| self.editor.has_secret(&text[range.clone()]));
        }
        (found.is_empty() || !(scope.is_constant || scope.is_closed)).then_some(())?;
        let reach = |(range, thing): (_, Thing)| Some((range, raw(self.reach(&scope.instance, &thing)?)));
        Some(
            Expr::splice(text, found.into_iter().map(reach).collect::<Option<Vec<_>>>()?)
                .unwrap_or_else(|| Expr::text(text)),
        )
    }

    /// The secrets and the ids in a text, in order and apart.
    pub(crate) fn things_in(&self, text: &str) -> Vec<(Range<usize>, Thing)> {
        let places =
            |needle: &str| text.match_indices(needle).map(|(at, found)| at..at + found.len()).collect::<Vec<_>>();
        let secrets = self.editor.secrets.iter().filter(|(value, _)| is_secret_in(value, text));
        let mut found: Vec<_> = secrets
            .flat_map(|(value, name)| {
                places(value).into_iter().map(|range| (false, range, Thing::Secret(name.clone(), value.clone())))
            })
            .collect();
        let is_word =
            |character: Option<char>| character.is_some_and(|it| it.is_alphanumeric() || matches!(it, '-' | '_' | '.'));
        for (id, (address, path)) in self.editor.identifiers.iter() {
            let whole = places(id).into_iter().filter(|range| {
                !is_word(text[..range.start].chars().next_back()) && !is_word(text[range.end..].chars().next())
            });
            let usable = whole.filter(|_| !self.editor.leads_to(address, &self.purpose.address));
            found.extend(usable.map(|range| (true, range, Thing::Attribute(address.clone(), path.clone()))));
        }
        // A secret that a resource makes is referred to there.
        let made: Vec<Range<usize>> =
            found.iter().filter(|(is_id, ..)| *is_id).map(|(_, range, _)| range.clone()).collect();
        found.retain(|(is_id, range, _)| *is_id || !made.contains(range));
        found.sort_by_key(|(is_id, range, _)| (*is_id, std::cmp::Reverse(range.len())));
        let mut kept: Vec<(Range<usize>, Thing)> = Vec::new();
        for (_, range, thing) in found {
            if kept.iter().all(|(other, _)| other.end <= range.start || range.end <= other.start) {
                kept.push((range, thing));
            }
        }
        kept.sort_by_key(|(range, _)| range.start);
        kept
    }

    /// Code that gives the thing in a module instance, through the variables and outputs that it has or now gets.
    pub(crate) fn reach(&mut self, instance: &Rc<ModuleInstance>, thing: &Thing) -> Option<String> {
        let key = (instance.calls.clone(), thing.clone());
        if let Some(code) = self.reached.get(&key) {
            return Some(code.clone());
        }
        let code = match (thing, thing.home().strip_prefix(&instance.calls[..])) {
            (Thing::Attribute(address, path), Some([])) => {
                let mut reference = self.editor.resource(address).map_or(address, |now| &now.address).reference();
                reference.path.extend(path.iter().cloned());
                reference.to_string()
            }
            (_, Some([call, ..])) => self.handed_up(instance, call, thing)?,
            _ => match self.existing(&instance.calls, "var.", thing) {
                Some((name, path)) => Reference { root: Root::Variable(name), path }.to_string(),
                None => format!("var.{}", self.handed_down(instance, thing)?),
            },
        };
        self.reached.insert(key, code.clone());
        Some(code)
    }

    fn existing(&self, calls: &[Instance], kind: &str, thing: &Thing) -> Option<(String, Vec<Step>)> {
        let named = self.editor.evaluation.named.range((calls.to_vec(), kind.to_owned())..);
        let named =
            named.map_while(|((of, name), value)| Some((name.strip_prefix(kind).filter(|_| of == calls)?, value)));
        named
            .filter_map(|(name, value)| Some((name.to_owned(), thing.within(value, 2)?)))
            .min_by_key(|(_, path)| path.len())
    }

    fn handed_up(&mut self, caller: &ModuleInstance, call: &Instance, thing: &Thing) -> Option<String> {
        let called = self.editor.evaluation.modules.get(&[&caller.calls[..], std::slice::from_ref(call)].concat())?;
        let (output, inside) = if let Some(found) = self.existing(&called.calls, "output.", thing) {
            found
        } else {
            let (mut value, (name, description)) = (self.reach(called, thing)?, thing.named());
            if value.contains('[') && self.editor.is_shared(called) {
                value = format!("try({value}, null)");
            }
            (self.declare_output(called, &name, &description, &value)?, Vec::new())
        };
        let path = call.step().into_iter().chain([Step::Attribute(output)]).chain(inside).collect();
        Some(Reference { root: Root::Module(call.label.clone()), path }.to_string())
    }

    fn handed_down(&mut self, instance: &Rc<ModuleInstance>, thing: &Thing) -> Option<String> {
        let (name, mut description) = thing.named();
        if matches!(thing, Thing::Secret(..)) && !self.purpose.address.ty.is_empty() {
            description = format!("A secret of {}.", self.purpose.address);
        }
        let default = (instance.call.is_some() && self.editor.is_shared(instance)).then_some("null");
        let variable = Variable { ty: "string", default, is_sensitive: matches!(thing, Thing::Secret(..)) };
        let name = self.declare_variable(instance, &name, &description, &variable)?;
        match (&instance.call, thing) {
            (Some(call), _) => {
                let value = raw(self.reach(&call.scope.instance, thing)?);
                self.insert_argument(call, &name, &value)?;
            }
            (None, Thing::Secret(_, value)) => self.assign_secret(instance, &name, &Expr::text(value))?,
            (None, Thing::Attribute(..)) => return None,
        }
        Some(name)
    }
}
