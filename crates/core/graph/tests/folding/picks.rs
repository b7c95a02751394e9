//! Picking by hand, and labels that someone chose.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use unclick_graph::{Options, Picking};
use unclick_model::Instance;
use unclick_model::selection::Picks;

use crate::cloud::{Thing, rules};
use crate::estates::{self, store};
use crate::evaluator::evaluate;
use crate::pins::{cases, context};
use crate::properties::assert_same_values;

#[test]
fn a_chosen_label_is_followed_in_any_shape_keeps_every_value_and_moves_nothing() {
    for (seed, shape) in cases() {
        let mut rng = Rng::with_seed(seed);
        let cloud = estates::random(&mut rng);
        let chosen = rng.choose_multiple(&cloud.things, 3).into_iter().enumerate();
        let labels: BTreeMap<_, _> = chosen.map(|(number, thing)| (thing.key(), format!("chosen_{number}"))).collect();
        let program = cloud.build(&Options { labels: labels.clone(), ..shape.clone() });
        let context = context(seed, &shape);
        assert_same_values(&cloud, &evaluate(&cloud, &program), &context);
        for (_, import) in program.imports() {
            assert_eq!(import.earlier, [], "{context}");
            assert!(
                labels.get(&import.key).is_none_or(|label| import.to.instance == Instance::plain(label)),
                "{context}: {}",
                import.to
            );
        }
    }
}

#[test]
fn a_pick_brings_what_it_needs_up_to_what_is_left_out() {
    let (cloud, _) = store(["dev", "prod"]);
    let (rules, snapshot) = (rules(), cloud.snapshot(Thing::state));
    let picking = Picking::new(&snapshot, &rules, None).unwrap();
    let key = |name: &str| cloud.things.iter().find(|thing| thing.name == name).unwrap().key();
    let kept = |picks: &Picks| {
        let mut copy = snapshot.clone();
        picking.keep(&mut copy, picks).unwrap();
        copy.resources.iter().map(|resource| cloud.thing(&resource.key.id).name.as_str()).collect::<BTreeSet<_>>()
    };

    let mut picks = Picks { resources: [key("store-dev-web")].into(), ..Picks::default() };
    let all = kept(&picks);
    assert!(
        ["store-dev-gate", "store-dev-worker", "fast", "store-dev-jobs-fast"].iter().all(|name| all.contains(name))
    );
    assert!(!all.iter().any(|name| name.contains("prod") || name.ends_with("api")));

    picks.left_out.insert(key("store-dev-worker"));
    let lost: Vec<&str> = all.difference(&kept(&picks)).copied().collect();
    assert_eq!(lost, ["dead", "fast", "slow", "store-dev-jobs-fast", "store-dev-worker"]);

    let system = Picks { systems: ["store_prod".to_owned()].into(), ..Picks::default() };
    assert_eq!(picking.taken(&system).iter().flatten().count(), cloud.things.len() / 2);
}
