//! Commands and flags. They are a contract: a later release may add to them only.

mod config;
mod filters;
mod source;
mod target;
mod terraformer;
mod volume;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Parser, Subcommand};

pub use self::config::{ConfigFlags, TypeSettings};
pub use self::filters::Filters;
pub use self::source::{READ_TIMEOUT_SECONDS, Source};
pub use self::target::{Format, StateFlags, Target, tag_key};
use self::volume::VolumeFlags;
use crate::commands::check::CheckArguments;
use crate::commands::diff::DiffArguments;
use crate::commands::doctor::DoctorArguments;
use crate::commands::graph::GraphArguments;
use crate::commands::policy::PolicyArguments;
use crate::commands::stack::StackCommand;
use crate::commands::terraforming::TerraformingArguments;
use crate::commands::types::TypesArguments;
use crate::commands::verify::VerifyArguments;
use crate::{WrongUsage, console};

const GENERAL: &str = "For every command";

const EXAMPLES: &str = "\
Examples:
  unclick doctor                                   is everything in place?
  unclick import aws --regions eu-west-1 --verify  write ./generated, and have Terraform plan it

  unclick scan aws --profile prod --out prod.json  read the account now,
  unclick generate prod.json --interactive         pick from it later, offline

Exit status:
  0  complete
  1  failed
  2  wrong usage
  3  written, but a resource was denied, unreadable or unproven
  4  findings, differences or drift";

const IMPORT_EXAMPLES: &str = "\
Examples:
  unclick import aws
  unclick import aws --interactive --verify
  unclick import aws --profile prod --regions eu-west-1,us-east-1 --out infra
  unclick import aws --regions all --resources 'vpc,subnet,aws_db_*,service:ecs'
  unclick import aws --tag team=web --excludes iam
  unclick import aws --from shop-alb --excludes vpc,subnet
  unclick import aws --format cloudformation --out stacks
  unclick import aws --unmanaged ../network s3://our-states/
  unclick import aws --append --out infra
  unclick import aws --tfstate
  unclick import kubernetes --context prod --namespace shop --selector app=web";

const GENERATE_EXAMPLES: &str = "\
Examples:
  unclick generate prod.json --out infra
  unclick generate prod.json --selection unclick-selection.json
  unclick generate prod.json --format cloudformation --json
  unclick generate prod.json --tag team=web --as-module
  unclick generate prod.json --layout system --group-by tag:Project
  unclick generate prod-eu.json prod-us.json     one account: one root module
  unclick generate prod.json staging.json        a folder for each account";

/// Turns an AWS account or a Kubernetes cluster that was built by hand into Terraform whose first plan only imports, or
/// an account into CloudFormation.
///
/// All but `unclick stack` only read.
#[derive(Debug, Parser)]
#[command(name = "unclick", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Add the resource types in this folder's YAML files, which can also replace built-in ones
    #[arg(long, global = true, value_name = "DIR", env = "UNCLICK_CATALOG", help_heading = GENERAL)]
    pub catalog: Option<PathBuf>,
    #[command(flatten)]
    volume: VolumeFlags,
}

impl Arguments {
    /// With what the config file adds. Exits, as clap does, on a mistake that clap finds.
    pub fn read() -> Result<(Self, TypeSettings)> {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        terraformer::refuse_plans(&words)?;
        spell_out_namespace(&mut words);
        if words.iter().any(|word| word.to_string_lossy().contains("=~")) {
            config::expand_homes(&mut words)?;
        }
        let types = config::apply(&mut words)?;
        let arguments = Self::parse_from(words);
        console::set_volume(arguments.volume.volume());
        crate::logging::start(arguments.volume.verbosity());
        if !types.file.as_os_str().is_empty() {
            console::say(&format!("Using {}", types.file.display()));
        }
        if let Command::Import { target, .. } | Command::Generate { target, .. } = &arguments.command
            && let Some(conflict) = target.conflict()
        {
            bail!(WrongUsage(conflict.into()));
        }
        Ok((arguments, types))
    }
}

/// `-n` is kubectl's `--namespace`, and only for AWS Terraformer's `--retry-number`.
fn spell_out_namespace(words: &mut [OsString]) {
    if !words.iter().any(|word| word == "aws") {
        words.iter_mut().filter(|word| *word == "-n").for_each(|word| *word = "--namespace".into());
    }
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Read an account or a cluster and write its code: scan and generate in one step
    #[command(after_help = IMPORT_EXAMPLES)]
    Import {
        #[command(flatten)]
        source: Source,
        /// Only print the names of Terraformer's groups that --resources takes
        #[arg(value_parser = ["list"], hide_possible_values = true, value_name = "list")]
        list: Option<String>,
        #[command(flatten)]
        config: ConfigFlags,
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        filters: Filters,
    },
    /// Read an account or a cluster into a snapshot
    #[command(after_help = "Example:\n  unclick scan aws --regions eu-west-1 --out prod.json\n\n\
                            Beside prod.json it saves secrets.prod.json and the folder prod.files, if it has anything for them.")]
    Scan {
        #[command(flatten)]
        source: Source,
        /// The snapshot to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Record only what this language needs [default: both]
        #[arg(long, value_enum)]
        format: Option<Format>,
        #[command(flatten)]
        config: ConfigFlags,
        #[command(flatten)]
        filters: Filters,
    },
    /// Write the code of snapshots, with no network and no provider
    #[command(after_help = GENERATE_EXAMPLES)]
    Generate {
        /// Snapshots that `unclick scan` wrote, of any regions and accounts
        #[arg(value_name = "FILE", required = true)]
        snapshots: Vec<PathBuf>,
        #[command(flatten)]
        config: ConfigFlags,
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        filters: Filters,
    },
    /// Have your own Terraform or OpenTofu plan a folder, and explain whatever is more than an import
    #[command(after_help = "Examples:\n  unclick verify generated\n  unclick verify infra --terraform tofu --json\n\n\
                            It runs init, validate, plan and show, and never apply.")]
    Verify(VerifyArguments),
    /// Print a snapshot's systems as Mermaid, DOT or JSON
    #[command(after_help = "Examples:\n  unclick graph prod.json --system shop_prod\n  \
                            unclick graph prod.json --format dot | dot -Tsvg > systems.svg")]
    Graph(GraphArguments),
    /// Check the identity, region, permissions and provider, and say how to mend each
    #[command(
        after_help = "Examples:\n  unclick doctor\n  unclick doctor --profile prod --regions eu-west-1 --resources vpc,subnet"
    )]
    Doctor(DoctorArguments),
    /// List what was added, removed and changed between two snapshots
    #[command(after_help = "Example:\n  unclick diff monday.json friday.json --json")]
    Diff(DiffArguments),
    /// Print the code or the state of one kind of resource, as Terraforming did
    #[command(after_help = "Examples:\n  unclick terraforming s3 > s3.tf\n  \
                            unclick terraforming s3 --tfstate --merge terraform.tfstate --overwrite")]
    Terraforming(TerraformingArguments),
    /// Find what lints clean in CloudFormation templates and then fails at deployment, offline
    #[command(after_help = "Examples:\n  unclick check web.yaml network.yaml\n  unclick check web.yaml --import --fix")]
    Check(CheckArguments),
    /// Bring resources into CloudFormation stacks. Only these commands change an account
    #[command(subcommand, after_help = "Example:\n  unclick stack adopt generated --dry-run")]
    Stack(StackCommand),
    /// Print the read-only IAM policy that `scan` or `import` needs with the same flags, offline
    #[command(after_help = "Examples:\n  unclick policy --out policies\n  \
                            unclick policy --resources vpc,subnet --format terraform > policy.json")]
    Policy(PolicyArguments),
    /// List the resource types that can be imported
    #[command(
        after_help = "Examples:\n  unclick types --json\n  unclick types kubernetes\n  unclick types --catalog my-types --check"
    )]
    Types(TypesArguments),
    /// Print a shell's completion script
    #[command(
        after_help = "Examples:\n  unclick completions bash > ~/.local/share/bash-completion/completions/unclick\n  \
                            unclick completions fish > ~/.config/fish/completions/unclick.fish"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print the man page, or write one for each command
    #[command(after_help = "Examples:\n  unclick man | man -l -\n  unclick man --out ~/.local/share/man/man1")]
    Man {
        /// The folder for the pages
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}
