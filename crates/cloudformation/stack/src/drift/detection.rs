//! CloudFormation's own drift detection. It compares only what a template sets, and only for some types.

use anyhow::{Result, ensure};
use serde_json::{Value as Json, json};
use unclick_model::{Body, Expr, Value};
use unclick_secrets::{Concealer, Hints};

use super::{Compared, Difference, Drift, NOT_CHECKED};
use crate::remote::{Backoff, Deployed, StackClient, StackResource, elements, text};

impl StackClient<'_> {
    pub(crate) async fn detect_drift(&self, deployed: &Deployed) -> Result<Drift> {
        let detection = self.write("DetectStackDrift", json!({"StackName": self.name})).await?;
        let (request, mut backoff) =
            (json!({"StackDriftDetectionId": detection["StackDriftDetectionId"]}), Backoff::new());
        let outcome = loop {
            let outcome = self.read("DescribeStackDriftDetectionStatus", request.clone()).await?;
            if outcome["DetectionStatus"] != "DETECTION_IN_PROGRESS" {
                break outcome;
            }
            backoff.wait().await;
        };
        let results = self.drift_results().await?;
        let failure =
            (outcome["DetectionStatus"] == "DETECTION_FAILED").then(|| text(&outcome["DetectionStatusReason"]));
        ensure!(
            failure.is_none() || !results.is_empty(),
            "drift detection failed for {}: {}",
            self.name,
            failure.unwrap_or_default()
        );
        let sides = results.iter().flat_map(|result| [&result["ExpectedProperties"], &result["ActualProperties"]]);
        let concealer = concealer_of(sides.map(|side| serde_json::from_str(text(side)).unwrap_or_default()));
        let compare = |(name, owned): (&String, &StackResource)| {
            let result = results.iter().find(|result| result["LogicalResourceId"] == *name).unwrap_or(&Json::Null);
            Compared {
                logical_id: name.clone(),
                ty: owned.ty.clone(),
                physical_id: owned.physical_id.clone(),
                status: result["StackResourceDriftStatus"].as_str().unwrap_or(NOT_CHECKED).to_owned(),
                differences: differences(result, &concealer),
                ..Compared::default()
            }
        };
        Ok(Drift {
            stack: text(&deployed.description["StackName"]).to_owned(),
            resources: deployed.resources.iter().map(compare).collect(),
            // The results of an earlier detection may stand for what this one missed.
            failures: failure.map(|reason| format!("detection was incomplete: {reason}")).into_iter().collect(),
            ..Drift::default()
        })
    }

    /// The API's model does not say that this listing has pages.
    async fn drift_results(&self) -> Result<Vec<Json>> {
        let (mut results, mut token) = (Vec::new(), Json::Null);
        loop {
            let mut page =
                self.read("DescribeStackResourceDrifts", json!({"StackName": self.name, "NextToken": token})).await?;
            results.extend_from_slice(elements(&page["StackResourceDrifts"]));
            if page["NextToken"].is_null() || page["NextToken"] == token {
                return Ok(results);
            }
            token = page["NextToken"].take();
        }
    }
}

/// It knows the secrets that any of these sets of properties holds.
pub(crate) fn concealer_of(all: impl IntoIterator<Item = Json>) -> Concealer {
    let mut concealer = Concealer::default();
    for properties in all {
        let mut body = Body::from([("Properties".to_owned(), Expr::from(&Value::from(properties)))]);
        concealer.conceal_properties(&mut body, Hints::default());
    }
    concealer
}

fn differences(result: &Json, concealer: &Concealer) -> Vec<Difference> {
    let difference = |reported: &Json| Difference {
        path: text(&reported["PropertyPath"]).trim_start_matches('/').replace('/', "."),
        kind: text(&reported["DifferenceType"]).to_owned(),
        expected: concealer.scrub(text(&reported["ExpectedValue"])),
        actual: concealer.scrub(text(&reported["ActualValue"])),
    };
    elements(&result["PropertyDifferences"]).iter().map(difference).collect()
}
