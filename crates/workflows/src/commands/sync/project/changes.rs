//! Accounts for every difference: those that were written, and all that the last plan still has.

use std::collections::BTreeSet;

use unclick_changes::{Change, Kind, Resolution};
use unclick_edit::{Cause, Difference, Editor, Verdict};
use unclick_model::{Address, Expr, Format, Key, Managed, Step, Value};
use unclick_verify::{Action, PlanData, PlannedResource};

use super::drift::{Comparer, argument, cloud_of, is_deleted, names, overlaps};
use super::files::Paths;
use super::proof::{Edit, Proven, planned};
use super::{facts, secrets, selection, stand_ins};
use crate::commands::sync::additions::Connected;

const NOT_APPLIED: &str = "Its import is not applied yet, so no state shows whether the code or the cloud has changed.";
const LOST_IMPORT: &str =
    "Its import block names something that does not exist, so every plan fails. Correct the id, or remove both blocks.";
const DERIVED: &str = "The provider works this out from other settings, such as its default tags.";
const EDITED_AND_DELETED: &str = "Its code was edited since the last apply. An apply would create it again.";

pub struct Account<'a> {
    pub comparer: &'a Comparer<'a>,
    pub original: &'a Editor,
    pub before: &'a PlanData,
    pub proven: &'a Proven,
    pub paths: &'a Paths,
    pub connected: &'a [Connected],
}

/// A new resource that was written, as its import block gives it.
pub fn as_managed(change: &Change) -> Option<Managed> {
    let key =
        change.resource.as_ref().filter(|_| change.kind == Kind::Added && change.result == Resolution::Written)?;
    let (attributes, source) = (serde_json::json!({"id": key.id}), change.folder.clone().unwrap_or_default());
    Some(Managed { address: change.address.parse().ok()?, provider: String::new(), attributes, written: None, source })
}

impl Account<'_> {
    pub fn changes(&self, selected: &BTreeSet<Address>) -> Vec<Change> {
        let mut changes = self.proven.attempt.additions.clone();
        for first in &self.proven.all_additions {
            let reason =
                first.address.parse().ok().and_then(|address| self.proven.dropped.get(&Edit::Addition(address)));
            changes.extend(reason.map(|reason| Change {
                result: Resolution::Unproven,
                reason: Some(reason.clone()),
                place: None,
                ..first.clone()
            }));
        }
        for address in selected {
            let before = &self.before.resources[address];
            let (resource, names) = self.identity(address, before);
            changes.extend(self.of_resource(address, before).into_iter().map(|change| Change {
                resource: resource.clone(),
                names: names.clone(),
                ..change
            }));
        }
        changes
    }

    fn identity(&self, address: &Address, resource: &PlannedResource) -> (Option<Key>, Vec<String>) {
        let Some(cloud) = self.connected.iter().find(|cloud| cloud_of(&[cloud.cloud()], &address.ty).is_some()) else {
            return (None, Vec::new());
        };
        let objects = [selection::as_object((address, resource))];
        let key = cloud.cloud().claims(&objects).key_of(0, &cloud.connection().account().id);
        (key, facts::names(&objects[0].attributes.clone().into(), &address.ty, cloud.cloud().rules(Format::Terraform)))
    }

    fn of_resource(&self, address: &Address, before: &PlannedResource) -> Vec<Change> {
        let whole = |kind, result, reason: &str| Change {
            reason: Some(reason.to_owned()),
            place: self.paths.place(self.original.place(address, &[])),
            ..Change::new(address.to_string(), kind, result)
        };
        match before.action {
            _ if is_deleted(before) => {
                let conflict = whole(Kind::Deleted, Resolution::Conflict, EDITED_AND_DELETED);
                return vec![self.resolved(&Edit::Deletion(address.clone()), conflict)];
            }
            Action::Create if self.comparer.planning.lost_imports.contains(address) => {
                return vec![whole(Kind::Deleted, Resolution::Conflict, LOST_IMPORT)];
            }
            Action::Create => return vec![whole(Kind::Changed, Resolution::CodeAhead, "The next apply creates it.")],
            Action::Delete => return vec![whole(Kind::Changed, Resolution::CodeAhead, "The next apply destroys it.")],
            _ => {}
        }
        let edit = |difference: &Difference| Edit::Setting(address.clone(), difference.path.clone());
        let found = self.comparer.differences(self.original, address, before, false);
        let wished: Vec<&Difference> = found.iter().filter(|difference| self.is_known(&edit(difference))).collect();
        let mut changes: Vec<Change> = wished
            .iter()
            .map(|difference| self.resolved(&edit(difference), self.of_setting(address, before, difference)))
            .collect();

        let now = self.proven.plan.as_ref().map_or(Some(before), |plan| planned(plan, address));
        let left = now
            .map(|now| self.comparer.differences(&self.proven.attempt.editor, address, now, false))
            .unwrap_or_default();
        let is_told = |difference: &Difference| {
            difference.cause != Cause::Code && wished.iter().any(|wished| overlaps(&wished.path, &difference.path))
        };
        let has_placeholder = |difference: &Difference| {
            difference.code.any(&|part| part.as_text().is_some_and(|text| text.contains(stand_ins::PLACEHOLDER)))
        };
        let left = left.iter().filter(|difference| {
            !(is_told(difference) || difference.cause == Cause::Code && has_placeholder(difference))
        });
        changes.extend(left.map(|difference| self.of_setting(address, before, difference)));
        for (difference, because) in self.comparer.moved_by_controllers(self.original, address, before) {
            changes.push(Change {
                result: Resolution::Controlled,
                reason: Some(because),
                ..self.of_setting(address, before, &difference)
            });
        }
        changes
    }

    fn is_known(&self, edit: &Edit) -> bool {
        self.proven.dropped.contains_key(edit) || self.proven.attempt.verdicts.contains_key(edit)
    }

    /// The change, with what became of its edit if there was one.
    fn resolved(&self, edit: &Edit, change: Change) -> Change {
        match (self.proven.dropped.get(edit), self.proven.attempt.verdicts.get(edit)) {
            (Some(reason), _) => Change { result: Resolution::Unproven, reason: Some(reason.clone()), ..change },
            (_, Some(Verdict { refusal, place })) => Change {
                result: if refusal.is_some() { Resolution::NotEditable } else { Resolution::Written },
                reason: refusal.clone(),
                place: self.paths.place(place.clone()).or(change.place.clone()),
                ..change
            },
            _ => change,
        }
    }

    /// A difference that no edit was tried for.
    fn of_setting(&self, address: &Address, resource: &PlannedResource, difference: &Difference) -> Change {
        let (result, reason) = match difference.cause {
            Cause::Code => (Resolution::CodeAhead, None),
            Cause::Both => (Resolution::Conflict, resource.state.is_none().then_some(NOT_APPLIED)),
            Cause::Cloud(_) if self.comparer.is_derived(self.original, address, &argument(difference)) => {
                (Resolution::NotEditable, Some(DERIVED))
            }
            Cause::Cloud(_) => (Resolution::Unproven, Some("It showed only in the last plan. Run sync again.")),
        };
        let editor = &self.proven.attempt.editor;
        let is_secret = [self.original, editor].iter().any(|editor| secrets::is_secret(editor, address, difference));
        let shown = |value: &Expr| {
            (!is_secret && *value != Expr::Null)
                .then(|| value.evaluate(&|_| Value::from("(known after apply)")).to_json())
        };
        Change {
            // A path leads only through lists of one element, so it needs no indexes.
            setting: Some(Step::dotted(&names(&difference.path))),
            code: shown(&difference.code),
            cloud: shown(&difference.cloud),
            is_secret,
            reason: reason.map(str::to_owned),
            place: self.paths.place(editor.place(address, &difference.path)),
            ..Change::new(address.to_string(), Kind::Changed, result)
        }
    }
}
