//! Commands and flags. They are a contract: a later release may add to them only.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

const EXAMPLES: &str = "\
Examples:
  unclick import aws --regions eu-west-1          write ./generated
  cd generated && terraform init && terraform plan

  unclick scan aws --profile prod --out prod.json  read the account now,
  unclick generate prod.json --out infra           write the code later, offline

Exit status:
  0  complete
  1  failed, and nothing was written
  2  wrong usage
  3  written, but a resource was denied, unreadable or unproven";

/// Turns an AWS account that was built by hand into Terraform whose first plan only imports.
///
/// It only ever reads from AWS.
#[derive(Debug, Parser)]
#[command(name = "unclick", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Read an account and write its code: scan and generate in one step
    #[command(
        after_help = "Examples:\n  unclick import aws\n  unclick import aws --profile prod --regions eu-west-1,us-east-1 --out infra"
    )]
    Import {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        target: Target,
    },
    /// Read an account into a snapshot
    #[command(after_help = "Example:\n  unclick scan aws --regions eu-west-1 --out prod.json\n\n\
                            Beside prod.json it saves secrets.prod.json and the folder prod.files, if it has anything for them.")]
    Scan {
        #[command(flatten)]
        source: Source,
        /// The snapshot to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Write the code of a snapshot, with no network and no provider
    #[command(after_help = "Example:\n  unclick generate prod.json --out infra")]
    Generate {
        /// A snapshot that `unclick scan` wrote
        #[arg(value_name = "FILE")]
        snapshot: PathBuf,
        #[command(flatten)]
        target: Target,
    },
    /// List the resource types that can be imported
    #[command(after_help = "Example:\n  unclick types --json")]
    Types {
        /// Print JSON, with the IAM actions that listing each type calls
        #[arg(long)]
        json: bool,
    },
}

#[derive(Debug, Args)]
pub struct Source {
    /// The cloud to read
    pub cloud: Cloud,
    /// The regions to read, besides global services [default: the AWS CLI's region]
    #[arg(long, value_name = "REGION,..", value_delimiter = ',')]
    pub regions: Vec<String>,
    /// A profile of the AWS CLI
    #[arg(long)]
    pub profile: Option<String>,
    /// Also import SecureString parameters and secret versions, which reading decrypts
    #[arg(long)]
    pub with_secrets: bool,
    /// Take the provider from this Terraform filesystem mirror, and never download it
    #[arg(long, value_name = "DIR", env = "UNCLICK_PLUGIN_DIR")]
    pub plugin_dir: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Target {
    /// The language to write
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// The folder to write: new, empty, or holding only unedited output of unclick
    #[arg(long, value_name = "DIR", default_value = "generated")]
    pub out: PathBuf,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Cloud {
    Aws,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum Format {
    #[default]
    Terraform,
}
