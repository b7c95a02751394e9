//! `--long-tail`: asks which further types can be listed.

use anyhow::Result;
use unclick_aws::Catalog;
use unclick_model::Format;

use crate::arguments::Source;
use crate::console;
use crate::scanning::providers;

/// Without a format, it is for both.
pub async fn extend(mut catalog: Catalog, source: &Source, format: Option<Format>) -> Result<Catalog> {
    if !source.long_tail {
        return Ok(catalog);
    }
    let mut types = Vec::new();
    if format != Some(Format::CloudFormation) {
        let provider = providers::start_offline(&catalog.provider(), source.plugin_dir.clone()).await?;
        if provider.listable().next().is_none() {
            console::say("This version of the provider has no list resources, so --long-tail finds nothing with it");
        }
        types.extend(catalog.listable_by(&provider)?);
    }
    if format != Some(Format::Terraform) {
        types.extend(catalog.listable_by_cloud_control());
    }
    catalog.add_long_tail(types)?;
    Ok(catalog)
}
