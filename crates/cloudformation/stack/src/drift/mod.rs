//! How a stack's resources differ from its template.

mod detection;
mod live;
mod print;
pub(crate) mod unmentioned;

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;
use unclick_aws::inspect;

use crate::Session;
use crate::remote::{Deployed, NESTED_STACK, StackClient};
pub(crate) use detection::concealer_of;

const NOT_CHECKED: &str = "NOT_CHECKED";
/// Types that create nothing live, and so cannot drift.
pub(crate) const INERT: [&str; 3] =
    ["AWS::CDK::Metadata", "AWS::CloudFormation::WaitCondition", "AWS::CloudFormation::WaitConditionHandle"];

/// How a stack's live resources differ from its template, with its nested stacks.
#[derive(Default)]
pub struct Drift {
    stack: String,
    resources: Vec<Compared>,
    /// Why more may have drifted than is shown, besides the resources that were not checked.
    failures: Vec<String>,
    notes: Vec<String>,
    /// The nested stacks of every depth, in one flat list.
    nested: Vec<Drift>,
}

#[derive(Default, Serialize)]
struct Compared {
    logical_id: String,
    #[serde(rename = "type")]
    ty: String,
    physical_id: String,
    status: String,
    differences: Vec<Difference>,
    unmentioned: Vec<unmentioned::Setting>,
    undeclared: Vec<Undeclared>,
}

#[derive(Serialize)]
struct Difference {
    path: String,
    kind: String,
    expected: String,
    actual: String,
}

/// Something that hangs on a resource, and that no stack declares.
#[derive(Serialize)]
struct Undeclared {
    #[serde(rename = "type")]
    ty: String,
    id: String,
}

impl Compared {
    fn has_drifted(&self) -> bool {
        matches!(self.status.as_str(), "MODIFIED" | "DELETED")
            || !self.unmentioned.is_empty()
            || !self.undeclared.is_empty()
    }

    fn is_checked(&self) -> bool {
        matches!(self.status.as_str(), "IN_SYNC" | "MODIFIED" | "DELETED") || INERT.contains(&self.ty.as_str())
    }
}

/// Runs CloudFormation's drift detection on a stack and its nested stacks, and adds what that cannot see.
pub async fn drift(session: &Session<'_>, name: &str) -> Result<Drift> {
    let region = session.region();
    let detect = async |name: &str| {
        let remote = StackClient { session, name, region };
        let deployed = remote.existing().await?;
        Ok::<_, anyhow::Error>((remote.detect_drift(&deployed).await?, deployed))
    };
    let mut family: Vec<(Drift, Deployed)> = vec![detect(name).await?];
    let mut next = 0;
    while let Some((drift, _)) = family.get_mut(next) {
        let mut nested = Vec::new();
        for resource in
            drift.resources.iter_mut().filter(|resource| resource.ty == NESTED_STACK && resource.status != "DELETED")
        {
            match detect(&resource.physical_id).await {
                Ok(found) => {
                    nested.push(found);
                    // Drift inside the nested stack is reported with that stack.
                    if !resource.is_checked() {
                        "IN_SYNC".clone_into(&mut resource.status);
                    }
                }
                Err(error) => drift.failures.push(format!("the nested stack {}: {error:#}", resource.logical_id)),
            }
        }
        family.extend(nested);
        next += 1;
    }

    let (mut drifts, stacks): (Vec<Drift>, Vec<Deployed>) = family.into_iter().unzip();
    let ids: Vec<&str> = stacks.iter().map(Deployed::id).collect();
    let types = stacks.iter().flat_map(|stack| stack.resources.values()).map(|resource| resource.ty.as_str());
    let types: BTreeSet<&str> = types.filter(|ty| *ty != NESTED_STACK).collect();
    let inspection = inspect(session.catalog, &session.account, region, &ids, &types).await?;
    for (drift, stack) in drifts.iter_mut().zip(&stacks) {
        drift.add_live_findings(stack, &inspection, session.catalog);
    }
    let mut root = drifts.remove(0);
    root.failures.extend(inspection.problems.into_iter().map(|problem| problem.reason).collect::<BTreeSet<_>>());
    Ok(Drift { nested: drifts, ..root })
}

impl Drift {
    /// Whether any resource differs, here or in a nested stack.
    pub fn has_drifted(&self) -> bool {
        self.resources.iter().any(Compared::has_drifted) || self.nested.iter().any(Self::has_drifted)
    }

    /// Whether everything was checked.
    pub fn is_complete(&self) -> bool {
        self.failures.is_empty()
            && self.resources.iter().all(Compared::is_checked)
            && self.nested.iter().all(Self::is_complete)
    }

    pub(crate) fn deleted(&self) -> impl Iterator<Item = &str> {
        self.resources
            .iter()
            .filter(|resource| resource.status == "DELETED")
            .map(|resource| resource.logical_id.as_str())
    }
}
