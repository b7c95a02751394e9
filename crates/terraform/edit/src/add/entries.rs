//! Adds a resource as a further entry of a `for_each`, if that gives exactly its configuration.

use std::collections::BTreeSet;
use std::rc::Rc;

use unclick_model::program::{PROVIDER, Source};
use unclick_model::{Address, Body, Expr, InstanceKey, Root, Step, Value};

use super::linking::{has_own_provider, managed_address};
use super::{NewCode, NewResource};
use crate::evaluate::Resource;
use crate::gaps::{Gap, gaps};
use crate::search::Search;
use crate::traced::has_unknown;
use crate::trial::Goals;
use crate::{Editor, Purpose, is_alike};

/// How many of the likest siblings are copied.
const MAX_MODELS: usize = 4;

impl Editor {
    pub(super) fn add_entry(&mut self, new: &NewResource, code: &NewCode) -> Option<Address> {
        let mut models = self.siblings(new);
        (!models.is_empty()).then_some(())?;
        let body = self.literal_body(new, code)?;
        models.sort_by_cached_key(|model| differences(model, &body, new).iter().map(Gap::cost).sum::<usize>());
        let mut trial = self.clone();
        for variable in &code.support.variables {
            if let Source::Secret(Some(value)) = &variable.source {
                trial.add_secret(&variable.name, value);
            }
        }
        let (edited, address) = models.into_iter().take(MAX_MODELS).find_map(|model| trial.copy(model, &body, new))?;
        *self = edited;
        Rc::make_mut(&mut self.facts).add_resource(address.clone(), new.attributes.clone());
        Some(address)
    }

    /// The instances of each `for_each` of its type in its relatives' modules.
    fn siblings(&self, new: &NewResource) -> Vec<&Resource> {
        let is_plain = new.block.guard.is_none() && !new.block.body.contains_key(PROVIDER);
        let modules: BTreeSet<_> = new.relatives.iter().map(|relative| &relative.calls).filter(|_| is_plain).collect();
        let of_type = |calls: &Vec<_>| {
            let first = Address { calls: calls.clone(), ..Address::plain(&new.block.ty, "") };
            let all = self.evaluation.resources.range(first.clone()..);
            all.take_while(move |(address, _)| (&address.calls, &address.ty) == (&first.calls, &first.ty))
        };
        let is_model = |model: &&Resource| {
            let has_lifecycle = model.site.block.blocks.iter().any(|block| block.kind == "lifecycle");
            matches!(model.address.instance.key, Some(InstanceKey::Text(_)))
                && model.declared.attribute(PROVIDER).is_none()
                && !has_own_provider(&model.site.scope.instance)
                && (new.block.ignored.is_empty() || has_lifecycle)
        };
        modules.into_iter().flat_map(of_type).map(|(_, resource)| resource).filter(is_model).collect()
    }

    /// Its configuration with values in place of references. None if it uses something that is not in the code yet.
    fn literal_body(&self, new: &NewResource, code: &NewCode) -> Option<Body> {
        let resolve = |expr: &Expr| {
            let reference = expr.reference()?;
            if let Root::Variable(name) = &reference.root {
                return match &code.support.variables.iter().find(|variable| variable.name == *name)?.source {
                    Source::Given(value) => Some(value.clone()),
                    Source::Secret(value) => value.as_ref().map(Expr::text),
                    _ => None,
                };
            }
            let address = managed_address(&reference.root)?;
            Expr::from(self.facts.of(&address)?).at(&Step::dotted(&reference.path)).cloned()
        };
        let argument = |(name, expr): (&String, &Expr)| {
            let mut expr = expr.clone();
            expr.substitute(resolve);
            let is_code = |part: &Expr| matches!(part, Expr::Ref(_) | Expr::File(_) | Expr::Concat(_));
            let is_own = |part: &Expr| {
                matches!(part, Expr::File(_)) || matches!(part.root(), Some(Root::Resource { .. } | Root::Variable(_)))
            };
            (!expr.any(&is_own)).then_some(())?;
            // What is left is the account's id and the like, which the live value spells out.
            let value = if expr.any(&is_code) { live_value(new, name) } else { expr };
            (!has_unknown(&value)).then(|| (name.clone(), value))
        };
        new.block.body.iter().map(argument).collect()
    }

    fn copy(&self, model: &Resource, body: &Body, new: &NewResource) -> Option<(Self, Address)> {
        let (_, element) = model.site.scope.round.as_ref()?.element.as_ref()?;
        let whole = Purpose::of(&model.address, &[]);
        let (collection_name, collection_subject) =
            (format!("extra_{}_entries", whole.name), format!("further entries of {}", whole.subject));
        let purpose = Purpose { collection_name, collection_subject, ..whole };
        let mut search = Search::new(self, &purpose);
        let own_words = new.block.label.split_once(&format!("{}_", model.address.instance.label));
        let key = own_words.map_or(new.block.label.as_str(), |(_, rest)| rest);
        search.copy_element(element, &differences(model, body, new), Some(key));
        search.proposals.sort_by_key(|proposal| proposal.tier);
        search.proposals.iter().find_map(|proposal| {
            let edited = self.with_files(self.files.with(&proposal.edits)?).ok()?;
            let mut added = edited.evaluation.resources.iter().filter(|(address, _)| self.resource(address).is_none());
            let (address, resource) = added.next().filter(|_| added.next().is_none())?;
            let is_sibling = (&address.calls, address.block()) == (&model.address.calls, model.address.block());
            (is_sibling && differences(resource, body, new).is_empty()).then_some(())?;
            let goals = Goals { added: [address.clone()].into(), ..Goals::default() };
            Some((self.tried(&proposal.edits, &goals)?.0, resource.address.clone()))
        })
    }
}

fn live_value(new: &NewResource, argument: &str) -> Expr {
    Expr::from(new.attributes.get(argument))
}

/// A sibling may spell out a default that the new resource's own code leaves to the provider.
fn differences(sibling: &Resource, body: &Body, new: &NewResource) -> Vec<Gap> {
    let mut wanted = body.clone();
    for (name, written) in sibling.plain.members().into_iter().flatten().filter(|(name, _)| !body.contains_key(*name)) {
        let live = live_value(new, name);
        let is_scalar = !matches!(new.attributes.get(name), Value::List(_) | Value::Map(_) | Value::Unknown);
        if is_alike(written, &live) {
            wanted.insert(name.clone(), written.clone());
        } else if is_scalar && !new.attributes.get(name).is_empty() {
            wanted.insert(name.clone(), live);
        }
    }
    gaps(&sibling.config, &Expr::Block(wanted))
}
