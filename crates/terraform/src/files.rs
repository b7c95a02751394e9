//! Which block goes in which file.

use std::collections::BTreeMap;

use unclick_model::Expr;
use unclick_model::program::{File, MODULES_FOLDER, Module, Program, RootModule, Source};

use crate::printer::{Entry, Printer, lines};
use crate::{blocks, guide};

pub const SECRETS_FILE: &str = "secrets.auto.tfvars";
/// Terraform does not read a file with this ending.
pub const UNPROVEN_FILE: &str = "unproven.tf.disabled";

/// Every file of the program but those in `program.files`, sorted by path.
pub fn write(program: &Program) -> Vec<File> {
    let mut writer =
        Writer { program, printer: Printer { leading_keys: &program.leading_keys }, sections: BTreeMap::new() };
    for root in &program.roots {
        writer.module(&root.folder, &root.module, true);
        writer.root(root);
    }
    for (name, module) in &program.modules {
        let folder = format!("{MODULES_FOLDER}/{name}");
        writer.module(&folder, module, false);
        for (file, is_empty) in [("variables", module.variables.is_empty()), ("outputs", module.outputs.is_empty())] {
            if is_empty {
                writer.add(&folder, &format!("{file}.tf"), format!("# This module has no {file}.\n"));
            }
        }
        writer.add(&folder, "README.md", guide::module_readme(name, module));
    }
    writer.add("", ".gitignore", guide::GITIGNORE.to_owned());
    writer.add("", "README.md", guide::readme(program));
    let file = |(path, codes): (String, Vec<String>)| File {
        private: path.ends_with(SECRETS_FILE),
        text: codes.join("\n"),
        path,
    };
    writer.sections.into_iter().map(file).collect()
}

struct Writer<'a> {
    program: &'a Program,
    printer: Printer<'a>,
    /// By path, the pieces of each file.
    sections: BTreeMap<String, Vec<String>>,
}

impl Writer<'_> {
    fn add(&mut self, folder: &str, file: &str, code: String) {
        let path = if folder.is_empty() { file.to_owned() } else { format!("{folder}/{file}") };
        self.sections.entry(path).or_insert_with(|| heading(file)).push(code);
    }

    fn module(&mut self, folder: &str, module: &Module, is_root: bool) {
        self.add(folder, "versions.tf", blocks::requirements(self.program, is_root));
        module.data.iter().for_each(|data| self.add(folder, "data.tf", self.printer.data(data)));
        if !module.locals.is_empty() {
            self.add(folder, "locals.tf", self.printer.locals(&module.locals));
        }
        module.variables.iter().for_each(|variable| self.add(folder, "variables.tf", self.printer.variable(variable)));
        module.outputs.iter().for_each(|output| self.add(folder, "outputs.tf", self.printer.output(output)));
        for call in &module.calls {
            let called = self.program.modules.get(&call.module).into_iter().flat_map(|called| &called.variables);
            let order: Vec<String> = called.map(|variable| variable.name.clone()).collect();
            self.add(folder, "main.tf", self.printer.call_block(call, &source(folder, &call.module), &order));
        }
        let is_one_file = module.resources.iter().all(|resource| resource.file == module.resources[0].file);
        for resource in &module.resources {
            let file = match resource.unproven {
                Some(_) => UNPROVEN_FILE.to_owned(),
                None if is_one_file && !is_root && module.calls.is_empty() => "main.tf".to_owned(),
                None => format!("{}.tf", resource.file),
            };
            self.add(folder, &file, self.printer.resource(resource));
        }
    }

    fn root(&mut self, root: &RootModule) {
        let folder = &root.folder;
        self.add(folder, "versions.tf", self.printer.provider(self.program));
        for import in &root.imports {
            self.add(
                folder,
                if import.unproven.is_some() { UNPROVEN_FILE } else { "imports.tf" },
                blocks::import(import),
            );
        }
        for (file, secret) in [("terraform.tfvars", false), (SECRETS_FILE, true)] {
            let values = root.module.variables.iter().filter_map(|variable| {
                let value = match &variable.source {
                    Source::Given(value) if !secret => value.clone(),
                    Source::Secret(Some(value)) if secret => Expr::text(value),
                    _ => return None,
                };
                Some(Entry::Argument(variable.name.clone(), self.printer.expr(&value, 0)))
            });
            let values = lines(&values.collect::<Vec<_>>(), 0);
            if !values.is_empty() {
                self.add(folder, file, values);
            }
        }
    }
}

/// The way from a folder to a module, which is inside it or inside the folder above.
fn source(folder: &str, module: &str) -> String {
    let path = format!("{MODULES_FOLDER}/{module}");
    match path.strip_prefix(&format!("{folder}/")) {
        Some(inside) => format!("./{inside}"),
        None if folder.is_empty() => format!("./{path}"),
        None => format!("../{path}"),
    }
}

fn heading(file: &str) -> Vec<String> {
    let text = match file {
        "imports.tf" => "# Delete this file after the first apply.\n",
        SECRETS_FILE => "# Live secrets. Never commit this file.\n",
        UNPROVEN_FILE => {
            "# A plan would not simply import these. Mend each, then move it and its import block to a .tf file.\n"
        }
        _ => return Vec::new(),
    };
    vec![text.to_owned()]
}
