//! What the names in `--resources` and `--excludes` stand for: types, globs, groups and services.

use std::collections::BTreeSet;

use unclick_model::glob_matches;
use unclick_model::selection::Selection;

use crate::{Catalog, Entry, Section};

const SERVICE: &str = "service:";

/// Why a name in `--resources` or `--excludes` selects no type.
#[derive(Debug, thiserror::Error)]
pub enum NameError {
    #[error("'{name}' is not a type, a group or service:NAME; {advice}")]
    Unknown { name: String, advice: String },
    #[error("'{name}' matches no type; {advice}")]
    Unmatched { name: String, advice: String },
    #[error("unclick does not cover '{name}' yet; {advice}")]
    Uncovered { name: String, advice: String },
    #[error("unclick cannot import '{name}': {reason}")]
    Unsupported { name: String, reason: String },
    #[error("--excludes leaves none of the types that are selected")]
    NothingLeft,
}

impl<S: Section> Catalog<S> {
    /// The selection by type, and a remark for each name that stands for less than it might seem to.
    pub fn select_types(
        &self,
        resources: &[String],
        excludes: &[String],
    ) -> Result<(Selection, Vec<String>), NameError> {
        let (mut selection, mut remarks) = (Selection::default(), Vec::new());
        for name in excludes.iter().map(|name| name.trim()) {
            match self.types_named(name) {
                Ok(types) => selection.excluded.extend(types),
                Err(NameError::Uncovered { .. }) => {
                    remarks.push(format!("{name} is left out anyway: it is not covered yet"));
                }
                Err(NameError::Unsupported { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        for name in resources.iter().map(|name| name.trim()) {
            // `iam` without `aws_iam_user` means no user's policies either.
            let stays = |ty: &String| ty == name || !self.has_owner_in(ty, &selection.excluded);
            let types: Vec<String> = self.types_named(name)?.into_iter().filter(stays).collect();
            // The group `iam` has access keys among much else, while `cloudformation` is nothing but stacks.
            if types.iter().all(|ty| ty == name || self.is_only_named(ty)) {
                selection.named.extend(types.iter().cloned());
            }
            selection.types.get_or_insert_default().extend(types);
            let members = self.groups.get(name).into_iter().flatten().map(String::as_str).chain([name]);
            let not_written = members.filter_map(|ty| self.not_written.get_key_value(ty));
            remarks
                .extend(not_written.map(|(ty, unwritten)| format!("{ty} is not written: {}", unwritten.explanation())));
        }
        if resources.iter().any(|name| name.trim() == "*") {
            selection.types = None;
        }
        if !self.named_entries().any(|entry| selection.takes(self.rules(), &entry.ty, None)) {
            return Err(NameError::NothingLeft);
        }
        Ok((selection, remarks))
    }

    fn is_only_named(&self, ty: &str) -> bool {
        self.entries.get(ty).is_some_and(|entry| entry.when_named.is_some())
            || self.rules().ties(ty).owners().iter().any(|owner| self.is_only_named(owner))
    }

    fn has_owner_in(&self, ty: &str, types: &BTreeSet<String>) -> bool {
        self.rules().ties(ty).owners().iter().any(|owner| types.contains(owner) || self.has_owner_in(owner, types))
    }

    /// The types that a type name, glob, group or service stands for. Never empty.
    pub fn types_named(&self, name: &str) -> Result<Vec<String>, NameError> {
        let members = self.groups.get(name).map_or_else(|| vec![name.to_owned()], Clone::clone);
        let not_written = || members.iter().filter_map(|ty| self.not_written.get(ty));
        let successors: Vec<&String> = not_written().flat_map(|unwritten| &unwritten.by).collect();
        let service = name.strip_prefix(SERVICE);
        let is_named = |entry: &&Entry<S>| match service {
            Some(service) => self.services_of(entry).contains(&service),
            None => successors.contains(&&entry.ty) || members.iter().any(|glob| glob_matches(glob, &entry.ty)),
        };
        let types: Vec<String> = self.named_entries().filter(is_named).map(|entry| entry.ty.clone()).collect();
        if !types.is_empty() {
            return Ok(types);
        }
        if let Some(unwritten) = not_written().next() {
            return Err(NameError::Unsupported { name: name.to_owned(), reason: unwritten.reason.clone() });
        }
        let is_known = service.is_some_and(self.built_in.is_service);
        let see_types = format!("`unclick types {}` lists those that can be imported", self.general.provider.name);
        let nearest = self.nearest(name).filter(|_| !is_known);
        let (name, advice) = (name.to_owned(), nearest.map_or(see_types, |name| format!("did you mean '{name}'?")));
        Err(match name.contains('*') {
            _ if is_known => NameError::Uncovered { name, advice },
            true => NameError::Unmatched { name, advice },
            false => NameError::Unknown { name, advice },
        })
    }

    /// Its catalogue file, and the API's name for the service that lists it.
    fn services_of<'a>(&'a self, entry: &'a Entry<S>) -> Vec<&'a str> {
        let call = self.lineage(entry).find_map(|entry| entry.list.call.as_ref());
        call.map(|call| call.service.as_str()).into_iter().chain([entry.service.as_str()]).collect()
    }

    fn nearest(&self, name: &str) -> Option<String> {
        let name = name.to_lowercase();
        let covered = self.groups.iter().filter(|(_, types)| types.iter().any(|ty| self.entries.contains_key(ty)));
        let services = self.entries.values().flat_map(|entry| self.services_of(entry));
        let types = || self.named_entries().map(|entry| &entry.ty);
        let candidates: Vec<String> = if name.contains('*') {
            let starts =
                |ty: &'_ String| ty.match_indices('_').map(|(at, _)| format!("{}*", &ty[..=at])).collect::<Vec<_>>();
            types().flat_map(starts).chain(types().map(|ty| format!("{ty}*"))).collect()
        } else {
            let plain = types().chain(covered.map(|(group, _)| group)).cloned();
            plain.chain(services.map(|service| format!("{SERVICE}{service}"))).collect()
        };
        // Compare without the prefix that all types share, which is also what users most often omit.
        let prefix = self.type_prefix();
        let bare = |name: &'_ str| name.trim_start_matches(SERVICE).trim_start_matches(&prefix).to_owned();
        let likeness = |candidate: &String| {
            let same_form = candidate.starts_with(SERVICE) == name.starts_with(SERVICE);
            (strsim::normalized_damerau_levenshtein(&bare(&name), &bare(candidate)), same_form)
        };
        let scored = candidates.into_iter().rev().map(|candidate| (likeness(&candidate), candidate));
        let best = scored.max_by(|(one, _), (other, _)| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        best.filter(|((likeness, _), _)| *likeness > 0.6).map(|(_, candidate)| candidate)
    }
}
