//! The README's section on building afresh: what that needs and the code cannot hold.

use std::collections::BTreeSet;

use unclick_model::Kind;
use unclick_model::program::{Import, Program, Source, Variable};

use crate::files::{SECRETS_FILE, UNPROVEN_FILE};

/// A longer list is cut, since the code has the rest.
const MAX_NAMES: usize = 30;

pub(crate) fn section(program: &Program) -> String {
    let place = &program.dialect.wording.place;
    let variables = |test: fn(&Source) -> bool| {
        let all = program.roots.iter().flat_map(|root| &root.module.variables);
        all.filter(|variable| test(&variable.source)).map(|Variable { name, .. }| name.clone()).collect::<BTreeSet<_>>()
    };
    let resources = |test: fn(&Import) -> bool| {
        program.imports().filter(|(_, import)| test(import)).map(|(_, import)| import.to.block().to_string()).collect()
    };
    let needs: [(String, BTreeSet<String>); 6] = [
        (format!("The secret values, from `{SECRETS_FILE}`"), variables(|source| matches!(source, Source::Secret(_)))),
        ("The values that could not be read".into(), variables(|source| matches!(source, Source::Optional(_)))),
        (
            format!("Values that fit the new {place}, in `terraform.tfvars`"),
            variables(|source| matches!(source, Source::Given(_))),
        ),
        ("The packages, which are as they were deployed".into(), program.files.keys().cloned().collect()),
        ("The data, since these come back empty".into(), resources(|import| import.holds_data)),
        (
            format!("The unproven resources that others use, which must exist first (see `{UNPROVEN_FILE}`)"),
            resources(|import| import.is_prerequisite),
        ),
    ];
    let mut items: Vec<String> =
        needs.iter().filter(|(_, names)| !names.is_empty()).map(|(what, names)| item(what, names)).collect();
    if program.findings.iter().any(|finding| finding.kind == Kind::Inexpressible) {
        items.push("- The settings that `report.html` lists as `inexpressible`.\n".into());
    }
    let needs =
        if items.is_empty() { String::new() } else { " A rebuild also needs what the code cannot hold:\n".into() };
    format!(
        "## Build afresh\n\nTo build all this in an empty {place}, delete `imports.tf` and apply.{needs}\n{}{}",
        items.concat(),
        first_apply(program)
    )
}

fn item(what: &str, names: &BTreeSet<String>) -> String {
    let rest = (names.len() > MAX_NAMES).then(|| format!("  - and {} more\n", names.len() - MAX_NAMES));
    let lines: String = names.iter().take(MAX_NAMES).map(|name| format!("  - `{name}`\n")).chain(rest).collect();
    format!("- {what}:\n{lines}")
}

fn first_apply(program: &Program) -> String {
    let mut commands = String::new();
    for (folder, blocks) in &program.needed_to_plan {
        let within = if folder.is_empty() { String::new() } else { format!(" -chdir={folder}") };
        let targets: String =
            blocks.iter().flat_map(|block| [" \\\n  -target=".to_owned(), block.to_string()]).collect();
        commands.extend(["terraform", &within, " apply", &targets, "\n"]);
    }
    if commands.is_empty() {
        return commands;
    }
    format!(
        "\nSome resources cannot be planned until what defines them exists. Run this first, and then apply the rest:\n\n\
         ```sh\n{commands}```\n"
    )
}
