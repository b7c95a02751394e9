//! `unclick verify`: finds the root modules in a folder, has each planned, and prints the verdicts.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueHint};
use serde::Serialize;
use unclick_model::program::MODULES_FOLDER;
use unclick_project::{Project, program_name};
use unclick_terraform::UNPROVEN_FILE;
use unclick_verify::{Tool, Verdict};
use walkdir::WalkDir;

use crate::Status;
use crate::arguments::ConfigFlags;
use crate::cloud::recorded;
use crate::console::{self, BAD, GOOD, counted};
use crate::writing::locking;

/// As in `OUT/ACCOUNT/SYSTEM`, or Terraformer's `OUT/aws/SERVICE`.
const MAX_DEPTH: usize = 3;
pub const INSTALL: &str = "install Terraform or OpenTofu 1.8.5 or later, or name it with --terraform";

#[derive(Debug, Args)]
pub struct VerifyArguments {
    /// A root module, or a folder of them
    #[arg(value_name = "DIR", default_value = "generated")]
    folder: PathBuf,
    /// The program to run [default: the one that the folder shows signs of, else terraform, else tofu]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    terraform: Option<String>,
    /// A profile of the AWS CLI
    #[arg(long)]
    profile: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: ConfigFlags,
}

pub struct Verification<'a> {
    pub folder: PathBuf,
    pub program: Option<&'a str>,
    pub profile: Option<&'a str>,
}

#[derive(Serialize)]
struct Judged {
    folder: String,
    #[serde(flatten)]
    verdict: Verdict,
}

pub async fn run(VerifyArguments { folder, terraform, profile, json, .. }: &VerifyArguments) -> Result<Status> {
    let profile = profile.as_deref().filter(|name| !name.is_empty());
    Verification { folder: folder.clone(), program: terraform.as_deref(), profile }.run(*json).await
}

impl Verification<'_> {
    /// A root module that cannot be planned costs only itself.
    pub async fn run(&self, as_json: bool) -> Result<Status> {
        locking::settle(&self.folder)?;
        let (mut all, recorded) = (Vec::new(), recorded()?);
        let projects = root_modules(&self.folder).with_context(|| cannot_verify(&self.folder))?;
        // Verdicts are printed at the end, so a missing program has to fail the run before any is reached.
        let tools = projects.iter().map(|project| self.tool(project)).collect::<Result<Vec<_>>>()?;
        for (project, tool) in projects.iter().zip(&tools) {
            let folder = project.folder();
            console::mention(&format!("Using {}", tool.path.display()));
            let starting = |command: &str| console::say(&format!("Running {command} in {}", folder.display()));
            let verdict = unclick_verify::verify(tool, folder, &recorded, &starting).await;
            let verdict =
                verdict.unwrap_or_else(|error| Verdict { errors: vec![error.to_string()], ..Verdict::default() });
            all.push(Judged { folder: folder.display().to_string(), verdict });
        }
        if !as_json {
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
        if as_json {
            let document =
                serde_json::json!({"version": 1, "only_imports": status == Status::Complete, "modules": all});
            console::print(&(serde_json::to_string_pretty(&document)? + "\n"))?;
        }
        Ok(status)
    }

    fn tool(&self, project: &Project) -> Result<Tool> {
        let path =
            project.program_path(self.program.map(Path::new)).map_err(|error| anyhow::anyhow!("{error}; {INSTALL}"))?;
        // Keys in the environment would win over the profile, where in a scan the profile wins.
        let unset = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"].map(|name| (name, None));
        let env = self
            .profile
            .into_iter()
            .flat_map(|name| unset.clone().into_iter().chain([("AWS_PROFILE", Some(name.to_owned()))]));
        Ok(Tool { name: program_name(&path), path, env: env.collect() })
    }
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
fn root_modules(top: &Path) -> Result<Vec<Project>> {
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
