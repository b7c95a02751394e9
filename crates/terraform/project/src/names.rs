//! The names that the root module uses, and what new code can share with it.

use std::collections::{BTreeMap, BTreeSet};

use unclick_model::{Reference, Root, Step};

use crate::module::Module;
use crate::moves::Endpoint;
use crate::{Project, syntax};

/// The names that are taken in the root module, by kind of block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    /// Types and labels, with those that only a `moved`, `removed` or `import` block mentions.
    pub resources: BTreeSet<(String, String)>,
    pub data: BTreeSet<(String, String)>,
    pub variables: BTreeSet<String>,
    pub locals: BTreeSet<String>,
    pub calls: BTreeSet<String>,
}

impl Names {
    pub(crate) fn of(module: &Module) -> Self {
        let mut names = Self {
            resources: module.resources.keys().cloned().collect(),
            data: module.data.keys().chain(module.scoped_data.keys()).cloned().collect(),
            variables: module.variables.keys().cloned().collect(),
            locals: module.locals.keys().cloned().collect(),
            calls: module.calls.keys().cloned().collect(),
        };
        for mention in module.history.iter().flat_map(|block| [block.get("from"), block.get("to")]).flatten() {
            let (steps, _) = syntax::leading_steps(mention);
            let Some(Endpoint { mut parts, ty }) = steps.get(..2).and_then(Endpoint::of) else { continue };
            let label = parts.remove(0).label;
            match ty {
                Some(ty) => names.resources.insert((ty, label)),
                None => names.calls.insert(label),
            };
        }
        names
    }
}

impl Project {
    /// The names that new code must avoid.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The locals that are plain references, each with that reference's code.
    pub fn references(&self) -> BTreeMap<String, String> {
        let code = |steps: Vec<Step>| match steps.split_first()? {
            // An iterator is printed as its bare name, which suits any first word.
            (Step::Attribute(first), path) => {
                Some(Reference { root: Root::Iterator(first.clone()), path: path.into() })
            }
            _ => None,
        };
        let locals = self.tree.root().locals.iter();
        locals.filter_map(|(name, value)| Some((name.clone(), code(syntax::steps(value)?)?.to_string()))).collect()
    }

    /// The data sources that have no arguments at all.
    pub fn bare_data(&self) -> BTreeSet<(String, String)> {
        let data = self.tree.root().data.iter();
        data.filter(|(_, block)| block.arguments.is_empty() && block.blocks.is_empty())
            .map(|(key, _)| key.clone())
            .collect()
    }
}
