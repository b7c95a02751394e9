//! `sync` of a stack: reads the user's files and the live resources, and works out the files' new contents.
//!
//! It only reads. It starts no drift detection, whose results hold values only for what a template mentions.

mod files;
mod live;
mod masking;
mod nearby;
mod parts;
mod sharing;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use unclick_aws::{Account, Catalog, Inspection, StackResourceId, inspect};
use unclick_changes::{Change, Outcome};
use unclick_console::{self as console, WrongUsage};
use unclick_model::selection::Selection;
use unclick_model::{Format, glob_matches};
use unclick_scan::{Setup, Wanted};
use unclick_secrets::KnownSecrets;
use unclick_template::{Document, Item, Scope, dynamic_references};
use unclick_template_sync::{Code, Stack, Values, is_no_echo, mismatch};

use crate::command::Consent;
use crate::remote::{Deployed, StackClient, elements, text};
use crate::{Session, other_tools};
use files::Files;
pub use files::NewFile;
use live::Reading;
use masking::Mask;

/// Which stack is synced into which files.
pub struct SyncRequest<'a> {
    pub stack: &'a str,
    pub template: &'a Path,
    pub parameters: Option<&'a Path>,
    /// Globs for logical ids. With none, all are wanted.
    pub only: &'a [String],
    pub regions: &'a [String],
    pub wanted: &'a Wanted<'a>,
    /// Whether the files will stay as they are, so that a line is counted in their old text.
    pub is_check: bool,
}

/// Compares a stack with its live resources. Returns what differs, and the files that are to be written.
pub async fn sync(setup: Setup<'_>, request: &SyncRequest<'_>) -> Result<(Outcome, Vec<NewFile>)> {
    let catalog = &Catalog::load(setup)?;
    let selection = selection(catalog, request)?;
    let files = Files::read(request.template, request.parameters)?;
    let account = Account::connect(&unclick_aws::access(setup)?, request.regions).await?;
    console::say(&format!("Account {} as {}, in {}", account.id, account.identity, account.regions[0]));
    let (consent, secrets) = (Consent::default(), KnownSecrets::default());
    let session = &Session { catalog, account, consent, secrets, template: None };
    let remote = StackClient { session, name: request.stack, region: session.region() };
    let deployed = remote.existing().await?;
    let name = text(&deployed.description["StackName"]);
    if let Some(why) = other_tools::rewriter(&deployed) {
        bail!(
            "the next deployment of {name} would undo an edit: {why}. `unclick stack drift {name}` shows what differs"
        );
    }
    let files = files.of_stack(name, &parameters(&deployed))?;

    let types: BTreeSet<&str> = deployed.resources.values().map(|resource| resource.ty.as_str()).collect();
    let mut inspection = inspect(catalog, &session.account, remote.region, &[deployed.id()], &types).await?;
    let reasons = || inspection.problems.iter().map(|problem| problem.reason.as_str()).collect::<Vec<_>>().join("; ");
    let failure = format!("cannot read the template of {name}: {}", reasons());
    let processed = inspection.templates.get_mut(deployed.id()).context(failure)?;
    remote.resolve(&[&files.code.template, &processed.document], &mut processed.scope).await;
    let mut processed = processed.clone();
    bind_references(&deployed, &inspection, &mut processed.scope);
    let is_selected = |id: &str| is_selected(catalog, request, &selection, &deployed, &inspection, id);
    let reading = Reading::of(&remote, &deployed, &inspection, &processed, &files.code, &is_selected).await?;
    let mut stack = Stack {
        original: &deployed.template,
        processed: &processed.document,
        scope: processed.scope.clone(),
        parameters: parameters(&deployed),
        has_these_secrets: files.has_secrets_of(&deployed),
        resources: reading.seen.clone(),
        others: remote.others(&deployed, &files).await?,
        importers: remote.importers(&deployed, &reading).await?,
        leading_keys: &catalog.rules_for(Format::CloudFormation).leading_keys,
        account: &reading,
    };
    stack.others.sort_by(|one, other| one.name.cmp(&other.name));
    if let Some(why) = mismatch(&files.code, &stack) {
        bail!("{} is not the template of {name}: {why}", files.described());
    }
    for glob in request.only {
        let known = || deployed.resources.keys().map(String::as_str);
        let unknown = format!("{name} has no resource {glob}{}", console::suggestion(glob, known()));
        ensure!(known().any(|id| glob_matches(glob, id)), WrongUsage(unknown));
    }
    reading.notes.iter().for_each(|note| console::say(note));

    let code = with_parameter_file(&files.code, &stack);
    let synced = unclick_template_sync::sync(&code, &stack, &is_selected);
    let mask = Mask::new(&code, &stack, &synced, &inspection.secrets);
    let edited = files.edited(&code, &synced.code)?;
    let lines = if request.is_check { &files } else { &edited };
    let placed = |(change, site)| {
        let change = Change { place: Some(lines.place(&site)), ..reading.identified(change) };
        mask.change(change)
    };
    let changes = synced.changes.into_iter().chain(reading.unadopted.clone()).map(placed).collect();
    let (shown, new) = files.differences(&edited, &mask)?;
    if files.lacks_parameter_file() && !edited.lacks_parameter_file() {
        console::tell(&format!(
            "Other stacks share the template. Deploy {name} with its new parameter file from now on."
        ));
    }
    let problems = reading.problems.iter().map(|problem| mask.text(problem)).collect();
    Ok((Outcome { changes, files: shown, problems }, new))
}

/// A physical id may have several parts, of which `Ref` gives one. Only the live resource tells which.
fn bind_references(deployed: &Deployed, inspection: &Inspection, scope: &mut Scope) {
    for name in deployed.resources.iter().filter(|(_, own)| own.physical_id.contains('|')).map(|(name, _)| name) {
        let holder = StackResourceId { stack_id: deployed.id().to_owned(), logical_id: name.clone() };
        match inspection.resources.get(&holder).and_then(|live| live.ids.first()) {
            Some(id) => drop(scope.values.insert(name.clone(), id.clone())),
            None if inspection.missing.get(&holder) == Some(&true) => {}
            None => drop(scope.values.remove(name)),
        }
    }
}

fn selection(catalog: &Catalog, request: &SyncRequest) -> Result<Selection> {
    let filters = &request.wanted.filters;
    let refused = [
        ("--from", !filters.seeds.is_empty()),
        ("--unmanaged", !filters.unmanaged.is_empty()),
        ("--filter", !filters.demands.is_empty()),
        ("more than one region", request.regions.len() > 1 || request.regions.iter().any(|region| region == "all")),
    ];
    if let Some((flag, _)) = refused.into_iter().find(|(_, is_given)| *is_given) {
        bail!(console::refusal(flag, "--stack"));
    }
    let excludes: Vec<String> = filters.excludes.iter().chain(request.wanted.excluded_by_config()).cloned().collect();
    let (by_type, _) =
        catalog.select_types(&filters.resources, &excludes).map_err(|error| WrongUsage(error.to_string()))?;
    Ok(Selection { tags: filters.tags.clone(), ..by_type })
}

fn is_selected(
    catalog: &Catalog,
    request: &SyncRequest,
    selection: &Selection,
    deployed: &Deployed,
    inspection: &Inspection,
    id: &str,
) -> bool {
    let Some(resource) = deployed.resources.get(id) else { return false };
    let entries = catalog.entries_of(&resource.ty);
    let is_taken =
        |ty: &&str| selection.types.as_ref().is_none_or(|all| all.contains(*ty)) && !selection.excluded.contains(*ty);
    let has_tags = || {
        let holder = StackResourceId { stack_id: deployed.id().to_owned(), logical_id: id.to_owned() };
        let declared = || inspection.templates.get(deployed.id()).map(|own| own.document.properties(id, &own.scope));
        let properties = inspection.resources.get(&holder).map(|live| live.properties.clone()).or_else(declared);
        selection.accepts_tags(&live::tags(&resource.ty, &properties.unwrap_or_default()))
    };
    (request.only.is_empty() || request.only.iter().any(|glob| glob_matches(glob, id)))
        && (entries.iter().any(is_taken) || entries.is_empty() && selection.types.is_none())
        && (selection.tags.is_empty() || has_tags())
}

/// The values that a stack was deployed with, but for the secret ones.
fn values_of(description: &serde_json::Value) -> Values {
    let shown = elements(&description["Parameters"]).iter().filter(|parameter| parameter["ParameterValue"] != "****");
    shown
        .map(|parameter| (text(&parameter["ParameterKey"]).into(), text(&parameter["ParameterValue"]).into()))
        .collect()
}

fn parameters(deployed: &Deployed) -> Values {
    let mut values = values_of(&deployed.description);
    values.retain(|name, _| !deployed.template.declared("Parameters", name).is_some_and(is_no_echo));
    values
}

/// A stack that shares its template needs a file for its own values. A new one starts with those that it was given.
fn with_parameter_file(code: &Code, stack: &Stack) -> Code {
    let is_given = |(name, _): &(String, String)| {
        stack.given(name).is_some() && code.template.declared("Parameters", name).is_some_and(|own| !is_no_echo(own))
    };
    let new = || (!stack.others.is_empty()).then(|| stack.parameters.clone().into_iter().filter(is_given).collect());
    Code { values: code.values.clone().or_else(new), ..code.clone() }
}

impl StackClient<'_> {
    /// Looks up the dynamic references to plain parameters of Systems Manager. One that cannot be read stays unknown.
    async fn resolve(&self, templates: &[&Document], scope: &mut Scope) {
        let all: BTreeSet<&str> = templates.iter().flat_map(|template| dynamic_references(template.source())).collect();
        for reference in all.into_iter().filter(|reference| !reference.contains("${")) {
            let Some(name) = reference.strip_prefix("{{resolve:ssm:").and_then(|rest| rest.strip_suffix("}}")) else {
                continue;
            };
            if let Ok(reply) = self.client().call("ssm", self.region, "GetParameter", &json!({"Name": name})).await
                && reply["Parameter"]["Type"] != "SecureString"
            {
                scope.values.insert(reference.to_owned(), text(&reply["Parameter"]["Value"]).to_owned());
            }
        }
    }

    /// By name, each output that names a deleted resource and that another stack imports.
    async fn importers(&self, deployed: &Deployed, reading: &Reading<'_>) -> Result<BTreeMap<String, String>> {
        let mut importers = BTreeMap::new();
        let names_deleted =
            |output: &Item| unclick_template::mentions(output).into_iter().any(|name| reading.is_deleted(name));
        for output in
            elements(&deployed.description["Outputs"]).iter().filter(|output| output["ExportName"].is_string())
        {
            let name = text(&output["OutputKey"]);
            if deployed.template.declared("Outputs", name).is_some_and(names_deleted) {
                let users = self.importers_of(text(&output["ExportName"])).await?;
                importers.extend(users.into_iter().next().map(|user| (name.to_owned(), user)));
            }
        }
        Ok(importers)
    }
}
