use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use tempfile::TempDir;
use unclick_state::{Error, MAX_BYTES, State, StateFile};

use crate::samples::{document, resource, toys};

fn folder_with_state() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("terraform.tfstate");
    fs::write(&path, document(&json!([])).to_string()).unwrap();
    (folder, path)
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// The backup's path and the new text.
fn merge(path: &Path, address: &str) -> (PathBuf, String) {
    let file = StateFile::read(path).unwrap();
    let mut state = file.state().unwrap();
    state.add(toys(&[address], None)).unwrap();
    file.check_unchanged().unwrap();
    (file.overwrite(&state).unwrap(), state.to_json())
}

#[test]
fn each_overwrite_leaves_a_backup_of_its_own_and_nothing_else() {
    let (folder, path) = folder_with_state();
    let mut expected = contents(folder.path());
    for address in ["toy_box.a", "toy_box.b", "toy_box.c"] {
        let (backup, text) = merge(&path, address);
        let name = backup.file_name().unwrap().to_str().unwrap();
        name.strip_prefix("terraform.tfstate.").unwrap().strip_suffix(".backup").unwrap().parse::<u64>().unwrap();
        let old = expected.insert(path.clone(), text.into()).unwrap();
        assert!(expected.insert(backup, old).is_none());
    }
    assert_eq!(contents(folder.path()), expected);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_the_files_are_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let ((_folder, path), elsewhere) = (folder_with_state(), TempDir::new().unwrap());
    let link = elsewhere.path().join("link.tfstate");
    symlink(&path, &link).unwrap();
    let (backup, text) = merge(&link, "toy_box.a");
    assert!(link.is_symlink() && contents(elsewhere.path()).len() == 1);
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    for file in [&path, &backup] {
        assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o600);
    }
    fs::write(path.with_file_name(".terraform.tfstate.lock.info"), "").unwrap();
    assert!(matches!(StateFile::read(&link), Err(Error::Locked(_))));
}

#[test]
fn a_file_that_changed_or_went_is_left_alone() {
    let (folder, path) = folder_with_state();
    let file = StateFile::read(&path).unwrap();
    let raise = || fs::write(&path, fs::read_to_string(&path).unwrap().replace(":7", ":8"));
    for change in [&raise as &dyn Fn() -> _, &|| fs::remove_file(&path)] {
        change().unwrap();
        let before = contents(folder.path());
        assert!(matches!(file.check_unchanged(), Err(Error::Changed)));
        assert!(matches!(file.overwrite(&State::default()), Err(Error::Changed)));
        assert_eq!(contents(folder.path()), before);
    }
}

#[test]
fn a_lock_note_is_honoured_and_says_who() {
    let (folder, path) = folder_with_state();
    let file = StateFile::read(&path).unwrap();
    let note = json!({"Who": "ann@desk", "Operation": "OperationTypeApply", "Created": "2026-01-02T03:04:05Z"});
    fs::write(folder.path().join(".terraform.tfstate.lock.info"), note.to_string()).unwrap();
    let before = contents(folder.path());
    for error in [StateFile::read(&path).err(), file.check_unchanged().err(), file.overwrite(&State::default()).err()] {
        assert!(error.unwrap().to_string().contains("locked by ann@desk for apply since 2026-01-02T03:04:05Z"));
    }
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn a_failure_after_the_backup_leaves_nothing_behind() {
    let (folder, path) = folder_with_state();
    let obstacle = path.with_added_extension("unclick.tmp");
    let before = contents(folder.path());
    fs::create_dir(&obstacle).unwrap();
    let message = StateFile::read(&path).unwrap().overwrite(&State::default()).unwrap_err().to_string();
    fs::remove_dir(obstacle).unwrap();
    assert!(message.starts_with("cannot write") && message.contains(".tmp"), "{message}");
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn a_damaged_foreign_or_too_new_state_is_not_replaced() {
    let whole = document(&json!([resource("a", &json!([{}]))])).to_string();
    for (text, cause) in [
        (&whole[..whole.len() - 9], "damaged: it is cut short"),
        (&whole.replace(r#""lineage""#, r#""linage""#), "damaged: it has no lineage"),
        ("notes", "not a Terraform state"),
        (r#"{"version": 3, "deployment": {"resources": []}}"#, "not a Terraform state"),
        (&whole.replace(r#""version":4"#, r#""version":5"#), "too new"),
        (r#"{"version": 3, "modules": []}"#, "only version 4"),
    ] {
        let (folder, path) = folder_with_state();
        fs::write(&path, text).unwrap();
        let file = StateFile::read(&path).unwrap();
        for error in [file.state().unwrap_err(), file.overwrite(&State::default()).unwrap_err()] {
            assert!(error.to_string().contains(cause), "{text}: {error}");
        }
        assert_eq!(contents(folder.path()), [(path, text.into())].into());
    }
}

#[test]
fn a_folder_or_a_huge_file_is_not_read() {
    let (folder, path) = folder_with_state();
    assert!(StateFile::read(folder.path()).unwrap_err().to_string().contains("not a regular file"));
    fs::File::create(&path).unwrap().set_len(MAX_BYTES + 1).unwrap();
    assert!(matches!(StateFile::read(&path), Err(Error::TooLarge)));
}
