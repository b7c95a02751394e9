//! A snapshot on disk, with its secrets and downloads beside it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use unclick_disk::{folder_of, gitignore, read_text};
use unclick_model::{FormatError, Saved, Scan, Secrets, Snapshot};

use crate::packages::Packages;
use crate::writing::locking;

/// Some 400,000 resources.
const MAX_BYTES: u64 = 2 << 30;

pub struct SnapshotFiles {
    snapshot: PathBuf,
    secrets: PathBuf,
    pub downloads: PathBuf,
}

impl SnapshotFiles {
    pub fn new(snapshot: &Path) -> Result<Self> {
        let name = snapshot
            .file_name()
            .with_context(|| format!("{} is not the name of a file", snapshot.display()))?
            .to_string_lossy();
        let stem = name.strip_suffix(".json").unwrap_or(&name);
        let (secrets, downloads) = (format!("secrets.{stem}.json"), format!("{stem}.files"));
        Ok(Self {
            snapshot: snapshot.to_owned(),
            secrets: snapshot.with_file_name(secrets),
            downloads: snapshot.with_file_name(downloads),
        })
    }

    pub fn paths(self) -> [PathBuf; 3] {
        [self.snapshot, self.secrets, self.downloads]
    }

    pub fn read(&self) -> Result<Saved> {
        locking::settle(folder_of(&self.snapshot))?;
        let snapshot = self.read_snapshot()?;
        if !self.secrets.exists() {
            return Ok(Saved { snapshot, secrets: None });
        }
        let context = || format!("cannot use the secrets file {}", self.secrets.display());
        let secrets = parsed(&self.secrets, Secrets::parse).with_context(context)?;
        ensure!(
            secrets.account == snapshot.account,
            "{}: it is of account {}, not {}",
            context(),
            secrets.account,
            snapshot.account
        );
        Ok(Saved { snapshot, secrets: Some(secrets) })
    }

    fn read_snapshot(&self) -> Result<Snapshot> {
        let snapshot = parsed(&self.snapshot, Snapshot::parse);
        snapshot.with_context(|| format!("cannot use the snapshot {}", self.snapshot.display()))
    }
}

fn parsed<T>(path: &Path, parse: fn(&str) -> Result<T, FormatError>) -> Result<T> {
    Ok(parse(&read_text(path, MAX_BYTES)?)?)
}

pub struct SnapshotWriter {
    files: SnapshotFiles,
    /// That of the snapshot that was there at the start.
    account: Option<String>,
}

impl SnapshotWriter {
    /// Fails now if the snapshot could not be written later. It replaces nothing but an earlier snapshot.
    pub fn prepare(out: &Path) -> Result<Self> {
        let mut writer = Self { files: SnapshotFiles::new(out)?, account: None };
        locking::nearest_writable(folder_of(out)).with_context(|| writer.cannot_write())?;
        locking::settle(folder_of(out))?;
        writer.account = writer.earlier()?.map(|snapshot| snapshot.account);
        Ok(writer)
    }

    fn earlier(&self) -> Result<Option<Snapshot>> {
        let SnapshotFiles { snapshot, secrets, downloads } = &self.files;
        let is_empty = snapshot.metadata().is_ok_and(|found| found.is_file() && found.len() == 0);
        let earlier = self.files.read_snapshot().ok().filter(|_| snapshot.is_file());
        let mut taken = [secrets, downloads].into_iter().chain((!is_empty).then_some(snapshot));
        match taken.find(|path| path.exists() && earlier.is_none()) {
            Some(foreign) => {
                bail!("{} exists and is not part of a snapshot: choose another name with --out", foreign.display())
            }
            None => Ok(earlier),
        }
    }

    pub fn check_account(&self, account: &str) -> Result<()> {
        self.check_same(self.account.as_deref(), account)
    }

    fn check_same(&self, earlier: Option<&str>, account: &str) -> Result<()> {
        let Some(other) = earlier.filter(|earlier| *earlier != account) else { return Ok(()) };
        bail!(
            "{} is a snapshot of {other}, not of {account}: choose another name with --out",
            self.files.snapshot.display()
        )
    }

    pub async fn commit(&self, scan: &Scan, packages: &Packages) -> Result<()> {
        let folder = folder_of(&self.files.snapshot);
        fs::create_dir_all(folder).with_context(|| self.cannot_write())?;
        let locked = locking::lock(folder).await?;
        // Another scan may have taken the name meanwhile.
        let earlier = self.earlier()?;
        self.check_same(earlier.as_ref().map(|snapshot| &*snapshot.account), &scan.snapshot.account)?;
        let (before, now) =
            (earlier.as_ref().map(packages_of).transpose()?.unwrap_or_default(), packages_of(&scan.snapshot)?);
        drop(earlier);
        let SnapshotFiles { snapshot, secrets, downloads } = &self.files;
        let [snapshot, secrets, downloads] = [snapshot, secrets, downloads]
            .map(|path| path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        let found: Vec<_> = now.iter().filter_map(|name| Some((name, packages.find(name).ok()?))).collect();
        let has_secrets = !scan.secrets.values.is_empty();
        let write = || {
            let hidden = [has_secrets.then(|| secrets.clone()), (!found.is_empty()).then(|| format!("{downloads}/"))];
            gitignore::cover(folder, &hidden.into_iter().flatten().collect::<Vec<_>>())?;
            let mut transaction = locked.begin()?;
            transaction.write(&snapshot, false, |file| write_json(file, &scan.snapshot))?;
            if has_secrets {
                transaction.write(&secrets, true, |file| write_json(file, &scan.secrets))?;
            } else {
                transaction.remove(&secrets);
            }
            for (name, package) in &found {
                transaction.write(&format!("{downloads}/{name}"), false, |file| package.copy_to(file))?;
            }
            before.difference(&now).for_each(|name| transaction.remove(&format!("{downloads}/{name}")));
            transaction.commit()
        };
        write().with_context(|| self.cannot_write())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.files.snapshot.display())
    }
}

/// Their names, in either format.
fn packages_of(snapshot: &Snapshot) -> Result<BTreeSet<String>, FormatError> {
    let all = snapshot.resources.iter().chain(snapshot.cloudformation.iter().flat_map(|section| &section.resources));
    let with_files = all.filter(|resource| resource.config.json().contains("$file"));
    Ok(with_files.map(unclick_model::Resource::files).collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

fn write_json(file: &mut File, content: &impl Serialize) -> io::Result<()> {
    let mut file = BufWriter::new(file);
    serde_json::to_writer_pretty(&mut file, content)?;
    writeln!(file)?;
    file.flush()
}
