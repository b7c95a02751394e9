//! Against Terraform and OpenTofu themselves, with no network.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;
use std::{env, fs, thread};

use serde_json::{Value, json};

use crate::folder::{Folder, at, joined};
use crate::{addresses, outputs, providers};

const NOWHERE: &str = "http://127.0.0.1:9";

/// A script that starts the real program in a sealed environment. Its missing settings file causes a warning.
struct Tool {
    name: &'static str,
    path: PathBuf,
    _home: Folder,
}

fn tools() -> [Tool; 2] {
    let mirror = PathBuf::from(env::var_os("UNCLICK_TEST_PLUGINS").expect("UNCLICK_TEST_PLUGINS names the mirror"));
    ["terraform", "tofu"].map(|name| {
        let home = Folder::new(&[]);
        let script = format!(
            "#!/bin/sh\nexec env -i HOME='{0}' TF_CLI_CONFIG_FILE='{0}/absent' TF_WORKSPACE=\"$TF_WORKSPACE\" \
             TF_INPUT=\"$TF_INPUT\" CHECKPOINT_DISABLE=1 AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=testing \
             AWS_SECRET_ACCESS_KEY=testing AWS_ENDPOINT_URL={NOWHERE} HTTP_PROXY={NOWHERE} HTTPS_PROXY={NOWHERE} \
             '{1}' \"$@\"\n",
            home.path().display(),
            mirror.with_file_name("bin").join(name).display()
        );
        let path = home.write(name, &script);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).expect("a script that runs");
        Tool { name, path, _home: home }
    })
}

impl Tool {
    fn run(&self, folder: &Folder, commands: &[&str]) {
        for arguments in commands {
            let output = Command::new(&self.path).args(arguments.split(' ')).current_dir(folder.path()).output();
            let output = output.expect(self.name);
            assert!(output.status.success(), "{} {arguments}:\n{}", self.name, String::from_utf8_lossy(&output.stderr));
        }
    }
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
    let states = folder.open().states(None).expect("a local state");
    let objects = unclick_state::read_managed(&states[0].bytes, "").expect("a valid state");
    objects.iter().map(|object| (object.attributes["id"].to_string(), object.address.to_string())).collect()
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn every_reference_evaluates_to_its_attribute() {
    for tool in tools() {
        let folder = outputs::cases();
        tool.run(&folder, &["get", "apply -auto-approve"]);
        let project = folder.open();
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
        let asked = folder.open();
        folder.write("asked.tf", "");
        assert_eq!(asked.provider_value("terraform", &["all"], Some(&tool.path)).unwrap(), Some(expected.into()));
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
    for tool in tools() {
        let folder = Folder::new(&[("main.tf", before), ("m/main.tf", "resource \"terraform_data\" \"old\" {}")]);
        tool.run(&folder, &["get", "apply -auto-approve"]);
        let old = owners(&folder);
        addresses::write_after_moves(&folder);
        let project = folder.open();
        tool.run(&folder, &["get", "apply -auto-approve"]);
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
    for tool in tools() {
        let folder = providers::settings();
        tool.run(&folder, &["apply -auto-approve"]);
        // The built-in provider needs no installing, but takes no arguments, so the tool never sees this block.
        folder.write("provider.tf", &block);
        let project = folder.open();
        folder.write("provider.tf", "resource \"terraform_data\" \"new\" {}");
        let before = stamps(folder.path());
        let value = |path| project.provider_value("terraform", path, Some(&tool.path));
        assert_eq!(value(&["tags"]).unwrap(), Some(providers::tags()));
        assert_eq!(value(&["chosen"]).unwrap(), Some(json!("Yes")));
        assert_eq!(value(&["on", "text"]).unwrap(), Some(json!("A")));
        assert_eq!(value(&["off", "text"]).unwrap(), None);
        assert!(value(&["later"]).unwrap_err().to_string().ends_with("`console` does not know the value either"));
        assert_eq!(stamps(folder.path()), before, "{}", tool.name);
    }
}

#[derive(Default)]
struct Stored {
    state: Vec<u8>,
    methods: BTreeSet<String>,
}

fn answer(stream: &TcpStream, stored: &Mutex<Stored>) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let method = head.first().and_then(|line| line.split(' ').next()).unwrap_or_default();
    let mut stored = stored.lock().expect("no earlier panic");
    stored.methods.insert(method.to_owned());
    if method == "POST" {
        stored.state = body;
    }
    let head = format!("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", stored.state.len());
    reader.into_inner().write_all(&[head.as_bytes(), &stored.state].concat())
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn a_remote_state_is_only_read() {
    for tool in tools() {
        let (listener, stored) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Stored>>::default());
        let (url, shared) = (format!("\"http://{}/\"", listener.local_addr().unwrap()), stored.clone());
        thread::spawn(move || listener.incoming().try_for_each(|stream| answer(&stream?, &shared)));
        let code = format!(
            "terraform {{\nbackend \"http\" {{\naddress = {url}\nlock_address = {url}\nunlock_address = {url}\n}}\n}}\n\
             resource \"terraform_data\" \"a\" {{}}\n"
        );
        let folder = Folder::new(&[("main.tf", &code), ("asked.tf", "provider \"p\" { id = terraform_data.a.id }")]);
        let project = folder.open();
        folder.write("asked.tf", "");
        tool.run(&folder, &["init"]);
        let empty = project.states(Some(&tool.path)).unwrap();
        assert!(empty.iter().all(|state| unclick_state::read_managed(&state.bytes, "").unwrap().is_empty()));
        tool.run(&folder, &["apply -auto-approve"]);

        stored.lock().unwrap().methods.clear();
        let before = stamps(folder.path());
        let states = project.states(Some(&tool.path)).unwrap();
        assert_eq!(
            (states.len(), &*states[0].workspace, states[0].is_current, &states[0].path),
            (1, "default", true, &None)
        );
        assert_eq!(joined(&stored.lock().unwrap().methods), "GET");
        let pulled: Value = serde_json::from_slice(&states[0].bytes).unwrap();
        let id = project.provider_value("p", &["id"], Some(&tool.path)).unwrap().unwrap();
        assert_eq!(pulled["resources"][0]["instances"][0]["attributes"]["id"], id);
        let methods = joined(&stored.lock().unwrap().methods);
        // This OpenTofu's console cannot be told not to lock.
        assert!(methods == "GET" || (tool.name == "tofu" && methods == "GET LOCK UNLOCK"), "{methods}");
        assert_eq!(stamps(folder.path()), before, "{}", tool.name);

        folder.write("main.tf", &code.replace("/\"", "/other\""));
        let said = project.states(Some(&tool.path)).err().unwrap().to_string();
        assert!(said.contains(&format!("{} init", tool.name)), "{said}");
    }
}

#[test]
#[ignore = "needs Terraform and OpenTofu"]
fn every_workspace_is_pulled_and_the_selected_one_stays() {
    let code = "resource \"terraform_data\" \"a\" { input = terraform.workspace }";
    for tool in tools() {
        let folder = Folder::new(&[("main.tf", code)]);
        let apply = "apply -auto-approve";
        tool.run(&folder, &[apply, "workspace new red", apply, "workspace new blue", apply]);
        // This makes the states look encrypted, so that they are pulled.
        folder.write("asked.tf", "terraform {\nencryption {}\n}");
        let project = folder.open();
        folder.write("asked.tf", "");
        let states = project.states(Some(&tool.path)).unwrap();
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
