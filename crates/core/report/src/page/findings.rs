//! Problems or notes, by kind and then by reason.

use std::collections::BTreeMap;

use maud::{Markup, html};
use unclick_model::dialect::Wording;
use unclick_model::{Finding, Kind};

use super::with_code;
use crate::advice;

/// The table has them all.
const MAX_REASONS: usize = 300;
const MAX_SUBJECTS: usize = 8;

/// The HTML section for these findings; empty if there are none.
pub(super) fn section(id: &str, title: &str, findings: &[Finding], wording: &Wording) -> Markup {
    let mut kinds: BTreeMap<Kind, BTreeMap<&str, Vec<&Finding>>> = BTreeMap::new();
    for finding in findings {
        kinds.entry(finding.kind).or_default().entry(&finding.reason).or_default().push(finding);
    }
    html! {
        @if !kinds.is_empty() {
            section id=(id) {
                h2 { (title) }
                @for (kind, reasons) in &kinds { (of_kind(*kind, reasons, wording)) }
            }
        }
    }
}

fn of_kind(kind: Kind, reasons: &BTreeMap<&str, Vec<&Finding>>, wording: &Wording) -> Markup {
    let advice = advice::for_kind(kind, wording);
    let rest = |count: usize, shown: usize| {
        html! {
            @if count > shown { li .quiet { "and " (count - shown) " more, in the table and in " code { "report.json" } } }
        }
    };
    html! {
        details .kind open[kind.is_problem()] {
            summary {
                span .status data-status=(kind.name()) { (reasons.values().map(Vec::len).sum::<usize>()) " " (kind.name()) }
                " " (with_code(advice.meaning))
            }
            p { strong { "Next: " } (with_code(advice.next)) }
            ul .reasons {
                @for (reason, findings) in reasons.iter().take(MAX_REASONS) {
                    li {
                        (reason)
                        ul {
                            @for finding in findings.iter().take(MAX_SUBJECTS) { (subject(finding)) }
                            (rest(findings.len(), MAX_SUBJECTS))
                        }
                    }
                }
                (rest(reasons.len(), MAX_REASONS))
            }
        }
    }
}

fn subject(Finding { ty, id, region, .. }: &Finding) -> Markup {
    let words: Vec<&str> = [ty, id, region].into_iter().filter_map(Option::as_deref).collect();
    html! { @if !words.is_empty() { li { code { (words.join(" ")) } } } }
}
