//! Where every edit that gives a value also changes a few others, makes one and gives those their old values back.
//!
//! A fetched module may leave no other way, as when one input is the default of another.

use unclick_model::{Expr, Step};

use crate::gaps::{gaps_at, is_same};
use crate::search::{Proposal, Tier};
use crate::traced::has_unknown;
use crate::trial::Goals;
use crate::{Editor, Wish};

/// More would be no edit that a person would make.
const MAX_OFFSET: usize = 3;

impl Editor {
    pub(crate) fn offset(&self, proposals: &[Proposal], wish: &Wish, goals: &Goals) -> Option<Self> {
        proposals.iter().filter(|proposal| proposal.tier == Tier::Definition && !goals.is_offsetting).find_map(
            |proposal| {
                let mut edited = self.with_files(self.files.with(&proposal.edits)?).ok()?;
                gaps_at(&edited.resource(&wish.address)?.config, &wish.path, &wish.value).is_empty().then_some(())?;
                let restoring = self.restoring(&edited, goals)?;
                let mut inner = Goals { is_offsetting: true, ..Goals::default() };
                restoring
                    .iter()
                    .for_each(|wish| inner.wishes.entry(wish.address.clone()).or_default().push(wish.clone()));
                restoring.iter().try_for_each(|wish| edited.close_gaps(wish, &inner)).ok()?;
                // Judged as one edit, in which an argument that was unset may now spell out its value.
                let mut all =
                    Goals { wishes: goals.wishes.clone(), deleted: goals.deleted.clone(), ..Goals::default() };
                inner
                    .wishes
                    .into_iter()
                    .for_each(|(address, wishes)| all.wishes.entry(address).or_default().extend(wishes));
                self.progress_to(&edited, &all).map(|_| edited)
            },
        )
    }

    /// The wishes that undo what an edit did to arguments that no goal is about.
    fn restoring(&self, edited: &Self, goals: &Goals) -> Option<Vec<Wish>> {
        let mut wishes = Vec::new();
        for (address, old) in &self.evaluation.resources {
            let new = edited.evaluation.resources.get(address).filter(|new| new.plain != old.plain);
            for (name, value) in new.and_then(|new| new.config.members()).into_iter().flatten() {
                let is_goal = goals
                    .wishes
                    .get(address)
                    .into_iter()
                    .flatten()
                    .any(|wish| wish.path.first().is_some_and(|first| first.bare() == *name));
                let written = old.plain.members()?.get(name).cloned();
                if is_goal || is_same(value, written.as_ref().unwrap_or(&Expr::Null)) {
                    continue;
                }
                // Nobody has searched this resource's texts for secrets.
                let live = || {
                    Some(Expr::from(self.facts.attributes(&old.address)?.get(name)))
                        .filter(|live| matches!(live, Expr::Number(_) | Expr::Bool(_)))
                };
                let value = written.or_else(live).filter(|value| !has_unknown(value))?;
                wishes.push(Wish { address: address.clone(), path: vec![Step::Attribute(name.clone())], value });
            }
        }
        (1..=MAX_OFFSET).contains(&wishes.len()).then_some(wishes)
    }
}
