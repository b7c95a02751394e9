//! Where the boxes and arrows of a diagram's pieces go, as `dugong` works it out.

use std::collections::{BTreeSet, HashMap};

use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, LayoutError, NodeLabel, RankDir};
use serde::Serialize;

use crate::diagram::{Diagram, Piece};

/// The width and height of every box, so that look-alike pieces have one layout.
pub(crate) const TILE: [i32; 2] = [184, 40];
const GAP: i32 = 36;
const MAX_GAP: i32 = 170;
const ROOM_PER_ARROW: i32 = 7;

#[derive(Serialize)]
pub(crate) struct Layout {
    size: [i32; 2],
    /// The top left of each box.
    pub corners: Vec<[i32; 2]>,
    /// For each arrow, the points at which it passes a column of other boxes.
    passes: Vec<Vec<[i32; 2]>>,
}

/// The number of boxes, and the ends of each arrow.
type Shape = (usize, Vec<[usize; 2]>);

#[derive(Default)]
pub(crate) struct Layouts {
    pub all: Vec<Layout>,
    places: HashMap<Shape, usize>,
}

impl Layouts {
    /// Where in `all` the piece's layout is.
    pub fn place_of(&mut self, diagram: &Diagram, piece: &Piece) -> Result<usize, LayoutError> {
        let within = |tile: usize| piece.tiles.partition_point(|other| *other < tile);
        let ends = piece.arrows.iter().map(|at| [diagram.arrows[*at].from, diagram.arrows[*at].to].map(within));
        let shape = (piece.tiles.len(), ends.collect());
        if let Some(place) = self.places.get(&shape) {
            return Ok(*place);
        }
        self.all.push(lay_out(&shape)?.with_room_for(&shape.1));
        self.places.insert(shape, self.all.len() - 1);
        Ok(self.all.len() - 1)
    }
}

impl Layout {
    /// Where many arrows cross a gap between two columns, it gets more room, or they would run together.
    fn with_room_for(mut self, arrows: &[[usize; 2]]) -> Self {
        let columns: BTreeSet<i32> = self.corners.iter().map(|[x, _]| *x).collect();
        let spans: Vec<[i32; 2]> = arrows.iter().map(|ends| ends.map(|tile| self.corners[tile][0])).collect();
        for column in columns.into_iter().rev() {
            let crossing = spans.iter().filter(|[one, other]| (*one < column) != (*other < column));
            let extra = (crossing.map(|_| ROOM_PER_ARROW).sum::<i32>() - GAP).clamp(0, MAX_GAP - GAP);
            let points = self.corners.iter_mut().chain(self.passes.iter_mut().flatten()).chain([&mut self.size]);
            points.filter(|[x, _]| *x >= column).for_each(|[x, _]| *x += extra);
        }
        self
    }
}

fn lay_out((tiles, arrows): &Shape) -> Result<Layout, LayoutError> {
    let [width, height] = TILE.map(f64::from);
    let mut graph = Graph::new(GraphOptions { multigraph: true, compound: true, directed: true });
    graph.set_graph(GraphLabel {
        rankdir: RankDir::LR,
        nodesep: 12.0,
        edgesep: 10.0,
        ranksep: GAP.into(),
        marginx: 2.0,
        marginy: 2.0,
        ..GraphLabel::default()
    });
    let ids: Vec<String> = (0..*tiles).map(|tile| tile.to_string()).collect();
    for id in &ids {
        graph.set_node(id, NodeLabel { width, height, ..NodeLabel::default() });
    }
    for [from, to] in arrows {
        graph.set_edge_with_label(&ids[*from], &ids[*to], EdgeLabel { weight: 1.0, ..EdgeLabel::default() });
    }
    dugong::layout(&mut graph)?;
    let corner = |id: &String| {
        let centre = graph.node(id).and_then(|node| node.x.zip(node.y)).unwrap_or_default();
        rounded(centre.0 - width / 2.0, centre.1 - height / 2.0)
    };
    // A route has its two ends, and between them a point in each gap and in each column by turns.
    let passes = |[from, to]: &[usize; 2]| {
        let points = graph.edge(&ids[*from], &ids[*to], None).map_or(&[][..], |edge| &edge.points);
        points.iter().take(points.len().saturating_sub(1)).skip(2).step_by(2).map(|at| rounded(at.x, at.y)).collect()
    };
    let corners: Vec<[i32; 2]> = ids.iter().map(corner).collect();
    let passes: Vec<Vec<[i32; 2]>> = arrows.iter().map(passes).collect();
    // The layout's own size leaves out an arrow that passes below every box.
    let [width, height] = rounded(graph.graph().width, graph.graph().height);
    let lowest = passes.iter().flatten().map(|[_, y]| y + 2).fold(height, i32::max);
    Ok(Layout { size: [width, lowest], corners, passes })
}

#[expect(clippy::cast_possible_truncation, reason = "a diagram is a few thousand pixels wide")]
fn rounded(x: f64, y: f64) -> [i32; 2] {
    [x.round() as i32, y.round() as i32]
}
