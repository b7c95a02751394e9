//! For `--append`: places and links the new code as `sync` does, in new files only.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use unclick_edit::{Edited, Editor, Facts, NewCode, Setup, relative_path};
use unclick_graph::{Host, Membership};
use unclick_model::program::{File, Program};
use unclick_model::rules::Rules;
use unclick_model::{Address, Key, Snapshot, Value};
use unclick_terraform::Printer;

use crate::commands::sync::surroundings;
use crate::existing::host::HostProject;
use crate::existing::new_resources;

/// By resource, the managed ones beside which it belongs.
pub type Relatives = HashMap<Key, Vec<Address>>;

/// Finds the relatives of the resources that can go into their modules.
pub fn relatives(snapshot: &Snapshot, host: &Host, project: &HostProject, rules: &Rules) -> Result<Relatives> {
    let default_tags: Vec<&str> = project.tags.defaults.keys().map(String::as_str).collect();
    let members = Membership::new(rules, (&host.objects, &host.objects), &default_tags, &[])?.decide(snapshot)?.members;
    let open: HashSet<&Address> =
        host.objects.iter().filter(|object| object.is_deferred).map(|object| &object.address).collect();
    let members =
        members.into_iter().filter(|member| member.relatives.first().is_some_and(|first| open.contains(first)));
    Ok(members.map(|member| (member.key, member.relatives)).collect())
}

/// An editor that changes no old file, and the root module's folder as it spells that.
pub fn open_editor(host: &Host, project: &HostProject, rules: &Rules) -> Result<(Editor, PathBuf)> {
    let setup = surroundings::setup(&project.project, &[], &[], Printer::new(rules))?;
    let (folder, mut facts) = (setup.root.clone(), Facts::default());
    for object in host.objects.iter().filter(|object| object.is_hosts) {
        facts.add_resource(object.address.clone(), object.state.evaluate(&|_| Value::Unknown));
    }
    Ok((Editor::new(Rc::new(Setup { keeps_old_files: true, ..setup }), facts, None)?, folder))
}

pub fn new_files(editor: &Editor, folder: &Path) -> Vec<File> {
    let file = |edited: Edited| File { path: relative_path(folder, &edited.path), text: edited.new, private: false };
    editor.edited().into_iter().map(file).collect()
}

/// Gives the program's blocks their modules and files. Returns the files with the outputs and data sources that they use.
pub fn place(
    program: &mut Program,
    host: &Host,
    project: &HostProject,
    relatives: Relatives,
    rules: &Rules,
) -> Result<Vec<File>> {
    let all = new_resources::of_program(program, relatives);
    let Some(root) = program.roots.first_mut().filter(|_| !all.is_empty()) else { return Ok(Vec::new()) };
    let ((mut editor, folder), taken) = (open_editor(host, project, rules)?, &new_resources::taken(host));
    let code =
        NewCode { resources: all.iter().collect(), support: &root.module, providers: &BTreeMap::new(), taken, rules };
    let placement = editor.place_new(&code).context("the new code cannot reach the project's resources")?;

    let (addresses, blocks): (Vec<_>, Vec<_>) = placement.blocks.into_iter().unzip();
    let moved: HashMap<&Address, &Address> = all.iter().map(|new| &new.import.to).zip(&addresses).collect();
    for import in &mut root.imports {
        for address in import.after.iter_mut().chain([&mut import.to]) {
            *address = moved.get(address).map_or(&*address, |to| *to).clone();
        }
        import.earlier.retain(|earlier| *earlier != import.to);
    }
    (root.module.resources, root.module.data) = (blocks, placement.data);
    root.module.locals.clear();
    root.module.variables.retain(|variable| placement.variables.contains(&variable.name));
    Ok(new_files(&editor, &folder))
}
