//! Follows `moved` blocks.

use std::cmp::Reverse;
use std::collections::HashSet;

use hcl::edit::expr::Expression;
use unclick_model::{Address, Instance, InstanceKey, Step};

use crate::block::Block;
use crate::{Project, syntax};

/// A module call or a resource, as `moved`, `removed` and `import` blocks name them.
#[derive(Clone, Debug)]
pub(crate) struct Endpoint {
    /// The calls, followed by the resource if there is one.
    pub parts: Vec<Instance>,
    pub ty: Option<String>,
}

impl Endpoint {
    /// Reads the steps of a reference as module calls and a resource.
    pub fn of(mut steps: &[Step]) -> Option<Self> {
        let mut parts = Vec::new();
        while let [Step::Attribute(ty), Step::Attribute(label), rest @ ..] = steps {
            let key = match rest.first() {
                Some(Step::Index(index)) => Some(InstanceKey::Index(*index)),
                Some(Step::Key(text)) => Some(InstanceKey::Text(text.clone())),
                _ => None,
            };
            steps = &rest[usize::from(key.is_some())..];
            parts.push(Instance { label: label.clone(), key });
            if ty != "module" || steps.is_empty() {
                return steps.is_empty().then(|| Self { parts, ty: (ty != "module").then(|| ty.clone()) });
            }
        }
        None
    }

    /// Reads an expression that is a reference with only literal keys.
    pub fn literal(expr: &Expression) -> Option<Self> {
        Self::of(&syntax::steps(expr)?)
    }

    /// The resource's address; None for a module call.
    pub fn address(mut self) -> Option<Address> {
        Some(Address { instance: self.parts.pop()?, calls: self.parts, ty: self.ty? })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Move {
    from: Endpoint,
    to: Endpoint,
}

impl Move {
    /// Reads a module's moves, the narrowest first, since Terraform moves what is inside a module before the module.
    pub fn all(blocks: &[Block]) -> Vec<Self> {
        let read = |block: &Block| {
            Some(Self { from: Endpoint::literal(block.get("from")?)?, to: Endpoint::literal(block.get("to")?)? })
        };
        let mut moves: Vec<Self> = blocks.iter().filter_map(read).collect();
        moves.sort_by_key(|moved| Reverse(moved.from.parts.len()));
        moves
    }

    /// Where it takes an address, if it is declared `depth` calls down that address.
    fn apply(&self, address: &Address, depth: usize) -> Option<Address> {
        let (from, to) = (self.from.parts.split_last()?, self.to.parts.split_last()?);
        let inside = address.calls[depth..].strip_prefix(from.1)?;
        let (subject, below) = match &self.from.ty {
            Some(ty) => (*ty == address.ty && inside.is_empty()).then_some((&address.instance, inside))?,
            None => inside.split_first()?,
        };
        // With no key on either side, every instance moves and keeps its key.
        let is_whole = from.0.key.is_none() && to.0.key.is_none();
        if subject.label != from.0.label || !(is_whole || subject.key == from.0.key) {
            return None;
        }
        let moved = Instance { label: to.0.label.clone(), key: if is_whole { subject } else { to.0 }.key.clone() };
        let calls = [&address.calls[..depth], to.1].concat();
        match (&self.from.ty, &self.to.ty) {
            (Some(_), Some(ty)) => Some(Address { calls, ty: ty.clone(), instance: moved }),
            (None, None) => Some(Address { calls: [&calls[..], &[moved], below].concat(), ..address.clone() }),
            _ => None,
        }
    }
}

impl Project {
    /// Where the next plan puts the object that a state holds at this address.
    pub fn current_address(&self, address: &Address) -> Address {
        let mut address = address.clone();
        // Each block acts once, so a cycle ends.
        let mut used = HashSet::new();
        loop {
            let modules = self.tree.along(&address.calls).into_iter().enumerate().rev();
            let mut moves = modules.flat_map(|(depth, module)| module.moves.iter().map(move |moved| (depth, moved)));
            let next = moves
                .find_map(|(depth, moved)| moved.apply(&address, depth).filter(|_| used.insert(&raw const *moved)));
            let Some(next) = next else { break };
            address = next;
        }
        // Adding or dropping `count` moves the only instance without a block that says so.
        if let Some(block) = self.block(&address).filter(|block| block.get("for_each").is_none()) {
            match (&address.instance.key, block.get("count")) {
                (None, Some(_)) => address.instance.key = Some(InstanceKey::Index(0)),
                (Some(InstanceKey::Index(0)), None) => address.instance.key = None,
                _ => {}
            }
        }
        address
    }
}
