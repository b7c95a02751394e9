//! Works out what an object refers to, waits for, and stands in front of.

use std::collections::{BTreeMap, HashMap};

use unclick_model::{Key, Link, Profile, Step, Value};

use crate::kinds::{ApiKind, DEFINITIONS, NAMESPACES, group_of};
use crate::object::{Live, at, handle, items, members, step};
use crate::read::{PlaceOf, Subject};
use crate::{Catalog, MANIFEST_TYPE};

/// The name of the ordering in the catalogue.
const AFTER_DEFINITION: &str = "definition";

pub(crate) struct Profiler<'a> {
    catalog: &'a Catalog,
    kinds: &'a BTreeMap<String, ApiKind>,
    /// By namespace, key and value, the objects whose pods have that label, with all their pods' labels.
    workloads: HashMap<[&'a str; 3], Vec<(&'a Live<'a>, &'a Value)>>,
}

impl<'a> Profiler<'a> {
    pub fn new(catalog: &'a Catalog, kinds: &'a BTreeMap<String, ApiKind>, objects: &'a [Live<'a>]) -> Self {
        let mut workloads: HashMap<_, Vec<_>> = HashMap::new();
        for object in objects {
            let Some((_, template)) =
                catalog.entry(&object.kind.name).pod.as_ref().and_then(|pod| pod.names().split_last())
            else {
                continue;
            };
            let labels = at(&object.fields, template).get("metadata").get("labels");
            members(labels).for_each(|label| workloads.entry(index(object, label)).or_default().push((object, labels)));
        }
        Self { catalog, kinds, workloads }
    }

    pub fn profile(
        &self,
        Subject { object, intent, entry, reader, .. }: &Subject,
        ty: &str,
        place_of: &PlaceOf,
    ) -> Profile {
        let mut named = Vec::new();
        self.find_names(intent, object.namespace(), &mut Vec::new(), &mut named);
        let kind = &object.kind.name;
        let definition = reader.related.schemas.contains_key(kind).then(|| handle(DEFINITIONS, None, kind));
        Profile {
            handle: object.handle(),
            entry: self.catalog.rules_key(kind, ty),
            former_key: entry.ty.clone().filter(|_| ty == MANIFEST_TYPE).map(|ty| Key { ty, ..object.handle() }),
            kind_names: object
                .kind
                .names
                .iter()
                .filter(|name| !self.catalog.names_of(kind).contains(name))
                .cloned()
                .collect(),
            group: object.home().map(str::to_owned),
            within: object.namespace().map(|name| handle(NAMESPACES, None, name)),
            links: named.into_iter().filter_map(|(field, to)| Some(Link { at: place_of(&field)?, to })).collect(),
            waits: definition.into_iter().map(|key| (AFTER_DEFINITION.to_owned(), key)).collect(),
            behind: self.selected_by(object, intent),
        }
    }

    /// The workloads whose pods the selector in `fields` matches.
    pub fn selected_by(&self, object: &Live, fields: &Value) -> Vec<Key> {
        let path = self.catalog.entry(&object.kind.name).selector.as_ref();
        let selector = path.map_or(&Value::Null, |path| at(fields, path.names()));
        let having =
            members(selector).map(|label| self.workloads.get(&index(object, label)).map_or(&[][..], Vec::as_slice));
        let candidates = having.min_by_key(|having| having.len()).unwrap_or_default().iter();
        let selected = candidates.filter(|(_, labels)| members(selector).all(|(key, value)| labels.get(key) == value));
        selected.map(|(workload, _)| workload.handle()).collect()
    }

    fn find_names(&self, value: &Value, home: Option<&str>, field: &mut Vec<Step>, found: &mut Vec<(Vec<Step>, Key)>) {
        let by_index = items(value).iter().enumerate().map(|(index, item)| (Step::Index(index), item));
        for (next, inner) in by_index.chain(members(value).map(|(name, member)| (step(name), member))) {
            field.push(next);
            if let Some((name, kind)) = inner.as_str().and_then(|name| Some((name, self.kind_at(field, value)?))) {
                let namespace = value.get("namespace").as_str().or(home).filter(|_| kind.is_namespaced);
                found.push((field.clone(), handle(&kind.name, namespace, name)));
            }
            self.find_names(inner, home, field, found);
            field.pop();
        }
    }

    /// The kind that the text at `field` names, if it names one.
    fn kind_at(&self, field: &[Step], siblings: &Value) -> Option<&ApiKind> {
        let path: Vec<&str> = field
            .iter()
            .filter_map(|step| if let Step::Attribute(name) = step { Some(name.as_str()) } else { None })
            .collect();
        if let (Some(&"name"), Some(title)) = (path.last(), siblings.get("kind").as_str()) {
            let named = ["apiGroup", "group"].into_iter().find_map(|key| siblings.get(key).as_str());
            let group = named.or_else(|| siblings.get("apiVersion").as_str().map(group_of));
            let mut fitting = self
                .kinds
                .values()
                .filter(|kind| kind.title == title && group.is_none_or(|group| group == kind.group()));
            return fitting.next().filter(|_| fitting.next().is_none());
        }
        let mut links = self.catalog.general.links.iter();
        let (kind, _) = links.find(|(_, patterns)| patterns.iter().any(|pattern| pattern.matches(&path)))?;
        self.kinds.get(kind)
    }
}

fn index<'a>(object: &'a Live, (key, value): (&'a String, &'a Value)) -> [&'a str; 3] {
    [object.namespace().unwrap_or_default(), key, value.as_str().unwrap_or_default()]
}
