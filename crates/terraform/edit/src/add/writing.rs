//! Puts linked blocks into files, with their imports and all else that they need.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use unclick_model::program::{Import, PROVIDER, ResourceBlock, Source};
use unclick_model::rules::Rules;
use unclick_model::{Address, Expr, Root};
use unclick_terraform::Printer;

use super::NewCode;
use super::linking::Linked;
use crate::draft::{Draft, Variable, raw};
use crate::syntax::Block;
use crate::traced::ModuleInstance;

const VALUES_FILE: &str = "imported.auto.tfvars";

/// Code that holds only in this run, if the root module is run in other ways too. None if nothing can tell them apart.
#[expect(clippy::option_option, reason = "the outer one is the draft's failure")]
pub(super) fn condition(draft: &mut Draft) -> Option<Option<String>> {
    let (setup, root) = (&draft.editor.setup, draft.editor.evaluation.modules.get(&Vec::new())?);
    if setup.other_runs.is_empty() {
        return Some(None);
    }
    if setup.other_runs.iter().all(|other| other.workspace != setup.run.workspace) {
        return Some(Some(format!(
            "terraform.workspace == {}",
            setup.printer.value(&Expr::text(&setup.run.workspace))
        )));
    }
    let purpose = draft.purpose;
    let (name, description) =
        (format!("enable_{}", purpose.name), format!("Whether this environment has {}.", purpose.subject));
    let name = draft.declare_variable(
        root,
        &name,
        &description,
        &Variable { ty: "bool", default: Some("false"), is_sensitive: false },
    )?;
    draft.assign(root, setup.run.var_files.last()?, &name, &Expr::Bool(true))?;
    Some(Some(format!("var.{name}")))
}

pub(super) fn write(draft: &mut Draft, code: &NewCode, linked: &Linked, condition: Option<&str>) -> Option<()> {
    let (editor, mut aliases) = (draft.editor, BTreeSet::new());
    let (root, printer) = (editor.evaluation.modules.get(&Vec::new())?, editor.printer());
    for (address, block) in linked.addresses.iter().zip(&linked.blocks) {
        let Some(block) = block else { continue };
        let count = condition.map(|condition| raw(format!("{condition} ? 1 : 0")));
        let text = printer.resource(&ResourceBlock { count, ..block.clone() });
        add_resource(draft, editor.evaluation.modules.get(&address.calls)?, block, &text, code.rules)?;
    }
    let bodies =
        linked.blocks.iter().flatten().map(|block| &block.body).chain(linked.data.iter().map(|data| &data.body));
    for provider in bodies.filter_map(|body| body.get(PROVIDER)?.root()) {
        aliases.extend(if let Root::Resource { label, .. } = provider { code.providers.get(label) } else { None });
    }
    aliases
        .into_iter()
        .try_for_each(|text| draft.add_block(root, &|block| block.kind == PROVIDER, "providers", text.trim_end()))?;
    linked
        .data
        .iter()
        .try_for_each(|data| draft.add_block(root, &|block| block.kind == "data", "data", &printer.data(data)))?;
    for variable in code.support.variables.iter().filter(|variable| linked.variables.contains(&variable.name)) {
        draft.add_block(root, &|block| block.kind == "variable", "variables", &printer.variable(variable))?;
        if let Source::Given(value) = &variable.source {
            draft.assign(root, &root.module.folder.join(VALUES_FILE), &variable.name, value)?;
        }
    }
    for (address, new) in linked.addresses.iter().zip(&code.resources) {
        let mut text = Printer::import(&Import { to: address.clone(), ..new.import.clone() });
        if let Some(condition) = condition {
            text = text.replacen('\n', &format!("\n  for_each = toset({condition} ? [\"here\"] : [])\n\n"), 1);
        }
        add_import(draft, &text)?;
    }
    Some(())
}

pub(super) fn add_import(draft: &mut Draft, text: &str) -> Option<()> {
    draft.add_block(draft.editor.evaluation.modules.get(&Vec::new())?, &|block| block.kind == "import", "imports", text)
}

/// After the others of its type, or else of its kind. A module that has all its resources in one file keeps them there.
fn add_resource(
    draft: &mut Draft,
    instance: &Rc<ModuleInstance>,
    new: &ResourceBlock,
    text: &str,
    rules: &Rules,
) -> Option<()> {
    let ty = |block: &Block| block.labels.first().filter(|_| block.kind == "resource").cloned();
    let is_of_type = |block: &Block| ty(block).is_some_and(|ty| ty == new.ty);
    let is_of_kind =
        |block: &Block| ty(block).and_then(|ty| rules.types.get(&ty)).is_some_and(|other| other.file == new.file);
    let declared = || instance.module.all("resource").map(|(_, declared)| declared);
    let has_one_file = declared().map(|declared| declared.file().name()).collect::<BTreeSet<_>>() == ["main.tf"].into();
    let is_beside = |block: &Block| has_one_file && block.kind == "resource";
    let tests: [&dyn Fn(&Block) -> bool; 2] = [&is_of_type, &is_of_kind];
    let is_like = tests.into_iter().find(|test| declared().any(|declared| test(declared.block())));
    draft.add_block(instance, is_like.unwrap_or(&is_beside), &new.file, text)
}

/// Names each file after the kind of its blocks, and if a module has such a file already, after the first of them too.
pub(super) fn choose_new_files(draft: &Draft, blocks: &mut [(Address, ResourceBlock)]) {
    let (editor, mut chosen) = (draft.editor, HashMap::new());
    let mut taken: BTreeMap<PathBuf, BTreeSet<String>> = BTreeMap::new();
    for (address, block) in blocks {
        let Some(instance) = editor.evaluation.modules.get(&address.calls) else { continue };
        let folder = &instance.module.folder;
        let stems = taken.entry(folder.clone()).or_insert_with(|| {
            let drafted = draft.edits.iter().filter(|edit| edit.path.parent() == Some(folder));
            let drafted = drafted.filter_map(|edit| Some(edit.path.file_name()?.to_str()?.to_owned()));
            let names = editor.files.names_in(folder).into_iter().chain(drafted);
            names.map(|name| name.split('.').next().unwrap_or_default().to_lowercase()).collect()
        });
        let path = chosen.entry((folder, block.file.clone())).or_insert_with(|| {
            let telling = format!("{}_{}", block.file, crate::identifier(&block.label));
            // Terraform would take a file with that ending for an override.
            let telling =
                telling.strip_suffix("_override").map_or(telling.clone(), |start| format!("{start}_overrides"));
            let mut names = [block.file.clone(), telling.clone()]
                .into_iter()
                .chain((2..usize::MAX).map(|number| format!("{telling}_{number}")));
            let stem = names.find(|stem| stems.insert(stem.clone())).unwrap_or_default();
            crate::relative_path(&editor.setup.root, &folder.join(stem))
        });
        block.file.clone_from(path);
    }
}
