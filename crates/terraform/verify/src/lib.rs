//! Has the user's own Terraform or OpenTofu plan a root module, and explains whatever is more than an import.
//!
//! It runs `init`, `validate`, `plan`, `show`, `providers schema` and `fmt` on its input, and has no way to run another command.

mod diagnostics;
mod difference;
mod plan;
mod planner;
mod schemas;
mod secrets;
mod tool;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::Serialize;

use diagnostics::{Diagnostic, SortedDiagnostics};
pub use difference::Difference;
use plan::Plan;
pub use planner::{Action, PlanData, PlanError, Planned, PlannedResource, Planner, Schemas};
use secrets::Secrets;
pub use tool::Tool;
use tool::{Runner, Step};

/// Why Terraform gave no plan to judge.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("`{command}` failed:\n{said}")]
    Failed { command: String, said: String },
    #[error("cannot read what `{command}` printed: {reason}")]
    Output { command: String, reason: String },
    #[error("cannot use a temporary folder: {0}")]
    Scratch(#[from] io::Error),
}

/// What a plan would import, leave alone and change.
#[derive(Debug, Default, Serialize)]
pub struct Verdict {
    /// The resources that the plan imports and leaves as they are.
    pub imports: usize,
    /// Those that the state holds already, and that stay as they are.
    pub unchanged: usize,
    /// How many of all those show an update that only records an argument, or marks one as sensitive.
    pub recorded: usize,
    pub differences: Vec<Difference>,
    /// Errors that kept a part from being planned, so that there may be more differences.
    pub errors: Vec<String>,
}

impl Verdict {
    /// Counts the differences of each kind, as in `2 to change, 1 to create`.
    pub fn counts_by_kind(&self) -> String {
        let mut counts = BTreeMap::new();
        for difference in &self.differences {
            *counts.entry(difference.kind).or_insert(0_usize) += 1;
        }
        counts.iter().map(|(kind, count)| format!("{count} {}", kind.label())).collect::<Vec<_>>().join(", ")
    }
}

/// By type, the arguments that only Terraform keeps, and that a first plan may therefore set.
pub type Recorded = BTreeMap<String, Vec<String>>;

/// `starting` is told each command before it runs. An error means that nothing could be said of the code.
pub async fn verify(
    tool: &Tool,
    folder: &Path,
    recorded: &Recorded,
    starting: &dyn Fn(&str),
) -> Result<Verdict, Error> {
    let runner = Runner::new(tool, folder, starting)?;
    let mut secrets = Secrets::default();
    runner.run(Step::Init).await?.succeeded(&secrets)?;

    let validated = runner.run(Step::Validate).await?;
    if !validated.is_success {
        let differences: Vec<Difference> =
            Diagnostic::of_validate(&validated.stdout).map(|diagnostic| diagnostic.as_invalid(&secrets)).collect();
        return if differences.is_empty() {
            Err(validated.failure(&secrets))
        } else {
            Ok(Verdict { differences, ..Verdict::default() })
        };
    }

    let planned = runner.run(Step::Plan).await?;
    let mut verdict = Verdict::default();
    // A plan that fails is saved too, as far as it came.
    if runner.has_plan() {
        let shown = runner.run(Step::Show).await?;
        shown.succeeded(&secrets)?;
        let plan = Plan::parse(&shown.stdout).map_err(|error| shown.unreadable(&error))?;
        secrets = Secrets::of_variables(plan.undeclared_values(), folder);
        verdict = plan.judge(&secrets, recorded).map_err(|error| shown.unreadable(&error))?;
    }
    let SortedDiagnostics { differences, errors } = Diagnostic::sort(Diagnostic::of_plan(&planned.stdout), &secrets);
    verdict.differences.extend(differences);
    if planned.is_success || !verdict.differences.is_empty() {
        return Ok(Verdict { errors, ..verdict });
    }
    Err(if errors.is_empty() {
        planned.failure(&secrets)
    } else {
        Error::Failed { command: planned.command, said: errors.join("\n") }
    })
}
