//! Reads one listed item through the provider, and makes a snapshot's resource of it.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use jmespath::Rcvar;
use sha2::{Digest, Sha256};
use unclick_distill::{Concealer, Distilled, Distiller, Hints, Session};
use unclick_model::{Expr, Finding, Kind, Resource, Schema, Stored, Value};
use unclick_plugin::Object;

use crate::catalog::Download;
use crate::discover::{About, Caller, Item};
use crate::failure::{Failure, VANISHED, of_provider};
use crate::hints::advise;
use crate::query::{from_json, to_json, with};
use crate::{Catalog, Error};

/// The provider retries some failures for most of an hour.
const READ_TIMEOUT: Duration = Duration::from_mins(5);
/// Twice what Lambda accepts.
const MAX_DOWNLOAD_BYTES: u64 = 512 << 20;

pub(crate) struct Reader<'a> {
    pub catalog: &'a Catalog,
    pub caller: Caller<'a>,
    pub session: &'a Session,
    pub distiller: Distiller,
    pub files_dir: &'a Path,
}

pub(crate) struct Reading {
    pub resource: Resource,
    pub schema: Arc<Schema>,
    pub arn: Option<String>,
    pub secrets: BTreeMap<String, String>,
    pub findings: Vec<Finding>,
}

impl Reader<'_> {
    pub async fn read(&self, item: &Item<'_>) -> Result<Reading, Failure> {
        let ty = &item.key.ty;
        let (object, schema, identity_version) = self.import(item).await?;
        let subject = with(&item.subject, [("_state", from_json(object.state.to_json()))]);
        let mut advice = advise(self.catalog, item.entry, &subject)?;
        for download in &advice.downloads {
            let saved = self.download(download, &subject, item).await;
            let about = |finding: Finding| {
                Finding { reason: format!("its package is not saved: {}", finding.reason), ..finding }.about(&item.key)
            };
            let name = self
                .caller
                .survive(saved, about)
                .map_err(Failure::Fatal)?
                .unwrap_or_else(|| format!("missing.{}", download.extension));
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

    async fn import(&self, item: &Item<'_>) -> Result<(Object, Arc<Schema>, Option<i64>), Failure> {
        let ty = &item.key.ty;
        let id = self.catalog.rules().import_id(&item.key, self.caller.account.home());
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

    /// Saves the file under its hash, and returns that name. The address is fetched now because it soon expires.
    async fn download(&self, download: &Download, subject: &Rcvar, item: &Item<'_>) -> Result<String, Failure> {
        let account = self.caller.account;
        let region = item.key.region.as_deref().unwrap_or(account.home());
        let url = self.caller.fetch(&download.url, subject, region, About::Item).await?;
        let url = url.as_string().ok_or_else(|| "AWS gave no address for it".to_owned())?;
        let fatal = |error: std::io::Error| Failure::Fatal(error.into());
        let partial = tempfile::NamedTempFile::new_in(self.files_dir).map_err(fatal)?.into_temp_path();
        account.client.download(url, &partial, MAX_DOWNLOAD_BYTES).await.map_err(|error| error.to_string())?;
        let name = format!("{}.{}", file_hash(&partial).map_err(fatal)?, download.extension);
        partial.persist(self.files_dir.join(&name)).map_err(|error| fatal(error.error))?;
        Ok(name)
    }
}

/// The SHA-256 of a file, in hexadecimal.
pub fn file_hash(path: &Path) -> std::io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (std::fs::File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat()),
            length => hasher.update(&buffer[..length]),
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
        config: Stored::new(&distilled.config)?,
        ignored: distilled.ignored,
        unproven: distilled.unproven.map(|reason| concealer.scrub(&reason)),
        state: Stored::new(&state)?,
        schema_version: schema.version,
        private: BASE64.encode(&object.private),
        identity: Stored::new(&Expr::from(&object.identity))?,
        identity_version: None,
        reply: Stored::new(&reply)?,
    };
    let arn = object.state.get("arn").as_str().map(str::to_owned);
    Ok(Reading { resource, schema, arn, secrets: concealer.into_values(), findings })
}
