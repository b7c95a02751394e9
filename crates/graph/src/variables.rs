//! Makes variables of what the code cannot hold: secrets, unreadable values, and the ids of what is not imported.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use regex::RegexSet;
use unclick_model::program::{Source, Variable};
use unclick_model::{Block, Body, Expr, Finding, Kind, Root, Secrets};

use crate::Error;
use crate::labels::MAIN;
use crate::node::{Graph, Node};
use crate::words::Namespace;

#[derive(Default)]
pub(crate) struct Variables {
    pub declared: Vec<Variable>,
    pub findings: Vec<Finding>,
    names: Namespace,
}

/// A value that a resource's configuration only stands in for.
struct Hidden {
    name: String,
    /// The provider plans an update if a sensitive value reaches an argument that its schema does not call so.
    sensitive: bool,
}

impl Variables {
    fn name_for(&mut self, node: &Node, name: &str) -> String {
        let noun = node.rules.words.first().map_or(node.noun(), String::as_str);
        let owner = if node.label == MAIN { noun } else { &node.label };
        let short = if owner.ends_with(name) { owner.to_owned() } else { format!("{owner}_{name}") };
        let wanted = if self.names.is_free(&short) && short != name { short } else { format!("{owner}_{noun}_{name}") };
        self.names.claim(&wanted)
    }

    pub fn for_hidden_values(&mut self, node: &mut Node, block: &Block, secrets: Option<&Secrets>) {
        let mut hidden: BTreeMap<Expr, Hidden> = BTreeMap::new();
        find_hidden(&mut node.body, Some(block), &mut hidden);
        let address = format!("{}.{}", node.key.ty, node.label);
        let mut replacements: HashMap<Expr, Expr> = HashMap::new();
        for (stand_in, Hidden { name, sensitive }) in hidden {
            let variable = self.name_for(node, &name);
            let (source, description, unread) = if let Expr::Unreadable(unset) = &stand_in {
                let unset = unset.children().next().cloned().unwrap_or_default();
                let description = format!(
                    "The {name} of {address}. It cannot be read back, so set it only to change it or to build afresh."
                );
                (
                    Source::Optional(unset),
                    description,
                    Some(format!("its {name} cannot be read, and is the optional variable {variable}")),
                )
            } else {
                let value = secrets.and_then(|secrets| secrets.get(&node.key, &name));
                let unread = value
                    .is_none()
                    .then(|| format!("the variable {variable} needs a value: the secrets file has none for it"));
                (Source::Secret(value.map(str::to_owned)), format!("The secret {name} of {address}."), unread)
            };
            self.findings.extend(unread.map(|reason| Finding::new(Kind::Unread, reason).about(&node.key)));
            replacements.insert(stand_in, Root::Variable(variable.clone()).whole());
            self.declared.push(Variable { name: variable, description, ty: "string".into(), sensitive, source });
        }
        for expr in node.body.values_mut().filter(|_| !replacements.is_empty()) {
            expr.rewrite(&mut |expr| {
                if matches!(expr, Expr::Secret(_) | Expr::Unreadable(_))
                    && let Some(variable) = replacements.get(expr)
                {
                    *expr = variable.clone();
                }
            });
        }
    }

    /// `order` gives the nodes that are written, in the order in which they get to name a variable.
    pub fn for_foreign_ids(&mut self, graph: &mut Graph, order: &[usize]) -> Result<(), Error> {
        let kinds: Vec<&String> = graph.rules.foreign_ids.keys().collect();
        let patterns = RegexSet::new(graph.rules.foreign_ids.values().map(|pattern| format!("^(?:{pattern})$")))?;
        let mut seen = BTreeSet::new();
        let mut found: Vec<(usize, String, usize)> = Vec::new();
        for at in order {
            let mut look = |expr: &Expr| {
                if let Some(text) = expr.as_text()
                    && let Some(kind) = patterns.matches(text).iter().next()
                    && seen.insert(text.to_owned())
                {
                    found.push((kind, text.to_owned(), *at));
                }
            };
            graph.nodes[*at].body.values().for_each(|expr| expr.visit(&mut look));
        }
        let reasons: HashMap<&str, &str> = graph
            .findings
            .iter()
            .filter(|finding| finding.kind == Kind::Skipped)
            .filter_map(|finding| Some((finding.id.as_deref()?, finding.reason.as_str())))
            .collect();
        let mut counts = vec![0; kinds.len()];
        found.iter().for_each(|(kind, ..)| counts[*kind] += 1);
        let mut replacements: HashMap<String, Expr> = HashMap::new();
        for (kind, id, user) in found {
            let node = &graph.nodes[user];
            let name = if counts[kind] == 1 { self.names.claim(kinds[kind]) } else { self.name_for(node, kinds[kind]) };
            let why =
                reasons.get(id.as_str()).map(|reason| format!(" It is not imported: {reason}.")).unwrap_or_default();
            let description = format!("An existing resource that {}.{} uses.{why}", node.key.ty, node.label);
            replacements.insert(id.clone(), Root::Variable(name.clone()).whole());
            self.declared.push(Variable {
                name,
                description,
                ty: "string".into(),
                sensitive: false,
                source: Source::Given(Expr::Text(id)),
            });
        }
        for expr in graph.nodes.iter_mut().flat_map(|node| node.body.values_mut()).filter(|_| !replacements.is_empty())
        {
            expr.rewrite(&mut |expr| {
                if let Some(variable) = expr.as_text().and_then(|text| replacements.get(text)) {
                    *expr = variable.clone();
                }
            });
        }
        Ok(())
    }
}

/// Gathers the stand-ins, after wrapping each unreadable one with its argument's name so that no two are equal.
fn find_hidden(body: &mut Body, block: Option<&Block>, hidden: &mut BTreeMap<Expr, Hidden>) {
    for (argument, expr) in body {
        if expr.blocks().is_some() {
            let inner = block.and_then(|block| block.blocks.get(argument)).map(|nested| &nested.block);
            let elements: Vec<&mut Expr> =
                if matches!(expr, Expr::Block(_)) { vec![expr] } else { expr.children_mut().collect() };
            for element in elements {
                if let Expr::Block(body) = element {
                    find_hidden(body, inner, hidden);
                }
            }
            continue;
        }
        let sensitive =
            block.and_then(|block| block.attributes.get(argument)).is_some_and(|attribute| attribute.sensitive);
        expr.rewrite(&mut |expr| {
            let name = match expr {
                Expr::Secret(name) => name.clone(),
                Expr::Unreadable(unset) => {
                    **unset =
                        Expr::List(vec![std::mem::take(unset), Expr::text(format!("{argument} {}", hidden.len()))]);
                    argument.clone()
                }
                _ => return,
            };
            hidden.entry(expr.clone()).or_insert(Hidden { name, sensitive }).sensitive &= sensitive;
        });
    }
}
