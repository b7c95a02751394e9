//! Puts the labelled graph together as a program.

use std::collections::{BTreeMap, HashMap};

use unclick_model::program::{DataBlock, Dependency, Import, Module, Program, ResourceBlock};
use unclick_model::{Block, Body, Expr, Finding, Kind, Reference, Root, Secrets, Snapshot};

use crate::Error;
use crate::ambient::use_ambient_values;
use crate::node::{Graph, Node};
use crate::variables::Variables;
use crate::words::Namespace;

pub(crate) fn assemble(mut graph: Graph, snapshot: &Snapshot, secrets: Option<&Secrets>) -> Result<Program, Error> {
    let rules = graph.rules;
    let order = writing_order(&graph);
    let blocks: HashMap<&String, Block> =
        snapshot.schemas.iter().map(|(ty, schema)| Ok((ty, schema.read()?.block))).collect::<Result<_, Error>>()?;
    let mut variables = Variables::default();
    let mut files = Files::default();
    for at in &order {
        let node = &mut graph.nodes[*at];
        variables.for_hidden_values(node, blocks.get(&node.key.ty).unwrap_or(&Block::default()), secrets);
        files.name_after(node);
    }
    variables.for_foreign_ids(&mut graph, &order)?;

    let home = &snapshot.regions[0];
    let roots: Vec<Root> = graph.nodes.iter().map(root).collect();
    let mut module = Module { variables: variables.declared, ..Module::default() };
    let mut imports = Vec::new();
    let mut findings = [graph.findings, variables.findings].concat();
    for at in order {
        let node = &mut graph.nodes[at];
        let mut body = std::mem::take(&mut node.body);
        body.values_mut().for_each(|expr| expr.rewrite(&mut |expr| resolve(expr, &roots, &rules.leading_keys)));
        if let Some(region) = node.key.region.as_ref().filter(|region| *region != home) {
            body.insert(rules.region_argument.clone(), Expr::text(region));
        }
        if node.is_lookup {
            module.data.push(DataBlock { ty: node.key.ty.clone(), label: node.label.clone(), body });
            continue;
        }
        findings.extend(node.unproven.as_ref().map(|reason| Finding::new(Kind::Unproven, reason).about(&node.key)));
        let to = Reference { root: roots[at].clone(), path: Vec::new() };
        imports.push(Import {
            to,
            id: rules.import_id(&node.key, home),
            key: node.key.clone(),
            unproven: node.unproven.clone(),
        });
        module.resources.push(resource_block(node, body, &roots));
    }
    use_ambient_values(&mut module, snapshot, rules)?;
    module.data.sort();
    module.variables.sort_by(|one, other| one.name.cmp(&other.name));
    findings.sort();
    findings.dedup();
    Ok(Program {
        provider: snapshot.provider.clone(),
        provider_arguments: snapshot
            .provider_arguments
            .clone()
            .into_iter()
            .chain([(rules.region_argument.clone(), Expr::text(home))])
            .collect(),
        root: module,
        imports,
        files: files.sources,
        leading_keys: rules.leading_keys.clone(),
        findings,
    })
}

fn root(node: &Node) -> Root {
    let (ty, label) = (node.key.ty.clone(), node.label.clone());
    if node.is_lookup { Root::Data { ty, label } } else { Root::Resource { ty, label } }
}

/// Each resource followed by its children, types in the catalogue's order; then the data sources in use.
fn writing_order(graph: &Graph) -> Vec<usize> {
    let nodes = &graph.nodes;
    let lineage = |at: usize| {
        let ancestors = std::iter::successors(Some(at), |at| {
            nodes[*at].parent.filter(|parent| nodes[*parent].rules.file == nodes[*at].rules.file)
        });
        // The bound guards against a snapshot whose parents form a ring.
        let mut places: Vec<_> =
            ancestors.take(8).map(|at| (nodes[at].rules.rank, &nodes[at].key.ty, &nodes[at].label)).collect();
        places.reverse();
        (nodes[at].is_lookup, &nodes[at].rules.file, places)
    };
    let mut order = graph.in_use();
    order.sort_by_cached_key(|at| lineage(*at));
    order
}

/// Gives a reference its address, and sorts a set by what the reader sees instead of by ids.
fn resolve(expr: &mut Expr, roots: &[Root], leading_keys: &[String]) {
    match expr {
        Expr::Ref(reference) => {
            if let Root::Node(at) = reference.root {
                reference.root = roots[at].clone();
            }
        }
        Expr::Set(items) => items.sort_by_cached_key(|item| {
            let leading =
                leading_keys.iter().filter(|_| matches!(item, Expr::Block(_))).filter_map(|key| item.at(key).cloned());
            (leading.collect::<Vec<_>>(), item.clone())
        }),
        _ => {}
    }
}

fn resource_block(node: &Node, body: Body, roots: &[Root]) -> ResourceBlock {
    let mut depends_on: Vec<Dependency> = Vec::new();
    for (wait, targets) in &node.waits {
        let mut on: Vec<Expr> = targets.iter().map(|at| roots[*at].clone().whole()).collect();
        on.retain(|target| !depends_on.iter().any(|known| known.on.contains(target)));
        on.sort();
        depends_on
            .extend((!on.is_empty()).then(|| Dependency { on, because: node.rules.waits[*wait].because.clone() }));
    }
    ResourceBlock {
        ty: node.key.ty.clone(),
        label: node.label.clone(),
        file: node.rules.file.clone(),
        body,
        first: node.rules.first.clone(),
        depends_on,
        ignored: node.ignored.clone(),
        prevent_destroy: node.rules.holds_data,
        unproven: node.unproven.clone(),
    }
}

/// The files beside the code, each named after its resource.
#[derive(Default)]
struct Files {
    sources: BTreeMap<String, String>,
    stems: Namespace,
}

impl Files {
    fn name_after(&mut self, node: &mut Node) {
        for expr in node.body.values_mut() {
            expr.rewrite(&mut |expr| {
                if let Expr::File(source) = expr {
                    let path = format!(
                        "files/{}.{}",
                        self.stems.claim(&node.label),
                        source.rsplit('.').next().unwrap_or_default()
                    );
                    self.sources.insert(path.clone(), std::mem::replace(source, path));
                }
            });
        }
    }
}
