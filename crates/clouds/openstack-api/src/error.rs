//! Why a login or a read failed.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use unclick_gate::{NotRecorded, Reply};

const LONGEST_REASON: usize = 400;

/// Why there is no client. No message quotes a secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum LoginError {
    /// The settings are missing, damaged or of a kind that is not supported.
    #[error("{0}")]
    Settings(String),
    /// Keystone did not accept the credentials.
    #[error("{0}")]
    Refused(String),
    #[error(
        "the login is not for a project; set project_name or project_id in clouds.yaml, or OS_PROJECT_NAME or \
         OS_PROJECT_ID"
    )]
    NoProject,
    /// A region is unknown, or one must be chosen.
    #[error("{0}")]
    Region(String),
    /// Keystone gave no answer, or none that makes sense.
    #[error("{0}")]
    Unreachable(String),
    #[error("{0}")]
    Replay(String),
}

/// Why a read failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// None if the service gave no reply.
    pub status: Option<u16>,
    pub message: String,
}

/// What a caller can do about an `Error` depends on this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    /// The login has stopped working, so every further call would fail.
    Credentials,
    Denied,
    NotFound,
    /// The catalogue has no endpoint for the service in the region.
    NoService,
    /// The service is shared with an earlier region of the run, where it is read.
    SameAsEarlierRegion,
    Unreachable,
    Other,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, status: None, message: message.into() }
    }

    pub(crate) fn other(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Other, message)
    }

    /// A 401 gets here only if Keystone still accepts the login, so it is one service's denial.
    pub(crate) fn of_reply(reply: &Reply) -> Self {
        let (status, reason) = (reply.status, reason_in(&reply.body));
        let kind = match status {
            401 | 403 => ErrorKind::Denied,
            404 | 410 => ErrorKind::NotFound,
            502..=504 => ErrorKind::Unreachable,
            _ => ErrorKind::Other,
        };
        let message = match status {
            300..400 => format!("the reply has status {status}, and unclick follows no redirect to another address"),
            _ if reason.is_empty() => format!("the reply has status {status}"),
            403 | 404 => reason,
            _ => format!("the reply has status {status}: {reason}"),
        };
        Self { kind, status: Some(status), message }
    }
}

impl From<NotRecorded> for Error {
    fn from(error: NotRecorded) -> Self {
        Self::other(error)
    }
}

impl From<NotRecorded> for LoginError {
    fn from(error: NotRecorded) -> Self {
        Self::Replay(error.into())
    }
}

/// What the body of an error says, in one line. Each service has its own form, and a proxy answers in HTML.
pub(crate) fn reason_in(body: &[u8]) -> String {
    let said = |object: &Value| {
        ["message", "faultstring", "description"].iter().find_map(|name| object[name].as_str().map(str::to_owned))
    };
    let text = String::from_utf8_lossy(body);
    let json = serde_json::Deserializer::from_str(&text).into_iter::<Value>().next().and_then(Result::ok);
    let found = json.and_then(|json| said(&json).or_else(|| json.as_object()?.values().find_map(said)));
    let text = found.unwrap_or_else(|| without_tags(&text));
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().take(LONGEST_REASON).collect()
}

fn without_tags(html: &str) -> String {
    let parts = html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    parts.collect::<Vec<_>>().join(" ")
}
