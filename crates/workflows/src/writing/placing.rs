//! For `--append`: places and links the new code as `sync` does, in new files only.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use anyhow::{Context, Result};
use unclick_edit::{Editor, Facts, NewCode, Setup, relative_path};
use unclick_graph::{Belonging, Host, Membership};
use unclick_model::program::{File, Program};
use unclick_model::rules::Rules;
use unclick_model::{Address, Finding, Key, Kind, Snapshot, Value};
use unclick_terraform::Printer;

use crate::commands::sync::surroundings;
use crate::existing::host::HostProject;
use crate::existing::new_resources;

/// By resource, the managed ones beside which it belongs.
pub type Relatives = HashMap<Key, Vec<Address>>;

/// Finds each resource's relatives, and takes out what is only another revision of a managed one.
pub fn sort_out(snapshot: &mut Snapshot, host: &Host, project: &HostProject, rules: &Rules) -> Result<Relatives> {
    let default_tags: Vec<&str> = project.tags.defaults.keys().map(String::as_str).collect();
    let membership = Membership::new(rules, (&host.objects, &host.objects), &default_tags, &[])?;
    let Belonging { members, revisions } = membership.decide(snapshot)?;
    let surplus: HashSet<&Key> = revisions.iter().map(|revision| &revision.key).collect();
    snapshot.resources.retain(|resource| !surplus.contains(&resource.key));
    snapshot.findings.retain(|finding| finding.key().is_none_or(|key| !surplus.contains(&key)));
    for revision in &revisions {
        let (of, users) = (&revision.of, revision.old_users.iter().map(ToString::to_string).collect::<Vec<_>>());
        let finding = if revision.is_newer && !users.is_empty() {
            let reason = format!(
                "it is a newer revision of {of}, and only an edit of that block can take it in. If {} has moved to it, the \
                 next apply rolls that back: run `unclick sync` first",
                users.join(" or ")
            );
            Finding::new(Kind::Unproven, reason)
        } else {
            Finding::new(Kind::Managed, format!("it is another revision of {of}"))
        };
        snapshot.findings.push(finding.about(&revision.key));
    }
    Ok(members.into_iter().map(|member| (member.key, member.relatives)).collect())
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
    let setup = surroundings::setup(&project.project, &[], &[], Printer::new(rules))?;
    let (folder, mut facts) = (setup.root.clone(), Facts::default());
    for object in host.objects.iter().filter(|object| object.is_hosts) {
        facts.add_resource(object.address.clone(), object.state.evaluate(&|_| Value::Unknown));
    }
    let mut editor = Editor::new(Rc::new(Setup { keeps_old_files: true, ..setup }), facts, None)?;
    let code = NewCode { resources: all.iter().collect(), support: &root.module, providers: &BTreeMap::new(), rules };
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
    let file = |edited: unclick_edit::Edited| File {
        path: relative_path(&folder, &edited.path),
        text: edited.new,
        private: false,
    };
    Ok(editor.edited().into_iter().map(file).collect())
}
