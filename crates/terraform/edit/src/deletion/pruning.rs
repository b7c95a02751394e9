//! Takes out the locals, data sources and variables of modules that only deleted resources used.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use super::mentions::mentions;
use crate::draft::Draft;
use crate::traced::{ModuleInstance, Scope};
use crate::trial::Goals;
use crate::{Editor, Purpose};

/// A module's folder, and the names of something in it.
type Used = BTreeSet<(PathBuf, Vec<String>)>;

impl Editor {
    pub(crate) fn prune(&mut self, original: &Self) {
        let (before, mut tried) = (original.used(), Used::new());
        while let Some(unused) = before.difference(&self.used()).find(|unused| !tried.contains(*unused)).cloned() {
            let (purpose, (folder, names)) = (Purpose::default(), &unused);
            let mut draft = Draft::new(self, &purpose);
            let instances: Vec<_> =
                self.evaluation.modules.values().filter(|instance| instance.module.folder == *folder).collect();
            let pruned = remove_declaration(&mut draft, &instances, names)
                .and_then(|()| self.tried(&draft.edits, &Goals::default()));
            if let Some((pruned, _)) = pruned {
                *self = pruned;
            }
            tried.insert(unused);
        }
    }

    fn used(&self) -> Used {
        let mut folders = BTreeSet::new();
        let modules = self
            .evaluation
            .modules
            .values()
            .filter(|instance| !instance.module.is_fetched && folders.insert(&instance.module.folder));
        let used = modules.flat_map(mentions).filter_map(|mention| {
            let names = match mention.node.names()[..] {
                // A variable's validation does not use it.
                ["var", name, ..] if mention.block.kind != "variable" => vec!["var", name],
                ["local", name, ..] => vec!["local", name],
                ["data", ty, label, ..] => vec!["data", ty, label],
                _ => return None,
            };
            Some((mention.scope.instance.module.folder.clone(), names.into_iter().map(str::to_owned).collect()))
        });
        used.collect()
    }
}

/// A variable of the root module stays, since scripts may pass it.
fn remove_declaration(draft: &mut Draft, instances: &[&Rc<ModuleInstance>], names: &[String]) -> Option<()> {
    let (instance, (kind, rest)) = (instances.first()?, names.split_first()?);
    let (module, name) = (&instance.module, rest.join("."));
    let declared = match kind.as_str() {
        "local" => module.locals.get(&name)?,
        "var" => module.get("variable", &name)?,
        _ => module.get("data", &name)?,
    };
    let (scope, block) = (Scope::of(instance, declared.file()), declared.block());
    let local = block.attribute(&name).filter(|_| kind == "local" && block.entries.len() > 1);
    draft
        .editor
        .may_edit(&scope)
        .then(|| draft.remove(&scope, local.map_or(&block.span, |local| &local.span), block.syntax))??;
    for instance in instances.iter().filter(|_| kind == "var") {
        let call = instance.call.as_ref().filter(|call| draft.editor.may_edit(&call.scope))?;
        call.block
            .attribute(&name)
            .map_or(Some(()), |argument| draft.remove(&call.scope, &argument.span, call.block.syntax))?;
    }
    Some(())
}
