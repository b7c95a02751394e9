//! Plans the code as it is, making up for what would only keep the plan from finishing.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use tokio::sync::SetOnce;
use unclick_edit::Editor;
use unclick_model::{Managed, Value};
use unclick_project::Project;
use unclick_verify::PlanData;

use super::drift::{cloud_of, is_in_a_cloud};
use super::planning::{Goal, Planning};
use super::{facts, selection, stand_ins};
use crate::commands::sync::additions::{Connected, LiveValues};
use crate::console;

/// With fewer resources, that most are gone says little about the credentials.
const MIN_TO_DOUBT_DELETIONS: usize = 3;

pub struct FirstPlan<'a> {
    pub project: &'a Project,
    pub objects: &'a [Managed],
    /// The code, with what the state knows.
    pub stated: &'a Editor,
    /// What the scans wait for, and what they answer.
    pub live: &'a SetOnce<LiveValues>,
    pub has_additions: &'a SetOnce<bool>,
}

impl FirstPlan<'_> {
    /// It is empty if there is nothing to do.
    pub async fn run(&self, planning: &mut Planning) -> Result<PlanData> {
        let mut plan = self.without_errors(planning).await?;
        let is_unknown = |value: &Value| value.as_str() == Some(stand_ins::PLACEHOLDER);
        if planning.stand_ins.values().any(is_unknown) && !plan.resources.is_empty() {
            // What is not applied yet is in the cloud, though not in the state.
            let mut facts = facts::of_plan(&plan);
            facts.variables.retain(|_, value| !is_unknown(value));
            let found = Editor::new(planning.setup(), facts, Some(self.stated))?.recovered_variables();
            if !found.is_empty() {
                planning.stand_ins.extend(found);
                plan = self.without_errors(planning).await?;
            }
        }
        let alive = plan.resources.iter().filter(|(_, resource)| !resource.cloud.is_null());
        self.live.set(alive.map(|(address, resource)| (address.clone(), resource.cloud.to_json())).collect()).ok();
        Ok(plan)
    }

    async fn without_errors(&self, planning: &mut Planning) -> Result<PlanData> {
        loop {
            let errors = match planning.plan(self.stated, Goal::Differences, self.needs_data()).await? {
                Ok(plan) => return Ok(plan),
                Err(errors) => errors,
            };
            let before = (planning.stand_ins.len(), planning.lost_imports.len());
            let values = stand_ins::recovered(self.stated, self.project.folder(), &errors);
            if !values.is_empty() {
                console::say(&format!(
                    "This run reads {} from the resources, since no file has a value",
                    console::counted(values.len(), "variable")
                ));
            }
            planning.stand_ins.extend(values);
            planning.lost_imports.extend(errors.iter().filter_map(|error| error.lost_import.clone()));
            ensure!(
                before != (planning.stand_ins.len(), planning.lost_imports.len()),
                planning.failure(self.project.folder(), &errors)
            );
        }
    }

    /// When the plan changes nothing, the state stands for the cloud.
    async fn needs_data(&self) -> bool {
        let current = |object: &Managed| (self.project.current_address(&object.address), facts::attributes(object));
        self.live.set(self.objects.iter().map(current).collect()).ok();
        *self.has_additions.wait().await
    }
}

/// In another account or region, a provider finds next to nothing, and says that it was deleted.
pub fn check_deletions(plan: &PlanData, connected: &[Connected]) -> Result<()> {
    let stated = plan.resources.iter().filter(|(_, resource)| {
        is_in_a_cloud(resource) && resource.state.as_ref().is_some_and(|state| !state.is_null())
    });
    let stated: Vec<_> = stated.collect();
    let mut regions: Vec<Option<String>> = vec![None; stated.len()];
    for cloud in connected.iter().filter(|_| stated.iter().any(|(_, resource)| resource.cloud.is_null())) {
        let objects: Vec<Managed> = stated.iter().copied().map(selection::as_object).collect();
        let (claims, account) = (cloud.cloud().claims(&objects), cloud.connection().account().id);
        for (at, region) in regions
            .iter_mut()
            .enumerate()
            .filter(|(at, _)| cloud_of(&[cloud.cloud()], &objects[*at].address.ty).is_some())
        {
            *region = claims.key_of(at, &account).and_then(|key| key.region);
        }
    }
    let mut counts: BTreeMap<_, [usize; 2]> = BTreeMap::new();
    for ((_, resource), region) in stated.into_iter().zip(regions) {
        counts.entry((&resource.provider, region)).or_default()[usize::from(resource.cloud.is_null())] += 1;
    }
    for ((provider, region), [found, gone]) in counts {
        ensure!(
            gone < MIN_TO_DOUBT_DELETIONS || gone <= 4 * found,
            "{provider} finds only {found} of its {} resources{}, so the project may belong to another account or region. If the others were deleted, name them with --only",
            found + gone,
            region.map(|region| format!(" in {region}")).unwrap_or_default()
        );
    }
    Ok(())
}
