//! One stack's template, and the shorter ones that lead up to it where an import cannot take it whole.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use unclick_model::linked::LinkedResource;
use unclick_model::program::Source;
use unclick_model::{Body, Expr, Finding, Kind};

use crate::document::{Member, Node, member};
use crate::intrinsics::{IntrinsicWriter, Parameter, StackLayout, attribute, output_name};
use crate::stacks::references;
use crate::{Error, IF_BUILT, Schema, Syntax, TAGS, limits, nulls, remarks};

const MAX_DESCRIPTION_LENGTH: usize = 1000;
/// The parameter and the condition under which resources that cannot be imported are made.
pub(crate) const CREATE_UNIMPORTABLE: &str = "CreateUnimportable";
pub(crate) const CREATES_UNIMPORTABLE: &str = "CreatesUnimportable";

/// By name: the resource, its attribute, and whether a stack in the same region imports it.
pub(crate) type Outputs = BTreeMap<String, (usize, String, bool)>;

/// For each stack, what other stacks ask of it.
pub(crate) fn outputs(layout: &StackLayout) -> Vec<Outputs> {
    let StackLayout { linked, stacks, stack_of, .. } = layout;
    let mut all = vec![Outputs::new(); stacks.len()];
    for (user, resource) in linked.resources.iter().enumerate() {
        for (at, reference) in references(resource).into_iter().filter(|(at, _)| stack_of[*at] != stack_of[user]) {
            let attribute = attribute(reference);
            let name = output_name(&linked.resources[at], &attribute);
            all[stack_of[at]].entry(name).or_insert((at, attribute, false)).2 |=
                linked.resources[at].region == resource.region;
        }
    }
    all
}

pub(crate) struct Template {
    description: String,
    pub parameters: BTreeMap<String, Parameter>,
    pub packages: BTreeMap<String, String>,
    /// Each after all that it needs.
    entries: Vec<Entry>,
    outputs: Vec<Member>,
    pub findings: Vec<Finding>,
}

struct Entry {
    /// Its place in the order of writing.
    at: usize,
    topic: String,
    definition: Member,
    conditions: Vec<Member>,
    /// None if its type cannot be imported.
    import: Option<Node>,
    /// The resources that it refers to, by their places.
    uses: Vec<usize>,
}

/// One import: the template as it then stands, and the list of what is new in it.
pub(crate) struct Step {
    pub template: Vec<Member>,
    pub list: Node,
}

impl Template {
    pub fn new(layout: &StackLayout, place: usize, outputs: &Outputs) -> Result<Self, Error> {
        let (stack, resources) = (&layout.stacks[place], &layout.linked.resources);
        let (mut intrinsics, mut findings) = (IntrinsicWriter::new(layout, place), Vec::new());
        let entries = stack.members.iter().map(|at| entry(layout, *at, &mut intrinsics, &mut findings));
        let entries = entries.collect::<Result<_, _>>()?;
        let output = |(name, (at, attribute, is_exported)): (&String, &(usize, String, bool))| {
            let export =
                is_exported.then(|| ("Export", Node::map([("Name", Node::text(format!("{}-{name}", stack.name)))])));
            member(
                name,
                Node::map(
                    [("Value", intrinsics.attribute_or_parameter(&resources[*at], attribute))]
                        .into_iter()
                        .chain(export),
                ),
            )
        };
        let outputs = outputs.iter().map(output).collect();
        Ok(Self {
            description: format!("The existing resources of {}, in {}.", stack.name, stack.region),
            parameters: intrinsics.parameters,
            packages: intrinsics.packages,
            entries,
            outputs,
            findings,
        })
    }

    pub fn whole(&self) -> Vec<Member> {
        self.sections(self.entries.iter().collect(), &self.outputs)
    }

    /// Each resource's, with its place in `Linked::resources`.
    pub fn definitions(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.entries.iter().map(|entry| (entry.at, &entry.definition))
    }

    pub fn import_list(&self) -> Node {
        Node::List(self.entries.iter().filter_map(|entry| entry.import.clone()).collect())
    }

    pub fn has_imports(&self) -> bool {
        self.entries.iter().any(|entry| entry.import.is_some())
    }

    /// None are needed if one import can take the whole template: it adds no output, and has a limit.
    pub fn steps(&self) -> Vec<Step> {
        let importable: Vec<&Entry> = self.entries.iter().filter(|entry| entry.import.is_some()).collect();
        if self.outputs.is_empty() && importable.len() <= limits::PER_IMPORT {
            return Vec::new();
        }
        let step = |(number, new): (usize, &[&Entry])| {
            let imported = &importable[..number * limits::PER_IMPORT + new.len()];
            let is_last = imported.len() == importable.len();
            Step {
                template: self
                    .sections(if is_last { self.entries.iter().collect() } else { self.with_used(imported) }, &[]),
                list: Node::List(new.iter().filter_map(|entry| entry.import.clone()).collect()),
            }
        };
        importable.chunks(limits::PER_IMPORT).enumerate().map(step).collect()
    }

    /// What cannot be imported comes along, under its condition, as soon as something refers to it.
    fn with_used(&self, imported: &[&Entry]) -> Vec<&Entry> {
        let mut needed: HashSet<usize> = imported.iter().map(|entry| entry.at).collect();
        let mut found = Vec::new();
        for entry in self.entries.iter().rev() {
            if needed.contains(&entry.at) {
                needed.extend(&entry.uses);
                found.push(entry);
            }
        }
        found
    }

    /// Every step has all the parameters, so that one file of values serves them all.
    fn sections(&self, mut entries: Vec<&Entry>, outputs: &[Member]) -> Vec<Member> {
        entries.sort_by_key(|entry| entry.at);
        let conditions: BTreeSet<&Member> = entries.iter().flat_map(|entry| &entry.conditions).collect();
        let mut topics = HashSet::new();
        let resources = entries.iter().map(|entry| Member {
            comments: topics.insert(&entry.topic).then(|| heading(&entry.topic)).into_iter().collect(),
            ..entry.definition.clone()
        });
        let parameters = self.parameters.iter().map(|(name, parameter)| member(name, declaration(name, parameter)));
        let sections = [
            ("Parameters", parameters.collect()),
            ("Conditions", conditions.into_iter().cloned().collect()),
            ("Resources", resources.collect()),
            ("Outputs", outputs.to_vec()),
        ];
        let filled = sections.into_iter().filter(|(_, members): &(_, Vec<Member>)| !members.is_empty());
        [
            member("AWSTemplateFormatVersion", Node::text("2010-09-09")),
            member("Description", Node::text(&self.description)),
        ]
        .into_iter()
        .chain(filled.map(|(name, members)| member(name, Node::Map(members))))
        .collect()
    }
}

fn heading(topic: &str) -> String {
    let words = topic.replace('_', " ");
    let is_acronym = words.len() <= 3;
    words.char_indices().map(|(at, c)| if at == 0 || is_acronym { c.to_ascii_uppercase() } else { c }).collect()
}

fn declaration(name: &str, Parameter { description, source }: &Parameter) -> Node {
    let hidden = ("NoEcho", Node::Bool(true));
    let mut members = vec![
        ("Type", Node::text("String")),
        ("Description", Node::Text(description.chars().take(MAX_DESCRIPTION_LENGTH).collect())),
    ];
    match source {
        Source::Given(value) => members.push(("Default", Node::text(value.as_text().unwrap_or_default()))),
        Source::Secret(_) => members.push(hidden),
        Source::Optional(_) => members.extend([hidden, ("Default", Node::text(""))]),
        Source::Caller => {}
    }
    if name == CREATE_UNIMPORTABLE {
        members.push(("AllowedValues", Node::List(vec![Node::text("true"), Node::text("false")])));
    }
    Node::map(members)
}

fn equals(parameter: Node, text: &str) -> Node {
    Node::call("Equals", Node::List(vec![parameter, Node::text(text)]))
}

pub(crate) fn schema_of(resource: &LinkedResource) -> Result<Schema, Error> {
    Schema::of(&resource.written_as).ok_or_else(|| Error::UnknownType(resource.written_as.clone()))
}

pub(crate) fn is_importable(resource: &LinkedResource) -> bool {
    schema_of(resource).is_ok_and(Schema::is_importable)
}

fn entry(
    layout: &StackLayout,
    at: usize,
    intrinsics: &mut IntrinsicWriter,
    findings: &mut Vec<Finding>,
) -> Result<Entry, Error> {
    let resource = &layout.linked.resources[at];
    let schema = schema_of(resource)?;
    let mut body = with_tag_property(&resource.body, schema);
    let if_built = if let Some(Expr::Block(members)) = body.remove(IF_BUILT) { members } else { Body::new() };
    let lost = nulls::write_as_text(&mut body, schema.properties());
    let mut notes: Vec<String> =
        lost.iter().map(|name| format!("the nulls in {name} are left out, because a template may hold none")).collect();
    let mut properties = intrinsics.members(&body, &resource.first, resource);
    notes.extend(std::mem::take(&mut intrinsics.misread).into_iter().map(str::to_owned));
    let mut remarks: Vec<String> =
        layout.remarks[at].iter().cloned().chain(notes.iter().map(|note| remarks::sentence(note))).collect();
    if let (Node::Map(members), Node::Map(more)) = (&mut properties, intrinsics.members(&if_built, &[], resource)) {
        let branches =
            |value| Node::List(vec![Node::text(CREATES_UNIMPORTABLE), value, Node::reference("AWS::NoValue")]);
        members
            .extend(more.into_iter().map(|Member { key, value, .. }| member(key, Node::call("If", branches(value)))));
    }
    let is_set = |name: String| {
        member(format!("Has{name}"), Node::call("Not", Node::List(vec![equals(Node::reference(&name), "")])))
    };
    let mut conditions: Vec<Member> = std::mem::take(&mut intrinsics.optional).into_iter().map(is_set).collect();

    let mut definition = vec![member("Type", Node::text(&resource.written_as))];
    if !schema.is_importable() || !if_built.is_empty() {
        let description =
            "Whether to make what CloudFormation cannot import. Set it only where that does not exist yet.";
        let parameter = intrinsics.parameter(CREATE_UNIMPORTABLE, description, Source::Given(Expr::text("false")));
        conditions.push(member(CREATES_UNIMPORTABLE, equals(parameter, "true")));
    }
    if !schema.is_importable() {
        notes.push(format!("CloudFormation cannot import it, so it is made only if {CREATE_UNIMPORTABLE} is true"));
        definition.push(member("Condition", Node::text(CREATES_UNIMPORTABLE)));
    }
    findings.extend(notes.iter().map(|reason| Finding::new(Kind::Inexpressible, reason).about(&resource.key)));
    if layout.syntax == Syntax::Json && !remarks.is_empty() {
        definition.push(member(
            "Metadata",
            Node::map([("Comment", Node::List(remarks.drain(..).map(Node::Text).collect()))]),
        ));
    }
    definition[0].comments = remarks.iter().flat_map(|remark| remarks::as_lines(remark)).collect();
    definition.extend(depends_on(layout, at));
    definition.extend(["DeletionPolicy", "UpdateReplacePolicy"].map(|policy| member(policy, Node::text("Retain"))));
    definition.extend((properties != Node::Map(Vec::new())).then(|| member("Properties", properties)));

    let identifier =
        schema.identifier().filter_map(|name| Some((name, Node::text(resource.identity.at(name)?.as_text()?))));
    let import = Node::map([
        ("ResourceType", Node::text(&resource.written_as)),
        ("LogicalResourceId", Node::text(&resource.logical_id)),
        ("ResourceIdentifier", Node::map(identifier)),
    ]);
    Ok(Entry {
        at,
        topic: resource.topic.clone(),
        definition: member(&resource.logical_id, Node::Map(definition)),
        conditions,
        import: schema.is_importable().then_some(import),
        uses: references(resource).into_iter().map(|(other, _)| other).collect(),
    })
}

/// What it waits for in other stacks is there already, since those come first.
fn depends_on(layout: &StackLayout, at: usize) -> Option<Member> {
    let resources = &layout.linked.resources;
    let referred: HashSet<usize> = references(&resources[at]).into_iter().map(|(other, _)| other).collect();
    let can_wait_for = |other: &&usize| {
        layout.stack_of[**other] == layout.stack_of[at]
            && !referred.contains(other)
            && is_importable(&resources[**other])
    };
    let (mut names, mut comments) = (BTreeSet::new(), Vec::new());
    for wait in &resources[at].waits {
        let count = names.len();
        names.extend(wait.after.iter().filter(can_wait_for).map(|other| Node::text(&resources[*other].logical_id)));
        comments.extend((names.len() > count).then(|| wait.because.clone()));
    }
    let value = if names.len() > 1 { Node::List(names.into_iter().collect()) } else { names.pop_first()? };
    Some(Member { comments, ..member("DependsOn", value) })
}

/// The properties, with the tags under the name and in the form that the type wants.
pub fn with_tag_property(body: &Body, schema: Schema) -> Body {
    let mut body = body.clone();
    if let (Some(Expr::Map(tags)), Some((name, shape))) = (body.remove(TAGS), schema.tag_property()) {
        let pair =
            |(key, value)| Expr::Block([("Key".to_owned(), Expr::Text(key)), ("Value".to_owned(), value)].into());
        let tags =
            if shape.element().is_some() { Expr::List(tags.into_iter().map(pair).collect()) } else { Expr::Map(tags) };
        body.entry(name.to_owned()).or_insert(tags);
    }
    body
}
