//! The command line: it reads the flags, runs a workflow, and gives the exit status.

// A scan's futures nest deeper than the compiler's default allows.
#![recursion_limit = "256"]

mod arguments;
mod clouds;
mod dispatch;
mod logging;
mod manual;

use std::process::ExitCode;

use arguments::{Command, Request};
use unclick_console::{self as console, Status, WrongUsage};

/// A large account is millions of small trees, on which glibc's allocator took a third of the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
const PURGE_DELAY_MS: std::ffi::c_long = 50;

fn main() -> ExitCode {
    // By default, what one stage has freed would still be held while the next grows.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, PURGE_DELAY_MS);
    let status =
        arguments::read().and_then(|request| request.map_or(Ok(Status::Complete), run)).unwrap_or_else(|error| {
            console::error(&error);
            if error.is::<WrongUsage>() { Status::WrongUsage } else { Status::Failed }
        });
    tracing::info!(status = status as u8, "exiting");
    ExitCode::from(status as u8)
}

fn run(Request { command, clouds, settings }: Request) -> anyhow::Result<Status> {
    let farewell = match &command {
        Command::Stack(_) => {
            "Stopped. CloudFormation finishes what it has begun, and the same command carries on from there."
        }
        Command::Import { target, .. } | Command::Generate { target, .. } if target.verify => {
            "Stopped. The code is written only if a line above says so."
        }
        Command::Import { .. }
        | Command::Scan { .. }
        | Command::Generate { .. }
        | Command::Sync(_)
        | Command::Terraforming { .. } => "Stopped. Nothing was written.",
        _ => "Stopped.",
    };
    let runtime = tokio::runtime::Runtime::new()?;
    let status = runtime.block_on(async {
        // Dropping the command ends the provider, removes what was staged, and gives the terminal back.
        tokio::select! {
            biased;
            status = wait_for_signal() => status,
            status = dispatch::run(command, &clouds, &settings) => status,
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
