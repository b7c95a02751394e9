//! The log of `-v` and `-vv`, for a bug report.
//!
//! Events name steps, operations, types and error codes, and never a value or a service's message. Libraries log keys
//! and bodies, so only unclick's own events are taken.

use std::io::{Result, Write};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::time::Uptime;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use unclick_console as console;

/// Starts the log. `verbosity` is how often `-v` is given.
pub fn start(verbosity: usize) {
    let level = match verbosity {
        0 => return,
        1 => Level::INFO,
        _ => Level::DEBUG,
    };
    let lines =
        tracing_subscriber::fmt::layer().with_timer(Uptime::default()).with_target(false).with_writer(|| Console);
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target("unclick", level)).init();
    tracing::info!(
        version = env!("CARGO_PKG_VERSION"),
        os = std::env::consts::OS,
        arch = std::env::consts::ARCH,
        "unclick"
    );
}

/// Writes through `console`, which keeps out control characters and is silent while the picker has the screen.
struct Console;

impl Write for Console {
    fn write(&mut self, line: &[u8]) -> Result<usize> {
        console::mention(String::from_utf8_lossy(line).trim_end());
        Ok(line.len())
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}
