//! Imports a folder's stacks, each as a stack of its own.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use unclick_cloudformation::{PACKAGE_BUCKET, limits};
use unclick_template::{Document, Edit, Template};

use crate::change::{Change, Import, Intent, Values};
use crate::folder::{Folder, Local};
use crate::marker::PLACEHOLDER;
use crate::remote::{Deployed, Remote};
use crate::upload::key_of;
use crate::{Drift, Session};

/// Those that go with a template's resources into a stack.
pub(crate) const SECTIONS: [&str; 4] = ["Parameters", "Mappings", "Conditions", "Resources"];

/// Returns each stack's drift; none for a dry run.
pub async fn adopt(session: &Session<'_>, folder: &Folder) -> Result<Vec<Drift>> {
    check_account(session, folder)?;
    let mut work = Vec::new();
    for local in &folder.stacks {
        if local.imports.is_empty() {
            session.say(format!("{} holds nothing that can be imported, so it is not made", local.name));
            continue;
        }
        let remote = Remote { session, name: &local.name, region: &local.region };
        let deployed = remote.at_rest().await?;
        let is_foreign = |name: &&String| {
            *name != PLACEHOLDER && !local.template.section("Resources").iter().any(|own| own.key == **name)
        };
        if let Some(foreign) = deployed.iter().flat_map(|stack| stack.resources.keys()).find(is_foreign) {
            bail!("a stack {} exists already, with other resources such as {foreign}; --stack adds to one", local.name);
        }
        let values = remote.prepare(local, deployed.as_ref(), local.template.source().len()).await?;
        work.push((remote, local, deployed, values));
    }
    let mut drifts = Vec::new();
    for (remote, local, deployed, values) in work {
        if session.dry_run {
            remote.preview(&local.imports, deployed.as_ref());
            continue;
        }
        remote.upload_packages(local, &values, deployed.as_ref()).await?;
        let deployed = remote.import_all(deployed, &local.template, &local.imports, &values).await?;
        let deployed = remote.finish(deployed, &local.template, &values).await?;
        drifts.push(remote.detect_drift(&deployed).await?);
    }
    Ok(drifts)
}

pub(crate) fn check_account(session: &Session, folder: &Folder) -> Result<()> {
    let (written_for, own) = (&folder.account, &session.account.id);
    ensure!(
        written_for == own,
        "{} was written for account {written_for}, and these credentials are for {own}",
        folder.path.display()
    );
    Ok(())
}

fn pending<'i>(imports: &'i [Import], deployed: Option<&Deployed>) -> Vec<&'i Import> {
    imports
        .iter()
        .filter(|own| deployed.is_none_or(|stack| !stack.resources.contains_key(&own.logical_resource_id)))
        .collect()
}

/// `base` with some of the resources of `source`, and with the other parts of `source` that it lacks, but for outputs.
pub(crate) fn with_resources(base: &Document, source: &Document, names: &HashSet<&str>) -> Result<Document> {
    let mut edits = Vec::new();
    for section in SECTIONS {
        let there: HashSet<&str> = base.section(section).iter().map(|own| own.key.as_str()).collect();
        let is_new = |key: &str| !there.contains(key) && (section != "Resources" || names.contains(key));
        let new = source.section(section).iter().filter(|own| is_new(&own.key));
        edits.extend(new.map(|own| Edit::set(&[section, &own.key], own.value.node(&|_| None))));
    }
    Ok(base.edited(&edits)?)
}

impl Remote<'_> {
    /// The values of the parameters. It fails now if anything would be missing later.
    pub(crate) async fn prepare(
        &self,
        local: &Local,
        deployed: Option<&Deployed>,
        template_bytes: usize,
    ) -> Result<Values> {
        self.ensure_sendable(template_bytes).await?;
        let mut values = local.secrets.clone();
        let is_set = |name: &str| deployed.is_some_and(|stack| stack.parameter(name).is_some());
        for (parameter, path) in local.packages.iter().filter(|(parameter, _)| !is_set(parameter)) {
            let package = std::fs::read(path).with_context(|| format!("cannot read the package {}", path.display()))?;
            values.insert(parameter.clone(), key_of(&package, "zip"));
        }
        for declared in local
            .template
            .section("Parameters")
            .iter()
            .filter(|own| own.value.get("Default").is_none() && !is_set(&own.key))
        {
            let name = &declared.key;
            if name.ends_with(PACKAGE_BUCKET) {
                values.insert(name.clone(), self.bucket("has Lambda packages to upload").await?.to_owned());
            }
            ensure!(
                values.contains_key(name),
                "{} needs a value for {name}: add it to secrets.{}.json",
                self.name,
                local.name
            );
        }
        // What the stack has keeps its value, which an import may not change.
        values.retain(|name, _| !is_set(name));
        Ok(values)
    }

    pub(crate) async fn upload_packages(
        &self,
        local: &Local,
        values: &Values,
        deployed: Option<&Deployed>,
    ) -> Result<()> {
        let earlier = || deployed?.parameter(PACKAGE_BUCKET)?["ParameterValue"].as_str();
        let bucket = values
            .iter()
            .find(|(name, _)| name.ends_with(PACKAGE_BUCKET))
            .map(|(_, bucket)| bucket.as_str())
            .or_else(earlier);
        let wanted: Vec<_> = local.packages.iter().filter(|(parameter, _)| values.contains_key(parameter)).collect();
        if let Some(bucket) = bucket.filter(|_| !wanted.is_empty()) {
            self.session.confirm(&format!("Upload the Lambda packages of {} to {bucket}?", self.name)).await?;
            for (_, path) in wanted {
                self.upload(bucket, std::fs::read(path)?, "zip").await?;
            }
        }
        Ok(())
    }

    pub(crate) fn preview(&self, imports: &[Import], deployed: Option<&Deployed>) {
        let pending = pending(imports, deployed);
        let steps = pending.len().div_ceil(limits::PER_IMPORT);
        self.session.say(format!(
            "Would import {} into {} in {}, in {steps} change set(s), and then update it",
            pending.len(),
            self.name,
            self.region
        ));
        for import in pending {
            self.session.say(format!("  {} ({})  {}", import.logical_resource_id, import.resource_type, import.id()));
        }
    }

    /// Imports those that the stack lacks, each no sooner than what it refers to.
    pub(crate) async fn import_all(
        &self,
        mut deployed: Option<Deployed>,
        source: &Document,
        imports: &[Import],
        values: &Values,
    ) -> Result<Deployed> {
        let template = Template::of(source)?;
        let places: HashMap<&str, usize> =
            template.in_order().into_iter().enumerate().map(|(at, own)| (own.name, at)).collect();
        let mut pending: Vec<Import> = pending(imports, deployed.as_ref()).into_iter().cloned().collect();
        pending.sort_by_key(|import| places.get(import.logical_resource_id.as_str()));
        for batch in pending.chunks(limits::PER_IMPORT) {
            let names: HashSet<&str> = batch.iter().map(|import| import.logical_resource_id.as_str()).collect();
            let step = if let Some(stack) = &deployed {
                with_resources(&stack.template, source, &names)?
            } else {
                let later = template.resources.iter().filter(|own| !names.contains(own.name));
                let removals =
                    later.map(|own| Edit::remove(&["Resources", own.name])).chain([Edit::remove(&["Outputs"])]);
                source.edited(&removals.collect::<Vec<_>>())?
            };
            let purpose = format!("import {} resource(s)", batch.len());
            deployed = Some(
                self.deploy(
                    deployed.as_ref(),
                    Change { purpose, template: &step, values, intent: Intent::Import(batch) },
                )
                .await?,
            );
        }
        deployed.with_context(|| format!("there is nothing to import into {}", self.name))
    }
}
