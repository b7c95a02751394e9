//! Blocks that can be pasted anywhere.

use fastrand::Rng;
use serde_json::json;
use unclick_graph::{Layout, Options};
use unclick_model::program::{Module, Source};
use unclick_model::{Expr, Outside};

use crate::cloud::{Cloud, address};
use crate::estates;
use crate::evaluator::evaluate;
use crate::properties::assert_same_values;

fn standalone() -> Options {
    Options { standalone: true, layout: Layout::System, ..Options::default() }
}

#[test]
fn they_keep_their_values_with_no_declaration_but_of_secrets() {
    let default_net = Outside {
        ty: "sky_net".into(),
        region: None,
        name: "default".into(),
        arguments: [("name".into(), Expr::text("default"))].into(),
        gives: [("id".into(), "net-0000abcd".into())].into(),
    };
    for seed in 0..8 {
        let cloud = estates::random(&mut Rng::with_seed(seed));
        let program = cloud.build_with(&standalone(), |snapshot| snapshot.outside.push(default_net.clone()));
        let Module { resources, data, variables, locals, calls, outputs, .. } = &program.roots[0].module;
        assert!(program.roots.len() == 1 && program.modules.is_empty(), "seed {seed}");
        assert!(data.is_empty() && locals.is_empty() && calls.is_empty() && outputs.is_empty(), "seed {seed}");
        assert!(resources.iter().all(|block| block.for_each.is_none()), "seed {seed}");
        assert!(
            !variables.is_empty()
                && variables.iter().all(|variable| matches!(variable.source, Source::Secret(Some(_))))
        );
        assert_same_values(&cloud, &evaluate(&cloud, &program), &format!("seed {seed}"));
    }
}

#[test]
fn a_label_does_not_depend_on_what_else_is_printed() {
    let mut cloud = Cloud::default();
    let queues = ["shop-jobs", "shop-mail", "shop-feed", "queue"].map(|name| cloud.add("queue", name, json!({})));
    let together = cloud.build(&standalone());
    assert_eq!(address(&together, &queues[0]), "sky_queue.shop_jobs");
    for queue in &queues {
        let alone = Cloud { things: vec![queue.clone()], ..Cloud::default() }.build(&standalone());
        assert_eq!(address(&alone, queue), address(&together, queue));
    }
}
