//! Chooses each new block's module, and makes its references work from there.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use unclick_model::program::{DataBlock, Guard, PROVIDER, ResourceBlock, Source, Variable};
use unclick_model::{Address, Expr, Instance, InstanceKey, Reference, Root};

use super::NewCode;
use super::idioms::Idioms;
use crate::draft::{Draft, Thing, raw};
use crate::evaluate::DATA;
use crate::traced::ModuleInstance;

pub(super) struct Linked {
    pub addresses: Vec<Address>,
    /// None for a resource that is an entry.
    pub blocks: Vec<Option<ResourceBlock>>,
    /// What the root module needs of the support.
    pub data: Vec<DataBlock>,
    pub variables: BTreeSet<String>,
}

pub(super) struct Linker<'l, 'e> {
    draft: &'l mut Draft<'e>,
    code: &'l NewCode<'l>,
    /// The address of each resource that is an entry.
    entries: Vec<Option<Address>>,
    is_counted: bool,
    /// By type and label in the flat code.
    places: HashMap<(&'l str, &'l str), usize>,
    variables: HashMap<&'l str, &'l Variable>,
    idioms: BTreeMap<Vec<Instance>, Rc<Idioms>>,
    /// By module and type, the label of a data source that has no arguments.
    bare_data: BTreeMap<(Vec<Instance>, String), String>,
    linked: Linked,
}

pub(super) fn managed_address(root: &Root) -> Option<Address> {
    if let Root::Iterator(address) = root { address.parse().ok() } else { None }
}

/// Whether its resources may be in another account or region than the root module's.
pub(super) fn has_own_provider(instance: &ModuleInstance) -> bool {
    instance.call.as_ref().is_some_and(|call| {
        call.block.attribute("providers").is_some()
            || instance.module.all(PROVIDER).next().is_some()
            || has_own_provider(&call.scope.instance)
    })
}

fn values(block: &ResourceBlock) -> impl Iterator<Item = &Expr> {
    block.body.values().chain(block.guard.iter().flat_map(Guard::exprs))
}

impl<'l, 'e> Linker<'l, 'e> {
    pub fn new(
        draft: &'l mut Draft<'e>,
        code: &'l NewCode<'l>,
        entries: Vec<Option<Address>>,
        is_counted: bool,
    ) -> Self {
        let places =
            code.resources.iter().map(|new| (new.block.ty.as_str(), new.block.label.as_str())).zip(0..).collect();
        let variables = code.support.variables.iter().map(|variable| (variable.name.as_str(), variable)).collect();
        let (addresses, blocks, data, used, idioms, bare_data) = Default::default();
        let linked = Linked { addresses, blocks, data, variables: used };
        Self { draft, code, entries, is_counted, places, variables, idioms, bare_data, linked }
    }

    pub fn link(mut self) -> Option<Linked> {
        let mut homes: Vec<Vec<Instance>> = (0..self.code.resources.len()).map(|at| self.home(at)).collect();
        // A block follows what it uses into the root module, or each value would be handed down to it.
        while self.follow(&mut homes) {}
        for (at, calls) in homes.into_iter().enumerate() {
            let address = self.entries[at].clone().or_else(|| self.address(at, calls))?;
            self.linked.addresses.push(address);
        }
        for (at, new) in self.code.resources.iter().enumerate() {
            let block = if self.entries[at].is_none() { Some(self.block(at, &new.block)?) } else { None };
            self.linked.blocks.push(block);
        }
        Some(self.linked)
    }

    fn instance(&self, calls: &[Instance]) -> Option<&'e Rc<ModuleInstance>> {
        self.draft.editor.evaluation.modules.get(calls)
    }

    fn new_one(&self, root: &Root) -> Option<usize> {
        if let Root::Resource { ty, label } = root {
            self.places.get(&(ty.as_str(), label.as_str())).copied()
        } else {
            None
        }
    }

    fn idioms(&mut self, calls: &[Instance]) -> Rc<Idioms> {
        let find = || Rc::new(Idioms::of(self.draft.editor, calls, self.code.rules));
        self.idioms.entry(calls.to_vec()).or_insert_with(find).clone()
    }

    /// The innermost module around its closest relative that serves nothing else, and from which all is in reach.
    fn home(&mut self, at: usize) -> Vec<Instance> {
        let new = self.code.resources[at];
        if let Some(entry) = &self.entries[at] {
            return entry.calls.clone();
        }
        let calls =
            new.relatives.first().filter(|_| new.block.unproven.is_none()).map_or(&[][..], |first| &first.calls);
        let mut around = (1..=calls.len()).rev().map(|length| &calls[..length]);
        around.find(|calls| self.may_hold(calls, &new.block)).unwrap_or_default().to_vec()
    }

    fn may_hold(&mut self, calls: &[Instance], block: &ResourceBlock) -> bool {
        let (Some(instance), editor) = (self.instance(calls), self.draft.editor) else { return false };
        let is_repeated = calls.iter().any(|call| matches!(call.key, Some(InstanceKey::Text(_))));
        if instance.module.is_fetched || is_repeated || editor.is_shared(instance) || has_own_provider(instance) {
            return false;
        }
        let (idioms, mut trial, mut fits) = (self.idioms(calls), Draft::new(editor, self.draft.purpose), true);
        let mut check = |expr: &Expr| {
            let Some(Reference { root, path }) = expr.reference() else { return !matches!(expr, Expr::File(_)) };
            match (root, managed_address(root)) {
                (_, Some(address)) => trial.reach(instance, &Thing::Attribute(address, path.clone())).is_some(),
                (Root::Variable(name), _) => match self.variables.get(name.as_str()).map(|variable| &variable.source) {
                    Some(Source::Given(value)) => idioms.outside(value).is_some(),
                    Some(Source::Secret(Some(_))) => !editor.setup.keeps_old_files,
                    _ => false,
                },
                _ => matches!(root, Root::Local(_)) || self.new_one(root).is_some(),
            }
        };
        values(block).for_each(|value| value.visit(&mut |expr| fits &= check(expr)));
        let is_in_sight = |root: &Root| {
            managed_address(root)
                .map_or_else(|| self.new_one(root).is_some(), |address| address.calls.starts_with(calls))
        };
        fits && block.depends_on.iter().flat_map(|wait| &wait.on).filter_map(Expr::root).all(is_in_sight)
    }

    /// Returns whether any has moved.
    fn follow(&self, homes: &mut [Vec<Instance>]) -> bool {
        let mut has_moved = false;
        for (at, new) in self.code.resources.iter().enumerate().filter(|(at, _)| self.entries[*at].is_none()) {
            let mut is_apart = false;
            for value in values(&new.block).chain(new.block.depends_on.iter().flat_map(|wait| &wait.on)) {
                let is_outside = |other: usize| !homes[other].starts_with(&homes[at]);
                is_apart |= value.any(&|expr| expr.root().and_then(|root| self.new_one(root)).is_some_and(is_outside));
            }
            has_moved |= is_apart && !std::mem::take(&mut homes[at]).is_empty();
        }
        has_moved
    }

    fn address(&mut self, at: usize, calls: Vec<Instance>) -> Option<Address> {
        let (block, instance) = (&self.code.resources[at].block, self.instance(&calls)?);
        let mut label = block.label.as_str();
        if !self.code.resources[at].relatives.is_empty() {
            // Its module's name, and the start that its neighbours' names share, say nothing there.
            let prefix = self.idioms(&calls).name_prefix(&block.body, self.code.rules);
            for known in calls.iter().map(|call| call.label.clone()).chain(prefix) {
                let rest = label.strip_prefix(&crate::identifier(&known)).and_then(|rest| rest.strip_prefix('_'));
                label = rest.filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(label);
            }
        }
        // An import does nothing at an address that the state has, even if the code no longer declares it.
        let is_free = |label: &String| {
            let address = Address { calls: calls.clone(), ..Address::plain(&block.ty, label) };
            !self.code.taken.contains(&address.block())
                && instance.module.get("resource", &format!("{}.{label}", block.ty)).is_none()
        };
        let numbered = (2..usize::MAX).map(|number| format!("{}_{number}", block.label));
        let label = [label.to_owned(), block.label.clone()].into_iter().chain(numbered).find(is_free)?;
        let name = self.draft.claim(instance, "resource", &format!("{}.{label}", block.ty));
        let key = self.is_counted.then_some(InstanceKey::Index(0));
        Some(Address {
            calls,
            ty: block.ty.clone(),
            instance: Instance { label: name.split_once('.')?.1.to_owned(), key },
        })
    }

    fn block(&mut self, at: usize, flat: &ResourceBlock) -> Option<ResourceBlock> {
        let address = self.linked.addresses[at].clone();
        let (instance, mut block) =
            (self.instance(&address.calls)?, ResourceBlock { label: address.instance.label, ..flat.clone() });
        for value in block.body.values_mut().chain(block.guard.iter_mut().flat_map(Guard::exprs_mut)) {
            self.resolve(instance, value)?;
        }
        self.idioms(&address.calls).apply(&block.ty, &mut block.body, self.code.rules);
        let mut seen = BTreeSet::new();
        for wait in &mut block.depends_on {
            let awaited = wait.on.iter().map(|on| self.awaited(&address.calls, on).unwrap_or_else(|| on.clone()));
            wait.on = awaited.filter(|on| seen.insert(on.clone())).collect();
        }
        block.depends_on.retain(|wait| !wait.on.is_empty());
        Some(block)
    }

    fn target(&self, root: &Root) -> Option<Address> {
        managed_address(root).or_else(|| Some(self.linked.addresses[self.new_one(root)?].clone()))
    }

    /// The block or the module call that holds what is waited for.
    fn awaited(&self, calls: &[Instance], on: &Expr) -> Option<Expr> {
        let target = self.target(on.root()?)?;
        let call = target.calls.get(calls.len());
        Some(call.map_or_else(|| target.reference().root, |call| Root::Module(call.label.clone())).whole())
    }

    fn resolve(&mut self, instance: &Rc<ModuleInstance>, expr: &mut Expr) -> Option<()> {
        let Some(reference @ Reference { root, path }) = expr.reference() else {
            return expr.children_mut().try_for_each(|child| self.resolve(instance, child));
        };
        *expr = match (root, self.target(root)) {
            (_, Some(target)) => raw(self.draft.reach(instance, &Thing::Attribute(target, path.clone()))?),
            (Root::Variable(name), _) if path.is_empty() => self.variable(instance, name)?,
            (Root::Variable(name), _) => {
                self.linked.variables.insert(name.clone());
                return Some(());
            }
            (Root::Local(name), _) => self.ambient(instance, self.code.support.locals.get(name)?.reference()?)?,
            (Root::Data { .. }, _) => self.lookup(reference)?,
            _ => return Some(()),
        };
        Some(())
    }

    fn variable(&mut self, instance: &Rc<ModuleInstance>, name: &str) -> Option<Expr> {
        let variable = *self.variables.get(name)?;
        match &variable.source {
            Source::Given(value) if let Some(code) = self.idioms(&instance.calls).outside(value) => Some(code),
            Source::Secret(Some(value)) if !self.draft.editor.setup.keeps_old_files => {
                self.draft.reach(instance, &Thing::Secret(name.to_owned(), value.clone())).map(raw)
            }
            _ => {
                self.linked.variables.insert(name.to_owned());
                Some(Root::Variable(name.to_owned()).whole())
            }
        }
    }

    /// A value such as the account's id, from the module's own local or data source if it has one.
    fn ambient(&mut self, instance: &Rc<ModuleInstance>, Reference { root, path }: &Reference) -> Option<Expr> {
        let (Root::Data { ty, .. }, module) = (root, &instance.module) else { return None };
        let place = (instance.calls.clone(), ty.clone());
        if !self.bare_data.contains_key(&place) {
            let mut blocks = module.all("data").map(|(_, declared)| declared.block());
            let label = if let Some(block) =
                blocks.find(|block| block.labels.first() == Some(ty) && block.entries.is_empty())
            {
                block.labels.get(1)?.clone()
            } else {
                let label = self.draft.claim(instance, "data", &format!("{ty}.current")).split_once('.')?.1.to_owned();
                self.draft.add_block(
                    instance,
                    &|block| block.kind == "data",
                    "data",
                    &format!("data \"{ty}\" \"{label}\" {{}}"),
                )?;
                label
            };
            self.bare_data.insert(place.clone(), label);
        }
        let code = Reference {
            root: Root::Data { ty: ty.clone(), label: self.bare_data[&place].clone() },
            path: path.clone(),
        }
        .to_string();
        let local = module.locals.iter().find(|(name, declared)| {
            declared.attribute(name).is_some_and(|(file, local)| file.text[local.value.span.clone()] == code)
        });
        Some(raw(local.map_or(code, |(name, _)| format!("local.{name}"))))
    }

    /// A data source of the root module, which may have the very same one already.
    fn lookup(&mut self, Reference { root, path }: &Reference) -> Option<Expr> {
        let Root::Data { ty, label } = root else { return None };
        let is_it = |data: &DataBlock| (&data.ty, &data.label) == (ty, label);
        let mut data = self.code.support.data.iter().find(|data| is_it(data))?.clone();
        let (resources, written) = (&self.draft.editor.evaluation.resources, Expr::Block(data.body.clone()));
        let of_type = resources.range(Address::plain(format!("{DATA}{ty}"), "")..).map(|(_, resource)| resource);
        let mut of_type = of_type
            .take_while(|other| other.address.calls.is_empty() && other.address.ty.strip_prefix(DATA) == Some(ty));
        if let Some(twin) = of_type.find(|other| {
            other.plain == written && other.repeats.is_none() && other.declared.attribute(PROVIDER).is_none()
        }) {
            return Some(Root::Data { ty: ty.clone(), label: twin.address.instance.label.clone() }.at(path.clone()));
        }
        if !self.linked.data.iter().any(is_it) {
            let root = self.instance(&[])?;
            data.body.values_mut().try_for_each(|value| self.resolve(root, value))?;
            self.linked.data.push(data);
        }
        Some(root.clone().at(path.clone()))
    }
}
