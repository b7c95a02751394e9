//! Which values of a project's resources a controller moves, whatever the code says.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use unclick_model::{Address, Ignored, Managed};

use super::additions::Connected;

impl Connected {
    /// For each of the objects that has any, the paths that a controller moves, and why. The objects have their live
    /// values. A path stands for all that lies within it, and those of other clouds are passed over.
    pub async fn controlled(&self, drifted: &[Managed]) -> Result<BTreeMap<Address, Vec<Ignored>>> {
        let found = self.connection().controlled(drifted).await.context("cannot tell what controllers have moved")?;
        let addresses = drifted.iter().map(|object| object.address.clone());
        Ok(addresses.zip(found).filter(|(_, moved)| !moved.is_empty()).collect())
    }
}
