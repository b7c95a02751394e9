//! `unclick verify`: finds the root modules in a folder, has each planned, and prints the verdicts.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueHint};
use serde::Serialize;
use unclick_model::program::MODULES_FOLDER;
use unclick_project::{Project, program_name};
use unclick_scan::{Cloud, Clouds};
use unclick_terraform::UNPROVEN_FILE;
use unclick_verify::{Recorded, Tool, Verdict};
use walkdir::WalkDir;

use crate::Status;
use crate::console::{self, BAD, GOOD, counted};
use crate::writing::locking;

/// As in `OUT/ACCOUNT/SYSTEM`, or Terraformer's `OUT/PROVIDER/SERVICE`.
const MAX_DEPTH: usize = 3;
pub(crate) const INSTALL: &str = "install Terraform or OpenTofu 1.8.5 or later, or name it with --terraform";

/// The flags of `verify`.
#[derive(Debug, Args)]
pub struct VerifyArguments {
    /// A root module, or a folder of them
    #[arg(value_name = "DIR", default_value = "generated")]
    folder: PathBuf,
    /// The program to run [default: the one that the folder shows signs of, else terraform, else tofu]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    terraform: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Judged {
    folder: String,
    #[serde(flatten)]
    verdict: Verdict,
}

impl VerifyArguments {
    /// For `--verify`.
    pub(crate) fn of_output(folder: PathBuf, terraform: Option<String>) -> Self {
        Self { folder, terraform, json: false }
    }

    /// Has each root module planned, and prints the verdicts. One that cannot be planned costs only itself.
    pub async fn run(&self, clouds: &Clouds, loaded: Option<&dyn Cloud>) -> Result<Status> {
        locking::settle(&self.folder)?;
        let (mut all, mut recorded, mut variables) = (Vec::new(), Recorded::new(), Vec::new());
        // A folder does not say which cloud it is for.
        for registration in clouds.registered {
            let mut setup = clouds.setup();
            setup.catalog = None;
            let cloud = match loaded {
                Some(cloud) if cloud.provider().name == registration.name => cloud,
                _ => &*(registration.load)(setup)?,
            };
            let owned =
                |(ty, names): (&str, Vec<&str>)| (ty.to_owned(), names.into_iter().map(str::to_owned).collect());
            recorded.extend(cloud.recorded().into_iter().map(owned));
            variables.extend(environment(cloud));
        }
        let projects = root_modules(&self.folder).with_context(|| cannot_verify(&self.folder))?;
        // Verdicts are printed at the end, so a missing program has to fail the run before any is reached.
        let tools = projects
            .iter()
            .map(|project| tool(self.terraform.as_deref(), project, &variables))
            .collect::<Result<Vec<_>>>()?;
        for (project, tool) in projects.iter().zip(&tools) {
            let folder = project.folder();
            console::mention(&format!("Using {}", tool.path.display()));
            let starting = |command: &str| console::say(&format!("Running {command} in {}", folder.display()));
            let verdict = unclick_verify::verify(tool, folder, &recorded, &starting).await;
            let verdict =
                verdict.unwrap_or_else(|error| Verdict { errors: vec![error.to_string()], ..Verdict::default() });
            all.push(Judged { folder: folder.display().to_string(), verdict });
        }
        if !self.json {
            console::print_styled(&listing(&all))?;
        }
        for (folder, judged) in projects.iter().map(Project::folder).zip(&all) {
            if !judged.verdict.errors.is_empty() {
                console::error(&anyhow::anyhow!("{}: {}", cannot_verify(folder), judged.verdict.errors.join("\n")));
            }
            if folder.join(UNPROVEN_FILE).exists() {
                console::warn(&format!("what is in {} is not planned", folder.join(UNPROVEN_FILE).display()));
            }
        }
        let status = match () {
            () if all.iter().any(|judged| !judged.verdict.differences.is_empty()) => Status::Findings,
            () if all.iter().any(|judged| !judged.verdict.errors.is_empty()) => Status::Failed,
            () => Status::Complete,
        };
        if self.json {
            let document =
                serde_json::json!({"version": 1, "only_imports": status == Status::Complete, "modules": all});
            console::print(&(serde_json::to_string_pretty(&document)? + "\n"))?;
        }
        Ok(status)
    }
}

/// An environment variable, and its value unless it is to be unset.
type Variable = (&'static str, Option<String>);

/// What the cloud's provider needs in its environment, and the credentials that the flags name.
pub(crate) fn environment(cloud: &dyn Cloud) -> Vec<Variable> {
    let needed = cloud.provider_variables(None).iter().map(|(name, value)| (*name, Some((*value).to_owned())));
    // Keys in the environment would win over a profile, where in a scan the profile wins.
    let of_login = cloud.named_login().into_iter().flat_map(|login| {
        let unset = login.overridden_by.iter().map(|variable| (*variable, None));
        unset.chain([(login.variable, Some(login.name))])
    });
    needed.chain(of_login).collect()
}

/// The program that plans a project.
pub(crate) fn tool(given: Option<&str>, project: &Project, env: &[Variable]) -> Result<Tool> {
    let path = project.program_path(given.map(Path::new)).map_err(|error| anyhow::anyhow!("{error}; {INSTALL}"))?;
    Ok(Tool { name: program_name(&path), path, env: env.to_vec() })
}

/// Each root module's verdict, after a line that sums them up if there are several.
fn listing(all: &[Judged]) -> String {
    let overview = (all.len() > 1).then(|| overview(all));
    let sections = overview.into_iter().chain(all.iter().map(Judged::text)).filter(|text| !text.is_empty());
    sections.collect::<Vec<_>>().join("\n")
}

fn overview(all: &[Judged]) -> String {
    let verdicts = || all.iter().map(|judged| &judged.verdict);
    let differences: usize = verdicts().map(|verdict| verdict.differences.len()).sum();
    let differing = verdicts().filter(|verdict| !verdict.differences.is_empty()).count();
    let failed = verdicts().filter(|verdict| !verdict.errors.is_empty()).count();
    let found = match differences {
        0 => "no differences".to_owned(),
        count => format!("{} in {differing} of them", counted(count, "difference")),
    };
    let unverified = if failed > 0 { format!("; {failed} could not be verified") } else { String::new() };
    let style = if differences + failed == 0 { GOOD } else { BAD };
    format!("{style}{}: {found}{unverified}{style:#}\n", counted(all.len(), "root module"))
}

impl Judged {
    /// The verdict comes first. Differences that call for the same advice come together, and it is given once.
    fn text(&self) -> String {
        let (Verdict { imports, unchanged, recorded, differences, errors }, folder) =
            (&self.verdict, console::printable(&self.folder));
        let mut sorted = Vec::from_iter(differences);
        sorted.sort_by_key(|difference| difference.advice());
        let groups = sorted.chunk_by(|one, next| one.advice() == next.advice()).map(|same| {
            let lines =
                same.iter().flat_map(|difference| difference.lines()).chain([format!("  {}", same[0].advice())]);
            format!("\n{}\n", console::printable(&lines.collect::<Vec<_>>().join("\n")))
        });
        let held = if *unchanged > 0 { format!(", and {unchanged} in the state already") } else { String::new() };
        let noted = if *recorded > 0 {
            format!("; {} only to record a value in the state or mark it as sensitive", counted(*recorded, "update"))
        } else {
            String::new()
        };
        let verdict = match differences.len() {
            0 if !errors.is_empty() => String::new(),
            0 if *imports == 0 => format!(
                "{GOOD}{folder}: the plan changes nothing{GOOD:#}, with {} in the state{noted}\n",
                counted(*unchanged, "resource")
            ),
            0 => format!(
                "{GOOD}{folder}: the plan only imports{GOOD:#}: {}{held}{noted}\n",
                counted(*imports, "resource")
            ),
            count => format!(
                "{BAD}{folder}: {} from a plan that only imports{BAD:#}: {}\n",
                counted(count, "difference"),
                self.verdict.counts_by_kind()
            ),
        };
        std::iter::once(verdict).chain(groups).collect()
    }
}

fn cannot_verify(folder: &Path) -> String {
    format!("cannot verify {}", folder.display())
}

/// The folder itself if it has code, else those in it that have.
pub(crate) fn root_modules(top: &Path) -> Result<Vec<Project>> {
    ensure!(top.is_dir(), "there is no such folder");
    let is_candidate = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || entry.file_type().is_dir() && name != MODULES_FOLDER && !name.starts_with('.')
    };
    let mut folders = WalkDir::new(top).max_depth(MAX_DEPTH).sort_by_file_name().into_iter().filter_entry(is_candidate);
    let mut found = Vec::new();
    while let Some(entry) = folders.next() {
        let project = Project::open(entry?.path())?;
        if project.has_code() {
            found.push(project);
            folders.skip_current_dir();
        }
    }
    ensure!(
        !found.is_empty(),
        "it holds no Terraform code. For CloudFormation, use `unclick check` and `unclick stack drift`"
    );
    Ok(found)
}
