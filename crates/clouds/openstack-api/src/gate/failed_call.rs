//! Which call a provider's error is about.

use serde::{Deserialize, Serialize};
use serde_json::json;
use unclick_gate::{ENDPOINT, ERROR_STATUS, Reply};

use super::address;
use crate::Error;
use crate::client::JSON;
use crate::error::reason_in;

/// How the body of the gate's own errors starts.
const START: &str = r#"{"unclick":"#;
/// What gophercloud before version 2 says in place of a status.
const PHRASES: [(&str, u16); 3] =
    [("Bad request with: ", 400), ("Request forbidden: ", 403), ("Resource not found: ", 404)];

/// A call of the provider's that failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedCall {
    /// The service's own. None if it gave no reply, or was not asked.
    pub status: Option<u16>,
    /// Such as `network: GET /ports/{id}`.
    pub action: String,
    pub message: String,
    /// Whether it was the gate that refused it.
    pub is_refusal: bool,
}

impl FailedCall {
    pub(super) fn new(action: String, Error { status, message, .. }: Error) -> Self {
        Self { status, action, message, is_refusal: false }
    }

    /// The provider quotes the body of a reply with this status.
    pub(super) fn into_reply(self, code: &str) -> Reply {
        let mut body = json!(self);
        body["code"] = code.into();
        Reply::new(ERROR_STATUS, JSON, format!("{START}{body}}}"))
    }
}

/// None if the error names no call.
pub fn failed_call(provider_error: &str) -> Option<FailedCall> {
    let from_gate = provider_error
        .split_once(START)
        .and_then(|(_, rest)| serde_json::Deserializer::from_str(rest).into_iter::<FailedCall>().next()?.ok());
    from_gate.or_else(|| from_gophercloud(provider_error))
}

/// It writes the call as `[GET URL]`, with the reply's body at the end.
fn from_gophercloud(text: &str) -> Option<FailedCall> {
    let (before, rest) = text.split_once(&format!(" {ENDPOINT}"))?;
    let ((before, method), (target, after)) = (before.rsplit_once('[')?, rest.split_once(']')?);
    let stated = after.strip_prefix(", but got ").and_then(|rest| rest.split_once(" instead"));
    let (status, body) = if let Some((status, body)) = stated {
        (status.parse().ok(), body.trim_start_matches(':'))
    } else {
        let phrase = PHRASES.iter().find(|(phrase, _)| before.ends_with(phrase));
        (phrase.map(|(_, status)| *status), after.trim_start_matches(", error message:"))
    };
    let mut message = reason_in(body.as_bytes());
    let status = status.filter(|status| *status != ERROR_STATUS);
    if message.is_empty() {
        message = status.map_or("it got no reply".to_owned(), |status| format!("the reply has status {status}"));
    }
    let action = address::action(method, target.split('?').next().unwrap_or_default());
    Some(FailedCall { status, action, message, is_refusal: false })
}
