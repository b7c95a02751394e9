//! Compares two snapshots, setting by setting.

mod align;
mod compare;
mod coverage;
mod excerpt;
mod outline;
mod redact;
mod report;
mod resource;
mod text;
mod tree;

use std::collections::BTreeMap;

use unclick_model::dialect::Dialect;
use unclick_model::{Expr, FormatError, Key, Saved};

use coverage::Coverage;
pub use redact::HIDDEN;
use report::Side;
pub use report::{Diff, Setting};
use resource::{Comparer, Version};
pub use text::printable;

/// Why two snapshots cannot be compared.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the snapshots are of different {place}s, {old} and {new}")]
    Accounts { place: String, old: String, new: String },
    #[error("the snapshots are for different formats")]
    Formats,
    #[error("cannot read {subject} in the {side} snapshot: {cause}")]
    Damaged { side: String, subject: String, cause: FormatError },
}

/// Both snapshots have been through `into_format`. `ignored` has, by type, the dotted paths that are not compared.
/// They have no indexes, and `*` in a type or a path matches any text.
pub fn diff(
    old: &Saved,
    new: &Saved,
    ignored: &BTreeMap<String, Vec<String>>,
    dialect: &Dialect,
) -> Result<Diff, Error> {
    let (before, after) = (&old.snapshot, &new.snapshot);
    if before.account != after.account {
        return Err(Error::Accounts {
            place: dialect.wording.place.clone(),
            old: before.account.clone(),
            new: after.account.clone(),
        });
    }
    if before.formats != after.formats {
        return Err(Error::Formats);
    }
    let mut pairs: BTreeMap<&Key, [Option<Version>; 2]> = BTreeMap::new();
    for (at, (side, saved)) in [(Side::Old, old), (Side::New, new)].into_iter().enumerate() {
        for resource in &saved.snapshot.resources {
            pairs.entry(&resource.key).or_default()[at] = Some(Version { side, saved, resource });
        }
    }
    let (mut old_coverage, mut new_coverage) = (Coverage::of(Side::Old, before), Coverage::of(Side::New, after));
    let mut comparer = Comparer::new(ignored, &dialect.shown_names);
    let mut diff = Diff::new(&before.account);
    for (key, pair) in pairs {
        let (only, gap, list) = match pair {
            [Some(old), Some(new)] => {
                comparer.compare(old, new, &mut diff)?;
                continue;
            }
            [Some(old), None] => (old, new_coverage.explain_absence(key, &old_coverage), &mut diff.removed),
            [None, Some(new)] => (new, old_coverage.explain_absence(key, &new_coverage), &mut diff.added),
            [None, None] => continue,
        };
        match gap {
            Some(gap) => diff.not_compared.push(gap),
            None => list.push(comparer.describe(only)?),
        }
    }
    diff.not_compared.extend(old_coverage.other_failures().into_iter().chain(new_coverage.other_failures()));
    for (side, snapshot, lacking, verb) in
        [(Side::Old, before, &diff.added, "added"), (Side::New, after, &diff.removed, "removed")]
    {
        if snapshot.narrowed && !lacking.is_empty() {
            diff.notes.push(format!("The {side} snapshot holds a selection, which may be why something seems {verb}."));
        }
    }
    Ok(diff)
}

/// Lists how two values differ, hiding the values in `secrets` and any copy of them.
pub fn settings([old, new]: [&Expr; 2], secrets: &BTreeMap<String, String>, also_hidden: &[&str]) -> Vec<Setting> {
    let hidden: Vec<&str> = secrets.values().map(String::as_str).chain(also_hidden.iter().copied()).collect();
    let reader = tree::Reader { secrets: Some(secrets), hidden: &hidden };
    compare::differences(&reader.node(old), &reader.node(new))
}
