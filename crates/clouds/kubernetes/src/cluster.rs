//! A connection to an API server. It can only get.

use std::time::Duration;

use kube::Client;
use kube::api::{GetParams, ListParams};
use kube::core::Request;
use serde::de::DeserializeOwned;
use unclick_model::{Finding, Kind};

use crate::kubeconfig::Chosen;
use crate::{Error, client_settings};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Cluster {
    /// What the kubeconfig calls it.
    pub name: String,
    pub url: String,
    pub(crate) chosen: Chosen,
    client: Client,
}

/// Why a request got no answer.
pub(crate) struct Failure {
    /// None if the server sent no status.
    pub status: Option<u16>,
    pub reason: String,
}

impl Cluster {
    /// Fails unless the server answers and accepts the credentials. `read_timeout` is for each of its answers.
    pub async fn connect(chosen: Chosen, read_timeout: Duration) -> Result<Self, Error> {
        let unusable = |reason: String| Error::Context { context: chosen.context.clone(), reason };
        let (name, mut config) = client_settings::of(&chosen).map_err(|error| unusable(error.to_string()))?;
        // The crate would wait for minutes on an aggregated API that is down.
        config.default_retry = false;
        (config.connect_timeout, config.read_timeout) = (Some(CONNECT_TIMEOUT), Some(read_timeout));
        let url = config.cluster_url.to_string().trim_end_matches('/').to_owned();
        let client = Client::try_from(config).map_err(|error| unusable(error.to_string()))?;
        let cluster = Self { name, url, chosen, client };
        cluster.check().await?;
        Ok(cluster)
    }

    /// Everyone who is logged in may read this path.
    pub(crate) async fn check(&self) -> Result<(), Error> {
        self.get::<serde::de::IgnoredAny>("/api").await.map(drop).map_err(|failure| self.fatal(failure))
    }

    pub(crate) fn fatal(&self, Failure { status, reason }: Failure) -> Error {
        let cluster = self.name.clone();
        match status {
            Some(401 | 403) => Error::Refused { cluster, context: self.chosen.context.clone(), reason },
            _ => Error::Unreachable { cluster, url: self.url.clone(), reason },
        }
    }

    pub(crate) async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        let (above, name) = path.rsplit_once('/').unwrap_or_default();
        self.send(&Request::new(above).get(name, &GetParams::default()).map_err(kube::Error::BuildRequest)?).await
    }

    /// The page of a list that starts at `token`. Without a `size`, the whole list.
    pub(crate) async fn page<T: DeserializeOwned>(
        &self,
        path: &str,
        size: Option<u32>,
        token: Option<String>,
    ) -> Result<T, Failure> {
        let params = ListParams { limit: size, continue_token: token, ..ListParams::default() };
        self.send(&Request::new(path).list(&params).map_err(kube::Error::BuildRequest)?).await
    }

    async fn send<T: DeserializeOwned>(&self, request: &http::Request<Vec<u8>>) -> Result<T, Failure> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            let answer = self.client.request(request.clone()).await;
            let path = request.uri().path();
            tracing::debug!(is_ok = answer.is_ok(), "GET {path}");
            let Err(kube::Error::Api(status)) = &answer else { return Ok(answer?) };
            tracing::info!(status = status.code, "GET {path} failed");
            let asked_for = status.details.as_ref().map_or(0, |details| details.retry_after_seconds);
            let Some(delay) = delay(status.code, asked_for, attempts) else { return Ok(answer?) };
            tokio::time::sleep(delay).await;
        }
    }
}

/// None if there is to be no other attempt. A busy server is worth waiting for, and one that is down is not.
fn delay(status: u16, seconds_asked_for: u32, attempts: u32) -> Option<Duration> {
    match status {
        429 if attempts < 10 => Some(Duration::from_secs(seconds_asked_for.max(attempts).min(30).into())),
        503 | 504 if attempts < 4 => Some(Duration::from_millis(500) * attempts),
        _ => None,
    }
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        if let kube::Error::Api(status) = error {
            return Self { status: Some(status.code), reason: status.message.trim().to_owned() };
        }
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
        Self { status: None, reason: causes.last().map(ToString::to_string).unwrap_or_default() }
    }
}

impl Failure {
    pub fn is_absence(&self) -> bool {
        self.status == Some(404)
    }

    /// `verb` is as in a role's rules.
    pub fn into_finding(self, verb: &str, kind: &str) -> Finding {
        let action = format!("{verb} {kind}");
        let finding = match self.status {
            Some(403) => Finding::new(Kind::Denied, format!("{action} is denied: {}", self.reason)),
            _ => Finding::new(Kind::Unreadable, format!("{action} failed: {}", self.reason)),
        };
        Finding { ty: Some(kind.to_owned()), action: Some(action), ..finding }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_that_is_down_costs_seconds_and_a_busy_one_gets_the_time_that_it_asks_for() {
        let total =
            |status, asked_for| (1..).map_while(|attempts| delay(status, asked_for, attempts)).sum::<Duration>();
        assert_eq!(
            [total(503, 60), total(429, 0), total(429, 20), total(403, 1)],
            [3, 45, 180, 0].map(Duration::from_secs)
        );
    }
}
