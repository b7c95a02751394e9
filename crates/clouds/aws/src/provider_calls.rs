//! The calls that the provider makes to AWS: paced like our own, and repeated if they fail in passing.
//!
//! They go straight to AWS, so the provider's log is where they can be counted. Nothing else of it is kept.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Deserialize;
use tokio::sync::Semaphore;
use unclick_aws_api::{Attempt, Call, Client, Pacer, is_throttling, service_by_id};
use unclick_distill::Planner;
use unclick_model::{Diagnostic, Value};
use unclick_plugin::{Error, LogListener, Object, Plan, Provider};

use crate::discover::Item;
use crate::provider_failure::{failed_operation, retry_of};

/// In all services and regions together, which bounds the provider's memory.
const READS_AT_ONCE: usize = 128;
const ANSWERED: &str = "HTTP Response Received";

pub(crate) struct ProviderCalls {
    client: Client,
    /// Whether the log has shown any call. If it never does, a read is taken to make all that it may.
    is_heard: Arc<AtomicBool>,
    reading: Semaphore,
}

#[derive(Deserialize)]
struct Answer {
    #[serde(rename = "@message")]
    message: String,
    /// Newer versions have it in the method, before a slash.
    #[serde(rename = "rpc.service", default)]
    service: String,
    #[serde(rename = "rpc.method")]
    method: String,
    #[serde(rename = "aws.region")]
    region: String,
    #[serde(rename = "http.status_code")]
    status: u16,
    #[serde(rename = "http.response.body", default)]
    body: String,
}

impl Answer {
    fn parse(line: &str) -> Option<Self> {
        let answer: Self = serde_json::from_str(line.contains(ANSWERED).then_some(line)?).ok()?;
        (answer.message == ANSWERED).then_some(answer)
    }

    fn call(&self) -> Option<Call<'_>> {
        let (service, operation) = self.method.split_once('/').unwrap_or((&self.service, &self.method));
        Some(Call { service: service_by_id(service)?, region: &self.region, operation })
    }

    fn is_throttled(&self) -> bool {
        let mut words = self.body.split(|c: char| !c.is_ascii_alphanumeric());
        self.status == 429 || (self.status >= 400 && words.any(|word| word != "429" && is_throttling(word)))
    }
}

impl ProviderCalls {
    pub fn new(client: &Client) -> Self {
        Self { client: client.clone(), is_heard: Arc::default(), reading: Semaphore::new(READS_AT_ONCE) }
    }

    pub fn listener(&self) -> LogListener {
        let (client, is_heard) = (self.client.clone(), Arc::clone(&self.is_heard));
        Arc::new(move |line| {
            let Some(answer) = Answer::parse(line) else { return };
            let Some(call) = answer.call() else { return };
            is_heard.store(true, Ordering::Relaxed);
            client.pacer().count(call, answer.is_throttled());
        })
    }

    /// Runs `read` when the calls that it needs for the item may be made.
    pub async fn read<T>(
        &self,
        item: &Item<'_>,
        home: &str,
        read: impl AsyncFn() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (pacer, region): (&Pacer, _) = (self.client.pacer(), item.key.region.as_deref().unwrap_or(home));
        let calls =
            item.entry.reads.iter().map(|call| Call { service: &call.service, region, operation: &call.operation });
        let calls: Vec<Call> = calls.collect();
        let counted = async || {
            let outcome = read().await;
            if !self.is_heard.load(Ordering::Relaxed) {
                calls.iter().for_each(|call| pacer.count(*call, false));
            }
            outcome
        };
        self.retrying(async || {
            let reservation = pacer.reserve(&calls).await;
            let _place = self.reading.acquire().await;
            reservation.during(counted()).await
        })
        .await
    }

    pub fn planner<'a>(&'a self, provider: &'a Provider) -> impl Planner + 'a {
        RetryingPlanner { calls: self, provider }
    }

    pub async fn retrying<T>(&self, job: impl AsyncFn() -> Result<T, Error>) -> Result<T, Error> {
        let attempt = || async { job().await.map_err(|error| Attempt { retry: retry_of(&error), error }) };
        self.client.backoff().run_steps(attempt, failed_operation).await
    }
}

/// A few plans ask AWS, and a call that fails must not pass for the provider's opinion of a configuration.
struct RetryingPlanner<'a> {
    calls: &'a ProviderCalls,
    provider: &'a Provider,
}

impl Planner for RetryingPlanner<'_> {
    async fn validate(&self, ty: &str, config: &Value) -> Result<Vec<Diagnostic>, Error> {
        self.provider.validate(ty, config).await
    }

    async fn plan(&self, ty: &str, prior: Option<&Object>, proposed: &Value, config: &Value) -> Result<Plan, Error> {
        self.calls.retrying(async || self.provider.plan(ty, prior, proposed, config).await).await
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn heard(service: &str, method: &str, status: u16, body: &str) -> Option<(String, bool)> {
        let line = json!({"@message": ANSWERED, "rpc.service": service, "rpc.method": method, "aws.region": "eu-west-1",
            "http.status_code": status, "http.response.body": body});
        let answer = Answer::parse(&line.to_string())?;
        answer.call().map(|call| (format!("{}:{}", call.service, call.operation), answer.is_throttled()))
    }

    #[test]
    fn both_forms_of_the_log_name_the_call_and_only_an_error_is_throttling() {
        let busy = "<Error><Code>Throttling</Code></Error>";
        assert_eq!(heard("Route 53", "GetHostedZone", 400, busy), Some(("route53:GetHostedZone".into(), true)));
        assert_eq!(heard("", "EC2/DescribeVpcs", 200, busy), Some(("ec2:DescribeVpcs".into(), false)));
        assert_eq!(heard("", "S3/GetBucketCors", 404, "NoSuchCORS 429"), Some(("s3:GetBucketCors".into(), false)));
        assert_eq!(heard("", "Nothing/Get", 200, ""), None);
    }
}
