//! Evaluates references, and the steps into a value.

use std::rc::Rc;

use unclick_model::{Address, InstanceKey, Step, Value};

use super::expressions::{Evaluated, Failure};
use super::{Evaluator, address_of, identity};
use crate::syntax::{Access, Kind, Node};
use crate::traced::{Hop, ModuleInstance, Scope, Shape, Site, Source, Traced};

impl Evaluator<'_> {
    pub(super) fn access(&self, site: &Site, base: &Rc<Node>, steps: &[Access]) -> Evaluated {
        let scope = &site.scope;
        let Kind::Name(first) = &base.kind else { return self.steps(site, self.value(scope, base)?, steps) };
        if let Some((_, bound)) = scope.rounds().flat_map(|round| &round.names).find(|(name, _)| name == first) {
            return self.steps(site, bound.clone(), steps);
        }
        let instance = &scope.instance;
        let name = |at: usize| if let Some(Access::Attribute(name, _)) = steps.get(at) { name.as_str() } else { "" };
        let text = |text: &str| Some(Traced::constant(&text.into()));
        let (found, used) = match (first.as_str(), name(0)) {
            _ if scope.is_constant || scope.is_closed => (None, 0),
            ("var", name) => (self.variable(instance, name), 1),
            ("local", name) => (self.local(instance, name), 1),
            ("path", "module") => (text(&self.path_from_root(&instance.module.folder)), 1),
            ("path", _) => (text("."), 1),
            ("terraform" | "tofu", "workspace") => (text(&self.run.workspace), 1),
            ("module", label) => {
                // Only the output that is used is worked out, since another may depend on the user.
                let used = [name(1), name(2)].into_iter().find(|name| !name.is_empty());
                (self.outputs(instance, label, used), 1)
            }
            ("data", ty) => (self.objects(instance, "data", &format!("{ty}.{}", name(1))), 2),
            (ty, label) => (self.objects(instance, "resource", &format!("{ty}.{label}")), 1),
        };
        match found {
            Some(found) => self.steps(site, found, &steps[used..]),
            None => Ok(Traced::unknown(&format!("no {first}.{}", name(0)), Some(site.clone()), Vec::new())),
        }
    }

    pub(super) fn local(&self, instance: &Rc<ModuleInstance>, name: &str) -> Option<Traced> {
        self.once(instance, format!("local.{name}"), || {
            let (file, attribute) = instance.module.locals.get(name)?.attribute(name)?;
            Some(self.argument(&Scope::of(instance, file), attribute))
        })
    }

    pub(super) fn output(&self, instance: &Rc<ModuleInstance>, name: &str) -> Option<Traced> {
        self.once(instance, format!("output.{name}"), || {
            let (file, value) = instance.module.get("output", name)?.attribute("value")?;
            Some(self.argument(&Scope::of(instance, file), value))
        })
    }

    fn outputs(&self, caller: &Rc<ModuleInstance>, label: &str, used: Option<&str>) -> Option<Traced> {
        let (call, called) = (caller.module.get("module", label)?, self.called(caller, label));
        let used = used.filter(|name| called.first().is_some_and(|first| first.module.get("output", name).is_some()));
        let outputs = |instance: &Rc<ModuleInstance>| {
            let wanted = instance.module.all("output").filter(|(name, _)| used.is_none_or(|used| used == *name));
            let value = |name| self.output(instance, name).unwrap_or_else(|| Traced::unknown(name, None, Vec::new()));
            let outputs = wanted.map(|(name, _)| (name.clone(), value(name)));
            let key = instance.calls.last().and_then(|call| call.key.clone());
            (key, Traced::new(Shape::Map(Rc::new(outputs.collect())), Source::Mapped))
        };
        by_key(
            called.iter().map(outputs).collect(),
            call.attribute("count").is_some(),
            call.attribute("for_each").is_some(),
        )
    }

    /// The instances of a resource or a data source, as the plan found them.
    fn objects(&self, instance: &Rc<ModuleInstance>, kind: &str, name: &str) -> Option<Traced> {
        self.once(instance, format!("{kind}.{name}"), || {
            let declared = instance.module.get(kind, name)?;
            let object = |(key, scope): (Option<InstanceKey>, Scope)| {
                let address = address_of(instance, declared, key.clone());
                let known = &self.facts.resources;
                let attributes = known.get(&address).or_else(|| known.get(&identity(&address))).cloned();
                let shape = attributes.map_or_else(
                    || Traced::unknown(&identity(&address).to_string(), None, Vec::new()).shape,
                    Shape::Resource,
                );
                let source = match kind {
                    "data" => Source::Data(address, self.configuration(&scope, declared), None),
                    _ => Source::Reference(address, Vec::new(), None),
                };
                (key, Traced::new(shape, source))
            };
            let objects = self.instances(instance, declared).0.into_iter().map(object).collect();
            by_key(objects, declared.attribute("count").is_some(), declared.attribute("for_each").is_some())
        })
    }

    fn steps(&self, site: &Site, mut value: Traced, steps: &[Access]) -> Evaluated {
        for (at, step) in steps.iter().enumerate() {
            let key = match step {
                Access::Attribute(name, _) => Traced::constant(&name.as_str().into()),
                Access::Index(index) => self.value(&site.scope, index)?,
                Access::Splat { .. } if value.is_unknown() => Traced::constant(&"*".into()),
                Access::Splat { takes_indexes } => {
                    let rest = &steps[at + 1..];
                    let inside =
                        rest.iter().take_while(|step| *takes_indexes || matches!(step, Access::Attribute(..))).count();
                    let whole = if value.is_null() { &[] } else { std::slice::from_ref(&value) };
                    let item = |item: &Traced| {
                        Ok(self.steps(site, item.clone(), &rest[..inside])?.through(Hop::MadeFor(item.clone())))
                    };
                    let items = value.items().unwrap_or(whole).iter().map(item).collect::<Result<Vec<_>, _>>()?;
                    return self.steps(site, Traced::new(Shape::List(items.into()), Source::Mapped), &rest[inside..]);
                }
            };
            value = member(&value, &key, site)?;
        }
        Ok(value)
    }
}

fn by_key(mut objects: Vec<(Option<InstanceKey>, Traced)>, is_counted: bool, is_keyed: bool) -> Option<Traced> {
    let shape = if is_counted {
        Shape::List(Rc::new(objects.into_iter().map(|(_, object)| object).collect()))
    } else if is_keyed {
        let keyed = |(key, object)| if let Some(InstanceKey::Text(key)) = key { Some((key, object)) } else { None };
        Shape::Map(Rc::new(objects.into_iter().filter_map(keyed).collect()))
    } else {
        return objects.pop().map(|(_, object)| object);
    };
    Some(Traced::new(shape, Source::Mapped))
}

pub(super) fn member(container: &Traced, key: &Traced, site: &Site) -> Evaluated {
    let Some(name) = key.text().filter(|_| !container.is_unknown()) else {
        let unknown = Traced::unknown("member", Some(site.clone()), vec![container.clone(), key.clone()]);
        return Ok(match (&*container.source, key.text()) {
            (Source::Reference(address, path, _), Some(name)) => {
                Traced::new(unknown.shape, reference(address, path, &[Step::Attribute(name)], site))
            }
            _ => unknown,
        });
    };
    let (found, step) = match &container.shape {
        Shape::Resource(attributes) => return attribute(container, attributes, name, site),
        Shape::List(items) if let Some(at) = key.index() => (items.get(at), Step::Index(at)),
        Shape::Map(members) => (members.get(&name), Step::Key(name)),
        _ => return Err(Failure(None)),
    };
    match found {
        Some(found) => Ok(found.clone().through(Hop::Member(container.clone(), step))),
        None => Err(Failure(Some((container.clone(), step)))),
    }
}

fn attribute(object: &Traced, attributes: &Value, name: String, site: &Site) -> Evaluated {
    let Value::Map(members) = attributes else { return Err(Failure(None)) };
    let source = |path: &[Step]| match &*object.source {
        Source::Reference(address, outer, _) => reference(address, outer, path, site),
        Source::Data(address, config, _) => Source::Data(address.clone(), config.clone(), Some(site.clone())),
        _ => Source::Computed(Some(site.clone()), Vec::new()),
    };
    Ok(Traced::of_value(members.get(&name).unwrap_or(&Value::Unknown), &source, &[Step::Attribute(name)]))
}

fn reference(address: &Address, outer: &[Step], inner: &[Step], site: &Site) -> Source {
    Source::Reference(address.clone(), [outer, inner].concat(), Some(site.clone()))
}
