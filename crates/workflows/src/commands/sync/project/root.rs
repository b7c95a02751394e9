//! Syncs one root module.

use std::rc::Rc;

use anyhow::Result;
use futures::future::try_join_all;
use tokio::sync::SetOnce;
use unclick_changes::{Change, Kind, Resolution};
use unclick_edit::Editor;
use unclick_model::rules::Rules;
use unclick_model::{Address, Format};
use unclick_project::Project;
use unclick_scan::{Cloud, Clouds, Wanted};
use unclick_terraform::Printer;

use super::files::{NewPackage, Paths};
use super::first_plan::{FirstPlan, check_deletions};
use super::planning::Planning;
use super::round::{Round, Tried};
use super::{facts, selection, surroundings};
use crate::commands::sync::SyncArguments;
use crate::commands::sync::additions::{Additions, ProjectClouds, Request, connect};
use crate::commands::sync::authors::add_authors;
use crate::commands::verify::{environment, tool};
use crate::console;
use crate::existing::managed::ManagedObjects;

/// The first round, and those for what it brought to light.
const MAX_ROUNDS: usize = 3;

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
    /// `earlier` has the edits for the root modules before this one.
    pub async fn run(&self, earlier: Option<&Editor>) -> Result<Synced> {
        let (project, objects) = (self.project, &self.own.objects[..self.own.current_count]);
        let ProjectClouds { all: clouds, connected, mut problems } =
            connect(self.clouds, project, self.arguments, self.wanted, self.known).await?;
        problems.iter().for_each(|problem| console::warn(problem));
        let mut planning = self.planning(&clouds)?;
        let stated = Editor::new(planning.setup(), facts::of_state(project, objects), earlier)?;

        console::say(&format!("Planning {} with {}", project.folder().display(), planning.program()));
        let (live, has_additions) = (SetOnce::new(), SetOnce::new());
        let scans = async {
            let found = try_join_all(connected.iter().map(|cloud| cloud.find_additions(&live))).await?;
            has_additions.set(!found.iter().all(Additions::is_empty)).ok();
            Ok(found)
        };
        let first = FirstPlan { project, objects, stated: &stated, live: &live, has_additions: &has_additions };
        let (plan, additions) = futures::try_join!(first.run(&mut planning), scans)?;
        problems.extend(additions.iter().flat_map(|found| found.problems.clone()));
        if plan.resources.is_empty() {
            return Ok(Synced { editor: stated, planning, changes: Vec::new(), problems, packages: Vec::new() });
        }
        if self.arguments.only.is_empty() {
            check_deletions(&plan, &connected)?;
        }

        let add = |editor: &mut Editor, is_kept: &dyn Fn(&Address) -> bool| {
            let is_named = &|address: &Address| selection::is_named(&self.arguments.only, address);
            let request = Request { before: &plan, is_named, is_kept, place: &|place| self.paths.place(place) };
            additions.iter().flat_map(|found| found.write(editor, &request)).collect()
        };
        let (round, mut tried) =
            (Round { root: self, planning: &planning, connected: &connected, clouds: &clouds }, Tried::default());
        let (mut last, mut changes) = (round.run(&plan, &stated, &add, &mut tried).await?, Vec::new());
        for _ in 1..MAX_ROUNDS {
            let Some(plan) = last.unsettled.take() else { break };
            // The next round finds again all that is not written.
            changes.extend(
                last.changes
                    .drain(..)
                    .filter(|change| change.result == Resolution::Written || change.kind == Kind::Added),
            );
            last = round.run(&plan, &last.editor, &|_, _| Vec::new(), &mut tried).await?;
        }
        changes.append(&mut last.changes);
        for cloud in &connected {
            add_authors(cloud.connection(), &mut changes).await;
        }
        let packages = additions.iter().flat_map(|found| found.packages(&changes));
        let packages =
            packages.map(|(path, package)| NewPackage { root: planning.setup().root.clone(), path, package }).collect();
        Ok(Synced { editor: last.editor, planning, changes, problems, packages })
    }

    fn planning(&self, clouds: &[&dyn Cloud]) -> Result<Planning> {
        let printer = clouds
            .first()
            .map_or_else(|| Printer::new(&Rules::default()), |cloud| Printer::new(cloud.rules(Format::Terraform)));
        let setup = surroundings::setup(self.project, &self.arguments.var_file, &self.own.other_workspaces, printer)?;
        let variables: Vec<_> = clouds.iter().flat_map(|cloud| environment(*cloud)).collect();
        let tool = tool(self.arguments.terraform.as_deref(), self.project, &variables)?;
        let owned = |(ty, names): (&str, Vec<&str>)| (ty.to_owned(), names.into_iter().map(str::to_owned).collect());
        Ok(Planning::new(tool, Rc::new(setup), clouds.iter().flat_map(|cloud| cloud.recorded()).map(owned).collect()))
    }
}
