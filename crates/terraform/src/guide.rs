//! The READMEs and `.gitignore` of the generated folder.

use unclick_model::Kind;
use unclick_model::program::{Module, Program, Source};

use crate::files::{SECRETS_FILE, UNPROVEN_FILE};

pub(crate) const GITIGNORE: &str = "\
# These hold secrets.
secrets.*
*.tfstate
*.tfstate.*
*.tfplan

.terraform/
.unclick-*
";

const EACH_ROOT: &str = "Do this in each of the [root modules](#root-modules).\n\n";
const RECORDED: &str = "
   Each change only records in the state what an import leaves unset. `report.html` lists them as `recorded`.";

pub(crate) fn readme(program: &Program, has_state: bool) -> String {
    let (proven, unproven): (Vec<_>, Vec<_>) =
        program.imports().map(|(_, import)| import).partition(|import| import.unproven.is_none());
    // A `removed` block takes no instance key.
    let example = proven.first().map_or_else(|| "TYPE.LABEL".to_owned(), |import| import.to.to_string());
    let example = example.split('[').next().unwrap_or_default();
    let recorded = program.findings.iter().filter(|finding| finding.kind == Kind::Recorded).count();
    let (place, count, changes) = match program.roots.as_slice() {
        [only] if only.folder.is_empty() => ("", proven.len().to_string(), recorded.to_string()),
        _ => (EACH_ROOT, "N".to_owned(), if recorded == 0 { "0" } else { "M" }.to_owned()),
    };
    let wording = &program.dialect.wording;
    let (scanned, why_changes) = (&wording.place, if recorded == 0 { "" } else { RECORDED });
    let backend = "Add a [backend](https://developer.hashicorp.com/terraform/language/backend) to `versions.tf`";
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
1. {backend}. The state will hold
   secrets, so keep it encrypted and out of version control; `.gitignore` covers a local one.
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

{place}{steps}

Each `ignore_changes` says why it is there. Resources that hold data have `prevent_destroy`.

To rename a resource, edit its address in `names.json` and import again: the new code has a `moved` block for it.

## Back out

Before the first apply, delete this folder. After it, replace a resource's block with this and apply, and Terraform
(1.7 or later) forgets the resource without touching it:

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
    );
    let mut section = |applies: bool, words: &str| text.extend(["\n", words].into_iter().filter(|_| applies));
    section(!place.is_empty(), &root_modules(program));
    section(
        program
            .roots
            .iter()
            .flat_map(|root| &root.module.variables)
            .any(|variable| matches!(variable.source, Source::Secret(_))),
        &format!(
            "## Secrets\n\n\
             The code holds no secret that unclick could recognise. Their values belong in `{SECRETS_FILE}`, which git ignores.\n\
             Their variables have no default, so a fresh clone cannot blank a live value: pass the file on as you would any secret.\n"
        ),
    );
    section(!program.files.is_empty(), &wording.downloads);
    section(!program.needed_to_plan.is_empty(), &building_afresh(program));
    section(
        !unproven.is_empty(),
        &format!(
            "## Unproven resources\n\n`{UNPROVEN_FILE}` holds what a plan would have changed or refused, each with the reason.\n"
        ),
    );
    text
}

fn building_afresh(program: &Program) -> String {
    let mut commands = String::new();
    for (folder, blocks) in &program.needed_to_plan {
        let within = if folder.is_empty() { String::new() } else { format!(" -chdir={folder}") };
        let targets: String =
            blocks.iter().flat_map(|block| [" \\\n  -target=".to_owned(), block.to_string()]).collect();
        commands.extend(["terraform", &within, " apply", &targets, "\n"]);
    }
    format!(
        "## Build afresh\n\n\
         Some resources cannot be planned until what defines them exists. In an empty {}, delete `imports.tf`, run this,\n\
         and then apply the rest:\n\n```sh\n{commands}```\n",
        program.dialect.wording.place
    )
}

fn root_modules(program: &Program) -> String {
    let rows = program
        .roots
        .iter()
        .map(|root| format!("| `{}` | {} | {} |\n", root.folder, root.imports.len(), root.uses.join(", ")));
    format!(
        "## Root modules\n\n\
         Each has its own state, and finds the others' resources through data sources. To build afresh, apply those that\n\
         it uses first.\n\n\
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
