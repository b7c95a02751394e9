//! Takes back into a stack what was deleted and made again by hand: retain, remove, import, update.

mod matching;
mod similarity;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use unclick_cloudformation::Node;
use unclick_template::{Document, Edit, Entry, Resource, Template, mentions};

use crate::adopt::removals;
use crate::change::{Change, Import, Values};
use crate::marker::{self, PLACEHOLDER};
use crate::original::visible;
use crate::remote::{Deployed, StackClient, elements};
use crate::verdict::Intent;
use crate::{Drift, Session, journal};

#[derive(Serialize, Deserialize)]
struct Progress {
    /// As it was before any change.
    template: String,
    /// The replacements, and their dependants.
    imports: Vec<Import>,
    /// A replacement may have the original's id, so the stack alone cannot tell before from after.
    removed: bool,
}

/// Imports the replacements of deleted resources, whose ids `matches` may give by logical id.
/// Returns the stack's drift; none if nothing was changed.
pub async fn recreated(
    session: &Session<'_>,
    name: &str,
    matches: &BTreeMap<String, String>,
    journal_path: &Path,
) -> Result<Vec<Drift>> {
    let remote = StackClient { session, name, region: session.region() };
    let mut deployed = remote.existing().await?;
    let earlier: Option<Progress> = journal::read(journal_path, deployed.id())?;
    let is_resumed = earlier.is_some();
    let (mut progress, original) = if let Some(progress) = earlier {
        // An earlier unclick saved the text as it was returned.
        let saved = Document::parse_returned(&progress.template)
            .with_context(|| format!("cannot use {}", journal_path.display()))?;
        (progress, remote.original(&saved, session.template.as_ref())?)
    } else if let Some(planned) = remote.plan_recovery(&deployed, matches).await? {
        planned
    } else {
        return Ok(Vec::new());
    };
    let template = Template::of(&original)?;
    let names: Vec<&str> = progress.imports.iter().map(|import| import.logical_resource_id.as_str()).collect();
    let removal = TemporaryRemoval::of(&template, &names);
    ensure!(
        removal.rest_of(&deployed.template) == removal.rest_of(&original),
        "the template of {name} has changed since {} was written: deploy the one in it again, or delete it to start afresh",
        journal_path.display()
    );
    let unretained =
        names.iter().filter(|name| template.resource(name).is_some_and(|resource| !resource.is_retained()));
    let retain: Vec<Edit> =
        unretained.map(|name| Edit::set(&["Resources", name, "DeletionPolicy"], Node::text("Retain"))).collect();
    let retained = original.edited(&retain)?;
    if !progress.removed {
        removal.apply(&retained)?;
        remote.check_exports(&deployed, &removal).await?;
    }
    remote.ensure_sendable(retained.source().len()).await?;
    if session.consent.dry_run {
        session.say(format!("Would retain, remove and import again: {}", names.join(", ")));
        return Ok(Vec::new());
    }
    journal::write(journal_path, deployed.id(), &progress)?;
    let verb = if is_resumed { "Carrying on from" } else { "The template and the matches are saved in" };
    session.say(format!(
        "{verb} {}.\nPause the pipeline that deploys {name} until this command has ended.",
        journal_path.display()
    ));
    session.confirm("Is it paused?").await?;

    if !progress.removed {
        if names.iter().any(|name| deployed.resources.contains_key(*name)) {
            deployed = remote.retain(deployed, &retained, &removal).await?;
            let (template, values) =
                (&removal.apply(&marker::carried(&retained, &deployed.template)?)?, &Values::new());
            let purpose = "remove them from the stack, and leave them running".to_owned();
            deployed = remote
                .deploy(Some(&deployed), Change { purpose, template, values, intent: Intent::Release(names.clone()) })
                .await?;
        }
        progress.removed = true;
        journal::write(journal_path, deployed.id(), &progress)?;
    }
    let deployed = remote.import_all(Some(deployed), &retained, &progress.imports, &Values::new()).await?;
    let deployed = remote.finish(deployed, &retained, &Values::new()).await?;
    let drift = remote.detect_drift(&deployed).await?;
    std::fs::remove_file(journal_path)?;
    session.say(format!("{name} is in {}, and its pipeline can run again.", deployed.status()));
    Ok(vec![drift])
}

/// What has to leave the template for a while.
struct TemporaryRemoval {
    resources: Vec<String>,
    outputs: Vec<String>,
}

impl TemporaryRemoval {
    fn of(template: &Template, names: &[&str]) -> Self {
        let resources: Vec<String> =
            template.with_dependants(names).into_iter().map(|resource| resource.name.to_owned()).collect();
        let uses_them = |output: &&Entry| {
            mentions(&output.value).into_iter().any(|name| resources.iter().any(|resource| resource == name))
        };
        let outputs =
            template.document.section("Outputs").iter().filter(uses_them).map(|output| output.key.clone()).collect();
        Self { resources, outputs }
    }

    /// A template must keep one resource.
    fn apply(&self, template: &Document) -> Result<Document> {
        let takes_all = template.section("Resources").iter().all(|entry| self.resources.contains(&entry.key));
        let mut edits = removals(template, "Outputs", |name| self.outputs.iter().any(|output| output == name));
        edits.extend(self.resources.iter().map(|name| Edit::remove(&["Resources", name])));
        edits.extend(takes_all.then(marker::placeholder));
        template.edited(&edits).context("cannot take the resources out of the stack's template")
    }

    /// The part of a template's meaning that no step changes.
    fn rest_of(&self, template: &Document) -> Json {
        let mut meaning = visible(&marker::unmarked(template));
        for (section, names) in [("Resources", &self.resources), ("Outputs", &self.outputs)] {
            let mut entries = meaning[section].as_object().cloned().unwrap_or_default();
            entries.retain(|name, _| !names.contains(name));
            meaning[section] = entries.into();
        }
        meaning
    }
}

impl StackClient<'_> {
    /// The plan and the original template. None if there is nothing to do.
    async fn plan_recovery(
        &self,
        deployed: &Deployed,
        matches: &BTreeMap<String, String>,
    ) -> Result<Option<(Progress, Document)>> {
        if deployed.template.root().get("Transform").is_some() || deployed.template.source().contains("Fn::Transform") {
            bail!(
                "{} has a Transform, so its template is not what was deployed, and resources cannot be taken out of it",
                self.name
            );
        }
        let original = self.original(&deployed.template, self.session.template.as_ref())?;
        let imports = self.identified(self.match_replacements(deployed, matches).await?, Some(deployed)).await?;
        let progress = Progress { template: original.source().to_owned(), imports, removed: false };
        Ok((!progress.imports.is_empty()).then_some((progress, original)))
    }

    async fn check_exports(&self, deployed: &Deployed, removal: &TemporaryRemoval) -> Result<()> {
        let affected = elements(&deployed.description["Outputs"])
            .iter()
            .filter(|output| removal.outputs.iter().any(|name| output["OutputKey"] == *name));
        for export in affected.filter_map(|output| output["ExportName"].as_str()) {
            let users = self.importers_of(export).await?;
            ensure!(
                users.is_empty(),
                "the export {export} would have to go for a while, and is in use by {}: give that its value as a literal first",
                users.join(", ")
            );
        }
        Ok(())
    }

    /// A policy alone may not count as an update, so it goes with a change of metadata, and is read back.
    async fn retain(&self, deployed: Deployed, retained: &Document, removal: &TemporaryRemoval) -> Result<Deployed> {
        let leaving: Vec<&str> = removal
            .resources
            .iter()
            .map(String::as_str)
            .filter(|name| deployed.resources.contains_key(*name))
            .collect();
        let unretained = |stack: &Deployed| {
            let template = Template::of(&stack.template)?;
            anyhow::Ok(leaving.iter().copied().find(|name| !template.resource(name).is_some_and(Resource::is_retained)))
        };
        if unretained(&deployed)?.is_none() {
            return Ok(deployed);
        }
        let parsed = Template::of(retained)?;
        let holder = marker::inert_in(&parsed, &deployed, &leaving).unwrap_or(PLACEHOLDER);
        let template = &marker::marked(&marker::carried(retained, &deployed.template)?, holder, &deployed.template)?;
        let intent = Intent::Touch(leaving.iter().copied().chain([holder]).collect());
        let purpose = format!("set DeletionPolicy: Retain on {}", leaving.join(", "));
        let deployed =
            self.deploy(Some(&deployed), Change { purpose, template, values: &Values::new(), intent }).await?;
        if let Some(name) = unretained(&deployed)? {
            bail!("{} did not take DeletionPolicy: Retain for {name}, so nothing is removed", self.name);
        }
        Ok(deployed)
    }
}
