//! Proposes edits of strings with interpolations.

use regex::RegexBuilder;
use unclick_model::Expr;

use super::{Search, Tier, is_invertible};
use crate::draft::{Draft, raw};
use crate::gaps::typed_like;
use crate::traced::{Piece, Site, Traced};

impl Piece {
    fn text(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Hole(_, hole) => hole.text(),
        }
    }
}

/// What the open holes must be for the pieces to give the text. The other pieces stay as they are.
pub(crate) fn fillings<'p>(
    pieces: &'p [Piece],
    text: &str,
    is_open: impl Fn(usize) -> bool,
) -> Option<Vec<(&'p Traced, String)>> {
    let (mut pattern, mut holes) = (String::new(), Vec::new());
    for (at, piece) in pieces.iter().enumerate() {
        match (piece, piece.text().filter(|_| !is_open(at))) {
            (Piece::Hole(_, hole), None) => {
                pattern.push_str("(.*?)");
                holes.push(hole);
            }
            _ => pattern.push_str(&regex::escape(&piece.text()?)),
        }
    }
    let pattern =
        RegexBuilder::new(&format!("^{pattern}$")).dot_matches_new_line(true).size_limit(64 << 20).build().ok()?;
    let found = pattern.captures(text)?;
    Some(holes.into_iter().zip(found.iter().skip(1).flatten().map(|filling| filling.as_str().to_owned())).collect())
}

impl Search<'_> {
    pub(super) fn set_text(&mut self, site: Option<&Site>, pieces: &[Piece], wanted: &Expr) {
        let holes = || (0..pieces.len()).filter(|at| matches!(pieces[*at], Piece::Hole(..)));
        let (Some(text), Some(_)) = (wanted.as_text(), holes().next()) else {
            return site
                .iter()
                .for_each(|site| self.offer(Tier::Definition, &site.scope, |draft| draft.replace(site, wanted)));
        };
        // Words that were added beside a hole belong to the text.
        let is_value = |(hole, new): &(&Traced, String)| {
            hole.text().is_some_and(|old| {
                old.lines().count() > 1
                    || new.split(char::is_whitespace).count() <= old.split(char::is_whitespace).count()
                    || !new.contains(&old)
            })
        };
        let single = holes().filter_map(|open| fillings(pieces, text, |at| at == open));
        let mut all: Vec<_> = single.collect();
        if all.is_empty() {
            all.extend(fillings(pieces, text, |_| true));
        }
        for mut changed in all {
            changed.retain(|(hole, new)| hole.text().as_ref() != Some(new));
            if changed.iter().all(is_value) {
                self.fill(&changed);
            }
        }
        let Some((site, rewritten)) = site.and_then(|site| Some((site, self.with_holes(pieces, text)?))) else {
            return;
        };
        let keeps_all = rewritten.children().filter(|part| part.as_text().is_none()).count() == holes().count();
        self.offer(if keeps_all { Tier::Definition } else { Tier::Use }, &site.scope, |draft| {
            draft.replace(site, &rewritten)
        });
    }

    fn fill(&mut self, changed: &[(&Traced, String)]) {
        let wanted = |(hole, new): &(&Traced, String)| typed_like(&Expr::text(new), hole.scalar());
        if let [only] = changed {
            return self.set(only.0, &wanted(only));
        }
        // The text comes nearer only when all its holes are right, so they are edited together.
        let first = |hole: &(&Traced, String)| {
            let mut search = Search::new(self.editor, self.purpose);
            search.set(hole.0, &wanted(hole));
            search.proposals.into_iter().find(|proposal| proposal.tier == Tier::Definition)
        };
        let Some(proposals) = changed.iter().map(first).collect::<Option<Vec<_>>>() else { return };
        self.propose(Tier::Definition, |draft| {
            draft.edits.extend(proposals.into_iter().flat_map(|proposal| proposal.edits));
            Some(())
        });
    }

    /// The text with each interpolation whose value it still has. None if that would drop one that is computed.
    fn with_holes(&self, pieces: &[Piece], text: &str) -> Option<Expr> {
        let (mut parts, mut rest, mut before) = (Vec::new(), text, String::new());
        for piece in pieces {
            let Piece::Hole(site, hole) = piece else {
                before = piece.text()?;
                continue;
            };
            let value = hole.text()?;
            // Of several places, the right one has most of the text before it that it had.
            let shared = |at: &usize| {
                rest[..*at].chars().rev().zip(before.chars().rev()).take_while(|(new, old)| new == old).count()
            };
            let is_apart = |at: &usize| {
                !(rest[at + value.len()..].starts_with(char::is_alphanumeric) && value.ends_with(char::is_alphanumeric))
            };
            let places: Vec<usize> = rest.match_indices(&value).map(|(at, _)| at).filter(is_apart).collect();
            match places.into_iter().rev().max_by_key(shared) {
                Some(at) => {
                    let code = Draft::new(self.editor, self.purpose).code_of(site.as_ref()?);
                    parts.extend([Expr::text(&rest[..at]), raw(code)]);
                    rest = &rest[at + value.len()..];
                }
                None => is_invertible(hole).then_some(())?,
            }
            before.clear();
        }
        Some(Expr::concat(parts.into_iter().chain([Expr::text(rest)])))
    }
}
