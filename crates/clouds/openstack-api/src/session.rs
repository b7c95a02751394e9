//! A login at Keystone, and the token that it gives, which is renewed when it expires.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use http::Method;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use unclick_gate::Reply;

use crate::credentials::Credentials;
use crate::retry::Sender;
use crate::transport::Outgoing;
use crate::{Error, ErrorKind, LoginError};

const KEYSTONE: &str = "login";
const AUTH_TOKEN: &str = "x-auth-token";
const SUBJECT_TOKEN: &str = "x-subject-token";
const HIDDEN: &str = "(hidden)";
/// For so long after a service has refused a new token, its refusals are no reason to log in again.
const DISTRUST: Duration = Duration::from_mins(1);

/// Who is logged in, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub project_id: String,
    pub project_name: String,
    pub project_domain_id: String,
    pub project_domain_name: String,
    pub user_id: String,
    pub user_name: String,
    pub user_domain_id: String,
    pub user_domain_name: String,
    /// It ends in `/v3`.
    pub auth_url: String,
    /// The names of the user's roles in the project.
    pub roles: Vec<String>,
    /// In the same order.
    pub role_ids: Vec<String>,
    /// The entry of `clouds.yaml` that was used, if any.
    pub cloud: Option<String>,
}

pub(crate) struct Session {
    sender: Sender,
    credentials: Credentials,
    project_id: String,
    /// A refusal is kept, since repeating a wrong password can lock the user out.
    token: tokio::sync::Mutex<Result<String, Error>>,
    refused_new_token: parking_lot::Mutex<HashMap<String, Instant>>,
}

impl Session {
    /// Also returns who has logged in, and the catalogue.
    pub async fn open(sender: Sender, credentials: Credentials) -> Result<(Self, Identity, Value), LoginError> {
        let (token, mut about) = log_in(&sender, &credentials).await?;
        let identity = identity(&about, &credentials.auth_url);
        if identity.project_id.is_empty() {
            return Err(LoginError::NoProject);
        }
        let (project_id, refused_new_token) = (identity.project_id.clone(), parking_lot::Mutex::default());
        let session = Self { sender, credentials, project_id, token: Ok(token).into(), refused_new_token };
        Ok((session, identity, about["catalog"].take()))
    }

    /// Sends a request with the token. The reply holds no token, and a 401 is not for an expired one.
    pub async fn send(&self, service: &str, request: &Outgoing) -> Result<Reply, Error> {
        let token = self.token.lock().await.clone()?;
        let reply = self.send_with(&token, service, request).await?;
        let is_distrusted = || self.refused_new_token.lock().get(service).is_some_and(|at| at.elapsed() < DISTRUST);
        if reply.status != 401 || is_distrusted() {
            return Ok(reply);
        }
        let reply = self.send_with(&self.renew(&token).await?, service, request).await?;
        if reply.status == 401 {
            self.refused_new_token.lock().insert(service.to_owned(), Instant::now());
        }
        Ok(reply)
    }

    /// Asks Keystone whether the token still holds, and gets a new one if it does not.
    pub async fn check(&self) -> Result<(), Error> {
        let token = self.token.lock().await.clone()?;
        let reply = self.sender.send(KEYSTONE, &validation(&self.credentials, &token, "?nocatalog")).await?;
        match reply.status {
            // A policy or an access rule can forbid this call, but only to a token that Keystone has accepted.
            200..300 | 403 => Ok(()),
            _ => self.renew(&token).await.map(drop),
        }
    }

    async fn send_with(&self, token: &str, service: &str, request: &Outgoing) -> Result<Reply, Error> {
        let mut reply = self.sender.send(service, &request.clone().with_header(AUTH_TOKEN, token)).await?;
        reply.headers.retain(|(name, value)| name != "set-cookie" && name != SUBJECT_TOKEN && !value.contains(token));
        if !reply.is_success() {
            reply.body = String::from_utf8_lossy(&reply.body).replace(token, HIDDEN).into();
        }
        Ok(reply)
    }

    /// Calls that find the token expired at the same time share one login.
    async fn renew(&self, expired: &str) -> Result<String, Error> {
        let mut token = self.token.lock().await;
        if token.as_deref() == Ok(expired) {
            let lost = |why: &str| Error::new(ErrorKind::Credentials, format!("the login has stopped working: {why}"));
            *token = match log_in(&self.sender, &self.credentials).await {
                Ok((new, about)) if about["project"]["id"] == self.project_id => Ok(new),
                Ok(_) => Err(lost("it is now for another project")),
                Err(LoginError::Unreachable(why)) => {
                    return Err(Error::new(ErrorKind::Unreachable, format!("cannot renew the token: {why}")));
                }
                Err(refusal) => Err(lost(&refusal.to_string())),
            };
        }
        token.clone()
    }
}

/// A token, and what Keystone says about it.
async fn log_in(sender: &Sender, credentials: &Credentials) -> Result<(String, Value), LoginError> {
    let send = async |request: Outgoing| {
        sender.send(KEYSTONE, &request).await.map_err(|error| LoginError::Unreachable(error.message))
    };
    let as_it_is = || validation(credentials, &credentials.secret, "");
    if credentials.is_token && credentials.scope().is_null() {
        return token_in(&send(as_it_is()).await?, credentials);
    }
    let (url, body) = (format!("{}/auth/tokens", credentials.auth_url), Some(credentials.request.to_string()));
    let reply = send(Outgoing { method: Method::POST, body, ..Outgoing::get(url) }).await?;
    // Keystone exchanges no token of an application credential, and may be set to exchange no scoped one at all.
    if credentials.is_token
        && reply.status == 403
        && let Ok((token, about)) = token_in(&send(as_it_is()).await?, credentials)
        && is_part_of(credentials.scope(), &about)
    {
        return Ok((token, about));
    }
    token_in(&reply, credentials)
}

fn validation(credentials: &Credentials, token: &str, query: &str) -> Outgoing {
    let request = Outgoing::get(format!("{}/auth/tokens{query}", credentials.auth_url));
    request.with_header(AUTH_TOKEN, token).with_header(SUBJECT_TOKEN, token)
}

fn is_part_of(part: &Value, whole: &Value) -> bool {
    part.as_object().map_or(part == whole, |members| members.iter().all(|(name, part)| is_part_of(part, &whole[name])))
}

fn token_in(reply: &Reply, credentials: &Credentials) -> Result<(String, Value), LoginError> {
    let url = &credentials.auth_url;
    let not_keystone = |why: &str| LoginError::Unreachable(format!("{url} does not answer as Keystone does: {why}"));
    if reply.is_success() {
        let token = reply.header(SUBJECT_TOKEN).or(credentials.is_token.then_some(&credentials.secret));
        let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        let found = token.filter(|token| !token.is_empty()).zip(body.get("token").filter(|about| about.is_object()));
        return found
            .map(|(token, about)| (token.to_owned(), about.clone()))
            .ok_or_else(|| not_keystone("it gave no token"));
    }
    let body = String::from_utf8_lossy(&reply.body).replace(&credentials.secret, HIDDEN);
    let why = Error::of_reply(&Reply { body: body.into(), ..reply.clone() }).message;
    let refused = |why: &str| LoginError::Refused(format!("Keystone at {url} refused the login: {why}"));
    Err(match reply.status {
        401 if reply.header("openstack-auth-receipt").is_some() => {
            refused("it wants a second factor; use an application credential, or a token in OS_TOKEN")
        }
        401 | 404 if credentials.is_token => refused("the token has expired, or is not for this cloud and project"),
        401 => refused(&format!("{why} Check the credentials, their domain and the project.")),
        400 | 403 => refused(&why),
        404 => not_keystone("it has no /auth/tokens; check the auth_url"),
        _ => not_keystone(&why),
    })
}

fn identity(about: &Value, auth_url: &str) -> Identity {
    let text = |path| about.pointer(path).and_then(Value::as_str).unwrap_or_default().to_owned();
    let roles = about["roles"].as_array().into_iter().flatten();
    let of_roles = |member: &str| roles.clone().map(|role| role[member].as_str().unwrap_or_default().into()).collect();
    Identity {
        project_id: text("/project/id"),
        project_name: text("/project/name"),
        project_domain_id: text("/project/domain/id"),
        project_domain_name: text("/project/domain/name"),
        user_id: text("/user/id"),
        user_name: text("/user/name"),
        user_domain_id: text("/user/domain/id"),
        user_domain_name: text("/user/domain/name"),
        auth_url: auth_url.to_owned(),
        roles: of_roles("name"),
        role_ids: of_roles("id"),
        cloud: None,
    }
}
