//! Evaluates input variables, and converts them to their types.

use std::collections::BTreeMap;
use std::rc::Rc;

use unclick_model::{Expr, Number, Step, Value};
use unclick_project::automatic_var_files;

use super::Evaluator;
use super::expressions::with_elements;
use super::functions::to_set;
use crate::gaps::is_same;
use crate::module::Declared;
use crate::syntax::{Kind, Node};
use crate::traced::{Hop, ModuleInstance, Scope, Shape, Source, Traced};

impl Evaluator<'_> {
    pub(super) fn variable(&self, instance: &Rc<ModuleInstance>, name: &str) -> Option<Traced> {
        self.once(instance, format!("var.{name}"), || {
            let declared = instance.module.get("variable", name)?;
            let constant = |file| Scope { is_constant: true, ..Scope::of(instance, file) };
            let is = |flag, value| {
                declared
                    .attribute(flag)
                    .is_some_and(|(_, given)| matches!(given.value.kind, Kind::Literal(Value::Bool(is)) if is == value))
            };
            let given = self.given(instance, name).filter(|given| !(given.is_null() && is("nullable", false)));
            let mut is_given = given.is_some();
            let default =
                || declared.attribute("default").map(|(file, default)| self.lenient(&constant(file), &default.value));
            let typed = |value| match declared.attribute("type") {
                Some((file, ty)) => self.converted(value, &constant(file), &ty.value),
                None => value,
            };
            let written = given.or_else(default);
            let mut value = written.clone().map(typed);
            if instance.call.is_none()
                && let Some(input) = self.input(name, written.iter().chain(&value).collect())
            {
                (value, is_given) = (Some(typed(input)), true);
            }
            let (instance, name) = (instance.clone(), name.to_owned());
            Some(value?.through(Hop::Variable { instance, name, is_given, is_sensitive: is("sensitive", true) }))
        })
    }

    /// What the call, or the last file of values that has it, gives to a variable.
    fn given(&self, instance: &Rc<ModuleInstance>, name: &str) -> Option<Traced> {
        if let Some(call) = &instance.call {
            let declared: &Declared = call.scope.instance.module.get("module", call.block.labels.first()?)?;
            return declared.attribute(name).map(|(file, argument)| self.argument(&call.scope.in_file(file), argument));
        }
        let (folder, names) = (&instance.module.folder, self.files.names_in(&instance.module.folder));
        let automatic = automatic_var_files(&names).map(|name| folder.join(name));
        let paths: Vec<_> = automatic.chain(self.run.var_files.iter().cloned()).collect();
        paths.iter().rev().filter_map(|path| self.files.get(path)).find_map(|file| {
            let body = self.noting(file.body())?;
            Some(self.argument(&Scope { is_constant: true, ..Scope::of(instance, &file) }, body.attribute(name)?))
        })
    }

    /// A root variable's value, if that comes from the environment or the command line, or is missing.
    fn input(&self, name: &str, in_files: Vec<&Traced>) -> Option<Traced> {
        let (source, planned) = (|_: &[Step]| Source::Input(name.to_owned()), self.facts.variables.get(name));
        if !in_files.is_empty() && !self.facts.inputs.contains(name) {
            let differs = |planned| !in_files.into_iter().any(|written| is_same(written, &Expr::from(planned)));
            self.found.borrow_mut().overridden.extend(planned.is_some_and(differs).then(|| name.to_owned()));
            return None;
        }
        self.found.borrow_mut().missing.extend(planned.is_none().then(|| name.to_owned()));
        let unknown = || Traced::new(Traced::unknown(name, None, Vec::new()).shape, source(&[]));
        Some(planned.map_or_else(unknown, |planned| Traced::of_value(planned, &source, &[])))
    }

    fn converted(&self, value: Traced, scope: &Scope, ty: &Rc<Node>) -> Traced {
        let (name, inner) = match &ty.kind {
            Kind::Parentheses(inner) => return self.converted(value, scope, inner),
            Kind::Name(name) => return converted_scalar(value, name),
            Kind::Call { name, arguments, .. } if let Some(inner) = arguments.first() => (name.as_str(), inner),
            _ => return value,
        };
        let each = |value| with_elements(value, |element| self.converted(element, scope, inner));
        match (name, &value.shape, &inner.kind) {
            ("optional", ..) => self.converted(value, scope, inner),
            ("set", ..) => to_set(each(value)),
            ("list", Shape::Set(items), _) => each(value.clone().reshaped(Shape::List(items.clone()))),
            ("list" | "map", ..) => each(value),
            ("object", Shape::Map(members), Kind::Object(types)) => {
                let member = |[key, ty]: &[Rc<Node>; 2]| {
                    let name = key.as_text()?.to_owned();
                    let given =
                        members.get(&name).filter(|given| !given.is_null() || default_of(ty).is_none()).cloned();
                    let member = given.unwrap_or_else(|| {
                        let default = default_of(ty)
                            .map_or_else(|| Traced::constant(&Value::Null), |default| self.lenient(scope, default));
                        default.through(Hop::Member(value.clone(), Step::Key(name.clone())))
                    });
                    Some((name, self.converted(member, scope, ty)))
                };
                let members: BTreeMap<_, _> = types.iter().filter_map(member).collect();
                value.reshaped(Shape::Map(members.into())).through(Hop::Typed(scope.site(inner)))
            }
            _ => value,
        }
    }
}

fn default_of(ty: &Node) -> Option<&Rc<Node>> {
    if let Kind::Call { name, arguments, .. } = &ty.kind {
        arguments.get(1).filter(|_| name == "optional")
    } else {
        None
    }
}

pub(super) fn converted_scalar(value: Traced, ty: &str) -> Traced {
    let converted = match ty {
        "string" => value.text().map(Value::String),
        "number" => value.text().as_deref().and_then(Number::parse).map(Value::Number),
        "bool" => value.flag().map(Value::Bool),
        _ => None,
    };
    match converted {
        Some(converted) => value.reshaped(Shape::Scalar(converted)),
        None => value,
    }
}
