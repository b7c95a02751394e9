//! What the page's script works from. A large account has much of it, so empty members are left out.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use unclick_model::Key;

use super::{Page, PageError};
use crate::advice::{self, Advice};
use crate::diagram::{Arrow, Diagram, Piece, Tile};
use crate::layout::{Layout, Layouts, TILE};

#[derive(Serialize)]
struct Data<'a> {
    /// The outline's members in its order, and then the findings that are about none of them.
    rows: Vec<Row<'a>>,
    /// Each one's path and text.
    excerpts: Vec<[&'a str; 2]>,
    /// By status or kind.
    advice: BTreeMap<&'a str, Advice<'a>>,
    systems: Vec<System<'a>>,
    layouts: Vec<Layout>,
    tile: [i32; 2],
}

#[derive(Default, Serialize)]
struct Row<'a> {
    status: &'a str,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    ty: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<&'a str>,
    /// Its stack or root module, if there can be several.
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    uses: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    waits: Vec<(usize, &'a str)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    excerpts: Vec<usize>,
    /// Each one's kind and reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<[&'a str; 2]>,
}

#[derive(Serialize)]
struct System<'a> {
    name: &'a str,
    size: usize,
    explanation: &'static str,
    /// Each one's title, caption, topic and members, whether it is of the ground, and whether it is a guest.
    tiles: Vec<(String, String, String, Vec<usize>, bool, bool)>,
    /// Each one's ends, and the reasons of its orderings.
    arrows: Vec<(usize, usize, BTreeSet<String>)>,
    undrawn: Vec<(usize, usize)>,
    /// Each one's layout, tiles and arrows.
    pieces: Vec<(usize, Vec<usize>, Vec<usize>)>,
}

pub(super) fn json(page: &Page) -> Result<String, PageError> {
    let Page { report, outline, excerpts, wording } = page;
    let mut layouts = Layouts::default();
    let mut systems = Vec::new();
    for (at, members) in outline.by_system().iter().enumerate() {
        let diagram = Diagram::readable(outline, at, members);
        let placed = |piece: Piece| Ok((layouts.place_of(&diagram, &piece)?, piece.tiles, piece.arrows));
        let tile = |Tile { title, caption, topic, members, is_ground, is_guest }| {
            (title, caption, topic, members, is_ground, is_guest)
        };
        systems.push(System {
            name: &outline.systems[at],
            size: members.len(),
            explanation: diagram.detail.explanation(),
            pieces: diagram.pieces().into_iter().map(placed).collect::<Result<_, PageError>>()?,
            tiles: diagram.tiles.into_iter().map(tile).collect(),
            arrows: diagram.arrows.into_iter().map(|Arrow { from, to, because }| (from, to, because)).collect(),
            undrawn: diagram.undrawn,
        });
    }
    let of_resources =
        report.resources.iter().map(|listed| (listed.status.into(), advice::for_standing(listed.status, wording)));
    let of_findings = report.findings().map(|finding| (finding.kind.name(), advice::for_kind(finding.kind, wording)));
    Ok(serde_json::to_string(&Data {
        rows: rows(page),
        excerpts: excerpts.iter().map(|excerpt| [excerpt.path.as_str(), &excerpt.text]).collect(),
        advice: of_resources.chain(of_findings).collect(),
        systems,
        layouts: layouts.all,
        tile: TILE,
    })?)
}

fn about(key: &Key) -> Row<'_> {
    Row { ty: Some(&key.ty), id: Some(&key.id), region: key.region.as_deref(), ..Row::default() }
}

fn rows<'a>(&Page { report, outline, excerpts, .. }: &Page<'a>) -> Vec<Row<'a>> {
    let listed = report.by_key();
    let places: HashMap<&Key, usize> =
        outline.members.iter().enumerate().map(|(at, member)| (&member.key, at)).collect();
    let rows = outline.members.iter().map(|member| {
        let listed = listed.get(&member.key);
        Row {
            status: listed.map_or("", |listed| listed.status.into()),
            name: Some(&member.name),
            address: listed.map(|listed| listed.address.as_str()),
            place: listed
                .and_then(|listed| [&listed.stack, &listed.folder].into_iter().find(|name| !name.is_empty()))
                .map(String::as_str),
            system: Some(member.system),
            uses: member.uses.clone(),
            waits: member.awaited().collect(),
            ..about(&member.key)
        }
    });
    let mut rows: Vec<Row> = rows.collect();
    for (place, excerpt) in excerpts.iter().enumerate() {
        excerpt.keys.iter().filter_map(|key| places.get(key)).for_each(|at| rows[*at].excerpts.push(place));
    }
    for finding in report.findings() {
        let said = [finding.kind.name(), &finding.reason];
        match finding.key().and_then(|key| places.get(&key).copied()) {
            Some(at) => rows[at].findings.push(said),
            None => rows.push(Row {
                status: finding.kind.name(),
                ty: finding.ty.as_deref(),
                id: finding.id.as_deref(),
                region: finding.region.as_deref(),
                findings: vec![said],
                ..Row::default()
            }),
        }
    }
    rows
}
