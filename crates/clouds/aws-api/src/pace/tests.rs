//! The pacer against a token bucket, on a simulated clock.

use std::cell::{Cell, RefCell};

use futures::{StreamExt, stream};
use tokio::time::sleep;

use super::*;

const ZONE: Call = Call { service: "route53", region: "us-east-1", operation: "GetHostedZone" };
const QUEUE: Call = Call { service: "sqs", region: "eu-west-1", operation: "GetQueueAttributes" };

struct Server {
    limit: Cell<Limit>,
    tokens: Cell<(f64, Instant)>,
    refused: Cell<u32>,
    dice: RefCell<fastrand::Rng>,
}

impl Server {
    fn new(rate: f64, burst: f64) -> Self {
        let (limit, tokens) = (Limit { rate, burst }.into(), (burst, Instant::now()).into());
        Self { limit, tokens, refused: 0.into(), dice: fastrand::Rng::with_seed(7).into() }
    }

    async fn travel(&self) {
        let millis = self.dice.borrow_mut().u64(5..60);
        sleep(Duration::from_millis(millis)).await;
    }

    /// Repeats the call until it is served, as the provider does, without asking the pacer.
    async fn call(&self, pacer: &Pacer, call: Call<'_>) {
        loop {
            self.travel().await;
            let (Limit { rate, burst }, (tokens, at)) = (self.limit.get(), self.tokens.get());
            let tokens = (tokens + at.elapsed().as_secs_f64() * rate).min(burst);
            let is_served = tokens > 1.0 - 1e-6;
            self.tokens.set((tokens - f64::from(is_served), Instant::now()));
            self.travel().await;
            pacer.count(call, !is_served);
            if is_served {
                return;
            }
            self.refused.update(|count| count + 1);
            sleep(Duration::from_millis(700)).await;
        }
    }

    /// The seconds that `jobs` take, if each reserves some calls and makes some.
    async fn read(&self, pacer: &Pacer, call: Call<'_>, jobs: usize, (reserved, made): (usize, usize)) -> f64 {
        let start = Instant::now();
        let job = async |_| {
            let calls = stream::iter(0..made).for_each(async |_| self.call(pacer, call).await);
            pacer.reserve(&vec![call; reserved]).await.during(calls).await;
        };
        stream::iter(0..jobs).for_each_concurrent(32, job).await;
        start.elapsed().as_secs_f64()
    }
}

#[tokio::test(start_paused = true)]
async fn a_documented_limit_is_used_and_never_passed() {
    for calls in [(1, 1), (3, 3), (4, 2), (9, 2)] {
        let server = Server::new(5.0, 5.0);
        let seconds = server.read(&Pacer::new(MaxRate::Documented), ZONE, 300 / calls.1, calls).await;
        assert_eq!(server.refused.get(), 0, "{calls:?}");
        assert!(seconds < 85.0, "{calls:?} took {seconds}");
    }
}

#[tokio::test(start_paused = true)]
async fn calls_that_nobody_reserved_count_too() {
    let seconds = Server::new(1e3, 1e3).read(&Pacer::new(MaxRate::Documented), ZONE, 100, (1, 3)).await;
    assert!((55.0..65.0).contains(&seconds), "{seconds}");
}

#[tokio::test(start_paused = true)]
async fn the_user_caps_the_rate_or_lifts_it() {
    let seconds = async |max_rate: &str, call| {
        Server::new(1e6, 1e6).read(&Pacer::new(max_rate.parse().unwrap()), call, 100, (1, 1)).await
    };
    assert!((48.0..52.0).contains(&seconds("2", QUEUE).await));
    assert!((18.0..21.0).contains(&seconds("100", ZONE).await));
    assert!(seconds("off", ZONE).await < 1.0);
    assert!(["0", "-1", "inf", "NaN", "fast", ""].iter().all(|text| text.parse::<MaxRate>().is_err()));
}

#[tokio::test(start_paused = true)]
async fn throttling_finds_an_unknown_limit_and_the_rate_recovers() {
    for rate in [3.0, 8.0, 40.0] {
        let (server, pacer) = (Server::new(rate, rate * 2.0), Pacer::new(MaxRate::Off));
        // The first jobs start at full speed, and the next must not pay for their refusals.
        assert!(server.read(&pacer, QUEUE, 50, (2, 2)).await < 5.0 + 2.0 * 100.0 / rate, "{rate}");
        assert!(server.refused.take() > 0);
        let seconds = server.read(&pacer, QUEUE, 1000, (2, 2)).await;
        assert!(server.refused.get() < 200, "{rate}: {}", server.refused.get());
        assert!(seconds < 1.5 * 2000.0 / rate, "{rate}: {seconds}");
        server.limit.set(Limit::NONE);
        assert!(server.read(&pacer, QUEUE, 5000, (2, 2)).await < 90.0, "{rate}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_quota_is_a_regions_own_unless_the_service_is_global() {
    let (server, pacer) = (Server::new(1e6, 1e6), Pacer::new(MaxRate::Capped(5.0)));
    for (call, expected) in [(QUEUE, 8.0..11.0), (ZONE, 18.0..21.0)] {
        let read = |region| server.read(&pacer, Call { region, ..call }, 50, (1, 1));
        let (one, other) = tokio::join!(read("eu-west-1"), read("eu-west-2"));
        assert!(expected.contains(&one.max(other)), "{call:?}: {one}, {other}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_stuck_job_does_not_hold_up_the_others() {
    let (server, pacer) = (Server::new(5.0, 5.0), Pacer::new(MaxRate::Documented));
    let stuck = pacer.reserve(&[ZONE; 5]).await.during(sleep(Duration::from_hours(1)));
    assert!(tokio::join!(stuck, server.read(&pacer, ZONE, 5, (1, 1))).1 < 5.0);
}
