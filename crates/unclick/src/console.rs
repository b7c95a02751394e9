//! Messages and progress on stderr, and data on stdout.

use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use unclick_model::Progress;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// How much goes to stderr.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Volume {
    /// While the picker has the screen.
    Silent,
    /// Errors, warnings, problems and questions.
    Quiet,
    Usual,
    Verbose,
}

static VOLUME: Mutex<Volume> = Mutex::new(Volume::Usual);

pub fn volume() -> Volume {
    *VOLUME.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns the one before.
pub fn set_volume(volume: Volume) -> Volume {
    std::mem::replace(&mut VOLUME.lock().unwrap_or_else(PoisonError::into_inner), volume)
}

/// Names come from the account, so none of their characters may reach the terminal as a command.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// The style reaches only a terminal, and none under `NO_COLOR`.
fn emit(least: Volume, style: Style, lead: &str, rest: &str) {
    if volume() >= least {
        let line = format!("{style}{}{style:#}{}\n", printable(lead), printable(rest));
        // With stderr closed there is nowhere to complain.
        anstream::stderr().write_all(line.as_bytes()).ok();
    }
}

/// Only under `--verbose`.
pub fn mention(message: &str) {
    emit(Volume::Verbose, Style::new(), "", message);
}

pub fn say(message: &str) {
    emit(Volume::Usual, Style::new(), "", message);
}

/// Also under `--quiet`.
pub fn tell(message: &str) {
    emit(Volume::Quiet, Style::new(), "", message);
}

pub fn warn(message: &str) {
    emit(Volume::Quiet, DOUBTFUL, "warning", &format!(": {message}"));
}

/// `lead` stands out.
pub fn alert(lead: &str, rest: &str) {
    emit(Volume::Quiet, BAD, lead, rest);
}

/// A command's data, on stdout.
pub fn print(text: &str) -> std::io::Result<()> {
    write_out(std::io::stdout(), text)
}

/// Likewise for text with styles in it, which reach only a terminal.
pub fn print_styled(text: &str) -> std::io::Result<()> {
    write_out(anstream::stdout(), text)
}

fn write_out(mut stdout: impl Write, text: &str) -> std::io::Result<()> {
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        // As with `unclick types | head`.
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

pub fn error(error: &anyhow::Error) {
    alert("error", &format!(": {}", explained(error)));
}

/// With its causes, each once: some errors already quote theirs.
pub fn explained(error: &anyhow::Error) -> String {
    let mut message = error.to_string();
    for cause in error.chain().map(ToString::to_string) {
        if !message.contains(&cause) {
            message.extend([": ", &cause]);
        }
    }
    message
}

/// A path as one word of a shell command, which no program takes for a flag.
pub fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    shlex::try_quote(&text).map_or(text.clone(), std::borrow::Cow::into_owned)
}

/// Draws only on a terminal.
pub struct ScanProgress(ProgressBar);

impl ScanProgress {
    pub fn start() -> Self {
        tracing::info!("listing");
        // The bar would run into the lines of a log.
        let bar = if volume() == Volume::Usual { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
        let bar = bar.with_message("Listing").with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(120));
        Self(bar)
    }

    pub fn show(&self, event: Progress) {
        match event {
            Progress::Found(count) => {
                tracing::info!(resources = count, "listed; reading");
                self.0.set_length(self.0.length().unwrap_or_default() + count as u64);
                let style = ProgressStyle::with_template("Reading {bar:30} {pos}/{len}, {eta} left");
                self.0.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            }
            Progress::Read => self.0.inc(1),
        }
    }
}

/// The end of a message about a misspelt name. Empty if no known one is near it.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let scored = known.into_iter().map(|candidate| (strsim::jaro_winkler(name, candidate), candidate));
    let best = scored.max_by(|one, other| one.0.total_cmp(&other.0)).filter(|(likeness, _)| *likeness > 0.7);
    best.map(|(_, candidate)| format!("; did you mean '{candidate}'?")).unwrap_or_default()
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folders_name_stays_one_word_of_the_next_command() {
        assert_eq!(shell_word(Path::new("my infra; rm x")), "'my infra; rm x'");
        assert_eq!(shell_word(Path::new("-out")), "./-out");
    }
}
