//! One resource: what changed in it, and which of its settings cannot be compared.

use std::collections::hash_map::Entry as Slot;
use std::collections::{BTreeMap, HashMap};

use unclick_model::{Body, Expr, FormatError, Kind, Resource, Saved, Schema, glob_matches};

use crate::Error;
use crate::compare::differences;
use crate::outline::{SettingsShape, bodies};
use crate::redact::setting;
use crate::report::{Cause, Diff, Entry, Gap, Side};
use crate::tree::{Node, Reader, Secret};

/// How the stand-ins for values that the snapshot lacks are stored. Equal ones need not be equal values.
const PLACEHOLDERS: [&str; 2] = [r#""$secret""#, r#""$unreadable""#];

type SecretValues = BTreeMap<String, String>;

/// One snapshot's view of a resource.
#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    pub side: Side,
    pub saved: &'a Saved,
    pub resource: &'a Resource,
}

impl<'a> Version<'a> {
    fn damaged(self, cause: FormatError) -> Error {
        Error::Damaged { side: self.side.to_string(), subject: self.resource.key.to_string(), cause }
    }

    fn config(self) -> Result<Body, Error> {
        self.resource.config.read().map_err(|cause| self.damaged(cause))
    }

    fn secrets(self) -> Option<&'a SecretValues> {
        self.saved.secrets.as_ref()?.values.get(&self.resource.key.to_string())
    }

    /// A merged snapshot may have some resources' secrets and lack those of others.
    fn has_secrets_of(self, config: &Body) -> bool {
        let secrets = self.secrets();
        let is_lacking =
            |expr: &Expr| matches!(expr, Expr::Secret(name) if secrets.is_none_or(|values| !values.contains_key(name)));
        self.saved.secrets.is_some() && !config.values().any(|expr| expr.any(&is_lacking))
    }

    fn settings(self, config: &Body, outline: &SettingsShape, reader: &Reader) -> Result<Node, Error> {
        let state = self.resource.state.read().map_err(|cause| self.damaged(cause))?;
        let state = bodies(&state).and_then(|mut bodies| bodies.pop());
        Ok(Node::Object(outline.settings(Some(config), state, reader)))
    }
}

pub(crate) struct Comparer<'a> {
    ignored: &'a BTreeMap<String, Vec<String>>,
    name_paths: &'a [String],
    schemas: HashMap<(Side, &'a str), Option<Schema>>,
}

impl<'a> Comparer<'a> {
    /// Takes the paths to ignore, by type, and the paths that hold a resource's name.
    pub fn new(ignored: &'a BTreeMap<String, Vec<String>>, name_paths: &'a [String]) -> Self {
        Self { ignored, name_paths, schemas: HashMap::new() }
    }

    /// A resource that only one side has, with what its configuration sets.
    pub fn describe(&self, only: Version) -> Result<Entry, Error> {
        let (key, config) = (&only.resource.key, only.config()?);
        let reader = Reader { secrets: None, hidden: &secret_texts([only.secrets()]) };
        let mut settings = Node::Object(SettingsShape::of([&config]).settings(Some(&config), None, &reader));
        let name = name(&[&settings], self.name_paths);
        settings.ignore(&self.ignored_in(&key.ty), "");
        let listed = arguments(&settings).map(|(path, node)| match only.side {
            Side::Old => setting(path.clone(), Some(node), None),
            Side::New => setting(path.clone(), None, Some(node)),
        });
        Ok(Entry::new(key, name, listed.collect()))
    }

    /// Adds to `diff` what changed between two versions of a resource.
    pub fn compare(&mut self, old: Version<'a>, new: Version<'a>, diff: &mut Diff) -> Result<(), Error> {
        let stored = old.resource.config.json();
        if stored == new.resource.config.json() && !PLACEHOLDERS.iter().any(|mark| stored.contains(mark)) {
            return Ok(());
        }
        let key = &new.resource.key;
        let ignored = self.ignored_in(&key.ty);
        let mut note = |kind, paths: Vec<String>, reason: &str| {
            diff.not_compared
                .extend((!paths.is_empty()).then(|| Gap { paths, ..Gap::about(key, kind, reason.into()) }));
        };
        let (old_config, new_config) = (old.config()?, new.config()?);
        let mut outline = SettingsShape::of([&old_config, &new_config]);
        for version in [old, new].into_iter().filter(|_| old.saved.snapshot.provider != new.saved.snapshot.provider) {
            let mut lacking = self.schema(version)?.map(|schema| outline.limit_to(&schema.block)).unwrap_or_default();
            lacking.retain(|path| !ignored.iter().any(|glob| glob_matches(glob, path)));
            note(Cause::Provider, lacking, &format!("the {} snapshot's provider has no such argument", version.side));
        }

        let hidden = secret_texts([old.secrets(), new.secrets()]);
        let are_at_hand = old.has_secrets_of(&old_config) && new.has_secrets_of(&new_config);
        let reader =
            |version: Version<'a>| Reader { secrets: version.secrets().filter(|_| are_at_hand), hidden: &hidden };
        let mut before = old.settings(&old_config, &outline, &reader(old))?;
        let mut after = new.settings(&new_config, &outline, &reader(new))?;
        let name = name(&[&after, &before], self.name_paths);
        before.ignore(&ignored, "");
        after.ignore(&ignored, "");

        let sealed = holding(&before, &after, |node| matches!(node, Node::Secret(Secret { value: None, .. })));
        note(Cause::Secret, sealed, "secrets are compared only when both secrets files are at hand");
        let unknown = holding(&before, &after, |node| *node == Node::Unknown);
        note(Cause::Found(Kind::Unread), unknown, "the value could not be read");
        let settings = differences(&before, &after);
        diff.changed.extend((!settings.is_empty()).then(|| Entry::new(key, name, settings)));
        Ok(())
    }

    fn ignored_in(&self, ty: &str) -> Vec<&'a str> {
        let lists = self.ignored.iter().filter(|(glob, _)| glob_matches(glob, ty));
        lists.flat_map(|(_, paths)| paths).map(String::as_str).collect()
    }

    fn schema(&mut self, version: Version<'a>) -> Result<Option<&Schema>, Error> {
        let ty = &version.resource.key.ty;
        let schema = match self.schemas.entry((version.side, ty)) {
            Slot::Occupied(known) => known.into_mut(),
            Slot::Vacant(slot) => {
                let read = version.saved.snapshot.schemas.get(ty).map(unclick_model::Stored::read);
                slot.insert(read.transpose().map_err(|cause| version.damaged(cause))?)
            }
        };
        Ok(schema.as_ref())
    }
}

fn secret_texts<const N: usize>(secrets: [Option<&SecretValues>; N]) -> Vec<&str> {
    let texts = secrets.into_iter().flatten().flat_map(BTreeMap::values);
    texts.map(String::as_str).filter(|text| !text.is_empty()).collect()
}

fn arguments(settings: &Node) -> impl Iterator<Item = (&String, &Node)> {
    (if let Node::Object(members) = settings { Some(members) } else { None }).into_iter().flatten()
}

/// The arguments that both sides have, and in which either has a value that passes the test.
fn holding(old: &Node, new: &Node, mut test: impl FnMut(&Node) -> bool) -> Vec<String> {
    let found = arguments(old)
        .filter(|(name, old)| new.member(name).is_some_and(|new| old.any(&mut test) || new.any(&mut test)));
    found.map(|(name, _)| name.clone()).collect()
}

/// The resource's name on the first side that has one, unless it is secret on any.
fn name(sides: &[&Node], paths: &[String]) -> Option<String> {
    paths.iter().find_map(|path| {
        let found = sides.iter().filter_map(|side| path.split('.').try_fold(*side, |node, step| node.member(step)));
        let texts = found.map(|node| if let Node::Text(text) = node { Some(text) } else { None });
        texts.collect::<Option<Vec<_>>>()?.first().map(|text| (*text).clone())
    })
}
