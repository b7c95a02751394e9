//! The output folder. A run changes it wholly or not at all, and replaces only what an earlier run wrote and nobody has
//! changed. What it could not make again stays.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use unclick_disk::{LockedFolder, Transaction, backup_path, gitignore, hash, read_text};
use unclick_model::program::File;

use crate::console;
use crate::packages::Package;
use crate::writing::locking::{self, cannot_write, nearest_writable};
use crate::writing::manifest::{self, Manifest, has_hash, holds_secrets, name_of};
use crate::writing::{names, secret_values};

const README: &str = "README.md";
const OTHER_README: &str = "README.unclick.md";
/// How the names start of what a new repository may hold before its first import, besides hidden files.
const AT_HOME: [&str; 8] =
    ["readme", "license", "licence", "unclick", "backend.", "thumbs.db", "desktop.ini", "lost+found"];
const MAX_SECRETS_BYTES: u64 = 1 << 30;

pub struct Folder {
    pub out: PathBuf,
    /// None while it does not exist.
    locked: Option<LockedFolder>,
    pub earlier: Manifest,
    /// How the names start of the run's own inputs that lie in it, such as a state with its backups.
    inputs: Vec<String>,
}

/// All that a run puts in the folder, with paths from its top.
#[derive(Default)]
pub struct Contents<'a> {
    /// By subfolder.
    pub accounts: BTreeMap<String, String>,
    pub files: Vec<File>,
    pub packages: Vec<(String, &'a Package)>,
    /// The variables and parameters whose values may be in an old file of secrets, and are in no new one.
    pub wanted: BTreeSet<String>,
}

/// A file that is replaced after all the others, and how.
pub type Last<'a> = Option<(&'a Path, Box<dyn FnOnce() -> Result<()> + 'a>)>;

impl Folder {
    /// Keeps other runs out of it from now on, and fails now if it could not be written later.
    pub async fn open(out: &Path, inputs: Vec<String>) -> Result<Self> {
        let mut folder = Self { out: out.to_owned(), locked: None, earlier: Manifest::default(), inputs };
        folder.check().await?;
        Ok(folder)
    }

    /// A scan takes long enough for someone to make the folder, or to edit a file in it.
    pub async fn check(&mut self) -> Result<()> {
        let nearest = nearest_writable(&self.out).with_context(|| cannot_write(&self.out))?;
        if self.locked.is_none() && nearest == self.out {
            self.locked = Some(locking::lock(&self.out).await?);
        }
        // A run that was killed while it made the folder leaves its work above it.
        locking::settle(if nearest == self.out { unclick_disk::folder_of(&self.out) } else { nearest }).ok();
        let Some(earlier) = Manifest::read(&self.out)? else { return self.check_new() };
        let is_edited = |path: &&String| self.out.join(path).exists() && !earlier.vouches_for(&self.out, path);
        if let Some(path) = earlier.sha256.keys().filter(|path| !may_be_edited(path)).find(is_edited) {
            bail!(self.refusal(path, "was edited"));
        }
        self.earlier = earlier;
        Ok(())
    }

    /// So that a slip of the finger spreads no code over a folder that is for something else.
    fn check_new(&self) -> Result<()> {
        let entries = fs::read_dir(&self.out).into_iter().flatten().flatten();
        let names: BTreeSet<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        let is_at_home = |name: &&String| {
            name.starts_with('.')
                || AT_HOME.iter().any(|start| name.to_lowercase().starts_with(start))
                || self.inputs.iter().any(|start| name.starts_with(start))
        };
        names.iter().find(|name| !is_at_home(name)).map_or(Ok(()), |name| bail!(self.refusal(name, "is not unclick's")))
    }

    fn refusal(&self, path: &str, fault: &str) -> String {
        format!(
            "{} is not empty, and {path} in it {fault}: choose another folder with --out, or add to a Terraform project with --append",
            self.out.display()
        )
    }

    pub fn check_accounts(&self, accounts: &[&str]) -> Result<()> {
        let Some(other) = self.earlier.accounts.values().find(|earlier| !accounts.contains(&earlier.as_str())) else {
            return Ok(());
        };
        bail!(
            "{} holds the code of {other}, not of {}: choose another folder with --out",
            self.out.display(),
            accounts.join(" or ")
        )
    }

    /// Those that an earlier run wrote, which may have edits.
    pub fn name_maps(&self) -> BTreeSet<PathBuf> {
        let maps = self.earlier.sha256.keys().filter(|path| name_of(path) == names::FILE);
        maps.map(|path| self.out.join(path)).filter(|path| path.is_file()).collect()
    }

    pub async fn write(&self, contents: Contents<'_>, last: Last<'_>) -> Result<()> {
        let above;
        let locked = if let Some(locked) = &self.locked {
            locked
        } else {
            above = locking::lock(nearest_writable(&self.out).with_context(|| cannot_write(&self.out))?).await?;
            ensure!(!self.out.exists(), "{}: another run has just made it", cannot_write(&self.out));
            &above
        };
        let transaction = locked.begin().with_context(|| cannot_write(&self.out))?;
        let manifest = Manifest::new(contents.accounts.clone());
        let mut change = Change { folder: self, transaction, manifest, remarks: Vec::new() };
        change.stage(&contents)?;
        let Change { transaction, remarks, .. } = change;
        match last {
            _ if self.locked.is_none() => {
                transaction.commit_as(&self.out).with_context(|| cannot_write(&self.out))?;
                last.map_or(Ok(()), |(_, replace)| replace())?;
            }
            Some((path, replace)) => transaction.commit_with(Some(path), replace)?,
            None => transaction.commit().with_context(|| cannot_write(&self.out))?,
        }
        remarks.iter().for_each(|remark| console::warn(remark));
        Ok(())
    }
}

fn is_state(path: &str) -> bool {
    name_of(path).contains(".tfstate")
}

fn is_package(path: &str) -> bool {
    Path::new(path).extension().is_some_and(|extension| extension == "zip")
}

/// An edit of one of these is kept, and stops no run.
fn may_be_edited(path: &str) -> bool {
    [gitignore::FILE, README, names::FILE].contains(&name_of(path)) || is_state(path) || is_package(path)
}

/// The folder's change while it is put together.
struct Change<'a> {
    folder: &'a Folder,
    transaction: Transaction<'a>,
    manifest: Manifest,
    /// To be said once the change is made.
    remarks: Vec<String>,
}

impl Change<'_> {
    /// Each `.gitignore` comes before what it hides.
    fn stage(&mut self, contents: &Contents) -> Result<()> {
        let (ignores, files): (Vec<&File>, Vec<&File>) =
            contents.files.iter().partition(|file| name_of(&file.path) == gitignore::FILE);
        let (secrets, files): (Vec<&File>, Vec<&File>) = files.into_iter().partition(|file| holds_secrets(&file.path));
        let earlier = &self.folder.earlier;
        let secret_paths: BTreeSet<&String> = secrets.iter().map(|file| &file.path).chain(&earlier.secrets).collect();
        let private = files.iter().filter(|file| file.private).map(|file| &file.path);
        let packages = contents.packages.iter().map(|(path, _)| path);
        // A snapshot's own packages may lie here too.
        let saved = self.folder.inputs.iter().filter(|name| self.path(name).is_dir()).map(|name| format!("{name}/"));
        let hidden: Vec<String> =
            private.chain(packages).chain(secret_paths.iter().copied()).cloned().chain(saved).collect();
        ignores.iter().try_for_each(|file| self.gitignore(file, &hidden))?;
        files.iter().try_for_each(|file| self.file(file))?;
        secret_paths.iter().try_for_each(|path| self.secrets(path, &secrets, &contents.wanted))?;
        contents.packages.iter().try_for_each(|(path, package)| self.package(path, package))?;
        self.remove_outdated();
        let manifest = self.manifest.json()?;
        if !has_hash(&self.path(manifest::FILE), &hash(manifest.as_bytes())?) {
            self.put(manifest::FILE, manifest.as_bytes(), false)?;
        }
        Ok(())
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.out.join(path)
    }

    /// Whether nothing is lost if the file is replaced.
    fn is_free(&self, path: &str) -> bool {
        self.path(path).symlink_metadata().is_err() || self.folder.earlier.vouches_for(&self.folder.out, path)
    }

    fn put(&mut self, path: &str, content: &[u8], is_private: bool) -> Result<String> {
        let written = self.transaction.write(path, is_private, |file| file.write_all(content));
        written.with_context(|| cannot_write(&self.folder.out))
    }

    fn file(&mut self, File { path, text, private }: &File) -> Result<()> {
        let sha256 = hash(text.as_bytes())?;
        let is_edited_map = name_of(path) == names::FILE && self.folder.earlier.sha256.contains_key(path);
        if has_hash(&self.path(path), &sha256) {
            // It keeps its time and its line ends.
        } else if self.is_free(path) || is_edited_map {
            self.put(path, text.as_bytes(), *private)?;
        } else if let Some(folder) = path.strip_suffix(README) {
            return self.file(&File { path: format!("{folder}{OTHER_README}"), text: text.clone(), private: false });
        } else {
            let was_ours = self.folder.earlier.sha256.contains_key(path);
            bail!(self.folder.refusal(path, if was_ours { "was edited" } else { "is not unclick's" }));
        }
        self.manifest.sha256.insert(path.clone(), sha256);
        Ok(())
    }

    fn gitignore(&mut self, file: &File, hidden: &[String]) -> Result<()> {
        let subfolder = file.path.trim_end_matches(gitignore::FILE);
        let cannot = || format!("cannot add to {}", self.path(&file.path).display());
        let is_free = self.is_free(&file.path);
        let old = if is_free {
            file.text.clone().into()
        } else {
            gitignore::read(&self.path(subfolder)).with_context(cannot)?
        };
        let patterns: Vec<&str> = file.text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
        let left = self.folder.earlier.sha256.keys().filter(|path| is_state(path) || is_package(path));
        let paths = hidden.iter().chain(left).filter_map(|path| Some(path.strip_prefix(subfolder)?.to_owned()));
        let addition = gitignore::addition(&old, &patterns, &paths.collect::<Vec<_>>());
        if is_free {
            return self.file(&File { path: file.path.clone(), text: file.text.clone() + &addition, private: false });
        }
        if !addition.is_empty() {
            self.put(&file.path, &[&old, addition.as_bytes()].concat(), false)?;
        }
        Ok(())
    }

    fn secrets(&mut self, path: &str, all_new: &[&File], wanted: &BTreeSet<String>) -> Result<()> {
        let (place, new) = (self.path(path), all_new.iter().find(|file| file.path == path).map(|file| &*file.text));
        let cannot = || format!("cannot keep the values in {}", place.display());
        let old = place.exists().then(|| read_text(&place, MAX_SECRETS_BYTES)).transpose().with_context(cannot)?;
        let is_elsewhere = |value: &str| all_new.iter().any(|file| file.text.contains(value));
        let texts = (old.as_deref().unwrap_or_default(), new);
        let merged = secret_values::merge(path, texts, wanted, is_elsewhere).with_context(cannot)?;
        if let Some(old) = old.as_ref().filter(|_| merged.needs_backup) {
            let backup = backup_path(&place);
            let name = backup.file_name().unwrap_or_default().to_string_lossy();
            self.put(&format!("{}{name}", path.trim_end_matches(name_of(path))), old.as_bytes(), true)?;
            self.remarks.push(format!("{} held more than the new code uses, and is kept as {name}", place.display()));
        }
        match merged.text {
            Some(text) => {
                if old.is_none_or(|old| old.replace("\r\n", "\n") != text) {
                    self.put(path, text.as_bytes(), true)?;
                }
                self.manifest.secrets.insert(path.to_owned());
            }
            None => self.transaction.remove(path),
        }
        Ok(())
    }

    fn package(&mut self, path: &str, package: &Package) -> Result<()> {
        let place = self.path(path);
        if !has_hash(&place, package.sha256()) {
            if !self.is_free(path) {
                self.remarks
                    .push(format!("{} is not the package that is deployed, and stays as it is", place.display()));
                return Ok(());
            }
            let written = self.transaction.write(path, false, |file| package.copy_to(file));
            written.with_context(|| cannot_write(&self.folder.out))?;
        }
        self.manifest.sha256.insert(path.to_owned(), package.sha256().to_owned());
        Ok(())
    }

    /// A package may be the last copy of a function that is gone, so it stays, and so does what hides it.
    fn remove_outdated(&mut self) {
        let Folder { out, earlier, inputs, .. } = self.folder;
        for (path, sha256) in &earlier.sha256 {
            let is_ours = earlier.vouches_for(out, path) || name_of(path) == names::FILE;
            if self.manifest.sha256.contains_key(path) || inputs.contains(path) {
                continue;
            }
            if is_package(path) || name_of(path) == gitignore::FILE {
                let is_missing_package = is_package(path) && !out.join(path).exists();
                self.manifest.sha256.extend((is_ours || is_missing_package).then(|| (path.clone(), sha256.clone())));
            } else if is_ours {
                self.transaction.remove(path);
            }
        }
    }
}
