//! The root module and the modules that it calls, as far as they are on disk.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use unclick_model::Instance;

use crate::module::Module;
use crate::{Error, files};

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    /// The root module is the first. A folder is read once, however often it is called.
    modules: Vec<Module>,
    /// Of each, without links.
    folders: Vec<PathBuf>,
    /// The module behind a caller's label, for sources that are paths.
    local: HashMap<(usize, String), usize>,
    /// The module that `init` fetched for a chain of labels, each after a dot.
    fetched: HashMap<String, usize>,
}

/// The path in a module's source, if the source is one.
pub fn local_source(source: &str) -> Option<String> {
    Some(source.replace('\\', "/")).filter(|path| path.starts_with("./") || path.starts_with("../"))
}

/// The folders that a folder's code calls by a path. Code that cannot be read calls none.
pub fn local_calls(folder: &Path) -> Vec<PathBuf> {
    let calls = Module::read(folder).unwrap_or_default().calls;
    calls.values().filter_map(|call| folder.join(local_source(call.text("source")?)?).canonicalize().ok()).collect()
}

pub(crate) fn installed(data_folder: &Path) -> Result<HashMap<String, PathBuf>, Error> {
    let path = data_folder.join("modules/modules.json");
    let manifest = if path.is_file() { files::json(&path)? } else { serde_json::Value::Null };
    let entries = manifest["Modules"].as_array().into_iter().flatten();
    Ok(entries
        .filter_map(|entry| Some((format!(".{}", entry["Key"].as_str()?), entry["Dir"].as_str()?.into())))
        .collect())
}

impl Tree {
    /// Reads the root module, and the local and installed modules that it calls.
    pub fn read(root: &Path, data_folder: &Path) -> Result<Self, Error> {
        let mut tree = Self {
            modules: vec![Module::read(root)?],
            folders: Vec::new(),
            local: HashMap::new(),
            fetched: HashMap::new(),
        };
        let installed = installed(data_folder)?;
        let real_root = root.canonicalize().map_err(Error::reading(root))?;
        tree.folders.push(real_root.clone());
        let mut known = HashMap::from([(real_root.clone(), 0)]);
        let mut visited = HashSet::new();
        let mut callers = vec![(0, real_root, String::new())];
        while let Some((caller, folder, chain)) = callers.pop() {
            let calls = tree.modules[caller].calls.iter();
            let calls: Vec<_> =
                calls.map(|(label, call)| (label.clone(), call.text("source").map(String::from))).collect();
            for (label, source) in calls {
                let chain = format!("{chain}.{label}");
                let path = source.as_deref().and_then(local_source);
                let called = match &path {
                    Some(path) => Some(folder.join(path)),
                    None => installed.get(&chain).map(|path| root.join(path)),
                };
                let Some(called) = called.and_then(|called| called.canonicalize().ok()) else { continue };
                let at = *known.entry(called.clone()).or_insert(tree.modules.len());
                if at == tree.modules.len() {
                    tree.modules.push(Module::read(&called)?);
                    tree.folders.push(called.clone());
                }
                match path {
                    Some(_) => tree.local.insert((caller, label), at),
                    None => tree.fetched.insert(chain.clone(), at),
                };
                // Only a chain that was installed can lead to more than the folder's first visit found.
                if visited.insert(at) || installed.contains_key(&chain) {
                    callers.push((at, called, chain));
                }
            }
        }
        Ok(tree)
    }

    /// The module that calls all the others.
    pub fn root(&self) -> &Module {
        &self.modules[0]
    }

    /// The folder of the module behind the calls, if each one's source is a path.
    pub fn local_folder(&self, calls: &[Instance]) -> Option<&Path> {
        let at = calls.iter().try_fold(0, |at, call| self.local.get(&(at, call.label.clone())).copied())?;
        Some(&self.folders[at])
    }

    /// The root module, then the module behind each call, until one is not at hand.
    pub fn along(&self, calls: &[Instance]) -> Vec<&Module> {
        let (mut at, mut chain) = (0, String::new());
        let called = calls.iter().map_while(|call| {
            chain = format!("{chain}.{}", call.label);
            at = *self.local.get(&(at, call.label.clone())).or_else(|| self.fetched.get(&chain))?;
            Some(&self.modules[at])
        });
        std::iter::once(self.root()).chain(called).collect()
    }
}
