//! Runs the commands, without prompts. None of them changes a resource or a state.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use tempfile::TempDir;

use crate::Error;
use crate::secrets::Secrets;

/// A plan of 10,000 resources has about 100 MB.
const MAX_BYTES: u64 = 2 << 30;
const POLL: Duration = Duration::from_millis(20);
/// Ten seconds of them.
const POLLS_BEFORE_KILL: usize = 500;

/// Terraform or OpenTofu.
pub struct Tool {
    /// Absolute, since it runs in other folders.
    pub path: PathBuf,
    /// As people type it.
    pub name: String,
    /// Variables to set for it, or with None to unset.
    pub env: Vec<(&'static str, Option<String>)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Step {
    Init,
    Validate,
    Plan,
    Show,
    Schemas,
}

impl Tool {
    /// The text as `fmt` lays it out. None if that fails.
    pub fn formatted(&self, code: &str) -> Option<String> {
        let mut input = tempfile::tempfile().ok()?;
        input.write_all(code.as_bytes()).and_then(|()| input.rewind()).ok()?;
        let mut command = Command::new(&self.path);
        let output = command.args(["fmt", "-"]).env("CHECKPOINT_DISABLE", "1").stdin(input).output().ok()?;
        String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
    }
}

/// Runs commands in a root module, with a private folder for the plan, which holds secrets.
pub(crate) struct Runner<'a> {
    tool: &'a Tool,
    folder: &'a Path,
    scratch: TempDir,
    starting: &'a dyn Fn(&str),
}

pub(crate) struct CommandOutput {
    pub command: String,
    pub is_success: bool,
    pub stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl<'a> Runner<'a> {
    /// Creates the private folder. `starting` is told each command before it runs.
    pub fn new(tool: &'a Tool, folder: &'a Path, starting: &'a dyn Fn(&str)) -> Result<Self, Error> {
        let scratch = unclick_disk::private_temporary_folder(&std::path::absolute(env::temp_dir())?)?;
        Ok(Self { tool, folder, scratch, starting })
    }

    fn plan(&self) -> PathBuf {
        self.scratch.path().join("plan")
    }

    /// Whether `plan` saved a plan file.
    pub fn has_plan(&self) -> bool {
        self.plan().exists()
    }

    /// Runs one command, and collects its output.
    pub async fn run(&self, step: Step) -> Result<CommandOutput, Error> {
        self.run_with(step, &[]).await
    }

    /// Like `run`, with further flags.
    pub async fn run_with(&self, step: Step, more: &[String]) -> Result<CommandOutput, Error> {
        let (name, flags): (_, &[&str]) = match step {
            Step::Init => ("init", &["-input=false"]),
            Step::Validate => ("validate", &["-json"]),
            // Taking the lock would write to the backend.
            Step::Plan => ("plan", &["-json", "-input=false", "-lock=false", "-out"]),
            Step::Show => ("show", &["-json"]),
            Step::Schemas => ("providers schema", &["-json"]),
        };
        let said = format!("{} {name}", self.tool.name);
        (self.starting)(&said);
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.scratch.path().join(name));
        let mut command = Command::new(&self.tool.path);
        command
            .args(name.split(' '))
            .arg("-no-color")
            .args(more)
            .args(flags)
            .args(matches!(step, Step::Plan | Step::Show).then(|| self.plan()));
        command.current_dir(self.folder).envs([("TF_IN_AUTOMATION", "1"), ("CHECKPOINT_DISABLE", "1")]);
        for (name, value) in &self.tool.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let cannot_run = |cause| Error::Start { program: self.tool.name.clone(), cause };
        let mut running = ChildGuard(command.spawn().map_err(cannot_run)?);
        let status = loop {
            match running.0.try_wait().map_err(cannot_run)? {
                Some(status) => break status,
                None => tokio::time::sleep(POLL).await,
            }
        };
        let read = |path| {
            unclick_disk::read_bytes(path, MAX_BYTES)
                .map_err(|error| Error::Output { command: said.clone(), reason: error.to_string() })
        };
        Ok(CommandOutput {
            is_success: status.success(),
            stdout: read(&stdout)?,
            stderr: read(&stderr)?,
            command: said,
        })
    }
}

/// When it is dropped, the program is first asked to stop, since a killed one would leave its providers running.
struct ChildGuard(Child);

impl Drop for ChildGuard {
    fn drop(&mut self) {
        let is_running = |child: &mut Child| matches!(child.try_wait(), Ok(None));
        // On Windows it gets the console's Ctrl-C as we do.
        #[cfg(unix)]
        if is_running(&mut self.0) {
            rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), rustix::process::Signal::INT).ok();
        }
        (0..POLLS_BEFORE_KILL).take_while(|_| is_running(&mut self.0)).for_each(|_| thread::sleep(POLL));
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

impl CommandOutput {
    /// Turns a failed command into an error.
    pub fn succeeded(&self, secrets: &Secrets) -> Result<(), Error> {
        if self.is_success { Ok(()) } else { Err(self.failure(secrets)) }
    }

    /// The error that quotes the command's stderr, without secrets.
    pub fn failure(&self, secrets: &Secrets) -> Error {
        let said = secrets.scrub(String::from_utf8_lossy(&self.stderr).trim());
        Error::Failed {
            command: self.command.clone(),
            said: if said.is_empty() { "It gave no reason.".into() } else { said },
        }
    }

    /// The error for output that does not parse. It omits the parser's message, which could quote a secret.
    pub fn unreadable(&self, error: &serde_json::Error) -> Error {
        let reason = format!("unexpected text at line {}, column {}", error.line(), error.column());
        Error::Output { command: self.command.clone(), reason }
    }
}
