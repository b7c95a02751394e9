//! Short labels from names and roles, never from ids or the order of a listing.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use unclick_model::Expr;
use unclick_model::rules::{Piece, pieces};

use crate::node::{Graph, Node, PARENT, scalar_text, target, targets};
use crate::words::{Namespace, common_prefix, without_prefix, words};

/// The label of something that needs no other.
pub(crate) const MAIN: &str = "main";
const DEFAULT_TEMPLATES: [&str; 3] = ["{name}", "{tags.Name}", "{_parent}"];
const MAX_WORDS: usize = 10;

pub(crate) fn label(graph: &mut Graph) {
    let names: Vec<&str> = graph.nodes.iter().filter_map(given_name).collect();
    let mut kinds: BTreeMap<(bool, &str), Vec<usize>> = BTreeMap::new();
    let mut in_use = graph.in_use();
    in_use.sort_unstable();
    for at in in_use {
        let node = &graph.nodes[at];
        kinds.entry((node.is_lookup, &node.key.ty)).or_default().push(at);
    }
    let pending: Vec<(bool, &str)> = kinds.keys().copied().collect();
    let mut labeller = Labeller {
        graph,
        prefix: common_prefix(&names),
        pending: kinds,
        labels: vec![String::new(); graph.nodes.len()],
    };
    pending.into_iter().for_each(|kind| labeller.label_kind(kind));
    let labels = labeller.labels;
    for (node, label) in graph.nodes.iter_mut().zip(labels) {
        node.label = label;
    }
}

fn templates<'n>(node: &'n Node) -> impl Iterator<Item = &'n str> {
    node.rules.label.iter().map(String::as_str).chain(DEFAULT_TEMPLATES)
}

fn argument<'n>(node: &'n Node, dotted: &str) -> Option<&'n Expr> {
    let (name, rest) = dotted.split_once('.').map_or((dotted, None), |(name, rest)| (name, Some(rest)));
    let expr = node.body.get(name)?;
    rest.map_or(Some(expr), |rest| expr.at(rest))
}

fn given_name<'n>(node: &'n Node) -> Option<&'n str> {
    let mut whole = templates(node).filter_map(|template| template.strip_prefix('{')?.strip_suffix('}'));
    whole.find_map(|hole| argument(node, hole)?.as_text()).filter(|_| !node.is_lookup)
}

struct Labeller<'g> {
    graph: &'g Graph<'g>,
    /// What most names start with, and so tells none apart.
    prefix: &'g str,
    /// The nodes of each type that has no labels yet, data sources apart from resources.
    pending: BTreeMap<(bool, &'g str), Vec<usize>>,
    labels: Vec<String>,
}

impl Labeller<'_> {
    fn label_kind(&mut self, kind: (bool, &str)) {
        let Some(kind) = self.pending.keys().copied().find(|pending| *pending == kind) else { return };
        let members = self.pending.remove(&kind).unwrap_or_default();
        let mut namesakes: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for at in members {
            namesakes.entry(self.base_label(at)).or_default().push(at);
        }
        let mut namespace = Namespace::default();
        let (alone, shared): (Vec<_>, Vec<_>) = namesakes.into_iter().partition(|(_, group)| group.len() == 1);
        for (label, group) in alone.into_iter().chain(shared) {
            for (at, label) in group.iter().zip(self.tell_apart(&label, &group)) {
                self.labels[*at] = namespace.claim(&label);
            }
        }
    }

    /// The words that another node lends to a label. Empty while its own type is being labelled.
    fn words_of(&mut self, at: usize) -> Vec<String> {
        let node = &self.graph.nodes[at];
        self.label_kind((node.is_lookup, &node.key.ty));
        self.labels[at].split('_').filter(|word| !word.is_empty() && *word != MAIN).map(str::to_owned).collect()
    }

    fn base_label(&mut self, at: usize) -> String {
        let node = &self.graph.nodes[at];
        let mut found = if node.is_lookup {
            words(&node.key.id)
        } else {
            templates(node).find_map(|template| self.fill(node, template)).unwrap_or_default()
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

    fn fill(&mut self, node: &Node, template: &str) -> Option<Vec<String>> {
        let mut filled: Vec<String> = Vec::new();
        for piece in pieces(template) {
            let more = match piece {
                Piece::Text(text) => words(text),
                Piece::Hole(hole) => hole.split('|').find_map(|name| self.hole(node, name))?,
            };
            // "web" and "web_logs" give "web_logs".
            let repeated = more.starts_with(&filled) && more.iter().all(|word| word.starts_with(char::is_alphabetic));
            filled.extend(more.into_iter().skip(if repeated { filled.len() } else { 0 }));
        }
        Some(filled)
    }

    fn hole(&mut self, node: &Node, name: &str) -> Option<Vec<String>> {
        if let Some((name, count)) = name.split_once('#') {
            let (all, count) = (self.hole(node, name)?, count.parse::<isize>().ok()?);
            let skipped = if count < 0 { all.len().saturating_sub(count.unsigned_abs()) } else { 0 };
            return Some(all.into_iter().skip(skipped).take(count.unsigned_abs()).collect());
        }
        if name == PARENT { Some(self.words_of(node.parent?)) } else { self.expr_words(argument(node, name)?) }
    }

    fn expr_words(&mut self, expr: &Expr) -> Option<Vec<String>> {
        if let Some(at) = target(expr) {
            return Some(self.words_of(at));
        }
        if let Some(text) = scalar_text(expr) {
            let is_id = self.graph.assigned.find(&text).is_some_and(|found| found.len() == text.len());
            let text = self.graph.rules.label_words.get(&text).unwrap_or(&text);
            return (!is_id).then(|| words(without_prefix(text, self.prefix)));
        }
        // The last reference in a composed text is the most specific.
        match targets(expr).last().filter(|_| matches!(expr, Expr::Concat(_))) {
            Some(at) => Some(self.words_of(*at)),
            None => expr.children().find_map(|child| self.expr_words(child)),
        }
    }

    /// Labels for nodes that would share one, by what tells them apart best. Numbers, by id, settle the rest.
    fn tell_apart(&mut self, label: &str, group: &[usize]) -> Vec<String> {
        if group.len() == 1 {
            return vec![label.to_owned()];
        }
        let nodes: Vec<&Node> = group.iter().map(|at| &self.graph.nodes[*at]).collect();
        let own: Vec<String> = label.split('_').filter(|word| *word != MAIN).map(str::to_owned).collect();
        let referring = |node: &&Node| {
            node.body
                .iter()
                .filter(|(_, expr)| target(expr).is_some())
                .map(|(name, _)| name.clone())
                .collect::<Vec<_>>()
        };
        let arguments: BTreeSet<String> = nodes.iter().flat_map(referring).collect();
        let mut options: Vec<Vec<Vec<String>>> = vec![
            nodes.iter().map(|node| [self.hole(node, PARENT).unwrap_or_default(), own.clone()].concat()).collect(),
            nodes.iter().map(|node| given_name(node).map_or_else(|| own.clone(), words)).collect(),
            nodes
                .iter()
                .map(|node| [own.clone(), node.key.region.as_deref().map(words).unwrap_or_default()].concat())
                .collect(),
        ];
        for template in nodes[0].rules.label.iter().skip(1) {
            options.push(nodes.iter().map(|node| self.fill(node, template).unwrap_or_else(|| own.clone())).collect());
        }
        for name in &arguments {
            options.push(
                nodes.iter().map(|node| [own.clone(), self.hole(node, name).unwrap_or_default()].concat()).collect(),
            );
        }
        let distinct = |option: &Vec<Vec<String>>| option.iter().collect::<HashSet<_>>().len();
        match options.into_iter().rev().max_by_key(distinct).filter(|option| distinct(option) > 1) {
            Some(best) => nodes.iter().zip(best).map(|(node, words)| finish(node, &words)).collect(),
            None => vec![label.to_owned(); group.len()],
        }
    }
}

fn finish(node: &Node, words: &[String]) -> String {
    match words.first() {
        None => MAIN.to_owned(),
        Some(first) if first.starts_with(char::is_alphabetic) => words.join("_"),
        Some(_) => format!("{}_{}", node.noun(), words.join("_")),
    }
}
