//! `unclick terraforming`: one kind of resource as plain blocks or as a state, on stdout.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use unclick_graph::{Modules, Options};
use unclick_model::program::{Program, Source};
use unclick_model::{Format, Key, Scan};
use unclick_report::Report;
use unclick_scan::{Cloud, Login, TypeSettings, Wanted};
use unclick_state::State;

use crate::existing::state::{Merge, warn_of_secrets};
use crate::flags::StateFlags;
use crate::scan_folder::ScanFolder;
use crate::scanner::Scanner;
use crate::summary::{self, Detail};
use crate::{Status, console};

/// Each flag has a `--no-` form, and the last one given counts.
#[derive(Debug, Args)]
#[command(args_override_self = true)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct TerraformingArguments {
    /// Print a state instead of code. It holds secrets
    #[arg(long, overrides_with = "no_tfstate")]
    tfstate: bool,
    /// With --tfstate: start from this state, and add what it does not hold
    #[arg(long, value_name = "FILE", overrides_with = "no_merge")]
    merge: Option<PathBuf>,
    /// With --merge: replace that file, after a backup, instead of printing
    #[arg(long, overrides_with = "no_overwrite")]
    overwrite: bool,
    /// Take the provider from this Terraform filesystem mirror, and never download it
    #[arg(long, value_name = "DIR", env = "UNCLICK_PLUGIN_DIR")]
    plugin_dir: Option<PathBuf>,
    #[arg(long, hide = true)]
    no_tfstate: bool,
    #[arg(long, hide = true)]
    no_merge: bool,
    #[arg(long, hide = true)]
    no_overwrite: bool,
}

impl TerraformingArguments {
    /// As in Terraforming, each of these counts only with the one before it.
    fn state_flags(&self) -> StateFlags {
        let merge = self.merge.clone().filter(|_| self.tfstate);
        let overwrite = self.overwrite && merge.is_some();
        if (&merge, overwrite) != (&self.merge, self.overwrite) {
            console::warn("--merge has no effect without --tfstate, nor --overwrite without both");
        }
        StateFlags { tfstate: self.tfstate, merge, overwrite }
    }
}

/// Prints all that the cloud is set to read in a region, or in its usual one.
pub async fn run(cloud: &dyn Cloud, region: Option<String>, arguments: &TerraformingArguments) -> Result<Status> {
    let merge = Merge::read(&arguments.state_flags())?;
    let (regions, plugin_dir) = (region.into_iter().collect(), arguments.plugin_dir.clone());
    let (source, settings) =
        (unclick_scan::Source { regions, plugin_dir, ..Default::default() }, TypeSettings::default());
    let scanner =
        Scanner::connect(cloud, Login::new(&source, &Wanted::all(&settings)), &[Format::Terraform], None).await?;
    merge.iter().try_for_each(|merge| merge.check_account(cloud, &scanner.account.id))?;
    let scan = scanner.scan(&[], &ScanFolder::temporary()?, &settings.secrets).await?;

    // Labels are given before anything is skipped, so that they are the same in the code and in any state.
    let options = Options { modules: Modules::None, standalone: true, ..Options::default() };
    let program = unclick_graph::build(&scan.snapshot, Some(&scan.secrets), cloud.rules(Format::Terraform), &options)?;
    let report = Report::of_program(&scan.snapshot, &program);
    summary::findings(&report, None, Detail::Everything);
    if arguments.tfstate {
        print_state(cloud, scan, &program, merge.as_ref())?;
    } else {
        print_code(&program)?;
    }
    Ok(Status::of(report.complete))
}

fn print_code(program: &Program) -> Result<()> {
    let variables = program.roots.iter().flat_map(|root| &root.module.variables);
    for variable in variables.filter(|variable| matches!(variable.source, Source::Secret(_))) {
        console::say(&format!(
            "The variable {} needs the live value of a secret, which is not printed.",
            variable.name
        ));
    }
    Ok(console::print(&unclick_terraform::write_blocks(program))?)
}

fn print_state(cloud: &dyn Cloud, scan: Scan, program: &Program, merge: Option<&Merge>) -> Result<()> {
    let Scan { mut snapshot, secrets } = scan;
    if let Some(merge) = merge {
        snapshot.findings.clear();
        cloud.claims(&merge.objects).leave_out(&mut snapshot, Format::Terraform)?;
        snapshot.findings.iter().for_each(|note| console::say(&format!("Skipped {}", summary::finding(note))));
    }
    let new: HashSet<&Key> = snapshot.resources.iter().map(|resource| &resource.key).collect();
    let imports: Vec<_> =
        program.imports().map(|(_, import)| import).filter(|import| new.contains(&import.key)).cloned().collect();
    let instances = unclick_state::instances(&snapshot, Some(&secrets), &imports)?;
    let added: Vec<_> = instances.iter().map(|instance| instance.address.clone()).collect();
    let state = match merge {
        Some(merge) => merge.with(instances)?,
        None => State::of(instances)?,
    };
    match merge.filter(|merge| merge.overwrites) {
        Some(merge) if added.is_empty() => {
            console::say(&format!("Nothing to add, so {} stays as it is.", merge.path().display()))
        }
        Some(merge) => merge.check_declared(&added).and_then(|()| merge.overwrite(&state))?,
        None => {
            warn_of_secrets("the state");
            console::print(&state.to_json())?;
        }
    }
    Ok(())
}
