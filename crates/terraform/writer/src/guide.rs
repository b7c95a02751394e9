//! The READMEs and `.gitignore` of the generated folder.

use std::collections::BTreeSet;

use unclick_model::program::{Module, Program, Source};
use unclick_model::{Finding, Kind};

use crate::files::{SECRETS_FILE, UNPROVEN_FILE};
use crate::rebuild;

pub(crate) const GITIGNORE: &str = "\
# These may hold secrets.
secrets.*
*.tfstate
*.tfstate.*
*.tfplan
**/files/*.zip

.terraform/
";

const EACH_ROOT: &str = "Do this in each of the [root modules](#root-modules).\n\n";
const RECORDED: &str = "
   Each change only records a value in the state, or marks one as sensitive, and leaves the live resource as it is.
   `report.html` lists them as `recorded`.";

pub(crate) fn readme(program: &Program, has_state: bool) -> String {
    let (proven, unproven): (Vec<_>, Vec<_>) =
        program.imports().map(|(_, import)| import).partition(|import| import.unproven.is_none());
    // A `removed` block takes no instance key.
    let example = proven.first().map_or_else(|| "TYPE.LABEL".to_owned(), |import| import.to.to_string());
    let example = example.split('[').next().unwrap_or_default();
    let recorded = program.findings.iter().filter(|finding| finding.kind == Kind::Recorded);
    let recorded = recorded.filter_map(Finding::key).collect::<BTreeSet<_>>().len();
    let (place, count, changes) = match program.roots.as_slice() {
        [only] if only.folder.is_empty() => ("", proven.len().to_string(), recorded.to_string()),
        _ => (EACH_ROOT, "N".to_owned(), if recorded == 0 { "0" } else { "M" }.to_owned()),
    };
    let wording = &program.dialect.wording;
    let (scanned, why_changes) = (&wording.place, if recorded == 0 { "" } else { RECORDED });
    let backend =
        "Add a [backend](https://developer.hashicorp.com/terraform/language/backend) in a new file, `backend.tf`";
    let first_step = match program.roots.iter().find_map(|root| root.backend.as_ref()) {
        Some(backend) => format!(
            "Check `backend.tf`, which says where the state is kept. {}\n   The state will hold secrets, so let few people read it.",
            backend.preparation
        ),
        None => format!(
            "{backend}. The state will hold\n   secrets, so keep it encrypted and out of version control; `.gitignore` covers a local one."
        ),
    };
    let steps = if has_state {
        format!(
            "\
1. Run `terraform init && terraform plan`, or the same with `tofu`, on the state that was written with this code. Expect
   `No changes`. Anything else means that the {scanned} changed since the scan.
2. {backend}, and move the state
   there with `terraform init -migrate-state`. It holds secrets, so keep it encrypted and out of version control."
        )
    } else {
        format!(
            "\
1. {first_step}
2. Run `terraform init && terraform plan`, or the same with `tofu`. Expect
   `{count} to import, 0 to add, {changes} to change, 0 to destroy`. Anything else means that the {scanned} changed since the scan.{why_changes}
3. Run `terraform apply`, then delete `imports.tf`."
        )
    };
    let mut text = format!(
        "\
# Imported infrastructure

unclick wrote this code from a live {scanned}, and checked each resource with version {version} of the `{provider}`
provider. `report.html` lists what was left out, and why.

## Take it over

{environment}{place}{steps}

Each `ignore_changes` says why it is there, and how to change what it covers. Resources that hold data have `prevent_destroy`.

To rename a resource, edit its address in `names.json` and import again: the new code has a `moved` block for it.
To rename a system, module or variable, or to put a resource in another system, say so in `unclick.toml` and import again.

## Back out

Before the first apply, delete this folder. After it, replace a resource's block with this and apply, and Terraform
forgets the resource without touching it. If `outputs.tf` refers to the resource, take it out there too.

```hcl
removed {{
  from = {example}

  lifecycle {{
    destroy = false
  }}
}}
```
",
        version = program.provider.version,
        provider = program.provider.name,
        environment = if wording.environment.is_empty() { String::new() } else { format!("{}\n", wording.environment) },
    );
    let mut section = |applies: bool, words: &str| text.extend(["\n", words].into_iter().filter(|_| applies));
    section(!place.is_empty(), &root_modules(program));
    let mut variables = program.roots.iter().flat_map(|root| &root.module.variables);
    section(
        variables.any(|variable| matches!(variable.source, Source::Secret(_))),
        &format!(
            "## Secrets\n\n\
             The code holds no secret that unclick could recognise. Their values belong in `{SECRETS_FILE}`, which git ignores.\n\
             Their variables have no default, so a fresh clone cannot blank a live value: pass the file on as you would any secret.\n\
             `report.html` lists where each was found. Look through the code once yourself before you commit it.\n"
        ),
    );
    section(!program.files.is_empty(), &wording.downloads);
    let modules = || program.roots.iter().map(|root| &root.module).chain(program.modules.values());
    for (name, words) in &wording.sections {
        section(modules().flat_map(|module| &module.resources).any(|block| block.body.contains_key(name)), words);
    }
    section(true, &rebuild::section(program));
    section(
        !unproven.is_empty(),
        &format!(
            "## Unproven resources\n\n`{UNPROVEN_FILE}` holds what a plan would have changed or refused, each with the reason.\n"
        ),
    );
    text
}

fn root_modules(program: &Program) -> String {
    let rows = program
        .roots
        .iter()
        .map(|root| format!("| `{}` | {} | {} |\n", root.folder, root.imports.len(), root.uses.join(", ")));
    format!(
        "## Root modules\n\n\
         Each has its own state, and finds the others' resources through data sources. To build afresh, apply those that\n\
         it uses first. No `moved` block can cross states, so settle which resource is in which before the first apply.\n\n\
         | Folder | Resources | Uses |\n|---|---|---|\n{}",
        rows.collect::<Vec<_>>().concat()
    )
}

pub(crate) fn module_readme(name: &str, module: &Module) -> String {
    let mut text = format!("# {name}\n\n{}\n", module.description);
    let mut table = |title: &str, rows: Vec<(&String, &String)>| {
        if !rows.is_empty() {
            text.extend(["\n| ", title, " | Description |\n|---|---|\n"]);
            text.extend(rows.iter().map(|(name, description)| format!("| `{name}` | {description} |\n")));
        }
    };
    table("Input", module.variables.iter().map(|variable| (&variable.name, &variable.description)).collect());
    table("Output", module.outputs.iter().map(|output| (&output.name, &output.description)).collect());
    text
}
