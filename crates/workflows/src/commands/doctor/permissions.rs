//! The check of what the credentials may read.

use std::collections::BTreeSet;

use anyhow::Result;
use unclick_model::{Finding, Kind};
use unclick_report::Report;
use unclick_scan::{Depth, Diagnosis, ProviderOptions};
use unclick_secrets::Choices;

use crate::console::{self, Volume, counted};
use crate::flags::Format;
use crate::scan_folder::ScanFolder;
use crate::scanner::Scanner;

const MAX_NAMED: usize = 12;

/// Makes the calls of a scan, for one resource of each type. A simulation of the policies would need a permission of its
/// own, and would miss what a resource's policy denies.
pub(super) async fn check(mut scanner: Scanner<'_>, provider: Option<ProviderOptions>, format: Format) -> Diagnosis {
    let lacks_provider = provider.is_none() && matches!(format, Format::Terraform);
    let remedy = scanner.cloud.rules(format.into()).dialect.wording.permissions.clone();
    (scanner.depth, scanner.cloudformation, scanner.provider) = (Depth::Sample, provider.is_none(), provider);
    let report = match sample(scanner).await {
        Ok(report) => report,
        Err(error) => return Diagnosis::of_error(&error),
    };
    let of_kind = |kind| report.problems.iter().filter(move |problem| problem.kind == kind);
    let name = |denial: &Finding| denial.action.clone().unwrap_or_else(|| denial.reason.clone());
    let denied: BTreeSet<String> = of_kind(Kind::Denied).map(name).collect();
    let failed: BTreeSet<String> = of_kind(Kind::Unreadable).map(|problem| problem.reason.clone()).collect();
    let failures =
        (!failed.is_empty()).then(|| format!("{} failed:\n{}", counted(failed.len(), "call"), listed(&failed)));
    if !denied.is_empty() {
        let denials = format!("{} denied:\n{}", counted(denied.len(), "action"), listed(&denied));
        return Diagnosis::Failed([denials].into_iter().chain(failures).collect::<Vec<_>>().join("\n"), remedy);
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

async fn sample(scanner: Scanner<'_>) -> Result<Report> {
    let scan = scanner.scan(&[], &ScanFolder::temporary()?, &Choices::default()).await?;
    Ok(Report::of_snapshot(&scan.snapshot))
}

fn listed(lines: &BTreeSet<String>) -> String {
    let most = if console::volume() == Volume::Verbose { usize::MAX } else { MAX_NAMED };
    let rest = (lines.len() > most).then(|| format!("and {} more, which --verbose names", lines.len() - most));
    lines.iter().take(most).cloned().chain(rest).map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
}
