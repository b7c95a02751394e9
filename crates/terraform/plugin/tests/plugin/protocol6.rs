//! Protocol 6 and the schema cache, against the small `restapi` provider and an API on loopback.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde_json::json;
use tempfile::tempdir;
use unclick_model::{Nesting, Step, Value};
use unclick_plugin::{Error, Provider};
use unclick_testkit::serve;

use crate::support::real_provider;

const OBJECT: &str = "restapi_object";

async fn start(cache_dir: &Path) -> Provider {
    let provider = Provider::start(&real_provider("restapi"), cache_dir, &[]).await.unwrap();
    let uri = serve(|request| match request.target.as_str() {
        "/things/1" => (200, br#"{"id":"1","colour":"red"}"#.into()),
        _ => (403, b"not yours".into()),
    });
    assert_eq!(provider.configure(&json!({ "uri": uri, "rate_limit": 1000.5 }).into()).await.unwrap(), []);
    provider
}

#[tokio::test]
#[ignore = "needs the test tools"]
async fn nested_attributes_are_described_and_validated() {
    let cache = tempdir().unwrap();
    let provider = start(cache.path()).await;
    let schema = provider.schema(OBJECT).unwrap();
    let search = schema.block.attributes["read_search"].nested.as_ref().unwrap();
    assert_eq!(search.nesting, Nesting::Single);
    assert!(search.block.attributes["search_key"].required);
    assert!(provider.data_source_schema(OBJECT).unwrap().block.attributes["search_key"].required);
    assert_eq!(provider.identity_version(OBJECT), None);

    let config = json!({ "path": "/things", "data": "{}", "read_search": { "search_key": "id" } });
    let diagnostics = provider.validate(OBJECT, &config.into()).await.unwrap();
    let paths: Vec<_> = diagnostics.into_iter().map(|diagnostic| diagnostic.path).collect();
    assert_eq!(paths, [["read_search", "search_value"].map(|name| Step::Attribute(name.into()))]);
}

#[tokio::test]
#[ignore = "needs the test tools"]
async fn an_import_reads_the_object_or_gives_the_providers_error() {
    let cache = tempdir().unwrap();
    let provider = start(cache.path()).await;
    let object = provider.import(OBJECT, "/things/1").await.unwrap().unwrap();
    assert_eq!(*object.state.get("api_data").get("colour"), "red".into());
    assert_eq!(object.identity, Value::Null);

    let error = provider.import(OBJECT, "/things/2").await.unwrap_err();
    assert!(matches!(error, Error::Diagnostics(_)) && error.to_string().contains("not yours"), "{error}");
}

#[tokio::test]
#[ignore = "needs the test tools"]
async fn a_planned_creation_has_unknown_values() {
    let cache = tempdir().unwrap();
    let config = json!({ "path": "/things", "data": "{}" }).into();
    let plan = start(cache.path()).await.plan(OBJECT, None, &config, &config).await.unwrap();
    assert_eq!(*plan.planned.get("id"), Value::Unknown);
    assert_eq!(*plan.planned.get("path"), "/things".into());
    assert!(!plan.legacy_type_system);
}

#[tokio::test]
#[ignore = "needs the test tools"]
async fn the_schema_cache_is_used_rebuilt_and_optional() {
    let cache = tempdir().unwrap();
    let schema = start(cache.path()).await.schema(OBJECT).unwrap();
    let file = fs::read_dir(cache.path().join("schemas")).unwrap().next().unwrap().unwrap().path();
    let (intact, inode) = (fs::read(&file).unwrap(), file.metadata().unwrap().ino());

    assert_eq!(start(cache.path()).await.schema(OBJECT).unwrap(), schema);
    assert_eq!(file.metadata().unwrap().ino(), inode, "a warm start wrote the cache again");

    fs::write(&file, &intact[..intact.len() / 2]).unwrap();
    assert_eq!(start(cache.path()).await.schema(OBJECT).unwrap(), schema);
    assert_eq!(fs::read(&file).unwrap().len(), intact.len());

    // Not even root can make a folder inside a file.
    assert_eq!(start(&file).await.schema(OBJECT).unwrap(), schema);
}
