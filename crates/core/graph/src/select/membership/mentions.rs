//! Guesses from texts alone which listed resources they refer to. It errs on the side of too many.

use std::collections::HashMap;

use unclick_model::{Expr, Sighting};

use crate::Existing;

pub(super) struct Mentions<'a> {
    /// By name, the sightings that go by it.
    bearers: HashMap<&'a str, Vec<usize>>,
    /// For each sighting, the others whose listings mention it.
    pub users: Vec<Vec<usize>>,
}

/// A name that more resources than this go by, such as `default`, tells none of them.
const MAX_BEARERS: usize = 16;

impl<'a> Mentions<'a> {
    pub fn new(sightings: &'a [Sighting]) -> Self {
        let mut bearers: HashMap<&str, Vec<usize>> = HashMap::new();
        for (at, sighting) in sightings.iter().enumerate() {
            sighting.known_as.iter().for_each(|name| bearers.entry(name).or_default().push(at));
        }
        bearers.values_mut().for_each(Vec::dedup);
        bearers.retain(|name, found| {
            !name.is_empty() && (found.len() <= MAX_BEARERS || sightings[found[0]].group.is_some())
        });
        let (mut mentions, mut users) = (Self { bearers, users: Vec::new() }, vec![Vec::new(); sightings.len()]);
        for (user, sighting) in sightings.iter().enumerate() {
            // Its own name may be a namesake's too.
            let tokens = sighting.texts.iter().flat_map(|text| tokens(text));
            let used = mentions.among(tokens.filter(|token| !sighting.known_as.iter().any(|own| own == token)));
            used.filter(|at| sightings[*at].group == sighting.group).for_each(|at| users[at].push(user));
        }
        mentions.users = users;
        mentions
    }

    pub fn among<'t>(&self, tokens: impl Iterator<Item = &'t str>) -> impl Iterator<Item = usize> {
        tokens.filter_map(|token| self.bearers.get(token)).flatten().copied()
    }
}

/// All that may be a name or an id in the text: itself, the strings of a document, and the parts of a path or a host.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-');
    let strings = text.split(['"', ' ', ',']);
    let parts = text.split(move |character| !is_in_name(character) && character != '.');
    let all = [text].into_iter().chain(strings).chain(parts).chain(text.split(move |character| !is_in_name(character)));
    all.filter(|token| !token.is_empty())
}

pub(super) fn tokens_in(expr: &Expr) -> impl Iterator<Item = &str> {
    let mut texts = Vec::new();
    expr.visit(&mut |expr| texts.extend(expr.as_text()));
    texts.into_iter().flat_map(tokens)
}

/// Where managed objects hold names, in a cloud that links by profiles. An object has none, so its paths must tell.
pub(super) struct NamedByPath<'a>(HashMap<&'a str, Vec<(String, &'a Existing)>>);

impl<'a> NamedByPath<'a> {
    pub fn new(objects: &'a [Existing]) -> Self {
        let mut found: HashMap<&str, Vec<_>> = HashMap::new();
        for object in objects.iter().filter(|object| object.is_hosts && object.handle.is_some()) {
            let mut pending = vec![(String::new(), &object.state)];
            while let Some((path, expr)) = pending.pop() {
                match (expr.as_text(), expr.members()) {
                    (Some(text), _) => found.entry(text).or_default().push((path, object)),
                    (_, Some(members)) => pending.extend(
                        members
                            .iter()
                            .map(|(name, member)| (format!("{path}.{}", name.to_lowercase().replace('_', "")), member)),
                    ),
                    _ => pending.extend(expr.children().map(|item| (path.clone(), item))),
                }
            }
        }
        Self(found)
    }

    /// An object that has its name at a path which mentions its kind, as `secretRef.name` does a secret's.
    pub fn user_of(&self, sighting: &Sighting) -> Option<&'a Existing> {
        let kind = sighting.key.ty.split('.').next().unwrap_or_default().trim_end_matches("es").trim_end_matches('s');
        let is_in_sight = |object: &Existing| sighting.group.is_none() || object.group == sighting.group;
        let mut places = self.0.get(sighting.name.as_str())?.iter();
        places.find(|(path, object)| path.contains(kind) && is_in_sight(object)).map(|(_, object)| *object)
    }
}
