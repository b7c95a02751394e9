//! Reads one listed item through the provider, and makes a snapshot's resource of it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use unclick_distill::{Concealer, Distilled, Distiller, Hints, Session};
use unclick_model::{Expr, Finding, Kind, Resource, Schema, Stored, Value};
use unclick_plugin::Object;

use crate::discover::{Caller, Item};
use crate::downloads::Downloads;
use crate::failure::{Failure, VANISHED, of_provider};
use crate::hints::advise;
use crate::query::{from_json, to_json, with};
use crate::{Catalog, Error};

/// The provider retries some failures for most of an hour.
const READ_TIMEOUT: Duration = Duration::from_mins(5);

pub(crate) struct Reader<'a> {
    catalog: &'a Catalog,
    session: &'a Session,
    downloads: &'a Downloads<'a>,
    distiller: Distiller,
}

pub(crate) struct Reading {
    pub resource: Resource,
    pub schema: Option<Arc<Schema>>,
    pub arn: Option<String>,
    pub secrets: BTreeMap<String, String>,
    pub findings: Vec<Finding>,
}

impl<'a> Reader<'a> {
    pub fn new(catalog: &'a Catalog, session: &'a Session, downloads: &'a Downloads<'a>) -> Self {
        Self { catalog, session, downloads, distiller: Distiller::default() }
    }

    pub async fn read(&self, caller: &Caller<'_>, item: &Item<'_>) -> Result<Reading, Failure> {
        let ty = &item.key.ty;
        let (object, schema, identity_version) = self.import(item, caller.account.home()).await?;
        let subject = with(&item.subject, [("_state", from_json(object.state.to_json()))]);
        let mut advice = advise(self.catalog, item.entry, &subject)?;
        for download in &advice.downloads {
            let name = self.downloads.save(caller, download, item).await?;
            advice.hints.supply.push((download.argument.clone(), Expr::File(name)));
        }
        let distil =
            async |provider: &_| self.distiller.distill(provider, ty, &schema.block, &object, &advice.hints).await;
        let distilled = self.session.run(distil).await.map_err(|error| of_provider(&error))?;
        let mut reading = store(item, &object, schema, distilled, &advice.hints).map_err(Failure::Fatal)?;
        reading.resource.identity_version = identity_version;
        reading
            .findings
            .extend(advice.notes.into_iter().map(|note| Finding::new(Kind::Inexpressible, note).about(&item.key)));
        Ok(reading)
    }

    async fn import(&self, item: &Item<'_>, home: &str) -> Result<(Object, Arc<Schema>, Option<i64>), Failure> {
        let ty = &item.key.ty;
        let id = self.catalog.rules().import_id(&item.key, home);
        let import = async |provider: &unclick_plugin::Provider| {
            let Ok(object) = tokio::time::timeout(READ_TIMEOUT, provider.import(ty, &id)).await else {
                return Ok(None);
            };
            Ok(Some((object?, provider.schema(ty)?, provider.identity_version(ty))))
        };
        match self.session.run(import).await.map_err(|error| of_provider(&error))? {
            Some((Some(object), schema, identity_version)) => Ok((object, schema, identity_version)),
            Some((None, ..)) => Err(Finding::new(Kind::Skipped, format!("the provider finds none: {VANISHED}")).into()),
            None => Err(format!("the provider did not read it within {} seconds", READ_TIMEOUT.as_secs()).into()),
        }
    }
}

/// Takes the secrets out of everything that will be stored or shown.
fn store(
    item: &Item,
    object: &Object,
    schema: Arc<Schema>,
    mut distilled: Distilled,
    hints: &Hints,
) -> Result<Reading, Error> {
    let mut concealer = Concealer::default();
    concealer.conceal_config(&mut distilled.config, &schema.block, hints);
    let mut state = Expr::from(&object.state);
    state.rewrite(&mut |node| {
        if let Expr::Map(members) = node {
            members.retain(|_, member| *member != Expr::Null);
        }
    });
    concealer.conceal_state(&mut state, &schema.block, hints);
    let mut reply = Expr::Map(
        item.own_members().map(|(name, member)| (name.clone(), Expr::from(&Value::from(to_json(member))))).collect(),
    );
    concealer.conceal_reply(&mut reply);

    let refusal = |(path, why): &(String, String)| {
        let reason = format!("{path} is left out, because the provider refuses its live value: {why}");
        Finding::new(Kind::Inexpressible, concealer.scrub(&reason)).about(&item.key)
    };
    let findings = distilled.refused.iter().map(refusal).collect();
    let resource = Resource {
        key: item.key.clone(),
        parent: item.parent.clone(),
        written_as: None,
        config: Stored::new(&distilled.config)?,
        ignored: distilled.ignored,
        unproven: distilled.unproven.map(|reason| concealer.scrub(&reason)),
        state: Stored::new(&state)?,
        schema_version: schema.version,
        private: BASE64.encode(&object.private),
        identity: Stored::new(&Expr::from(&object.identity))?,
        identity_version: None,
        reply: Some(Stored::new(&reply)?),
    };
    let arn = object.state.get("arn").as_str().map(str::to_owned);
    Ok(Reading { resource, schema: Some(schema), arn, secrets: concealer.into_values(), findings })
}
