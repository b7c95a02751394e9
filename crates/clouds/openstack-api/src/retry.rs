//! Paces requests and repeats those that fail, without letting a stopped service hold up the scan.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use unclick_gate::{Limit, Pacer, Reply};

use crate::transport::{Cause, Failure, Outgoing, Transport};
use crate::{Access, Error, ErrorKind};

const FIRST_DELAY: Duration = Duration::from_millis(250);
const ATTEMPTS: u32 = 5;
const THROTTLED_ATTEMPTS: u32 = 10;
/// A busy service is worth waiting for, and one that is down is not.
const LONGEST_DELAY: Duration = Duration::from_secs(3);
const LONGEST_THROTTLED_DELAY: Duration = Duration::from_secs(30);
/// So many failures in a row show that it is the service that is at fault, and not one request.
const PROOF: u32 = 2;
/// A failure that takes this long is as costly as a timeout.
const COSTLY: Duration = Duration::from_secs(4);
/// How long a silent service is left alone before one call tries it again.
const REST: Duration = Duration::from_mins(1);

pub(crate) struct Sender {
    transport: Transport,
    pacer: Arc<Pacer>,
    limit: Limit,
    attempts: Option<u32>,
    first_delay: Duration,
    /// Only of the services whose latest request failed.
    troubles: Mutex<HashMap<String, Trouble>>,
}

/// What has gone wrong since a service last answered.
#[derive(Default)]
struct Trouble {
    /// The calls that used up their attempts.
    lost_calls: u32,
    costly_attempts: u32,
    /// When the service was last tried, and how that ended.
    latest: Option<(Instant, Error)>,
}

impl Sender {
    pub fn new(transport: Transport, pacer: Arc<Pacer>, access: &Access) -> Self {
        let (limit, first_delay) = (Limit::NONE.under(access.max_rate), access.first_delay.unwrap_or(FIRST_DELAY));
        Self { transport, pacer, limit, attempts: access.attempts, first_delay, troubles: Mutex::default() }
    }

    /// The last reply, whatever its status. `service` names one service in one region.
    pub async fn send(&self, service: &str, request: &Outgoing) -> Result<Reply, Error> {
        let quota = [(service.to_owned(), self.limit)];
        let (mut throttled, mut failed) = (0, 0);
        loop {
            let is_busy = |outcome: &Result<Reply, Failure>| outcome.as_ref().is_ok_and(is_throttled);
            let outcome = self.pacer.run(&quota, self.attempt(service, request), is_busy).await;
            let delay = match &outcome {
                Ok(reply) if is_throttled(reply) => {
                    throttled += 1;
                    let is_left = throttled < self.attempts.unwrap_or(THROTTLED_ATTEMPTS);
                    is_left.then(|| self.delay(throttled, Some(reply), LONGEST_THROTTLED_DELAY))
                }
                Ok(reply) if !is_failing(reply) => None,
                Err(Failure { cause: Cause::Lasting | Cause::Slow, .. }) => None,
                _ => {
                    failed += 1;
                    self.goes_on(service, failed).then(|| self.delay(failed, outcome.as_ref().ok(), LONGEST_DELAY))
                }
            };
            let Some(delay) = delay else { return outcome.map_err(|failure| failure.error) };
            self.pacer.back_off(delay).await;
        }
    }

    async fn attempt(&self, service: &str, request: &Outgoing) -> Result<Reply, Failure> {
        if let Some(error) = self.troubles.lock().get_mut(service).and_then(Trouble::reason_not_to_try) {
            return Err(Failure { error, cause: Cause::Lasting });
        }
        let start = Instant::now();
        let outcome = self.transport.send(request).await;
        let (method, url) = (&request.method, request.url.split('?').next().unwrap_or_default());
        let (error, has_timed_out) = match &outcome {
            Ok(reply) if is_failing(reply) => (Error::of_reply(reply), false),
            Err(Failure { error, cause }) => (error.clone(), matches!(cause, Cause::Silent | Cause::Slow)),
            Ok(reply) => {
                tracing::debug!(status = reply.status, "{method} {url}");
                self.troubles.lock().remove(service);
                return outcome;
            }
        };
        tracing::info!("{method} {url} failed: {error}");
        if has_timed_out || error.kind == ErrorKind::Unreachable && start.elapsed() > COSTLY {
            let mut troubles = self.troubles.lock();
            let trouble = troubles.entry(service.to_owned()).or_default();
            trouble.costly_attempts += 1;
            trouble.latest = Some((Instant::now(), error));
        }
        outcome
    }

    /// Whether a call gets another attempt. Once some have had theirs in vain, the others get only one.
    fn goes_on(&self, service: &str, failed: u32) -> bool {
        let mut troubles = self.troubles.lock();
        let trouble = troubles.entry(service.to_owned()).or_default();
        let goes_on = failed < self.attempts.unwrap_or(ATTEMPTS) && trouble.lost_calls < PROOF;
        trouble.lost_calls += u32::from(!goes_on);
        goes_on
    }

    fn delay(&self, failures: u32, reply: Option<&Reply>, longest: Duration) -> Duration {
        let longest = longest.max(self.first_delay);
        let doubled = self.first_delay.saturating_mul(2_u32.saturating_pow(failures - 1)).min(longest);
        let own = doubled.mul_f64(0.5 + fastrand::f64() / 2.0);
        reply.and_then(asked_for).map_or(own, |asked| asked.clamp(own, longest))
    }
}

impl Trouble {
    fn reason_not_to_try(&mut self) -> Option<Error> {
        let (tried, error) = self.latest.as_mut().filter(|_| self.costly_attempts >= PROOF)?;
        if tried.elapsed() < REST {
            return Some(error.clone());
        }
        *tried = Instant::now();
        None
    }
}

/// Swift's rate limiter answers with 498.
pub(crate) fn is_throttled(reply: &Reply) -> bool {
    matches!(reply.status, 429 | 498) || reply.status == 413 && reply.header("retry-after").is_some()
}

fn is_failing(reply: &Reply) -> bool {
    matches!(reply.status, 408 | 500 | 502..=504)
}

fn asked_for(reply: &Reply) -> Option<Duration> {
    let text = reply.header("retry-after")?.trim();
    let until = || httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
    text.parse().ok().map(Duration::from_secs).or_else(until)
}
