//! Shows the edited files, and puts them in place: all of them or none.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unclick_changes::{EditedFile, Place};
use unclick_diff::HIDDEN;
use unclick_disk::{decode, folder_of, gitignore};
use unclick_edit::{Edited, relative_path};

use crate::packages::Package;
use crate::writing::locking;

const MAX_BYTES: u64 = 64 << 20;
/// A shorter secret could be a part of any line by chance.
const MIN_HIDDEN_LENGTH: usize = 4;

/// The package of a new function, and where it goes in its root module.
pub struct NewPackage {
    pub root: PathBuf,
    pub path: String,
    pub package: Package,
}

/// Spells paths as the user did: from the current folder, or whole.
pub struct Paths {
    /// The folder that the user named, without links.
    pub top: PathBuf,
    current: Option<PathBuf>,
}

impl Paths {
    pub fn new(top: &Path) -> Result<Self> {
        ensure!(top.is_dir(), "there is no such folder");
        let current = top.is_relative().then(|| Path::new(".").canonicalize()).transpose()?;
        Ok(Self { top: top.canonicalize()?, current })
    }

    pub fn spelt(&self, path: &Path) -> String {
        self.current.as_ref().map_or_else(|| path.display().to_string(), |current| relative_path(current, path))
    }

    pub fn place(&self, place: Option<(PathBuf, usize)>) -> Option<Place> {
        place.map(|(path, line)| Place { file: self.spelt(&path), line })
    }

    /// A line that goes may hold a secret which someone once wrote into the code.
    pub fn shown(&self, file: &Edited, secrets: &[String]) -> EditedFile {
        let mark = if file.mark.encode("").is_empty() { "" } else { "\u{feff}" };
        let hidden = secrets.iter().filter(|secret| secret.len() >= MIN_HIDDEN_LENGTH);
        let shown =
            |text: &str| hidden.clone().fold(format!("{mark}{text}"), |text, secret| text.replace(secret, HIDDEN));
        let texts =
            (!file.holds_secrets).then(|| [file.old.as_deref().map(shown).unwrap_or_default(), shown(&file.new)]);
        EditedFile { path: self.spelt(&file.path), texts }
    }
}

/// Adds the lines that a `.gitignore` needs for the private files. They come first, so that they are written first.
pub fn keep_out_of_git(edited: &mut Vec<Edited>, packages: &[NewPackage]) -> Result<()> {
    let mut private: BTreeMap<PathBuf, Vec<String>> = BTreeMap::new();
    for Edited { path, .. } in edited.iter().filter(|file| file.is_private && file.old.is_none()) {
        private.entry(folder_of(path).to_owned()).or_default().push(relative_path(folder_of(path), path));
    }
    packages.iter().for_each(|new| private.entry(new.root.clone()).or_default().push(new.path.clone()));
    for (folder, names) in &private {
        let (path, old) = (folder.join(gitignore::FILE), gitignore::read(folder)?);
        let (addition, text) = (gitignore::addition(&old, &[], names), decode(&old));
        ensure!(addition.is_empty() || !text.is_malformed, "cannot add to {}: it is not in UTF-8", path.display());
        let (old, new) = (path.exists().then(|| text.content.to_string()), format!("{}{addition}", text.content));
        edited.splice(
            0..0,
            (!addition.is_empty()).then_some(Edited {
                path,
                old,
                new,
                mark: text.mark,
                is_private: false,
                holds_secrets: false,
            }),
        );
    }
    Ok(())
}

pub async fn replace(top: &Path, edited: &[Edited], packages: &[NewPackage]) -> Result<()> {
    if edited.is_empty() {
        return Ok(());
    }
    let holder = top.ancestors().find(|above| edited.iter().all(|file| file.path.starts_with(above))).unwrap_or(top);
    let (cannot, locked) = (|| locking::cannot_write(holder), locking::lock(holder).await?);
    let mut transaction = locked.begin().with_context(cannot)?;
    for Edited { path, old, new, mark, is_private, .. } in edited {
        let now = unclick_disk::read_bytes(path, MAX_BYTES).ok();
        ensure!(
            now == old.as_ref().map(|old| mark.encode(old)),
            "{} was changed during the run, so nothing is edited",
            path.display()
        );
        let within = relative_path(holder, path);
        if new.trim().is_empty() && path.extension().is_some_and(|ending| ending == "tf") {
            transaction.remove(&within);
            continue;
        }
        let fill = |file: &mut fs::File| {
            file.write_all(&mark.encode(new))?;
            let permissions = fs::metadata(path).ok().filter(|_| !is_private).map(|old| old.permissions());
            permissions.map_or(io::Result::Ok(()), |permissions| file.set_permissions(permissions))
        };
        transaction.write(&within, *is_private, fill).with_context(cannot)?;
    }
    for NewPackage { root, path, package } in packages {
        let within = relative_path(holder, &root.join(path));
        transaction.write(&within, false, |file| package.copy_to(file)).with_context(cannot)?;
    }
    transaction.commit().with_context(cannot)
}
