//! Commands and flags. They are a contract: a later release may add to them only.

mod cloud_flags;
mod commands;
mod config;
mod short_help;
mod volume;

use std::ffi::OsString;

use anyhow::{Result, bail, ensure};
use clap::FromArgMatches;
use clap::error::ErrorKind;
use unclick_console::{self as console, WrongUsage};
use unclick_scan::{Clouds, TypeSettings};

pub use self::cloud_flags::program;
use self::commands::Arguments;
pub use self::commands::Command;
use crate::clouds::CLOUDS;

/// What the command line and the config file ask for.
pub struct Request {
    pub command: Command,
    pub clouds: Clouds,
    pub settings: TypeSettings,
}

/// None if it has printed a short help. Exits, as clap does, on a mistake that clap finds.
pub fn read() -> Result<Option<Request>> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let named = cloud_flags::named_in(&words);
    refuse_plans(&words, named.unwrap_or(&CLOUDS[0]).name)?;
    let program = program(named);
    if words.iter().any(|word| word.to_string_lossy().contains("=~")) {
        config::expand_homes(&program, &mut words)?;
    }
    let settings = config::apply(&program, &mut words)?;
    let matches = match program.clone().try_get_matches_from(&words) {
        Ok(matches) => matches,
        Err(error) => {
            let help = (error.kind() == ErrorKind::DisplayHelp).then(|| short_help::text(program, &words, named));
            let Some(help) = help.flatten() else { error.exit() };
            return Ok(console::print_styled(&help).map(|()| None)?);
        }
    };
    let Arguments { command, catalog, volume } = Arguments::from_arg_matches(&matches)?;
    console::set_volume(volume.volume());
    crate::logging::start(volume.verbosity());
    if !settings.file.as_os_str().is_empty() {
        console::say(&format!("Using {}", settings.file.display()));
    }
    if let Command::Import { target, .. } | Command::Generate { target, .. } = &command
        && let Some(conflict) = target.conflict()
    {
        bail!(WrongUsage(conflict.into()));
    }
    let matches = matches.subcommand().map(|(_, given)| given.clone()).unwrap_or_default();
    Ok(Some(Request { command, clouds: Clouds { registered: CLOUDS, matches, catalog }, settings }))
}

/// Terraformer has them.
fn refuse_plans(words: &[OsString], cloud: &str) -> Result<()> {
    let is = |at: usize, word: &str| words.get(at).is_some_and(|given| given == word);
    ensure!(
        !(is(1, "plan") || is(1, "import") && is(2, "plan")),
        WrongUsage(format!(
            "unclick has no plan files. In place of `plan {cloud}`, run `unclick scan {cloud} --out FILE`; in place of `import \
             plan`, run `unclick generate FILE`, and rename resources in the names.json that it writes"
        ))
    );
    Ok(())
}
