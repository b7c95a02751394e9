//! Puts the linked graph together as flat code, has it folded, and makes a program of the result.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use regex::{Captures, Regex};
use unclick_model::outline::Outline;
use unclick_model::program::{DataBlock, Dependency, Import, Module, Program, ResourceBlock, RootModule, Variable};
use unclick_model::rules::Rules;
use unclick_model::{Address, Block, Body, Expr, Finding, Kind, Root, Secrets, Snapshot};

use crate::assemble::ambient::use_ambient_values;
use crate::assemble::arrange::arrange;
use crate::assemble::host::refer_to_existing;
use crate::assemble::leave_out::leave_out;
use crate::assemble::placement::Placement;
use crate::assemble::prefixes::write_prefixes;
use crate::assemble::roots::Facts;
use crate::assemble::separate::separate;
use crate::assemble::unproven::refer_to_unproven;
use crate::fold::{Folded, Scope, Unfolded, Unit, fold};
use crate::load::elements::rewrite_set_references;
use crate::load::lineage::lineage;
use crate::load::node::{Graph, Node, sort_sets, target};
use crate::name::files::Files;
use crate::name::labels::{FixedLabels, labels, labels_in_root};
use crate::name::outline::outline;
use crate::name::pinned::Pinned;
use crate::name::systems::Systems;
use crate::variables::declare::{Variables, given};
use crate::{Error, Existing, Host, Layout, Options, Pins};

pub(crate) fn assemble(
    mut graph: Graph,
    snapshot: &Snapshot,
    secrets: Option<&Secrets>,
    options: &Options,
) -> Result<Program, Error> {
    let (rules, host) = (graph.rules, options.host.as_ref());
    let (mut pins, refusals) = options.pins.validated(options);
    let (systems, mut unmatched) = arrange(&graph, options, &mut pins)?;
    let mut variables = Variables::avoiding(host.into_iter().flat_map(|host| host.variables.iter().cloned()));
    let account = (host.is_none() && !options.standalone).then(|| allowed_account(&mut variables, snapshot, rules));
    unmatched.extend(leave_out(&mut graph, &systems, &options.systems, Some(&mut variables)));
    let (mut placement, pinned) =
        (Placement::new(rules, snapshot, options), Pinned::new(&graph, options, &pins, &systems));
    let root_labels = (options.layout == Layout::Environment).then(|| labels_by_folder(&graph, &systems, &pinned));
    let global_labels =
        labels_in_root(&graph, &systems, &FixedLabels { are_independent: options.standalone, ..pinned.in_root() });
    let local_labels = labels(&graph, Some(&systems), &pinned.in_systems(&systems));
    let outline = Outline { unmatched, ..outline(&graph, &systems, &local_labels) };
    graph.nodes.iter_mut().zip(global_labels).for_each(|(node, label)| node.label = label);
    let mut files = Files::avoiding(host.into_iter().flat_map(|host| host.files.iter().cloned()));
    if host.is_some() {
        refer_to_existing(&mut graph, &mut variables);
    }
    refer_to_unproven(&mut graph, &mut variables, options);
    let mut order = writing_order(&graph);
    let blocks: HashMap<&String, Block> =
        snapshot.schemas.iter().map(|(ty, schema)| Ok((ty, schema.read()?.block))).collect::<Result<_, Error>>()?;
    let no_schema = Block::default();
    for at in order.iter().filter(|at| **at < local_labels.len()) {
        let node = &mut graph.nodes[*at];
        let block = blocks.get(&node.key.ty).unwrap_or(&no_schema);
        variables.for_hidden_values(node, &local_labels[*at], block, secrets);
        files.name_after(node);
    }
    if !options.standalone {
        variables.for_foreign_ids(&mut graph, &order)?;
    }

    let mut flat = flatten(&mut graph, &order, &mut placement, &pinned);
    flat.module.variables = variables.declared;
    order.truncate(flat.units.len());
    if let Some(labels) = root_labels {
        flat.units.iter_mut().zip(&order).for_each(|(unit, at)| unit.block.label.clone_from(&labels[*at]));
    }
    let nodes: Vec<&Node> = order.iter().map(|at| &graph.nodes[*at]).collect();
    let systems = Systems { of: order.iter().map(|at| systems.of[*at]).collect(), all: systems.all };
    let separated = options.layout.has_folders().then(|| separate(&mut flat, &nodes, &systems, &mut placement));
    let (mut findings, uses) = separated.unwrap_or_default();
    // Nothing is linked from here on, and folding needs the room.
    graph.nodes.iter_mut().for_each(|node| node.attributes.clear());
    let nodes: Vec<&Node> = order.iter().map(|at| &graph.nodes[*at]).collect();
    if !options.standalone {
        write_prefixes(&mut flat, &nodes, &blocks);
        use_ambient_values(&mut flat, snapshot, rules, &placement)?;
    }
    host.inspect(|host| host.share_ambient_values(&mut flat));
    let mut settings = Facts { rules, options, pins: &pins, nodes: &nodes, systems: &systems, schemas: &blocks }
        .settle_roots(&mut flat);
    flat.module.data.sort();
    flat.module.variables.sort_by(|one, other| one.name.cmp(&other.name));
    let local_labels = order.iter().map(|at| local_labels[*at].clone()).collect();
    let mut folded = fold(
        Unfolded { rules, flat, systems, local_labels, reserved: pinned.reserved(), vacated: pinned.vacated },
        options,
    );
    update_descriptions(&mut folded, &nodes)?;
    let (mut provider_arguments, mut account_check) = (snapshot.provider_arguments.clone(), None);
    if let Some(variable) = account.flatten() {
        account_check = rules.account_check.clone().map(|check| (check, variable.name.clone()));
        let listed = Expr::List(vec![Root::Variable(variable.name.clone()).whole()]);
        provider_arguments.extend(account_check.is_none().then(|| (rules.allowed_accounts_argument.clone(), listed)));
        folded.roots.values_mut().for_each(|root| root.variables.insert(0, variable.clone()));
    }
    for module in folded.roots.values_mut().chain(folded.modules.values_mut()) {
        rewrite_set_references(module, rules);
    }

    let imports = imports(&folded, &nodes, &pins, host, &mut placement, &mut findings);
    let needed_to_plan = needed_to_plan(&folded, &nodes);
    let mut roots = root_modules(folded.roots, uses);
    let paths = place_imports(&mut roots, imports, folded.addresses, files);
    roots.values_mut().for_each(|root| settings.hand_to(root));
    findings.extend(graph.findings.iter().cloned().chain(variables.findings).chain(refusals));
    findings.sort();
    findings.dedup();
    provider_arguments
        .extend((!placement.home.is_empty()).then(|| (rules.region_argument.clone(), Expr::text(placement.home))));
    Ok(Program {
        provider: snapshot.provider.clone(),
        provider_arguments,
        account_check,
        aliases: placement.into_aliases(),
        roots: roots.into_values().collect(),
        modules: folded.modules,
        files: paths,
        leading_keys: rules.leading_keys.clone(),
        dialect: rules.dialect.clone(),
        region_argument: rules.region_argument.clone(),
        needed_to_plan,
        findings,
        outline,
    })
}

/// For each node, a label that is unique in its root module, and does not repeat that one's name.
fn labels_by_folder(graph: &Graph, systems: &Systems, pinned: &Pinned) -> Vec<String> {
    let roots = systems.roots();
    labels(graph, Some(&roots), &pinned.in_roots(&roots))
}

/// Gives each import to its root module. Returns the paths of the resources' files, each with its name beside the snapshot.
fn place_imports(
    roots: &mut BTreeMap<String, RootModule>,
    imports: Vec<Import>,
    addresses: Vec<(String, Address)>,
    mut files: Files,
) -> BTreeMap<String, String> {
    let mut paths = BTreeMap::new();
    for (import, (folder, _)) in imports.into_iter().zip(addresses) {
        let own_files = files.by_resource.remove(&import.key).into_iter().flatten();
        paths.extend(
            own_files.map(|(path, source)| (format!("{folder}/{path}").trim_start_matches('/').to_owned(), source)),
        );
        roots.entry(folder).or_default().imports.push(import);
    }
    paths
}

/// Both maps are by folder, and so is the result.
fn root_modules(
    modules: BTreeMap<String, Module>,
    mut uses: BTreeMap<String, BTreeSet<String>>,
) -> BTreeMap<String, RootModule> {
    let root = |(folder, module): (String, Module)| {
        let uses = uses.remove(&folder).into_iter().flatten().collect();
        (folder.clone(), RootModule { folder, module, uses, ..RootModule::default() })
    };
    modules.into_iter().map(root).collect()
}

/// The variable by which the code refuses another account's credentials. Every root module declares it.
fn allowed_account(variables: &mut Variables, snapshot: &Snapshot, rules: &Rules) -> Option<Variable> {
    let place = &rules.dialect.wording.place;
    let judge = if rules.account_check.is_some() { "A plan" } else { "The provider" };
    let description = format!("The {place} that this code is for. {judge} refuses the credentials of any other.");
    (rules.account_check.is_some() || !rules.allowed_accounts_argument.is_empty()).then_some(())?;
    variables.add(given(format!("{place}_id"), description, &snapshot.account));
    variables.declared.pop()
}

fn needed_to_plan(folded: &Folded, nodes: &[&Node]) -> BTreeMap<String, BTreeSet<Address>> {
    let mut blocks: BTreeMap<String, BTreeSet<Address>> = BTreeMap::new();
    for id in folded.targets.iter().flatten().filter(|id| nodes[**id].rules.is_needed_to_plan) {
        let (folder, address) = &folded.addresses[*id];
        blocks.entry(folder.clone()).or_default().insert(address.block());
    }
    blocks
}

/// Makes an import for each of `nodes`.
fn imports(
    folded: &Folded,
    nodes: &[&Node],
    pins: &Pins,
    host: Option<&Host>,
    placement: &mut Placement,
    findings: &mut Vec<Finding>,
) -> Vec<Import> {
    let placed: Vec<_> =
        nodes.iter().zip(&folded.addresses).map(|(node, (folder, to))| (&node.key, folder, to)).collect();
    let (histories, notes) = pins.histories(&placed, host);
    findings.extend(notes);
    let declared: LazyCell<HashSet<_>, _> =
        LazyCell::new(|| folded.addresses.iter().map(|(folder, to)| (folder, to.block())).collect());
    let former_blocks = |id: usize| {
        let (folder, former) = (&folded.addresses[id].0, nodes[id].profile.as_ref()?.former_key.as_ref()?);
        let pin = pins.by_key.get(former).filter(|pin| pin.folder == *folder)?;
        let blocks = pin.earlier.iter().chain([&pin.address]).map(Address::block);
        Some(blocks.filter(|block| !declared.contains(&(folder, block.clone()))).collect())
    };
    let import = |(id, earlier): (usize, Vec<_>)| {
        let (Node { key, unproven, .. }, to) = (nodes[id], &folded.addresses[id].1);
        findings.extend(unproven.as_ref().map(|reason| Finding::new(Kind::Unproven, reason).about(key)));
        let after: BTreeSet<_> = folded.targets[id].iter().map(|other| folded.addresses[*other].1.block()).collect();
        Import {
            identity: nodes[id].import_identity.clone(),
            alias: placement.alias(key),
            earlier,
            after: after.into_iter().collect(),
            former_key: nodes[id].profile.as_ref().and_then(|profile| profile.former_key.clone()),
            former_blocks: former_blocks(id).unwrap_or_default(),
            unproven: unproven.clone(),
            is_prerequisite: nodes[id].is_prerequisite,
            holds_data: nodes[id].rules.holds_data,
            sensitive: nodes[id].sensitive.clone(),
            echo: placement.rules.echoes.get(&key.ty).cloned(),
            ..Import::new(to.clone(), placement.import_id(key), key.clone())
        }
    };
    histories.into_iter().enumerate().map(import).collect()
}

/// Each resource followed by its children, types in the catalogue's order; then the data sources in use.
pub(crate) fn writing_order(graph: &Graph) -> Vec<usize> {
    let nodes = &graph.nodes;
    let place = |at: usize| {
        let in_file =
            lineage(at, |at| nodes[*at].parent.filter(|parent| nodes[*parent].rules.file == nodes[*at].rules.file));
        let mut places: Vec<_> =
            in_file.map(|at| (nodes[at].rules.rank, &nodes[at].key.ty, &nodes[at].label)).collect();
        places.reverse();
        (nodes[at].is_lookup, &nodes[at].rules.file, places)
    };
    let mut order = graph.in_use();
    order.sort_by_cached_key(|at| place(*at));
    order
}

/// One plain block for each node in `order`. Resources now refer to each other by their places in it.
fn flatten(graph: &mut Graph, order: &[usize], placement: &mut Placement, pinned: &Pinned) -> Scope {
    let rules = graph.rules;
    let mut ids = vec![0; graph.nodes.len()];
    order.iter().enumerate().for_each(|(id, at)| ids[*at] = id);
    let root = |(node, id): (&Node, &usize)| {
        if node.is_lookup { Root::Data { ty: node.key.ty.clone(), label: node.label.clone() } } else { Root::Node(*id) }
    };
    let roots: Vec<Root> = graph.nodes.iter().zip(&ids).map(root).collect();
    let dependency_target =
        |(node, root): (&Node, &Root)| node.existing.map_or_else(|| root.clone(), Existing::dependency_target);
    let dependency_targets: Vec<Root> = graph.nodes.iter().zip(&roots).map(dependency_target).collect();
    let parents: Vec<Option<usize>> =
        graph.nodes.iter().map(|node| node.parent.filter(|at| !graph.nodes[*at].is_lookup).map(|at| ids[at])).collect();
    let mut scope = Scope { units: Vec::with_capacity(order.len()), ..Scope::default() };
    for (id, at) in order.iter().enumerate() {
        let node = &mut graph.nodes[*at];
        let mut body = std::mem::take(&mut node.body);
        for expr in body.values_mut() {
            expr.reroot(|expr| Some(roots[target(expr)?].clone()));
            sort_sets(expr, &rules.leading_keys);
        }
        body.extend(placement.arguments(&node.key));
        if node.is_lookup {
            scope.module.data.push(DataBlock { ty: node.key.ty.clone(), label: node.label.clone(), body });
        } else {
            scope.units.push(Unit {
                id,
                parent: parents[*at],
                place: pinned.binding_place(*at),
                block: resource_block(node, body, &dependency_targets),
            });
        }
    }
    scope
}

fn resource_block(node: &Node, body: Body, roots: &[Root]) -> ResourceBlock {
    let mut depends_on: Vec<Dependency> = Vec::new();
    for (wait, targets) in &node.waits {
        let mut on: Vec<Expr> = targets.iter().map(|at| roots[*at].clone().whole()).collect();
        on.retain(|target| !depends_on.iter().any(|known| known.on.contains(target)));
        depends_on.extend((!on.is_empty()).then(|| Dependency { on, because: wait.because.clone() }));
    }
    ResourceBlock {
        ty: node.key.ty.clone(),
        label: node.label.clone(),
        file: node.rules.file.clone(),
        for_each: None,
        count: None,
        body,
        first: node.rules.first.clone(),
        depends_on,
        ignored: node.ignored.clone(),
        comments: node.comments.clone(),
        guard: node.guard.clone(),
        prevent_destroy: node.rules.holds_data,
        unproven: node.unproven.clone(),
    }
}

/// Variables are described before folding, by addresses that it may change.
fn update_descriptions(folded: &mut Folded, nodes: &[&Node]) -> Result<(), Error> {
    let moved: HashMap<String, String> = nodes
        .iter()
        .zip(&folded.addresses)
        .map(|(node, (_, to))| (format!("{}.{}", node.key.ty, node.label), to.to_string()))
        .collect();
    let address = Regex::new(r"[a-z0-9_]+\.[a-z0-9_]+")?;
    for variable in folded.roots.values_mut().flat_map(|module| &mut module.variables) {
        let update = |found: &Captures| moved.get(&found[0]).map_or(&found[0], String::as_str).to_owned();
        variable.description = address.replace_all(&variable.description, update).into_owned();
    }
    Ok(())
}
