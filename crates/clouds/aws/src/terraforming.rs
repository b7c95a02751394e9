//! What `unclick terraforming` is to read, and as whom.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use clap::Args;
use unclick_console::{self as console, WrongUsage};
use unclick_scan::{Cloud, Setup};

use crate::Access;
use crate::catalog::Subcommand;
use crate::cloud::Aws;

/// Each flag has a `--no-` form, and the last one given counts.
#[derive(Debug, Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct TerraformingFlags {
    /// Such as ec2, s3 or iamr; `help` lists them
    #[arg(default_value = "help", hide_default_value = true)]
    subcommand: String,
    /// A profile of the AWS CLI
    #[arg(long, overrides_with = "no_profile")]
    profile: Option<String>,
    /// The region to read [default: the AWS CLI's]
    #[arg(long, overrides_with = "no_region")]
    pub region: Option<String>,
    /// A role to assume
    #[arg(long, value_name = "ARN", overrides_with = "no_assume")]
    assume: Option<String>,
    /// Has no effect
    #[arg(long, alias = "use_bundled_cert", overrides_with = "no_use_bundled_cert")]
    use_bundled_cert: bool,
    #[arg(long, hide = true)]
    no_profile: bool,
    #[arg(long, hide = true)]
    no_region: bool,
    #[arg(long, hide = true)]
    no_assume: bool,
    #[arg(long, hide = true)]
    no_use_bundled_cert: bool,
}

impl TerraformingFlags {
    /// AWS, set to read the subcommand's types. None for `help`, which this answers.
    pub fn cloud(&self, setup: Setup) -> Result<Option<Box<dyn Cloud>>> {
        let (all, name) = (Subcommand::all()?, &self.subcommand);
        if name == "help" {
            console::print(&help(&all))?;
            return Ok(None);
        }
        let Some(subcommand) = all.get(name) else {
            let advice = console::suggestion(name, all.keys().map(String::as_str));
            bail!(WrongUsage(format!("'{name}' is not a subcommand, which `unclick terraforming help` lists{advice}")));
        };
        match &subcommand.remark {
            Some(remark) if subcommand.types.is_empty() => bail!("{remark}"),
            remark => remark.iter().for_each(|remark| console::say(remark)),
        }
        if self.use_bundled_cert {
            console::say(
                "--use-bundled-cert has no effect: the system's certificates are trusted. For others, set AWS_CA_BUNDLE.",
            );
        }
        let mut aws = Aws::load(setup)?;
        aws.access = Access { profile: self.profile.clone(), role: self.assume.clone(), ..Access::default() };
        aws.fixed_selection = Some(subcommand.selection()?);
        Ok(Some(Box::new(aws)))
    }
}

fn help(all: &BTreeMap<String, Subcommand>) -> String {
    let line = |(name, Subcommand { types, .. }): (&String, &Subcommand)| {
        format!("{name:6} {}\n", if types.is_empty() { "(dropped by the provider)".into() } else { types.join(", ") })
    };
    all.iter().map(line).collect()
}
