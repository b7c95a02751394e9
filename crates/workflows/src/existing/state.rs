//! The state that `--merge` adds to, and the guards that keep it from holding what no code declares.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use unclick_disk::gitignore;
use unclick_graph::{Pin, Pins};
use unclick_model::program::File;
use unclick_model::{Address, Finding, Format, Key, Kind, Managed, Snapshot};
use unclick_project::Project;
use unclick_scan::Cloud;
use unclick_state::{NewInstance, State, StateFile};

use crate::console;
use crate::existing::managed::{add_configuration_beside, check_account, folder_of};
use crate::flags::StateFlags;
use crate::summary::and_more;

/// The name under which Terraform finds a state by itself.
pub const USUAL_FILE: &str = "terraform.tfstate";
pub const MERGED_FILE: &str = "merged.tfstate";

pub fn warn_of_secrets(name: &str) {
    console::warn(&format!("{name} holds secrets in plain text. Keep it out of version control."));
}

pub fn file(path: String, state: &State) -> File {
    File { path, text: state.to_json(), private: true }
}

pub struct Merge {
    file: StateFile,
    pub objects: Vec<Managed>,
    pub overwrites: bool,
}

impl Merge {
    pub fn read(flags: &StateFlags) -> Result<Option<Self>> {
        let Some(path) = &flags.merge else { return Ok(None) };
        let file = StateFile::read(path).with_context(|| cannot_merge(path))?;
        let mut objects = file.state().with_context(|| cannot_merge(path))?.managed(&path.display().to_string());
        add_configuration_beside(&mut objects, path);
        Ok(Some(Self { file, objects, overwrites: flags.overwrite }))
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether it is the state of that root module, going by where it lies.
    pub fn belongs_to(&self, folder: &Path) -> bool {
        folder_of(self.path())
            .canonicalize()
            .is_ok_and(|state_folder| folder.canonicalize().is_ok_and(|other| state_folder == other))
    }

    pub fn check_account(&self, cloud: &dyn Cloud, account: &str) -> Result<()> {
        check_account(&self.objects, cloud, &[account]).with_context(|| cannot_merge(self.path()))
    }

    /// What the state holds as it would be written keeps its address there, so that the new code covers it. What it
    /// holds in another form is left out. Returns the former.
    pub fn pin_held(&self, snapshot: &mut Snapshot, pins: &mut Pins, cloud: &dyn Cloud) -> Result<HashSet<Key>> {
        let held = cloud.claims(&self.objects).held(snapshot)?;
        let places: HashSet<usize> = held.iter().map(|holding| holding.object).collect();
        let others = self.objects.iter().enumerate().filter(|(at, _)| !places.contains(at));
        let others: Vec<Managed> = others.map(|(_, object)| object.clone()).collect();
        cloud.claims(&others).leave_out(snapshot, Format::Terraform)?;
        let taken: HashSet<&Address> = places.iter().map(|at| &self.objects[*at].address).collect();
        pins.by_key.retain(|_, pin| !taken.contains(&pin.address));
        for holding in &held {
            let Managed { address, source, .. } = &self.objects[holding.object];
            let pin = Pin { folder: String::new(), address: address.clone(), earlier: Vec::new(), is_edited: true };
            pins.by_key.insert(holding.key.clone(), pin);
            snapshot.findings.push(
                Finding::new(Kind::Managed, format!("{source} holds it already, as {address}")).about(&holding.key),
            );
        }
        Ok(held.into_iter().map(|holding| holding.key).collect())
    }

    /// The state with the instances added. Its file is as it was read, and nobody has locked it.
    pub fn with(&self, instances: Vec<NewInstance>) -> Result<State> {
        let merged = self.file.state().and_then(|mut state| state.add(instances).map(|()| state));
        merged.and_then(|state| self.file.check_unchanged().map(|()| state)).with_context(|| cannot_merge(self.path()))
    }

    /// The next apply would destroy what the state has and the code beside it does not.
    pub fn check_declared(&self, added: &[Address]) -> Result<()> {
        let folder = folder_of(self.path());
        let project = Project::open(folder).with_context(|| self.cannot_overwrite())?;
        let lacking: Vec<&Address> =
            added.iter().filter(|address| project.has_code() && !project.declares(address)).collect();
        let Some(first) = lacking.first() else { return Ok(()) };
        let others = and_more(lacking.len() - 1);
        bail!(
            "{}: the code in {} does not declare {first}{others}, so the next apply would destroy them. Add the code \
             first, or use `unclick import` with --append, which does both",
            self.cannot_overwrite(),
            folder.display()
        )
    }

    pub fn overwrite(&self, state: &State) -> Result<()> {
        let name = self.name();
        // Its backup and its next version lie beside it.
        gitignore::cover(unclick_disk::folder_of(self.path()), &[format!("{name}.*"), name])
            .with_context(|| self.cannot_overwrite())?;
        let backup = self.file.overwrite(state).with_context(|| self.cannot_overwrite())?;
        console::say(&format!("Replaced {}; its backup is {}", self.path().display(), backup.display()));
        warn_of_secrets(&self.path().display().to_string());
        Ok(())
    }

    fn cannot_overwrite(&self) -> String {
        format!("cannot overwrite {}", self.path().display())
    }
}

fn cannot_merge(path: &Path) -> String {
    format!("cannot merge into {}", path.display())
}
