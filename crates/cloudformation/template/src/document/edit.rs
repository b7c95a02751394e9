//! Changes a template's meaning by the smallest change to its text, and makes sure that it changed nothing else.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value as Json, json};
use unclick_cloudformation::{Member, Node, member};

use super::splice::Splicer;
use super::{Document, Entry, Error, Item, Kind};

/// One change to a template, at a path of keys and list indexes.
#[derive(Clone, Debug)]
pub enum Edit {
    /// Maps on the way are made as needed.
    Set(Vec<String>, Node),
    /// Adds texts to a list, to a lone text, or where there is nothing yet.
    Append(Vec<String>, Vec<String>),
    Remove(Vec<String>),
}

fn owned(path: &[&str]) -> Vec<String> {
    path.iter().map(|step| (*step).to_owned()).collect()
}

impl Edit {
    /// An edit that puts `value` at `path`, in place of whatever is there.
    pub fn set(path: &[&str], value: Node) -> Self {
        Self::Set(owned(path), value)
    }

    /// An edit that deletes the entry at `path`.
    pub fn remove(path: &[&str]) -> Self {
        Self::Remove(owned(path))
    }

    fn path(&self) -> &[String] {
        let (Self::Set(path, _) | Self::Append(path, _) | Self::Remove(path)) = self;
        path
    }
}

impl Document {
    /// A copy with the edits made. Removals come last, so that a map is never empty in between.
    pub fn edited(&self, edits: &[Edit]) -> Result<Self, Error> {
        let (removals, others): (Vec<&Edit>, _) = edits.iter().partition(|edit| matches!(edit, Edit::Remove(_)));
        self.apply(&others)?.apply(&removals)
    }

    fn apply(&self, edits: &[&Edit]) -> Result<Self, Error> {
        if edits.is_empty() {
            return Ok(self.clone());
        }
        let mut splicer = Splicer::new(self);
        plan(&mut splicer, &self.root, edits, 0);
        let edited = splicer.finish().and_then(|text| Self::parse(text).ok()).ok_or(Error::Uneditable)?;
        let mut expected = self.root.json();
        for edit in edits {
            change(&mut expected, edit);
        }
        if edited.root.json() == expected { Ok(edited) } else { Err(Error::Uneditable) }
    }
}

/// The edits by their step at `depth`, in the order in which the steps first appear.
fn by_step<'e>(edits: &[&'e Edit], depth: usize) -> Vec<(&'e str, Vec<&'e Edit>)> {
    let mut groups: BTreeMap<&str, (usize, Vec<&Edit>)> = BTreeMap::new();
    for (at, edit) in edits.iter().enumerate() {
        if let Some(step) = edit.path().get(depth) {
            groups.entry(step).or_insert((at, Vec::new())).1.push(edit);
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, (first, _))| *first);
    groups.into_iter().map(|(step, (_, edits))| (step, edits)).collect()
}

fn plan(splicer: &mut Splicer, item: &Item, edits: &[&Edit], depth: usize) {
    let entries: HashMap<&str, &Entry> = item.entries().iter().map(|entry| (entry.key.as_str(), entry)).collect();
    let (mut added, mut removed): (Vec<Member>, Vec<&str>) = (Vec::new(), Vec::new());
    for (step, edits) in by_step(edits, depth) {
        if let Kind::List(items) = &item.kind {
            step.parse()
                .ok()
                .and_then(|at: usize| items.get(at))
                .inspect(|inner| plan(splicer, inner, &edits, depth + 1));
            continue;
        }
        let direct_edit = edits.iter().rfind(|edit| edit.path().len() == depth + 1);
        match (entries.get(step), direct_edit) {
            (Some(_), Some(Edit::Remove(_))) => removed.push(step),
            (None, _) => added.extend(made(&edits, depth + 1).map(|value| member(step, value))),
            (Some(entry), Some(Edit::Append(..))) if !entry.value.as_list().is_empty() => {
                splicer.append(&entry.value, &appended(&edits));
            }
            (Some(entry), None) if !matches!(entry.value.kind, Kind::Null) => {
                plan(splicer, &entry.value, &edits, depth + 1)
            }
            (Some(entry), _) => {
                made(&edits, depth + 1).into_iter().for_each(|value| splicer.replace(item, entry, value))
            }
        }
    }
    splicer.add(item, added);
    splicer.remove(item, &removed);
}

fn appended(edits: &[&Edit]) -> Vec<String> {
    edits.iter().flat_map(|edit| if let Edit::Append(_, texts) = edit { texts.clone() } else { Vec::new() }).collect()
}

/// What the edits make where there was nothing.
fn made(edits: &[&Edit], depth: usize) -> Option<Node> {
    match edits.iter().rfind(|edit| edit.path().len() == depth) {
        Some(Edit::Set(_, value)) => Some(value.clone()),
        Some(Edit::Append(..)) => {
            let mut texts: Vec<Node> = appended(edits).into_iter().map(Node::Text).collect();
            if texts.len() > 1 { Some(Node::List(texts)) } else { texts.pop() }
        }
        Some(Edit::Remove(_)) => None,
        None => {
            let members = by_step(edits, depth)
                .into_iter()
                .filter_map(|(step, edits)| Some(member(step, made(&edits, depth + 1)?)));
            Some(members.collect::<Vec<_>>()).filter(|members| !members.is_empty()).map(Node::Map)
        }
    }
}

/// What a value will be read as.
pub(super) fn meaning(value: &Node) -> Option<Json> {
    Some(Document::parse(Node::map([("value", value.clone())]).json()).ok()?.root.get("value")?.json())
}

/// The same edit on the meaning alone.
fn change(root: &mut Json, edit: &Edit) -> Option<()> {
    let (last, parents) = edit.path().split_last()?;
    let is_removal = matches!(edit, Edit::Remove(_));
    let mut parent = root;
    for step in parents {
        parent = match parent {
            Json::Array(items) => items.get_mut(step.parse::<usize>().ok()?)?,
            Json::Object(_) | Json::Null if !is_removal => &mut parent[step],
            _ => parent.get_mut(step)?,
        };
    }
    if parent.is_null() && !is_removal {
        *parent = json!({});
    }
    let members = parent.as_object_mut()?;
    let value = match (edit, members.remove(last)) {
        (Edit::Remove(_), _) => return Some(()),
        (Edit::Set(_, value), _) => meaning(value)?,
        (Edit::Append(_, texts), old) => {
            let old = old.into_iter().flat_map(|old| if let Json::Array(items) = old { items } else { vec![old] });
            let mut all: Vec<Json> =
                old.filter(|item| !item.is_null()).chain(texts.iter().map(|text| json!(text))).collect();
            if all.len() > 1 { all.into() } else { all.pop()? }
        }
    };
    members.insert(last.clone(), value).map(drop)
}
