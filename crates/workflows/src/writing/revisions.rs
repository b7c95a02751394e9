//! For `--append`: a new revision of a managed resource is no new resource, and no apply may roll its users back.

use std::collections::HashSet;

use anyhow::Result;
use unclick_graph::{Membership, Revision};
use unclick_model::program::File;
use unclick_model::{Finding, Format, Key, Kind, Snapshot};
use unclick_scan::Cloud;

use super::placing::{new_files, open_editor};
use crate::console;
use crate::existing::host::HostProject;
use crate::existing::managed::ManagedObjects;

/// Takes such revisions out of the snapshot. Returns the override files by which their users keep the one that they have.
pub fn set_aside(
    snapshot: &mut Snapshot,
    project: &HostProject,
    known: &ManagedObjects,
    cloud: &dyn Cloud,
) -> Result<Vec<File>> {
    let rules = cloud.rules(Format::Terraform);
    let has_revisions = |ty: &String| rules.types.get(ty).is_some_and(|type_rules| type_rules.revision.is_some());
    if !snapshot.resources.iter().any(|resource| has_revisions(&resource.key.ty)) {
        return Ok(Vec::new());
    }
    let host = project.for_graph(snapshot, known, cloud);
    let revisions = Membership::new(rules, (&host.objects, &host.objects), &[], &[])?.decide(snapshot)?.revisions;
    let keys: HashSet<&Key> = revisions.iter().map(|revision| &revision.key).collect();
    snapshot.resources.retain(|resource| !keys.contains(&resource.key));
    snapshot.findings.retain(|finding| finding.key().is_none_or(|key| !keys.contains(&key)));

    let ((mut editor, folder), mut seen) = (open_editor(&host, project, rules)?, HashSet::new());
    for Revision { key, of, old_users, is_newer, .. } in &revisions {
        snapshot.findings.push(Finding::new(Kind::Managed, format!("it is another revision of {of}")).about(key));
        for (user, arguments) in old_users.iter().filter(|(user, _)| *is_newer && seen.insert(user)) {
            let comment = format!(
                "Something else deploys new revisions of {}, and an apply must not roll them back.\n\
                 To deploy from this code again, delete this file and run `unclick sync`.",
                of.reference()
            );
            if editor.ignore_by_override(user, arguments, &comment) {
                let names = arguments.join(" and ");
                console::warn(&format!("{of} has a newer revision, so an override file has {user} ignore {names}"));
            } else {
                let reason = format!(
                    "it is a newer revision of {of}, which only an edit of that block can take in. If {user} uses it, the \
                     next apply rolls that back: run `unclick sync` first"
                );
                snapshot.findings.push(Finding::new(Kind::Unproven, reason).about(key));
            }
        }
    }
    Ok(new_files(&editor, &folder))
}
