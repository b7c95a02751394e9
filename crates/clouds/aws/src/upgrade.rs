//! Gives the resources in a snapshot of version 1 the safe configuration that a scan gives them now.

use std::collections::{HashMap, HashSet};

use serde_json::json;
use unclick_distill::upgrade_resource;
use unclick_model::{Expr, FormatError, Key, Resource, Snapshot, Value};

use crate::Catalog;
use crate::discover::{Item, gather_marks};
use crate::query::{from_json, with};

/// What version 1 supplied wrongly or not at all. The conditions of other values may need details that it did not keep.
const SUPPLIED_ANEW: [&str; 4] = ["bootstrap_self_managed_addons", "from_port", "start_channel", "to_port"];
/// What version 1 ignored, though the provider can follow an edit of it.
const NO_LONGER_IGNORED: [&str; 2] = ["allocated_storage", "engine_version"];

/// Brings a snapshot of version 1 up to date, without calling AWS.
pub(crate) fn upgrade(snapshot: &mut Snapshot, catalog: &Catalog) -> Result<(), FormatError> {
    let known = snapshot.resources.iter().filter_map(|resource| item(resource, snapshot, catalog).transpose());
    let items: Vec<Item> = known.collect::<Result<_, _>>()?;
    let marks = gather_marks(&items);
    let by_key: HashMap<&Key, &Item> = items.iter().map(|item| (&item.key, item)).collect();
    let mut findings = Vec::new();
    for resource in &mut snapshot.resources {
        let (Some(item), Some(schema)) = (by_key.get(&resource.key), snapshot.schemas.get(&resource.key.ty)) else {
            continue;
        };
        let parent =
            item.parent.as_ref().and_then(|key| by_key.get(key)).map(|parent| ("_parent", parent.subject.clone()));
        let subject =
            with(&item.subject, marks.get(&item.key.region).map(|region_marks| ("_marks", region_marks.clone())));
        let (subject, mut advice) = (with(&subject, parent), catalog.general_hints());
        for settings in &item.entry.settings {
            // Older settings may fail for want of those details, and version 1 has followed them already.
            let notes = advice.notes.len();
            if advice.follow(settings, &subject).is_err() || settings.comment.is_empty() {
                advice.notes.truncate(notes);
            }
        }
        advice.hints.supply.retain(|(path, _)| SUPPLIED_ANEW.contains(&path.to_string().as_str()));
        for group in &mut resource.ignored {
            group.paths.retain(|path| !matches!(&path[..], [step] if NO_LONGER_IGNORED.contains(&&*step.bare())));
        }
        findings.extend(upgrade_resource(resource, &schema.read()?.block, &advice.hints)?);
        findings.extend(advice.notes.into_iter().map(|note| note.about(&item.key)));
    }
    let told: HashSet<(Key, &String)> =
        snapshot.findings.iter().filter_map(|finding| Some((finding.key()?, &finding.reason))).collect();
    findings.retain(|finding| finding.key().is_none_or(|key| !told.contains(&(key, &finding.reason))));
    snapshot.findings.append(&mut findings);
    Ok(())
}

/// The resource as the scan saw it, as far as the snapshot tells. None if its type has no entry.
fn item<'a>(resource: &Resource, snapshot: &Snapshot, catalog: &'a Catalog) -> Result<Option<Item<'a>>, FormatError> {
    let Some(entry) = catalog.entries.get(&resource.key.ty) else { return Ok(None) };
    let plain = |expr: Expr| from_json(expr.evaluate(&|_| Value::Null).to_json());
    let reply = resource.reply.as_ref().map_or(Ok(Expr::Null), unclick_model::Stored::read)?;
    let around = [
        ("_account", from_json(json!(snapshot.account))),
        ("_partition", from_json(json!(snapshot.partition))),
        ("_region", from_json(json!(resource.key.region))),
        ("_state", plain(resource.state.read()?)),
    ];
    let subject = with(&plain(reply), around);
    Ok(Some(Item { entry, key: resource.key.clone(), parent: resource.parent.clone(), subject }))
}
