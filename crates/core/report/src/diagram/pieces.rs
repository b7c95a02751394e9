//! Cuts a diagram into pieces that are drawn side by side, since several small pictures read better than a large one.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use super::{Diagram, Tile};

/// A piece with more boxes is cut where one arrow alone holds it together, if that leaves enough on each side.
const MAX_UNCUT: usize = 24;
const MIN_HALF: usize = 6;

/// Boxes that arrows join, and those arrows, by their places in the diagram.
#[derive(Default)]
pub(crate) struct Piece {
    pub tiles: Vec<usize>,
    pub arrows: Vec<usize>,
}

impl Diagram {
    /// Splits the diagram into connected components, the largest first. A box without arrows is one by itself.
    pub fn pieces(&self) -> Vec<Piece> {
        let sets = self.joined_by(0..self.arrows.len());
        let mut pieces: BTreeMap<usize, Piece> = BTreeMap::new();
        (0..self.tiles.len()).for_each(|at| pieces.entry(sets.find(at)).or_default().tiles.push(at));
        for (at, arrow) in self.arrows.iter().enumerate() {
            pieces.entry(sets.find(arrow.from)).or_default().arrows.push(at);
        }
        let mut pieces: Vec<Piece> = pieces.into_values().collect();
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.tiles.len()));
        pieces
    }

    fn joined_by(&self, arrows: impl Iterator<Item = usize>) -> UnionFind<usize> {
        let mut sets = UnionFind::new(self.tiles.len());
        for at in arrows {
            sets.union(self.arrows[at].from, self.arrows[at].to);
        }
        sets
    }

    /// Of the edges between the ground and the rest, only hidden orderings keep an arrow.
    pub(super) fn with_ground_apart(mut self) -> Self {
        for arrow in std::mem::take(&mut self.arrows) {
            let crosses = self.tiles[arrow.from].is_ground != self.tiles[arrow.to].is_ground;
            if crosses && arrow.because.is_empty() {
                self.undrawn.push((arrow.from, arrow.to));
                continue;
            }
            self.arrows.push(arrow);
            if crosses {
                self.point_at_copy(self.arrows.len() - 1);
            }
        }
        self
    }

    pub(super) fn with_large_pieces_split(mut self) -> Self {
        let is_large = |piece: &&Piece| piece.tiles.len() > MAX_UNCUT && piece.arrows.len() < 2 * piece.tiles.len();
        while let Some(arrow) = self.pieces().iter().filter(is_large).find_map(|piece| self.best_cut(piece)) {
            self.point_at_copy(arrow);
        }
        self
    }

    /// The arrow without which the piece would fall into the most even halves.
    fn best_cut(&self, piece: &Piece) -> Option<usize> {
        let smaller_half = |cut: &usize| {
            let sets = self.joined_by(piece.arrows.iter().copied().filter(|at| at != cut));
            let half = piece.tiles.iter().filter(|tile| sets.equiv(**tile, piece.tiles[0])).count();
            (half.min(piece.tiles.len() - half), *cut)
        };
        piece.arrows.iter().map(smaller_half).max().filter(|(half, _)| *half >= MIN_HALF).map(|(_, cut)| cut)
    }

    /// Points the arrow at a copy of its target box, in the piece where it starts.
    fn point_at_copy(&mut self, at: usize) {
        let arrow = &mut self.arrows[at];
        self.undrawn.push((arrow.from, arrow.to));
        let guest =
            Tile { is_ground: self.tiles[arrow.from].is_ground, is_guest: true, ..self.tiles[arrow.to].clone() };
        arrow.to = self.tiles.len();
        self.tiles.push(guest);
    }
}
