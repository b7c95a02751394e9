//! Deploys a template through a change set, and only if that does what was meant and nothing else.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use unclick_secrets::Concealer;
use unclick_template::Document;

use crate::events::Events;
use crate::marker::PLACEHOLDER;
use crate::remote::{Deployed, Pause, Remote, items, text};

/// What a change may touch without reaching the resource's service.
const HARMLESS_SCOPES: [&str; 3] = ["Metadata", "DeletionPolicy", "UpdateReplacePolicy"];
/// CloudFormation would reset these, or refuse an import, if a change set left them out.
const KEPT_SETTINGS: [&str; 4] = ["Tags", "RoleARN", "NotificationARNs", "RollbackConfiguration"];

/// An element of `ResourcesToImport`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Import {
    pub resource_type: String,
    pub logical_resource_id: String,
    pub resource_identifier: BTreeMap<String, String>,
}

impl Import {
    pub fn id(&self) -> String {
        self.resource_identifier.values().map(String::as_str).collect::<Vec<_>>().join("|")
    }
}

pub(crate) type Values = BTreeMap<String, String>;

pub(crate) struct Change<'a> {
    /// Completes "a change set to".
    pub purpose: String,
    pub template: &'a Document,
    /// Of parameters. The others keep their values, or take their defaults.
    pub values: &'a Values,
    pub intent: Intent<'a>,
}

pub(crate) enum Intent<'a> {
    Import(&'a [Import]),
    /// The metadata and policies of these may change.
    Touch(Vec<&'a str>),
    /// The metadata of this one must change, and nothing else.
    TouchOnly(&'a str),
    /// These leave the stack, and live on.
    Release(Vec<&'a str>),
}

impl Intent<'_> {
    /// Why one `ResourceChange` must not be executed.
    fn objection(&self, change: &Json) -> Option<String> {
        let [action, name] = ["Action", "LogicalResourceId"].map(|key| text(&change[key]));
        let is_harmless = items(&change["Scope"]).iter().all(|scope| HARMLESS_SCOPES.contains(&text(scope)));
        let is_meant = match (action, self) {
            _ if matches!(text(&change["Replacement"]), "True" | "Conditional") => {
                return Some(format!("may replace {name}"));
            }
            ("Add" | "Remove", Self::Touch(_) | Self::Release(_)) if name == PLACEHOLDER => true,
            ("Remove", _) if change["PolicyAction"] != "Retain" => return Some(format!("would delete {name}")),
            ("Remove", Self::Release(names)) => names.contains(&name),
            ("Import", Self::Import(imports)) => imports.iter().any(|import| import.logical_resource_id == name),
            ("Modify", Self::Touch(names)) => is_harmless && names.contains(&name),
            ("Modify", Self::TouchOnly(only)) => is_harmless && name == *only,
            _ => false,
        };
        (!is_meant).then(|| format!("would also {} {name}", action.to_lowercase()))
    }

    fn objections(&self, changes: &[&Json]) -> Vec<String> {
        let mut objections: Vec<String> = changes.iter().filter_map(|change| self.objection(change)).collect();
        if let (Self::TouchOnly(name), []) = (self, changes) {
            objections.push(format!("does not change {name}"));
        }
        objections
    }
}

fn describe(change: &Json) -> String {
    let scope: Vec<&str> = items(&change["Scope"]).iter().map(text).collect();
    let detail = match text(&change["Action"]) {
        "Modify" => scope.join(", "),
        "Remove" => text(&change["PolicyAction"]).to_owned(),
        _ => text(&change["PhysicalResourceId"]).to_owned(),
    };
    let [action, name, ty] = ["Action", "LogicalResourceId", "ResourceType"].map(|key| text(&change[key]));
    format!("  {action:7}{name} ({ty})  {detail}").trim_end().to_owned()
}

impl Remote<'_> {
    /// `deployed` is None for a stack that the import makes. Returns the stack as it is afterwards.
    pub async fn deploy(&self, deployed: Option<&Deployed>, change: Change<'_>) -> Result<Deployed> {
        let name = format!("unclick-{:016x}", fastrand::u64(..));
        let change_set = json!({"StackName": self.name, "ChangeSetName": name});
        self.write("CreateChangeSet", self.request(deployed, &change, &name).await?).await?;
        if let Err(refusal) = self.review(&change_set, &change).await {
            // The refusal matters more than a change set that is left over.
            self.write("DeleteChangeSet", change_set).await.ok();
            return Err(refusal);
        }
        self.execute(change_set, &change).await
    }

    async fn request(&self, deployed: Option<&Deployed>, change: &Change<'_>, name: &str) -> Result<Json> {
        let Change { template, values, intent, .. } = change;
        let parameter = |key: &String| match values.get(key) {
            Some(value) => Some(json!({"ParameterKey": key, "ParameterValue": value})),
            None => deployed?.parameter(key).map(|_| json!({"ParameterKey": key, "UsePreviousValue": true})),
        };
        let parameters: Vec<Json> =
            template.section("Parameters").iter().filter_map(|own| parameter(&own.key)).collect();
        let granted = deployed.iter().flat_map(|stack| items(&stack.description["Capabilities"])).map(text);
        let types = template.section("Resources").iter().filter_map(|own| own.value.get("Type")?.text());
        let needed = types.filter(|ty| ty.starts_with("AWS::IAM::")).map(|_| "CAPABILITY_NAMED_IAM");
        let mut request = json!({
            "StackName": self.name,
            "ChangeSetName": name,
            "ClientToken": name,
            "ChangeSetType": if matches!(intent, Intent::Import(_)) { "IMPORT" } else { "UPDATE" },
            "Description": format!("unclick: {}", change.purpose),
            "Parameters": parameters,
            "Capabilities": granted.chain(needed).collect::<BTreeSet<_>>(),
        });
        if let Intent::Import(imports) = intent {
            request["ResourcesToImport"] = json!(imports);
        }
        for (key, value) in deployed.iter().flat_map(|stack| KEPT_SETTINGS.map(|key| (key, &stack.description[key]))) {
            if *value != json!([]) && *value != json!({}) && *value != "" {
                request[key] = value.clone();
            }
        }
        let source = template.source();
        if let Some(bucket) = self.template_bucket(source.len()).await? {
            request["TemplateURL"] = self.upload(bucket, source.into(), "template").await?.into();
        } else {
            request["TemplateBody"] = source.into();
        }
        Ok(request)
    }

    async fn review(&self, change_set: &Json, change: &Change<'_>) -> Result<()> {
        let mut pause = Pause::new();
        let described = loop {
            let described = self.read("DescribeChangeSet", change_set.clone()).await?;
            if !matches!(text(&described["Status"]), "CREATE_PENDING" | "CREATE_IN_PROGRESS") {
                break described;
            }
            pause.take().await;
        };
        let (name, purpose) = (self.name, &change.purpose);
        let reason = Concealer::default().scrub(text(&described["StatusReason"]));
        ensure!(
            described["Status"] == "CREATE_COMPLETE",
            "CloudFormation refused the change set to {purpose} in {name}: {reason}"
        );
        let changes: Vec<&Json> = items(&described["Changes"]).iter().map(|own| &own["ResourceChange"]).collect();
        self.session.say(format!("\n{name}: a change set to {purpose}"));
        changes.iter().for_each(|own| self.session.say(describe(own)));
        let objections = change.intent.objections(&changes);
        ensure!(
            objections.is_empty(),
            "the change set for {name} is not executed, because it {}",
            objections.join(", and ")
        );
        self.session.confirm("Execute it?").await
    }

    async fn execute(&self, change_set: Json, change: &Change<'_>) -> Result<Deployed> {
        let (mut events, mut pause) = (Events::from_now(self).await?, Pause::new());
        let mut request = change_set.clone();
        request["ClientRequestToken"] = change_set["ChangeSetName"].clone();
        self.write("ExecuteChangeSet", request).await?;
        let stack = loop {
            // The stack may keep its earlier status for a moment. An executed change set may be gone.
            let described = self.try_read("DescribeChangeSet", change_set.clone()).await.unwrap_or_default();
            let has_started = described["ExecutionStatus"] != "AVAILABLE";
            let stack = self.describe().await?.unwrap_or_default();
            events.show_new(self).await?;
            if has_started
                && described["ExecutionStatus"] != "EXECUTE_IN_PROGRESS"
                && !text(&stack["StackStatus"]).ends_with("_IN_PROGRESS")
            {
                break stack;
            }
            pause.take().await;
        };
        let status = text(&stack["StackStatus"]);
        if !matches!(status, "IMPORT_COMPLETE" | "UPDATE_COMPLETE") {
            let cause = events.first_failure.unwrap_or_else(|| text(&stack["StackStatusReason"]).to_owned());
            bail!("{} is in {status} after the change set to {}. The first cause: {cause}", self.name, change.purpose);
        }
        self.existing().await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn objection(intent: &Intent, action: &str, more: &Json) -> Option<String> {
        let mut change = json!({"Action": action, "LogicalResourceId": "Queue"});
        change.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        intent.objection(&change)
    }

    #[test]
    fn a_removal_passes_only_if_it_was_meant_and_retains() {
        let (meant, retain) = (Intent::Release(vec!["Queue"]), json!({"PolicyAction": "Retain"}));
        assert_eq!(objection(&meant, "Remove", &retain), None);
        assert_eq!(objection(&Intent::Release(vec!["Topic"]), "Remove", &retain).unwrap(), "would also remove Queue");
        for policy in [json!({}), json!({"PolicyAction": "Delete"}), json!({"PolicyAction": "Snapshot"})] {
            assert_eq!(objection(&meant, "Remove", &policy).unwrap(), "would delete Queue");
        }
    }

    #[test]
    fn a_modification_passes_only_if_it_cannot_reach_the_resource() {
        let meant = Intent::Touch(vec!["Queue"]);
        assert_eq!(objection(&meant, "Modify", &json!({"Scope": ["Metadata"], "Replacement": "False"})), None);
        assert_eq!(
            objection(&meant, "Modify", &json!({"Scope": ["Metadata", "Tags"]})).unwrap(),
            "would also modify Queue"
        );
        for replacement in ["True", "Conditional"] {
            let change = json!({"Scope": ["Metadata"], "Replacement": replacement});
            assert_eq!(objection(&meant, "Modify", &change).unwrap(), "may replace Queue");
        }
        for action in ["Add", "Dynamic", "Import"] {
            assert!(objection(&meant, action, &json!({})).is_some(), "{action}");
        }
    }
}
