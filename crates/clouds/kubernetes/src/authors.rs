//! Which program made a change, and when, as `managedFields` has it. A cluster does not say which person ran it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use futures::{StreamExt, stream};
use unclick_changes::{Author, Change, Kind, Resolution};
use unclick_model::{Key, Value};

use crate::catalog::General;
use crate::kinds::{AT_ONCE, discover};
use crate::object::{at, handle, items, members};
use crate::{Catalog, Cluster, identity};

/// Each costs a request.
const MAX_OBJECTS: usize = 200;
/// How the names of Terraform's own managers start, in lower case.
const APPLYING: [&str; 2] = ["hashicorp", "terraform"];

/// Sets the author of each change that one manager alone accounts for. A deleted object leaves no record.
pub(crate) async fn add(catalog: &Catalog, cluster: &Cluster, changes: &mut [Change]) -> Result<()> {
    let handle_of = |change: &Change| handle_of(catalog, change);
    let handles: BTreeSet<Key> = changes.iter().filter_map(handle_of).collect();
    if handles.is_empty() {
        return Ok(());
    }
    let (kinds, _) = discover(cluster, catalog).await?;
    let read = async |handle: Key| {
        let kind = kinds.get(&handle.ty)?;
        let (namespace, name) = handle.id.split_once('/').map_or((None, &*handle.id), |(at, name)| (Some(at), name));
        let path = format!("{}/{name}", kind.path(namespace.filter(|_| kind.is_namespaced)));
        let object: Value = cluster.get(&path).await.ok()?;
        Some((handle, object.get("metadata").clone()))
    };
    let answers: Vec<_> = stream::iter(handles).take(MAX_OBJECTS).map(read).buffered(AT_ONCE).collect().await;
    let records: BTreeMap<Key, Value> = answers.into_iter().flatten().collect();
    for change in changes {
        if let Some(metadata) = handle_of(change).and_then(|handle| records.get(&handle)) {
            change.author = author(change, metadata, &catalog.general);
        }
    }
    Ok(())
}

/// The object that a person may have made or changed.
fn handle_of(catalog: &Catalog, change: &Change) -> Option<Key> {
    let is_by_hand = !matches!(change.result, Resolution::CodeAhead | Resolution::Controlled);
    let key = change.resource.as_ref().filter(|key| is_by_hand && key.ty.starts_with("kubernetes_"))?;
    match change.kind {
        // A new resource goes by its import id, and one in a state by its kind and then its namespace and name.
        Kind::Added => Some(identity::of_resource(catalog, &key.ty, &serde_json::json!({"id": key.id}))?.handle),
        Kind::Changed => key.id.split_once('/').map(|(kind, id)| handle(kind, None, id)),
        Kind::Deleted => None,
    }
}

fn author(change: &Change, metadata: &Value, general: &General) -> Option<Author> {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let records = items(metadata.get("managedFields")).iter();
    let records = records.filter(|record| record.get("subresource").as_str() != Some("status"));
    let owners: Vec<&Value> = match &change.setting {
        // Nobody owns a field that was removed.
        Some(_) if !change.is_secret && change.cloud.as_ref().is_none_or(serde_json::Value::is_null) => return None,
        Some(setting) => {
            let names = names_in(setting);
            let depth = |record: &Value| depth_of_claim(record.get("fieldsV1"), &names, general);
            // A manager that has lost every key of a map still has the map itself.
            let deepest = records.clone().filter_map(depth).max()?;
            records.filter(|record| depth(record) == Some(deepest)).collect()
        }
        None => records.filter(|record| record.get("time") == at(metadata, &["creationTimestamp"])).collect(),
    };
    let [record] = owners[..] else { return None };
    let name = text(record.get("manager"))?;
    if APPLYING.iter().any(|start| name.to_lowercase().starts_with(start)) {
        return None;
    }
    // A change through the scale subresource has no time.
    let time = text(record.get("time"))?;
    Some(Author { name, identity: None, time, call: text(record.get("operation"))? })
}

/// The names in a setting's path, without the indexes, which a manager's record does not use.
fn names_in(setting: &str) -> Vec<&str> {
    let parts = setting.split('"').enumerate();
    let names =
        parts.flat_map(|(at, part)| if at % 2 == 1 { vec![part] } else { part.split(['.', '[', ']']).collect() });
    let mut names: Vec<&str> = names.filter(|name| !name.is_empty() && name.parse::<usize>().is_err()).collect();
    if names.first() == Some(&crate::manifest::MANIFEST) {
        names.remove(0);
    }
    names
}

/// How many of the names a manager's record has, in any item of the lists on the way. None unless it has them all, or
/// ends in a field without parts, which it may claim whole.
fn depth_of_claim(fields: &Value, names: &[&str], general: &General) -> Option<usize> {
    let Some((name, rest)) = names.split_first() else { return Some(0) };
    let plain = |name: &str| name.replace('_', "").to_lowercase().trim_end_matches('s').to_owned();
    let is_it = |field: &str| {
        [field, general.renamed.get(field).map_or(field, String::as_str)].map(plain).contains(&plain(name))
    };
    let within = |inner: &Value| match members(inner).next() {
        Some(_) => depth_of_claim(inner, rest, general).map(|depth| depth + 1),
        None => Some(1),
    };
    let depths = members(fields).filter_map(|(key, inner)| match key.strip_prefix("f:") {
        // The key of a label or a file may have dots of its own.
        Some(field) if field == names.join(".") => Some(names.len()),
        Some(field) => is_it(field).then(|| within(inner))?,
        None => depth_of_claim(inner, names, general),
    });
    depths.max().or_else(|| general.wrappers.iter().any(|wrapper| wrapper == name).then(|| within(fields))?)
}
