//! Works out every resource's configuration, with the origin of each value. It only guides the edits: what it cannot
//! work out is unknown, and Terraform's plan has the last word.

mod bodies;
mod documents;
mod expressions;
mod functions;
mod references;
mod variables;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use unclick_model::{Address, Expr, Instance, InstanceKey, Value};

pub(crate) use self::bodies::META_ARGUMENTS;
pub(crate) use self::documents::parse_document;
use crate::files::Files;
use crate::module::{Declared, Module};
use crate::traced::{BlockSite, ModuleInstance, Scope, Traced};
use crate::{Error, Setup};

pub(crate) const DATA: &str = "data.";
/// Modules that call each other would never end.
const MAX_CALL_DEPTH: usize = 32;

/// What only the cloud, the state and the command line know.
#[derive(Clone, Default)]
pub struct Facts {
    resources: BTreeMap<Address, Rc<Value>>,
    /// The root module's variables as Terraform had them, wherever they came from.
    pub variables: BTreeMap<String, Value>,
    /// Those of them that the files give another value.
    pub(crate) inputs: BTreeSet<String>,
}

impl Facts {
    /// Records a managed resource's attributes.
    pub fn add_resource(&mut self, address: Address, attributes: Value) {
        self.resources.insert(address, attributes.into());
    }

    /// Records a data source's attributes. Its address has no `data.`.
    pub fn add_data(&mut self, address: Address, attributes: Value) {
        self.add_resource(Address { ty: format!("{DATA}{}", address.ty), ..address }, attributes);
    }

    pub(crate) fn of(&self, address: &Address) -> Option<&Value> {
        self.resources.get(address).or_else(|| self.resources.get(&identity(address))).map(|value| &**value)
    }

    pub(crate) fn attributes(&self, address: &Address) -> Option<&Value> {
        self.resources.get(address).map(|attributes| &**attributes)
    }

    /// The managed resources, with their attributes.
    pub fn resources(&self) -> impl Iterator<Item = (&Address, &Value)> {
        self.resources
            .iter()
            .filter(|(address, _)| !address.ty.starts_with(DATA))
            .map(|(address, value)| (address, &**value))
    }
}

/// One way to run a root module.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub workspace: String,
    /// Absolute.
    pub var_files: Vec<PathBuf>,
}

/// One instance of a resource.
pub(crate) struct Resource {
    pub address: Address,
    pub declared: Declared,
    pub site: BlockSite,
    pub config: Traced,
    pub plain: Expr,
    /// Its `count` or `for_each`.
    pub repeats: Option<Traced>,
}

#[derive(Default)]
pub(crate) struct Evaluation {
    /// By `identity`. The type of a data source starts with `DATA`.
    pub resources: BTreeMap<Address, Resource>,
    /// The configurations of providers, and the collections whose keys only the plan knew.
    pub others: BTreeMap<String, Expr>,
    pub modules: BTreeMap<Vec<Instance>, Rc<ModuleInstance>>,
    /// The variables of the root module that need a value and have none.
    pub missing: Vec<String>,
    /// Those for which Terraform had another value than the files give.
    pub overridden: BTreeSet<String>,
    /// The variables, locals and outputs of each module instance, by names such as `var.size`.
    pub named: BTreeMap<Name, Traced>,
}

/// Adding `count` to a block does not make its resource another one.
pub fn identity(address: &Address) -> Address {
    let mut address = address.clone();
    address.instance.key.take_if(|key| *key == InstanceKey::Index(0));
    address
}

/// The calls that lead to a module instance, and a name in it.
type Name = (Vec<Instance>, String);

/// The instances of a block: each one's key and scope, and its `count` or `for_each`.
type Instances = (Vec<(Option<InstanceKey>, Scope)>, Option<Traced>);

pub(crate) struct Evaluator<'a> {
    files: &'a Files,
    setup: &'a Setup,
    run: &'a Run,
    facts: &'a Facts,
    modules: RefCell<HashMap<PathBuf, Rc<Module>>>,
    /// None while it is being worked out.
    values: RefCell<HashMap<Name, Option<Traced>>>,
    children: RefCell<HashMap<Name, Vec<Rc<ModuleInstance>>>>,
    found: RefCell<Evaluation>,
    error: RefCell<Option<Error>>,
    depth: Cell<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(files: &'a Files, setup: &'a Setup, run: &'a Run, facts: &'a Facts) -> Self {
        let (modules, values, children, found, error, depth) = Default::default();
        Self { files, setup, run, facts, modules, values, children, found, error, depth }
    }

    pub fn run(self) -> Result<Evaluation, Error> {
        let module = Rc::new(Module::read(self.files, &self.setup.root, false)?);
        let root = Rc::new(ModuleInstance { calls: Vec::new(), module, call: None });
        let mut pending = vec![root];
        while let Some(instance) = pending.pop() {
            instance.module.all("variable").for_each(|(name, _)| drop(self.variable(&instance, name)));
            instance.module.locals.keys().for_each(|name| drop(self.local(&instance, name)));
            instance.module.all("output").for_each(|(name, _)| drop(self.output(&instance, name)));
            self.add_blocks(&instance);
            pending.extend(instance.module.all("module").flat_map(|(label, _)| self.called(&instance, label)));
            self.found.borrow_mut().modules.insert(instance.calls.clone(), instance);
        }
        let named = self.values.take().into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        self.error.take().map_or_else(|| Ok(Evaluation { named, ..self.found.take() }), Err)
    }

    fn add_blocks(&self, instance: &Rc<ModuleInstance>) {
        for (_, declared) in instance.module.all("resource").chain(instance.module.all("data")) {
            let (instances, repeats) = self.instances(instance, declared);
            for (key, scope) in instances {
                let (address, config) = (address_of(instance, declared, key), self.configuration(&scope, declared));
                let (site, plain) = (BlockSite { scope, block: declared.block().clone() }, config.plain());
                let resource =
                    Resource { address, declared: declared.clone(), site, config, plain, repeats: repeats.clone() };
                self.found.borrow_mut().resources.insert(identity(&resource.address), resource);
            }
        }
        for (name, declared) in instance.module.all("provider") {
            for (key, scope) in self.instances(instance, declared).0 {
                let plain = self.configuration(&scope, declared).plain();
                self.found.borrow_mut().others.insert(format!("{:?} {name} {key:?}", instance.calls), plain);
            }
        }
    }

    /// The instances of the module behind a call.
    fn called(&self, caller: &Rc<ModuleInstance>, label: &str) -> Vec<Rc<ModuleInstance>> {
        let key = (caller.calls.clone(), label.to_owned());
        if let Some(known) = self.children.borrow().get(&key) {
            return known.clone();
        }
        self.children.borrow_mut().insert(key.clone(), Vec::new());
        let Some(declared) = caller.module.get("module", label) else { return Vec::new() };
        let Some(module) = self.module_behind(caller, label, declared) else { return Vec::new() };
        let instance = |(key, scope)| {
            let calls = [&caller.calls[..], &[Instance { label: label.to_owned(), key }]].concat();
            Rc::new(ModuleInstance {
                calls,
                module: module.clone(),
                call: Some(BlockSite { scope, block: declared.block().clone() }),
            })
        };
        let instances: Vec<_> = self.instances(caller, declared).0.into_iter().map(instance).collect();
        self.children.borrow_mut().insert(key, instances.clone());
        instances
    }

    fn module_behind(&self, caller: &ModuleInstance, label: &str, call: &Declared) -> Option<Rc<Module>> {
        let source = call.attribute("source").and_then(|(_, source)| source.value.as_text());
        let local = source.and_then(unclick_project::local_source);
        let is_fetched = caller.module.is_fetched || local.is_none();
        let folder = local.map(|path| caller.module.folder.join(path)).or_else(|| {
            let chain = caller.calls.iter().map(|call| call.label.as_str()).chain([label]);
            Some(
                self.setup
                    .root
                    .join(self.setup.installed.get(&chain.flat_map(|label| [".", label]).collect::<String>())?),
            )
        });
        let folder = folder.filter(|_| caller.calls.len() < MAX_CALL_DEPTH)?.canonicalize().ok()?;
        if let Some(module) = self.modules.borrow().get(&folder) {
            return Some(module.clone());
        }
        let module = Rc::new(self.noting(Module::read(self.files, &folder, is_fetched))?);
        self.modules.borrow_mut().insert(folder, module.clone());
        Some(module)
    }

    fn noting<T>(&self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.error.replace(Some(error))).ok()
    }

    /// Works a named value out once. One that needs itself is unknown.
    fn once(&self, instance: &ModuleInstance, name: String, work: impl FnOnce() -> Option<Traced>) -> Option<Traced> {
        let key = (instance.calls.clone(), name);
        if let Some(known) = self.values.borrow().get(&key) {
            return known.clone();
        }
        self.values.borrow_mut().insert(key.clone(), None);
        let value = work();
        self.values.borrow_mut().insert(key, value.clone());
        value
    }

    fn path_from_root(&self, path: &Path) -> String {
        crate::relative_path(&self.setup.root, path)
    }
}

fn address_of(instance: &ModuleInstance, declared: &Declared, key: Option<InstanceKey>) -> Address {
    let label = |at: usize| declared.block().labels.get(at).cloned().unwrap_or_default();
    let mode = if declared.block().kind == "data" { DATA } else { "" };
    Address {
        calls: instance.calls.clone(),
        ty: format!("{mode}{}", label(0)),
        instance: Instance { label: label(1), key },
    }
}
