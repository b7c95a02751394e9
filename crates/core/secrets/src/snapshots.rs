//! Conceals across resources: hides copies of secrets everywhere, restores ids, and applies the user's choices.

use std::collections::{BTreeMap, HashSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use unclick_model::{Expr, Finding, FormatError, Resource, Secrets, Snapshot, Stored};

use crate::extracted::{ExtractedSecrets, names_in};
use crate::known::{KnownSecrets, MIN_LENGTH, distinctive};
use crate::random::has_random_part;
use crate::settings::for_each_text;
use crate::values::is_placeholder;
use crate::{Choices, Concealer, Hints, text};

type Values = BTreeMap<String, String>;

/// A resource's trees while they are edited.
struct ParsedResource {
    ty: String,
    config: Expr,
    /// Its state and its reply.
    copies: [Expr; 2],
    taken: ExtractedSecrets,
}

/// Lets `change` edit the resource, and keeps the values that are in use afterwards.
fn edit(
    resource: &mut Resource,
    values: &mut Values,
    change: impl FnOnce(&mut ParsedResource),
) -> Result<(), FormatError> {
    let reply = resource.reply.as_ref().map(Stored::read).transpose()?.unwrap_or_default();
    let (config, copies) = (Expr::Map(resource.config.read()?), [resource.state.read()?, reply]);
    let taken = ExtractedSecrets::of(std::mem::take(values), &[&config, &copies[0], &copies[1]]);
    let mut opened = ParsedResource { ty: resource.key.ty.clone(), config, copies, taken };
    change(&mut opened);
    let ParsedResource { config, copies: [state, reply], taken, .. } = opened;
    let in_use = names_in(&[&config, &state, &reply]);
    *values = taken.into_map().into_iter().filter(|(name, _)| in_use.contains(name)).collect();
    if let Expr::Map(config) = &config {
        resource.config = Stored::new(config)?;
    }
    resource.state = Stored::new(&state)?;
    resource.reply = resource.reply.is_some().then(|| Stored::new(&reply)).transpose()?;
    Ok(())
}

/// Puts back the secrets whose name and value `is_plain` accepts.
fn reveal(expr: &mut Expr, taken: &ExtractedSecrets, is_plain: impl Fn(&str, &str) -> bool) {
    expr.substitute(|part| {
        let Expr::Secret(name) = part else { return None };
        taken.get(name).filter(|value| is_plain(name, value)).map(Expr::text)
    });
}

/// Runs `each` on the resources of both formats, each with its secrets.
fn for_each_resource(
    snapshot: &mut Snapshot,
    secrets: &mut Secrets,
    mut each: impl FnMut(&mut Resource, &mut Values) -> Result<(), FormatError>,
) -> Result<(), FormatError> {
    for (entry, resource) in snapshot.resources_by_secrets_entry() {
        let mut values = secrets.values.remove(&entry).unwrap_or_default();
        each(resource, &mut values)?;
        secrets.values.extend((!values.is_empty()).then_some((entry, values)));
    }
    Ok(())
}

/// Takes out what the unclick that wrote a snapshot did not yet recognise.
pub fn conceal_again(snapshot: &mut Snapshot, secrets: &mut Secrets, hints: Hints) -> Result<(), FormatError> {
    for_each_resource(snapshot, secrets, |resource, values| {
        edit(resource, values, |ParsedResource { config, copies, taken, .. }| {
            // It took a reference such as `$context.routeKey` for a secret, by its name alone.
            for expr in copies.iter_mut().chain([&mut *config]) {
                reveal(expr, taken, |_, value| value.starts_with('$') && is_placeholder(value));
            }
            let (count, mut concealer) = (taken.len(), Concealer::holding(std::mem::take(taken)));
            if let Expr::Map(config) = config {
                concealer.conceal_properties(config, hints);
            }
            if concealer.values.len() > count {
                copies.iter_mut().for_each(|copy| concealer.conceal_copies(copy));
            }
            *taken = concealer.values;
        })
    })
}

/// Follows the `choices`, and takes each secret out of every other place in all the snapshots. `secrets` may hold those
/// of resources that were read and then left out: they count too, and are then dropped. Returns what is now known.
pub fn conceal_everywhere(
    accounts: &mut [(&mut Snapshot, &mut Secrets)],
    choices: &Choices,
) -> Result<KnownSecrets, FormatError> {
    let mut ids: Vec<String> = Vec::new();
    for (snapshot, _) in accounts.iter_mut() {
        ids.extend(snapshot.resources_by_secrets_entry().map(|(_, resource)| resource.key.id.clone()));
    }
    // An id stands in its import block anyway, and a reference to its resource serves better than a variable.
    let whole_ids: HashSet<&str> = ids.iter().flat_map(|id| [id, id.rsplit(['/', ':']).next().unwrap_or(id)]).collect();
    let is_id = |value: &str| whole_ids.contains(value) && has_random_part(value);
    let mut chosen = BTreeMap::new();
    for (snapshot, secrets) in accounts.iter_mut() {
        for_each_resource(snapshot, secrets, |resource, values| {
            if choices.is_empty() && !values.values().any(|value| is_id(value)) {
                return Ok(());
            }
            edit(resource, values, |opened| {
                opened.follow(choices, &is_id);
                chosen.extend(opened.chosen(choices));
            })
        })?;
    }
    let known = {
        let all = accounts.iter().flat_map(|(_, secrets)| secrets.values.values().flatten());
        let mut secrets = distinctive(all);
        secrets.extend(chosen.iter().map(|(value, name): (&String, &String)| (value.as_str(), name.as_str())));
        KnownSecrets::new(&without_parts_of(&ids, secrets))
    };
    for (snapshot, secrets) in accounts {
        for_each_resource(snapshot, secrets, |resource, values| {
            resource
                .unproven
                .iter_mut()
                .chain(resource.comments.values_mut())
                .for_each(|text| *text = known.scrub(text));
            let stored =
                [resource.config.json(), resource.state.json(), resource.reply.as_ref().map_or("", Stored::json)];
            if !stored.iter().any(|json| known.may_be_in(json)) {
                return Ok(());
            }
            edit(resource, values, |opened| opened.conceal(&known, choices))
        })?;
        let entries: HashSet<String> = snapshot.resources_by_secrets_entry().map(|(entry, _)| entry).collect();
        secrets.values.retain(|entry, _| entries.contains(entry));
        scrub_findings(snapshot, &known);
    }
    Ok(known)
}

fn without_parts_of<'a>(ids: &[String], mut secrets: BTreeMap<&'a str, &'a str>) -> BTreeMap<&'a str, &'a str> {
    let values: Vec<&str> = secrets.keys().copied().collect();
    if let Ok(finder) = AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(&values) {
        for found in ids.iter().flat_map(|id| finder.find_overlapping_iter(id)) {
            secrets.remove(values[found.pattern()]);
        }
    }
    secrets
}

fn scrub_findings(snapshot: &mut Snapshot, known: &KnownSecrets) {
    let in_section = snapshot.cloudformation.iter_mut().flat_map(|section| &mut section.findings);
    for Finding { reason, tags, .. } in snapshot.findings.iter_mut().chain(in_section) {
        let values = tags.iter_mut().flatten().map(|(_, value)| value);
        values.chain([reason]).for_each(|text| *text = known.scrub(text));
    }
}

impl ParsedResource {
    fn follow(&mut self, choices: &Choices, is_id: &dyn Fn(&str) -> bool) {
        let Self { ty, config, copies, taken } = self;
        let (before, count) = (names_in(&[config]), taken.len());
        for_each_text(config, &mut vec![ty.clone()], &mut |path, text| {
            let setting = path.last().map_or("", String::as_str);
            if choices.is_secret(path, None) {
                let whole = taken.filled(text).filter(|whole| !whole.is_empty());
                *text = whole.map_or_else(|| text.clone(), |whole| taken.hide(setting, &whole));
                return;
            }
            text.substitute(|part| match part {
                Expr::Secret(name) if !choices.is_secret(path, Some(name)) => {
                    taken.get(name).filter(|value| is_id(value) || choices.is_plain(path, Some(name))).map(Expr::text)
                }
                Expr::Text(content) if !choices.is_empty() => {
                    Some(taken.cut(content, text::find_named(content, &|name| choices.is_secret(path, Some(name)))))
                }
                _ => None,
            });
        });
        let after = names_in(&[config]);
        for copy in copies.iter_mut() {
            reveal(copy, taken, |name, value| !after.contains(name) && (before.contains(name) || is_id(value)));
        }
        if taken.len() > count {
            let new = after.difference(&before).filter_map(|name| Some((taken.get(name)?.as_str(), name.as_str())));
            let known = KnownSecrets::new(&new.collect());
            copies.iter_mut().for_each(|copy| known.conceal(copy, None, taken));
        }
    }

    /// The values that the user calls secret, with their names. They are looked for elsewhere however plain they look.
    fn chosen(&mut self, choices: &Choices) -> Vec<(String, String)> {
        let (Self { ty, config, taken, .. }, mut found) = (self, Vec::new());
        for_each_text(config, &mut vec![ty.clone()], &mut |path, text| {
            let names = names_in(&[text]).into_iter().filter(|name| choices.is_secret(path, Some(name)));
            found.extend(names.filter_map(|name| Some((taken.get(&name)?.clone(), name))));
        });
        found.retain(|(value, _)| value.len() >= MIN_LENGTH);
        found
    }

    fn conceal(&mut self, known: &KnownSecrets, choices: &Choices) {
        let Self { ty, config, copies, taken } = self;
        known.expose_keys(config, taken);
        for_each_text(config, &mut vec![ty.clone()], &mut |path, text| {
            if !choices.is_plain(path, None) {
                known.conceal(text, path.last().map(String::as_str), taken);
            }
        });
        copies.iter_mut().for_each(|copy| known.conceal(copy, None, taken));
    }
}
