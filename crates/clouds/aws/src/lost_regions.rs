//! Turns the failed listings of a region that is forbidden, or down, into one finding.

use std::collections::{BTreeMap, BTreeSet};

use unclick_catalog::AskedActions;
use unclick_model::{Finding, Kind};

use crate::Error;
use crate::discover::Caller;

/// Fewer than this, and a policy may be about those services and not about the region.
const MIN_SERVICES: usize = 3;

pub(crate) fn down(region: &str, cause: &unclick_aws_api::Error) -> Finding {
    about(region, Kind::Unreadable, format!("cannot use {region}: {cause}"))
}

/// Leaves one finding for each region that is lost as a whole. Fails if none answers.
pub(crate) async fn fold_findings(caller: &Caller<'_>) -> Result<(), Error> {
    // With the network gone, every service would seem to lack an endpoint.
    let is_doubtful = |finding: &Finding| matches!(finding.kind, Kind::Unavailable | Kind::Unreadable);
    let (account, has_doubt) = (caller.account, caller.findings.borrow().iter().any(is_doubtful));
    let down = if has_doubt { account.regions_down().await? } else { Vec::new() };
    let mut asked = caller.take_asked();
    asked.retain(|region, _| account.regions.contains(region));
    fold(&mut caller.findings.borrow_mut(), &asked, [down, account.left_out.clone()].concat());
    Ok(())
}

/// `down` has a finding for each region that does not answer any more.
fn fold(findings: &mut Vec<Finding>, asked: &AskedActions, down: Vec<Finding>) {
    let forbidden = forbidden(findings, asked);
    for lost in down.into_iter().chain(forbidden) {
        // In a forbidden region, a listing that failed in another way is still a problem.
        let is_explained = |finding: &Finding| lost.kind == Kind::Unreadable || finding.kind != Kind::Unreadable;
        findings
            .retain(|finding| !(finding.region == lost.region && is_failed_listing(finding) && is_explained(finding)));
        findings.push(lost);
    }
}

/// Such a policy exempts the services that are global, so some listings succeed all the same.
fn forbidden(findings: &[Finding], asked: &AskedActions) -> Vec<Finding> {
    let mut denied: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for finding in findings
        .iter()
        .filter(|finding| is_failed_listing(finding) && finding.reason.contains("service control policy"))
    {
        if let (Some(region), Some(action)) = (&finding.region, &finding.action) {
            denied.entry(region).or_default().insert(action);
        }
    }
    let note = |(region, asked_here): (&String, &BTreeSet<String>)| {
        let actions = denied.get(region.as_str())?;
        let services: BTreeSet<_> = actions.iter().map(|action| action.split(':').next()).collect();
        let is_allowed_elsewhere = asked.iter().any(|(other, asked_there)| {
            !denied.contains_key(other.as_str()) && actions.iter().any(|action| asked_there.contains(*action))
        });
        let (count, all) = (actions.len(), asked_here.len());
        let reason =
            format!("a service control policy denies {region}: it refused {count} of the {all} listings there");
        (count * 2 > all && (services.len() >= MIN_SERVICES || is_allowed_elsewhere))
            .then(|| about(region, Kind::Unavailable, reason))
    };
    asked.iter().filter_map(note).collect()
}

/// A finding with an id is about something that is known to exist.
fn is_failed_listing(finding: &Finding) -> bool {
    finding.id.is_none() && finding.action.is_some()
}

fn about(region: &str, kind: Kind, reason: String) -> Finding {
    Finding { region: Some(region.to_owned()), whole_region: true, ..Finding::new(kind, reason) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ACTIONS: [&str; 5] = ["ec2:DescribeVpcs", "sqs:ListQueues", "sns:ListTopics", "kms:ListKeys", "ecs:List"];

    /// The kinds that are left, when the first `denied` of the first `asked` actions fail so in `regions[0]`.
    fn left(why: &str, denied: usize, asked: usize, regions: &[&str]) -> Vec<Kind> {
        let denial = |action: &&str| Finding {
            action: Some((*action).to_owned()),
            ..about(regions[0], Kind::Denied, format!("{action} is denied: with an explicit deny in {why}"))
        };
        let mut findings = ACTIONS[..denied].iter().map(denial).collect();
        let actions: BTreeSet<_> = ACTIONS[..asked].iter().map(ToString::to_string).collect();
        fold(
            &mut findings,
            &regions.iter().map(|region| ((*region).to_owned(), actions.clone())).collect(),
            Vec::new(),
        );
        findings.iter().map(|finding| finding.kind).collect()
    }

    #[test]
    fn only_a_service_control_policy_against_the_region_becomes_a_note() {
        let policy = "a service control policy";
        assert_eq!(left(policy, 4, 5, &["a"]), [Kind::Unavailable]);
        assert_eq!(left(policy, 1, 1, &["a", "b"]), [Kind::Unavailable]);
        assert_eq!(left(policy, 1, 1, &["a"]), [Kind::Denied], "it may be about the service");
        assert_eq!(left(policy, 2, 5, &["a", "b"]), [Kind::Denied; 2], "most of the region is open");
        assert_eq!(left("an identity-based policy", 5, 5, &["a", "b"]), [Kind::Denied; 5]);
    }
}
