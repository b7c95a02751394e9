//! Reads a stack's template, and what the names in it stand for. Neither is ever stored.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value as Json, json};
use unclick_cloudformation::Schema;
use unclick_model::{Finding, Kind};
use unclick_template::{Document, Scope};

use super::{Place, Stacks, elements, text};
use crate::discover::{Item, attributes};
use crate::failure::Failure;
use crate::{Error, api};

/// A deployed stack's template, with the values of its parameters and references.
#[derive(Clone)]
pub struct StackTemplate {
    /// After its transforms.
    pub document: Document,
    pub scope: Scope,
}

impl Stacks<'_> {
    /// Of the stacks in focus, by their ids.
    pub async fn templates_in_focus(&self) -> Result<HashMap<String, StackTemplate>, Error> {
        let mut templates = HashMap::new();
        for (at, stack) in self.all.iter().enumerate().filter(|(at, _)| self.is_in_focus(*at)) {
            templates.extend(self.template(at).await?.map(|template| (stack.id.clone(), template.clone())));
        }
        Ok(templates)
    }

    /// None if it cannot be read, which is then a finding.
    pub async fn template(&self, stack: usize) -> Result<Option<&StackTemplate>, Error> {
        let summary = &self.all[stack];
        let read = async || {
            self.caller.record_failure(self.read(stack).await, |finding| Finding {
                region: Some(summary.region.clone()),
                reason: format!(
                    "{}, so what was added by hand to the stack {} is not known",
                    finding.reason, summary.name
                ),
                ..finding
            })
        };
        Ok(summary.template.get_or_try_init(read).await?.as_ref())
    }

    async fn read(&self, stack: usize) -> Result<StackTemplate, Failure> {
        let (summary, caller, account) = (&self.all[stack], self.caller, self.caller.account);
        let request = json!({"StackName": summary.id, "TemplateStage": "Processed"});
        let reply = api::ask(caller, "cloudformation", "GetTemplate", &summary.region, request).await?;
        // A parser's message could quote a secret.
        let document = Document::parse_returned(text(&reply["TemplateBody"]))
            .map_err(|_| Finding::new(Kind::Unreadable, "a template cannot be parsed"))?;

        let mut scope = Scope::default();
        let mut bind = |name: String, value: &str| scope.values.insert(name, value.to_owned());
        let pseudo = [
            ("AccountId", &account.id),
            ("Partition", &account.partition.id),
            ("URLSuffix", &account.partition.dns_suffix),
            ("Region", &summary.region),
            ("StackName", &summary.name),
            ("StackId", &summary.id),
        ];
        for (name, value) in pseudo {
            bind(format!("AWS::{name}"), value);
        }
        let ask = || api::ask(caller, "cloudformation", "DescribeStacks", &summary.region, json!({}));
        let described = elements(&self.descriptions[&summary.region].get_or_try_init(ask).await?["Stacks"]);
        let listed = |id: &str, member: &str| {
            described.iter().find(|other| other["StackId"] == id).map_or(&[][..], |other| elements(&other[member]))
        };
        for parameter in
            listed(&summary.id, "Parameters").iter().filter(|parameter| parameter["ParameterValue"] != "****")
        {
            let value = parameter.get("ResolvedValue").unwrap_or(&parameter["ParameterValue"]);
            bind(text(&parameter["ParameterKey"]).to_owned(), text(value));
        }
        let items = self.listed.borrow();
        for (member, resource) in summary.resources.iter().enumerate() {
            let (name, id) = (&resource.logical_id, &resource.physical_id);
            bind(name.clone(), id);
            // Its only key is its physical id, as a group's `GroupId` is.
            if let Some([key]) =
                Schema::of(&resource.ty).map(|schema| schema.identifier().collect::<Vec<_>>()).as_deref()
                && !key.ends_with("Arn")
            {
                bind(format!("{name}.{key}"), id);
            }
            for output in listed(id, "Outputs").iter().filter(|output| output["OutputValue"].is_string()) {
                bind(format!("{name}.Outputs.{}", text(&output["OutputKey"])), text(&output["OutputValue"]));
            }
            for (attribute, value) in items.get(&Place { stack, member }).map(listed_attributes).unwrap_or_default() {
                bind(format!("{name}.{attribute}"), &value);
            }
        }
        let export =
            |output: &Json| Some((output["ExportName"].as_str()?.into(), output["OutputValue"].as_str()?.into()));
        scope.exports = described.iter().flat_map(|other| elements(&other["Outputs"])).filter_map(export).collect();
        Ok(StackTemplate { document, scope })
    }
}

/// What `Fn::GetAtt` returns, as far as a listing shows it.
fn listed_attributes(item: &Item) -> BTreeMap<String, String> {
    let members = item.own_members().filter_map(|(name, value)| Some((name.clone(), value.as_string()?.clone())));
    members.chain(item.arn().map(|arn| ("Arn".to_owned(), arn))).chain(attributes(item)).collect()
}
