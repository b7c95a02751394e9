//! `report.html`: one file that needs no network. What was left out can be read without scripts too.

mod data;
mod findings;

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};
use unclick_model::dialect::Wording;
use unclick_model::outline::{Excerpt, Outline};
use unclick_model::{Finding, Format, Key, Kind};

use crate::diagram::counted;
use crate::{Report, Standing, advice};

const STYLE: &str = include_str!("assets/style.css");
const SCRIPT: &str = concat!(
    include_str!("assets/elements.js"),
    include_str!("assets/diagram.js"),
    include_str!("assets/table.js"),
    include_str!("assets/details.js"),
    include_str!("assets/start.js"),
);

const NARROWED: &str = "Only a selection is imported. What lies outside it is not named here.";

/// Why `report.html` cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum PageError {
    #[error("cannot lay out a diagram of the report: {0}")]
    Layout(#[from] dugong::LayoutError),
    #[error("cannot write the report: {0}")]
    Json(#[from] serde_json::Error),
}

/// All that `report.html` is made from.
pub struct Page<'a> {
    pub report: &'a Report,
    pub outline: &'a Outline,
    pub excerpts: &'a [Excerpt],
    pub wording: &'a Wording,
}

impl Page<'_> {
    /// Renders the page, with its data, style and script inline.
    pub fn html(&self) -> Result<String, PageError> {
        let Report { account, problems, notes, .. } = self.report;
        // In a script element only `<` could end the JSON.
        let data = data::json(self)?.replace('<', "\\u003c");
        // Git may check the sources out with CRLF, and a browser hashes them with LF.
        let [style, script] = [STYLE, SCRIPT].map(|text| text.replace("\r\n", "\n"));
        let policy = format!("default-src 'none'; style-src '{}'; script-src '{}'", hash(&style), hash(&script));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(policy);
                    title { "Import of " (self.wording.place) " " (account) }
                    style { (PreEscaped(style)) }
                }
                body {
                    main {
                        (self.summary())
                        (findings::section("problems", "Problems", problems, self.wording))
                        (diagrams())
                        (findings::section("notes", "Notes", notes, self.wording))
                        (table(self.report))
                    }
                    aside #details hidden tabindex="-1" aria-label="Details" {}
                    script #data type="application/json" { (PreEscaped(data)) }
                    script { (PreEscaped(script)) }
                }
            }
        };
        Ok(page.into_string() + "\n")
    }

    fn summary(&self) -> Markup {
        let Self { report, wording, .. } = self;
        let (language, written) = match report.format {
            Format::Terraform => ("Terraform", [Standing::Proven, Standing::Unproven]),
            Format::CloudFormation => ("CloudFormation", [Standing::Importable, Standing::Unimportable]),
        };
        let of_resources = written.map(|standing| {
            let count = report.resources.iter().filter(|listed| listed.status == standing).count();
            (standing.into(), count, advice::for_standing(standing, wording))
        });
        let of_findings = [Kind::Denied, Kind::Unreadable, Kind::Skipped].map(|kind| {
            (
                kind.name(),
                report.findings().filter(|finding| finding.kind == kind).count(),
                advice::for_kind(kind, wording),
            )
        });
        let good = advice::for_standing(written[0], wording);
        html! {
            header {
                div {
                    h1 { (wording.title()) " " (report.account) }
                    p .quiet { @if !report.regions.is_empty() { (report.regions.join(", ")) " \u{b7} " } "as " (language) " \u{b7} by unclick" }
                }
                button #theme .scripted type="button" { "Light or dark" }
            }
            section #summary aria-label="Summary" {
                @if report.complete {
                    p .verdict.good { strong { "Complete." } " Nothing was denied, unreadable or unproven." }
                } @else {
                    p .verdict.bad {
                        strong { "Incomplete." } " See the " a href="#problems" { (counted(report.problems.len(), "problem")) } "."
                    }
                }
                div .counts {
                    a .count href="#resources" data-status="" title="What is in the code, and what was seen and left out" {
                        b { (found(report)) } "found"
                    }
                    @for (name, count, advice) in of_resources.into_iter().chain(of_findings) {
                        a .count.none[count == 0] href="#resources" data-status=(name) title=(advice.meaning.replace('`', "")) {
                            b { (count) } (name)
                        }
                    }
                }
                p { span .status data-status=(<&str>::from(written[0])) { (<&str>::from(written[0])) } " " (with_code(good.meaning)) " " strong { "Next: " } (with_code(good.next)) }
                p .quiet { (with_code(if report.narrowed { NARROWED } else { &wording.coverage })) }
            }
        }
    }
}

/// The section for the diagrams, which the script fills.
fn diagrams() -> Markup {
    html! {
        noscript { p { "The diagrams and the table need JavaScript. " code { "report.json" } " lists the resources too." } }
        section #systems .scripted {
            h2 { "Systems" }
            div .controls {
                select #system aria-label="System" {}
                button #zoom type="button" aria-pressed="false" { "Full size" }
                span .legend { i .reference {} "uses" i .ordering {} "hidden ordering: waits for" }
            }
            div #diagram {}
        }
    }
}

/// The section for the table of resources, which the script fills.
fn table(report: &Report) -> Markup {
    html! {
        section #resources .scripted {
            h2 { "Resources" }
            div .controls {
                input #search type="search" placeholder="Search names, ids, types and reasons" aria-label="Search";
                select #status aria-label="Status" {}
                select #within aria-label="Only this system" {}
                span #matches .quiet role="status" {}
            }
            table .regionless[report.regions.is_empty()] {
                thead { tr { @for title in ["Status", "Resource", "Id or reason", "System", "Region"] { th { (title) } } } }
                tbody #rows {}
            }
            button #more type="button" { "Show more" }
        }
    }
}

/// Those in the code, and those that were seen and left out. A listing that failed under a parent shows none.
fn found(report: &Report) -> usize {
    let is_sighting = |finding: &&Finding| match finding.kind {
        Kind::Skipped | Kind::Uncovered | Kind::Managed | Kind::Inline => true,
        Kind::Denied | Kind::Unreadable => finding.parent.as_ref().map(|parent| &parent.id) != finding.id.as_ref(),
        _ => false,
    };
    let left_out = report.findings().filter(is_sighting).filter_map(Finding::key);
    left_out.chain(report.resources.iter().map(|listed| listed.key.clone())).collect::<BTreeSet<Key>>().len()
}

/// Turns our own text, in which backticks mark code, into HTML.
fn with_code(text: &str) -> Markup {
    html! { @for (at, piece) in text.split('`').enumerate() { @if at % 2 == 1 { code { (piece) } } @else { (piece) } } }
}

/// The hash by which the page allows its own script and style, and no other.
fn hash(text: &str) -> String {
    format!("sha256-{}", BASE64.encode(Sha256::digest(text)))
}
