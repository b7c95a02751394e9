//! The code of each resource, to be shown apart from its file.

use std::collections::{BTreeMap, HashMap};

use unclick_model::Key;
use unclick_model::outline::Excerpt;
use unclick_model::program::{MODULES_FOLDER, Program};

use crate::builder::Builder;
use crate::files::{CALLS_FILE, Style, file_of, path_in, source};
use crate::hcl;

/// Every resource block, then the root modules' calls, which hold the values of what is in a module.
pub fn excerpts(program: &Program, style: Style) -> Vec<Excerpt> {
    let roots = program.roots.iter().map(|root| (root.folder.clone(), (&root.module, true)));
    let called = program.modules.iter().map(|(name, module)| (format!("{MODULES_FOLDER}/{name}"), (module, false)));
    let modules: BTreeMap<String, _> = roots.chain(called).collect();
    let calls = || {
        modules
            .iter()
            .flat_map(|(folder, (module, is_root))| module.calls.iter().map(move |call| (folder, call, *is_root)))
    };
    let targets: HashMap<(&String, &String), String> =
        calls().map(|(folder, call, _)| ((folder, &call.name), format!("{MODULES_FOLDER}/{}", call.module))).collect();

    let mut in_block: HashMap<(&String, &String, &String), Vec<Key>> = HashMap::new();
    let mut in_call: HashMap<(&String, &String), Vec<Key>> = HashMap::new();
    for (root, import) in program.imports() {
        let (to, key) = (&import.to, || import.key.clone());
        let folder = to.calls.iter().try_fold(&root.folder, |folder, call| targets.get(&(folder, &call.label)));
        folder
            .into_iter()
            .for_each(|folder| in_block.entry((folder, &to.ty, &to.instance.label)).or_default().push(key()));
        to.calls.iter().take(1).for_each(|call| in_call.entry((&root.folder, &call.label)).or_default().push(key()));
    }

    let builder = Builder { program };
    let mut excerpts = Vec::new();
    for (folder, (module, is_root)) in &modules {
        let file_of = file_of(module, *is_root, style);
        excerpts.extend(module.resources.iter().map(|block| Excerpt {
            path: path_in(folder, &file_of(block)),
            text: hcl::body(&builder.resource(block), 0),
            keys: in_block.remove(&(folder, &block.ty, &block.label)).unwrap_or_default(),
        }));
    }
    excerpts.extend(calls().filter(|(.., is_root)| *is_root).map(|(folder, call, _)| Excerpt {
        path: path_in(folder, CALLS_FILE),
        text: hcl::body(&[builder.call_block(call, &source(folder, &call.module))], 0),
        keys: in_call.remove(&(folder, &call.name)).unwrap_or_default(),
    }));
    excerpts
}
