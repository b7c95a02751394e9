//! A variable's name and description say what it holds.

use serde_json::{Value as Json, json};
use unclick_graph::{Layout, Modules, Options};
use unclick_model::Expr;
use unclick_model::program::{Module, Program};

use crate::cloud::{Cloud, address};

/// `store-dev` and `store-prod`, whose `web` and `api` apps have these arguments.
fn two_stages(arguments: impl Fn(usize, &str) -> Json) -> Cloud {
    let mut cloud = Cloud::default();
    for (number, stage) in ["dev", "prod"].into_iter().enumerate() {
        cloud.add("role", &format!("store-{stage}-worker"), json!({}));
        for app in ["web", "api"] {
            cloud.add("app", &format!("store-{stage}-{app}"), arguments(number, app));
        }
    }
    cloud
}

fn names(module: &Module) -> Vec<&str> {
    module.variables.iter().map(|variable| variable.name.as_str()).collect()
}

fn first_call(program: &Program) -> Vec<(&str, &str)> {
    let arguments = program.roots[0].module.calls[0].arguments.iter();
    arguments.filter_map(|(name, value)| Some((name.as_str(), value.as_text()?))).collect()
}

#[test]
fn sizes_that_differ_in_step_are_no_part_of_a_name() {
    for sizes in [["t3.micro", "m5.large"], ["small", "large"]] {
        let cloud = two_stages(|number, app| json!({"class": format!("{app}.{}", sizes[number])}));
        let program = cloud.build(&Options::default());
        assert_eq!(names(&program.modules["store"]), ["environment", "api_class", "web_class"]);
    }
}

#[test]
fn a_domain_within_several_texts_is_one_variable_and_a_scripts_value_is_named_by_its_keyword() {
    let cloud = two_stages(|number, app| {
        let (domain, level) = [("dev.store.com", "debug"), ("store.com", "warn")][number];
        match app {
            "web" => json!({"url": format!("https://{domain}/api")}),
            _ => json!({"script": format!("ping {domain}\nexport LOG_LEVEL={level}\n")}),
        }
    });
    assert_eq!(
        first_call(&cloud.build(&Options::default())),
        [("api_log_level", "debug"), ("domain_name", "dev.store.com"), ("environment", "dev")]
    );
}

#[test]
fn the_secret_of_a_systems_only_queue_is_named_after_the_queue() {
    let mut cloud = two_stages(|_, _| json!({}));
    for stage in ["dev", "prod"] {
        cloud.add("queue", &format!("store-{stage}-queue"), json!({"key": {"$secret": "token"}}));
    }
    let program = cloud.build(&Options::default());
    assert_eq!(names(&program.roots[0].module), ["dev_queue_token", "prod_queue_token"]);
    assert_eq!(names(&program.modules["store"]), ["environment", "queue_token"]);
}

#[test]
fn an_input_that_a_data_source_gives_is_named_after_it() {
    let mut cloud = two_stages(|_, _| json!({}));
    let net = cloud.add("net", "company", json!({}));
    for stage in ["dev", "prod"] {
        cloud.add("queue", &format!("store-{stage}-jobs"), json!({"target": net.id}));
    }
    let program = cloud.build(&Options { layout: Layout::System, ..Options::default() });
    assert_eq!(names(&program.modules["store"]), ["environment", "company_net_id"]);
}

#[test]
fn a_variable_that_every_caller_passes_on_keeps_its_name() {
    let program = two_stages(|_, app| if app == "web" { json!({"net": "net-0000abcd"}) } else { json!({}) })
        .build(&Options::default());
    assert_eq!(names(&program.modules["store"]), ["environment", "net_id"]);
}

#[test]
fn no_callers_address_stays_in_a_shared_label() {
    let mut cloud = two_stages(|_, _| json!({}));
    let [rule, _] = [("dev", 1), ("prod", 2)].map(|(stage, number)| {
        let cidr = format!("10.{number}.0.0/16");
        let net = cloud.add("net", &format!("store-{stage}-net"), json!({"cidr": cidr}));
        cloud.add("rule", &format!("store-{stage}"), json!({"net": net.id, "cidr": cidr, "port": 443}))
    });
    let program = cloud.build(&Options::default());
    assert_eq!(address(&program, &rule), "module.store_dev.sky_rule.main");
    assert_eq!(program.modules["store"].variables[1].description, "The CIDR of the net.");
}

#[test]
fn a_lone_caller_sets_its_domain_once_and_equal_sizes_of_different_types_apart() {
    let mut cloud = Cloud::default();
    cloud.add("zone", "store.com", json!({}));
    cloud.add("role", "store-worker", json!({"note": "small"}));
    cloud.add("queue", "store-jobs", json!({"size": "small"}));
    cloud.add("app", "store-web", json!({"size": "small", "host": "www.store.com"}));
    let program = cloud.build(&Options { modules: Modules::Single, ..Options::default() });
    let module = &program.modules["store"];
    assert_eq!(names(module), ["name", "domain_name", "web_size", "jobs_size"]);
    let argument = |name: &str| module.resources.iter().find_map(|block| block.body.get(name)).unwrap();
    let domain = unclick_model::Root::Variable("domain_name".into()).whole();
    assert_eq!(*argument("host"), Expr::concat([Expr::text("www."), domain]));
    assert_eq!(*argument("note"), Expr::text("small"));
}
