//! Replaces, inserts or removes one value at any depth, in lists too, and makes sure that nothing else changed.

use serde_json::Value as Json;
use unclick_cloudformation::Node;

use super::edit::meaning;
use super::layout::Splice;
use super::splice::Splicer;
use super::{Document, Error, Item, Kind, position};

impl Item {
    /// The value under a map's key, or at a list's index.
    pub fn child(&self, step: &str) -> Option<&Self> {
        if let Kind::List(items) = &self.kind { items.get(step.parse::<usize>().ok()?) } else { self.get(step) }
    }
}

impl Document {
    /// The value at a path of keys and list indexes.
    pub fn at(&self, path: &[String]) -> Option<&Item> {
        path.iter().try_fold(&self.root, |item, step| item.child(step))
    }

    /// The line of what is at this path, or else of the nearest value above it.
    pub fn line_of(&self, path: &[String]) -> usize {
        let (mut item, mut start) = (&self.root, self.root.span.start);
        for step in path {
            let Some(child) = item.child(step) else { break };
            (item, start) = (child, item.entry(step).map_or(child.span.start, |entry| entry.key_span.start));
        }
        position(&self.source, start).0
    }

    /// A copy with another value at `path`, quoted and laid out as the old one was.
    pub fn replaced(&self, path: &[String], value: &Node) -> Result<Self, Error> {
        let (parent, step) = self.parent(path)?;
        let expected = self.meaning_after(path, |old| meaning(value).map(|new| *old = new))?;
        self.first_faithful(Splicer::new(self).replacements(parent, step, value), &expected)
    }

    /// A copy in which the list at `path` has one more element, before the one at `index` or else at its end.
    pub fn inserted(&self, path: &[String], index: usize, value: &Node) -> Result<Self, Error> {
        let list = self.at(path).filter(|item| matches!(item.kind, Kind::List(_))).ok_or(Error::Uneditable)?;
        let index = index.min(list.as_list().len());
        if list.as_list().is_empty() {
            return self.replaced(path, &Node::List(vec![value.clone()]));
        }
        let expected = self.meaning_after(path, |old| {
            old.as_array_mut().zip(meaning(value)).map(|(items, new)| items.insert(index, new))
        })?;
        self.first_faithful(Splicer::new(self).insertions(list, index, value), &expected)
    }

    /// A copy without the entry or the element at `path`, and without the comment that is about it alone.
    pub fn without(&self, path: &[String]) -> Result<Self, Error> {
        let ((parent, step), above) = (self.parent(path)?, &path[..path.len() - 1]);
        match &parent.kind {
            Kind::List(items) if items.len() == 1 => return self.replaced(above, &Node::List(Vec::new())),
            Kind::Map(entries) if entries.len() == 1 => return self.replaced(above, &Node::Map(Vec::new())),
            _ => {}
        }
        let expected = self.meaning_after(above, |old| match old {
            Json::Array(items) => step.parse().ok().map(|index| drop(items.remove(index))),
            _ => old.as_object_mut()?.remove(step).map(drop),
        })?;
        self.first_faithful(Splicer::new(self).removals(parent, step), &expected)
    }

    /// What holds the value at `path`, and the last step. Fails if there is no such value.
    fn parent<'p>(&self, path: &'p [String]) -> Result<(&Item, &'p str), Error> {
        let found = path.split_last().and_then(|(step, above)| Some((self.at(above)?, step.as_str())));
        found.filter(|(parent, step)| parent.child(step).is_some()).ok_or(Error::Uneditable)
    }

    fn meaning_after(&self, path: &[String], change: impl FnOnce(&mut Json) -> Option<()>) -> Result<Json, Error> {
        let mut root = self.root.json();
        let found = path.iter().try_fold(&mut root, |within, step| match within {
            Json::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
            _ => within.get_mut(step),
        });
        found.and_then(change).ok_or(Error::Uneditable)?;
        Ok(root)
    }

    fn first_faithful(&self, splices: Vec<Splice>, expected: &Json) -> Result<Self, Error> {
        let made = |splice| {
            let mut splicer = Splicer::new(self);
            splicer.splices.push(splice);
            Self::parse(splicer.finish()?).ok().filter(|edited| edited.root.json() == *expected)
        };
        splices.into_iter().find_map(made).ok_or(Error::Uneditable)
    }
}
