//! Gathers what is managed already, from wherever its state is kept.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unclick_model::Managed;
use unclick_project::Project;
use unclick_scan::{Cloud, Clouds, Login, Source, TypeSettings, Wanted};
use unclick_state::{MAX_BYTES, read_managed};

use crate::accounts::AccountData;
use crate::console;
use crate::scanner::Scanner;
use crate::writing::locking;
use unclick_disk::{read_bytes, read_up_to};

const STDIN: &str = "-";

#[derive(Clone, Default)]
pub struct ManagedObjects {
    pub objects: Vec<Managed>,
    /// How many of the first objects are in the state that the new code is for.
    pub current_count: usize,
    /// The project's other workspaces that have resources.
    pub other_workspaces: Vec<String>,
}

impl ManagedObjects {
    /// The objects of the project's current workspace and of its import blocks come first.
    pub fn of_project(project: &Project) -> Result<Self> {
        let ([current, others], other_workspaces) = by_workspace(project)?;
        Ok(Self { other_workspaces, ..Self::of_states(project, current, others) })
    }

    /// What the states of all its workspaces hold.
    pub fn in_states(project: &Project) -> Result<Vec<Managed>> {
        Ok(by_workspace(project)?.0.concat())
    }

    pub fn of_states(project: &Project, mut current: Vec<Managed>, mut others: Vec<Managed>) -> Self {
        current.iter_mut().chain(&mut others).for_each(|object| add_configuration(object, project));
        let applied: HashSet<_> = current.iter().map(|object| project.current_address(&object.address)).collect();
        current.extend(project.pending_imports().into_iter().filter(|import| !applied.contains(&import.address)));
        Self {
            current_count: current.len(),
            objects: current.into_iter().chain(others).collect(),
            other_workspaces: Vec::new(),
        }
    }

    /// What `--unmanaged` names, for a scan that is added to no project.
    pub async fn for_scan(sources: &[PathBuf], clouds: &Clouds, scanner: &Scanner<'_>) -> Result<Self> {
        let mut known = Self::default();
        known.add(sources, clouds, Some(scanner)).await?;
        known.check_accounts(scanner.cloud, &[&scanner.account.id])?;
        Ok(known)
    }

    /// The scanner's credentials fetch the URLs in its own cloud, and the usual credentials any other.
    pub async fn add(&mut self, sources: &[PathBuf], clouds: &Clouds, scanner: Option<&Scanner<'_>>) -> Result<()> {
        for source in sources {
            let name = source.display().to_string();
            let objects = read(source, &name, clouds, scanner).await.with_context(|| cannot_use(&name))?;
            console::say(&format!("{name} manages {}", console::counted(objects.len(), "object")));
            self.objects.extend(objects);
        }
        Ok(())
    }

    /// For snapshots that were scanned without it.
    pub fn leave_out_of(&self, accounts: &mut [AccountData], cloud: &dyn Cloud) -> Result<()> {
        if self.objects.is_empty() {
            return Ok(());
        }
        let claims = cloud.claims(&self.objects);
        accounts.iter_mut().try_for_each(|account| {
            let format = account.format();
            claims.leave_out(&mut account.snapshot, format)
        })
    }

    /// The state that is added to must be the account's. Any other only has no effect if it is not.
    pub fn check_accounts(&self, cloud: &dyn Cloud, accounts: &[&str]) -> Result<()> {
        let (current, others) = self.objects.split_at(self.current_count);
        check_account(current, cloud, accounts)?;
        for objects in others.chunk_by(|one, next| one.source == next.source) {
            if let Err(mismatch) = check_account(objects, cloud, accounts) {
                console::warn(&format!("{mismatch}, so it leaves nothing out"));
            }
        }
        Ok(())
    }
}

/// The objects of the present workspace, those of the others, and the names of the others that have any.
fn by_workspace(project: &Project) -> Result<([Vec<Managed>; 2], Vec<String>)> {
    let (mut current, mut others, mut names) = (Vec::new(), Vec::new(), Vec::new());
    for state in project.states(None)? {
        let place = || format!("workspace {} of {}", state.workspace, project.folder().display());
        let source = state.path.as_ref().map_or_else(place, |path| path.display().to_string());
        let objects = read_managed(&state.bytes, &source).with_context(|| cannot_use(&source))?;
        names.extend((!state.is_current && !objects.is_empty()).then(|| state.workspace.clone()));
        if state.is_current { &mut current } else { &mut others }.extend(objects);
    }
    Ok(([current, others], names))
}

pub fn check_account(objects: &[Managed], cloud: &dyn Cloud, accounts: &[&str]) -> Result<()> {
    let shown = Vec::from_iter(cloud.claims(objects).accounts());
    let fits = shown.is_empty() || shown.iter().any(|account| accounts.contains(&account.as_str()));
    ensure!(fits, "{} is of account {}, not {}", objects[0].source, shown.join(" and "), accounts.join(" or "));
    Ok(())
}

pub fn cannot_use(source: &str) -> String {
    format!("cannot use {source}")
}

async fn read(source: &Path, name: &str, clouds: &Clouds, scanner: Option<&Scanner<'_>>) -> Result<Vec<Managed>> {
    let mut registered = clouds.registered.iter();
    if let Some(home) = registered.find(|cloud| cloud.state_scheme.is_some_and(|scheme| name.starts_with(scheme))) {
        let states = if let Some(scanner) = scanner.filter(|scanner| scanner.cloud.provider().name == home.name) {
            scanner.connection.read_states(name, MAX_BYTES).await?
        } else {
            let (cloud, source, settings) = (Clouds::load_plain(home)?, Source::default(), TypeSettings::default());
            cloud.connect(&Login::new(&source, &Wanted::all(&settings))).await?.read_states(name, MAX_BYTES).await?
        };
        let each = states.iter().map(|(url, bytes)| read_managed(bytes, url).with_context(|| cannot_use(url)));
        return Ok(each.collect::<Result<Vec<_>>>()?.concat());
    }
    if name == STDIN {
        let bytes = read_up_to(std::io::stdin(), MAX_BYTES)?;
        ensure!(!bytes.trim_ascii().is_empty(), "stdin is empty, so the command before this one may have failed");
        return Ok(read_managed(&bytes, "stdin")?);
    }
    if source.is_dir() {
        locking::settle(source)?;
        let project = Project::open(source)?;
        let objects = ManagedObjects::of_project(&project)?.objects;
        ensure!(project.has_code() || !objects.is_empty(), "it holds neither Terraform code nor a state");
        return Ok(objects);
    }
    let mut objects = read_managed(&read_bytes(source, MAX_BYTES)?, name)?;
    add_configuration_beside(&mut objects, source);
    Ok(objects)
}

/// The root module to which a local state belongs, going by where Terraform keeps those of workspaces.
pub fn folder_of(state: &Path) -> &Path {
    let above =
        |levels| state.ancestors().nth(levels).filter(|path| !path.as_os_str().is_empty()).unwrap_or(Path::new("."));
    above(if above(2).ends_with("terraform.tfstate.d") { 3 } else { 1 })
}

/// It only refines what counts as inline, so code that cannot be read is as good as none.
pub fn add_configuration_beside(objects: &mut [Managed], state: &Path) {
    if let Ok(project) = Project::open(folder_of(state)) {
        objects.iter_mut().for_each(|object| add_configuration(object, &project));
    }
}

fn add_configuration(object: &mut Managed, project: &Project) {
    object.written = project.written(&project.current_address(&object.address));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workspaces_state_belongs_to_the_folder_above_the_workspaces() {
        for (state, folder) in [
            ("terraform.tfstate", "."),
            ("infra/prod.tfstate", "infra"),
            ("terraform.tfstate.d/prod/terraform.tfstate", "."),
            ("infra/terraform.tfstate.d/prod/terraform.tfstate", "infra"),
        ] {
            assert_eq!(folder_of(Path::new(state)), Path::new(folder));
        }
    }
}
