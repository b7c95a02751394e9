//! A connection to an API server. It can only get.

use std::net::IpAddr;
use std::time::Duration;

use kube::api::{GetParams, ListParams};
use kube::config::KubeConfigOptions;
use kube::core::Request;
use kube::{Client, Config};
use serde::de::DeserializeOwned;
use unclick_model::{Finding, Kind};

use crate::kubeconfig::Chosen;
use crate::{Access, Error};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// As kubectl asks for.
const PAGE_SIZE: u32 = 500;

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
    /// Fails unless the server answers and accepts the credentials. `patience` is for each of its answers.
    pub async fn connect(access: &Access, patience: Duration) -> Result<Self, Error> {
        let chosen = access.choose()?;
        let unusable = |reason: String| Error::Context { context: chosen.context.clone(), reason };
        let options = KubeConfigOptions { context: Some(chosen.context.clone()), ..KubeConfigOptions::default() };
        let config = Config::from_custom_kubeconfig(chosen.merged.clone(), &options).await;
        let mut config = config.map_err(|error| unusable(error.to_string()))?;
        let context = chosen.merged.contexts.iter().find(|own| own.name == chosen.context);
        let name = context.and_then(|own| own.context.as_ref()).map(|own| own.cluster.clone()).unwrap_or_default();
        let cluster = chosen.merged.clusters.iter().find(|own| own.name == name).and_then(|own| own.cluster.as_ref());
        // Unlike kubectl, the crate would take even this machine through HTTPS_PROXY.
        if is_loopback(config.cluster_url.host().unwrap_or_default())
            && cluster.is_none_or(|own| own.proxy_url.is_none())
        {
            config.proxy_url = None;
        }
        (config.connect_timeout, config.read_timeout) = (Some(CONNECT_TIMEOUT), Some(patience));
        let url = config.cluster_url.to_string().trim_end_matches('/').to_owned();
        let client = Client::try_from(config).map_err(|error| unusable(error.to_string()))?;
        let cluster = Self { name, url, chosen, client };
        cluster.check().await?;
        Ok(cluster)
    }

    pub fn context(&self) -> &str {
        &self.chosen.context
    }

    /// Everyone who is logged in may read this path.
    pub(crate) async fn check(&self) -> Result<(), Error> {
        self.get::<serde::de::IgnoredAny>("/api").await.map(drop).map_err(|failure| self.fatal(failure))
    }

    pub(crate) fn fatal(&self, Failure { status, reason }: Failure) -> Error {
        let cluster = self.name.clone();
        match status {
            Some(401 | 403) => Error::Refused { cluster, context: self.context().to_owned(), reason },
            _ => Error::Unreachable { cluster, url: self.url.clone(), reason },
        }
    }

    pub(crate) async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        let (above, name) = path.rsplit_once('/').unwrap_or_default();
        let request = Request::new(above).get(name, &GetParams::default()).map_err(kube::Error::BuildRequest)?;
        Ok(self.client.request(request).await?)
    }

    /// The page of a list that starts at `token`.
    pub(crate) async fn page<T: DeserializeOwned>(&self, path: &str, token: Option<String>) -> Result<T, Failure> {
        let params = ListParams { limit: Some(PAGE_SIZE), continue_token: token, ..ListParams::default() };
        Ok(self.client.request(Request::new(path).list(&params).map_err(kube::Error::BuildRequest)?).await?)
    }
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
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
