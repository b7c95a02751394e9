//! From a cloud's settings to what Keystone is asked for a token.

use reqwest::Url;
use serde_json::{Value, json};

use crate::LoginError;
use crate::services::Version;
use crate::settings::Values;

const USE_A_TOKEN: &str = "get a token with `openstack token issue -f value -c id`, and set OS_TOKEN to it and \
    OS_AUTH_TYPE to token, or use an application credential";

/// It has a secret, and so no `Debug`.
pub(crate) struct Credentials {
    /// The root of version 3 of Keystone's API.
    pub auth_url: String,
    /// The body of the request for a token.
    pub request: Value,
    /// The password, token or application credential's secret.
    pub secret: String,
    pub is_token: bool,
}

impl Credentials {
    pub fn of(values: &Values) -> Result<Self, LoginError> {
        let auth_url = auth_url(values)?;
        let method = method(values)?;
        let name = if method == "application_credential" { "application_credential_secret" } else { method };
        let secret = required(values, name)?;
        let proof = match (method, values.get("application_credential_id")) {
            ("password", _) => {
                let mut user = user(values)?;
                user["password"] = secret.into();
                json!({"user": user})
            }
            ("token", _) => json!({"id": secret.trim()}),
            (_, Some(id)) => json!({"id": id, "secret": secret}),
            (_, None) => {
                let name = values.get("application_credential_name");
                let name = name.ok_or_else(|| missing("application_credential_id"))?;
                json!({"name": name, "user": user(values)?, "secret": secret})
            }
        };
        let mut request = json!({"auth": {"identity": {"methods": [method], method: proof}}});
        // An application credential has its project, and Keystone refuses a request that names one.
        if method != "application_credential"
            && let Some(scope) = scope(values)?
        {
            request["auth"]["scope"] = scope;
        }
        let is_token = method == "token";
        Ok(Self { auth_url, request, secret: if is_token { secret.trim() } else { secret }.to_owned(), is_token })
    }

    /// Null if the settings name none.
    pub fn scope(&self) -> &Value {
        &self.request["auth"]["scope"]
    }
}

fn method(values: &Values) -> Result<&'static str, LoginError> {
    let Some(named) = values.get("auth_type") else {
        let has_credential = values.has("application_credential_id") || values.has("application_credential_name");
        return Ok(match (values.has("password"), values.has("token"), has_credential) {
            (false, true, _) => "token",
            (false, false, true) => "application_credential",
            _ => "password",
        });
    };
    match named.to_ascii_lowercase().trim_start_matches("v3") {
        "password" => Ok("password"),
        "token" => Ok("token"),
        "applicationcredential" => Ok("application_credential"),
        _ => Err(LoginError::Settings(format!("unclick cannot log in with the auth type {named:?}; {USE_A_TOKEN}"))),
    }
}

fn auth_url(values: &Values) -> Result<String, LoginError> {
    if let Some(profile) = values.get("profile").filter(|_| !values.has("auth_url")) {
        let message = format!("the profile {profile:?} is in no clouds-public.yaml; give the cloud an auth_url");
        return Err(LoginError::Settings(message));
    }
    let text = required(values, "auth_url")?.replace("{region_name}", values.get("region_name").unwrap_or_default());
    let unusable = || LoginError::Settings("the auth_url is not a URL that starts with https:// or http://".into());
    let url = plain_url(&text).ok_or_else(unusable)?;
    let base = url.rsplit_once('/').filter(|(base, last)| Version::in_path(last).is_some() && !base.ends_with('/'));
    Ok(format!("{}/v3", base.map_or(url.as_str(), |(base, _)| base)))
}

/// An HTTP URL without a password, a query or a slash at its end, so that it can be compared, shown and added to.
pub(crate) fn plain_url(text: &str) -> Option<String> {
    let url = Url::parse(text.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()))?;
    Some(format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/')))
}

fn user(values: &Values) -> Result<Value, LoginError> {
    Ok(match values.get("user_id") {
        Some(id) => json!({"id": id}),
        None => json!({"name": required(values, "username")?, "domain": domain(values, "user_")}),
    })
}

/// Without one, Keystone takes the user's default project, and a token keeps its own.
fn scope(values: &Values) -> Result<Option<Value>, LoginError> {
    Ok(match (values.get("trust_id"), values.get("project_id"), values.get("project_name")) {
        (Some(id), ..) => Some(json!({"OS-TRUST:trust": {"id": id}})),
        (_, Some(id), _) => Some(json!({"project": {"id": id}})),
        (_, _, Some(name)) => Some(json!({"project": {"name": name, "domain": domain(values, "project_")}})),
        _ if ["system_scope", "domain_id", "domain_name"].iter().any(|name| values.has(name)) => {
            return Err(LoginError::NoProject);
        }
        _ => None,
    })
}

fn domain(values: &Values, owner: &str) -> Value {
    let given = |owner: &str| {
        ["id", "name"].into_iter().find_map(|by| Some(json!({by: values.get(&format!("{owner}domain_{by}"))?})))
    };
    let usual = || json!({"id": values.get("default_domain").unwrap_or("default")});
    [owner, "", "default_"].into_iter().find_map(given).unwrap_or_else(usual)
}

fn required<'a>(values: &'a Values, name: &str) -> Result<&'a str, LoginError> {
    values.get(name).ok_or_else(|| missing(name))
}

fn missing(name: &str) -> LoginError {
    let variable = name.to_ascii_uppercase();
    LoginError::Settings(format!("the login has no {name}; set it in clouds.yaml or secure.yaml, or as OS_{variable}"))
}
