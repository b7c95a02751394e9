//! A configured provider that outlives its own crashes and hangs.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tokio::sync::Mutex;
use unclick_model::Value;
use unclick_plugin::{Binary, Error, LogListener, Provider};

/// After this many resources of one type were found at fault in the same way, the next is expected to be.
const HABIT: u32 = 3;

pub struct Launch {
    pub binary: Binary,
    pub cache_dir: PathBuf,
    pub config: Value,
    /// For the answer to each call, once it is configured.
    pub patience: Duration,
    /// Added to our own environment.
    pub env: Vec<(String, String)>,
    pub listener: Option<LogListener>,
    /// Whether an error says that the process has something out of date, such as credentials.
    pub is_stale: fn(&Error) -> bool,
}

impl Launch {
    async fn start(&self) -> Result<Provider, Error> {
        let mut provider =
            Provider::start_with_listener(&self.binary, &self.cache_dir, &self.env, self.listener.clone()).await?;
        provider.configure(&self.config).await?;
        provider.set_timeout(self.patience);
        Ok(provider)
    }

    fn needs_restart<T>(&self, outcome: &Result<T, Error>) -> bool {
        outcome.as_ref().is_err_and(|error| is_fault(error) || (self.is_stale)(error))
    }
}

#[derive(Clone, Copy, Default)]
struct Faults {
    crashes: u32,
    hangs: u32,
}

pub struct Session {
    launch: Launch,
    /// When it is replaced, the jobs that are still using it finish there.
    shared: Mutex<Option<Rc<Provider>>>,
    /// Takes one job at a time.
    isolated: Mutex<Option<Provider>>,
    faults_by_type: RefCell<HashMap<String, Faults>>,
}

impl Session {
    pub async fn start(launch: Launch) -> Result<Self, Error> {
        let shared = Mutex::new(Some(Rc::new(launch.start().await?)));
        Ok(Self { launch, shared, isolated: Mutex::default(), faults_by_type: RefCell::default() })
    }

    /// Runs a job about one resource of type `ty`, beside the others.
    ///
    /// One bad reply can end or freeze every call in flight. So a job that meets a crash or a hang runs again in a
    /// process of its own, where only the one that is to blame fails. The rest go on in a new process meanwhile.
    pub async fn run<T>(&self, ty: &str, job: impl AsyncFn(&Provider) -> Result<T, Error>) -> Result<T, Error> {
        let started = Instant::now();
        let outcome = self.run_with_retry(ty, job).await;
        tracing::debug!(
            ms = started.elapsed().as_millis(),
            is_ok = outcome.is_ok(),
            "the provider read an item of {ty}"
        );
        outcome
    }

    async fn run_with_retry<T>(&self, ty: &str, job: impl AsyncFn(&Provider) -> Result<T, Error>) -> Result<T, Error> {
        let mut hang = None;
        if self.faults(ty).crashes < HABIT {
            match self.run_shared(&job).await {
                Err(Error::Crashed { .. }) => {}
                Err(error @ Error::Hung { .. }) => hang = Some(error),
                outcome => return outcome,
            }
        }
        tracing::info!(
            hung = hang.is_some(),
            "the provider failed, so an item of {ty} is read in a process of its own"
        );
        let mut isolated = self.isolated.lock().await;
        // To wait out each of a thousand in turn would take a day.
        if let Some(hang) = hang.filter(|_| self.faults(ty).hangs >= HABIT) {
            return Err(hang);
        }
        let provider = match isolated.take() {
            Some(provider) => provider,
            None => self.launch.start().await?,
        };
        let outcome = job(&provider).await;
        *isolated = (!self.launch.needs_restart(&outcome)).then_some(provider);
        let mut faults_by_type = self.faults_by_type.borrow_mut();
        let faults = faults_by_type.entry(ty.to_owned()).or_default();
        faults.crashes += u32::from(matches!(outcome, Err(Error::Crashed { .. })));
        faults.hangs += u32::from(matches!(outcome, Err(Error::Hung { .. })));
        outcome
    }

    async fn run_shared<T>(&self, job: &impl AsyncFn(&Provider) -> Result<T, Error>) -> Result<T, Error> {
        let provider = {
            let mut shared = self.shared.lock().await;
            match &*shared {
                Some(provider) if !provider.has_exited() => Rc::clone(provider),
                _ => Rc::clone(shared.insert(Rc::new(self.launch.start().await?))),
            }
        };
        let outcome = job(&provider).await;
        if self.launch.needs_restart(&outcome) {
            self.shared.lock().await.take_if(|current| Rc::ptr_eq(current, &provider));
        }
        outcome
    }

    fn faults(&self, ty: &str) -> Faults {
        self.faults_by_type.borrow().get(ty).copied().unwrap_or_default()
    }
}

fn is_fault(error: &Error) -> bool {
    matches!(error, Error::Crashed { .. } | Error::Hung { .. })
}
