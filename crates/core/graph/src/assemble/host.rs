//! The existing root module that new code joins: its objects are referred to, and its names avoided.

use std::collections::HashMap;

use unclick_model::{Address, Body, Expr, Reference, Root, Step};

use crate::assemble::separate::unique_lookups;
use crate::fold::Scope;
use crate::load::node::{Graph, target_attribute};
use crate::load::words::{Namespace, words};
use crate::variables::declare::Variables;
use crate::{Existing, Host};

impl Existing {
    /// The words of its address that say what it is for.
    pub(crate) fn words(&self) -> Vec<String> {
        let parts = self.address.calls.iter().chain([&self.address.instance]);
        let mut found: Vec<String> = parts
            .flat_map(|part| [part.label.clone(), part.step().as_ref().map(Step::bare).unwrap_or_default()])
            .flat_map(|text| words(&text))
            .filter(|word| !["this", crate::name::labels::MAIN].contains(&word.as_str()))
            .collect();
        found.dedup();
        found
    }

    /// What new code can wait for.
    pub(crate) fn dependency_target(&self) -> Root {
        match self.address.calls.first() {
            _ if self.is_deferred => Root::Iterator(self.address.to_string()),
            Some(call) => Root::Module(call.label.clone()),
            None => self.address.reference().root,
        }
    }

    fn reach(&self, attribute: &str) -> Option<Reference> {
        self.is_hosts.then_some(())?;
        let mut reference = match self.outputs.get(attribute) {
            _ if self.is_deferred => Reference { root: self.dependency_target(), path: Vec::new() },
            _ if self.address.calls.is_empty() => self.address.reference(),
            Some(output) => return Some(output.clone()),
            None => self.outputs.get("")?.clone(),
        };
        reference.path.extend(Step::path(attribute));
        Some(reference)
    }
}

/// Turns existing resources into mere lookups, once their orderings have been found.
pub(crate) fn existing_to_lookups(graph: &mut Graph) {
    let is_far: Vec<bool> =
        graph.nodes.iter().map(|node| node.existing.is_some_and(|existing| !existing.is_hosts)).collect();
    for node in &mut graph.nodes {
        if node.existing.is_some() {
            (node.is_lookup, node.body, node.waits) = (true, Body::new(), Vec::new());
        }
        node.waits.iter_mut().for_each(|(_, awaited)| awaited.retain(|other| !is_far[*other]));
    }
}

/// Reaches each existing resource by its address or an output, else through a data source, else as a variable.
pub(crate) fn refer_to_existing(graph: &mut Graph, variables: &mut Variables) {
    let lookups = unique_lookups(&Vec::from_iter(&graph.nodes));
    for user in 0..graph.nodes.len() {
        let mut body = std::mem::take(&mut graph.nodes[user].body);
        let mut reach = |expr: &Expr| {
            let (at, attribute) = target_attribute(expr)?;
            let (node, existing) = (&graph.nodes[at], graph.nodes[at].existing?);
            if let Some(direct) = existing.reach(&attribute) {
                return Some(Expr::Ref(direct.into()));
            }
            if lookups[at].is_some() && node.lookup_gives(&attribute) {
                return None;
            }
            let what = format!("{}, which no output or data source gives", existing.address);
            Some(variables.carrying(at, node, attribute, &what))
        };
        body.values_mut().for_each(|expr| expr.replace(&mut reach));
        graph.nodes[user].body = body;
    }
    for (node, arguments) in graph.nodes.iter_mut().zip(lookups).filter(|(node, _)| node.existing.is_some()) {
        node.body = arguments.unwrap_or_default();
    }
}

impl Host {
    /// Whether it has the address's block.
    pub(crate) fn declares(&self, address: &Address) -> bool {
        address.calls.is_empty() && self.resources.contains(&(address.ty.clone(), address.instance.label.clone()))
    }

    /// Uses the host's own data sources and locals for the account and the like, and otherwise avoids their names.
    pub(crate) fn share_ambient_values(&self, scope: &mut Scope) {
        let mut renames: HashMap<Root, Root> = HashMap::new();
        scope.module.data.retain_mut(|data| {
            if !data.body.is_empty() {
                return true;
            }
            let of_type = |(ty, label): &(String, String)| (*ty == data.ty).then(|| label.clone());
            let twin = self.bare_data.iter().find_map(of_type);
            let label =
                twin.clone().unwrap_or_else(|| Namespace::of(self.data.iter().filter_map(of_type)).claim(&data.label));
            let root = |label| Root::Data { ty: data.ty.clone(), label };
            renames.insert(root(std::mem::replace(&mut data.label, label.clone())), root(label));
            twin.is_none()
        });
        rename(scope, &std::mem::take(&mut renames));

        let mut names = Namespace::of(self.locals.iter().cloned());
        for (name, value) in std::mem::take(&mut scope.module.locals) {
            let is_twin = |code: &String| matches!(&value, Expr::Ref(reference) if reference.to_string() == *code);
            let twin = self.references.iter().find(|(_, code)| is_twin(code)).map(|(twin, _)| twin.clone());
            let new_name = twin.clone().unwrap_or_else(|| names.claim(&name));
            scope.module.locals.extend(twin.is_none().then(|| (new_name.clone(), value)));
            renames.insert(Root::Local(name), Root::Local(new_name));
        }
        rename(scope, &renames);
    }
}

fn rename(scope: &mut Scope, renames: &HashMap<Root, Root>) {
    scope.exprs_mut().for_each(|expr| expr.reroot(|expr| renames.get(expr.root()?).cloned()));
}
