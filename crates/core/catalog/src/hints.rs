//! Turns an entry's settings into the hints for one resource.

use heck::ToPascalCase;
use jmespath::Rcvar;
use serde_json::Value as Json;
use unclick_distill::Hints;
use unclick_model::{Expr, Finding, Ignored, Kind, Step, Value};
use unclick_scan::Secrecy;

use crate::query::{Query, Template, fill_texts, from_json};
use crate::{Catalog, Download, Entry, Section, Settings};

/// What the settings say about one item.
#[derive(Default)]
pub struct ItemHints<'a> {
    pub hints: Hints,
    pub downloads: Vec<&'a Download>,
    pub notes: Vec<Finding>,
    pub cannot_write: Option<String>,
}

impl<'a> ItemHints<'a> {
    /// Does nothing unless the settings apply to the subject.
    pub fn follow(&mut self, settings: &'a Settings, subject: &Rcvar) -> Result<(), String> {
        if settings.when.as_ref().map_or(Ok(true), |when| when.holds(subject))? {
            add_hints(&mut self.hints, settings, subject)?;
            self.downloads.extend(&settings.download);
            for (kind, note) in [(Kind::Inexpressible, &settings.note), (Kind::Unread, &settings.hidden)] {
                let reason = note.as_ref().map(|note| note.fill_text(subject)).transpose()?;
                self.notes.extend(reason.map(|reason| Finding::new(kind, reason)));
            }
            if let Some(reason) = &settings.cannot_write {
                self.cannot_write = Some(reason.fill_text(subject)?);
            }
        }
        Ok(())
    }
}

impl<S: Section> Catalog<S> {
    /// The hints for every type.
    pub fn general_hints<'a>(&self) -> ItemHints<'a> {
        let general = &self.general;
        let hints = Hints {
            omit: general.omit.clone(),
            unordered_json: general.unordered_json.clone(),
            decide_retirement: general.decide_retirement.clone(),
            naming: general.naming_words.clone(),
            all_tags: general.code.dialect.default_tags.iter().map(|names| names.all.as_str()).collect(),
            ..Hints::default()
        };
        ItemHints { hints, ..ItemHints::default() }
    }

    /// The hints for one resource: those for every type, and then its entry's.
    pub fn hints_for<'a>(&self, entry: &'a Entry<S>, subject: &Rcvar) -> Result<ItemHints<'a>, String> {
        let mut advice = self.general_hints();
        entry.settings.iter().try_for_each(|settings| advice.follow(settings, subject))?;
        Ok(advice)
    }

    /// What the entry says of the secrets in a managed object.
    ///
    /// Its conditions are about the API's reply. An attribute stands in for the member of its name, in either case, and
    /// a condition that needs another member never makes an argument public.
    pub fn secrecy(&self, ty: &str, attributes: &Json) -> Secrecy {
        let Some(entry) = self.entries.get(ty) else { return Secrecy::default() };
        let members = attributes.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let members: serde_json::Map<_, _> = members
            .flat_map(|(name, value)| [name.clone(), name.to_pascal_case()].map(|name| (name, value.clone())))
            .collect();
        let is_judged = |when: &Query| when.source.split(' ').next().is_some_and(|first| members.contains_key(first));
        let subject = from_json(members.clone().into());
        let applies = |settings: &&Settings| {
            settings.when.as_ref().is_none_or(|when| is_judged(when) && when.holds(&subject) == Ok(true))
        };
        Secrecy {
            secret: entry.settings.iter().flat_map(|settings| settings.secret.clone()).collect(),
            public: entry.settings.iter().filter(applies).flat_map(|settings| settings.public.clone()).collect(),
        }
    }
}

fn add_hints(hints: &mut Hints, settings: &Settings, subject: &Rcvar) -> Result<(), String> {
    hints.omit.extend(settings.omit.iter().chain(settings.elsewhere.keys()).cloned());
    for (path, value) in &settings.defaults {
        hints.defaults.push((path.clone(), value.fill(subject)?.into()));
    }
    for (path, value) in &settings.supply {
        let value = Value::from(value.fill(subject)?);
        hints.supply.extend((!value.is_empty()).then(|| (path.clone(), Expr::from(&value))));
    }
    for (name, value) in &settings.misread {
        if matches!(value, Template::Literal(Json::Null)) {
            hints.omit.push(name.as_str().into());
            hints.misread.push(name.clone());
        }
        let value = Value::from(value.fill(subject)?);
        if !value.is_empty() {
            hints.supply.push((name.as_str().into(), Expr::from(&value)));
            hints.misread.push(name.clone());
        }
    }
    for (name, value) in &settings.recorded {
        hints.recorded.insert(name.clone(), value.fill(subject)?.into());
    }
    hints.comments.extend(fill_texts(&settings.comment, subject)?);
    hints.to_change.extend(settings.to_change.clone());
    hints.masked.extend_from_slice(&settings.masked);
    hints.resent_with.extend_from_slice(&settings.resent_with);
    hints.keep.extend_from_slice(&settings.keep);
    hints.unreadable.extend_from_slice(&settings.unreadable);
    hints.verbatim.extend_from_slice(&settings.verbatim);
    hints.sparse_json.extend_from_slice(&settings.sparse_json);
    hints.base64.extend_from_slice(&settings.base64);
    hints.secret.extend_from_slice(&settings.secret);
    hints.public.extend_from_slice(&settings.public);
    if let Some(moved) = &settings.moved {
        let is_new = |path: &Vec<Step>| !hints.moved.iter().any(|known| known.paths.contains(path));
        let paths = moved.arguments.iter().map(|dotted| Step::path(dotted)).filter(is_new).collect();
        hints.moved.push(Ignored { paths, because: moved.because.clone() });
    }
    Ok(())
}
