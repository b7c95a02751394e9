//! The help of `import`, `scan` and `sync`, which fits a screen: examples, and the flags that most runs use.

use std::ffi::OsString;

use clap::{Arg, Command};
use unclick_model::Format;
use unclick_scan::{FlagGroup, Registration, TERRAFORMER_HEADING};

use crate::clouds::CLOUDS;

/// The common flags that are shown, by id.
const USUAL: [&str; 14] = [
    "regions",
    "resume",
    "out",
    "format",
    "layout",
    "verify",
    "interactive",
    "resources",
    "excludes",
    "tags",
    "seeds",
    "unmanaged",
    "append",
    "tfstate",
];

/// Likewise for `sync`, which learns its cloud from the project.
const USUAL_FOR_SYNC: [&str; 16] = [
    "folder",
    "check",
    "only",
    "json",
    "markdown",
    "var_file",
    "terraform",
    "regions",
    "stack",
    "template",
    "parameters",
    "resources",
    "excludes",
    "tags",
    "profile",
    "context",
];

/// The help that `words` ask for. None for a command whose whole help is short enough.
pub fn text(mut program: Command, words: &[OsString], cloud: Option<&Registration>) -> Option<String> {
    program.build();
    let mut commands = words.iter().skip(1).filter_map(|word| program.find_subcommand(word));
    let first = commands.next()?;
    let wants_all = first.get_name() == "help";
    let command = if wants_all { commands.next()? } else { first }.clone();
    if command.get_name() == "sync" && !wants_all {
        return Some(of_sync(command));
    }
    let name = ["import", "scan"].into_iter().find(|name| *name == command.get_name())?;
    if wants_all {
        return Some(command.before_help(examples(name, None)).render_help().ansi().to_string());
    }
    let own_flags = cloud.map(|cloud| cloud.flags_in(&FlagGroup::ALL)).unwrap_or_default();
    let is_shown = |arg: &Arg| {
        let id = arg.get_id().as_str();
        let is_unused = |cloud: &Registration| {
            cloud.unused_flags.contains(&id) || id == "format" && cloud.formats == [Format::Terraform]
        };
        let is_own = own_flags.iter().any(|own| own.get_id() == id);
        (is_own || USUAL.contains(&id) && !cloud.is_some_and(is_unused))
            && arg.get_help_heading() != Some(TERRAFORMER_HEADING)
    };
    let cloud_name = cloud.map_or("CLOUD", |cloud| cloud.name);
    let own_help = if cloud.is_none() {
        format!("`unclick {name} CLOUD --help` has a cloud's own flags. ")
    } else {
        String::new()
    };
    let mut command = command
        .mut_args(|arg| if is_shown(&arg) { arg } else { arg.hide(true) })
        .before_help(examples(name, cloud))
        .override_usage(format!("unclick {name} {cloud_name} [OPTIONS]"))
        .after_help(format!("{own_help}`unclick help {name}` lists every flag."))
        .help_template("{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}");
    Some(command.render_help().ansi().to_string())
}

fn of_sync(command: Command) -> String {
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let mut command = command
        .mut_args(|arg| if USUAL_FOR_SYNC.contains(&arg.get_id().as_str()) { arg } else { arg.hide(true) })
        .after_help(format!("{examples} `unclick help sync` lists every flag."));
    command.render_help().ansi().to_string()
}

fn examples(name: &str, named: Option<&Registration>) -> String {
    let line = |cloud: &Registration, flags: &str, purpose: &str| {
        format!("  {:64} # {purpose}", format!("unclick {name} {} {flags}", cloud.name))
    };
    let of = |cloud: &'_ Registration| {
        let own = if name == "scan" { &[("--out prod.json", "read now, and generate later")] } else { cloud.examples };
        own.iter().map(|(flags, purpose)| line(cloud, flags, purpose)).collect::<Vec<_>>()
    };
    let lines: Vec<String> = named.map_or(CLOUDS, std::slice::from_ref).iter().flat_map(of).collect();
    format!("Examples:\n{}", lines.join("\n"))
}
