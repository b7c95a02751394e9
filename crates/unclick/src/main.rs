//! The command line: arguments, progress, reports and the exit status.

mod accounts;
mod addition;
mod arguments;
mod check;
mod commands;
mod console;
mod delivery;
mod diff;
mod folder;
mod gitignore;
mod host;
mod ignores;
mod job;
mod known;
mod long_tail;
mod names;
mod output;
mod policy;
mod report;
mod scan_folder;
mod scanner;
mod snapshot_files;
mod stack;
mod staging;
mod state;
mod terraforming;
mod text_file;
mod types;
mod user_catalog;

use std::process::ExitCode;

use arguments::{Arguments, Command, TypeSettings};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Complete = 0,
    Failed = 1,
    /// Clap exits with this by itself.
    WrongUsage = 2,
    /// Written, but a resource was denied, unreadable or unproven.
    Partial = 3,
    /// Of a check; or differences, or drift.
    Findings = 4,
    /// The shell's numbers for SIGINT and SIGTERM.
    Interrupted = 130,
    Terminated = 143,
}

/// A mistake in the command line or the config file.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongUsage(String);

fn main() -> ExitCode {
    let status = Arguments::read().and_then(|(arguments, types)| run(arguments, &types)).unwrap_or_else(|error| {
        console::error(&error);
        let is_usage = error.is::<WrongUsage>() || error.is::<unclick_aws::NameError>();
        if is_usage { Status::WrongUsage } else { Status::Failed }
    });
    ExitCode::from(status as u8)
}

fn run(arguments: Arguments, types: &TypeSettings) -> anyhow::Result<Status> {
    let farewell = match arguments.command {
        Command::Stack(_) => {
            "Stopped. CloudFormation finishes what it has begun, and the same command carries on from there."
        }
        _ => "Stopped. Nothing was written.",
    };
    let runtime = tokio::runtime::Runtime::new()?;
    let status = runtime.block_on(async {
        // Dropping the command ends the provider and removes what was staged.
        tokio::select! {
            biased;
            status = stopped(farewell) => status,
            status = commands::run(arguments, types) => status,
        }
    });
    // A name look-up that hangs must not hold up the exit.
    runtime.shutdown_background();
    status
}

async fn stopped(farewell: &str) -> anyhow::Result<Status> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(unix)]
    let terminated = terminate.recv();
    #[cfg(not(unix))]
    let terminated = std::future::pending::<()>();
    let status = tokio::select! {
        _ = tokio::signal::ctrl_c() => Status::Interrupted,
        _ = terminated => Status::Terminated,
    };
    console::say(farewell);
    Ok(status)
}
