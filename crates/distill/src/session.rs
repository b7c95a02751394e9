//! A configured provider that outlives its own crashes.

use std::path::PathBuf;

use tokio::sync::RwLock;
use unclick_model::Value;
use unclick_plugin::{Binary, Error, Provider};

pub struct Launch {
    pub binary: Binary,
    pub cache_dir: PathBuf,
    pub config: Value,
}

impl Launch {
    async fn start(&self) -> Result<Provider, Error> {
        let provider = Provider::start(&self.binary, &self.cache_dir, &[]).await?;
        provider.configure(&self.config).await?;
        Ok(provider)
    }
}

pub struct Session {
    launch: Launch,
    provider: RwLock<Provider>,
}

impl Session {
    pub async fn start(launch: Launch) -> Result<Self, Error> {
        Ok(Self { provider: RwLock::new(launch.start().await?), launch })
    }

    /// Runs `job` beside the others. One bad reply can panic a provider and end every call in flight, so after a
    /// crash each job runs again alone, and only the one that is to blame fails.
    pub async fn run<T>(&self, job: impl AsyncFn(&Provider) -> Result<T, Error>) -> Result<T, Error> {
        let shared = job(&*self.provider.read().await).await;
        if !matches!(shared, Err(Error::Crashed { .. })) {
            return shared;
        }
        let mut provider = self.provider.write().await;
        if provider.has_exited() {
            *provider = self.launch.start().await?;
        }
        let alone = job(&provider).await;
        if matches!(alone, Err(Error::Crashed { .. })) {
            *provider = self.launch.start().await?;
        }
        alone
    }

    pub async fn shutdown(&self) {
        self.provider.read().await.shutdown().await;
    }
}
