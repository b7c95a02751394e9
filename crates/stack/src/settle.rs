//! Takes a stack from `IMPORT_COMPLETE`, on which some pipelines hang, to `UPDATE_COMPLETE`.

use anyhow::{Context, Result};
use unclick_template::{Document, Template};

use crate::Session;
use crate::change::{Change, Intent, Values};
use crate::marker::{self, PLACEHOLDER};
use crate::remote::{Deployed, Remote, UPDATE_COMPLETE};

pub async fn settle(session: &Session<'_>, name: &str) -> Result<()> {
    let remote = Remote { session, name, region: session.region() };
    let deployed = remote.existing().await?;
    if !deployed.status().starts_with("IMPORT_") {
        session.say(format!("{name} is in {}, so there is nothing to settle", deployed.status()));
        return Ok(());
    }
    let template = Template::of(&deployed.template)?;
    let holder = marker::inert(&template, &deployed.resources, &[]).with_context(|| {
        format!("{name} has no resource whose Metadata is safe to change: add one, such as a log group")
    })?;
    let purpose = format!("change only the Metadata of {holder}");
    if session.dry_run {
        session.say(format!("Would {purpose} in {name}"));
        return Ok(());
    }
    let template = &marker::marked(&deployed.template, holder, &deployed.template)?;
    let change = Change { purpose, template, values: &Values::new(), intent: Intent::TouchOnly(holder) };
    session.say(format!("{name} is in {}", remote.deploy(Some(&deployed), change).await?.status()));
    Ok(())
}

impl Remote<'_> {
    /// Deploys `whole`, which differs from what is deployed in no live resource, unless that is done already.
    pub(crate) async fn finish(&self, deployed: Deployed, whole: &Document, values: &Values) -> Result<Deployed> {
        if deployed.status() == UPDATE_COMPLETE && marker::unmarked(&deployed.template) == marker::unmarked(whole) {
            return Ok(deployed);
        }
        let parsed = Template::of(whole)?;
        let holder = marker::inert(&parsed, &deployed.resources, &[]).unwrap_or(PLACEHOLDER);
        let template = &marker::marked(whole, holder, &deployed.template)?;
        let intent = Intent::Touch(marker::holders(&deployed.template).chain([holder]).collect());
        let purpose = format!("deploy the whole template, and end in {UPDATE_COMPLETE}");
        self.deploy(Some(&deployed), Change { purpose, template, values, intent }).await
    }
}
