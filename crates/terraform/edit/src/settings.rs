//! Gives settings their new values.

use std::path::PathBuf;

use unclick_model::{Address, Expr, Step};

use crate::evaluate::identity;
use crate::gaps::{Gap, gaps_at};
use crate::search::{Proposal, Search, fillings, is_invertible};
use crate::traced::{Hop, Piece, Source, Traced};
use crate::trial::Goals;
use crate::{Editor, Purpose};

/// A value that a resource's configuration must have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wish {
    pub address: Address,
    /// As in a `Difference`.
    pub path: Vec<Step>,
    /// Null stands for unset.
    pub value: Expr,
}

/// What became of a wish or a deletion.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// Why nothing was edited, as a sentence.
    pub refusal: Option<String>,
    /// The file and the line that was edited, or that would have to be.
    pub place: Option<(PathBuf, usize)>,
}

impl Editor {
    /// Makes the edits that give the wishes and take the deleted resources out, as far as that changes nothing else.
    /// Returns a verdict for each wish, and for each deleted resource.
    pub fn apply(&mut self, wishes: &[Wish], deleted: &[Address]) -> [Vec<Verdict>; 2] {
        let (original, mut goals) =
            (self.clone(), Goals { deleted: deleted.iter().map(identity).collect(), ..Goals::default() });
        wishes.iter().for_each(|wish| goals.wishes.entry(identity(&wish.address)).or_default().push(wish.clone()));
        // Taking a resource out may give its users their wishes, and their wishes may free it.
        self.delete_all(deleted, &goals, false);
        let granted = wishes.iter().map(|wish| {
            let verdict = self.grant(wish, &mut goals);
            let file = verdict.place.as_ref().and_then(|(path, _)| self.files.get(path));
            (verdict, file)
        });
        let (mut of_wishes, files_then): (Vec<Verdict>, Vec<_>) = granted.unzip();
        self.delete_all(deleted, &goals, true);
        if !deleted.is_empty() {
            self.prune(&original);
        }
        for ((verdict, then), wish) in of_wishes.iter_mut().zip(files_then).zip(wishes) {
            // Later edits may have moved the line.
            if let Some(((path, line), then)) = verdict.place.as_mut().zip(then) {
                *line = self.files.get(path).map_or(*line, |now| now.line_of(&then, *line));
            }
            let origin = self.place(&wish.address, &wish.path).filter(|_| verdict.refusal.is_none());
            if verdict.place.is_none() || origin.as_ref().is_some_and(|origin| self.is_new_line(&original, origin)) {
                verdict.place = origin;
            }
        }
        [of_wishes, deleted.iter().map(|address| self.verdict_on_deletion(address, &original)).collect()]
    }

    /// The first line that differs from an earlier state.
    fn first_edit(&self, earlier: &Self) -> Option<(PathBuf, usize)> {
        let path = *self.edits_of(earlier).first()?;
        let (new, old) = (self.files.get(path)?, earlier.files.get(path));
        let same =
            old.map_or(0, |old| old.text.lines().zip(new.text.lines()).take_while(|(old, new)| old == new).count());
        Some((path.to_owned(), same + 1))
    }

    fn is_new_line(&self, earlier: &Self, (path, line): &(PathBuf, usize)) -> bool {
        let (Some(new), Some(old)) = (self.files.get(path), earlier.files.get(path)) else { return true };
        let wanted = new.text.lines().nth(line - 1);
        let count = |text: &str| text.lines().filter(|other| Some(*other) == wanted).count();
        count(&new.text) > count(&old.text)
    }

    /// Closes all of a wish's gaps, or none. A wish that fails is no longer a goal.
    fn grant(&mut self, wish: &Wish, goals: &mut Goals) -> Verdict {
        let mut edited = self.clone();
        let granted = match self.on_data_source(wish) {
            Some(inner) => {
                inner
                    .iter()
                    .for_each(|wish| goals.wishes.entry(identity(&wish.address)).or_default().push(wish.clone()));
                inner.iter().try_for_each(|wish| edited.close_gaps(wish, goals))
            }
            None => edited.close_gaps(wish, goals),
        };
        let Err(verdict) = granted else {
            let place = edited.first_edit(self);
            *self = edited;
            return Verdict { refusal: None, place };
        };
        self.secrets = edited.secrets;
        goals.wishes.entry(identity(&wish.address)).or_default().retain(|other| other != wish);
        Verdict { place: verdict.place.or_else(|| self.place(&wish.address, &wish.path)), ..verdict }
    }

    pub(crate) fn close_gaps(&mut self, wish: &Wish, goals: &Goals) -> Result<(), Verdict> {
        let before = self.clone();
        // The copy of a neighbour comes near at once, and may still be a dead end.
        self.close_each(wish, goals, false).or_else(|_| {
            *self = Self { secrets: self.secrets.clone(), ..before };
            self.close_each(wish, goals, true)
        })
    }

    fn close_each(&mut self, wish: &Wish, goals: &Goals, avoids_copies: bool) -> Result<(), Verdict> {
        loop {
            let Some(resource) = self.resource(&wish.address) else {
                return Err(Verdict {
                    refusal: Some("Its block cannot be found in the code.".to_owned()),
                    place: None,
                });
            };
            let gaps = gaps_at(&resource.config, &wish.path, &wish.value);
            let Some(first) = gaps.first() else { return Ok(()) };
            gaps.iter().for_each(|gap| self.learn_secrets(gap));
            let whole = self.whole_gap(wish);
            *self = gaps
                .iter()
                .chain(&whole)
                .find_map(|gap| self.closed(wish, gap, goals, avoids_copies))
                .ok_or_else(|| refusal(first))?;
        }
    }

    /// As a last resort a collection is replaced whole, unless a part of it is computed or comes from elsewhere.
    fn whole_gap(&self, wish: &Wish) -> Option<Gap> {
        let value = self.along(&wish.address, &wish.path).into_iter().nth(wish.path.len())?;
        (self.can_respell(&value) && value.scalar().is_none()).then(|| Gap {
            within: None,
            value: Some(value),
            wanted: wish.value.clone(),
        })
    }

    fn closed(&self, wish: &Wish, gap: &Gap, goals: &Goals, avoids_copies: bool) -> Option<Self> {
        let key = gap
            .within
            .as_ref()
            .map(|(_, key)| key)
            .filter(|key| wish.path.last().is_none_or(|last| last.bare() != key.bare()));
        let path: Vec<Step> = wish.path.iter().chain(key).cloned().collect();
        let purpose = Purpose { avoids_copies, ..Purpose::of(&wish.address, &path) };
        let mut search = Search::new(self, &purpose);
        search.close(gap);
        // One edit can serve several wishes only if they ask for the same.
        let is_alone = goals.wishes.values().flatten().filter(|other| other.value == wish.value).nth(1).is_none();
        search.proposals.sort_by_key(|proposal| proposal.tier);
        self.best(&search.proposals, goals, is_alone).or_else(|| self.offset(&search.proposals, wish, goals))
    }

    /// Of the plainest tier in which a proposal holds, the first that advances the most goals.
    fn best(&self, proposals: &[Proposal], goals: &Goals, takes_first: bool) -> Option<Self> {
        proposals.chunk_by(|one, next| one.tier == next.tier).find_map(|tier| {
            let holding = tier
                .iter()
                .filter_map(|proposal| self.tried(&proposal.edits, goals))
                .filter(|(_, progress)| *progress > 0);
            let holding = holding.take(if takes_first { 1 } else { usize::MAX });
            holding.min_by_key(|(_, progress)| std::cmp::Reverse(*progress)).map(|(edited, _)| edited)
        })
    }

    /// What takes a secret's place is a secret, however it looks.
    fn learn_secrets(&mut self, Gap { within, value, wanted }: &Gap) {
        let name_of = |value: &Traced| {
            let names = value
                .hops()
                .filter_map(|hop| if let Hop::Variable { name, .. } = hop { Some(name.clone()) } else { None });
            names.last().unwrap_or_else(|| "secret".to_owned())
        };
        let mut old: Vec<&Traced> =
            within.iter().map(|(container, _)| container).filter(|container| container.is_secret()).collect();
        value.iter().for_each(|value| value.visit(&mut |part| old.extend(part.is_secret().then_some(part))));
        let mut texts = Vec::new();
        wanted.visit(&mut |part| texts.extend(part.as_text()));
        // A text that is written anew must not spell out a secret that it keeps, however short that is.
        for (secret, text) in old.iter().filter_map(|secret| Some((secret, secret.scalar()?.as_str()?))) {
            self.add_secret(&name_of(secret), text);
        }
        let is_kept = |secret: &&Traced| secret.text().is_some_and(|old| texts.iter().any(|text| text.contains(&old)));
        let Some(lost) = old.into_iter().find(|secret| !is_kept(secret)) else { return };
        if let (Some(Source::Text(_, pieces)), [text]) =
            (value.as_ref().filter(|value| !value.is_secret()).map(|value| &*value.source), &texts[..])
        {
            let is_secret = |at: usize| matches!(&pieces[at], Piece::Hole(_, hole) if hole.is_secret());
            let found = fillings(pieces, text, is_secret).or_else(|| fillings(pieces, text, |_| true));
            if let Some(found) = found.filter(|found| found.iter().any(|(hole, _)| hole.is_secret())) {
                return found
                    .iter()
                    .filter(|(hole, _)| hole.is_secret())
                    .for_each(|(hole, new)| self.add_secret(&name_of(hole), new));
            }
        }
        texts.into_iter().for_each(|text| self.add_secret(&name_of(lost), text));
    }
}

fn refusal(gap: &Gap) -> Verdict {
    let value = gap.value.as_ref().or(gap.within.as_ref().map(|(container, _)| container));
    let (mut reason, mut site) = (None, value.and_then(Traced::site));
    for value in value.iter().filter(|value| gap.value.is_some() || !is_invertible(value)) {
        value.visit(&mut |part| {
            let found = match &*part.source {
                Source::Data(address, ..) => format!("It comes from {}.", address.reference()),
                Source::Input(name) => format!(
                    "It comes from var.{name}, which no file of the project sets here. Change it where you keep it."
                ),
                Source::Computed(Some(_), _) => "It comes from an expression that cannot be inverted.".to_owned(),
                _ => return,
            };
            if reason.is_none() {
                (reason, site) = (Some(found), part.site().or(site));
            }
        });
    }
    let block = value.and_then(|value| {
        if let Source::Body(block) | Source::Blocks(block, ..) = &*value.source { Some(block) } else { None }
    });
    let place = site
        .map(|site| (&site.scope, site.node.span.start))
        .or_else(|| block.map(|block| (&block.scope, block.block.span.start)));
    let reason = match place {
        Some((scope, _)) if scope.instance.module.is_fetched => {
            "It is set inside a module that `init` fetches, and no input of that module changes it.".to_owned()
        }
        _ => reason.unwrap_or_else(|| "No edit was found that gives this value and changes nothing else.".to_owned()),
    };
    Verdict {
        refusal: Some(reason),
        place: place.map(|(scope, offset)| (scope.file.path.clone(), scope.file.line(offset))),
    }
}
