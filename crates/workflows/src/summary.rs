//! What a run says when it is done: what it wrote, what it left out, and what to do next.

use std::collections::BTreeMap;
use std::path::Path;

use unclick_model::{Finding, Format, Kind};
use unclick_report::Report;

use crate::console::{self, Volume, counted, say};

/// The report has the rest.
const MAX_LINES: usize = 20;

/// Which notes are worth a line of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Usual,
    /// Also what a state holds already.
    Skips,
    /// Every resource and note, however many.
    Everything,
}

impl Detail {
    /// Under `--verbose`, everything.
    pub fn at_least(self) -> Self {
        if console::volume() == Volume::Verbose { Self::Everything } else { self }
    }

    fn shows(self, kind: Kind) -> bool {
        match kind {
            Kind::Unread | Kind::Inline | Kind::Renamed => true,
            Kind::Managed => self != Self::Usual,
            _ => self == Self::Everything,
        }
    }
}

/// `page` is the report's, if one was written.
pub fn written(report: &Report, out: &Path, page: Option<&Path>, detail: Detail) {
    let proven = report.resources.iter().filter(|resource| resource.reason.is_none()).count();
    let written = match (report.format, report.stacks.len()) {
        (Format::Terraform, _) => counted(proven, "proven resource"),
        (Format::CloudFormation, 0) => counted(proven, "resource"),
        (Format::CloudFormation, stacks) => format!("{} in {}", counted(proven, "resource"), counted(stacks, "stack")),
    };
    let mut lines = vec![format!("Wrote {written} to {}", out.display())];
    if detail == Detail::Everything {
        lines.extend(report.resources.iter().map(|resource| format!("  {resource}")));
    }
    say(&lines.join("\n"));
    findings(report, page, detail);
}

pub fn findings(report: &Report, page: Option<&Path>, detail: Detail) {
    let grouped = |findings: &[Finding]| match detail {
        Detail::Everything => findings.chunks(1).flat_map(grouped).collect(),
        _ => grouped(findings),
    };
    if report.resources.is_empty() && report.notes.iter().any(|note| note.kind == Kind::Managed) {
        say("Everything that can be imported is managed already.");
    } else if report.narrowed && report.resources.is_empty() {
        let place = if report.regions.is_empty() { "" } else { " in this account and these regions" };
        say(&format!("The selection matches nothing{place}."));
    }
    if !report.problems.is_empty() {
        say("");
        let heading = format!("Incomplete, with {}:", counted(report.problems.len(), "problem"));
        console::alert(&heading, &format!("\n{}", grouped(&report.problems).join("\n")));
    }
    let mut lines = Vec::new();
    let mut notes: BTreeMap<Kind, usize> = BTreeMap::new();
    report.notes.iter().for_each(|note| *notes.entry(note.kind).or_default() += 1);
    if !notes.is_empty() {
        let counts: Vec<String> = notes.iter().map(|(kind, count)| format!("{count} {}", kind.name())).collect();
        let place = page.map(|page| format!(" (see {})", page.display())).unwrap_or_default();
        lines.push(format!("\nNotes: {}{place}", counts.join(", ")));
        let shown: Vec<Finding> = report.notes.iter().filter(|note| detail.shows(note.kind)).cloned().collect();
        lines.extend(grouped(&shown));
    }
    lines.push(String::new());
    say(&lines.join("\n"));
}

/// Several commands are for several folders, and each starts from the present folder.
pub fn next(commands: &[String]) {
    if let [only] = commands {
        return say(&format!("Next: {only}"));
    }
    say(&format!("Next, for each of the {} folders:", commands.len()));
    commands.iter().take(MAX_LINES).for_each(|command| say(&format!("  ({command})")));
    if commands.len() > MAX_LINES {
        say(&format!("  and {} more", commands.len() - MAX_LINES));
    }
}

pub fn finding(finding: &Finding) -> String {
    described(finding, 0)
}

/// What follows the first of several things.
pub fn and_more(others: usize) -> String {
    if others > 0 { format!(" and {others} more") } else { String::new() }
}

fn described(finding: &Finding, others: usize) -> String {
    let subject: Vec<&str> = [&finding.ty, &finding.id].into_iter().filter_map(Option::as_deref).collect();
    let others = and_more(others);
    let subject = if subject.is_empty() { String::new() } else { format!("{}{others}: ", subject.join(" ")) };
    subject + &finding.reason.replace('\n', " ")
}

/// A line for each reason, with the first thing that it applies to.
fn grouped(findings: &[Finding]) -> Vec<String> {
    let mut reasons: BTreeMap<(Kind, &str), Vec<&Finding>> = BTreeMap::new();
    for finding in findings {
        // A denial's message names its resource.
        let action = finding.action.as_ref().filter(|_| finding.kind == Kind::Denied);
        reasons.entry((finding.kind, action.unwrap_or(&finding.reason))).or_default().push(finding);
    }
    let line = |(_, same): (_, &Vec<&Finding>)| format!("  {}", described(same[0], same.len() - 1));
    let rest = reasons.len().checked_sub(MAX_LINES).filter(|rest| *rest > 0).map(|rest| format!("  and {rest} more"));
    reasons.iter().take(MAX_LINES).map(line).chain(rest).collect()
}
