//! Puts finished output in its place, and says what to do next. Code always arrives before the state that needs it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use unclick_disk::LockedFolder;
use unclick_model::Format;
use unclick_model::program::File;
use unclick_report::Report;
use unclick_scan::NamedLogin;

use crate::console;
use crate::existing::state::{self, MERGED_FILE, Merge, USUAL_FILE};
use crate::summary::{self, Detail};
use crate::writing::addition;
use crate::writing::folder::{Contents, FinalWrite, Folder};
use crate::writing::output::{Merged, Output, PAGE, within};

pub struct OutputWriter<'a> {
    pub out: &'a Path,
    pub merge: Option<&'a Merge>,
    pub detail: Detail,
    pub login: Option<&'a NamedLogin>,
    /// What the provider needs in its environment besides that.
    pub variables: &'a [(&'a str, &'a str)],
    /// Whether the plan that would be the next step follows at once.
    pub is_verified: bool,
    /// The URL of the backend that the code has.
    pub backend: Option<&'a str>,
    /// From the old names of variables to their new ones.
    pub renamed: &'a BTreeMap<String, String>,
}

impl OutputWriter<'_> {
    /// Each output comes with its subfolder.
    pub async fn as_folder(&self, folder: &Folder, mut outputs: Vec<(String, Output)>) -> Result<()> {
        let (backend, renamed) = (self.backend.map(str::to_owned), self.renamed.clone());
        let mut contents = Contents { renamed, backend, ..Contents::default() };
        for (subfolder, Output { files, merged, .. }) in &mut outputs {
            if let (Some(merge), Some(merged)) = (self.merge, merged) {
                files.extend(self.merged_file(merge, merged)?);
            }
            // Only the paths are needed afterwards.
            contents.files.extend(files.iter_mut().map(|File { path, text, private }| File {
                path: within(subfolder, path),
                text: std::mem::take(text),
                private: *private,
            }));
        }
        for (subfolder, output) in &outputs {
            contents.accounts.insert(subfolder.clone(), output.report.account.clone());
            contents.packages.extend(output.packages.iter().map(|(path, package)| (within(subfolder, path), package)));
            contents.wanted.extend(output.wanted.iter().cloned());
        }
        let overwrite = self.overwriting(&outputs[0].1);
        folder.write(contents, overwrite).await?;
        let root = |subfolder: &str| if subfolder.is_empty() { self.out.to_owned() } else { self.out.join(subfolder) };
        self.announce(outputs.iter().map(|(subfolder, output)| (root(subfolder), output)));
        Ok(())
    }

    pub fn nothing_to_add(&self, report: &Report) {
        console::say(&format!("Nothing to add, so {} stays as it is.", self.out.display()));
        summary::findings(report, None, self.detail);
    }

    /// Under the name that Terraform would use, only if the code beside it declares all that it holds.
    fn merged_file(&self, merge: &Merge, merged: &Merged) -> Result<Option<File>> {
        let is_inside = merge.belongs_to(self.out);
        ensure!(
            !is_inside || merged.uncovered == 0,
            "{} holds {} that the new code in {} would not declare, so the next apply would destroy them: use --append",
            merge.path().display(),
            console::counted(merged.uncovered, "object"),
            self.out.display()
        );
        if merge.overwrites {
            return if is_inside { Ok(None) } else { merge.check_declared(&merged.added).map(|()| None) };
        }
        let name = if is_inside || merged.uncovered > 0 { MERGED_FILE } else { USUAL_FILE };
        ensure!(!is_inside || merge.name() != name, "{name} would be replaced: add --overwrite, or rename it");
        Ok(Some(state::file(name.into(), &merged.state)))
    }

    /// The override files are needed even if there is no new resource.
    pub fn to_project(&self, folder: &LockedFolder, mut output: Output, overrides: Vec<File>) -> Result<()> {
        let name_all = |files: &[File]| {
            console::say(&format!(
                "New files: {}",
                files.iter().map(|file| &*file.path).collect::<Vec<_>>().join(", ")
            ));
        };
        if output.report.resources.is_empty() {
            if overrides.is_empty() {
                self.nothing_to_add(&output.report);
            } else {
                addition::add(folder, &overrides, &[], None)?;
                name_all(&overrides);
                summary::findings(&output.report, None, self.detail);
            }
            return Ok(());
        }
        if let (Some(merge), Some(merged)) = (self.merge, &output.merged) {
            if !merge.overwrites {
                output.files.push(state::file(MERGED_FILE.into(), &merged.state));
            } else if !merge.belongs_to(self.out) {
                merge.check_declared(&merged.added)?;
            }
        }
        let first = output.addresses.first().map(|(_, address)| address.instance.label.to_lowercase());
        addition::give_free_names(self.out, &mut output.files, first.as_deref().unwrap_or("unproven"));
        output.files.extend(overrides);
        let overwrite = self.overwriting(&output);
        addition::add(folder, &output.files, &output.packages, overwrite)?;
        name_all(&output.files);
        self.announce([(self.out.to_owned(), &output)].into_iter());
        Ok(())
    }

    /// The state that is to be replaced together with the code, and how.
    fn overwriting<'o>(&'o self, output: &'o Output) -> FinalWrite<'o> {
        let (merge, merged) = (self.merge?, output.merged.as_ref()?);
        (merge.overwrites && !merged.added.is_empty())
            .then(|| (merge.path(), Box::new(|| merge.overwrite(&merged.state)) as _))
    }

    fn announce<'o>(&self, outputs: impl Iterator<Item = (PathBuf, &'o Output)>) {
        let mut next = Vec::new();
        for (root, Output { files, report, .. }) in outputs {
            let ending_in = |name: &str| {
                let extension = Path::new(name).extension();
                files.iter().map(|file| root.join(&file.path)).find(|path| path.extension() == extension)
            };
            summary::written(report, &root, ending_in(PAGE).as_deref(), self.detail);
            let state = ending_in(USUAL_FILE);
            state.iter().for_each(|path| state::warn_of_secrets(&path.display().to_string()));
            match self.merge.and_then(|merge| self.step_before_plan(merge, state.as_deref())) {
                Some(step) => next.push(step),
                None => next.extend(next_steps(report, &root, self.login, self.variables)),
            }
        }
        if !self.is_verified {
            summary::next(&next);
        }
    }

    /// What must happen if the merged state is not yet where a plan of the new code would find it.
    fn step_before_plan(&self, merge: &Merge, written: Option<&Path>) -> Option<String> {
        let (old, out) = (merge.path().display(), self.out.display());
        match written {
            Some(path) if path.ends_with(USUAL_FILE) => None,
            Some(path) => Some(format!(
                "put {} in place of {old}, with code that declares all that it holds: an apply destroys what the code lacks",
                path.display()
            )),
            None if merge.belongs_to(self.out) => None,
            None => Some(format!("use {old} with the code in {out}, and with the code of all else that it holds")),
        }
    }
}

fn next_steps(report: &Report, root: &Path, login: Option<&NamedLogin>, variables: &[(&str, &str)]) -> Vec<String> {
    let name = |login: &NamedLogin| console::shell_word(Path::new(&login.name));
    if report.format == Format::CloudFormation {
        let option = login.map(|login| format!(" {} {}", login.flag, name(login))).unwrap_or_default();
        return vec![format!("unclick stack adopt {}{option} --dry-run", console::shell_word(root))];
    }
    let needed = variables.iter().map(|(name, value)| format!("{name}={value} "));
    let as_login: String = needed.chain(login.map(|login| format!("{}={} ", login.variable, name(login)))).collect();
    let plan = |folder: &str| {
        let root = if folder.is_empty() { root.to_owned() } else { root.join(folder) };
        let enter =
            if root == Path::new(".") { String::new() } else { format!("cd {} && ", console::shell_word(&root)) };
        format!("{enter}terraform init && {as_login}terraform plan")
    };
    report.folders().into_iter().map(plan).collect()
}
