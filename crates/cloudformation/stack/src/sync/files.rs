//! A stack's template, parameter file and secrets file, before and after they are edited.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use aws_smithy_types::DateTime;
use aws_smithy_types::date_time::Format;
use unclick_changes::{EditedFile, Place};
use unclick_disk::{Text, decode, folder_of, gitignore, read_bytes};
use unclick_template::{Document, MAX_BYTES, Template};
use unclick_template_sync::{Code, ParameterFile, Site, Values};

use super::masking::Mask;
use super::nearby;
use crate::folder::{is_stack_name, parameter_file};
use crate::remote::Deployed;

/// A file's new content.
pub struct NewFile {
    pub path: PathBuf,
    /// What it held when it was read. None if it was not there.
    pub before: Option<Vec<u8>>,
    pub content: Vec<u8>,
    /// Whether only its owner may read it.
    pub is_private: bool,
}

/// A text file, which may not exist.
#[derive(Clone, Default)]
struct File {
    path: PathBuf,
    bytes: Option<Vec<u8>>,
    text: String,
}

#[derive(Clone)]
pub(super) struct Files {
    pub code: Code,
    template: File,
    parameters: File,
    secrets: File,
}

impl File {
    fn read(path: &Path) -> Result<Self> {
        let bytes = read_bytes(path, MAX_BYTES as u64).with_context(|| cannot_use(path))?;
        let Text { content, is_malformed, .. } = decode(&bytes);
        // UTF-16 without its mark reads as text with a zero byte beside each letter.
        ensure!(!is_malformed && !content.contains('\0'), "{}: it is not UTF-8 text", cannot_use(path));
        Ok(Self { path: path.to_owned(), text: content.into_owned(), bytes: Some(bytes) })
    }

    fn read_if_there(path: PathBuf) -> Result<Self> {
        if path.exists() { Self::read(&path) } else { Ok(Self { path, ..Self::default() }) }
    }

    fn parsed(&self) -> Result<ParameterFile> {
        if self.text.trim().is_empty() && self.path.extension().is_some_and(|extension| extension == "json") {
            return Ok(ParameterFile::empty());
        }
        ParameterFile::parse(self.text.clone()).with_context(|| cannot_use(&self.path))
    }

    /// In the encoding that it had.
    fn with_text(&self, text: &str) -> Self {
        let bytes = decode(self.bytes.as_deref().unwrap_or_default()).mark.encode(text);
        Self { path: self.path.clone(), bytes: Some(bytes), text: text.to_owned() }
    }

    fn with_values(&self, values: &Values) -> Result<Self> {
        let edited = self.parsed()?.with(values).with_context(|| cannot_use(&self.path))?;
        Ok(self.with_text(edited.text()))
    }

    fn shown_path(&self) -> String {
        self.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

fn cannot_use(path: &Path) -> String {
    format!("cannot use {}", path.display())
}

impl Files {
    /// The files that were named, so that a fault in them shows before any call is made.
    pub fn read(template: &Path, parameters: Option<&Path>) -> Result<Self> {
        let file = File::read(template)?;
        let document = Document::parse(file.text.clone())
            .and_then(|document| Template::of(&document).map(drop).map(|()| document));
        let code =
            Code { template: document.with_context(|| cannot_use(template))?, values: None, secrets: Values::new() };
        let parameters = parameters.map(File::read).transpose()?.unwrap_or_default();
        Self { code, template: file, parameters, secrets: File::default() }.with_parameters_read()
    }

    /// With the files that unclick keeps for this stack beside its template.
    pub fn of_stack(mut self, name: &str, deployed: &Values) -> Result<Self> {
        ensure!(is_stack_name(name), "{name:?} is not a stack's name");
        let folder = self.template.path.parent().unwrap_or(Path::new(""));
        if self.parameters.bytes.is_none() {
            self.parameters = File::read_if_there(parameter_file(folder, name))?;
        }
        if self.lacks_parameter_file()
            && let Some(path) = nearby::own_file(&self, name, deployed)?
        {
            unclick_console::say(&format!("Taking {} for the parameter file of {name}", path.display()));
            self.parameters = File::read(&path)?;
        }
        self.secrets = File::read_if_there(folder.join(format!("secrets.{name}.json")))?;
        let is_secrets = self
            .secrets
            .path
            .canonicalize()
            .is_ok_and(|real| self.parameters.path.canonicalize().is_ok_and(|own| own == real));
        ensure!(
            !is_secrets,
            "{} is the stack's secrets file: name another with --parameters, or none",
            self.parameters.path.display()
        );
        self.code.secrets = self.secrets.parsed()?.values();
        self.with_parameters_read()
    }

    fn with_parameters_read(mut self) -> Result<Self> {
        if self.parameters.bytes.is_some() {
            let file = self.parameters.parsed()?;
            let is_declared = |name: &str| self.code.template.declared("Parameters", name).is_some();
            ensure!(
                file.names().next().is_none() || file.names().any(is_declared),
                "{}: it gives no parameter of {}",
                cannot_use(&self.parameters.path),
                self.template.path.display()
            );
            self.code.values = Some(file.values());
        }
        Ok(self)
    }

    pub fn template_path(&self) -> &Path {
        &self.template.path
    }

    /// Where the parameter file is, or would be.
    pub fn parameter_path(&self) -> &Path {
        &self.parameters.path
    }

    pub fn lacks_parameter_file(&self) -> bool {
        self.parameters.bytes.is_none()
    }

    pub fn described(&self) -> String {
        let with = self.parameters.bytes.as_ref().map(|_| format!(" with {}", self.parameters.path.display()));
        format!("{}{}", self.template.path.display(), with.unwrap_or_default())
    }

    /// CloudFormation hides secret parameters, so all that can be told is that the file is older than the deployment.
    pub fn has_secrets_of(&self, deployed: &Deployed) -> bool {
        let time = ["LastUpdatedTime", "CreationTime"].iter().find_map(|name| deployed.description[name].as_str());
        let deployed = time.and_then(|time| DateTime::from_str(time, Format::DateTime).ok());
        let saved = self.secrets.path.metadata().and_then(|file| file.modified()).ok().map(DateTime::from);
        saved.zip(deployed).is_some_and(|(saved, deployed)| saved.secs() <= deployed.secs())
    }

    /// The files that hold `after`. One whose values are as they were `before` is not made.
    pub fn edited(&self, before: &Code, after: &Code) -> Result<Self> {
        let mut edited =
            Self { code: after.clone(), template: self.template.with_text(after.template.source()), ..self.clone() };
        if let Some(values) = after.values.as_ref().filter(|_| after.values != before.values) {
            edited.parameters = self.parameters.with_values(values)?;
        }
        if after.secrets != before.secrets {
            edited.secrets = self.secrets.with_values(&after.secrets)?;
        }
        Ok(edited)
    }

    pub fn place(&self, site: &Site) -> Place {
        let in_file = |file: &File, name| (file.shown_path(), file.parsed().map_or(1, |parsed| parsed.line_of(name)));
        let (file, line) = match site {
            Site::Template(path) => (self.template.shown_path(), self.code.template.line_of(path)),
            Site::Parameter(name) => in_file(&self.parameters, name),
            Site::Secret(name) => in_file(&self.secrets, name),
        };
        Place { file, line }
    }

    /// The files that differ in `edited`: as they may be shown, and as they are to be written.
    pub fn differences(&self, edited: &Self, mask: &Mask) -> Result<(Vec<EditedFile>, Vec<NewFile>)> {
        let mut pairs = vec![
            (self.template.clone(), edited.template.clone()),
            (self.parameters.clone(), edited.parameters.clone()),
        ];
        if self.secrets.bytes != edited.secrets.bytes {
            // Git must ignore the secrets before they are there.
            pairs.extend([self.ignores()?, (self.secrets.clone(), edited.secrets.clone())]);
        }
        let differing = pairs.into_iter().filter(|(old, new)| old.bytes != new.bytes).map(|(old, new)| {
            let is_private = new.path == self.secrets.path;
            let texts = (!is_private).then(|| [&old.text, &new.text].map(|text| mask.text(text)));
            let shown = EditedFile { path: new.shown_path(), texts };
            (shown, NewFile { path: new.path, before: old.bytes, content: new.bytes.unwrap_or_default(), is_private })
        });
        Ok(differing.unzip())
    }

    /// The folder's `.gitignore`, before and after it covers the secrets file.
    fn ignores(&self) -> Result<(File, File)> {
        let path = self.secrets.path.with_file_name(gitignore::FILE);
        let old = gitignore::read(folder_of(&path)).with_context(|| cannot_use(&path))?;
        let name = self.secrets.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let new = [old.clone(), gitignore::addition(&old, &[], &[name]).into_bytes()].concat();
        let file = |bytes: Option<Vec<u8>>| {
            let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default()).into_owned();
            File { path: path.clone(), bytes, text }
        };
        Ok((file(path.exists().then_some(old)), file(Some(new))))
    }
}
