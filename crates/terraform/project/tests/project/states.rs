use std::path::Path;

use crate::folder::{Folder, joined, read};

fn states(files: &[(&str, &str)]) -> Result<String, String> {
    let folder = Folder::new(files);
    let states = read(&folder).states(Some(Path::new("no-such-program"))).map_err(|error| error.to_string())?;
    Ok(joined(states.iter().map(|state| {
        let path = state.path.as_deref().and_then(|path| path.strip_prefix(folder.path()).ok()).expect("a local path");
        let mark = if state.is_current { "*" } else { "" };
        format!("{mark}{}:{}:{}", state.workspace, path.display(), String::from_utf8_lossy(&state.bytes))
    })))
}

#[test]
fn local_states_are_read_directly() {
    assert_eq!(states(&[]).unwrap(), "");
    let workspaces = [
        ("terraform.tfstate", "a"),
        ("terraform.tfstate.d/blue/terraform.tfstate", "b"),
        ("terraform.tfstate.d/empty/terraform.tfstate", ""),
        (".terraform/environment", "blue"),
    ];
    assert_eq!(
        states(&workspaces).unwrap(),
        "*blue:terraform.tfstate.d/blue/terraform.tfstate:b default:terraform.tfstate:a empty:terraform.tfstate.d/empty/terraform.tfstate:"
    );

    let code = ("main.tf", "terraform {\nbackend \"local\" { path = \"written\" }\n}");
    let record = (".terraform/terraform.tfstate", r#"{"backend": {"type": "local", "config": {"path": "given"}}}"#);
    assert_eq!(states(&[code, ("written", "a"), ("given", "b")]).unwrap(), "*default:written:a");
    assert_eq!(states(&[code, ("written", "a"), ("given", "b"), record]).unwrap(), "*default:given:b");
}

#[test]
fn a_file_left_beside_another_backend_is_not_its_state() {
    let (code, left) = (("main.tf.json", r#"{"terraform": {"backend": {"http": {}}}}"#), ("terraform.tfstate", "old"));
    let record = (".terraform/terraform.tfstate", r#"{"backend": {"type": "http"}}"#);
    assert!(
        states(&[code, left])
            .unwrap_err()
            .ends_with("has not been initialised: run `no-such-program init` there first")
    );
    assert!(states(&[code, left, record]).unwrap_err().starts_with("cannot run no-such-program: "));
    assert!(states(&[left, record]).unwrap_err().starts_with("cannot run no-such-program: "));
}

#[test]
fn the_program_is_the_one_that_the_project_shows_signs_of() {
    let code = "terraform {\nbackend \"http\" {}\n}";
    let asked = |files: &[(&str, &str)]| read(&Folder::new(files)).states(None).err().unwrap().to_string();
    let locked = |host| asked(&[("main.tf", code), (".terraform.lock.hcl", &format!("provider \"{host}/a/b\" {{}}"))]);
    assert!(locked("registry.terraform.io").contains("`terraform init`"));
    assert!(locked("registry.opentofu.org").contains("`tofu init`"));
    assert!(asked(&[("main.tofu", code)]).contains("`tofu init`"));
}
