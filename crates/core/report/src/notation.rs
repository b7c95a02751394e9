//! Systems as Mermaid, DOT or JSON.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use unclick_model::Key;
use unclick_model::outline::Outline;

use crate::Report;
use crate::diagram::{Arrow, Diagram, Tile, edges};
use crate::report::with_any_region;

const SIMPLIFIED: &str = "Simplified for reading. `unclick graph --full` draws every resource and edge.";

/// The text formats in which a diagram can be printed.
#[derive(Clone, Copy, Debug)]
pub enum Notation {
    Mermaid,
    Dot,
    Json,
}

/// The systems to print as a diagram, and in how much detail.
pub struct Printing<'a> {
    pub report: &'a Report,
    pub outline: &'a Outline,
    /// Which of the outline's are printed.
    pub systems: BTreeSet<usize>,
    /// Whether every resource and edge is drawn, however many. JSON always has them all.
    pub is_full: bool,
}

impl Printing<'_> {
    /// Writes the diagram's text.
    pub fn print(&self, notation: Notation) -> serde_json::Result<String> {
        Ok(match notation {
            Notation::Mermaid => self.draw(&MERMAID),
            Notation::Dot => self.draw(&DOT),
            Notation::Json => serde_json::to_string_pretty(&self.document())? + "\n",
        })
    }

    fn draw(&self, syntax: &Syntax) -> String {
        let (outline, members) = (self.outline, self.outline.by_system());
        let diagram = if self.is_full { Diagram::full } else { Diagram::readable };
        let (mut groups, mut outside, mut arrows) = (Vec::new(), BTreeMap::new(), Vec::new());
        for Diagram { system, tiles, arrows: system_arrows, .. } in
            self.systems.iter().map(|at| diagram(outline, *at, &members[*at]))
        {
            // In a full drawing, another system's resource is the very box that that system has for it.
            let is_shared = |tile: &Tile| tile.is_guest && self.is_full;
            let id = |(at, tile): (usize, &Tile)| {
                if self.is_full { format!("r{}", tile.members[0]) } else { format!("s{system}b{at}") }
            };
            let ids: Vec<String> = tiles.iter().enumerate().map(id).collect();
            let lines = || tiles.iter().zip(&ids).map(|(tile, id)| (tile, (syntax.tile)(id, tile)));
            groups.push((syntax.open)(&format!("s{system}"), &outline.systems[system]));
            groups.extend(lines().filter(|(tile, _)| !is_shared(tile)).map(|(_, line)| format!("  {line}")));
            groups.push(syntax.close.to_owned());
            let is_undrawn =
                |tile: &Tile| is_shared(tile) && !self.systems.contains(&outline.members[tile.members[0]].system);
            outside.extend(lines().filter(|(tile, _)| is_undrawn(tile)).map(|(tile, line)| (tile.members[0], line)));
            arrows.extend(system_arrows.iter().map(|Arrow { from, to, because }| {
                let because = because.iter().map(String::as_str).collect::<Vec<_>>().join(" ");
                (syntax.arrow)(&ids[*from], &ids[*to], &because)
            }));
        }
        let remark = (!self.is_full).then(|| format!("{} {SIMPLIFIED}", syntax.comment));
        let lines = remark
            .into_iter()
            .chain(groups)
            .chain(outside.into_values())
            .chain(arrows)
            .map(|line| format!("  {line}\n"));
        [syntax.start, &lines.collect::<Vec<_>>().concat(), syntax.end].concat()
    }

    /// With the resources of other systems that these use.
    fn document(&self) -> Document<'_> {
        let (outline, listed) = (self.outline, self.report.by_key());
        let printed = || (0..outline.members.len()).filter(|at| self.systems.contains(&outline.members[*at].system));
        let used = printed().flat_map(|at| edges(outline, at).map(|(to, _)| to));
        let all = Vec::from_iter(printed().chain(used).collect::<BTreeSet<usize>>());
        let place = |at: usize| all.binary_search(&at).ok();
        let resources = all.iter().map(|at| &outline.members[*at]).map(|member| Resource {
            address: listed.get(&member.key).map_or("", |listed| &listed.address),
            key: &member.key,
            name: &member.name,
            system: &outline.systems[member.system],
            part_of: member.owner.and_then(place),
        });
        let edges = printed().flat_map(|from| edges(outline, from).map(move |edge| (from, edge))).filter_map(
            |(from, (to, because))| {
                let kind = if because.is_some() { "ordering" } else { "reference" };
                Some(Edge { from: place(from)?, to: place(to)?, kind, because })
            },
        );
        Document {
            version: 1,
            account: &self.report.account,
            systems: self.systems.iter().map(|at| &outline.systems[*at]).collect(),
            resources: resources.collect(),
            edges: edges.collect(),
        }
    }
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    account: &'a str,
    systems: Vec<&'a String>,
    resources: Vec<Resource<'a>>,
    edges: Vec<Edge<'a>>,
}

#[derive(Serialize)]
struct Resource<'a> {
    address: &'a str,
    #[serde(flatten, serialize_with = "with_any_region")]
    key: &'a Key,
    name: &'a str,
    system: &'a str,
    part_of: Option<usize>,
}

#[derive(Serialize)]
struct Edge<'a> {
    from: usize,
    to: usize,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    because: Option<&'a str>,
}

/// How a notation spells each line. The functions take ids first, and an arrow's reason may be empty.
struct Syntax {
    start: &'static str,
    comment: &'static str,
    open: fn(&str, &str) -> String,
    tile: fn(&str, &Tile) -> String,
    close: &'static str,
    arrow: fn(&str, &str, &str) -> String,
    end: &'static str,
}

const MERMAID: Syntax = Syntax {
    start: "flowchart LR\n",
    comment: "%%",
    open: |id, name| format!("subgraph {id} [\"{}\"]", for_mermaid(name)),
    tile: |id, tile| {
        let label = format!("\"{}<br>{}\"", for_mermaid(&tile.title), for_mermaid(&tile.caption));
        if tile.is_guest { format!("{id}([{label}])") } else { format!("{id}[{label}]") }
    },
    close: "end",
    arrow: |from, to, because| match because {
        "" => format!("{from} --> {to}"),
        _ => format!("{from} -. \"{}\" .-> {to}", for_mermaid(because)),
    },
    end: "",
};

const DOT: Syntax = Syntax {
    start: "digraph systems {\n  rankdir=LR\n  fontname=Helvetica\n  node [shape=box, style=rounded, fontname=Helvetica]\n",
    comment: "//",
    open: |id, name| format!("subgraph cluster_{id} {{ label=\"{}\"", for_dot(name)),
    tile: |id, tile| {
        let style = if tile.is_guest { ", style=\"rounded,dotted\"" } else { "" };
        format!("{id} [label=\"{}\\n{}\"{style}]", for_dot(&tile.title), for_dot(&tile.caption))
    },
    close: "}",
    arrow: |from, to, because| match because {
        "" => format!("{from} -> {to}"),
        _ => format!("{from} -> {to} [style=dashed, label=\"waits\", tooltip=\"{}\"]", for_dot(because)),
    },
    end: "}\n",
};

/// Mermaid reads HTML, Markdown, formulas and icons in a label, so all but a few signs go by their numbers.
fn for_mermaid(text: &str) -> String {
    let follows_letter = |at: usize| text[..at].ends_with(char::is_alphanumeric);
    let spell = |(at, sign): (usize, char)| match sign {
        _ if sign.is_control() => " ".to_owned(),
        '_' if follows_letter(at) && text[at + 1..].starts_with(char::is_alphanumeric) => sign.to_string(),
        // Before any letter, they could start a list.
        '-' | '.' if text[..at].contains(char::is_alphabetic) => sign.to_string(),
        _ if sign.is_alphanumeric() || " ,'/{}\u{d7}\u{2026}".contains(sign) => sign.to_string(),
        _ => format!("#{};", u32::from(sign)),
    };
    text.char_indices().map(spell).collect()
}

/// Graphviz reads entities and backslash codes in a label.
fn for_dot(text: &str) -> String {
    text.replace(char::is_control, " ").replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
