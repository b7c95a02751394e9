//! The only way from a node to the output. It lets no secret through, nor a value that the other side keeps secret.

use std::collections::HashSet;

use serde_json::Value as Json;

use crate::report::Setting;
use crate::tree::{Node, Secret};

/// What is shown in place of a secret.
pub const HIDDEN: &str = "(secret)";
const UNKNOWN: &str = "(not read)";

pub(crate) fn setting(path: String, old: Option<&Node>, new: Option<&Node>) -> Setting {
    let [old, new] = match (old, new) {
        (Some(Node::Secret(old)), Some(Node::Secret(new))) if old.hides_the_same_as(new) => {
            [old, new].map(|secret| Some((secret.masked(), true)))
        }
        (Some(Node::Secret(_)), Some(_)) | (Some(_), Some(Node::Secret(_))) => {
            [Some((HIDDEN.into(), true)), Some((HIDDEN.into(), true))]
        }
        _ => [(old, new), (new, old)].map(|(side, other)| side.map(|node| Redactor::against(other).show(node))),
    };
    let secret = old.iter().chain(&new).any(|(_, hides)| *hides);
    Setting { path, old: old.map(|(json, _)| json), new: new.map(|(json, _)| json), secret }
}

impl Secret {
    /// Whether the same words lead up to each secret in both, so that neither text shows what the other hides.
    pub fn hides_the_same_as(&self, other: &Self) -> bool {
        self.text_before_secrets().eq(other.text_before_secrets())
    }

    fn text_before_secrets(&self) -> impl Iterator<Item = &str> {
        self.around.iter().rev().skip(1).filter_map(|text| text.rsplit('\n').next())
    }

    fn masked(&self) -> Json {
        self.around.join(HIDDEN).into()
    }
}

/// Hides the values that may be secrets of the other side.
pub(crate) struct Redactor<'a> {
    /// If the others hold a secret, it could be any text but the ones that they show.
    open: Option<HashSet<&'a Node>>,
}

impl<'a> Redactor<'a> {
    /// Prepares to show values that replace `others`, without revealing a secret of theirs.
    pub fn against(others: impl IntoIterator<Item = &'a Node> + Clone) -> Self {
        let open = others.clone().into_iter().any(Node::holds_secret).then(|| {
            let mut open = HashSet::new();
            for other in others {
                other.any(&mut |node| {
                    open.extend(is_text(node).then_some(node));
                    false
                });
            }
            open
        });
        Self { open }
    }

    /// Returns the node as JSON that is safe to show, and whether anything was hidden.
    pub fn show(&self, node: &Node) -> (Json, bool) {
        (self.json(node), node.any(&mut |node| matches!(node, Node::Secret(_)) || self.covers(node)))
    }

    fn covers(&self, node: &Node) -> bool {
        is_text(node) && self.open.as_ref().is_some_and(|open| !open.contains(node))
    }

    fn json(&self, node: &Node) -> Json {
        match node {
            _ if self.covers(node) => HIDDEN.into(),
            Node::Null => Json::Null,
            Node::Bool(flag) => (*flag).into(),
            Node::Number(number) => number.to_json().into(),
            Node::Text(text) => text.as_str().into(),
            Node::List(items) | Node::Set(items) => items.iter().map(|item| self.json(item)).collect(),
            Node::Object(members) => members.iter().map(|(name, member)| (name.as_str(), self.json(member))).collect(),
            Node::Document(content) => self.json(content),
            Node::Secret(secret) => secret.masked(),
            Node::Unknown => UNKNOWN.into(),
        }
    }
}

fn is_text(node: &Node) -> bool {
    matches!(node, Node::Text(_) | Node::Document(_) | Node::Secret(_))
}
