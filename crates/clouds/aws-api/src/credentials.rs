//! Finds credentials where the AWS CLI would, and keeps them fresh.

use std::time::{Duration, SystemTime};

use aws_config::environment::EnvironmentVariableCredentialsProvider;
use aws_config::imds::credentials::ImdsCredentialsProvider;
use aws_config::meta::credentials::CredentialsProviderChain;
use aws_config::profile::ProfileFileCredentialsProvider;
use aws_config::provider_config::ProviderConfig;
use aws_config::sso::SsoCredentialsProvider;
use aws_config::timeout::TimeoutConfig;
use aws_config::web_identity_token::WebIdentityTokenCredentialsProvider;
use aws_config::{BehaviorVersion, Region};
use aws_credential_types::Credentials;
use aws_credential_types::provider::error::CredentialsError;
use aws_credential_types::provider::{ProvideCredentials, SharedCredentialsProvider};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_types::error::ErrorMetadata;
use tokio::sync::Mutex;

use crate::config_files::{ConfigFiles, SSO_SOURCE, SsoLogin, original_name, sdk_name};
use crate::error::{Error, ErrorKind, causes, root_cause};
use crate::role::Role;
use crate::settings::Settings;
use crate::transport::{self, Transport};

/// How long before they expire credentials are renewed.
const MARGIN: Duration = Duration::from_mins(5);
/// How long a failure is cached, so that waiting calls share one attempt and one message.
const PAUSE: Duration = Duration::from_secs(30);
/// Generous, because a `credential_process` may be waiting for a person.
const TIME_LIMIT: Duration = Duration::from_mins(5);

pub(crate) struct CredentialCache {
    /// Made anew for each renewal, since a login may have changed the files.
    chain: Box<dyn Fn(&ConfigFiles) -> CredentialsProviderChain + Send + Sync>,
    role: Option<Role>,
    profile: String,
    /// What the user can do when the credentials stop working.
    pub remedy: String,
    state: Mutex<Option<State>>,
}

struct State {
    outcome: Result<Credentials, Error>,
    loaded_at: SystemTime,
    renew_at: Option<SystemTime>,
}

impl CredentialCache {
    pub fn new(settings: &Settings, transport: &Transport, role: Option<&str>) -> Result<Self, Error> {
        let role = role.map(|arn| Role::new(arn, settings, transport)).transpose()?;
        let profile = settings.profile_name();
        Ok(Self {
            chain: Box::new(chain(settings, transport)),
            role,
            profile,
            remedy: remedy(settings),
            state: Mutex::new(None),
        })
    }

    pub async fn get(&self) -> Result<Credentials, Error> {
        let mut state = self.state.lock().await;
        if let Some(state) = state.as_ref().filter(|state| state.renew_at.is_none_or(|at| SystemTime::now() < at)) {
            return state.outcome.clone();
        }
        let loaded = Box::pin(self.load()).await;
        let now = SystemTime::now();
        let (outcome, renew_at) = match loaded {
            Ok(credentials) => {
                let renew_at = credentials.expiry().map(|expiry| renewal_time(now, expiry));
                (Ok(credentials), renew_at)
            }
            Err(error) => match state.take().and_then(|state| state.outcome.ok()) {
                // Renewal starts early, so the old credentials may have some time left.
                Some(old) if old.expiry().is_some_and(|expiry| expiry > now + PAUSE) => (Ok(old), Some(now + PAUSE)),
                _ => (Err(error), Some(now + PAUSE)),
            },
        };
        state.insert(State { outcome, loaded_at: now, renew_at }).outcome.clone()
    }

    /// Renews at the next use, after AWS has said that the credentials of a call begun `at` are expired.
    pub async fn invalidate(&self, at: SystemTime) {
        // Calls in flight with the old credentials must not each cause a renewal.
        self.state.lock().await.take_if(|state| state.loaded_at <= at && state.outcome.is_ok());
    }

    async fn load(&self) -> Result<Credentials, Error> {
        let chain = (self.chain)(&ConfigFiles::read()?);
        let loaded = tokio::time::timeout(TIME_LIMIT, chain.provide_credentials()).await;
        let loaded = loaded.unwrap_or(Err(CredentialsError::provider_timed_out(TIME_LIMIT)));
        let credentials = loaded.map_err(|error| self.explain(&error))?;
        let Some(role) = &self.role else { return Ok(credentials) };
        role.assume(credentials).await.map_err(|error| {
            if is_unreachable(&error) {
                return self.explain(&error);
            }
            let message = format!("cannot assume {}: sts:AssumeRole failed: {}", role.arn, service_error_text(&error));
            Error::new(ErrorKind::Credentials, message)
        })
    }

    fn explain(&self, error: &CredentialsError) -> Error {
        let Self { profile, remedy, .. } = self;
        let reason = root_cause(error);
        if matches!(error, CredentialsError::CredentialsNotLoaded(_)) {
            let message = format!(
                "found no AWS credentials in the environment or the profile `{profile}`; \
                 run `aws configure` or `aws login`, or choose a profile with --profile"
            );
            Error::new(ErrorKind::Credentials, message)
        } else if is_unreachable(error) {
            let message = format!("cannot reach the service that issues credentials: {reason}; {}", transport::REMEDY);
            Error::new(ErrorKind::Unreachable, message)
        } else {
            Error::new(ErrorKind::Credentials, format!("cannot get AWS credentials: {reason}; {remedy}"))
        }
    }
}

fn is_unreachable(error: &CredentialsError) -> bool {
    causes(error).any(<dyn std::error::Error>::is::<ConnectorError>)
}

/// The service's code and message, without the request's id.
fn service_error_text(error: &CredentialsError) -> String {
    let said = causes(error).find_map(|cause| cause.downcast_ref::<ErrorMetadata>());
    let said = said.and_then(|said| Some(format!("{}: {}", said.code()?, said.message().unwrap_or_default())));
    said.unwrap_or_else(|| root_cause(error))
}

/// Short-lived credentials are used for half their life, not renewed at every call.
fn renewal_time(now: SystemTime, expiry: SystemTime) -> SystemTime {
    match expiry.duration_since(now) {
        Ok(life) => expiry - MARGIN.min(life / 2),
        Err(_) => now + PAUSE,
    }
}

/// STS needs some region to assume a role in.
pub(crate) fn sts_region(settings: &Settings) -> Region {
    Region::new(settings.region.clone().unwrap_or_else(|| "us-east-1".to_owned()))
}

pub(crate) fn timeouts() -> TimeoutConfig {
    TimeoutConfig::builder().connect_timeout(transport::CONNECT_TIMEOUT).read_timeout(transport::READ_TIMEOUT).build()
}

fn chain(settings: &Settings, transport: &Transport) -> impl Fn(&ConfigFiles) -> CredentialsProviderChain + use<> {
    let (client, region) = (transport.for_sdk(), sts_region(settings));
    let (name, is_explicit) = (settings.profile_name(), settings.profile_is_explicit);
    move |files| {
        let config = ProviderConfig::without_region()
            .with_behavior_version(Some(BehaviorVersion::latest()))
            .with_http_client(client.clone())
            .with_region(Some(region.clone()))
            .with_timeout_config(timeouts());

        let profile = of_profile(files, &name, &config);
        let chain = if is_explicit {
            CredentialsProviderChain::first_try("Profile", profile)
        } else {
            CredentialsProviderChain::first_try("Environment", EnvironmentVariableCredentialsProvider::new())
                .or_else("Profile", profile)
                .or_else("WebIdentity", WebIdentityTokenCredentialsProvider::builder().configure(&config).build())
        };
        chain
            .or_else("Container", aws_config::ecs::EcsCredentialsProvider::builder().configure(&config).build())
            .or_else("InstanceMetadata", ImdsCredentialsProvider::builder().configure(&config).build())
    }
}

fn of_profile(files: &ConfigFiles, name: &str, config: &ProviderConfig) -> SharedCredentialsProvider {
    let (restated, login) = files.for_sdk(name);
    let usual = ProfileFileCredentialsProvider::builder().configure(config).profile_files(restated);
    let usual = usual.profile_name(sdk_name(name));
    let Some(SsoLogin { session, keys, is_source }) = login else {
        return SharedCredentialsProvider::new(usual.build());
    };
    let value = |key: &str| keys.get(key).cloned().unwrap_or_default();
    let sso = SsoCredentialsProvider::builder()
        .configure(config)
        .session_name(session)
        .start_url(value("sso_start_url"))
        .region(Region::new(value("sso_region")))
        .account_id(value("sso_account_id"))
        .role_name(value("sso_role_name"))
        .build();
    if is_source {
        SharedCredentialsProvider::new(usual.with_custom_provider(SSO_SOURCE, sso).build())
    } else {
        SharedCredentialsProvider::new(sso)
    }
}

fn remedy(settings: &Settings) -> String {
    let word = |name: &str| shlex::try_quote(name).map(String::from).unwrap_or_default();
    let selected = word(&settings.profile_name());
    if !settings.profile_is_explicit && crate::settings::variable("AWS_ACCESS_KEY_ID").is_some() {
        return "check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN".to_owned();
    }
    for profile in settings.profile_chain() {
        let (name, has) = (word(&original_name(profile.name())), |key| profile.get(key).is_some());
        if has("mfa_serial") {
            return format!(
                "an MFA code cannot be entered here, so run \
                 `eval \"$(aws configure export-credentials --profile {selected} --format env)\"` and give no profile"
            );
        } else if has("sso_session") || has("sso_start_url") {
            return format!("run `aws sso login --profile {name}`");
        } else if has("login_session") {
            return format!("run `aws login --profile {name}`");
        }
    }
    format!("check the profile `{}`", settings.profile_name())
}
