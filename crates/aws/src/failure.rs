//! What a failed call means for the scan.

use std::sync::LazyLock;

use regex::Regex;
use unclick_aws_api::{ErrorKind, Retry, iam_action, is_denial, service_by_id};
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

fn says_gone(code: &str) -> bool {
    ["NotFound", "NoSuch", "NonExistent", "DoesNotExist"].iter().any(|word| code.contains(word))
}

/// `of_listed` says that the call was about something just listed, which may be gone by now.
pub(crate) fn of_call(error: unclick_aws_api::Error, action: String, of_listed: bool) -> Failure {
    let finding = match error.kind {
        ErrorKind::Credentials => return Failure::Fatal(error.into()),
        ErrorKind::Denied => Finding::new(Kind::Denied, format!("{action} is denied")),
        ErrorKind::Unavailable => Finding::new(
            Kind::Unavailable,
            format!("{action} is not available here ({})", error.code.unwrap_or_default()),
        ),
        ErrorKind::NoSuchHost => Finding::new(Kind::Unavailable, format!("{action} has no endpoint here")),
        ErrorKind::Service if of_listed && error.code.as_deref().is_some_and(says_gone) => {
            Finding::new(Kind::Skipped, VANISHED)
        }
        _ => Finding::new(Kind::Unreadable, format!("{action} failed: {error}")),
    };
    Finding { action: Some(action), ..finding }.into()
}

/// A service that is not open to the account in a region can say this of good credentials. STS is then asked.
pub(crate) fn is_stranger(error: &unclick_aws_api::Error) -> bool {
    error.code.as_deref() == Some("UnrecognizedClientException")
}

pub(crate) fn not_enabled(error: &unclick_aws_api::Error, action: String) -> Failure {
    let reason = format!("{action} is not enabled for this account ({error})");
    Finding { action: Some(action), ..Finding::new(Kind::Unavailable, reason) }.into()
}

/// An error reply from AWS. The provider reports them as prose, in the words of the SDK for Go.
struct Reported<'a> {
    service: &'a str,
    operation: &'a str,
    status: u16,
    code: &'a str,
}

impl<'a> Reported<'a> {
    fn find(message: &'a str) -> Option<Self> {
        static REPLY: LazyLock<Option<Regex>> = LazyLock::new(|| {
            let ids = "RequestID: [^,]*, (?:HostID: [^,]*, )?";
            Regex::new(&format!(
                r"(?s)operation error ([^:]+): (\w+),.*?StatusCode: (\d+), {ids}(?:api error )?([\w.]+)"
            ))
            .ok()
        });
        let (_, [service, operation, status, code]) = REPLY.as_ref()?.captures(message)?.extract();
        Some(Self { service, operation, status: status.parse().ok()?, code })
    }
}

/// Whether the provider's failure may pass.
pub(crate) fn retry_of(error: &unclick_plugin::Error) -> Retry {
    const BROKEN: [&str; 4] = ["request send failed", "decomposing response", "unexpected EOF", "connection reset"];
    let unclick_plugin::Error::Diagnostics(_) = error else { return Retry::Never };
    let message = error.to_string();
    let is_broken = message.contains("operation error") && BROKEN.iter().any(|sign| message.contains(sign));
    if is_broken && !message.contains("no such host") {
        return Retry::Transient;
    }
    Reported::find(&message).map_or(Retry::Never, |reply| Retry::after(reply.status, reply.code))
}

/// As the SDK names it, or empty.
pub(crate) fn failed_operation(error: &unclick_plugin::Error) -> String {
    let message = error.to_string();
    let rest = message.split_once("operation error ").map_or("", |(_, rest)| rest);
    rest.split(',').next().unwrap_or_default().to_owned()
}

pub(crate) fn has_expired(error: &unclick_plugin::Error) -> bool {
    retry_of(error) == Retry::Unlikely
}

pub(crate) fn of_provider(error: &unclick_plugin::Error) -> Finding {
    static REQUEST: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(RequestID|HostID): [^,]*, ").ok());
    let message = error.to_string();
    let reply = Reported::find(&message);
    let action = reply.as_ref().and_then(|reply| Some(iam_action(service_by_id(reply.service)?, reply.operation)));
    let finding = match (&action, reply) {
        (Some(action), Some(reply)) if is_denial(reply.code) => {
            Finding::new(Kind::Denied, format!("{action} is denied"))
        }
        _ if matches!(error, unclick_plugin::Error::Hung { .. }) => {
            Finding::new(Kind::Unreadable, format!("{message}; --read-timeout allows longer"))
        }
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

    fn error(summary: &str) -> unclick_plugin::Error {
        let diagnostic =
            Diagnostic { severity: Severity::Error, path: Vec::new(), summary: summary.into(), detail: String::new() };
        unclick_plugin::Error::Diagnostics(vec![diagnostic])
    }

    fn said(summary: &str) -> Finding {
        of_provider(&error(summary))
    }

    #[test]
    fn only_what_may_pass_is_tried_again() {
        for (status, rest, retry) in [
            (400, "api error Throttling: Rate exceeded", Retry::Throttled),
            (503, "api error Unavailable: later", Retry::Transient),
            (403, "api error ExpiredToken: old", Retry::Unlikely),
            (403, "api error AccessDenied: no", Retry::Never),
            (0, "request send failed, Post: EOF", Retry::Transient),
            (0, "request send failed, Post: no such host", Retry::Never),
        ] {
            let summary =
                format!("operation error IAM: GetRole, https response error StatusCode: {status}, RequestID: , {rest}");
            assert_eq!(retry_of(&error(&summary)), retry, "{rest}");
        }
        assert_eq!(retry_of(&error("policy is invalid JSON: unexpected EOF")), Retry::Never);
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
