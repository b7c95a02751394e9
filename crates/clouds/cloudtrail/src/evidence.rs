//! What one event says about one change.

use std::collections::HashMap;

use serde_json::Value as Json;
use unclick_changes::{Change, Kind};

use crate::event::{Event, Verb};
use crate::fields::{Field, flatten};
use crate::resource::Resource;
use crate::words::Words;

/// A value this long is not in a request by chance, whatever the parameter's name.
const MIN_DISTINCT_LENGTH: usize = 7;
/// A request with more values is likely a whole form, which also sends again what nobody touched.
const MAX_DELIBERATE_FIELDS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Evidence {
    /// The call was made for just what the cloud has now.
    Made,
    /// The call gave what the cloud has now, among other things. An earlier one may have been the first to.
    Sent,
    /// The call may have made the change, but its values are hidden.
    Hidden,
    /// The call left something else than the cloud has now.
    Other,
}

/// A change, in the form in which it is looked for.
pub(crate) enum Sought {
    Added,
    Deleted,
    Setting(Setting),
}

pub(crate) struct Setting {
    /// The words of its last name, and of its whole path.
    name: Words,
    path: Words,
    /// Its last name as it is written, which for a tag is the key.
    key: String,
    is_tag: bool,
    /// The values that only the cloud has, and that only the code has. Both are empty for a secret.
    gained: Vec<Field>,
    lost: Vec<Field>,
}

impl Sought {
    pub fn new(change: &Change) -> Option<Self> {
        match (&change.setting, change.kind) {
            (Some(path), _) => Some(Self::Setting(Setting::new(path, change))),
            (None, Kind::Added) => Some(Self::Added),
            (None, Kind::Deleted) => Some(Self::Deleted),
            (None, Kind::Changed) => None,
        }
    }

    /// None if the event has nothing to do with the change.
    pub fn evidence_in(&self, event: &Event, resource: &Resource) -> Option<Evidence> {
        if !resource.is_named_by(event) {
            return None;
        }
        match (self, event.verb) {
            (Self::Setting(setting), _) => setting.evidence_in(event, resource),
            (_, Verb::Other) => None,
            _ if !resource.is_type_of(event) => None,
            // Such a call also replaces what is there.
            (Self::Added, Verb::Add) => Some(Evidence::Sent),
            (Self::Added, Verb::Create) | (Self::Deleted, Verb::Remove) => Some(Evidence::Made),
            _ => Some(Evidence::Other),
        }
    }
}

impl Setting {
    fn new(path: &str, change: &Change) -> Self {
        let is_tags = |name: &str| Words::of(name).has("tag");
        // A tag's key may have dots of its own.
        let names = match path.split_once('.').filter(|(first, _)| is_tags(first) && !first.contains('[')) {
            Some((first, key)) => vec![first.to_owned(), key.to_owned()],
            None => names_in(path),
        };
        let key = names.last().cloned().unwrap_or_default();
        let side = |value: &Option<Json>| {
            let shown = value.as_ref().filter(|_| !change.is_secret);
            let mut fields = shown.map(|value| flatten(&names, value)).unwrap_or_default();
            // A request leaves out what a block has only by default.
            let is_block = fields.len() > 1;
            fields.retain(|field| field.text.is_some() && !field.is("") && !(is_block && field.is("false")));
            fields
        };
        let (code, cloud) = (|| side(&change.code), || side(&change.cloud));
        let is_tag = names.first().is_some_and(|first| is_tags(first));
        let (gained, lost) = (only_in(cloud(), &code()), only_in(code(), &cloud()));
        Self { name: Words::of(&key), path: Words::of(&names.join("_")), key, is_tag, gained, lost }
    }

    fn evidence_in(&self, event: &Event, resource: &Resource) -> Option<Evidence> {
        let is_own = resource.is_type_of(event);
        let is_for_setting = event.noun.overlaps(&self.path);
        if is_own && event.verb == Verb::Remove && !is_for_setting {
            return Some(Evidence::Other);
        }
        let is_relevant = match event.verb {
            _ if event.is_tagging => self.is_tag,
            _ if self.is_tag => is_own,
            // What is created only refers to the resource, unless it is the setting, as a route is of its table.
            Verb::Create => is_own || is_for_setting,
            _ => is_for_setting || resource.is_akin_to(event),
        };
        if !is_relevant {
            return None;
        }
        let sent: Vec<&Field> = event.request.iter().filter(|field| !resource.is_name(field)).collect();
        // A setting that is removed may read as zero.
        let is_unset = |value: &Field| event.verb == Verb::Remove && (value.is("0") || value.is("false"));
        let found = match () {
            () if self.gained.is_empty() && self.lost.is_empty() => self.of_secret(&sent),
            () if self.gained.iter().all(is_unset) && !self.lost.is_empty() => self.of_removal(event, &sent),
            () => self.of_value(event, &sent),
        };
        let is_deliberate = sent.len() <= MAX_DELIBERATE_FIELDS.max(self.gained.len()) || event.verb == Verb::Remove;
        let hides_it = |field: &&Field| field.text.is_none() && field.words.is_within(&self.path);
        match found {
            Some(Evidence::Sent) if is_deliberate => Some(Evidence::Made),
            None if is_own && event.verb == Verb::Create => Some(Evidence::Other),
            None if sent.iter().any(hides_it) => Some(Evidence::Hidden),
            // CloudTrail drops a request that is too large.
            None if sent.is_empty() && (event.is_tagging || is_for_setting || resource.is_updated_by(event)) => {
                Some(Evidence::Hidden)
            }
            other => other,
        }
    }

    fn of_secret(&self, sent: &[&Field]) -> Option<Evidence> {
        sent.iter().any(|field| self.is_at(field)).then_some(Evidence::Hidden)
    }

    fn of_value(&self, event: &Event, sent: &[&Field]) -> Option<Evidence> {
        if self.gained.iter().all(|value| sent.iter().any(|field| self.is_same(value, field))) {
            return Some(if event.verb == Verb::Remove { Evidence::Other } else { Evidence::Sent });
        }
        let is_replaced = sent.iter().any(|field| field.text.is_some() && self.is_at(field));
        (is_replaced || event.verb == Verb::Remove && self.is_removed_by(event, &self.gained))
            .then_some(Evidence::Other)
    }

    fn of_removal(&self, event: &Event, sent: &[&Field]) -> Option<Evidence> {
        if event.verb == Verb::Remove {
            return self.is_removed_by(event, &self.lost).then_some(Evidence::Sent);
        }
        if self.lost.iter().all(|value| sent.iter().any(|field| self.is_same(value, field))) {
            return Some(Evidence::Other);
        }
        let mut given = sent.iter().filter(|field| field.text.is_some() && self.is_at(field)).peekable();
        given.peek()?;
        // A document or a list may be sent whole, without the part that is gone.
        let is_whole = !self.is_tag && self.lost.iter().all(|value| value.key() != self.key);
        Some(if is_whole || given.all(|field| field.is("")) { Evidence::Sent } else { Evidence::Other })
    }

    fn is_removed_by(&self, event: &Event, values: &[Field]) -> bool {
        // A call that removes by id may say in its response what that was.
        let fields = || event.request.iter().chain(&event.response);
        if self.is_tag {
            return values.iter().all(|tag| fields().any(|field| field.is(tag.key()) || field.key() == tag.key()));
        }
        let takes_no_value = event.request.len() == 1 && event.noun.overlaps(&self.name);
        takes_no_value || values.iter().all(|value| fields().any(|field| self.is_same(value, field)))
    }

    /// Whether the field is the setting, or a part of it.
    fn is_at(&self, field: &Field) -> bool {
        if self.is_tag {
            let values = self.gained.iter().chain(&self.lost).map(Field::key);
            return field.path.len() > 1 && values.chain([self.key.as_str()]).any(|key| key == field.key());
        }
        field.path.iter().any(|name| Words::of(name).is_like(&self.name))
    }

    fn is_same(&self, value: &Field, field: &Field) -> bool {
        let Some(text) = value.text.as_deref().filter(|text| field.is(text)) else { return false };
        if self.is_tag {
            return value.key() == field.key();
        }
        let is_distinct = text.len() >= MIN_DISTINCT_LENGTH && !text.chars().all(char::is_alphabetic);
        is_distinct || field.words.is_like(&value.words)
    }
}

/// The names in a path such as `rule[0].tags["a.b"]` or `Tags[Key=Team].Value`, which gives the tag's key as its last.
fn names_in(path: &str) -> Vec<String> {
    let (mut names, mut rest, mut selected) = (Vec::new(), path, None);
    while !rest.is_empty() {
        let (name, after) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
        match selected.take().filter(|_| name.eq_ignore_ascii_case("value")) {
            Some(key) => names.push(key),
            None if name.parse::<usize>().is_err() && !name.is_empty() => names.push(name.to_owned()),
            None => {}
        }
        rest = after.strip_prefix('.').unwrap_or(after);
        if let Some((inside, after)) = after.strip_prefix('[').map(|open| open.split_once(']').unwrap_or((open, ""))) {
            names.extend(serde_json::from_str::<String>(inside).ok());
            selected = inside.split_once('=').map(|(_, key)| key.trim_matches('"').to_owned());
            rest = after.strip_prefix('.').unwrap_or(after);
        }
    }
    names
}

/// The fields of `one` that `other` does not have as often.
fn only_in(mut one: Vec<Field>, other: &[Field]) -> Vec<Field> {
    let entry = |field: &Field| (field.key().to_owned(), field.text.clone());
    let mut counts: HashMap<_, usize> = HashMap::new();
    other.iter().for_each(|field| *counts.entry(entry(field)).or_default() += 1);
    one.retain(|field| counts.get_mut(&entry(field)).filter(|count| **count > 0).map(|count| *count -= 1).is_none());
    one
}
