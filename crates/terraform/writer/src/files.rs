//! Which block goes in which file.

use std::collections::BTreeSet;

use unclick_model::Backend;
use unclick_model::program::{DefaultTags, MODULES_FOLDER, Module, Program, ResourceBlock, RootModule, Source};

use crate::builder::Builder;
use crate::folder::{Folder, file};
use crate::tree::{Code, Entry, argument, block};
use crate::{blocks, guide, hcl};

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

/// Every file of the program but those in `program.files`.
pub fn write(program: &Program, style: Style) -> Folder {
    let (mut writer, builder) = (Writer::new(program, style), Builder { program });
    for root in &program.roots {
        let mut arguments = program.provider_arguments.clone();
        arguments.extend(root.default_tags.as_ref().map(DefaultTags::block));
        let defaults = [blocks::requirements(program, true), builder.provider(None, &arguments)];
        for block in defaults.into_iter().chain(builder.aliased_providers(&arguments)) {
            writer.add(&root.folder, "versions.tf", [block]);
        }
        builder.account_check().into_iter().for_each(|check| writer.add(&root.folder, "versions.tf", check));
        if let Some(backend) = &root.backend {
            writer.add(&root.folder, Backend::FILE, [builder.backend(backend)]);
        }
        writer.module(&root.folder, &root.module, true);
        writer.root(root, VALUES_FILE);
    }
    for (name, module) in &program.modules {
        let folder = format!("{MODULES_FOLDER}/{name}");
        writer.add(&folder, "versions.tf", [blocks::requirements(program, false)]);
        writer.module(&folder, module, false);
        for (file, is_empty) in [("variables", module.variables.is_empty()), ("outputs", module.outputs.is_empty())] {
            if is_empty {
                writer.add(&folder, &format!("{file}.tf"), [Entry::Comment(format!("This module has no {file}."))]);
            }
        }
        writer.folder.texts.push(file(path_in(&folder, "README.md"), guide::module_readme(name, module)));
    }
    writer.folder.texts.push(file(".gitignore".into(), guide::GITIGNORE.into()));
    writer.folder.texts.push(file("README.md".into(), guide::readme(program, style.has_state)));
    writer.folder
}

/// Like `write`, for code that joins a root module, which has its own requirements, providers and values.
pub fn write_addition(program: &Program, style: Style) -> Folder {
    let mut writer = Writer::new(program, style);
    for root in &program.roots {
        writer.module("", &root.module, true);
        writer.root(root, "imported.auto.tfvars");
    }
    writer.folder
}

/// Only the variables and resources, as one text. What is unproven is commented out.
pub fn write_blocks(program: &Program) -> String {
    let builder = Builder { program };
    let modules = || program.roots.iter().map(|root| &root.module);
    let resource = |resource: &ResourceBlock| {
        let code = hcl::body(&builder.resource(resource), 0);
        if resource.unproven.is_none() {
            return code;
        }
        let (remark, block) = code.split_once('\n').unwrap_or_default();
        let lines = block.lines().map(|line| format!("# {line}").trim_end().to_owned() + "\n");
        [format!("{remark}\n")].into_iter().chain(lines).collect()
    };
    let variables = modules().flat_map(|module| &module.variables).map(|variable| builder.variable(variable));
    let declarations =
        builder.aliased_providers(&program.provider_arguments).chain(variables).map(|block| hcl::body(&[block], 0));
    declarations.chain(modules().flat_map(|module| &module.resources).map(resource)).collect::<Vec<_>>().join("\n")
}

struct Writer<'a> {
    style: Style,
    builder: Builder<'a>,
    folder: Folder,
}

impl<'a> Writer<'a> {
    fn new(program: &'a Program, style: Style) -> Self {
        Self { style, builder: Builder { program }, folder: Folder::default() }
    }

    fn add(&mut self, folder: &str, file: &str, entries: impl IntoIterator<Item = Entry>) {
        let held = self.folder.code.entry(path_in(folder, file)).or_insert_with(|| heading(file));
        held.extend([Entry::Gap].into_iter().chain(entries));
    }

    fn module(&mut self, folder: &str, module: &Module, is_root: bool) {
        module.data.iter().for_each(|data| self.add(folder, "data.tf", [self.builder.data(data)]));
        if !module.locals.is_empty() {
            self.add(folder, "locals.tf", [block("locals", &[], self.builder.body(&module.locals, &[]))]);
        }
        for variable in &module.variables {
            self.add(folder, "variables.tf", [self.builder.variable(variable)]);
        }
        module.outputs.iter().for_each(|output| self.add(folder, "outputs.tf", [self.builder.output(output)]));
        for call in &module.calls {
            self.add(folder, CALLS_FILE, [self.builder.call_block(call, &source(folder, &call.module))]);
        }
        let file_of = file_of(module, is_root, self.style);
        module.resources.iter().for_each(|block| self.add(folder, &file_of(block), self.builder.resource(block)));
    }

    fn root(&mut self, root: &RootModule, values_file: &str) {
        let folder = &root.folder;
        for import in &root.imports {
            let is_proven = import.unproven.is_none();
            if !(is_proven && self.style.has_state) {
                self.add(folder, if is_proven { "imports.tf" } else { UNPROVEN_FILE }, [blocks::import(import)]);
            }
            blocks::moves(import)
                .for_each(|moved| self.add(folder, if is_proven { MOVES_FILE } else { UNPROVEN_FILE }, [moved]));
        }
        let former: BTreeSet<_> = root.imports.iter().flat_map(|import| &import.former_blocks).collect();
        former.into_iter().for_each(|address| self.add(folder, MOVES_FILE, blocks::removed(address)));
        for (file, secret) in [(values_file, false), (SECRETS_FILE, true)] {
            let values = root.module.variables.iter().filter_map(|variable| {
                let value = match &variable.source {
                    Source::Given(value) if !secret => self.builder.value(value),
                    Source::Secret(Some(value)) if secret => Code::text(value),
                    _ => return None,
                };
                Some(argument(&variable.name, value.constant()))
            });
            let values: Vec<Entry> = values.collect();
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

/// The way from a folder to a module, which is inside it or inside the folder above.
pub(crate) fn source(folder: &str, module: &str) -> String {
    let path = format!("{MODULES_FOLDER}/{module}");
    match path.strip_prefix(&format!("{folder}/")) {
        Some(inside) => format!("./{inside}"),
        None if folder.is_empty() => format!("./{path}"),
        None => "../".repeat(folder.split('/').count()) + &path,
    }
}

fn heading(file: &str) -> Vec<Entry> {
    let text = match file {
        "imports.tf" => "Delete this file after the first apply.",
        MOVES_FILE => "These had other addresses in an earlier import. A state that still has those needs this file.",
        SECRETS_FILE => "Live secrets. Never commit this file.",
        UNPROVEN_FILE => {
            "A plan would not simply import these. Mend each, then move it and its import block to a .tf file."
        }
        _ => return Vec::new(),
    };
    vec![Entry::Comment(text.to_owned())]
}
