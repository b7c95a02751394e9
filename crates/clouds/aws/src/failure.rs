//! What a failed call means for the scan.

use unclick_aws_api::ErrorKind;
use unclick_catalog::Refusals;
use unclick_model::{Finding, Kind};
use unclick_scan::VANISHED;

use crate::Error;
use crate::catalog::{Call, Fetch};
use crate::discover::About;

pub(crate) type Failure = unclick_scan::Failure<Error>;

/// Parts of the error codes that say that something is gone.
const GONE: [&str; 4] = ["NotFound", "NoSuch", "NonExistent", "DoesNotExist"];

/// `of_listed` says that the call was about something just listed, which may be gone by now.
pub(crate) fn of_call(error: unclick_aws_api::Error, action: String, of_listed: bool) -> Failure {
    let is_gone = of_listed && error.code.as_ref().is_some_and(|code| GONE.iter().any(|word| code.contains(word)));
    let finding = match error.kind {
        ErrorKind::Credentials => return Failure::Fatal(error.into()),
        ErrorKind::Denied => denial(&action, &error.message),
        ErrorKind::Unavailable => Finding::new(Kind::Unavailable, format!("{action} is not available here ({error})")),
        ErrorKind::NoSuchHost => Finding::new(Kind::Unavailable, format!("{action} has no endpoint here")),
        ErrorKind::Service if is_gone => Finding::new(Kind::Skipped, VANISHED),
        _ => Finding::new(Kind::Unreadable, format!("{action} failed: {error}")),
    };
    Finding { action: Some(action), ..finding }.into()
}

/// AWS's message says which policy decided. EC2 ends it with a long token that differs at every call.
pub(crate) fn denial(action: &str, message: &str) -> Finding {
    let message = message.split("Encoded authorization failure message").next().unwrap_or_default().trim();
    let separator = if message.is_empty() { "" } else { ": " };
    Finding::new(Kind::Denied, format!("{action} is denied{separator}{message}"))
}

/// For a call that an entry describes. None if the error means that there is nothing.
pub(crate) fn of_fetch(error: unclick_aws_api::Error, fetch: &Fetch, call: &Call, about: About) -> Option<Failure> {
    let is_among =
        |refusals: &Refusals| error.code.as_ref().is_some_and(|code| refusals.include(code, &error.to_string()));
    if is_among(&fetch.absent) {
        return None;
    }
    let action = unclick_aws_api::iam_action(&call.service, &call.operation);
    if is_among(&fetch.disabled) || about == About::Region && is_closed(&error, &call.service) {
        let reason = format!("{action} is not enabled for this account ({error})");
        return Some(Finding { action: Some(action), ..Finding::new(Kind::Unavailable, reason) }.into());
    }
    Some(of_call(error, action, about == About::Item))
}

/// How a service that is not open to the account in a region turns a listing away.
fn is_closed(error: &unclick_aws_api::Error, service: &str) -> bool {
    match error.code.as_deref() {
        // It says this of good credentials. STS is asked afterwards.
        Some("UnrecognizedClientException") => true,
        // IAM gives a reason, but Lambda does not always pass it on.
        Some("AccessDeniedException") => error.message.trim().is_empty() && service != "lambda",
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Catalog;

    /// What a scan makes of the error in each listing that makes the call. None stands for an empty listing.
    fn outcomes(catalog: &Catalog, operation: &str, error: &unclick_aws_api::Error) -> Vec<Option<Kind>> {
        let (service, name) = operation.split_once(':').unwrap();
        let call = Call { service: service.to_owned(), operation: name.to_owned() };
        let makes_it = |candidate: &Option<Call>| {
            candidate.as_ref().is_some_and(|made| made.service == service && made.operation == name)
        };
        let entries = catalog.entries.values().filter(|entry| makes_it(&entry.list.call));
        let mut failures: Vec<_> = entries
            .map(|entry| {
                let about = if entry.parent.is_empty() { About::Region } else { About::Item };
                of_fetch(error.clone(), &entry.list, &call, about)
            })
            .collect();
        if failures.is_empty() {
            failures.push(of_fetch(error.clone(), &serde_json::from_str("{}").unwrap(), &call, About::Region));
        }
        let kind = |failure| match failure {
            Failure::Finding(finding) => finding.kind,
            Failure::Fatal(error) => panic!("{operation} ends the scan: {error}"),
        };
        failures.into_iter().map(|failure| failure.map(kind)).collect()
    }

    #[test]
    fn what_a_healthy_account_answers_is_no_problem_and_a_denial_is_one() {
        let catalog = Catalog::embedded().unwrap();
        let mut wrong = Vec::new();
        for row in include_str!("../tests/errors.tsv").lines().filter(|line| !line.starts_with('#')) {
            let [meaning, operation, status, code, message] = row.splitn(5, '\t').collect::<Vec<_>>()[..] else {
                panic!("{row}")
            };
            let message = if message == "-" { "" } else { message };
            let error = unclick_aws_api::Error::from_reply(status.parse().unwrap(), code.into(), message.into());
            let is_right = |outcome: &Option<Kind>| match meaning {
                "healthy" => matches!(outcome, None | Some(Kind::Unavailable)),
                "denied" => *outcome == Some(Kind::Denied),
                _ => *outcome == Some(Kind::Unreadable),
            };
            wrong.extend((!outcomes(&catalog, operation, &error).iter().all(is_right)).then_some(row));
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn a_denial_keeps_its_message_but_not_the_token_that_changes() {
        let said = denial("ec2:DescribeVpcs", "No policy allows it. Encoded authorization failure message: x8Zq");
        assert_eq!(said.reason, "ec2:DescribeVpcs is denied: No policy allows it.");
        assert_eq!(denial("s3:ListBucket", "").reason, "s3:ListBucket is denied");
    }
}
