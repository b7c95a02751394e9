//! What a failed call means for the scan.

use unclick_catalog::{About, Call, Fetch, Refusals, refused};
use unclick_model::{Finding, Kind};
use unclick_openstack_api::{Error, ErrorKind, FailedCall, action};
use unclick_scan::{Failure, VANISHED};

/// For a call that an entry describes. None if the error means that there is nothing.
pub(crate) fn of_fetch(error: Error, fetch: &Fetch, call: &Call, about: About) -> Option<Failure> {
    let (action, message) = (action(&call.service, &call.operation), &error.message);
    let is_among = |refusals: &Refusals| {
        error.status.is_some_and(|status| refusals.include(&status.to_string(), &format!("{status}: {message}")))
    };
    let finding = match error.kind {
        ErrorKind::Credentials => return Some(Failure::Fatal(error.into())),
        ErrorKind::SameAsEarlierRegion => return None,
        _ if is_among(&fetch.absent) => return None,
        ErrorKind::NoService => Finding::new(Kind::Unavailable, format!("{action} is not available here: {message}")),
        _ if is_among(&fetch.disabled) => Finding::new(Kind::Unavailable, format!("{action} is not enabled here")),
        ErrorKind::Denied => denial(&action, message),
        ErrorKind::NotFound if about == About::Item => Finding::new(Kind::Skipped, VANISHED),
        _ => Finding::new(Kind::Unreadable, format!("{action} failed: {message}")),
    };
    Some(Finding { action: Some(action), ..finding }.into())
}

/// For a call that the provider made.
pub(crate) fn of_provider(FailedCall { status, action, message, is_refusal }: FailedCall) -> Finding {
    let finding = match status {
        _ if is_refusal => return refused(&message),
        Some(401 | 403) => denial(&action, &message),
        _ => Finding::new(Kind::Unreadable, format!("the provider cannot read it: {action} failed: {message}")),
    };
    Finding { action: Some(action), ..finding }
}

fn denial(action: &str, message: &str) -> Finding {
    Finding::new(Kind::Denied, format!("{action} is denied: {message}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn outcome(kind: ErrorKind, status: Option<u16>, about: About) -> Option<Kind> {
        let fetch = serde_json::from_value(json!({"absent": ["409: *is busy*"], "disabled": ["501"]})).unwrap();
        let (error, call) = (Error { kind, status, message: "it is busy".into() }, "network:/ports".to_owned());
        of_fetch(error, &fetch, &call.try_into().unwrap(), about).map(|failure| match failure {
            Failure::Finding(finding) => finding.kind,
            Failure::Fatal(error) => panic!("{error}"),
        })
    }

    #[test]
    fn only_what_the_cloud_lacks_or_an_entry_expects_is_no_problem() {
        for (kind, status, about, expected) in [
            (ErrorKind::NoService, None, About::Region, Some(Kind::Unavailable)),
            (ErrorKind::SameAsEarlierRegion, None, About::Region, None),
            (ErrorKind::Other, Some(409), About::Item, None),
            (ErrorKind::Other, Some(501), About::Region, Some(Kind::Unavailable)),
            (ErrorKind::NotFound, Some(404), About::Item, Some(Kind::Skipped)),
            // A wrong endpoint must not look like an empty project.
            (ErrorKind::NotFound, Some(404), About::Region, Some(Kind::Unreadable)),
            (ErrorKind::Denied, Some(403), About::Region, Some(Kind::Denied)),
            (ErrorKind::Unreachable, None, About::Region, Some(Kind::Unreadable)),
        ] {
            assert_eq!(outcome(kind, status, about), expected, "{kind:?} {status:?}");
        }
    }
}
