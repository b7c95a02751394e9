//! What a failed call means for the scan.

use std::sync::LazyLock;

use regex::Regex;
use unclick_aws_api::{ErrorKind, iam_action, is_denial, service_by_id};
use unclick_model::{Finding, Kind};

use crate::Error;

/// Why one listing or resource is missing.
#[derive(Debug)]
pub(crate) enum Failure {
    /// Only that is lost.
    Finding(Box<Finding>),
    /// Every later call would fail too.
    Fatal(Error),
}

impl From<Finding> for Failure {
    fn from(finding: Finding) -> Self {
        Self::Finding(finding.into())
    }
}

/// A reply in which a catalogue query could not find what it needs.
impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Finding::new(Kind::Unreadable, reason).into()
    }
}

pub(crate) const VANISHED: &str = "deleted during the scan";

/// `of_listed` says that the call was about something just listed, which may be gone by now.
pub(crate) fn of_call(error: unclick_aws_api::Error, action: String, of_listed: bool) -> Failure {
    let gone =
        |code: &String| ["NotFound", "NoSuch", "NonExistent", "DoesNotExist"].iter().any(|word| code.contains(word));
    let finding = match error.kind {
        ErrorKind::Credentials => return Failure::Fatal(error.into()),
        ErrorKind::Denied => Finding::new(Kind::Denied, format!("{action} is denied")),
        ErrorKind::Unavailable => Finding::new(
            Kind::Unavailable,
            format!("{action} is not available here ({})", error.code.unwrap_or_default()),
        ),
        ErrorKind::NoSuchHost => Finding::new(Kind::Unavailable, format!("{action} has no endpoint here")),
        ErrorKind::Service if of_listed && error.code.as_ref().is_some_and(gone) => {
            Finding::new(Kind::Skipped, VANISHED)
        }
        _ => Finding::new(Kind::Unreadable, format!("{action} failed: {error}")),
    };
    Finding { action: Some(action), ..finding }.into()
}

/// The provider reports AWS's errors as prose, in the words of the SDK for Go.
pub(crate) fn of_provider(error: &unclick_plugin::Error) -> Finding {
    static OPERATION: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(
            r"(?s)operation error ([^:]+): (\w+),.*?RequestID: [^,]*, (?:HostID: [^,]*, )?(?:api error )?([\w.]+)",
        )
        .ok()
    });
    static REQUEST: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(RequestID|HostID): [^,]*, ").ok());
    let message = error.to_string();
    let call = OPERATION.as_ref().and_then(|pattern| pattern.captures(&message));
    let action = call.as_ref().and_then(|call| Some(iam_action(service_by_id(&call[1])?, &call[2])));
    let finding = match (&action, call) {
        (Some(action), Some(call)) if is_denial(&call[3]) => Finding::new(Kind::Denied, format!("{action} is denied")),
        _ => {
            let stable =
                REQUEST.as_ref().map_or(message.clone(), |pattern| pattern.replace_all(&message, "").into_owned());
            Finding::new(Kind::Unreadable, format!("the provider cannot read it: {stable}"))
        }
    };
    Finding { action, ..finding }
}

#[cfg(test)]
mod tests {
    use unclick_model::{Diagnostic, Severity};

    use super::*;

    fn said(summary: &str) -> Finding {
        let diagnostic =
            Diagnostic { severity: Severity::Error, path: Vec::new(), summary: summary.into(), detail: String::new() };
        of_provider(&unclick_plugin::Error::Diagnostics(vec![diagnostic]))
    }

    #[test]
    fn a_denial_inside_the_provider_is_named_as_its_iam_action() {
        let finding = said(
            "reading S3 Bucket (b) policy: operation error S3: GetBucketPolicy, https response error StatusCode: 403, \
             RequestID: 1A, HostID: x=, api error AccessDenied: Access Denied",
        );
        assert_eq!((finding.kind, finding.action.as_deref()), (Kind::Denied, Some("s3:GetBucketPolicy")));
    }

    #[test]
    fn another_error_is_unreadable_and_the_same_on_every_run() {
        let finding = said(
            "operation error EC2: DescribeVpcs, https response error StatusCode: 400, RequestID: 9f, api error Odd: no",
        );
        assert_eq!(finding.kind, Kind::Unreadable);
        assert!(finding.reason.ends_with("StatusCode: 400, api error Odd: no"), "{}", finding.reason);
    }
}
