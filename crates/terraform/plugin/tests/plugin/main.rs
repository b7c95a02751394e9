//! The crate as its users see it. Ignored tests run real providers from the mirror in `UNCLICK_TEST_PLUGINS`.

#![cfg(unix)]
#![expect(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod find;
mod install;
#[cfg(target_os = "linux")]
mod lifetime;
mod mutual_tls;
mod protocol5;
mod protocol6;
mod support;

use unclick_model::Value;
use unclick_plugin::{Error, Provider, Requirement, Search};

/// Compiles only if callers can move each call to another thread.
#[expect(clippy::manual_async_fn, reason = "the bound is the point")]
fn _futures_are_send(requirement: Requirement, search: Search) -> impl Future<Output = Result<(), Error>> + Send {
    async move {
        let binary = unclick_plugin::install(&requirement, &search).await?;
        let provider = Provider::start(&binary, &search.cache_dir, &[]).await?;
        provider.configure(&Value::Null).await?;
        provider.import("", "").await?;
        provider.validate("", &Value::Null).await?;
        Ok(())
    }
}
