//! The resources of a snapshot, as the steps work on them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use regex::Regex;
use unclick_model::dialect::Dialect;
use unclick_model::program::Guard;
use unclick_model::rules::{FROM_STATE, Piece, Rules, TypeRules, Wait, pieces};
use unclick_model::selection::{Bond, Tagging};
use unclick_model::{
    Body, Expr, Finding, FormatError, Ignored, Key, Neighbours, Profile, Resent, Root, Snapshot, Step, Value,
    glob_matches, is_identifier,
};

use crate::load::generated::{GeneratedName, generated_names};
use crate::load::words::type_words;
use crate::{Error, Existing};

pub(crate) struct Node<'a> {
    pub key: Key,
    pub rules: &'a TypeRules,
    pub dialect: &'a Dialect,
    pub profile: Option<Box<Profile>>,
    /// Whether it is a data source for something that is not imported. Its key's id is then its name.
    pub is_lookup: bool,
    pub existing: Option<&'a Existing>,
    pub parent: Option<usize>,
    /// Set even if the parent is not in the graph.
    pub parent_key: Option<Key>,
    pub body: Body,
    /// The live values of the attributes that others may refer to.
    pub attributes: BTreeMap<String, String>,
    /// The values that its labels take from the state, by their holes.
    pub described: BTreeMap<&'a str, String>,
    pub generated_names: Vec<GeneratedName>,
    /// The attributes that people look up, with their live values. None of them holds a secret.
    pub outputs: Vec<(&'a str, String)>,
    pub ignored: Vec<Ignored>,
    pub comments: BTreeMap<String, String>,
    pub resent: Option<Resent>,
    pub import_identity: BTreeMap<String, String>,
    /// Set once the unreadable values have their variables, like `sensitive`.
    pub guard: Option<Guard>,
    pub sensitive: Vec<Vec<Step>>,
    /// The attributes that are not written, and in which the state repeats a secret.
    pub echoes: Vec<String>,
    pub unproven: Option<String>,
    /// Whether it is unproven, and a proven one refers to it.
    pub is_prerequisite: bool,
    /// Its orderings, each with the nodes to wait for.
    pub waits: Vec<(&'a Wait, Vec<usize>)>,
    /// Its name, if that is now a reference to an element, as a validation record's is. It still tells its system.
    pub linked_name: Option<String>,
    pub label: String,
    /// What a template calls it. Empty in Terraform, where type and label do that.
    pub logical_id: String,
}

pub(crate) struct Graph<'a> {
    pub rules: &'a Rules,
    /// Sorted by key, so that no result depends on the order of a listing.
    pub nodes: Vec<Node<'a>>,
    /// Finds an id that the cloud assigned.
    pub assigned: Regex,
    pub findings: Vec<Finding>,
    pub boundary: Boundary,
    /// Whether the code can take the start or end off a value, which a template cannot.
    pub can_trim: bool,
}

/// In a link or a label, the resource under which this one was listed.
pub(crate) const PARENT: &str = "_parent";

static NO_RULES: std::sync::LazyLock<TypeRules> = std::sync::LazyLock::new(TypeRules::default);

impl<'a> Graph<'a> {
    /// Makes a node of each resource and each lookup in the snapshot, with no references yet.
    pub fn load(snapshot: &Snapshot, rules: &'a Rules) -> Result<Self, Error> {
        let mut resources: Vec<_> = snapshot.resources.iter().collect();
        resources.sort_by_key(|resource| &resource.key);
        let pointed_at = link_targets(rules);
        let mut nodes = Vec::with_capacity(resources.len() + snapshot.outside.len());
        for resource in resources {
            let ty = resource.key.ty.as_str();
            let entry = resource.profile.as_ref().map_or(ty, |profile| &profile.entry);
            let type_rules = rules.types.get(entry).ok_or_else(|| Error::UnknownType(entry.to_owned()))?;
            let state = resource.state.read()?;
            let body: Body = resource.config.read()?;
            if let Some(name) = body.keys().find(|name| !is_identifier(name)) {
                return Err(FormatError::Damaged(format!("{name:?} is not a valid name")).into());
            }
            let applies = |wait: &&Wait| {
                wait.condition.iter().all(|(path, wanted)| has_value(&state, path, &wanted.clone().into()))
            };
            // A locator that is written is another resource's.
            let locator = rules.dialect.locator_attribute().filter(|name| !body.contains_key(*name));
            nodes.push(Node {
                parent_key: resource.parent.clone(),
                profile: resource.profile.clone(),
                attributes: attributes(ty, type_rules, &state, locator, &pointed_at),
                described: described(type_rules, &state),
                generated_names: generated_names(resource, &body, &state),
                outputs: outputs(type_rules, &state),
                echoes: echoes(&state, &body, rules.echoes.get(ty).map(|echo| &echo.attribute)),
                ignored: with_keys(resource.ignored.clone(), &body),
                body,
                comments: resource.comments.clone(),
                resent: resource.resent.clone(),
                import_identity: resource.import_identity.clone(),
                unproven: resource.unproven.clone(),
                waits: type_rules.waits.iter().filter(applies).map(|wait| (wait, Vec::new())).collect(),
                ..Node::new(resource.key.clone(), type_rules, rules)
            });
        }
        nodes.extend(snapshot.outside.iter().collect::<BTreeSet<_>>().into_iter().map(|outside| Node {
            is_lookup: true,
            body: outside.arguments.clone(),
            attributes: outside.gives.clone(),
            ..Node::new(
                Key { ty: outside.ty.clone(), region: outside.region.clone(), id: outside.name.clone() },
                &NO_RULES,
                rules,
            )
        }));
        let Snapshot { account, narrowed, neighbours, .. } = snapshot;
        let boundary = Boundary { account: account.clone(), narrowed: *narrowed, neighbours: neighbours.clone() };
        let assigned = Regex::new(&rules.assigned_ids)?;
        let mut graph = Self { rules, nodes, assigned, findings: snapshot.findings.clone(), boundary, can_trim: false };
        graph.find_parents();
        Ok(graph)
    }

    /// Adds managed resources, to be linked and waited for like the others. Their state stands for their arguments.
    pub fn add_existing(&mut self, objects: impl Iterator<Item = &'a Existing>) {
        let pointed_at = link_targets(self.rules);
        let mut seen: HashSet<Key> =
            self.nodes.iter().filter(|node| !node.is_lookup).map(|node| node.key.clone()).collect();
        // Of two that stand for one resource, the one that new code can refer to counts.
        let mut objects: Vec<&Existing> = objects.collect();
        objects.sort_by_key(|object| (!object.is_hosts, object.address.calls.len(), &object.address, &object.key));
        for existing in objects.into_iter().filter(|existing| seen.insert(existing.key.clone())) {
            let Existing { key, parent, state, .. } = existing;
            let type_rules = self.rules.types.get(&key.ty).unwrap_or(&NO_RULES);
            let mut node = Node {
                existing: Some(existing),
                parent_key: parent.clone(),
                ..Node::new(key.clone(), type_rules, self.rules)
            };
            if type_rules.ties.bond != Bond::Setting {
                // A locator that is an argument is another resource's.
                let locator = node
                    .dialect
                    .locator_attribute()
                    .filter(|name| !type_rules.first.iter().any(|argument| argument == name));
                node.attributes = attributes(&key.ty, type_rules, state, locator, &pointed_at);
            }
            node.body = state.members().cloned().unwrap_or_default();
            self.nodes.push(node);
        }
        self.find_parents();
    }

    fn find_parents(&mut self) {
        let resources = self.nodes.iter().enumerate().filter(|(_, node)| !node.is_lookup);
        let places: HashMap<&Key, usize> = resources.map(|(at, node)| (&node.key, at)).collect();
        let parents: Vec<_> = self.nodes.iter().map(|node| places.get(node.parent_key.as_ref()?).copied()).collect();
        self.nodes.iter_mut().zip(parents).for_each(|(node, parent)| node.parent = parent);
    }
}

/// Terraform ignores a key of a map only if it is written as an index, which a snapshot does not tell from a name.
fn with_keys(mut ignored: Vec<Ignored>, body: &Body) -> Vec<Ignored> {
    for path in ignored.iter_mut().flat_map(|group| &mut group.paths) {
        if let [Step::Attribute(argument), last @ Step::Attribute(_)] = &mut path[..]
            && let Some(Expr::Map(members)) = body.get(argument)
            && members.values().all(|member| member.members().is_none())
        {
            *last = Step::Key(last.bare());
        }
    }
    ignored
}

/// Whether any value at `path` is `wanted`, which may be a glob.
fn has_value(expr: &Expr, path: &str, wanted: &Value) -> bool {
    match (expr, wanted.as_str()) {
        (Expr::List(items) | Expr::Set(items), _) if !path.is_empty() || !matches!(wanted, Value::List(_)) => {
            items.iter().any(|item| has_value(item, path, wanted))
        }
        (Expr::Map(members) | Expr::Block(members), _) if !path.is_empty() => {
            // CloudFormation's facts go by the whole path.
            let (name, rest) = path.split_once('.').filter(|_| !members.contains_key(path)).unwrap_or((path, ""));
            has_value(members.get(name).unwrap_or(&Expr::Null), rest, wanted)
        }
        (Expr::Text(text), Some(glob)) => glob_matches(glob, text),
        _ => expr.evaluate(&|_| Value::Unknown) == *wanted,
    }
}

fn echoes(state: &Expr, body: &Body, of_all: Option<&String>) -> Vec<String> {
    let Expr::Map(members) = state else { return Vec::new() };
    let has_secret = |expr: &Expr| expr.any(&|part| matches!(part, Expr::Secret(_)));
    let unwritten = members.iter().filter(|(name, member)| !body.contains_key(*name) && has_secret(member));
    unwritten.map(|(name, _)| name).chain(of_all.filter(|_| body.values().any(has_secret))).cloned().collect()
}

fn described<'r>(type_rules: &'r TypeRules, state: &Expr) -> BTreeMap<&'r str, String> {
    let pieces = type_rules.label.iter().filter(|label| label.contains(FROM_STATE)).flat_map(|label| pieces(label));
    let names = pieces.filter_map(Piece::hole).flat_map(|hole| hole.split(['|', '#']));
    names.filter_map(|name| Some((name, scalar_text(state.at(name.strip_prefix(FROM_STATE)?)?)?))).collect()
}

/// A snapshot's state has no plain text where a value holds a secret.
fn outputs<'r>(type_rules: &'r TypeRules, state: &Expr) -> Vec<(&'r str, String)> {
    let live =
        |name: &'r String| Some((name.as_str(), state.at(name)?.as_text().filter(|text| !text.is_empty())?.into()));
    type_rules.outputs.iter().filter_map(live).collect()
}

/// The values in a state that others may refer to.
fn attributes(
    ty: &str,
    type_rules: &TypeRules,
    state: &Expr,
    locator: Option<&str>,
    pointed_at: &HashMap<&str, BTreeSet<&str>>,
) -> BTreeMap<String, String> {
    let declared = type_rules
        .identifiers
        .iter()
        .chain(&type_rules.provides)
        .chain(&type_rules.beside)
        .chain(&type_rules.name_attribute)
        .chain(type_rules.lookup.iter().flat_map(|lookup| lookup.by.values()))
        .map(String::as_str);
    let names = declared
        .chain(["id"])
        .chain(locator)
        .chain([ty, PARENT].into_iter().filter_map(|ty| pointed_at.get(ty)).flatten().copied());
    let names = names.map(str::to_owned).chain(element_attributes(type_rules, state));
    names.filter_map(|name| scalar_text(state.at(&name)?).map(|value| (name, value))).collect()
}

impl Graph<'_> {
    /// The resources, then the data sources that they use, directly or not.
    pub fn in_use(&self) -> Vec<usize> {
        let mut listed: Vec<bool> = self.nodes.iter().map(|node| !node.is_lookup).collect();
        let mut used: Vec<usize> = (0..self.nodes.len()).filter(|at| listed[*at]).collect();
        let mut next = 0;
        while let Some(at) = used.get(next) {
            let targets = self.nodes[*at].targets();
            used.extend(targets.into_iter().filter(|target| !std::mem::replace(&mut listed[*target], true)));
            next += 1;
        }
        used
    }

    /// Whether the whole text is an id that the cloud assigned.
    pub fn is_assigned(&self, text: &str) -> bool {
        self.assigned.find(text).is_some_and(|found| found.len() == text.len())
    }

    /// The attributes that the cloud assigned to the resource itself, with their values.
    pub fn identifiers<'n>(&self, node: &'n Node) -> impl Iterator<Item = (&'n str, &'n String)> {
        let id = node.attributes.get("id").filter(|id| self.is_assigned(id)).map(|_| "id");
        let names = id
            .into_iter()
            .chain(node.dialect.locator_attribute())
            .chain(node.rules.identifiers.iter().map(String::as_str));
        names.filter_map(|name| Some((name, node.attributes.get(name)?)))
    }

    /// What a person called it. A name tag counts only where a listing shows it, since a narrow scan could not find
    /// it otherwise.
    pub fn names<'n>(&'n self, node: &'n Node) -> impl Iterator<Item = &'n str> {
        let (rules, is_listed) = (&self.rules.selection, node.rules.ties.tagging == Tagging::Listed);
        let tag = node.tags(self.rules).filter(move |_| is_listed).filter_map(|tags| tags.at(&rules.name_tag));
        rules.names.iter().filter_map(|name| node.body.get(name)).chain(tag).filter_map(Expr::as_text)
    }
}

impl<'a> Node<'a> {
    /// Makes a node with no arguments or attributes yet.
    pub fn new(key: Key, type_rules: &'a TypeRules, rules: &'a Rules) -> Self {
        Self {
            key,
            rules: type_rules,
            dialect: &rules.dialect,
            profile: None,
            is_lookup: false,
            existing: None,
            parent: None,
            parent_key: None,
            body: Body::new(),
            attributes: BTreeMap::new(),
            described: BTreeMap::new(),
            generated_names: Vec::new(),
            outputs: Vec::new(),
            ignored: Vec::new(),
            comments: BTreeMap::new(),
            resent: None,
            import_identity: BTreeMap::new(),
            guard: None,
            sensitive: Vec::new(),
            echoes: Vec::new(),
            unproven: None,
            is_prerequisite: false,
            waits: Vec::new(),
            linked_name: None,
            label: String::new(),
            logical_id: String::new(),
        }
    }

    /// The live value of an attribute; empty if it has none.
    pub fn attribute(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", String::as_str)
    }

    /// Whether the data source of its type has the same value for the attribute.
    pub fn lookup_gives(&self, attribute: &str) -> bool {
        self.rules.lookup.as_ref().is_some_and(|lookup| lookup.gives.iter().any(|name| name == attribute))
    }

    /// The nodes that its arguments refer to.
    pub fn targets(&self) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        self.body.values().for_each(|expr| expr.visit(&mut |expr| found.extend(target(expr))));
        found
    }

    /// Its logical id if it has one, otherwise `type.label`.
    pub fn address(&self) -> String {
        if self.logical_id.is_empty() { format!("{}.{}", self.key.ty, self.label) } else { self.logical_id.clone() }
    }

    /// The last word of its type, such as `bucket`.
    pub fn noun(&self) -> &str {
        type_words(&self.key.ty).last().unwrap_or_default()
    }

    /// Its key in `Rules::types`.
    pub fn entry(&self) -> &String {
        self.profile.as_ref().map_or(&self.key.ty, |profile| &profile.entry)
    }

    /// Its tags, as maps or as blocks.
    pub fn tags<'n>(&'n self, rules: &'n Rules) -> impl Iterator<Item = &'n Expr> {
        rules.selection.tags.iter().filter_map(|path| self.argument(path))
    }

    /// The configured value at a dotted path.
    pub fn argument(&self, dotted: &str) -> Option<&Expr> {
        let (name, rest) = dotted.split_once('.').map_or((dotted, None), |(name, rest)| (name, Some(rest)));
        let expr = self.body.get(name)?;
        rest.map_or(Some(expr), |rest| expr.at(rest))
    }
}

pub(crate) fn targets(expr: &Expr) -> Vec<usize> {
    let mut found = Vec::new();
    expr.visit(&mut |expr| found.extend(target(expr)));
    found
}

pub(crate) fn target(expr: &Expr) -> Option<usize> {
    if let Root::Node(at) = expr.root()? { Some(*at) } else { None }
}

/// The node that a reference names, and the attribute as `Node::attributes` spells it.
pub(crate) fn target_attribute(expr: &Expr) -> Option<(usize, String)> {
    Some((target(expr)?, Step::dotted(&expr.reference()?.path)))
}

pub(crate) fn scalar_text(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Text(text) if !text.is_empty() => Some(text.clone()),
        Expr::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// A link's pieces. `type.attribute` is short for `{type.attribute}`.
pub(crate) fn link_pieces(link: &str) -> Vec<Piece<'_>> {
    if link.contains('{') { pieces(link) } else { vec![Piece::Hole(link)] }
}

/// The types and attributes that a link names.
pub(crate) fn link_attributes(link: &str) -> impl Iterator<Item = (&str, &str)> {
    link_pieces(link).into_iter().filter_map(|piece| piece.hole()?.split_once('.'))
}

/// By type, the attributes that some link points at.
pub(crate) fn link_targets(rules: &Rules) -> HashMap<&str, BTreeSet<&str>> {
    let links = rules.types.values().flat_map(|type_rules| type_rules.links.values()).flat_map(|links| links.iter());
    let mut found: HashMap<&str, BTreeSet<&str>> = HashMap::new();
    for (ty, attribute) in links.flat_map(|link| link_attributes(link)) {
        found.entry(ty).or_default().insert(attribute);
    }
    found
}

/// What a snapshot knows of the resources outside it.
pub(crate) struct Boundary {
    pub account: String,
    pub narrowed: bool,
    pub neighbours: Neighbours,
}

/// The dotted paths in `state` that `TypeRules::elements` stands for.
fn element_attributes<'a>(type_rules: &'a TypeRules, state: &'a Expr) -> impl Iterator<Item = String> + 'a {
    type_rules.elements.iter().filter_map(|path| path.split_once('.')).flat_map(|(set, name)| {
        let count = state.at(set).map_or(0, |items| items.children().count());
        (0..count).map(move |at| format!("{set}.{at}.{name}"))
    })
}

/// Sorts each set in it by what the reader sees, instead of by ids.
pub(crate) fn sort_sets(expr: &mut Expr, leading_keys: &[String]) {
    expr.children_mut().for_each(|child| sort_sets(child, leading_keys));
    if let Expr::Set(items) = expr {
        items.sort_by_cached_key(|item| {
            let leading =
                leading_keys.iter().filter(|_| matches!(item, Expr::Block(_))).filter_map(|key| item.at(key).cloned());
            (leading.collect::<Vec<_>>(), item.clone())
        });
    }
}

/// The templates for its label, the best first.
pub(crate) fn label_templates<'n>(node: &'n Node) -> impl Iterator<Item = &'n str> {
    node.rules.label.iter().chain(&node.dialect.labels).map(String::as_str)
}

/// The name that a person gave it.
pub(crate) fn given_name<'n>(node: &'n Node) -> Option<&'n str> {
    let mut whole = label_templates(node).filter_map(|template| template.strip_prefix('{')?.strip_suffix('}'));
    whole
        .find_map(|hole| node.argument(hole)?.as_text())
        .or(node.linked_name.as_deref())
        .filter(|_| !node.is_lookup)
        .map(|name| node.dialect.short_name(name))
}
