//! The clouds that the program has, and which of them a name, a snapshot or a flag belongs to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command};
use unclick_console::{self as console, refusal};
use unclick_model::{Backend, Format, Snapshot};

use crate::Cloud;

/// Makes the backend at a URL with the cloud's `state_scheme`. The snapshot is the code's, if that is of the same cloud.
pub type BackendAt = fn(&str, Option<&Snapshot>) -> Result<Backend>;

/// What the command line must know of a cloud before its catalogue is loaded.
pub struct Registration {
    /// Its name in the command line, which is also its provider's.
    pub name: &'static str,
    /// The heading of its flags in the help.
    pub title: &'static str,
    pub formats: &'static [Format],
    /// The examples in the help of `import`: flags, and what they are for.
    pub examples: &'static [(&'static str, &'static str)],
    /// Adds its own flags of one group to a command.
    pub flags: fn(FlagGroup, Command) -> Command,
    /// The ids of the common flags that mean nothing to it.
    pub unused_flags: &'static [&'static str],
    /// How the URLs start of the state files that its connection can fetch.
    pub state_scheme: Option<&'static str>,
    pub backend: Option<BackendAt>,
    pub load: fn(Setup) -> Result<Box<dyn Cloud>>,
}

/// A cloud's own flags, by what they are for. Each command takes some of the groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagGroup {
    /// Which credentials Terraform must be given too.
    Credentials,
    /// How unclick reaches the cloud.
    Connection,
    /// What a scan lists besides the usual.
    Listing,
    /// Which resources are wanted, of a scan or a snapshot.
    Selection,
}

impl FlagGroup {
    /// Every group, in the order of the help.
    pub const ALL: [Self; 4] = [Self::Credentials, Self::Connection, Self::Listing, Self::Selection];
}

impl Registration {
    /// Fails if a format is asked for that the cloud does not have.
    pub fn check_format(&self, format: Option<Format>) -> Result<()> {
        let Some(format) = format.filter(|format| !self.formats.contains(format)) else { return Ok(()) };
        bail!(refusal(&format!("--format {}", format.to_string().to_lowercase()), self.name))
    }

    /// Its own flags in some groups.
    pub fn flags_in(&self, groups: &[FlagGroup]) -> Vec<Arg> {
        let command = groups.iter().fold(Command::new(""), |command, group| (self.flags)(*group, command));
        command.get_arguments().cloned().collect()
    }
}

/// What a cloud is loaded with.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    matches: &'a ArgMatches,
    /// The folder of `--catalog`.
    pub catalog: Option<&'a Path>,
    /// Whether the faults of its entries are to be reported, and so must not stop the loading.
    pub allows_faults: bool,
}

impl Setup<'_> {
    /// One group of the cloud's flags. It is the default if none is given, as with a command that lacks them.
    pub fn flags<T: Args + Default>(&self) -> Result<T> {
        let command = T::augment_args(Command::new(""));
        let is_used = command.get_arguments().any(|flag| is_given(self.matches, flag.get_id().as_str()));
        Ok(if is_used { T::from_arg_matches(self.matches)? } else { T::default() })
    }
}

fn is_given(matches: &ArgMatches, id: &str) -> bool {
    matches.ids().any(|known| known == id) && matches.value_source(id) != Some(ValueSource::DefaultValue)
}

/// Every cloud, with the flags of the command that is running.
pub struct Clouds {
    pub registered: &'static [Registration],
    pub matches: ArgMatches,
    /// The folder of `--catalog`.
    pub catalog: Option<PathBuf>,
}

impl Clouds {
    /// The cloud with this name.
    pub fn named(&self, name: &str) -> Result<&'static Registration> {
        let found = self.registered.iter().find(|cloud| cloud.name == name);
        found.with_context(|| format!("this unclick does not know the cloud {name:?}"))
    }

    /// The cloud that a snapshot is of. One that was scanned for CloudFormation alone names no provider.
    pub fn of(&self, snapshot: &Snapshot) -> Result<&'static Registration> {
        let by_format = self.registered.iter().find(|cloud| cloud.formats.contains(&Format::CloudFormation));
        by_format.filter(|_| snapshot.provider.name.is_empty()).map_or_else(|| self.named(&snapshot.provider.name), Ok)
    }

    /// What a cloud is loaded with for this command.
    pub fn setup(&self) -> Setup<'_> {
        Setup { matches: &self.matches, catalog: self.catalog.as_deref(), allows_faults: false }
    }

    /// Loads the cloud that the command is about, after checking that the flags and the format are for it.
    pub fn load(&self, cloud: &Registration, format: Option<Format>) -> Result<Box<dyn Cloud>> {
        cloud.check_format(format)?;
        let others = || self.registered.iter().filter(|other| other.name != cloud.name);
        let own = cloud.flags_in(&FlagGroup::ALL);
        let is_own = |flag: &Arg| own.iter().any(|own| own.get_id() == flag.get_id());
        let given = |groups| {
            let flags = others().flat_map(move |other| other.flags_in(groups));
            let flags = flags.filter(|flag| is_given(&self.matches, flag.get_id().as_str()) && !is_own(flag));
            flags.map(|flag| format!("--{}", flag.get_long().unwrap_or_default())).collect::<BTreeSet<_>>().into_iter()
        };
        if let Some(flag) = given(&[FlagGroup::Selection]).next() {
            bail!(refusal(&flag, cloud.name));
        }
        // These may come from a config file that serves several clouds, and cannot widen what is read.
        let unused = cloud.unused_flags.iter().filter(|id| is_given(&self.matches, id));
        let unused = unused.map(|id| format!("--{}", id.replace('_', "-")));
        for flag in unused.chain(given(&[FlagGroup::Credentials, FlagGroup::Connection, FlagGroup::Listing])) {
            console::warn(&format!("{flag} has no effect with {}", cloud.name));
        }
        (cloud.load)(self.setup())
    }

    /// Loads a cloud with its built-in catalogue and none of the flags, for what another cloud's command needs of it.
    pub fn load_plain(cloud: &Registration) -> Result<Box<dyn Cloud>> {
        (cloud.load)(Setup { matches: &ArgMatches::default(), catalog: None, allows_faults: false })
    }
}
