//! What `import` and `generate` share: all that can fail before the account is read, and the writing afterwards.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use unclick_disk::LockedFolder;
use unclick_graph::{Modules, Options};
use unclick_model::Format;
use unclick_model::dialect::Wording;
use unclick_model::selection::Picks;
use unclick_project::Project;
use unclick_scan::{Cloud, Clouds, TypeSettings};

use crate::accounts::{self, AccountData};
use crate::commands::verify::{INSTALL, VerifyArguments};
use crate::existing::host::HostProject;
use crate::existing::managed::ManagedObjects;
use crate::existing::state::Merge;
use crate::flags::Target;
use crate::picking::ResourcePicker;
use crate::snapshot_files::SnapshotFiles;
use crate::writing::backend::BackendUrl;
use crate::writing::folder::Folder;
use crate::writing::names::{self, NameMaps};
use crate::writing::output::{Code, CodeContext, Output};
use crate::writing::output_writer::OutputWriter;
use crate::writing::stack_names::{self, StackMaps, StackNames};
use crate::writing::{corrections, ignores, in_use, locking, placing, revisions};
use crate::{Status, WrongUsage, console};

pub struct Job<'a> {
    cloud: &'a dyn Cloud,
    target: &'a Target,
    types: &'a TypeSettings,
    pub out: PathBuf,
    destination: Destination,
    merge: Option<Merge>,
    backend: Option<BackendUrl>,
    picker: Option<ResourcePicker<'a>>,
    pub known: ManagedObjects,
}

/// It is locked at the start, and left as it is until there is output, so that a run that is killed leaves nothing.
enum Destination {
    Folder(Folder),
    Project(Box<HostProject>, LockedFolder),
}

/// The name maps, as each format has them.
enum Maps {
    Addresses(NameMaps),
    Stacks(StackMaps),
}

/// How the writing ended, and what is still to do.
pub struct Done {
    pub status: Status,
    verification: Option<VerifyArguments>,
}

impl Done {
    /// A difference, or a failure to plan, counts for more than a partial import.
    pub async fn verify(self, clouds: &Clouds, cloud: &dyn Cloud) -> Result<Status> {
        let Some(verification) = self.verification else { return Ok(self.status) };
        let verdict = verification.run(clouds, Some(cloud)).await?;
        Ok(if verdict == Status::Complete { self.status } else { verdict })
    }
}

impl<'a> Job<'a> {
    pub async fn prepare(
        clouds: &Clouds,
        cloud: &'a dyn Cloud,
        target: &'a Target,
        types: &'a TypeSettings,
        snapshots: &[PathBuf],
    ) -> Result<Self> {
        target.terraformer.remarks().for_each(console::say);
        let picker = ResourcePicker::prepare(target)?;
        if target.verify {
            let program = unclick_project::find_program(target.terraform.as_deref().map(Path::new));
            program.map_err(|error| anyhow!("{error}; for --verify, {INSTALL}"))?;
        }
        let (mut out, mut known) = (target.out(&cloud.provider().name), ManagedObjects::default());
        let (destination, merge) = if target.append {
            if target.has_default_out() && Project::open(Path::new("."))?.has_code() {
                out = ".".into();
            }
            let cannot_append = || format!("cannot append to {}", out.display());
            // The project and its state are read under the lock, so that they show what another run has just added.
            std::fs::read_dir(&out).with_context(cannot_append)?;
            locking::nearest_writable(&out).with_context(|| locking::cannot_write(&out))?;
            let (locked, merge) = (locking::lock(&out).await?, Merge::read(&target.state)?);
            let host = open_host(&out, cloud, merge.as_ref(), &mut known).with_context(cannot_append)?;
            (Destination::Project(host.into(), locked), merge)
        } else {
            let merge = Merge::read(&target.state)?;
            let state = merge.as_ref().filter(|merge| merge.belongs_to(&out)).map(Merge::name);
            let mut paths: Vec<PathBuf> = picker.iter().map(|picker| picker.path.clone()).collect();
            for snapshot in snapshots {
                paths.extend(SnapshotFiles::new(snapshot)?.paths());
            }
            let inputs = state.into_iter().chain(paths.iter().filter_map(|path| name_in(&out, path))).collect();
            (Destination::Folder(Folder::open(&out, inputs).await?), merge)
        };
        let backend = match &destination {
            Destination::Folder(folder) => BackendUrl::choose(target, folder, clouds)?,
            Destination::Project(..) => None,
        };
        let job = Self { cloud, target, types, out, destination, merge, backend, picker, known };
        job.name_maps()?;
        Ok(job)
    }

    /// Those in the output that is replaced, and those of `--names`.
    fn name_maps(&self) -> Result<Maps> {
        let (format, named) = (self.target.format(), &self.target.names);
        for path in named {
            let other = stack_names::format_of(path).filter(|other| *other != format);
            other.map_or(Ok(()), |other| Err(anyhow!("it is for {other}").context(names::cannot_use(path))))?;
        }
        Ok(match (&self.destination, format) {
            (Destination::Folder(folder), Format::CloudFormation) => {
                Maps::Stacks(StackMaps::read(folder, &folder.name_maps(format)?, named)?)
            }
            (Destination::Folder(folder), _) => Maps::Addresses(NameMaps::read(&folder.name_maps(format)?, named)?),
            (Destination::Project(..), _) => Maps::Addresses(NameMaps::read(&[], named)?),
        })
    }

    pub fn host(&self) -> Option<&HostProject> {
        match &self.destination {
            Destination::Project(host, _) => Some(host),
            Destination::Folder(_) => None,
        }
    }

    pub fn check_accounts(&self, accounts: &[&str]) -> Result<()> {
        ensure!(
            accounts.len() == 1 || (self.host().is_none() && self.merge.is_none()),
            WrongUsage("--append and --merge take the snapshots of one account".into())
        );
        ensure!(
            accounts.len() == 1 || self.picker.is_none(),
            WrongUsage("--interactive and --selection take the snapshots of one account".into())
        );
        self.picker.iter().try_for_each(|picker| picker.check_account(accounts[0]))?;
        self.merge.iter().try_for_each(|merge| merge.check_account(self.cloud, accounts[0]))?;
        self.known.check_accounts(self.cloud, accounts)?;
        if let Destination::Folder(folder) = &self.destination {
            folder.check_accounts(accounts)?;
        }
        match self.name_maps()? {
            Maps::Addresses(maps) => maps.check_accounts(accounts),
            Maps::Stacks(maps) => maps.check_accounts(accounts),
        }
    }

    pub async fn write(mut self, mut accounts: Vec<AccountData>) -> Result<Done> {
        let set_aside = |host| revisions::set_aside(&mut accounts[0].snapshot, host, &self.known, self.cloud);
        let overrides = self.host().map(set_aside).transpose()?.unwrap_or_default();
        let Some(picks) = self.pick(&mut accounts[0]).await? else {
            return Ok(Done { status: Status::Interrupted, verification: None });
        };
        if let Destination::Folder(folder) = &mut self.destination {
            folder.check().await?;
            folder.check_accounts(&accounts::ids(&accounts))?;
        }
        // A scan takes long enough for someone to edit a map meanwhile.
        let maps = self.name_maps()?;
        let has_several = accounts.len() > 1;
        let variables = self.cloud.provider_variables(accounts.first().map(|first| &*first.snapshot.provider.version));
        let (mut outputs, mut reason_to_keep) = (Vec::new(), None);
        let is_last_use = !self.target.has_state() && self.merge.is_none();
        let (count, is_partial, mut unmatched) = (accounts.len(), self.is_partial(&accounts), Vec::new());
        for mut account in accounts {
            let subfolder = if has_several { account.snapshot.account.clone() } else { String::new() };
            let backend = self.backend.as_ref().map(|url| url.backend(Some(&account.snapshot))).transpose()?.flatten();
            let mut code = self.code(&mut account, &maps, &picks, is_last_use)?;
            backend.iter().for_each(|backend| code.keep_state_in(&backend.within(&subfolder)));
            unmatched.push(code.take_unmatched());
            if unmatched.len() == count {
                corrections::check(&unmatched, &self.types.file, is_partial)?;
            }
            let output = Output::new(&account, code, self.target, self.wording())?;
            if let Destination::Folder(folder) = &self.destination {
                in_use::check_other_code(folder, (&subfolder, &output))?;
                reason_to_keep =
                    reason_to_keep.or(in_use::reason_to_keep(folder, &account.snapshot, (&subfolder, &output))?);
            }
            outputs.push((subfolder, output));
        }
        let is_complete = outputs.iter().all(|(_, output)| output.report.complete);
        let Target { verify, terraform, .. } = self.target;
        let login = self.cloud.named_login();
        let output_writer = OutputWriter {
            out: &self.out,
            merge: self.merge.as_ref(),
            detail: self.target.detail(),
            login: login.as_ref(),
            variables,
            is_verified: *verify,
            renamed: &self.types.corrections.variable_names,
            backend: self.backend.as_ref().map(|backend| backend.url.as_str()),
        };
        let is_empty = outputs.iter().all(|(_, output)| output.report.resources.is_empty());
        match (&self.destination, reason_to_keep) {
            (Destination::Folder(_), Some(_)) if is_empty => output_writer.nothing_to_add(&outputs[0].1.report),
            (Destination::Folder(_), Some(reason)) => bail!("{} stays as it is, because {reason}", self.out.display()),
            (Destination::Folder(folder), None) => output_writer.as_folder(folder, outputs).await?,
            (Destination::Project(_, locked), _) => output_writer.to_project(locked, outputs.remove(0).1, overrides)?,
        }
        Ok(Done {
            status: Status::of(is_complete),
            verification: verify.then(|| VerifyArguments::of_output(self.out, terraform.clone())),
        })
    }

    /// Whether resources may be missing from the code, so that a correction which matches nothing need not be wrong.
    fn is_partial(&self, accounts: &[AccountData]) -> bool {
        let is_narrowed = self.picker.is_some() || !self.target.systems.is_empty() || !self.known.objects.is_empty();
        is_narrowed || self.host().is_some() || accounts.iter().any(AccountData::is_partial)
    }

    fn wording(&self) -> &'a Wording {
        &self.cloud.rules(self.target.format()).dialect.wording
    }

    /// None if the user gave up.
    async fn pick(&self, account: &mut AccountData) -> Result<Option<Picks>> {
        let Some(picker) = &self.picker else { return Ok(Some(Picks::default())) };
        let maps = self.name_maps()?;
        let describe = |account: &mut AccountData, picks: &Picks| {
            Ok(self.code(account, &maps, picks, false)?.describe(&account.snapshot, self.target.style()))
        };
        picker.narrow(account, self.cloud.rules(self.target.format()), describe).await
    }

    fn code(&self, account: &mut AccountData, maps: &Maps, picks: &Picks, is_last_use: bool) -> Result<Code<'_>> {
        let (snapshot, host, merge) = (&mut account.snapshot, self.host(), self.merge.as_ref());
        let mut options = Options { labels: picks.labels.clone(), ..self.target.options(self.cloud) };
        options.corrections = self.types.corrections.clone();
        if options.modules == Modules::None {
            // The file may serve runs with modules too.
            options.corrections.module_names.clear();
            options.corrections.variable_names.retain(|name, _| !name.contains('.'));
        }
        let mut stack_names = StackNames::default();
        match maps {
            Maps::Addresses(maps) => {
                ignores::apply(snapshot, self.types, self.cloud)?;
                options.pins = maps.pins(&snapshot.account, &options)?;
            }
            Maps::Stacks(maps) => {
                stack_names = maps.of(&snapshot.account);
                options.placements = stack_names.placements(&options);
            }
        }
        let (mut held, mut relatives) = (HashSet::new(), None);
        if let Some(host) = host {
            host.fit(snapshot, self.cloud)?;
            let mut joined = host.for_graph(snapshot, &self.known, self.cloud);
            // These flags say themselves which files there are.
            if !self.target.is_json() && !self.target.style().is_compact {
                host.defer_references(&mut joined, Some(&self.out.canonicalize()?));
                let mut found = placing::relatives(snapshot, &joined, host, self.cloud.rules(Format::Terraform))?;
                // An address that someone chose is in the root module.
                found.retain(|key, _| !options.labels.contains_key(key) && !options.pins.by_key.contains_key(key));
                relatives = Some(found);
            }
            options.host = Some(joined);
        } else if let Some(merge) = merge {
            held = merge.pin_held(snapshot, &mut options.pins, self.cloud)?;
            // The state has these under their present addresses.
            options.labels.retain(|key, _| !held.contains(key));
        }
        let context = CodeContext {
            options,
            config: self.types.file.clone(),
            host,
            merge,
            held,
            is_last_use,
            stack_names,
            relatives,
            ..CodeContext::default()
        };
        Code::of(self.cloud, account, context, self.target.syntax())
    }
}

/// The file's name, if it is in this folder.
fn name_in(folder: &Path, path: &Path) -> Option<String> {
    let is_there = unclick_disk::folder_of(path).canonicalize().ok()? == folder.canonicalize().ok()?;
    Some(path.file_name().filter(|_| is_there)?.to_string_lossy().into_owned())
}

/// The state that is merged into stands for the project's own, whose backend is then left alone.
fn open_host(out: &Path, cloud: &dyn Cloud, merge: Option<&Merge>, known: &mut ManagedObjects) -> Result<HostProject> {
    let host = HostProject::new(Project::open(out)?, cloud)?;
    *known = match merge {
        Some(merge) => ManagedObjects::of_states(&host.project, merge.objects.clone(), Vec::new()),
        None => ManagedObjects::of_project(&host.project)?,
    };
    if known.current_count < known.objects.len() {
        console::warn("the project has other workspaces, and the new code would apply in those too");
    }
    console::say(&format!(
        "Adding to {}, which manages {}",
        out.display(),
        console::counted(known.current_count, "object")
    ));
    Ok(host)
}
