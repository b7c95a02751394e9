//! What a listing has found.

use std::hash::Hash;

use jmespath::Rcvar;
use serde::Serialize;
use unclick_model::rules::Rules;
use unclick_model::selection::tags_of_word;
use unclick_model::{Expr, Finding, Key};

use crate::Entry;
use crate::query::{TAG_MEMBERS, Template, tags};

/// Something that a listing returned.
pub struct Item<'a, S> {
    pub entry: &'a Entry<S>,
    pub key: Key,
    pub parent: Option<Key>,
    /// What queries see: the API's item and details, with members that start with `_` for its surroundings.
    pub subject: Rcvar,
}

impl<S> Item<'_, S> {
    /// Makes a finding about it.
    pub fn describe(&self, finding: Finding) -> Finding {
        Finding { parent: self.parent.clone(), ..finding.about(&self.key) }
    }

    /// A template's text for it. None if it lacks a part of that.
    pub fn text_of(&self, template: &Template) -> Option<String> {
        template.fill_text(&self.subject).ok()
    }

    /// What its entry's `arn` gives.
    pub fn arn(&self) -> Option<String> {
        self.text_of(self.entry.arn.as_ref()?)
    }

    /// What others may call it. A locator, a URL or a DNS name nearly always holds the id, or the last part of that.
    pub(crate) fn handles(&self) -> Vec<String> {
        let id = &self.key.id;
        let is_qualified = id.contains(':') || self.parent.is_some();
        let ending = id.rsplit_once('/').or_else(|| id.rsplit_once(':')).filter(|_| is_qualified).map(|(_, last)| last);
        let others = self.entry.known_as.iter().flat_map(|query| query.find_all(&self.subject).unwrap_or_default());
        let others = others.filter_map(|other| other.as_string().cloned());
        [id.as_str()].into_iter().chain(ending).map(str::to_owned).chain(others).collect()
    }

    /// The tags that its listing shows, also those that are single words or stand in a member that `rules` name.
    pub fn tags(&self, rules: &Rules) -> Vec<(String, String)> {
        let mut found = tags(&self.subject);
        for name in &rules.selection.tags {
            let member = self.subject.get_field(name);
            let words = member.as_array().into_iter().flatten().filter_map(|word| word.as_string());
            found.extend(words.flat_map(|word| tags_of_word(word)));
            let pairs = member.as_object().filter(|_| !TAG_MEMBERS.contains(&name.as_str())).into_iter().flatten();
            found.extend(pairs.filter_map(|(key, value)| Some((key.clone(), value.as_string()?.clone()))));
        }
        found
    }

    /// What the cloud said of it, without its surroundings.
    pub fn own_members(&self) -> impl Iterator<Item = (&String, &Rcvar)> {
        self.subject.as_object().into_iter().flatten().filter(|(name, _)| !name.starts_with('_') || *name == "_value")
    }
}

impl<S> Clone for Item<'_, S> {
    fn clone(&self) -> Self {
        Self { entry: self.entry, key: self.key.clone(), parent: self.parent.clone(), subject: self.subject.clone() }
    }
}

impl<S> unclick_scan::Item for Item<'_, S> {
    fn key(&self) -> &Key {
        &self.key
    }

    fn listed(&self) -> impl Serialize {
        self.own_members().collect::<Vec<_>>()
    }

    fn queue(&self) -> impl Hash + Eq {
        (self.entry.api(), &self.key.region)
    }

    fn outline(&self) -> Expr {
        let tags = tags(&self.subject).into_iter().map(|(key, value)| (key, Expr::Text(value)));
        Expr::Map([("tags".to_owned(), Expr::Map(tags.collect()))].into())
    }

    fn parent(&self) -> Option<&Key> {
        self.parent.as_ref()
    }
}
