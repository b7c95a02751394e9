//! What the provider's errors mean. It reports AWS's as prose, in the words of the SDK for Go.

use std::sync::LazyLock;

use regex::Regex;
use unclick_aws_api::{CREDENTIALS_FAILED, Retry, iam_action, is_denial, service_by_id};
use unclick_catalog::{refused, unreadable};
use unclick_gate::{NO_REPLY, Refusal};
use unclick_model::Finding;
use unclick_plugin::Error;

use crate::failure::denial;

struct FailedCall<'a> {
    service: &'a str,
    operation: &'a str,
    /// The status and the error code, if AWS answered.
    reply: Option<(u16, &'a str)>,
    /// What AWS said with that code.
    message: &'a str,
}

impl<'a> FailedCall<'a> {
    fn find(message: &'a str) -> Option<Self> {
        static CALL: LazyLock<Option<Regex>> = LazyLock::new(|| {
            let reply =
                r"StatusCode: (\d+), RequestID: [^,]*, (?:HostID: [^,]*, )?(?:api error )?([\w.]+)(?:: ([^\n]*))?";
            Regex::new(&format!(r"(?s)operation error ([^:]+): (\w+),(?:.*?{reply})?")).ok()
        });
        let found = CALL.as_ref()?.captures(message)?;
        let part = |at| found.get(at).map(|part| part.as_str());
        let status = part(3).and_then(|status| status.parse().ok());
        Some(Self {
            service: part(1)?,
            operation: part(2)?,
            reply: status.zip(part(4)),
            message: part(5).unwrap_or_default(),
        })
    }
}

/// The status and the error code that the provider was given.
fn reply_in(error: &Error) -> Option<(u16, String)> {
    FailedCall::find(&error.to_string())?.reply.map(|(status, code)| (status, code.to_owned()))
}

/// Whether the same call might succeed on another day. The gate has tried it again already.
pub(crate) fn may_pass(error: &Error) -> bool {
    reply_in(error).is_some_and(|(status, code)| {
        [CREDENTIALS_FAILED, NO_REPLY].contains(&code.as_str()) || Retry::after(status, &code) != Retry::Never
    })
}

/// Whether it is about a call to AWS, rather than the provider's own objection.
pub(crate) fn names_a_call(error: &Error) -> bool {
    FailedCall::find(&error.to_string()).is_some()
}

pub(crate) fn lacks_credentials(error: &Error) -> bool {
    reply_in(error).is_some_and(|(_, code)| code == CREDENTIALS_FAILED)
}

pub(crate) fn of_provider(error: &Error) -> Finding {
    static REQUEST: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(RequestID|HostID): [^,]*, ").ok());
    let message = error.to_string();
    let call = FailedCall::find(&message).filter(|call| call.reply.is_some());
    let action = call.as_ref().and_then(|call| Some(iam_action(service_by_id(call.service)?, call.operation)));
    let finding = match (&action, call) {
        (Some(action), Some(FailedCall { reply: Some((_, code)), message, .. })) if is_denial(code) => {
            denial(action, message)
        }
        (_, Some(FailedCall { reply: Some((_, Refusal::CODE)), message, .. })) => return refused(message),
        _ => unreadable(error, &REQUEST.as_ref().map_or(message.as_str().into(), |ids| ids.replace_all(&message, ""))),
    };
    Finding { action, ..finding }
}

#[cfg(test)]
mod tests {
    use unclick_model::{Diagnostic, Kind, Severity};

    use super::*;

    fn error(summary: &str) -> Error {
        let diagnostic =
            Diagnostic { severity: Severity::Error, path: Vec::new(), summary: summary.into(), detail: String::new() };
        Error::Diagnostics(vec![diagnostic])
    }

    fn said(summary: &str) -> Finding {
        of_provider(&error(summary))
    }

    #[test]
    fn a_failure_that_may_pass_is_told_from_one_that_will_not() {
        for (status, rest, expected) in [
            (400, "Throttling: Rate exceeded", true),
            (503, "Unavailable: later", true),
            (424, "NoReply: cannot reach the host", true),
            (403, "AccessDenied: no", false),
            (424, "CannotCall: the host does not exist", false),
        ] {
            let summary = format!(
                "operation error IAM: GetRole, https response error StatusCode: {status}, RequestID: , api error {rest}"
            );
            assert_eq!(may_pass(&error(&summary)), expected, "{rest}");
        }
        assert!(!may_pass(&error("policy is invalid JSON: unexpected EOF")));
    }

    #[test]
    fn a_denial_inside_the_provider_is_named_as_its_iam_action() {
        let finding = said(
            "reading S3 Bucket (b) policy: operation error S3: GetBucketPolicy, https response error StatusCode: 403, \
             RequestID: 1A, HostID: x=, api error AccessDenied: Access Denied",
        );
        assert_eq!((finding.kind, finding.action.as_deref()), (Kind::Denied, Some("s3:GetBucketPolicy")));
        assert_eq!(finding.reason, "s3:GetBucketPolicy is denied: Access Denied");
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
