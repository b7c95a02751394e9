//! Has the user's Terraform plan a copy of the code as an editor holds it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use tokio::sync::OnceCell;
use unclick_edit::{Edited, Editor, Setup, tidied};
use unclick_model::{Address, Block, Value};
use unclick_verify::{PlanData, PlanError, Planner, Recorded, Schemas, Tool};

use super::copy::ProjectCopy;
use crate::console;

pub struct Planning {
    tool: Tool,
    setup: Rc<Setup>,
    recorded: Recorded,
    /// The values of the variables that this clone lacks, for the length of the run.
    pub stand_ins: BTreeMap<String, Value>,
    /// The imports whose objects do not exist. One would stop the plan, so it is left out.
    pub lost_imports: BTreeSet<Address>,
    schemas: OnceCell<Schemas>,
    blocks: RefCell<HashMap<String, Option<Rc<Block>>>>,
    formatted: RefCell<HashMap<String, Option<String>>>,
}

/// What a plan is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// To learn what differs. If nothing does, the plan is not read, which takes a while.
    Differences,
    Everything,
    /// To learn how the code differs from the state.
    Unapplied,
}

impl Planning {
    pub fn new(mut tool: Tool, setup: Rc<Setup>, recorded: Recorded) -> Self {
        // A remote run would upload the copy, and leave a plan that someone could apply.
        tool.env.push(("TF_FORCE_LOCAL_BACKEND", Some("1".to_owned())));
        let (stand_ins, lost_imports, schemas, blocks, formatted) = Default::default();
        Self { tool, setup, recorded, stand_ins, lost_imports, schemas, blocks, formatted }
    }

    pub fn setup(&self) -> Rc<Setup> {
        self.setup.clone()
    }

    pub fn program(&self) -> &str {
        &self.tool.name
    }

    pub fn recorded(&self, ty: &str) -> &[String] {
        self.recorded.get(ty).map_or(&[], Vec::as_slice)
    }

    /// The plan's data, or its errors. `needs_data` is asked only if nothing differs.
    pub async fn plan(
        &self,
        editor: &Editor,
        goal: Goal,
        needs_data: impl Future<Output = bool>,
    ) -> Result<Result<PlanData, Vec<PlanError>>> {
        let files = editor.edited_for_planning(&self.lost_imports);
        let copy = ProjectCopy::new(editor.folders(), &files).context("cannot make a copy of the project to plan")?;
        let mut var_files: Vec<PathBuf> = self.setup.run.var_files.iter().map(|path| copy.place_of(path)).collect();
        if !self.stand_ins.is_empty() {
            var_files.push(
                copy.add_file("stand-ins.tfvars.json", &Value::Map(self.stand_ins.clone()).to_json().to_string())?,
            );
        }
        let secrets = editor
            .secrets()
            .cloned()
            .chain(self.stand_ins.values().filter_map(Value::as_str).map(str::to_owned))
            .collect();
        let planner =
            Planner { tool: &self.tool, folder: &copy.place_of(&self.setup.root), var_files: &var_files, secrets };
        console::mention(&format!("Running {} plan", self.tool.name));
        let planned = planner.plan(goal != Goal::Unapplied).await?;
        if !planned.errors.is_empty() {
            return Ok(Err(planned.errors));
        }
        if goal == Goal::Differences && !planned.has_changes && !needs_data.await {
            return Ok(Ok(PlanData::default()));
        }
        let schemas = self.schemas.get_or_try_init(|| planner.schemas());
        let mut data = futures::try_join!(planned.data(&self.recorded), schemas)?.0;
        copy.restore_paths(data.resources.values_mut().map(|resource| &mut resource.code))?;
        Ok(Ok(data))
    }

    /// Says why the code as it is cannot be planned.
    pub fn failure(&self, folder: &Path, errors: &[PlanError]) -> anyhow::Error {
        let (program, folder) = (self.program(), folder.display());
        let asks_for_init = |message: &str| {
            message.contains(&format!("{program} init")) || message.starts_with("Required plugins are not installed")
        };
        if errors.iter().any(|error| asks_for_init(&error.message)) {
            return anyhow!("it has not been initialised: run `{program} init` in {folder} first\n{}", listed(errors));
        }
        anyhow!("`{program} plan` fails there, so nothing is edited:\n{}", listed(errors))
    }

    /// A type's schema, once a plan has been read.
    pub fn schema(&self, ty: &str) -> Option<Rc<Block>> {
        self.blocks.borrow_mut().entry(ty.to_owned()).or_insert_with(|| self.schemas.get()?.of(ty).map(Rc::new)).clone()
    }

    /// The file, aligned around its edits as `fmt` would.
    pub fn tidy(&self, file: &mut Edited) {
        let format = |code: &str| {
            self.formatted.borrow_mut().entry(code.to_owned()).or_insert_with(|| self.tool.formatted(code)).clone()
        };
        if file.path.extension().is_some_and(|ending| ["tf", "tofu", "tfvars"].iter().any(|known| ending == *known)) {
            file.new = tidied(file.old.as_deref().unwrap_or_default(), &file.new, format);
        }
    }
}

/// The errors as lines.
pub fn listed(errors: &[PlanError]) -> String {
    let line = |PlanError { address, place, message, .. }: &PlanError| {
        let subject = place.clone().or_else(|| address.as_ref().map(ToString::to_string));
        subject.map_or_else(|| message.clone(), |subject| format!("{subject}: {message}"))
    };
    errors.iter().map(line).collect::<Vec<_>>().join("\n")
}
