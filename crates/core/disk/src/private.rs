//! Files and folders that only their owner can open.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::Path;

use tempfile::TempDir;

/// Creates an empty file that only its owner can open. It never replaces one, nor follows a link.
pub fn create_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(path)?;
    #[cfg(windows)]
    restrict(path, "F")?;
    Ok(file)
}

/// Creates a folder that only its owner can open, and any missing parents. One that exists is no error.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)?;
    #[cfg(windows)]
    restrict(path, INHERITED_FULL_CONTROL)?;
    Ok(())
}

/// A new folder in `parent`, which is removed when it is dropped.
pub fn private_temporary_folder(parent: &Path) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix("unclick-").tempdir_in(parent)?;
    #[cfg(windows)]
    restrict(folder.path(), INHERITED_FULL_CONTROL)?;
    Ok(folder)
}

#[cfg(windows)]
const INHERITED_FULL_CONTROL: &str = "(OI)(CI)F";

/// Drops what it inherits, and grants `rights` to whoever owns it.
#[cfg(windows)]
fn restrict(path: &Path, rights: &str) -> io::Result<()> {
    const OWNER_RIGHTS: &str = "*S-1-3-4";
    let done = std::process::Command::new("icacls")
        .arg(std::path::absolute(path)?)
        .args(["/inheritance:r", "/grant:r", &format!("{OWNER_RIGHTS}:{rights}")])
        .output()?;
    if done.status.success() {
        return Ok(());
    }
    Err(io::Error::other(format!("icacls cannot make it private: {}", String::from_utf8_lossy(&done.stderr).trim())))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn nobody_else_has_any_permission_and_nothing_is_replaced() {
        let top = private_temporary_folder(&std::env::temp_dir()).unwrap();
        let (folder, file) = (top.path().join("a/b"), top.path().join("a/b/c"));
        create_private_folder(&folder).unwrap();
        create_private(&file).unwrap();
        let modes = [top.path(), &folder, &file].map(|path| path.metadata().unwrap().permissions().mode() & 0o777);
        assert_eq!(modes, [0o700, 0o700, 0o600]);
        assert_eq!(create_private(&file).unwrap_err().kind(), io::ErrorKind::AlreadyExists);
    }
}
