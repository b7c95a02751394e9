//! The command line: arguments, progress, reports and the exit status.

// A scan's futures nest deeper than the compiler's default allows.
#![recursion_limit = "256"]

mod accounts;
mod arguments;
mod cloud;
mod commands;
mod concealing;
mod console;
mod existing;
mod logging;
mod packages;
mod picking;
mod scanning;
mod snapshot_files;
mod summary;
mod user_catalog;
mod writing;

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

impl Status {
    fn of(report: &unclick_report::Report) -> Self {
        if report.complete { Self::Complete } else { Self::Partial }
    }
}

/// A mistake in the command line or the config file.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongUsage(String);

fn main() -> ExitCode {
    let status = Arguments::read().and_then(|(arguments, types)| run(arguments, &types)).unwrap_or_else(|error| {
        console::error(&error);
        let is_usage = error.is::<WrongUsage>()
            || error.is::<unclick_aws::NameError>()
            || matches!(error.downcast_ref(), Some(unclick_kubernetes::Error::Name(_)));
        if is_usage { Status::WrongUsage } else { Status::Failed }
    });
    tracing::info!(status = status as u8, "exiting");
    ExitCode::from(status as u8)
}

fn run(arguments: Arguments, types: &TypeSettings) -> anyhow::Result<Status> {
    let farewell = match &arguments.command {
        Command::Stack(_) => {
            "Stopped. CloudFormation finishes what it has begun, and the same command carries on from there."
        }
        Command::Import { target, .. } | Command::Generate { target, .. } if target.verify => {
            "Stopped. The code is written only if a line above says so."
        }
        Command::Import { .. } | Command::Scan { .. } | Command::Generate { .. } | Command::Terraforming(_) => {
            "Stopped. Nothing was written."
        }
        _ => "Stopped.",
    };
    let runtime = tokio::runtime::Runtime::new()?;
    let status = runtime.block_on(async {
        // Dropping the command ends the provider, removes what was staged, and gives the terminal back.
        tokio::select! {
            biased;
            status = wait_for_signal() => status,
            status = commands::run(arguments, types) => status,
        }
    });
    if let Ok(Status::Interrupted | Status::Terminated) = status {
        console::tell(farewell);
    }
    // A name look-up that hangs must not hold up the exit.
    runtime.shutdown_background();
    status
}

async fn wait_for_signal() -> anyhow::Result<Status> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    Ok(tokio::select! {
        _ = tokio::signal::ctrl_c() => Status::Interrupted,
        _ = terminate.recv() => Status::Terminated,
    })
}
