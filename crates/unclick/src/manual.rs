//! `unclick completions` and `unclick man`, both made from the flags' own help.

use std::path::Path;

use anyhow::{Context, Result};
use clap_complete::Shell;
use unclick_console::{self as console, Status};

use crate::arguments::program;

pub fn completions(shell: Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program(None), "unclick", &mut script);
    print(script)
}

pub fn man(out: Option<&Path>) -> Result<Status> {
    let command = program(None).disable_help_subcommand(true);
    let Some(out) = out else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page)?;
        return print(page);
    };
    let written = std::fs::create_dir_all(out).and_then(|()| clap_mangen::generate_to(command, out));
    written.with_context(|| format!("cannot write to {}", out.display()))?;
    console::say(&format!("Wrote a page for each command to {}", out.display()));
    Ok(Status::Complete)
}

fn print(text: Vec<u8>) -> Result<Status> {
    console::print(&String::from_utf8(text)?)?;
    Ok(Status::Complete)
}
