//! Which partition a region is in.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

/// A group of AWS regions, such as the commercial ones, China or GovCloud.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Partition {
    /// As in an ARN: `aws`, `aws-cn`, `aws-us-gov`.
    pub id: String,
    /// The region that is home to the partition's global services.
    pub global_region: String,
    /// How its hosts' names end, such as `amazonaws.com`.
    pub dns_suffix: String,
}

#[derive(Deserialize)]
struct Entry {
    outputs: Value,
    region_pattern: String,
    regions: Vec<String>,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

static PARTITIONS: LazyLock<Vec<Entry>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../tables/partitions.json")).unwrap_or_default());

/// The partition of any region. One newer than the tables is placed by the form of its name.
pub fn partition(region: &str) -> Partition {
    let text = |name: &str| outputs(region)[name].as_str().unwrap_or_default().to_owned();
    Partition { id: text("name"), global_region: text("implicitGlobalRegion"), dns_suffix: text("dnsSuffix") }
}

/// The partition as the endpoint rules see it.
pub(crate) fn outputs(region: &str) -> &'static Value {
    let lists = |entry: &&Entry| entry.regions.iter().any(|known| known == region);
    let matches = |entry: &&Entry| {
        let pattern = entry.compiled.get_or_init(|| Regex::new(&entry.region_pattern).ok());
        pattern.as_ref().is_some_and(|pattern| pattern.is_match(region))
    };
    let is_commercial = |entry: &&Entry| entry.outputs["name"] == "aws";
    let all = || PARTITIONS.iter();
    let found = all().find(lists).or_else(|| all().find(matches)).or_else(|| all().find(is_commercial));
    found.map_or(&Value::Null, |entry| &entry.outputs)
}
