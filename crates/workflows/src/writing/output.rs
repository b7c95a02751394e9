//! An account's files in either format, before they have a place.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use unclick_cloudformation::{Sharing, Syntax, Written, WrittenStack};
use unclick_graph::{Modules, Options};
use unclick_model::corrections::Unmatched;
use unclick_model::dialect::Wording;
use unclick_model::linked::Linked;
use unclick_model::outline::{Excerpt, Outline};
use unclick_model::program::{File, Import, Program, RootModule, Source, Variable};
use unclick_model::{Address, Backend, Finding, Format, Key, Kind, Secrets, Snapshot};
use unclick_report::{Listed, Page, Report, Stack, Standing};
use unclick_state::{NewInstance, State};
use unclick_terraform::Style;

use super::corrections::explain;
use super::names;
use super::placing::{self, Relatives};
use super::stack_names::StackNames;
use crate::accounts::AccountData;
use crate::existing::host::HostProject;
use crate::existing::state::{self, Merge};
use crate::flags::Target;
use crate::packages::Package;
use unclick_scan::Cloud;

pub const PAGE: &str = "report.html";
pub const UNUSABLE: &str = "cannot use the snapshot";

pub struct Output {
    pub files: Vec<File>,
    /// By path.
    pub packages: Vec<(String, Package)>,
    /// The variables or parameters for which it has no value.
    pub wanted: BTreeSet<String>,
    /// By root module, each address that its resources have or had.
    pub addresses: Vec<(String, Address)>,
    /// By root module, the keys of other types under which a state may hold its resources, and is told to forget them.
    pub forgotten: Vec<(String, Key)>,
    pub report: Report,
    pub merged: Option<Merged>,
}

/// The state of `--merge`, with what is new.
pub struct Merged {
    pub state: State,
    pub added: Vec<Address>,
    /// How many of its objects the new code does not declare.
    pub uncovered: usize,
}

/// What the code is written to fit.
#[derive(Default)]
pub struct CodeContext<'a> {
    pub options: Options,
    /// The config file that the corrections come from.
    pub config: PathBuf,
    pub host: Option<&'a HostProject>,
    pub merge: Option<&'a Merge>,
    /// What the state of `merge` holds already, and the code declares too.
    pub held: HashSet<Key>,
    /// Whether nothing needs the snapshot's resources afterwards, as a state or other code would.
    pub is_last_use: bool,
    pub stack_names: StackNames,
    /// For code that joins the host, unless all of it is for the root module.
    pub relatives: Option<Relatives>,
    /// The further files that placing it has made.
    pub links: Vec<File>,
}

/// What there is to say and to show of an account's code.
pub struct CodeSummary {
    pub report: Report,
    pub outline: Outline,
    pub excerpts: Vec<Excerpt>,
}

/// An account's code, before it is put in files.
pub enum Code<'a> {
    Terraform(Box<Program>, Box<CodeContext<'a>>),
    CloudFormation(Box<Linked>, Written),
}

impl<'a> Code<'a> {
    pub fn of(
        cloud: &dyn Cloud,
        account: &mut AccountData,
        mut context: CodeContext<'a>,
        syntax: Syntax,
    ) -> Result<Self> {
        let format = account.format();
        tracing::info!(%format, resources = account.snapshot.resources.len(), "generating");
        if format == Format::CloudFormation {
            let secrets = account.secrets.get_or_insert_with(Secrets::default);
            unclick_cloudformation::avoid_dynamic_references(&mut account.snapshot, secrets).context(UNUSABLE)?;
        }
        let (snapshot, secrets, rules) = (&mut account.snapshot, account.secrets.as_ref(), cloud.rules(format));
        if format == Format::Terraform {
            let program = if context.is_last_use {
                unclick_graph::build_once(snapshot, secrets, rules, &context.options)
            } else {
                unclick_graph::build(snapshot, secrets, rules, &context.options)
            };
            let mut program = program.map_err(|error| explain(error, &context.config))?;
            if let (Some(host), Some(project), Some(relatives)) =
                (&context.options.host, context.host, context.relatives.take())
            {
                context.links = placing::place(&mut program, host, project, relatives, rules)?;
            }
            return Ok(Self::Terraform(program.into(), context.into()));
        }
        let linked = unclick_graph::link_only(snapshot, secrets, rules, &context.options);
        let mut linked = linked.map_err(|error| explain(error, &context.config))?;
        let sharing = if context.options.modules == Modules::None { Sharing::None } else { Sharing::LookAlikes };
        let mut written = unclick_cloudformation::write(&mut linked, snapshot, syntax, sharing).context(UNUSABLE)?;
        context.stack_names.record(&mut written, &context.options)?;
        Ok(Self::CloudFormation(linked.into(), written))
    }

    /// The names in the options that stand for nothing in this account.
    pub fn take_unmatched(&mut self) -> Vec<Unmatched> {
        match self {
            Self::Terraform(program, _) => std::mem::take(&mut program.outline.unmatched),
            Self::CloudFormation(linked, _) => std::mem::take(&mut linked.outline.unmatched),
        }
    }

    /// Gives each root module a state of its own in the backend.
    pub fn keep_state_in(&mut self, backend: &Backend) {
        if let Self::Terraform(program, _) = self {
            program.roots.iter_mut().for_each(|root| root.backend = Some(backend.within(&root.folder)));
        }
    }

    fn wanted(&self) -> BTreeSet<String> {
        let variables: Vec<&Variable> = match self {
            Self::Terraform(program, _) => program.roots.iter().flat_map(|root| &root.module.variables).collect(),
            Self::CloudFormation(linked, _) => linked.systems.iter().flat_map(|system| &system.variables).collect(),
        };
        let unset = variables.into_iter().filter(|variable| !matches!(variable.source, Source::Secret(Some(_))));
        unset.map(|variable| variable.name.clone()).collect()
    }

    fn addresses(&self) -> Vec<(String, Address)> {
        let Self::Terraform(program, _) = self else { return Vec::new() };
        let proven = program.imports().filter(|(_, import)| import.unproven.is_none());
        let each =
            proven.flat_map(|(root, import)| import.earlier.iter().chain([&import.to]).map(move |to| (root, to)));
        each.map(|(root, address)| (root.folder.clone(), address.clone())).collect()
    }

    fn forgotten(&self) -> Vec<(String, Key)> {
        let Self::Terraform(program, _) = self else { return Vec::new() };
        program.imports().filter_map(|(root, import)| Some((root.folder.clone(), import.former_key.clone()?))).collect()
    }

    pub fn describe(self, snapshot: &Snapshot, style: Style) -> CodeSummary {
        match self {
            Self::Terraform(program, _) => CodeSummary {
                report: Report::of_program(snapshot, &program),
                excerpts: unclick_terraform::excerpts(&program, style),
                outline: program.outline,
            },
            Self::CloudFormation(linked, written) => CodeSummary {
                report: report_of_stacks(snapshot, &written, linked.findings),
                excerpts: written.excerpts,
                outline: linked.outline,
            },
        }
    }
}

impl Output {
    pub fn new(account: &AccountData, mut code: Code, target: &Target, wording: &Wording) -> Result<Self> {
        let (mut files, downloads, merged) = match &mut code {
            Code::Terraform(program, context) => (
                terraform_files(account, program, context, target)?,
                std::mem::take(&mut program.files),
                context.merge.map(|merge| merged(account, program, merge, &context.held)).transpose()?,
            ),
            Code::CloudFormation(linked, written) => {
                (std::mem::take(&mut written.files), std::mem::take(&mut linked.files), None)
            }
        };
        let (wanted, addresses, forgotten) = (code.wanted(), code.addresses(), code.forgotten());
        let CodeSummary { mut report, outline, mut excerpts } = code.describe(&account.snapshot, target.style());
        let mut packages = Vec::new();
        for (path, name) in downloads {
            match account.packages.find(&name) {
                Ok(package) => packages.push((path, package)),
                Err(fault) => {
                    let reason = format!("{path} {fault}: building afresh needs it, importing does not");
                    report.notes.push(Finding::new(Kind::Unread, reason));
                }
            }
        }
        for Excerpt { path, .. } in excerpts.iter_mut().filter(|_| account.format() == Format::Terraform) {
            match (target.append, target.is_json()) {
                // The new files get their names only once they have a place.
                (true, _) => "In the new files".clone_into(path),
                (_, true) if !path.ends_with(unclick_terraform::UNPROVEN_FILE) => path.push_str(".json, here as HCL"),
                _ => {}
            }
        }
        let page = Page { report: &report, outline: &outline, excerpts: &excerpts, wording }.html()?;
        let reports = [("report.json", report.json()?), (PAGE, page)];
        files.extend(reports.map(|(path, text)| File { path: path.into(), text, private: false }));
        Ok(Self { files, packages, wanted, addresses, forgotten, report, merged })
    }
}

fn terraform_files(
    account: &AccountData,
    program: &Program,
    context: &CodeContext,
    target: &Target,
) -> Result<Vec<File>> {
    let snapshot = &account.snapshot;
    let mut code = match context.host {
        Some(_) => unclick_terraform::write_addition(program, target.style()),
        None => unclick_terraform::write(program, target.style()),
    };
    code.texts.extend(context.host.and_then(|host| host.providers(program)));
    let mut files = if target.is_json() { code.json(&snapshot.schemas)? } else { code.hcl() };
    files.extend(context.links.iter().cloned());
    files.push(names::file(&snapshot.account, program, &context.options)?);
    for root in program.roots.iter().filter(|_| target.has_state() && context.merge.is_none()) {
        let mut state = State::of(instances(account, root, &root.imports)?)?;
        state.set_outputs(&root.output_values)?;
        files.push(state::file(within(&root.folder, state::USUAL_FILE), &state));
    }
    Ok(files)
}

fn report_of_stacks(snapshot: &Snapshot, written: &Written, findings: Vec<Finding>) -> Report {
    let listed = written.resources.iter().map(|placed| Listed {
        stack: placed.stack.clone(),
        written_as: placed.written_as.clone(),
        status: if placed.is_importable { Standing::Importable } else { Standing::Unimportable },
        ..Listed::new(placed.logical_id.clone(), &placed.key, None)
    });
    let findings: BTreeSet<Finding> = findings.into_iter().chain(written.findings.iter().cloned()).collect();
    let mut report = Report::new(snapshot, Format::CloudFormation, listed.collect(), findings);
    let stack = |WrittenStack { name, region, template }| Stack { name, region, template };
    report.stacks = written.stacks.iter().cloned().map(stack).collect();
    report
}

fn merged(account: &AccountData, program: &Program, merge: &Merge, held: &HashSet<Key>) -> Result<Merged> {
    let imports = program.imports().map(|(_, import)| import.clone());
    let (old, new): (Vec<Import>, Vec<Import>) = imports.partition(|import| held.contains(&import.key));
    // A merge is always into one root module.
    let no_root = RootModule::default();
    let root = program.roots.first().unwrap_or(&no_root);
    let instances = instances(account, root, &new)?;
    let added: Vec<_> = instances.iter().map(|instance| instance.address.clone()).collect();
    let mut state = merge.with(instances)?;
    // Only then has its serial been raised.
    if !added.is_empty() {
        state.set_outputs(&root.output_values)?;
    }
    Ok(Merged {
        added,
        uncovered: merge.objects.len().saturating_sub(old.iter().filter(|import| import.unproven.is_none()).count()),
        state,
    })
}

fn instances(account: &AccountData, root: &RootModule, imports: &[Import]) -> Result<Vec<NewInstance>> {
    let mut instances = unclick_state::instances(&account.snapshot, account.secrets.as_ref(), imports)?;
    if let Some(defaults) = &root.default_tags {
        instances.iter_mut().for_each(|instance| instance.leave_to_provider(defaults));
    }
    Ok(instances)
}

pub fn within(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}
