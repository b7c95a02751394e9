//! Tries an edit, and judges it by what the code then evaluates to.

use std::collections::{BTreeMap, BTreeSet};

use unclick_model::{Address, Expr};

use crate::evaluate::{DATA, Evaluation, Resource};
use crate::files::TextEdit;
use crate::gaps::{Gap, clear, gaps_at};
use crate::{Editor, Wish};

/// All that edits may change. Its addresses are identities.
#[derive(Default)]
pub(crate) struct Goals {
    pub wishes: BTreeMap<Address, Vec<Wish>>,
    pub deleted: BTreeSet<Address>,
    pub added: BTreeSet<Address>,
    /// Whether the wishes only undo what another edit did in passing.
    pub is_offsetting: bool,
}

impl Editor {
    /// The code with the edits, and how many goals they bring nearer. None if they change anything else.
    pub(crate) fn tried(&self, edits: &[TextEdit], goals: &Goals) -> Option<(Self, usize)> {
        let edited = self.with_files(self.files.with(edits)?).ok()?;
        let progress = self.progress_to(&edited, goals)?;
        Some((edited, progress))
    }

    pub(crate) fn progress_to(&self, edited: &Self, goals: &Goals) -> Option<usize> {
        let mut others = self.other_runs.iter().zip(&edited.other_runs);
        others.all(|(before, after)| progress(before, after, &Goals::default()).is_some()).then_some(())?;
        progress(&self.evaluation, &edited.evaluation, goals)
    }
}

fn progress(before: &Evaluation, after: &Evaluation, goals: &Goals) -> Option<usize> {
    let keeps_others = before.others.iter().all(|(name, old)| after.others.get(name).is_none_or(|new| new == old));
    (keeps_others && after.missing.iter().all(|name| before.missing.contains(name))).then_some(())?;
    let mut count = 0;
    for (address, old) in &before.resources {
        let is_data = address.ty.starts_with(DATA);
        count += match after.resources.get(address) {
            None if is_data => 0,
            None => goals.deleted.contains(address).then_some(1)?,
            Some(new) if new.plain == old.plain || goals.deleted.contains(address) => 0,
            Some(new) => wishes_advanced(old, new, goals.wishes.get(address)?)?,
        };
    }
    for address in after.resources.keys().filter(|address| !before.resources.contains_key(*address)) {
        count += goals.added.contains(address).then_some(1)?;
    }
    Some(count)
}

fn wishes_advanced(old: &Resource, new: &Resource, wishes: &[Wish]) -> Option<usize> {
    let without = |plain: &Expr, kept: Option<&Wish>| {
        let mut rest = plain.clone();
        wishes
            .iter()
            .filter(|wish| kept.is_none_or(|kept| kept.path != wish.path))
            .for_each(|wish| clear(&mut rest, &wish.path));
        rest
    };
    (without(&old.plain, None) == without(&new.plain, None)).then_some(())?;
    let changed = wishes.iter().filter(|wish| without(&old.plain, Some(wish)) != without(&new.plain, Some(wish)));
    let cost = |resource: &Resource, wish: &Wish| {
        gaps_at(&resource.config, &wish.path, &wish.value).iter().map(Gap::cost).sum::<usize>()
    };
    changed.map(|wish| (cost(new, wish) < cost(old, wish)).then_some(1)).sum()
}
