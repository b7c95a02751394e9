//! Keeps the calls to each service in each region within its rate, whether we make them or a provider does.
//!
//! A job reserves the calls that it may make, each call is counted when it is answered, and the rest is given back.

mod bucket;
mod limits;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::pin::pin;
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{Notify, Semaphore};
use tokio::time::{Instant, timeout};

use bucket::Bucket;
use limits::Limit;

/// The most concurrent calls that this client makes to one service in one region.
const CALLS_IN_FLIGHT: usize = 32;
/// A job that takes longer may be stuck, and must not hold up the others. Its later calls still count.
const LONGEST_RESERVATION: Duration = Duration::from_secs(3);
const SHORTEST_WAIT: Duration = Duration::from_millis(2);

/// The limit on calls to each service in each region. Throttling lowers it in every case.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum MaxRate {
    #[default]
    Documented,
    /// Calls a second, where that is less than is documented.
    Capped(f64),
    Off,
}

impl FromStr for MaxRate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(rate) if (0.1..f64::INFINITY).contains(&rate) => Ok(Self::Capped(rate)),
            _ if text == "off" => Ok(Self::Off),
            _ => Err("give the calls a second, at least 0.1, or `off`"),
        }
    }
}

/// An operation, with botocore's name for its service.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub service: &'a str,
    pub region: &'a str,
    pub operation: &'a str,
}

/// A rate limiter with a token bucket for each service in each region.
pub struct Pacer {
    max_rate: MaxRate,
    quotas: Mutex<HashMap<Scope, Arc<Quota>>>,
}

/// Quotas are reserved in this order, so that no two jobs wait for each other.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Scope {
    Operation { service: String, region: String, name: String },
    Service { service: String, region: String },
}

struct Quota {
    bucket: Mutex<Bucket>,
    /// Held by the job whose turn is next.
    queue: tokio::sync::Mutex<()>,
    released: Notify,
    in_flight: Semaphore,
}

/// Quota that is set aside for a job's calls, and released on drop.
pub struct Reservation(Vec<(Arc<Quota>, f64)>);

impl Pacer {
    pub(crate) fn new(max_rate: MaxRate) -> Self {
        Self { max_rate, quotas: Mutex::default() }
    }

    /// Waits until all these calls may be made.
    pub async fn reserve(&self, calls: &[Call<'_>]) -> Reservation {
        let mut wanted: BTreeMap<Scope, (Arc<Quota>, f64)> = BTreeMap::new();
        for (scope, quota) in
            calls.iter().flat_map(|call| self.of_operation(*call).into_iter().chain([self.of_service(*call)]))
        {
            wanted.entry(scope).or_insert((quota, 0.0)).1 += 1.0;
        }
        let mut reservation = Reservation(Vec::new());
        for (quota, count) in wanted.into_values() {
            quota.reserve(count).await;
            reservation.0.push((quota, count));
        }
        reservation
    }

    /// Counts an answered call, and adjusts the rate by whether it was throttled.
    pub fn count(&self, call: Call<'_>, was_throttled: bool) {
        let now = Instant::now();
        self.of_operation(call).inspect(|(_, quota)| quota.bucket().count(was_throttled, now));
        let (_, quota) = self.of_service(call);
        let mut bucket = quota.bucket();
        bucket.count(was_throttled, now);
        if was_throttled { bucket.slow_down(now) } else { bucket.speed_up() }
    }

    /// Makes one call of our own.
    pub(crate) async fn run<T>(
        &self,
        call: Call<'_>,
        send: impl Future<Output = T>,
        is_throttled: fn(&T) -> bool,
    ) -> T {
        let (_, quota) = self.of_service(call);
        let _slot = quota.in_flight.acquire().await;
        let counted = async {
            let outcome = send.await;
            self.count(call, is_throttled(&outcome));
            outcome
        };
        self.reserve(&[call]).await.during(counted).await
    }

    fn of_service(&self, call: Call) -> (Scope, Arc<Quota>) {
        let limit = match self.max_rate {
            MaxRate::Documented => limits::of_service(call.service),
            MaxRate::Capped(rate) => limits::of_service(call.service).capped(rate),
            MaxRate::Off => Limit::NONE,
        };
        let region = if limits::is_global(call.service) { "" } else { call.region };
        self.quota(Scope::Service { service: call.service.into(), region: region.into() }, limit)
    }

    fn of_operation(&self, Call { service, region, operation }: Call) -> Option<(Scope, Arc<Quota>)> {
        let (name, limit) = limits::of_operation(service, operation).filter(|_| self.max_rate != MaxRate::Off)?;
        Some(self.quota(Scope::Operation { service: service.into(), region: region.into(), name: name.into() }, limit))
    }

    fn quota(&self, scope: Scope, limit: Limit) -> (Scope, Arc<Quota>) {
        let new = || Quota {
            bucket: Mutex::new(Bucket::new(limit, Instant::now())),
            queue: tokio::sync::Mutex::default(),
            released: Notify::new(),
            in_flight: Semaphore::new(CALLS_IN_FLIGHT),
        };
        let mut quotas = self.quotas.lock().unwrap_or_else(PoisonError::into_inner);
        (scope.clone(), Arc::clone(quotas.entry(scope).or_insert_with(|| new().into())))
    }
}

impl Quota {
    async fn reserve(&self, calls: f64) {
        let _turn = self.queue.lock().await;
        loop {
            let Err(wait) = self.bucket().reserve(calls, Instant::now()) else { return };
            timeout(wait.max(SHORTEST_WAIT), self.released.notified()).await.ok();
        }
    }

    fn bucket(&self) -> MutexGuard<'_, Bucket> {
        self.bucket.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reservation {
    /// Runs `job`, and releases the reservation when it ends or has taken too long.
    pub async fn during<T>(self, job: impl Future<Output = T>) -> T {
        let mut job = pin!(job);
        if let Ok(outcome) = timeout(LONGEST_RESERVATION, &mut job).await {
            return outcome;
        }
        drop(self);
        job.await
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        for (quota, calls) in &self.0 {
            quota.bucket().release(*calls, Instant::now());
            quota.released.notify_one();
        }
    }
}
