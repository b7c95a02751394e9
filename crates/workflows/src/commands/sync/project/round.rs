//! One round of a sync: from a plan to the proven edits. A plan can hide a difference behind a value that it does not
//! know yet, so a round's last plan may call for another.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use unclick_changes::Change;
use unclick_edit::{Cause, Difference, Editor, Wish, identity};
use unclick_model::{Address, Format, Managed};
use unclick_scan::Cloud;
use unclick_verify::{Action, PlanData};

use super::changes::Account;
use super::drift::{Comparer, argument, is_deleted, is_in_a_cloud};
use super::planning::{Goal, Planning};
use super::proof::{Add, Edit, Proof, Proven};
use super::root::RootSync;
use super::{facts, secrets, selection};
use crate::commands::sync::additions::Connected;

pub struct Round<'a> {
    pub root: &'a RootSync<'a>,
    pub planning: &'a Planning,
    pub connected: &'a [Connected],
    pub clouds: &'a [&'a dyn Cloud],
}

/// What the rounds so far have tried.
#[derive(Default)]
pub struct Tried {
    wishes: Vec<Wish>,
    dropped: BTreeMap<Edit, String>,
}

pub struct Finished {
    pub editor: Editor,
    pub changes: Vec<Change>,
    /// The plan of the edited code, if it has a difference that no round has tried to write.
    pub unsettled: Option<PlanData>,
}

impl Round<'_> {
    /// `earlier` has the edits that the plan is of.
    pub async fn run(&self, plan: &PlanData, earlier: &Editor, add: Add<'_>, tried: &mut Tried) -> Result<Finished> {
        let RootSync { arguments, wanted, paths, .. } = self.root;
        let mut editor = Editor::new(self.planning.setup(), facts::of_plan(plan), Some(earlier))?;
        let in_clouds = plan.resources.iter().filter(|(_, resource)| is_in_a_cloud(resource));
        facts::add_identifiers(
            &mut editor,
            in_clouds.map(|(address, resource)| (address, &resource.cloud)),
            self.clouds,
        );
        let mut selected = selection::selected(plan, self.clouds, wanted, &arguments.only, &arguments.source.regions)?;
        selected.retain(|address| plan.resources[address].action != Action::Nothing);
        let comparer = self.comparer(&editor, plan, &selected).await?;
        secrets::learn_generated(&mut editor, &comparer, plan);
        for address in &selected {
            secrets::learn(&mut editor, &comparer, &wanted.settings.secrets, address, &plan.resources[address])?;
        }

        let is_gone = |address: &&Address| {
            is_deleted(&plan.resources[*address])
                && !comparer.may_be_edited(&editor, address, &plan.resources[*address])
        };
        let deleted = selected.iter().filter(is_gone).cloned().collect();
        let wishes: Vec<_> = selected.iter().flat_map(|address| wishes(&comparer, &editor, address, plan)).collect();
        tried.wishes.extend(wishes.iter().map(|(wish, _)| wish.clone()));
        let proof = Proof { comparer: &comparer, original: &editor, before: plan, add, wishes, deleted };
        let proven = proof.run(std::mem::take(&mut tried.dropped)).await?;
        let changes = Account {
            comparer: &comparer,
            original: &editor,
            before: plan,
            proven: &proven,
            paths,
            connected: self.connected,
        }
        .changes(&selected);

        let Proven { attempt, dropped, plan: last, .. } = proven;
        tried.dropped = dropped;
        let is_unsettled = |last: &PlanData| {
            let left = selected.iter().filter(|address| last.resources.contains_key(*address));
            let mut left = left.flat_map(|address| self::wishes(&comparer, &attempt.editor, address, last));
            left.any(|(wish, _)| !tried.wishes.contains(&wish))
        };
        Ok(Finished { unsettled: last.filter(is_unsettled), editor: attempt.editor, changes })
    }

    /// Asks the clouds what controllers move, and Terraform what is not applied yet, if either matters.
    async fn comparer(&self, editor: &Editor, plan: &PlanData, selected: &BTreeSet<Address>) -> Result<Comparer<'_>> {
        let mut comparer = Comparer::new(self.planning, self.clouds);
        let resources = || selected.iter().map(|address| (address, &plan.resources[address]));
        let has = |comparer: &Comparer, address, resource, is_it: fn(&Cause) -> bool| {
            comparer.differences(editor, address, resource, false).iter().any(|found| is_it(&found.cause))
        };
        let drifted =
            resources().filter(|(address, resource)| has(&comparer, address, resource, |cause| *cause != Cause::Code));
        let drifted: Vec<Managed> = drifted.map(selection::as_object).collect();
        for cloud in self.connected.iter().filter(|_| !drifted.is_empty()) {
            comparer.controlled.extend(cloud.controlled(&drifted).await?);
            let echoes = &cloud.cloud().rules(Format::Terraform).echoes;
            let echoed: Vec<Managed> =
                drifted.iter().filter(|object| echoes.contains_key(&object.address.ty)).cloned().collect();
            let documents = echoed.iter().zip(cloud.connection().documents(&echoed).await?);
            comparer
                .documents
                .extend(documents.map(|(object, document)| (identity(&object.address), (&document).into())));
        }
        let is_in_doubt = resources().any(|(address, resource)| match &resource.state {
            _ if is_deleted(resource) => comparer.may_be_edited(editor, address, resource),
            state => state.is_some() && has(&comparer, address, resource, |cause| *cause == Cause::Both),
        });
        if is_in_doubt {
            match self.planning.plan(editor, Goal::Unapplied, async { true }).await? {
                Ok(unapplied) => comparer.learn_unapplied(&unapplied, plan),
                Err(errors) => bail!(self.planning.failure(self.root.project.folder(), &errors)),
            }
        }
        Ok(comparer)
    }
}

/// What a resource's code must become, each with whether that is all that the cloud has there.
fn wishes(comparer: &Comparer, editor: &Editor, address: &Address, plan: &PlanData) -> Vec<(Wish, bool)> {
    let [found, whole] =
        [false, true].map(|blames_cloud| comparer.differences(editor, address, &plan.resources[address], blames_cloud));
    let settable = found.into_iter().filter(|found| !comparer.is_derived(editor, address, &argument(found)));
    let wish = |found: Difference| {
        let is_whole = whole.iter().any(|other| other.path == found.path && other.cause == found.cause);
        let Cause::Cloud(value) = found.cause else { return None };
        Some((Wish { address: address.clone(), path: found.path, value }, is_whole))
    };
    settable.filter_map(wish).collect()
}
