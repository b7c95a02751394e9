//! Finds the other stacks that are deployed from a template, which an edit must not change.

use anyhow::Result;
use serde_json::{Value as Json, json};
use unclick_template::Document;
use unclick_template_sync::Environment;

use super::files::Files;
use super::{nearby, values_of};
use crate::remote::{Deployed, StackClient, elements, text};

impl StackClient<'_> {
    /// Those whose parameter files lie beside this stack's, and those in the region that have the same resources.
    pub(super) async fn others(&self, deployed: &Deployed, files: &Files) -> Result<Vec<Environment>> {
        let beside = nearby::parameter_files(files).into_iter().map(|(path, values)| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            Environment { name: name.split('.').next().unwrap_or_default().to_owned(), values }
        });
        let mut others: Vec<Environment> = beside.collect();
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
