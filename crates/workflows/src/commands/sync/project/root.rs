//! Syncs one root module.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::{Result, anyhow, bail, ensure};
use futures::future::try_join_all;
use tokio::sync::SetOnce;
use unclick_changes::Change;
use unclick_edit::{Cause, Editor, Setup, Wish};
use unclick_model::rules::Rules;
use unclick_model::{Address, Format, Managed, Value};
use unclick_project::Project;
use unclick_scan::{Cloud, Clouds, Wanted};
use unclick_terraform::Printer;
use unclick_verify::{Action, PlanData, PlanError};

use super::changes::Account;
use super::drift::{Comparer, argument, is_deleted, is_in_a_cloud};
use super::files::{NewPackage, Paths};
use super::planning::{Goal, Planning, listed};
use super::proof::Proof;
use super::{facts, secrets, selection, stand_ins, surroundings};
use crate::commands::sync::SyncArguments;
use crate::commands::sync::additions::{Additions, Connected, LiveValues, Request, connect};
use crate::commands::sync::authors::add_authors;
use crate::commands::verify::tool;
use crate::console;
use crate::existing::managed::ManagedObjects;

/// With fewer resources, that all are gone says little about the credentials.
const MIN_TO_DOUBT_DELETIONS: usize = 3;

pub struct RootSync<'a> {
    pub clouds: &'a Clouds,
    pub arguments: &'a SyncArguments,
    pub wanted: &'a Wanted<'a>,
    pub project: &'a Project,
    /// What its own workspaces manage, and that with what the other root modules do.
    pub own: &'a ManagedObjects,
    pub known: &'a ManagedObjects,
    pub paths: &'a Paths,
}

pub struct Synced {
    pub editor: Editor,
    pub planning: Planning,
    pub changes: Vec<Change>,
    pub problems: Vec<String>,
    pub packages: Vec<NewPackage>,
}

impl RootSync<'_> {
    fn objects(&self) -> &[Managed] {
        &self.own.objects[..self.own.current_count]
    }

    /// `earlier` has the edits for the root modules before this one.
    pub async fn run(&self, earlier: Option<&Editor>) -> Result<Synced> {
        let connected = connect(self.clouds, self.project, self.arguments, self.wanted, self.known).await?;
        let clouds: Vec<&dyn Cloud> = connected.iter().map(Connected::cloud).collect();
        let (setup, mut planning) = self.prepare(&clouds)?;
        let stated = Editor::new(setup.clone(), facts::of_state(self.project, self.objects()), earlier)?;

        console::say(&format!("Planning {} with {}", self.project.folder().display(), planning.program()));
        let (live, has_additions) = (SetOnce::new(), SetOnce::new());
        let scans = async {
            let found = try_join_all(connected.iter().map(|cloud| cloud.find_additions(&live))).await?;
            has_additions.set(!found.iter().all(Additions::is_empty)).ok();
            Ok(found)
        };
        let (plan, additions) =
            futures::try_join!(self.first_plan(&mut planning, &stated, &live, &has_additions), scans)?;
        let problems = additions.iter().flat_map(|found| found.problems.clone()).collect();
        if plan.resources.is_empty() {
            return Ok(Synced { editor: stated, planning, changes: Vec::new(), problems, packages: Vec::new() });
        }
        self.check_account(&plan)?;

        let mut editor = Editor::new(setup, facts::of_plan(&plan), earlier)?;
        let in_clouds = plan.resources.iter().filter(|(_, resource)| is_in_a_cloud(resource));
        facts::add_identifiers(&mut editor, in_clouds.map(|(address, resource)| (address, &resource.cloud)), &clouds);
        let mut selected =
            selection::selected(&plan, &clouds, self.wanted, &self.arguments.only, &self.arguments.source.regions)?;
        if selected.is_empty() && !self.arguments.only.is_empty() {
            console::warn(&format!("--only names no resource that {} manages", self.project.folder().display()));
        }
        selected.retain(|address| plan.resources[address].action != Action::Nothing);
        let comparer = self.comparer(&planning, &connected, &clouds, (&editor, &plan, &selected)).await?;
        for address in &selected {
            secrets::learn(&mut editor, &comparer, &self.wanted.settings.secrets, address, &plan.resources[address])?;
        }

        let add = |editor: &mut Editor, is_kept: &dyn Fn(&Address) -> bool| {
            let is_named = &|address: &Address| selection::is_named(&self.arguments.only, address);
            let request = Request { before: &plan, is_named, is_kept, place: &|place| self.paths.place(place) };
            additions.iter().flat_map(|found| found.write(editor, &request)).collect()
        };
        let is_gone = |address: &&Address| {
            is_deleted(&plan.resources[*address])
                && !comparer.may_be_edited(&editor, address, &plan.resources[*address])
        };
        let deleted = selected.iter().filter(is_gone).cloned().collect();
        let wishes = selected.iter().flat_map(|address| wishes(&comparer, &editor, address, &plan)).collect();
        let proven =
            Proof { comparer: &comparer, original: &editor, before: &plan, add: &add, wishes, deleted }.run().await?;

        let account = Account {
            comparer: &comparer,
            original: &editor,
            before: &plan,
            proven: &proven,
            paths: self.paths,
            connected: &connected,
        };
        let mut changes = account.changes(&selected);
        for cloud in &connected {
            add_authors(cloud.connection(), &mut changes).await;
        }
        let editor = proven.attempt.editor;
        let packages = additions.iter().flat_map(|found| found.packages(&changes));
        let packages =
            packages.map(|(path, package)| NewPackage { root: planning.setup().root.clone(), path, package }).collect();
        Ok(Synced { editor, planning, changes, problems, packages })
    }

    fn prepare(&self, clouds: &[&dyn Cloud]) -> Result<(Rc<Setup>, Planning)> {
        let printer = clouds
            .first()
            .map_or_else(|| Printer::new(&Rules::default()), |cloud| Printer::new(cloud.rules(Format::Terraform)));
        let setup =
            Rc::new(surroundings::setup(self.project, &self.arguments.var_file, &self.own.other_workspaces, printer)?);
        let logins: Vec<_> = clouds.iter().filter_map(|cloud| cloud.named_login()).collect();
        let tool = tool(self.arguments.terraform.as_deref(), self.project, &logins)?;
        let owned = |(ty, names): (&str, Vec<&str>)| (ty.to_owned(), names.into_iter().map(str::to_owned).collect());
        let recorded = clouds.iter().flat_map(|cloud| cloud.recorded()).map(owned).collect();
        Ok((setup.clone(), Planning::new(tool, setup, recorded)))
    }

    /// Plans the code as it is, and tells the scans what the cloud has. It is empty if there is nothing to do.
    async fn first_plan(
        &self,
        planning: &mut Planning,
        stated: &Editor,
        live: &SetOnce<LiveValues>,
        has_additions: &SetOnce<bool>,
    ) -> Result<PlanData> {
        let needs_data = || async {
            let objects = self
                .objects()
                .iter()
                .map(|object| (self.project.current_address(&object.address), facts::attributes(object)));
            live.set(objects.collect()).ok();
            *has_additions.wait().await
        };
        let mut planned = planning.plan(stated, Goal::Differences, needs_data()).await?;
        if let Err(errors) = &planned {
            planning.stand_ins = stand_ins::recovered(stated, self.project.folder(), errors);
        }
        if !planning.stand_ins.is_empty() {
            console::say(&format!(
                "No file gives {}, so this run reads them from the resources",
                console::counted(planning.stand_ins.len(), "variable")
            ));
            planned = planning.plan(stated, Goal::Differences, needs_data()).await?;
        }
        let mut plan = planned.map_err(|errors| self.failure(planning, &errors))?;
        let is_unknown = |value: &Value| value.as_str() == Some(stand_ins::PLACEHOLDER);
        if planning.stand_ins.values().any(is_unknown) && !plan.resources.is_empty() {
            // What is not applied yet is in the cloud, though not in the state.
            let mut facts = facts::of_plan(&plan);
            facts.variables.retain(|_, value| !is_unknown(value));
            let found = Editor::new(planning.setup(), facts, Some(stated))?.recovered_variables();
            if !found.is_empty() {
                planning.stand_ins.extend(found);
                plan = planning
                    .plan(stated, Goal::Differences, needs_data())
                    .await?
                    .map_err(|errors| self.failure(planning, &errors))?;
            }
        }
        let alive = plan.resources.iter().filter(|(_, resource)| !resource.cloud.is_null());
        live.set(alive.map(|(address, resource)| (address.clone(), resource.cloud.to_json())).collect()).ok();
        Ok(plan)
    }

    fn failure(&self, planning: &Planning, errors: &[PlanError]) -> anyhow::Error {
        let (program, folder) = (planning.program(), self.project.folder().display());
        if errors.iter().any(|error| error.message.contains(&format!("{program} init"))) {
            return anyhow!("it has not been initialised: run `{program} init` in {folder} first\n{}", listed(errors));
        }
        anyhow!("`{program} plan` fails there, so nothing is edited:\n{}", listed(errors))
    }

    /// With another account's credentials, a provider finds nothing, and says that all was deleted.
    fn check_account(&self, plan: &PlanData) -> Result<()> {
        let stated = || {
            plan.resources.values().filter(|resource| {
                is_in_a_cloud(resource) && resource.state.as_ref().is_some_and(|state| !state.is_null())
            })
        };
        for provider in stated().map(|resource| &resource.provider).collect::<BTreeSet<_>>() {
            let own: Vec<_> = stated().filter(|resource| resource.provider == *provider).collect();
            ensure!(
                own.len() < MIN_TO_DOUBT_DELETIONS
                    || !self.arguments.only.is_empty()
                    || own.iter().any(|resource| !resource.cloud.is_null()),
                "{provider} finds none of its {} resources, so the project may belong to another account or region. If they were all deleted, name them with --only",
                own.len()
            );
        }
        Ok(())
    }

    /// Asks the clouds what controllers move, and Terraform what is not applied yet, if either matters.
    async fn comparer<'c>(
        &self,
        planning: &'c Planning,
        connected: &[Connected],
        clouds: &'c [&'c dyn Cloud],
        (editor, plan, selected): (&Editor, &PlanData, &BTreeSet<Address>),
    ) -> Result<Comparer<'c>> {
        let mut comparer = Comparer::new(planning, clouds);
        let resources = || selected.iter().map(|address| (address, &plan.resources[address]));
        let drifted = resources().filter(|(address, resource)| {
            comparer.differences(editor, address, resource, false).iter().any(|found| found.cause != Cause::Code)
        });
        let drifted: Vec<Managed> = drifted.map(selection::as_object).collect();
        for cloud in connected.iter().filter(|_| !drifted.is_empty()) {
            comparer.controlled.extend(cloud.controlled(&drifted).await?);
        }
        let is_in_doubt = resources().any(|(address, resource)| {
            let has_conflict = || {
                comparer.differences(editor, address, resource, false).iter().any(|found| found.cause == Cause::Both)
            };
            if is_deleted(resource) {
                comparer.may_be_edited(editor, address, resource)
            } else {
                resource.state.is_some() && has_conflict()
            }
        });
        if is_in_doubt {
            match planning.plan(editor, Goal::Unapplied, async { true }).await? {
                Ok(unapplied) => comparer.learn_unapplied(&unapplied),
                Err(errors) => bail!(self.failure(planning, &errors)),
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
    let wish = |found: unclick_edit::Difference| {
        let is_whole = whole.iter().any(|other| other.path == found.path && other.cause == found.cause);
        let Cause::Cloud(value) = found.cause else { return None };
        Some((Wish { address: address.clone(), path: found.path, value }, is_whole))
    };
    settable.filter_map(wish).collect()
}
