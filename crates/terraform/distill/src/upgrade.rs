//! Does for a resource in a snapshot of version 1 what distilling now does, as far as that needs no provider.

use unclick_model::{Block, Expr, Finding, FormatError, Ignored, Resource, Step, Stored, Value};

use crate::Hints;
use crate::as_terraform::as_terraform;
use crate::hints::lists;
use crate::ignored::{Reason, explain};
use crate::masks::unmask;
use crate::recorded::{after_first_apply, recorded_note};
use crate::resent::resent;

/// Brings one resource of a version 1 snapshot up to date. Returns the note on what its first apply records.
pub fn upgrade_resource(resource: &mut Resource, block: &Block, hints: &Hints) -> Result<Option<Finding>, FormatError> {
    let (mut config, mut stored) = (resource.config.read()?, resource.state.read()?);
    let imported = as_terraform(&stored.evaluate(&|_| Value::Unknown), &block.ty());
    let (state, recorded) = after_first_apply(&imported, hints);
    let mut reasons = reasons_of(&resource.ignored, hints);
    for (name, value) in hints.recorded.iter().filter(|(name, _)| block.attributes.contains_key(*name)) {
        reasons.retain(|(_, path)| *path != Step::path(name));
        config.remove(name);
        config.extend((!value.is_zero() || lists(&hints.keep, &[name])).then(|| (name.clone(), value.into())));
        if let Expr::Map(members) = &mut stored {
            members.insert(name.clone(), value.into());
        }
    }
    let mut ignore = |reason, name: &str| {
        let is_new = !reasons.iter().any(|(_, path)| *path == Step::path(name));
        reasons.extend(is_new.then(|| (reason, Step::path(name))));
    };
    for (name, value) in hints.supply.iter().map(|(path, value)| (path.to_string(), value)) {
        if value.evaluate(&|_| Value::Unknown) != *state.get(&name) {
            ignore(moved(&Step::path(&name), hints).unwrap_or(Reason::Unread), &name);
        }
        config.insert(name, value.clone());
    }
    let mut unmasked = Vec::new();
    for (name, expr) in &mut config {
        let is_blanked = lists(&hints.masked, &[name]);
        match unmask(expr, !is_blanked) {
            true if is_blanked => ignore(Reason::Unread, name),
            true => unmasked.push(Step::path(name)),
            false => {}
        }
    }
    // The variable's value must reach the cloud.
    reasons.retain(|(reason, path)| !(matches!(reason, Reason::Moved(_)) && unmasked.contains(path)));

    reasons.sort_by_cached_key(|pair| (!matches!(pair.0, Reason::Moved(_))).then(|| pair.clone()));
    resource.ignored = explain(reasons, hints);
    resource.comments = hints.comments.clone();
    resource.comments.retain(|argument, _| config.contains_key(argument));
    resource.resent = resent(&config, &resource.ignored, &state, hints);
    (resource.config, resource.state) = (Stored::new(&config)?, Stored::new(&stored)?);
    Ok(recorded_note(&resource.key, &recorded).filter(|_| resource.unproven.is_none()))
}

fn moved<'h>(path: &Vec<Step>, hints: &'h Hints) -> Option<Reason<'h>> {
    hints.moved.iter().find(|group| group.paths.contains(path)).map(|group| Reason::Moved(&group.because))
}

/// Version 1 kept only a sentence.
fn reasons_of<'a>(ignored: &'a [Ignored], hints: &'a Hints) -> Vec<(Reason<'a>, Vec<Step>)> {
    let starts = [
        ("The provider refuses", Reason::Refused),
        ("An import cannot read", Reason::Unread),
        ("The plan would only reformat", Reason::Reformatted),
        ("An import leaves", Reason::Unset),
    ];
    let of_group = |Ignored { paths, because }: &'a Ignored| {
        let known = starts.iter().find(|(start, _)| because.starts_with(start)).map(|(_, reason)| *reason);
        let reason = move |path| known.or_else(|| moved(path, hints)).unwrap_or(Reason::Moved(because));
        paths.iter().map(move |path| (reason(path), path.clone()))
    };
    ignored.iter().flat_map(of_group).collect()
}
