//! Walks two trees of settings, and names the innermost places at which they differ.

use std::collections::BTreeSet;

use serde_json::Value as Json;
use unclick_model::is_identifier;

use crate::align::{self, Alignment};
use crate::redact::{Redactor, setting};
use crate::report::Setting;
use crate::tree::{Members, Node, Secret};

pub(crate) fn differences(old: &Node, new: &Node) -> Vec<Setting> {
    let mut found = Found(Vec::new());
    found.values("", Some(old), Some(new));
    found.0
}

struct Found(Vec<Setting>);

impl Found {
    fn values(&mut self, path: &str, old: Option<&Node>, new: Option<&Node>) {
        use Node::{Document, List, Object, Set, Unknown};
        let nothing = Members::new();
        match (old, new) {
            _ if old == new => {}
            (Some(Unknown), _) | (_, Some(Unknown)) => {}
            (Some(Document(old)), Some(Document(new))) => self.values(path, Some(old), Some(new)),
            (Some(Object(old)), Some(Object(new))) => self.members(path, old, new),
            (Some(Object(old)), None) if !old.is_empty() => self.members(path, old, &nothing),
            (None, Some(Object(new))) if !new.is_empty() => self.members(path, &nothing, new),
            (Some(List(old)), Some(List(new))) => self.list(path, old, new),
            (Some(List(old) | Set(old)), Some(List(new) | Set(new))) => self.set(path, old, new),
            (Some(Set(old)), None) if !old.is_empty() => self.set(path, old, &[]),
            (None, Some(Set(new))) if !new.is_empty() => self.set(path, &[], new),
            (Some(old), Some(new)) if may_be_equal(old, new) => {}
            _ => self.0.push(setting(path.to_owned(), old, new)),
        }
    }

    fn members(&mut self, path: &str, old: &Members, new: &Members) {
        for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            let inner = match path {
                _ if !is_identifier(name) => format!("{path}[{}]", Json::from(name.as_str())),
                "" => name.clone(),
                _ => format!("{path}.{name}"),
            };
            self.values(&inner, old.get(name), new.get(name));
        }
    }

    /// An element goes by its place in the new list, unless it is gone.
    fn list(&mut self, path: &str, old: &[Node], new: &[Node]) {
        let Alignment { pairs, removed, added } = align::lists(old, new);
        for (was, is) in pairs {
            self.values(&format!("{path}[{is}]"), Some(&old[was]), Some(&new[is]));
        }
        let placed = |at: usize| format!("{path}[{at}]");
        self.unpaired(
            &removed.into_iter().map(|at| (placed(at), &old[at])).collect::<Vec<_>>(),
            &added.into_iter().map(|at| (placed(at), &new[at])).collect::<Vec<_>>(),
        );
    }

    fn set(&mut self, path: &str, old: &[Node], new: &[Node]) {
        let (removed, added) = (align::only_in(old, new), align::only_in(new, old));
        if let (&[was], &[is]) = (removed.as_slice(), added.as_slice()) {
            if may_be_equal(was, is) {
                return;
            }
            if let Some(selector) = align::selector(was, is, old, new) {
                return self.values(&format!("{path}[{selector}]"), Some(was), Some(is));
            }
        }
        let [removed, added] =
            [removed, added].map(|nodes| nodes.into_iter().map(|node| (format!("{path}[]"), node)).collect::<Vec<_>>());
        self.unpaired(&removed, &added);
    }

    /// Any removed element may have become any added one, so each side's secrets count for the other too.
    fn unpaired(&mut self, removed: &[(String, &Node)], added: &[(String, &Node)]) {
        let [old_cover, new_cover] =
            [added, removed].map(|others| Redactor::against(others.iter().map(|(_, node)| *node)));
        for (path, node) in removed {
            let (old, secret) = old_cover.show(node);
            self.0.push(Setting { path: path.clone(), old: Some(old), new: None, secret });
        }
        for (path, node) in added {
            let (new, secret) = new_cover.show(node);
            self.0.push(Setting { path: path.clone(), old: None, new: Some(new), secret });
        }
    }
}

/// Whether the two may differ only in what is concealed of them.
fn may_be_equal(one: &Node, other: &Node) -> bool {
    match (one, other) {
        (Node::Secret(Secret { value: Some(one), .. }), Node::Secret(Secret { value: Some(other), .. })) => {
            one == other
        }
        (Node::Secret(one), Node::Secret(other)) => one.around == other.around || !one.hides_the_same_as(other),
        (Node::Secret(secret), _) | (_, Node::Secret(secret)) => secret.value.is_none(),
        _ => false,
    }
}
