//! Lets a block stand for a new revision of its resource.
//!
//! An import block does nothing at an address that the state has, and `moved` and `removed` blocks refuse one that the
//! code still declares. So the block gets a new label, and the state forgets the old one.

use std::collections::BTreeSet;
use std::rc::Rc;

use unclick_model::program::Import;
use unclick_model::{Address, Instance, Value};
use unclick_terraform::Printer;

use super::writing::add_import;
use crate::draft::Draft;
use crate::evaluate::DATA;
use crate::syntax::{Block, Syntax};
use crate::traced::{ModuleInstance, Scope};
use crate::{Editor, Purpose};

const HISTORY: [&str; 3] = ["import", "moved", "removed"];
const WHY: &str = "# A new revision has taken its place. The old one stays in the cloud.";

fn relabelled(address: &Address, label: &str) -> Address {
    Address { instance: Instance { label: label.to_owned(), key: address.instance.key.clone() }, ..address.clone() }
}

impl Editor {
    /// Imports the revisions, each at its `to` and with its attributes. They are all of one block in the code, which
    /// must say already what they are. Returns the block's new label, or None if it cannot be given one.
    pub fn import_revisions(&mut self, revisions: &[(Import, Value)]) -> Option<String> {
        let old = self.resource(&revisions.first()?.0.to)?;
        let (scope, purpose) = (&old.site.scope, Purpose::of(&old.address, &[]));
        let is_own = self.may_edit(scope) && self.setup.other_runs.is_empty() && old.declared.0.len() == 1;
        (is_own && old.site.block.syntax == Syntax::Native).then_some(())?;
        let same_block =
            self.evaluation.resources.values().filter(|other| Rc::ptr_eq(&other.site.block, &old.site.block));
        let instances: Vec<Address> = same_block.map(|other| other.address.clone()).collect();
        let (mut draft, label) = (Draft::new(self, &purpose), self.next_label(&scope.instance, &old.address));
        rename(&mut draft, scope, &old.site.block, &old.address, &label)?;

        let root = self.evaluation.modules.get(&Vec::new())?;
        let is_replaced = |address: &Address| revisions.iter().any(|(import, _)| import.to == *address);
        mend_imports(&mut draft, root, &instances, &is_replaced, &label)?;
        let mut history = Vec::new();
        for address in instances.iter().filter(|address| !is_replaced(address)) {
            history.push(format!("moved {{\n  from = {address}\n  to   = {}\n}}", relabelled(address, &label)));
        }
        for block in revisions.iter().map(|(import, _)| import.to.block()).collect::<BTreeSet<_>>() {
            history
                .push(format!("{WHY}\nremoved {{\n  from = {block}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}"));
        }
        draft.add_block(
            root,
            &|block| block.kind == "moved" || block.kind == "removed",
            "moved",
            &history.join("\n\n"),
        )?;
        let files = self.files.with(&draft.edits)?;

        let mut edited = self.clone();
        let known = self.facts.resources().filter(|(address, _)| instances.contains(address));
        for (address, attributes) in known.chain(revisions.iter().map(|(import, attributes)| (&import.to, attributes)))
        {
            Rc::make_mut(&mut edited.facts).add_resource(relabelled(address, &label), attributes.clone());
        }
        for (target, _) in
            Rc::make_mut(&mut edited.identifiers).values_mut().filter(|(target, _)| instances.contains(target))
        {
            *target = relabelled(target, &label);
        }
        // The new imports may go where an old one has just been taken out.
        let edited = edited.with_files(files).ok()?;
        let mut draft = Draft::new(&edited, &purpose);
        for (import, _) in revisions {
            add_import(&mut draft, &Printer::import(&Import { to: relabelled(&import.to, &label), ..import.clone() }))?;
        }
        *self = edited.with_files(edited.files.with(&draft.edits)?).ok()?;
        Some(label)
    }

    /// The block in the code that declares a resource: its module's folder, and its address there.
    pub fn declaration(&self, address: &Address) -> Option<(&std::path::Path, Address)> {
        let module = &self.resource(address)?.site.scope.instance.module;
        Some((&module.folder, Address::plain(&address.ty, &address.instance.label)))
    }

    /// `web` becomes `web_v2`, and that `web_v3`.
    fn next_label(&self, instance: &ModuleInstance, address: &Address) -> String {
        let label = &address.instance.label;
        let counted = label.rsplit_once("_v").and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
        let (stem, number) = counted.unwrap_or((label, 1));
        let is_free = |label: &String| {
            let name = format!("{}.{label}", address.ty);
            let in_history = |other: &Rc<ModuleInstance>| {
                let mut blocks = HISTORY.iter().flat_map(|kind| other.module.all(kind));
                blocks.any(|(_, declared)| declared.file().text[declared.block().span.clone()].contains(&name))
            };
            instance.module.get("resource", &name).is_none() && !self.evaluation.modules.values().any(in_history)
        };
        (u64::from(number) + 1..u64::MAX).map(|number| format!("{stem}_v{number}")).find(is_free).unwrap_or_default()
    }
}

/// Changes the label in the block's head, and in each reference to it.
fn rename(draft: &mut Draft, scope: &Scope, block: &Block, address: &Address, label: &str) -> Option<()> {
    let (ty, old) = (address.ty.trim_start_matches(DATA), address.instance.label.as_str());
    let start = block.span.start + scope.file.text[block.span.start..block.braces.start].rfind(old)?;
    draft.edit(scope, start..start + old.len(), label.to_owned())?;
    for file in &scope.instance.module.files {
        let (body, mut starts) = (file.body().ok()?, Vec::new());
        for block in body.blocks.iter().filter(|block| !HISTORY.contains(&block.kind.as_str())) {
            block.each_attribute(&mut |attribute| {
                attribute.value.visit(None, &mut |node, _| {
                    starts.extend(node.names().starts_with(&[ty, old]).then(|| node.span.start + ty.len()));
                });
            });
        }
        for after_type in starts {
            let start = after_type + file.text[after_type..].find(old)?;
            draft.edit(&scope.in_file(file), start..start + old.len(), label.to_owned())?;
        }
    }
    Some(())
}

/// An import block must not name a block that is gone, even if it has been applied.
fn mend_imports(
    draft: &mut Draft,
    root: &Rc<ModuleInstance>,
    instances: &[Address],
    is_replaced: &dyn Fn(&Address) -> bool,
    label: &str,
) -> Option<()> {
    for (_, declared) in root.module.all("import") {
        let (scope, Some((file, to))) = (Scope::of(root, declared.file()), declared.attribute("to")) else { continue };
        match file.text[to.value.span.clone()].parse().ok().filter(|address| instances.contains(address)) {
            Some(address) if is_replaced(&address) => {
                draft.remove(&scope, &declared.block().span, declared.block().syntax)?
            }
            Some(address) => draft.edit(&scope, to.value.span.clone(), relabelled(&address, label).to_string())?,
            None => {}
        }
    }
    Some(())
}
