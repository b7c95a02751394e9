//! Which block goes in which file.

use std::collections::{BTreeMap, BTreeSet};

use unclick_model::Expr;
use unclick_model::program::{Call, File, MODULES_FOLDER, Module, Program, ResourceBlock, RootModule, Source};

use crate::printer::{Entry, Printer, lines};
use crate::{blocks, guide};

pub(crate) const SECRETS_FILE: &str = "secrets.auto.tfvars";
/// The file for unproven resources, with an ending that Terraform does not read.
pub const UNPROVEN_FILE: &str = "unproven.tf.disabled";
pub(crate) const CALLS_FILE: &str = "main.tf";
const MOVES_FILE: &str = "moved.tf";
const VALUES_FILE: &str = "terraform.tfvars";

/// The options that decide which files are written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Whether a state comes with the code, in place of import blocks.
    pub has_state: bool,
    /// Whether a module's resources share one file.
    pub is_compact: bool,
}

/// Every file of the program but those in `program.files`, sorted by path.
pub fn write(program: &Program, style: Style) -> Vec<File> {
    let mut writer = Writer::new(program, style);
    for root in &program.roots {
        writer.add(&root.folder, "versions.tf", blocks::requirements(program, true));
        writer.add(&root.folder, "versions.tf", writer.printer.providers(program));
        writer.module(&root.folder, &root.module, true);
        writer.root(root, VALUES_FILE);
    }
    for (name, module) in &program.modules {
        let folder = format!("{MODULES_FOLDER}/{name}");
        writer.add(&folder, "versions.tf", blocks::requirements(program, false));
        writer.module(&folder, module, false);
        for (file, is_empty) in [("variables", module.variables.is_empty()), ("outputs", module.outputs.is_empty())] {
            if is_empty {
                writer.add(&folder, &format!("{file}.tf"), format!("# This module has no {file}.\n"));
            }
        }
        writer.add(&folder, "README.md", guide::module_readme(name, module));
    }
    writer.add("", ".gitignore", guide::GITIGNORE.to_owned());
    writer.add("", "README.md", guide::readme(program, style.has_state));
    writer.into_files()
}

/// Like `write`, for code that joins a root module, which has its own requirements, providers and values.
pub fn write_addition(program: &Program, style: Style) -> Vec<File> {
    let mut writer = Writer::new(program, style);
    for root in &program.roots {
        writer.module("", &root.module, true);
        writer.root(root, "imported.auto.tfvars");
    }
    writer.into_files()
}

/// Only the variables and resources, as one text. What is unproven is commented out.
pub fn write_blocks(program: &Program) -> String {
    let printer = Printer { program };
    let modules = || program.roots.iter().map(|root| &root.module);
    let resource = |resource: &ResourceBlock| {
        let code = printer.resource(resource);
        if resource.unproven.is_none() {
            return code;
        }
        let (remark, block) = code.split_once('\n').unwrap_or_default();
        let lines = block.lines().map(|line| format!("# {line}").trim_end().to_owned() + "\n");
        [format!("{remark}\n")].into_iter().chain(lines).collect()
    };
    let variables = modules().flat_map(|module| &module.variables).map(|variable| printer.variable(variable));
    let resources = modules().flat_map(|module| &module.resources).map(resource);
    printer.aliased_providers(program).chain(variables).chain(resources).collect::<Vec<_>>().join("\n")
}

struct Writer<'a> {
    program: &'a Program,
    style: Style,
    printer: Printer<'a>,
    /// By path, the pieces of each file.
    sections: BTreeMap<String, Vec<String>>,
}

impl<'a> Writer<'a> {
    fn new(program: &'a Program, style: Style) -> Self {
        Self { program, style, printer: Printer { program }, sections: BTreeMap::new() }
    }

    fn into_files(self) -> Vec<File> {
        let file = |(path, codes): (String, Vec<String>)| File {
            private: path.ends_with(SECRETS_FILE),
            text: codes.join("\n"),
            path,
        };
        self.sections.into_iter().map(file).collect()
    }

    fn add(&mut self, folder: &str, file: &str, code: String) {
        self.sections.entry(path_in(folder, file)).or_insert_with(|| heading(file)).push(code);
    }

    fn module(&mut self, folder: &str, module: &Module, is_root: bool) {
        module.data.iter().for_each(|data| self.add(folder, "data.tf", self.printer.data(data)));
        if !module.locals.is_empty() {
            self.add(folder, "locals.tf", self.printer.locals(&module.locals));
        }
        module.variables.iter().for_each(|variable| self.add(folder, "variables.tf", self.printer.variable(variable)));
        module.outputs.iter().for_each(|output| self.add(folder, "outputs.tf", self.printer.output(output)));
        module.calls.iter().for_each(|call| self.add(folder, CALLS_FILE, call_code(self.program, folder, call)));
        let file_of = file_of(module, is_root, self.style);
        module.resources.iter().for_each(|block| self.add(folder, &file_of(block), self.printer.resource(block)));
    }

    fn root(&mut self, root: &RootModule, values_file: &str) {
        let folder = &root.folder;
        for import in &root.imports {
            let is_proven = import.unproven.is_none();
            if !(is_proven && self.style.has_state) {
                self.add(folder, if is_proven { "imports.tf" } else { UNPROVEN_FILE }, blocks::import(import));
            }
            blocks::moves(import)
                .for_each(|code| self.add(folder, if is_proven { MOVES_FILE } else { UNPROVEN_FILE }, code));
        }
        let former: BTreeSet<_> = root.imports.iter().flat_map(|import| &import.former_blocks).collect();
        former.into_iter().for_each(|address| self.add(folder, MOVES_FILE, blocks::removed(address)));
        for (file, secret) in [(values_file, false), (SECRETS_FILE, true)] {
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

pub(crate) fn path_in(folder: &str, file: &str) -> String {
    if folder.is_empty() { file.to_owned() } else { format!("{folder}/{file}") }
}

/// Gives the name of the file for each of the module's resources.
pub(crate) fn file_of(module: &Module, is_root: bool, style: Style) -> impl Fn(&ResourceBlock) -> String + use<> {
    let is_one_file = module.resources.iter().all(|resource| resource.file == module.resources[0].file);
    let is_small_part = is_one_file && !is_root && module.calls.is_empty();
    move |resource| match resource.unproven {
        Some(_) => UNPROVEN_FILE.to_owned(),
        None if style.is_compact => "resources.tf".to_owned(),
        None if is_small_part => "main.tf".to_owned(),
        None => format!("{}.tf", resource.file),
    }
}

/// Its arguments are in the order in which the module declares them.
pub(crate) fn call_code(program: &Program, folder: &str, call: &Call) -> String {
    let variables = program.modules.get(&call.module).into_iter().flat_map(|called| &called.variables);
    let order: Vec<String> = variables.map(|variable| variable.name.clone()).collect();
    Printer { program }.call_block(call, &source(folder, &call.module), &order)
}

/// The way from a folder to a module, which is inside it or inside the folder above.
fn source(folder: &str, module: &str) -> String {
    let path = format!("{MODULES_FOLDER}/{module}");
    match path.strip_prefix(&format!("{folder}/")) {
        Some(inside) => format!("./{inside}"),
        None if folder.is_empty() => format!("./{path}"),
        None => "../".repeat(folder.split('/').count()) + &path,
    }
}

fn heading(file: &str) -> Vec<String> {
    let text = match file {
        "imports.tf" => "# Delete this file after the first apply.\n",
        MOVES_FILE => {
            "# These had other addresses in an earlier import. A state that still has those needs this file.\n"
        }
        SECRETS_FILE => "# Live secrets. Never commit this file.\n",
        UNPROVEN_FILE => {
            "# A plan would not simply import these. Mend each, then move it and its import block to a .tf file.\n"
        }
        _ => return Vec::new(),
    };
    vec![text.to_owned()]
}
