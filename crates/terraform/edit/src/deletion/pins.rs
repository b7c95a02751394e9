//! A resource may still hold the id of one that was deleted. Its code then gets that id in place of the reference.

use unclick_model::{Address, Expr, Step};

use super::is_deleted;
use crate::draft::{Draft, raw};
use crate::evaluate::identity;
use crate::search::{Search, Tier};
use crate::traced::{Piece, Source, Traced};
use crate::trial::Goals;
use crate::{Editor, Purpose};

fn refers_to(value: &Traced, target: &Address) -> bool {
    matches!(&*value.source, Source::Reference(address, ..) if identity(address) == identity(target))
}

impl Editor {
    pub(super) fn pin_references(&mut self, target: &Address, goals: &Goals) {
        loop {
            let references = self.references_to(target, goals);
            let pinned = references.iter().find_map(|(user, text, reference)| {
                let purpose = Purpose::of(user, &[Step::Attribute(Purpose::of(target, &[]).name)]);
                let mut search = Search::new(self, &purpose);
                propose_pins(&mut search, text.as_ref(), reference, target);
                search.proposals.sort_by_key(|proposal| proposal.tier);
                let mut tried = search.proposals.iter().filter_map(|proposal| {
                    self.tried(&proposal.edits, &Goals { deleted: goals.deleted.clone(), ..Goals::default() })
                });
                tried.find(|(edited, _)| edited.references_to(target, goals).len() < references.len())
            });
            let Some((pinned, _)) = pinned else { return };
            *self = pinned;
        }
    }

    /// Each reference from a resource that stays, with that resource and the string that it is in.
    fn references_to(&self, target: &Address, goals: &Goals) -> Vec<(Address, Option<Traced>, Traced)> {
        let mut found = Vec::new();
        for (user, resource) in self.evaluation.resources.iter().filter(|(user, _)| !is_deleted(user, goals)) {
            resource.config.visit(&mut |holder| {
                let text = matches!(*holder.source, Source::Text(..)).then(|| holder.clone());
                let references =
                    holder.parts().into_iter().filter(|part| refers_to(part, target) && !refers_to(holder, target));
                found.extend(references.map(|part| (user.clone(), text.clone(), part.clone())));
            });
        }
        found
    }
}

fn propose_pins(search: &mut Search, text: Option<&Traced>, reference: &Traced, target: &Address) {
    if let Some(Source::Text(Some(site), pieces)) = text.map(|text| &*text.source) {
        search.offer(Tier::Definition, &site.scope, |draft: &mut Draft| {
            let part = |piece: &Piece| match piece {
                Piece::Text(text) => Some(Expr::text(text)),
                Piece::Hole(_, hole) if refers_to(hole, target) => hole.text().map(Expr::Text),
                Piece::Hole(site, _) => Some(raw(draft.code_of(site.as_ref()?))),
            };
            let parts = pieces.iter().map(part).collect::<Option<Vec<_>>>()?;
            draft.replace(site, &Expr::concat(parts))
        });
    }
    search.overwrite(reference, &reference.plain());
    reference
        .site()
        .iter()
        .for_each(|site| search.offer(Tier::Use, &site.scope, |draft| draft.replace(site, &reference.plain())));
    text.iter().for_each(|text| search.overwrite(text, &text.plain()));
}
