//! The engine on a made-up cloud, which shares nothing with those that unclick has.

#![allow(clippy::unwrap_used, reason = "in a test, a panic is the failure")]

use std::collections::BTreeSet;
use std::convert::Infallible;

use jmespath::Rcvar;
use serde_json::{Value as Json, json};
use unclick_catalog::{
    About, Api, Asked, BuiltIn, Call, Caller, Catalog, Classifier, Entries, Fetch, Item, Lister, NoSection,
    ServiceFile, deleted_among, entries_in, query, skip_reason,
};
use unclick_model::{Finding, Key, Kind};
use unclick_scan::Failure;

struct Sky(Vec<String>);

impl Api for Sky {
    type Section = NoSection;
    type Refusal = &'static str;
    type Error = Infallible;

    fn regions(&self) -> &[String] {
        &self.0
    }

    fn global_region(&self) -> Option<&String> {
        None
    }

    fn surroundings(&self) -> Vec<(&'static str, Rcvar)> {
        vec![("_account", query::text("ours"))]
    }

    fn action(call: &Call) -> String {
        call.operation.clone()
    }

    async fn send(&self, call: &Call, region: &str, params: &Json) -> Result<Json, &'static str> {
        match (region, call.operation.as_str(), params["network"].as_str()) {
            ("north", "networks", _) => Ok(json!([{"id": "n1", "owner": "ours"}, {"id": "n2", "owner": "theirs"}])),
            ("north", "subnets", Some(network)) => Ok(json!([{"id": format!("{network}-a")}])),
            _ => Err("Forbidden"),
        }
    }

    fn failure(refusal: &'static str, _: &Fetch, _: &Call, _: About) -> Option<Failure<Infallible>> {
        Some(Finding::new(Kind::Denied, refusal).into())
    }
}

fn entries() -> Entries<NoSection> {
    let mut entries: Entries<NoSection> = serde_json::from_value(json!({
        "sky_network": {
            "list": {"call": "net:networks"},
            "id": "{id}",
            "skip": [{"when": "owner != _account", "because": "it is {owner}"}],
        },
        "sky_subnet": {
            "parent": "sky_network",
            "part": true,
            "list": {"call": "net:subnets", "with": {"network": "{_parent.id}"}},
            "id": "{id}",
        },
    }))
    .unwrap();
    entries.iter_mut().for_each(|(ty, entry)| entry.ty.clone_from(ty));
    entries
}

#[tokio::test]
async fn it_lists_children_skips_what_an_entry_says_and_names_a_denial() {
    let entries = entries();
    let sky = Sky(vec!["north".into(), "south".into()]);
    let (caller, asked) = (Caller::new(&sky), Asked { secrets: false, types: &BTreeSet::new() });
    let lister = Lister::new(&entries, &caller, asked, entries.keys().map(String::as_str).collect());

    let items = lister.list_all().await.unwrap();
    let reason = |item| skip_reason(item, sky.regions(), asked, &mut Vec::new()).unwrap().unwrap_or_default();
    let found: BTreeSet<String> = items.iter().map(|item| format!("{}: {}", item.key, reason(item))).collect();
    let expected = ["sky_network north n1: ", "sky_network north n2: it is theirs", "sky_subnet north n1-a: "];
    assert_eq!(found, expected.map(str::to_owned).into());
    let [denial] = &caller.take_findings()[..] else { panic!("one region is forbidden") };
    assert_eq!((denial.kind, denial.region.as_deref()), (Kind::Denied, Some("south")));
}

#[test]
fn naming_a_type_lifts_only_the_skips_that_say_so() {
    let skips = json!([{"when": "a", "unless": "named", "because": "data"}, {"when": "b", "because": "theirs"}]);
    let mut entries: Entries<NoSection> =
        serde_json::from_value(json!({"sky_image": {"list": {"call": "net:images"}, "id": "{id}", "skip": skips}}))
            .unwrap();
    entries.iter_mut().for_each(|(ty, entry)| entry.ty.clone_from(ty));
    let applying = |named: &str| {
        let asked = Asked { secrets: false, types: &BTreeSet::from([named.to_owned()]) };
        entries["sky_image"].skips(asked).map(|skip| skip.when.source.clone()).collect::<Vec<_>>()
    };
    assert_eq!(applying("sky_network"), ["a", "b"]);
    assert_eq!(applying("sky_image"), ["b"]);
}

#[tokio::test]
async fn an_item_is_deleted_if_a_listing_of_its_region_lacks_it_or_now_skips_it() {
    let (entries, sky) = (entries(), Sky(vec!["north".into(), "south".into()]));
    let item = |region: &str, id: &str| {
        let key = |ty: &str, id: &str| Key { ty: ty.into(), region: Some(region.into()), id: id.into() };
        let parent = id.split_once('-').map(|(network, _)| key("sky_network", network));
        let ty = if parent.is_some() { "sky_subnet" } else { "sky_network" };
        Item { entry: &entries[ty], key: key(ty, id), parent, subject: query::text(id) }
    };
    let in_the_north = ["n1", "n2", "n3", "n1-a", "n1-b", "n3-a"].map(|id| item("north", id));
    let in_doubt = [item("south", "s1"), item("unscanned", "u1")];
    let items: Vec<_> = in_the_north.iter().chain(&in_doubt).collect();

    let deleted = deleted_among(&items, &entries, &sky, Asked { secrets: false, types: &BTreeSet::new() }).await;
    let ids: BTreeSet<String> = deleted.unwrap().into_iter().map(|key| key.id).collect();
    assert_eq!(ids, ["n1-b", "n2", "n3", "n3-a"].map(str::to_owned).into());
}

static BUILT_IN: BuiltIn = BuiltIn {
    general: "{provider: {namespace: a, name: sky, tested: 1.0.0, supported: '1'}, decide_retirement: [], \
              places: {account: '.+', account_attributes: []}, code: {selection: {tags: [tags, notes]}}}",
    groups: "{}",
    not_written: "{}",
    tested: include_dir::Dir::new("", &[]),
    replayed: "",
    is_service: |_| true,
};

const OWNED_AND_SHARED: &str = r#"
sky_stack:
  list: {items: "@"}
  id: "{id}"
  owns: [{types: sky_d*, ids: made, because: "the stack {id} owns it"}]
sky_disk:
  list: {items: "@"}
  id: "{id}"
  skip:
    - when: shared
      because: it is shared
      lookup: {type: sky_disk, name: "{name}", with: {name: "{name}"}, unique: "{name}", gives: {id: "{id}"}}
"#;

fn catalog() -> Catalog<NoSection> {
    let written = entries_in(&[ServiceFile { name: "sky", text: OWNED_AND_SHARED }], &|_| None, |_, _, _, _| Ok(()));
    Catalog::new(&BUILT_IN, written.unwrap()).unwrap()
}

fn listed<'a>(catalog: &'a Catalog<NoSection>, ty: &str, region: &str, found: Json) -> Item<'a, NoSection> {
    let key = Key { ty: ty.into(), region: Some(region.into()), id: found["id"].as_str().unwrap().into() };
    Item { entry: &catalog.entries[ty], key, parent: None, subject: query::from_json(found) }
}

#[test]
fn an_owner_takes_only_its_types_in_its_region_and_a_name_that_two_have_gets_no_data_source() {
    let (catalog, regions) = (catalog(), ["north".to_owned(), "south".to_owned()]);
    let items = vec![
        listed(&catalog, "sky_stack", "north", json!({"id": "s", "made": ["a", "s"]})),
        listed(&catalog, "sky_disk", "north", json!({"id": "a", "name": "twice"})),
        listed(&catalog, "sky_disk", "south", json!({"id": "a", "name": "once"})),
        listed(&catalog, "sky_disk", "north", json!({"id": "b", "name": "twice", "shared": true})),
        listed(&catalog, "sky_disk", "north", json!({"id": "c", "name": "once", "shared": true})),
    ];
    let named = BTreeSet::new();
    let mut classifier = Classifier::new(&catalog, &regions, Asked { secrets: false, types: &named }, ());
    classifier.learn_from(&items);
    let classified = classifier.classify(items);
    let wanted: Vec<String> = classified.wanted.iter().map(|item| item.key.to_string()).collect();
    assert_eq!(wanted, ["sky_disk south a", "sky_stack north s"]);
    assert_eq!(classified.findings[0].reason, "the stack s owns it");
    assert_eq!(classified.outside.iter().map(|lookup| &lookup.gives["id"]).collect::<Vec<_>>(), ["c"]);
    assert!(catalog.rules().ties("sky_disk").consults.contains("sky_stack"));
}

#[test]
fn a_tag_of_one_word_and_a_member_that_the_rules_name_count_as_tags() {
    let catalog = catalog();
    let item =
        listed(&catalog, "sky_disk", "north", json!({"id": "a", "tags": ["web", "env:prod"], "notes": {"a": "b"}}));
    let tags: Vec<String> = item.tags(catalog.rules()).iter().map(|(key, value)| format!("{key}={value}")).collect();
    assert_eq!(tags, ["web=", "env=prod", "env:prod=", "a=b"]);
}
