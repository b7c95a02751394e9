//! Findings for people, for scripts, and for code scanning.

use std::collections::BTreeSet;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};
use unclick_template::{Finding, Severity, position};

use super::Checked;
use crate::console::printable;

const NOT_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn each<'a>(all: &'a [Checked]) -> impl Iterator<Item = (&'a Checked<'a>, &'a Finding)> {
    all.iter().flat_map(|checked| checked.findings.iter().map(move |finding| (checked, finding)))
}

pub(super) fn text(all: &[Checked]) -> String {
    let shown = |(checked, finding): (&Checked, &Finding)| {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        // The renderer would walk the whole of a text, so it gets only the line.
        let (source, at) = (checked.document.source(), finding.span.start);
        let start = source[..at].rfind('\n').map_or(0, |found| found + 1);
        let end = source[at..].find(['\r', '\n']).map_or(source.len(), |found| at + found);
        let place = AnnotationKind::Primary.span(at - start..finding.span.end.clamp(at, end) - start);
        let snippet = Snippet::source(&source[start..end])
            .line_start(position(source, at).0)
            .path(checked.path.to_string_lossy());
        let mut group = level.primary_title(&finding.message).id(finding.rule).element(snippet.annotation(place));
        if let Some(error) = finding.aws_error {
            group = group.element(Level::NOTE.with_name("AWS would say").message(error));
        }
        if let Some(fix) = &finding.fix {
            group = group.element(Level::HELP.with_name("fix").message(fix));
        }
        printable(&Renderer::plain().render(&[group])) + "\n\n"
    };
    each(all).map(shown).collect()
}

pub(super) fn json(all: &[Checked]) -> Json {
    let listed = |(checked, finding): (&Checked, &Finding)| {
        let (line, column) = position(checked.document.source(), finding.span.start);
        json!({
            "file": checked.path.to_string_lossy(),
            "line": line,
            "column": column,
            "rule": finding.rule,
            "severity": finding.severity,
            "resource": finding.resource,
            "message": finding.message,
            "aws_error": finding.aws_error,
            "fix": finding.fix,
            "fixable": finding.edits.is_some(),
        })
    };
    json!({"version": 1, "findings": each(all).map(listed).collect::<Vec<_>>()})
}

pub(super) fn sarif(all: &[Checked]) -> Json {
    let result = |(checked, finding): (&Checked, &Finding)| {
        let [start, end] = [finding.span.start, finding.span.end].map(|at| position(checked.document.source(), at));
        let path = checked.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let more = [
            finding.aws_error.map(|error| format!("AWS would say: {error}")),
            finding.fix.as_ref().map(|fix| format!("Fix: {fix}")),
        ];
        json!({
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": {"text": more.into_iter().flatten().fold(finding.message.clone(), |text, line| text + "\n" + &line)},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": utf8_percent_encode(&path, NOT_IN_PATHS).to_string()},
                "region": {"startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1},
            }}],
        })
    };
    let rules: BTreeSet<&str> = each(all).map(|(_, finding)| finding.rule).collect();
    let rules: Vec<Json> = rules.into_iter().map(|id| json!({"id": id})).collect();
    json!({
        "version": "2.1.0",
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "runs": [{
            "tool": {"driver": {"name": "unclick", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": each(all).map(result).collect::<Vec<_>>(),
        }],
    })
}
