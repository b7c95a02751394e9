//! Turns an entry's settings into the hints for one resource.

use jmespath::Rcvar;
use unclick_distill::Hints;
use unclick_model::{Expr, Ignored, Step, Value};

use crate::Catalog;
use crate::catalog::{Download, Entry, Settings};
use crate::default_tags::ALL_TAGS;

#[derive(Default)]
pub(crate) struct Advice<'a> {
    pub hints: Hints,
    pub downloads: Vec<&'a Download>,
    pub notes: Vec<String>,
}

pub(crate) fn advise<'a>(catalog: &Catalog, entry: &'a Entry, subject: &Rcvar) -> Result<Advice<'a>, String> {
    let mut advice = Advice::default();
    advice.hints.unordered_json.clone_from(&catalog.general.unordered_json);
    advice.hints.naming = ["arn", "arns", "bucket"].map(str::to_owned).into();
    ALL_TAGS.clone_into(&mut advice.hints.all_tags);
    for settings in &entry.settings {
        if settings.when.as_ref().map_or(Ok(true), |when| when.holds(subject))? {
            add_hints(&mut advice.hints, settings, subject)?;
            advice.downloads.extend(&settings.download);
            advice.notes.extend(settings.note.as_ref().map(|note| note.fill_text(subject)).transpose()?);
        }
    }
    Ok(advice)
}

fn add_hints(hints: &mut Hints, settings: &Settings, subject: &Rcvar) -> Result<(), String> {
    hints.omit.extend(settings.assigned.iter().chain(&settings.restated).chain(settings.elsewhere.keys()).cloned());
    for (path, value) in &settings.defaults {
        hints.defaults.push((path.clone(), value.fill(subject)?.into()));
    }
    for (path, value) in &settings.supply {
        let value = Value::from(value.fill(subject)?);
        hints.supply.extend((!value.is_empty()).then(|| (path.clone(), Expr::from(&value))));
    }
    hints.keep.extend_from_slice(&settings.keep);
    hints.unreadable.extend_from_slice(&settings.unreadable);
    hints.verbatim.extend_from_slice(&settings.verbatim);
    hints.sparse_json.extend_from_slice(&settings.sparse_json);
    hints.base64.extend_from_slice(&settings.base64);
    hints.secret.extend_from_slice(&settings.secret);
    hints.public.extend_from_slice(&settings.public);
    if let Some(moved) = &settings.moved {
        let is_new = |path: &Vec<Step>| !hints.moved.iter().any(|known| known.paths.contains(path));
        let step = |name: &str| name.parse().map_or_else(|_| Step::Attribute(name.to_owned()), Step::Index);
        let paths = moved.arguments.iter().map(|dotted| dotted.split('.').map(step).collect()).filter(is_new).collect();
        hints.moved.push(Ignored { paths, because: moved.because.clone() });
    }
    Ok(())
}
