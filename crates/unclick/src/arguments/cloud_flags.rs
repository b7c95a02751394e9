//! Adds each cloud's name and own flags to the commands.

use std::collections::HashSet;
use std::ffi::OsString;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, CommandFactory};
use unclick_scan::FlagGroup::{Connection, Credentials, Selection};
use unclick_scan::{FlagGroup, Registration};

use super::Arguments;
use crate::clouds::CLOUDS;

/// Each takes the flags of every cloud, since a config file may serve several, and a snapshot's is not known yet.
const GROUPS: [(&str, &[FlagGroup]); 9] = [
    ("import", &FlagGroup::ALL),
    ("scan", &FlagGroup::ALL),
    ("list", &FlagGroup::ALL),
    ("sync", &FlagGroup::ALL),
    ("doctor", &[Credentials, Connection, Selection]),
    ("generate", &[Selection]),
    ("graph", &[Selection]),
    ("policy", &[Selection]),
    ("verify", &[Credentials]),
];
const WITH_DEFAULT_CLOUD: [&str; 3] = ["doctor", "policy", "types"];

/// The cloud that a command line names. A word after a flag may be only its value.
pub fn named_in(words: &[OsString]) -> Option<&'static Registration> {
    let cloud = |pair: &[OsString]| CLOUDS.iter().find(|cloud| pair[1] == cloud.name);
    let follows_no_flag = |pair: &&[OsString]| !pair[0].to_string_lossy().starts_with('-');
    words.windows(2).filter(follows_no_flag).find_map(cloud).or_else(|| words.windows(2).find_map(cloud))
}

/// The whole command line. Where two flags want one letter, that of the cloud which is `named` gets it, else one that
/// selects, since only those apply to a snapshot.
pub fn program(named: Option<&Registration>) -> Command {
    Arguments::command().mut_subcommands(|command| {
        let name = command.get_name().to_owned();
        let groups = GROUPS.iter().find(|(taker, _)| *taker == name).map_or(&[][..], |(_, groups)| groups);
        let of_all = |groups: &[FlagGroup]| CLOUDS.iter().flat_map(|cloud| cloud.flags_in(groups)).collect::<Vec<_>>();
        let of_named = named.map(|cloud| cloud.flags_in(groups)).unwrap_or_default();
        let selecting = if groups.contains(&Selection) { of_all(&[Selection]) } else { Vec::new() };
        let claimants = [of_named, selecting, of_all(groups)].concat();
        let owner = |letter| claimants.iter().find(|flag| flag.get_short() == Some(letter)).map(Arg::get_id);
        let own_flags =
            CLOUDS.iter().flat_map(|cloud| cloud.flags_in(groups).into_iter().map(move |flag| (cloud, flag)));
        // Several clouds may take one flag.
        let mut seen = HashSet::new();
        let flags = own_flags.filter(|(_, flag)| seen.insert(flag.get_id().clone())).map(|(cloud, flag)| {
            let is_own = |letter: &char| owner(*letter) == Some(flag.get_id());
            let letter = flag.get_short().filter(is_own);
            let flag = flag.short(letter).display_order(None);
            if flag.get_help_heading().is_some() { flag } else { flag.help_heading(cloud.title) }
        });
        let has_default = WITH_DEFAULT_CLOUD.contains(&name.as_str());
        command.args(flags).mut_args(|arg| if arg.get_id() == "cloud" { with_names(arg, has_default) } else { arg })
    })
}

fn with_names(cloud: Arg, has_default: bool) -> Arg {
    let cloud = cloud.value_parser(PossibleValuesParser::new(CLOUDS.iter().map(|cloud| cloud.name)));
    if has_default { cloud.required(false).default_value(CLOUDS[0].name) } else { cloud }
}
