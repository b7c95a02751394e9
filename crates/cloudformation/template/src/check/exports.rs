//! What several templates export to and import from each other.

use std::collections::HashMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use unclick_model::glob_matches;

use super::{Finding, Input, Severity};
use crate::values::{SubPiece, canonical_text, sub_pieces};
use crate::{Item, Kind};

/// A name as far as it can be known.
struct Name {
    /// With `*` for each part that only a deployment settles.
    glob: String,
    /// With parameters at their defaults, and the stack named after its file.
    likely: String,
}

impl Name {
    fn of(item: &Item, input: &Input) -> Self {
        let (mut glob, mut likely) = (String::new(), String::new());
        for piece in sub_pieces(&canonical_text(item)) {
            let (pattern, value) = match piece {
                SubPiece::Text(text) => (text, text.to_owned()),
                SubPiece::Name("AWS::StackName", _) => ("*", input.name.to_owned()),
                SubPiece::Name(name, _) => {
                    ("*", input.template.default_of(name).unwrap_or_else(|| format!("${{{name}}}")))
                }
            };
            glob.push_str(pattern);
            likely.push_str(&value);
        }
        Self { glob, likely }
    }
}

fn imports(item: &Item) -> Vec<&Item> {
    match (&item.kind, item.call()) {
        (_, Some(("Fn::ImportValue", name))) => vec![name],
        (Kind::List(items), _) => items.iter().flat_map(imports).collect(),
        _ => item.entries().iter().flat_map(|entry| imports(&entry.value)).collect(),
    }
}

pub(super) fn check(inputs: &[Input]) -> Vec<Vec<Finding>> {
    let (mut exporters, mut globs) = (HashMap::new(), Vec::new());
    for (at, input) in inputs.iter().enumerate() {
        for name in input
            .template
            .document
            .section("Outputs")
            .iter()
            .filter_map(|output| output.value.get("Export")?.get("Name"))
        {
            let Name { glob, likely } = Name::of(name, input);
            // Two copies of one template, for two environments, leave open which is meant.
            exporters.entry(likely).and_modify(|owner| *owner = None).or_insert(Some(at));
            globs.push(glob);
        }
    }
    let mut findings: Vec<Vec<Finding>> = inputs.iter().map(|_| Vec::new()).collect();
    let mut uses: Vec<(usize, usize, &Item, String)> = Vec::new();
    for (at, input) in inputs.iter().enumerate() {
        for item in imports(input.template.document.root()) {
            let Name { glob, likely } = Name::of(item, input);
            if let Some(owner) = exporters.get(&likely) {
                uses.extend(owner.map(|owner| (at, owner, item, likely)));
            } else if inputs.len() > 1
                && !globs.iter().any(|other| glob_matches(other, &glob) || glob_matches(&glob, other))
            {
                let message =
                    format!("none of these templates exports {}, so a stack that exists must", canonical_text(item));
                findings[at].push(Finding::new("unknown-export", Severity::Note, &item.span, message));
            }
        }
    }
    let graph = DiGraph::<(), ()>::from_edges(
        uses.iter().map(|(user, owner, ..)| (NodeIndex::new(*user), NodeIndex::new(*owner))),
    );
    let components = kosaraju_scc(&graph).into_iter().enumerate();
    let components: HashMap<usize, usize> = components
        .flat_map(|(component, members)| members.into_iter().map(move |node| (node.index(), component)))
        .collect();
    for (user, owner, item, name) in uses.into_iter().filter(|(user, owner, ..)| components[user] == components[owner])
    {
        let other = if user == owner {
            "this very template".to_owned()
        } else {
            format!("{}, which needs this stack first", inputs[owner].name)
        };
        let finding =
            Finding::new("stack-cycle", Severity::Error, &item.span, format!("{name} is exported by {other}"));
        let finding = finding.fixed_by("move what uses it to the stack that exports it, or to a further one", None);
        findings[user].push(Finding { aws_error: Some("No export named ... found"), ..finding });
    }
    findings
}
