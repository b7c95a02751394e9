//! Guesses from texts alone which listed resources they refer to. It errs on the side of too many.

use std::collections::HashMap;

use unclick_model::{Expr, Sighting};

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
