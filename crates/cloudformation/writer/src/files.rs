//! The files of an account's stacks, each within CloudFormation's limits.

use std::collections::HashSet;

use unclick_model::linked::Linked;
use unclick_model::outline::Excerpt;
use unclick_model::program::{File, Source};
use unclick_model::{Finding, Key, Snapshot};

use crate::document::{Member, Node, member};
use crate::guide::{self, StackGuide, Upload};
use crate::intrinsics::StackLayout;
use crate::remarks::remarks;
use crate::stacks::{self, Stack};
use crate::template::{Template, outputs, schema_of};
use crate::{Error, limits, yaml};

/// The type under which a snapshot's `outside` names the stacks that the account already has.
pub const EXISTING_STACK: &str = "stack";
/// A stack of one of these names would have the file of something else.
const RESERVED_NAMES: [&str; 2] = ["report", "secrets"];

const GITIGNORE: &str = "# These may hold secrets.\nsecrets.*\n/files/*.zip\n";

/// The notation in which templates are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Yaml,
    Json,
}

impl Syntax {
    fn print(self, template: Vec<Member>) -> String {
        match self {
            Self::Yaml => yaml::yaml(&template),
            Self::Json => Node::Map(template).json(),
        }
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Yaml => "yaml",
            Self::Json => "json",
        }
    }
}

/// The output of `write`: the files, and what the report says about them.
#[derive(Debug, Default)]
pub struct Written {
    /// All but those in `Linked::files`.
    pub files: Vec<File>,
    /// Their names and regions, in the order in which they are made.
    pub stacks: Vec<(String, String)>,
    pub resources: Vec<WrittenResource>,
    pub findings: Vec<Finding>,
    pub excerpts: Vec<Excerpt>,
}

/// The stack and logical id under which a resource was written.
#[derive(Debug)]
pub struct WrittenResource {
    pub key: Key,
    pub stack: String,
    /// That of its owner, if it is written within another.
    pub logical_id: String,
    pub written_as: String,
    pub is_importable: bool,
}

/// Splits the resources into stacks and prints their files.
pub fn write(linked: &Linked, snapshot: &Snapshot, syntax: Syntax) -> Result<Written, Error> {
    let dns_suffix = &unclick_aws_api::partition(snapshot.regions.first().map_or("", String::as_str)).dns_suffix;
    let mut written = Written::default();
    let mut guides = Vec::new();
    for (stack, template, text) in fit(linked, snapshot, syntax)? {
        let name = &stack.name;
        written.stacks.push((name.clone(), stack.region.clone()));
        let mut add = |path: String, text: String| {
            let upload = Upload { path: path.clone(), bytes: text.len() };
            written.files.push(File { private: path.starts_with("secrets."), path, text });
            upload
        };
        let mut add_import = |stem: &str, text: String, list: Node| {
            (add(format!("{stem}.{}", syntax.extension()), text), add(format!("{stem}.import.json"), list.json()).path)
        };
        let (whole, list) = add_import(name, text, template.import_list());
        let steps = template.steps().into_iter().zip(1..);
        let steps: Vec<_> = steps
            .map(|(step, number)| {
                add_import(&format!("import/{name}.{number}"), syntax.print(step.template), step.list)
            })
            .collect();
        let secrets = secrets(&template).map(|values| add(format!("secrets.{name}.json"), values.json()).path);

        let mut members = stack.members.clone();
        members.sort_unstable();
        for resource in members.into_iter().map(|at| &linked.resources[at]) {
            let is_importable = schema_of(resource)?.is_importable();
            written.resources.extend([&resource.key].into_iter().chain(&resource.parts).map(|key| WrittenResource {
                key: key.clone(),
                stack: name.clone(),
                logical_id: resource.logical_id.clone(),
                written_as: resource.written_as.clone(),
                is_importable,
            }));
        }
        written.excerpts.extend(template.definitions().map(|(at, definition)| {
            let resource = &linked.resources[at];
            let keys = [&resource.key].into_iter().chain(&resource.parts).cloned().collect();
            let text = syntax.print(vec![member("Resources", Node::Map(vec![definition.clone()]))]);
            Excerpt { path: whole.path.clone(), text: text.trim_start().to_owned(), keys }
        }));
        written.findings.extend(template.findings.iter().cloned());
        guides.push(StackGuide { stack, template, whole, list, steps, secrets });
    }
    let notes =
        [(".gitignore", GITIGNORE.to_owned()), ("README.md", guide::readme(&guides, syntax.extension(), dns_suffix))];
    written.files.extend(notes.map(|(path, text)| File { path: path.to_owned(), text, private: false }));
    Ok(written)
}

/// Splits stacks until none is over a limit. A split gives others more outputs, so all are checked again.
fn fit(linked: &Linked, snapshot: &Snapshot, syntax: Syntax) -> Result<Vec<(Stack, Template, String)>, Error> {
    let existing =
        snapshot.outside.iter().filter(|outside| outside.ty == EXISTING_STACK).map(|stack| stack.name.as_str());
    let taken: HashSet<String> = existing.chain(RESERVED_NAMES).map(str::to_lowercase).collect();
    let to_size = |stack: Stack| {
        let count = stack.members.len().div_ceil(limits::RESOURCES);
        stack.split(count)
    };
    let mut all: Vec<Stack> = stacks::assign_to_stacks(linked).into_iter().flat_map(to_size).collect();
    let remarks = remarks(linked, &[&snapshot.findings[..], &linked.findings].concat());
    loop {
        stacks::name(&mut all, linked, taken.clone());
        let layout = StackLayout::new(linked, &all, &remarks, syntax);
        let (mut fitted, mut next) = (Vec::new(), Vec::new());
        for (place, (stack, outputs)) in all.iter().zip(outputs(&layout)).enumerate() {
            let template = Template::new(&layout, place, &outputs)?;
            let text = syntax.print(template.whole());
            let is_over =
                text.len() > limits::BYTES || outputs.len().max(template.parameters.len()) > limits::PARAMETERS;
            next.extend(stack.clone().split(if is_over { 2 } else { 1 }));
            fitted.push((stack.clone(), template, text));
        }
        if next.len() == all.len() {
            return Ok(fitted);
        }
        all = next;
    }
}

/// The values that are at hand, as the AWS CLI's `--parameters` takes them.
fn secrets(template: &Template) -> Option<Node> {
    let values = template.parameters.iter().filter_map(|(name, parameter)| match &parameter.source {
        Source::Secret(Some(value)) => {
            Some(Node::map([("ParameterKey", Node::text(name)), ("ParameterValue", Node::text(value))]))
        }
        _ => None,
    });
    Some(values.collect::<Vec<_>>()).filter(|values| !values.is_empty()).map(Node::List)
}
