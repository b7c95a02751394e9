//! Every command with its examples. The clouds add their own flags to these.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use unclick_scan::Filters;
use unclick_stack::StackCommand;
use unclick_workflows::commands::check::CheckArguments;
use unclick_workflows::commands::diff::DiffArguments;
use unclick_workflows::commands::doctor::DoctorArguments;
use unclick_workflows::commands::graph::GraphArguments;
use unclick_workflows::commands::import::ScanArguments;
use unclick_workflows::commands::list::ListArguments;
use unclick_workflows::commands::policy::PolicyArguments;
use unclick_workflows::commands::sync::SyncArguments;
use unclick_workflows::commands::terraforming::TerraformingArguments;
use unclick_workflows::commands::types::TypesArguments;
use unclick_workflows::commands::verify::VerifyArguments;
use unclick_workflows::flags::{Format, Target};

use super::config::ConfigFlags;
use super::volume::{GENERAL, VolumeFlags};
use crate::clouds::TerraformingFlags;

const EXAMPLES: &str = "\
Examples:
  unclick doctor                                   is everything in place?
  unclick import aws --regions eu-west-1 --verify  write ./generated, and have Terraform plan it

  unclick scan aws --profile prod --out prod.json  read the account now,
  unclick generate prod.json --interactive         pick from it later, offline

  unclick sync infra                               write later changes by hand into the code

Exit status:
  0  complete
  1  failed
  2  wrong usage
  3  written, but a resource was denied, unreadable or unproven, or a change could not be synced
  4  findings, differences or drift";

const GENERATE_EXAMPLES: &str = "\
Examples:
  unclick generate prod.json --out infra
  unclick generate prod.json --selection unclick-selection.json
  unclick generate prod.json --format cloudformation --json
  unclick generate prod.json --tag team=web --as-module
  unclick generate prod.json --layout system --group-by tag:Project
  unclick generate prod-eu.json prod-us.json     one account: one root module
  unclick generate prod.json staging.json        a folder for each account";

/// Turns an AWS account, a Kubernetes cluster or an OpenStack project that was built by hand into Terraform whose first
/// plan only imports, or an account into CloudFormation, and writes later changes by hand back into the code.
///
/// Only `unclick stack` changes an account. Every other command only reads the cloud.
#[derive(Debug, Parser)]
#[command(name = "unclick", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Add the resource types in this folder's YAML files, which can also replace built-in ones
    #[arg(long, global = true, value_name = "DIR", env = "UNCLICK_CATALOG", help_heading = GENERAL)]
    pub catalog: Option<PathBuf>,
    #[command(flatten)]
    pub volume: VolumeFlags,
}

/// A command's own flags, with those that select resources.
#[derive(Debug, Args)]
pub struct Selecting<T: Args> {
    #[command(flatten)]
    pub arguments: T,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    pub filters: Filters,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Read an account or a cluster and write its code: scan and generate in one step
    Import {
        #[command(flatten)]
        scan: ScanArguments,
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
    #[command(
        after_help = "Beside prod.json it saves secrets.prod.json and the folder prod.files, if it has anything for them."
    )]
    Scan {
        #[command(flatten)]
        scan: ScanArguments,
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
    /// List what an account, a cluster or a snapshot holds, as a table or JSON
    #[command(after_help = "Examples:\n  unclick list aws --regions eu-west-1 --resources 'aws_db_*'\n  \
                            unclick list prod.json --tag team=web --unmanaged infra --json")]
    List(Selecting<ListArguments>),
    /// Have your own Terraform or OpenTofu plan a folder, and explain whatever is more than an import
    #[command(after_help = "Examples:\n  unclick verify generated\n  unclick verify infra --terraform tofu --json\n\n\
                            It runs init, validate, plan and show, and never apply.")]
    Verify {
        #[command(flatten)]
        arguments: VerifyArguments,
        #[command(flatten)]
        config: ConfigFlags,
    },
    /// Write what people changed by hand into a Terraform project or a CloudFormation template
    #[command(
        after_help = "Examples:\n  unclick sync infra --check\n  unclick sync infra --only 'module.prod*' --markdown\n  \
                            unclick sync --stack web --template web.yaml\n\n\
                            It only reads the cloud, and never writes or locks a state."
    )]
    Sync(Selecting<SyncArguments>),
    /// Print a snapshot's systems as Mermaid, DOT or JSON
    #[command(after_help = "Examples:\n  unclick graph prod.json --system shop_prod\n  \
                            unclick graph prod.json --format dot | dot -Tsvg > systems.svg")]
    Graph(Selecting<GraphArguments>),
    /// Check the identity, region, permissions and provider, and say how to mend each
    #[command(
        after_help = "Examples:\n  unclick doctor\n  unclick doctor --profile prod --regions eu-west-1 --resources vpc,subnet\n  \
                      unclick doctor kubernetes --context prod"
    )]
    Doctor(Selecting<DoctorArguments>),
    /// List what was added, removed and changed between two snapshots
    #[command(after_help = "Example:\n  unclick diff monday.json friday.json --json")]
    Diff {
        #[command(flatten)]
        arguments: DiffArguments,
        #[command(flatten)]
        config: ConfigFlags,
    },
    /// Print the code or the state of one kind of resource, as Terraforming did
    #[command(after_help = "Examples:\n  unclick terraforming s3 > s3.tf\n  \
                            unclick terraforming s3 --tfstate --merge terraform.tfstate --overwrite")]
    Terraforming {
        #[command(flatten)]
        flags: TerraformingFlags,
        #[command(flatten)]
        arguments: TerraformingArguments,
    },
    /// Find what lints clean in CloudFormation templates and then fails at deployment, offline
    #[command(after_help = "Examples:\n  unclick check web.yaml network.yaml\n  unclick check web.yaml --import --fix")]
    Check(CheckArguments),
    /// Bring resources into CloudFormation stacks. Only these commands change an account
    #[command(subcommand, after_help = "Example:\n  unclick stack adopt generated --dry-run")]
    Stack(StackCommand),
    /// Print the read-only IAM policy that `scan`, `import` or `sync` needs with the same flags, offline
    #[command(after_help = "Examples:\n  unclick policy --out policies\n  \
                            unclick policy --resources vpc,subnet --format terraform > policy.json")]
    Policy(Selecting<PolicyArguments>),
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
