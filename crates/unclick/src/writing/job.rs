//! What `import` and `generate` share: all that can fail before the account is read, and the writing afterwards.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use unclick_aws::Catalog;
use unclick_graph::Options;
use unclick_model::Format;
use unclick_model::dialect::Wording;
use unclick_model::selection::Picks;
use unclick_project::Project;

use crate::accounts::AccountData;
use crate::arguments::{Target, TypeSettings};
use crate::cloud::Cloud;
use crate::commands::verify::{INSTALL, Verification};
use crate::existing::host::HostProject;
use crate::existing::known::Known;
use crate::existing::state::Merge;
use crate::picking::Chooser;
use crate::writing::addition::Addition;
use crate::writing::delivery::Delivery;
use crate::writing::folder::{Allowed, Folder};
use crate::writing::ignores;
use crate::writing::names::{self, NameMaps};
use crate::writing::output::{Code, Output, Setting};
use crate::{Status, WrongUsage, console};

pub struct Job<'a> {
    cloud: &'a Cloud,
    target: &'a Target,
    types: &'a TypeSettings,
    pub out: PathBuf,
    destination: Destination,
    /// The name maps in the output that is replaced.
    old_maps: BTreeSet<PathBuf>,
    merge: Option<Merge>,
    chooser: Option<Chooser<'a>>,
    pub known: Known,
}

/// It is tried at the start, and left alone until there is output, so that a run that is killed leaves nothing.
enum Destination {
    Folder(Allowed),
    Project(Box<HostProject>),
}

/// How the writing ended, and what is still to do.
pub struct Done<'a> {
    pub status: Status,
    verification: Option<Verification<'a>>,
}

impl Done<'_> {
    /// A difference, or a failure to plan, counts for more than a partial import.
    pub async fn verify(self) -> Result<Status> {
        let Some(verification) = self.verification else { return Ok(self.status) };
        Ok(Some(verification.run(false).await?).filter(|status| *status != Status::Complete).unwrap_or(self.status))
    }
}

impl<'a> Job<'a> {
    pub fn prepare(cloud: &'a Cloud, target: &'a Target, types: &'a TypeSettings) -> Result<Self> {
        target.check_for(cloud.name())?;
        target.terraformer.remarks().for_each(console::say);
        let (merge, chooser) = (Merge::read(&target.state)?, Chooser::prepare(target)?);
        if target.verify {
            let program = unclick_project::find_program(target.terraform.as_deref().map(Path::new));
            program.map_err(|error| anyhow!("{error}; for --verify, {INSTALL}"))?;
        }
        let (mut out, mut old_maps, mut known) = (target.out(cloud.name()), BTreeSet::new(), Known::default());
        let destination = if target.append {
            if target.has_default_out() && Project::open(Path::new("."))?.has_code() {
                out = ".".into();
            }
            let host = open_host(&out, cloud.aws()?, merge.as_ref(), &mut known);
            let host = host.with_context(|| format!("cannot append to {}", out.display()))?;
            Addition::prepare(&out)?;
            Destination::Project(host.into())
        } else {
            if target.format() == Format::Terraform {
                old_maps = names::paths_in(&out);
            }
            let state = merge.as_ref().filter(|merge| merge.belongs_to(&out)).map(Merge::name);
            let kept = state.into_iter().chain(chooser.as_ref().and_then(|own| own.name_in(&out))).collect();
            let allowed = Allowed { edited: old_maps.clone(), kept };
            Folder::check(&out, &allowed)?;
            Destination::Folder(allowed)
        };
        NameMaps::read(&old_maps, &target.names)?;
        Ok(Self { cloud, target, types, out, destination, old_maps, merge, chooser, known })
    }

    pub fn host(&self) -> Option<&HostProject> {
        match &self.destination {
            Destination::Project(host) => Some(host),
            Destination::Folder(_) => None,
        }
    }

    pub fn check_accounts(&self, accounts: &[&str]) -> Result<()> {
        ensure!(
            accounts.len() == 1 || (self.host().is_none() && self.merge.is_none()),
            WrongUsage("--append and --merge take the snapshots of one account".into())
        );
        ensure!(
            accounts.len() == 1 || self.chooser.is_none(),
            WrongUsage("--interactive and --selection take the snapshots of one account".into())
        );
        self.chooser.iter().try_for_each(|chooser| chooser.check_account(accounts[0]))?;
        self.merge.iter().try_for_each(|merge| merge.check_account(self.cloud.aws()?, accounts[0]))?;
        self.known.check_accounts(self.cloud, accounts)?;
        NameMaps::read(&self.old_maps, &self.target.names)?.check_accounts(accounts)
    }

    pub async fn write(self, mut accounts: Vec<AccountData>, profile: Option<&'a str>) -> Result<Done<'a>> {
        let Some(picks) = self.pick(&mut accounts[0]).await? else {
            return Ok(Done { status: Status::Interrupted, verification: None });
        };
        // A scan takes long enough for someone to edit a map meanwhile.
        let maps = NameMaps::read(&self.old_maps, &self.target.names)?;
        let has_several = accounts.len() > 1;
        let mut outputs = Vec::new();
        for mut account in accounts {
            let code = self.code(&mut account, &maps, &picks)?;
            let output = Output::new(&account, code, self.target, self.wording())?;
            outputs.push((if has_several { account.snapshot.account } else { String::new() }, output));
        }
        let is_complete = outputs.iter().all(|(_, output)| output.report.complete);
        let Target { verify, terraform, .. } = self.target;
        let delivery = Delivery {
            out: &self.out,
            merge: self.merge.as_ref(),
            detail: self.target.detail(),
            profile,
            is_verified: *verify,
        };
        match self.destination {
            Destination::Folder(allowed) => delivery.as_folder(Folder::prepare(&self.out, allowed)?, outputs)?,
            Destination::Project(_) => delivery.to_project(Addition::prepare(&self.out)?, outputs.remove(0).1)?,
        }
        Ok(Done {
            status: if is_complete { Status::Complete } else { Status::Partial },
            verification: verify.then(|| Verification { folder: self.out, program: terraform.as_deref(), profile }),
        })
    }

    fn wording(&self) -> &'a Wording {
        &self.cloud.rules_for(self.target.format()).dialect.wording
    }

    /// None if the user gave up.
    async fn pick(&self, account: &mut AccountData) -> Result<Option<Picks>> {
        let Some(chooser) = &self.chooser else { return Ok(Some(Picks::default())) };
        let maps = NameMaps::read(&self.old_maps, &self.target.names)?;
        let describe = |account: &mut AccountData, picks: &Picks| {
            Ok(self.code(account, &maps, picks)?.describe(&account.snapshot, self.target.style()))
        };
        chooser.narrow(account, self.cloud.rules_for(self.target.format()), describe).await
    }

    fn code(&self, account: &mut AccountData, maps: &NameMaps, picks: &Picks) -> Result<Code<'_>> {
        let (snapshot, host, merge) = (&mut account.snapshot, self.host(), self.merge.as_ref());
        let mut options = Options { labels: picks.labels.clone(), ..self.target.options(self.cloud) };
        if self.target.format() == Format::Terraform {
            ignores::apply(snapshot, self.types, self.cloud)?;
            options.pins = maps.pins(&snapshot.account, &options)?;
        }
        let mut held = HashSet::new();
        if let Some(host) = host {
            host.check_proof(snapshot)?;
            options.host = Some(host.for_graph(snapshot, &self.known, self.cloud.aws()?));
        } else if let Some(merge) = merge {
            held = merge.pin_held(snapshot, &mut options.pins, self.cloud.aws()?)?;
            // The state has these under their present addresses.
            options.labels.retain(|key, _| !held.contains(key));
        }
        Code::of(self.cloud, account, Setting { options, host, merge, held }, self.target.syntax())
    }
}

/// The state that is merged into stands for the project's own, whose backend is then left alone.
fn open_host(out: &Path, catalog: &Catalog, merge: Option<&Merge>, known: &mut Known) -> Result<HostProject> {
    let host = HostProject::new(Project::open(out)?, catalog)?;
    *known = match merge {
        Some(merge) => Known::of_states(&host.project, merge.objects.clone(), Vec::new()),
        None => Known::of_project(&host.project)?,
    };
    if known.own < known.objects.len() {
        console::warn("the project has other workspaces, and the new code would apply in those too");
    }
    console::say(&format!("Adding to {}, which manages {}", out.display(), console::counted(known.own, "object")));
    Ok(host)
}
