//! Takes a stack from `IMPORT_COMPLETE`, on which some pipelines hang, to `UPDATE_COMPLETE`.

use anyhow::{Context, Result};
use unclick_template::{Document, Template};

use crate::Session;
use crate::change::{Change, Values};
use crate::marker::{self, PLACEHOLDER};
use crate::remote::{Deployed, StackClient, UPDATE_COMPLETE};
use crate::verdict::Intent;

/// Takes an imported stack to `UPDATE_COMPLETE` by changing only one resource's `Metadata`.
pub async fn settle(session: &Session<'_>, name: &str) -> Result<()> {
    let remote = StackClient { session, name, region: session.region() };
    let deployed = remote.existing().await?;
    if !deployed.status().starts_with("IMPORT_") {
        session.say(format!("{name} is in {}, so there is nothing to settle", deployed.status()));
        return Ok(());
    }
    let original =
        marker::carried(&remote.original(&deployed.template, session.template.as_ref())?, &deployed.template)?;
    let template = Template::of(&original)?;
    let holder = marker::inert_in(&template, &deployed, &[]).with_context(|| {
        format!("{name} has no resource whose Metadata is safe to change: add one, such as a log group")
    })?;
    let purpose = format!("change only the Metadata of {holder}");
    if session.consent.dry_run {
        session.say(format!("Would {purpose} in {name}"));
        return Ok(());
    }
    let template = &marker::marked(&original, holder, &deployed.template)?;
    let change = Change { purpose, template, values: &Values::new(), intent: Intent::TouchOnly(holder) };
    session.say(format!("{name} is in {}", remote.deploy(Some(&deployed), change).await?.status()));
    Ok(())
}

impl StackClient<'_> {
    /// Deploys `whole`, which differs from what is deployed in no live resource, unless that is done already.
    pub(crate) async fn finish(&self, mut deployed: Deployed, whole: &Document, values: &Values) -> Result<Deployed> {
        if deployed.status() == UPDATE_COMPLETE && marker::is_deployed(whole, &deployed.template) {
            return Ok(deployed);
        }
        if !marker::would_change(whole, &deployed.template) {
            let parsed = Template::of(whole)?;
            let holder = marker::inert_in(&parsed, &deployed, &[]).unwrap_or(PLACEHOLDER);
            let template = &marker::marked(whole, holder, &deployed.template)?;
            let purpose = format!("mark {holder}, so that the whole template counts as an update");
            deployed = self
                .deploy(Some(&deployed), Change { purpose, template, values, intent: Intent::Touch(vec![holder]) })
                .await?;
        }
        let intent = Intent::Touch(marker::holders(&deployed.template).chain(marker::holders(whole)).collect());
        let purpose = format!("deploy the whole template, and end in {UPDATE_COMPLETE}");
        self.deploy(Some(&deployed), Change { purpose, template: whole, values, intent }).await
    }
}
