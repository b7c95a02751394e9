//! Runs the project's own Terraform or OpenTofu, without prompts.

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::files::MAX_STATE_BYTES;
use crate::{Error, Project};

const MAX_MESSAGE_BYTES: u64 = 4 << 10;

pub(crate) struct Program<'a> {
    path: PathBuf,
    folder: &'a Path,
}

impl Program<'_> {
    pub fn name(&self) -> String {
        program_name(&self.path)
    }

    /// Runs the program, and returns what it prints.
    pub fn run(&self, arguments: &[&str], workspace: Option<&str>, input: &str) -> Result<Vec<u8>, Error> {
        let program = self.name();
        let mut command = Command::new(&self.path);
        command.args(arguments).arg("-no-color").current_dir(self.folder);
        command
            .envs([("TF_INPUT", "0"), ("CHECKPOINT_DISABLE", "1")])
            .envs(workspace.map(|name| ("TF_WORKSPACE", name)));
        let what = || format!("{program} {}", arguments.join(" "));
        match capture(&mut command, input).map_err(|cause| Error::Start { program: program.clone(), cause })? {
            (printed, _) if printed.len() as u64 > MAX_STATE_BYTES => {
                Err(Error::TooLarge { what: format!("the output of `{}`", what()), limit: MAX_STATE_BYTES })
            }
            (_, Some(said)) => Err(Error::Failed { command: what(), folder: self.folder.to_owned(), said }),
            (printed, None) => Ok(printed),
        }
    }
}

/// Its output, and its complaint if it failed. The other streams are files, so that no full pipe can block it.
fn capture(command: &mut Command, input: &str) -> io::Result<(Vec<u8>, Option<String>)> {
    let (mut question, mut complaint) = (tempfile::tempfile()?, tempfile::tempfile()?);
    question.write_all(input.as_bytes())?;
    question.rewind()?;
    let mut child = command.stdin(question).stdout(Stdio::piped()).stderr(complaint.try_clone()?).spawn()?;
    let (mut printed, mut said) = (Vec::new(), Vec::new());
    let read = child.stdout.take().map(|output| output.take(MAX_STATE_BYTES + 1).read_to_end(&mut printed));
    let status = child.wait()?;
    read.transpose()?;
    complaint.rewind()?;
    complaint.take(MAX_MESSAGE_BYTES).read_to_end(&mut said)?;
    let said = String::from_utf8_lossy(&said).trim().to_owned();
    Ok((printed, (!status.success()).then(|| if said.is_empty() { status.to_string() } else { said })))
}

impl Project {
    /// The one given, else the one that the project shows signs of, else whichever is on `PATH`.
    pub fn program_path(&self, given: Option<&Path>) -> Result<PathBuf, Error> {
        find_program(given.or(self.detected_program()))
    }

    fn detected_program(&self) -> Option<&'static Path> {
        let locks =
            |host| self.lock_file.blocks.iter().flat_map(|entry| &entry.labels).any(|label| label.starts_with(host));
        let root = self.tree.root();
        let is_tofu = root.has_tofu_files || root.encrypts_state || locks("registry.opentofu.org/");
        let name = if is_tofu { Some("tofu") } else { locks("registry.terraform.io/").then_some("terraform") };
        name.map(Path::new)
    }

    pub(crate) fn program(&self, given: Option<&Path>) -> Result<Program<'_>, Error> {
        let path = self.program_path(given);
        if self.backend_type() != "local" && self.initialised_backend()?.is_null() {
            let wanted = path.as_deref().ok().or(given).or(self.detected_program());
            let program = wanted.map_or("terraform".into(), program_name);
            return Err(Error::NotInitialised { folder: self.folder.clone(), program });
        }
        Ok(Program { path: path?, folder: &self.folder })
    }
}

/// The absolute path of the one given, else of Terraform, else of OpenTofu.
pub fn find_program(given: Option<&Path>) -> Result<PathBuf, Error> {
    let found = given.map_or_else(|| which::which("terraform").or_else(|_| which::which("tofu")), which::which);
    found.map_err(|_| Error::NoProgram(given.map_or("terraform or tofu".into(), |name| name.display().to_string())))
}

/// As people type it.
pub fn program_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
