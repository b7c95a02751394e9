//! Puts a resource's parts into the lists in which its template has them, such as a group's rules.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use unclick_aws::{Addition, Attachment, Catalog, Inspection, Part, StackResourceId, StackTemplate};
use unclick_cloudformation::{Schema, Shape};
use unclick_model::Key;
use unclick_template::{Item, compare};
use unclick_template_sync::{Code, Live};

use crate::remote::elements;

/// One resource of a stack, with all that was found of it.
pub(super) struct Host<'a> {
    catalog: &'a Catalog,
    template: &'a StackTemplate,
    code: &'a Code,
    schema: Option<Schema>,
    pub declared: Json,
    pub live: Option<&'a unclick_aws::Live>,
    parts: &'a [Part],
    additions: &'a [Addition],
    pub attached: &'a [Attachment],
    /// Whether every call succeeded, so that a part that is not listed is gone.
    is_whole: bool,
}

/// A resource as a template would have to have it.
#[derive(Default)]
pub(super) struct Current {
    pub live: Live,
    /// The properties that list its parts.
    pub lists: BTreeSet<String>,
    /// The parts that were added by hand and need no import.
    pub listed: BTreeSet<Key>,
}

impl<'a> Host<'a> {
    pub fn new(
        catalog: &'a Catalog,
        inspection: &'a Inspection,
        id: &StackResourceId,
        template: &'a StackTemplate,
        code: &'a Code,
    ) -> Self {
        let ty = template.document.declared("Resources", &id.logical_id).and_then(|own| own.get("Type")?.text());
        Self {
            catalog,
            template,
            code,
            schema: ty.and_then(Schema::of),
            declared: template.document.properties(&id.logical_id, &template.scope),
            live: inspection.resources.get(id),
            parts: inspection.parts.get(id).map_or(&[], Vec::as_slice),
            additions: inspection.additions.get(id).map_or(&[], Vec::as_slice),
            attached: inspection.attached.get(id).map_or(&[], Vec::as_slice),
            is_whole: inspection.problems.is_empty(),
        }
    }

    /// None if neither it nor any of its parts was found.
    pub fn current(&self) -> Option<Current> {
        let mut current = Current::default();
        (current.live.properties, current.live.chosen) = match self.live {
            Some(live) => (live.revealed.properties.clone(), live.revealed.chosen.clone()),
            None if self.parts.iter().any(|part| part.exists) => (self.shared_by_parts(), json!({})),
            None => return None,
        };
        current.live.moved = self.live.map(|live| live.moved.clone()).unwrap_or_default();
        let read = self.parts.iter().flat_map(|part| &part.live).chain(self.additions.iter().flat_map(|one| &one.live));
        current.live.secrets = read.chain(self.live).flat_map(|live| live.revealed.secrets.clone()).collect();
        // It was found by what it allows, so those properties can differ only in spelling.
        if let (Some(schema), Some(members)) = (self.schema, current.live.properties.as_object_mut())
            && self.parts.iter().any(|part| part.element.is_none())
        {
            members.retain(|name, _| !schema.is_create_only(name));
        }
        let of_parts = self.parts.iter().filter_map(|part| Some(&part.element.as_ref()?.0));
        let lists =
            of_parts.filter(|list| self.declared[list].is_array()).chain(self.additions.iter().map(|one| &one.list));
        for list in lists.collect::<BTreeSet<_>>() {
            self.add_list(list, &mut current);
        }
        Some(current)
    }

    /// For one that stands for several, as a policy does for its copy in each role: what all of them agree on.
    fn shared_by_parts(&self) -> Json {
        let read: Vec<&Json> =
            self.parts.iter().filter_map(|part| Some(&part.live.as_ref()?.revealed.properties)).collect();
        let is_own = |part: &Part| part.element.as_ref().is_none_or(|(_, element)| !element.is_object());
        let names = self.declared.as_object().into_iter().flatten().filter(|_| self.parts.iter().all(is_own));
        let shared = |(name, _): (&String, _)| {
            let value = read.first()?.get(name)?;
            read.iter().all(|other| other[name] == *value).then(|| (name.clone(), value.clone()))
        };
        Json::Object(names.filter_map(shared).collect())
    }

    fn add_list(&self, list: &str, current: &mut Current) {
        let Some(shape) = self.schema.and_then(|schema| schema.properties().property(list)?.1.element()) else {
            return;
        };
        let kept = |element: &Json| {
            let is_it =
                |part: &&Part| part.element.as_ref().is_some_and(|(own, value)| own == list && value == element);
            match self.parts.iter().find(is_it) {
                Some(part) if !part.exists && self.is_whole => None,
                Some(Part { live: Some(live), .. }) if element.is_object() => Some(self.updated(element, live, shape)),
                _ => Some(element.clone()),
            }
        };
        let [mut all, mut chosen] = match current.live.properties.get(list) {
            Some(read) => [read, &current.live.chosen[list]].map(|side| elements(side).to_vec()),
            None if self.declared.get(list).is_some_and(|own| !own.is_array()) => return,
            None => [(); 2].map(|()| elements(&self.declared[list]).iter().filter_map(kept).collect()),
        };
        let additions = || self.additions.iter().filter(|one| one.list == list);
        let element = |one: &'a Addition| Some((one.live.as_ref()?, self.as_element(list, one.live.as_ref()?, shape)?));
        let defaults: Option<Vec<_>> = additions().filter(|one| one.is_default).map(element).collect();
        let mut added: Vec<_> =
            additions().filter(|one| !one.is_default && defaults.is_some()).filter_map(element).collect();
        current.listed.extend(added.iter().map(|(live, _)| live.key.clone()));
        added.retain(|(live, _)| !self.is_in_code(live));
        let defaults = defaults.filter(|_| !added.is_empty());
        for (_, element) in defaults.into_iter().flatten().chain(added) {
            all.push(element.clone());
            chosen.push(element);
        }
        current.lists.insert(list.to_owned());
        if !all.is_empty() {
            (current.live.properties[list], current.live.chosen[list]) = (all.into(), chosen.into());
        }
    }

    /// A declared element with the live values of its part. What tells the part from others stays as it is spelt.
    fn updated(&self, declared: &Json, part: &unclick_aws::Live, shape: Shape) -> Json {
        let (mut element, own) = (declared.clone(), Schema::of(&part.ty));
        let members = shape.members().into_iter().map(|(name, _)| name);
        for name in members.filter(|name| own.is_some_and(|schema| !schema.is_create_only(name))) {
            let is_set = declared.get(name).is_some_and(|value| *value != "");
            match part.revealed.properties.get(name) {
                Some(value) if is_set || part.revealed.chosen.get(name).is_some() => element[name] = value.clone(),
                None if is_set && part.would_show(self.catalog, &[name.to_owned()]) => {
                    element.as_object_mut().map(|members| members.remove(name));
                }
                _ => {}
            }
        }
        element
    }

    /// None if the list has no place for one of its settings, or it names its own host, which a resource cannot do.
    fn as_element(&self, list: &str, part: &unclick_aws::Live, shape: Shape) -> Option<Json> {
        if let Some(own) = part.revealed.chosen.get(list) {
            return Some(own.get(0).unwrap_or(own).clone());
        }
        let is_host =
            |value: &Json| self.live.is_some_and(|host| host.ids.iter().chain(&host.arn).any(|id| value == id));
        let mut element = serde_json::Map::new();
        for (name, value) in part.revealed.chosen.as_object()? {
            match (shape.property(name), is_host(value)) {
                // AWS hides a part of it.
                _ if value.is_null() => return None,
                (Some(_), true) if name.ends_with("Id") => return None,
                (Some(_), _) => drop(element.insert(name.clone(), value.clone())),
                (None, true) => {}
                (None, false) => return None,
            }
        }
        (!element.is_empty()).then_some(element.into())
    }

    /// Whether someone has already written it as a resource of its own, and not yet deployed that.
    fn is_in_code(&self, part: &unclick_aws::Live) -> bool {
        let new = self.code.template.section("Resources").iter().filter(|entry| {
            entry.value.get("Type").and_then(Item::text) == Some(&part.ty)
                && self.template.document.declared("Resources", &entry.key).is_none()
        });
        let mut all = new.map(|entry| self.code.template.properties(&entry.key, &self.template.scope));
        all.any(|declared| compare(&declared, &part.properties).all(|(_, agrees)| agrees))
    }
}
