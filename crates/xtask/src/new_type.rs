//! Starts the drafter of catalogue entries, which is in Python because botocore and cfn-lint are.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};

pub fn run(root: &Path, arguments: &[String]) -> Result<ExitCode> {
    let installer = Command::new(root.join("scripts/tools")).stderr(Stdio::inherit()).output();
    let installed = installer.context("cannot run scripts/tools")?;
    ensure!(installed.status.success(), "scripts/tools could not install the tools");
    let python = Path::new(String::from_utf8(installed.stdout)?.trim_end()).join("python/bin/python");
    let status = Command::new(&python)
        .args(["-m", "lab.draft"])
        .args(arguments)
        .env("PYTHONPATH", root.join("tests"))
        .status()
        .with_context(|| format!("cannot run {}", python.display()))?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}
