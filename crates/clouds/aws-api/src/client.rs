//! The client: from a call to its merged reply.

use std::fs::File;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use bytes::Bytes;
use serde_json::Value;

use crate::access::Access;
use crate::credentials::CredentialCache;
use crate::endpoint::{self, Endpoint};
use crate::error::{Error, ErrorKind};
use crate::model::Target;
use crate::pace::{Call, Pacer};
use crate::paging::{Pages, ask_for_pages};
use crate::reply::{self, Reply};
use crate::retry::{Backoff, Failure, Retry};
use crate::settings::Settings;
use crate::transport::{Incoming, Transport};
use crate::{download, regions, request, sign};

/// Makes read calls to any service in any region. Clones share connections, credentials and rate limits.
#[derive(Clone)]
pub struct Client(Arc<Shared>);

struct Shared {
    settings: Settings,
    transport: Transport,
    credentials: CredentialCache,
    backoff: Backoff,
    pacer: Pacer,
}

#[derive(Clone)]
struct SignedAt(SystemTime);

pub(crate) enum Answer<T = Value> {
    Page(T),
    /// S3 says that the bucket is in another region.
    Moved {
        region: String,
        error: Error,
    },
}

impl<T> Answer<T> {
    /// The page, with a redirect to another region treated as an error.
    pub fn into_page(self) -> Result<T, Error> {
        match self {
            Self::Page(page) => Ok(page),
            Self::Moved { error, .. } => Err(error),
        }
    }
}

impl Client {
    /// Reads the AWS CLI's settings and gets credentials, so that a missing login fails here and only once.
    ///
    /// `region` overrides the configured one, also for assuming roles.
    pub async fn load(access: &Access, region: Option<&str>) -> Result<Client, Error> {
        let settings = Settings::load(access.profile.as_deref(), region.or(access.fallback_region.as_deref())).await?;
        let attempts = if access.attempts.is_some() { access.attempts } else { settings.max_attempts()? };
        let backoff = Backoff::new(attempts, access.first_delay);
        let transport = Transport::new(settings.ca_bundle().as_deref())?;
        let credentials = CredentialCache::new(&settings, &transport, access.role.as_deref())?;
        credentials.get().await?;
        Ok(Self(Arc::new(Shared { settings, transport, credentials, backoff, pacer: Pacer::new(access.max_rate) })))
    }

    /// The region from the flags, the environment or the profile, if any names one.
    pub fn default_region(&self) -> Option<&str> {
        self.0.settings.region.as_deref()
    }

    /// For each config file that the provider would misread, the variable that names it and a text that it reads right.
    pub fn restated_config_files(&self) -> Vec<(&'static str, String)> {
        self.0.settings.files.for_provider()
    }

    /// The rate limiter, so that a provider's calls can share the same quotas.
    pub fn pacer(&self) -> &Pacer {
        &self.0.pacer
    }

    /// The retry policy of this client's calls.
    pub fn backoff(&self) -> &Backoff {
        &self.0.backoff
    }

    /// All pages of a read operation: the first page, with the results of the others added and its tokens removed.
    ///
    /// `service` is botocore's name for it (`ec2`, `elbv2`, `logs`), and `params` is a JSON object.
    /// Both ways, members have the model's names, timestamps are RFC 3339 text and blobs are base64.
    pub async fn call(&self, service: &str, region: &str, operation: &str, params: &Value) -> Result<Value, Error> {
        let target = read_operation(service, operation)?;
        let mut params = request::check(target, params)?;
        let Some(paginator) = &target.operation.paginator else { return self.page(target, region, &params).await };
        ask_for_pages(paginator, &mut params);
        let mut pages = Pages::new(paginator);
        while pages.add(self.page(target, region, &params).await?, &mut params)? {}
        Ok(pages.finish())
    }

    /// Only the first page of a read operation, for a listing that starts with the newest.
    pub async fn first_page(
        &self,
        service: &str,
        region: &str,
        operation: &str,
        params: &Value,
    ) -> Result<Value, Error> {
        let target = read_operation(service, operation)?;
        self.page(target, region, &request::check(target, params)?).await
    }

    /// Streams a presigned URL to a file, refusing more than `limit` bytes. Errors never show the URL's query.
    pub async fn download(&self, url: &str, to: &File, limit: u64) -> Result<(), Error> {
        download::download(&self.0.transport, &self.0.backoff, url, to, limit).await
    }

    pub(crate) async fn page(&self, target: Target, region: &str, params: &Value) -> Result<Value, Error> {
        let mut answer = self.ask(target, region, params).await?;
        if let Answer::Moved { region, .. } = &answer {
            answer = self.ask(target, region, params).await?;
        }
        answer.into_page()
    }

    async fn ask(&self, target: Target, region: &str, params: &Value) -> Result<Answer, Error> {
        let (endpoint, request) = self.prepare(target, region, params)?;
        let options = self.0.settings.endpoint_options(&target.entry.service_id);
        let answer = self.send(target, &endpoint, request).await;
        answer.map_err(|error| regions::explain_missing_host(error, target.service_name, region, &options))
    }

    pub(crate) fn prepare(
        &self,
        target: Target,
        region: &str,
        params: &Value,
    ) -> Result<(Endpoint, http::Request<Bytes>), Error> {
        let options = self.0.settings.endpoint_options(&target.entry.service_id);
        let endpoint = endpoint::resolve(target, region, params, &options)?;
        let request = request::build(target, params, &endpoint)?;
        Ok((endpoint, request.map(Bytes::from)))
    }

    pub(crate) async fn send(
        &self,
        target: Target,
        endpoint: &Endpoint,
        request: http::Request<Bytes>,
    ) -> Result<Answer, Error> {
        self.retrying(target, endpoint, || self.attempt(target, endpoint, request.clone())).await
    }

    pub(crate) async fn retrying<T, Attempt: Future<Output = Result<T, Failure>>>(
        &self,
        target: Target,
        endpoint: &Endpoint,
        attempt: impl Fn() -> Attempt,
    ) -> Result<T, Error> {
        let call = Call { service: target.service_name, region: &endpoint.signing_region, operation: target.name };
        let is_throttled =
            |outcome: &Result<T, Failure>| outcome.as_ref().is_err_and(|failure| failure.retry == Retry::Throttled);
        let logged = || async {
            let (started, Call { service, region, operation }) = (Instant::now(), call);
            let outcome = attempt().await;
            let ms = started.elapsed().as_millis();
            // A message may quote a value, so only the code is logged.
            match outcome.as_ref().map_err(|failure| &failure.error) {
                Ok(_) => tracing::debug!(region, ms, "{service}:{operation}"),
                Err(Error { kind, code, .. }) => {
                    tracing::info!(region, ms, ?kind, code, "{service}:{operation} failed")
                }
            }
            outcome
        };
        self.0.backoff.run(|| self.0.pacer.run(call, Box::pin(logged()), is_throttled)).await
    }

    async fn attempt(
        &self,
        target: Target,
        endpoint: &Endpoint,
        request: http::Request<Bytes>,
    ) -> Result<Answer, Failure> {
        let reply = self.open(endpoint, request).await?.read_all().await?;
        match reply::parse(target, &reply) {
            Ok(page) => Ok(Answer::Page(page)),
            Err(error) => self.handle_error_reply(endpoint, &reply, error).await,
        }
    }

    /// Signs a request, and sends it once.
    pub(crate) async fn open(
        &self,
        endpoint: &Endpoint,
        mut request: http::Request<Bytes>,
    ) -> Result<Incoming, Failure> {
        let (credentials, now) = (self.0.credentials.get().await?, SystemTime::now());
        sign::sign(&mut request, endpoint, credentials, now)?;
        let mut incoming = self.0.transport.send(request).await?;
        incoming.head.extensions.insert(SignedAt(now));
        Ok(incoming)
    }

    /// Turns an error reply into a redirect or a failure, and drops expired credentials.
    pub(crate) async fn handle_error_reply<T>(
        &self,
        endpoint: &Endpoint,
        reply: &Reply,
        error: Error,
    ) -> Result<Answer<T>, Failure> {
        if let Some(region) = bucket_region(reply).filter(|region| *region != endpoint.signing_region) {
            return Ok(Answer::Moved { region: region.to_owned(), error });
        }
        let mut failure = Failure::from_reply(reply.status(), error);
        if failure.error.kind == ErrorKind::Credentials {
            failure.error.message = self.explain_rejection(&failure.error, &endpoint.signing_region);
            if let Some(SignedAt(at)) = reply.extensions().get().filter(|_| failure.retry != Retry::Never) {
                self.0.credentials.invalidate(*at).await;
            }
        }
        Err(failure)
    }

    fn explain_rejection(&self, error: &Error, region: &str) -> String {
        let (reason, remedy) = (error.message.trim_end_matches('.'), &self.0.credentials.remedy);
        if error.has_code(&["RequestTimeTooSkewed"])
            || reason.starts_with("Signature expired")
            || reason.starts_with("Signature not yet")
        {
            format!("{reason}; set this machine's clock")
        } else if error.is_unknown_key() {
            format!("{reason}; {remedy}, and make sure that the account has {region} enabled")
        } else {
            format!("{reason}; {remedy}")
        }
    }
}

pub(crate) fn read_operation(service: &str, operation: &str) -> Result<Target, Error> {
    Target::find(service, operation)
        .ok_or_else(|| Error::protocol(format!("{service} has no read operation {operation}")))
}

fn bucket_region(reply: &Reply) -> Option<&str> {
    reply::header(reply, "x-amz-bucket-region").filter(|_| matches!(reply.status().as_u16(), 301 | 302 | 307 | 400))
}
