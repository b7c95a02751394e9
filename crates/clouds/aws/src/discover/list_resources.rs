//! Has the provider list the types that have no entry.

use futures::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use unclick_catalog::unsupported;
use unclick_model::{Finding, Kind, Value};
use unclick_plugin::{Listed, Provider};

use super::{Caller, Item};
use crate::Error;
use crate::catalog::Entry;
use crate::failure::Failure;
use crate::provider::Providers;
use crate::provider_failure::{may_pass, of_provider};
use crate::query::from_json;

const AT_ONCE: usize = 16;
/// The parts of an identity that say where a resource is, and are no part of its import id.
const PLACE: [&str; 2] = ["account_id", "region"];

pub(super) async fn list<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    providers: &Providers<'_>,
    caller: &Caller<'_>,
) -> Result<Vec<Item<'a>>, Error> {
    let session = providers.home_session().await?;
    let mut places = Vec::new();
    for entry in entries {
        let schema = session.run(&entry.ty, async |provider| provider.list_schema(&entry.ty)).await;
        if schema.is_ok_and(|schema| schema.block.attributes.contains_key("region")) {
            places.extend(caller.account.regions.iter().map(|region| (entry, Some(region))));
        } else {
            places.push((entry, None));
        }
    }
    let listings = stream::iter(places).map(async |(entry, region)| {
        let config = Value::from(region.map_or(json!({}), |region| json!({"region": region})));
        let list = async |provider: &Provider| provider.list(&entry.ty, &config).await;
        let listed = session.run(&entry.ty, list).await;
        let describe = |finding| Finding { ty: Some(entry.ty.clone()), region: region.cloned(), ..finding };
        let listed = caller.record_failure(listed.map_err(|error| failure(&error, providers)), describe)?;
        let mut items = Vec::new();
        for found in listed.unwrap_or_default() {
            let id = import_id(&found).ok_or_else(|| {
                Finding::new(Kind::Inexpressible, format!("the provider gives no import id for {:?}", found.name))
            });
            let Some(id) = caller.record_failure(id.map_err(Failure::from), describe)? else { continue };
            let members =
                json!({"id": id, "arn": found.state.get("arn").as_str(), "tags": found.state.get("tags").to_json()});
            let key = unclick_model::Key { ty: entry.ty.clone(), region: region.cloned(), id };
            let subject = caller.place(&from_json(members), key.region.as_deref(), None);
            items.push(Item { entry, key, parent: None, subject });
        }
        Ok::<_, Error>(items)
    });
    listings.buffered(AT_ONCE).try_concat().await
}

/// Without an entry, nothing says which refusals mean "not enabled". So one that will not pass is a note.
fn failure(error: &unclick_plugin::Error, providers: &Providers) -> Failure {
    let version = &providers.options.binary.version;
    let finding = unsupported(error, version, version).unwrap_or_else(|| of_provider(error));
    let is_refusal = matches!(error, unclick_plugin::Error::Diagnostics(_)) && !may_pass(error);
    let kind = if is_refusal && finding.kind == Kind::Unreadable { Kind::Unavailable } else { finding.kind };
    Finding { kind, ..finding }.into()
}

/// An identity does not say how its parts are joined. Importing by this id then shows whether it is right.
fn import_id(found: &Listed) -> Option<String> {
    let Value::Map(identity) = &found.identity else { return None };
    let parts: Vec<_> = identity.iter().filter(|(name, _)| !PLACE.contains(&name.as_str())).collect();
    let id = if let [(_, only)] = parts[..] { only } else { found.state.get("id") };
    id.as_str().map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_id_is_the_identitys_one_part_or_else_the_states() {
        let id = |identity: serde_json::Value, state: serde_json::Value| {
            import_id(&Listed { name: String::new(), identity: identity.into(), state: state.into() })
        };
        let one = json!({"account_id": "1", "region": "r", "name": "flow"});
        assert_eq!(id(one, json!({"id": "other"})).unwrap(), "flow");
        let two = json!({"region": "r", "layer": "a", "version": "2"});
        assert_eq!(id(two.clone(), json!({"id": "a:2"})).unwrap(), "a:2");
        assert_eq!(id(two, json!({})), None);
    }
}
