//! Each query against what the engine hands it at that point.

use std::collections::BTreeSet;

use unclick_model::selection::Tagging;

use super::Lint;
use super::infer::infer;
use super::static_type::StaticType;
use crate::query::{Query, TAG_MEMBERS, Template};
use crate::{Fetch, Section, Settings};

impl<S: Section> Lint<'_, S> {
    pub(super) fn calls_and_queries(&mut self, state: StaticType) {
        let entry = self.entry;
        let item = self.item();
        if let Some(only) = &entry.only {
            self.query("only", only, &item);
        }
        self.text("id", &entry.id, &item);
        entry.identity.values().for_each(|part| self.text("identity", part, &item));
        entry.cannot_import.values().for_each(|reason| self.text("cannot_import", reason, &item));
        entry.cannot_read.values().for_each(|reason| self.text("cannot_read", reason, &item));
        entry.region.iter().for_each(|region| self.text("region", region, &item));
        entry.arn.iter().for_each(|arn| self.text("arn", arn, &item));
        entry.known_as.iter().for_each(|query| self.texts("known_as", query, &item));
        if entry.tags == Some(Tagging::Listed) {
            let has_tags = TAG_MEMBERS.iter().any(|name| item.member(name).is_some());
            self.require(has_tags, "tags", "its listing has none");
        }
        entry.marks.values().for_each(|query| self.texts("marks", query, &item));
        for owned in &entry.owns {
            self.texts("owns.ids", &owned.ids, &item);
            self.text("owns.because", &owned.because, &item);
        }
        entry.follows.values().for_each(|query| self.texts("follows", query, &item));

        let marked = item.with([("_marks", self.marks())]);
        for skip in &entry.skip {
            self.query("skip.when", &skip.when, &marked);
            self.text("skip.because", &skip.because, &marked);
            if let Some(lookup) = &skip.lookup {
                let texts = lookup.gives.values().chain([&lookup.name]).chain(&lookup.unique);
                texts.for_each(|text| self.text("skip.lookup", text, &marked));
                lookup.arguments.values().for_each(|value| self.template("skip.lookup", value, &marked));
            }
        }
        self.managed_items(&marked);
        self.cloud.entry(self, &marked);

        let read = marked.with([("_state", state), ("_provider", StaticType::Scalar)]);
        entry.settings.iter().for_each(|settings| self.settings_queries(settings, &read));
    }

    fn settings_queries(&mut self, settings: &Settings, subject: &StaticType) {
        if let Some(when) = &settings.when {
            self.query("cases.when", when, subject);
        }
        settings.defaults.values().for_each(|value| self.template("defaults", value, subject));
        settings.supply.values().for_each(|value| self.template("supply", value, subject));
        settings.misread.values().for_each(|value| self.template("misread", value, subject));
        settings.recorded.values().for_each(|value| self.template("recorded", value, subject));
        settings.comment.values().for_each(|text| self.text("comment", text, subject));
        settings.cannot_write.iter().for_each(|reason| self.text("cannot_write", reason, subject));
        settings.note.iter().for_each(|note| self.text("note", note, subject));
        settings.hidden.iter().for_each(|note| self.text("hidden", note, subject));
        if let Some(download) = &settings.download {
            self.fetch("download", &download.url, subject);
        }
    }

    /// An item with its details in.
    pub fn item(&mut self) -> StaticType {
        let entry = self.entry;
        let nowhere = self.cloud.surroundings().with([("_region", StaticType::Scalar)]);
        let place = nowhere.with(self.parent().map(|parent| ("_parent", parent)));
        // One call lists for every parent, so it knows none.
        let listing = if entry.belongs_to.is_some() { &nowhere } else { &place };
        self.require(entry.list.each.is_empty() || entry.list.each_of.is_none(), "list", "it has `each` and `each_of`");
        let found = entry.list.each_of.as_ref().map(|source| self.fetch("list.each", source, listing).as_list());
        let each = found.or(entry.list.each.first().map(|_| StaticType::Scalar)).map(|each| ("_each", each));
        let listed = self.fetch("list", &entry.list, &listing.with(each.clone())).as_list();
        entry.belongs_to.iter().for_each(|parent| self.text("belongs_to", parent, &listed));
        self.require(entry.list.member.is_empty(), "list", "only a detail takes `as`");

        // As `query::with`: what is no object becomes the member `_value`.
        let value = listed.may_be_scalar().then_some(("_value", StaticType::Scalar));
        self.with_details("details", &entry.details, StaticType::Either(vec![listed.with(value), place.with(each)]))
    }

    /// The item with what the calls add to it.
    pub fn with_details(&mut self, field: &str, details: &[Fetch], mut item: StaticType) -> StaticType {
        for detail in details {
            self.require(!detail.member.is_empty(), field, "a detail needs `as`");
            self.require(detail.each.is_empty() && detail.each_of.is_none(), field, "only a listing takes `each`");
            let found = self.fetch(field, detail, &item);
            item = item.with([(detail.member.as_str(), found)]);
        }
        item
    }

    fn parent(&self) -> Option<StaticType> {
        let item_of = |ty: &String| match self.catalog.entries.get(ty) {
            // The parent's faults are reported with the parent.
            Some(entry) => Lint { catalog: self.catalog, cloud: self.cloud, entry, found: &mut BTreeSet::new() }.item(),
            None => StaticType::Any,
        };
        let parents = self.entry.parent.iter().map(item_of).chain(self.entry.nests.then_some(StaticType::Any));
        (!self.entry.parent.is_empty()).then(|| StaticType::Either(parents.collect()))
    }

    /// Marks are gathered by region, so global and regional entries do not see each other's.
    fn marks(&self) -> StaticType {
        let catalog = self.catalog;
        let publishers = catalog.entries.values().filter(|other| {
            !other.marks.is_empty()
                && !super::references::has_endless_ancestry(catalog, other)
                && catalog.is_global(other) == catalog.is_global(self.entry)
        });
        let names = publishers.flat_map(|other| other.marks.keys());
        StaticType::object(names.map(|name| (name.as_str(), StaticType::Map(StaticType::Scalar.into()))))
    }

    /// What it finds.
    pub fn fetch(&mut self, field: &str, fetch: &Fetch, subject: &StaticType) -> StaticType {
        if let Some(condition) = &fetch.condition {
            self.query(field, condition, subject);
        }
        let reply = if let Some(call) = &fetch.call {
            self.cloud.call(self, field, call, fetch.with.as_ref().unwrap_or(&Template::Map([].into())), subject)
        } else {
            let is_bare = fetch.with.is_none() && fetch.absent.is_empty() && fetch.disabled.is_empty();
            self.require(
                is_bare && fetch.served_in.is_none(),
                field,
                "`with`, `region`, `absent` and `disabled` need a call",
            );
            subject.clone()
        };
        fetch.items.as_ref().map_or(reply.clone(), |items| self.query(field, items, &reply))
    }

    /// Checks each query in it.
    pub fn template(&mut self, field: &str, template: &Template, subject: &StaticType) {
        match template {
            Template::Literal(_) => {}
            Template::Query(query) => drop(self.query(field, query, subject)),
            Template::Joined(parts) => parts.iter().for_each(|part| self.text(field, part, subject)),
            Template::List(items) => items.iter().for_each(|item| self.template(field, item, subject)),
            Template::Map(members) => members.values().for_each(|member| self.template(field, member, subject)),
        }
    }

    /// A template that is filled as text, where a list would come out as JSON.
    pub fn text(&mut self, field: &str, template: &Template, subject: &StaticType) {
        match template {
            Template::Query(query) => {
                let is_text = self.query(field, query, subject).may_be_scalar();
                self.require(is_text, field, format!("`{}` gives no text", query.source));
            }
            // YAML reads `{Name}` as a map.
            Template::List(_) | Template::Map(_) => self.fault(field, "it is no text: put it in quotes"),
            _ => self.template(field, template, subject),
        }
    }

    fn texts(&mut self, field: &str, query: &Query, subject: &StaticType) {
        let is_text = self.query(field, query, subject).as_list().may_be_scalar();
        self.require(is_text, field, format!("`{}` gives no texts", query.source));
    }

    /// What it finds.
    pub fn query(&mut self, field: &str, query: &Query, subject: &StaticType) -> StaticType {
        infer(&query.ast, subject).unwrap_or_else(|fault| {
            self.fault(field, format!("{fault}, in `{}`", query.source));
            StaticType::Any
        })
    }
}
