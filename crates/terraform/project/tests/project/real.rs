//! Against Terraform and OpenTofu themselves, with no network.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use serde_json::{Value, json};
use unclick_testkit::{TOOLS, Tool, serve};

use crate::folder::{Folder, at, joined, read};
use crate::{addresses, outputs, providers};

/// Each with a script for the project to run, which seals it off. Its missing settings file causes a warning.
fn tools() -> [(Tool, PathBuf); 2] {
    TOOLS.map(Tool::new).map(|tool| {
        let sealed = tool.command(&tool.home, "");
        let variables = joined(
            sealed.get_envs().filter_map(|(name, value)| Some(format!("{}='{}'", name.display(), value?.display()))),
        );
        let script = format!(
            "#!/bin/sh\nexec env -i {variables} TF_CLI_CONFIG_FILE='{}/absent' TF_WORKSPACE=\"$TF_WORKSPACE\" \
             TF_INPUT=\"$TF_INPUT\" '{}' \"$@\"\n",
            tool.home.path().display(),
            sealed.get_program().display()
        );
        let path = tool.home.write(tool.name, &script);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).expect("a script that runs");
        (tool, path)
    })
}

fn run(tool: &Tool, folder: &Folder, commands: &[&str]) {
    commands.iter().for_each(|arguments| drop(tool.run(folder, arguments)));
}

/// When each file and folder last changed.
fn stamps(path: &Path) -> BTreeMap<PathBuf, SystemTime> {
    let inside = fs::read_dir(path).into_iter().flatten().flatten().flat_map(|entry| stamps(&entry.path()));
    inside
        .chain([(path.to_owned(), path.metadata().and_then(|metadata| metadata.modified()).expect("a time"))])
        .collect()
}

/// The address behind each id.
fn owners(folder: &Folder) -> BTreeMap<String, String> {
    let states = read(folder).states(None).expect("a local state");
    let objects = unclick_state::read_managed(&states[0].bytes, "").expect("a valid state");
    objects.iter().map(|object| (object.attributes["id"].to_string(), object.address.to_string())).collect()
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn every_reference_evaluates_to_its_attribute() {
    for (tool, program) in tools() {
        let folder = outputs::cases();
        run(&tool, &folder, &["get", "apply -auto-approve"]);
        let project = read(&folder);
        let objects = unclick_state::read_managed(&project.states(None).unwrap()[0].bytes, "").unwrap();
        let (mut references, mut expected) = (Vec::new(), Vec::new());
        for object in objects {
            assert!(project.declares(&object.address), "{}", object.address);
            for (attribute, reference) in project.outputs(&object.address) {
                let (code, pointer) = match attribute.strip_prefix("input.") {
                    Some(rest) => (reference.to_string(), format!("/input/value/{}", rest.replace('.', "/"))),
                    None if attribute.is_empty() => (format!("{reference}.id"), "/id".into()),
                    None => (reference.to_string(), format!("/{attribute}")),
                };
                references.push(code);
                expected.push(object.attributes.pointer(&pointer).unwrap().clone());
            }
        }
        assert!(references.len() > outputs::CASES.iter().filter(|case| !case.2.is_empty()).count());
        folder.write("asked.tf", &format!("provider \"terraform\" {{ all = [{}] }}", references.join(", ")));
        let asked = read(&folder);
        folder.write("asked.tf", "");
        assert_eq!(asked.provider_value("terraform", &["all"], Some(&program)).unwrap(), Some(expected.into()));
    }
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn objects_move_where_an_apply_moves_them() {
    let before = r#"
        resource "terraform_data" "a" { count = 2 }
        resource "terraform_data" "single" {}
        resource "terraform_data" "gains" {}
        resource "terraform_data" "loses" { count = 1 }
        resource "terraform_data" "stays" {}
        resource "terraform_data" "enters" {}
        module "lone" { source = "./m" }
        module "left" { source = "./m" }
        module "first" {
          source = "./m"
          count  = 1
        }
    "#;
    for tool in TOOLS.map(Tool::new) {
        let folder = Folder::new(&[("main.tf", before), ("m/main.tf", "resource \"terraform_data\" \"old\" {}")]);
        run(&tool, &folder, &["get", "apply -auto-approve"]);
        let old = owners(&folder);
        addresses::write_after_moves(&folder);
        let project = read(&folder);
        run(&tool, &folder, &["get", "apply -auto-approve"]);
        assert_eq!(
            old.values().map(String::as_str).collect::<BTreeSet<_>>(),
            addresses::MOVES.map(|pair| pair.0).into()
        );
        let foreseen = old.into_iter().map(|(id, address)| (id, project.current_address(&at(&address)).to_string()));
        assert_eq!(foreseen.collect::<BTreeMap<_, _>>(), owners(&folder), "{}", tool.name);
    }
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn the_console_answers_the_rest_and_touches_nothing() {
    let block = format!(
        "provider \"terraform\" {{\ntags = tomap({})\nlater = terraform_data.new.id\n\
         chosen = title(\"%{{ if true }}yes%{{ endif }}\")\n\
         dynamic \"on\" {{\nfor_each = var.keys\ncontent {{ text = title(on.value) }}\n}}\n\
         dynamic \"off\" {{\nfor_each = []\niterator = item\ncontent {{ text = item.value }}\n}}\n}}",
        providers::TAGS
    );
    for (tool, program) in tools() {
        let folder = providers::settings();
        run(&tool, &folder, &["apply -auto-approve"]);
        // The built-in provider needs no installing, but takes no arguments, so the tool never sees this block.
        folder.write("provider.tf", &block);
        let project = read(&folder);
        folder.write("provider.tf", "resource \"terraform_data\" \"new\" {}");
        let before = stamps(folder.path());
        let value = |path| project.provider_value("terraform", path, Some(&program));
        assert_eq!(value(&["tags"]).unwrap(), Some(providers::tags()));
        assert_eq!(value(&["chosen"]).unwrap(), Some(json!("Yes")));
        assert_eq!(value(&["on", "text"]).unwrap(), Some(json!("A")));
        assert_eq!(value(&["off", "text"]).unwrap(), None);
        assert!(value(&["later"]).unwrap_err().to_string().ends_with("`console` does not know the value either"));
        assert_eq!(stamps(folder.path()), before, "{}", tool.name);
    }
}

/// The quoted URL of a backend that keeps one state, and the methods with which it has been called.
fn http_backend() -> (String, Arc<Mutex<BTreeSet<String>>>) {
    let (methods, mut state) = (Arc::<Mutex<BTreeSet<_>>>::default(), Vec::new());
    let called = methods.clone();
    let url = serve(move |request| {
        called.lock().expect("no earlier panic").insert(request.method.clone());
        if request.method == "POST" {
            state = request.body.clone().into();
        }
        (200, state.clone())
    });
    (format!("\"{url}/\""), methods)
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn a_remote_state_is_only_read() {
    for (tool, program) in tools() {
        let (url, called) = http_backend();
        let code = format!(
            "terraform {{\nbackend \"http\" {{\naddress = {url}\nlock_address = {url}\nunlock_address = {url}\n}}\n}}\n\
             resource \"terraform_data\" \"a\" {{}}\n"
        );
        let folder = Folder::new(&[("main.tf", &code), ("asked.tf", "provider \"p\" { id = terraform_data.a.id }")]);
        let project = read(&folder);
        folder.write("asked.tf", "");
        run(&tool, &folder, &["init"]);
        let empty = project.states(Some(&program)).unwrap();
        assert!(empty.iter().all(|state| unclick_state::read_managed(&state.bytes, "").unwrap().is_empty()));
        run(&tool, &folder, &["apply -auto-approve"]);

        called.lock().unwrap().clear();
        let before = stamps(folder.path());
        let states = project.states(Some(&program)).unwrap();
        assert_eq!(
            (states.len(), &*states[0].workspace, states[0].is_current, &states[0].path),
            (1, "default", true, &None)
        );
        assert_eq!(joined(&*called.lock().unwrap()), "GET");
        let pulled: Value = serde_json::from_slice(&states[0].bytes).unwrap();
        let id = project.provider_value("p", &["id"], Some(&program)).unwrap().unwrap();
        assert_eq!(pulled["resources"][0]["instances"][0]["attributes"]["id"], id);
        let methods = joined(&*called.lock().unwrap());
        // This OpenTofu's console cannot be told not to lock.
        assert!(methods == "GET" || (tool.name == "tofu" && methods == "GET LOCK UNLOCK"), "{methods}");
        assert_eq!(stamps(folder.path()), before, "{}", tool.name);

        folder.write("main.tf", &code.replace("/\"", "/other\""));
        let said = project.states(Some(&program)).err().unwrap().to_string();
        assert!(said.contains(&format!("{} init", tool.name)), "{said}");
    }
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn every_workspace_is_pulled_and_the_selected_one_stays() {
    let code = "resource \"terraform_data\" \"a\" { input = terraform.workspace }";
    for (tool, program) in tools() {
        let folder = Folder::new(&[("main.tf", code)]);
        let apply = "apply -auto-approve";
        run(&tool, &folder, &[apply, "workspace new red", apply, "workspace new blue", apply]);
        // This makes the states look encrypted, so that they are pulled.
        folder.write("asked.tf", "terraform {\nencryption {}\n}");
        let project = read(&folder);
        folder.write("asked.tf", "");
        let states = project.states(Some(&program)).unwrap();
        let found: Vec<_> =
            states.iter().map(|state| (&*state.workspace, state.is_current, state.path.is_some())).collect();
        assert_eq!(found, [("default", false, false), ("blue", true, false), ("red", false, false)]);
        for state in states {
            let objects = unclick_state::read_managed(&state.bytes, "").unwrap();
            assert_eq!(objects[0].attributes["input"]["value"], state.workspace);
        }
        assert_eq!(fs::read_to_string(folder.path().join(".terraform/environment")).unwrap(), "blue");
    }
}
