//! Which unmanaged resources belong to a project.

use serde_json::{Value as Json, json};
use unclick_graph::{Belonging, Existing, Membership};
use unclick_model::rules::{Revisions, Rules};
use unclick_model::{Key, Sighting};

use crate::cloud::{self, Cloud, Thing};

/// An account in which a project manages some things.
#[derive(Default)]
struct Account {
    cloud: Cloud,
    stated: Vec<Existing>,
    live: Vec<Existing>,
    default_tags: Vec<&'static str>,
}

fn rules() -> Rules {
    let mut rules = cloud::rules();
    rules.systems.ground = vec!["network".into()];
    rules.membership.generic_words = vec!["web".into(), "app".into()];
    rules.membership.tool_tags = vec!["managedby=*".into()];
    rules.membership.grants = vec!["on".into()];
    let revision = Revisions { of: "name".into(), number: "revision".into(), kept: Vec::new() };
    rules.types.get_mut("sky_mount").unwrap().revision = Some(revision);
    rules
}

fn sighting(thing: &Thing) -> Sighting {
    let tags = thing.config["tags"].as_object().into_iter().flatten();
    Sighting {
        parent: thing.parent.clone().map(|(ty, id)| Key { ty, region: None, id }),
        name: thing.name.clone(),
        known_as: vec![thing.id.clone(), thing.arn.clone(), thing.name.clone()],
        tags: tags.map(|(key, value)| (key.clone(), value.as_str().unwrap().to_owned())).collect(),
        ..Sighting::new(&thing.key(), &thing.whole_state())
    }
}

impl Account {
    fn manage(&mut self, kind: &str, name: &str, config: Json) -> Thing {
        let thing = self.cloud.add(kind, name, config);
        self.cloud.around.extend(self.cloud.things.pop());
        let object = Existing {
            key: thing.key(),
            handle: None,
            group: None,
            parent: None,
            state: serde_json::from_value(thing.whole_state()).unwrap(),
            written: None,
            address: format!("{}.{}", thing.ty, name.replace('-', "_")).parse().unwrap(),
            is_hosts: true,
            is_deferred: false,
            outputs: [].into(),
        };
        self.live.push(object.clone());
        self.stated.push(object);
        thing
    }

    /// Changes a managed thing in the cloud.
    fn change(&mut self, thing: &Thing, argument: &str, value: &str) {
        let mut state = thing.whole_state();
        state[argument] = value.into();
        let object = self.live.iter_mut().find(|object| object.key == thing.key()).unwrap();
        object.state = serde_json::from_value(state).unwrap();
    }

    fn queues(&mut self, names: &[&str]) {
        names.iter().for_each(|name| drop(self.cloud.add("queue", name, json!({}))));
    }

    /// Reads round by round, as a scan does. Also returns the names of all that was read.
    fn search(&self) -> (Belonging, Vec<String>) {
        let (rules, sightings) = (rules(), self.cloud.things.iter().map(sighting).collect::<Vec<_>>());
        let membership = Membership::new(&rules, (&self.live, &self.stated), &self.default_tags, &sightings).unwrap();
        let mut read = Cloud::default();
        loop {
            let snapshot = read.snapshot(Thing::whole_state);
            let chosen = membership.candidates(&snapshot).unwrap();
            let is_next =
                |thing: &&Thing| chosen.contains(&thing.key()) && read.things.iter().all(|it| it.id != thing.id);
            let next: Vec<Thing> = self.cloud.things.iter().filter(is_next).cloned().collect();
            if next.is_empty() {
                return (
                    membership.decide(&snapshot).unwrap(),
                    read.things.into_iter().map(|thing| thing.name).collect(),
                );
            }
            read.things.extend(next);
        }
    }

    /// Their names, which must not depend on how much is read.
    fn members(&self) -> Vec<&str> {
        let names = |belonging: Belonging| {
            let mut names =
                belonging.members.iter().map(|it| self.cloud.thing(&it.key.id).name.as_str()).collect::<Vec<_>>();
            names.sort_unstable();
            names
        };
        let (rules, sightings) = (rules(), self.cloud.things.iter().map(sighting).collect::<Vec<_>>());
        let membership = Membership::new(&rules, (&self.live, &self.stated), &self.default_tags, &sightings).unwrap();
        let of_all = names(membership.decide(&self.cloud.snapshot(Thing::whole_state)).unwrap());
        assert_eq!(names(self.search().0), of_all);
        of_all
    }
}

#[test]
fn a_name_must_have_the_application_and_the_environment() {
    let mut account = Account::default();
    account.manage("queue", "acme-shop-prod-jobs", json!({}));
    account.queues(&[
        "acme-shop-production-mail",
        "acme-shop-dev-mail",
        "acme-blog-prod-mail",
        "acme-shop-mail",
        "prod-mail",
    ]);
    assert_eq!(account.members(), ["acme-shop-production-mail"]);
    assert_eq!(account.search().1, ["acme-shop-production-mail"]);
}

#[test]
fn neither_a_generic_word_nor_the_companys_name_is_a_system() {
    let mut account = Account::default();
    for name in ["web-one", "web-two", "acme-shop-a1", "acme-shop-b1", "acme-blog-a1", "acme-blog-b1", "orders"] {
        account.manage("queue", name, json!({}));
    }
    account.queues(&["web-three", "acme-wiki-a1", "acme-shop-c1", "orders-dead", "ordersheet"]);
    assert_eq!(account.members(), ["acme-shop-c1", "orders-dead"]);
}

#[test]
fn tags_must_agree_and_a_default_tag_alone_is_not_enough() {
    let mut account = Account::default();
    account.manage("queue", "jobs", json!({"tags": {"app": "shop", "env": "prod", "team": "red"}}));
    account.manage("queue", "audit", json!({"tags": {"app": "shop"}}));
    for (name, tags) in [
        ("same", json!({"App": "Shop", "env": "production"})),
        ("bare", json!({"app": "shop"})),
        ("staged", json!({"app": "shop", "env": "stg"})),
        ("teamed", json!({"team": "red", "env": "prod"})),
        ("tooled", json!({"app": "shop", "env": "prod", "ManagedBy": "other"})),
        ("jobs-billed", json!({"app": "billing"})),
    ] {
        account.cloud.add("queue", name, json!({"tags": tags}));
    }
    assert_eq!(account.members(), ["bare", "same"]);
    account.default_tags = vec!["app"];
    assert_eq!(account.members(), ["same"]);
}

#[test]
fn a_reference_counts_unless_it_is_to_common_ground_or_only_grants_access() {
    let mut account = Account::default();
    let (net, queue) = (account.manage("net", "core", json!({})), account.manage("queue", "jobs", json!({})));
    account.cloud.add("alarm", "backlog", json!({"queue": queue.arn}));
    account.cloud.add("subnet", "spare", json!({"net": net.id}));
    account.cloud.add("app", "tenant", json!({"net": net.id}));
    account.cloud.add("user", "alice", json!({"inbox": queue.arn}));
    let reader = account.cloud.add("role", "reader", json!({}));
    account.cloud.grant(&reader, "read", &queue.arn);
    assert_eq!(account.members(), ["backlog", "spare"]);
    assert!(!account.search().1.contains(&"tenant".to_owned()));
}

#[test]
fn what_is_named_like_another_application_does_not_join_by_a_reference() {
    let mut account = Account::default();
    let queue = account.manage("queue", "jobs", json!({}));
    account.cloud.add("app", "billing-worker", json!({"queue": queue.arn}));
    assert_eq!(account.members(), ["billing-worker"]);
    account.cloud.add("role", "billing-role", json!({}));
    account.queues(&["billing-invoices"]);
    assert_eq!(account.members(), [""; 0]);
}

#[test]
fn what_a_managed_resource_now_uses_belongs_and_what_it_always_used_does_not() {
    let mut account = Account::default();
    let [old, new] = ["shop-prod-outside", "runner"].map(|name| account.cloud.add("role", name, json!({})));
    account.cloud.grant(&new, "write", "anything");
    account.manage("app", "shop-prod-site", json!({"role": old.name}));
    let api = account.manage("app", "shop-prod-api", json!({"role": old.name}));
    assert_eq!(account.members(), [""; 0]);
    account.change(&api, "role", &new.name);
    assert_eq!(account.members(), ["runner", "write"]);
    account.cloud.add("app", "stranger", json!({"role": new.name}));
    assert_eq!(account.members(), [""; 0]);
}

#[test]
fn a_member_brings_what_only_it_uses_and_never_a_network() {
    let mut account = Account::default();
    account.manage("queue", "shop-prod-jobs", json!({}));
    let (net, role) = (account.cloud.add("net", "campus", json!({})), account.cloud.add("role", "made-up", json!({})));
    account.cloud.add("app", "shop-prod-mailer", json!({"net": net.id, "role": role.name}));
    assert_eq!(account.members(), ["made-up", "shop-prod-mailer"]);
    assert!(
        account.search().0.members.iter().all(|member| member.relatives[0].to_string() == "sky_queue.shop_prod_jobs")
    );
}

#[test]
fn a_part_goes_with_its_parent_whoever_has_that() {
    let mut account = Account::default();
    let [own, others] = ["own", "others"].map(|name| account.manage("role", name, json!({})));
    [&mut account.live, &mut account.stated].into_iter().for_each(|objects| objects[1].is_hosts = false);
    account.cloud.grant(&own, "ours", "anything");
    account.cloud.grant(&others, "own-too", &own.arn);
    assert_eq!(account.members(), ["ours"]);
}

#[test]
fn a_revision_is_followed_only_once_it_is_in_use() {
    let mut account = Account::default();
    let old = account.manage("mount", "disk", json!({"revision": 1}));
    let app = account.manage("app", "site", json!({"mount": old.id}));
    let new = account.cloud.add("mount", "disk", json!({"revision": 2}));
    account.cloud.things[0].arn += ":2";
    let found = |account: &Account| {
        let Belonging { members, revisions } = account.search().0;
        (members.len(), revisions.iter().map(|it| (it.of.to_string(), it.is_current)).collect::<Vec<_>>())
    };
    assert_eq!(found(&account), (0, vec![("sky_mount.disk".to_owned(), false)]));
    account.change(&app, "mount", &new.id);
    assert_eq!(found(&account), (0, vec![("sky_mount.disk".to_owned(), true)]));
    account.live[1].written = Some([].into());
    assert_eq!(found(&account), (0, vec![("sky_mount.disk".to_owned(), false)]));
}
