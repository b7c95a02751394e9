//! Messages and progress on stderr, data on stdout, and the exit status.

mod progress;
mod status;

use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anstyle::{AnsiColor, Style};

pub use progress::Progress;
pub use status::{Status, WrongUsage, refusal};

/// The style of what went well.
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
/// The style of a warning.
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
/// The style of an error or a problem.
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

/// How much goes to stderr now.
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

/// A message that `--quiet` hides.
pub fn say(message: &str) {
    emit(Volume::Usual, Style::new(), "", message);
}

/// Also under `--quiet`.
pub fn tell(message: &str) {
    emit(Volume::Quiet, Style::new(), "", message);
}

/// A warning, also under `--quiet`.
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

/// An error with its causes.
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

/// The end of a message about a misspelt name. Empty if no known one is near it.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let scored = known.into_iter().map(|candidate| (strsim::jaro_winkler(name, candidate), candidate));
    let best = scored.max_by(|one, other| one.0.total_cmp(&other.0)).filter(|(likeness, _)| *likeness > 0.7);
    best.map(|(_, candidate)| format!("; did you mean '{candidate}'?")).unwrap_or_default()
}

/// A number and its noun, such as `2 stacks`.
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
