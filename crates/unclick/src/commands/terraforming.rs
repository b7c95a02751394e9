//! `unclick terraforming`: one kind of resource as plain blocks or as a state, on stdout.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use unclick_aws::{Access, Catalog, Claims, Subcommand};
use unclick_graph::{Modules, Options};
use unclick_model::program::{Program, Source};
use unclick_model::{Format, Key, Scan};
use unclick_secrets::Choices;
use unclick_state::State;

use crate::arguments::StateFlags;
use crate::console;
use crate::existing::state::{Merge, warn_of_secrets};
use crate::scanning::scan_folder::ScanFolder;
use crate::scanning::scanner::{Login, Scanner};
use crate::summary::{self, Detail};
use crate::{Status, WrongUsage};
use unclick_report::Report;

/// Each flag has a `--no-` form, and the last one given counts.
#[derive(Debug, Args)]
#[command(args_override_self = true)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct TerraformingArguments {
    /// Such as ec2, s3 or iamr; `help` lists them
    #[arg(default_value = "help", hide_default_value = true)]
    subcommand: String,
    /// Print a state instead of code. It holds secrets
    #[arg(long, overrides_with = "no_tfstate")]
    tfstate: bool,
    /// With --tfstate: start from this state, and add what it does not hold
    #[arg(long, value_name = "FILE", overrides_with = "no_merge")]
    merge: Option<PathBuf>,
    /// With --merge: replace that file, after a backup, instead of printing
    #[arg(long, overrides_with = "no_overwrite")]
    overwrite: bool,
    /// A profile of the AWS CLI
    #[arg(long, overrides_with = "no_profile")]
    profile: Option<String>,
    /// The region to read [default: the AWS CLI's]
    #[arg(long, overrides_with = "no_region")]
    region: Option<String>,
    /// A role to assume
    #[arg(long, value_name = "ARN", overrides_with = "no_assume")]
    assume: Option<String>,
    /// Has no effect
    #[arg(long, alias = "use_bundled_cert", overrides_with = "no_use_bundled_cert")]
    use_bundled_cert: bool,
    /// Take the provider from this Terraform filesystem mirror, and never download it
    #[arg(long, value_name = "DIR", env = "UNCLICK_PLUGIN_DIR")]
    plugin_dir: Option<PathBuf>,
    #[arg(long, hide = true)]
    no_tfstate: bool,
    #[arg(long, hide = true)]
    no_merge: bool,
    #[arg(long, hide = true)]
    no_overwrite: bool,
    #[arg(long, hide = true)]
    no_profile: bool,
    #[arg(long, hide = true)]
    no_region: bool,
    #[arg(long, hide = true)]
    no_assume: bool,
    #[arg(long, hide = true)]
    no_use_bundled_cert: bool,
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

    fn login(&self) -> Login {
        if self.use_bundled_cert {
            console::say(
                "--use-bundled-cert has no effect: the system's certificates are trusted. For others, set AWS_CA_BUNDLE.",
            );
        }
        Login {
            access: Access { profile: self.profile.clone(), role: self.assume.clone(), ..Access::default() },
            regions: self.region.iter().cloned().collect(),
            plugin_dir: self.plugin_dir.clone(),
            with_secrets: false,
            read_timeout: crate::arguments::READ_TIMEOUT_SECONDS,
        }
    }
}

pub async fn run(catalog: &Catalog, arguments: &TerraformingArguments) -> Result<Status> {
    let (all, name) = (Subcommand::all()?, &arguments.subcommand);
    if name == "help" {
        let line = |(name, subcommand): (&String, &Subcommand)| {
            format!(
                "{name:6} {}\n",
                if subcommand.types.is_empty() {
                    "(dropped by the provider)".into()
                } else {
                    subcommand.types.join(", ")
                }
            )
        };
        console::print(&all.iter().map(line).collect::<String>())?;
        return Ok(Status::Complete);
    }
    let Some(subcommand) = all.get(name) else {
        let advice = console::suggestion(name, all.keys().map(String::as_str));
        bail!(WrongUsage(format!("'{name}' is not a subcommand, which `unclick terraforming help` lists{advice}")));
    };
    match &subcommand.remark {
        Some(remark) if subcommand.types.is_empty() => bail!("{remark}"),
        remark => remark.iter().for_each(|remark| console::say(remark)),
    }
    let merge = Merge::read(&arguments.state_flags())?;
    let scanner = Scanner::connect(catalog, arguments.login(), Some(Format::Terraform), None).await?;
    merge.iter().try_for_each(|merge| merge.check_account(catalog, &scanner.account.id))?;
    let scan = scanner.scan(&subcommand.selection()?, None, &ScanFolder::temporary()?, &Choices::default()).await?;

    // Labels are given before anything is skipped, so that they are the same in the code and in any state.
    let options = Options { modules: Modules::None, standalone: true, ..Options::default() };
    let program = unclick_graph::build(&scan.snapshot, Some(&scan.secrets), catalog.rules(), &options)?;
    let report = Report::of_program(&scan.snapshot, &program);
    summary::findings(&report, None, Detail::Everything);
    if arguments.tfstate {
        print_state(catalog, scan, &program, merge.as_ref())?;
    } else {
        print_code(&program)?;
    }
    Ok(Status::of(&report))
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

fn print_state(catalog: &Catalog, scan: Scan, program: &Program, merge: Option<&Merge>) -> Result<()> {
    let Scan { mut snapshot, secrets } = scan;
    if let Some(merge) = merge {
        snapshot.findings.clear();
        Claims::new(catalog, &merge.objects).leave_out(&mut snapshot, Format::Terraform)?;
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
