//! The flags that pace and repeat calls, for each cloud that takes them.

use std::time::Duration;

use clap::Args;
use unclick_gate::MaxRate;

use crate::TERRAFORMER_HEADING;

/// How fast and how often a cloud is called.
#[derive(Default, Args)]
pub struct PaceFlags {
    /// At most N calls a second to each service in each region; `off` slows down only when throttled [default: the
    /// limits that the cloud documents]
    #[arg(long, value_name = "N|off", help_heading = "Rate of calls")]
    pub max_rate: Option<MaxRate>,
    /// How often a call is attempted [default: the cloud's usual number]
    #[arg(long, short = 'n', value_name = "N", help_heading = TERRAFORMER_HEADING)]
    pub retry_number: Option<u32>,
    /// The longest wait before the first retry; it doubles for each further one
    #[arg(long, short = 'm', value_name = "MS", help_heading = TERRAFORMER_HEADING)]
    retry_sleep_ms: Option<u32>,
}

impl PaceFlags {
    /// The longest wait before the first retry, if a flag gives it.
    pub fn first_delay(&self) -> Option<Duration> {
        self.retry_sleep_ms.map(|delay| Duration::from_millis(delay.into()))
    }
}
