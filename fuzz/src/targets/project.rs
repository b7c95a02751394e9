//! A root module that people wrote, with a child module.

use std::fs;
use std::path::Path;

use unclick_model::{Address, Instance};
use unclick_project::Project;

use crate::input::{from_windows, texts};

/// The parts. A module's source is `./m`.
const FILES: [&str; 5] = ["main.tf", "m/main.tf", "more.tf.json", "terraform.tfvars", "override.tf"];

pub fn project(bytes: &[u8]) {
    let Some(files) = texts(bytes).filter(|files| !files.iter().any(|text| may_leave_folder(text))) else { return };
    let answers = read(files);
    if let [Some(a), Some(b), Some(c), Some(d), Some(e)] = &files.map(from_windows) {
        assert_eq!(read([a, b, c, d, e].map(String::as_str)), answers);
    }
}

/// Through a module's source with `..` in it, however the dots are escaped. Three dots name no parent.
fn may_leave_folder(text: &str) -> bool {
    text.replace("...", "").contains("..") || text.to_ascii_lowercase().contains("002e")
}

/// All that can be asked without running a program or following a backend's path.
fn read(files: [&str; FILES.len()]) -> Result<Vec<String>, String> {
    fs::create_dir_all("project/m").unwrap();
    for (name, text) in FILES.iter().zip(files) {
        let is_no_json = *name == FILES[2] && text.trim_matches('\u{feff}').is_empty();
        fs::write(Path::new("project").join(name), if is_no_json { "{}" } else { text }).unwrap();
    }
    let project = Project::open(Path::new("project")).map_err(|error| error.to_string())?;
    let provider = project.provider("hashicorp", "aws");
    let name = provider.local_name.as_str();
    let mut answers = vec![
        format!("{:?}", (&provider, project.names(), project.references(), project.bare_data())),
        format!("{:?}", project.pending_imports()),
        project.provider_variant(name, "other", &[("region", "eu-west-1")], &["default_tags"]),
    ];
    for path in [&["region"][..], &["default_tags", "tags"]] {
        answers.push(format!("{:?}", project.provider_value_alone(name, path, check_question)));
    }
    for address in addresses(&project) {
        let now = project.current_address(&address);
        answers.push(format!("{now} {:?}", (project.declares(&now), project.written(&now), project.outputs(&now))));
    }
    Ok(answers)
}

fn check_question(question: &str) {
    assert_eq!(question.lines().count(), 1, "the console reads one line: {question}");
    if let Err(error) = hcl_edit::parser::parse_expr(question.trim_end()) {
        // The question is a few calls deeper than the setting.
        assert!(error.message().contains("depth"), "{question}: {error}");
    }
}

/// A few that it names, and those that the seeds use, in the root module and in each call.
fn addresses(project: &Project) -> Vec<Address> {
    let names = project.names();
    let named = names.resources.iter().take(3).map(|(ty, label)| Address::plain(ty, label));
    let in_root = named.chain(["t.a", "t.a[0]", r#"t.a["k"]"#].map(|text| text.parse().unwrap()));
    let with_calls = |address: Address| {
        let calls = names.calls.iter().take(2).map(|label| vec![Instance::plain(label)]).chain([Vec::new()]);
        calls.map(move |calls| Address { calls, ..address.clone() })
    };
    in_root.flat_map(with_calls).collect()
}
