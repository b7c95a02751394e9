//! The clouds behind the commands that know no particular one.

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use unclick_model::rules::Rules;
use unclick_model::{Format, Saved, Secrets, Snapshot};
use unclick_secrets::{Hints, conceal_again};
use unclick_verify::Recorded;

use crate::{WrongUsage, user_catalog};

/// Of every cloud, since a folder that is verified does not say which it is for.
pub fn recorded() -> Result<Recorded> {
    let aws = unclick_aws::Catalog::embedded()?;
    let manifest = (unclick_kubernetes::MANIFEST_TYPE, unclick_kubernetes::MANIFEST_ARGUMENTS.into());
    let owned = |(ty, names): (&str, Vec<&str>)| (ty.to_owned(), names.into_iter().map(str::to_owned).collect());
    Ok(aws.recorded().chain([manifest]).map(owned).collect())
}

/// Each is also its provider's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum CloudName {
    #[default]
    Aws,
    Kubernetes,
}

impl CloudName {
    pub fn of(snapshot: &Snapshot) -> Self {
        Self::from_str(&snapshot.provider.name, false).unwrap_or_default()
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Aws => "aws",
            Self::Kubernetes => "kubernetes",
        }
    }

    /// Each flag comes with whether it is given.
    pub fn refuse(self, flags: &[(&str, bool)]) -> Result<()> {
        match flags.iter().find(|(_, is_given)| *is_given) {
            Some((flag, _)) => bail!(WrongUsage(format!("{flag} cannot be used with {}", self.as_str()))),
            None => Ok(()),
        }
    }
}

/// A cloud's catalogue.
pub enum Cloud {
    Aws(Box<unclick_aws::Catalog>),
    Kubernetes(Box<unclick_kubernetes::Catalog>),
}

impl Cloud {
    /// `folder` is that of `--catalog`, whose entries are for AWS.
    pub fn load(name: CloudName, folder: Option<&std::path::Path>) -> Result<Self> {
        Ok(match name {
            CloudName::Aws => user_catalog::load(folder)?.into(),
            CloudName::Kubernetes => Self::Kubernetes(unclick_kubernetes::Catalog::embedded()?.into()),
        })
    }

    pub fn name(&self) -> CloudName {
        match self {
            Self::Aws(_) => CloudName::Aws,
            Self::Kubernetes(_) => CloudName::Kubernetes,
        }
    }

    pub fn rules_for(&self, format: Format) -> &Rules {
        match self {
            Self::Aws(catalog) => catalog.rules_for(format),
            Self::Kubernetes(catalog) => catalog.rules(),
        }
    }

    /// Brings a snapshot that an earlier unclick wrote up to this one's version.
    pub fn upgrade(&self, Saved { snapshot, secrets }: &mut Saved) -> Result<()> {
        if std::mem::replace(&mut snapshot.version, Snapshot::VERSION) > 1 {
            return Ok(());
        }
        let harmless_keys = if let Self::Kubernetes(catalog) = self { catalog.harmless_keys() } else { &[] };
        let mut upgrade = || {
            match self {
                _ if !snapshot.formats.contains(&Format::Terraform) => {}
                Self::Aws(catalog) => unclick_aws::upgrade(snapshot, catalog)?,
                Self::Kubernetes(catalog) => unclick_kubernetes::upgrade(snapshot, catalog)?,
            }
            if let (Self::Aws(catalog), false) = (self, snapshot.narrowed) {
                snapshot.findings.extend(catalog.unsearched_services());
            }
            let secrets = secrets.get_or_insert_with(|| Secrets::empty(&snapshot.account));
            conceal_again(snapshot, secrets, Hints { harmless_keys, ..Hints::default() })
        };
        upgrade().context("cannot use the snapshot")
    }

    /// For what only AWS has: it alone can tell which of its resources a state holds.
    pub fn aws(&self) -> Result<&unclick_aws::Catalog> {
        match self {
            Self::Aws(catalog) => Ok(catalog),
            Self::Kubernetes(_) => bail!(WrongUsage("only aws can be added to an existing project or state".into())),
        }
    }
}

impl From<unclick_aws::Catalog> for Cloud {
    fn from(catalog: unclick_aws::Catalog) -> Self {
        Self::Aws(catalog.into())
    }
}

/// A catalogue that knows which Terraform types go by a name.
pub trait TypeNames {
    /// None for what it does not cover yet, since that is never written anyway.
    fn types_named(&self, name: &str) -> Result<Vec<String>>;
}

impl TypeNames for unclick_aws::Catalog {
    fn types_named(&self, name: &str) -> Result<Vec<String>> {
        match self.types_named(name) {
            Err(unclick_aws::NameError::Uncovered(_)) => Ok(Vec::new()),
            found => Ok(found?),
        }
    }
}

impl TypeNames for Cloud {
    fn types_named(&self, name: &str) -> Result<Vec<String>> {
        match self {
            Self::Aws(catalog) => TypeNames::types_named(&**catalog, name),
            Self::Kubernetes(catalog) => Ok(catalog.types_named(name)?),
        }
    }
}
