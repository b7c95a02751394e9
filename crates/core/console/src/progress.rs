//! The progress of a scan.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{Volume, volume};

/// Draws only on a terminal, and until it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// Shows that the listing has begun.
    pub fn start() -> Self {
        tracing::info!("listing");
        // The bar would run into the lines of a log.
        let bar = if volume() == Volume::Usual { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
        let bar = bar.with_message("Listing").with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(120));
        Self(bar)
    }

    /// There are this many more resources to read.
    pub fn add_to_read(&self, count: usize) {
        tracing::info!(resources = count, "listed; reading");
        self.0.set_length(self.0.length().unwrap_or_default() + count as u64);
        let style = ProgressStyle::with_template("Reading {bar:30} {pos}/{len}, {eta} left");
        self.0.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    }

    /// One more is done with.
    pub fn one_read(&self) {
        self.0.inc(1);
    }
}
