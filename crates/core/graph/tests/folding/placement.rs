//! Resources that the default provider configuration would not find, or would change.

use fastrand::Rng;
use serde_json::json;
use unclick_graph::{Host, Layout, Modules, Options};
use unclick_model::program::{Alias, Program};
use unclick_model::{Expr, Snapshot};

use crate::cloud::{Cloud, Thing};
use crate::estates;
use crate::evaluator::evaluate;
use crate::properties::{assert_same_values, by_service};

/// The made-up provider has its region argument since version 1.
fn without_region_argument(snapshot: &mut Snapshot) {
    snapshot.provider.version = "0.9.0".into();
}

fn queue_in(cloud: &mut Cloud, name: &str, region: &str) -> Thing {
    cloud.add("queue", name, json!({}));
    let queue = cloud.things.last_mut().unwrap();
    queue.region = Some(region.into());
    queue.clone()
}

/// Its `provider` and `region` arguments, and its import's alias and what follows the id there.
fn placement(program: &Program, thing: &Thing) -> [String; 4] {
    let (root, import) = program.imports().find(|(_, import)| import.key == thing.key()).unwrap();
    let body = &root.module.resources.iter().find(|block| block.label == import.to.instance.label).unwrap().body;
    let code = |name: &str| match body.get(name) {
        Some(Expr::Ref(reference)) => reference.to_string(),
        other => other.and_then(Expr::as_text).unwrap_or_default().to_owned(),
    };
    [code("provider"), code("region"), import.alias.clone().unwrap_or_default(), import.id.replace(&thing.id, "")]
}

fn alias(region: Option<&str>, lacks_default_tags: bool) -> Alias {
    Alias { region: region.map(str::to_owned), lacks_default_tags }
}

#[test]
fn another_region_is_an_argument_if_the_provider_has_that_and_else_an_alias() {
    let mut cloud = Cloud::default();
    let [near, far] = [("near", "north"), ("far", "far-south")].map(|(name, at)| queue_in(&mut cloud, name, at));
    let program = cloud.build(&Options::default());
    assert_eq!(placement(&program, &near), [""; 4]);
    assert_eq!(placement(&program, &far), ["", "far-south", "", "@far-south"]);
    assert!(program.aliases.is_empty());

    let program = cloud.build_with(&Options::default(), without_region_argument);
    assert_eq!(placement(&program, &near), [""; 4]);
    assert_eq!(placement(&program, &far), ["sky.far_south", "", "far_south", ""]);
    assert_eq!(program.aliases, [("far_south".into(), alias(Some("far-south"), false))].into());
}

#[test]
fn what_lacks_the_default_tags_gets_a_configuration_without_them() {
    let mut cloud = Cloud::default();
    let [near, far, tagged] =
        [("near", "north"), ("far", "south"), ("tagged", "south")].map(|(name, at)| queue_in(&mut cloud, name, at));
    let exempt = |snapshot: &mut Snapshot| snapshot.provider_tags.exempt = [near.key(), far.key()].into();
    let program = cloud.build_with(&Options::default(), exempt);
    assert_eq!(placement(&program, &far), ["sky.no_default_tags", "south", "no_default_tags", "@south"]);
    assert_eq!(placement(&program, &tagged), ["", "south", "", "@south"]);
    assert_eq!(program.aliases, [("no_default_tags".into(), alias(None, true))].into());

    let program = cloud.build_with(&Options::default(), |snapshot| {
        exempt(snapshot);
        without_region_argument(snapshot);
    });
    let chosen = [&near, &far, &tagged].map(|thing| program.aliases[&placement(&program, thing)[2]].clone());
    assert_eq!(chosen, [alias(None, true), alias(Some("south"), true), alias(Some("south"), false)]);
}

#[test]
fn a_host_has_its_own_region_provider_name_and_aliases() {
    let mut cloud = Cloud::default();
    let [north, south] = ["north", "south"].map(|region| queue_in(&mut cloud, region, region));
    let host = Host {
        region: "south".into(),
        provider_name: "air".into(),
        aliases: ["north".into()].into(),
        ..Host::default()
    };
    let program = cloud.build_with(&Options { host: Some(host), ..Options::default() }, without_region_argument);
    assert_eq!(placement(&program, &south), ["air", "", "", ""]);
    assert_eq!(placement(&program, &north), ["air.north_2", "", "north_2", ""]);
}

#[test]
fn however_the_code_is_organised_each_resource_is_sought_in_its_region() {
    let single = Options { modules: Modules::Single, ..Options::default() };
    let shapes = [Options::default(), single, Options { layout: Layout::System, ..Options::default() }, by_service()];
    for (seed, options) in (0..4).flat_map(|seed| shapes.iter().map(move |options| (seed, options))) {
        let mut rng = Rng::with_seed(seed);
        let mut cloud = estates::random(&mut rng);
        for thing in cloud.things.iter_mut().filter(|thing| thing.ty != "sky_role") {
            thing.region = Some(rng.choice(["north", "north", "south", "west"]).unwrap().into());
        }
        for program in [cloud.build(options), cloud.build_with(options, without_region_argument)] {
            assert_same_values(&cloud, &evaluate(&cloud, &program), &format!("seed {seed}, {options:?}"));
        }
    }
}
