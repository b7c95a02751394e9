//! The checks that ask AWS: who we are, where, and what we may read.

use std::collections::BTreeSet;

use anyhow::Result;
use unclick_aws::{Access, Account, Catalog, Error, ProviderOptions, ScanOptions};
use unclick_model::selection::Selection;
use unclick_model::{Finding, Kind};
use unclick_report::Report;

use super::{Diagnosis, DoctorArguments};
use crate::arguments::Format;
use crate::console::{self, ScanProgress, Volume, counted};
use crate::scanning::scan_folder::ScanFolder;

const MAX_NAMED: usize = 12;
const FOR_IDENTITY: &str =
    "get `aws sts get-caller-identity` to work, as by `aws configure` or `aws sso login`, or give --profile";
const FOR_REGION: &str = "give --regions, or set AWS_REGION, to one that `aws ec2 describe-regions` lists";
const FOR_PERMISSIONS: &str = "attach the policy that `unclick policy` prints, or leave those services out with --excludes. \
                               If they are allowed already, a service control policy, a permissions boundary or the \
                               resource's own policy denies them";

pub(super) struct Login {
    pub identity: Diagnosis,
    pub region: Diagnosis,
    pub account: Option<Account>,
}

pub(super) async fn log_in(access: &Access, regions: &[String]) -> Login {
    let known = |account: &Account| Diagnosis::Passed(format!("{}, in account {}", account.identity, account.id));
    let error = match Account::connect(access, regions).await {
        Ok(account) => {
            let region = match account.left_out.first() {
                Some(lost) => Diagnosis::Failed(lost.reason.clone(), FOR_REGION.into()),
                None => Diagnosis::Passed(account.regions.join(", ")),
            };
            return Login { identity: known(&account), region, account: Some(account) };
        }
        Err(error) => error,
    };
    let bad_region = Diagnosis::Failed(error.to_string(), FOR_REGION.into());
    // A region that is not enabled rejects good credentials too, so only another region can tell which is at fault.
    let (identity, region) = match Account::connect_globally(access, regions).await {
        Ok(account) => (known(&account), bad_region),
        Err(other) if matches!(error, Error::NoRegion | Error::BadRegion(_) | Error::MixedPartitions(..)) => {
            (Diagnosis::Failed(other.to_string(), FOR_IDENTITY.into()), bad_region)
        }
        Err(_) => (
            Diagnosis::Failed(error.to_string(), FOR_IDENTITY.into()),
            Diagnosis::Skipped("it needs a working identity"),
        ),
    };
    Login { identity, region, account: None }
}

/// Makes the calls of a scan, for one resource of each type. A simulation of the policies would need a permission of its
/// own, and would miss what a resource's policy denies.
pub(super) async fn permissions(
    catalog: &Catalog,
    account: &Account,
    selection: Selection,
    provider: Option<ProviderOptions>,
    arguments: &DoctorArguments,
) -> Diagnosis {
    let lacks_provider = provider.is_none() && matches!(arguments.format, Format::Terraform);
    // The sample may hold none of what tags and seeds would select.
    let selection = Selection {
        types: selection.types,
        excluded: selection.excluded,
        named: selection.named,
        ..Selection::default()
    };
    let report = match sample(catalog, account, &selection, provider, arguments.with_secrets).await {
        Ok(report) => report,
        Err(error) => {
            return Diagnosis::Failed(console::explained(&error), "see to that error, and run this again".into());
        }
    };
    let of_kind = |kind| report.problems.iter().filter(move |problem| problem.kind == kind);
    let name = |denial: &Finding| denial.action.clone().unwrap_or_else(|| denial.reason.clone());
    let denied: BTreeSet<String> = of_kind(Kind::Denied).map(name).collect();
    let failed: BTreeSet<String> = of_kind(Kind::Unreadable).map(|problem| problem.reason.clone()).collect();
    let failures =
        (!failed.is_empty()).then(|| format!("{} failed:\n{}", counted(failed.len(), "call"), listed(&failed)));
    if !denied.is_empty() {
        let denials = format!("{} denied:\n{}", counted(denied.len(), "action"), listed(&denied));
        return Diagnosis::Failed(
            [denials].into_iter().chain(failures).collect::<Vec<_>>().join("\n"),
            FOR_PERMISSIONS.into(),
        );
    }
    let sound =
        format!("no call was denied, in listing each type and reading {}", counted(report.resources.len(), "sample"));
    match failures {
        Some(failures) => Diagnosis::Warning(
            format!("{sound}; but {failures}"),
            "try again, or leave those out with --excludes".into(),
        ),
        None if lacks_provider => Diagnosis::Warning(
            format!("{sound}, without the provider's own calls"),
            "run this again once the provider is there".into(),
        ),
        None => Diagnosis::Passed(sound),
    }
}

async fn sample(
    catalog: &Catalog,
    account: &Account,
    selection: &Selection,
    provider: Option<ProviderOptions>,
    with_secrets: bool,
) -> Result<Report> {
    let (folder, progress) = (ScanFolder::temporary()?, ScanProgress::start());
    let options = ScanOptions {
        cloudformation: provider.is_none(),
        provider,
        packages: &folder.packages,
        with_secrets,
        selection,
        claims: None,
        journal: &folder.journal,
        choices: &unclick_secrets::Choices::default(),
        is_sample: true,
    };
    let scan = Box::pin(unclick_aws::scan(catalog, account, &options, &|event| progress.show(event))).await?;
    Ok(Report::of_snapshot(&scan.snapshot))
}

fn listed(lines: &BTreeSet<String>) -> String {
    let most = if console::volume() == Volume::Verbose { usize::MAX } else { MAX_NAMED };
    let rest = (lines.len() > most).then(|| format!("and {} more, which --verbose names", lines.len() - most));
    lines.iter().take(most).cloned().chain(rest).map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
}
