//! What the code says about one resource.

use std::collections::BTreeSet;

use hcl::edit::Ident;
use hcl::edit::expr::Expression;
use serde_json::json;
use unclick_model::{Address, InstanceKey, Managed, Step};

use crate::block::Block;
use crate::module::Module;
use crate::moves::Endpoint;
use crate::{MAX_HOPS, Project, syntax};

const META_ARGUMENTS: [&str; 7] =
    ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"];

impl Project {
    pub(crate) fn block(&self, address: &Address) -> Option<&Block> {
        let module = *self.tree.along(&address.calls).get(address.calls.len())?;
        module.resources.get(&(address.ty.clone(), address.instance.label.clone()))
    }

    /// Whether a block declares it. A key passes unless the code shows that there is no such instance.
    pub fn declares(&self, address: &Address) -> bool {
        let Some(resource) = self.block(address) else { return false };
        let modules = self.tree.along(&address.calls);
        let mut calls = modules.iter().zip(&address.calls);
        calls.all(|(module, call)| {
            module.calls.get(&call.label).is_some_and(|block| module.has(block, call.key.as_ref()))
        }) && modules[address.calls.len()].has(resource, address.instance.key.as_ref())
    }

    /// The folder of its module, without links, unless `init` fetches that or one around it.
    pub fn local_folder(&self, address: &Address) -> Option<&std::path::Path> {
        self.tree.local_folder(&address.calls)
    }

    /// The arguments and nested blocks that its block sets and does not ignore.
    pub fn written(&self, address: &Address) -> Option<BTreeSet<String>> {
        let block = self.block(address)?;
        let arguments = block.arguments.iter().filter(|(_, value)| !value.is_null()).map(|(name, _)| name.as_str());
        let names = arguments.chain(block.blocks.iter().map(Block::name));
        let kept = names.filter(|name| !META_ARGUMENTS.contains(name) && !ignores(block, name));
        Some(kept.map(String::from).collect())
    }

    /// The objects that import blocks name outright, whether or not they have been applied.
    pub fn pending_imports(&self) -> Vec<Managed> {
        let read = |block: &Block| {
            let address = Endpoint::literal(block.get("to")?)?.address()?;
            // The parts of an identity are attributes of the object.
            let identity = || {
                let parts = block.get("identity")?.as_object()?.iter();
                Some(parts.filter_map(|(name, part)| Some((syntax::key(name)?, part.expr().as_str()?))).collect())
            };
            Some(Managed {
                provider: String::new(),
                attributes: block.text("id").map(|id| json!({ "id": id })).or_else(identity)?,
                written: self.written(&address),
                source: block.place.clone(),
                address,
            })
        };
        self.tree.root().history.iter().filter(|block| block.kind == "import").filter_map(read).collect()
    }
}

/// Whether `ignore_changes` covers all of an argument. Its entries are quoted in JSON and in old code.
fn ignores(block: &Block, argument: &str) -> bool {
    let says = |entry: &Expression, name| entry.as_variable().map(Ident::as_str).or(entry.as_str()) == Some(name);
    block.all("lifecycle").filter_map(|lifecycle| lifecycle.get("ignore_changes")).any(|list| match list.as_array() {
        Some(entries) => entries.iter().any(|entry| says(entry, argument)),
        None => says(list, "all"),
    })
}

impl Module {
    /// Whether one of its blocks may have an instance with this key.
    fn has(&self, block: &Block, key: Option<&InstanceKey>) -> bool {
        match (key, block.get("count"), block.get("for_each")) {
            (None, None, None) => {
                let mut switches = block.all("lifecycle").filter_map(|lifecycle| lifecycle.get("enabled"));
                switches.all(|enabled| self.source_of(enabled).as_bool() != Some(false))
            }
            (Some(InstanceKey::Index(index)), Some(count), _) => {
                syntax::index(self.source_of(count)).is_none_or(|count| *index < count)
            }
            (Some(InstanceKey::Text(key)), _, Some(each)) => {
                let may_be_it = |candidate: Option<&str>| candidate.is_none_or(|candidate| candidate == key);
                match self.source_of(each) {
                    Expression::Array(items) => items.iter().any(|item| may_be_it(item.as_str())),
                    Expression::Object(items) => items.iter().any(|(item_key, _)| may_be_it(syntax::key(item_key))),
                    _ => true,
                }
            }
            _ => false,
        }
    }

    /// Looks through locals and conversions.
    fn source_of<'a>(&'a self, expr: &'a Expression) -> &'a Expression {
        let behind = |expr: &&'a Expression| match (
            expr.as_func_call().and_then(syntax::call),
            syntax::steps(expr).as_deref(),
        ) {
            (Some(("toset" | "tomap", arguments)), _) => arguments.first().copied(),
            (_, Some([Step::Attribute(root), Step::Attribute(name)])) if root == "local" => self.locals.get(name),
            _ => None,
        };
        std::iter::successors(Some(expr), |expr| behind(expr).map(syntax::bare)).take(MAX_HOPS).last().unwrap_or(expr)
    }
}
