//! Turns an entry's settings into the hints for one resource.

use jmespath::Rcvar;
use unclick_distill::Hints;
use unclick_model::{Expr, Ignored, Step, Value};

use crate::query::fill_texts;
use crate::{Download, Settings};

/// What the settings say about one item.
#[derive(Default)]
pub struct ItemHints<'a> {
    pub hints: Hints,
    pub downloads: Vec<&'a Download>,
    pub notes: Vec<String>,
    pub cannot_write: Option<String>,
}

impl<'a> ItemHints<'a> {
    /// Does nothing unless the settings apply to the subject.
    pub fn follow(&mut self, settings: &'a Settings, subject: &Rcvar) -> Result<(), String> {
        if settings.when.as_ref().map_or(Ok(true), |when| when.holds(subject))? {
            add_hints(&mut self.hints, settings, subject)?;
            self.downloads.extend(&settings.download);
            self.notes.extend(settings.note.as_ref().map(|note| note.fill_text(subject)).transpose()?);
            if let Some(reason) = &settings.cannot_write {
                self.cannot_write = Some(reason.fill_text(subject)?);
            }
        }
        Ok(())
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
