//! Gives code that runs several times a new value in one of those times, and keeps the old one in the others.

use unclick_model::{Expr, Value};

use super::declarations::Variable;
use super::{Draft, raw};
use crate::align::scalar_text;
use crate::syntax::Kind;
use crate::traced::{Hop, Round, Scope, Site, Source};

/// How one round of a `for_each`, a `count` or a loop is told from the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// It is not: the value changes in every round of this module instance.
    AllRounds,
    /// By a new field in its element.
    Field,
    /// By its key.
    Condition,
}

/// The code that gives the value today.
#[derive(Clone, Copy)]
pub(crate) struct Old<'a> {
    pub code: &'a str,
    pub is_constant: bool,
}

impl<'a> Old<'a> {
    pub const fn constant(code: &'a str) -> Self {
        Self { code, is_constant: true }
    }

    /// The default of a variable or a field that takes its place.
    fn default(self) -> &'a str {
        if self.is_constant { self.code } else { "null" }
    }

    /// The code that reads such a variable or field.
    fn behind(self, reference: &str, new: &Expr) -> Option<String> {
        match scalar_text(new) {
            _ if self.is_constant => Some(reference.to_owned()),
            _ if *new == Expr::Null => None,
            Some(text) if !text.is_empty() && !self.code.contains(" ? ") => {
                Some(format!("coalesce({reference}, {})", self.code))
            }
            _ => Some(format!("{reference} != null ? {reference} : {}", self.code)),
        }
    }
}

/// The type of a variable that takes the value.
fn type_of(value: &Expr, old: Old) -> String {
    let of_elements = |collection: &str| {
        let mut types = value.children().map(|element| type_of(element, Old::constant("null")));
        let first = types.next().unwrap_or_else(|| "string".to_owned());
        if first != "any" && !first.contains('(') && types.all(|other| other == first) {
            format!("{collection}({first})")
        } else {
            "any".to_owned()
        }
    };
    // The default must fit too, and a policy may have one action or a list of them.
    let is_collection = matches!(value, Expr::List(_) | Expr::Set(_) | Expr::Map(_) | Expr::Block(_));
    match value {
        _ if *value != Expr::Null && old.default() != "null" && is_collection != old.code.starts_with(['[', '{']) => {
            "any".to_owned()
        }
        Expr::Bool(_) => "bool".to_owned(),
        Expr::Number(_) => "number".to_owned(),
        Expr::Text(_) | Expr::Concat(_) | Expr::Call(..) => "string".to_owned(),
        Expr::List(_) | Expr::Set(_) => of_elements("list"),
        Expr::Map(_) => of_elements("map"),
        Expr::Null if old.code.starts_with('"') => "string".to_owned(),
        Expr::Null if old.code.parse::<f64>().is_ok() => "number".to_owned(),
        _ => "any".to_owned(),
    }
}

impl Draft<'_> {
    /// Code that gives `new` in this scope, and what `old` gives in every other. `name` is for its variable.
    pub(crate) fn varied(&mut self, scope: &Scope, old: Old, new: &Expr, name: &str, style: Style) -> Option<String> {
        let rounds: Vec<&Round> = scope.rounds().filter(|round| round.count > 1).collect();
        match (style, &rounds[..]) {
            (Style::AllRounds, _) | (_, []) => self.by_caller(scope, old, new, name, style),
            (Style::Field, [round, ..]) if let Some(object) = written_element(round) => {
                self.by_field(round, object, old, new, name)
            }
            _ => {
                let printer = self.editor.printer();
                let test = |round: &&Round| {
                    let (code, key) = round.key.as_ref()?;
                    Some(format!("{code} == {}", printer.value(&key.scalar()?.into())))
                };
                let condition = rounds.iter().rev().map(test).collect::<Option<Vec<_>>>()?.join(" && ");
                let chosen = self.by_caller(scope, old, new, name, style)?;
                Some(either(&condition, &chosen, old.code))
            }
        }
    }

    fn by_field(&mut self, round: &Round, object: &Site, old: Old, new: &Expr, name: &str) -> Option<String> {
        let (element_code, element) = round.element.as_ref()?;
        let taken = element.members()?;
        let field = [self.purpose.field.as_str(), name]
            .into_iter()
            .find(|field| !taken.contains_key(*field) && !field.is_empty())?;
        let value = if object.scope.is_constant {
            self.editor.may_edit(&object.scope).then(|| new.clone())?
        } else {
            raw(self.varied(&object.scope, Old::constant(old.default()), new, name, Style::Condition)?)
        };
        self.insert_member(object, field, &value)?;
        let mut reference = format!("try({element_code}.{field}, {})", old.code);
        for hop in element.hops() {
            let Hop::Typed(types) = hop else { continue };
            let default = if old.default() == "null" { String::new() } else { format!(", {}", old.code) };
            let types = Site { scope: Scope { is_constant: false, ..types.scope.clone() }, node: types.node.clone() };
            self.insert_member(&types, field, &raw(format!("optional({}{default})", type_of(new, old))))?;
            reference = old.behind(&format!("{element_code}.{field}"), new)?;
        }
        Some(reference)
    }

    fn by_caller(&mut self, scope: &Scope, old: Old, new: &Expr, name: &str, style: Style) -> Option<String> {
        let (instance, printer) = (&scope.instance, self.editor.printer());
        let var_file = self.editor.setup.run.var_files.last();
        if !self.editor.is_shared(instance) {
            return Some(printer.compact(&self.linked(scope, new)?));
        }
        (!scope.is_closed).then_some(())?;
        if instance.call.is_none() && var_file.is_none() {
            let condition =
                format!("terraform.workspace == {}", printer.value(&Expr::text(&self.editor.setup.run.workspace)));
            return Some(either(&condition, &printer.compact(&self.linked(scope, new)?), old.code));
        }
        // What the module has itself need not go out to the caller and come back.
        let is_inside = |part: &Expr| {
            let things = part.as_text().map(|text| self.things_in(text)).unwrap_or_default();
            matches!(part, Expr::Ref(_)) || things.iter().any(|(_, thing)| thing.home().starts_with(&instance.calls))
        };
        if new.any(&is_inside) || (*new == Expr::Null && !old.is_constant) {
            let is_removed = *new == Expr::Null;
            let flag = format!("{}_{name}", if is_removed { "enable" } else { "switch" });
            let flag = self.by_caller(
                scope,
                Old::constant(if is_removed { "true" } else { "false" }),
                &Expr::Bool(!is_removed),
                &flag,
                style,
            )?;
            let new = printer.compact(&self.linked(scope, new)?);
            return Some(if is_removed { either(&flag, old.code, &new) } else { either(&flag, &new, old.code) });
        }
        let description = match new {
            Expr::Bool(_) if name.starts_with("enable_") => format!("Whether to have {}.", self.purpose.subject),
            _ if name.starts_with("omitted_") => format!("What to leave out of {}.", self.purpose.collection_subject),
            _ if name == self.purpose.collection_name && ["[]", "{}"].contains(&old.code) => {
                format!("Further {}.", self.purpose.collection_subject)
            }
            Expr::List(_) | Expr::Map(_) if name == self.purpose.collection_name => {
                let subject = &self.purpose.collection_subject;
                if subject.contains(" of ") {
                    format!("The {subject}.")
                } else {
                    format!("The instances of {subject}.")
                }
            }
            _ => format!("The {}.", self.purpose.subject),
        };
        // A secret in it stays marked, and marking the variable would hide the other callers' values too.
        let variable = Variable { ty: &type_of(new, old), default: Some(old.default()), is_sensitive: false };
        let name = self.declare_variable(instance, name, &description, &variable)?;
        if let Some(call) = &instance.call {
            let is_alone = !self.editor.is_shared(&call.scope.instance)
                && call.scope.rounds().all(|round| round.count == 1 || style == Style::AllRounds);
            let value = if is_alone {
                new.clone()
            } else {
                raw(self.varied(&call.scope, Old::constant(old.default()), new, &name, style)?)
            };
            self.insert_argument(call, &name, &value)?;
        } else {
            self.assign(instance, var_file?, &name, new)?;
        }
        old.behind(&format!("var.{name}"), new)
    }
}

/// The object that a round's element is written as.
fn written_element(round: &Round) -> Option<&Site> {
    let (_, element) = round.element.as_ref()?;
    if let Source::Literal(site) = &*element.source
        && let Kind::Object(_) = site.node.kind
    {
        Some(site)
    } else {
        None
    }
}

/// `condition ? yes : no`, or less where those are booleans.
fn either(condition: &str, yes: &str, no: &str) -> String {
    let is_simple = !condition.contains(" && ") && condition.matches(" == ").count() == 1;
    match [yes, no].map(|code| code.parse().ok().map(Value::Bool)) {
        [Some(Value::Bool(true)), Some(Value::Bool(false))] => condition.to_owned(),
        [Some(Value::Bool(false)), Some(Value::Bool(true))] if is_simple => condition.replace(" == ", " != "),
        _ if yes.contains(" ? ") => format!("{condition} ? ({yes}) : {no}"),
        _ => format!("{condition} ? {yes} : {no}"),
    }
}
