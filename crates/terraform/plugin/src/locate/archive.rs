//! Unpacks a provider's zip so that its folder appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::mirror;
use crate::error::Error;

/// The largest providers unpack to a little over 1 GiB.
const LARGEST_UNPACKED: u64 = 4 << 30;

/// Unpacks provider `name` as `folder`, and returns its executable. `label` names the zip in an error.
pub fn unpack(zip: File, label: &str, name: &str, folder: &Path) -> Result<PathBuf, Error> {
    let failed = |reason| Error::Archive { file: label.to_owned(), reason };
    let no_executable = || failed(format!("it holds no terraform-provider-{name}"));

    let parent = folder.parent().unwrap_or(folder);
    fs::create_dir_all(parent).map_err(Error::io("create", parent))?;
    let staging = tempfile::tempdir_in(parent).map_err(Error::io("write in", parent))?;
    extract(BufReader::new(zip), staging.path(), LARGEST_UNPACKED).map_err(|error| failed(error.to_string()))?;
    let executable = mirror::executable(staging.path(), name).ok_or_else(no_executable)?;
    make_executable(&executable).map_err(Error::io("set the permissions of", &executable))?;

    // If another run got there first, its copy is as good as ours.
    let is_in_place = || mirror::executable(folder, name).is_some();
    if fs::rename(staging.path(), folder).is_err() && !is_in_place() {
        // The existing folder has no executable, so it is replaced.
        let _ = fs::remove_dir_all(folder);
        fs::rename(staging.path(), folder).map_err(Error::io("create", folder))?;
    }
    mirror::executable(folder, name).ok_or_else(no_executable)
}

fn extract(zip: impl Read + Seek, folder: &Path, limit: u64) -> io::Result<()> {
    let mut archive = ZipArchive::new(zip)?;
    let mut room = limit;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let Some(path) = entry.enclosed_name().filter(|_| !entry.is_symlink()) else {
            let name = String::from_utf8_lossy(entry.name_raw());
            return Err(io::Error::other(format!("{name} is a link, or leads out of the archive")));
        };
        if entry.is_dir() {
            continue;
        }
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let mut file = BufWriter::with_capacity(1 << 20, File::create(path)?);
        // The sizes that a zip states need not be true, so count what comes out.
        let written = io::copy(&mut entry.by_ref().take(room + 1), &mut file)?;
        room = room.checked_sub(written).ok_or_else(|| io::Error::other(format!("it holds over {limit} bytes")))?;
        // Without a sync, a power cut could leave an empty file under the final name.
        file.into_inner()?.sync_all()?;
    }
    Ok(())
}

/// A zip made on Windows carries no permissions.
fn make_executable(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    let permissions = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    #[cfg(not(unix))]
    let permissions = fs::metadata(path)?.permissions();
    fs::set_permissions(path, permissions)
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    fn zip_of(files: &[(&str, usize)]) -> Cursor<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, size) in files {
            zip.start_file(*name, SimpleFileOptions::default()).unwrap();
            zip.write_all(&vec![0; *size]).unwrap();
        }
        zip.finish().unwrap()
    }

    #[test]
    fn the_limit_counts_all_files_together() {
        let dir = tempfile::tempdir().unwrap();
        extract(zip_of(&[("a", 600), ("docs/b", 400)]), dir.path(), 1000).unwrap();
        assert_eq!(fs::metadata(dir.path().join("docs/b")).unwrap().len(), 400);
        let error = extract(zip_of(&[("a", 600), ("b", 401)]), dir.path(), 1000).unwrap_err();
        assert_eq!(error.to_string(), "it holds over 1000 bytes");
    }

    #[test]
    fn nothing_is_written_outside_the_folder() {
        let dir = tempfile::tempdir().unwrap();
        let (inside, outside) = (dir.path().join("inside"), dir.path().join("outside"));
        let error = extract(zip_of(&[("../outside", 1)]), &inside, 1000).unwrap_err();
        assert!(error.to_string().starts_with("../outside is a link, or leads out"), "{error}");
        // Whether an absolute name is refused or made relative is up to the zip crate.
        let _ = extract(zip_of(&[(outside.to_str().unwrap(), 1)]), &inside, 1000);
        assert!(!outside.exists());
    }

    #[test]
    fn a_link_is_refused() {
        let dir = tempfile::tempdir().unwrap();
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.add_symlink("link", "target", SimpleFileOptions::default()).unwrap();
        assert!(extract(zip.finish().unwrap(), dir.path(), 1000).unwrap_err().to_string().contains("is a link"));
    }
}
