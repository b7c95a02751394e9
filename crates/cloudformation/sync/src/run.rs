//! Takes the differences one at a time, and keeps the first edit of each that is proven.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;
use unclick_changes::{Change, Resolution};
use unclick_cloudformation::Schema;
use unclick_template::{Document, Scope};

use crate::changes::recorded;
use crate::compare::{Comparer, Difference, Verdict};
use crate::edit::{Editor, Obstacle, Operation};
use crate::proof::{Meaning, changed, faults, is_explained, meaning};
use crate::values::{holds, texts};
use crate::{Code, Live, Seen, Site, Stack, Synced, deletion};

/// The longest value that a parameter takes.
const MAX_VALUE_BYTES: usize = 4096;

/// The code after some edits, and what it then means.
#[derive(Clone)]
pub(crate) struct Progress {
    pub code: Code,
    pub scope: Scope,
    pub meaning: Meaning,
    /// For each stack that shares the template.
    pub others: Vec<Meaning>,
    /// By logical id, the differences that are left.
    pub pending: BTreeMap<String, Vec<Difference>>,
    pub written: Vec<(Change, Site)>,
    pub replaced_secrets: BTreeSet<String>,
}

/// Why a difference stays.
pub(crate) struct Refusal {
    pub result: Resolution,
    pub reason: String,
    pub site: Option<Site>,
}

impl Refusal {
    pub fn new(result: Resolution, reason: impl Into<String>) -> Self {
        Self { result, reason: reason.into(), site: None }
    }
}

pub(crate) struct Syncer<'a> {
    pub stack: &'a Stack<'a>,
    pub is_wanted: &'a dyn Fn(&str) -> bool,
    pub deployed_scope: Scope,
    pub deleted: BTreeSet<String>,
    /// What stands for the attributes of the deleted resources.
    pub gone: Vec<(String, String)>,
    /// The faults that the template had before, if each edit is to be checked for new ones.
    known_faults: Option<BTreeSet<String>>,
}

/// Edits the code so that it says what is live, for the resources whose logical ids are wanted.
pub fn sync(code: &Code, stack: &Stack, is_wanted: &dyn Fn(&str) -> bool) -> Synced {
    let deleted = stack.resources.iter().filter(|(_, seen)| matches!(seen, Seen::Deleted));
    let deleted: BTreeSet<String> = deleted.map(|(name, _)| name.clone()).collect();
    let gone = deletion::attributes(&[&code.template, stack.processed], &deleted, &stack.scope);
    let mut deployed_scope = stack.scope.clone();
    let was_deployed = |name: &String| stack.has_these_secrets && stack.original.declared("Parameters", name).is_some();
    deployed_scope.values.extend(code.secrets.clone().into_iter().filter(|(name, _)| was_deployed(name)));
    deployed_scope.values.extend(gone.clone());
    let syncer = Syncer { stack, is_wanted, deployed_scope, deleted, gone, known_faults: None };
    // Checking takes longer than editing, so each edit is checked only if all of them together fail.
    let (synced, known) = (syncer.run(code), faults(&code.template));
    if faults(&synced.code.template).is_subset(&known) {
        synced
    } else {
        Syncer { known_faults: Some(known), ..syncer }.run(code)
    }
}

impl Syncer<'_> {
    fn run(&self, code: &Code) -> Synced {
        let mut progress = self.evaluated(code.clone(), None);
        let mut changes = self.delete_all(&mut progress);
        let mut refused: Vec<(Difference, Refusal)> = Vec::new();
        for name in self.stack.resources.keys().filter(|name| (self.is_wanted)(name)) {
            let first = refused.len();
            while let Some(next) = progress.pending.get(name).into_iter().flatten().find(|one| {
                one.verdict == Verdict::Drift
                    && !one.is_about_deleted()
                    && !refused[first..].iter().any(|(other, _)| other.is(one))
            }) {
                match self.write(&progress, next, None) {
                    Ok(edited) => progress = edited,
                    Err(refusal) => refused.push((next.clone(), refusal)),
                }
            }
        }
        let left = progress.pending.values().flatten();
        for difference in left.filter(|one| (self.is_wanted)(&one.resource) && !one.is_about_deleted()) {
            let refusal = refused.iter().find(|(other, _)| other.is(difference)).map(|(_, refusal)| refusal);
            changes.push(self.left_as_it_is(&progress, difference, refusal));
        }
        changes.extend(self.made_by_transforms(&progress));
        changes.append(&mut progress.written);
        changes.sort_by(|(one, _), (other, _)| (&one.address, &one.setting).cmp(&(&other.address, &other.setting)));
        Synced { code: progress.code, changes, replaced_secrets: progress.replaced_secrets }
    }

    /// Only the resources whose meaning has changed since `before` are compared again.
    pub fn evaluated(&self, code: Code, before: Option<&Progress>) -> Progress {
        let complete = |mut scope: Scope| {
            scope.values.extend(self.gone.clone());
            scope
        };
        let (scope, template) = (complete(self.stack.scope_of(&code)), &code.template);
        let other = |other| meaning(template, &complete(self.stack.scope_of_other(template, other)));
        let (own, others) = (meaning(template, &scope), self.stack.others.iter().map(other).collect());
        let mut pending = BTreeMap::new();
        for (name, seen) in self.stack.resources.iter().filter(|(name, _)| own.contains_key(*name)) {
            let unchanged = before.filter(|before| before.meaning.get(name) == own.get(name));
            let found = match (unchanged, seen) {
                (Some(before), _) => before.pending.get(name).cloned(),
                (None, Seen::Live(live)) if self.is_own(template, name) => {
                    Some(self.differences(name, live, &template.properties(name, &scope), &code))
                }
                _ => None,
            };
            pending.extend(found.filter(|found| !found.is_empty()).map(|found| (name.clone(), found)));
        }
        let (written, replaced_secrets) =
            before.map(|before| (before.written.clone(), before.replaced_secrets.clone())).unwrap_or_default();
        Progress { code, scope, meaning: own, others, pending, written, replaced_secrets }
    }

    /// Whether the template declares the resource as it was deployed, and not through a transform.
    pub fn is_own(&self, template: &Document, name: &str) -> bool {
        let [own, deployed] =
            [template, self.stack.processed].map(|one| one.declared("Resources", name)?.get("Type")?.text());
        own.is_some() && own == deployed
    }

    pub fn differences(&self, resource: &str, live: &Live, properties: &Json, code: &Code) -> Vec<Difference> {
        let ty = self.stack.processed.declared("Resources", resource).and_then(|own| own.get("Type")?.text());
        let comparer = Comparer { resource, schema: ty.and_then(Schema::of), live, account: self.stack.account };
        let mut found =
            comparer.differences(properties, &self.stack.processed.properties(resource, &self.deployed_scope));
        let is_hidden = |name: &&String| code.template.declared("Parameters", name).is_some_and(crate::is_no_echo);
        let given = code.secrets.iter().chain(code.values.iter().flatten().filter(|(name, _)| is_hidden(name)));
        let secrets: Vec<&String> = given.map(|(_, value)| value).filter(|value| !value.is_empty()).collect();
        for difference in &mut found {
            let sides = difference.code.iter().chain(difference.action.value());
            let mut all = sides.flat_map(texts);
            difference.is_secret |= all.any(|text| secrets.iter().any(|secret| holds(text, secret)));
        }
        found
    }

    pub fn editor<'e>(
        &'e self,
        progress: &'e Progress,
        difference: &'e Difference,
        keeps_old: Option<&'e str>,
    ) -> Editor<'e> {
        let (code, scope) = (&progress.code, &progress.scope);
        Editor { stack: self.stack, code, scope, difference, unusable: &self.deleted, keeps_old }
    }

    pub fn write(
        &self,
        progress: &Progress,
        difference: &Difference,
        keeps_old: Option<&str>,
    ) -> Result<Progress, Refusal> {
        let candidates =
            self.editor(progress, difference, keeps_old).candidates().map_err(|Obstacle(reason, site)| Refusal {
                site: Some(site),
                ..Refusal::new(Resolution::NotEditable, reason)
            })?;
        let mut refusal = Refusal::new(Resolution::NotEditable, "The template has no place for this value.");
        for candidate in candidates {
            match self.attempt(progress, &candidate.operations, &|after| self.is_proven(progress, after, difference)) {
                Ok(after) => return Ok(recorded(progress, after, &candidate)),
                Err(why) => refusal = why,
            }
        }
        Err(refusal)
    }

    /// The code after these operations, if it `is_right` for this stack and the same as before for the others.
    pub fn attempt(
        &self,
        before: &Progress,
        operations: &[Operation],
        is_right: &dyn Fn(&Progress) -> bool,
    ) -> Result<Progress, Refusal> {
        let is_too_long = |operation: &Operation| matches!(operation, Operation::Give(_, value) | Operation::GiveSecret(_, value) if value.len() > MAX_VALUE_BYTES);
        if operations.iter().any(is_too_long) {
            return Err(Refusal::new(Resolution::NotEditable, "It needs a parameter, and is too long for one."));
        }
        let code = before.code.edited(operations).map_err(|_| {
            Refusal::new(
                Resolution::NotEditable,
                "Its text cannot be edited on its own, as where a YAML alias shares it.",
            )
        })?;
        let after = self.evaluated(code, Some(before));
        let unproven = |reason: String| Err(Refusal::new(Resolution::Unproven, reason));
        if let Some(index) = before.others.iter().zip(&after.others).position(|(before, after)| before != after) {
            return unproven(format!("The edit would change {} too.", self.stack.others[index].name));
        }
        if !is_right(&after) {
            return unproven("The edited template would differ from the live stack in another way.".to_owned());
        }
        match self
            .known_faults
            .as_ref()
            .and_then(|known| faults(&after.code.template).difference(known).next().cloned())
        {
            Some(fault) => unproven(format!("The edited template would have a fault: {fault}.")),
            None => Ok(after),
        }
    }

    fn is_proven(&self, before: &Progress, after: &Progress, made: &Difference) -> bool {
        let pending = |progress: &Progress, name: &str| progress.pending.get(name).cloned().unwrap_or_default();
        let changed = changed(&before.meaning, &after.meaning);
        let is_closer = |name: &&String| {
            let (own, was, is) =
                (Some(made).filter(|_| made.resource == **name), pending(before, name), pending(after, name));
            let sides = before.meaning.get(*name).zip(after.meaning.get(*name));
            (own.is_some() || (self.is_wanted)(name))
                && sides.is_some_and(|(old, new)| is_explained(old, new, made, own, &was))
                && is.len() < was.len()
                && is.iter().all(|left| was.iter().any(|known| known.is(left)))
        };
        changed.contains(&made.resource) && changed.iter().all(is_closer)
    }
}
