//! `unclick.toml`. Its keys are the long flags, so it becomes more words of the command line, and clap judges them.

mod corrections;
mod types;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, ValueHint};
use toml::{Table, Value};
use unclick_console::{self as console, WrongUsage};
use unclick_disk::read_text;
use unclick_model::FormatError;
use unclick_scan::TypeSettings;

use crate::clouds::CLOUDS;

const DEFAULT_FILE: &str = "unclick.toml";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 4 << 20;
/// The keys that are no flags.
const OTHER_KEYS: [&str; 5] = ["rename", "secrets", "systems", "types", "version"];
/// The commands whose flags it can hold.
const COMMANDS: [&str; 9] = ["import", "scan", "generate", "list", "policy", "doctor", "verify", "graph", "sync"];
/// Flags that mean something else to these commands than to `import`.
const NAMESAKES: [(&str, &str); 6] =
    [("list", "json"), ("scan", "out"), ("policy", "out"), ("graph", "format"), ("verify", "json"), ("sync", "json")];
/// The flags that say what one `sync` is to do. In a file they would silently change what a script's command does.
const ONLY_TYPED: [&str; 5] = ["check", "markdown", "parameters", "stack", "template"];

#[derive(Debug, Args)]
#[command(next_help_heading = None)]
pub struct ConfigFlags {
    /// Take flags and settings for types from this file [default: unclick.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no config file
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

/// Adds the file's flags to `words`, but for those that the command line sets or contradicts.
pub fn apply(program: &Command, words: &mut Vec<OsString>) -> Result<TypeSettings> {
    let Ok(matches) = program.clone().ignore_errors(true).try_get_matches_from(&*words) else {
        return Ok(TypeSettings::default());
    };
    let Some((name, given)) = matches.subcommand() else { return Ok(TypeSettings::default()) };
    let Some(path) = chosen_file(given) else { return Ok(TypeSettings::default()) };
    let read = || -> Result<_> {
        let mut table: Table = read_text(&path, MAX_BYTES)?.parse()?;
        check_version(table.remove("version").as_ref())?;
        let mut types = types::settings(&path, table.remove("types"), table.remove("secrets"))?;
        types.corrections = corrections::read(table.remove("systems"), table.remove("rename"))?;
        Ok((flags(program.clone(), &table, path.parent().unwrap_or(&path), name, given)?, types))
    };
    let (flags, types) = read().with_context(|| WrongUsage(format!("cannot use {}", path.display())))?;
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, flags);
    Ok(types)
}

fn chosen_file(given: &ArgMatches) -> Option<PathBuf> {
    let named: Option<&PathBuf> =
        given.try_get_one("config").ok().filter(|_| given.try_contains_id("no_config").is_ok_and(|has| has))?;
    let usual = Path::new(DEFAULT_FILE);
    named.cloned().or_else(|| (usual.exists() && !is_given(given, "no_config")).then(|| usual.to_owned()))
}

fn is_given(given: &ArgMatches, id: &str) -> bool {
    matches!(given.value_source(id), Some(ValueSource::CommandLine | ValueSource::EnvVariable))
}

fn check_version(version: Option<&Value>) -> Result<()> {
    let found = version.map_or(Some(VERSION), |version| version.as_integer()?.try_into().ok());
    match found {
        Some(VERSION) => Ok(()),
        Some(found) if found > VERSION => bail!(FormatError::Newer { found, known: VERSION }),
        _ => bail!("its version must be {VERSION}"),
    }
}

fn keys(arg: &Arg) -> impl Iterator<Item = &str> {
    let names = arg.get_long_and_visible_aliases().unwrap_or_default();
    names.into_iter().filter(|name| !["config", "no-config", "help"].contains(name) && !ONLY_TYPED.contains(name))
}

fn flags(mut program: Command, table: &Table, folder: &Path, name: &str, given: &ArgMatches) -> Result<Vec<OsString>> {
    program.build();
    let commands = || COMMANDS.iter().filter_map(|command_name| program.find_subcommand(command_name));
    let mut flags = Vec::new();
    for (key, value) in table {
        let long = key.replace('_', "-");
        ensure!(!ONLY_TYPED.contains(&long.as_str()), "--{long} can be given only on the command line");
        let has_key = |arg: &&Arg| keys(arg).any(|arg_key| arg_key == long);
        let Some((owner, arg)) = commands().find_map(|command| Some((command, command.get_arguments().find(has_key)?)))
        else {
            let known = commands().flat_map(Command::get_arguments).flat_map(keys).chain(OTHER_KEYS);
            bail!("unknown key '{key}'{}", console::suggestion(&long, known));
        };
        let words = words_for(arg, value, folder).and_then(|words| check(owner, words)).with_context(|| key.clone())?;
        let command = commands().find(|command| command.get_name() == name);
        let command_arg = command.and_then(|command| Some((command, command.get_arguments().find(has_key)?)));
        if command_arg.is_some_and(|(command, arg)| {
            !NAMESAKES.contains(&(name, arg.get_id().as_str())) && !is_overruled(command, arg, given)
        }) {
            flags.extend(words);
        }
    }
    Ok(flags)
}

fn is_overruled(command: &Command, arg: &Arg, given: &ArgMatches) -> bool {
    let excludes = |one: &Arg, other: &Arg| command.get_arg_conflicts_with(one).contains(&other);
    let mut set = command.get_arguments().filter(|other| {
        other.get_long().is_some_and(|long| long != "help") && is_given(given, other.get_id().as_str())
    });
    set.any(|other| other == arg || excludes(arg, other) || excludes(other, arg))
}

fn words_for(arg: &Arg, value: &Value, folder: &Path) -> Result<Vec<OsString>> {
    let flag = format!("--{}", arg.get_long().unwrap_or_default());
    if !arg.get_action().takes_values() {
        let is_set = value.as_bool().context("expected true or false")?;
        return Ok(is_set.then(|| flag.into()).into_iter().collect());
    }
    ensure!(!value.is_array() || matches!(arg.get_action(), ArgAction::Append), "expected one value, not a list");
    let word = |value: &Value| {
        let is_path = |text: &str| arg.get_value_hint() == ValueHint::AnyPath && text != "-" && !text.contains("://");
        let text: OsString = match value {
            Value::String(text) if is_path(text) => folder.join(with_home(text)?).into(),
            Value::String(text) => text.into(),
            Value::Integer(number) => number.to_string().into(),
            Value::Boolean(flag) => flag.to_string().into(),
            other => bail!("expected text, not a {}", other.type_str()),
        };
        Ok([flag.clone().into(), text].join("=".as_ref()))
    };
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(word).collect()
}

/// No shell has seen the file, so `~` is still there.
fn with_home(path: &str) -> Result<PathBuf> {
    let Ok(rest) = Path::new(path).strip_prefix("~") else { return Ok(path.into()) };
    Ok(std::env::home_dir().context("there is no home folder for ~ to stand for")?.join(rest))
}

/// Bash leaves the `~` in `--out=~/infra` as it is.
pub fn expand_homes(program: &Command, words: &mut [OsString]) -> Result<()> {
    let mut program = program.clone();
    program.build();
    let commands = program.get_subcommands().flat_map(|command| command.get_subcommands().chain([command]));
    let paths = commands.flat_map(Command::get_arguments).filter(|arg| arg.get_value_hint() == ValueHint::AnyPath);
    let flags: Vec<&str> = paths.flat_map(|arg| arg.get_long_and_visible_aliases().unwrap_or_default()).collect();
    for word in words {
        if let Some((flag, path)) = word.to_str().and_then(|word| word.strip_prefix("--")?.split_once('='))
            && flags.contains(&flag)
        {
            *word = [format!("--{flag}").into(), with_home(path)?.into_os_string()].join("=".as_ref());
        }
    }
    Ok(())
}

/// Alone, so that a bad value is blamed on the file.
fn check(command: &Command, words: Vec<OsString>) -> Result<Vec<OsString>> {
    let alone = ["unclick", CLOUDS[0].name].map(OsString::from).into_iter().chain(words.iter().cloned());
    let Err(error) = command.clone().try_get_matches_from(alone) else { return Ok(words) };
    let rendered = error.to_string();
    let said = rendered.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    bail!(said.split_whitespace().collect::<Vec<_>>().join(" "))
}
