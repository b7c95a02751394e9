//! Reads one stack.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::{Value as Json, json};
use unclick_aws::Live;
pub(crate) use unclick_aws::{elements, text};
use unclick_aws_api::{Client, Error, StackWriter};
use unclick_template::Document;

use crate::Session;
use crate::events::Events;

pub(crate) const UPDATE_COMPLETE: &str = "UPDATE_COMPLETE";
pub(crate) const NESTED_STACK: &str = "AWS::CloudFormation::Stack";
/// The status of a stack whose first change set has not been executed.
const UNDER_REVIEW: &str = "REVIEW_IN_PROGRESS";
const USABLE: [&str; 5] =
    ["CREATE_COMPLETE", UPDATE_COMPLETE, "UPDATE_ROLLBACK_COMPLETE", "IMPORT_COMPLETE", "IMPORT_ROLLBACK_COMPLETE"];

pub(crate) struct StackClient<'a> {
    pub session: &'a Session<'a>,
    pub name: &'a str,
    pub region: &'a str,
}

/// A stack at rest.
pub(crate) struct Deployed {
    /// As `DescribeStacks` gives it.
    pub description: Json,
    /// It may be damaged, so what is deployed never comes from it but through `StackClient::original`.
    pub template: Document,
    /// By logical id.
    pub resources: BTreeMap<String, StackResource>,
}

pub(crate) struct StackResource {
    pub ty: String,
    pub physical_id: String,
    /// According to the last drift detection.
    pub was_deleted: bool,
}

impl StackResource {
    pub fn is(&self, live: &Live) -> bool {
        live.ty == self.ty && live.ids.contains(&self.physical_id)
    }
}

impl Deployed {
    pub fn status(&self) -> &str {
        text(&self.description["StackStatus"])
    }

    pub fn id(&self) -> &str {
        text(&self.description["StackId"])
    }

    pub fn parameter(&self, name: &str) -> Option<&Json> {
        elements(&self.description["Parameters"]).iter().find(|parameter| parameter["ParameterKey"] == name)
    }
}

/// Waits between polls: briefly at first, then up to five seconds.
pub(crate) struct Backoff(Duration);

impl Backoff {
    pub fn new() -> Self {
        Self(Duration::from_millis(100))
    }

    pub async fn wait(&mut self) {
        tokio::time::sleep(self.0).await;
        self.0 = (self.0 * 2).min(Duration::from_secs(5));
    }
}

impl StackClient<'_> {
    pub fn client(&self) -> &Client {
        self.session.account.client()
    }

    pub async fn try_read(&self, operation: &str, params: Json) -> Result<Json, Error> {
        self.client().call("cloudformation", self.region, operation, &params).await
    }

    pub async fn read(&self, operation: &str, params: Json) -> Result<Json> {
        self.try_read(operation, params).await.with_context(|| self.failed(operation))
    }

    pub async fn write(&self, operation: &str, params: Json) -> Result<Json> {
        let writer = StackWriter::new(self.client());
        writer.call(self.region, operation, &params).await.with_context(|| self.failed(operation))
    }

    pub fn failed(&self, operation: &str) -> String {
        format!("cloudformation:{operation} failed for {}", self.name)
    }

    /// None if there is no such stack.
    pub async fn describe(&self) -> Result<Option<Json>> {
        match self.try_read("DescribeStacks", json!({"StackName": self.name})).await {
            Ok(mut reply) => {
                Ok(reply["Stacks"].get_mut(0).map(Json::take).filter(|stack| stack["StackStatus"] != "DELETE_COMPLETE"))
            }
            Err(error) if error.message.contains("does not exist") => Ok(None),
            Err(error) => Err(error).with_context(|| self.failed("DescribeStacks")),
        }
    }

    /// Waits for what is under way, as after an interruption. None if the stack has yet to be made.
    pub async fn at_rest(&self) -> Result<Option<Deployed>> {
        let (mut backoff, mut events) = (Backoff::new(), None);
        let description = loop {
            let Some(description) = self.describe().await?.filter(|stack| stack["StackStatus"] != UNDER_REVIEW) else {
                return Ok(None);
            };
            let status = text(&description["StackStatus"]);
            if !status.ends_with("_IN_PROGRESS") {
                break description;
            }
            if events.is_none() {
                self.session.say(format!("Waiting for {}, which is in {status}", self.name));
            }
            events.get_or_insert_with(Events::of_current_operation).show_new(self).await?;
            backoff.wait().await;
        };
        let status = text(&description["StackStatus"]);
        if !USABLE.contains(&status) {
            let remedy = match status {
                "ROLLBACK_COMPLETE" => "delete it, since a stack that was never made cannot be updated",
                "UPDATE_ROLLBACK_FAILED" => "continue its rollback first",
                _ => "mend it first",
            };
            bail!("the stack {} is in {status}: {remedy}", self.name);
        }
        Ok(Some(Deployed { description, template: self.template().await?, resources: self.resources().await? }))
    }

    pub async fn existing(&self) -> Result<Deployed> {
        self.at_rest().await?.with_context(|| format!("there is no stack {} in {}", self.name, self.region))
    }

    /// The names of the stacks that import an export.
    pub async fn importers_of(&self, export: &str) -> Result<Vec<String>> {
        let reply = match self.try_read("ListImports", json!({"ExportName": export})).await {
            Err(error) if error.message.contains("is not imported by any stack") => return Ok(Vec::new()),
            reply => reply.with_context(|| self.failed("ListImports"))?,
        };
        Ok(elements(&reply["Imports"]).iter().map(|name| text(name).to_owned()).collect())
    }

    async fn template(&self) -> Result<Document> {
        let reply = self.read("GetTemplate", json!({"StackName": self.name, "TemplateStage": "Original"})).await?;
        Document::parse_returned(text(&reply["TemplateBody"]))
            .with_context(|| format!("cannot read the template of {}", self.name))
    }

    async fn resources(&self) -> Result<BTreeMap<String, StackResource>> {
        let reply = self.read("ListStackResources", json!({"StackName": self.name})).await?;
        let kept = elements(&reply["StackResourceSummaries"])
            .iter()
            .filter(|summary| !matches!(text(&summary["ResourceStatus"]), "DELETE_COMPLETE" | "DELETE_SKIPPED"));
        let owned = |summary: &Json| StackResource {
            ty: text(&summary["ResourceType"]).to_owned(),
            physical_id: text(&summary["PhysicalResourceId"]).to_owned(),
            was_deleted: summary["DriftInformation"]["StackResourceDriftStatus"] == "DELETED",
        };
        Ok(kept.map(|summary| (text(&summary["LogicalResourceId"]).to_owned(), owned(summary))).collect())
    }
}
