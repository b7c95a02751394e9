//! A snapshot on disk, with its secrets and downloads beside it.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use unclick_model::{FormatError, Scan, Secrets, Snapshot};

use crate::writing::staging::{self, Stage};
use unclick_disk::read_text;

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

    pub fn read(&self) -> Result<(Snapshot, Option<Secrets>)> {
        let snapshot = self.read_snapshot()?;
        if !self.secrets.exists() {
            return Ok((snapshot, None));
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
        Ok((snapshot, Some(secrets)))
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
}

impl SnapshotWriter {
    /// Fails now if the snapshot could not be written later. It replaces nothing but an earlier snapshot.
    pub fn prepare(out: &Path) -> Result<Self> {
        let files = SnapshotFiles::new(out)?;
        let is_empty = out.metadata().is_ok_and(|found| found.is_file() && found.len() == 0);
        let is_ours = out.is_file() && !is_empty && files.read_snapshot().is_ok();
        let taken = [&files.secrets, &files.downloads].into_iter().chain((!is_empty).then_some(&files.snapshot));
        if let Some(foreign) = taken.into_iter().find(|path| path.exists() && !is_ours) {
            bail!("{} exists and is not part of a snapshot: choose another name with --out", foreign.display());
        }
        let writer = Self { files };
        writer.stage().with_context(|| writer.cannot_write())?;
        Ok(writer)
    }

    pub fn commit(self, scan: &Scan, downloads: Option<&Path>) -> Result<()> {
        self.write(scan, downloads).with_context(|| self.cannot_write())
    }

    fn stage(&self) -> std::io::Result<Stage> {
        staging::stage_in(self.files.snapshot.parent().unwrap_or(&self.files.snapshot))
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.files.snapshot.display())
    }

    fn write(&self, scan: &Scan, downloads: Option<&Path>) -> Result<()> {
        let stage = self.stage()?;
        let [snapshot, secrets, files] = ["snapshot", "secrets", "files"].map(|name| stage.path().join(name));
        write_json(&snapshot, &scan.snapshot, false)?;
        write_json(&secrets, &scan.secrets, true)?;
        for download in downloads.map(fs::read_dir).transpose()?.into_iter().flatten() {
            let download = download?;
            fs::create_dir_all(&files)?;
            staging::copy(&download.path(), &files.join(download.file_name()))?;
        }
        self.files.snapshot.parent().map_or(Ok(()), fs::create_dir_all)?;
        let companions = [
            (&secrets, &self.files.secrets, !scan.secrets.values.is_empty()),
            (&files, &self.files.downloads, files.exists()),
        ];
        for (staged, destination, wanted) in companions {
            staging::remove(destination)?;
            if wanted {
                fs::rename(staged, destination)?;
            }
        }
        Ok(fs::rename(snapshot, &self.files.snapshot)?)
    }
}

fn write_json(path: &Path, content: &impl Serialize, private: bool) -> Result<()> {
    let mut file = BufWriter::new(staging::create(path, private)?);
    serde_json::to_writer_pretty(&mut file, content)?;
    writeln!(file)?;
    Ok(file.flush()?)
}
