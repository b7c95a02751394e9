//! Logs in to the clouds that a project uses.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use unclick_model::{Format, Managed};
use unclick_project::Project;
use unclick_scan::{Cloud, Clouds, Connection, Login, Source, Wanted};
use unclick_secrets::Choices;

use crate::commands::sync::SyncArguments;
use crate::existing::host::HostProject;
use crate::existing::managed::ManagedObjects;
use crate::scanner::Scanner;
use crate::{WrongUsage, console};

/// One of a project's clouds, with credentials that are of its state's account.
pub struct Connected {
    pub(super) scanner: Scanner<'static>,
    pub(super) host: HostProject,
    /// The project's objects, and those of `--unmanaged`.
    pub(super) known: ManagedObjects,
    pub(super) choices: Choices,
    /// Whether the selection follows references, and so needs everything read.
    pub(super) reads_all: bool,
    /// Why new resources cannot be proven for this project, if they cannot.
    pub(super) obstacle: Option<String>,
}

/// The clouds of which a project manages something.
#[derive(Default)]
pub struct ProjectClouds {
    pub all: Vec<&'static dyn Cloud>,
    pub connected: Vec<Connected>,
    /// Why the others were not reached. The project's own provider may have credentials that unclick lacks.
    pub problems: Vec<String>,
}

/// Connects to each cloud of which the project manages something. `known` is `ManagedObjects::of_project`.
pub async fn connect(
    clouds: &Clouds,
    project: &Project,
    SyncArguments { source, var_file, .. }: &SyncArguments,
    wanted: &Wanted<'_>,
    known: &ManagedObjects,
) -> Result<ProjectClouds> {
    let (own, mut found) = (&known.objects[..known.current_count], ProjectClouds::default());
    for registration in clouds.registered {
        let prefix = format!("{}_", registration.name);
        if !own.iter().any(|object| object.address.ty.starts_with(&prefix)) {
            continue;
        }
        // A project may use several clouds, so another one's flags are no mistake.
        let mut cloud = (registration.load)(clouds.setup())?;
        cloud.add_listable_types(source, Some(Format::Terraform)).await?;
        // A connection borrows its cloud, and both are needed until the run ends.
        let cloud: &'static dyn Cloud = Box::leak(cloud);
        found.all.push(cloud);
        let as_run = || project.clone().with_var_files(var_file).without_locks();
        let (host, obstacle) = match HostProject::new(as_run(), cloud) {
            Ok(host) => (host, None),
            Err(error) => (HostProject::for_login(as_run(), cloud), Some(console::explained(&error))),
        };
        let source = Source { regions: regions(source, &host, own, cloud), ..source.clone() };
        let formats = obstacle.is_none().then_some(Format::Terraform);
        let scanner = match Scanner::connect(cloud, Login::new(&source, wanted), formats.as_slice(), Some(&host)).await
        {
            Ok(scanner) => scanner,
            Err(error) if error.is::<WrongUsage>() => return Err(error),
            Err(error) => {
                let (title, cause) = (registration.title, console::explained(&error));
                found
                    .problems
                    .push(format!("{title} was not searched for new resources or for what controllers move: {cause}"));
                continue;
            }
        };
        check_account(&scanner, project, own).await?;
        let mut known = known.clone();
        known.add(&wanted.filters.unmanaged, clouds, Some(&scanner)).await?;
        let (choices, reads_all) = (wanted.settings.secrets.clone(), !wanted.filters.seeds.is_empty());
        found.connected.push(Connected { scanner, host, known, choices, reads_all, obstacle });
    }
    Ok(found)
}

/// Those of the flag, or else those of the project's provider blocks and resources.
fn regions(source: &Source, host: &HostProject, own: &[Managed], cloud: &dyn Cloud) -> Vec<String> {
    if !source.regions.is_empty() {
        return source.regions.clone();
    }
    let claims = cloud.claims(own);
    let accounts = claims.accounts();
    let keys = accounts.iter().flat_map(|account| (0..own.len()).filter_map(|at| claims.key_of(at, account)));
    let others: BTreeSet<String> = keys.filter_map(|key| key.region).chain(host.alias_regions()).collect();
    host.region.iter().cloned().chain(others).collect()
}

async fn check_account(scanner: &Scanner<'_>, project: &Project, own: &[Managed]) -> Result<()> {
    let (id, folder) = (&scanner.account.id, project.folder().display());
    let place = &scanner.cloud.rules(Format::Terraform).dialect.wording.place;
    let shown = Vec::from_iter(scanner.cloud.claims(own).accounts());
    ensure!(
        shown.is_empty() || shown.contains(id),
        "the project in {folder} belongs to another {place}: its state is of {}, and the credentials are of {id}",
        shown.join(" and ")
    );
    ensure!(
        !scanner.connection.lacks_all_of(own).await?,
        "the project in {folder} belongs to another {place}: {id} has none of the objects in its state"
    );
    Ok(())
}

impl Connected {
    pub fn cloud(&self) -> &'static dyn Cloud {
        self.scanner.cloud
    }

    pub fn connection(&self) -> &dyn Connection {
        &*self.scanner.connection
    }
}
