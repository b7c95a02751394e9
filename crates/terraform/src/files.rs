//! Which block goes in which file.

use std::collections::BTreeMap;

use unclick_model::Expr;
use unclick_model::program::{Program, Source};

use crate::printer::{Entry, Printer, lines};
use crate::{blocks, guide};

pub const SECRETS_FILE: &str = "secrets.auto.tfvars";
/// Terraform does not read a file with this ending.
pub const UNPROVEN_FILE: &str = "unproven.tf.disabled";

#[derive(Debug, PartialEq, Eq)]
pub struct File {
    /// Relative to the root module, with forward slashes.
    pub path: String,
    pub text: String,
    /// Whether only its owner may read it.
    pub private: bool,
}

/// Every file of the root module but those in `program.files`, sorted by path.
pub fn write(program: &Program) -> Vec<File> {
    let printer = Printer { leading_keys: &program.leading_keys };
    let module = &program.root;
    let mut sections: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut add =
        |path: &str, code: String| sections.entry(path.to_owned()).or_insert_with(|| heading(path)).push(code);

    printer.settings(program).into_iter().for_each(|code| add("versions.tf", code));
    module.data.iter().for_each(|data| add("data.tf", printer.data(data)));
    if !module.locals.is_empty() {
        add("locals.tf", printer.locals(&module.locals));
    }
    module.variables.iter().for_each(|variable| add("variables.tf", printer.variable(variable)));
    for resource in &module.resources {
        let path = if resource.unproven.is_some() { UNPROVEN_FILE.to_owned() } else { format!("{}.tf", resource.file) };
        add(&path, printer.resource(resource));
    }
    for import in &program.imports {
        add(if import.unproven.is_some() { UNPROVEN_FILE } else { "imports.tf" }, blocks::import(import));
    }
    for (path, secret) in [("terraform.tfvars", false), (SECRETS_FILE, true)] {
        let values = module.variables.iter().filter_map(|variable| {
            let value = match &variable.source {
                Source::Given(value) if !secret => value.clone(),
                Source::Secret(Some(value)) if secret => Expr::text(value),
                _ => return None,
            };
            Some(Entry::Argument(variable.name.clone(), printer.expr(&value, 0)))
        });
        let values = lines(&values.collect::<Vec<_>>(), 0);
        if !values.is_empty() {
            add(path, values);
        }
    }
    add(".gitignore", guide::GITIGNORE.to_owned());
    add("README.md", guide::readme(program));
    sections
        .into_iter()
        .map(|(path, codes)| File { private: path == SECRETS_FILE, text: codes.join("\n"), path })
        .collect()
}

fn heading(path: &str) -> Vec<String> {
    let text = match path {
        "imports.tf" => "# Delete this file after the first apply.\n",
        SECRETS_FILE => "# Live secrets. Never commit this file.\n",
        UNPROVEN_FILE => {
            "# A plan would not simply import these. Mend each, then move it and its import block to a .tf file.\n"
        }
        _ => return Vec::new(),
    };
    vec![text.to_owned()]
}
