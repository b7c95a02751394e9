//! Short labels from names and roles, never from ids or the order of a listing.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use unclick_model::Expr;
use unclick_model::rules::{Piece, pieces};

use crate::load::node::{Graph, Node, PARENT, given_name, label_templates, scalar_text, target, targets};
use crate::load::tally::grouped;
use crate::load::words::{Namespace, common_prefix, without_prefix, words};
use crate::name::systems::{SHARED, Systems, without_convention};

/// The label of something that needs no other.
pub(crate) const MAIN: &str = "main";
/// In a template, the last part of the import id: a name for which the format has no argument.
const OWN_NAME: &str = "_name";
const MAX_WORDS: usize = 10;

/// The labels that are chosen or reserved before any is generated.
#[derive(Default)]
pub(crate) struct FixedLabels {
    /// By node.
    pub labels: HashMap<usize, String>,
    /// For each kind, the labels that no other node may get.
    pub reserved: HashMap<(usize, bool, String), HashSet<String>>,
    /// Whether a label should not depend on what else the account holds, even at the price of an id in it.
    pub are_independent: bool,
}

impl FixedLabels {
    /// Keeps a label from being generated for this type in this system.
    pub fn reserve(&mut self, system: usize, is_lookup: bool, ty: &str, label: &str) {
        self.reserved.entry((system, is_lookup, ty.to_owned())).or_default().insert(label.to_owned());
    }
}

/// A label for each node in use. With `systems`, it is unique only within the node's system, and lacks that one's name.
pub(crate) fn labels(graph: &Graph, systems: Option<&Systems>, fixed: &FixedLabels) -> Vec<String> {
    let names: Vec<&str> = graph.nodes.iter().filter_map(given_name).filter(|_| !fixed.are_independent).collect();
    let labels = vec![String::new(); graph.nodes.len()];
    let prefix = common_prefix(&names);
    let mut labeller = Labeller { graph, systems, fixed, prefix, pending: BTreeMap::new(), labels };
    let mut in_use = graph.in_use();
    in_use.sort_unstable();
    labeller.pending = grouped(in_use.into_iter().map(|at| (labeller.kind(at), at)));
    while let Some((kind, _)) = labeller.pending.first_key_value() {
        labeller.label_kind(*kind);
    }
    labeller.labels
}

/// Those among which a label is unique: a system's resources of one type, or its data sources.
type Kind<'g> = (usize, bool, &'g str);

struct Labeller<'g> {
    graph: &'g Graph<'g>,
    systems: Option<&'g Systems>,
    fixed: &'g FixedLabels,
    /// What most names start with, and so tells none apart.
    prefix: &'g str,
    /// The nodes that have no labels yet.
    pending: BTreeMap<Kind<'g>, Vec<usize>>,
    labels: Vec<String>,
}

impl<'g> Labeller<'g> {
    fn kind(&self, at: usize) -> Kind<'g> {
        let node = &self.graph.nodes[at];
        (self.systems.map_or(SHARED, |systems| systems.of[at]), node.is_lookup, &node.key.ty)
    }

    /// The words of a name, without those that all its neighbours have too.
    fn distinctive_words(&self, at: usize, name: &str) -> Vec<String> {
        let name = self.graph.rules.dialect.short_name(name);
        let system = self.systems.map(|systems| &systems.all[systems.of[at]]).filter(|system| !system.words.is_empty());
        let Some(system) = system else { return words(without_prefix(name, self.prefix)) };
        let mut found = words(without_convention(name, &self.graph.rules.systems));
        for word in &system.words {
            if let Some(at) = found.iter().position(|candidate| candidate == word) {
                found.remove(at);
            }
        }
        found
    }

    fn label_kind(&mut self, kind: Kind<'g>) {
        let Some(members) = self.pending.remove(&kind) else { return };
        let namesakes = grouped(members.into_iter().map(|at| (self.base_label(at), at)));
        let reserved = self.fixed.reserved.get(&(kind.0, kind.1, kind.2.to_owned()));
        let mut namespace = Namespace::of(reserved.into_iter().flatten().cloned());
        let (alone, shared): (Vec<_>, Vec<_>) = namesakes.into_iter().partition(|(_, group)| group.len() == 1);
        for (label, group) in alone.into_iter().chain(shared) {
            for (at, label) in group.iter().zip(self.disambiguate(&label, &group)) {
                self.labels[*at] = match self.fixed.labels.get(at) {
                    Some(fixed) => fixed.clone(),
                    None if reserved.is_some_and(|reserved| reserved.contains(&label)) => {
                        let fuller =
                            self.fuller_labels(*at, &label).into_iter().find(|candidate| namespace.is_free(candidate));
                        namespace.claim(&fuller.unwrap_or(label))
                    }
                    None => namespace.claim(&label),
                };
            }
        }
    }

    /// What a newcomer can be called instead, if its label is another's.
    fn fuller_labels(&mut self, at: usize, label: &str) -> Vec<String> {
        let node = &self.graph.nodes[at];
        let with_parent = [self.hole(at, PARENT).unwrap_or_default(), own_words(label)].concat();
        let options = [given_name(node).map(words).unwrap_or_default(), with_parent];
        options.iter().filter(|words| !words.is_empty()).map(|words| finish(node, words)).collect()
    }

    /// The words that another node lends to a label. Empty while its own type is being labelled.
    fn words_of(&mut self, at: usize) -> Vec<String> {
        self.label_kind(self.kind(at));
        own_words(&self.labels[at])
    }

    fn base_label(&mut self, at: usize) -> String {
        let node = &self.graph.nodes[at];
        let mut found = if let Some(existing) = node.existing {
            existing.words()
        } else if node.is_lookup {
            words(node.dialect.short_name(&node.key.id))
        } else {
            label_templates(node).find_map(|template| self.fill(at, template)).unwrap_or_default()
        };
        let repeats_type = |word: &String| word == node.noun() || node.rules.words.contains(word);
        while found.last().is_some_and(repeats_type) {
            found.pop();
        }
        let lead = found.iter().take_while(|word| repeats_type(word)).count();
        if found.get(lead).is_some_and(|word| word.starts_with(char::is_alphabetic)) {
            found.drain(..lead);
        }
        found.truncate(MAX_WORDS);
        finish(node, &found)
    }

    fn fill(&mut self, at: usize, template: &str) -> Option<Vec<String>> {
        let mut filled: Vec<String> = Vec::new();
        for piece in pieces(template) {
            let more = match piece {
                Piece::Text(text) => words(text),
                Piece::Hole(hole) => hole.split('|').find_map(|name| self.hole(at, name))?,
            };
            // "web" and "web_logs" give "web_logs", as do "web_logs" and "logs".
            let is_wordy = more.iter().all(|word| word.starts_with(char::is_alphabetic));
            if is_wordy && more.starts_with(&filled) {
                filled = more;
            } else if !(is_wordy && filled.ends_with(&more)) {
                filled.extend(more);
            }
        }
        Some(filled)
    }

    fn hole(&mut self, at: usize, name: &str) -> Option<Vec<String>> {
        if let Some((name, count)) = name.split_once('#') {
            let (all, count) = (self.hole(at, name)?, count.parse::<isize>().ok()?);
            let skipped = if count < 0 { all.len().saturating_sub(count.unsigned_abs()) } else { 0 };
            return Some(all.into_iter().skip(skipped).take(count.unsigned_abs()).collect());
        }
        let node = &self.graph.nodes[at];
        if name == OWN_NAME {
            return Some(self.distinctive_words(at, node.key.id.rsplit('/').next()?));
        }
        if let Some(text) = node.described.get(name) {
            return self.expr_words(at, &Expr::text(text));
        }
        if name != PARENT {
            let value = node.argument(name)?;
            return if *value == Expr::Bool(true) { Some(words(name)) } else { self.expr_words(at, value) };
        }
        if let (None, Some(parent), true) = (node.parent, &node.parent_key, self.fixed.are_independent) {
            return Some(self.expr_words(at, &Expr::text(&parent.id)).unwrap_or_default());
        }
        // Where a selection left the parent out, the rest of the template still tells its children apart.
        node.parent.map(|parent| self.words_of(parent)).or_else(|| self.graph.boundary.narrowed.then(Vec::new))
    }

    fn expr_words(&mut self, node: usize, expr: &Expr) -> Option<Vec<String>> {
        if let Some(at) = target(expr) {
            return Some(self.words_of(at));
        }
        if let Some(text) = scalar_text(expr) {
            let graph = self.graph;
            let is_id =
                graph.is_assigned(&text) || graph.rules.dialect.is_locator(&text) && graph.assigned.is_match(&text);
            let text = self.graph.rules.label_words.get(&text).unwrap_or(&text);
            return (!is_id).then(|| self.distinctive_words(node, text));
        }
        // The last reference in a composed text is the most specific.
        match targets(expr).last().filter(|_| matches!(expr, Expr::Concat(_))) {
            Some(at) => Some(self.words_of(*at)),
            None => expr.children().find_map(|child| self.expr_words(node, child)),
        }
    }

    /// Labels for nodes that would share one, by what tells them apart best. Numbers, by id, settle the rest.
    fn disambiguate(&mut self, label: &str, group: &[usize]) -> Vec<String> {
        let nodes: Vec<&Node> = group.iter().map(|at| &self.graph.nodes[*at]).collect();
        if self.fixed.are_independent && (group.len() > 1 || label == MAIN) {
            return nodes
                .iter()
                .map(|node| finish(node, &[own_words(label), id_words(node.dialect.short_name(&node.key.id))].concat()))
                .collect();
        }
        if group.len() == 1 {
            return vec![label.to_owned()];
        }
        let base_words = own_words(label);
        let members = nodes.iter().flat_map(|node| &node.body);
        let arguments: BTreeSet<&String> =
            members.filter(|(_, expr)| target(expr).is_some()).map(|(name, _)| name).collect();
        let base_and = |more: Option<Vec<String>>| [base_words.clone(), more.unwrap_or_default()].concat();
        let mut options: Vec<Vec<Vec<String>>> = vec![
            group.iter().map(|at| [self.hole(*at, PARENT).unwrap_or_default(), base_words.clone()].concat()).collect(),
            nodes.iter().map(|node| given_name(node).map_or_else(|| base_words.clone(), words)).collect(),
            nodes.iter().map(|node| base_and(node.key.region.as_deref().map(words))).collect(),
        ];
        for template in nodes[0].rules.label.iter().skip(1) {
            options
                .push(group.iter().map(|at| self.fill(*at, template).unwrap_or_else(|| base_words.clone())).collect());
        }
        for name in arguments {
            options.push(group.iter().map(|at| base_and(self.hole(*at, name))).collect());
        }
        let distinct = |option: &Vec<Vec<String>>| option.iter().collect::<HashSet<_>>().len();
        match options.into_iter().rev().max_by_key(distinct).filter(|option| distinct(option) > 1) {
            Some(best) => nodes.iter().zip(best).map(|(node, words)| finish(node, &words)).collect(),
            None => vec![label.to_owned(); group.len()],
        }
    }
}

fn own_words(label: &str) -> Vec<String> {
    label.split('_').filter(|word| !word.is_empty() && *word != MAIN).map(str::to_owned).collect()
}

fn id_words(id: &str) -> Vec<String> {
    id.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn finish(node: &Node, words: &[String]) -> String {
    match words.first() {
        None => MAIN.to_owned(),
        Some(first) if first.starts_with(char::is_alphabetic) => words.join("_"),
        Some(_) => format!("{}_{}", node.noun(), words.join("_")),
    }
}
