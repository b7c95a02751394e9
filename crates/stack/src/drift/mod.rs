//! How a stack's resources differ from its template.

mod unmentioned;

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::{Value as Json, json};
use unclick_aws::survey;
use unclick_model::{Body, Expr, Value};
use unclick_secrets::{Concealer, Hints};

use crate::Session;
use crate::remote::{Deployed, Pause, Remote, items, text};

#[derive(Serialize)]
pub struct Drift {
    version: u32,
    stack: String,
    pub in_sync: bool,
    resources: Vec<Compared>,
    /// What could not be compared.
    notes: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Compared {
    pub logical_id: String,
    #[serde(rename = "type")]
    ty: String,
    physical_id: String,
    pub status: String,
    differences: Vec<Difference>,
    unmentioned: Vec<unmentioned::Setting>,
}

#[derive(Serialize)]
struct Difference {
    path: String,
    kind: String,
    expected: String,
    actual: String,
}

impl Compared {
    fn has_drifted(&self) -> bool {
        matches!(self.status.as_str(), "MODIFIED" | "DELETED") || !self.unmentioned.is_empty()
    }
}

/// CloudFormation's own detection, and then the live settings that it cannot see.
pub async fn drift(session: &Session<'_>, name: &str) -> Result<Drift> {
    let remote = Remote { session, name, region: session.region() };
    let deployed = remote.existing().await?;
    let mut drift = remote.detect_drift(&deployed).await?;
    let types: BTreeSet<&str> = deployed.resources.values().map(|own| own.ty.as_str()).collect();
    let ids: BTreeSet<&str> = deployed.resources.values().map(|own| own.physical_id.as_str()).collect();
    let live = survey(session.catalog, session.account, remote.region, name, &types, Some(&ids)).await?;
    let mut unread = Vec::new();
    for compared in drift.resources.iter_mut().filter(|own| own.status != "DELETED") {
        for Difference { expected, actual, .. } in &mut compared.differences {
            (*expected, *actual) = (live.secrets.scrub(expected), live.secrets.scrub(actual));
        }
        let found = live.resources.iter().find(|own| deployed.resources[&compared.logical_id].is(own));
        match (found, deployed.template.root().get("Resources").and_then(|all| all.get(&compared.logical_id))) {
            (Some(found), Some(declared)) => {
                compared.unmentioned = unmentioned::settings(found, declared.get("Properties"), &deployed)
            }
            _ => unread.push(compared.logical_id.as_str()),
        }
    }
    let unread = (!unread.is_empty()).then(|| format!("not searched for unmentioned settings: {}", unread.join(", ")));
    drift.notes.extend(unread.into_iter().chain(live.problems.into_iter().map(|problem| problem.reason)));
    drift.in_sync = !drift.resources.iter().any(Compared::has_drifted);
    Ok(drift)
}

impl Remote<'_> {
    pub(crate) async fn detect_drift(&self, deployed: &Deployed) -> Result<Drift> {
        let detection = self.write("DetectStackDrift", json!({"StackName": self.name})).await?;
        let (request, mut pause) = (json!({"StackDriftDetectionId": detection["StackDriftDetectionId"]}), Pause::new());
        let outcome = loop {
            let outcome = self.read("DescribeStackDriftDetectionStatus", request.clone()).await?;
            if outcome["DetectionStatus"] != "DETECTION_IN_PROGRESS" {
                break outcome;
            }
            pause.take().await;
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
        let concealer = concealer_of(&results);
        let compare = |(name, owned): (&String, &crate::remote::Owned)| {
            let result = results.iter().find(|own| own["LogicalResourceId"] == *name).unwrap_or(&Json::Null);
            Compared {
                logical_id: name.clone(),
                ty: owned.ty.clone(),
                physical_id: owned.physical_id.clone(),
                status: result["StackResourceDriftStatus"].as_str().unwrap_or("NOT_CHECKED").to_owned(),
                differences: differences(result, &concealer),
                unmentioned: Vec::new(),
            }
        };
        let resources: Vec<Compared> = deployed.resources.iter().map(compare).collect();
        let notes = failure.map(|reason| format!("detection was incomplete: {reason}")).into_iter().collect();
        Ok(Drift {
            version: 1,
            stack: self.name.to_owned(),
            in_sync: !resources.iter().any(Compared::has_drifted),
            resources,
            notes,
        })
    }

    /// The API's model does not say that this listing has pages.
    async fn drift_results(&self) -> Result<Vec<Json>> {
        let (mut results, mut token) = (Vec::new(), Json::Null);
        loop {
            let mut page =
                self.read("DescribeStackResourceDrifts", json!({"StackName": self.name, "NextToken": token})).await?;
            results.extend_from_slice(items(&page["StackResourceDrifts"]));
            if page["NextToken"].is_null() || page["NextToken"] == token {
                return Ok(results);
            }
            token = page["NextToken"].take();
        }
    }
}

/// It knows the secrets that either side of any result holds.
fn concealer_of(results: &[Json]) -> Concealer {
    let mut concealer = Concealer::default();
    for (result, side) in
        results.iter().flat_map(|result| [(result, "ExpectedProperties"), (result, "ActualProperties")])
    {
        let properties: Json = serde_json::from_str(text(&result[side])).unwrap_or_default();
        concealer.conceal_properties(
            &mut Body::from([(side.to_owned(), Expr::from(&Value::from(properties)))]),
            Hints::default(),
        );
    }
    concealer
}

fn differences(result: &Json, concealer: &Concealer) -> Vec<Difference> {
    let difference = |own: &Json| Difference {
        path: text(&own["PropertyPath"]).trim_start_matches('/').replace('/', "."),
        kind: text(&own["DifferenceType"]).to_owned(),
        expected: concealer.scrub(text(&own["ExpectedValue"])),
        actual: concealer.scrub(text(&own["ActualValue"])),
    };
    items(&result["PropertyDifferences"]).iter().map(difference).collect()
}

impl Drift {
    pub(crate) fn deleted(&self) -> impl Iterator<Item = &str> {
        self.resources.iter().filter(|own| own.status == "DELETED").map(|own| own.logical_id.as_str())
    }
}

impl fmt::Display for Drift {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let drifted: Vec<&Compared> = self.resources.iter().filter(|own| own.has_drifted()).collect();
        match drifted.len() {
            0 => writeln!(out, "{}: no drift in {} resource(s)", self.stack, self.resources.len())?,
            count => writeln!(
                out,
                "{}: {count} of {} resource(s) differ from the template",
                self.stack,
                self.resources.len()
            )?,
        }
        for Compared { logical_id, ty, status, differences, unmentioned, .. } in drifted {
            writeln!(out, "\n{logical_id} ({ty}){}", if status == "DELETED" { " is deleted" } else { "" })?;
            for Difference { path, kind, expected, actual } in differences {
                match kind.as_str() {
                    "ADD" => writeln!(out, "  + {path}: {actual}")?,
                    "REMOVE" => writeln!(out, "  - {path}: {expected}")?,
                    _ => writeln!(out, "  ~ {path}: {expected} in the template, {actual} live")?,
                }
            }
            for setting in unmentioned {
                writeln!(out, "  ? {}: {} live, and not in the template", setting.path, setting.value)?;
            }
        }
        let unchecked =
            self.resources.iter().filter(|own| !matches!(own.status.as_str(), "IN_SYNC" | "MODIFIED" | "DELETED"));
        let unchecked: Vec<&str> = unchecked.map(|own| own.logical_id.as_str()).collect();
        if !unchecked.is_empty() {
            writeln!(out, "note: not checked by CloudFormation: {}", unchecked.join(", "))?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))
    }
}
