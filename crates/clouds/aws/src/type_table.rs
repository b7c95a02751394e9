//! The table that `unclick types` prints.

use crate::TypeSummary;

pub(crate) fn table(types: &[TypeSummary]) -> String {
    let width = types.iter().map(|summary| summary.terraform.len()).max().unwrap_or_default();
    let service_width = types.iter().map(|summary| summary.service.len()).max().unwrap_or_default();
    let line = |TypeSummary { terraform, cloudformation, service, status, replayed, reason }: &TypeSummary| {
        let (status, last) = (status.to_string(), reason.as_deref().or(cloudformation.as_deref()).unwrap_or("-"));
        let replayed = if *replayed { "  (proven on real replies)" } else { "" };
        format!("{terraform:width$}  {service:service_width$}  {status:11}  {last}{replayed}\n")
    };
    types.iter().map(line).collect::<Vec<_>>().concat()
}
