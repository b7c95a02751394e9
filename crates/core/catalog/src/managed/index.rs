//! The names that the objects claim, by type.

use std::collections::HashMap;

use jmespath::Rcvar;
use serde_json::Value as Json;
use unclick_model::Managed;

use super::places::{Places, attribute, is_pending};
use crate::query::{Template, as_list, from_json, text, with};
use crate::{Catalog, Entry, Form, Section};

/// How directly an object manages a resource, the strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ClaimStrength {
    Whole,
    /// In another form, or among others.
    Through,
    /// Likewise, if a guess at its configuration is right.
    Assumed,
}

#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub object: usize,
    pub strength: ClaimStrength,
    pub takes: &'a [String],
}

#[derive(Default)]
pub(super) struct Table<'a>(HashMap<&'a str, HashMap<String, Vec<Claim<'a>>>>);

impl<'a> Table<'a> {
    fn add<S>(&mut self, entry: &'a Entry<S>, names: impl IntoIterator<Item = String>, claim: Claim<'a>) {
        for name in names {
            self.0.entry(&entry.ty).or_default().entry(name).or_default().push(claim);
        }
    }

    pub fn get(&self, ty: &str, name: &str) -> &[Claim<'a>] {
        self.0.get(ty).and_then(|names| names.get(name)).map_or(&[], Vec::as_slice)
    }
}

pub(super) struct Index<'a, S> {
    pub resources: Table<'a>,
    /// The sets from which an object removes what it does not list.
    pub sets: Table<'a>,
    /// The resources of which an object manages some arguments.
    pub arguments: Table<'a>,
    /// By type or alias.
    pub entries: HashMap<&'a str, &'a Entry<S>>,
    /// By the type of the object.
    pub forms: HashMap<&'a str, Vec<(&'a Entry<S>, &'a Form)>>,
}

/// What one object claims in one form.
struct CandidateClaim<'a, S> {
    object: usize,
    entry: &'a Entry<S>,
    form: &'a Form,
    names: Vec<String>,
    set: Option<String>,
}

/// None if the subject lacks a part of it.
pub(super) fn name(template: &Template, subject: &Rcvar) -> Option<String> {
    match template.fill(subject) {
        Ok(Json::String(name)) if !name.is_empty() => Some(name),
        _ => None,
    }
}

fn subject(object: &Managed, id: Option<&str>) -> Rcvar {
    with(&from_json(object.attributes.clone()), id.map(|id| ("id", text(id))))
}

pub(super) fn import_id<S>(entry: Option<&Entry<S>>, object: &Managed, id: Option<&str>) -> Option<String> {
    let built = entry.and_then(|entry| name(entry.managed.id.as_ref()?, &subject(object, id)));
    built.or_else(|| id.map(str::to_owned))
}

fn names(form: &Form, subject: &Rcvar) -> Vec<String> {
    let fill = |subject: &Rcvar| match &form.id {
        Some(id) => name(id, subject),
        None => subject.get_field("id").as_string().cloned(),
    };
    let elements = match &form.each {
        Some(each) => each.find_all(subject).unwrap_or_default(),
        None if form.argument.is_empty() => return fill(subject).into_iter().collect(),
        None => form.argument.iter().flat_map(|argument| as_list(&subject.get_field(argument))).collect(),
    };
    let elements = elements.into_iter().filter(|element| element.is_truthy());
    elements.filter_map(|element| fill(&with(subject, [("_each", element)]))).collect()
}

impl<'a, S: Section> Index<'a, S> {
    pub fn new(catalog: &'a Catalog<S>, objects: &[Managed], places: &Places) -> Self {
        let (resources, sets, arguments, entries) = Default::default();
        let mut index = Self { resources, sets, arguments, entries, forms: HashMap::new() };
        let locator = catalog.rules().dialect.locator_attribute();
        let mut forms: HashMap<&str, Vec<(&Entry<S>, &Form)>> = HashMap::new();
        for entry in catalog.entries.values() {
            index.entries.extend(entry.managed.aliases.iter().chain([&entry.ty]).map(|ty| (ty.as_str(), entry)));
            for form in &entry.managed.forms {
                form.types.iter().for_each(|ty| forms.entry(ty).or_default().push((entry, form)));
            }
        }
        let mut guesses = Vec::new();
        for (at, object) in objects.iter().enumerate().filter(|(at, _)| places.is_in_cloud(*at)) {
            index.add_own(at, object, places.id(at), locator.and_then(|name| attribute(object, name)));
            let Some(forms) = forms.get(object.address.ty.as_str()) else { continue };
            let subject = subject(object, places.id(at));
            for &(entry, form) in forms {
                let set = form.all_of.as_ref().and_then(|set| name(set, &subject));
                let candidate = CandidateClaim { object: at, entry, form, names: names(form, &subject), set };
                match &object.written {
                    _ if form.argument.is_empty() => {
                        index.add(candidate, if form.whole { ClaimStrength::Whole } else { ClaimStrength::Through })
                    }
                    Some(written) if form.argument.iter().any(|argument| written.contains(argument)) => {
                        index.add(candidate, ClaimStrength::Through);
                    }
                    // A state lists all that a configuration sets, but an import block lists nothing.
                    None if !candidate.names.is_empty() || is_pending(object) => guesses.push(candidate),
                    _ => {}
                }
            }
        }
        guesses.retain(|candidate| !index.has_separate(candidate, places));
        for candidate in guesses {
            index.add(candidate, ClaimStrength::Assumed);
        }
        Self { forms, ..index }
    }

    fn add_own(&mut self, at: usize, object: &Managed, id: Option<&str>, locator: Option<&str>) {
        let Some(entry) = self.entries.get(object.address.ty.as_str()).copied() else { return };
        if entry.managed.forms_of(&entry.ty).any(|form| form.whole) {
            return;
        }
        // Where the import id has to be built, the state's own may be shared, as a scaling policy's name is.
        let locator = locator.filter(|_| entry.managed.id.is_none()).map(str::to_owned);
        let claim = Claim { object: at, strength: ClaimStrength::Whole, takes: &[] };
        self.resources.add(entry, import_id(Some(entry), object, id).into_iter().chain(locator), claim);
    }

    fn add(
        &mut self,
        CandidateClaim { object, entry, form, names, set }: CandidateClaim<'a, S>,
        strength: ClaimStrength,
    ) {
        let claim = Claim { object, strength, takes: &form.takes };
        if form.takes.is_empty() { &mut self.resources } else { &mut self.arguments }.add(entry, names, claim);
        self.sets.add(entry, set, claim);
    }

    /// A state lists a parent's children whoever manages them. One with an object of its own shows the style in use.
    fn has_separate(&self, candidate: &CandidateClaim<S>, places: &Places) -> bool {
        let (account, region) = (places.account(candidate.object), places.own_region(candidate.object));
        let types = candidate.form.unless.iter().chain([&candidate.entry.ty]);
        let mut rivals = types.flat_map(|ty| candidate.names.iter().flat_map(|name| self.resources.get(ty, name)));
        rivals.any(|other_manager| places.may_be_in(other_manager.object, account, region))
    }
}
