//! Finds the other stacks that are deployed from a template, which an edit must not change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value as Json, json};
use unclick_disk::{folder_of, read_text};
use unclick_template::{Document, MAX_BYTES};
use unclick_template_sync::{Environment, ParameterFile};

use super::files::Files;
use super::values_of;
use crate::remote::{Deployed, StackClient, elements, text};

impl StackClient<'_> {
    /// Those whose parameter files lie beside this stack's, and those in the region that have the same resources.
    pub(super) async fn others(&self, deployed: &Deployed, files: &Files) -> Result<Vec<Environment>> {
        let mut others = beside(files);
        let outline = |stack: &Json| (stack["Description"].clone(), elements(&stack["Parameters"]).is_empty());
        let all = self.read("DescribeStacks", json!({})).await?;
        for stack in elements(&all["Stacks"]).iter().filter(|stack| outline(stack) == outline(&deployed.description)) {
            let name = text(&stack["StackName"]);
            if stack["StackId"] == deployed.id() || text(&stack["StackStatus"]).starts_with("DELETE_") {
                continue;
            }
            // A stack that is under review has no template, and another team's may be denied.
            let request = json!({"StackName": stack["StackId"], "TemplateStage": "Original"});
            let reply = self.try_read("GetTemplate", request).await.unwrap_or_default();
            let is_alike =
                |other: Document| [&deployed.template, &files.code.template].iter().any(|own| is_alike(own, &other));
            if Document::parse_returned(text(&reply["TemplateBody"])).is_ok_and(is_alike)
                && !others.iter().any(|other| other.name == name)
            {
                others.push(Environment { name: name.to_owned(), values: values_of(stack) });
            }
        }
        Ok(others)
    }
}

/// One stack may be a few deployments behind. Templates that only have the same logical ids differ in most resources.
fn is_alike(one: &Document, other: &Document) -> bool {
    let (own, others) = (one.section("Resources"), other.section("Resources"));
    let visible = |item: &unclick_template::Item| crate::original::visible(&item.json());
    let same =
        own.iter().filter(|entry| other.declared("Resources", &entry.key).map(visible) == Some(visible(&entry.value)));
    2 * same.count() > own.len().max(others.len())
}

fn beside(files: &Files) -> Vec<Environment> {
    let (own, template) = (files.parameter_path(), files.template_path());
    let listing = |folder: &Path| -> BTreeSet<PathBuf> {
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    };
    let mut paths = listing(folder_of(own));
    // As in envs/prod/parameters.json and envs/staging/parameters.json.
    if let Some(name) = own.file_name().filter(|_| !is_same_file(folder_of(own), folder_of(template))) {
        paths.extend(listing(&folder_of(own).join("..")).into_iter().map(|folder| folder.join(name)));
    }
    let mut seen = BTreeSet::from_iter([own, template].into_iter().filter_map(|path| path.canonicalize().ok()));
    let environment = |path: PathBuf| {
        let name = path.file_name()?.to_str()?;
        let stem = name.split('.').next()?;
        let is_no_stacks = ["secrets.", "example", "sample"].iter().any(|word| name.contains(word));
        let is_others = |extension| {
            let other = path.with_file_name(format!("{stem}.{extension}"));
            other.is_file() && other != path && !is_same_file(&other, template)
        };
        if path.extension() != own.extension()
            || is_no_stacks
            || ["yaml", "yml", "json", "template"].into_iter().any(is_others)
        {
            return None;
        }
        let file = path.canonicalize().ok().filter(|real| real.is_file() && seen.insert(real.clone()));
        let file = ParameterFile::parse(read_text(&file?, MAX_BYTES as u64).ok()?).ok()?;
        let is_declared = |name: &str| files.code.template.declared("Parameters", name).is_some();
        let is_named_so = name.to_ascii_lowercase().contains("param") || own.file_name() == path.file_name();
        let fits = file.names().all(is_declared) && (is_named_so || file.names().next().is_some());
        fits.then(|| Environment { name: stem.to_owned(), values: file.values() })
    };
    paths.into_iter().filter_map(environment).collect()
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
