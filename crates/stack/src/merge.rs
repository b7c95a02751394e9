//! Imports a folder's resources into a stack that exists, whose own template stays as it is.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, ensure};
use heck::ToPascalCase;
use serde::{Deserialize, Serialize};
use unclick_cloudformation::{Member, Node, limits, member};
use unclick_template::Document;

use crate::adopt::{SECTIONS, check_account, with_resources};
use crate::change::Import;
use crate::folder::{Folder, Local, is_stack_name};
use crate::remote::{Deployed, Remote, items, text};
use crate::rename::Renamer;
use crate::{Drift, Session, journal};

/// It tells what an earlier run imported from what the stack has under the same name.
#[derive(Default, Serialize, Deserialize)]
struct Progress {
    /// By the folder's stack and then its own name, what each part is called in the merged template.
    names: BTreeMap<String, BTreeMap<String, String>>,
}

/// Returns the stack's drift; none for a dry run.
pub async fn merge(session: &Session<'_>, folder: &Folder, name: &str) -> Result<Vec<Drift>> {
    check_account(session, folder)?;
    ensure!(is_stack_name(name), "{name:?} is not a stack's name");
    let region = folder.first_region();
    if let Some(other) = folder.stacks.iter().find(|local| local.region != region) {
        anyhow::bail!("one stack cannot take resources of both {region} and {}", other.region);
    }
    let remote = Remote { session, name, region };
    let deployed = remote.existing().await?;
    let journal_path = folder.path.join(format!("merged/{name}.journal.json"));
    let mut progress: Progress = journal::read(&journal_path, deployed.id())?.unwrap_or_default();
    progress.claim_names(folder, &deployed.template);

    let local = joined(folder, &progress, &deployed)?;
    let all = local.template.section("Resources").iter().map(|own| own.key.as_str()).collect();
    let merged = with_resources(&deployed.template, &local.template, &all)?;
    let count = merged.section("Resources").len();
    ensure!(count <= limits::RESOURCES, "{name} would have {count} resources, and the limit is {}", limits::RESOURCES);
    let values = remote.prepare(&local, Some(&deployed), merged.source().len()).await?;
    if session.dry_run {
        remote.preview(&local.imports, Some(&deployed));
        return Ok(Vec::new());
    }
    journal::write(&journal_path, deployed.id(), &progress)?;
    let saved = folder.path.join(format!("merged/{name}.{}", if merged.is_json() { "json" } else { "yaml" }));
    if local.imports.iter().any(|import| !deployed.resources.contains_key(&import.logical_resource_id))
        || !saved.exists()
    {
        journal::save(&saved, merged.source())?;
    }
    session.say(format!(
        "The merged template is {}. Put it in the stack's repository: the old one would drop these resources.",
        saved.display()
    ));
    remote.upload_packages(&local, &values, Some(&deployed)).await?;
    let deployed = remote.import_all(Some(deployed), &local.template, &local.imports, &values).await?;
    let deployed = remote.finish(deployed, &merged, &values).await?;
    Ok(vec![remote.detect_drift(&deployed).await?])
}

impl Progress {
    /// A name that is taken gets that of its own stack in front.
    fn claim_names(&mut self, folder: &Folder, deployed: &Document) {
        let keys = |template: &'_ Document| {
            SECTIONS.iter().flat_map(|section| template.section(section)).map(|own| own.key.clone()).collect::<Vec<_>>()
        };
        let mut taken: HashSet<String> =
            keys(deployed).into_iter().chain(self.names.values().flat_map(BTreeMap::values).cloned()).collect();
        for local in &folder.stacks {
            let (names, prefix) = (self.names.entry(local.name.clone()).or_default(), local.name.to_pascal_case());
            for old in keys(&local.template) {
                names.entry(old).or_insert_with_key(|old| {
                    let mut new = old.clone();
                    while !taken.insert(new.clone()) {
                        new.insert_str(0, &prefix);
                    }
                    new
                });
            }
        }
    }
}

/// The folder's stacks as one, under the names that they will have. They need no outputs then.
fn joined(folder: &Folder, progress: &Progress, deployed: &Deployed) -> Result<Local> {
    let own_export = |output: &serde_json::Value| {
        let declared = deployed.template.root().get("Outputs")?.get(text(&output["OutputKey"]))?;
        Some((output["ExportName"].as_str()?.to_owned(), declared.get("Value")?.node(&|_| None)))
    };
    let mut exports: HashMap<String, Node> =
        items(&deployed.description["Outputs"]).iter().filter_map(own_export).collect();
    let mut sections: [Vec<Member>; 4] = Default::default();
    let (mut imports, mut secrets, mut packages) = (Vec::new(), BTreeMap::new(), Vec::new());
    for local in &folder.stacks {
        let renamer = Renamer { names: &progress.names[&local.name], exports: &exports };
        for (section, members) in SECTIONS.iter().zip(&mut sections) {
            let convert = |item| if *section == "Resources" { renamer.resource(item) } else { renamer.value(item) };
            members.extend(
                local.template.section(section).iter().map(|own| member(renamer.name(&own.key), convert(&own.value))),
            );
        }
        imports.extend(
            local
                .imports
                .iter()
                .map(|own| Import { logical_resource_id: renamer.name(&own.logical_resource_id), ..own.clone() }),
        );
        secrets.extend(local.secrets.iter().map(|(name, value)| (renamer.name(name), value.clone())));
        packages.extend(local.packages.iter().map(|(name, path)| (renamer.name(name), path.clone())));
        let export = |output: &unclick_template::Entry| {
            Some((
                output.value.get("Export")?.get("Name")?.text()?.to_owned(),
                renamer.value(output.value.get("Value")?),
            ))
        };
        let more: Vec<_> = local.template.section("Outputs").iter().filter_map(export).collect();
        exports.extend(more);
    }
    let template = Document::parse(Node::map(SECTIONS.into_iter().zip(sections.map(Node::Map))).json())?;
    let name = if let [only] = &folder.stacks[..] { only.name.clone() } else { "STACK".to_owned() };
    Ok(Local { name, region: folder.first_region().to_owned(), template, imports, secrets, packages })
}
