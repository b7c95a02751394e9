//! What a failed call means for the scan.

use unclick_aws_api::ErrorKind;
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
/// Parts of the error codes that say so.
const GONE: [&str; 4] = ["NotFound", "NoSuch", "NonExistent", "DoesNotExist"];

/// `of_listed` says that the call was about something just listed, which may be gone by now.
pub(crate) fn of_call(error: unclick_aws_api::Error, action: String, of_listed: bool) -> Failure {
    let is_gone = of_listed && error.code.as_ref().is_some_and(|code| GONE.iter().any(|word| code.contains(word)));
    let finding = match error.kind {
        ErrorKind::Credentials => return Failure::Fatal(error.into()),
        ErrorKind::Denied => Finding::new(Kind::Denied, format!("{action} is denied")),
        ErrorKind::Unavailable => Finding::new(
            Kind::Unavailable,
            format!("{action} is not available here ({})", error.code.unwrap_or_default()),
        ),
        ErrorKind::NoSuchHost => Finding::new(Kind::Unavailable, format!("{action} has no endpoint here")),
        ErrorKind::Service if is_gone => Finding::new(Kind::Skipped, VANISHED),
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
